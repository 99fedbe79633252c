/**
 * Selects tests in repositories that exist only in memory, for this folder's own tests.
 * @module
 */

import assert from "node:assert/strict";
import { compare } from "../change/compare.ts";
import { Graph } from "../graph/graph.ts";
import { findSymbol } from "../query/find_symbol.ts";
import { memorySnapshot } from "../snapshot/memory.ts";
import { memoryIndex } from "../store/memory_index.ts";
import { type Selection, type SelectOptions, testsForChange, testsForSymbols } from "./select.ts";

type Files = Readonly<Record<string, string>>;

/** A file's new text, a replacement within it, or null to remove it. */
type Edit = string | readonly [from: string, to: string] | null;

/** The selection for a change to one symbol. */
export async function forSymbol(files: Files, symbol: string): Promise<Selection> {
  const graph = await graphOf(files);
  return testsForSymbols(graph, [findSymbol(graph, symbol)]);
}

/** The selection for some edits. */
export async function forEdits(
  files: Files,
  edits: Readonly<Record<string, Edit>>,
  options?: SelectOptions,
): Promise<Selection> {
  const edited = { ...files };
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) delete edited[path];
    else if (typeof edit === "string") edited[path] = edit;
    else if (files[path].includes(edit[0])) edited[path] = files[path].replace(edit[0], edit[1]);
    else throw new Error(`${path} does not hold ${edit[0]}`);
  }
  const change = await compare(memorySnapshot(files), memorySnapshot(edited));
  return testsForChange(await graphOf(edited), change, () => graphOf(files), options);
}

/** Asserts which tests, as `names` gives them, a change to each symbol selects. */
export async function expectFor(files: Files, expected: Record<string, string>): Promise<void> {
  const graph = await graphOf(files);
  const actual: Record<string, string> = {};
  for (const symbol of Object.keys(expected)) {
    actual[symbol] = names(await testsForSymbols(graph, [findSymbol(graph, symbol)]));
  }
  assert.deepEqual(actual, expected);
}

/** The last part of each chosen id, sorted, in one string. */
export function names({ tests }: Selection): string {
  return tests.map((id) => id.split("::").at(-1)).sort().join(" ");
}

async function graphOf(files: Files): Promise<Graph> {
  return new Graph(await memoryIndex(memorySnapshot(files)));
}
