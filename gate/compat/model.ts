/**
 * The essential fields of the gate's answers, on which an agent's next step depends. With
 * `detail: "full"` each answer has more.
 * @module
 */

import type { Break, Unchecked } from "@ripple/analysis/internal/edits";
import type { BranchFinding } from "../authorize/ci/ci.ts";
import type { Allowance } from "../authorize/decision/allowances/model.ts";
import type { ApprovalState } from "../authorize/intent/approval.ts";
import type { Evidence } from "../authorize/intent/evidence.ts";
import type { Intent, IntentSummary } from "../authorize/intent/intent.ts";
import type { IntentSlot } from "../authorize/intent/store.ts";
import type { Closing } from "../authorize/plan/close.ts";
import type { FileRisk } from "../authorize/plan/risk.ts";
import type { PolicyExplanation } from "../authorize/policy/explain.ts";
import type { SafeguardState } from "../authorize/readiness/readiness.ts";

/** The protocol that names an answer's shape. */
export interface Protocol<Name extends string> {
  readonly protocol: Name;
  readonly version: 1;
}

/** How many entries each shortened list lost. */
export interface Shortened {
  readonly omitted?: Readonly<Record<string, number>>;
}

/** Go on or stop, why, and what to do next. */
export interface Handoff {
  readonly decision: string;
  readonly canContinue: boolean;
  readonly mustStop: boolean;
  readonly needsHuman: boolean;
  readonly nextRequiredAction: string;
  readonly why: readonly string[];
  readonly fixNow: readonly string[];
  readonly askHuman: readonly string[];
}

export type BriefExplanation = Pick<
  PolicyExplanation,
  "effectiveMode" | "policyRisk" | "humanGate" | "humanRequired" | "matchedRules"
>;

export type BriefEvidence = Pick<Evidence, "command" | "status" | "source">;

export interface GateAnswer extends Protocol<"ripple-gate">, Handoff, Shortened {
  readonly status: "open" | "closed";
  readonly allowedFiles: readonly string[];
  readonly allowedSymbols: readonly string[];
  readonly changedOutsideBoundaryFiles: readonly string[];
  readonly changedOutsideBoundarySymbols: readonly string[];
  readonly verificationTargets: readonly string[];
  readonly approvalStatus: ApprovalState["status"];
  readonly preexisting?: readonly string[];
  /** The changes whose effect on some files could not be judged. */
  readonly unchecked?: readonly Unchecked[];
  /** Places that the change may have broken. They close no gate, and are for the reviewer to check. */
  readonly doubtful?: readonly Pick<Break, "file" | "line" | "message" | "code">[];
  /** What lies outside the boundary, and the policy lets through. */
  readonly allowances?: readonly Allowance[];
  /** The root that was judged. */
  readonly workspace: string;
}

/** The gate's answer where there is no usable intent. */
export interface BlockedAnswer extends Protocol<"ripple-gate-intent-block">, Handoff {
  readonly status: "closed";
  readonly intentState: IntentSlot["state"];
  readonly workspace?: string;
}

export interface AuditAnswer extends Protocol<"ripple-audit">, Shortened {
  readonly status: "pass" | "repair-required" | "human-review-required";
  readonly decision: string;
  readonly canProceed: boolean;
  readonly nextRequiredAction: string;
  readonly blockingReasons: readonly string[];
  readonly verificationTargets: readonly string[];
  readonly handoff: Handoff;
  readonly approvalStatus: Pick<ApprovalState, "status">;
}

export interface RepairAnswer extends Protocol<"ripple-intent-drift-repair">, Shortened {
  readonly status: string;
  readonly verdict: string;
  readonly fixActions: readonly {
    readonly type: string;
    readonly priority: string;
    readonly target?: string;
    readonly command?: string;
    readonly instruction: string;
  }[];
  readonly unstageFiles: readonly string[];
  readonly reviewContracts: readonly string[];
  readonly verificationTargets: readonly string[];
  readonly handoff: Handoff;
}

export interface ChangeAnswer extends Shortened {
  readonly mode: string | undefined;
  readonly workspace: string;
  readonly requiresAttention: boolean;
  readonly highestRisk: FileRisk | "none";
  readonly files: readonly {
    readonly file: string;
    readonly modificationRisk: FileRisk;
    readonly verificationTargets: readonly string[];
    readonly omitted?: Shortened["omitted"];
  }[];
  readonly changedSymbols: readonly {
    readonly symbol: string;
    readonly symbolStatus: string;
    readonly changeKind: string;
    readonly contractRisk: string;
  }[];
  /** Not source, so compared as wholes. */
  readonly skippedFiles: readonly string[];
  /** Source that is deleted, or left out of the index. */
  readonly missingFiles: readonly string[];
  readonly breaks?: readonly { file: string; line: number; message: string }[];
  readonly intentValidation?: {
    readonly verdict: string;
    readonly driftVerdict: { readonly status: string };
    readonly handoff: Handoff;
  };
}

export interface PlanAnswer extends Shortened {
  readonly targetFile: string;
  readonly risk: FileRisk;
  readonly controlMode: Intent["controlMode"];
  readonly allowedFiles: readonly string[];
  readonly editableFiles: readonly string[];
  readonly allowedSymbols: readonly string[];
  /** `risk` is the same rating, on release 1.0.9's scale of three. */
  readonly boundaryRisk: Intent["boundaryRisk"];
  readonly humanGate: Intent["humanGate"];
  readonly humanGateReason?: readonly string[];
  readonly readFirst: readonly { readonly file: string; readonly reason: string }[];
  readonly readIfNeeded: readonly { readonly file: string }[];
  readonly avoidInitially: readonly string[];
  readonly verificationTargets: readonly string[];
  readonly policyExplanation: BriefExplanation;
  readonly changeIntentPath?: string;
  readonly changeIntent?: Partial<Intent>;
  readonly nextRequiredAction: string;
  readonly notes?: readonly string[];
}

export interface DoctorAnswer {
  readonly status: "ready" | "needs_setup";
  readonly decision: "continue" | "setup-required";
  readonly canContinue: boolean;
  readonly mustStop: boolean;
  readonly nextRequiredAction: string;
  readonly fixNow: readonly string[];
  readonly checks: Readonly<Record<string, SafeguardState>>;
  readonly enforcement: { readonly level: string; readonly explicitPolicy: SafeguardState };
}

export interface EvidenceAnswer extends Protocol<"ripple-verification-evidence"> {
  readonly intentId: string;
  readonly intentPath: string;
  readonly evidence: Evidence;
  readonly totalEvidence: number;
  readonly nextSteps: readonly string[];
  /** The end of what an executed command printed. */
  readonly output?: string;
}

export interface IntentAnswer extends Protocol<"ripple-intent-status"> {
  readonly state: IntentSlot["state"];
  readonly exists: boolean;
  readonly active: boolean;
  readonly canSaveNewIntent: boolean;
  readonly mustAskHuman: boolean;
  readonly intent?: IntentSummary & { readonly createdAt: string };
  readonly error?: string;
  readonly nextRequiredAction: string;
}

export interface ClosedAnswer extends Protocol<"ripple-closed-intent">, Closing {}

export interface ApprovalAnswer extends Protocol<"ripple-approval-status"> {
  readonly required: boolean;
  readonly approved: boolean;
  readonly status: ApprovalState["status"];
  readonly decision: "continue" | "human-review";
  readonly gate?: string;
  readonly why: readonly string[];
  readonly nextSteps: readonly string[];
}

export interface PolicyAnswer extends Protocol<"ripple-policy-explanation">, BriefExplanation {
  readonly targetFile: string;
  readonly policySource: string;
  readonly policyExists: boolean;
  readonly allowPrMode: boolean;
  readonly why: readonly string[];
}

export interface RatedFile {
  readonly file: string;
  readonly modificationRisk: FileRisk;
}

export interface FocusAnswer extends Shortened {
  readonly projectPath: string;
  readonly modificationRisk: FileRisk;
  readonly imports: readonly string[];
  readonly importedBy: readonly RatedFile[];
  readonly symbols: readonly { name: string; kind: string; line: number; callerCount: number }[];
}

export interface BlastAnswer extends Shortened {
  readonly projectPath: string;
  readonly modificationRisk: FileRisk;
  readonly affectedCount: number;
  /** The files that import it through any number of others. */
  readonly transitiveCount: number;
  readonly directImporters: readonly (RatedFile & { readonly importerCount: number })[];
}

export interface HistoryAnswer {
  readonly groups: readonly (Shortened & {
    readonly changedAt: string;
    readonly filesChanged: readonly string[];
    readonly symbolsChanged: readonly string[];
  })[];
  readonly totalEvents: number;
  readonly returnedGroups: number;
  readonly totalGroups: number;
}

export interface CiAnswer extends Omit<AuditAnswer, "protocol"> {
  readonly protocol: "ripple-ci-policy-audit" | "ripple-audit";
  /** Whether it fails the job. */
  readonly blocking: boolean;
  readonly baseRef: string;
  /** Where the root, from which all paths are given, lies in git's work tree. */
  readonly prefix: string;
  readonly policySource: string;
  readonly changedFiles: readonly string[];
  readonly findings: readonly BranchFinding[];
  /** What the policy allowed beside the plans, and each changed expectation. */
  readonly reviewerNotes: readonly string[];
  /** What the branch says of itself. Nothing here is verified. */
  readonly claims: readonly (IntentSummary & {
    readonly boundary: readonly string[];
    readonly approvals: readonly string[];
    readonly evidence: readonly BriefEvidence[];
  })[];
}
