/**
 * What the gate says of a change, cut down to what its reviewer needs. It records nothing.
 * @module
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { reviewerNotes } from "../authorize/decision/reviewer_notes.ts";
import { openParts } from "../authorize/decision/boundary.ts";
import { judge } from "../authorize/decision/judge.ts";
import type { Intent } from "../authorize/intent/intent.ts";
import { PLANS_FOLDER } from "../authorize/intent/plan_file.ts";
import { INTENTS_FOLDER, IntentStore, problemOf } from "../authorize/intent/store.ts";
import { ci } from "../compat/ci.ts";
import type { GateContext } from "../workspace/context.ts";

/** A decision, and what it rests on. */
export interface GateSummary {
  readonly decision: string;
  readonly task?: string;
  /** Whole sentences. */
  readonly why: readonly string[];
  readonly evidence: readonly {
    readonly command: string;
    readonly status: string;
    readonly source: string;
  }[];
}

/**
 * The verdict on the intent that holds here. Failing that, on those that the branch brings, which
 * is all that is left once the work is committed or checked out elsewhere. Undefined without any.
 */
export async function gateSummary(
  base: string | undefined,
  context: GateContext,
): Promise<GateSummary | undefined> {
  const slot = new IntentStore(context).load();
  if (slot.state === "active") return await judged(slot.binding!, base, context);
  if (slot.binding) {
    const why = [`The plan cannot be used: ${problemOf(slot)}.`];
    return { decision: "create-intent", task: slot.binding.task, why, evidence: [] };
  }
  const hasPlans = [PLANS_FOLDER, INTENTS_FOLDER].some((path) =>
    existsSync(join(context.root, path))
  );
  return hasPlans ? await claimed(base, context) : undefined;
}

async function judged(intent: Intent, baseRef: string | undefined, context: GateContext) {
  const { decision, findings, waived, assessment, facts } = await judge(context, intent, {
    baseRef,
  });
  const { preexisting } = facts.observation;
  const stale = intent.verificationEvidence.length - assessment.fresh.length;
  return {
    decision,
    task: intent.task,
    why: [
      `The plan allows: ${openParts(intent).join(", ") || "no edit"}.`,
      ...findings.map(({ why }) => why),
      ...reviewerNotes(facts.allowances, facts.observation),
      ...waived.map(({ why }) => `A human accepted this: ${why}`),
      ...preexisting.length > 0
        ? [`Changed before the plan was saved, and so not judged: ${preexisting.join(", ")}.`]
        : [],
      ...stale > 0 ? [`Evidence from before the last edit is left out (${stale}).`] : [],
    ],
    evidence: assessment.fresh.map(({ command, status, source }) => ({ command, status, source })),
  };
}

async function claimed(baseRef: string | undefined, context: GateContext) {
  const { decision, claims, findings, reviewerNotes: notes } = await ci({
    baseRef: baseRef ?? "HEAD",
  }, context);
  if (claims.length === 0) return undefined;
  return {
    decision,
    task: claims.map(({ task }) => task).join("; "),
    why: [
      "These plans, approvals and evidence are the branch's own claims: no signature was checked.",
      `The plans allow: ${claims.flatMap(({ boundary }) => boundary).join(", ") || "no edit"}.`,
      ...claims.flatMap(({ approvals }) => approvals).map((approval) => `Approved: ${approval}`),
      ...findings.map(({ why }) => why),
      ...notes,
    ],
    evidence: claims.flatMap(({ evidence }) => evidence),
  };
}
