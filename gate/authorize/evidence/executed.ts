/**
 * Turns a run of tests into evidence: which tests failed, which earlier failures it clears, and
 * whether it covers the plan and the change.
 * @module
 */

import { languageOf } from "@ripple/analysis/internal";
import { testIdsIn } from "@ripple/analysis/internal/query";
import { isWithin } from "@ripple/analysis/internal/paths";
import { isFailure } from "../../check/answer.ts";
import { enclosingIds, fileOf, idOf } from "../../check/projects/targets.ts";
import type { CheckResult } from "../../check/run_tests.ts";
import type { GateContext } from "../../workspace/context.ts";
import { versionKey } from "../../workspace/state/baseline.ts";
import { failingTests } from "../decision/evidence_assessment.ts";
import { testsSince } from "../decision/tested_content.ts";
import type { Evidence } from "../intent/evidence.ts";
import type { Intent } from "../intent/intent.ts";
import { type ChangeContent, contentOf } from "./record.ts";

/**
 * What the evidence of a run is bound to: the content that was tested, and any new files that the
 * run left behind. Where anything else changed under it, the evidence is stale from the start.
 */
export async function contentAfterRun(
  context: GateContext,
  intent: Intent,
  before: ChangeContent,
): Promise<ChangeContent> {
  const after = await contentOf(context, intent);
  const known = new Set(before.pairs.map(({ path }) => path));
  const keys = ({ pairs }: ChangeContent) =>
    pairs.filter(({ path, before }) => known.has(path) || before || languageOf(path))
      .map(({ path, after }) => `${path} ${versionKey(after)}`).join();
  return keys(before) === keys(after) ? after : before;
}

/**
 * A test counts only where the runner's report says that it passed. `isOwnCommand` says that ripple
 * made the command, so that a run without targets was the whole suite.
 */
export async function evidenceOf(
  context: GateContext,
  intent: Intent,
  { start }: ChangeContent,
  result: CheckResult,
  isOwnCommand: boolean,
): Promise<Omit<Evidence, "recordedAt">> {
  const { answer, runs } = result;
  const graph = await context.repository.graph();
  const outcomes = runs.flatMap(({ report }) => report?.outcomes ?? []);
  const ids = (kept: typeof outcomes) => new Set(kept.flatMap(({ id }) => enclosingIds(id)));
  const [seen, failed] = [ids(outcomes), ids(outcomes.filter(isFailure))];
  const passed = ids(outcomes.filter(({ status }) => status === "passed"));
  const skipped = new Set(
    outcomes.filter(({ status }) => status === "skipped").map(({ id }) => id),
  );
  /** The tests that an id stands for: those that ripple knows in it, else itself. */
  const testsIn = (id: string) => {
    const inside = testIdsIn(graph, fileOf(id)).filter((test) => enclosingIds(test).includes(id));
    return inside.length > 0 ? inside : [id];
  };
  const wasRun = (id: string) => seen.has(id) && testsIn(id).every((test) => seen.has(test));
  const isGone = (id: string) =>
    !seen.has(id) && (!graph.index.has(fileOf(id)) || wasRun(fileOf(id)));
  const failedTests = outcomes.filter(isFailure).map(({ id }) => id);
  const entry = {
    command: answer.command || "ripple check --affected",
    status: answer.passed === null ? "skipped" : answer.passed ? "passed" : "failed",
    source: "executed",
    note: answer.summary,
    exitCode: answer.exit_code,
    runners: [...new Set(runs.map(({ job }) => job.project.runner))],
    failedTests: failedTests.length > 0 ? failedTests : undefined,
    neverStarted: runs.some(({ startError }) => startError) || undefined,
    clearedTests: failingTests(intent.verificationEvidence)
      .filter((id) => (passed.has(id) && !failed.has(id)) || isGone(id)),
  } as const;
  if (answer.passed === false) return entry;

  const needed = await testsSince(context, start);
  const isWholeSuite = isOwnCommand && runs.length > 0 &&
    runs.every(({ job, report }) => report && job.targets.length === 0);
  const common = {
    ...entry,
    unreached: needed.unreached.slice(0, MAX_UNREACHED),
    // A wrapper that left no report proves no test, but it did pass.
    isVouchedFor: (runs.some(({ report }) => !report) && isOwnCommand) || undefined,
  };
  if (needed.tests.length === 0) {
    // Where ripple knows no test at all, only the project's own suite can speak.
    if (needed.total === 0 && isWholeSuite && passed.size > 0) {
      return { ...common, coversChange: true };
    }
    return { ...common, reachesNoTest: needed.total > 0 || runs.length === 0 || undefined };
  }

  const tests = needed.tests.flatMap(testsIn);
  const planned = new Set(intent.verificationTargets);
  const isPlanned = (id: string) => enclosingIds(id).some((one) => planned.has(one));
  // Most suites skip some tests for good. Those may stay skipped where the nearest ones passed.
  const mayPassOver = needed.all || tests.some((id) => isPlanned(id) && passed.has(id));
  const isExcused = (id: string) =>
    mayPassOver && !isPlanned(id) &&
    (seen.has(id) || enclosingIds(id).some((one) => skipped.has(one)) ||
      (needed.all && isWholeSuite && !result.deferred?.has(fileOf(id))));
  const missing = tests.filter((id) => !passed.has(id) && !isExcused(id));
  const notRun = missing.filter((id) => isOwnCommand && wasAskedFor(result, id));
  return {
    ...common,
    coversChange: missing.length === 0 && passed.size > 0,
    missingTests: missing.length > 0 && missing.length <= MAX_MISSING ? missing : undefined,
    notRun: notRun.length > 0 ? notRun.slice(0, MAX_MISSING) : undefined,
  };
}

const MAX_UNREACHED = 5;
const MAX_MISSING = 200;

function wasAskedFor({ runs, answer, deferred }: CheckResult, id: string): boolean {
  const ids = enclosingIds(id);
  return deferred?.has(fileOf(id)) || answer.not_run?.some(({ test }) => ids.includes(test)) ||
    runs.some(({ job: { targets, project } }) =>
      targets.length === 0
        ? isWithin(project.folder, fileOf(id))
        : targets.some((target) =>
          target.isFolder ? isWithin(target.path, fileOf(id)) : ids.includes(idOf(target))
        )
    );
}
