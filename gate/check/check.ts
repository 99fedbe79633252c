/**
 * The `check` operation: decides which tests to run, runs them, and keeps what they showed.
 * @module
 */

import { workTree } from "@ripple/analysis/internal";
import { type CheckResult, runTests, type TestContext } from "./run_tests.ts";

export type { CheckAnswer } from "./answer.ts";
export type { CheckResult } from "./run_tests.ts";

/** What to check. */
export interface CheckRequest {
  /** Files, folders and test ids. */
  readonly tests?: readonly string[];
  readonly failFast?: boolean;
}

/** All that a check can reach. */
export interface CheckContext extends Omit<TestContext, "snapshot"> {
  readonly cacheDir: string;
}

/** Runs the named tests, or the whole suite. */
export function check(request: CheckRequest, context: CheckContext): Promise<CheckResult> {
  return runTests(request, { ...context, snapshot: workTree(context.root) });
}
