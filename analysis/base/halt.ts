/**
 * Lets another thread end this one's work. Deno does not interrupt a Worker that is terminated while
 * it computes, so the solver looks at a flag in shared memory.
 * @module
 */

import { RippleError } from "./error.ts";

let flag: Int32Array = new Int32Array(1);

/** Work ends once `shared[0]` is set. That leaves a graph half made, so the thread must not go on. */
export function haltOn(shared: Int32Array): void {
  flag = shared;
}

export function throwIfHalted(): void {
  if (flag[0] !== 0) throw new RippleError("cancelled", "Cannot finish: the call was cancelled");
}
