/**
 * What a symbol calls.
 * @module
 */

import { edgesOf } from "../graph/edges.ts";
import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { CalleesAnswer, SymbolArguments } from "./answers.ts";
import { caveatsOf } from "./caveats.ts";
import { findSymbol } from "./find_symbol.ts";
import { Page, unlessEmpty } from "./page.ts";
import {
  byCertainty,
  distinctBy,
  distinctDoubts,
  linkOf,
  siteOf,
  subjectOf,
  unresolvedSiteOf,
  withConstructors,
} from "./sites.ts";

/** A symbol's calls: into the repository, out of it, and unresolved. */
export function callees(graph: Graph, args: SymbolArguments): CalleesAnswer {
  const page = new Page<"callees" | "external" | "unresolved">(args);
  const symbol = findSymbol(graph, args.symbol);
  const sites = withConstructors(graph, symbol).flatMap((each) => graph.sitesOf(each));
  const links = [...sites.flatMap(edgesOf), ...graph.routes.edgesFrom(symbol)].map(linkOf)
    .sort((a, b) => a.from.line - b.from.line || byCertainty(a, b));
  const calls = distinctBy(links, ({ from, to }) => `${from.line} ${to.id}`);
  const outward = sites.filter(({ external, doubt, name }) => external && !doubt && name !== null);
  const doubts = distinctDoubts(sites.filter(({ doubt }) => doubt));
  const unparsed = unparsedWithin(graph, symbol);
  const { complete, warnings = [] } = caveatsOf(graph, {
    names: doubts.flatMap(({ name }) => name ?? []),
    peer: symbol.path,
    doubts,
    isEmpty: calls.length === 0,
    isOpen: unparsed.length > 0,
  });
  return {
    ...subjectOf(symbol),
    callees: page.take("callees", calls).map((call) => siteOf(graph, call, call.to)),
    external: page.take("external", distinctBy(outward, ({ name }) => name))
      .map(({ name }) => name!),
    unresolved: page.take("unresolved", doubts).map((site) => unresolvedSiteOf(graph, site)),
    ...page.counts(),
    ...complete !== undefined && { complete },
    ...unlessEmpty("warnings", [...unparsed, ...warnings]),
  };
}

/** An error on the line after it may have cut it short. */
function unparsedWithin(graph: Graph, { path, fact }: CodeSymbol): string[] {
  return graph.index.facts(path).errors
    .filter(({ line, endLine }) => line <= fact.endLine + 1 && endLine >= fact.startLine)
    .slice(0, 1)
    .map(({ line }) =>
      `${path} did not parse at line ${line}, so some of its calls may be missing`
    );
}
