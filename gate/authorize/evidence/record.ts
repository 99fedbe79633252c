/**
 * Adds evidence to intents, bound to the content that it is about.
 * @module
 */

import { join } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import type { FilePair } from "@ripple/analysis/internal";
import { fileOf } from "../../check/projects/targets.ts";
import { exists } from "../../workspace/paths.ts";
import type { GateContext } from "../../workspace/context.ts";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { workSince } from "../../workspace/state/baseline.ts";
import { Vault } from "../../workspace/state/vault.ts";
import { fingerprintOf } from "../decision/observe.ts";
import { syntaxFingerprintOf } from "../decision/tested_content.ts";
import type { Evidence } from "../intent/evidence.ts";
import type { Intent } from "../intent/intent.ts";
import { type IntentStart, startOf } from "../intent/start.ts";
import { IntentStore } from "../intent/store.ts";

/** An intent's change at one moment. */
export interface ChangeContent {
  readonly start: IntentStart;
  readonly pairs: readonly FilePair[];
  readonly syntaxFingerprint: string;
}

/** What an agent says of a check that ripple did not see. */
export interface ReportedCheck {
  readonly command: string;
  readonly status?: Evidence["status"];
  readonly note?: string;
  readonly intentPath?: string;
}

/** An entry of evidence, as it was added to an intent. */
export interface RecordedEvidence {
  readonly intentPath: string;
  /** The intent with the entry added. */
  readonly intent: Intent;
  readonly evidence: Evidence;
  /** The end of what an executed command printed. */
  readonly output?: string;
}

export async function addReport(
  report: ReportedCheck,
  context: GateContext,
): Promise<RecordedEvidence> {
  const { status = "unknown", note } = report;
  const command = commandOf(report.command);
  const { path, binding } = new IntentStore(context).active(report.intentPath);
  const namedPaths = pathsIn(command, context.root);
  const content = await contentOf(context, binding);
  const entry = { command, status, source: "reported", note, namedPaths } as const;
  return addEvidence(context, path, binding, content, entry);
}

export async function contentOf(context: GateContext, intent: Intent): Promise<ChangeContent> {
  const checkout = new Checkout(await Git.open(context.launcher, context.root));
  const start = await startOf(checkout, new Vault(context), intent);
  const { pairs } = await workSince(checkout, start);
  return { start, pairs, syntaxFingerprint: await syntaxFingerprintOf(start, pairs) };
}

/** Appends an entry to the intent at `path`, which must still be `intent`. */
export function addEvidence(
  context: GateContext,
  path: string,
  intent: Intent,
  { start, pairs, syntaxFingerprint }: ChangeContent,
  entry: Omit<Evidence, "recordedAt">,
): RecordedEvidence {
  const evidence: Evidence = {
    ...entry,
    recordedAt: new Date().toISOString(),
    changeMode: "changed",
    changedFiles: pairs.slice(0, MAX_FILES_KEPT).map((pair) => pair.path),
    changeFingerprint: fingerprintOf(start, pairs),
    syntaxFingerprint,
  };
  const saved = new IntentStore(context).update(path, ({ state, binding }) => {
    if (state !== "active" || binding?.id !== intent.id) {
      const cause = "the intent was closed or changed meanwhile";
      throw new RippleError("no_intent", `Cannot record "${entry.command}": ${cause}`);
    }
    return { ...binding, verificationEvidence: [...binding.verificationEvidence, evidence] };
  });
  return { intentPath: path, intent: saved, evidence };
}

/** The command without the space around it. It may not be empty. */
export function commandOf(text: string): string {
  if (text.trim() !== "") return text.trim();
  throw new RippleError("usage", `Cannot record "": expected the command that was run`);
}

/** The words of a command that are files or folders. */
export function pathsIn(command: string, root: string): string[] {
  return command.split(/\s+/).map(fileOf)
    .filter((word) => word !== "" && exists(join(root, word)));
}

const MAX_FILES_KEPT = 50;
