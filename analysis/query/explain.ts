/**
 * Why a line has the edges that it has.
 * @module
 */

import { edgesOf } from "../graph/edges.ts";
import { RippleError } from "../base/error.ts";
import type { Graph } from "../graph/graph.ts";
import type { CallSite } from "../graph/model.ts";
import { codeAt } from "../graph/source_line.ts";
import { REASONS } from "../resolve/reasons.ts";
import type { ExplainAnswer, ExplainArguments, ExplainedCall } from "./answers.ts";
import { findFile, parseLocation, startOfLine } from "./find_file.ts";
import { unlessEmpty, wholeNumber } from "./page.ts";
import { byCertainty, linkOf } from "./sites.ts";

/** Each call on a line, with its targets, the rules that found them, and any doubt that is left. */
export function explain(graph: Graph, args: ExplainArguments): ExplainAnswer {
  const { location } = args;
  const limit = wholeNumber("limit", args.limit ?? DEFAULT_TARGETS, 0);
  const parsed = parseLocation(location.trim());
  if (!parsed) {
    throw new RippleError("usage", `Cannot explain "${location}": expected the form "file:line"`);
  }
  const { line } = parsed;
  const file = findFile(graph.index, parsed.file, `:${line}`);
  const code = codeAt(graph, { path: file, at: startOfLine(graph.index, file, line) });
  const sites = graph.sitesIn(file).filter((site) => site.line === line);
  const isUnparsed = graph.index.facts(file).errors
    .some((error) => error.line <= line && line <= error.endLine);
  return {
    file,
    line,
    code,
    calls: sites.map((site) => explainCall(graph, site, limit)),
    ...sites.length === 0 && { complete: !isUnparsed },
    ...isUnparsed && { warnings: ["The line did not parse, so some of its calls may be missing"] },
  };
}

const DEFAULT_TARGETS = 20;

function explainCall(graph: Graph, site: CallSite, limit: number): ExplainedCall {
  const links = edgesOf(site).map(linkOf).sort(byCertainty);
  return {
    name: site.name,
    caller: site.within.id,
    targets: links.slice(0, limit).map(({ to, certainty, via }) => ({
      symbol: to.id,
      file: to.path,
      line: to.line,
      certainty,
      via,
    })),
    ...links.length > limit && { omitted_targets: links.length - limit },
    external: site.external,
    ...site.doubt && { reason: site.doubt, meaning: REASONS[site.doubt] },
    ...unlessEmpty("steps", graph.explain(site)),
  };
}
