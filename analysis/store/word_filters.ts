/**
 * Keeps each text file's word filter by its stamp, so that a search for a name reads only the
 * files that may hold it.
 * @module
 */

import { decode } from "../snapshot/decode.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Cache } from "./cache.ts";
import { packMap, unpackMap } from "./packed_map.ts";
import { isBulk } from "./text_files.ts";
import { filterOf, type WordFilter } from "./word_filter.ts";

export class WordFilters {
  #kept?: Map<string, WordFilter>;
  readonly #keys = new Map<string, readonly [stamp: string | undefined, key: string]>();

  /** `entry` names all of one repository's filters in the cache. Without a cache, none is saved. */
  constructor(private readonly cache?: Cache, private readonly entry = "") {}

  /** The filter of each path, or undefined for a file that cannot be read. */
  of(paths: readonly string[], snapshot: Snapshot): (WordFilter | undefined)[] {
    const kept = this.#kept ??= unpackMap(this.cache?.read([this.entry]).get(this.entry));
    let newText = 0;
    const filters = paths.map((path) => {
      // Taken before the read, so that a change during it shows in the next stamp.
      const stamp = snapshot.list().stamp(path);
      const key = this.#keyOf(path, stamp);
      const known = kept.get(key);
      if (known) return known;
      const text = textOf(snapshot, path);
      if (text === undefined) return undefined;
      const filter = text ? filterOf(text) : new Uint8Array();
      if (stamp !== undefined) {
        kept.set(key, filter);
        newText += text.length + FILE_COST;
      }
      return filter;
    });
    // Room for the work tree, a commit and their recent pasts; beyond it, only the present stays.
    if (kept.size > 3 * paths.length + 1000) {
      const current = new Set(paths.map((path) => this.#keys.get(path)![1]));
      this.#keys.clear();
      for (const key of kept.keys()) if (!current.has(key)) kept.delete(key);
    }
    if (newText >= WORTH_SAVING) this.cache?.write([[this.entry, packMap(kept)]]);
    return filters;
  }

  /** The same string as last time where it can be, since a new one must be joined and hashed. */
  #keyOf(path: string, stamp: string | undefined): string {
    let last = this.#keys.get(path);
    if (!last || last[0] !== stamp) this.#keys.set(path, last = [stamp, `${path}\0${stamp}`]);
    return last[1];
  }
}

/** In characters. Reading less than this again costs less than writing all the filters. */
const WORTH_SAVING = 200_000;
const FILE_COST = 2000;

/** Empty for binary data, and for text that is too long to be searched. */
function textOf(snapshot: Snapshot, path: string): string | undefined {
  const listing = snapshot.list();
  const size = listing.size?.(path) ?? 0;
  if (isBulk(path, size)) return "";
  const head = size > 1024 * 1024 && listing.head?.(path);
  if (head && !decode(path, head)) return "";
  const bytes = snapshot.read(path);
  return bytes && (decode(path, bytes)?.text ?? "");
}
