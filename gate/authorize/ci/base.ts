/**
 * What `ripple ci` compares with where nobody says. Comparing a commit with itself would pass anything.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { GateContext } from "../../workspace/context.ts";
import { LOCAL_MAINS, REMOTE_MAINS } from "../../workspace/git/branches.ts";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { differences } from "../../workspace/state/baseline.ts";
import { IntentStore } from "../intent/store.ts";

/** The remote's main branch; else the active plan's start, the local main branch, or what is uncommitted. */
export async function defaultBase(context: GateContext): Promise<string> {
  const git = await Git.open(context.launcher, context.root);
  for (const ref of REMOTE_MAINS) {
    if (await git.findCommit(ref)) return ref;
  }
  const head = await git.head();
  const start = new IntentStore(context).load().binding?.baseCommit;
  for (const ref of [...start ? [start] : [], ...LOCAL_MAINS]) {
    if (![undefined, head].includes(await git.findCommit(ref))) return ref;
  }
  if ((await differences(new Checkout(git), { commit: head }, "worktree")).length > 0) {
    return "HEAD";
  }
  const cause = "there is no other branch to compare it with; name one with --base";
  throw new RippleError("usage", `Cannot judge "HEAD": ${cause}`);
}
