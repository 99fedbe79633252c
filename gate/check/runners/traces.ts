/**
 * Installs the tracer for Node's runners, and reads what the tracers wrote.
 * @module
 */

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "@ripple/analysis/internal/paths";
import type { Ended, RawTrace, ScriptTrace } from "@ripple/analysis/internal/select";
import { relativePath } from "../../workspace/paths.ts";
import { needsInterpreter } from "../projects/settings.ts";
import { idOf } from "../projects/targets.ts";
import { testIdOf } from "./python.ts";
import tracer from "./ripple_trace.cjs" with { type: "text" };
import { type Job, type Launch, readRecords, type Report } from "./runner.ts";

/** What to add to a job's variables so that Node loads the tracer. */
export function nodeTracing(job: Job, env: Launch["env"]): Launch["env"] {
  // A user's own command may pass its variables into a container, where the tracer's file is not.
  if (!job.trace || job.project.command || !/^(vitest|jest|node)$/.test(job.project.runner)) {
    return {};
  }
  const file = join(job.scratch, "ripple_trace.cjs");
  writeFileSync(file, tracer);
  const own = env.NODE_OPTIONS ?? job.project.env.NODE_OPTIONS ?? Deno.env.get("NODE_OPTIONS");
  return { NODE_OPTIONS: `${own ?? ""} --require ${JSON.stringify(file)}`.trim() };
}

/** What Python's tracer wrote for a job: one trace for each process. */
export function pythonTraces(job: Job): RawTrace[] {
  if (!needsInterpreter(job.project.runner)) return [];
  // pytest collects only the named case of such a test, so its other cases would seem not to exist.
  const partial = job.targets.filter(({ name }) => name.includes("["))
    .map(({ path, name }) => idOf({ path, name: name.slice(0, name.indexOf("[") + 1) }));
  return written<RawTrace & { rootdir: string }>(job).map((raw) => {
    const tests = Object.entries(raw.tests)
      .map(([id, ran]) => [testIdOf(job.root, raw.rootdir, id), ran] as const)
      .filter(([id]) => !partial.some((start) => id.startsWith(start)));
    return { ...raw, tests: Object.fromEntries(tests) };
  });
}

/** The Python tests of the files that ran whole. After a failure the runner may have left some out. */
export function endedInWholeFiles(job: Job, report: Report | undefined): Ended[] {
  if (!needsInterpreter(job.project.runner) || !report?.finished) return [];
  if (report.outcomes.some(({ status }) => status === "failed" || status === "error")) return [];
  const isWhole = (file: string) =>
    job.targets.length === 0 ||
    job.targets.some(({ path, name }) => !name && isWithin(path, file));
  return report.outcomes.filter(({ id }) => isWhole(id.split("::", 1)[0]))
    .map(({ id, status }) => ({ id, hasPassed: status === "passed" }));
}

/** What Node's tracer wrote, for the files of which every test ran and passed. */
export function scriptTraces(job: Job, report: Report | undefined): ScriptTrace[] {
  if (needsInterpreter(job.project.runner) || !report) return [];
  const byFile = Map.groupBy(report.outcomes, ({ id }) => id.split("::")[0]);
  const isWhole = (test: string) =>
    byFile.get(test)?.every(({ status }) => status === "passed") &&
    !job.targets.some(({ path, name }) => path === test && name);
  type Scripts = ScriptTrace["scripts"];
  type Written = { files: string[]; scripts: Scripts | null; own?: Scripts };
  const traces = written<Written>(job).flatMap(({ files, scripts, own }) =>
    files.map((file) => ({ test: relativePath(job.root, file), scripts, own }))
  );
  // A file runs more than once where several projects of the runner hold it.
  const unknown = new Set(traces.filter(({ scripts }) => !scripts).map(({ test }) => test));
  const fromRoot = (scripts: Scripts) =>
    Object.fromEntries(
      Object.entries(scripts).map(([path, names]) => [relativePath(job.root, path), names]),
    );
  return traces.filter(({ test }) => !unknown.has(test) && isWhole(test))
    .map(({ test, scripts, own }) => ({
      test,
      scripts: fromRoot(scripts!),
      own: own && fromRoot(own),
    }));
}

function written<Trace>({ scratch }: Job): Trace[] {
  return readdirSync(scratch).filter((name) => /^trace-[\d-]+\.json$/.test(name))
    .flatMap((name) => readRecords<Trace>(join(scratch, name)) ?? []);
}
