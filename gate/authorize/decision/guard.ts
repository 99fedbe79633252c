/**
 * Whether the active intent allows an edit that is about to be made.
 * @module
 */

import { compareFiles, languageOf, type UnitChange, versionOf } from "@ripple/analysis/internal";
import { some } from "@ripple/analysis/internal/text";
import { fileOf } from "../../check/projects/targets.ts";
import type { GateContext } from "../../workspace/context.ts";
import { workSince } from "../../workspace/state/baseline.ts";
import { isRecord } from "../../workspace/state/files.ts";
import { isEnvFile } from "../../workspace/state/ignored.ts";
import { approvalState } from "../intent/approval.ts";
import type { Intent } from "../intent/intent.ts";
import { IntentStore } from "../intent/store.ts";
import { allowedBy } from "../policy/policy.ts";
import { isAlwaysAllowed, isSnapshotUpdate } from "./allowances/files.ts";
import { widened } from "./allowances/model.ts";
import { crossingOf, holds, isNewName, openParts, outermost } from "./boundary.ts";
import { mayHoldTests, parseChange } from "./examine.ts";
import { crossingFindings, crossingsOf, isRuleFile } from "./findings.ts";

/** An edit that is about to be made. Absent bytes stand for no file. */
export interface ProposedEdit {
  /** From the root. */
  readonly path: string;
  readonly before?: Uint8Array;
  readonly after?: Uint8Array;
}

/** Why the active intent forbids an edit. Undefined where it does not, or there is none. */
export async function refusalOf(
  edit: ProposedEdit,
  context: GateContext,
): Promise<string | undefined> {
  const store = new IntentStore(context);
  const intent = store.bound()[0]?.binding;
  if (!intent) return undefined;
  const { path } = edit;
  if (isRecord(path) || isRuleFile(path)) {
    return `${path} belongs to ripple's gate, and only ripple or a human changes it.`;
  }
  const { Checkout, Git } = await import("../../workspace/git/checkout.ts");
  const git = await Git.open(context.launcher, context.root);
  if (!isEnvFile(path) && await git.ignores(path)) return undefined;
  const crossed = await crossedBy(edit, intent, context.root);
  if (crossed.length > 0) {
    // Undoing drift is itself an edit outside the boundary, so only what would be left counts.
    const checkout = new Checkout(git);
    const start = await (await import("../intent/start.ts")).startOf(checkout, store.vault, intent);
    const original = start.files.has(path)
      ? start.files.get(path)
      : await checkout.version(start, path);
    const left = await crossedBy({ ...edit, before: original?.bytes }, intent, context.root);
    const names = crossed.filter((name) => left.includes(name));
    if (names.length === 0) return undefined;
    if (allowedBy(intent.policy).followUps) {
      const { suggestedFor } = await import("./allowances/follow_ups.ts");
      const { renamesIn } = await import("./allowances/helpers.ts");
      const { pairs } = await workSince(checkout, start);
      const seen = await parseChange(context, checkout, pairs, "worktree");
      const crossings = crossingsOf([intent], seen.change.files, seen.testFiles);
      const plans = widened([intent], await renamesIn(crossings, [intent], seen));
      const { files } = await suggestedFor(context, plans, seen);
      // Whether it is exactly the suggested edit is for the gate to say.
      if (files.has(path) || (await crossedBy(edit, plans[0], context.root)).length === 0) {
        return undefined;
      }
    }
    return `${some(names)} lies outside the saved plan, which allows ` +
      `${some(openParts(intent)) || "no edit"}. Stay inside it, or ask a human to widen it.`;
  }
  const { status, gate } = approvalState(context, intent);
  return gate === "before-risky-edit" && status !== "approved"
    ? "The plan needs a human's approval before any edit: ask them to run `ripple approve`."
    : undefined;
}

/** The symbols, or the file, that an edit changes outside the boundary. */
async function crossedBy(
  { path, before, after }: ProposedEdit,
  intent: Intent,
  root: string,
): Promise<string[]> {
  const pair = { path, before: before && versionOf(before), after: after && versionOf(after) };
  if (pair.before?.id === pair.after?.id) return [];
  const [file] = (await compareFiles([pair])).files;
  // Half-way through several edits, a file may not parse, or use its new import yet.
  if (file.doubt === "parse_error" && intent.editableFiles.includes(path)) return [];
  const crossing = crossingOf([intent], file, mayHoldTests(file));
  if (!crossing) return [];
  const allow = intent.controlMode === "brainstorm" ? {} : allowedBy(intent.policy);
  const tests = intent.verificationTargets.map(fileOf);
  if (isAlwaysAllowed(file, allow, root) || (allow.snapshots && isSnapshotUpdate(file, tests))) {
    return [];
  }
  // Who uses a new name can be told only once all the edits are made.
  if (allow.helpers && file.status === "added" && languageOf(path)) return [];
  const mayBeAllowed = ({ status, before, after }: UnitChange) =>
    !crossing.isWholeFile && after && isNewName(after, file) &&
    (status === "added"
      ? allow.helpers
      : allow.followUps && status === "renamed" && holds(intent, path, before!.name));
  const units = outermost(crossing.units).filter((unit) => !mayBeAllowed(unit))
    .filter(({ status, users }) => !users || status === "changed");
  return crossingFindings({ ...crossing, units }, {}).map(({ symbol }) => symbol ?? path);
}
