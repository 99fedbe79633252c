/**
 * What the Python runners share: the interpreters to try, the request that their helpers read, and
 * the events that those write.
 * @module
 */

import { writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { relativePath } from "../../workspace/paths.ts";
import { idOf, type Target } from "../projects/targets.ts";
import shared from "./ripple_run.py" with { type: "text" };
import tracer from "./ripple_trace.py" with { type: "text" };
import {
  type Copy,
  type Job,
  type Launch,
  type Outcome,
  readRecords,
  type Report,
} from "./runner.ts";

/** The user's own command, else `start` under each interpreter that may be the project's. */
export function pythonLaunches(
  { project }: Job,
  start: readonly string[],
  words: readonly string[],
  env: Launch["env"],
): Launch[] {
  if (project.command) return [{ command: [...project.command, ...words], env }];
  return project.interpreters.map(({ command, env: own, probe, pytest }) => {
    // As in an activated environment, the tests find the programs that it installed.
    const PATH = [dirname(command[0]), project.env.PATH ?? Deno.env.get("PATH")].join(delimiter);
    return {
      command: [...project.runner === "pytest" && pytest || [...command, ...start], ...words],
      probe,
      env: { ...isAbsolute(command[0]) && { PATH }, ...own, ...env },
    };
  });
}

/** Writes the request, in which `filter` lists the tests to keep, and makes the helpers importable. */
export function installHelpers(job: Job, filter: readonly Target[], more = {}): Launch["env"] {
  const { root, scratch, selected, trace, project } = job;
  const names = Object.fromEntries(
    [...Map.groupBy(filter, (target) => target.path)]
      .filter(([, inFile]) => inFile.every((target) => target.name))
      .map(([path, inFile]) => [join(root, path), inFile.map((target) => target.name)]),
  );
  const packages = Object.fromEntries(
    project.packages.map((
      { name, folder, isOwn },
    ) => [name, { folder: join(root, folder), isOwn }]),
  );
  const partial = job.targets.length > 0;
  const request = { root, names, selected, trace, partial, packages, ...more };
  writeFileSync(join(scratch, "request.json"), JSON.stringify(request));
  writeFileSync(join(scratch, "ripple_run.py"), shared);
  if (trace) writeFileSync(join(scratch, "ripple_trace.py"), tracer);
  const inherited = project.env.PYTHONPATH ?? Deno.env.get("PYTHONPATH");
  return { PYTHONPATH: [scratch, inherited].filter(Boolean).join(delimiter) };
}

/** The report that a helper's events add up to. */
export function readEvents(job: Job): Report | undefined {
  const events = readRecords<HelperEvent>(join(job.scratch, "report.jsonl"));
  if (!events?.some(({ event }) => event === "begin")) return undefined;
  // A test with several failed subtests is one failed test.
  const outcomes = new Map<string, Outcome>();
  const unmatched = new Map<string, Target>();
  const running = new Set<string>();
  const copies = new Map<string, Copy>();
  const notes = new Set<string>();
  let rootdir = job.root;
  let unfinished = 0; // A wrapper may start the runner more than once.
  const testId = ({ id }: { id: string }) => testIdOf(job.root, rootdir, id);
  for (const event of events) {
    switch (event.event) {
      case "begin":
        rootdir = event.root;
        unfinished++;
        break;
      case "end":
        unfinished--;
        break;
      case "unmatched":
        for (const name of event.names) {
          const target = { path: relativePath(job.root, event.file), name, isFolder: false };
          unmatched.set(idOf(target), target);
        }
        break;
      case "start":
        running.add(testId(event));
        break;
      case "rerun":
        outcomes.delete(`failed ${testId(event)}`);
        break;
      case "result": {
        const { status, message } = event;
        const id = testId(event);
        running.delete(id);
        if (!outcomes.has(`${status} ${id}`)) {
          outcomes.set(`${status} ${id}`, { id, status, message });
        }
        break;
      }
      case "copy":
        copies.set(event.own, { path: relativePath(job.root, event.own), loaded: event.copy });
        break;
      case "redirected":
        notes.add(
          `Tested ${relativePath(job.root, event.own)} of this work tree, though the ` +
            `environment would have loaded ${event.copy}`,
        );
    }
  }
  const isOverruled = ({ id, status }: Outcome) =>
    status === "passed" && outcomes.has(`failed ${id}`);
  return {
    outcomes: [...outcomes.values()].filter((outcome) => !isOverruled(outcome)),
    finished: unfinished === 0,
    unmatched: [...unmatched.values()],
    running: [...running],
    copies: [...copies.values()],
    notes: [...notes],
  };
}

/** A node id counts from the runner's root folder, and a test id from the repository's. */
export function testIdOf(root: string, rootdir: string, nodeId: string): string {
  const [file, ...names] = nodeId.split("::");
  return [relativePath(root, resolve(rootdir, file)) || ".", ...names].join("::");
}

type HelperEvent =
  | { event: "begin"; root: string }
  | { event: "end" }
  | { event: "unmatched"; file: string; names: string[] }
  | { event: "start" | "rerun"; id: string }
  | { event: "copy" | "redirected"; own: string; copy: string }
  | ({ event: "result" } & Outcome);
