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
import { missingRunner, type Run, runFirst, runJob } from "./job.ts";
import { notRun } from "./not_run.ts";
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
import { scriptLaunchesOf } from "./runners/scripts/package.ts";
import { type Build, Workspace } from "./runners/scripts/workspace.ts";
import { routeToScripts, routeUnknown, type Routing, siblingScripts } from "./routing.ts";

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
  const { batches, leftOut } = request.project
    ? { batches: [{ project: request.project, targets: [], skip: [] }], leftOut: new Map() }
    : plan(root, projects, targets, request);
  const queue: Step[] = batches;

  const started = performance.now();
  const timeLeft = () =>
    Math.max(1, settings.timeoutSeconds * 1000 - (performance.now() - started));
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
    runs.push(run);
    if (run.timedOut || (request.failFast && answerOf(root, [run], 0).passed === false)) break;
    queue.unshift(...repeatsFor(run));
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

type Step = Batch & { readonly bare?: boolean; readonly isRepeat?: boolean };

/** A test of another runner, such as Playwright, is no reason to run none of the others. */
function plan(root: string, projects: Projects, targets: Target[], request: TestRequest): Routing {
  const isAffected = request.selected || request.expected !== undefined;
  const isWhole = targets.length === 0;
  const files = isWhole ? projects.testFilesUnder("") : request.selected ? filesOf(targets) : [];
  const unknown = routeUnknown(root, projects, files.filter((path) => !projects.of(path)));
  const planned = isWhole
    ? planSuite(projects, unknown.batches.length > 0)
    : planTargets(projects, targets.filter(({ path }) => !unknown.leftOut.has(path)));
  const known = routeToScripts(root, projects, planned, isAffected);
  return {
    batches: [...known.batches, ...unknown.batches],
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
  for (const { pkg, script } of builds) {
    const project = { ...job.project, folder: pkg.folder };
    const launches = scriptLaunchesOf(job, pkg, script);
    const run = await runFirst({ ...job, project }, launches, launcher, timeLeft());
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
 * skipped may be the filter's fault, so its whole file runs. A file may belong to another script.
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
  const wholeFiles = (some: readonly Target[]) =>
    filesOf(some).map((path) => ({ path, isFolder: false, name: "" }));
  const reported = new Set(report.outcomes.map(({ id }) => fileOf(id)));
  const missed = targets.filter((one) => !ran.has(idOf(one)) && !broken.has(one.path));
  const unseen = wholeFiles(missed.filter(({ path }) => !reported.has(path)));
  return [
    { project, targets: wholeFiles(missed.filter(({ name }) => name)) },
    ...siblingScripts(job).map((script) => ({ project: { ...project, script }, targets: unseen })),
  ].filter((step) => step.targets.length > 0).map((step) => ({
    ...step,
    skip: [],
    isRepeat: true,
  }));
}
