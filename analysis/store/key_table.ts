/**
 * Finds the files that have a key.
 * @module
 */

import { memo } from "../base/maps.ts";
import { type FileRecord, keyHash } from "./record.ts";

/** Asks each record in turn, until so many keys are wanted that inverting them all is cheaper. */
export class KeyTable {
  readonly #found = new Map<string, readonly string[]>();
  #buckets: Buckets | undefined;

  /** `records[i]` is the record of `files[i]`. */
  constructor(readonly files: readonly string[], readonly records: readonly FileRecord[]) {}

  filesWith(key: string): readonly string[] {
    let files = this.#found.get(key);
    if (!files) this.#found.set(key, files = this.#search(keyHash(key)));
    return files;
  }

  #search(hash: number): string[] {
    if (this.#found.size < SCANS_BEFORE_INVERTING + WARM_UP_STEPS / this.files.length) {
      const { files, records } = this;
      const found = [];
      for (let at = 0; at < files.length; at++) {
        if (records[at].hasKeyHash(hash)) found.push(files[at]);
      }
      return found;
    }
    const { starts, members } = this.#buckets ??= invert(this.records);
    const bucket = hash & BUCKET_MASK;
    return [...new Set(members.subarray(starts[bucket], starts[bucket + 1]))]
      .filter((file) => this.records[file].hasKeyHash(hash))
      .map((file) => this.files[file]);
  }
}

/** Gives each state of a repository the table of an earlier one, corrected for the files that differ. */
export class KeyTables {
  #base: { table: KeyTable; records: ReadonlyMap<string, FileRecord> } | undefined;

  of(files: readonly string[], records: readonly FileRecord[]): Pick<KeyTable, "filesWith"> {
    const now = new Map(files.map((path, at) => [path, records[at]]));
    const base = this.#base;
    const fresh = files.filter((path) => base?.records.get(path) !== now.get(path));
    const stale = new Set(
      base?.table.files.filter((path) => base.records.get(path) !== now.get(path)),
    );
    if (!base || fresh.length + stale.size > MOST_CORRECTIONS) {
      return (this.#base = { table: new KeyTable(files, records), records: now }).table;
    }
    const found = new Map<string, readonly string[]>();
    const corrected = (key: string) => {
      const hash = keyHash(key);
      const kept = base.table.filesWith(key).filter((path) => !stale.has(path));
      const added = fresh.filter((path) => now.get(path)!.hasKeyHash(hash));
      return added.length > 0 ? [...kept, ...added].sort() : kept;
    };
    return { filesWith: (key) => memo(found, key, () => corrected(key)) };
  }
}

const MOST_CORRECTIONS = 64;

/** A scan takes a few steps a file, and inverting several for each of a file's 200 or so keys. */
const SCANS_BEFORE_INVERTING = 60;
/** What inverting costs besides, in steps of a scan, while the engine has yet to compile it. */
const WARM_UP_STEPS = 100_000;
const BUCKET_MASK = 0xffff;

/** The files with a hash in bucket `b` are `members[starts[b]]` up to `members[starts[b + 1]]`. */
interface Buckets {
  readonly starts: Uint32Array;
  readonly members: Uint32Array;
}

/** A counting sort, which keeps the files of a bucket in order. */
function invert(records: readonly FileRecord[]): Buckets {
  const starts = new Uint32Array(BUCKET_MASK + 2);
  for (const { keyHashes } of records) {
    for (let i = 0; i < keyHashes.length; i++) starts[keyHashes[i] & BUCKET_MASK]++;
  }
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  const members = new Uint32Array(starts[starts.length - 1]);
  for (let file = records.length - 1; file >= 0; file--) {
    const { keyHashes } = records[file];
    for (let i = 0; i < keyHashes.length; i++) {
      members[--starts[keyHashes[i] & BUCKET_MASK]] = file;
    }
  }
  return { starts, members };
}
