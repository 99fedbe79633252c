/**
 * The safeguards around the gate, and whether each is in place.
 * @module
 */

import { join } from "node:path";
import ignore from "ignore";
import type { Git } from "../../workspace/git/git.ts";
import type { Intent } from "../intent/intent.ts";
import { POLICY_PATH } from "../policy/policy.ts";
import { asksTheGate, readText } from "./hooks.ts";

export const WORKFLOW_PATH = ".github/workflows/ripple.yml";
const CACHE_PATTERN = ".ripple/.cache/";

/** One safeguard's state. */
export interface SafeguardState {
  readonly ok: boolean;
  readonly detail: string;
  readonly fix?: string;
}

/** A safeguard that is not in place. */
export type MissingSafeguard = Required<SafeguardState>;

/** The safeguards that are files, by their names in an intent's `readinessSnapshot`. */
export type Safeguards = Record<
  "gitIgnoreOk" | "ciWorkflowOk" | "policyExplicit" | "hookOk",
  SafeguardState
>;

export async function safeguards(root: string, git: Git | undefined): Promise<Safeguards> {
  const ignores = ignore().add(readText(join(root, ".gitignore")) ?? "");
  const hidesRecords = ignores.ignores(POLICY_PATH);
  const isHooked = git !== undefined && await asksTheGate(git);
  const workflow = workflowPath(git?.prefix ?? "");
  const present = (isThere: boolean, path: string, fix: string) =>
    safeguardState(
      isThere,
      `${path} exists`,
      `${path} is missing`,
      fix,
    );
  return {
    gitIgnoreOk: safeguardState(
      ignores.ignores(CACHE_PATTERN) && !hidesRecords,
      `.gitignore lists ${CACHE_PATTERN}`,
      hidesRecords ? ".gitignore hides all of .ripple/" : `.gitignore lacks ${CACHE_PATTERN}`,
      hidesRecords
        ? `In .gitignore, replace the line for .ripple/ by ${CACHE_PATTERN}`
        : `Add ${CACHE_PATTERN} to .gitignore, as \`ripple init\` does.`,
    ),
    ciWorkflowOk: present(
      await hasWorkflow(root, git),
      workflow,
      "Run `ripple init-ci`.",
    ),
    policyExplicit: present(
      readText(join(root, POLICY_PATH)) !== undefined,
      POLICY_PATH,
      "Run `ripple policy init`.",
    ),
    hookOk: safeguardState(
      isHooked,
      "the pre-commit hook asks the gate",
      "no pre-commit hook asks the gate",
      "Run `ripple hook install`.",
    ),
  };
}

/** Those that were in place when the plan was saved, and are not now. */
export async function lostSafeguards(
  git: Git,
  { readinessSnapshot }: Intent,
): Promise<MissingSafeguard[]> {
  // Release 0.1.0 put the workflow under the root, wherever that was.
  const isAtOldPlace = (name: string) =>
    name === "ciWorkflowOk" && readText(join(git.root, WORKFLOW_PATH)) !== undefined;
  return Object.entries(await safeguards(git.root, git))
    .filter(([name, { ok }]) => !ok && readinessSnapshot?.[name] === true && !isAtOldPlace(name))
    .map(([, gap]) => gap as MissingSafeguard);
}

export function safeguardState(
  ok: boolean,
  good: string,
  bad: string,
  fix: string,
): SafeguardState {
  return ok ? { ok, detail: good } : { ok, detail: bad, fix };
}

/** Where the workflow belongs, from the top of git's work tree: GitHub reads no other folder. */
export function workflowPath(prefix: string): string {
  return WORKFLOW_PATH.replace(
    ".yml",
    `${prefix && `-${prefix}`.replace(/\W+/g, "-").slice(0, -1)}.yml`,
  );
}

async function hasWorkflow(root: string, git: Git | undefined): Promise<boolean> {
  if (!git?.prefix) return readText(join(root, WORKFLOW_PATH)) !== undefined;
  const list = (...flags: string[]) =>
    git.records(["ls-files", "-z", ...flags, "--", `:/${workflowPath(git.prefix)}`]);
  return (await list("--cached", "--others")).length > (await list("--deleted")).length;
}
