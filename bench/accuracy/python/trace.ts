/**
 * The truth about a Python package: the calls that its own test suite makes. Tracing is slow and
 * reading a trace is not, so the two are cached apart.
 * @module
 */

import { join } from "node:path";
import { cachedFolder, cachedJson, cachePath, fingerprint } from "../../cache.ts";
import { packageEnvironment, pypiSource } from "../../corpus.ts";
import { run } from "../../process.ts";
import type { Truth } from "../model.ts";
import { ORACLE, type TestedPackage } from "./packages.ts";

/** Raise it when the tracer records something new. */
const TRACE_VERSION = 1;
const READERS = ["truth.py", "source.py"];

/** Keeps the sources as they were unpacked, and a trace the same from run to run. */
export const PYTHON_ENV = {
  PYTHONPYCACHEPREFIX: cachePath("bytecode"),
  PYTHONHASHSEED: "0",
  OPENBLAS_NUM_THREADS: "1",
};

/** The package's truth, traced on first use. */
export async function tracedTruth(tested: TestedPackage): Promise<Truth> {
  const trace = await cachedTrace(tested);
  const readers = READERS.map((name) => Deno.readTextFileSync(join(ORACLE, name)));
  return cachedJson(
    `truth/${tested.name}-${fingerprint(trace, readers)}`,
    async () => readTrace(await packageEnvironment(tested), await pypiSource(tested), trace),
  );
}

/** Runs the suite in `root` and writes its trace to `out`. Returns pytest's output. */
export async function writeTrace(
  python: string,
  root: string,
  out: string,
  pytestArgs: readonly string[],
): Promise<string> {
  const command = [python, join(ORACLE, "run_suite.py"), out, ...pytestArgs];
  // The calls of a failing test are as real as any.
  return (await run(command, { cwd: root, env: PYTHON_ENV, accept: [0, 1] })).stdout;
}

/** Matches a trace with the sources in `root`. */
export async function readTrace(python: string, root: string, trace: string): Promise<Truth> {
  const command = [python, join(ORACLE, "truth.py"), trace];
  return JSON.parse((await run(command, { cwd: root, env: PYTHON_ENV })).stdout);
}

/** The path of the package's trace. pytest's output lies beside it. */
async function cachedTrace(tested: TestedPackage): Promise<string> {
  const { name, version, requirements, pytestArgs } = tested;
  const key = `trace/${name}-${version}-${fingerprint(TRACE_VERSION, requirements)}`;
  const folder = await cachedFolder(key, async (folder) => {
    const python = await packageEnvironment(tested);
    console.error(`Tracing the tests of ${name}`);
    const out = join(folder, "trace.json");
    const output = await writeTrace(python, await pypiSource(tested), out, pytestArgs);
    await Deno.writeTextFile(join(folder, "pytest.log"), output);
    console.error(output.trim().split("\n").at(-1));
  });
  return join(folder, "trace.json");
}
