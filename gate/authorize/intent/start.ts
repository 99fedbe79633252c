/**
 * Finds the state from which an intent's change is measured. It moves with commits that came from
 * upstream, and with hotfixes: commits of other branches that the main branch has taken in. It never
 * moves with the plan's own commits, even once they are pushed.
 * @module
 */

import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, structuredPatch } from "diff";
import type { Version } from "@ripple/analysis/internal";
import { RippleError } from "@ripple/analysis/internal/error";
import { Branches, LOCAL_MAINS, REMOTE_MAINS } from "../../workspace/git/branches.ts";
import { Checkout, type Git } from "../../workspace/git/checkout.ts";
import { blobId } from "../../workspace/git/work_entries.ts";
import { type Baseline, cleanBaseline, loadBaseline } from "../../workspace/state/baseline.ts";
import type { Vault } from "../../workspace/state/vault.ts";
import type { Intent } from "./intent.ts";

export interface IntentStart extends Baseline {
  readonly head: string | undefined;
  /** Those of `files` that upstream changed, where it does not hold the intent's own base. */
  readonly pulled: ReadonlySet<string>;
}

/** Where the baseline was lost, nothing counts as having been there before. */
export async function startOf(
  checkout: Checkout,
  vault: Vault,
  intent: Intent,
): Promise<IntentStart> {
  const { git } = checkout;
  const head = await git.head();
  let commit = intent.baseCommit ?? undefined;
  const baseline = loadBaseline(vault, intent.id) ?? cleanBaseline(commit);
  const [files, pulled] = [new Map(baseline.files), new Set<string>()];
  if (commit !== undefined && commit !== head && !await git.findCommit(commit)) {
    const cause = "the intent's base commit is gone; ask a human to run `ripple intent close`";
    throw new RippleError("unknown_ref", `Cannot find the commit "${commit}": ${cause}`);
  }
  for (const tip of commit && head ? await upstreamTips(git, intent, commit, head) : []) {
    const fork = await git.mergeBase(tip, commit);
    const theirs = await checkout.differences({ commit: fork }, { commit: tip });
    const ours = await checkout.differences({ commit: fork }, { commit });
    for (const { path, before, after } of theirs) {
      const own = files.has(path) && !pulled.has(path)
        ? { after: files.get(path) }
        : ours.find((pair) => pair.path === path);
      const version = own ? merged(git, before, own.after, after) : after;
      // Where both changed the same lines, their merge is someone's own work.
      if (own ? !version : fork === commit) continue;
      files.set(path, version);
      if (!baseline.files.has(path)) pulled.add(path);
    }
    if (fork === commit) commit = tip;
  }
  return { ...baseline, commit, files, head, pulled };
}

/** The commit whose policy binds: where the active intent starts, else `HEAD`. */
export async function policyCommit(
  git: Git | undefined,
  vault: Vault,
  intent: Intent | undefined,
): Promise<string | undefined> {
  return git && intent ? (await startOf(new Checkout(git), vault, intent)).commit : git?.head();
}

/** Our version with their edits to the common one, if those apply. */
function merged(git: Git, ...versions: (Version | undefined)[]): Version | undefined {
  const [common, ours, theirs] = versions.map((version) =>
    version?.bytes?.length ? Buffer.from(version.bytes).toString("latin1") : undefined
  );
  if (common === undefined || ours === undefined || theirs === undefined) return undefined;
  const patch = structuredPatch("", "", common, theirs, "", "", {
    context: 1,
    maxEditLength: MAX_MERGED_LINES,
  });
  const text = patch && applyPatch(ours, patch, { autoConvertLineEndings: false });
  if (!text) return undefined;
  const bytes = Buffer.from(text, "latin1");
  return { id: blobId(git, bytes), mode: versions[1]!.mode, bytes };
}

const MAX_MERGED_LINES = 2000;

/** The newest commits since `base` that were fetched, and that hold nothing made here but hotfixes. */
async function upstreamTips(
  git: Git,
  intent: Intent,
  base: string,
  head: string,
): Promise<string[]> {
  const present = (name: string) => existsSync(join(git.gitDir, name)) ? git.findCommit(name) : "";
  const heads = [head, await present("MERGE_HEAD") || head];
  if (heads.every((commit) => commit === base)) return [];
  const fetched = await present("FETCH_HEAD") || base;
  const [history, unshared, reflog] = await Promise.all([
    lines(git, "rev-list", "--parents", "--topo-order", "--reverse", ...heads, "--not", base),
    lines(git, "rev-list", ...heads, "--not", "--remotes", fetched, base),
    lines(git, "log", "--walk-reflogs", "--format=%H %gD %gs", "HEAD", "--branches"),
  ]);
  // The branches' reflogs hold what was committed in other work trees of this repository.
  // Without a reflog, a pushed commit cannot be told from a pulled one.
  if (reflog.length === 0) return [];
  const since = new Set(history.map((line) => line.split(" ")[0]));
  const made = reflog.filter((line) => MADE_HERE.test(line)).map((line): MadeCommit => {
    const [commit, entry] = line.split(" ");
    return { commit, branch: entry.replace(/^refs\/heads\/|@\{\d+\}$/g, "") };
  }).filter(({ commit }) => since.has(commit));
  // What was made here before the plan is part of its base, and upstream may build on it.
  const own = new Set([...unshared, ...made.map(({ commit }) => commit)]).intersection(since)
    .difference(await hotfixesAmong(made, git, intent, base));
  const tips = new Set<string>();
  for (const [commit, ...parents] of history.map((line) => line.split(" "))) {
    if (parents.some((parent) => own.has(parent))) own.add(commit);
    if (own.has(commit)) continue;
    for (const parent of parents) tips.delete(parent);
    tips.add(commit);
  }
  return [...tips];
}

/** A commit, and the reflog that says it was made here. */
interface MadeCommit {
  readonly commit: string;
  readonly branch: string;
}

/** Those that were made on a branch where the plan did not hold, and that the main branch has now. */
async function hotfixesAmong(made: readonly MadeCommit[], git: Git, intent: Intent, base: string) {
  const branches = new Branches({ git: git.gitDir, gitCommon: git.commonDir });
  const isPlanned = (branch: string) =>
    !intent.branch || branch === branches.current() ||
    branches.continues(intent.branch, branch, new Date(intent.createdAt));
  const commitsOf = (some: readonly MadeCommit[]) => new Set(some.map(({ commit }) => commit));
  const onBranches = made.filter(({ branch }) => branch !== "HEAD");
  const elsewhere = commitsOf(onBranches)
    .difference(commitsOf(onBranches.filter(({ branch }) => isPlanned(branch))));
  if (elsewhere.size === 0) return elsewhere;
  const mains = [
    ...REMOTE_MAINS.map((name) => `refs/remotes/${name}`),
    ...LOCAL_MAINS.filter((name) => !isPlanned(name)).map((name) => `refs/heads/${name}`),
  ];
  const landed = await lines(git, "rev-list", "--ignore-missing", ...mains, "--not", base);
  return elsewhere.intersection(new Set(landed));
}

const MADE_HERE =
  /^\w+ \S+ (commit|cherry-pick|revert|am\b|[^:]*\((pick|reword|edit|squash|fixup|continue)\):|.*: Merge made by)/;

async function lines(git: Git, ...args: string[]): Promise<string[]> {
  return (await git.records([...args, "--"])).join("").split("\n").filter(Boolean);
}
