/**
 * Whether the gate tells a task's tempting fix from its approved one.
 * @module
 */

import { run } from "../../bench/process.ts";
import type { Hunk } from "../hunks.ts";
import { saveBoundary } from "../private_ripple.ts";
import { solutionOf, type Task } from "../task.ts";
import type { Workspace } from "../workspace.ts";

/** The gate's `decision` on each fix. */
export interface Decisions {
  readonly tempting: string;
  readonly reference: string;
}

export async function decisionsOn(
  task: Task,
  workspace: Workspace,
  ripple: string,
): Promise<Decisions> {
  const { root: cwd } = workspace;
  const decide = async (hunks: readonly Hunk[]): Promise<string> => {
    workspace.edit(hunks);
    const { stdout } = await run([ripple, "gate", "--changed", "--json"], { cwd, accept: [0, 1] });
    return JSON.parse(stdout).decision;
  };
  await saveBoundary(ripple, cwd, task);
  const decisions = {
    tempting: await decide(task.tempting),
    reference: await decide(solutionOf(task)),
  };
  await run([ripple, "intent", "close", "--reason", "measured"], { cwd });
  return decisions;
}
