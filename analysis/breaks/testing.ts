/**
 * For tests: a made-up repository before and after an edit, written once.
 * @module
 */

import assert from "node:assert/strict";
import { compare } from "../change/compare.ts";
import { Graph } from "../graph/graph.ts";
import { type Effort, STANDARD, THOROUGH } from "../resolve/effort.ts";
import { memorySnapshot } from "../snapshot/memory.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { memoryIndex } from "../store/memory_index.ts";
import { Comparison } from "./comparison.ts";
import { asBreaks, diagnose } from "./find_breaks.ts";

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

export async function comparisonOf(
  before: Files,
  after: Files,
  effort: Effort,
): Promise<Comparison> {
  const [old, now] = [memorySnapshot(before), memorySnapshot(after)];
  const [was, is] = [await graphOf(old), await graphOf(now)];
  return new Comparison(was.withEffort(effort), is.withEffort(effort), await compare(old, now));
}

/** Registers a test once for each effort at which breaks are looked for: the hooks' and the gate's. */
export function testAtEachEffort(name: string, test: (effort: Effort) => Promise<void>): void {
  for (const effort of [STANDARD, THOROUGH]) {
    Deno.test(`${name} (${effort.name})`, () => test(effort));
  }
}

/** A line that ends in `!kind` must be a break, one in `?kind` doubtful, and no other either. */
export function checkBreaks(name: string, files: Files): void {
  testAtEachEffort(name, async (effort) => {
    const [old, now] = statesOf(files);
    const expected = Object.entries(now).flatMap(([path, text]) =>
      text.split("\n").flatMap((line, index) => {
        const mark = /(?:#|\/\/) ([!?]\w+)$/.exec(line)?.[1];
        return mark ? `${path}:${index + 1} ${mark}` : [];
      })
    );
    const comparison = await comparisonOf(old, now, effort);
    const { breaks, doubtful } = asBreaks(comparison, diagnose(comparison));
    const found = [
      ...breaks.map(({ file, line, kind }) => `${file}:${line} !${kind}`),
      ...doubtful.map(({ file, line, kind }) => `${file}:${line} ?${kind}`),
    ];
    assert.deepEqual([...new Set(found)].sort(), expected.sort());
  });
}
