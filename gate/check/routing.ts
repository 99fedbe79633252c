/**
 * Decides which of a package's scripts runs each JavaScript test. A script holds more than the
 * runner: `dotenv -e .env.test -- vitest run test/db` must be the one that starts the tests in
 * `test/db`. The affected tests are held to what the `test` script reaches, since another script,
 * such as `test:e2e`, may need services that nobody has started.
 * @module
 */

import { RUNNERS } from "@ripple/analysis/internal";
import { foldersAbove, inFolder } from "@ripple/analysis/internal/paths";
import { patternOf } from "./job.ts";
import type { Batch } from "./plan.ts";
import { textAt } from "./projects/files.ts";
import type { Project, Projects } from "./projects/projects.ts";
import type { Job } from "./runners/runner.ts";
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
    const pattern = patternOf(project.runner);
    if (!pattern || project.command || project.script === undefined) {
      routing.batches.push(batch);
      continue;
    }
    const pkg = packageAt(root, project.folder);
    const reached = linesReached(pkg, ["test"]);
    const isRestricted = isAffected && reached.some(startsKnownRunner) &&
      !reached.some(hasHiddenStep);
    const allowed = linesReached(pkg, ["test", ...project.scripts ?? []]);
    const whyNot = (line: string) =>
      isRestricted && !allowed.includes(line)
        ? `only the script "${nameOf(pkg, line)}" runs it, and "test" does not; ` +
          `name the file, or add the script to "scripts" under [check]`
        : undefined;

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

/** The package's other scripts for the same runner, where each names a part of the suite. */
export function siblingScripts({ root, project }: Job): string[] {
  const namesPart = (line = "") => /\s--(?:project|selectProjects|dir)[= ]/.test(line);
  if (project.command || !namesPart(project.script)) return [];
  const { command } = RUNNERS.find(({ name }) => name === project.runner)!;
  return testLines(packageAt(root, project.folder))
    .filter((line) => line !== project.script && command.test(line) && namesPart(line));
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
