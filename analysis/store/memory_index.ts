/**
 * An index that touches no disk and starts no worker: for tests and small snapshots.
 * @module
 */

import { languageOf, loadCollector } from "../collect/collect.ts";
import type { FileFacts } from "../collect/facts.ts";
import { importsOf, keysOf, symbolCount } from "../resolve/keys.ts";
import { decode } from "../snapshot/decode.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Index } from "./index.ts";

/** Parses every source file of the snapshot. */
export async function memoryIndex(snapshot: Snapshot): Promise<Index> {
  const listing = snapshot.list();
  const listed = new Set(listing.paths);
  const sources = listing.paths.filter((path) => languageOf(path) !== undefined);
  const collect = await loadCollector(sources);
  const text = (path: string) => {
    const bytes = snapshot.read(path);
    return bytes && decode(path, bytes)?.text;
  };
  const facts = new Map<string, FileFacts>();
  const skipped = [...listing.skipped];
  for (const path of sources) {
    const source = text(path);
    if (source === undefined) skipped.push({ path, reason: "binary data" });
    else facts.set(path, collect(path, source));
  }
  const files = [...facts.keys()];
  const keys = new Map(files.map((path) => [path, keysOf(facts.get(path)!)]));
  return {
    snapshot,
    files,
    report: {
      files: files.length,
      parsed: files.length,
      symbols: files.reduce((sum, path) => sum + symbolCount(facts.get(path)!), 0),
      skipped,
      parse_errors: files.flatMap((file) =>
        facts.get(file)!.errors.map(({ line }) => ({ file, line }))
      ),
      warnings: [],
    },
    has: (path) => listed.has(path),
    facts: (path) => facts.get(path)!,
    filesWith: (key) => files.filter((path) => keys.get(path)!.has(key)),
    importsOf: (path) => importsOf(facts.get(path)!),
    text,
  };
}
