/**
 * Follows calls backwards from a symbol, nearest first.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { callsTo, isPlumbing, referencesTo } from "./incoming.ts";
import { byCertainty, distinctBy, lineKey, type Link } from "./sites.ts";

export interface Hop extends Link {
  readonly hops: number;
}

export interface Reach {
  /** Where the search began: the symbol, or all of a module's. */
  readonly starts: readonly CodeSymbol[];
  /** Every direct call, since each may need an edit; further out, one call for each caller. */
  readonly hops: readonly Hop[];
  /** Whether more callers lie beyond the depth. */
  readonly hasMore: boolean;
}

export function reachOf(graph: Graph, symbol: CodeSymbol, depth: number): Reach {
  const starts = symbol.kind === "module" ? graph.symbolsIn(symbol.path) : [symbol];
  const seen = new Set(starts);
  const isNew = ({ from }: Link) => !seen.has(from.within);
  const hops: Hop[] = [];
  let frontier = starts;
  for (let distance = 1; distance <= depth && frontier.length > 0; distance++) {
    const links = frontier.flatMap((callee) => linksTo(graph, callee)).filter(isNew);
    const keyOf = ({ from }: Link) => distance === 1 ? lineKey(from) : from.within;
    for (const link of distinctBy(links.sort(byCertainty), keyOf)) {
      hops.push({ ...link, hops: distance });
    }
    frontier = [...new Set(links.map(({ from }) => from.within))];
    for (const caller of frontier) seen.add(caller);
  }
  return { starts, hops, hasMore: frontier.some((callee) => linksTo(graph, callee).some(isNew)) };
}

/** Whether it is a value or a type, which code depends on by naming it rather than by calling it. */
export function isData({ kind }: CodeSymbol): boolean {
  return kind === "variable" || kind === "type" || kind === "interface" || kind === "enum";
}

function linksTo(graph: Graph, to: CodeSymbol): Link[] {
  const uses = isData(to) ? referencesTo(graph, to).filter((use) => !isPlumbing(use)) : [];
  return [
    ...callsTo(graph, to),
    ...uses.map((from): Link => ({
      path: from.path,
      from,
      to,
      certainty: "exact",
      via: from.kind,
    })),
  ];
}
