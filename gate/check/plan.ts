/**
 * Turns a list of tests into the runs that cover them: one for each project, or more where a
 * command line would be too long, or a runner cannot mix whole files with single titles.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import { isWithin } from "@ripple/analysis/internal/paths";
import type { Project, Projects } from "./projects/projects.ts";
import { needsInterpreter } from "./projects/settings.ts";
import { idOf, type Target } from "./projects/targets.ts";

/** What one run is to cover. */
export interface Batch {
  readonly project: Project;
  /** None means the project's whole suite. */
  readonly targets: readonly Target[];
  /** Folders inside the project that belong to another. */
  readonly skip: readonly string[];
}

/** The runs of the whole suite, as far as ripple knows its files. */
export function planSuite(projects: Projects): Batch[] {
  const all = projects.all();
  return all.flatMap((project) =>
    // `unittest` by itself would not look into a folder that has no `__init__.py`.
    project.runner === "unittest" && !project.command
      ? planFiles(projects, project)
      : [{ project, targets: [], skip: nestedFolders(project, all) }]
  );
}

/** The runs that name each of a project's test files. */
function planFiles(projects: Projects, project: Project): Batch[] {
  const files = projects.testFilesUnder(project.folder)
    .filter((path) => projects.of(path) === project)
    .map((path) => ({ path, isFolder: true, name: "" }));
  return fitCommandLine(files).map((targets) => ({ project, targets, skip: [] }));
}

/** The same run by `unittest`, for want of pytest. Undefined where some test needs pytest. */
export function withoutPytest(projects: Projects, batch: Batch): Batch | undefined {
  const { project } = batch;
  if (project.runner !== "pytest" || project.command) return undefined;
  if (projects.unittest.configuresPytest(project.folder)) return undefined;
  const named = batch.targets.length > 0
    ? batch.targets
    : [{ path: project.folder, isFolder: true, name: "" }];
  const targets = named.flatMap((target) =>
    target.isFolder
      ? projects.testFilesUnder(target.path).filter((path) => projects.of(path) === project)
        .map((path) => ({ ...target, path }))
      : target
  );
  const isSuited = ({ path }: Target) => projects.unittest.suits(path);
  if (targets.length === 0 || !targets.every(isSuited)) return undefined;
  return { project: { ...project, runner: "unittest" }, targets, skip: [] };
}

/** The runs for these targets. The earlier a target stands, the earlier its file runs. */
export function planTargets(projects: Projects, targets: readonly Target[]): Batch[] {
  const byProject = new Map<Project, Target[]>();
  for (const [path, inPath] of Map.groupBy(targets, (target) => target.path)) {
    const whole = inPath.find((target) => !target.name);
    const unique = whole ? [whole] : [...new Map(inPath.map((one) => [one.name, one])).values()];
    const placed = whole?.isFolder
      ? expandFolder(projects, path)
      : unique.map((target): Placed => [projects.of(path) ?? noRunner(path), target]);
    for (const [project, target] of placed) {
      if (!byProject.has(project)) byProject.set(project, []);
      byProject.get(project)!.push(target);
    }
  }
  const all = [...byProject.keys()];
  return [...byProject].flatMap(([project, own]) => {
    const skip = own.some((target) => target.isFolder) ? nestedFolders(project, all) : [];
    if (project.runner === "script") return [{ project, targets: own, skip }];
    const groups = needsInterpreter(project.runner) ? [own] : separateTitles(own);
    return groups.flatMap(fitCommandLine).map((part) => ({ project, targets: part, skip }));
  });
}

/** Windows allows 32,767 characters in all; Linux allows 131,072 in one argument, and more in all. */
const MAX_ARGUMENT_CHARACTERS = Deno.build.os === "windows" ? 7_000 : 60_000;

type Placed = readonly [Project, Target];

/** pytest is given the folder, and finds its tests itself. The other runners are given files. */
function expandFolder(projects: Projects, folder: string): Placed[] {
  const folderTarget = (project: Project): Placed => {
    const path = isWithin(folder, project.folder) ? project.folder : folder;
    return [project, { path, isFolder: true, name: "" }];
  };
  const placed = new Map<Project | string, Placed>();
  for (const path of projects.testFilesUnder(folder)) {
    const project = projects.of(path);
    if (project?.runner === "pytest") placed.set(project, folderTarget(project));
    else if (project) placed.set(path, [project, { path, isFolder: true, name: "" }]);
  }
  if (placed.size > 0) return [...placed.values()];
  const python = projects.ofPythonFolder(folder);
  if (python.command || projects.unittest.configuresPytest("") || projects.hasPythonUnder(folder)) {
    return [folderTarget(python)];
  }
  throw new RippleError(
    "no_runner",
    `Cannot run "${folder || "."}": it holds no test of a runner that ripple knows; ` +
      `name no path to run the project's own "test" script`,
  );
}

/** A title pattern would also apply to the whole files. Too long a one gives way to its files. */
function separateTitles(targets: readonly Target[]): Target[][] {
  const titled = targets.filter((target) => target.name);
  if (titled.map(idOf).join().length * 2 <= MAX_ARGUMENT_CHARACTERS) {
    return [...Map.groupBy(targets, (target) => target.name === "").values()];
  }
  return [[...new Map(targets.map((one) => [one.path, { ...one, name: "" }])).values()]];
}

/** Cuts between files. The names within a file take no room: pytest reads those from a request. */
function fitCommandLine(targets: readonly Target[]): Target[][] {
  const parts: Target[][] = [];
  let room = 0;
  for (const [path, inFile] of Map.groupBy(targets, (target) => target.path)) {
    if (room < path.length + 1) {
      parts.push([]);
      room = MAX_ARGUMENT_CHARACTERS;
    }
    room -= path.length + 1;
    for (const target of inFile) parts.at(-1)!.push(target);
  }
  return parts;
}

function nestedFolders(outer: Project, all: readonly Project[]): string[] {
  return all
    .filter((inner) => inner !== outer && inner.runner === outer.runner)
    .map((inner) => inner.folder)
    .filter((folder) => isWithin(outer.folder, folder));
}

function noRunner(path: string): never {
  throw new RippleError(
    "no_runner",
    `Cannot run "${path}": neither it nor its package.json names vitest, jest, mocha, node:test, ` +
      `bun:test or Deno.test; set "runner" under [check] in .ripple/config.toml`,
  );
}
