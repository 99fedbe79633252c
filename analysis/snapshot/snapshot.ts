/**
 * The only way to a repository's files. The work tree, the git index, a commit and an unsaved edit
 * all look the same from here.
 * @module
 */

/** One state of a repository. Paths are relative to its root, with `/`. */
export interface Snapshot {
  /** What it holds. The listing is taken once: a later state of the files is a new snapshot. */
  list(): Listing;
  /** A file's bytes, or undefined where it is absent, unreadable or leads out of the repository. */
  read(path: string): Uint8Array | undefined;
}

/** The files of a snapshot, and what was left out. */
export interface Listing {
  /** Every file, source or not, sorted by path. */
  readonly paths: readonly string[];
  /** The files and folders that were passed over. */
  readonly skipped: readonly Skipped[];
  /**
   * Text that differs whenever the file's content does, and costs less than reading it. Undefined
   * where nothing short of the content can be trusted.
   */
  stamp(path: string): string | undefined;
  /** A file's size in bytes, where that can be told without reading it. */
  size?(path: string): number | undefined;
  /** A file's first few thousand bytes, where those can be had without the rest. */
  head?(path: string): Uint8Array | undefined;
}

/** A path that was left out. */
export interface Skipped {
  /** The file or folder. */
  readonly path: string;
  /** Why, in a few words. */
  readonly reason: string;
}
