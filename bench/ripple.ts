/**
 * Asks ripple through its command line, as a user would, so that a benchmark shares no code with
 * what it measures. Runs the source, or the executable that `RIPPLE_BIN` names.
 * @module
 */

import { join } from "node:path";
import { cachePath, PROJECT_ROOT } from "./cache.ts";
import { type Finished, run, type RunOptions } from "./process.ts";

/** One line of `ripple graph --format jsonl`. */
export type GraphLine =
  & { readonly file: string; readonly line: number }
  & (
    | { type: "symbol"; id: string; kind: string; end_line: number }
    | { type: "call"; caller: string; callee: string; certainty: "exact" | "possible"; via: string }
    | { type: "unresolved"; caller: string; name: string | null; reason: string }
    | { type: "external"; caller: string; name: string | null }
  );

/** The program and the arguments that start ripple. */
export function rippleCommand(): string[] {
  const built = Deno.env.get("RIPPLE_BIN");
  if (built) return [built];
  return [
    Deno.execPath(),
    "task",
    "--quiet",
    "--config",
    join(PROJECT_ROOT, "deno.json"),
    "ripple",
  ];
}

/** Runs one command on a repository. Exit status 1 is an answer ("no"), not a failure. */
export function ripple(
  repository: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<Finished> {
  return run([...rippleCommand(), ...args, "--repo", repository], {
    accept: [0, 1],
    ...options,
    env: { RIPPLE_CACHE_DIR: cachePath("ripple"), ...options.env },
  });
}

/** Every symbol and call site of a repository, from an index made by today's code. */
export function rippleGraph(repository: string): Promise<GraphLine[]> {
  return withEmptyIndex(async (options) => {
    const args = ["graph", "--format", "jsonl"];
    const { stdout } = await ripple(repository, args, { ...options, accept: [0] });
    return stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  });
}

/** Lends options under which ripple starts without an index, and keeps one until `use` ends. */
export async function withEmptyIndex<T>(use: (options: RunOptions) => Promise<T>): Promise<T> {
  const folder = await Deno.makeTempDir({ prefix: "ripple-bench-" });
  try {
    return await use({ env: { RIPPLE_CACHE_DIR: folder } });
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
