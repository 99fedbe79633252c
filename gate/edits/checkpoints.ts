/**
 * Remembers what the source files held at earlier moments of an agent's session, so that a hook can
 * tell this edit's work from what went before, whatever tool made it.
 *
 * The latest checkpoint has the files' stamps beside it. While those stand, git is asked only for
 * the old content of the files that moved. Without them, it is asked for the whole difference.
 * The gate's `Baseline` is kept apart on purpose: it trusts no such stamp, covers every kind of
 * file, and needs git, which a hook must do without.
 * @module
 */

import { attempt } from "@ripple/analysis/internal/error";
import { type Movement, movementSince, type Stamps } from "@ripple/analysis/internal/stamps";
import type { Checkout } from "../workspace/git/checkout.ts";
import type { Launcher } from "../workspace/launcher.ts";
import { nameFor, type Store } from "../workspace/state/store.ts";

/** A commit and the source files that differed from it, or without a commit the files themselves. */
export interface Checkpoint {
  readonly id: string;
  readonly commit: string | undefined;
  /** False where it knows only of `files`, and the rest must be taken to be as it is now. */
  readonly isWhole: boolean;
  /** Each path with the name of its saved content, or null where it was absent. */
  readonly files: readonly (readonly [path: string, content: string | null])[];
}

/** A file's bytes; undefined where it is absent, and null where they cannot be had. */
export type Content = Uint8Array | undefined | null;

/** One file at two moments. */
export interface FileStates {
  readonly path: string;
  readonly before: Content;
  readonly after: Content;
}

/** The way from a checkpoint to now. */
export interface Step {
  /** The source files that differ. */
  readonly changes: readonly FileStates[];
  /** Every watched file whose stamp moved, config too. Undefined where that is not known. */
  readonly touched?: readonly string[];
  /** Gives this moment's checkpoint. Of a large repository without git, it holds only `file`. */
  take(file?: string): Promise<Checkpoint>;
}

type Contents = readonly (readonly [string, Content])[];

/** Reading more files than this for every hook would take up its time. */
const MOST_COPIES = 500;
const STAMPS = "stamps";
/** A change to one of these may change how names resolve. */
const CONFIG = /\.(jsonc?|toml|ya?ml|cfg|ini)$/;

export class Checkpoints {
  readonly #contents: Store;
  #checkout: Promise<Checkout | undefined> | undefined;

  constructor(
    private readonly store: Store,
    private readonly root: string,
    private readonly launcher: Pick<Launcher, "git">,
    /** The endings of the files that a language server looks at, which are watched too. */
    private readonly served: readonly string[] = [],
  ) {
    this.#contents = store.within("contents");
  }

  /** Whether the stamps show that no watched file has changed since then. */
  async isCurrent(origin: Checkpoint): Promise<boolean> {
    return (await this.#movement(origin))?.touched.length === 0;
  }

  /** `known` gives the content that some files had at `origin`, which spares asking git. */
  async stepFrom(origin: Checkpoint, known: Contents = []): Promise<Step> {
    const movement = await this.#movement(origin);
    if (movement?.touched.length === 0) {
      return { changes: [], touched: [], take: () => Promise.resolve(origin) };
    }
    const changes = movement && await this.#changesIn(origin, movement, new Map(known));
    if (!changes) {
      // Stamps are taken before contents, so that an edit in between shows in the next look.
      const stamps = await this.#look();
      return { changes: await this.changesSince(origin), take: (file) => this.now(file, stamps) };
    }
    const contents = changes.map(({ path, after }) => [path, after] as const);
    const take = async () => this.#stamped(await this.amended(origin, contents), movement.stamps);
    return { changes, touched: movement.touched, take };
  }

  /** This moment. Of a large repository that git knows nothing of, only `file` is remembered. */
  async now(file?: string, looked?: Stamps): Promise<Checkpoint> {
    const stamps = looked ?? await this.#look();
    const commit = await this.head();
    const files = (await fileTools()).workTree(this.root);
    const all = commit
      ? (await this.#since(commit)).map(({ path }) => path)
      : await this.#sources();
    const isWhole = commit !== undefined || all.length <= MOST_COPIES;
    const paths = isWhole ? all : file ? [file] : [];
    const contents = paths.map((path) => [path, files.read(path)] as const);
    return this.#stamped(await this.amended({ commit, isWhole, files: [] }, contents), stamps);
  }

  /** A moment like another, at which these files held this content. */
  async amended(like: Omit<Checkpoint, "id">, contents: Contents): Promise<Checkpoint> {
    const files = new Map(like.files);
    for (const [path, bytes] of contents) files.set(path, bytes ? await this.save(bytes) : null);
    return { ...like, id: crypto.randomUUID(), files: [...files] };
  }

  /** Keeps some content, and gives its name. */
  async save(bytes: Uint8Array): Promise<string> {
    const name = await nameFor(bytes);
    if (this.#contents.age(name) === Infinity) this.#contents.writeBytes(name, bytes);
    return name;
  }

  saved(name: string | null): Content {
    return name ? this.#contents.readBytes(name) ?? null : undefined;
  }

  /** The source files that differ between then and now, without the help of stamps. */
  async changesSince({ commit, isWhole, files }: Checkpoint): Promise<FileStates[]> {
    const before = new Map<string, Content>();
    const links = new Set<string>();
    for (const pair of commit ? await this.#since(commit) : []) {
      if (pair.before?.mode === "symlink") links.add(pair.path);
      before.set(pair.path, pair.before && (pair.before.bytes ?? null));
    }
    for (const path of isWhole && !commit ? await this.#sources() : []) before.set(path, undefined);
    for (const [path, name] of files) {
      before.set(path, this.saved(name));
      links.delete(path);
    }
    return await this.#differing([...before].filter(([path]) => !links.has(path)));
  }

  /** The commit that is checked out. */
  async head(): Promise<string | undefined> {
    return await (await this.#git())?.git.head();
  }

  /** Those of the files that a commit holds. */
  async filesAt(commit: string, paths: readonly string[]): Promise<Map<string, Uint8Array>> {
    const { filesAt } = await import("../workspace/git/git.ts");
    return await filesAt(this.launcher, this.root, commit, paths);
  }

  async #movement(origin: Checkpoint): Promise<(Movement & { touched: string[] }) | undefined> {
    const kept = this.store.read<{ of: string; stamps: Stamps }>(STAMPS);
    if (!origin.isWhole || !kept || kept.of !== this.#stampsKey(origin)) return undefined;
    const movement = await movementSince(this.root, kept.stamps, this.#watchedAmong);
    const touched = [...movement.moved, ...movement.added];
    if (touched.length === 0 && movement.stamps !== kept.stamps) {
      this.#stamped(origin, movement.stamps);
    }
    return { ...movement, touched };
  }

  async #look(): Promise<Stamps> {
    return (await movementSince(this.root, undefined, this.#watchedAmong)).stamps;
  }

  /** Stamps that were taken of other kinds of file cannot tell what has changed. */
  #stampsKey({ id }: Checkpoint): string {
    return [id, ...this.served].join(" ");
  }

  #isServed(path: string): boolean {
    return this.served.some((ending) => path.endsWith(ending));
  }

  readonly #watchedAmong = async (listed: readonly string[]): Promise<string[]> => {
    const { languageOf, isDocument } = await fileTools();
    return listed.filter((path) =>
      languageOf(path) || isDocument(path) || CONFIG.test(path) || this.#isServed(path)
    );
  };

  #stamped(checkpoint: Checkpoint, stamps: Stamps): Checkpoint {
    if (checkpoint.isWhole) this.store.write(STAMPS, { of: this.#stampsKey(checkpoint), stamps });
    return checkpoint;
  }

  /** Undefined where git must be asked for more, as after a checkout, or in a submodule. */
  async #changesIn(
    { commit, files }: Checkpoint,
    { moved, added }: Movement,
    known: Map<string, Content>,
  ): Promise<FileStates[] | undefined> {
    const { languageOf, isDocument } = await fileTools();
    const counts = (path: string) =>
      languageOf(path) || this.#isServed(path) || (commit && isDocument(path));
    const paths = [...moved, ...added].filter(counts);
    const isLink = (path: string) =>
      attempt(() => Deno.lstatSync(`${this.root}/${path}`).isSymlink);
    if (paths.length + (commit ? files.length : 0) > MOST_COPIES || paths.some(isLink)) {
      return undefined;
    }
    const names = new Map(files);
    for (const path of added) known.set(path, undefined);
    for (const path of paths) if (names.has(path)) known.set(path, this.saved(names.get(path)!));
    const unknown = paths.filter((path) => !known.has(path));
    if (unknown.length > 0) {
      const committed = commit ? await this.filesAt(commit, unknown) : new Map();
      if (committed.size < unknown.length) return undefined;
      for (const [path, bytes] of committed) known.set(path, bytes);
    }
    return await this.#differing(paths.sort().map((path) => [path, known.get(path)]));
  }

  async #differing(earlier: Contents): Promise<FileStates[]> {
    const files = (await fileTools()).workTree(this.root);
    return earlier.map(([path, before]) => ({ path, before, after: files.read(path) }))
      .filter(({ before, after }) => !isSame(before, after));
  }

  async #sources(): Promise<string[]> {
    const { workTree, languageOf } = await fileTools();
    return workTree(this.root).list().paths.filter((path) =>
      languageOf(path) || this.#isServed(path)
    );
  }

  /** With git, templates and components count too, since removing one can break its users. */
  async #since(commit: string) {
    const { workTree, languageOf, isDocument } = await fileTools();
    const pairs = await (await this.#git())?.differences({ commit }, "worktree") ?? [];
    let listed: ReadonlySet<string> | undefined;
    return pairs.filter(({ path, before }) =>
      (languageOf(path) || isDocument(path) || this.#isServed(path)) &&
      (before || (listed ??= new Set(workTree(this.root).list().paths)).has(path))
    );
  }

  #git(): Promise<Checkout | undefined> {
    return this.#checkout ??= import("../workspace/git/checkout.ts").then(
      async ({ Checkout, Git }) => {
        const git = await Git.find(this.launcher, this.root);
        return git && new Checkout(git);
      },
    );
  }
}

export function isSame(a: Content, b: Content): boolean {
  if (!a || !b) return a === b;
  return a.length === b.length && a.every((byte, at) => byte === b[at]);
}

/** Loaded on demand, since a hook that finds no change needs none of it. */
export function fileTools() {
  return import("@ripple/analysis/internal/files");
}
