/**
 * The ignored `.cache/` folder, where benchmarks keep what is slow to fetch or compute. An entry
 * appears only once it is whole, so an interrupted run leaves nothing that a later one would trust.
 * @module
 */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The root of ripple's own checkout. */
export const PROJECT_ROOT = dirname(import.meta.dirname!);

/** A path inside the benchmarks' cache. */
export function cachePath(...parts: string[]): string {
  return join(PROJECT_ROOT, ".cache", "bench", ...parts);
}

/** The cached folder of that name, which `fill` fills in place the first time. */
export async function cachedFolder(
  name: string,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = cachePath(name);
  // A virtual environment cannot be moved, so a marker stands in for an atomic rename.
  const marker = `${folder}.complete`;
  await Deno.mkdir(dirname(folder), { recursive: true });
  using lock = await Deno.open(`${folder}.lock`, { create: true, write: true });
  await lock.lock(true);
  if (existsSync(marker) && existsSync(folder)) return folder;
  for (const stale of [marker, folder].filter(existsSync)) {
    await Deno.remove(stale, { recursive: true });
  }
  await Deno.mkdir(folder);
  await fill(folder);
  await Deno.writeTextFile(marker, "");
  return folder;
}

/** The cached JSON value of that name, which `compute` makes the first time. */
export async function cachedJson<T>(name: string, compute: () => Promise<T>): Promise<T> {
  const folder = await cachedFolder(name, async (folder) => {
    await Deno.writeTextFile(join(folder, "value.json"), JSON.stringify(await compute()));
  });
  return JSON.parse(await Deno.readTextFile(join(folder, "value.json")));
}

/** A short hash of the inputs of a cache entry, to put in its name. */
export function fingerprint(...inputs: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex").slice(0, 10);
}
