/**
 * For tests: a made-up repository before and after an edit, written once.
 * @module
 */

import { compare } from "../change/compare.ts";
import { Graph } from "../graph/graph.ts";
import { memorySnapshot } from "../snapshot/memory.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { memoryIndex } from "../store/memory_index.ts";
import { Comparison } from "./comparison.ts";

type Files = Record<string, string>;

/**
 * The files before the edit, after it, and once it is mended. `«old|new»` marks the edit,
 * `‹old|new›` the mending, and a path `old>new` a renamed file, where either side may be empty.
 */
export function statesOf(files: Files): [before: Files, after: Files, mended: Files] {
  const [before, after, mended]: Files[] = [{}, {}, {}];
  for (const [paths, text] of Object.entries(files)) {
    const [oldPath, path = oldPath] = paths.split(">");
    const state = (edit: string, mending: string) =>
      text.replace(/«([^|]*)\|([^»]*)»/g, edit).replace(/‹([^|]*)\|([^›]*)›/g, mending);
    if (oldPath) before[oldPath] = state("$1", "$1");
    if (path) [after[path], mended[path]] = [state("$2", "$1"), state("$2", "$2")];
  }
  return [before, after, mended];
}

export async function graphOf(snapshot: Snapshot): Promise<Graph> {
  return new Graph(await memoryIndex(snapshot));
}

export async function comparisonOf(before: Files, after: Files): Promise<Comparison> {
  const [old, now] = [memorySnapshot(before), memorySnapshot(after)];
  return new Comparison(await graphOf(old), await graphOf(now), await compare(old, now));
}
