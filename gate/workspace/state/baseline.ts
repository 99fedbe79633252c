/**
 * A work tree as it once was: a commit, and the files that then differed from it. What has happened
 * since can be told from it, although nothing was committed. It is kept in the vault, because
 * uncommitted files may hold secrets.
 * @module
 */

import { join } from "node:path";
import { decode, type FilePair, languageOf, Recent, type Version } from "@ripple/analysis/internal";
import type { Checkout, State } from "../git/checkout.ts";
import { isRecord, parseJson, readBytes, writeBytes, writeJson } from "./files.ts";
import { watchedIgnored } from "./ignored.ts";
import type { OutsideStamps } from "./outside_root.ts";
import { digest, type Vault } from "./vault.ts";

export interface Baseline {
  /** Undefined before the first commit. */
  readonly commit: string | undefined;
  /** What stood in place of the commit's files. Undefined for one that was gone. */
  readonly files: ReadonlyMap<string, Version | undefined>;
  /** The keys of what the index held, where that differed from the commit. */
  readonly staged: ReadonlyMap<string, string>;
  /** What differed from the commit outside the root. */
  readonly beyond?: OutsideStamps;
}

/** How a state differs from a baseline. */
export interface BaselineDiff {
  readonly pairs: readonly FilePair[];
  /** The baseline's own files that are still as they were. */
  readonly untouched: readonly string[];
}

/** A commit, with nothing laid over it. */
export function cleanBaseline(commit: string | undefined): Baseline {
  return { commit, files: new Map(), staged: new Map() };
}

/** The work tree as it is now. */
export async function takeBaseline(checkout: Checkout): Promise<Baseline> {
  const base = await checkout.base();
  const [work, index] = await Promise.all([
    workDifferences(checkout, base.commit),
    differences(checkout, base, "index"),
  ]);
  return {
    commit: base.commit,
    files: new Map(work.map(({ path, after }) => [path, after])),
    staged: new Map(index.map(({ path, after }) => [path, versionKey(after)])),
  };
}

/** Only source is kept whole: any other file is one unit, so its id tells all. */
export function saveBaseline(vault: Vault, name: string, baseline: Baseline): void {
  removeBaseline(vault, name);
  const folder = folderOf(vault, name);
  const files = [...baseline.files].map(([path, version]) => {
    if (version?.bytes && languageOf(path)) writeBytes(folder, digest(path), version.bytes);
    return [path, version ? { id: version.id, mode: version.mode } : null];
  });
  const [staged, beyond] = [[...baseline.staged], [...baseline.beyond ?? []]];
  writeJson(folder, MANIFEST, { version: 1, ...baseline, files, staged, beyond });
}

/** Undefined where it was lost. */
export function loadBaseline(vault: Vault, name: string): Baseline | undefined {
  const folder = folderOf(vault, name);
  const bytes = readBytes(folder, MANIFEST);
  if (!bytes) return undefined;
  const { commit, files, staged, beyond } = parseJson(join(folder, MANIFEST), bytes) as Manifest;
  const versions = files.map(([path, saved]): [string, Version | undefined] => [
    path,
    saved
      ? {
        ...saved,
        // Most of these files never change again, and so are never read.
        get bytes() {
          return languageOf(path) ? readBytes(folder, digest(path)) : new Uint8Array();
        },
      }
      : undefined,
  ]);
  return { commit, files: new Map(versions), staged: new Map(staged), beyond: new Map(beyond) };
}

export function hasBaseline(vault: Vault, name: string): boolean {
  return readBytes(folderOf(vault, name), MANIFEST) !== undefined;
}

export function removeBaseline(vault: Vault, name: string): void {
  try {
    Deno.removeSync(folderOf(vault, name), { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** What has happened to the work tree since the baseline. Undoing one of its edits counts. */
export async function workSince(checkout: Checkout, baseline: Baseline): Promise<BaselineDiff> {
  const { commit, files } = baseline;
  const found = await workDifferences(checkout, commit);
  const { pairs, untouched } = against(baseline, found);
  const differing = new Set(found.map(({ path }) => path));
  const undone: FilePair[] = [];
  for (const [path, before] of files) {
    if (differing.has(path)) continue;
    const after = commit === undefined ? undefined : await checkout.version({ commit }, path);
    if (versionKey(before) !== versionKey(after)) undone.push({ path, before, after });
  }
  return { pairs: [...pairs, ...undone], untouched };
}

/** Differences from the baseline's commit, as differences from the baseline. */
export function against({ files }: Baseline, found: readonly FilePair[]): BaselineDiff {
  const rebased = found.map((pair) =>
    files.has(pair.path) ? { ...pair, before: files.get(pair.path) } : pair
  );
  const isSame = ({ before, after }: FilePair) => versionKey(before) === versionKey(after);
  return {
    pairs: rebased.filter((pair) => !isSame(pair)),
    untouched: rebased.filter(isSame).map(({ path }) => path),
  };
}

/** How two states differ, but for the gate's records and what tools leave in a work tree. */
export async function differences(checkout: Checkout, from: State, to: State): Promise<FilePair[]> {
  const isLitter = ({ path, before }: FilePair) =>
    to === "worktree" && !before && TOOL_OUTPUT.test(path);
  return (await checkout.differences(from, to))
    .filter((pair) => !isRecord(pair.path) && !isLitter(pair));
}

/** Equal for equal content and mode. */
export function versionKey(version: Version | undefined): string {
  return version ? `${version.mode} ${version.id}` : "absent";
}

/** Equal for versions that only a formatter tells apart. */
export async function syntaxKey(path: string, version: Version | undefined): Promise<string> {
  const isJson = path.endsWith(".json");
  const bytes = version?.mode === "symlink" ? undefined : version?.bytes;
  const text = bytes && bytes.length <= MAX_PARSED_BYTES && (isJson || languageOf(path)) &&
    decode(path, bytes)?.text;
  if (typeof text !== "string") return versionKey(version);
  if (isJson) return digest([version!.mode, text.match(/"(?:\\.|[^"\\])*"|[\w.+-]+|\S/g)]);
  const name = `${versionKey(version)} ${path}`;
  const kept = SYNTAX_KEYS.get(name);
  if (kept) return kept;
  const { fileTokensOf } = await import("@ripple/analysis/internal/select");
  const tokens = await fileTokensOf(path, text);
  const key = tokens ? digest([version!.mode, tokens]) : versionKey(version);
  SYNTAX_KEYS.set(name, key, 1);
  return key;
}

/** The same key is asked for before a run of tests, after it, and by the gate. */
const SYNTAX_KEYS = new Recent<string, string>(2000);

const MAX_PARSED_BYTES = 1024 * 1024;

/** Running the tests makes these. Once staged, they count like any other file. */
const TOOL_OUTPUT =
  /(^|\/)(__pycache__\/[^/]+\.pyc|\.coverage|\.DS_Store|node_modules\/\.(vite|vite-temp|cache)\/.*)$/;

const MANIFEST = "baseline.json";

interface Manifest {
  readonly commit?: string;
  readonly files: readonly [string, Omit<Version, "bytes"> | null][];
  readonly staged: readonly [string, string][];
  readonly beyond?: readonly [string, string][];
}

async function workDifferences(checkout: Checkout, commit: string | undefined) {
  const [seen, ignored] = await Promise.all([
    differences(checkout, { commit }, "worktree"),
    watchedIgnored(checkout),
  ]);
  return [...seen, ...ignored.filter(({ path }) => !seen.some((pair) => pair.path === path))];
}

function folderOf(vault: Vault, name: string): string {
  return join(vault.folder, "baselines", name);
}
