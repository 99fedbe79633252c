/**
 * Lets a pass over many files of a large repository free their facts as it goes.
 * @module
 */

import { once } from "../base/maps.ts";
import type { Index } from "../store/index.ts";
import type { Graph } from "./graph.ts";

/** A pass holds some 30 bytes for each byte of source. Up to this much, later questions reuse that. */
const MAX_HELD_BYTES = 12_000_000;
const STRETCH_BYTES = 3_000_000;

/**
 * Calls `use` for one stretch of the paths after another, each with a graph that is freed afterwards.
 * A smaller repository is one stretch, in the graph itself. `bytes` sets a stretch's length.
 */
export function inStretches(
  graph: Graph,
  paths: readonly string[],
  use: (graph: Graph, paths: readonly string[]) => void,
  bytes: number | undefined = sourceBytesOf(graph) > MAX_HELD_BYTES ? STRETCH_BYTES : undefined,
): void {
  if (bytes === undefined) return use(graph, paths);
  const listing = graph.index.snapshot.list();
  let passed = 0;
  const stretchOf = (path: string) => Math.floor((passed += listing.size?.(path) ?? 0) / bytes);
  for (const stretch of Map.groupBy(paths, stretchOf).values()) {
    graph.inPassing((passing) => use(passing, stretch));
  }
}

export function sourceBytesOf({ index }: Graph): number {
  return bytesIn(index);
}

const bytesIn = once((index: Index) => {
  const listing = index.snapshot.list();
  return index.files.reduce((sum, path) => sum + (listing.size?.(path) ?? 0), 0);
});
