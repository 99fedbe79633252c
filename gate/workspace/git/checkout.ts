/**
 * Compares the states of a git repository, and offers each as a snapshot.
 * @module
 */

import { join } from "node:path";
import { overlay, type Snapshot } from "@ripple/analysis";
import {
  type Change,
  compareFiles,
  type FilePair,
  languageOf,
  memo,
  type Version,
} from "@ripple/analysis/internal";
import {
  commitEntries,
  type Entries,
  type Entry,
  indexEntries,
  type IndexEntry,
} from "./entries.ts";
import { Git, notFetched } from "./git.ts";
import { workEntries } from "./work_entries.ts";

export { Git };

/**
 * A commit (undefined for the nothing before the first), what a commit would now hold, or the
 * files on disk with the untracked ones.
 */
export type State = { readonly commit: string | undefined } | "index" | "worktree";

/** The work tree's change, and what it is measured from. */
export interface CurrentChange {
  readonly base: { readonly commit: string | undefined };
  readonly change: Change;
}

/** One look at a repository: each state is listed once, so take a new one after files change. */
export class Checkout {
  readonly #listings = new Map<string, Promise<Entries>>();
  readonly #differences = new Map<string, Promise<readonly FilePair[]>>();
  /** By id. Most states differ from each other in the same few files. */
  readonly #blobs = new Map<string, Uint8Array>();
  #index: Promise<ReadonlyMap<string, IndexEntry>> | undefined;

  constructor(readonly git: Git) {}

  /** The work tree against `HEAD`, or against its merge base with `ref`. */
  async currentChange(ref?: string): Promise<CurrentChange> {
    const base = await this.base(ref);
    return { base, change: await this.change(base, "worktree") };
  }

  /** `HEAD`, or its merge base with `ref`. */
  async base(ref?: string): Promise<CurrentChange["base"]> {
    return { commit: ref === undefined ? await this.git.head() : await this.git.mergeBase(ref) };
  }

  /** The files and units that differ between two states. */
  async change(from: State, to: State): Promise<Change> {
    return await compareFiles(await this.differences(from, to));
  }

  /** The paths that differ, sorted, with their content. Nothing is parsed. */
  differences(from: State, to: State): Promise<readonly FilePair[]> {
    const key = `${stateKey(from)} ${stateKey(to)}`;
    return memo(this.#differences, key, () => this.#findDifferences(from, to));
  }

  /** One path of a commit or of the index, if it is there. */
  async version(state: Exclude<State, "worktree">, path: string): Promise<Version | undefined> {
    const entry = (await this.#entries(state)).get(path);
    if (!entry) return undefined;
    const blobs = await this.#read([entry.id]);
    return { id: entry.id, mode: entry.mode, bytes: blobs.get(entry.id) };
  }

  /**
   * A state as a snapshot: the work tree's, with the files that differ laid over it. The rest keep
   * their stamps, so indexing it reads only those files.
   */
  async snapshot(state: State, workTree: Snapshot): Promise<Snapshot> {
    const pairs = await this.differences(state, "worktree");
    if (pairs.length === 0) return workTree;
    const content = (version: Version | undefined) =>
      version?.mode === "symlink" ? undefined : version?.bytes;
    return overlay(workTree, new Map(pairs.map(({ path, before }) => [path, content(before)])));
  }

  async #findDifferences(from: State, to: State): Promise<readonly FilePair[]> {
    const [before, after] = await Promise.all([this.#entries(from), this.#entries(to)]);
    const paths = [...new Set([...before.keys(), ...after.keys()])];
    const differing = paths.filter((path) => !isSame(before.get(path), after.get(path)));
    const blobs = await this.#read(
      differing.flatMap((path) => [before.get(path), after.get(path)])
        .flatMap((entry) => entry && !entry.bytes && entry.mode !== "submodule" ? [entry.id] : []),
    );
    const version = (entry: Entry | undefined) =>
      entry && { id: entry.id, mode: entry.mode, bytes: entry.bytes ?? blobs.get(entry.id) };
    const pairs = differing.map((path): FilePair => ({
      path,
      before: version(before.get(path)),
      after: version(after.get(path)),
    }));
    const isLost = (version: Version | undefined, state: State) =>
      state !== "worktree" && version && !version.bytes && /^[0-9a-f]+$/.test(version.id);
    const lost = pairs.find(({ path, before, after }) =>
      languageOf(path) && (isLost(before, from) || isLost(after, to))
    );
    if (lost && (await this.git.settings("^remote\\..*\\.promisor$")).size > 0) {
      throw notFetched(lost.path, typeof from === "object" && from.commit || "HEAD");
    }
    for (const [path, entry] of before) {
      if (to !== "worktree" || entry.mode !== "submodule") continue;
      if (after.get(path)?.mode === "submodule") pairs.push(...await this.#inside(path, entry.id));
    }
    return pairs.sort((a, b) => a.path < b.path ? -1 : 1);
  }

  async #read(ids: readonly string[]): Promise<ReadonlyMap<string, Uint8Array>> {
    const found = await this.git.blobs(ids.filter((id) => !this.#blobs.has(id)));
    for (const [id, bytes] of found) this.#blobs.set(id, bytes);
    return this.#blobs;
  }

  /** How a submodule's files differ from the commit recorded for it. */
  async #inside(path: string, recorded: string): Promise<FilePair[]> {
    const inner = await Git.find(this.git.launcher, join(this.git.root, path));
    if (!inner || inner.gitDir === this.git.gitDir) return [];
    const commit = await inner.findCommit(recorded) ?? await inner.head();
    const pairs = await new Checkout(inner).differences({ commit }, "worktree");
    return pairs.map((pair) => ({ ...pair, path: `${path}/${pair.path}` }));
  }

  #entries(state: State): Promise<Entries> {
    return memo(this.#listings, stateKey(state), () => this.#list(state));
  }

  async #list(state: State): Promise<Entries> {
    if (typeof state === "object") {
      return state.commit === undefined ? new Map() : await commitEntries(this.git, state.commit);
    }
    const index = await (this.#index ??= indexEntries(this.git));
    if (state === "worktree") return await workEntries(this.git, index);
    return new Map([...index].filter(([, entry]) => !entry.intentToAdd));
  }
}

function stateKey(state: State): string {
  return typeof state === "object" ? `commit:${state.commit ?? ""}` : state;
}

function isSame(before: Entry | undefined, after: Entry | undefined): boolean {
  return before?.id === after?.id && before?.mode === after?.mode;
}
