/**
 * How an intent ends: by a commit through an open gate, or by being closed.
 * @module
 */

import { Buffer } from "node:buffer";
import { RippleError } from "@ripple/analysis/internal/error";
import { some } from "@ripple/analysis/internal/text";
import type { GateContext } from "../../workspace/context.ts";
import { type Checkout, Git } from "../../workspace/git/checkout.ts";
import { differences } from "../../workspace/state/baseline.ts";
import { readBytes } from "../../workspace/state/files.ts";
import { describePlan, humanName, requireConsent } from "../approval/consent.ts";
import type { Verdict } from "../decision/decide.ts";
import { hasJustPassed, judge } from "../decision/judge.ts";
import { planFilePath, removePlanFile } from "../intent/plan_file.ts";
import { type IntentSlot, IntentStore, problemOf } from "../intent/store.ts";

export interface CloseRequest {
  readonly reason: string;
  readonly approvedBy?: string;
  readonly intentPath?: string;
}

/** Who closed an intent, why, and where it is kept now. */
export interface Closing {
  readonly closedBy: string;
  readonly reason: string;
  /** What the gate last said. */
  readonly decision: string;
  readonly intentPath: string;
  readonly archivePath: string;
}

/** Ends an intent. Asks a human first if that would let an unjudged change through. */
export async function closePlan(
  request: CloseRequest,
  context: GateContext,
): Promise<Closing> {
  const store = new IntentStore(context);
  const slot = store.load(request.intentPath);
  const { binding, path } = slot;
  const action = `close "${path}"`;
  if (!binding && slot.state !== "invalid") {
    throw new RippleError("no_intent", `Cannot ${action}: ${problemOf(slot)}`);
  }
  const reason = request.reason.trim();
  if (reason === "") throw new RippleError("usage", `Cannot ${action}: give a reason`);
  // It must be possible to close an intent that can no longer be judged.
  const verdict = binding && await judge(context, binding).catch((error) => {
    if (!(error instanceof RippleError)) throw error;
    return undefined;
  });
  const isContested = !verdict || needsHumanToEnd(verdict);
  if (isContested) {
    const problems = verdict?.findings.map(({ why }) => why) ??
      [slot.error ?? "It cannot be judged."];
    const question = ["Close this intent, and let its change through unchecked?"]
      .concat(binding ? describePlan(binding) : [], `Gate: ${some(problems, 10)}`).join("\n");
    await requireConsent(context, { action: `${action} while the gate is closed`, question });
  }
  const closedBy = request.approvedBy ?? (isContested ? humanName() : "ripple intent close");
  const ending = { closedBy, reason, decision: verdict?.decision ?? "create-intent" };
  const archivePath = store.close(path, ending);
  const git = await Git.find(context.launcher, context.root);
  if (
    binding && git && (await git.records(["ls-files", "-z", planFilePath(binding)])).length === 0
  ) {
    removePlanFile(context.root, binding);
  }
  return { ...ending, intentPath: path, archivePath };
}

/** Whether closing the intent would let through more than an untested edit inside its boundary. */
export function needsHumanToEnd({ findings, facts }: Verdict): boolean {
  const isUntouched = facts.observation.change.files.length === 0;
  return findings.some(({ kind }) =>
    kind !== "missing_evidence" && !(kind === "approval" && isUntouched)
  );
}

/** Whether an intent that cannot be trusted merely came with the checkout, as a colleague's does. */
export async function isInherited(
  { state, binding, record, path }: IntentSlot,
  git: Git,
): Promise<boolean> {
  if (state !== "invalid" || binding || !record || !await git.head()) return false;
  const committed = await git.fileAt("HEAD", path);
  const text = (bytes: Uint8Array) => Buffer.from(bytes).toString().replaceAll("\r\n", "\n");
  return committed !== undefined && text(committed) === text(readBytes(git.root, path)!);
}

/** Ends an intent whose change is all committed, if its gate is open. Says which it was. */
export async function archiveIfDone(
  { path, binding }: IntentSlot,
  checkout: Checkout,
  context: GateContext,
): Promise<string> {
  const head = await checkout.git.head();
  const uncommitted = await differences(checkout, { commit: head }, "worktree");
  const isDone = uncommitted.length === 0 &&
    await hasJustPassed(context, checkout, binding!);
  if (!isDone) {
    const { decision, facts, findings } = await judge(context, binding!);
    if (decision !== "continue") return `The plan stays active. ${findings[0].why}`;
    const changed = new Set(facts.observation.change.files.map((file) => file.path));
    if (changed.size === 0 || uncommitted.some((pair) => changed.has(pair.path))) {
      return "The plan stays active until its change is committed.";
    }
  }
  const ending = { closedBy: "commit", reason: `committed as ${head}`, decision: "continue" };
  return `The plan is done, and archived in ${new IntentStore(context).close(path, ending)}.`;
}
