/**
 * jest and vitest, which write the same JSON report.
 * @module
 */

import { writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import reporter from "./ripple_jest.cjs" with { type: "text" };
import {
  type Job,
  type Outcome,
  readRecords,
  type Report,
  type Runner,
  type RunnerPattern,
} from "./runner.ts";
import { scriptLaunches } from "./script.ts";
import { reportOf, titledId, titlePattern } from "./titles.ts";

const JEST: RunnerPattern = {
  programs: ["jest", "react-scripts", "craco"],
  subcommand: (program) => program === "jest" ? [] : ["test"],
  valued:
    /^(-c|--(config|rootDir|env|testEnvironment|global[ST]\w+|shard|\w+Directory|outputFile))$/,
  listed:
    /^--(setupFiles\w*|test(Path\w+|Match|Regex)|\w*[pP]rojects|reporters|roots|coverageReporters)$/,
  unwanted: /^(-[bou]|--(watch\w*|bail|json|outputFile|onlyChanged|update\w+))$/,
};

const VITEST: RunnerPattern = {
  programs: ["vitest"],
  subcommand: () => ["run"],
  valued:
    /^(-[cr]|--(config|root|dir|exclude|project|workspace|shard|outputFile.*|\w+\.(include|exclude|tsconfig)))$/,
  unwanted: /^(-[uw]|--(watch|ui|open|reporter|outputFile.*|changed|update))$/,
};

export const jest: Runner = {
  pattern: JEST,

  prepare(job) {
    const reporterFile = join(job.scratch, "reporter.cjs");
    writeFileSync(reporterFile, reporter);
    const stops = job.failFast
      ? ["--reporters=default", `--reporters=${reporterFile}`]
      : ["--bail=0"];
    const options = [...stops, "--watchAll=false", "--json", ...sharedOptions(job)];
    // A part of the suite cannot reach the coverage that the config asks of the whole.
    if (job.targets.length > 0) options.push("--runTestsByPath", "--coverage=false");
    return scriptLaunches(job, { pattern: JEST, options, filter: filterOf(job) });
  },
  read,
};

export const vitest: Runner = {
  pattern: VITEST,

  prepare(job) {
    const options = ["--watch=false", "--reporter=dot", "--reporter=json", ...sharedOptions(job)];
    if (job.targets.length > 0) options.push("--coverage.enabled=false");
    const { folder, within } = job.project;
    if (within) {
      options.push(
        `--root=${posix.relative(`/${folder}`, `/${within.root}`)}`,
        `--project=${within.name}`,
      );
    }
    return scriptLaunches(job, { pattern: VITEST, options, filter: filterOf(job) });
  },
  read,
};

interface FileResult {
  readonly name: string;
  readonly status: string;
  readonly message?: string;
  readonly assertionResults: readonly {
    readonly ancestorTitles: readonly string[];
    readonly title: string;
    readonly status: string;
    readonly failureMessages?: readonly string[] | null;
  }[];
}

function sharedOptions(job: Job): string[] {
  return [
    `--outputFile=${reportFile(job)}`,
    ...job.failFast ? ["--bail=1"] : [],
    // The script's later steps must still run where its config leaves out the chosen files.
    ...job.selected ? ["--passWithNoTests"] : [],
  ];
}

function filterOf(job: Job): string | undefined {
  const pattern = titlePattern(job, "joined");
  return pattern && `--testNamePattern=${pattern}`;
}

function read(job: Job): Report | undefined {
  const [report] = readRecords<{ testResults: FileResult[] }>(reportFile(job)) ?? [];
  return report && reportOf(job, report.testResults.flatMap((file) => outcomesOf(job, file)));
}

function outcomesOf(job: Job, file: FileResult): Outcome[] {
  const outcomes = file.assertionResults.filter(({ status }) => status !== "todo").map((
    test,
  ): Outcome => ({
    id: titledId(job, file.name, [...test.ancestorTitles.filter(Boolean), test.title]),
    status: test.status === "passed" || test.status === "failed" ? test.status : "skipped",
    message: test.failureMessages?.[0],
  }));
  if (file.status === "failed" && !outcomes.some((outcome) => outcome.status === "failed")) {
    const message = file.message?.replace(/^.*Test suite failed to run/s, "");
    outcomes.push({ id: titledId(job, file.name, []), status: "error", message });
  }
  return outcomes;
}

function reportFile(job: Job): string {
  return join(job.scratch, "report.json");
}
