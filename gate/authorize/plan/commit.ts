/**
 * Keeps the gate's records right around a commit: the plan file goes in, and working state stays
 * out. It writes files, and says what to do to the index, which a Worker may not change.
 * @module
 */

import type { GateContext } from "../../workspace/context.ts";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { differences } from "../../workspace/state/baseline.ts";
import { isWorkingState } from "../../workspace/state/files.ts";
import { recordHistory } from "../history/history.ts";
import type { Intent } from "../intent/intent.ts";
import { planFilePath, removePlanFile, writePlanFile } from "../intent/plan_file.ts";
import { IntentStore } from "../intent/store.ts";
import { archiveIfDone } from "./close.ts";

/** Paths from the root. */
export interface IndexUpdate {
  readonly stage: readonly string[];
  /** These leave the index, and stay on disk if they are there. */
  readonly unstage: readonly string[];
}

/** For a commit that the gate lets through. */
export async function prepareCommit(
  context: GateContext,
  checkout: Checkout,
): Promise<IndexUpdate> {
  const { git } = checkout;
  const store = new IntentStore(context);
  const unstage: string[] = [];
  // A plan's file follows a switch of branches for as long as it is untracked.
  for (const intent of store.waiting()) {
    const path = planFilePath(intent);
    if (await isInAny(git, ["HEAD", "MERGE_HEAD", `refs/heads/${intent.branch}`], path)) continue;
    removePlanFile(context.root, intent);
    unstage.push(path);
  }
  const intents = store.bound().map(({ binding }) => binding);
  // Git refuses an empty commit only after this hook, so adding a file would make it go through.
  const isEmpty = async () =>
    (await checkout.differences(await checkout.base(), "index")).length === 0;
  if (intents.length === 0 || await isEmpty()) return { stage: [], unstage };
  const stage: string[] = [];
  for (const intent of intents) {
    const path = planFilePath(intent);
    writePlanFile(context, intent);
    if (!await git.ignores(path)) stage.push(path);
  }
  return { stage, unstage: [...unstage, ...await trackedState(git, intents)] };
}

/**
 * A plan of another branch whose edits were carried here: the commit changes its files, and its
 * work is neither stashed nor committed where it belongs.
 */
export async function carriedPlan(context: GateContext, git: Git): Promise<Intent | undefined> {
  const store = new IntentStore(context);
  const checkout = new Checkout(git);
  for (const intent of store.waiting()) {
    const { branch, baseCommit, createdAt, editableFiles } = intent;
    const tip = await git.findCommit(`refs/heads/${branch}`);
    if (tip !== baseCommit || store.branches.hasStash(branch!, new Date(createdAt))) continue;
    const staged = await differences(checkout, await checkout.base(), "index");
    if (staged.some(({ path }) => editableFiles.includes(path))) return intent;
  }
}

/** What the post-commit hook does. Gives what to tell. */
export async function afterCommit(
  _: object,
  context: GateContext,
): Promise<{ notes: string[]; index: IndexUpdate }> {
  const checkout = new Checkout(await Git.open(context.launcher, context.root));
  const { git } = checkout;
  const slots = new IntentStore(context).bound().filter(({ state }) => state === "active");
  const intents = slots.map(({ binding }) => binding);
  // `git commit FILE` commits from an index of its own, so the real one lacks what the hook did.
  const index = { stage: [] as string[], unstage: [] as string[] };
  for (const path of intents.map(planFilePath)) {
    if (await git.fileAt("HEAD", path)) index.stage.push(path);
  }
  for (const path of intents.length > 0 ? await trackedState(git, intents) : []) {
    if (!await git.fileAt("HEAD", path)) index.unstage.push(path);
  }
  const notes: string[] = [];
  for (const slot of slots) notes.push(await archiveIfDone(slot, checkout, context));
  if (slots.length > 0) await recordHistory(context, checkout);
  return { notes, index };
}

/** Release 0.1.0 had working state committed. The records of its ended plans never change, and stay. */
async function trackedState(git: Git, intents: readonly Intent[]): Promise<string[]> {
  const isEnded = (path: string) =>
    /^\.ripple\/(intents\/archive|approvals)\//.test(path) &&
    !intents.some(({ id }) => path.includes(id));
  return (await git.records(["ls-files", "-z", "--", ".ripple"]))
    .filter((path) => isWorkingState(path) && !isEnded(path));
}

async function isInAny(git: Git, refs: readonly string[], path: string): Promise<boolean> {
  for (const ref of refs) if (await git.findCommit(ref) && await git.fileAt(ref, path)) return true;
  return false;
}
