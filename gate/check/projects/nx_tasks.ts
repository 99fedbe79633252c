/**
 * What Nx would run for each of its projects, read from the graph that Nx itself prints. A target
 * that plainly starts a known runner becomes a shell line, which can take a selection and give a
 * report. Any other is left to Nx, so that no option of it is lost.
 * @module
 */

import { posix } from "node:path";
import picomatch from "picomatch";
import { join as shellJoin, quote } from "shlex";
import { RUNNERS } from "@ripple/analysis/internal";
import { foldersAbove, inFolder } from "@ripple/analysis/internal/paths";
import type { RunnerName } from "./settings.ts";

/** One target of one Nx project. */
export interface NxTask {
  /** As Nx writes it: `api:test`. */
  readonly id: string;
  readonly target: string;
  /** The folders of the project and of the workspace, from the repository's root. */
  readonly folder: string;
  readonly workspace: string;
  /** What a shell in `folder` runs in its place. Absent where it is the package's `test` script. */
  readonly start?: { readonly runner: RunnerName; readonly line: string };
  /** The files that may hold its variables. The first value of a name wins. */
  readonly envFiles: readonly string[];
  /** The lines that run the tasks which it depends on. */
  readonly before: readonly string[];
  /** Whether those include tasks of the projects that it imports. */
  readonly buildsDependencies: boolean;
}

/** The parts of `nx graph --file` that are read. Nx has merged its defaults and plugins into it. */
export interface NxGraph {
  readonly nodes: Record<string, { data: { root: string; targets?: Record<string, NxTarget> } }>;
  readonly dependencies: Record<string, readonly { target: string }[]>;
}

interface NxTarget {
  readonly executor?: string;
  readonly options?: Options;
  readonly configurations?: Record<string, Options>;
  readonly defaultConfiguration?: string;
  readonly dependsOn?: readonly (string | Prerequisite)[];
  readonly continuous?: boolean;
}

interface Prerequisite {
  readonly target: string;
  readonly projects?: string | readonly string[];
  readonly dependencies?: boolean;
}

// deno-lint-ignore no-explicit-any -- each executor has options of its own
type Options = Record<string, any>;

/** The tasks of one workspace. */
export class NxTasks {
  readonly #names: Map<string, string>;
  readonly #known = new Map<string, NxTask | undefined>();

  /** `configuration` is the one that the workspace's `test` script asks for. */
  constructor(
    private readonly graph: NxGraph,
    private readonly workspace: string,
    private readonly configuration?: string,
  ) {
    this.#names = new Map(
      Object.entries(graph.nodes).map(([name, { data }]) => [this.#folderOf(data.root), name]),
    );
  }

  /** Whether a file lies in one of Nx's projects. */
  holds(path: string): boolean {
    return this.#nameOf(path) !== undefined;
  }

  /** The `test` target of the project that holds a file, or else another that starts a runner. */
  of(path: string): NxTask | undefined {
    const name = this.#nameOf(path);
    if (name === undefined) return undefined;
    if (!this.#known.has(name)) {
      const { targets = {} } = this.graph.nodes[name].data;
      const task = targets.test
        ? this.#task(name, "test")
        : Object.keys(targets).map((target) => this.#task(name, target))
          .find(({ start }) => start && start.runner !== "script");
      this.#known.set(name, task);
    }
    return this.#known.get(name);
  }

  #task(name: string, target: string): NxTask {
    const { root, targets } = this.graph.nodes[name].data;
    const own = targets![target];
    const configuration = [this.configuration, own.defaultConfiguration]
      .find((one) => one && own.configurations?.[one]);
    const options = { ...own.options, ...configuration && own.configurations![configuration] };
    const place = { id: `${name}:${target}`, target, folder: this.#folderOf(root) };
    const { workspace } = this;

    const line = lineOf(own.executor ?? "", options, root);
    const runner = line && RUNNERS.find(({ command }) => command.test(line))?.name;
    const isScript = own.executor === "nx:run-script" && options.script === "test";
    const needed = (own.dependsOn ?? []).flatMap((one) => this.#tasksFor(name, one))
      .filter((one) => one.target !== target);
    // Only Nx knows when to end a server that the tests wait for.
    if (!(runner || isScript) || needed.some(({ isEndless }) => isEndless)) {
      const id = [place.id, ...configuration ? [configuration] : []].join(":");
      // A result from Nx's cache would be a run that ripple did not see.
      const start = { runner: "script", line: `nx run ${quote(id)} --skip-nx-cache` } as const;
      return { ...place, workspace, start, envFiles: [], before: [], buildsDependencies: true };
    }
    const kinds = [...configuration ? [`${target}.${configuration}`, configuration] : [], target];
    return {
      ...place,
      workspace,
      ...runner && { start: { runner, line } },
      envFiles: nxEnvFiles([place.folder, workspace], kinds),
      before: [...Map.groupBy(needed, (one) => one.target)].map(([task, some]) =>
        shellJoin(["nx", "run-many", "-t", task, "-p", some.map((one) => one.project).join()])
      ),
      buildsDependencies: needed.some(({ project }) => project !== name),
    };
  }

  /** The tasks that one entry of `dependsOn` stands for. A project may be a pattern or a tag. */
  #tasksFor(name: string, entry: string | Prerequisite) {
    const { nodes } = this.graph;
    const { target, projects = "self", dependencies } = typeof entry === "string"
      ? this.#parsed(entry)
      : entry;
    const names = dependencies || projects === "dependencies"
      ? this.#dependenciesOf(name)
      : [projects].flat().map((one) => one === "self" ? name : one);
    return names.flatMap((project) =>
      Object.entries(nodes[project] ? nodes[project].data.targets ?? {} : { [target]: {} })
        .filter(([one]) => picomatch.isMatch(one, target))
        .map(([target, own]: [string, NxTarget]) => ({
          project,
          target,
          isEndless: own.continuous,
        }))
    );
  }

  #parsed(entry: string): Prerequisite {
    if (entry.startsWith("^")) return { target: entry.slice(1), dependencies: true };
    const [first, ...rest] = entry.split(":");
    const isProject = rest.length > 0 && this.graph.nodes[first];
    return isProject ? { target: rest.join(":"), projects: [first] } : { target: entry };
  }

  #dependenciesOf(start: string): string[] {
    const reached = new Set([start]);
    for (const name of reached) {
      for (const { target } of this.graph.dependencies[name] ?? []) {
        if (this.graph.nodes[target]) reached.add(target);
      }
    }
    return [...reached].slice(1);
  }

  #nameOf(path: string): string | undefined {
    return foldersAbove(path).map((folder) => this.#names.get(folder)).find(Boolean);
  }

  #folderOf(root: string): string {
    return posix.join(this.workspace, root).replace(/^\.$/, "");
  }
}

/** The files that Nx loads for a task of these kinds, such as `test`, the strongest first. */
export function nxEnvFiles(folders: readonly string[], kinds: readonly string[]): string[] {
  const names = [
    ...kinds.flatMap((
      kind,
    ) => [`.env.${kind}.local`, `.env.${kind}`, `.${kind}.local.env`, `.${kind}.env`]),
    ...[".env.local", ".local.env", ".env"],
  ];
  return [...new Set(folders)].flatMap((folder) => names.map((name) => inFolder(folder, name)));
}

/** Options that change what a run prints or writes, and not how a test ends. */
const COSMETIC =
  /^(?:passWithNoTests|colors?|silent|verbose|watch|parallel|codeCoverage|coverage(?:Reporters|Directory)|reportsDirectory|tsConfig)$/;

/** Options of the jest executor that jest takes under the same name. */
const JEST_FLAGS = /^(?:ci|runInBand|maxWorkers|forceExit|detectOpenHandles|testTimeout|bail)$/;

/** What an executor does, as a line for a shell in the project's folder. Undefined where unsure. */
function lineOf(executor: string, all: Options, root: string): string | undefined {
  const options = Object.fromEntries(Object.entries(all).filter(([key]) => !COSMETIC.test(key)));
  // An executor starts in the workspace's folder, and a test may read files from there.
  const within = (cwd: string, steps: string[]) => {
    const way = posix.relative(posix.join("/", root), posix.join("/", cwd));
    return [...way ? [`cd ${quote(way)}`] : [], ...steps].join(" && ");
  };
  if (/^@(?:nx|nrwl)\/jest:jest$/.test(executor)) {
    const { jestConfig, ...rest } = options;
    if (!jestConfig || !Object.keys(rest).every((key) => JEST_FLAGS.test(key))) return undefined;
    const flags = Object.entries(rest).map(([key, value]) => `--${key}=${value}`);
    return within(".", [shellJoin(["jest", "--config", jestConfig, ...flags])]);
  }
  if (/^@(?:nx|nrwl)\/vite(?:st)?:test$/.test(executor)) {
    const { configFile, ...rest } = options;
    if (Object.keys(rest).length > 0) return undefined;
    const config = configFile ? ["--config", posix.relative(`/${root}`, `/${configFile}`)] : [];
    return within(".", [shellJoin(["vitest", "run", "--root", root, ...config])]);
  }
  if (executor !== "nx:run-commands") return undefined;
  const { command, commands = [command], cwd = ".", env = {}, ...rest } = options;
  const isPlain = commands.length === 1 && typeof commands[0] === "string" &&
    !commands[0].includes("{args") && Object.keys(rest).length === 0 && !posix.isAbsolute(cwd);
  if (!isPlain) return undefined;
  const variables = Object.entries(env).map(([name, value]) => quote(`${name}=${value}`));
  return within(cwd, [...variables.map((one) => `export ${one}`), commands[0]]);
}
