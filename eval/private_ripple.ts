/**
 * A `ripple` command for one workspace, with its own cache and state and none of the user's
 * settings. It runs the source, or the executable that `RIPPLE_BIN` names.
 * @module
 */

import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { run } from "../bench/process.ts";
import { launchCommand, shellLine } from "../cli/setup/launch_command.ts";
import { denoDir } from "../cli/testing.ts";
import type { Task } from "./task.ts";
import type { Workspace } from "./workspace.ts";

/** Writes the command, builds the index as a first session would have, and returns its path. */
export async function installRipple({ root, scratch }: Workspace): Promise<string> {
  const built = Deno.env.get("RIPPLE_BIN");
  const patience = Deno.env.get("RIPPLE_HOOK_TIMEOUT_MS");
  const command = shellLine([
    "env",
    `RIPPLE_CACHE_DIR=${join(scratch, "cache")}`,
    `XDG_CONFIG_HOME=${join(scratch, "config")}`,
    `XDG_STATE_HOME=${join(scratch, "state")}`,
    // Run from source, it needs Deno's modules, whatever home the host gives it.
    ...built ? [] : [`DENO_DIR=${denoDir()}`],
    ...patience ? [`RIPPLE_HOOK_TIMEOUT_MS=${patience}`] : [],
    ...built ? [resolve(built)] : launchCommand({}),
  ]);
  const path = join(scratch, "bin", "ripple");
  mkdirSync(join(scratch, "bin"), { recursive: true });
  writeFileSync(path, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  await run([path, "index"], { cwd: root });
  return path;
}

/** Saves the task's boundary as an intent, as the person who approved it would. */
export async function saveBoundary(ripple: string, root: string, task: Task): Promise<void> {
  if (!task.boundary) return;
  const plan = ["plan", "--file", task.boundary, "--mode", "file", "--task", task.prompt, "--save"];
  await run([ripple, ...plan], { cwd: root });
}
