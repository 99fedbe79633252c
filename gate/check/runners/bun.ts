/**
 * `bun test`, whose one machine-readable report is JUnit XML.
 * @module
 */

import { isAbsolute, join } from "node:path";
import { attribute, endingOf } from "./junit.ts";
import {
  type Job,
  type Outcome,
  readIfWritten,
  type Runner,
  type RunnerPattern,
} from "./runner.ts";
import { scriptLaunches } from "./script.ts";
import { reportOf, titledId, titlePattern } from "./titles.ts";

const BUN: RunnerPattern = {
  programs: ["bun"],
  subcommand: () => ["test"],
  valued: /^(-[rc]|--(preload|env-file|config|reporter.*))$/,
  unwanted: /^(-u|--(watch|hot|reporter.*|update-snapshots|dots))$/,
};

export const bun: Runner = {
  pattern: BUN,

  prepare(job) {
    const pattern = titlePattern(job, "joined");
    return scriptLaunches(job, {
      pattern: BUN,
      options: [
        "--no-install",
        "--reporter=junit",
        `--reporter-outfile=${join(job.scratch, "report.xml")}`,
        ...job.failFast ? ["--bail"] : [],
      ],
      filter: pattern && `--test-name-pattern=${pattern}`,
      // Any other word is a filter, which may match more files or none.
      fileWord: (path) => isAbsolute(path) ? path : `./${path}`,
    });
  },

  read(job) {
    const xml = readIfWritten(join(job.scratch, "report.xml"));
    return xml ? reportOf(job, outcomesOf(job, xml)) : undefined;
  },
};

/** The outermost suite is the file, and each one within it a `describe`. */
function outcomesOf(job: Job, xml: string): Outcome[] {
  const suites: string[] = [];
  const outcomes: Outcome[] = [];
  const tags = /<testsuite ([^>]*)>|<testcase ([^>]*?)(?:\/>|>(.*?)<\/testcase>)|<\/testsuite>/gs;
  for (const [, suite, test, body = ""] of xml.matchAll(tags)) {
    if (suite !== undefined) suites.push(attribute(suite, "name"));
    else if (test === undefined) suites.pop();
    else {
      const [file, ...titles] = suites;
      const id = titledId(job, file, [...titles, attribute(test, "name")]);
      outcomes.push({ id, ...endingOf(body) });
    }
  }
  return outcomes;
}
