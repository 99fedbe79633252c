/**
 * Plans a change, and saves the plan if asked to.
 * @module
 */

import { some } from "@ripple/analysis/internal/text";
import type { GateContext } from "../../workspace/context.ts";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { type ApprovalState, approvalState } from "../intent/approval.ts";
import type { Intent } from "../intent/intent.ts";
import { policyCommit } from "../intent/start.ts";
import { IntentStore } from "../intent/store.ts";
import { bindingPolicy, EDITED_POLICY } from "../policy/policy.ts";
import { archiveIfDone } from "./close.ts";
import { type Draft, draftPlan, type PlanRequest } from "./draft.ts";
import { savePlan } from "./save.ts";
import { kindOf } from "./targets.ts";

/** A plan, and what became of it. */
export interface Planned {
  readonly draft: Draft;
  /** Absent unless the request asked to save it. */
  readonly saved?: {
    readonly intent: Intent;
    readonly path: string;
    readonly approvalStatus: ApprovalState["status"];
  };
  readonly notes: readonly string[];
}

export async function makePlan(request: PlanRequest, context: GateContext): Promise<Planned> {
  const { root, launcher } = context;
  const store = new IntentStore(context);
  const git = await (request.saveIntent ? Git.open(launcher, root) : Git.find(launcher, root));
  // Without the post-commit hook, nothing else would end a plan whose work is done.
  for (const earlier of request.saveIntent ? store.bound() : []) {
    const hasCommits = (earlier.binding.baseCommit ?? undefined) !== await git!.head();
    if (hasCommits && earlier.state !== "invalid") {
      await archiveIfDone(earlier, new Checkout(git!), context);
    }
  }
  const slot = store.load(request.intentPath);
  const commit = await policyCommit(git, store.vault, slot.binding);
  const { policy, isEdited } = await bindingPolicy(root, git, commit, slot.binding);
  const draft = await draftPlan(
    { ...request, task: request.task || slot.binding?.task },
    policy,
    context,
  );
  const saved = request.saveIntent ? await savePlan(draft, slot, git!, context) : undefined;

  const unwritten = draft.files.filter((file) => !kindOf(root, file));
  const nearest = draft.readFirst.concat(draft.readIfNeeded)
    .filter(({ role }) => role === "test").map(({ file }) => file);
  const notes = [
    ...saved?.notes ?? [],
    unwritten.length > 0 && `Planned as new, since nothing is there yet: ${some(unwritten)}.`,
    isEdited && EDITED_POLICY,
    saved?.preexisting.length &&
    `Uncommitted before the plan, and no drift while left alone: ${some(saved.preexisting)}.`,
    nearest.length > 0 && draft.controlMode !== "brainstorm" &&
    `To edit the nearest tests, plan their files too: ${
        nearest.map((file) => `--file ${file}`).join(" ")
      }` +
      `${draft.controlMode === "file" ? " --mode task" : ""}. New tests need no plan.`,
    request.quick
      ? "A quick plan looks for no tests, and its risk may leave out who uses the target."
      : draft.verificationTargets.length === 0 && "No test reaches the target.",
    (request.symbol || request.allowedSymbols?.length) && draft.controlMode !== "function" &&
    `Symbols bound a plan only in function mode; this one is in ${draft.controlMode} mode.`,
  ].filter((note) => typeof note === "string");
  if (!saved) return { draft, notes };
  const approvalStatus = approvalState(context, saved.intent).status;
  return { draft, notes, saved: { intent: saved.intent, path: slot.path, approvalStatus } };
}
