/**
 * A Python project's surroundings: the interpreters that may be its own, and the repository's
 * packages that its tests must load from this work tree.
 * @module
 */

import { dirname, join, posix } from "node:path";
import { parse } from "smol-toml";
import { attempt } from "@ripple/analysis/internal/error";
import { folderOf, foldersAbove, nameOf } from "@ripple/analysis/internal/paths";
import { exists } from "../../workspace/paths.ts";
import { textAt } from "./files.ts";

/** One way to start Python. */
export interface Interpreter {
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Succeeds only where the manager has an environment already. */
  readonly probe?: readonly string[];
  /** Whether it sets variables, which may be what keeps the tests away from real data. */
  readonly isRequired?: boolean;
  /** The project's own script for pytest, which takes the place of `command` and `-m pytest`. */
  readonly pytest?: readonly string[];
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
export function interpretersOf(
  root: string,
  folder: string,
  mainRoot: string | undefined,
  env: Site["env"],
): Interpreter[] {
  const folders = foldersAbove(posix.join(folder, "_"));
  const own = folders.map((one) => environmentIn(root, one)).find(Boolean);
  const managers = MANAGERS.flatMap(({ lock, interpreters }) => {
    const home = folders.find((one) => exists(join(root, one, lock)));
    if (home === undefined) return [];
    const main = mainRoot && join(mainRoot, home);
    return interpreters({ folder: join(root, home), main, hasEnvironment: !!own, env });
  });
  if (managers.some(({ isRequired }) => isRequired)) return managers;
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

/** Where a manager's lockfile lies. Both paths are absolute. */
interface Site {
  readonly folder: string;
  /** The same folder of the checkout that this linked work tree was made from. */
  readonly main: string | undefined;
  readonly hasEnvironment: boolean;
  /** What the settings add to the variables. */
  readonly env: Readonly<Record<string, string>>;
}

/** Each is used where it would do more than start `.venv`'s Python, and never makes or fills one. */
const MANAGERS: readonly { lock: string; interpreters(site: Site): Interpreter[] }[] = [
  { lock: "uv.lock", interpreters: byUv },
  { lock: "poetry.lock", interpreters: byPoetry },
  { lock: "pdm.lock", interpreters: byPdm },
];

function byUv({ main, hasEnvironment, env }: Site): Interpreter[] {
  const isSet = (name: string) => !!(env[name] ?? Deno.env.get(name));
  const isNamed = isSet("UV_PROJECT_ENVIRONMENT");
  const isRequired = isSet("UV_ENV_FILE");
  if (!isNamed && !isRequired) return [];
  const isBorrowed = main && !isNamed && !hasEnvironment;
  return [{
    command: ["uv", "run", "--no-sync", "--offline", "--no-python-downloads", "python"],
    env: isBorrowed ? { UV_PROJECT_ENVIRONMENT: join(main, ".venv") } : {},
    isRequired,
  }];
}

/** poetry keeps an environment for each path, so a linked work tree starts with none. */
function byPoetry({ main, hasEnvironment }: Site): Interpreter[] {
  if (hasEnvironment) return [];
  return [["poetry"], ...main ? [["poetry", "--project", main]] : []].map((poetry) => ({
    command: [...poetry, "run", "python"],
    probe: [...poetry, "env", "info", "--executable"],
  }));
}

function byPdm({ folder, main, hasEnvironment }: Site): Interpreter[] {
  // deno-lint-ignore no-explicit-any -- a manifest may hold anything
  const manifest: any = attempt(() => parse(textAt(folder, "pyproject.toml") ?? ""));
  const { _: shared, test } = manifest?.tool?.pdm?.scripts ?? {};
  const hasScript = /\bpytest\b/.test(JSON.stringify(test ?? ""));
  const isRequired = hasScript || shared !== undefined;
  const isInstalled = hasEnvironment || exists(join(folder, ".pdm-python"));
  if (!isInstalled && !isRequired) return [];
  return [{
    command: ["pdm", "run", "python"],
    env: {
      PDM_CHECK_UPDATE: "false",
      // Where the environment does not suit it, pdm would replace it, and might download a Python.
      PDM_VENV_BACKEND: "none",
      ...main && !isInstalled && { PDM_PYTHON: join(main, ".venv", PROGRAM) },
    },
    ...isRequired ? { isRequired } : { probe: ["pdm", "info", "--python"] },
    ...hasScript && { pytest: ["pdm", "run", "test"] },
  }];
}
