/**
 * What an index holds, and what it left out.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { IndexReport } from "../store/index.ts";

/** The index's own report, with what the graph found wrong in the repository's config. */
export function indexReport(graph: Graph): IndexReport {
  const { report } = graph.index;
  const empty = report.files === 0 ? ["No Python, TypeScript or JavaScript file was found"] : [];
  return { ...report, warnings: [...empty, ...report.warnings, ...graph.warnings()] };
}
