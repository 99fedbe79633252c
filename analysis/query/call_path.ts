/**
 * The shortest chain of calls between two symbols.
 * @module
 */

import { edgesOf } from "../graph/edges.ts";
import type { Graph } from "../graph/graph.ts";
import type { CallSite, CodeSymbol } from "../graph/model.ts";
import type { PathAnswer, PathArguments } from "./answers.ts";
import { caveatsOf } from "./caveats.ts";
import { findSymbol } from "./find_symbol.ts";
import { DEFAULT_LIMIT, unlessEmpty } from "./page.ts";
import {
  calledName,
  distinctDoubts,
  type Link,
  linkOf,
  siteOf,
  unresolvedSiteOf,
  withConstructors,
} from "./sites.ts";
import { type Side, sideAfter, Visits } from "./wrappers.ts";

/** Of the shortest chains, the one with the fewest calls that are only `possible`. */
export function path(graph: Graph, args: PathArguments): PathAnswer {
  const source = findSymbol(graph, args.source);
  const target = findSymbol(graph, args.target);
  const ends = { source: source.id, target: target.id };
  // A subclass's call, or an inherited constructor's, may be what `edgesTo` knows a class by.
  const arrivals = target.kind === "class" ? graph.usesOf(target).calls : [];
  const route = graph.routes.routeOf(target);
  const goals = new Set(route ? [graph.routes.calleeOf(route)] : withConstructors(graph, target));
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
  readonly side: Side;
}

/** Breadth first. Without a chain, `doubts` is every unresolved call that the starts reach. */
function search(
  graph: Graph,
  starts: readonly CodeSymbol[],
  isGoal: (call: Link) => boolean,
): { chain?: Link[]; doubts: CallSite[] } {
  const visits = new Visits(starts);
  const doubts: CallSite[] = [];
  let frontier = starts.map((start): [CodeSymbol, Route?] => [start]);
  while (frontier.length > 0) {
    const routes = frontier.flatMap(([caller, before]) => {
      const sites = graph.sitesOf(caller);
      for (const site of sites) if (site.doubt) doubts.push(site);
      return [...sites.flatMap(edgesOf), ...graph.routes.edgesFrom(caller)].flatMap((edge) =>
        extended(before, linkOf(edge))
      );
    }).sort((a, b) => a.possibleCalls - b.possibleCalls);
    const arrived = routes.find(({ call }) => isGoal(call));
    if (arrived) return { chain: callsOf(arrived), doubts };
    frontier = routes.filter(({ call, side }) => visits.add(call.to, side))
      .map((route) => [route.call.to, route]);
  }
  return { doubts };
}

function extended(before: Route | undefined, call: Link): Route[] {
  const side = sideAfter(before?.side ?? "none", call, "wrapper");
  const possibleCalls = (before?.possibleCalls ?? 0) + Number(call.certainty !== "exact");
  return side ? [{ call, before, possibleCalls, side }] : [];
}

function callsOf(last: Route): Link[] {
  const calls: Link[] = [];
  for (let route: Route | undefined = last; route; route = route.before) calls.push(route.call);
  return calls.reverse();
}
