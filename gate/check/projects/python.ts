/**
 * A Python project's surroundings: the interpreters that may be its own, and the repository's
 * packages that its tests must load from this work tree.
 * @module
 */

import { dirname, join, posix } from "node:path";
import { folderOf, foldersAbove, nameOf } from "@ripple/analysis/internal/paths";
import { exists } from "../../workspace/paths.ts";

/** One way to start Python. */
export interface Interpreter {
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

/** A package or module that a project of the repository offers for import. */
export interface PythonPackage {
  readonly name: string;
  /** The folder that it is imported from. */
  readonly folder: string;
  /** Whether it belongs to the project whose tests run. */
  readonly isOwn: boolean;
}

/** The interpreter of a virtual environment in this folder. It is a link that leads outside. */
export function environmentIn(root: string, folder: string): string | undefined {
  return ENVIRONMENTS.map((name) => join(root, folder, name, PROGRAM)).find(exists);
}

/**
 * The interpreters to try, in order, until one has the runner. `mainRoot` is the checkout that a
 * linked work tree was made from, whose environment serves where this one has none.
 */
export function interpretersOf(root: string, folder: string, mainRoot?: string): Interpreter[] {
  const folders = foldersAbove(posix.join(folder, "_"));
  const has = (name: string) => folders.some((one) => exists(join(root, one, name)));
  const own = folders.map((one) => environmentIn(root, one)).find(Boolean);
  const managers = MANAGERS.filter(({ lock, isNeeded }) => has(lock) && isNeeded(!!own, has));
  if (own) return [...managers, { command: [own] }];
  const borrowed = mainRoot === undefined || Deno.env.get("VIRTUAL_ENV")
    ? []
    : folders.flatMap((one) => ENVIRONMENTS.map((name) => join(mainRoot, one, name, PROGRAM)));
  const onPath = Deno.build.os === "windows" ? "python" : "python3";
  return [...managers, ...[...borrowed, onPath].map((python) => ({ command: [python] }))];
}

/** The checkout that a linked work tree was made from, given its git directories. */
export function mainRootOf(
  { git, gitCommon }: { git?: string; gitCommon?: string },
): string | undefined {
  return gitCommon && git !== gitCommon ? dirname(gitCommon) : undefined;
}

/** What lies directly in each project's folder, or in its `src`. Its own project's names win. */
export function packagesOf(paths: readonly string[], project: string): PythonPackage[] {
  const projects = new Set(paths.filter((path) => MANIFESTS.includes(nameOf(path))).map(folderOf));
  projects.add(project);
  const found = new Map<string, PythonPackage>();
  for (const path of paths.filter((one) => one.endsWith(".py"))) {
    const home = foldersAbove(path).find((folder) => projects.has(folder));
    if (home === undefined) continue;
    const inside = home ? path.slice(home.length + 1) : path;
    const [, source = "", name] = /^(src\/)?(\w+)(?:\/__init__)?\.py$/.exec(inside) ?? [];
    if (!name || NOT_OFFERED.test(name) || found.get(name)?.isOwn) continue;
    const folder = [home, source.slice(0, -1)].filter(Boolean).join("/");
    found.set(name, { name, folder, isOwn: home === project });
  }
  return [...found.values()];
}

/** The files that mark a Python project's folder. */
export const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];

const NOT_OFFERED = /^(?:test\w*|conftest|setup|manage|noxfile|docs|examples|scripts|__\w+)$/;

const ENVIRONMENTS = [".venv", "venv"];

const PROGRAM = Deno.build.os === "windows" ? "Scripts/python.exe" : "bin/python";

interface Manager extends Interpreter {
  readonly lock: string;
  /** Whether it would do more than start `.venv`'s Python, and would make no `.venv` of its own. */
  isNeeded(hasEnvironment: boolean, has: (name: string) => boolean): boolean;
}

const MANAGERS: readonly Manager[] = [
  {
    lock: "uv.lock",
    command: ["uv", "run", "--no-sync", "--offline", "--no-python-downloads", "python"],
    isNeeded: (hasEnvironment) =>
      !!Deno.env.get("UV_PROJECT_ENVIRONMENT") || (hasEnvironment && !!Deno.env.get("UV_ENV_FILE")),
  },
  {
    lock: "poetry.lock",
    command: ["poetry", "run", "python"],
    isNeeded: (hasEnvironment) => !hasEnvironment,
  },
  {
    lock: "pdm.lock",
    command: ["pdm", "run", "python"],
    env: { PDM_CHECK_UPDATE: "false" },
    isNeeded: (_, has) => [".venv", ".pdm-python", "__pypackages__"].some(has),
  },
];
