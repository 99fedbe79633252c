/**
 * What a language must say about its tests.
 * @module
 */

import type { CodeSymbol } from "../model.ts";

/** One thing that a runner can be asked to run. */
export interface Test {
  /** A pytest node id, or a JavaScript test file's path with its literal titles. */
  readonly id: string;
  /** The file that the runner collects it from; an inherited method is defined elsewhere. */
  readonly path: string;
  /** The function or test block. A module, where a file's tests cannot be told apart. */
  readonly symbol: CodeSymbol;
  /** The class that runs it. */
  readonly suite?: CodeSymbol;
}

export interface TestFinder {
  /** Whether the runner collects tests from this file. Loads no facts. */
  isTestFile(path: string): boolean;
  /** The file's tests, in source order. */
  testsIn(path: string): readonly Test[];
  /** The tests whose own code this symbol is: one for each class that inherits a test method. */
  testsOf(symbol: CodeSymbol): readonly Test[];
  /**
   * The tests for which the runner itself runs this symbol, with no edge to show it: a suite's
   * hooks, the top level of a test file, a `conftest.py` or a set-up file.
   */
  testsAround(symbol: CodeSymbol): readonly Test[];
  /** The test files for which the runner itself loads a file. It does not look for their tests. */
  filesLoading(path: string): readonly string[];
}
