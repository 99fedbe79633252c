/**
 * Runs real test runners in a scratch repository, for this package's own tests.
 * @module
 */

import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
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
  constructor(files: Files, { venv = VENV, modules = NODE_MODULES } = {}) {
    super({ ".gitignore": ".venv\nnode_modules\n__pycache__\n.pytest_cache\n", ...files });
    Deno.symlinkSync(venv, this.path(".venv"));
    Deno.symlinkSync(modules, this.path("node_modules"));
  }

  /** Runs the whole suite in a linked work tree, which has these changes and nothing installed. */
  runInWorkTree(files: Readonly<Record<string, string>>): Promise<CheckResult> {
    const { root: mainRoot, scratch: temp } = this;
    const root = join(temp, "linked");
    this.git("worktree", "add", "--detach", root);
    for (const [path, text] of Object.entries(files)) {
      Deno.writeTextFileSync(join(root, path), text);
    }
    const changed = () => Promise.resolve(Object.keys(files));
    const snapshot = workTree(root);
    return runTests({}, { root, mainRoot, changed, snapshot, launcher: directLauncher, temp });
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
