/**
 * The graph of a made-up repository, for this package's tests.
 * @module
 */

import { Graph } from "../graph/graph.ts";
import { memorySnapshot } from "../snapshot/memory.ts";
import { memoryIndex } from "../store/memory_index.ts";

export async function graphOf(files: Record<string, string | Uint8Array>): Promise<Graph> {
  return new Graph(await memoryIndex(memorySnapshot(files)));
}
