/**
 * Works out what a change does to tests and to the code that uses it. It judges nothing, and knows
 * of no plan, so the gate and CI share it.
 * @module
 */

import { overlay } from "@ripple/analysis";
import type { Break } from "@ripple/analysis/internal/edits";
import {
  type Change,
  type CodeSymbol,
  compareFiles,
  type Expectation,
  type FileChange,
  type FilePair,
  type Graph,
  languageOf,
  leadsImports,
  testChangesIn,
  type Unit,
  type Weakening,
} from "@ripple/analysis/internal";
import type { Unsettled } from "../../check/types/settle.ts";
import type { GateContext } from "../../workspace/context.ts";
import type { Checkout, Git, State } from "../../workspace/git/checkout.ts";
import { unitOf } from "./boundary.ts";

/** A change, unit by unit. */
export interface ParsedChange {
  readonly change: Change;
  /** Those of its files from which a runner collects tests. */
  readonly testFiles: ReadonlySet<string>;
  /** The graphs of its two states, which are built when first asked for. */
  readonly graphs: () => Promise<Graphs>;
}

/** A change, and what it does to tests and callers. */
export interface Examined extends ParsedChange {
  readonly weakenings: readonly Weakening[];
  readonly expectations: readonly Expectation[];
  readonly breaks: readonly PlacedBreak[];
  readonly doubtful: readonly PlacedBreak[];
  readonly unchecked?: readonly Unsettled[];
}

export interface Graphs {
  readonly before: Graph;
  readonly after: Graph;
}

/** A break, with the name in its file of the symbol that a repair has to edit. */
export interface PlacedBreak extends Break {
  readonly holder: string;
  /** The changed symbol, as `path::Qualified.name`. */
  readonly cause: string;
}

/** Parses the files that differ, whose later versions are those of `state`. */
export async function parseChange(
  context: GateContext,
  checkout: Checkout,
  pairs: readonly FilePair[],
  state: State,
): Promise<ParsedChange> {
  const change = await compareFiles(pairs);
  let opened: Promise<Graphs> | undefined;
  const graphs = () => opened ??= graphsOf(context, checkout, pairs, state);
  const candidates = change.files.filter(mayHoldTests);
  if (candidates.length === 0) return { change, graphs, testFiles: new Set() };
  const { after } = await graphs();
  const { isTestFile, testIdsIn } = await import("@ripple/analysis/internal/query");
  const testFiles = candidates.filter(({ path, before }) =>
    before ? isTestFile(after, path) : testIdsIn(after, path).length > 0
  );
  return { change, graphs, testFiles: new Set(testFiles.map(({ path }) => path)) };
}

/** As `parseChange`, and also finds the tests that prove less and the places that broke. */
export async function examine(
  context: GateContext,
  checkout: Checkout,
  pairs: readonly FilePair[],
  state: State,
): Promise<Examined> {
  const parsed = await parseChange(context, checkout, pairs, state);
  const { change, graphs } = parsed;
  const broken = change.files.some(mayBreak)
    ? await breaksOf(await graphs(), change, checkout.git)
    : { breaks: [], doubtful: [] };
  return { ...parsed, ...await testChangesOf(parsed), ...broken };
}

/**
 * Any edit to code may: a function's body can return a longer tuple, or mount routes under another
 * prefix. So may the loss of any file, such as a stylesheet that is imported, and a new alias.
 */
function mayBreak({ path, status, formatOnly }: FileChange): boolean {
  if (status === "removed" || status === "renamed") return true;
  return !formatOnly && (languageOf(path) !== undefined || leadsImports(path));
}

async function testChangesOf({ change, graphs, testFiles }: ParsedChange) {
  const candidates = change.files.filter((file) => file.before && mayHoldTests(file));
  if (candidates.length === 0) return { weakenings: [], expectations: [] };
  const { before } = await graphs();
  const { isTestFile } = await import("@ripple/analysis/internal/query");
  const tested = candidates.filter(({ oldPath }) => isTestFile(before, oldPath));
  const { weakenings, expectations } = await testChangesIn(tested, change);
  const dropped = tested.filter(({ status, path }) => status === "renamed" && !testFiles.has(path))
    .map(({ units }): Weakening => ({ unit: units[0].before!, how: "was removed" }));
  return { weakenings: [...dropped, ...weakenings], expectations };
}

/** A unit's symbol, found by name, since the graph may be of another state than the unit. */
export function symbolOf(graph: Graph, { path, name }: Unit): CodeSymbol | undefined {
  if (!graph.index.isIndexed(path)) return undefined;
  return graph.symbolsIn(path).find(({ qualifiedName }) => qualifiedName === name);
}

async function graphsOf(
  { repository }: GateContext,
  checkout: Checkout,
  pairs: readonly FilePair[],
  state: State,
): Promise<Graphs> {
  const current = await repository.graph();
  const snapshot = await checkout.snapshot(state, current.index.snapshot);
  const after = snapshot === current.index.snapshot ? current : await repository.graph(snapshot);
  const earlier = new Map(pairs.map(({ path, before }) => [path, before?.bytes]));
  return { before: await repository.graph(overlay(snapshot, earlier)), after };
}

/** Only names and parsed units are looked at. The runner's own rules then have the last word. */
export function mayHoldTests({ path, oldPath, units }: FileChange): boolean {
  return languageOf(oldPath) !== undefined && (
    /test|spec/i.test(`${path} ${oldPath}`) ||
    units.map(unitOf)
      .some(({ kind, name }) => kind === "test" || /(^|\.)test/i.test(name))
  );
}

async function breaksOf({ before, after }: Graphs, change: Change, git: Git) {
  const { findBreaks } = await import("@ripple/analysis/internal/edits");
  const causes = new Map(
    change.files.filter(({ oldPath }) => before.index.files.includes(oldPath))
      .flatMap(({ oldPath }) => [...before.symbolsIn(oldPath), ...before.inlineMembersIn(oldPath)])
      .map((
        { id, path, qualifiedName },
      ) => [id, qualifiedName ? `${path}::${qualifiedName}` : path]),
  );
  const symbolsIn = (path: string) => after.index.isIndexed(path) ? after.symbolsIn(path) : [];
  const placed = (found: Break): PlacedBreak => ({
    ...found,
    cause: causes.get(found.symbol) ?? found.symbol,
    holder: symbolsIn(found.file).find(({ id }) => id === found.within)?.qualifiedName ?? "",
  });
  const { breaks, doubtful, unchecked } = findBreaks(before, after, change);
  // The graph does not read the ignore rules above its root, nor the user's own. No commit holds
  // such a file, so it is only listed.
  const ignored = await git.ignoredAmong([...breaks, ...doubtful].map(({ file }) => file));
  const isSeen = ({ file }: Break) => !ignored.has(file);
  const unseen = [...breaks, ...doubtful].filter((place) => !isSeen(place))
    .map((place) => ({ ...place, likely: undefined }));
  return {
    breaks: breaks.filter(isSeen).map(placed),
    doubtful: [...doubtful.filter(isSeen), ...unseen].map(placed),
    unchecked,
  };
}
