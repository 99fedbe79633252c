/**
 * What is kept out of the index: the folders that hold other people's code or a tool's output, and
 * whatever the repository itself names. It is the same for the work tree and for a commit.
 * @module
 */

import { IgnoreRules } from "./ignore_rules.ts";
import { Skip } from "./limits.ts";
import type { Skipped } from "./snapshot.ts";

/** In the syntax of `.gitignore`. A `!` line brings back a folder that is skipped for its name. */
export const IGNORE_FILE = ".ripple/ignore";

/** Tells what keeps each of a snapshot's `paths` out, if anything. `own` is its `IGNORE_FILE`. */
export function exclusionsOf(
  paths: Iterable<string>,
  own: string,
): (path: string) => Skipped | undefined {
  const listed = new Set(paths);
  const rules = ownRules(own);
  const folders = new Map<string, Skipped | undefined>([["", undefined]]);
  function ofFolder(path: string): Skipped | undefined {
    if (!folders.has(path)) {
      const reason = rules.ignores(`${path}/`)
        ? Skip.excluded
        : folderExclusion(path, (name) => listed.has(`${path}/${name}`), rules);
      folders.set(path, ofFolder(parentOf(path)) ?? (reason ? { path, reason } : undefined));
    }
    return folders.get(path);
  }
  return (path) =>
    ofFolder(parentOf(path)) ?? (rules.ignores(path) ? { path, reason: Skip.excluded } : undefined);
}

/** The rules in the text of an `IGNORE_FILE`. */
export function ownRules(text: string): IgnoreRules {
  return text ? new IgnoreRules().with("", text) : new IgnoreRules();
}

/** Why a folder is skipped by default, given which names it holds. */
export function folderExclusion(
  path: string,
  holds: (name: string) => boolean,
  own: IgnoreRules,
): string | undefined {
  if (own.verdictOn(`${path}/`) === false) return undefined;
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
