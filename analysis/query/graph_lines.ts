/**
 * The graph, or the part around a symbol, as a flat list for other programs.
 * @module
 */

import { edgesOf } from "../graph/edges.ts";
import { byText } from "../base/order.ts";
import type { Graph } from "../graph/graph.ts";
import type { CallSite, CodeSymbol } from "../graph/model.ts";
import type { GraphArguments, GraphLine } from "./answers.ts";
import { findSymbol } from "./find_symbol.ts";
import { relativePath, wholeNumber } from "./page.ts";
import { byCertainty, linkOf, withConstructors } from "./sites.ts";

/**
 * File by file, its symbols and then its call sites. A site gives a line for each edge, and one more
 * if it is also unresolved or external.
 */
export function* graphLines(graph: Graph, args: GraphArguments = {}): Iterable<GraphLine> {
  const prefix = relativePath(args.path ?? "");
  const part = args.symbol === undefined ? undefined : around(
    graph,
    findSymbol(graph, args.symbol),
    wholeNumber("depth", args.depth ?? DEFAULT_DEPTH, 0),
  );
  const isShown = (symbol: CodeSymbol) => part?.has(symbol) ?? true;
  const files = part ? new Set([...part].map(({ path }) => path).sort(byText)) : graph.index.files;
  for (const file of files) {
    if (!file.startsWith(prefix)) continue;
    const symbols = graph.symbolsIn(file).filter(isShown);
    for (const { id, kind, line, fact } of symbols) {
      yield { type: "symbol", id, kind, file, line, end_line: fact.endLine };
    }
    const sites = part
      ? symbols.flatMap((symbol) => graph.sitesOf(symbol))
      : graph.sitesPassing(file);
    for (const site of sites) yield* linesOf(site, isShown);
  }
}

const DEFAULT_DEPTH = 2;

function* linesOf(site: CallSite, isShown: (symbol: CodeSymbol) => boolean): Iterable<GraphLine> {
  const { within: { id: caller }, name, path: file, line } = site;
  for (const { to, certainty, via } of edgesOf(site).map(linkOf).sort(byCertainty)) {
    if (isShown(to)) yield { type: "call", caller, callee: to.id, file, line, certainty, via };
  }
  if (site.doubt) yield { type: "unresolved", caller, name, file, line, reason: site.doubt };
  else if (site.external) yield { type: "external", caller, name, file, line };
}

/** Its callers and its callees, each up to `depth` calls away; not what else those callers call. */
function around(graph: Graph, symbol: CodeSymbol, depth: number): Set<CodeSymbol> {
  const starts = symbol.kind === "module"
    ? graph.symbolsIn(symbol.path)
    : withConstructors(graph, symbol);
  const callersOf = (callee: CodeSymbol) =>
    graph.usesOf(callee).calls.map(({ site }) => site.within);
  const calleesOf = (caller: CodeSymbol) =>
    graph.sitesOf(caller).flatMap(({ edges }) => edges.map(({ callee }) => callee));
  return closure(starts, callersOf, depth).union(closure(starts, calleesOf, depth));
}

function closure(
  starts: readonly CodeSymbol[],
  neighboursOf: (symbol: CodeSymbol) => readonly CodeSymbol[],
  depth: number,
): Set<CodeSymbol> {
  let seen = new Set(starts);
  let frontier = seen;
  for (let distance = 0; distance < depth && frontier.size > 0; distance++) {
    frontier = new Set([...frontier].flatMap(neighboursOf)).difference(seen);
    seen = seen.union(frontier);
  }
  return seen;
}
