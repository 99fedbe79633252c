/**
 * The gate as hooks and reports ask it: may this edit be made, and what is the decision now.
 * @module
 */

import { compareFiles, versionOf } from "@ripple/analysis/internal";
import { approvalState } from "../approval/approval.ts";
import type { GateContext } from "../context.ts";
import { IntentStore } from "../intent/store.ts";
import { isRecord } from "../state/files.ts";
import { crossingOf, openParts } from "./boundary.ts";
import { crossingFindings, isRuleFile } from "./findings.ts";
import { mayHoldTests } from "./observe.ts";
import { some } from "./wording.ts";

export type { GateContext };

/** An edit that is about to be made. Absent bytes stand for no file. */
export interface ProposedEdit {
  /** From the root. */
  readonly path: string;
  readonly before?: Uint8Array;
  readonly after?: Uint8Array;
}

/** The decision in brief. */
export interface CurrentDecision {
  readonly decision: string;
  readonly canContinue: boolean;
  readonly task: string;
  readonly why: readonly string[];
  readonly fixNow: readonly string[];
  /** What was recorded on the present content. */
  readonly evidence: readonly { command: string; status: string; source: string }[];
}

/** Why the active intent forbids an edit. Undefined where it does not, or there is none. */
export async function refusalOf(
  edit: ProposedEdit,
  context: GateContext,
): Promise<string | undefined> {
  const intent = new IntentStore(context).bound()[0]?.binding;
  if (!intent) return undefined;
  const { path } = edit;
  if (isRecord(path) || isRuleFile(path)) {
    return `${path} belongs to ripple's gate, and only ripple or a human changes it.`;
  }
  const { Checkout, Git } = await import("../git/checkout.ts");
  const git = await Git.open(context.launcher, context.root);
  if ((await git.attempt(["check-ignore", "-q", "--", path])).code === 0) return undefined;
  const crosses = async (before: Uint8Array | undefined) => {
    const pair = {
      path,
      before: before && versionOf(before),
      after: edit.after && versionOf(edit.after),
    };
    if (pair.before?.id === pair.after?.id) return undefined;
    const [file] = (await compareFiles([pair])).files;
    // Half-way through several edits, a file may not parse, or use its new import yet.
    if (file.doubt === "parse_error" && intent.editableFiles.includes(path)) return undefined;
    const crossing = crossingOf([intent], file, mayHoldTests(file));
    if (!crossing || crossing.isWholeFile) return crossing;
    const units = crossing.units.filter(({ status, users }) => !users || status === "changed");
    return units.length > 0 ? { ...crossing, units } : undefined;
  };
  const crossing = await crosses(edit.before);
  if (crossing) {
    // Undoing drift is itself an edit outside the boundary.
    const original = await new Checkout(git).version(
      { commit: intent.baseCommit ?? undefined },
      path,
    );
    const remaining = await crosses(original?.bytes);
    const drift = new Set(
      (remaining ? crossingFindings(remaining) : []).map((f) => f.symbol ?? path),
    );
    const names = crossingFindings(crossing).map(({ symbol }) => symbol ?? path)
      .filter((name) => drift.has(name));
    if (names.length === 0) return undefined;
    return `${some(names)} lies outside the saved plan, which allows ` +
      `${some(openParts(intent)) || "no edit"}. Stay inside it, or ask a human to widen it.`;
  }
  const { status, gate } = approvalState(context, intent);
  return gate === "before-risky-edit" && status !== "approved"
    ? "The plan needs a human's approval before any edit: ask them to run `ripple approve`."
    : undefined;
}

/** What the gate says of everything since the plan. Undefined where no intent is active. */
export async function currentDecision(context: GateContext): Promise<CurrentDecision | undefined> {
  const [slot] = new IntentStore(context).bound();
  if (!slot) return undefined;
  const [{ judge }, { blockedAnswer, handoffOf }] = await Promise.all([
    import("./judge.ts"),
    import("../answers/handoff.ts"),
  ]);
  const verdict = slot.state === "active" ? await judge(context, slot.binding) : undefined;
  const { decision, canContinue, why, fixNow } = verdict ? handoffOf(verdict) : blockedAnswer(slot);
  const evidence = (verdict?.weight.fresh ?? [])
    .map(({ command, status, source }) => ({ command, status, source }));
  return { decision, canContinue, task: slot.binding.task, why, fixNow, evidence };
}
