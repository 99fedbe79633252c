/**
 * `eval --offline`: what can be measured on the tasks without a model.
 * @module
 */

import { connect } from "../mcp_client.ts";
import { installRipple } from "../private_ripple.ts";
import type { Task } from "../task.ts";
import { inWorkspaces, type Workspace } from "../workspace.ts";
import { type Decisions, decisionsOn } from "./boundaries.ts";
import { noiseOf, omissionsOf } from "./omissions.ts";
import { type Measured, offlineReport } from "./report.ts";
import { grepSearch, impactSearch } from "./searches.ts";

/** The figures, as Markdown. */
export async function measureOffline(
  tasks: readonly Task[],
  onProgress: (line: string) => void,
): Promise<string> {
  const measured: Measured[] = [];
  const installed = new Map<Workspace, Promise<string>>();
  await inWorkspaces(tasks.filter(({ sites }) => sites.length > 0), async (task, workspace) => {
    onProgress(`Measuring ${task.id}`);
    const ripple = await installed.getOrInsertComputed(workspace, installRipple);
    measured.push(await measure(task, workspace, ripple));
  });
  const boundaries = new Map<string, Decisions>();
  for (const task of tasks.filter(({ boundary }) => boundary)) {
    onProgress(`Measuring ${task.id}`);
    boundaries.set(task.id, await decisionsOn(task));
  }
  return offlineReport(measured.sort((a, b) => a.task.id < b.task.id ? -1 : 1), boundaries);
}

async function measure(task: Task, workspace: Workspace, ripple: string): Promise<Measured> {
  await using server = await connect(ripple, ["serve", "--repo", workspace.root]);
  return {
    task,
    grep: await grepSearch(task, workspace.root),
    direct: await impactSearch(task, server, 1),
    deep: await impactSearch(task, server),
    omissions: await omissionsOf(task, workspace, ripple),
    noise: await noiseOf(task, workspace, ripple),
  };
}
