/**
 * Records every `check` that runs under an active intent.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { CheckAnswer, CheckResult } from "../../check/check.ts";
import type { GateContext } from "../../workspace/context.ts";
import { IntentStore } from "../intent/store.ts";

/** Runs the check, and says in its answer what became of the evidence. */
export async function watchedCheck(
  context: GateContext & { trusted: { testCommand?: unknown } },
  run: () => Promise<CheckResult>,
): Promise<CheckAnswer> {
  const slots = new IntentStore(context).bound().filter(({ state }) => state === "active");
  if (slots.length === 0) return (await run()).answer;
  const [{ addEvidence, contentOf }, { evidenceOf, contentAfterRun }] = await Promise.all([
    import("./record.ts"),
    import("./executed.ts"),
  ]);
  // Whoever started the server chose its command; a flag of `check` may be the agent's own.
  const isOwnCommand = context.caller === "mcp" || context.trusted.testCommand === undefined;
  const contents = await Promise.allSettled(
    slots.map(({ binding }) => contentOf(context, binding)),
  );
  const result = await run();
  const notes = [...result.answer.notes ?? []];
  for (const [at, { path, binding }] of slots.entries()) {
    try {
      const before = contents[at];
      if (before.status === "rejected") throw before.reason;
      const content = await contentAfterRun(context, binding, before.value);
      const entry = await evidenceOf(context, binding, content, result, isOwnCommand);
      addEvidence(context, path, binding, content, entry);
      notes.push("Recorded as evidence for the active plan.");
    } catch (error) {
      if (!(error instanceof RippleError)) throw error;
      notes.push(`Not recorded as evidence. ${error.message}`);
    }
  }
  return { ...result.answer, notes: [...new Set(notes)] };
}
