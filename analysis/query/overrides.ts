/**
 * What shares a method's name and signature, and so changes with it though it never calls it.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CodePlace, CodeSymbol } from "../graph/model.ts";
import { byPlace } from "../graph/order.ts";
import { isConstructor } from "../languages/languages.ts";

export interface Kin {
  /** The members of bases and interfaces that it replaces. */
  readonly above: readonly CodeSymbol[];
  /** The members that replace it. */
  readonly below: readonly CodeSymbol[];
  /** The places that name one of `below`. */
  readonly uses: readonly CodePlace[];
}

/** A constructor has none: each class chooses its own signature. */
export function kinOf(graph: Graph, symbol: CodeSymbol): Kin {
  if (isConstructor(symbol) || symbol.kind === "class") return { above: [], below: [], uses: [] };
  const below = graph.overridesOf(symbol);
  const uses = below.length > 0 ? placesNaming(graph, symbol, new Set(below)) : [];
  return { above: graph.overriddenBy(symbol), below, uses };
}

/** One pass over the name's spellings, since a search for each of hundreds of overrides is slow. */
function placesNaming(
  graph: Graph,
  base: CodeSymbol,
  wanted: ReadonlySet<CodeSymbol>,
): CodePlace[] {
  const { meanings } = graph;
  return graph.usesOf(base).spellings.flatMap(([file, exprId]): CodePlace | [] => {
    const expr = file.exprs[exprId];
    if (expr.kind !== "member" && expr.kind !== "string") return [];
    const edges = meanings.siteNaming(file, exprId)?.edges;
    const isWanted = edges
      ? edges.some(({ callee }) => wanted.has(callee))
      : meanings.referents(file, exprId).some((symbol) => wanted.has(symbol));
    if (!isWanted) return [];
    const { line, at, owner } = expr;
    return { within: graph.symbolAt(file.path, owner), path: file.path, line, at, exprId, expr };
  }).sort(byPlace);
}
