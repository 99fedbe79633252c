/**
 * The short answer that `check` gives for any number of runs: never the whole log.
 * @module
 */

import { stripVTControlCharacters } from "node:util";
import { clip, truncationMark } from "@ripple/analysis/internal/text";
import { NO_TESTS, problemOf, type Run } from "./job.ts";
import type { NotRun } from "./not_run.ts";
import { idOf } from "./projects/targets.ts";
import type { Outcome } from "./runners/runner.ts";

/** What `check` answers. */
export interface CheckAnswer {
  /**
   * True where a test passed and none failed. It speaks of no test in `not_run`: a suite that always
   * skips some passes too. Null where nothing passed and nothing failed.
   */
  readonly passed: boolean | null;
  /** One line, such as `1 failed, 4 passed in 0.31s`. */
  readonly summary: string;
  /** The first failures, each as `FAILED id - message` or `ERROR id - message`. */
  readonly failures: readonly string[];
  /** The first status that was not 0. Null where no runner ran to its end. */
  readonly exit_code: number | null;
  readonly timed_out: boolean;
  /** What was run, without the options that only direct the report. */
  readonly command: string;
  /** The work tree that was tested. */
  readonly root: string;
  /** How many more failures there were. */
  readonly omitted_failures?: number;
  /** The first of the selected tests that neither passed nor failed, each with the reason. */
  readonly not_run?: readonly NotRun[];
  /** How many more of those there were. */
  readonly omitted_not_run?: number;
  /** The end of the log, where no failed test explains a failure. */
  readonly output?: readonly string[];
  /** With `affected`: how many of how many tests were chosen, and why all, if all. */
  readonly selection?: {
    readonly selected: number;
    readonly total: number;
    readonly all: boolean;
    readonly reason?: string;
    readonly traced: boolean;
    readonly stale_trace?: string;
    readonly wide?: string;
    /** The first of the changed symbols that no test reaches. */
    readonly unreached: readonly string[];
  };
  /** With `affected`: the type checkers that ran to their end. */
  readonly type_checkers?: readonly string[];
  /** The first of the errors that the change added. Absent where no checker ran. */
  readonly type_errors?: readonly { file: string; line: number; message: string }[];
  /** How many more there were. */
  readonly omitted_type_errors?: number;
  /** What else the reader should know. */
  readonly notes?: readonly string[];
}

/** Sums up the runs of one check. */
export function answerOf(root: string, runs: readonly Run[], seconds: number): CheckAnswer {
  const outcomes = outcomesOf(runs);
  const troubled = runs.flatMap((run) => {
    const problem = problemOf(run);
    // The project's own markers may deselect a test that ripple chose, which is not an error.
    const isExcused = problem === NO_TESTS && run.job.selected;
    return problem && !isExcused ? [{ run, problem }] : [];
  });
  const problems = troubled.map(({ run: { job: { project } }, problem }) =>
    runs.length > 1 ? `${project.folder || "."}: ${problem}` : problem
  );
  const failures = outcomes.filter(isFailure).map(failureLine);
  const ranOne = outcomes.some(({ status }) => status === "passed") ||
    runs.some((run) => !run.report && !problemOf(run));
  const hasFailed = failures.length > 0 || problems.length > 0;
  const isUnasked = runs.every((run) => run.job.selected);
  const summary = [...problems, ...hasFailed || ranOne ? [] : [NO_TESTS], tally(runs, seconds)];
  const output = troubled[0]?.run.output.slice(-MAX_OUTPUT_LINES) ?? [];
  return {
    passed: hasFailed ? false : ranOne ? true : isUnasked ? null : false,
    summary: cut(summary.filter(Boolean).join("; ")),
    failures: failures.slice(0, MAX_FAILURES).map(cut),
    exit_code: (runs.find((run) => run.exitCode !== 0) ?? runs[0])?.exitCode ?? null,
    timed_out: runs.some((run) => run.timedOut),
    command: runs.slice(0, MAX_COMMANDS).map(commandLine).join("; "),
    root,
    ...failures.length > MAX_FAILURES && { omitted_failures: failures.length - MAX_FAILURES },
    ...output.length > 0 && { output: output.map(cut) },
  };
}

/** How each test ended. A test that was asked for by name, and is not there, is an error. */
export function outcomesOf(runs: readonly Run[]): Outcome[] {
  const all = runs.flatMap(({ job, report }) => [
    ...report?.outcomes ?? [],
    ...(job.selected ? [] : report?.unmatched ?? [])
      .filter((target) => !target.isFolder)
      .map((target): Outcome => ({ id: idOf(target), status: "error", message: "no such test" })),
  ]);
  // A file that was run again as a whole has the last word on its tests, unless one had failed.
  const again = new Set(
    runs.filter(({ job }) => job.isRepeat).flatMap(({ report }) => report?.outcomes ?? []),
  );
  const repeated = new Set([...again].map(({ id }) => id));
  const failed = new Set(
    all.filter((one) => isFailure(one) && !again.has(one)).map(({ id }) => id),
  );
  return all.filter((one) =>
    again.has(one) ? !failed.has(one.id) : isFailure(one) || !repeated.has(one.id)
  );
}

/** The answer, with what keeps it from being a plain pass. Any `problems` make it a failure. */
export function qualified(
  answer: CheckAnswer,
  left: readonly NotRun[],
  problems: readonly string[],
): CheckAnswer {
  const absent = left.filter(({ reason }) => !reason.startsWith("skipped")).length;
  const summary = [...problems, answer.summary, absent > 0 && `${absent} not run`];
  return {
    ...answer,
    passed: problems.length > 0 ? false : answer.passed,
    summary: summary.filter(Boolean).join("; "),
    ...left.length > 0 &&
      {
        not_run: left.slice(0, MAX_NOT_RUN).map(({ test, reason }) => ({
          test,
          reason: cut(reason),
        })),
      },
    ...left.length > MAX_NOT_RUN && { omitted_not_run: left.length - MAX_NOT_RUN },
  };
}

/** Whether this outcome fails its run. */
export function isFailure({ status }: Outcome): boolean {
  return status === "failed" || status === "error";
}

/** Cuts a line to what a reader on a budget can afford, and says how much is gone. */
export function cut(line: string): string {
  if (line.length <= MAX_LINE) return line;
  const kept = clip(line, MAX_LINE - ` ${truncationMark(line.length)}`.length);
  return `${kept} ${truncationMark(line.length - kept.length)}`;
}

const MAX_LINE = 240;
const MAX_NOT_RUN = 20;
const MAX_FAILURES = 10;
const MAX_OUTPUT_LINES = 15;
const MAX_COMMANDS = 10;

function failureLine({ id, status, message = "" }: Outcome): string {
  const text = stripVTControlCharacters(message).split(/\n\s+at /)[0].replace(/\s+/g, " ").trim();
  return `${status.toUpperCase()} ${id}${text && ` - ${text}`}`;
}

/** The counts, as pytest words them; for a wrapper that left no report, its own last line. */
function tally(runs: readonly Run[], seconds: number): string {
  const byStatus = Map.groupBy(outcomesOf(runs), (outcome) => outcome.status);
  const counts = (["failed", "passed", "skipped", "error"] as const).flatMap((status) => {
    const count = byStatus.get(status)?.length;
    return count ? [`${count} ${status === "error" && count > 1 ? "errors" : status}`] : [];
  });
  const unreported = runs.filter((run) => !run.report && !problemOf(run))
    .map((run) => run.output.at(-1) ?? "exited with status 0");
  const counted = counts.length > 0 ? [`${counts.join(", ")} in ${seconds.toFixed(2)}s`] : [];
  return [...counted, ...unreported].join("; ");
}

function commandLine({ job: { project, root }, command }: Run): string {
  const line = project.folder ? command : command.replace(`${root}/`, "");
  return cut(project.folder ? `(cd ${project.folder} && ${line})` : line);
}
