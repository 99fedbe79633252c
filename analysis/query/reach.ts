/**
 * Follows calls backwards from a symbol, nearest first.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol, Reference } from "../graph/model.ts";
import { isDunder } from "../collect/naming.ts";
import { isPlumbing } from "../graph/uses/uses.ts";
import { sourceBytesOf } from "../graph/stretches.ts";
import { QUICK } from "../resolve/effort.ts";
import { isTemplate } from "../languages/languages.ts";
import { listedCalls, listedReferences } from "./listings.ts";
import { byCertainty, distinctBy, lineKey, type Link } from "./sites.ts";
import { type Side, sideAfter, Visits } from "./wrappers.ts";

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
  /** The special methods that were reached, but whose own callers were too slow to look for. */
  readonly unfollowed: readonly CodeSymbol[];
  /** Whether the callers of its callers were sought without following arguments. */
  readonly isCoarse: boolean;
}

/** Goes `depth` calls back, but no further than the distance at which `isEnough` first holds. */
export function reachOf(
  graph: Graph,
  symbol: CodeSymbol,
  depth: number,
  isEnough: (hops: readonly Hop[]) => boolean = () => false,
): Reach {
  const starts = symbol.kind === "module" ? graph.symbolsIn(symbol.path) : [symbol];
  const visits = new Visits(starts);
  const isNew = ({ from }: Link) => !visits.has(from.within);
  const hops: Hop[] = [];
  const unfollowed = new Set<CodeSymbol>();
  const isCoarse = sourceBytesOf(graph) > graph.effort.indirectFlowBytes;
  const outer = isCoarse ? graph.withEffort(QUICK) : graph;
  const isFollowed = (caller: CodeSymbol) => {
    if (outer.isSlowToTrace(caller)) unfollowed.add(caller);
    return !unfollowed.has(caller);
  };
  let frontier = starts.map((start): Visit => [start, "none"]);
  for (let distance = 1; distance <= depth && frontier.length > 0; distance++) {
    const steps = frontier.flatMap((visit) => stepsFrom(distance === 1 ? graph : outer, visit));
    const links = steps.map(({ link }) => link).filter(isNew).sort(byCertainty);
    const keyOf = ({ from }: Link) => distance === 1 ? lineKey(from) : from.within;
    for (const link of distinctBy(links, keyOf)) hops.push({ ...link, hops: distance });
    frontier = steps.flatMap(({ link: { from }, side }) =>
      [from.within, ...graph.routes.around(from).map((route) => graph.routes.symbolOf(route))]
        .map((next): Visit => [next, side])
    ).filter((visit) => visits.add(...visit));
    if (isEnough(hops)) break;
    if (distance < depth) frontier = frontier.filter(([caller]) => isFollowed(caller));
  }
  const hasMore = frontier.toSorted(([a], [b]) => searchCostOf(a) - searchCostOf(b))
    .some((visit) =>
      isFollowed(visit[0]) && stepsFrom(outer, visit).some(({ link }) => isNew(link))
    );
  return {
    starts,
    hops,
    hasMore: hasMore || unfollowed.size > 0,
    unfollowed: [...unfollowed],
    isCoarse: isCoarse && hops.length > 0,
  };
}

/** Whether it is a value or a type, which code depends on by naming it rather than by calling it. */
export function isData({ kind }: CodeSymbol): boolean {
  return kind === "variable" || kind === "type" || kind === "interface" || kind === "enum";
}

type Visit = readonly [CodeSymbol, Side];

/** A function is sought by its name, a method on any receiver, and a special one in every file. */
function searchCostOf({ kind, name }: CodeSymbol): number {
  return kind === "function" ? 0 : isDunder(name) ? 2 : 1;
}

function stepsFrom(graph: Graph, [callee, before]: Visit): { link: Link; side: Side }[] {
  return linksTo(graph, callee).flatMap((link) => {
    const side = sideAfter(before, link, "decorated");
    return side ? [{ link, side }] : [];
  });
}

/** The requests that run a dependency or a middleware on their way to a handler. */
function requestsThrough(graph: Graph, to: CodeSymbol): Link[] {
  const { routes } = graph;
  const handled = routes.handledBy(to);
  return routes.running(to).filter((route) => !handled.includes(route))
    .flatMap((route) => listedCalls(graph.usesOf(routes.symbolOf(route))))
    .map((link) => ({ ...link, to, certainty: "possible" }));
}

/** A template runs what it names without a written call, and is itself run by its name. */
function usesByTemplates(graph: Graph, symbol: CodeSymbol): Reference[] {
  const isNamedByOne = (word: string) => [...graph.program.pathsWith(word)].some(isTemplate);
  const isPossible = symbol.kind === "module"
    ? isTemplate(symbol.path)
    : [symbol.name, ...graph.meanings.linkWords(symbol)].some(isNamedByOne);
  return (isPossible ? listedReferences(graph.usesOf(symbol)) : [])
    .filter(({ kind, path }) => kind === "template" || (kind === "read" && isTemplate(path)));
}

function linksTo(graph: Graph, to: CodeSymbol): Link[] {
  const uses = isData(to)
    ? listedReferences(graph.usesOf(to)).filter((use) => !isPlumbing(use))
    : usesByTemplates(graph, to);
  return [
    ...listedCalls(graph.usesOf(to)),
    ...requestsThrough(graph, to),
    ...uses.map((from): Link => ({
      path: from.path,
      from,
      to,
      certainty: "exact",
      via: from.kind,
      kind: from.kind,
    })),
  ];
}
