/**
 * Finds the plans that a branch brings: its plan files, and the intents and approvals that
 * release 0.1.0 had committed in their place.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { Checkout, CurrentChange } from "../../workspace/git/checkout.ts";
import { differences } from "../../workspace/state/baseline.ts";
import { parseJson, readBytes } from "../../workspace/state/files.ts";
import type { Finding } from "../decision/findings.ts";
import { APPROVAL_KINDS, approvalPath } from "../intent/approval.ts";
import { type Intent, intentOf, parseRecord } from "../intent/intent.ts";
import { parsePlanFile, type PlanFile, planFileOf, PLANS_FOLDER } from "../intent/plan_file.ts";
import { INTENTS_FOLDER, LATEST } from "../intent/store.ts";

export interface Claims {
  readonly claims: readonly PlanFile[];
  /** The files that could not be read. */
  readonly problems: readonly Finding[];
}

type Base = CurrentChange["base"];

/** A plan that the base already knows covered an earlier change. */
export async function branchClaims(checkout: Checkout, base: Base): Promise<Claims> {
  const pairs = (await checkout.differences(base, "worktree")).filter(({ path }) => isPlan(path));
  const earlier = pairs.map(({ before }) => new TextDecoder().decode(before?.bytes));
  const paths = pairs.filter(({ after }) => after).map(({ path }) => path);
  const { claims, problems } = claimsIn(checkout.git.root, paths);
  const brought = claims.filter(({ id }) => !earlier.some((text) => text.includes(`"${id}"`)));
  return {
    claims: brought.length > 0 ? brought : await plansCommittedAhead(checkout, base),
    problems,
  };
}

/** A fresh checkout has no `latest`. There, that name stands for the plans that the branch brings. */
export async function namedClaims(checkout: Checkout, base: Base, path: string): Promise<Claims> {
  const named = claimsIn(checkout.git.root, [path]);
  if (path !== LATEST || named.claims.length > 0) return named;
  const brought = await branchClaims(checkout, base);
  return brought.claims.length > 0 ? brought : named;
}

function isPlan(path: string): boolean {
  return [PLANS_FOLDER, INTENTS_FOLDER].some((folder) => path.startsWith(`${folder}/`)) &&
    path.endsWith(".json") && !path.endsWith("-invalid.json");
}

/** A plan that was committed by itself, just before the branch began, is still for the branch. */
async function plansCommittedAhead(checkout: Checkout, base: Base): Promise<PlanFile[]> {
  const { git } = checkout;
  const parent = base.commit && await git.findCommit(`${base.commit}~1`);
  if (!parent) return [];
  const paths = (await checkout.differences({ commit: parent }, base)).filter(({ path, after }) =>
    isPlan(path) && after &&
    !new TextDecoder().decode(after.bytes).includes('"ripple-closed-intent"')
  ).map(({ path }) => path);
  const found: PlanFile[] = [];
  for (const claim of claimsIn(git.root, paths).claims) {
    const commit = claim.baseCommit && await git.findCommit(claim.baseCommit);
    if (commit && (await differences(checkout, { commit }, base)).length === 0) found.push(claim);
  }
  return found;
}

function claimsIn(root: string, paths: readonly string[]): Claims {
  const claims = new Map<string, PlanFile>();
  const problems: Finding[] = [];
  for (const path of paths) {
    try {
      const claim = claimAt(root, path);
      claims.set(claim.id, claim);
    } catch (error) {
      if (!(error instanceof RippleError)) throw error;
      const fix = "Commit the plan as ripple saved it.";
      problems.push({ kind: "policy", file: path, why: `${error.message}.`, fix });
    }
  }
  return { claims: [...claims.values()], problems };
}

function claimAt(root: string, path: string): PlanFile {
  const bytes = readBytes(root, path);
  if (!bytes) throw new RippleError("no_intent", `Cannot read "${path}": it is not committed`);
  const value = parseJson(path, bytes);
  if (path.startsWith(`${PLANS_FOLDER}/`)) return parsePlanFile(path, value);
  const intent = intentOf(parseRecord(path, value));
  return planFileOf(intent, approvalsBeside(root, intent));
}

function approvalsBeside(root: string, intent: Intent): unknown[] {
  return APPROVAL_KINDS.flatMap((gate) => {
    const path = approvalPath(intent, gate);
    try {
      const record = Object(parseJson(path, readBytes(root, path) ?? new Uint8Array()));
      return record.intentId === intent.id ? [{ ...record, gate }] : [];
    } catch (error) {
      if (!(error instanceof RippleError)) throw error;
      return [];
    }
  });
}
