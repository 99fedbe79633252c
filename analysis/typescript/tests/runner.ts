/**
 * Which runner a JavaScript test file is written for, and in which folder that runner starts.
 * Reads manifests and the file itself; never runs either.
 * @module
 */

import { parse } from "jsonc-parser";
import type { Snapshot } from "../../snapshot/snapshot.ts";
import { type RunnerName, RUNNERS } from "./conventions.ts";

/** A runner, as one package sets it up. */
export interface Runner {
  readonly name: RunnerName;
  /** Where it starts, relative to the repository; empty for the root. */
  readonly folder: string;
  /** The file that configures it there, if any. It may be the `package.json`. */
  readonly config: string | undefined;
  /** The package's script that starts it, if any. */
  readonly script: string | undefined;
}

/**
 * The runner that the file imports, else the one that the nearest package sets up. Undefined where
 * neither names a known one.
 */
export function runnerFor(snapshot: Snapshot, path: string): Runner | undefined {
  const candidates = runnersAbove(snapshot, path);
  const text = readText(snapshot, path) ?? "";
  const name = RUNNERS.find((runner) => runner.usedBy.test(text))?.name;
  if (name === undefined) return FOREIGN_RUNNER.test(text) ? undefined : candidates[0];
  return candidates.find((runner) => runner.name === name) ??
    { name, folder: packageFolder(snapshot, path), config: undefined, script: undefined };
}

/** Every runner that a folder above `path` sets up: the nearest first, then the best attested. */
export function runnersAbove(snapshot: Snapshot, path: string): Runner[] {
  return foldersAbove(path).flatMap((folder) => folderOf(snapshot, folder).runners);
}

/** A UTF-8 file's text, without its byte order mark. */
export function readText(snapshot: Snapshot, path: string): string | undefined {
  const bytes = snapshot.read(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** A JSON object's fields. Comments are allowed; anything that is no object has none. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? value as Record<string, unknown> : {};
}

/** Runners that share the file names and the `test` function of the known ones. */
const FOREIGN_RUNNER =
  /(?:from|require\()\s*["'](?:@playwright\/test|bun:test|ava|tap|tape|uvu)["']/;

interface Folder {
  readonly isPackage: boolean;
  readonly runners: readonly Runner[];
}

const folders = new WeakMap<Snapshot, Map<string, Folder>>();

function folderOf(snapshot: Snapshot, folder: string): Folder {
  let known = folders.get(snapshot);
  if (!known) folders.set(snapshot, known = new Map());
  let result = known.get(folder);
  if (!result) known.set(folder, result = readFolder(snapshot, folder));
  return result;
}

function readFolder(snapshot: Snapshot, folder: string): Folder {
  const inFolder = (name: string) => folder ? `${folder}/${name}` : name;
  const text = readText(snapshot, inFolder("package.json"));
  const manifest = fieldsOf(parse(text ?? "{}"));
  const scripts = Object.entries(fieldsOf(manifest.scripts))
    .filter((entry): entry is [string, string] => typeof entry[1] === "string")
    .sort(([a], [b]) => scriptRank(a) - scriptRank(b));
  const dependencies = {
    ...fieldsOf(manifest.dependencies),
    ...fieldsOf(manifest.devDependencies),
  };
  const firstPresent = (names: readonly string[]) =>
    names.map(inFolder).find((path) => snapshot.read(path) !== undefined);

  const ranked = RUNNERS.flatMap(({ name, command, configs, sharedConfigs, packages }) => {
    const [scriptName, script] = scripts.find(([, line]) => command.test(line)) ?? [];
    const config = firstPresent(configs) ??
      (name in manifest && packages.length > 0 ? inFolder("package.json") : undefined);
    const evidence = [
      scriptName === "test",
      config !== undefined && name !== "deno",
      script !== undefined,
      packages.some((dependency) => dependency in dependencies),
      config !== undefined,
    ].indexOf(true);
    if (evidence < 0) return [];
    const runner = { name, folder, config: config ?? firstPresent(sharedConfigs), script };
    return [{ evidence, runner }];
  });
  const runners = ranked.sort((a, b) => a.evidence - b.evidence).map(({ runner }) => runner);
  return { isPackage: text !== undefined || runners.length > 0, runners };
}

function scriptRank(name: string): number {
  return name === "test" ? 0 : name.startsWith("test") ? 1 : 2;
}

function packageFolder(snapshot: Snapshot, path: string): string {
  return foldersAbove(path).find((folder) => folderOf(snapshot, folder).isPackage) ?? "";
}

function foldersAbove(path: string): string[] {
  const parts = path.split("/");
  return parts.map((_, index) => parts.slice(0, parts.length - 1 - index).join("/"));
}
