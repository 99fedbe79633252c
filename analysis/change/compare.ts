/**
 * Compares two states of a repository, unit by unit. Only the files that differ are parsed. It
 * fails closed: what cannot be read or parsed counts as changed.
 * @module
 */

import { createHash } from "node:crypto";
import { byPath } from "../base/order.ts";
import { NONE } from "../collect/facts.ts";
import { memo } from "../base/maps.ts";
import { languageOf } from "../languages/languages.ts";
import { decode } from "../snapshot/decode.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Index } from "../store/index.ts";
import { Recent } from "../store/recent.ts";
import { type MovedPair, withRenames } from "./file_renames.ts";
import type {
  Aspect,
  Change,
  FileChange,
  FilePair,
  Status,
  Unit,
  UnitChange,
  Version,
} from "./model.ts";
import type { ParsedSource } from "./source.ts";

/** What differs between two snapshots. Give `paths` where no other file can differ. */
export function compare(
  before: Snapshot,
  after: Snapshot,
  paths?: Iterable<string>,
): Promise<Change> {
  const [old, now] = [before.list(), after.list()];
  const [had, has] = [new Set(old.paths), new Set(now.paths)];
  const pairs: FilePair[] = [];
  for (const path of new Set(paths ?? had.union(has))) {
    const stamp = had.has(path) && has.has(path) ? old.stamp(path) : undefined;
    if (stamp !== undefined && stamp === now.stamp(path)) continue;
    const pair = {
      path,
      before: had.has(path) ? versionOf(before.read(path)) : undefined,
      after: has.has(path) ? versionOf(after.read(path)) : undefined,
    };
    if (pair.before?.id !== pair.after?.id || pair.after?.id === UNREADABLE) pairs.push(pair);
  }
  return compareFiles(pairs);
}

/** A plain file with this content, or one that could not be read. */
export function versionOf(bytes: Uint8Array | undefined): Version {
  const id = bytes ? createHash("sha256").update(bytes).digest("hex") : UNREADABLE;
  return { id, mode: "file", bytes };
}

/** What a caller has at hand, which spares parsing. */
export interface Known {
  /** Indexes that may hold the two states of the files. */
  readonly before?: Index;
  readonly after?: Index;
  /** "old new", for each name that other code, outside these files, has replaced by another. */
  readonly renames?: readonly string[];
  /** Kept between comparisons of the same files. */
  readonly parses?: Map<string, Promise<ParsedSource | undefined>>;
}

/** The change that these differing files make up. */
export async function compareFiles(
  pairs: readonly FilePair[],
  known: Known = {},
): Promise<Change> {
  const files: ParsedPair[] = [];
  for (const pair of withRenames(pairs)) files.push({ pair, ...await parsePair(pair, known) });
  const differ = files.some(({ before, after }) => before ?? after)
    ? await import("./unit_changes.ts")
    : undefined;
  const [units, members] = [
    differ?.unitChanges(files, known.renames),
    differ?.memberChanges(files),
  ];
  const changes = files.map((file, index) => ({
    ...describe(file, units?.[index] ?? []),
    members: members?.[index] ?? [],
  }));
  return { files: changes.sort(byPath) };
}

const UNREADABLE = "unreadable";
/** A larger source file is generated, and is compared as a whole. */
const MAX_SOURCE_BYTES = 2 * 1024 * 1024;
/** A server compares the same few files at each look. Weighed by the characters of their source. */
const RECENT = new Recent<string, ParsedSource>(512 * 1024);

/** Both states are parsed, where they exist, or neither is. */
interface ParsedPair {
  readonly pair: MovedPair;
  readonly before: ParsedSource | undefined;
  readonly after: ParsedSource | undefined;
}

async function parsePair(pair: MovedPair, known: Known): Promise<Omit<ParsedPair, "pair">> {
  const parsed = (side: "before" | "after", path: string, other?: ParsedSource) =>
    memo(
      known.parses ?? new Map(),
      `${side} ${pair[side]?.id} ${path}`,
      () => parse(path, pair[side], known[side], other),
    );
  const before = await parsed("before", pair.oldPath);
  const after = await parsed("after", pair.path, before);
  const isWhole = (pair.before && !before) || (pair.after && !after);
  return isWhole ? { before: undefined, after: undefined } : { before, after };
}

async function parse(
  path: string,
  version: Version | undefined,
  index: Index | undefined,
  other?: ParsedSource,
) {
  if (!version?.bytes || version.mode === "symlink" || !languageOf(path)) return undefined;
  const text = version.bytes.length <= MAX_SOURCE_BYTES && decode(path, version.bytes)?.text;
  if (typeof text !== "string") return undefined;
  const facts = index?.files.includes(path) && index.text(path) === text
    ? index.facts(path)
    : undefined;
  const key = `${path}\0${text}`;
  const kept = RECENT.get(key);
  // The two sides of a pair are told apart by their objects, also where only the mode differs.
  if (kept && kept !== other) return kept;
  const parsed = await (await import("./source.ts")).parseSource(path, text, facts);
  if (parsed) RECENT.set(key, parsed, text.length);
  return parsed;
}

function describe(
  { pair, before, after }: ParsedPair,
  found: readonly UnitChange[],
): Omit<FileChange, "members"> {
  const isParsed = before !== undefined || after !== undefined;
  const hasErrors = Boolean(before?.hasErrors || after?.hasErrors);
  const units = [...found];
  const aspects: Aspect[] = [];
  if (pair.before && pair.after) {
    // Beside an error, what looks like a comment may be none.
    const isUnexplained = hasErrors && before!.text !== after!.text &&
      found.every(({ status, aspects }) => status === "renamed" && aspects.length === 0);
    if (isParsed ? isUnexplained : !isSameContent(pair.before, pair.after)) aspects.push("body");
    if (pair.before.mode !== pair.after.mode) aspects.push("mode");
  }
  if (!isParsed || aspects.length > 0) units.unshift(wholeFile(pair, aspects));
  const isUnread = [pair.before, pair.after].some((version) =>
    version && version.mode !== "submodule" && version.mode !== "symlink" &&
    (!version.bytes || (!isParsed && languageOf(pair.path)))
  );
  return {
    ...pair,
    status: statusOf(pair),
    formatOnly: units.length === 0,
    commentsChanged: (before?.comments ?? "") !== (after?.comments ?? ""),
    doubt: isUnread ? "unreadable" : hasErrors ? "parse_error" : undefined,
    units,
  };
}

function isSameContent(before: Version, after: Version): boolean {
  return before.id === after.id && before.id !== UNREADABLE;
}

function statusOf({ before, after, path, oldPath }: MovedPair): Status {
  return !before ? "added" : !after ? "removed" : path === oldPath ? "changed" : "renamed";
}

function wholeFile(pair: MovedPair, aspects: readonly Aspect[]): UnitChange {
  const unit = (path: string): Unit => (
    { kind: "file", path, name: "", within: [], definition: NONE, line: 1, endLine: 1 }
  );
  return {
    status: statusOf(pair),
    before: pair.before && unit(pair.oldPath),
    after: pair.after && unit(pair.path),
    aspects,
  };
}
