/**
 * Starts one runner and says what came of it. A run passes only where it shows a test that passed:
 * an exit status of 0 is not enough, since a runner also gives it for having found nothing.
 * @module
 */

import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { join as shellJoin } from "shlex";
import { exists } from "../workspace/paths.ts";
import type { Launcher, RunResult } from "../workspace/launcher.ts";
import { needsInterpreter, type RunnerName } from "./projects/settings.ts";
import { bun } from "./runners/bun.ts";
import { deno } from "./runners/deno.ts";
import { jest, vitest } from "./runners/jest.ts";
import { mocha } from "./runners/mocha.ts";
import { node } from "./runners/node.ts";
import { pytest } from "./runners/pytest.ts";
import type { Job, Launch, Report, Runner, RunnerPattern } from "./runners/runner.ts";
import { nodeTracing } from "./runners/traces.ts";
import { django, unittest } from "./runners/unittest.ts";
import { wholeScript } from "./runners/whole_script.ts";

/** One finished job. */
export interface Run extends RunResult {
  readonly job: Job;
  readonly launch: Launch;
  /** As it could be typed in the project's folder. */
  readonly command: string;
  readonly report: Report | undefined;
  /** The script that it was, where it was a build before the tests. */
  readonly build?: string;
  /** The last lines that it printed. */
  readonly output: readonly string[];
}

/** Runs a job to its end, or to the timeout. */
export function runJob(job: Job, launcher: Launcher, timeoutMs: number): Promise<Run> {
  return runFirst(job, RUNNERS[job.project.runner].prepare(job), launcher, timeoutMs);
}

/** How a package's script starts this runner. Undefined for Python's. */
export function patternOf(runner: RunnerName): RunnerPattern | undefined {
  return RUNNERS[runner].pattern;
}

/** Runs the first of the launches that can be started. */
export async function runFirst(
  job: Job,
  launches: readonly Launch[],
  launcher: Launcher,
  timeoutMs: number,
): Promise<Run> {
  for (const launch of launches.slice(0, -1)) {
    if (launch.probe) {
      const asked = { command: launch.probe, env: launch.env };
      const { exitCode } = await start(job, asked, launcher, timeoutMs);
      rmSync(join(job.scratch, "output.txt"), { force: true });
      if (exitCode !== 0) continue;
    }
    const run = await start(job, launch, launcher, timeoutMs);
    const isUnavailable = !run.report?.outcomes.length &&
      run.output.some((line) => launch.unavailable?.test(line));
    if (!run.startError && !missingRunner(run) && !isUnavailable) return run;
    rmSync(join(job.scratch, "output.txt"), { force: true });
  }
  return await start(job, launches.at(-1)!, launcher, timeoutMs);
}

/** The line which says that Python has no such runner, where that is why nothing ran. */
export function missingRunner({ report, output }: Run): string | undefined {
  return report ? undefined : output.findLast((line) => NOT_INSTALLED.test(line));
}

/** How pdm ends where it was kept from making an environment. */
const NO_PDM_ENVIRONMENT = /\[KeyError\]: 'none'/;

const NOT_INSTALLED = /No module named '?(pytest|django)'?$/;

async function start(
  job: Job,
  launch: Launch,
  launcher: Launcher,
  timeoutMs: number,
): Promise<Run> {
  const runner = RUNNERS[job.project.runner];
  const { command, env } = launch;
  const cwd = join(job.root, launch.folder ?? job.project.folder);
  const outputFile = join(job.scratch, "output.txt");
  const [program, ...rest] = command;
  const result = await launcher.run({
    command: [/^(?![/\\]|\w:).*[/\\]/.test(program) ? join(cwd, program) : program, ...rest],
    cwd,
    env: { NO_COLOR: "1", ...job.project.env, ...env, ...nodeTracing(job, env) },
    outputFile,
    timeoutMs,
  });
  const output = exists(outputFile)
    ? lastLines(outputFile).filter((line) => !TRAILER.test(line))
    : [];
  return { ...result, job, launch, command: shown(job, launch), report: runner.read(job), output };
}

function shown({ scratch }: Job, { command, shown = command }: Launch): string {
  const typed = (words: readonly string[]) =>
    shellJoin(words.filter((word) => !word.includes(basename(scratch))));
  if (!("line" in shown)) return typed(shown);
  return shown.line.replace(/ *"\$@" */, () => ` ${typed(shown.words)} `).trim();
}

/** Why a run counts as failed, where no failed test shows it. */
export function problemOf(run: Run): string | undefined {
  const { job: { project }, report, output, exitCode } = run;
  const settings = "under [check] in .ripple/config.toml";
  if (run.build) return `${run.build} ${run.timedOut ? "timed out" : "failed"}, so no test ran`;
  const notFound = exitCode === NOT_FOUND && !report
    ? output.findLast((line) => /not found/.test(line))
    : undefined;
  if (notFound) {
    const cause = notFound.replace(/^.*: (?=[^:]+: [^:]+$)/, "");
    return `${project.runner} did not start (${cause}); install it, or set "command" ${settings}`;
  }
  if (run.startError) {
    const [program] = run.launch.command;
    const name = /^(?:uv|poetry|pdm)$/.test(program) ? program : project.runner;
    return `${name} did not start (${run.startError}); install it, or set "command" ${settings}`;
  }
  if (run.timedOut) return `timed out${during(report)}`;
  if (!report && output.some((line) => NO_PDM_ENVIRONMENT.test(line))) {
    return "pdm has no environment that suits the project; run `pdm install`";
  }
  const missing = missingRunner(run);
  if (missing) {
    return `${project.runner} is not installed (${missing}); install it, or set "python" ${settings}`;
  }
  if (report?.outcomes.some(({ status }) => status === "failed" || status === "error")) {
    return undefined;
  }
  if (report && !report.finished) return `${project.runner} ended early${during(report)}`;
  if (foundNothing(run)) return NO_TESTS;
  if (exitCode === null) return `${project.runner} was ended by a signal`;
  if (exitCode !== 0) {
    const subject = project.script && !project.command ? "the test script" : project.runner;
    return `${subject} exited with status ${exitCode}: ${causeIn(output)}`;
  }
  // A wrapper may run the tests where no reporter reaches, as in a container.
  return report || project.command || run.launch.mayNotReport
    ? undefined
    : `${project.runner} left no report`;
}

/** What is said of a run that found nothing to run. */
export const NO_TESTS = "no tests ran";

const RUNNERS: Record<RunnerName, Runner> = {
  pytest,
  django,
  unittest,
  vitest,
  jest,
  mocha,
  node,
  deno,
  bun,
  script: wholeScript,
};

/** A log can be of any size, and only its end is of use. */
const TAIL_BYTES = 32_768;

/** What Yarn 1 and Nx print last, whatever the script did. It would hide the script's own last line. */
const TRAILER =
  /^(?:info Visit https:\/\/yarnpkg|error Command failed with exit code|Done in [\d.]+s\.$|Hint: run the command with --verbose| +(?:Run duration|Cache|Critical path|Recoverable time): )/;

/** A shell's status for a program that is not there. */
const NOT_FOUND = 127;

/** The status of pytest, and of `unittest` since Python 3.12. */
const PYTHON_NO_TESTS = 5;

function foundNothing({ job, report, exitCode, output }: Run): boolean {
  if (report?.outcomes.length) return false;
  if (needsInterpreter(job.project.runner) && exitCode === PYTHON_NO_TESTS) return true;
  if (exitCode === 0 && (report || /\bno tests ran\b/.test(output.at(-1) ?? ""))) return true;
  // Where the runner let that pass, it is a later step of the script that failed.
  return output.some((line) =>
    /^(error: )?No test(s| files| modules) found(?!, exiting with code 0)/i.test(line)
  );
}

/** Python names its error after the traceback, and other programs before the stack. */
function causeIn(output: readonly string[]): string {
  const frame = output.findLastIndex((line) => /^\s+File ".*", line \d+/.test(line));
  const cause = frame >= 0
    ? output.slice(frame).find((line) => /^\S/.test(line))
    : output.find((line) => /(Error|^ERROR|^error)( \[\w+\])?: /.test(line));
  return cause?.trim() ?? output.at(-1) ?? "no output";
}

function during(report: Report | undefined): string {
  return report?.running?.length ? ` in ${report.running.join(", ")}` : "";
}

/** The end of a log, without blank lines or colours. */
export function lastLines(path: string): string[] {
  const file = openSync(path, "r");
  try {
    const start = Math.max(0, fstatSync(file).size - TAIL_BYTES);
    const bytes = new Uint8Array(TAIL_BYTES);
    const text = new TextDecoder().decode(
      bytes.subarray(0, readSync(file, bytes, 0, TAIL_BYTES, start)),
    );
    return stripVTControlCharacters(text).split(/[\r\n]+/).map((line) => line.trimEnd())
      .filter(Boolean);
  } finally {
    closeSync(file);
  }
}
