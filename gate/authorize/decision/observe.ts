/**
 * Gathers the facts of a change from git and the graph, and judges none of them. A graph is built
 * only where the change could break something or may hold tests, so that most looks stay quick.
 * @module
 */

import { overlay } from "@ripple/analysis";
import type { Break } from "@ripple/analysis/internal/edits";
import {
  type Change,
  compareFiles,
  type Expectation,
  type FileChange,
  type FilePair,
  type Graph,
  isLostDocument,
  languageOf,
  testChangesIn,
  type UnitChange,
  type Weakening,
} from "@ripple/analysis/internal";
import { settle, type Unsettled } from "../../check/types/settle.ts";
import type { GateContext } from "../../workspace/context.ts";
import type { Checkout, Git, State } from "../../workspace/git/checkout.ts";
import { unknownFilters } from "../../workspace/git/conversions.ts";
import {
  against,
  type Baseline,
  differences,
  versionKey,
  workSince,
} from "../../workspace/state/baseline.ts";
import { changedOutsideRoot, stampsOutsideRoot } from "../../workspace/state/outside_root.ts";
import { watchedIgnored } from "../../workspace/state/ignored.ts";
import { digest } from "../../workspace/state/vault.ts";
import type { IntentStart } from "../intent/start.ts";

/** `staged` is what a commit would hold. `changed` is commits, index, work tree and new files. */
export type Scope = "staged" | "changed";

/** What a change is, and what it does to tests and callers. */
export interface Examined {
  readonly change: Change;
  /** Those of its files from which a runner collects tests. */
  readonly testFiles: ReadonlySet<string>;
  /** The graphs of its two states, which are built when first asked for. */
  readonly graphs: () => Promise<Graphs>;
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

export interface Observation extends Examined {
  readonly scope: Scope;
  /** Where the root is a folder of git's work tree: that folder, beyond which nothing is judged. */
  readonly folder?: string;
  /** The files beyond it that changed, from the top of the work tree. */
  readonly beyond?: readonly string[];
  readonly base: string | undefined;
  /** Edits that the index or the last commit holds, and the work tree no longer shows. */
  readonly buried: readonly (FileChange & { readonly place: "the index" | "a commit" })[];
  /** Files that were modified or untracked before the plan. Those edits are not judged. */
  readonly preexisting: readonly string[];
  /** Files that were modified before the plan, whether or not they have changed since. */
  readonly dirtyAtStart: ReadonlySet<string>;
  /** In the `staged` scope, the changed files that the commit would not hold as they are. */
  readonly unstaged: readonly string[];
  /** Unstaged files that git would pass through a filter, with its name. They may be unchanged. */
  readonly filtered: ReadonlyMap<string, string>;
  /** What evidence must carry to hold for this content. */
  readonly fingerprints: readonly string[];
}

/** Looks at what has happened since `start`; or since `earlier`, a commit before it. */
export async function observe(
  context: GateContext,
  checkout: Checkout,
  start: IntentStart,
  scope: Scope,
  earlier?: string,
): Promise<Observation> {
  const from = { ...start, commit: earlier ?? start.commit };
  const [work, tested] = await Promise.all([workSince(checkout, from), workSince(checkout, start)]);
  const ignored = new Set((await watchedIgnored(checkout)).map(({ path }) => path));
  const staged = scope === "staged" ? await stagedSince(checkout, from) : undefined;
  const state = staged ? "index" : "worktree";
  const unstaged = staged
    ? (await differences(checkout, "index", "worktree")).map(({ path }) => path)
      .filter((path) => !work.untouched.includes(path))
    : [];
  // Tests run on the work tree, so they speak for the index only where it holds the same.
  const isAsTested = !staged?.some(({ path }) => unstaged.includes(path));
  const editedAgain = work.pairs.filter(({ path, after }) => after && start.files.has(path))
    .map(({ path }) => path);
  const examined = await examine(context, checkout, staged ?? work.pairs, state);
  return {
    ...examined,
    unchecked: await settle(examined.unchecked, context, checkout, from.commit, state),
    scope,
    folder: checkout.git.prefix,
    beyond: changedOutsideRoot(start.beyond, await stampsOutsideRoot(checkout.git, from.commit)),
    base: from.commit,
    buried: staged ? [] : await buriedEdits(checkout, from),
    preexisting: [...work.untouched, ...editedAgain].filter((path) =>
      !start.pulled.has(path) && !ignored.has(path)
    ),
    dirtyAtStart: new Set(start.files.keys()),
    unstaged,
    filtered: staged ? new Map() : await filteredAmong(checkout, work.pairs),
    fingerprints: [
      ...isAsTested ? [fingerprintOf(start, tested.pairs)] : [],
      ...staged ? [fingerprintOf(start, staged)] : [],
    ],
  };
}

/** Stands for a state's whole content. Staging or committing does not alter it. */
export function fingerprintOf({ commit }: Baseline, pairs: readonly FilePair[]): string {
  return digest([commit, pairs.map(({ path, after }) => `${path} ${versionKey(after)}`).sort()]);
}

/** Parses the files that differ, whose later versions are those of `state`. */
export async function examine(
  context: GateContext,
  checkout: Checkout,
  pairs: readonly FilePair[],
  state: State,
): Promise<Examined> {
  const change = await compareFiles(pairs);
  const suspects = change.files.filter(mayHoldTests);
  const canBreak = mayBreak(change);
  let opened: Promise<Graphs> | undefined;
  const graphs = () => opened ??= graphsOf(context, checkout, pairs, state);
  const nothing = {
    change,
    graphs,
    testFiles: new Set<string>(),
    weakenings: [],
    expectations: [],
    breaks: [],
    doubtful: [],
  };
  if (suspects.length === 0 && !canBreak) return nothing;

  const { before, after } = await graphs();
  const { isTestFile, testIdsIn } = await import("@ripple/analysis/internal/query");
  const testFiles = new Set(
    suspects.filter(({ path, before }) =>
      before ? isTestFile(after, path) : testIdsIn(after, path).length > 0
    ).map(({ path }) => path),
  );
  const tested = suspects.filter((file) => file.before && isTestFile(before, file.oldPath));
  const { weakenings, expectations } = await testChangesIn(tested, change);
  const dropped = tested.filter(({ status, path }) => status === "renamed" && !testFiles.has(path))
    .map(({ units }): Weakening => ({ unit: units[0].before!, how: "was removed" }));
  const broken = canBreak ? await breaksOf(before, after, change, checkout.git) : {};
  return {
    ...nothing,
    testFiles,
    weakenings: [...dropped, ...weakenings],
    expectations,
    ...broken,
  };
}

/** Whether a change is of a kind that can break a user. */
export function mayBreak({ files }: Change): boolean {
  return files.some(isLostDocument) ||
    files.some((file) =>
      file.status !== "added" && languageOf(file.oldPath) &&
      (file.doubt || file.status !== "changed" || file.units.some(mayBreakUsers) ||
        file.members.some(({ status }) => status !== "added"))
    );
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
    units.map(({ before, after }) => before ?? after!)
      .some(({ kind, name }) => kind === "test" || /(^|\.)test/i.test(name))
  );
}

/** An edit inside a function's body breaks no caller, except in a constructor, which makes fields. */
function mayBreakUsers({ status, aspects, before }: UnitChange): boolean {
  if (status !== "changed") return true;
  const { kind, name, path } = before!;
  const isFunction = kind === "function" || kind === "method" || kind === "test";
  const isConstructor = languageOf(path)?.constructorNames.includes(name.split(".").at(-1)!);
  return !isFunction || isConstructor ||
    aspects.some((aspect) => aspect === "signature" || aspect === "decorators");
}

async function breaksOf(before: Graph, after: Graph, change: Change, git: Git) {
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

async function filteredAmong(checkout: Checkout, pairs: readonly FilePair[]) {
  const changed = new Set(pairs.map(({ path }) => path));
  const unstaged = (await differences(checkout, "index", "worktree"))
    .filter(({ path, before, after }) => before && after && changed.has(path));
  return await unknownFilters(checkout.git, unstaged.map(({ path }) => path));
}

/** Edits from before the plan are not approved, so they count once this commit would bring them. */
async function stagedSince(checkout: Checkout, start: IntentStart): Promise<FilePair[]> {
  const found = await differences(checkout, start, "index");
  const inThisCommit = await differences(checkout, { commit: start.head }, "index");
  const brought = new Set(inThisCommit.map(({ path }) => path)).difference(start.pulled);
  return [
    ...found.filter(({ path }) => brought.has(path)),
    ...against(start, found.filter(({ path }) => !brought.has(path))).pairs,
  ];
}

async function buriedEdits(checkout: Checkout, start: IntentStart): Promise<Observation["buried"]> {
  const work = await differences(checkout, start, "worktree");
  const seen = new Set([
    ...work.map(({ path, after }) => `${path} ${versionKey(after)}`),
    ...[...start.staged].map(([path, key]) => `${path} ${key}`),
  ]);
  const buried = [];
  const states = [["the index", "index"], ["a commit", { commit: start.head }]] as const;
  for (const [place, state] of states) {
    const { pairs } = against(start, await differences(checkout, start, state));
    const unseen = pairs.filter(({ path, after }) => !seen.has(`${path} ${versionKey(after)}`));
    for (const { path, after } of unseen) seen.add(`${path} ${versionKey(after)}`);
    buried.push(...(await compareFiles(unseen)).files.map((file) => ({ ...file, place })));
  }
  return buried;
}
