/**
 * Asks the test finder of a symbol's language.
 * @module
 */

import type { LanguageName } from "../../collect/facts.ts";
import type { Graph } from "../graph.ts";
import type { CodeSymbol } from "../model.ts";
import type { Test, TestFinder } from "./finder.ts";
import { languageOf } from "../../languages/languages.ts";
import { pytestTests } from "./pytest.ts";
import { javascriptTests } from "./javascript/discovery.ts";

/** The finder for a file. A graph keeps its finders, and what they have worked out. */
export function testFinderFor(graph: Graph, path: string): TestFinder {
  const own = finders.get(graph) ?? {};
  finders.set(graph, own);
  const language = languageOf(path)?.name ?? "typescript";
  return own[language] ??= FINDERS[language](graph);
}

const FINDERS: Record<LanguageName, (graph: Graph) => TestFinder> = {
  python: pytestTests,
  typescript: javascriptTests,
};

/** Whether a runner collects tests from this source file. */
export function isTestFile(graph: Graph, path: string): boolean {
  return languageOf(path) !== undefined && testFinderFor(graph, path).isTestFile(path);
}

/** Whether the file holds tests, or helps them. */
export function isTestSide(graph: Graph, path: string): boolean {
  return TEST_SUPPORT.test(path) || testFinderFor(graph, path).isTestFile(path);
}

const TEST_SUPPORT = /(^|\/)(tests?|testing|__tests__|spec|e2e)\/|(^|\/)conftest\.py$/;

/** The ids of a file's tests. None for a file that is not indexed. */
export function testIdsIn(graph: Graph, path: string): string[] {
  if (!graph.index.files.includes(path) || !isTestFile(graph, path)) return [];
  return testFinderFor(graph, path).testsIn(path).map(({ id }) => id);
}

/** Whether the symbol is a test's own code. A file's top level is not, though it may stand for it. */
export function isTest(graph: Graph, symbol: CodeSymbol): boolean {
  return symbol.kind !== "module" && testFinderFor(graph, symbol.path).testsOf(symbol).length > 0;
}

/** The tests that run a symbol with no call between: it is theirs, within theirs, or their set-up. */
export function testsRunning(graph: Graph, symbol: CodeSymbol): readonly Test[] {
  const finder = testFinderFor(graph, symbol.path);
  const around = finder.testsAround(symbol);
  let own = finder.testsOf(symbol);
  for (let outer = symbol.parent; outer?.parent && own.length === 0; outer = outer.parent) {
    own = finder.testsOf(outer);
  }
  return [...own, ...around];
}

const finders = new WeakMap<Graph, Partial<Record<LanguageName, TestFinder>>>();
