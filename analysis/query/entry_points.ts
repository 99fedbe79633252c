/**
 * The symbols that something outside the repository calls.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { EntryPointSite } from "./answers.ts";

export function entryPointsAmong(
  _graph: Graph,
  _symbols: readonly CodeSymbol[],
): { readonly path: string; readonly site: EntryPointSite }[] {
  return [];
}
