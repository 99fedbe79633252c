/**
 * The shortest chain of calls between two symbols.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CallSite, CodeSymbol } from "../graph/model.ts";
import type { PathAnswer, PathArguments } from "./answers.ts";
import { caveatsOf } from "./caveats.ts";
import { findSymbol } from "./find_symbol.ts";
import { calledName, withConstructors } from "./incoming.ts";
import { DEFAULT_LIMIT, unlessEmpty } from "./page.ts";
import { distinctDoubts, type Link, linkOf, siteOf, unresolvedSiteOf } from "./sites.ts";

/** Of the shortest chains, the one with the fewest calls that are only `possible`. */
export function path(graph: Graph, args: PathArguments): PathAnswer {
  const source = findSymbol(graph, args.source);
  const target = findSymbol(graph, args.target);
  const ends = { source: source.id, target: target.id };
  // A subclass's call, or an inherited constructor's, may be what `edgesTo` knows a class by.
  const arrivals = target.kind === "class" ? graph.edgesTo(target) : [];
  const goals = new Set(withConstructors(graph, target));
  const goalSites = new Set(arrivals.map(({ site }) => site));
  const { chain, doubts } = source === target ? { chain: [], doubts: [] } : search(
    graph,
    withConstructors(graph, source),
    ({ from, to }) => goals.has(to) || goalSites.has(from as CallSite),
  );
  if (chain) {
    return { ...ends, found: true, path: chain.map((call) => siteOf(graph, call, call.to)) };
  }
  const sameName = distinctDoubts(doubts.filter(({ name }) => name === calledName(target)));
  return {
    ...ends,
    found: false,
    path: [],
    ...unlessEmpty(
      "unresolved",
      sameName.slice(0, DEFAULT_LIMIT).map((site) => unresolvedSiteOf(graph, site)),
    ),
    ...caveatsOf(graph, { names: [calledName(target)], peer: target.path, doubts, isEmpty: true }),
  };
}

/** A way to a symbol, from its last call back. */
interface Route {
  readonly call: Link;
  readonly before: Route | undefined;
  readonly possibleCalls: number;
}

/** Breadth first. Without a chain, `doubts` is every unresolved call that the starts reach. */
function search(
  graph: Graph,
  starts: readonly CodeSymbol[],
  isGoal: (call: Link) => boolean,
): { chain?: Link[]; doubts: CallSite[] } {
  const seen = new Set(starts);
  const doubts: CallSite[] = [];
  let frontier = new Map<CodeSymbol, Route | undefined>(starts.map((start) => [start, undefined]));
  while (frontier.size > 0) {
    const routes: Route[] = [];
    for (const [caller, before] of frontier) {
      for (const site of graph.sitesOf(caller)) {
        if (site.doubt) doubts.push(site);
        for (const call of site.edges.map(linkOf)) {
          const possibleCalls = (before?.possibleCalls ?? 0) + Number(call.certainty !== "exact");
          routes.push({ call, before, possibleCalls });
        }
      }
    }
    frontier = new Map();
    for (const route of routes.sort((a, b) => a.possibleCalls - b.possibleCalls)) {
      if (isGoal(route.call)) return { chain: callsOf(route), doubts };
      if (!seen.has(route.call.to)) frontier.set(route.call.to, route);
      seen.add(route.call.to);
    }
  }
  return { doubts };
}

function callsOf(last: Route): Link[] {
  const calls: Link[] = [];
  for (let route: Route | undefined = last; route; route = route.before) calls.push(route.call);
  return calls.reverse();
}
