/**
 * What the hooks ask of the gate. Without an active intent, both questions are quick and get no answer.
 * @module
 */

import { isAbsolute } from "node:path";
import { workTree } from "@ripple/analysis";
import { IntentStore } from "../authorize/intent/store.ts";
import { bytesAfter, type FileEditing } from "../edits/editing.ts";
import type { GateContext } from "../workspace/context.ts";

/** Why an edit may not be made. Its file is absolute where it is one of the user's own ripple files. */
export async function refusal(
  edit: FileEditing,
  context: GateContext,
): Promise<string | undefined> {
  const [slot] = new IntentStore(context).bound();
  if (!slot) return undefined;
  if (isAbsolute(edit.file)) {
    return `${edit.file} belongs to ripple's gate, and only ripple or a human changes it.`;
  }
  const before = workTree(context.root).read(edit.file);
  const after = bytesAfter(context.root, edit);
  const { refusalOf } = await import("../authorize/decision/guard.ts");
  const judge = (after?: Uint8Array) => refusalOf({ path: edit.file, before, after }, context);
  if (after !== undefined) return await judge(after ?? undefined);
  // A notebook is judged as a whole file, so any other content can stand in for its new one.
  const changed = Uint8Array.from([...before ?? [], ...new TextEncoder().encode("\nunknown()\n")]);
  if (edit.file.endsWith(".ipynb")) return await judge(changed);
  // Where in a planned file an unforeseen edit falls is left to the gate.
  if (slot.binding?.editableFiles.includes(edit.file)) return await judge(before);
  const reason = await judge(changed);
  return reason && `${reason} ripple could not foresee this edit's result; one that replaces an ` +
      "exact text is judged by what it changes.";
}

/** Why the gate is closed. */
export interface ClosedGate {
  readonly decision: string;
  readonly why: readonly string[];
  readonly fixNow: readonly string[];
}

/** Undefined where the gate is open, or no intent is active. */
export async function closedGate(context: GateContext): Promise<ClosedGate | undefined> {
  const [slot] = new IntentStore(context).bound();
  if (!slot) return undefined;
  const [{ judge }, { blockedAnswer, handoffOf }] = await Promise.all([
    import("../authorize/decision/judge.ts"),
    import("../compat/handoff.ts"),
  ]);
  const current = slot.state === "active"
    ? handoffOf(await judge(context, slot.binding))
    : blockedAnswer(slot);
  if (current.canContinue) return undefined;
  return { decision: current.decision, why: current.why, fixNow: current.fixNow };
}
