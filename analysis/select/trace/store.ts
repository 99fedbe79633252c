/**
 * Keeps each work tree's trace in the cache. Losing it only widens the choice of tests.
 * @module
 */

import { Cache } from "../../store/cache.ts";
import type { Trace } from "./model.ts";

/** Undefined where the work tree has none. */
export function loadTrace(cacheDir: string, root: string): Trace | undefined {
  return new Cache(cacheDir).readJson<Trace>(keyFor(root));
}

/** Gives the reason, where it could not be kept. */
export function saveTrace(cacheDir: string, root: string, trace: Trace): string | undefined {
  const cache = new Cache(cacheDir);
  cache.writeJson(keyFor(root), trace);
  return cache.trouble;
}

const FORMAT_VERSION = 1;

function keyFor(root: string): string {
  return `trace ${FORMAT_VERSION} ${root}`;
}
