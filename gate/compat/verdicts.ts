/**
 * The verdict as the several statuses that clients of release 1.0.9 read, and as a risk score.
 * None of this feeds the decision.
 * @module
 */

import { doubtNotes, reviewerNotes } from "../authorize/decision/reviewer_notes.ts";
import { finds, type Verdict } from "../authorize/decision/decide.ts";
import type { FindingKind } from "../authorize/decision/findings.ts";
import { intentSummary } from "../authorize/intent/intent.ts";
import { outsideOf, summaryOf } from "./handoff.ts";

export function statusesOf(verdict: Verdict) {
  const isCrossed = finds(verdict, "outside");
  const isBroken = finds(verdict, "broken_outside");
  const boundary = !isCrossed
    ? "pass"
    : verdict.facts.intent.humanGate === "none"
    ? "drift"
    : "danger";
  const hasDrifted = finds(verdict, "outside", "policy", "readiness", "broken_inside", "unparsed");
  const isDanger = isBroken || boundary === "danger" || finds(verdict, "weakened_test");
  const [drift, decision] = isDanger
    ? ["danger", "stop-and-ask-human"]
    : hasDrifted
    ? ["drift", "fix-before-commit"]
    : ["pass", "continue"];
  return {
    verdict: isBroken ? "dangerous" : isCrossed ? "drifted" : "matched",
    boundaryVerdict: { status: boundary },
    driftVerdict: { status: drift, decision },
    policyDrift: { status: finds(verdict, "policy") ? "changed" : "unchanged" },
    readinessDrift: { status: finds(verdict, "readiness") ? "weakened" : "unchanged" },
    verificationVerdict: { status: verificationStatus(verdict) },
  };
}

export function auditStatusOf({ decision }: Pick<Verdict, "decision">) {
  if (decision === "continue") return { status: "pass", decision } as const;
  if (decision === "repair") return { status: "repair-required", decision } as const;
  return { status: "human-review-required", decision: "human-review" } as const;
}

/** A digest for the human who reviews the change. */
export function reviewPacket(verdict: Verdict) {
  const { facts: { intent, observation }, findings, waived, assessment, decision } = verdict;
  const { controlMode, editableFiles, allowedSymbols } = intent;
  return {
    protocol: "ripple-review-packet",
    version: 1,
    intentId: intent.id,
    originalTask: intent.task,
    mode: observation.scope,
    declaredScope: { controlMode, editableFiles, allowedSymbols },
    actualChanges: observation.change.files.map(({ path, status }) => ({ file: path, status })),
    scopeFindings: findings.map(({ kind, file, line, symbol, why }) => ({
      kind,
      file,
      line,
      symbol,
      why,
    })),
    verification: { status: verificationStatus(verdict), evidence: assessment.fresh },
    decision,
    reviewerNotes: [
      ...waived.map(({ why }) => `Accepted by a human: ${why}`),
      ...reviewerNotes(verdict.facts.allowances, observation),
      ...doubtNotes(observation),
    ],
  };
}

/** The findings, by who has to act on them. */
export function agentActionsOf({ findings }: Verdict) {
  const [toVerify, others] = [true, false].map((wanted) =>
    findings.filter(({ kind }) => EVIDENCE_KINDS.includes(kind) === wanted)
  );
  return {
    trustedFindings: others.map(({ why }) => why),
    verifyBeforeCommit: toVerify.map(({ fix }) => fix),
    manualReviewRequired: others.map(({ fix }) => fix),
  };
}

/** The fields that the gate and the audit share in a full answer. */
export function bulkOf(verdict: Verdict) {
  const { intent, observation } = verdict.facts;
  return {
    mode: observation.scope,
    summary: summaryOf(verdict),
    nextRequiredPhase: verdict.phase,
    intent: intentSummary(intent),
    baseCommit: observation.base ?? null,
    changedFiles: observation.change.files.map(({ path }) => path),
    risk: riskOf(verdict),
    reviewPacket: reviewPacket(verdict),
  };
}

const EVIDENCE_KINDS: readonly FindingKind[] = [
  "failed_evidence",
  "doubtful_evidence",
  "missing_evidence",
];

function verificationStatus(verdict: Verdict): string {
  if (finds(verdict, "failed_evidence")) return "failed";
  if (finds(verdict, "doubtful_evidence")) return "review";
  if (verdict.assessment.proof) return "pass";
  return verdict.facts.intent.verificationEvidence.length > 0 ? "review" : "not-reported";
}

function riskOf(verdict: Verdict) {
  const { intent, observation } = verdict.facts;
  const { files, symbols } = outsideOf(verdict);
  const broken = observation.breaks.map(({ file, line }) => `${file}:${line}`);
  const whys = (kind: string) => verdict.findings.filter((f) => f.kind === kind).map((f) => f.why);
  const pathScore = { low: 0, medium: 0, high: 35, critical: 55 }[intent.boundaryRisk];
  const untested = intent.verificationTargets.length === 0 ? [intent.targetFile] : [];
  const rows: [kind: string, score: number, message: string, evidence: readonly string[]][] = [
    ["boundary-crossed", 34, "Files changed outside the boundary", files],
    ["boundary-crossed", 36, "Symbols changed outside the boundary", symbols],
    ["public-contract", 28, "Callers broke", broken],
    [
      "risky-path",
      pathScore,
      `The boundary's risk is ${intent.boundaryRisk}`,
      intent.editableFiles,
    ],
    ["policy-rule", 22, "The gate's rules changed", whys("policy")],
    ["readiness-drift", 22, "A safeguard was removed", whys("readiness")],
    ["test-gap", 22, "Tests prove less", whys("weakened_test")],
    ["test-gap", 10, "No test reaches the target", untested],
  ];
  const found = rows.filter(([, score, , evidence]) => score > 0 && evidence.length > 0);
  const score = Math.min(100, found.reduce((sum, [, score]) => sum + score, 0));
  return {
    level: levelOf(score),
    score,
    summary: found.map(([, , message]) => message).join("; ") || "Nothing stands out",
    affectedFiles: files,
    affectedSymbols: symbols,
    requiredActions: verdict.findings.map(({ fix }) => fix),
    reasons: found.map(([kind, score, message, evidence]) => (
      { kind, severity: levelOf(score), message, evidence }
    )),
  };
}

function levelOf(score: number): string {
  return score > 80 ? "critical" : score > 50 ? "high" : score > 20 ? "medium" : "low";
}
