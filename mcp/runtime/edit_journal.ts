/**
 * Notes which edits are under way, so that the next run can clear up after one that was killed. It
 * never finishes or undoes them, since the user may have done either meanwhile: it takes the drafts
 * away, and completes a file that was being written in place.
 * @module
 */

import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { attempt, causeOf, RippleError } from "@ripple/analysis/internal/error";
import { exists } from "@ripple/gate/internal/paths";

export const DRAFT_SUFFIX = ".ripple-draft";

/** An edit by its real path, with the file in which its new content is written first. */
export interface JournalEntry {
  readonly path: string;
  readonly draft: string;
  readonly before: string | Uint8Array | null;
  readonly after: string | Uint8Array | null;
}

/** The journal of one work tree. Only one process has it open at a time. */
export class EditJournal {
  readonly #lock: Deno.FsFile;

  private constructor(readonly folder: string, lock: Deno.FsFile) {
    this.#lock = lock;
  }

  /** In the first of these folders that can be written. Waits for any other run to end. */
  static async open(folders: readonly string[]): Promise<EditJournal | undefined> {
    for (const folder of folders) {
      const lock = attempt(() => {
        Deno.mkdirSync(folder, { recursive: true });
        return Deno.openSync(join(folder, "lock"), { create: true, append: true });
      });
      if (!lock) continue;
      await lock.lock(true);
      return new EditJournal(folder, lock);
    }
  }

  /** Whether a run left its journal in this folder. */
  static isLeftIn(folder: string): boolean {
    return exists(join(folder, JOURNAL));
  }

  write(entries: readonly JournalEntry[]): void {
    const encoded = (content: JournalEntry["before"]) =>
      content === null ? null : Buffer.from(content).toString("base64");
    const edits = entries.map(({ path, draft, before, after }) => (
      { path, draft, before: encoded(before), after: encoded(after) }
    ));
    const path = join(this.folder, JOURNAL);
    try {
      Deno.writeTextFileSync(path, JSON.stringify({ version: 1, edits }), { mode: 0o600 });
    } catch (error) {
      throw new RippleError("not_written", `Cannot write "${path}": ${causeOf(error)}`);
    }
  }

  /** Clears up after the edits in it, and empties it. One that is cut short preceded any edit. */
  settle(): void {
    const file = join(this.folder, JOURNAL);
    const journal = attempt(() => JSON.parse(Deno.readTextFileSync(file)));
    const edits: Stored[] = journal?.version === 1 ? journal.edits : [];
    for (const { path, draft, before, after } of edits) {
      if (before !== null && after !== null) {
        complete(path, Buffer.from(before, "base64"), Buffer.from(after, "base64"), file);
      }
      if (draft.endsWith(DRAFT_SUFFIX)) attempt(() => Deno.removeSync(draft));
    }
    attempt(() => Deno.removeSync(file));
  }

  /** Where to write a file's new content: out of git's sight, where a rename can bring it over. */
  draftFor(path: string, position: number): string {
    const deviceOf = (folder: string) => attempt(() => Deno.statSync(folder).dev);
    return deviceOf(dirname(path)) === deviceOf(this.folder)
      ? join(this.folder, `${position}${DRAFT_SUFFIX}`)
      : path + DRAFT_SUFFIX;
  }

  close(): void {
    this.#lock.close();
  }
}

const JOURNAL = "journal.json";

interface Stored extends JournalEntry {
  readonly before: string | null;
  readonly after: string | null;
}

/** A file is torn where it starts as the new content does, and ends as the old did. */
function complete(path: string, before: Buffer, after: Buffer, journal: string): void {
  const bytes = attempt(() => Buffer.from(Deno.readFileSync(path)));
  if (!bytes || bytes.equals(before) || bytes.equals(after)) return;
  let written = 0;
  while (written < after.length && bytes[written] === after[written]) written++;
  if (!bytes.subarray(written).equals(before.subarray(written))) return;
  try {
    Deno.writeFileSync(path, after);
  } catch (error) {
    const cause = `${causeOf(error)}; it is half written, and ${journal} holds both its texts`;
    throw new RippleError("not_written", `Cannot write "${path}": ${cause}`);
  }
}
