/**
 * Everything that a change to a symbol can reach.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { ImpactAnswer, ImpactArguments } from "./answers.ts";
import { caveatsOf } from "./caveats.ts";
import { entryPointsAmong } from "./entry_points.ts";
import { findSymbol } from "./find_symbol.ts";
import { calledName, doubtsAbout, isPlumbing, letsEscape, referencesTo } from "./incoming.ts";
import { Page, unlessEmpty, wholeNumber } from "./page.ts";
import { type Hop, isData, reachOf } from "./reach.ts";
import {
  distinctBy,
  distinctDoubts,
  lineKey,
  referenceSiteOf,
  siteOf,
  subjectOf,
  unresolvedSiteOf,
} from "./sites.ts";
import { isTest, testsRunning } from "./tests.ts";

/** A symbol's transitive callers, and apart from them the tests and entry points that reach it. */
export function impact(graph: Graph, args: ImpactArguments): ImpactAnswer {
  const page = new Page<ListName>(args);
  const depth = wholeNumber("depth", args.depth ?? DEFAULT_DEPTH, 1);
  const symbol = findSymbol(graph, args.symbol);
  const { starts, hops, hasMore } = reachOf(graph, symbol, depth);
  const reached = [...new Set([...starts, ...hops.map(({ from }) => from.within)])];
  const calls = hops.filter(({ from }) => !isTest(graph, from.within));
  const tests = distinctBy(reached.flatMap((each) => testsRunning(graph, each)), ({ id }) => id);
  const doubts = distinctDoubts(starts.flatMap((start) => doubtsAbout(graph, start)));
  const entryPoints = entryPointsAmong(graph, reached, calls.map(({ from }) => from));
  const overrides = symbol.kind === "method" ? graph.overridesOf(symbol) : [];
  const listed = new Set(calls.filter(({ hops }) => hops === 1).map(({ from }) => lineKey(from)));
  const references = isData(symbol)
    ? []
    : referencesTo(graph, symbol).filter((use) => !isPlumbing(use) && !listed.has(lineKey(use)));
  return {
    ...subjectOf(symbol),
    files: byFile(graph, page.take("callers", calls)),
    tests: page.take("tests", tests).map(({ id }) => id),
    possible_missed_callers: page.take("possible_missed_callers", doubts)
      .map((site) => unresolvedSiteOf(graph, site)),
    ...unlessEmpty("entry_points", page.take("entry_points", entryPoints).map(({ site }) => site)),
    ...unlessEmpty(
      "overridden_by",
      page.take("overridden_by", overrides)
        .map(({ id }) => id),
    ),
    ...unlessEmpty(
      "references",
      page.take("references", references).map((use) => referenceSiteOf(graph, use)),
    ),
    truncated: false,
    omitted_callers: 0,
    omitted_tests: 0,
    ...page.counts(),
    depth_reached: hasMore,
    ...caveatsOf(graph, {
      names: reached.filter((each) => !isTest(graph, each)).map(calledName),
      peer: symbol.path,
      doubts,
      isEmpty: hops.length === 0,
      isOpen: entryPoints.length > 0 || references.some(letsEscape),
    }),
  };
}

const DEFAULT_DEPTH = 5;

type ListName =
  | "callers"
  | "tests"
  | "possible_missed_callers"
  | "entry_points"
  | "overridden_by"
  | "references";

/** Keeps the order: the file with the nearest caller comes first. */
function byFile(graph: Graph, calls: readonly Hop[]): ImpactAnswer["files"] {
  return [...Map.groupBy(calls, ({ path }) => path)].map(([file, group]) => ({
    file,
    callers: group.map((call) => ({ ...siteOf(graph, call, call.from.within), hops: call.hops })),
  }));
}
