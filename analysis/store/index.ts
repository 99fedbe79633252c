/**
 * What the solver knows of a repository: the facts of each source file, loaded when asked for, and
 * enough about all of them to know which to ask for.
 * @module
 */

import type { DefinitionFact, FileFacts } from "../collect/facts.ts";
import type { ProjectFiles } from "../languages/module_resolver.ts";
import type { Skipped, Snapshot } from "../snapshot/snapshot.ts";
import type { Shelf } from "./shelf.ts";

/** The index of one snapshot. It never changes; a refresh gives a new one. */
export interface Index extends ProjectFiles {
  readonly snapshot: Snapshot;
  readonly report: IndexReport;
  /** Those of `report.skipped` that may hold the repository's own code, and so hide a call. */
  readonly blindSpots: readonly Skipped[];
  /** What earlier states of the repository left for this one. Absent where nothing is kept. */
  readonly shelf?: Shelf;
  /** Whether it is one of `files`. */
  isIndexed(path: string): boolean;
  /** The facts of one of `files`. */
  facts(path: string): FileFacts;
  /** Only the `definitions` of those facts, which are not kept: for one look over many files. */
  definitions(path: string): readonly DefinitionFact[];
  /** Runs `work` on the same index, but frees the facts afterwards that only `work` asked for. */
  inPassing(work: (index: Index) => void): void;
  /** The text files, source or not, that may hold this as a whole word, sorted. Never too few. */
  filesSpelling(word: string): readonly string[];
  /** The text files that `filesSpelling` could not read. */
  unreadableTexts(): readonly string[];
}

/** What building an index found. */
export interface IndexReport {
  /** How many source files it holds. */
  readonly files: number;
  /** How many of them were parsed in this run. */
  readonly parsed: number;
  /** How many symbols they define. */
  readonly symbols: number;
  /** What was left out. */
  readonly skipped: readonly Skipped[];
  /** Where code did not parse. */
  readonly parse_errors: readonly { readonly file: string; readonly line: number }[];
  /** Anything else that could make an answer wrong. */
  readonly warnings: readonly string[];
}
