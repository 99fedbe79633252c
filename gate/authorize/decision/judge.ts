/**
 * Collects the facts for an intent, and hands them to the decision.
 * @module
 */

import { suggestedEditsMode, unmetFollowUps } from "../../edits/requirement.ts";
import { repositoryConfig } from "../../workspace/config.ts";
import type { GateContext } from "../../workspace/context.ts";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { Vault } from "../../workspace/state/vault.ts";
import { acceptedWaivers, approvalState } from "../intent/approval.ts";
import type { Intent } from "../intent/intent.ts";
import { type IntentStart, startOf } from "../intent/start.ts";
import { committedPolicy } from "../policy/policy.ts";
import { lostSafeguards } from "../readiness/readiness.ts";
import { allowancesFor } from "./allowances/allowances.ts";
import { decide, type Verdict } from "./decide.ts";
import { isAllStaged, isLastPass, keepPass, passFor } from "./last_pass.ts";
import { observe } from "./observe.ts";
import { testedContentOf } from "./tested_content.ts";

/** Which change to judge. */
export interface ChangeRequest {
  /** Any but `staged` means everything since the intent's base commit. */
  readonly mode?: "staged" | "changed" | "worktree";
  /** Reaches further back, to the merge base with this ref. It cannot hide the intent's commits. */
  readonly baseRef?: string;
}

export async function judge(
  context: GateContext,
  intent: Intent,
  { mode, baseRef }: ChangeRequest = {},
): Promise<Verdict> {
  const checkout = new Checkout(await Git.open(context.launcher, context.root));
  const { git } = checkout;
  const vault = new Vault(context);
  const start = await startOf(checkout, vault, intent);
  const fork = baseRef && start.commit && await git.mergeBase(baseRef);
  const earlier = fork && await git.isAncestor(fork, start.commit!) ? fork : undefined;
  const [observation, terms] = await Promise.all([
    observe(context, checkout, start, mode === "staged" ? "staged" : "changed", earlier),
    termsOf(context, git, start, intent),
  ]);
  const { editsMode, policy } = terms;
  const verdict = decide({
    ...terms,
    allowances: await allowancesFor(context, [intent], policy, observation),
    observation,
    tested: await testedContentOf(context, checkout, start, terms, observation),
    head: start.head,
    // Breaks already have findings of their own, so they are not listed as follow-ups too.
    followUps: await unmetFollowUps({ ...observation, mode: editsMode, breaks: [] }, context),
  });
  // The `required` mode also rests on what language servers have said, which no pass covers.
  // Nor does one cover installed packages, among which a type checker may turn up.
  const lacksChecker = observation.unchecked?.some(({ needs }) => needs === "type_checker");
  const isPassable = verdict.decision === "continue" && !earlier && editsMode === "advisory" &&
    !lacksChecker &&
    (mode !== "staged" || await isAllStaged(checkout, start));
  keepPass(vault, isPassable ? await passFor(checkout, start, terms) : undefined);
  return verdict;
}

/** Whether the gate has just opened on exactly what is staged, with nothing else changed since. */
export async function hasJustPassed(
  context: GateContext,
  checkout: Checkout,
  intent: Intent,
): Promise<boolean> {
  const vault = new Vault(context);
  const start = await startOf(checkout, vault, intent);
  const terms = await termsOf(context, checkout.git, start, intent);
  return await isAllStaged(checkout, start) &&
    isLastPass(vault, await passFor(checkout, start, terms));
}

/** All that a decision rests on, but for the files. */
async function termsOf(context: GateContext, git: Git, start: IntentStart, intent: Intent) {
  const [policy, lost] = await Promise.all([
    committedPolicy(git, start.commit),
    lostSafeguards(git, intent),
  ]);
  return {
    intent,
    policy: policy ?? intent.policy,
    approval: approvalState(context, intent),
    accepted: acceptedWaivers(context, intent),
    lostSafeguards: lost,
    editsMode: suggestedEditsMode(repositoryConfig(context.root).tables, context.userConfig),
  };
}
