/**
 * Fetches pinned packages to measure on, with pip and npm, into the cache. The folders are shared
 * by all benchmarks: copy one before editing it.
 * @module
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder, fingerprint } from "./cache.ts";
import { BenchError, run } from "./process.ts";

/** One release of a package. */
export interface Release {
  readonly name: string;
  readonly version: string;
}

/** A release on PyPI, with what it takes to run its tests. */
export interface PythonPackage extends Release {
  /** Pinned requirements of the package and its tests. */
  readonly requirements: readonly string[];
}

/** The unpacked source distribution of a release on PyPI. */
export function pypiSource({ name, version }: Release): Promise<string> {
  return unpacked(`pypi/${name}-${version}`, async (downloads) => {
    const options = ["--no-deps", "--no-binary", name, "--dest", downloads];
    await run([await findPython(), "-m", "pip", "download", ...options, `${name}==${version}`]);
  });
}

/** The unpacked tarball of a release on npm, without its dependencies. */
export function npmSource({ name, version }: Release): Promise<string> {
  return unpacked(`npm/${name.replace("/", "+")}-${version}`, async (downloads) => {
    await run(["npm", "pack", "--silent", `${name}@${version}`], { cwd: downloads });
  });
}

/** A folder whose `node_modules` holds these releases and their dependencies. No script runs. */
export function npmInstall(...releases: Release[]): Promise<string> {
  const specifiers = releases.map(({ name, version }) => `${name}@${version}`);
  return cachedFolder(`tools/${fingerprint(specifiers)}`, async (folder) => {
    await Deno.writeTextFile(join(folder, "package.json"), "{}\n");
    const options = ["--ignore-scripts", "--no-audit", "--no-fund"];
    await run(["npm", "install", ...options, ...specifiers], { cwd: folder });
  });
}

/** The interpreter of an environment in which the package is imported from its `pypiSource`. */
export async function packageEnvironment(pythonPackage: PythonPackage): Promise<string> {
  const { name, requirements } = pythonPackage;
  return pythonEnvironment(name, [...requirements, "--editable", await pypiSource(pythonPackage)]);
}

/** The interpreter of a virtual environment made by `pip install` with these arguments. */
export async function pythonEnvironment(name: string, install: readonly string[]): Promise<string> {
  const folder = await cachedFolder(`venv/${name}-${fingerprint(install)}`, async (folder) => {
    const python = await findPython();
    await run([python, "-m", "venv", "--without-pip", folder]);
    const pip = [python, "-m", "pip", "--python", interpreterIn(folder)];
    await run([...pip, "install", "--quiet", "--no-compile", ...install]);
  });
  return interpreterIn(folder);
}

/** The tracer needs Python 3.13: earlier ones do not report `f(*args)`, or where a class stands. */
export async function findPython(): Promise<string> {
  const chosen = Deno.env.get("BENCH_PYTHON");
  const candidates = chosen ? [chosen] : ["python3.13", ...pyenvInterpreters("3.13."), "python3"];
  for (const python of candidates) {
    if (
      await run([python, "-c", "import sys; assert sys.version_info >= (3, 13)"]).catch(() => false)
    ) return python;
  }
  throw new BenchError(
    `Cannot use "${candidates.at(-1)}": set BENCH_PYTHON to a Python of version 3.13 or later`,
  );
}

function interpreterIn(environment: string): string {
  return join(environment, Deno.build.os === "windows" ? "Scripts/python.exe" : "bin/python");
}

function pyenvInterpreters(prefix: string): string[] {
  const root = Deno.env.get("PYENV_ROOT") ?? join(Deno.env.get("HOME") ?? "", ".pyenv");
  const versions = join(root, "versions");
  if (!existsSync(versions)) return [];
  return [...Deno.readDirSync(versions)]
    .filter(({ name }) => name.startsWith(prefix))
    .map(({ name }) => interpreterIn(join(versions, name)));
}

function unpacked(name: string, download: (folder: string) => Promise<void>): Promise<string> {
  return cachedFolder(name, async (folder) => {
    console.error(`Fetching ${name}`);
    const downloads = await Deno.makeTempDir();
    try {
      await download(downloads);
      const [archive] = Deno.readDirSync(downloads);
      await run(["tar", "-xzf", join(downloads, archive.name), "--strip-components=1"], {
        cwd: folder,
      });
    } finally {
      await Deno.remove(downloads, { recursive: true });
    }
  });
}
