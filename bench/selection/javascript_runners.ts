/**
 * Runs jest or vitest as the project's own developer would, and asks it which tests are related to
 * a change. Nothing here uses ripple.
 * @module
 */

import { existsSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { run, takeJson } from "../process.ts";

export type RunnerName = keyof typeof RUNNERS;

/** A runner that is installed in a repository. Paths are from its root. */
export interface JavaScriptRunner {
  /** Runs these test files or folders, or without any the whole suite, and gives what passes. */
  passing(tests: readonly string[], signal?: AbortSignal): Promise<string[]>;
  /** The test files that it picks, with these files changed. */
  related(changed: readonly string[]): Promise<string[]>;
}

const RUNNERS = {
  jest: { peer: "jest --findRelatedTests", options: ["--runInBand", "--forceExit", "--json"] },
  vitest: { peer: "vitest related", options: ["--run", "--maxWorkers=1", "--reporter=json"] },
};

/** What a runner's choice of related tests is called. */
export function peerOf(name: RunnerName): string {
  return RUNNERS[name].peer;
}

/** The runner that the test script of the package in `cwd` names. */
export function runnerNamedIn(cwd: string): RunnerName {
  const manifest = join(cwd, "package.json");
  const script = existsSync(manifest) && JSON.parse(Deno.readTextFileSync(manifest)).scripts?.test;
  return /\bvitest\b/.test(script) ? "vitest" : "jest";
}

/** The runner, started in `cwd` with `extra` options. */
export function javaScriptRunner(
  name: RunnerName,
  root: string,
  { cwd = root, extra = [] }: { cwd?: string; extra?: readonly string[] } = {},
): JavaScriptRunner {
  const installed = [cwd, root].map((folder) => join(folder, "node_modules", ".bin", name));
  const program = installed.find(existsSync) ?? installed[0];
  const absolute = (id: string) => join(root, id.split("::")[0]);

  async function report(args: readonly string[], signal?: AbortSignal): Promise<FileReport[]> {
    const out = join(root, ".bench-out");
    const options = [...RUNNERS[name].options, ...extra, `--outputFile=${out}`];
    rmSync(out, { force: true });
    await run([program, ...args, ...options], { cwd, accept: [0, 1], signal });
    return takeJson<{ testResults: FileReport[] }>(out)?.testResults ?? [];
  }

  async function related(paths: readonly string[]): Promise<string[]> {
    if (name === "jest") {
      const command = [program, "--listTests", "--json", "--findRelatedTests", ...paths];
      return JSON.parse((await run(command, { cwd })).stdout);
    }
    // vitest cannot list related files, but it reports each, though the pattern skips every test.
    return (await report(["related", ...paths, "--testNamePattern=^$"])).map((file) => file.name);
  }

  return {
    passing: async (tests, signal) =>
      (await report(tests.map(absolute), signal)).flatMap((file) =>
        file.assertionResults.filter(({ status }) => status === "passed").map((test) =>
          [relative(root, file.name), ...test.ancestorTitles, test.title].join("::")
        )
      ),
    related: async (changed) =>
      (await related(changed.map(absolute))).map((path) => relative(root, path)),
  };
}

interface FileReport {
  name: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string }[];
}
