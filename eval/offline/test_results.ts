/**
 * Which of a task's tests notice an incomplete solution. ripple has no part in it.
 * @module
 */

import { cachedJson, fingerprint } from "../../bench/cache.ts";
import { runHiddenTest, runVisibleTests } from "../grade.ts";
import type { Hunk } from "../hunks.ts";
import type { Task } from "../task.ts";
import type { Workspace } from "../workspace.ts";

/** The first check that fails. With `none`, nothing shows that anything is missing. */
export type Catcher = "visible" | "hidden" | "none";

/** Applies the hunks. A pinned release always gives the same answer, so that one is kept. */
export function firstToFail(
  task: Task,
  hunks: readonly Hunk[],
  workspace: Workspace,
): Promise<Catcher> {
  workspace.edit(hunks);
  const check = async () => {
    if (!(await runVisibleTests(task, workspace)).isGreen) return "visible";
    return (await runHiddenTest(task, workspace)).isGreen ? "none" : "hidden";
  };
  if (task.repository.group === "fixtures") return check();
  const edited = hunks.map(({ file }) => workspace.read(file));
  return cachedJson(`eval/${task.id}-${fingerprint(edited, task.tests, task.hiddenTest)}`, check);
}
