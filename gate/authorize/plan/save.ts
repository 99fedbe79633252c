/**
 * Saves a plan as the intent. Planning again never starts afresh: the intent keeps its base commit
 * and its evidence, and a wider boundary needs a human. Over MCP, nothing else replaces one.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import { some } from "@ripple/analysis/internal/text";
import type { GateContext } from "../../workspace/context.ts";
import { Checkout, type Git } from "../../workspace/git/checkout.ts";
import { saveBaseline, takeBaseline } from "../../workspace/state/baseline.ts";
import { watchedIgnored } from "../../workspace/state/ignored.ts";
import { stampsOutsideRoot } from "../../workspace/state/outside_root.ts";
import { digest } from "../../workspace/state/vault.ts";
import { describePlan, humanName, requireConsent } from "../approval/consent.ts";
import { widening } from "../decision/boundary.ts";
import { judge } from "../decision/judge.ts";
import { recordHistory } from "../history/history.ts";
import { approvalState, gateOf, recordApproval } from "../intent/approval.ts";
import type { Intent } from "../intent/intent.ts";
import { refreshPlanFile } from "../intent/plan_file.ts";
import {
  type IntentSlot,
  IntentStore,
  LATEST,
  problemOf,
  remedyFor,
  writable,
} from "../intent/store.ts";
import { highest, HUMAN_GATES } from "../policy/policy.ts";
import { readinessSnapshot } from "../readiness/enforcement.ts";
import { isInherited, needsHumanToEnd } from "./close.ts";
import type { Draft } from "./draft.ts";

/** The saved intent, and the files that were modified or untracked before it. */
export async function savePlan(draft: Draft, slot: IntentSlot, git: Git, context: GateContext) {
  const store = new IntentStore(context);
  const path = writable(slot.path);
  const previous = slot.binding;
  await refuseWhileOthersHold(store, slot, git, context);
  const checkout = new Checkout(git);
  const baseline = previous ? undefined : await takeBaseline(checkout);
  const beyond = baseline && await stampsOutsideRoot(git, baseline.commit);
  const planned: Intent = {
    ...intentFrom(draft),
    readinessSnapshot: previous?.readinessSnapshot ?? await readinessSnapshot(context),
    baseCommit: baseline?.commit ?? null,
    branch: store.branches.current(),
    ...previous && inheritedFrom(previous, draft),
  };
  const wider = previous ? widening(previous, draft) : [];
  if (slot.state === "active" && wider.length === 0 && context.caller === "mcp") {
    const cause = `an intent is active, and already allows this; go on under "${previous!.id}"`;
    throw new RippleError("intent_active", `Cannot save "${path}": ${cause}`);
  }
  const via = wider.length === 0 ? undefined : await requireConsent(context, {
    action: `widen the active plan to "${some(wider)}"`,
    question: `Widen the active plan to ${some(wider, 20)}?\n${describePlan(planned)}`,
    advice: "ask one to save this plan with `ripple plan --save` at a terminal. " +
      "If the earlier task is finished, commit it, or end it with `ripple intent close`",
  });

  const intent = store.update(path, (now) => {
    if (
      now.binding?.id !== previous?.id ||
      (previous && widening(now.binding!, draft).length > wider.length)
    ) {
      throw new RippleError(
        "intent_active",
        `Cannot save "${path}": it changed meanwhile; try again`,
      );
    }
    if (now.state === "invalid") store.setAside(path);
    if (baseline) saveBaseline(store.vault, planned.id, { ...baseline, beyond });
    return { ...planned, verificationEvidence: now.binding?.verificationEvidence ?? [] };
  });
  const event = via ? "widened" : previous ? "replanned" : "planned";
  store.vault.log({
    event,
    intentId: intent.id,
    detail: describePlan(intent).replaceAll("\n", "; "),
  });
  await approveIfAsked(intent, via, context);
  await refreshPlanFile(context, git, intent);
  const notes = await recordHistory(context, checkout).then(() => [], (error) => {
    if (!(error instanceof RippleError)) throw error;
    return [error.message];
  });
  const ignored = (await watchedIgnored(checkout)).map(({ path }) => path);
  return {
    intent,
    preexisting: [...baseline?.files.keys() ?? []].filter((path) => !ignored.includes(path)),
    notes,
  };
}

/** A second intent would take the first one's drift for what was there before. */
async function refuseWhileOthersHold(
  store: IntentStore,
  slot: IntentSlot,
  git: Git,
  context: GateContext,
) {
  const refuse = (code: string, cause: string) =>
    new RippleError(code, `Cannot save "${slot.path}": ${cause.replace(/\.$/, "")}`);
  const isReplaceable = slot.binding ? slot.record : await isInherited(slot, git);
  if (slot.state === "invalid" && !isReplaceable) {
    throw refuse(
      "invalid_record",
      `${problemOf(slot)}. ${remedyFor(slot, false)}`,
    );
  }
  for (const { path, binding } of store.bound().filter(({ path }) => path !== slot.path)) {
    if (path !== LATEST && !needsHumanToEnd(await judge(context, binding))) continue;
    throw refuse(
      "intent_active",
      `the intent in ${path} is still active; finish or close it first`,
    );
  }
}

function intentFrom(draft: Draft): Intent {
  const { files, readFirst, readIfNeeded: _, symbolFocus: __, policyExplanation, ...fields } =
    draft;
  const contextFiles = readFirst.map(({ file }) => file)
    .filter((file) => !draft.editableFiles.includes(file));
  return {
    protocol: "ripple-change-intent",
    version: 1,
    id: `intent-${Date.now().toString(36)}-${digest(crypto.randomUUID()).slice(0, 10)}`,
    createdAt: new Date().toISOString(),
    ...fields,
    expectedFiles: files,
    expectedSymbols: draft.allowedSymbols,
    contextFiles,
    allowedFiles: [...draft.editableFiles, ...contextFiles],
    policySource: policyExplanation.policySource,
    policyMatches: policyExplanation.matchedRules,
    policyExplanation,
    verificationEvidence: [],
  };
}

/** What planning again keeps of the earlier intent. It never lowers the human gate. */
function inheritedFrom(previous: Intent, draft: Draft): Partial<Intent> {
  const { id, createdAt, baseCommit, branch } = previous;
  const isLower = highest(HUMAN_GATES, [previous.humanGate, draft.humanGate]) !== draft.humanGate;
  const { humanGate, humanGateReason } = isLower && previous.controlMode !== "brainstorm"
    ? previous
    : draft;
  return { id, createdAt, baseCommit, branch, humanGate, humanGateReason };
}

/** A human who agreed to the wider plan has approved it. A host's user is asked straight away. */
async function approveIfAsked(
  intent: Intent,
  widenedVia: string | undefined,
  context: GateContext,
) {
  const gate = gateOf(intent);
  if (gate !== "before-risky-edit" || approvalState(context, intent).status === "approved") return;
  const mayAsk = !widenedVia && context.caller === "mcp" && intent.controlMode !== "brainstorm";
  const reply = mayAsk
    ? await context.ask({ message: `Approve this plan?\n${describePlan(intent)}` })
    : undefined;
  const via = reply?.agreed ? reply.via : widenedVia;
  const reason = "agreed when the plan was saved";
  if (via) recordApproval(context, intent, gate, { approvedBy: humanName(), reason, via });
}
