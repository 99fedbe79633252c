/**
 * Keeps the edges from each file to the files that it imports. To find a file's importers needs
 * those of all files, and an edit seldom changes any but its own.
 * @module
 */

import type { Index } from "../store/index.ts";
import type { Lookup, Lookups } from "../store/lookups.ts";
import { shelvedAsJson } from "../store/shelf.ts";

/** What `resolve` gives for each file. It may read the sources only through `lookups`, and its own. */
export function storedImports(
  { files, shelf }: Index,
  lookups: Lookups,
  resolve: (path: string) => readonly string[],
): Map<string, readonly string[]> {
  if (!shelf) return new Map(files.map((path) => [path, resolve(path)]));
  const kept = shelf.take(IMPORTS);
  const earlier = kept && lookups.repeats(kept.lookups) ? kept.files : [];
  let positions: Map<string, number> | undefined;
  const positionOf = (path: string) =>
    (positions ??= new Map(files.map((one, at) => [one, at]))).get(path)!;
  const now = files.map((path, at): FileImports => {
    const content = shelf.contentOf(path);
    return earlier[at]?.[0] === content ? earlier[at] : [content, resolve(path).map(positionOf)];
  });
  const isRecent = now.filter((one, at) => one !== earlier[at]).length < WORTH_WRITING;
  shelf.put(IMPORTS, { lookups: lookups.made, files: now }, isRecent);
  return new Map(now.map(([, targets], at) => [files[at], targets.map((to) => files[to])]));
}

/** To resolve the imports of fewer files again costs less than to write those of all. */
const WORTH_WRITING = 20;

/** The key of a file's content, and the positions among the files of those that it imports. */
type FileImports = readonly [content: string, targets: readonly number[]];

const IMPORTS = shelvedAsJson<{ lookups: Lookup[]; files: FileImports[] }>("imports");
