/**
 * Seeds faults and runs the whole suite on each. Each result is cached by itself, so a run that is
 * interrupted goes on where it stopped. Nothing here uses ripple.
 * @module
 */

import { join } from "node:path";
import { cachedJson, fingerprint } from "../cache.ts";
import { run } from "../process.ts";
import { type Fault, FAULT_KINDS, type Suite, type Trial, type Truth } from "./model.ts";

/** The suite's truth, run for the first `runs` faults. `root` holds a copy from `freshCopy`. */
export async function truthOf(suite: Suite, root: string, runs: number): Promise<Truth> {
  const folder = `selection/${suite.name.replace("/", "+")}-${suite.version}`;
  const first = await cachedJson(`${folder}/tests`, () => suite.passing(root));
  // A test whose id holds the time of day would seem to fail in every later run.
  const stable = new Set(await cachedJson(`${folder}/tests-again`, () => suite.passing(root)));
  const tests = first.filter((test) => stable.has(test));
  const faults = await cachedJson(
    `${folder}/faults`,
    async () => draw(await suite.candidates(root)),
  );
  const trials: Trial[] = [];
  let peerIsReady: Promise<void> | undefined;
  const untried: Fault[] = [];
  for (const fault of faults) {
    if (trials.length + untried.length === suite.faults) break;
    if (trials.length >= runs) {
      untried.push(fault);
      continue;
    }
    const trial = await cachedJson(`${folder}/${fingerprint(fault)}`, async () => {
      console.error(
        `${suite.name}: fault ${trials.length + 1} of ${suite.faults}, ${fault.symbol}`,
      );
      await (peerIsReady ??= suite.preparePeer?.(root));
      return withFault(root, fault, () => tryFault(suite, root, fault, tests));
    });
    if (trial) trials.push({ ...trial, failing: trial.failing.filter((test) => stable.has(test)) });
  }
  return { tests, trials, untried };
}

/** Lends a copy of the package, as a git repository with one commit. */
export async function withFreshCopy<T>(
  suite: Suite,
  use: (root: string) => Promise<T>,
): Promise<T> {
  const root = await Deno.realPath(await Deno.makeTempDir({ prefix: "ripple-selection-" }));
  try {
    await suite.install(root);
    await Deno.writeTextFile(join(root, ".gitignore"), IGNORED.join("\n") + "\n");
    const git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"];
    for (const args of [["init"], ["add", "--all"], ["commit", "--no-verify", "--message=sound"]]) {
      await run([...git, ...args], { cwd: root });
    }
    return await use(root);
  } finally {
    await Deno.remove(root, { recursive: true });
  }
}

/** Puts the fault in place while `use` runs. */
export async function withFault<T>(root: string, fault: Fault, use: () => Promise<T>): Promise<T> {
  const path = join(root, fault.file);
  const sound = await Deno.readTextFile(path);
  await Deno.writeTextFile(path, sound.slice(0, fault.start) + fault.text + sound.slice(fault.end));
  try {
    return await use();
  } finally {
    await Deno.writeTextFile(path, sound);
  }
}

const IGNORED = ["__pycache__", ".pytest_cache", ".testmondata*", "node_modules", ".bench-*"];

/** A fault may make a loop endless. It then has no truth, and the next takes its place. */
const SUITE_TIMEOUT_MS = 240_000;

/** Bodies change most often in real work, so they come up three times in each round. */
const ROUND: readonly Fault["kind"][] = [...FAULT_KINDS, "body", "body"];

async function tryFault(suite: Suite, root: string, fault: Fault, tests: readonly string[]) {
  const signal = AbortSignal.timeout(SUITE_TIMEOUT_MS);
  let passing: Set<string>;
  try {
    passing = new Set(await suite.passing(root, signal));
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  }
  const failing = tests.filter((test) => !passing.has(test));
  return { fault, failing, peer: await suite.peerSelection(root, fault) };
}

/** Takes the kinds in turn, each in the order of its faults' hashes: random, and always the same. */
export function draw(candidates: readonly Fault[]): Fault[] {
  const shuffled = candidates.map((fault) => ({ fault, key: fingerprint(fault) }))
    .sort((a, b) => a.key < b.key ? -1 : 1).map(({ fault }) => fault);
  const byKind = Map.groupBy(shuffled, (fault) => fault.kind);
  return candidates.flatMap((_, index) => byKind.get(ROUND[index % ROUND.length])?.pop() ?? []);
}
