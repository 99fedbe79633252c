/**
 * Gathers what has happened since a plan was saved, in commits, the index and the work tree. It
 * judges none of it.
 * @module
 */

import { compareFiles, type FileChange, type FilePair } from "@ripple/analysis/internal";
import { faultyFiles } from "../../check/types/record.ts";
import { settle } from "../../check/types/settle.ts";
import type { GateContext } from "../../workspace/context.ts";
import type { Checkout } from "../../workspace/git/checkout.ts";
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
import { examine, type Examined } from "./examine.ts";

/** `staged` is what a commit would hold. `changed` is commits, index, work tree and new files. */
export type Scope = "staged" | "changed";

export interface Observation extends Examined {
  readonly scope: Scope;
  /** The files in which the project's type checker last found errors that the change added. */
  readonly mistyped?: readonly string[];
  /** Where the root is a folder of git's work tree: that folder, beyond which nothing is judged. */
  readonly folder?: string;
  /** The files beyond it that changed, from the top of the work tree. */
  readonly beyond?: readonly string[];
  readonly base: string | undefined;
  /** Edits that the index or the last commit holds, and the work tree no longer shows. */
  readonly hiddenEdits: readonly (FileChange & { readonly place: "the index" | "a commit" })[];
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
  const isStaged = (path: string) => staged?.some((pair) => pair.path === path);
  const unstaged = staged
    ? (await differences(checkout, "index", "worktree")).map(({ path }) => path)
      .filter((path) => !work.untouched.includes(path) || isStaged(path))
    : [];
  // Tests run on the work tree, so they speak for the index only where it holds the same.
  const isAsTested = !unstaged.some(isStaged);
  const editedAgain = work.pairs.filter(({ path, after }) => after && start.files.has(path))
    .map(({ path }) => path);
  const examined = await examine(context, checkout, staged ?? work.pairs, state);
  return {
    ...examined,
    unchecked: await settle(examined.unchecked, context, checkout, from.commit, state),
    mistyped: faultyFiles(context, from.commit, staged ?? work.pairs),
    scope,
    folder: checkout.git.prefix,
    beyond: changedOutsideRoot(start.beyond, await stampsOutsideRoot(checkout.git, from.commit)),
    base: from.commit,
    hiddenEdits: staged ? [] : await editsHiddenByWorkTree(checkout, from),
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

async function editsHiddenByWorkTree(
  checkout: Checkout,
  start: IntentStart,
): Promise<Observation["hiddenEdits"]> {
  const work = await differences(checkout, start, "worktree");
  const seen = new Set([
    ...work.map(({ path, after }) => `${path} ${versionKey(after)}`),
    ...[...start.staged].map(([path, key]) => `${path} ${key}`),
  ]);
  const hiddenEdits = [];
  const states = [["the index", "index"], ["a commit", { commit: start.head }]] as const;
  for (const [place, state] of states) {
    const { pairs } = against(start, await differences(checkout, start, state));
    const unseen = pairs.filter(({ path, after }) => !seen.has(`${path} ${versionKey(after)}`));
    for (const { path, after } of unseen) seen.add(`${path} ${versionKey(after)}`);
    hiddenEdits.push(...(await compareFiles(unseen)).files.map((file) => ({ ...file, place })));
  }
  return hiddenEdits;
}
