/**
 * The records of what a human agreed to. An *approval* covers a plan, whatever is then edited under
 * it. A *review* covers particular findings, and only for the content that the human was shown.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { GateContext } from "../../workspace/context.ts";
import { parseJson, readBytes, writeBytes, writeState } from "../../workspace/state/files.ts";
import { digest, Vault } from "../../workspace/state/vault.ts";
import type { Intent } from "./intent.ts";

export type ApprovalGate = "before-risky-edit" | "before-merge";

export const APPROVAL_KINDS = ["before-risky-edit", "before-merge", "review"] as const;

export interface Approval extends Consent {
  readonly protocol: "ripple-approval";
  readonly version: 1;
  readonly id: string;
  readonly intentId: string;
  readonly gate: ApprovalGate | "review";
  readonly approvedAt: string;
  readonly intentFingerprint: string;
  readonly policyFingerprint: string;
  /** In a review: the findings that were accepted. */
  readonly accepted?: readonly { readonly why: string; readonly waiver: string }[];
}

/** Who agreed, why, and how they were asked. */
export interface Consent {
  readonly approvedBy: string;
  readonly reason: string;
  readonly via: string;
}

export interface ApprovalState {
  readonly status: "not-required" | "missing" | "approved" | "stale";
  readonly gate?: Approval["gate"];
  readonly path?: string;
  readonly record?: Approval;
  /** Why it is stale. */
  readonly problem?: string;
}

type VaultContext = Pick<GateContext, "root" | "folders">;

/** How things stand at a gate, by default the intent's own. */
export function approvalState(
  context: VaultContext,
  intent: Intent,
  gate: Approval["gate"] | undefined = gateOf(intent),
): ApprovalState {
  if (!gate) return { status: "not-required" };
  const path = approvalPath(intent, gate);
  const stale = (problem: string) => ({ status: "stale", gate, path, problem } as const);
  let record: Approval;
  try {
    const bytes = readBytes(context.root, path);
    if (!bytes) return { status: "missing", gate, path };
    record = Object(parseJson(path, bytes));
  } catch (error) {
    if (!(error instanceof RippleError)) throw error;
    return stale(error.message);
  }
  if (!new Vault(context).isAuthentic(record)) return stale(`${path} is unsigned, or was altered`);
  if (record.gate !== gate || record.intentFingerprint !== intentFingerprint(intent)) {
    return stale("it was given for another plan");
  }
  return { status: "approved", gate, path, record };
}

/** The waivers of all that a human has accepted under this plan. */
export function acceptedWaivers(context: VaultContext, intent: Intent): string[] {
  return approvalState(context, intent, "review").record?.accepted?.map(({ waiver }) => waiver) ??
    [];
}

/** Writes the record, and keeps a stale one beside it. Call it only once a human has agreed. */
export function recordApproval(
  context: VaultContext,
  intent: Intent,
  gate: Approval["gate"],
  consent: Consent,
  accepted?: Approval["accepted"],
): Approval {
  const vault = new Vault(context);
  const { targetFile, task, controlMode, humanGate, boundaryRisk } = intent;
  return vault.locked(() => {
    const { status, record: given } = approvalState(context, intent, gate);
    const earlier = given?.accepted ?? [];
    const path = approvalPath(intent, gate);
    if (status === "stale") {
      const aside = path.replace(/json$/, `${Date.now()}.stale.json`);
      writeBytes(context.root, aside, readBytes(context.root, path)!);
    }
    const record = vault.signed(
      {
        protocol: "ripple-approval",
        version: 1,
        id: digest(crypto.randomUUID()).slice(0, 16),
        intentId: intent.id,
        gate,
        approvedAt: new Date().toISOString(),
        ...consent,
        ...{ targetFile, task, controlMode, humanGate, boundaryRisk },
        intentFingerprint: intentFingerprint(intent),
        policyFingerprint: digest(intent.policyExplanation ?? null),
        accepted: accepted && [...earlier, ...accepted],
      } as const,
    );
    writeState(context.root, path, record);
    const detail = `${gate} by ${consent.approvedBy} (${consent.via}): ${consent.reason}`;
    vault.log({ event: "approved", intentId: intent.id, detail });
    return record;
  });
}

export function gateOf({ humanGate }: Pick<Intent, "humanGate">): ApprovalGate | undefined {
  if (humanGate === "none") return undefined;
  return humanGate === "required-before-edit" ? "before-risky-edit" : "before-merge";
}

export function approvalPath({ id }: Pick<Intent, "id">, gate: Approval["gate"]): string {
  return `.ripple/approvals/${id}/${gate}.json`;
}

const FINGERPRINTED = [
  "id",
  "task",
  "targetFile",
  "controlMode",
  "allowedSymbols",
  "humanGate",
  "humanGateReason",
  "boundaryRisk",
  "policySource",
  "policyMatches",
  "policyExplanation",
  "editableFiles",
  "contextFiles",
  "allowedFiles",
  "expectedFiles",
  "expectedSymbols",
  "protectedContracts",
  "verificationTargets",
] as const;

function intentFingerprint(intent: Intent): string {
  return digest(Object.fromEntries(FINGERPRINTED.map((field) => [field, intent[field]])));
}
