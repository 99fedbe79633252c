/**
 * The gate for a pull request. CI has no signing key, so the branch's intents and approvals are
 * only *claims*: the change is held against them, and they are shown to the reviewer. The policy is
 * the base branch's, which the branch cannot alter.
 * @module
 */

import type { GateContext } from "../../workspace/context.ts";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { differences } from "../../workspace/state/baseline.ts";
import { allowancesFor } from "../decision/allowances/allowances.ts";
import { unallowed, widened } from "../decision/allowances/model.ts";
import { decisionOn, type Verdict } from "../decision/decide.ts";
import {
  crossingFindings,
  crossingsOf,
  type Finding,
  harmFindings,
  ruleFindings,
} from "../decision/findings.ts";
import { examine } from "../decision/examine.ts";
import { doubtNotes, reviewerNotes } from "../decision/reviewer_notes.ts";
import { gateOf } from "../intent/approval.ts";
import { type PlanFile, PLANS_FOLDER } from "../intent/plan_file.ts";
import { IntentStore } from "../intent/store.ts";
import { explainPolicy } from "../policy/explain.ts";
import { committedPolicy, type Policy, POLICY_PATH } from "../policy/policy.ts";
import { branchClaims, namedClaims } from "./claims.ts";

export interface BranchRequest {
  readonly baseRef: string;
  readonly intentPath?: string;
}

/** What the gate makes of a branch. */
export interface BranchVerdict {
  readonly decision: Verdict["decision"];
  readonly findings: readonly BranchFinding[];
  readonly claims: readonly PlanFile[];
  /** What fails nothing, and a reviewer should see. */
  readonly notes: readonly string[];
  /** Where the root lies in git's work tree. */
  readonly prefix: string;
  readonly changedFiles: readonly string[];
  /** Whether the base branch commits a policy. */
  readonly hasPolicy: boolean;
}

export interface BranchFinding extends Pick<Finding, "kind" | "file" | "line" | "why" | "fix"> {
  /** An error fails the job. */
  readonly level: "error" | "warning";
}

export async function judgeBranch(
  { baseRef, intentPath }: BranchRequest,
  context: GateContext,
): Promise<BranchVerdict> {
  const git = await Git.open(context.launcher, context.root);
  const checkout = new Checkout(git);
  const base = await checkout.base(baseRef);
  const policy = await committedPolicy(git, await git.commit(baseRef));
  const pairs = await differences(checkout, base, "worktree");
  const examined = await examine(context, checkout, pairs, "worktree");
  const { files } = examined.change;
  const { claims, problems } = intentPath === undefined
    ? await branchClaims(checkout, base)
    : await namedClaims(checkout, base, new IntentStore(context).pathOf(intentPath));
  const accepted = claims.flatMap(({ approvals }) => approvals)
    .flatMap(({ accepted = [] }) => accepted).map(({ waiver }) => waiver);
  const isPlanned = claims.length > 0;
  const allowances = await allowancesFor(context, claims, policy, examined);
  const plans = widened(claims, allowances.granted);

  // A branch with no intent may be a human's, so only the rules that bind everyone can fail it.
  const always = [
    ...problems,
    ...policy?.requireIntent && !isPlanned && files.length > 0 ? [NO_INTENT] : [],
    ...policy ? ruleFindings(files) : [],
  ];
  const ifPlanned = [
    ...isPlanned
      ? unallowed(crossingsOf(plans, files, examined.testFiles), allowances.granted).flatMap((c) =>
        crossingFindings(c, allowances)
      )
      : [],
    ...harmFindings(plans, examined, allowances),
    // A branch may bring the first policy, but no plan covers the config.
    ...isPlanned && !policy ? ruleFindings(files).filter(({ file }) => file !== POLICY_PATH) : [],
    ...[...new Set(files.flatMap(({ oldPath, path }) => [oldPath, path]))]
      .flatMap((path) => unapproved(policy, path, claims)),
  ];
  const findings = [...always, ...ifPlanned].map((finding) => {
    const { kind, file, line, why, fix, waiver } = finding;
    const isClaimed = waiver !== undefined && accepted.includes(waiver);
    const blocks = always.includes(finding) || (isPlanned && !isClaimed);
    return { level: blocks ? "error" : "warning", kind, file, line, why, fix } as const;
  });
  const errors = findings.filter(({ level }) => level === "error");
  const { decision } = decisionOn(errors, claims.some(gateOf));
  const changedFiles = files.map(({ path }) => path);
  const notes = [...reviewerNotes(allowances, examined), ...doubtNotes(examined)];
  return {
    decision,
    findings,
    notes,
    prefix: git.prefix,
    claims,
    changedFiles,
    hasPolicy: policy !== undefined,
  };
}

const NO_INTENT: Finding = {
  kind: "policy",
  why: "The policy wants every change to come with an intent, and this branch commits none.",
  fix: `Save a plan before editing, and commit ${PLANS_FOLDER}/.`,
};

/** The base's policy, or the claimed plan itself, wants a human for this file, and none is claimed. */
function unapproved(
  policy: Policy | undefined,
  file: string,
  claims: readonly PlanFile[],
): Finding[] {
  const covering = claims.filter(({ editableFiles }) => editableFiles.includes(file));
  const { why, allowPrMode } = explainPolicy(policy, file, "file");
  if (!allowPrMode && covering.some(({ controlMode }) => controlMode === "pr")) {
    const fix = "Plan it in task, file or function mode.";
    return [{ kind: "policy", file, why: `The policy does not allow pr mode for ${file}.`, fix }];
  }
  const [reason] = [...why, ...covering.flatMap((one) => gateOf(one) ? one.humanGateReason : [])];
  const isClaimed = covering.some(({ approvals }) =>
    approvals.some(({ gate }) => gate !== "review")
  );
  const isUnplanned = claims.length > 0 && covering.length === 0;
  if (!reason || isClaimed || isUnplanned) return [];
  const fix = `Have a human run \`ripple approve\`, and commit ${PLANS_FOLDER}/.`;
  return [{ kind: "approval", file, why: `No approval is committed, and ${reason}.`, fix }];
}
