/**
 * Breaks an application, by a seeded fault or by undoing a real commit, and finds the tests that
 * then fail. Each result is kept, so that a selector can be scored again without running a test.
 * @module
 */

import { join } from "node:path";
import { cachedJson, fingerprint } from "../../cache.ts";
import { run } from "../../process.ts";
import type { Fault } from "../model.ts";
import { draw } from "../truth.ts";
import { type Application, NOT_APPLICATION, type Runner } from "./runners.ts";

/** A change that is meant to break something. */
export interface Breakage {
  readonly name: string;
  /** The new text of each file. */
  readonly files: Readonly<Record<string, string>>;
  /** The tests that execute the function that it changes, where it changes just one. */
  readonly executing?: readonly string[];
}

/** What a breakage really does. */
export interface Trial {
  /** The tests that passed before and do not now. */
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
    yield {
      name: `${kind} of ${symbol} in ${file}`,
      files: { [file]: textOf(file).slice(0, start) + text + textOf(file).slice(end) },
      executing: isValue(fault) ? undefined : own(fault).flatMap(([, tests]) => tests),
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
    const isTested = changes.some(([, path]) => testFiles.has(path));
    const code = changes.filter(([, path]) =>
      (path.startsWith(`${source}/`) || path.startsWith("templates/")) &&
      !NOT_APPLICATION.test(path)
    );
    const isPlain = code.length > 0 && code.every(([status]) => status === "M");
    if (!isTested || !isPlain) continue;
    const paths = code.map(([, path]) => path);
    const patch = join(root, ".bench-patch");
    await git(["diff", `--output=${patch}`, commit, `${commit}^`, "--", ...paths]);
    const { code: status } = await git(["apply", patch], [0, 1, 128]);
    await Deno.remove(patch);
    if (status !== 0) continue;
    const files = paths.map((path) => [path, Deno.readTextFileSync(join(root, path))]);
    await git(["checkout", "--", ...paths]);
    yield { name: `undoing ${commit.slice(0, 8)}`, files: Object.fromEntries(files) };
  }
}

/** Runs the suite with the breakage in place. Null where it does not end. */
export function trialOf(
  { root, folder }: Application,
  runner: Runner,
  suite: readonly string[],
  breakage: Breakage,
): Promise<Trial | null> {
  return cachedJson(
    `${folder}/trial-${fingerprint(breakage.files)}`,
    () =>
      withBreakage(root, breakage, async () => {
        console.error(`Trying ${breakage.name}`);
        const peer = await runner.peerSelection(Object.keys(breakage.files));
        const signal = AbortSignal.timeout(TIMEOUT_MS);
        try {
          const passing = new Set(await runner.passing(signal));
          return { failing: suite.filter((test) => !passing.has(test)), peer };
        } catch (error) {
          if (signal.aborted) return null;
          throw error;
        }
      }),
  );
}

/** A fault may make a loop endless. */
const TIMEOUT_MS = 900_000;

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
