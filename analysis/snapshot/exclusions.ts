/**
 * The folders that hold other people's code or a tool's output. The rule looks only at paths, so it
 * is the same for the work tree and for a commit.
 * @module
 */

import { Skip } from "./limits.ts";
import type { Skipped } from "./snapshot.ts";

/** Tells for any of a snapshot's `paths` the folder that keeps it out of the index, if one does. */
export function exclusionsOf(paths: Iterable<string>): (path: string) => Skipped | undefined {
  const listed = new Set(paths);
  const folders = new Map<string, Skipped | undefined>([["", undefined]]);
  function ofFolder(path: string): Skipped | undefined {
    if (!folders.has(path)) {
      const reason = folderExclusion(path, (name) => listed.has(`${path}/${name}`));
      folders.set(path, ofFolder(parentOf(path)) ?? (reason ? { path, reason } : undefined));
    }
    return folders.get(path);
  }
  return (path) => ofFolder(parentOf(path));
}

/** Why a folder is not indexed, given which names it holds. */
export function folderExclusion(
  path: string,
  holds: (name: string) => boolean,
): string | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (DEPENDENCIES.has(name)) return Skip.dependencies;
  if (TOOL_OUTPUT.has(name) || isLitter(name)) return Skip.buildOutput;
  if (holds("pyvenv.cfg") || holds("conda-meta")) return Skip.environment;
  // The names below are only a custom, and real packages have them too: `build`, `pdm.cli.venv`.
  if (holds("__init__.py")) return undefined;
  if (name === "venv" || name === ".venv" || path === "env") return Skip.environment;
  return path === "build" || path === "dist" ? Skip.buildOutput : undefined;
}

/** Whether a folder of this name is so sure to hold no source that it is not worth a report. */
export function isLitter(name: string): boolean {
  return LITTER.has(name);
}

const DEPENDENCIES = new Set([
  "node_modules",
  "bower_components",
  "jspm_packages",
  "site-packages",
  "__pypackages__",
  ".eggs",
  ".nox",
  ".pixi",
  ".pnpm-store",
  ".tox",
  ".yarn",
]);

const TOOL_OUTPUT = new Set([
  ".angular",
  ".cache",
  ".docusaurus",
  ".next",
  ".nuxt",
  ".output",
  ".parcel-cache",
  ".serverless",
  ".svelte-kit",
  ".terraform",
  ".turbo",
  ".vercel",
  ".wrangler",
]);

const LITTER = new Set([
  ".git",
  ".hg",
  ".jj",
  ".svn",
  "__pycache__",
  ".hypothesis",
  ".ipynb_checkpoints",
  ".mypy_cache",
  ".pytest_cache",
  ".ruff_cache",
]);

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}
