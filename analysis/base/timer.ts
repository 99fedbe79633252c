/**
 * Timers for code that runs at every step of an agent. In Deno, to name `setTimeout` is to load
 * Node's timers, which takes a sixth of a hook's time.
 * @module
 */

/** Does something later, unless the function that it gives is called first. */
export function after(milliseconds: number, action: () => void): () => void {
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(milliseconds)));
  signal.addEventListener("abort", action);
  return () => signal.removeEventListener("abort", action);
}

/** Waits, but no longer than until `signal` aborts. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const end = () => {
      cancel();
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const cancel = after(milliseconds, end);
    signal?.addEventListener("abort", end);
  });
}
