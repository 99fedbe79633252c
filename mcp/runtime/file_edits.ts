/**
 * Changes several files, whole or not at all. The launcher prepares the edits and names the files;
 * a Worker that may write nothing else applies them.
 * @module
 */

import { Buffer } from "node:buffer";
import { dirname, join, resolve } from "node:path";
import { attempt, causeOf, RippleError } from "@ripple/analysis/internal/error";
import { nameFor } from "@ripple/gate/internal/events";
import { isInside, realPath, throughLinks } from "@ripple/gate/internal/paths";
import { DRAFT_SUFFIX, EditJournal, type JournalEntry } from "./edit_journal.ts";

/** One file's change. Null stands for no file. */
export interface FileEdit {
  /** Absolute, or from the repository's root. */
  readonly path: string;
  /** What it must still hold, byte for byte. */
  readonly before: string | Uint8Array | null;
  /** What it will hold. */
  readonly after: string | Uint8Array | null;
  /** Makes it executable. Otherwise it keeps its mode. */
  readonly executable?: boolean;
}

/** Where the edits of a work tree are noted while they are made. */
export interface EditPlaces {
  readonly root: string;
  /** Its git directory, if it has one. */
  readonly git?: string;
  readonly state: string;
}

/** An edit by its real path. */
export type PreparedEdit = FileEdit & JournalEntry;

/**
 * In the launcher: clears up after a run that was killed, and then gives `apply` the edits and the
 * files that they will write. Folders are made for it, and removed again where it leaves them empty.
 */
export async function withPreparedEdits(
  { root, git, state }: EditPlaces,
  edits: readonly FileEdit[],
  apply: (edits: PreparedEdit[], writes: string[]) => Promise<unknown>,
): Promise<void> {
  const real = edits.map((edit) => ({ ...edit, path: destination(root, edit.path) }));
  const inGit = git && join(git, "ripple-apply");
  const folders = [...inGit ? [inGit] : [], join(state, "apply", await nameFor(root))];
  for (const folder of folders.filter(EditJournal.isLeftIn)) {
    await withJournal([folder], () => Promise.resolve());
  }
  if (real.length === 0) return;
  const made: string[] = [];
  try {
    for (const { path, after } of real) if (after !== null) makeFolder(dirname(path), made);
    await withJournal(folders, async (journal) => {
      const prepared = real.map((edit, position) => {
        // A file takes its group and access lists from the folder in which it is made.
        const isNear = journal?.folder === inGit && edit.before !== null &&
          isInside(root, edit.path);
        const draft = isNear ? journal?.draftFor(edit.path, position) : undefined;
        return { ...edit, draft: draft ?? edit.path + DRAFT_SUFFIX };
      });
      // An earlier release kept no journal.
      for (const { path } of real) attempt(() => Deno.removeSync(path + DRAFT_SUFFIX));
      journal?.write(prepared);
      await inBatches(
        prepared,
        (batch) => apply(batch, batch.flatMap(({ path, draft }) => [path, draft])),
      );
    });
  } finally {
    for (const folder of made.reverse()) attempt(() => Deno.removeSync(folder));
  }
}

/** Deno holds each access against every granted path, so one Worker for all would cost the square. */
export const FILES_PER_WORKER = 150;

/** A batch that fails has undone itself, and those before it are undone here. */
async function inBatches(
  edits: readonly PreparedEdit[],
  apply: (batch: PreparedEdit[]) => Promise<unknown>,
): Promise<void> {
  const done: PreparedEdit[][] = [];
  try {
    for (let at = 0; at < edits.length; at += FILES_PER_WORKER) {
      const batch = edits.slice(at, at + FILES_PER_WORKER);
      await apply(batch);
      done.push(batch);
    }
  } catch (error) {
    for (const batch of done) await apply(batch.map(reversed)).catch(() => {});
    throw error;
  }
}

/** Where no journal can be kept, the draft beside a file still holds all of its new content. */
async function withJournal(
  folders: readonly string[],
  work: (journal: EditJournal | undefined) => Promise<void>,
): Promise<void> {
  const journal = await EditJournal.open(folders);
  try {
    journal?.settle();
    await work(journal).finally(() => journal?.settle());
  } finally {
    journal?.close();
  }
}

/**
 * In the Worker: writes every draft before it replaces any file, and undoes all if one fails. A kill
 * leaves each file either old or new, but for one that has to be written in place.
 */
export function applyEdits(edits: readonly PreparedEdit[]): void {
  const done: PreparedEdit[] = [];
  let current = edits[0];
  try {
    for (current of edits) writeDraft(current);
    for (current of edits) {
      if (!holds(current.path, current.before)) throw new Error("it changed meanwhile; try again");
    }
    for (current of edits) {
      replace(current);
      done.push(current);
    }
  } catch (error) {
    for (const edit of done) attempt(() => undo(edit));
    throw new RippleError("not_written", `Cannot write "${current.path}": ${causeOf(error)}`);
  } finally {
    for (const { draft } of edits) attempt(() => Deno.removeSync(draft));
  }
}

/** Follows links, so that a linked `CLAUDE.md` stays one; but never from the repository outwards. */
export function destination(root: string, path: string): string {
  const named = resolve(root, path);
  const real = throughLinks(named);
  if (isInside(root, named) && !isInside(root, real)) {
    const cause = `it links to ${real}, outside the repository; change that file yourself`;
    throw new RippleError("not_written", `Cannot write "${path}": ${cause}`);
  }
  return real;
}

function makeFolder(path: string, made: string[]): void {
  if (realPath(path)) return;
  makeFolder(dirname(path), made);
  Deno.mkdirSync(path);
  made.push(path);
}

function writeDraft({ path, draft, after, executable }: PreparedEdit): void {
  if (after === null) return;
  const mode = attempt(() => Deno.statSync(path).mode);
  if (mode && (mode & 0o200) === 0) throw new Error("it is read-only");
  attempt(() => Deno.removeSync(draft));
  Deno.writeFileSync(draft, Buffer.from(after), {
    createNew: true,
    mode: mode ? 0o600 : undefined,
  });
  if (Deno.build.os === "windows" || !(mode || executable)) return;
  Deno.chmodSync(draft, (mode ?? 0o644) & 0o777 | (executable ? 0o111 : 0));
}

function holds(path: string, content: FileEdit["before"]): boolean {
  if (content === null) return attempt(() => Deno.lstatSync(path)) === undefined;
  const bytes = attempt(() => Deno.readFileSync(path));
  return bytes !== undefined && Buffer.from(content).equals(bytes);
}

function replace({ path, draft, before, after }: PreparedEdit): void {
  if (after === null) return before === null ? undefined : Deno.removeSync(path);
  if (canTakeItsPlace(draft, path) && isMoved(draft, path)) return;
  // Written over and then cut, so that it is never empty. Until then, the draft has all of it.
  const bytes = Buffer.from(after);
  const file = Deno.openSync(path, { write: true });
  try {
    for (let at = 0; at < bytes.length;) at += file.writeSync(bytes.subarray(at));
    file.truncateSync(bytes.length);
  } finally {
    file.close();
  }
}

/** No rename crosses a mount, even one of the same device. */
function isMoved(draft: string, path: string): boolean {
  try {
    Deno.renameSync(draft, path);
    return true;
  } catch (error) {
    if ((error as { code?: string }).code === "EXDEV") return false;
    throw error;
  }
}

/** A rename is atomic, but parts a file from its hard links. The draft takes its owner if it may. */
function canTakeItsPlace(draft: string, path: string): boolean {
  const old = attempt(() => Deno.statSync(path));
  if (!old) return true;
  if ((old.nlink ?? 1) > 1) return false;
  const hasOwner = ({ uid, gid }: Deno.FileInfo) => uid === old.uid && gid === old.gid;
  if (!hasOwner(Deno.statSync(draft))) attempt(() => Deno.chownSync(draft, old.uid, old.gid));
  return hasOwner(Deno.statSync(draft));
}

function reversed({ path, draft, before, after }: PreparedEdit): PreparedEdit {
  return { path, draft, before: after, after: before };
}

function undo(edit: PreparedEdit): void {
  const reverse = reversed(edit);
  writeDraft(reverse);
  replace(reverse);
}
