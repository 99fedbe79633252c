/**
 * Finds the project that a test file belongs to. A *project* is one runner, started in one folder
 * with one command; a monorepo has many.
 * @module
 */

import { join, posix } from "node:path";
import { parse } from "jsonc-parser";
import picomatch from "picomatch";
import type { Snapshot } from "@ripple/analysis";
import {
  decode,
  languageOf,
  runnerFor,
  RUNNERS,
  UnittestRunners,
  type VitestProject,
  vitestProjectOf,
} from "@ripple/analysis/internal";
import { folderOf, foldersAbove, isWithin, nameOf } from "@ripple/analysis/internal/paths";
import type { NxTask, NxTasks } from "./nx_tasks.ts";
import {
  environmentIn,
  type Interpreter,
  interpretersOf,
  MANIFESTS,
  packagesOf,
  type PythonPackage,
} from "./python.ts";
import {
  type CheckSettings,
  needsInterpreter,
  type ProjectSettings,
  type RunnerName,
} from "./settings.ts";

export interface Project extends ProjectSettings {
  readonly runner: RunnerName;
  /** The package's script that starts a JavaScript runner. */
  readonly script?: string;
  /** The Nx task in whose place it runs. */
  readonly task?: NxTask;
  /** Set where vitest must be told of the config above that lists it. */
  readonly within?: VitestProject;
  /** The ways to start Python, in the order in which they are tried. */
  readonly interpreters: readonly Interpreter[];
  readonly packages: readonly PythonPackage[];
}

/** The projects of one repository. The same project is always the same object. */
export class Projects {
  readonly unittest: UnittestRunners;
  readonly #known = new Map<string, Project>();
  readonly #pythonFolders = new Map<string, string>();
  #tasks?: NxTasks;

  constructor(
    private readonly root: string,
    private readonly snapshot: Snapshot,
    private readonly settings: CheckSettings,
    /** The checkout that this linked work tree was made from. */
    private readonly mainRoot?: string,
  ) {
    this.unittest = new UnittestRunners((path) => {
      const bytes = snapshot.read(path);
      return bytes && decode(path, bytes)?.text;
    });
  }

  /**
   * Undefined for a JavaScript file whose runner is not known. A file in no language is Python's,
   * where there is any, since pytest's plugins collect text and YAML.
   */
  of(path: string): Project | undefined {
    const language = languageOf(path);
    const isScript = language !== undefined && !language.soleRunner;
    const configured = this.#configuredFor(path, isScript);
    const named = configured && runnerOf(configured);
    if (isScript) {
      const detected = runnerFor(this.snapshot, path);
      const task = configured?.command ? undefined : this.#tasks?.of(path);
      if (task?.start) {
        return this.#project(task.start.runner, task.folder, configured, task.start.line, task);
      }
      if (!task && !configured && this.#tasks?.holds(path) && !detected?.script) return undefined;
      const runner = named ?? detected?.name;
      const home = detected?.name === "deno" && !detected.script
        ? this.#taskFolder(detected.folder)
        : detected?.folder;
      const folder = configured?.folder ?? home ?? "";
      const isAsDetected = detected?.folder === folder && !configured?.command;
      const within = isAsDetected ? vitestProjectOf(this.snapshot, detected) : undefined;
      return runner && this.#project(runner, folder, configured, detected?.script, task, within);
    }
    if (!language && !configured && !this.hasPythonUnder("")) return undefined;
    const detected = this.unittest.of(path);
    const runner = named ?? detected?.name ?? "pytest";
    const site = runner === "django" && !configured?.command
      ? this.unittest.djangoFolderOf(path)
      : undefined;
    const folder = site ?? configured?.folder ?? this.#pythonFolder(folderOf(path));
    return this.#project(runner, folder, configured);
  }

  /** From now on, a file in one of Nx's projects is run as that project's task says. */
  follow(tasks: NxTasks): void {
    this.#tasks = tasks;
  }

  /** The project whose pytest would collect this folder. */
  ofPythonFolder(folder: string): Project {
    return this.of(posix.join(folder, "conftest.py"))!;
  }

  /** Whether a folder holds Python, beyond the odd script in a JavaScript package. */
  hasPythonUnder(folder: string): boolean {
    const holds = (one: string, names: readonly string[]) =>
      names.some((name) => this.snapshot.read(posix.join(one, name)));
    return this.snapshot.list().paths.some((path) => {
      if (!isWithin(folder, path) || languageOf(path)?.soleRunner !== "pytest") return false;
      const home = foldersAbove(path)
        .find((one) => holds(one, [...MANIFESTS, "package.json", "deno.json"]));
      return home === undefined || holds(home, MANIFESTS) || isNamedAsTest(path);
    });
  }

  /** The project that runs a package's `test` script: by default as a whole, with no report. */
  ofScript(folder: string, script: string | undefined, runner: RunnerName = "script"): Project {
    return this.#project(runner, folder, undefined, script);
  }

  /** The folders that have a `package.json`. */
  packageFolders(): string[] {
    return this.#includedUnder("").filter((path) => nameOf(path) === "package.json").map(folderOf);
  }

  /** The files under a folder that are named like tests. */
  testFilesUnder(folder: string): string[] {
    return this.#includedUnder(folder)
      .filter((path) => TEST_FILE.test(path) || this.unittest.of(path) !== undefined);
  }

  #includedUnder(folder: string): string[] {
    const isExcluded = picomatch([...this.settings.exclude], { dot: true });
    return this.snapshot.list().paths.filter((path) => isWithin(folder, path) && !isExcluded(path));
  }

  /**
   * The projects that make up the whole suite. A Python project inside one that configures pytest
   * is left to that configuration, unless it has an environment or settings of its own.
   */
  all(): Project[] {
    const { defaults, projects } = this.settings;
    const found = this.testFilesUnder("").map((path) => this.of(path));
    const configured = [defaults, ...projects].filter((one) => one.command || one.runner)
      .filter((one) => !found.some((project) => project && startsAs(project, one)))
      .map((one) => this.#project(runnerOf(one) ?? "pytest", one.folder, one));
    const whole = [...found, ...configured].flatMap((one) => one ? [this.#enclosing(one)] : []);
    // The project may name its test files differently, in pytest's `python_files` setting.
    const isDjangos = whole.some(({ runner }) => runner === "django");
    if (this.unittest.configuresPytest("") && !isDjangos) whole.push(this.ofPythonFolder(""));
    return [...new Set(whole)];
  }

  #enclosing(project: Project): Project {
    const { folder, runner } = project;
    const standsAlone = runner !== "pytest" || folder === "" ||
      this.settings.projects.some((one) => one.folder === folder) ||
      environmentIn(this.root, folder);
    if (standsAlone) return project;
    const outer = foldersUpFrom(folderOf(folder)).find((one) =>
      this.unittest.configuresPytest(one)
    );
    return outer === undefined ? project : this.#enclosing(this.ofPythonFolder(outer));
  }

  #project(
    runner: RunnerName,
    folder: string,
    own?: ProjectSettings,
    script?: string,
    task?: NxTask,
    within?: VitestProject,
  ): Project {
    const key = [runner, folder, own?.command ? "" : script, task?.id].join("\0");
    let project = this.#known.get(key);
    if (project) return project;
    const { defaults } = this.settings;
    const named = own?.python
      ? this.#program(folder, own.python)
      : defaults.python && this.#program("", defaults.python);
    const python = named ??
      foldersUpFrom(folder).map((one) => environmentIn(this.root, one)).find(Boolean);
    const env = { ...defaults.env, ...own?.env };
    project = {
      runner,
      folder,
      command: own?.command,
      python,
      interpreters: named
        ? [{ command: [named] }]
        : interpretersOf(this.root, folder, this.mainRoot, env),
      packages: needsInterpreter(runner) ? packagesOf(this.snapshot.list().paths, folder) : [],
      env,
      scripts: own?.scripts ?? defaults.scripts,
      keepdb: own?.keepdb ?? defaults.keepdb,
      parallel: own?.parallel ?? defaults.parallel,
      script,
      task,
      within,
    };
    this.#known.set(key, project);
    return project;
  }

  /** The innermost settings that speak of this file's language. */
  #configuredFor(path: string, isScript: boolean): ProjectSettings | undefined {
    const { defaults, projects } = this.settings;
    return [...projects, ...(defaults.command || defaults.runner ? [defaults] : [])]
      .filter((one) => isWithin(one.folder, path) && this.#isForScripts(one) === isScript)
      .sort((a, b) => b.folder.length - a.folder.length)[0];
  }

  /** A wrapper that names no runner is taken for pytest's, wherever there are Python tests. */
  #isForScripts(settings: ProjectSettings): boolean {
    const runner = runnerOf(settings);
    if (runner) return !needsInterpreter(runner);
    this.#pythonTests ??= this.testFilesUnder("").filter((path) =>
      languageOf(path)?.soleRunner === "pytest"
    );
    return !settings.python && !this.#pythonTests.some((path) => isWithin(settings.folder, path));
  }
  #pythonTests: string[] | undefined;

  /** A member of a Deno workspace that has no `test` task is run by the workspace's. */
  #taskFolder(start: string): string {
    const hasTask = (folder: string) =>
      ["deno.json", "deno.jsonc"].some((name) => {
        const bytes = this.snapshot.read(posix.join(folder, name));
        const config = parse(bytes && decode(name, bytes)?.text || "");
        return config?.tasks?.test && (folder === start || config.workspace);
      });
    return foldersUpFrom(start).find(hasTask) ?? start;
  }

  #pythonFolder(start: string): string {
    let folder = this.#pythonFolders.get(start);
    if (folder === undefined) {
      const isProject = start === "" || environmentIn(this.root, start) ||
        MANIFESTS.some((name) => this.snapshot.read(posix.join(start, name)));
      folder = isProject ? start : this.#pythonFolder(folderOf(start));
      this.#pythonFolders.set(start, folder);
    }
    return folder;
  }

  #program(folder: string, name: string): string {
    return /^(?![/\\]|\w:).*[/\\]/.test(name) ? join(this.root, folder, name) : name;
  }
}

/** A folder, then each one above it, up to the repository's root. */
export function foldersUpFrom(folder: string): string[] {
  return folder === "" ? [""] : [folder, ...foldersUpFrom(folderOf(folder))];
}

/** Whether a file is a test by its name or its folder. */
export function isNamedAsTest(path: string): boolean {
  return TEST_FILE.test(path);
}

const TEST_FILE = new RegExp(
  String.raw`(^|/)(test_[^/]*|[^/]*_test)\.py$|` +
    String.raw`(^|/)((tests?|__tests__|spec)/.*|([^/]*[._-])?(test|spec))\.[cm]?[jt]sx?$`,
);

/** The runner that the settings name, or that their command's words show. */
export function runnerOf(
  { runner, command = [] }: Pick<ProjectSettings, "runner" | "command">,
): RunnerName | undefined {
  if (runner) return runner;
  const line = command.join(" ");
  if (/\bpy\.?test\b/.test(line)) return "pytest";
  if (/(?:\bmanage\.py|\bdjango-admin|-m django) test\b/.test(line)) return "django";
  if (/-m unittest\b/.test(line)) return "unittest";
  return RUNNERS.find((conventions) => conventions.command.test(line))?.name;
}

function startsAs(project: Project, settings: ProjectSettings): boolean {
  return project.folder === settings.folder && project.command === settings.command;
}
