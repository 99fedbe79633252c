/**
 * Lists what a commit and the git index hold, without the content.
 * @module
 */

import type { Version } from "@ripple/analysis/internal";
import type { Git } from "./git.ts";

/** A path's state. It has `bytes` only where they had to be read to learn its id. */
export type Entry = Omit<Version, "bytes"> & { readonly bytes?: Uint8Array };

/** The entries of one state, by path. */
export type Entries = ReadonlyMap<string, Entry>;

export interface IndexEntry extends Entry {
  /** How the file looked when git last read it, in milliseconds and bytes. */
  readonly seen: { changed: number; modified: number; size: number } | undefined;
  readonly skipWorktree: boolean;
  /** Announced by `git add -N`: a commit would not hold it. */
  readonly intentToAdd: boolean;
}

/** The entries of a commit. */
export async function commitEntries(git: Git, ref: string): Promise<Entries> {
  const commit = await git.commit(ref);
  const key = `${commit} ${git.prefix}`;
  if (lastListed?.key === key) return lastListed.entries;
  const entries = new Map<string, Entry>();
  for (const record of await git.records(["ls-tree", "-r", "-z", commit])) {
    const tab = record.indexOf("\t");
    const [mode, , id] = record.slice(0, tab).split(" ");
    entries.set(record.slice(tab + 1), { id, mode: MODES[mode] ?? "file" });
  }
  lastListed = { key, entries };
  return entries;
}

/** A commit never changes, and a server compares with the same one at each look. */
let lastListed: { readonly key: string; readonly entries: Entries } | undefined;

/** The entries of the index. A path with a merge conflict gets an id that equals no content's. */
export async function indexEntries(git: Git): Promise<ReadonlyMap<string, IndexEntry>> {
  const records = await git.records(["ls-files", "-z", "--stage", "-t", "--debug"]);
  const entries = new Map<string, IndexEntry>();
  records.forEach((record, position) => {
    const match = STAGED.exec(record);
    if (!match) return;
    const [, tag, mode, id, stage, path] = match;
    // An entry's details follow its NUL, so they open the next record. Git does not promise their
    // form: where it differs, the file is hashed instead.
    const details = stage === "0" ? DETAILS.exec(records[position + 1] ?? "") : null;
    entries.set(path, {
      id: stage === "0" ? id : `unmerged:${id}`,
      mode: MODES[mode] ?? "file",
      seen: details
        ? {
          changed: milliseconds(details[1], details[2]),
          modified: milliseconds(details[3], details[4]),
          size: Number(details[5]),
        }
        : undefined,
      skipWorktree: tag === "S",
      intentToAdd: details !== null && (parseInt(details[6], 16) & INTENT_TO_ADD) !== 0,
    });
  });
  return entries;
}

const MODES: Readonly<Record<string, Version["mode"]>> = {
  "100755": "executable",
  "120000": "symlink",
  "160000": "submodule",
};
const STAGED = /^(?: {2}.*\n)*(\S) (\d{6}) ([0-9a-f]+) (\d)\t([^]*)$/;
const DETAILS =
  /^ {2}ctime: (\d+):(\d+)\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+)\tflags: ([0-9a-f]+)\n/;
const INTENT_TO_ADD = 1 << 29;

function milliseconds(seconds: string, nanoseconds: string): number {
  return Number(seconds) * 1000 + Math.floor(Number(nanoseconds) / 1e6);
}
