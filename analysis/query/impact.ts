/**
 * Everything that a change to a symbol can reach.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CodePlace, CodeSymbol } from "../graph/model.ts";
import { codeAt } from "../graph/source_line.ts";
import { isTest, testsRunning } from "../graph/tests/tests.ts";
import { isPlumbing } from "../graph/uses/uses.ts";
import { THOROUGH } from "../resolve/effort.ts";
import type { ImpactAnswer, ImpactArguments, Line, Located, TestCall } from "./answers.ts";
import { caveatsOf } from "./caveats.ts";
import { entryPointsAmong } from "./entry_points.ts";
import { findSymbol } from "./find_symbol.ts";
import { listedCalls, listedDoubts, listedLedger, listedReferences } from "./listings.ts";
import { kinOf } from "./overrides.ts";
import { Page, unlessEmpty, wholeNumber } from "./page.ts";
import { type Hop, isData, reachOf } from "./reach.ts";
import {
  calledName,
  distinctBy,
  lineKey,
  referenceSiteOf,
  siteOf,
  subjectOf,
  unresolvedSiteOf,
} from "./sites.ts";
import { testsOf, whyMostTests } from "./tests.ts";

/**
 * A symbol's transitive callers, and apart from them the tests and entry points that reach it. At
 * any depth it holds the lines of code elsewhere that a new name or signature would have to change.
 */
export function impact(usual: Graph, args: ImpactArguments): ImpactAnswer {
  const graph = args.thorough ? usual.withEffort(THOROUGH) : usual;
  const page = new Page<ListName>(args);
  const depth = wholeNumber("depth", args.depth ?? DEFAULT_DEPTH, 1);
  const symbol = findSymbol(graph, args.symbol);
  const isEnough = (hops: readonly Hop[]) =>
    args.depth === undefined &&
    hops.filter(({ from }) => !isTest(graph, from.within)).length > ENOUGH_CALLERS;
  const { starts, hops, hasMore, unfollowed, isCoarse } = reachOf(graph, symbol, depth, isEnough);
  const farthest = hops.at(-1)?.hops ?? 0;
  const reached = [...new Set([...starts, ...hops.map(({ from }) => from.within)])];
  const calls = hops.filter(({ from }) => !isTest(graph, from.within));
  const selected = testsOf(graph, symbol);
  const tests = selected ??
    distinctBy(reached.flatMap((each) => testsRunning(graph, each)), ({ id }) => id);
  const testsNote = selected ? whyMostTests(graph, symbol) : TESTS_BY_CALLS;
  const doubts = distinctBy(
    starts.flatMap((start) => listedDoubts(graph, graph.usesOf(start))),
    (site) => `${site.name} ${lineKey(site)}`,
  );
  const entryPoints = entryPointsAmong(graph, reached, calls.map(({ from }) => from));
  const direct = hops.filter(({ hops }) => hops === 1);
  // Tests call so much of a whole file that their lines would crowd out its other callers.
  const testCalls = symbol.kind === "module"
    ? []
    : direct.filter(({ from }) => isTest(graph, from.within));
  const unlisted = eachLineOnce(direct.map(({ from }) => from));
  const recursion = unlisted(
    listedCalls(graph.usesOf(symbol)).map(({ from }) => from).filter(({ within }) =>
      within === symbol
    ),
  );
  const uses = listedReferences(graph.usesOf(symbol));
  const references = unlisted(uses.filter((use) => !isPlumbing(use) && !isData(symbol)));
  const notes = [
    hasMore && farthest < depth && isEnough(hops)
      ? stoppedAt(farthest)
      : unfollowed.length > 0 && notFollowed(unfollowed),
    isCoarse && COARSE,
  ].filter(Boolean);
  const kin = kinOf(graph, symbol);
  const list = <Name extends ListName, Entry extends { readonly path: string }, Shown>(
    name: Name,
    entries: readonly Entry[],
    show: (graph: Graph, entry: Entry) => Shown,
  ) => unlessEmpty(name, page.take(name, entries).map((entry) => show(graph, entry)));
  return {
    ...subjectOf(symbol),
    ...isData(symbol) && { is_data: true as const },
    files: byFile(graph, page.take("callers", calls)),
    tests: page.take("tests", tests).map(({ id }) => id),
    ...list("test_calls", testCalls, testCallOf),
    ...list("recursive_calls", recursion, lineOf),
    possible_missed_callers: page.take("possible_missed_callers", doubts)
      .map((site) => unresolvedSiteOf(graph, site)),
    ...list("entry_points", entryPoints, (_, { site }) => site),
    ...list("overrides", kin.above, definitionOf),
    ...list("overridden_by", kin.below, definitionOf),
    ...list("override_uses", unlisted(kin.uses), lineOf),
    ...list("references", references, referenceSiteOf),
    ...list("imports", unlisted(uses.filter(isPlumbing)), lineOf),
    ...listedLedger(graph, graph.usesOf(symbol), page, args),
    truncated: false,
    omitted_callers: 0,
    omitted_tests: 0,
    ...page.counts(),
    depth_reached: hasMore,
    ...testsNote && { tests_note: testsNote },
    ...notes.length > 0 && { note: notes.join(". ") },
    ...caveatsOf(graph, {
      names: reached.filter((each) => !isTest(graph, each)).map(calledName),
      peer: symbol.path,
      uses: starts.map((start) => graph.usesOf(start)),
      doubts,
      isEmpty: hops.length === 0,
    }),
  };
}

const DEFAULT_DEPTH = 5;

/** From a core function, five calls back is most of a repository: slow to find, and no help. */
const ENOUGH_CALLERS = 500;

function stoppedAt(depth: number): string {
  return `Stopped at depth ${depth}, with over ${ENOUGH_CALLERS} callers; give a depth to go further`;
}

function notFollowed([first, ...others]: readonly CodeSymbol[]): string {
  const more = others.length > 0 ? ` and ${others.length} more special methods` : "";
  return `The callers of ${first.id}${more} are left out: much code may run them, so ask for them apart`;
}

const COARSE = "In a repository this large, calls through a parameter are found only among the " +
  "direct callers, unless you ask with `thorough`";

const TESTS_BY_CALLS =
  "In a repository this large, only the tests among these callers are listed; " +
  "`tests`, or `thorough`, gives all that a change can fail";

type ListName =
  | "callers"
  | "tests"
  | "test_calls"
  | "recursive_calls"
  | "possible_missed_callers"
  | "entry_points"
  | "overrides"
  | "overridden_by"
  | "override_uses"
  | "references"
  | "imports"
  | "mentions"
  | "namesakes";

/** A filter that lets a line through once, over all its calls, and never one of `listed`. */
function eachLineOnce(listed: readonly CodePlace[]) {
  const seen = new Set(listed.map(lineKey));
  return <Use extends CodePlace>(uses: readonly Use[]): Use[] =>
    uses.filter((use) => !seen.has(lineKey(use)) && seen.add(lineKey(use)));
}

function lineOf(graph: Graph, mention: CodePlace): Line {
  return { file: mention.path, line: mention.line, code: codeAt(graph, mention) };
}

function testCallOf(graph: Graph, { from, certainty }: Hop): TestCall {
  return { ...lineOf(graph, from), ...certainty === "possible" && { certainty } };
}

function definitionOf(graph: Graph, { id, path, line, fact: { at } }: CodeSymbol): Located {
  return { symbol: id, file: path, line, code: codeAt(graph, { path, at }) };
}

/** Keeps the order: the file with the nearest caller comes first. */
function byFile(graph: Graph, calls: readonly Hop[]): ImpactAnswer["files"] {
  return [...Map.groupBy(calls, ({ path }) => path)].map(([file, group]) => ({
    file,
    callers: group.map((call) => ({
      ...siteOf(graph, call, call.from.within),
      hops: call.hops,
      ...call.kind && { kind: call.kind },
    })),
  }));
}
