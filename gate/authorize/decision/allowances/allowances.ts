/**
 * An *allowance* is something outside a plan's boundary that honest work on it needs, and that the
 * policy lets through without a human. Each is listed for the reviewer.
 * @module
 */

import { fileOf } from "../../../check/projects/targets.ts";
import type { GateContext } from "../../../workspace/context.ts";
import type { Boundary, Intent } from "../../intent/intent.ts";
import { explainPolicy, guessedRisk, isHigh } from "../../policy/explain.ts";
import { allowedBy, type Policy } from "../../policy/policy.ts";
import { crossingsOf } from "../findings.ts";
import type { Examined } from "../examine.ts";
import { followUpsOf } from "./follow_ups.ts";
import { isAlwaysAllowed, isSnapshotUpdate } from "./files.ts";
import { helpersIn, renamesIn } from "./helpers.ts";
import { type Allowance, type Allowances, unallowed, widened } from "./model.ts";

/** What a plan says that bears on its allowances. */
type PlanWithTests = Boundary & Pick<Intent, "verificationTargets">;

/** Nothing is allowed in a file for which the policy wants a human, unless the plan names it. */
export async function allowancesFor(
  context: GateContext,
  plans: readonly PlanWithTests[],
  policy: Policy | undefined,
  examined: Examined,
): Promise<Allowances> {
  const editing = plans.filter(({ controlMode }) => controlMode !== "brainstorm");
  const granted: Allowance[] = [];
  if (editing.length === 0) return { granted, mendable: [] };
  const allow = allowedBy(policy);
  const isFree = (path: string) =>
    editing.some(({ editableFiles }) => editableFiles.includes(path)) ||
    !explainPolicy(policy, path, "file").humanRequired;
  const isFreeCode = (path: string) =>
    editing.some(({ editableFiles }) => editableFiles.includes(path)) ||
    (isFree(path) && !isHigh(guessedRisk(policy, path)));
  const crossings = () =>
    unallowed(
      crossingsOf(widened(editing, granted), examined.change.files, examined.testFiles),
      granted,
    )
      .filter(({ file }) => isFree(file.path));
  const code = () => crossings().filter(({ file }) => isFreeCode(file.path) && !file.doubt);

  const tests = editing.flatMap(({ verificationTargets }) => verificationTargets)
    .map(fileOf);
  const newTests = examined.change.files
    .filter(({ path, status }) => status === "added" && examined.testFiles.has(path));
  for (const { file } of crossings()) {
    if (isAlwaysAllowed(file, allow, context.root)) {
      granted.push({ kind: "always", file: file.path });
    } else if (
      allow.snapshots && isSnapshotUpdate(file, [...tests, ...newTests.map(({ path }) => path)])
    ) {
      granted.push({ kind: "snapshot", file: file.path });
    }
  }
  if (allow.followUps) granted.push(...await renamesIn(code(), editing, examined));
  const { helpers, refused } = await helpersIn(
    allow.helpers ? code() : [],
    widened(editing, granted),
    examined,
  );
  granted.push(...helpers);
  if (!allow.followUps || (code().length === 0 && examined.breaks.length === 0)) {
    return { granted, refused, mendable: [] };
  }
  const { made, mendable } = await followUpsOf(
    context,
    code(),
    widened(editing, granted),
    examined,
  );
  return {
    granted: [...granted, ...made],
    refused,
    mendable: mendable.filter(({ file }) => isFreeCode(file)),
  };
}
