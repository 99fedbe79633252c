/**
 * Runs tests, each with its own project's runner, under one timeout, and gives one answer.
 * @module
 */

import { mkdtempSync } from "node:fs";
import { join, posix } from "node:path";
import type { Snapshot } from "@ripple/analysis";
import { isWithin } from "@ripple/analysis/internal/paths";
import { repositoryConfig } from "../workspace/config.ts";
import type { Launcher } from "../workspace/launcher.ts";
import { relativePath } from "../workspace/paths.ts";
import { answerOf, type CheckAnswer, cut, outcomesOf, qualified } from "./answer.ts";
import { missingRunner, NO_TESTS, problemOf, type Run, runFirst, runJob } from "./job.ts";
import { notRun } from "./not_run.ts";
import { askNx } from "./nx.ts";
import { type Batch, planSuite, planTargets, withoutPytest } from "./plan.ts";
import { type Project, Projects } from "./projects/projects.ts";
import { type CheckFlags, checkSettings, needsInterpreter } from "./projects/settings.ts";
import {
  enclosingIds,
  fileOf,
  filesOf,
  idOf,
  parseTarget,
  type Target,
} from "./projects/targets.ts";
import { PLUGIN_NOT_FOUND } from "./runners/pytest.ts";
import type { Copy, Job, Outcome } from "./runners/runner.ts";
import { withinOuterScript } from "./runners/scripts/chain.ts";
import { scriptLaunchesOf } from "./runners/scripts/package.ts";
import { type Build, Workspace } from "./runners/scripts/workspace.ts";
import {
  routeToScripts,
  routeUnknown,
  routeUnlisted,
  type Routing,
  type Siblings,
  siblingsOf,
} from "./routing.ts";

/** Which tests to run, and how. */
export interface TestRequest {
  /** Files, folders and test ids. None means the whole suite. */
  readonly tests?: readonly string[];
  /** Whether ripple chose `tests`, so that an id which matches nothing stands for its file. */
  readonly selected?: boolean;
  /** The tests that must each have an outcome, where `tests` names them only by their files. */
  readonly expected?: readonly string[];
  /** The one project whose suite to run, in place of those that the repository has. */
  readonly project?: Project;
  readonly failFast?: boolean;
  /** Whether pytest records what each test runs. */
  readonly trace?: boolean;
}

/** Where tests are run. */
export interface TestContext {
  /** The real, absolute path of the work tree. */
  readonly root: string;
  /** The files of that work tree. */
  readonly snapshot: Snapshot;
  readonly launcher: Launcher;
  /** A folder for reports and logs. */
  readonly temp: string;
  /** The checkout that this linked work tree was made from. */
  readonly mainRoot?: string;
  /** The paths of the current change. */
  readonly changed?: () => Promise<readonly string[]>;
  readonly flags?: CheckFlags;
  readonly signal?: AbortSignal;
  readonly progress?: (progress: { message: string; done: number; total: number }) => void;
}

/** All that a check found. */
export interface CheckResult {
  readonly answer: CheckAnswer;
  /** How each test ended, uncut. */
  readonly outcomes: readonly Outcome[];
  readonly runs: readonly Run[];
  /** The test files that were not started, though `check` can run them by name. */
  readonly deferred?: ReadonlySet<string>;
}

/** Runs the tests. Nothing is started unless every name passes `parseTarget`. */
export async function runTests(request: TestRequest, context: TestContext): Promise<CheckResult> {
  const { root, snapshot, launcher } = context;
  const targets = (request.tests ?? []).map((text) => parseTarget(root, text));
  const settings = checkSettings(repositoryConfig(root), context.flags);
  const projects = new Projects(root, snapshot, settings, context.mainRoot);
  const started = performance.now();
  const timeLeft = () =>
    Math.max(1, settings.timeoutSeconds * 1000 - (performance.now() - started));
  const unread = !request.project && await askNx(projects, () => filesIn(projects, targets), {
    root,
    paths: snapshot.list().paths,
    launcher,
    timeoutMs: timeLeft(),
    jobFor: (project) => jobFor({ project, targets: [], skip: [] }, request, context),
  });
  if (unread) return { answer: answerOf(root, [unread], 0), outcomes: [], runs: [unread] };
  const { batches, leftOut } = request.project
    ? { batches: [{ project: request.project, targets: [], skip: [] }], leftOut: new Map() }
    : plan(root, projects, targets, request);
  if (batches.length + leftOut.size === 0) {
    const passed = request.selected ? null : false;
    return {
      answer: { ...answerOf(root, [], 0), passed, summary: NO_SUITE },
      outcomes: [],
      runs: [],
    };
  }
  const queue: Step[] = batches;
  const changed = context.changed ?? (() => Promise.resolve([]));
  const workspace = new Workspace(root, snapshot, changed);
  const runs: Run[] = [];
  const notes: string[] = [];
  while (queue.length > 0) {
    context.signal?.throwIfAborted();
    const step = queue.shift()!;
    const message = `Running ${step.project.runner} in ${step.project.folder || "the root"}`;
    context.progress?.({ message, done: runs.length, total: runs.length + queue.length + 1 });
    const isScripted = !step.project.command && !needsInterpreter(step.project.runner);
    const files = () =>
      step.targets.length > 0
        ? filesOf(step.targets)
        : projects.testFilesUnder(step.project.folder);
    const builds = isScripted ? await workspace.buildsFor(step.project, files()) : [];
    const job = () => jobFor(step, request, context);
    const failed = builds.length > 0 && await build(job(), builds, launcher, timeLeft);
    if (failed) {
      runs.push(failed);
      break;
    }
    notes.push(
      ...builds.map(({ pkg, script }) => `Ran "${script}" in ${pkg.folder || "the root"} first`),
    );
    const run = await runJob(job(), launcher, timeLeft());
    if (!step.bare && !run.report && run.output.some((line) => PLUGIN_NOT_FOUND.test(line))) {
      queue.unshift({ ...step, bare: true });
      continue;
    }
    const plain = missingRunner(run) && withoutPytest(projects, step);
    if (plain) {
      queue.unshift(plain);
      continue;
    }
    const siblings = step.siblings ?? siblingsOf(root, step.project, isAffected(request));
    const [next, ...rest] = siblings.scripts;
    const unseen = unseenBy(run);
    const isHandedOn = next !== undefined && unseen.length > 0;
    const kept = isHandedOn ? without(run, unseen) : [run];
    runs.push(...kept);
    if (run.timedOut || (request.failFast && answerOf(root, kept, 0).passed === false)) break;
    if (isHandedOn) {
      const project = { ...step.project, script: next };
      queue.unshift({
        ...step,
        project,
        targets: unseen,
        siblings: { ...siblings, scripts: rest },
      });
    } else if (siblings.reason) {
      for (const path of filesOf(unseen)) leftOut.set(path, siblings.reason);
    }
    queue.unshift(...kept.flatMap(repeatsFor).map((one) => ({ ...one, siblings })));
  }

  const outcomes = outcomesOf(runs);
  const wanted = request.expected ?? targets.filter(({ isFolder }) => !isFolder).map(idOf);
  const left = notRun(wanted, outcomes, runs, leftOut);
  const problems = (await copiesLoaded(runs, workspace, context, changed)).slice(0, 1).map(
    ({ path, loaded }) =>
      `the tests loaded ${loaded} in place of ${join(root, path)}; ` +
      `install the project's dependencies in this work tree, with its own packages linked`,
  );
  const answer = qualified(
    answerOf(root, runs, (performance.now() - started) / 1000),
    left,
    problems,
  );
  notes.push(
    ...runs.flatMap(({ job: { project: { task } } }) =>
      task && task.start?.runner !== "script"
        ? `Started the runner of "${task.id}" in Nx's place`
        : []
    ),
    ...runs.flatMap(({ launch, report }) => [...launch.notes ?? [], ...report?.notes ?? []]),
    ...queue.length > 0 ? [`${queue.length} more runs were not started`] : [],
  );
  return {
    answer: { ...answer, ...notes.length > 0 && { notes: [...new Set(notes)].map(cut) } },
    outcomes,
    runs,
    deferred: new Set([...leftOut.keys()].filter((path) => projects.of(path))),
  };
}

interface Step extends Batch {
  readonly bare?: boolean;
  readonly isRepeat?: boolean;
  /** The scripts that are left to try, where an earlier one did not run these targets. */
  readonly siblings?: Siblings;
}

const NO_SUITE = `${NO_TESTS}: no file is named like a test, and no package has a "test" script`;

/** The test files that these targets stand for. None means all. */
function filesIn(projects: Projects, targets: readonly Target[]): string[] {
  if (targets.length === 0) return projects.testFilesUnder("");
  return targets.flatMap(({ path, isFolder }) => isFolder ? projects.testFilesUnder(path) : path);
}

function isAffected({ selected, expected }: TestRequest): boolean {
  return selected || expected !== undefined;
}

/** A test of another runner, such as Playwright, is no reason to run none of the others. */
function plan(root: string, projects: Projects, targets: Target[], request: TestRequest): Routing {
  const isWhole = targets.length === 0;
  const files = isWhole ? projects.testFilesUnder("") : request.selected ? filesOf(targets) : [];
  const unknown = routeUnknown(root, projects, files.filter((path) => !projects.of(path)));
  const planned = isWhole
    ? planSuite(projects)
    : planTargets(projects, targets.filter(({ path }) => !unknown.leftOut.has(path)));
  const known = routeToScripts(root, projects, planned, isAffected(request));
  const isUnlisted = isWhole && planned.length + unknown.batches.length === 0;
  return {
    batches: isUnlisted ? routeUnlisted(root, projects) : [...known.batches, ...unknown.batches],
    leftOut: new Map([...known.leftOut, ...unknown.leftOut]),
  };
}

/** Runs the scripts that a step's tests need first. Gives the run of one that failed. */
async function build(
  job: Job,
  builds: readonly Build[],
  launcher: Launcher,
  timeLeft: () => number,
): Promise<Run | undefined> {
  for (const { pkg, script, isTask } of builds) {
    const own = { ...job, project: { ...job.project, folder: pkg.folder } };
    const launches = scriptLaunchesOf(job, pkg, script)
      .map((launch) => isTask ? withinOuterScript(own, launch) : launch);
    const run = await runFirst(own, launches, launcher, timeLeft());
    if (run.exitCode !== 0) return { ...run, build: `"${script}" in ${pkg.folder || "the root"}` };
  }
  return undefined;
}

/** The files in whose place the tests loaded others. An unchanged one of another project may be pinned. */
async function copiesLoaded(
  runs: readonly Run[],
  workspace: Workspace,
  { root, snapshot }: TestContext,
  changed: () => Promise<readonly string[]>,
): Promise<Copy[]> {
  const copies: Copy[] = [];
  for (const { job: { project }, report } of runs) {
    if (!report?.outcomes.length) continue;
    if (!needsInterpreter(project.runner)) copies.push(...await workspace.copiesFor(project));
    for (const copy of report.copies ?? []) {
      const { paths } = snapshot.list();
      if (paths.includes(relativePath(root, copy.loaded))) continue;
      const isOwn = paths.includes(copy.path) &&
        project.packages.some(({ isOwn, folder, name }) =>
          isOwn && isWithin(posix.join(folder, name), copy.path)
        );
      if (isOwn || (await changed()).includes(copy.path)) copies.push(copy);
    }
  }
  return copies;
}

function jobFor(step: Step, request: TestRequest, { root, temp }: TestContext) {
  const { selected = false, failFast = false, trace = false } = request;
  const scratch = mkdtempSync(join(temp, "ripple-run-"));
  return { bare: false, ...step, root, scratch, selected, failFast, trace };
}

/**
 * What to run for the tests that ripple chose and a run did not reach. A title that was unknown or
 * skipped may be the filter's fault, so its whole file runs.
 */
function repeatsFor({ job, report }: Run): Step[] {
  const { project, targets, selected, isRepeat } = job;
  if (!selected || isRepeat || !report || needsInterpreter(project.runner)) return [];
  const ran = new Set(
    report.outcomes.filter(({ status }) => status !== "skipped").flatMap(({ id }) =>
      enclosingIds(id)
    ),
  );
  const broken = new Set(
    report.outcomes.filter(({ status }) => status === "error").map(({ id }) => id),
  );
  const missed = targets.filter((one) => one.name && !ran.has(idOf(one)) && !broken.has(one.path));
  const files = filesOf(missed).map((path) => ({ path, isFolder: false, name: "" }));
  return files.length > 0 ? [{ project, targets: files, skip: [], isRepeat: true }] : [];
}

/**
 * The targets in files of which a run that ended in order reported nothing. A title that ripple
 * chose is left to `repeatsFor`, since the filter may be at fault.
 */
function unseenBy(run: Run): Target[] {
  const { job, report } = run;
  const problem = problemOf(run);
  if (problem ? problem !== NO_TESTS : !report) return [];
  const reported = new Set(report?.outcomes.map(({ id }) => fileOf(id)));
  return job.targets.filter(({ path, name }) => !reported.has(path) && !(name && job.selected));
}

/** The run, as if it had not been asked for these targets. None where it had no others. */
function without(run: Run, others: readonly Target[]): Run[] {
  const isOwn = (target: Target) => !others.includes(target);
  const { job, report } = run;
  if (!report || !job.targets.some(isOwn)) return [];
  return [{
    ...run,
    job: { ...job, targets: job.targets.filter(isOwn) },
    report: { ...report, unmatched: report.unmatched.filter(isOwn) },
  }];
}
