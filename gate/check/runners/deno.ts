/**
 * `deno test`, whose one machine-readable report is JUnit XML.
 * @module
 */

import { join } from "node:path";
import { tasksAt } from "./scripts/package.ts";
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

const DENO: RunnerPattern = {
  programs: ["deno"],
  subcommand: () => ["test"],
  valued: /^(-c|--(config|import-map|preload|cert|lock))$/,
  unwanted:
    /^(-r|--(watch.*|junit-path|reporter|cached-only|reload|fail-fast|filter|permit-no-files))$/,
};

export const deno: Runner = {
  pattern: DENO,

  prepare(job) {
    // The `test` task holds the permissions that the tests need.
    const tasks = tasksAt(job.root, job.project.folder);
    const script = Object.values({ test: "", ...tasks.scripts }).find((line) =>
      /\bdeno test\b/.test(line)
    );
    const source = job.project.script ? undefined : { pkg: tasks, script };
    const pattern = titlePattern(job, "outermost");
    const options = [
      ...job.project.command ? [] : ["--cached-only"],
      `--junit-path=${join(job.scratch, "report.xml")}`,
      ...job.selected ? ["--permit-no-files"] : [],
      ...job.failFast ? ["--fail-fast"] : [],
    ];
    const filter = pattern && `--filter=/${pattern}/`;
    return scriptLaunches(job, { pattern: DENO, options, filter, source });
  },

  read(job) {
    const xml = readIfWritten(join(job.scratch, "report.xml"));
    return xml ? reportOf(job, outcomesOf(job, xml)) : undefined;
  },
};

function outcomesOf(job: Job, xml: string): Outcome[] {
  const fileOfTest = new Map<string, string>();
  const cases = xml.matchAll(/<testcase ([^>]*?)(?:\/>|>(.*?)<\/testcase>)/gs);
  return [...cases].map(([, attributes, body = ""]): Outcome => {
    const name = attribute(attributes, "name");
    // A step is named `test > step`, and filed under the library that declared it.
    const parent = [...name.matchAll(/ > /g)].map(({ index }) => name.slice(0, index))
      .findLast((test) => fileOfTest.has(test));
    const file = parent ? fileOfTest.get(parent)! : attribute(attributes, "classname");
    if (!parent) fileOfTest.set(name, file);
    const titles = parent ? [parent, ...name.slice(parent.length + 3).split(" > ")] : [name];
    const id = titledId(job, file, titles);
    return { id, ...endingOf(body) };
  });
}
