/**
 * A *plan file* is what CI and a reviewer need of one plan: its boundary, approvals and last
 * evidence. It is committed with the change, under a name that no other plan has. The gate never
 * reads it back here, and elsewhere it is only a claim.
 * @module
 */

import { join } from "node:path";
import { z } from "zod";
import { attempt } from "@ripple/analysis/internal/error";
import { fileOf } from "../../check/projects/targets.ts";
import type { GateContext } from "../../workspace/context.ts";
import type { Git } from "../../workspace/git/git.ts";
import { checked, writeJson } from "../../workspace/state/files.ts";
import { CONTROL_MODES, HUMAN_GATES, RISKS } from "../policy/policy.ts";
import { APPROVAL_KINDS, approvalState } from "./approval.ts";
import { EVIDENCE_STATUSES } from "./evidence.ts";
import type { Intent } from "./intent.ts";

export const PLANS_FOLDER = ".ripple/plans";

export type PlanFile = z.infer<typeof PLAN_FILE>;

export function planFilePath({ id }: Pick<Intent, "id">): string {
  return `${PLANS_FOLDER}/${id}.json`;
}

export function parsePlanFile(path: string, value: unknown): PlanFile {
  return checked(path, value, PLAN_FILE);
}

/** The plan file of an intent with these approval records. Any that is not one is left out. */
export function planFileOf(intent: Intent, approvals: readonly unknown[]): PlanFile {
  const targets = intent.verificationTargets;
  return PLAN_FILE.parse({
    ...intent,
    protocol: "ripple-plan",
    verificationTargets: targets.length > MAX_TEST_IDS
      ? [...new Set(targets.map(fileOf))]
      : targets,
    evidence: intent.verificationEvidence.slice(-MAX_EVIDENCE),
    approvals: approvals.filter((record) => APPROVAL.safeParse(record).success),
  });
}

export function writePlanFile(
  context: Pick<GateContext, "root" | "folders">,
  intent: Intent,
): void {
  const approvals = APPROVAL_KINDS.map((gate) => approvalState(context, intent, gate).record);
  writeJson(context.root, planFilePath(intent), planFileOf(intent, approvals));
}

/**
 * Writes the file, unless git tracks it and the pre-commit hook will. An unstaged edit to it would
 * stop a pull, and would clash with the hook's own under a manager that sets such edits aside.
 */
export async function refreshPlanFile(
  context: GateContext,
  git: Git,
  intent: Intent,
): Promise<void> {
  const listing = ["ls-files", "-z", "--", planFilePath(intent)];
  if (isHooked(intent) && (await git.records(listing)).length > 0) return;
  writePlanFile(context, intent);
}

/** Removes the file of a plan that no commit holds. */
export function removePlanFile(root: string, intent: Pick<Intent, "id">): void {
  attempt(() => Deno.removeSync(join(root, planFilePath(intent))));
}

/** Whether the pre-commit hook was in place when the plan was saved. */
export function isHooked({ readinessSnapshot }: Intent): boolean {
  return readinessSnapshot?.hookOk === true;
}

const MAX_TEST_IDS = 10;
const MAX_EVIDENCE = 3;
const TEXTS = z.array(z.string());

const APPROVAL = z.object({
  gate: z.enum(APPROVAL_KINDS),
  approvedBy: z.string(),
  approvedAt: z.string(),
  reason: z.string(),
  accepted: z.array(z.object({ why: z.string(), waiver: z.string() })).optional(),
});

const PLAN_FILE = z.object({
  protocol: z.literal("ripple-plan"),
  version: z.literal(1),
  id: z.string(),
  task: z.string(),
  baseCommit: z.string().nullish(),
  targetFile: z.string(),
  controlMode: z.enum(CONTROL_MODES),
  editableFiles: TEXTS,
  allowedSymbols: TEXTS,
  boundaryRisk: z.enum(RISKS),
  humanGate: z.enum(HUMAN_GATES),
  humanGateReason: TEXTS,
  verificationTargets: TEXTS,
  evidence: z.array(z.object({
    command: z.string(),
    status: z.enum(EVIDENCE_STATUSES),
    source: z.enum(["reported", "executed"]),
  })),
  approvals: z.array(APPROVAL),
});
