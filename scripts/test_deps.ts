/**
 * Installs the pinned programs that tests run into an ignored folder. It needs only Python 3 and
 * npm, and does nothing where the same pins are already installed.
 * @module
 */

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import crossSpawn from "cross-spawn";
import { MANAGERS, NEWEST_MODULES, NODE_MODULES, pythonTool, VENV } from "./test_tools.ts";

const PYTHON_PINS = [
  "coverage==7.18.0",
  "django==5.2.20",
  "mypy==2.5.0",
  "pre-commit==4.7.0",
  "pytest==9.2.0",
  "pytest-cov==7.1.0",
  "pytest-xdist==3.9.0",
  "ruff==0.17.8",
  "ty==1.5.0",
];

/** Each still runs on Node 20. */
const NODE_PINS = {
  "husky": "9.1.7",
  "bun": "1.5.0",
  "jest": "30.5.2",
  "lefthook": "2.3.3",
  "mocha": "12.0.3",
  "pyright": "1.1.414",
  "typescript": "5.9.3",
  "typescript-language-server": "5.1.3",
  "vitest": "4.1.12",
  "yarn": "1.22.22",
};

/** The newest Node, and what needs it. */
export const NEWEST_PINS = {
  "@yarnpkg/cli-dist": "4.18.1",
  "node": "26.10.0",
  "nx": "24.1.1",
  "pnpm": "12.30.1",
  "vitest": "5.1.2",
};

/** poetry and pdm are slow to install, so `bench runners` adds them. */
export const MANAGER_PINS = ["pytest==9.2.0", "pytest-rerunfailures==16.7", "uv==0.13.15"];

/** Brings each set of tools up to its pins. */
export function installTestDependencies(): void {
  installPythonTools(VENV, PYTHON_PINS);
  installNodeTools(dirname(NODE_MODULES), NODE_PINS);
  installPythonTools(MANAGERS, MANAGER_PINS);
  installNodeTools(dirname(NEWEST_MODULES), NEWEST_PINS);
}

/** Makes a folder a virtual environment with these packages. */
export function installPythonTools(folder: string, pins: readonly string[]): void {
  installOnce(folder, pins, () => {
    const python = Deno.build.os === "windows" ? "python" : "python3";
    const own = pythonTool("python", folder);
    const install = ["install", "--quiet", "--disable-pip-version-check", ...pins];
    if (spawnSync(python, ["-c", "import ensurepip"]).status === 0) {
      run(python, ["-m", "venv", folder]);
      run(own, ["-m", "pip", ...install]);
    } else {
      // Debian ships Python without ensurepip; the system's pip can still fill an environment.
      run(python, ["-m", "venv", "--without-pip", folder]);
      run(python, ["-m", "pip", "--python", own, ...install]);
    }
  });
}

/** Gives a folder a `node_modules` with these packages. */
export function installNodeTools(folder: string, pins: Readonly<Record<string, string>>): void {
  installOnce(folder, pins, () => {
    const manifest = { private: true, dependencies: pins };
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
    const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
    run("npm", ["install", "--ignore-scripts", ...quiet], folder);
    // These two put their program in place by an install script.
    const scripted = ["node", "pnpm"].filter((name) => name in pins);
    if (scripted.length > 0) run("npm", ["rebuild", ...scripted, ...quiet], folder);
  });
}

function installOnce(folder: string, pins: unknown, install: () => void): void {
  // A virtual environment holds its own absolute path, so a moved one is installed again.
  const wanted = JSON.stringify({ folder, pins });
  const stamp = join(folder, "installed.json");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.error(`Installing test tools into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  install();
  writeFileSync(stamp, wanted);
}

/** On Windows npm is a `.cmd` file, which `spawnSync` cannot start. */
function run(program: string, args: string[], cwd?: string): void {
  const { status, error } = crossSpawn.sync(program, args, { cwd, stdio: "inherit" });
  if (status === 0) return;
  const cause = error?.message ?? `it exited with status ${status}`;
  throw new Error(`Cannot run "${[program, ...args].join(" ")}": ${cause}`);
}

if (import.meta.main) installTestDependencies();
