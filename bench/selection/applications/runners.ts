/**
 * Runs an installed application's tests with its own runner, and asks the peer. Nothing here uses
 * ripple.
 * @module
 */

import { copyFileSync, existsSync, globSync, rmSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { cachedFolder } from "../../cache.ts";
import { BenchError, run } from "../../process.ts";
import type { Fault } from "../model.ts";

export interface Application {
  readonly root: string;
  /** The folder of its own code, from the root. */
  readonly source: string;
  /** The test files or folders to measure. Without any, the whole suite. */
  readonly tests: readonly string[];
  /** Where its results are kept, within the benchmarks' cache. */
  readonly folder: string;
}

export interface Runner {
  readonly peer: string;
  /** Every fault that could be seeded. */
  candidates(): Promise<Fault[]>;
  /** The tests that pass on the sound code. The peer records what it needs meanwhile. */
  record(): Promise<string[]>;
  /** Runs these tests, and gives those that pass. */
  passing(tests: readonly string[]): Promise<string[]>;
  /** The tests or files that the peer picks, with these files changed. */
  peerSelection(changed: readonly string[]): Promise<string[]>;
}

/** pytest if the source folder holds Python, else jest. */
export function runnerFor(app: Application): Runner {
  const isPython = globSync("**/*.py", { cwd: join(app.root, app.source) }).length > 0;
  return isPython ? pytestRunner(app) : jestRunner(app);
}

/** Test code, and what runs only before the tests do. */
export const NOT_APPLICATION =
  /(^|\/)(tests?(\/|\.py|_)|conftest\.py|migrations\/|alembic\/)|\.(test|spec|e2e-spec)\./;

const HERE = import.meta.dirname!;

/** A fault may make a loop endless. */
const TIMEOUT_MS = 3_600_000;

/** `.venv` or `PYTHONPATH` must have pytest and pytest-testmon. */
function pytestRunner({ root, source, tests, folder }: Application): Runner {
  const python = join(root, ".venv", "bin", "python");
  const path = [dirname(HERE), root, Deno.env.get("PYTHONPATH") ?? []].flat().join(delimiter);
  const data = join(root, ".bench-testmon");
  const env = { PYTHONPATH: path, PYTHONHASHSEED: "0", TESTMON_DATAFILE: data };
  const forget = () =>
    ["", "-wal", "-shm"].forEach((ending) => rmSync(data + ending, { force: true }));

  async function pytest(options: readonly string[]): Promise<string[]> {
    const out = join(root, ".bench-out");
    const quiet = ["-q", "--tb=no", "--continue-on-collection-errors", "-p", "bench_outcomes"];
    await run([python, "-m", "pytest", ...quiet, ...options], {
      ...{ cwd: root, env, accept: [0, 1, 2, 3, 4, 5] },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return takeJson<{ passed: string[] }>(out)?.passed ?? [];
  }

  const kept = () =>
    cachedFolder(`${folder}/testmon`, async (into) => {
      forget();
      const recorded = await pytest(["--testmon-noselect", ...tests]);
      await Deno.writeTextFile(join(into, "passed.json"), JSON.stringify(recorded));
      copyFileSync(data, join(into, "data"));
      forget();
    });
  return {
    peer: "testmon",
    async candidates() {
      const command = [python, join(dirname(HERE), "seed_faults.py"), source];
      return JSON.parse((await run(command, { cwd: root })).stdout);
    },
    record: async () => JSON.parse(await Deno.readTextFile(join(await kept(), "passed.json"))),
    // A case's id may hold what a command line cannot, so its whole test is run.
    passing: (ids) => pytest([...new Set(ids.map((id) => id.replace(/\[.*/s, "")))]),
    async peerSelection() {
      copyFileSync(join(await kept(), "data"), data);
      try {
        const command = [python, join(HERE, "testmon_choice.py")];
        return JSON.parse((await run(command, { cwd: root, env })).stdout);
      } finally {
        forget();
      }
    },
  };
}

function jestRunner({ root, source, tests }: Application): Runner {
  const cwd = dirname(join(root, source));
  const jest = [cwd, root].map((one) => join(one, "node_modules", ".bin", "jest")).find(existsSync);
  if (!jest) throw new BenchError(`Cannot measure "${root}": neither Python nor jest is there`);
  const absolute = (id: string) => join(root, id.split("::")[0]);

  async function passing(options: readonly string[]): Promise<string[]> {
    const out = join(root, ".bench-out");
    await run([jest!, "--runInBand", "--forceExit", "--json", `--outputFile=${out}`, ...options], {
      ...{ cwd, accept: [0, 1] },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return (takeJson<{ testResults: FileReport[] }>(out)?.testResults ?? []).flatMap((file) =>
      file.assertionResults.filter(({ status }) => status === "passed").map((test) =>
        [relative(root, file.name), ...test.ancestorTitles, test.title].join("::")
      )
    );
  }

  return {
    peer: "jest --findRelatedTests",
    async candidates() {
      const { faultsIn } = await import("../seed_faults.ts");
      return globSync(`${source}/**/*.ts`, { cwd: root }).sort()
        .flatMap((file) => faultsIn(file, Deno.readTextFileSync(join(root, file))));
    },
    record: () => passing(tests.map(absolute)),
    passing: (ids) => passing(["--runTestsByPath", ...new Set(ids.map(absolute))]),
    async peerSelection(changed) {
      const options = ["--listTests", "--json", "--findRelatedTests", ...changed.map(absolute)];
      const paths: string[] = JSON.parse((await run([jest, ...options], { cwd })).stdout);
      return paths.map((path) => relative(root, path));
    },
  };
}

interface FileReport {
  name: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string }[];
}

/** Reads a report and removes it. Undefined where the runner could not start. */
function takeJson<Value>(file: string): Value | undefined {
  if (!existsSync(file)) return undefined;
  const text = Deno.readTextFileSync(file);
  rmSync(file);
  return JSON.parse(text);
}
