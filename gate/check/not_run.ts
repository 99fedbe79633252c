/**
 * The ledger behind "passed": each test that was asked for has an outcome of its own, or is listed
 * with the reason why it has none.
 * @module
 */

import { isWithin } from "@ripple/analysis/internal/paths";
import type { Run } from "./job.ts";
import { enclosingIds, fileOf } from "./projects/targets.ts";
import type { Outcome } from "./runners/runner.ts";

/** A selected test that neither passed nor failed. */
export interface NotRun {
  readonly test: string;
  readonly reason: string;
}

/** What is left of `wanted`, which holds ids of tests, suites and files. `reasons` is by file. */
export function notRun(
  wanted: readonly string[],
  outcomes: readonly Outcome[],
  runs: readonly Run[],
  reasons: ReadonlyMap<string, string>,
): NotRun[] {
  const within = new Map<string, Outcome[]>();
  for (const outcome of outcomes) {
    for (const id of enclosingIds(outcome.id)) {
      within.get(id)?.push(outcome) ?? within.set(id, [outcome]);
    }
  }
  const left = new Map<string, string>();
  for (const test of wanted) {
    const own = within.get(test);
    for (const { id, status, message } of own ?? []) {
      if (status === "skipped") left.set(id, message ? `skipped: ${message}` : "skipped");
    }
    if (own) continue;
    const around = enclosingIds(test).flatMap((id) =>
      within.get(id)?.find((one) => one.id === id) ?? []
    );
    left.set(test, reasons.get(fileOf(test)) ?? whyNoOutcome(test, around.at(-1), runs));
  }
  return [...left].map(([test, reason]) => ({ test, reason }));
}

function whyNoOutcome(test: string, around: Outcome | undefined, runs: readonly Run[]): string {
  if (around?.status === "skipped") return `skipped with all of ${around.id}`;
  if (around) return `${around.id} failed before it`;
  const path = fileOf(test);
  const run = runs.findLast(({ job: { targets, project } }) =>
    targets.length > 0
      ? targets.some((target) => isWithin(target.path, path))
      : isWithin(project.folder, path)
  );
  if (!run) return "no run was started for it";
  if (!run.report) return "the command left no report of its tests";
  if (run.report.running?.includes(test)) return "it began, and no result was reported";
  const hasStopped = !run.report.finished || (run.job.failFast && run.exitCode !== 0);
  return hasStopped
    ? "the run stopped before it"
    : `${run.job.project.runner} did not report it: the project's settings may leave it out`;
}
