/**
 * Shows that a task can be failed and can be solved.
 * @module
 */

import { grade, runHiddenTest } from "./grade.ts";
import type { Hunk } from "./hunks.ts";
import { solutionOf, type Task } from "./task.ts";
import { inWorkspaces, type Workspace } from "./workspace.ts";

/** Prints a line for each task, and returns the exit status. */
export async function verifyTasks(tasks: readonly Task[]): Promise<number> {
  let status = 0;
  await inWorkspaces(tasks, async (task, workspace) => {
    const faults = await faultsOf(task, workspace);
    console.log(`${task.id}: ${faults.length === 0 ? "ok" : ["FAILED", ...faults].join("\n  ")}`);
    if (faults.length > 0) status = 1;
  });
  return status;
}

/** What is wrong with a task, given an untouched copy of its repository. */
export async function faultsOf(task: Task, workspace: Workspace): Promise<string[]> {
  const passesHidden = async (hunks: readonly Hunk[]) => {
    workspace.edit(hunks);
    return (await runHiddenTest(task, workspace)).isGreen;
  };
  const faults: string[] = [];
  if (await passesHidden([])) faults.push("the hidden test passes on the untouched repository");
  if (task.tempting.length > 0 && !await passesHidden(task.tempting)) {
    faults.push("the tempting fix does not work, so it tempts no one");
  }
  const solution = solutionOf(task);
  workspace.edit(solution);
  const { verdict, detail } = await grade(task, workspace, solution.map(({ file }) => file));
  if (verdict !== "success") faults.push(`the reference solution gets ${verdict}: ${detail}`);
  return faults;
}
