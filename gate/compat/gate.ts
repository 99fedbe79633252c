/**
 * The gate, the audit and the repair plan: three views of one verdict.
 * @module
 */

import type { Verdict } from "../authorize/decision/decide.ts";
import { type Finding, type FindingKind, openDoubts } from "../authorize/decision/findings.ts";
import { type ChangeRequest, hasJustPassed, judge } from "../authorize/decision/judge.ts";
import type { Intent } from "../authorize/intent/intent.ts";
import { IntentStore } from "../authorize/intent/store.ts";
import { isInherited } from "../authorize/plan/close.ts";
import { carriedPlan, type IndexUpdate, prepareCommit } from "../authorize/plan/commit.ts";
import { explainPolicy } from "../authorize/policy/explain.ts";
import type { GateContext } from "../workspace/context.ts";
import { Checkout, Git } from "../workspace/git/checkout.ts";
import { Vault } from "../workspace/state/vault.ts";
import {
  blockedAnswer,
  commandsOf,
  handoffFrom,
  handoffOf,
  outsideOf,
  summaryOf,
} from "./handoff.ts";
import { fitted, Lists } from "./lists.ts";
import type { AuditAnswer, BlockedAnswer, GateAnswer, RepairAnswer } from "./model.ts";
import { agentActionsOf, auditStatusOf, bulkOf, statusesOf } from "./verdicts.ts";

export interface GateRequest extends ChangeRequest {
  readonly intentPath?: string;
  readonly detail?: string;
}

export async function gate(
  request: GateRequest,
  context: GateContext,
): Promise<GateAnswer | BlockedAnswer> {
  const slot = new IntentStore(context).load(request.intentPath);
  if (slot.state !== "active") {
    const lists = new Lists(request.detail);
    const asked = lists.bulk({ mode: request.mode ?? "changed", baseRef: request.baseRef });
    return { ...blockedAnswer(slot, lists), ...asked, workspace: context.root };
  }
  return gateAnswer(await loggedVerdict(context, slot.binding!, request), request, context);
}

/** What the pre-commit hook asks. Without an intent of this user's, nothing is blocked. */
export async function beforeCommit(
  _: object,
  context: GateContext,
): Promise<{ closed?: GateAnswer | BlockedAnswer; index?: IndexUpdate }> {
  const store = new IntentStore(context);
  const latest = store.load();
  const slots = store.bound();
  if (latest.state !== "invalid" && slots.length + store.waiting().length === 0) return {};
  const git = await Git.open(context.launcher, context.root);
  if (latest.state === "invalid" && slots.length === 0 && !await isInherited(latest, git)) {
    return { closed: blockedAnswer(latest) };
  }
  const carried = slots.length === 0 && await carriedPlan(context, git);
  if (carried) {
    const error = `this commit changes files that are planned on the branch ${carried.branch}, ` +
      "where that work is neither committed nor stashed; switch back, or plan the change here";
    return { closed: blockedAnswer({ path: latest.path, state: "missing", error }) };
  }
  const checkout = new Checkout(git);
  for (const slot of slots) {
    if (slot.state !== "active") return { closed: blockedAnswer(slot) };
    if (await hasJustPassed(context, checkout, slot.binding)) {
      const detail = "continue (staged)";
      new Vault(context).log({ event: "decided", intentId: slot.binding.id, detail });
      continue;
    }
    const verdict = await loggedVerdict(context, slot.binding, { mode: "staged" });
    if (verdict.decision !== "continue") return { closed: gateAnswer(verdict, {}, context) };
  }
  return { index: await prepareCommit(context, checkout) };
}

export async function audit(request: GateRequest, context: GateContext): Promise<AuditAnswer> {
  const { binding: intent } = new IntentStore(context).active(request.intentPath);
  const verdict = await loggedVerdict(context, intent, request);
  const lists = new Lists(request.detail);
  const handoff = handoffFrom("audit", verdict, lists);
  const stagedCheck = request.detail === "full"
    ? await (await import("./check.ts")).describeChange({ mode: request.mode }, context, verdict)
    : undefined;
  return {
    protocol: "ripple-audit",
    version: 1,
    ...auditStatusOf(verdict),
    canProceed: handoff.canContinue,
    nextRequiredAction: handoff.nextRequiredAction,
    blockingReasons: lists.cut("blockingReasons", verdict.findings.map(({ why }) => why), 8),
    verificationTargets: targetsOf(verdict, lists),
    handoff,
    approvalStatus: { status: verdict.facts.approval.status },
    ...lists.bulk({
      ...bulkOf(verdict),
      baseRef: request.baseRef,
      recommendedAction: handoff.nextRequiredAction,
      nextSteps: handoff.fixNow,
      stagedCheck,
      repairPlan: repairAnswer(verdict, new Lists()),
      savedPolicyExplanation: intent.policyExplanation,
      currentPolicyExplanation: explainPolicy(
        verdict.facts.policy,
        intent.targetFile,
        intent.controlMode,
      ),
    }),
    ...context.caller === "cli" && { gate: gateAnswer(verdict, {}, context) },
    ...lists.omitted(),
  };
}

export async function repair(request: GateRequest, context: GateContext): Promise<RepairAnswer> {
  const { binding } = new IntentStore(context).active(request.intentPath);
  const verdict = await judge(context, binding, request);
  return fitted(request.detail, (lists) => repairAnswer(verdict, lists));
}

async function loggedVerdict(context: GateContext, intent: Intent, request: ChangeRequest) {
  const verdict = await judge(context, intent, request);
  const reasons = verdict.findings.slice(0, 3).map(({ why }) => why).join(" ");
  const detail = `${verdict.decision} (${verdict.facts.observation.scope}) ${reasons}`.trim();
  new Vault(context).log({ event: "decided", intentId: intent.id, detail });
  return verdict;
}

function gateAnswer(
  verdict: Verdict,
  { detail, baseRef }: GateRequest,
  { root }: GateContext,
): GateAnswer {
  const { intent, observation, approval } = verdict.facts;
  const lists = new Lists(detail);
  const { granted } = verdict.facts.allowances;
  const outside = outsideOf(verdict);
  const doubtful = openDoubts(observation)
    .map(({ file, line, message, code }) => ({ file, line, message, code }));
  const { status: auditStatus, decision: auditDecision } = auditStatusOf(verdict);
  return {
    protocol: "ripple-gate",
    version: 1,
    status: verdict.decision === "continue" ? "open" : "closed",
    ...handoffOf(verdict, lists),
    allowedFiles: lists.cut("allowedFiles", intent.editableFiles, 10),
    allowedSymbols: lists.cut("allowedSymbols", intent.allowedSymbols, 10),
    changedOutsideBoundaryFiles: lists.cut("changedOutsideBoundaryFiles", outside.files, 20),
    changedOutsideBoundarySymbols: lists.cut("changedOutsideBoundarySymbols", outside.symbols, 20),
    verificationTargets: targetsOf(verdict, lists),
    approvalStatus: approval.status,
    ...observation.preexisting.length > 0 &&
      { preexisting: lists.cut("preexisting", observation.preexisting, 5) },
    ...observation.unchecked && { unchecked: lists.cut("unchecked", observation.unchecked, 5) },
    ...doubtful.length > 0 && { doubtful: lists.cut("doubtful", doubtful, 5) },
    ...granted.length > 0 && { allowances: lists.cut("allowances", granted, 10) },
    workspace: root,
    ...lists.bulk({
      ...bulkOf(verdict),
      baseRef,
      auditStatus,
      auditDecision,
      commands: commandsOf(verdict),
    }),
    ...lists.omitted(),
  };
}

function repairAnswer(verdict: Verdict, lists: Lists): RepairAnswer {
  const statuses = statusesOf(verdict);
  const needsHuman = !["continue", "repair"].includes(verdict.decision);
  const status = verdict.findings.length === 0
    ? "no-repair-needed"
    : verdict.findings[0].kind === "broken_outside"
    ? "contract-review-required"
    : needsHuman
    ? "human-review-required"
    : "repair-required";
  const actions = verdict.findings.map((finding) => actionFor(finding, lists));
  const handoff = handoffFrom("repair", verdict, lists);
  const proceed = { type: "proceed", priority: "recommended", instruction: "Ask the gate." };
  return {
    protocol: "ripple-intent-drift-repair",
    version: 1,
    status,
    verdict: statuses.verdict,
    fixActions: actions.length > 0 ? lists.cut("fixActions", actions, 20) : [proceed],
    // Unstaging hides an edit from a commit and repairs nothing, so it is never advised.
    unstageFiles: [],
    reviewContracts: [...new Set(verdict.facts.observation.breaks.map(({ cause }) => cause))],
    verificationTargets: targetsOf(verdict, lists),
    handoff,
    ...lists.bulk({
      ...statuses,
      intentId: verdict.facts.intent.id,
      policyExplanation: verdict.facts.intent.policyExplanation,
      summary: summaryOf(verdict),
      recommendedAction: handoff.nextRequiredAction,
      blockingReasons: verdict.findings.map(({ why }) => why),
      // A second intent would treat this one's drift as part of its own baseline.
      createNewIntent: false,
      agentActions: agentActionsOf(verdict),
      nextSteps: handoff.fixNow,
      commands: commandsOf(verdict),
    }),
    ...lists.omitted(),
  };
}

const ACTIONS: Readonly<Record<FindingKind, string>> = {
  readiness: "review-readiness",
  policy: "review-policy",
  approval: "review-policy",
  weakened_test: "review-symbol",
  outside: "review-symbol",
  unparsed: "review-symbol",
  broken_outside: "review-contract",
  broken_inside: "review-contract",
  unchecked: "review-contract",
  follow_up: "review-contract",
  doubtful_evidence: "verify",
  failed_evidence: "verify",
  missing_evidence: "verify",
};

function actionFor({ kind, file, symbol, command, fix, why }: Finding, lists: Lists) {
  return {
    type: kind === "outside" && !symbol ? "replan" : ACTIONS[kind],
    priority: kind === "missing_evidence" ? "required" : "blocker",
    target: symbol ?? file,
    command,
    instruction: fix,
    ...lists.bulk({ reason: why }),
  };
}

function targetsOf({ decision, facts }: Verdict, lists: Lists): readonly string[] {
  return lists.cut(
    "verificationTargets",
    facts.intent.verificationTargets,
    decision === "continue" ? 3 : 10,
  );
}
