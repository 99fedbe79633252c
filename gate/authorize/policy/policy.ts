/**
 * The repository's rules for agents, and which copy of them binds: the committed one, so that
 * editing the file loosens nothing.
 * @module
 */

import { z } from "zod";
import type { Git } from "../../workspace/git/git.ts";
import { checked, parseJson, readBytes } from "../../workspace/state/files.ts";
import { digest } from "../../workspace/state/vault.ts";
import { POLICY_PATH } from "./policy_path.ts";

export { POLICY_PATH };

/** What is said where the work tree's policy is not the one that binds. */
export const EDITED_POLICY = `Edits to ${POLICY_PATH} apply only to plans made after their commit.`;

export const CONTROL_MODES = ["brainstorm", "function", "file", "task", "pr"] as const;
export type ControlMode = typeof CONTROL_MODES[number];

/** Rising. */
export const RISKS = ["low", "medium", "high", "critical"] as const;
export type Risk = typeof RISKS[number];

/** Rising. */
export const HUMAN_GATES = ["none", "required-before-merge", "required-before-edit"] as const;
export type HumanGate = typeof HUMAN_GATES[number];

export interface RiskRule {
  /** From the root, in any case. `*` stays inside a folder and `**` does not. */
  readonly paths: readonly string[];
  /** `low`, `medium`, `high` or `critical`. The last two need approval before any edit. */
  readonly risk?: Risk;
  /** The plan needs approval, and until then the hosts' hooks refuse edits. */
  readonly requireHumanBeforeEdit?: boolean;
  /** The plan needs approval, and until then the gate is closed. */
  readonly requireHumanBeforeMerge?: boolean;
  /** `pr` mode is refused where this is false or the risk is high, unless a rule says true. */
  readonly allowPrMode?: boolean;
}

/** What may change beside a plan's boundary with no human. What is not set is not allowed. */
export interface Allow {
  /** New definitions that only the planned code uses. */
  readonly helpers?: boolean;
  /** Renaming the planned symbol, and the edits that ripple suggests after a change to it. */
  readonly followUps?: boolean;
  /** The snapshots of the tests that reach the planned code. */
  readonly snapshots?: boolean;
  /** Changelogs and documentation, but never agents' instructions. */
  readonly prose?: boolean;
  /** Files that any plan may write, but never MDX, skills or agents' instructions. */
  readonly paths?: readonly string[];
}

/** What a new policy allows, and a repository that has none. */
export const USUAL_ALLOW: Allow = { helpers: true, followUps: true, snapshots: true, prose: true };

export interface Policy {
  readonly protocol?: "ripple-policy";
  readonly version?: 1;
  /** The mode of a plan that names none; `file` by default. */
  readonly defaultMode?: ControlMode;
  /** All that match a path apply. */
  readonly riskRules?: readonly RiskRule[];
  /** What an agent merely reports is then no evidence. */
  readonly requireExecutedEvidence?: boolean;
  /** Commands whose passing run is evidence, whichever tests they hold. */
  readonly verificationCommands?: readonly string[];
  /** Fails `ci` on a branch that commits no intent. */
  readonly requireIntent?: boolean;
  /** What a plan may add with no human. A policy without it allows nothing. */
  readonly allow?: Allow;
  /**
   * Unless false, a plan also needs approval where five or more files depend on what it opens, or
   * where a path has a word such as `payment`, `migration`, `schema`, `deploy`, `auth` or `token`.
   */
  readonly guessRisk?: boolean;
}

/** The policy that binds, if there is one, and whether the work tree holds another. */
export interface BindingPolicy {
  readonly policy: Policy | undefined;
  readonly isEdited: boolean;
}

/** A misspelt key would silently ask for less, so none is passed over. */
export const POLICY_SCHEMA: z.ZodType<Policy> = z.preprocess(
  withoutRemarks,
  z.strictObject({
    protocol: z.literal("ripple-policy").optional(),
    version: z.literal(1).optional(),
    defaultMode: z.enum(CONTROL_MODES).optional(),
    riskRules: z.array(z.preprocess(
      withoutRemarks,
      z.strictObject({
        paths: z.array(z.string().trim().min(1)).min(1),
        risk: z.enum(RISKS).optional(),
        requireHumanBeforeEdit: z.boolean().optional(),
        requireHumanBeforeMerge: z.boolean().optional(),
        allowPrMode: z.boolean().optional(),
      }),
    )).optional(),
    requireExecutedEvidence: z.boolean().optional(),
    verificationCommands: z.array(z.string().trim().min(1)).optional(),
    requireIntent: z.boolean().optional(),
    allow: z.preprocess(
      withoutRemarks,
      z.strictObject({
        helpers: z.boolean().optional(),
        followUps: z.boolean().optional(),
        snapshots: z.boolean().optional(),
        prose: z.boolean().optional(),
        paths: z.array(z.string().trim().min(1)).optional(),
      }),
    ).optional(),
    guessRisk: z.boolean().optional(),
  }),
);

/** The policy in a commit, if it has one. */
export async function committedPolicy(
  git: Git | undefined,
  commit: string | undefined,
): Promise<Policy | undefined> {
  const bytes = commit === undefined ? undefined : await git?.fileAt(commit, POLICY_PATH);
  return bytes && parsePolicy(`${POLICY_PATH} (in commit ${commit!.slice(0, 8)})`, bytes);
}

/** The policy in the work tree, if it has one. */
export function workingPolicy(root: string): Policy | undefined {
  const bytes = readBytes(root, POLICY_PATH);
  return bytes && parsePolicy(POLICY_PATH, bytes);
}

/** The commit's policy. Until one is committed, the one that was planned under, or the work tree's. */
export async function bindingPolicy(
  root: string,
  git: Git | undefined,
  commit: string | undefined,
  intent?: { readonly policy?: Policy },
): Promise<BindingPolicy> {
  const [committed, working] = [await committedPolicy(git, commit), workingPolicy(root)];
  const policy = committed ?? (intent ? intent.policy : working);
  return { policy, isEdited: digest(policy ?? null) !== digest(working ?? null) };
}

/** A policy from before `allow` existed allows nothing, and so keeps its strictness. */
export function allowedBy(policy: Policy | undefined): Allow {
  return policy ? policy.allow ?? {} : USUAL_ALLOW;
}

/** The last of `values` on a rising scale, or the scale's first. */
export function highest<Value>(scale: readonly Value[], values: readonly Value[]): Value {
  return scale.findLast((step) => values.includes(step)) ?? scale[0];
}

function parsePolicy(name: string, bytes: Uint8Array): Policy {
  return checked(name, parseJson(name, bytes), POLICY_SCHEMA);
}

/** JSON has no comments, so people write them as keys. */
function withoutRemarks(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const isRemark = (key: string) =>
    /^([$_/#]|(comment|description|name|notes?|reason|remarks?)$)/.test(key);
  return Object.fromEntries(Object.entries(value).filter(([key]) => !isRemark(key)));
}
