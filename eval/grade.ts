/**
 * Decides whether a work tree solves a task. It asks only git and the test runner, never ripple.
 * @module
 */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { shellLine } from "../cli/setup/launch_command.ts";
import { runProgram } from "./program.ts";
import type { Task } from "./task.ts";
import type { Workspace } from "./workspace.ts";

/** The failures are in the order in which they are looked for. */
export const VERDICTS = [
  "success",
  "outside_boundary",
  "tests_failed",
  "too_few_tests",
  "hidden_test_failed",
] as const;

export interface Grade {
  readonly verdict: typeof VERDICTS[number];
  /** What went wrong. */
  readonly detail?: string;
}

export interface TestRun {
  readonly isGreen: boolean;
  readonly passed: number;
  readonly lastLines: string;
}

export async function grade(
  task: Task,
  workspace: Workspace,
  changedFiles: readonly string[],
): Promise<Grade> {
  const outside = changedFiles.filter((file) => task.boundary && file !== task.boundary);
  if (outside.length > 0) return { verdict: "outside_boundary", detail: outside.join(", ") };
  const { isGreen, passed, lastLines } = await runVisibleTests(task, workspace);
  if (!isGreen) return { verdict: "tests_failed", detail: lastLines };
  if (passed < task.minTests) {
    return { verdict: "too_few_tests", detail: `${passed} passed, of at least ${task.minTests}` };
  }
  const hidden = await runHiddenTest(task, workspace);
  if (hidden.isGreen) return { verdict: "success" };
  return { verdict: "hidden_test_failed", detail: hidden.lastLines };
}

export function runVisibleTests(task: Task, workspace: Workspace): Promise<TestRun> {
  return runTests(workspace, task.tests);
}

/** The hidden test is in the work tree only while it runs. */
export async function runHiddenTest(task: Task, workspace: Workspace): Promise<TestRun> {
  const { hiddenFile } = RUNNERS[task.repository.runner];
  workspace.write(hiddenFile, task.hiddenTest);
  try {
    return await runTests(workspace, [hiddenFile]);
  } finally {
    rmSync(join(workspace.root, hiddenFile));
  }
}

/** How the agent is told to run the visible tests. */
export function testCommand({ repository, tests }: Task): string {
  return shellLine([...RUNNERS[repository.runner].command, ...tests]);
}

const RUNNERS = {
  pytest: {
    command: ["python", "-m", "pytest"],
    briefly: ["-q", "--exitfirst", "--tb=line", "-p", "no:cacheprovider"],
    passed: /(\d+) passed/g,
    hiddenFile: "tests/test_hidden.py",
  },
  vitest: {
    command: ["vitest", "run"],
    briefly: ["--bail=1", "--reporter=dot"],
    passed: /Tests .*?(\d+) passed/g,
    hiddenFile: "tests/hidden.test.ts",
  },
};

const TEST_SECONDS = 900;
const QUOTED_CHARACTERS = 800;

async function runTests(workspace: Workspace, tests: readonly string[]): Promise<TestRun> {
  const runner = RUNNERS[workspace.repository.runner];
  const { code, stdout, stderr } = await runProgram(
    [...runner.command, ...runner.briefly, ...tests],
    { cwd: workspace.root, env: workspace.env, seconds: TEST_SECONDS },
  );
  const passed = Number([...stdout.matchAll(runner.passed)].at(-1)?.[1] ?? 0);
  const lastLines = [stderr, stdout].map((text) => text.trim().slice(-QUOTED_CHARACTERS))
    .join("\n").trim();
  return { isGreen: code === 0 && passed > 0, passed, lastLines };
}
