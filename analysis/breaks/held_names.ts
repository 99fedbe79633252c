/**
 * Points out a name that is gone though only outside code can have used it: a setting, the export of
 * a route, a method that a library's base calls. No line of the repository breaks, so no other rule
 * would speak.
 * @module
 */

import type { OutsideHold } from "../graph/model.ts";
import { isPlumbing } from "../graph/uses/uses.ts";
import type { Comparison } from "./comparison.ts";
import { type Diagnostic, fateOf } from "./diagnostic.ts";
import { harmOf } from "./mentions.ts";

/** A decorator or a call is handed the symbol itself, whatever its name is. These look it up. */
const BY_NAME: ReadonlySet<OutsideHold["kind"]> = new Set(["loaded_file", "outside_base"]);

/** Each stands at the renamed symbol, or at what held the removed one. */
export function* lostHeldNames(comparison: Comparison): Iterable<Diagnostic> {
  for (const change of comparison.symbols) {
    const { before, after } = change;
    const harm = before?.parent && harmOf(comparison, change);
    if (!harm || harm.kind === "arguments" || comparison.followsItsBase(before)) continue;
    const within = after ?? comparison.successor(before.parent!);
    const uses = comparison.before.graph.usesOf(before);
    const hold = uses.outsideHolds.find(({ kind }) => BY_NAME.has(kind));
    if (!within || !hold || !uses.references.every(isPlumbing) || uses.calls.length > 0) continue;
    yield {
      within,
      line: within.line,
      at: within.fact.at,
      cause: before,
      kind: harm.kind,
      message: `${fateOf(before, after)}, and outside code may still look for it. ${hold.reason}`,
      certain: false,
    };
  }
}
