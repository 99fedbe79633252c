/**
 * Gets a human's agreement, one thing at a time: first to the plan, then to the findings that only
 * a human can accept. An edit outside the boundary is never among them; that takes a wider plan.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { GateContext } from "../../workspace/context.ts";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { cleanBaseline, saveBaseline } from "../../workspace/state/baseline.ts";
import { watchedIgnored } from "../../workspace/state/ignored.ts";
import { judge } from "../decision/judge.ts";
import {
  type Approval,
  type ApprovalGate,
  approvalPath,
  approvalState,
  gateOf,
  recordApproval,
} from "../intent/approval.ts";
import type { Intent } from "../intent/intent.ts";
import { refreshPlanFile } from "../intent/plan_file.ts";
import { type IntentSlot, IntentStore } from "../intent/store.ts";
import { committedPolicy, workingPolicy } from "../policy/policy.ts";
import { describePlan, humanName, requireConsent } from "./consent.ts";

export interface ApproveRequest {
  readonly reason: string;
  readonly approvedBy?: string;
  readonly gate?: ApprovalGate;
  readonly intentPath?: string;
  /** Offers failed tests and commands for acceptance too. */
  readonly acceptFailures?: boolean;
}

export async function approve(
  request: ApproveRequest,
  context: GateContext,
): Promise<Approval & { approvalPath: string }> {
  const store = new IntentStore(context);
  const slot = store.load(request.intentPath);
  const unsigned = adoptable(slot);
  const intent = unsigned ?? store.active(request.intentPath).binding;
  const action = `approve "${intent.id}"`;
  const reason = request.reason.trim();
  if (reason === "") throw new RippleError("usage", `Cannot ${action}: give a reason`);
  const consent = (via: string) => ({ approvedBy: request.approvedBy ?? humanName(), reason, via });

  const gate = request.gate ?? gateOf(intent);
  if (unsigned || (gate && approvalState(context, intent, gate).status !== "approved")) {
    const verb = unsigned ? `${slot.error}. Adopt it all the same` : "Approve this plan";
    const via = await requireConsent(context, {
      action,
      question: `${verb}?\n${describePlan(intent)}`,
    });
    const signed = unsigned ? await adopt(context, slot.path, unsigned) : intent;
    const record = recordApproval(context, signed, gate ?? "before-risky-edit", consent(via));
    return await withPlanFileRefreshed(context, signed, record);
  }
  const { findings } = await judge(context, intent);
  const accepted = findings.flatMap(({ kind, why, waiver }) =>
    waiver && (kind !== "failed_evidence" || request.acceptFailures) ? [{ why, waiver }] : []
  );
  if (accepted.length === 0) {
    const given = approvalState(context, intent, gate);
    if (given.record) return { ...given.record, approvalPath: given.path! };
    const next = findings.length > 0 ? `; the gate asks for this: ${findings[0].fix}` : "";
    const cause = `it needs no approval${next.replace(/\.$/, "")}`;
    throw new RippleError("nothing_to_approve", `Cannot ${action}: ${cause}`);
  }
  const list = accepted.map(({ why }) => `- ${why.replaceAll("\n", "\\n")}`).join("\n");
  const question = `Accept this as part of the change?\n${list}\n${describePlan(intent)}`;
  const via = await requireConsent(context, { action, question });
  const record = recordApproval(context, intent, "review", consent(via), accepted);
  return await withPlanFileRefreshed(context, intent, record);
}

async function withPlanFileRefreshed(context: GateContext, intent: Intent, record: Approval) {
  await refreshPlanFile(context, await Git.open(context.launcher, context.root), intent);
  return { ...record, approvalPath: approvalPath(intent, record.gate) };
}

/** An intent that this user's ripple did not sign, where no other holds. */
function adoptable({ state, binding, record }: IntentSlot): Intent | undefined {
  const isIntent = record?.protocol === "ripple-change-intent";
  return state === "invalid" && !binding && isIntent ? record : undefined;
}

/** Signs the intent. Its evidence counts only as reported, and all uncommitted edits are judged. */
async function adopt(context: GateContext, path: string, intent: Intent): Promise<Intent> {
  const git = await Git.open(context.launcher, context.root);
  const baseCommit = intent.baseCommit && await git.findCommit(intent.baseCommit) ||
    await git.head();
  const policy = await committedPolicy(git, baseCommit) ?? workingPolicy(context.root);
  const verificationEvidence = intent.verificationEvidence
    .map(({ command, status, recordedAt }) => ({
      command,
      status,
      recordedAt,
      source: "reported" as const,
    }));
  const store = new IntentStore(context);
  const ignored = await watchedIgnored(new Checkout(git));
  const files = new Map(ignored.map(({ path, after }) => [path, after]));
  saveBaseline(store.vault, intent.id, { ...cleanBaseline(baseCommit), files });
  return store.update(path, () => (
    {
      ...intent,
      baseCommit: baseCommit ?? null,
      branch: store.branches.current(),
      policy,
      verificationEvidence,
    }
  ));
}
