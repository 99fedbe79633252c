/**
 * Lists what the work tree holds, with the ids that git would give it.
 *
 * `git status` and `git diff` are not asked: they run the clean filters that the repository's
 * config names, and they believe `assume-unchanged` and `skip-worktree`. So a file under a filter
 * other than Git LFS counts as changed from when it is touched until git next reads it.
 * @module
 */

import { createHash, type Hash } from "node:crypto";
import { Buffer, isUtf8 } from "node:buffer";
import { join, posix, resolve } from "node:path";
import { languageOf } from "@ripple/analysis/internal";
import { attempt } from "@ripple/analysis/internal/error";
import { asStored, attributesOf, lfsPointer } from "./conversions.ts";
import {
  commitEntries,
  type Entries,
  type Entry,
  indexEntries,
  type IndexEntry,
} from "./entries.ts";
import { Git } from "./git.ts";

/** Every tracked file that is present, and every untracked one that git does not ignore. */
export async function workEntries(
  git: Git,
  index: ReadonlyMap<string, IndexEntry>,
): Promise<Entries> {
  const [untracked, settings] = await Promise.all([
    git.records(["ls-files", "-z", "--others", "--exclude-standard"]),
    git.settings("^core\\.(autocrlf|filemode|symlinks|sparsecheckout)$"),
  ]);
  const reader = new WorkReader(git, settings);
  const entries = new Map<string, Entry>();
  for (const path of [...index.keys(), ...untracked.map((path) => path.replace(/\/$/, ""))]) {
    const found = reader.entry(path, index.get(path));
    const entry = found === "folder" ? await reader.nested(path, index.get(path)) : found;
    if (entry) entries.set(path, entry);
  }
  await reader.applyConversions(entries, index);
  await hashNonUtf8Paths(git, entries);
  return entries;
}

/** A larger file is known by its size and times, so that a stray data set is not read every time. */
const MAX_READ_BYTES = 64 * 1024 * 1024;
/** A file that is larger, or that comes when so much data is held already, is only hashed. */
const MAX_HELD_BYTES = 8 * 1024 * 1024;
const MAX_HELD_DATA = 32 * 1024 * 1024;

class WorkReader {
  readonly #realFolders = new Map<string, boolean>([[".", true]]);
  readonly #indexWritten: number;
  /** The sizes of the files that were read, and differ from what is staged. */
  readonly #differing = new Map<string, number>();
  #heldData = 0;

  constructor(readonly git: Git, readonly settings: ReadonlyMap<string, string>) {
    const info = inspect(git.indexFile);
    this.#indexWritten = typeof info === "object" ? info.mtime?.getTime() ?? 0 : 0;
  }

  entry(path: string, staged: IndexEntry | undefined): Entry | "folder" | undefined {
    const file = join(this.git.root, path);
    const info = this.#isRealFolder(posix.dirname(path)) ? inspect(file) : "absent";
    // A name that is not UTF-8 arrives mangled, and so cannot be looked up.
    if (info === "unreadable" || (info === "absent" && path.includes("\ufffd"))) {
      return { id: "unreadable", mode: staged?.mode ?? "file" };
    }
    if (info === "absent") {
      return staged?.skipWorktree && this.#isOn("core.sparsecheckout", false) ? staged : undefined;
    }
    if (info.isDirectory) return "folder";
    const mode = this.#modeOf(info, staged);
    if (staged && this.#isAsStaged(info, staged)) return { id: staged.id, mode };
    const isData = !languageOf(path);
    const isHeld = info.size <= MAX_HELD_BYTES && !(isData && this.#heldData > MAX_HELD_DATA);
    const bytes = isHeld ? contentOf(file, info) : undefined;
    const id = bytes ? blobId(this.git, bytes) : info.isFile && info.size <= MAX_READ_BYTES &&
      hashOfFile(file, blobHash(this.git, info.size));
    if (!id) {
      return { id: `unread:${info.size}:${info.mtime?.getTime()}:${info.ctime?.getTime()}`, mode };
    }
    if (id === staged?.id) return { id, mode };
    if (info.isFile) this.#differing.set(path, info.size);
    if (isData) this.#heldData += bytes?.length ?? 0;
    return { id, mode, bytes };
  }

  /** Gives files the ids that they would have once git had converted them. */
  async applyConversions(entries: Map<string, Entry>, index: Entries): Promise<void> {
    const { git } = this;
    const hasAttributes = [...entries.keys()].some((path) => path.endsWith(".gitattributes")) ||
      inspect(join(git.commonDir, "info/attributes")) !== "absent";
    const paths = [...this.#differing.keys()].filter((path) => {
      const { bytes } = entries.get(path)!;
      return hasAttributes || !bytes || bytes.includes(CARRIAGE_RETURN) || bytes.includes(0);
    });
    for (const [at, attributes] of (await attributesOf(git, paths)).entries()) {
      const [path, entry] = [paths[at], entries.get(paths[at])!];
      const file = join(git.root, path);
      const hash = attributes.filter === "lfs" && hashOfFile(file, createHash("sha256"));
      // A tracked file that was too large to hold may still be unchanged but for its line ends.
      const bytes = hash ? undefined : entry.bytes ??
        (index.has(path) ? attempt(() => Deno.readFileSync(file)) : undefined);
      const stored = hash
        ? lfsPointer(hash, this.#differing.get(path)!)
        : bytes && asStored(bytes, attributes, this.#isOn("core.autocrlf", false));
      if (stored) entries.set(path, { ...entry, id: blobId(git, stored) });
    }
  }

  /** A folder where a file could be: a submodule, or a repository that someone put there. */
  async nested(path: string, staged: IndexEntry | undefined): Promise<Entry | undefined> {
    if (staged && staged.mode !== "submodule") return undefined;
    const folder = join(this.git.root, path);
    if (inspect(join(folder, ".git")) === "absent") {
      const isEmpty = Deno.readDirSync(folder)[Symbol.iterator]().next().done;
      return isEmpty ? staged : { id: "unregistered", mode: "submodule" };
    }
    const inner = await Git.find(this.git.launcher, folder);
    // A linked worktree kept inside the main one is another checkout, and no part of this one.
    if (!staged && inner && resolve(inner.commonDir) === this.git.commonDir) return undefined;
    const head = await inner?.head();
    // A submodule's files are compared one by one. Any other repository is one entry.
    const edits = inner && !staged ? await digestOfEdits(inner, head) : "";
    return { id: (head ?? "unreadable") + edits, mode: "submodule" };
  }

  /** Git's own shortcut. A file written as late as the index may have changed again unnoticed. */
  #isAsStaged(info: Deno.FileInfo, { seen, intentToAdd }: IndexEntry): boolean {
    if (!seen || intentToAdd || seen.size === 0 || seen.size !== info.size) return false;
    if (seen.modified !== info.mtime?.getTime()) return false;
    const changed = info.ctime?.getTime();
    if (changed === seen.changed) return Math.max(changed, seen.modified) < this.#indexWritten;
    // Where the runtime gives this time in whole seconds, the whole second must have passed.
    return changed === seen.changed - seen.changed % 1000 && changed + 1000 <= this.#indexWritten;
  }

  #modeOf(info: Deno.FileInfo, staged: IndexEntry | undefined): Entry["mode"] {
    if (info.isSymlink) return "symlink";
    if (staged?.mode === "symlink" && !this.#isOn("core.symlinks", true)) return "symlink";
    const isExecutable = this.#isOn("core.filemode", true) && info.mode !== null
      ? (info.mode & 0o100) !== 0
      : staged?.mode === "executable";
    return isExecutable ? "executable" : "file";
  }

  /** False behind a link, which could lead out of the repository. */
  #isRealFolder(path: string): boolean {
    let isReal = this.#realFolders.get(path);
    if (isReal === undefined) {
      const info = this.#isRealFolder(posix.dirname(path))
        ? inspect(join(this.git.root, path))
        : "absent";
      isReal = typeof info === "object" ? info.isDirectory : info === "unreadable";
      this.#realFolders.set(path, isReal);
    }
    return isReal;
  }

  #isOn(name: string, otherwise: boolean): boolean {
    const value = this.settings.get(name);
    return value === undefined ? otherwise : isOn(value);
  }
}

/** Empty where a repository's work tree is as committed. */
async function digestOfEdits(git: Git, head: string | undefined): Promise<string> {
  const listed = (entries: Entries) =>
    [...entries].map(([path, { id, mode }]) => `${path} ${mode} ${id}`).sort().join("\0");
  const now = listed(await workEntries(git, await indexEntries(git)));
  const isClean = now === listed(head ? await commitEntries(git, head) : new Map());
  return isClean ? "" : `+${createHash("sha256").update(now).digest("hex")}`;
}

/** The runtime cannot open a file whose name is not UTF-8, so git hashes it. */
async function hashNonUtf8Paths(git: Git, entries: Map<string, Entry>): Promise<void> {
  if (![...entries.keys()].some((path) => path.includes("\ufffd"))) return;
  const { stdout } = await git.attempt([
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  const names = Buffer.from(stdout).toString("latin1").split("\0")
    .map((name) => Buffer.from(name, "latin1")).filter((name) => !isUtf8(name));
  for (const [path, alike] of Map.groupBy(names, (name) => new TextDecoder().decode(name))) {
    const ids = await git.hashFiles(
      alike.map((name) => Buffer.concat([Buffer.from(git.prefix), name])),
    );
    const id = ids.join("\n") || "unreadable";
    if (entries.has(path)) entries.set(path, { ...entries.get(path)!, id });
  }
}

const CARRIAGE_RETURN = 13;

/** The id that git gives a file with these bytes. */
export function blobId(git: Git, bytes: Uint8Array): string {
  return blobHash(git, bytes.length).update(bytes).digest("hex");
}

function blobHash(git: Git, size: number): Hash {
  return createHash(git.objectFormat === "sha256" ? "sha256" : "sha1").update(`blob ${size}\0`);
}

const CHUNK = new Uint8Array(256 * 1024);

function hashOfFile(path: string, hash: Hash): string | undefined {
  return attempt(() => {
    const file = Deno.openSync(path);
    try {
      for (let size; (size = file.readSync(CHUNK));) hash.update(CHUNK.subarray(0, size));
    } finally {
      file.close();
    }
    return hash.digest("hex");
  });
}

function isOn(value: string): boolean {
  return !/^(false|no|off|0|)$/i.test(value);
}

function inspect(file: string): Deno.FileInfo | "absent" | "unreadable" {
  try {
    return Deno.lstatSync(file);
  } catch (error) {
    const { NotFound, NotADirectory } = Deno.errors;
    return error instanceof NotFound || error instanceof NotADirectory ? "absent" : "unreadable";
  }
}

function contentOf(file: string, info: Deno.FileInfo): Uint8Array | undefined {
  try {
    if (info.isSymlink) return Buffer.from(Deno.readLinkSync(file));
    return info.isFile ? Deno.readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}
