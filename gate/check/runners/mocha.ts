/**
 * mocha, with a reporter of ripple's own.
 * @module
 */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesOf } from "../projects/targets.ts";
import reporter from "./ripple_mocha.cjs" with { type: "text" };
import { readRecords, type Runner, type RunnerPattern } from "./runner.ts";
import { scriptLaunches } from "./script.ts";
import { outcomeOf, reportOf, type TitledResult, titlePattern } from "./titles.ts";

const MOCHA: RunnerPattern = {
  programs: ["mocha", "_mocha", "ts-mocha"],
  valued:
    /^(-[rpR]|--(require|import|loader|config|package|spec|file|ignore|exclude|project|reporter))$/,
  unwanted: /^(-[wRO]|--(watch.*|reporter.*))$/,
  // The reporter keeps the wanted tests.
  loadsEveryFile: true,
};

export const mocha: Runner = {
  pattern: MOCHA,

  prepare(job) {
    const reporterFile = join(job.scratch, "reporter.cjs");
    const files = filesOf(job.targets).map((path) => join(job.root, path));
    writeFileSync(reporterFile, reporter);
    writeFileSync(join(job.scratch, "files.json"), JSON.stringify(files));
    const pattern = titlePattern(job, "joined");
    const options = [
      `--reporter=${reporterFile}`,
      ...job.failFast ? ["--bail"] : [],
    ];
    return scriptLaunches(job, { pattern: MOCHA, options, filter: pattern && `--grep=${pattern}` });
  },

  read(job) {
    const [results] = readRecords<TitledResult[]>(join(job.scratch, "report.json")) ?? [];
    return results && reportOf(job, results.map((result) => outcomeOf(job, result)));
  },
};
