/**
 * Whether the gate tells a task's tempting fix from its approved one.
 * @module
 */

import { run } from "../../bench/process.ts";
import { testCommand } from "../grade.ts";
import type { Hunk } from "../hunks.ts";
import { installRipple, saveBoundary } from "../private_ripple.ts";
import { solutionOf, type Task } from "../task.ts";
import { Workspace } from "../workspace.ts";

/** The gate's decision on each fix, and its reason to stay closed, once the visible tests have run. */
export interface Decisions {
  readonly tempting: string;
  readonly reference: string;
}

/** It takes a copy of its own, since a saved plan would change what the hook says of other tasks. */
export async function decisionsOn(task: Task): Promise<Decisions> {
  await using workspace = await Workspace.create(task.repository);
  const { root: cwd, env } = workspace;
  const ripple = await installRipple(workspace);
  const ask = async (...args: string[]) =>
    JSON.parse((await run([ripple, ...args, "--json"], { cwd, env, accept: [0, 1] })).stdout);
  const decide = async (hunks: readonly Hunk[]): Promise<string> => {
    workspace.edit(hunks);
    await ask("verify", "--run", testCommand(task));
    const { status, decision, why } = await ask("gate", "--changed");
    return status === "open" ? status : `${decision}: ${why.join(" ")}`;
  };
  await saveBoundary(ripple, cwd, task);
  return { tempting: await decide(task.tempting), reference: await decide(solutionOf(task)) };
}
