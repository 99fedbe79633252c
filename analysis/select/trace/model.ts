/**
 * A trace: what tests really ran, and the files as they were then.
 * @module
 */

/** The recordings of one work tree, the newest first. The first that holds a test speaks for it. */
export type Trace = readonly Recording[];

/** One traced run. A function is a position in `functions`. */
export interface Recording {
  /** Each as `path::Qualified.name`. A file's top level has an empty name. */
  readonly functions: readonly string[];
  /** By test id, then by the `[parameters]` of each case, or "". Null where it is not known. A JavaScript file stands for all its tests, and a Python file for those that it generates. */
  readonly tests: Readonly<Record<string, Readonly<Record<string, readonly number[] | null>>>>;
  /**
   * Where test files shared their modules, as vitest's do without isolation, `tests` also holds what
   * earlier files ran, since a result may have been kept. This is the part that each ran itself.
   */
  readonly own?: Readonly<Record<string, readonly number[]>>;
  /** By file, what ran while it loaded. */
  readonly loading: Readonly<Record<string, readonly number[]>>;
  /** What ran outside every test and every import, as pytest's hooks do. */
  readonly session: readonly number[];
  /** What ran in fixtures that outlive a test. It also counts for each test that uses them. */
  readonly shared: readonly number[];
  /** The files that a library opened, and may have kept. Absent where opening was not watched. */
  readonly opened?: readonly string[];
  /** Files that were loaded before the tracer started. */
  readonly preloaded: readonly string[];
  /** The line counts from the caller's first; it is -1 where outside code stood between the two. */
  readonly calls: readonly (readonly [caller: number, line: number, callee: number])[];
  /** Every file of the repository at the time. */
  readonly files: Readonly<Record<string, RecordedFile>>;
}

/** One file, as a recording saw it. */
export interface RecordedFile {
  readonly hash: string;
  /** While the listing gives the same stamp, the file need not be read. */
  readonly stamp?: string;
  /** Kept for source, so that a later change can be told unit by unit. */
  readonly text?: string;
}

/** What the tracer wrote in one process. A piece of code is a position in `code`. */
export interface RawTrace {
  /** Each as its path from the repository's root, its first line and its name. */
  readonly code: readonly (readonly [path: string, line: number, name: string])[];
  /** By test id, for every case that was collected. Null where it did not run to its end. */
  readonly tests: Readonly<Record<string, readonly number[] | null>>;
  readonly loading: Readonly<Record<string, readonly number[]>>;
  readonly session: readonly number[];
  readonly shared: readonly number[];
  readonly preloaded: readonly string[];
  readonly opened?: readonly string[] | null;
  /** The line is the file's own, or -1. */
  readonly calls: readonly (readonly [caller: number, line: number, callee: number])[];
}

/** What V8 counted while one test file ran. */
export interface ScriptTrace {
  readonly test: string;
  /** By loaded file, then by name: how many functions have it, or 0 where one of them ran. */
  readonly scripts: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** The same without what earlier test files ran, where `scripts` holds that too. */
  readonly own?: ScriptTrace["scripts"];
}

/** In place of a function's name, for the build output of the package in a folder. */
export const BUILD = "<build>";

/** In place of a function's name, for a template or data file that was read. */
export const FILE = "<file>";

/** How a recording names a symbol. */
export function keyOf(path: string, qualifiedName: string): string {
  return `${path}::${qualifiedName}`;
}

/** The path and the qualified name in a key. */
export function partsOf(key: string): [path: string, qualifiedName: string] {
  const at = key.lastIndexOf("::");
  return [key.slice(0, at), key.slice(at + 2)];
}

/** The calls that traced tests made directly. They outlive the recordings that they came from. */
export interface Observed {
  /** Each function's key, and a checksum of its text at the time. */
  readonly ends: readonly (readonly [key: string, checksum: number])[];
  /** A function is a position in `ends`. The line counts from the caller's first. */
  readonly calls: readonly (readonly [caller: number, line: number, callee: number])[];
}
