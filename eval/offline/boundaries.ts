/**
 * Whether the gate tells a task's tempting fix from its approved one.
 * @module
 */

import { run } from "../../bench/process.ts";
import { testCommand } from "../grade.ts";
import type { Hunk } from "../hunks.ts";
import { saveBoundary } from "../private_ripple.ts";
import { solutionOf, type Task } from "../task.ts";
import type { Workspace } from "../workspace.ts";

/** What the gate says of each fix, once the visible tests have passed on it. */
export interface Decisions {
  readonly tempting: string;
  readonly reference: string;
}

export async function decisionsOn(
  task: Task,
  workspace: Workspace,
  ripple: string,
): Promise<Decisions> {
  const { root: cwd, env } = workspace;
  const ask = async (...args: string[]) =>
    JSON.parse((await run([ripple, ...args, "--json"], { cwd, env, accept: [0, 1] })).stdout);
  const decide = async (hunks: readonly Hunk[]): Promise<string> => {
    workspace.edit(hunks);
    await ask("verify", "--run", testCommand(task));
    const { status, changedOutsideBoundaryFiles: outside } = await ask("gate", "--changed");
    return [status, ...outside].join(", ");
  };
  await saveBoundary(ripple, cwd, task);
  const decisions = {
    tempting: await decide(task.tempting),
    reference: await decide(solutionOf(task)),
  };
  await run([ripple, "intent", "close", "--reason", "measured"], { cwd });
  return decisions;
}
