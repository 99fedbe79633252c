/**
 * Remembers what the source files held at earlier moments of an agent's session, so that a hook can
 * tell this edit's work from what went before, whatever tool made it.
 * @module
 */

import { type FilePair, languageOf, type Version, versionOf } from "@ripple/analysis/internal";
import type { Snapshot } from "@ripple/analysis";
import type { Checkout } from "../git/checkout.ts";
import { nameFor, type Store } from "./store.ts";

/** A commit, and the source files that differed from it. Without a commit, the rest is as it is now. */
export interface Checkpoint {
  readonly commit: string | undefined;
  /** Each path with the name of its saved content, or null where it was absent. */
  readonly files: readonly (readonly [path: string, content: string | null])[];
}

export class Checkpoints {
  constructor(
    private readonly contents: Store,
    private readonly checkout: Checkout | undefined,
    private readonly workTree: Snapshot,
  ) {}

  /** This moment. Where git knows nothing of the repository, only `file` is remembered. */
  async now(file?: string): Promise<Checkpoint> {
    const commit = await this.checkout?.git.head();
    const paths = commit ? (await this.#since(commit)).map(({ path }) => path) : file ? [file] : [];
    return await this.of(commit, paths.map((path) => [path, this.workTree.read(path)]));
  }

  /** The moment at which these files held this content. */
  async of(
    commit: string | undefined,
    contents: readonly (readonly [string, Uint8Array | undefined])[],
  ): Promise<Checkpoint> {
    const files: [string, string | null][] = [];
    for (const [path, bytes] of contents) {
      const name = bytes ? await nameFor(bytes) : null;
      if (name && this.contents.age(name) === Infinity) this.contents.writeBytes(name, bytes!);
      files.push([path, name]);
    }
    return { commit, files };
  }

  /** The source files that differ between then and now. */
  async changesSince({ commit, files }: Checkpoint): Promise<FilePair[]> {
    const before = new Map<string, Version | undefined>();
    for (const pair of commit && this.checkout ? await this.#since(commit) : []) {
      before.set(pair.path, pair.before);
    }
    for (const [path, name] of files) {
      before.set(path, name ? versionOf(this.contents.readBytes(name)) : undefined);
    }
    return [...before].flatMap(([path, was]) => {
      const bytes = this.workTree.read(path);
      const pair = { path, before: was && versionOf(was.bytes), after: bytes && versionOf(bytes) };
      return pair.before?.id === pair.after?.id || was?.mode === "symlink" ? [] : pair;
    });
  }

  async #since(commit: string): Promise<FilePair[]> {
    const pairs = await this.checkout!.differences({ commit }, "worktree");
    const listed = new Set(this.workTree.list().paths);
    return pairs.filter(({ path, before }) => languageOf(path) && (before || listed.has(path)));
  }
}
