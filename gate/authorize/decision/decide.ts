/**
 * The gate's decision: one pure function of the intent, the policy, the change, the evidence and
 * the approvals. Check, audit, gate and repair are views of its result.
 * @module
 */

import { some } from "@ripple/analysis/internal/text";
import { digest } from "../../workspace/state/vault.ts";
import type { ApprovalState } from "../intent/approval.ts";
import type { Intent } from "../intent/intent.ts";
import { explainPolicy } from "../policy/explain.ts";
import { type Policy, POLICY_PATH } from "../policy/policy.ts";
import type { MissingSafeguard } from "../readiness/readiness.ts";
import { type Allowances, unallowed, widened } from "./allowances/model.ts";
import type { Crossing } from "./boundary.ts";
import { evidenceFindings } from "./evidence_findings.ts";
import {
  crossingFindings,
  crossingsOf,
  type Finding,
  type FindingKind,
  harmFindings,
  ruleFindings,
} from "./findings.ts";
import type { Observation } from "./observe.ts";
import type { TestedContent } from "./tested_content.ts";
import { assessEvidence, type EvidenceAssessment } from "./evidence_assessment.ts";
import { typeFindings } from "./type_findings.ts";

/** All that the decision rests on. */
export interface GateFacts {
  readonly intent: Intent;
  /** The base commit's. */
  readonly policy: Policy | undefined;
  readonly observation: Observation;
  readonly tested: TestedContent;
  readonly allowances: Allowances;
  readonly head: string | undefined;
  readonly approval: ApprovalState;
  /** The waivers of the findings that a human has accepted. */
  readonly accepted: readonly string[];
  /** The safeguards that were in place when the plan was saved, and are not now. */
  readonly lostSafeguards: readonly MissingSafeguard[];
  /** What the `required` mode of suggested edits still waits for. */
  readonly followUps: readonly string[];
}

export type Decision = "restore-readiness" | "human-review" | "repair" | "continue";

export interface Verdict {
  readonly decision: Decision;
  readonly phase: "repair_or_handoff" | "approval_gate" | "record_verification" | "done";
  /** In the order of precedence. The gate is open exactly where there is none. */
  readonly findings: readonly Finding[];
  /** The findings that a human accepted. */
  readonly waived: readonly Finding[];
  readonly crossings: readonly Crossing[];
  readonly assessment: EvidenceAssessment;
  readonly facts: GateFacts;
}

/**
 * The first row with a finding decides. Without a usable intent there is nothing to decide on, and
 * the answer is `create-intent`.
 */
export const PRECEDENCE: readonly PrecedenceRule[] = [
  ["readiness", "restore-readiness", "repair_or_handoff"],
  ["policy", "human-review", "repair_or_handoff"],
  ["weakened_test", "human-review", "repair_or_handoff"],
  ["broken_outside", "human-review", "repair_or_handoff"],
  ["outside", "human-review", "repair_or_handoff", "under a human gate"],
  ["doubtful_evidence", "human-review", "repair_or_handoff"],
  ["approval", "human-review", "approval_gate"],
  ["failed_evidence", "repair", "repair_or_handoff"],
  ["outside", "repair", "repair_or_handoff"],
  ["unparsed", "repair", "repair_or_handoff"],
  ["broken_inside", "repair", "repair_or_handoff"],
  ["unchecked", "repair", "repair_or_handoff"],
  ["follow_up", "repair", "repair_or_handoff"],
  ["missing_evidence", "repair", "record_verification"],
];

type PrecedenceRule = readonly [
  FindingKind,
  Decision,
  Verdict["phase"],
  only?: "under a human gate",
];

export function decide(facts: GateFacts): Verdict {
  const { intent, observation } = facts;
  const files = [...observation.change.files, ...observation.hiddenEdits];
  const { granted } = facts.allowances;
  const plans = widened([intent], granted);
  const crossings = [
    ...unallowed(crossingsOf(plans, observation.change.files, observation.testFiles), granted),
    // A follow-up was compared with the work tree's text, and a hidden edit has another.
    ...unallowed(
      crossingsOf(plans, observation.hiddenEdits, observation.testFiles),
      granted.filter(({ kind }) => kind === "always" || kind === "snapshot"),
    ),
  ];
  const assessment = assessEvidence(intent, facts.policy, facts.tested.fingerprints);
  const all: Finding[] = [
    ...facts.lostSafeguards.map(({ detail, fix }): Finding => (
      { kind: "readiness", why: `Since the plan was saved: ${detail}.`, fix }
    )),
    ...ruleFindings(files),
    ...policyFindings(facts),
    ...crossings.flatMap((crossing) => crossingFindings(crossing, facts.allowances, observation)),
    ...harmFindings(plans, observation, facts.allowances),
    ...approvalFindings(facts),
    ...evidenceFindings(facts, assessment),
    ...typeFindings(observation, facts.head),
    ...facts.followUps.map((why): Finding => (
      { kind: "follow_up", why, fix: "Finish the follow-ups that `ripple edits analyze` lists." }
    )),
  ];
  const waived = all.filter(({ waiver }) => waiver && facts.accepted.includes(waiver));
  const standing = all.filter((one) => !waived.includes(one));
  return {
    ...decisionOn(standing, intent.humanGate !== "none"),
    waived,
    crossings,
    assessment,
    facts,
  };
}

/** Puts findings in the order of precedence, and reads the decision off the first. */
export function decisionOn<Found extends Pick<Finding, "kind">>(
  found: readonly Found[],
  hasHumanGate: boolean,
): Pick<Verdict, "decision" | "phase"> & { findings: Found[] } {
  if (found.length === 0) return { decision: "continue", phase: "done", findings: [] };
  const rows = PRECEDENCE.filter(([, , , only]) => !only || hasHumanGate);
  const rank = (finding: Found) => rows.findIndex(([kind]) => kind === finding.kind);
  const findings = found.toSorted((a, b) => rank(a) - rank(b));
  const [, decision, phase] = rows[rank(findings[0])];
  return { decision, phase, findings };
}

/** Whether the verdict has a finding of any of these kinds. */
export function finds({ findings }: Verdict, ...kinds: FindingKind[]): boolean {
  return findings.some(({ kind }) => kinds.includes(kind));
}

/** A pulled commit can bring another policy than the one that the plan was made under. */
function policyFindings({ intent, policy }: GateFacts): Finding[] {
  const demands = (policy: Policy | undefined, path: string) => {
    const { policyRisk, humanGate, allowPrMode } = explainPolicy(policy, path, intent.controlMode);
    return `${policyRisk} ${humanGate} ${allowPrMode}`;
  };
  const paths = intent.editableFiles
    .filter((path) => demands(policy, path) !== demands(intent.policy, path));
  return paths.length === 0 ? [] : [{
    kind: "policy",
    file: POLICY_PATH,
    why: `The policy for ${some(paths)} is no longer the one that the plan was made under.`,
    fix: "Ask a human to accept that the plan goes on under the new policy.",
    waiver: digest(policy ?? null),
  }];
}

function approvalFindings({ approval, intent }: GateFacts): Finding[] {
  if (approval.status !== "missing" && approval.status !== "stale") return [];
  return [{
    kind: "approval",
    why: approval.status === "stale"
      ? `The approval is stale: ${approval.problem}.`
      : `The plan needs a human's approval: ${some(intent.humanGateReason, 2)}.`,
    fix: "Stop, and ask a human to approve the plan.",
  }];
}
