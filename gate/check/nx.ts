/**
 * Asks Nx which target runs the tests of each of its projects. Its plugins and defaults compute
 * them, so they cannot be read from the files.
 * @module
 */

import { languageOf } from "@ripple/analysis/internal";
import { isWithin } from "@ripple/analysis/internal/paths";
import { type Run, runFirst } from "./job.ts";
import type { Launcher } from "../workspace/launcher.ts";
import type { Project, Projects } from "./projects/projects.ts";
import type { Job } from "./runners/runner.ts";
import { scriptsReachedFrom } from "./runners/scripts/chain.ts";
import { graphLaunch, nxWorkspaceIn, readTasks } from "./runners/scripts/nx.ts";

/** What is needed to start Nx. */
export interface NxContext {
  readonly root: string;
  /** Every file of the work tree. */
  readonly paths: readonly string[];
  readonly launcher: Launcher;
  readonly timeoutMs: number;
  jobFor(project: Project): Job;
}

/** Tells `projects` of Nx's tasks, where any of these tests is Nx's. Gives the run that failed. */
export async function askNx(
  projects: Projects,
  testFiles: () => readonly string[],
  { root, paths, launcher, timeoutMs, jobFor }: NxContext,
): Promise<Run | undefined> {
  const workspace = nxWorkspaceIn(
    root,
    paths,
    (pkg) => scriptsReachedFrom(pkg, ["test"]).map((name) => pkg.scripts[name]),
  );
  if (!workspace) return undefined;
  const { folder } = workspace.pkg;
  const isNxs = (path: string) => {
    const language = languageOf(path);
    return language && !language.soleRunner && isWithin(folder, path) &&
      !projects.of(path)?.command;
  };
  if (!testFiles().some(isNxs)) return undefined;
  const job = jobFor(projects.ofScript(folder, undefined));
  const run = await runFirst(job, [graphLaunch(job, workspace)], launcher, timeoutMs);
  const tasks = run.exitCode === 0 ? readTasks(job, workspace) : undefined;
  if (!tasks) return { ...run, build: `"nx graph" in ${folder || "the root"}` };
  projects.follow(tasks);
  return undefined;
}
