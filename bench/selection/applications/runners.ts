/**
 * Runs an installed application's tests with its own runner, and asks the peer. Nothing here uses
 * ripple.
 * @module
 */

import { copyFileSync, existsSync, globSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cachedFolder } from "../../cache.ts";
import { BenchError, run, takeJson } from "../../process.ts";
import { javaScriptRunner, peerOf, runnerNamedIn } from "../javascript_runners.ts";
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
  /** Runs the tests, and gives those that pass. */
  passing(signal?: AbortSignal): Promise<string[]>;
  /** The tests or files that the peer picks, with these files changed. */
  peerSelection(changed: readonly string[]): Promise<string[]>;
}

/** Django's runner or pytest if the source folder holds Python, else jest or vitest. */
export function runnerFor(app: Application): Runner {
  const isPython = globSync("**/*.py", { cwd: join(app.root, app.source) }).length > 0;
  return isPython ? pythonRunner(app) : packageRunner(app);
}

/** Test code, and what runs only before the tests do. */
export const NOT_APPLICATION =
  /(^|\/)(tests?(\/|\.py|_)|conftest\.py|migrations\/|alembic\/)|\.(test|spec|e2e-spec)\./;

const HERE = import.meta.dirname!;

/** `.venv` or `PYTHONPATH` must have pytest and pytest-testmon, and for Django pytest-django. */
function pythonRunner({ root, source, tests, folder }: Application): Runner {
  const python = join(root, ".venv", "bin", "python");
  const path = [dirname(HERE), root, Deno.env.get("PYTHONPATH") ?? []].flat().join(delimiter);
  const data = join(root, ".bench-testmon");
  const env = { PYTHONPATH: path, PYTHONHASHSEED: "0", TESTMON_DATAFILE: data };
  // testmon never closes its database, so what it recorded may still be in the log.
  const endings = ["", "-wal", "-shm"];
  const forget = () => endings.forEach((ending) => rmSync(data + ending, { force: true }));
  const copy = (from: string, to: string) =>
    endings.filter((ending) => existsSync(from + ending))
      .forEach((ending) => copyFileSync(from + ending, to + ending));

  async function passing(options: readonly string[], signal?: AbortSignal): Promise<string[]> {
    await run([python, ...options, ...tests], { cwd: root, env, accept: [0, 1, 2, 3, 4], signal });
    return takeJson<{ passed: string[] }>(join(root, ".bench-out"))?.passed ?? [];
  }

  const quiet = ["-q", "--tb=no", "--continue-on-collection-errors", "-p", "bench_outcomes"];
  const pytest = ["-m", "pytest", ...quiet];
  const isDjango = existsSync(join(root, "manage.py"));
  const own = isDjango ? [join(HERE, "django_outcomes.py")] : pytest;
  const kept = () =>
    cachedFolder(`${folder}/testmon`, async (into) => {
      forget();
      const recorded = await passing([...pytest, "--testmon-noselect"]);
      await Deno.writeTextFile(join(into, "passed.json"), JSON.stringify(recorded));
      copy(data, join(into, "data"));
      forget();
    });
  const recorded = async (): Promise<string[]> =>
    JSON.parse(await Deno.readTextFile(join(await kept(), "passed.json")));
  return {
    peer: "testmon",
    async candidates() {
      const command = [python, join(dirname(HERE), "seed_faults.py"), source];
      return JSON.parse((await run(command, { cwd: root })).stdout);
    },
    async record() {
      const underPytest = await recorded();
      return isDjango ? passing(own) : underPytest;
    },
    passing: (signal) => passing(own, signal),
    async peerSelection() {
      copy(join(await kept(), "data"), data);
      try {
        const { stdout } = await run([python, join(HERE, "testmon_choice.py")], { cwd: root, env });
        const { known, chosen }: Record<string, string[]> = JSON.parse(stdout);
        const [lost] = new Set(await recorded()).difference(new Set(known));
        if (lost === undefined && known.length > 0) return chosen;
        throw new BenchError(`Cannot ask testmon: it has no record of ${lost ?? "any test"}`);
      } finally {
        forget();
      }
    },
  };
}

/** The runner starts in the folder above the source, which is its package's. */
function packageRunner({ root, source, tests }: Application): Runner {
  const cwd = dirname(join(root, source));
  const name = runnerNamedIn(cwd);
  const runner = javaScriptRunner(name, root, { cwd });
  return {
    peer: peerOf(name),
    async candidates() {
      const { faultsIn } = await import("../seed_faults.ts");
      return globSync(`${source}/**/*.ts`, { cwd: root }).sort()
        .flatMap((file) => faultsIn(file, Deno.readTextFileSync(join(root, file))));
    },
    record: () => runner.passing(tests),
    passing: (signal) => runner.passing(tests, signal),
    peerSelection: runner.related,
  };
}
