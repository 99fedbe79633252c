/**
 * Which runner a JavaScript test file is written for, and in which folder that runner starts.
 * Reads manifests and the file itself; never runs either.
 * @module
 */

import { parse } from "jsonc-parser";
import { foldersAbove, isWithin, joinPaths, nameOf } from "../../../base/paths.ts";
import type { Snapshot } from "../../../snapshot/snapshot.ts";
import { type Runner, type RunnerName, RUNNERS } from "./conventions.ts";
import { fieldsOf, readText, sourceAt } from "./files.ts";
import { type Layout, readLayout } from "./layout.ts";

export type { Runner, RunnerName };

/**
 * The runner that the file imports, else the one that the nearest package sets up. Undefined where
 * neither names a known one.
 */
export function runnerFor(snapshot: Snapshot, path: string): Runner | undefined {
  const candidates = runnersAbove(snapshot, path);
  const text = readText(snapshot, path) ?? "";
  const name = RUNNERS.find((runner) => runner.usedBy.test(text))?.name;
  if (name === undefined) {
    if (FOREIGN_RUNNER.test(text)) return undefined;
    const runner = collectorAmong(snapshot, candidates, path);
    const isLeftOut = runner && !layoutOf(snapshot, runner).collects(path);
    return isLeftOut && isOfPlaywright(snapshot, path) ? undefined : runner;
  }
  const named = candidates.filter((runner) => runner.name === name);
  // A package that only lists the runner as a dependency is run by the config above it.
  const setUp = named.filter(({ config, script }) => config ?? script);
  return collectorAmong(snapshot, setUp, path) ?? named[0] ??
    { name, folder: packageFolder(snapshot, path), config: undefined, script: undefined };
}

/** Every runner that a folder above `path` sets up: the nearest first, then the best attested. */
export function runnersAbove(snapshot: Snapshot, path: string): Runner[] {
  return foldersAbove(path).flatMap((folder) => folderAt(snapshot, folder).runners);
}

/** A folder that is one of the projects of a vitest config above it. */
export interface VitestProject {
  /** The folder of that config. */
  readonly root: string;
  /** What `--project` calls it. */
  readonly name: string;
}

/**
 * Only for a package that has no config of its own. Started there, vitest finds the config above,
 * looks for its projects in the wrong folder, and fails.
 */
export function vitestProjectOf(snapshot: Snapshot, runner: Runner): VitestProject | undefined {
  const { folder, config, script = "" } = runner;
  if (runner.name !== "vitest" || config || /\s(-r|--root|--project)\b/.test(script)) {
    return undefined;
  }
  const manifest = joinPaths(folder, "package.json");
  const outer = runnersAbove(snapshot, manifest).find((one) => one.name === "vitest" && one.config);
  if (!outer || !layoutOf(snapshot, outer).hasProject(folder)) return undefined;
  const { name } = fieldsOf(parse(readText(snapshot, manifest) ?? "{}"));
  return { root: outer.folder, name: typeof name === "string" && name || nameOf(folder) };
}

/** Which files the runner collects and loads first. */
export function layoutOf(snapshot: Snapshot, runner: Runner): Layout {
  let layout = layouts.get(runner);
  if (!layout) layouts.set(runner, layout = readLayout(snapshot, runner));
  return layout;
}

/** Of those in the nearest folder, the first that collects the file, or else the first. */
function collectorAmong(
  snapshot: Snapshot,
  runners: readonly Runner[],
  path: string,
): Runner | undefined {
  const nearest = runners.filter(({ folder }) => folder === runners[0].folder);
  return nearest.find((runner) => layoutOf(snapshot, runner).collects(path)) ?? nearest[0];
}

/** Its specs often take `test` from a file of fixtures, and so never name Playwright. */
function isOfPlaywright(snapshot: Snapshot, path: string): boolean {
  return foldersAbove(path).some((folder) => {
    const config = sourceAt(snapshot, joinPaths(folder, "playwright.config"));
    if (!config) return false;
    const testDir = /\btestDir:\s*["'`]([^"'`]*)/.exec(readText(snapshot, config) ?? "");
    return isWithin(joinPaths(folder, testDir?.[1] ?? "").replace(/\/$/, ""), path);
  });
}

/** Runners that share the file names and the `test` function of the known ones. */
const FOREIGN_RUNNER = /(?:from|require\()\s*["'](?:@playwright\/test|ava|tap|tape|uvu)["']/;

const LAST = Number.MAX_SAFE_INTEGER;

interface Folder {
  readonly isPackage: boolean;
  readonly runners: readonly Runner[];
}

const layouts = new WeakMap<Runner, Layout>();
const folders = new WeakMap<Snapshot, Map<string, Folder>>();

function folderAt(snapshot: Snapshot, folder: string): Folder {
  let known = folders.get(snapshot);
  if (!known) folders.set(snapshot, known = new Map());
  let result = known.get(folder);
  if (!result) known.set(folder, result = readFolder(snapshot, folder));
  return result;
}

function readFolder(snapshot: Snapshot, folder: string): Folder {
  const text = readText(snapshot, joinPaths(folder, "package.json"));
  const manifest = fieldsOf(parse(text ?? "{}"));
  const scripts = Object.entries(fieldsOf(manifest.scripts))
    .filter((entry): entry is [string, string] => typeof entry[1] === "string")
    .sort(([a], [b]) => scriptRank(a) - scriptRank(b));
  const dependencies = {
    ...fieldsOf(manifest.dependencies),
    ...fieldsOf(manifest.devDependencies),
  };
  const firstPresent = (names: readonly string[]) =>
    names.map((name) => joinPaths(folder, name)).find((path) => snapshot.read(path) !== undefined);

  const ranked = RUNNERS.flatMap(({ name, command, configs, sharedConfigs, packages }) => {
    const [scriptName, script] = scripts.find(([, line]) => command.test(line)) ?? [];
    const config = firstPresent([...configNamedBy(name, script), ...configs]) ??
      (name in manifest && packages.length > 0 ? joinPaths(folder, "package.json") : undefined);
    const evidence = [
      scriptName === "test",
      config !== undefined && name !== "deno",
      script !== undefined,
      packages.some((dependency) => dependency in dependencies),
      config !== undefined,
    ].indexOf(true);
    if (evidence < 0) return [];
    const runner = { name, folder, config: config ?? firstPresent(sharedConfigs), script };
    // `"test:e2e": "jest --config e2e.json"` runs other files, and comes after all the main ones.
    const others = scripts.filter(([, line]) => command.test(line)).flatMap(([, script]) => {
      const own = firstPresent(configNamedBy(name, script));
      return own && own !== runner.config ? { name, folder, config: own, script } : [];
    });
    return [{ evidence, runner }, ...others.map((runner) => ({ evidence: LAST, runner }))];
  });
  const runners = ranked.sort((a, b) => a.evidence - b.evidence).map(({ runner }) => runner);
  return { isPackage: text !== undefined || runners.length > 0, runners };
}

/** Node has no config, and its `-c` means something else. */
function configNamedBy(name: RunnerName, script = ""): string[] {
  if (name === "node") return [];
  return /\s(?:--config|-c)[= ]["']?([^\s"']+)/.exec(script)?.slice(1) ?? [];
}

function scriptRank(name: string): number {
  return name === "test" ? 0 : name.startsWith("test") ? 1 : 2;
}

function packageFolder(snapshot: Snapshot, path: string): string {
  return foldersAbove(path).find((folder) => folderAt(snapshot, folder).isPackage) ?? "";
}
