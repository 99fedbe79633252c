/**
 * The part of the graph that a drawing shows, with all that its reader may ask about each node.
 * @module
 */

import { edgesOf } from "../graph/edges.ts";
import { byText } from "../base/order.ts";
import type { Graph } from "../graph/graph.ts";
import type { CallSite, Certainty, CodeSymbol } from "../graph/model.ts";
import { codeAt } from "../graph/source_line.ts";
import type { GraphArguments } from "./answers.ts";
import { entryPointsAmong } from "./entry_points.ts";
import { findSymbol } from "./find_symbol.ts";
import { listedDoubts } from "./listings.ts";
import { relativePath, unlessEmpty, wholeNumber } from "./page.ts";
import { QUICK } from "../resolve/effort.ts";
import { reachOf } from "./reach.ts";
import { distinctBy, type Link, linkOf } from "./sites.ts";
import { testsOf } from "./tests.ts";
import { isTest, testsRunning } from "../graph/tests/tests.ts";

/** Symbols and the calls between them. */
export interface Picture {
  /** Sorted by hop, file and line. */
  readonly nodes: readonly PictureNode[];
  /** One for each line that makes a call. */
  readonly edges: readonly PictureEdge[];
  /** Whether more callers lie beyond the depth. */
  readonly depth_reached: boolean;
}

/** A symbol in a picture. */
export interface PictureNode {
  /** Its id. */
  readonly id: string;
  /** Its name within its file. */
  readonly name: string;
  /** Where it is defined. */
  readonly file: string;
  /** The line of its name. */
  readonly line: number;
  /** 0 for a subject, 1 for its callers, -1 for its callees. Absent where there is no subject. */
  readonly hop?: number;
  /** Whether it is a test. */
  readonly test?: boolean;
  /** The tests that run it with no call between; for the subject, also those that are not drawn. */
  readonly tests?: readonly string[];
  /** How it is called from outside, if it is. */
  readonly entry?: string;
}

/** A call in a picture. It stands in the file of `from`. */
export interface PictureEdge {
  /** The caller's place in `nodes`. */
  readonly from: number;
  /** The callee's place in `nodes`. */
  readonly to: number;
  /** `unresolved` is no edge of the graph: only a call of the same name, not ruled out. */
  readonly certainty: Certainty | "unresolved";
  /** The rule that found it, or why it is unresolved. */
  readonly via: string;
  /** Its line. */
  readonly line: number;
  /** That line's text. */
  readonly code: string;
}

type Call = Omit<Link, "certainty"> & Pick<PictureEdge, "certainty">;

const DEFAULT_DEPTH = 5;

/** A symbol's blast radius and direct callees; without a symbol, every call under `path`. */
export function picture(graph: Graph, args: GraphArguments = {}): Picture {
  const prefix = relativePath(args.path ?? "");
  if (args.symbol === undefined) {
    const calls = graph.index.files.filter((file) => file.startsWith(prefix))
      .flatMap((file) => linksOf(graph.sitesIn(file)))
      .filter(({ to }) => to.path.startsWith(prefix));
    return { ...assemble(graph, new Map(), calls), depth_reached: false };
  }
  const depth = wholeNumber("depth", args.depth ?? DEFAULT_DEPTH, 1);
  const subject = findSymbol(graph, args.symbol);
  const drawn = blastRadius(graph, [subject], { depth, prefix, withCallees: true });
  const selected = testsOf(graph, subject)?.map(({ id }) => id);
  return selected ? { ...drawn, nodes: withTests(drawn.nodes, subject, selected) } : drawn;
}

/** All that reaches any of these symbols within `depth` calls. */
export function blastRadius(
  graph: Graph,
  subjects: readonly CodeSymbol[],
  { depth = DEFAULT_DEPTH, prefix = "", withCallees = false } = {},
): Picture {
  const reaches = subjects.map((subject) => reachOf(graph, subject, depth));
  const starts = reaches.flatMap(({ starts }) => starts);
  const hops = new Map(starts.map((start) => [start, 0]));
  const calls: Call[] = [];
  const add = (call: Call, other: CodeSymbol, hop: number) => {
    if (!other.path.startsWith(prefix)) return;
    calls.push(call);
    if (!hops.has(other)) hops.set(other, hop);
  };
  for (const call of reaches.flatMap(({ hops }) => hops).sort((a, b) => a.hops - b.hops)) {
    add(call, call.from.within, call.hops);
  }
  for (const to of starts) {
    for (const from of listedDoubts(graph, graph.usesOf(to))) {
      add({ path: from.path, from, to, certainty: "unresolved", via: from.doubt! }, from.within, 1);
    }
    if (withCallees) { for (const call of linksOf(graph.sitesOf(to))) add(call, call.to, -1); }
  }
  // The search keeps one call for each caller; a drawing should also show the others among them.
  const outer = reaches.some(({ isCoarse }) => isCoarse) ? graph.withEffort(QUICK) : graph;
  for (const [caller, hop] of hops) if (hop >= 0) calls.push(...linksOf(outer.sitesOf(caller)));
  const shown = calls.filter(({ from, to }) =>
    hops.has(to) && (hops.get(to)! >= 0 || hops.get(from.within) === 0)
  );
  return { ...assemble(graph, hops, shown), depth_reached: reaches.some(({ hasMore }) => hasMore) };
}

/** Shows just the selected tests. Those that no drawn symbol stands for are put on the subject. */
function withTests(
  nodes: readonly PictureNode[],
  subject: CodeSymbol,
  selected: readonly string[],
): PictureNode[] {
  const chosen = new Set(selected);
  const drawn = new Set(nodes.flatMap(({ tests = [] }) => tests));
  const others = selected.filter((id) => !drawn.has(id));
  return nodes.map(({ tests = [], ...node }) => ({
    ...node,
    ...unlessEmpty("tests", [
      ...tests.filter((id) => chosen.has(id)),
      ...node.id === subject.id ? others : [],
    ]),
  }));
}

function linksOf(sites: readonly CallSite[]): Link[] {
  return sites.flatMap(edgesOf).map(linkOf);
}

function assemble(graph: Graph, hops: ReadonlyMap<CodeSymbol, number>, calls: readonly Call[]) {
  const hopOf = (symbol: CodeSymbol) => hops.get(symbol) ?? 0;
  const symbols = [
    ...new Set([...hops.keys(), ...calls.flatMap(({ from, to }) => [from.within, to])]),
  ]
    .sort((a, b) =>
      hopOf(a) - hopOf(b) || byText(a.path, b.path) || a.line - b.line || byText(a.id, b.id)
    );
  const places = new Map(symbols.map((symbol, at) => [symbol, at]));
  const entries = new Map(
    entryPointsAmong(graph, symbols).map(({ site }) => [site.symbol, site.label ?? site.kind]),
  );
  const nodes = symbols.map((symbol): PictureNode => ({
    id: symbol.id,
    name: symbol.qualifiedName || "(top level)",
    file: symbol.path,
    line: symbol.line,
    hop: hops.get(symbol),
    test: isInTest(graph, symbol) || undefined,
    ...(hops.get(symbol) ?? 0) >= 0 &&
      unlessEmpty("tests", testsRunning(graph, symbol).map(({ id }) => id)),
    entry: entries.get(symbol.id),
  }));
  const edges = calls.map(({ from, to, certainty, via }): PictureEdge => ({
    from: places.get(from.within)!,
    to: places.get(to)!,
    certainty,
    via,
    line: from.line,
    code: codeAt(graph, from),
  }));
  return { nodes, edges: distinctBy(edges, ({ from, to, line }) => `${from} ${to} ${line}`) };
}

/** A function that is nested in a test is that test's code. */
function isInTest(graph: Graph, symbol: CodeSymbol): boolean {
  return isTest(graph, symbol) || (symbol.parent !== undefined && isInTest(graph, symbol.parent));
}
