/**
 * Keeps what the tests of a traced run executed.
 * @module
 */

import {
  observedIn,
  packTrace,
  recordedFiles,
  recordingOf,
  TraceStore,
  unpackTrace,
  withRecording,
  withUnlistedTests,
} from "@ripple/analysis/internal/select";
import type { SelectionContext } from "./affected/affected.ts";
import type { Run } from "./job.ts";
import { endedInWholeFiles, pythonTraces, scriptTraces } from "./runners/traces.ts";

/** What came of keeping a trace. */
export interface Kept {
  readonly note: string;
  /** Whether the user should hear of it even without having asked for a trace. */
  readonly isTrouble?: boolean;
}

/**
 * Notes the files as they are before the tests start, so that an edit made meanwhile counts as a
 * later change. The function that it gives saves the runs' traces.
 */
export async function beginTracing(
  { root, repository, cacheDir }: SelectionContext,
): Promise<(runs: readonly Run[]) => Kept> {
  const graph = await repository.graph();
  const store = new TraceStore(cacheDir, root);
  const files = recordedFiles(graph.index, store.trace()?.[0]);
  return (runs) => {
    const raws = runs.flatMap(({ job }) => pythonTraces(job));
    const scripts = runs.flatMap(({ job, report }) => scriptTraces(job, report));
    // Each tracer sees other things, so what one has not seen says nothing of the other's tests.
    const recordings = [recordingOf(graph, raws, files), recordingOf(graph, [], files, scripts)];
    const [tests, wholeFiles] = recordings.map(({ tests }) => Object.keys(tests).length);
    if (tests + wholeFiles === 0) {
      return { note: "No test was traced: only those that pass, and start no process, are" };
    }
    const ended = runs.flatMap(({ job, report }) => endedInWholeFiles(job, report));
    const trouble = store.save(
      [withUnlistedTests(graph, recordings[0], ended), recordings[1]]
        .reduce(withRecording, store.trace() ?? []),
      observedIn(graph, recordings[0], store.observed()),
    );
    if (trouble) {
      return { note: `The trace could not be kept in ${cacheDir}: ${trouble}`, isTrouble: true };
    }
    const counts = [[tests, "test"], [wholeFiles, "test file"]] as const;
    const parts = counts.flatMap(([count, noun]) =>
      count === 0 ? [] : `${count} ${noun}${count === 1 ? "" : "s"}`
    );
    return { note: `Traced ${parts.join(" and ")}` };
  };
}

/** The text of a trace file: what it held, with what this work tree has recorded. */
export function mergedTraceFile(cacheDir: string, root: string, carried = "") {
  const own = new TraceStore(cacheDir, root).trace() ?? [];
  const old = unpackTrace(carried);
  return { text: packTrace(own.reduceRight(withRecording, old ?? [])), wasRead: old !== undefined };
}
