/**
 * Who calls a symbol directly.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CallersAnswer, SymbolArguments } from "./answers.ts";
import { caveatsOf } from "./caveats.ts";
import { entryPointsAmong } from "./entry_points.ts";
import { findSymbol } from "./find_symbol.ts";
import { calledName, callsTo, doubtsAbout, letsEscape, referencesTo } from "./incoming.ts";
import { Page, unlessEmpty } from "./page.ts";
import { referenceSiteOf, siteOf, subjectOf, unresolvedSiteOf } from "./sites.ts";

/** A symbol's calls, the calls that could not be ruled out, and its other uses. */
export function callers(graph: Graph, args: SymbolArguments): CallersAnswer {
  const page = new Page<"callers" | "possible_missed_callers" | "references">(args);
  const symbol = findSymbol(graph, args.symbol);
  const calls = callsTo(graph, symbol);
  const doubts = doubtsAbout(graph, symbol);
  const references = referencesTo(graph, symbol);
  const entryPoints = entryPointsAmong(graph, [symbol]).map(({ site }) => site);
  return {
    ...subjectOf(symbol),
    callers: page.take("callers", calls).map((call) => siteOf(graph, call, call.from.within)),
    possible_missed_callers: page.take("possible_missed_callers", doubts)
      .map((site) => unresolvedSiteOf(graph, site)),
    references: page.take("references", references).map((use) => referenceSiteOf(graph, use)),
    ...unlessEmpty("entry_points", entryPoints),
    ...page.counts(),
    ...caveatsOf(graph, {
      names: [calledName(symbol)],
      peer: symbol.path,
      callee: symbol,
      doubts,
      isEmpty: calls.length === 0,
      isOpen: entryPoints.length > 0 || references.some(letsEscape),
    }),
  };
}
