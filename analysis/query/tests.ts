/**
 * The tests that an answer lists for a symbol. They are selection's, as `ripple tests` gives them.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { findSymbol } from "./find_symbol.ts";
import { type SelectOptions, staticTestsFor, testsForSymbols } from "../select/select.ts";

/** A test's id, or that of a file for all its tests. */
export interface ListedTest {
  readonly id: string;
  readonly path: string;
}

/** Likeliest to fail first. */
export function testsOf(graph: Graph, symbol: CodeSymbol): ListedTest[] {
  const ids = prepared.get(symbol) ?? staticTestsFor(graph, [symbol]).each;
  return ids.map((id) => ({ id, path: id.split("::", 1)[0] }));
}

/** Makes `testsOf` follow a work tree's settings and trace, which cannot be read without waiting. */
export async function prepareTests(
  graph: Graph,
  question: { readonly symbol?: string },
  options: () => SelectOptions,
): Promise<void> {
  if (question.symbol === undefined) return;
  const symbol = findSymbol(graph, question.symbol);
  prepared.set(symbol, (await testsForSymbols(graph, [symbol], options())).each);
}

const prepared = new WeakMap<CodeSymbol, readonly string[]>();
