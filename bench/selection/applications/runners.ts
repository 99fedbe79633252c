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
  /** Runs the tests, and gives those that pass. */
  passing(signal?: AbortSignal): Promise<string[]>;
  /** The tests or files that the peer picks, with these files changed. */
  peerSelection(changed: readonly string[]): Promise<string[]>;
}

/** Django's runner or pytest if the source folder holds Python, else jest. */
export function runnerFor(app: Application): Runner {
  const isPython = globSync("**/*.py", { cwd: join(app.root, app.source) }).length > 0;
  return isPython ? pythonRunner(app) : jestRunner(app);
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

function jestRunner({ root, source, tests }: Application): Runner {
  const cwd = dirname(join(root, source));
  const jest = [cwd, root].map((one) => join(one, "node_modules", ".bin", "jest")).find(existsSync);
  if (!jest) throw new BenchError(`Cannot measure "${root}": neither Python nor jest is there`);
  const absolute = (id: string) => join(root, id.split("::")[0]);

  async function passing(signal?: AbortSignal): Promise<string[]> {
    const out = join(root, ".bench-out");
    const options = ["--runInBand", "--forceExit", "--json", `--outputFile=${out}`];
    await run([jest!, ...options, ...tests.map(absolute)], { cwd, accept: [0, 1], signal });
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
    record: passing,
    passing,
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
