/**
 * `node --test`, with a reporter of ripple's own.
 * @module
 */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import reporter from "./ripple_node.mjs" with { type: "text" };
import { readRecords, type Runner, type RunnerPattern } from "./runner.ts";
import { scriptLaunches } from "./script.ts";
import { outcomeOf, reportOf, type TitledResult, titlePattern } from "./titles.ts";

const NODE: RunnerPattern = {
  programs: ["node", "tsx"],
  subcommand: () => ["--test"],
  valued:
    /^(-r|--(require|import|(experimental-)?loader|env-file|tsconfig|test-(reporter.*|shard|global-setup|coverage-\w+clude)))$/,
  unwanted: /^--(watch.*|test-reporter.*)$/,
  optionsFirst: true,
};

/** It has no way to stop at the first failure. */
export const node: Runner = {
  pattern: NODE,

  prepare(job) {
    const reporterFile = join(job.scratch, "reporter.mjs");
    writeFileSync(reporterFile, reporter);
    // Node 20 skips the tests inside a suite whose title alone matches.
    const pattern = job.selected ? undefined : titlePattern(job, "innermost");
    const options = [
      `--test-reporter=${pathToFileURL(reporterFile)}`,
      `--test-reporter-destination=${join(job.scratch, "report.jsonl")}`,
    ];
    const filter = pattern && `--test-name-pattern=${pattern}`;
    const literal = scriptLaunches(job, { pattern: NODE, options, filter });
    if (!job.targets.some(({ path }) => path.search(GLOB_CHARACTER) >= 0)) return literal;
    // Since Node 21 each file is a glob, so `app/[id]` must be escaped. Node 20 then finds no file.
    const fileWord = (path: string) => path.replace(GLOB_CHARACTER, "[$&]");
    const escaped = scriptLaunches(job, { pattern: NODE, options, filter, fileWord });
    return [
      ...escaped.map((launch) => ({ ...launch, unavailable: /^Could not find '/ })),
      ...literal,
    ];
  },

  read(job) {
    const results = readRecords<TitledResult>(join(job.scratch, "report.jsonl"));
    return results && reportOf(job, results.map((result) => outcomeOf(job, result)));
  },
};

const GLOB_CHARACTER = /[[*?(]/g;
