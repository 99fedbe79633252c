/**
 * Measures selection on an application that is installed in a folder: on faults, on undone commits,
 * and on a sample of its functions, where every test that executes one must be chosen.
 * @module
 */

import { basename } from "node:path";
import { Sandbox } from "@ripple/mcp/internal";
import type { Recording } from "@ripple/analysis/internal/select";
import { cachedJson, cachePath, fingerprint } from "../../cache.ts";
import { BenchError, run } from "../../process.ts";
import { formatRatio, table } from "../../table.ts";
import { isWithin, type Mark, mark, score } from "../score.ts";
import { costOfTracing } from "./cost.ts";
import { type Application, NOT_APPLICATION, runnerFor } from "./runners.ts";
import {
  type Breakage,
  type Executors,
  seededFaults,
  trialOf,
  undoneCommits,
  withBreakage,
} from "./trials.ts";

/** How much to measure. */
export interface Samples {
  readonly functions: number;
  readonly faults: number;
  readonly commits: number;
  /** How many pairs of runs to time, with and without tracing. */
  readonly pairs: number;
  /** Prints a line for each trial. */
  readonly verbose?: boolean;
  /** Only runs the trials and keeps their results. */
  readonly prepare?: boolean;
}

/** Prints the table. It edits the application's files, and puts them back. */
export async function measureApplication(
  place: Omit<Application, "folder">,
  samples: Samples,
): Promise<void> {
  const { root, tests } = place;
  const git = async (...args: string[]) => (await run(["git", ...args], { cwd: root })).stdout;
  if (await git("status", "--porcelain", "--untracked-files=no")) {
    throw new BenchError(`Cannot measure "${root}": it has changes that are not committed`);
  }
  const name = `${basename(root)}-${fingerprint(place, await git("rev-parse", "HEAD"))}`;
  const app = { ...place, folder: `selection/${name}` };
  const env = { ...Deno.env.toObject(), RIPPLE_CACHE_DIR: cachePath(app.folder, "ripple") };
  await using ripple = new Sandbox(root, env);
  const check = (trace: boolean) =>
    ripple.call<{ summary: string }>("check", { tests, trace }, { trusted: { timeout: 3600 } });
  const recording = await cachedJson(`${app.folder}/recording`, async () => {
    const { summary } = await check(true);
    console.error(summary);
    const { text } = await ripple.call<{ text: string }>("trace_file", {});
    const [first] = JSON.parse(text).recordings as Recording[];
    if (!first) throw new BenchError(`Cannot measure "${root}": nothing was traced (${summary})`);
    // A Python file stands for its generated tests, which are there under their own ids too.
    const tests = Object.entries(first.tests).filter(([id]) => !id.endsWith(".py"));
    return { functions: first.functions, tests: Object.fromEntries(tests), own: first.own };
  });
  if (samples.pairs > 0) console.log(await costOfTracing(check, samples.pairs));
  const executors = executorsIn(recording);
  const ask = async (selector: string, symbols?: string[]) =>
    (await ripple.call<{ tests: string[] }>("tests", { symbols, static: selector === "static" }))
      .tests;
  const results: Result[] = [];
  const add = (
    head: string[],
    name: string,
    ...[chosen, truth, suite]: Parameters<typeof mark>
  ) => {
    const isFailing = isWithin(truth);
    const isEarly = inOrder(chosen, suite).slice(0, FIRST).some(isFailing);
    results.push({ head, ...mark(chosen, truth, suite), isEarly });
    const { missed } = results.at(-1)!;
    if (missed.length > 0 && head[1] !== EXECUTING) {
      console.log(`${head[1]}: ${name} misses ${missed.length}, such as ${missed[0]}`);
    }
  };

  const traced = Object.keys(recording.tests);
  const functions = [...executors].filter(([key]) => key.startsWith(`${app.source}/`));
  const step = Math.ceil(functions.length / samples.functions);
  const sampled = samples.prepare || samples.functions === 0 ? [] : functions;
  for (const [symbol, truth] of sampled.filter((_, at) => at % step === 0)) {
    add(["functions", EXECUTING], symbol, truth, truth, traced);
    for (const selector of SELECTORS) {
      // A JavaScript file is traced whole, and a parametrized test counts once.
      const chosen = (await ask(selector, [symbol]))
        .map((id) => traced.find((test) => isPartOf(id, test)) ?? id);
      add(["functions", selector], symbol, chosen, truth, traced);
    }
  }

  const runner = runnerFor(app);
  const hasTrials = samples.faults + samples.commits > 0;
  const suite = hasTrials ? await cachedJson(`${app.folder}/tests`, () => runner.record()) : [];
  const kinds: [string, number, AsyncGenerator<Breakage>][] = [
    ["faults", samples.faults, seededFaults(app, runner, executors)],
    ["commits", samples.commits, undoneCommits(app, suite)],
  ];
  for (const [kind, count, breakages] of kinds) {
    for (let done = 0; done < count; done++) {
      const { value: breakage } = await breakages.next();
      if (!breakage) break;
      const trial = await trialOf(app, runner, suite, breakage);
      if (samples.prepare || !trial) continue;
      const { name, executing } = breakage;
      const choices = new Map([[FAILING, trial.failing], [runner.peer, trial.peer]]);
      await withBreakage(root, breakage, async () => {
        for (const selector of SELECTORS) choices.set(selector, await ask(selector));
      });
      for (const [selector, chosen] of choices) {
        add([kind, selector], name, chosen, trial.failing, suite);
      }
      if (!samples.verbose) continue;
      if (executing) choices.set(EXECUTING, executing);
      const counts = [...choices].map(([one, ids]) =>
        `${one} ${suite.filter(isWithin(ids)).length}`
      );
      console.log(`${name}: ${counts.join(", ")}`);
    }
  }
  if (samples.prepare || results.length === 0) return;
  const ofPeer = results.filter(({ head, caught }) => head[1] === runner.peer && caught.whole > 0);
  if (ofPeer.length > 1 && ofPeer.every(({ share }) => share === 0)) {
    throw new BenchError(`Cannot compare with ${runner.peer}: it chose no test for any failure`);
  }
  console.log(tableOf(results));
}

/** The rows of what really happens, beside the selectors'. */
const [EXECUTING, FAILING] = ["executing", "failing"];
const FIRST = 20;
const SELECTORS = ["static", "traced"];

interface Result extends Mark {
  /** The kind of sample, and the selector. */
  readonly head: readonly string[];
  readonly isEarly: boolean;
}

function tableOf(results: readonly Result[]): string {
  const rows = [...Map.groupBy(results, ({ head }) => head.join()).values()].map((own) => {
    const harmful = own.filter(({ caught }) => caught.whole > 0);
    const early = harmful.filter(({ isEarly }) => isEarly);
    return [
      ...own[0].head,
      String(own.length),
      formatRatio(score(own).caught, 4),
      own.map(({ share }) => share).sort((a, b) => a - b)[own.length >> 1].toFixed(3),
      score(own).meanShare.toFixed(3),
      SELECTORS.includes(own[0].head[1]) ? `${early.length}/${harmful.length}` : "",
    ];
  });
  const heads = ["sample", "selector", "size", "failing or executing tests chosen"];
  return table([[...heads, "median share", "mean share", `one in the first ${FIRST}`], ...rows]);
}

/** The chosen tests as `check` runs them: file by file, and within a file in its own order. */
function inOrder(chosen: readonly string[], suite: readonly string[]): string[] {
  const fileOf = (id: string) => id.split("::")[0];
  const byFile = Map.groupBy(suite.filter(isWithin(chosen)), fileOf);
  return [...new Set(chosen.map(fileOf))].flatMap((path) => byFile.get(path) ?? []);
}

function isPartOf(id: string, group: string): boolean {
  return id.startsWith(group) && /^(::|\[|$)/.test(id.slice(group.length));
}

/** The application's own functions, by their sorted names. */
function executorsIn(
  { functions, tests, own }: Pick<Recording, "functions" | "tests" | "own">,
): Executors {
  const runners = functions.map(() => new Set<string>());
  for (const [test, cases] of Object.entries(tests)) {
    for (const number of own?.[test] ?? Object.values(cases).flatMap((ran) => ran ?? [])) {
      runners[number].add(test);
    }
  }
  return new Map(
    functions.map((key, at): [string, string[]] => [key, [...runners[at]]])
      .filter(([key, ran]) => ran.length > 0 && !NOT_APPLICATION.test(key) && !/::(<|$)/.test(key))
      .sort(([a], [b]) => a < b ? -1 : 1),
  );
}
