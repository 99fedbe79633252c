/**
 * Puts ripple's graph into the scorer's words.
 * @module
 */

import type { GraphLine } from "../ripple.ts";
import { type Answer, type ClaimedEdge, placeOf } from "./model.ts";

const CONSTRUCTORS = new Set(["__init__", "__new__", "constructor"]);

/** The answer held in the lines of `ripple graph --format jsonl`. */
export function rippleAnswer(graph: readonly GraphLine[]): Answer {
  const symbols = graph.filter((entry) => entry.type === "symbol");
  // A module stands at line 1, where a definition can stand too.
  const places = new Map(symbols.map((symbol) => [
    symbol.id,
    symbol.kind === "module" ? symbol.file : placeOf(symbol),
  ]));
  const edges = graph.filter((entry) => entry.type === "call").map((call): ClaimedEdge => ({
    file: call.file,
    line: call.line,
    callee: places.get(call.callee) ?? call.callee,
    names: writtenNames(call.callee),
    certainty: call.certainty,
    via: call.via,
  }));
  return { edges, unresolved: graph.filter((entry) => entry.type === "unresolved") };
}

/** The names by which source would call the definition with this qualified name. */
function writtenNames(qualifiedName: string): string[] {
  const parts = qualifiedName.split(/::|\./);
  return parts.slice(CONSTRUCTORS.has(parts.at(-1)!) ? -2 : -1);
}
