/**
 * Puts the graph's edges, doubts and references in a stable order, and writes them as answers do.
 * @module
 */

import { byText } from "../base/order.ts";
import type { Graph } from "../graph/graph.ts";
import type { CallSite, CodePlace, CodeSymbol, Edge, Reference } from "../graph/model.ts";
import { byPlace } from "../graph/order.ts";
import { codeAt } from "../graph/source_line.ts";
import { isConstructor } from "../languages/languages.ts";
import type { ReferenceSite, Site, Subject, UnresolvedSite } from "./answers.ts";

/** An edge, or a use of a value that counts as one, where it stands. */
export interface Link extends Pick<Edge, "certainty" | "via"> {
  readonly path: string;
  readonly from: CodePlace;
  readonly to: CodeSymbol;
  /** Where it is no call. */
  readonly kind?: Reference["kind"];
}

export function linkOf({ site, callee, certainty, via }: Edge): Link {
  return { path: site.path, from: site, to: callee, certainty, via };
}

/** Exact links first, then by place. */
export function byCertainty(a: Link, b: Link): number {
  return byText(a.certainty, b.certainty) || byPlace(a.from, b.from) || byText(a.to.id, b.to.id);
}

/** The first entry for each key. */
export function distinctBy<Entry>(
  entries: readonly Entry[],
  keyOf: (entry: Entry) => unknown,
): Entry[] {
  return [...Map.groupBy(entries, keyOf).values()].map(([first]) => first);
}

/** What makes two mentions read the same in an answer. */
export function lineKey({ within, line }: CodePlace): string {
  return `${line} ${within.id}`;
}

/** The sites in order, with those that would read the same given once. */
export function distinctDoubts(sites: readonly CallSite[]): CallSite[] {
  return distinctBy(sites.toSorted(byPlace), (site) => `${site.name} ${lineKey(site)}`);
}

export function subjectOf({ id, path, line }: CodeSymbol): Subject {
  return { symbol: id, defined_at: `${path}:${line}` };
}

/** `other` is the end of the link that the reader does not know yet. */
export function siteOf(graph: Graph, { from, certainty, via }: Link, other: CodeSymbol): Site {
  const { path: file, line } = from;
  return { symbol: other.id, file, line, certainty, via, code: codeAt(graph, from) };
}

export function unresolvedSiteOf(graph: Graph, site: CallSite): UnresolvedSite {
  const { within, path: file, line, name } = site;
  return { symbol: within.id, file, line, name, reason: site.doubt!, code: codeAt(graph, site) };
}

export function referenceSiteOf(graph: Graph, reference: Reference): ReferenceSite {
  const { within, path: file, line, kind } = reference;
  return { symbol: within.id, file, line, kind, code: codeAt(graph, reference) };
}

/** A class stands for its own constructor too: that is what a call of it runs. */
export function withConstructors(graph: Graph, symbol: CodeSymbol): CodeSymbol[] {
  if (symbol.kind !== "class") return [symbol];
  const members = graph.symbolsIn(symbol.path).filter(({ parent }) => parent === symbol);
  return [symbol, ...members.filter(isConstructor)];
}

/** The name that a call of the symbol would be written with. */
export function calledName(symbol: CodeSymbol): string {
  return isConstructor(symbol) ? symbol.parent!.name : symbol.name;
}
