/**
 * Runs real test runners in a scratch repository, for this package's own tests.
 * @module
 */

import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { workTree } from "@ripple/analysis/internal";
import { NODE_MODULES, VENV } from "../../scripts/test_tools.ts";
import { type Files, gitLauncher, TestRepository } from "../workspace/git/test_repository.ts";
import type { Launcher } from "../workspace/launcher.ts";
import type { CheckFlags } from "./projects/settings.ts";
import { type CheckResult, runTests, type TestRequest } from "./run_tests.ts";

/** Starts programs in the launcher's place. Its timeout ends only the program itself. */
export const directLauncher: Launcher = {
  ...gitLauncher,
  find(program) {
    const { stdout } = spawnSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" });
    return Promise.resolve(stdout.trim() || undefined);
  },
  async link(links) {
    for (const [path, target] of links) await Deno.symlink(target, path);
  },
  run({ command: [program, ...args], cwd, env, outputFile, timeoutMs }) {
    const output = openSync(outputFile, "a");
    const { status, error } = spawnSync(program, args, {
      cwd,
      env: { ...Deno.env.toObject(), ...env },
      stdio: ["ignore", output, output],
      timeout: Math.ceil(timeoutMs),
    });
    closeSync(output);
    const timedOut = (error as { code?: string } | undefined)?.code === "ETIMEDOUT";
    const startError = timedOut ? undefined : error?.message;
    return Promise.resolve({ exitCode: status ?? null, timedOut, startError });
  },
};

/** A committed repository whose `.venv` and `node_modules` hold the pinned runners. */
export class RunnableRepository extends TestRepository {
  constructor(files: Files) {
    super({ ".gitignore": ".venv\nnode_modules\n__pycache__\n.pytest_cache\n", ...files });
    Deno.symlinkSync(VENV, this.path(".venv"));
    Deno.symlinkSync(NODE_MODULES, this.path("node_modules"));
  }

  run(request: TestRequest = {}, flags: CheckFlags = {}): Promise<CheckResult> {
    const { root, scratch: temp } = this;
    const snapshot = workTree(root);
    return runTests(request, { root, snapshot, launcher: directLauncher, temp, flags });
  }
}

/** Each outcome as `status id`, sorted. */
export function statuses({ outcomes }: CheckResult): string[] {
  return outcomes.map(({ id, status }) => `${status} ${id}`).sort();
}
