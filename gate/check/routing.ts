/**
 * Decides which of a package's scripts runs each JavaScript test. A script holds more than the
 * runner: `dotenv -e .env.test -- vitest run test/db` must be the one that starts the tests in
 * `test/db`. The affected tests are held to what the `test` script reaches, since another script,
 * such as `test:e2e`, may need services that nobody has started.
 * @module
 */

import { posix } from "node:path";
import { RUNNERS } from "@ripple/analysis/internal";
import { foldersAbove, inFolder, isWithin } from "@ripple/analysis/internal/paths";
import { patternOf } from "./job.ts";
import type { Batch } from "./plan.ts";
import { textAt } from "./projects/files.ts";
import type { Project, Projects } from "./projects/projects.ts";
import { filesOf } from "./projects/targets.ts";
import { configOf, isOpaque } from "./runners/script.ts";
import { callsIn } from "./runners/scripts/call.ts";
import { fanOutsIn, scriptsReachedFrom } from "./runners/scripts/chain.ts";
import { type Package, packageAt } from "./runners/scripts/package.ts";
import { commandsIn, programOf } from "./runners/scripts/shell.ts";

/** The runs to start, and for each file that none of them covers, the reason. */
export interface Routing {
  readonly batches: Batch[];
  readonly leftOut: Map<string, string>;
}

/** Gives each batch's files to the scripts that name them. */
export function routeToScripts(
  root: string,
  projects: Projects,
  batches: readonly Batch[],
  isAffected: boolean,
): Routing {
  const routing: Routing = { batches: [], leftOut: new Map() };
  for (const batch of batches) {
    const { project, targets } = batch;
    if (project.task?.start) {
      routing.batches.push(...isAffected ? heldToTask(projects, batch, routing.leftOut) : [batch]);
      continue;
    }
    const pattern = patternOf(project.runner);
    if (!pattern || project.command || project.script === undefined) {
      routing.batches.push(batch);
      continue;
    }
    const pkg = packageAt(root, project.folder);
    const isRestricted = isAffected && showsWhatItRuns(pkg);
    const allowed = allowedLines(pkg, project);
    const whyNot = (line: string) =>
      isRestricted && !allowed.includes(line) ? onlyRunBy(pkg, [line]) : undefined;

    // Another config is another suite, whose files were given to its own script already.
    const lines = [...allowed, project.script, ...testLines(pkg)]
      .filter((line) => configOf(line) === configOf(project.script!));
    const calls = lines.flatMap((line) => callsIn(line, pattern).map((call) => ({ line, call })));
    const isReadable = calls.some(({ line }) => line === project.script);
    const scriptFor = (path: string) => {
      const inside = project.folder ? path.slice(project.folder.length + 1) : path;
      const covering = isReadable ? calls.filter(({ call }) => call.covers(inside)) : [];
      // No test is left out that `test` may run.
      const open = covering.filter(({ line }) => !whyNot(line));
      const found = open.find(({ call }) => call.names(inside)) ?? open[0] ?? covering[0];
      const reason = !found && isReadable && isRestricted
        ? "no script of its package names it; name the file to run it"
        : whyNot(found?.line ?? project.script!);
      if (reason) routing.leftOut.set(path, reason);
      return found;
    };

    if (targets.length === 0) {
      const files = isRestricted ? projects.testFilesUnder(project.folder) : [];
      files.filter((path) => projects.of(path) === project).forEach(scriptFor);
      const script = isReadable ? calls[0].line : project.script;
      if (!whyNot(script)) routing.batches.push({ ...batch, project: { ...project, script } });
      continue;
    }
    for (const [found, own] of Map.groupBy(targets, ({ path }) => scriptFor(path))) {
      if (routing.leftOut.has(own[0].path)) continue;
      const script = found?.line ?? project.script;
      routing.batches.push({ ...batch, project: { ...project, script }, targets: own });
    }
  }
  return routing;
}

/** The part of a batch that Nx's `test` would run. The other files are added to `leftOut`. */
function heldToTask(projects: Projects, batch: Batch, leftOut: Routing["leftOut"]): Batch[] {
  const { project, targets } = batch;
  const { id, target, folder } = project.task!;
  const files = targets.length > 0
    ? filesOf(targets)
    : projects.testFilesUnder(folder).filter((path) => projects.of(path) === project);
  if (!["test", ...project.scripts ?? []].includes(target)) {
    const reason = `only the Nx task "${id}" runs it, and "test" does not; ` +
      `name the file, or add "${target}" to "scripts" under [check]`;
    for (const path of files) leftOut.set(path, reason);
    return [];
  }
  const pattern = patternOf(project.runner);
  const calls = pattern ? callsIn(project.script!, pattern) : [];
  for (const path of calls.length > 0 ? files : []) {
    if (calls.some(({ covers }) => covers(posix.relative(`/${folder}`, `/${path}`)))) continue;
    leftOut.set(path, `the Nx task "${id}" does not name it; name the file to run it`);
  }
  const kept = targets.filter(({ path }) => !leftOut.has(path));
  return kept.length > 0 || targets.length === 0 ? [{ ...batch, targets: kept }] : [];
}

/** For test files whose runner is not known: each `test` script that may run them, as a whole. */
export function routeUnknown(root: string, projects: Projects, files: readonly string[]): Routing {
  const routing: Routing = { batches: [], leftOut: new Map() };
  const folderOf = (path: string) =>
    foldersAbove(path).find((folder) => textAt(root, inFolder(folder, "package.json"))) ?? "";
  for (const [folder, own] of Map.groupBy(files, folderOf)) {
    const pkg = packageAt(root, folder);
    const reached = linesReached(pkg, ["test"]);
    const mayRun = reached.some(startsOtherRunner) ||
      (!reached.some(startsKnownRunner) && reached.some(isOpaque));
    const project: Project = projects.ofScript(folder, pkg.scripts.test);
    if (mayRun) routing.batches.push({ project, targets: [], skip: [] });
    const reason = mayRun
      ? `ripple cannot read its runner's report; the script "test" was run whole`
      : "ripple knows no runner for it";
    for (const path of own) routing.leftOut.set(path, reason);
  }
  return routing;
}

/** Where no file is named like a test: the commands that may find some all the same. */
export function routeUnlisted(root: string, projects: Projects): Batch[] {
  const packages = projects.packageFolders().map((folder) => packageAt(root, folder))
    .filter(({ scripts }) => scripts.test && !PLACEHOLDER.test(scripts.test));
  const outermost = packages.filter(({ folder }) =>
    !packages.some((outer) => outer.folder !== folder && isWithin(outer.folder, folder))
  );
  return [
    ...outermost.map(({ folder, scripts: { test } }) =>
      projects.ofScript(folder, test, RUNNERS.find(({ command }) => command.test(test))?.name)
    ),
    ...projects.hasPythonUnder("") ? [projects.ofPythonFolder("")] : [],
  ].map((project) => ({ project, targets: [], skip: [] }));
}

/** A package's other scripts for one runner and config, where each names a part of the suite. */
export interface Siblings {
  /** Those that may be tried for a file which the first did not run. */
  readonly scripts: readonly string[];
  /** What to say of a file that none of those runs, where others were held back. */
  readonly reason?: string;
}

/** Only the runner knows which files a `--project` holds, so these are tried one after another. */
export function siblingsOf(root: string, project: Project, isAffected: boolean): Siblings {
  const namesPart = (line = "") => /\s--(?:project|selectProjects|dir)[= ]/.test(line);
  const conventions = RUNNERS.find(({ name }) => name === project.runner);
  if (project.command || project.task?.start || !conventions || !namesPart(project.script)) {
    return { scripts: [] };
  }
  const pkg = packageAt(root, project.folder);
  const allowed = allowedLines(pkg, project);
  const all = [...new Set([...allowed, ...testLines(pkg)])].filter((line) =>
    line !== project.script && conventions.command.test(line) && namesPart(line) &&
    configOf(line) === configOf(project.script!)
  );
  const held = isAffected && showsWhatItRuns(pkg)
    ? all.filter((line) => !allowed.includes(line))
    : [];
  return {
    scripts: all.filter((line) => !held.includes(line)),
    ...held.length > 0 && { reason: onlyRunBy(pkg, held, "may run") },
  };
}

/** What `npm init` writes, and its like. */
const PLACEHOLDER = /^echo [^&|;]*(?:(?:&&|;) *exit \d)?$/;

/** Whether every runner that the `test` script starts can be read from the scripts. */
function showsWhatItRuns(pkg: Package): boolean {
  const reached = linesReached(pkg, ["test"]);
  return reached.some(startsKnownRunner) && !reached.some(hasHiddenStep);
}

function allowedLines(pkg: Package, { scripts = [] }: Project): string[] {
  return linesReached(pkg, ["test", ...scripts]);
}

function onlyRunBy(pkg: Package, lines: readonly string[], verb = "runs"): string {
  const names = lines.map((line) => `"${nameOf(pkg, line)}"`).join(" or ");
  return `only the script ${names} ${verb} it, and "test" does not; ` +
    `name the file, or add the script to "scripts" under [check]`;
}

const OTHER_RUNNERS =
  /^(?:ava|tap|tape|uvu|playwright|cypress|karma|jasmine|qunit|ng|wtr|web-test-runner|lab)$/;

function linesReached(pkg: Package, names: readonly string[]): string[] {
  return scriptsReachedFrom(pkg, names).map((name) => pkg.scripts[name]);
}

function startsKnownRunner(line: string): boolean {
  return RUNNERS.some(({ command }) => command.test(line));
}

/** Whether one of a line's commands may run scripts or tests that cannot be read from it. */
function hasHiddenStep(line: string): boolean {
  return fanOutsIn(line).length > 0 || /\brun ["']?\//.test(line) ||
    commandsIn(line).some((words) => isOpaque(words.map(({ text }) => text).join(" ")));
}

function startsOtherRunner(line: string): boolean {
  return commandsIn(line).flat().some((word) => OTHER_RUNNERS.test(programOf(word)));
}

/** The scripts that are named as tests, and end by themselves. */
function testLines({ scripts }: Package): string[] {
  return Object.keys(scripts)
    .filter((name) => /test|spec|unit|integration|e2e/.test(name))
    .filter((name) => !/watch|\bui\b|debug|cov|update/.test(name))
    .map((name) => scripts[name]);
}

function nameOf({ scripts }: Package, line: string): string | undefined {
  return Object.keys(scripts).find((name) => scripts[name] === line);
}
