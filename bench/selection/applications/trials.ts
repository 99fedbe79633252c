/**
 * Breaks an application, by a seeded fault or by undoing a real commit, and finds the tests that
 * then fail. A whole run for each would take hours. So each runs the *suspects*, which are the tests
 * that testmon or a trace ties to the change, and a few others as a control.
 * @module
 */

import { join } from "node:path";
import { cachedJson, fingerprint } from "../../cache.ts";
import { run } from "../../process.ts";
import type { Fault } from "../model.ts";
import { isWithin } from "../score.ts";
import { draw } from "../truth.ts";
import { type Application, NOT_APPLICATION, type Runner } from "./runners.ts";

/** A change that is meant to break something. */
export interface Breakage {
  readonly name: string;
  /** The new text of each file. */
  readonly files: Readonly<Record<string, string>>;
  /** Tests or files that may notice, besides those that the peer picks. */
  readonly suspects: readonly string[];
}

/** What a breakage really does. */
export interface Trial {
  readonly breakage: Breakage;
  readonly ran: readonly string[];
  /** Those of them that passed before and do not now. */
  readonly failing: readonly string[];
  readonly peer: readonly string[];
}

/** The tests that execute each function, by `path::Qualified.name`. */
export type Executors = ReadonlyMap<string, readonly string[]>;

/** Faults in the code that some test executes, in an order that is random and always the same. */
export async function* seededFaults(
  { root, folder }: Application,
  runner: Runner,
  executors: Executors,
): AsyncGenerator<Breakage> {
  const all = await cachedJson(`${folder}/faults`, () => runner.candidates());
  const byFile = Map.groupBy(executors, ([key]) => key.split("::")[0]);
  const inFile = (path: string) => byFile.get(path) ?? [];
  const textOf = (path: string) => Deno.readTextFileSync(join(root, path));
  const isValue = ({ kind }: Fault) => kind === "constant" || kind === "attribute";
  const own = ({ file, symbol }: Fault) =>
    inFile(file).filter(([key]) => key.endsWith(`::${symbol}`) || key.endsWith(`.${symbol}`));
  const live = all.filter((fault) =>
    !NOT_APPLICATION.test(fault.file) &&
    (isValue(fault) ? inFile(fault.file) : own(fault)).length > 0
  );
  for (const fault of draw(live)) {
    const { kind, file, symbol, start, end, text } = fault;
    const word = new RegExp(String.raw`\b${RegExp.escape(symbol.split(".").at(-1)!)}\b`);
    const functions = isValue(fault)
      ? [...byFile.keys()].filter((path) => word.test(textOf(path))).flatMap(inFile)
      : own(fault);
    yield {
      name: `${kind} of ${symbol} in ${file}`,
      files: { [file]: textOf(file).slice(0, start) + text + textOf(file).slice(end) },
      suspects: [...new Set(functions.flatMap(([, tests]) => tests))],
    };
  }
}

/** The latest commits that changed both code and tests, each with its code undone and its tests kept. */
export async function* undoneCommits(
  { root, source }: Application,
  suite: readonly string[],
): AsyncGenerator<Breakage> {
  const git = (args: string[], accept = [0]) => run(["git", ...args], { cwd: root, accept });
  const log = await git(["log", "--no-merges", "-n400", "--format=%x00%H", "--name-status"]);
  const testFiles = new Set(suite.map((id) => id.split("::")[0]));
  for (const entry of log.stdout.split("\0").slice(1)) {
    const [commit, ...lines] = entry.split("\n").filter(Boolean);
    const changes = lines.map((line) => line.split("\t"));
    const suspects = changes.map(([, path]) => path).filter((path) => testFiles.has(path));
    const code = changes.filter(([, path]) =>
      (path.startsWith(`${source}/`) || path.startsWith("templates/")) &&
      !NOT_APPLICATION.test(path)
    );
    const isPlain = code.length > 0 && code.every(([status]) => status === "M");
    if (suspects.length === 0 || !isPlain) continue;
    const paths = code.map(([, path]) => path);
    const patch = join(root, ".bench-patch");
    await git(["diff", `--output=${patch}`, commit, `${commit}^`, "--", ...paths]);
    const { code: status } = await git(["apply", patch], [0, 1, 128]);
    await Deno.remove(patch);
    if (status !== 0) continue;
    const files = paths.map((path) => [path, Deno.readTextFileSync(join(root, path))]);
    await git(["checkout", "--", ...paths]);
    yield { name: `undoing ${commit.slice(0, 8)}`, files: Object.fromEntries(files), suspects };
  }
}

/** Runs at most `limit` suspects and a tenth as many other tests. The result is kept. */
export function trialOf(
  { root, folder }: Application,
  runner: Runner,
  suite: readonly string[],
  breakage: Breakage,
  limit: number,
): Promise<Trial> {
  const seed = fingerprint(breakage.files);
  const some = (tests: readonly string[], count: number) =>
    tests.map((test) => [fingerprint(seed, test), test]).sort().slice(0, count)
      .map(([, test]) => test);
  return cachedJson(
    `${folder}/trial-${seed}-${limit}`,
    () =>
      withBreakage(root, breakage, async () => {
        console.error(`Trying ${breakage.name}`);
        const peer = await runner.peerSelection(Object.keys(breakage.files));
        // A runner that goes by imports names most files, and each is slow to start.
        const isByFile = peer.some((id) => !id.includes("::"));
        const isSuspect = isWithin([...breakage.suspects, ...isByFile ? [] : peer]);
        const others = suite.filter((test) => !isSuspect(test));
        const ran = new Set([
          ...some(suite.filter(isSuspect), limit),
          ...isByFile ? some(others.filter(isWithin(peer)), 2) : some(others, limit / 10),
        ]);
        const isRun = isWithin([...ran].map((test) => isByFile ? test.split("::")[0] : test));
        const tests = suite.filter(isRun);
        const passing = new Set(tests.length > 0 ? await runner.passing(tests) : []);
        return { breakage, ran: tests, failing: tests.filter((test) => !passing.has(test)), peer };
      }),
  );
}

/** The tests of a trial that fail on the sound code too, because they need others to run first. */
export function failingAnyway(
  { folder }: Application,
  runner: Runner,
  { ran }: Trial,
): Promise<string[]> {
  return cachedJson(`${folder}/sound-${fingerprint(ran)}`, async () => {
    const passing = new Set(await runner.passing(ran));
    return ran.filter((test) => !passing.has(test));
  });
}

/** Puts the breakage in place while `use` runs. */
export async function withBreakage<T>(
  root: string,
  { files }: Breakage,
  use: () => Promise<T>,
): Promise<T> {
  const paths = Object.keys(files);
  const sound = paths.map((path) => Deno.readFileSync(join(root, path)));
  for (const path of paths) Deno.writeTextFileSync(join(root, path), files[path]);
  try {
    return await use();
  } finally {
    paths.forEach((path, at) => Deno.writeFileSync(join(root, path), sound[at]));
  }
}
