/**
 * Lets another thread end this one's work. Deno does not interrupt a Worker that is terminated while
 * it computes, so the solver looks at a flag in shared memory. It also ends before memory does.
 * @module
 */

import { RippleError } from "./error.ts";

let flag: Int32Array = new Int32Array(1);

/** Work ends once `shared[0]` is set. That leaves a graph half made, so the thread must not go on. */
export function haltOn(shared: Int32Array): void {
  flag = shared;
}

/** Ends work that would soon end the process. That too leaves a graph half made. */
export function throwIfOutOfMemory(): void {
  const { heapUsed } = Deno.memoryUsage();
  if (heapUsed < SMALLEST_LIMIT) return;
  const v8 = globalThis.process.getBuiltinModule("node:v8");
  // V8 collects halfway between what is in use and its limit, and gives up at four fifths in use.
  const limit = 0.87 * (v8.getHeapStatistics().heap_size_limit - YOUNG_HEAP);
  if (heapUsed < limit) return;
  throw new RippleError(
    "too_large",
    `Cannot finish: the search needs over ${Math.floor(limit / 1e6)} MB of memory; ask ` +
      `with a smaller depth or without --thorough, or name one project with --repo`,
  );
}

const YOUNG_HEAP = 64_000_000;

/** Below this many bytes there is no need to load the module that knows the limit. */
const SMALLEST_LIMIT = 400_000_000;

export function throwIfHalted(): void {
  if (flag[0] !== 0) throw new RippleError("cancelled", "Cannot finish: the call was cancelled");
}
