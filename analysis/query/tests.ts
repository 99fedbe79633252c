/**
 * The tests that an answer lists for a symbol. They are selection's, as `ripple tests` gives them.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { sourceBytesOf } from "../graph/stretches.ts";
import { THOROUGH } from "../resolve/effort.ts";
import { MAX_SELECTION_BYTES } from "../snapshot/limits.ts";
import { findSymbol } from "./find_symbol.ts";
import {
  type Selection,
  type SelectOptions,
  staticTestsFor,
  testsForSymbols,
} from "../select/select.ts";

/** A test's id, or that of a file for all its tests. */
export interface ListedTest {
  readonly id: string;
  readonly path: string;
}

/** Likeliest to fail first. Undefined where the graph's effort does not pay for selection. */
export function testsOf(graph: Graph, symbol: CodeSymbol): ListedTest[] | undefined {
  if (!isAffordable(graph)) return undefined;
  return selectionFor(graph, symbol).each.map((id) => ({ id, path: id.split("::", 1)[0] }));
}

/** Where those are most of the suite: why, and what would choose fewer. */
export function whyMostTests(graph: Graph, symbol: CodeSymbol): string | undefined {
  return selectionFor(graph, symbol).wide;
}

function selectionFor(graph: Graph, symbol: CodeSymbol): Selection {
  if (!prepared.has(symbol)) prepared.set(symbol, staticTestsFor(graph, [symbol]));
  return prepared.get(symbol)!;
}

/** Makes `testsOf` follow a work tree's settings and trace, which cannot be read without waiting. */
export async function prepareTests(
  graph: Graph,
  question: { readonly symbol?: string; readonly thorough?: boolean },
  options: () => SelectOptions,
): Promise<void> {
  if (
    question.symbol === undefined ||
    !isAffordable(question.thorough ? graph.withEffort(THOROUGH) : graph)
  ) return;
  const symbol = findSymbol(graph, question.symbol);
  prepared.set(symbol, await testsForSymbols(graph, [symbol], options()));
}

const prepared = new WeakMap<CodeSymbol, Selection>();

function isAffordable(graph: Graph): boolean {
  return sourceBytesOf(graph) <= Math.min(graph.effort.selectionBytes, MAX_SELECTION_BYTES);
}
