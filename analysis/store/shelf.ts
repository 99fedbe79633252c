/**
 * Keeps what was worked out for a whole repository, so that a later state of it can start from
 * there. The shelf vouches for all but the sources: the same files exist, and those that were read
 * are unchanged. Its user must tell by `contentOf` which sources changed, and redo their share.
 * @module
 */

import { attempt } from "../base/error.ts";
import { checksumOf } from "../base/checksum.ts";
import type { Cache } from "./cache.ts";
import { type ConsultedSnapshot, type Reading, stillHolds } from "./consulted.ts";

/** One kind of value, and its form in the cache. */
export interface Shelved<Value> {
  readonly name: string;
  pack(value: Value): Uint8Array;
  unpack(bytes: Uint8Array): Value;
}

/** What one repository has shelved, in all its states. */
export class Shelves {
  readonly #inMemory = new Map<string, Entry[]>();

  /** `prefix` names the repository and ripple's build. */
  constructor(private readonly cache: Cache, private readonly prefix: string) {}

  find(kind: Shelved<unknown>, fits: (entry: Conditions) => boolean): Entry | undefined {
    const known = this.#inMemory.get(kind.name)?.find(fits);
    if (known) return known;
    const key = this.prefix + kind.name;
    const bytes = this.cache.read([key]).get(key);
    const end = bytes?.indexOf(NEWLINE) ?? -1;
    if (!bytes || end < 0) return undefined;
    const conditions: Conditions = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    const value = fits(conditions) && attempt(() => kind.unpack(bytes.subarray(end + 1)));
    return value ? { ...conditions, value } : undefined;
  }

  keep(kind: Shelved<unknown>, entry: Entry, isWorthWriting: boolean): void {
    const others = this.#inMemory.get(kind.name) ?? [];
    // Questions about an edit go back and forth between two states.
    const other = others.filter(({ listing }) => listing !== entry.listing).slice(0, 1);
    this.#inMemory.set(kind.name, [entry, ...other]);
    // A process that asks again and again, as a server does, is quicker without the disk.
    if (!isWorthWriting || !this.cache.folder || other.length < others.length) return;
    const { value, ...conditions } = entry;
    const head = new TextEncoder().encode(`${JSON.stringify(conditions)}\n`);
    const body = kind.pack(value);
    const bytes = new Uint8Array(head.length + body.length);
    bytes.set(head);
    bytes.set(body, head.length);
    this.cache.write([[this.prefix + kind.name, bytes]]);
  }
}

/** The shelves, as one state of the repository sees them. */
export class Shelf {
  #listing?: string;
  #sources?: string;

  /** `contents` has a key for each source that was parsed. */
  constructor(
    private readonly shelves: Shelves,
    private readonly snapshot: ConsultedSnapshot,
    private readonly contents: ReadonlyMap<string, string>,
    private readonly isWorkTree: boolean,
  ) {}

  /** Two sources have the same key only if they have the same content. */
  contentOf(path: string): string {
    return this.contents.get(path) ?? "";
  }

  /** It differs between any two states whose sources differ. */
  get sources(): string {
    return this.#sources ??= fingerprintOf([...this.contents.values()].join());
  }

  /** What was put there for a state that differs from this one in its sources at the most. */
  take<Value>(kind: Shelved<Value>): Value | undefined {
    // To check a file through the snapshot makes this state rest on it too.
    const fits = ({ listing, readings }: Conditions) =>
      listing === this.#listed && readings.every((one) => stillHolds(this.snapshot, one));
    const entry = this.shelves.find(kind, fits);
    if (entry) this.snapshot.adopt(entry.readings);
    return entry?.value as Value | undefined;
  }

  /** The value may not be changed afterwards. With `isOld`, the cache has one that is as good. */
  put<Value>(kind: Shelved<Value>, value: Value, isOld = false): void {
    if (this.snapshot.isTorn) return;
    const readings = this.snapshot.contentReadings.filter(([path]) => !this.contents.has(path));
    this.shelves.keep(kind, { listing: this.#listed, readings, value }, this.isWorkTree && !isOld);
  }

  get #listed(): string {
    if (this.#listing) return this.#listing;
    const { paths, skipped } = this.snapshot.list();
    return this.#listing = fingerprintOf(
      JSON.stringify([paths, skipped, [...this.contents.keys()]]),
    );
  }
}

/**
 * What `compute` gives, kept for this very state of the sources: any edit discards it. It must be a
 * list of JSON values, and an empty one is not worth keeping.
 */
export function shelvedList<Item>(
  shelf: Shelf | undefined,
  name: string,
  compute: () => readonly Item[],
): readonly Item[] {
  const kind = shelvedAsJson<{ sources: string; items: readonly Item[] }>(name);
  const kept = shelf?.take(kind);
  if (kept && kept.sources === shelf?.sources) return kept.items;
  const items = compute();
  if (items.length > 0) shelf?.put(kind, { sources: shelf.sources, items });
  return items;
}

/** For a value that is JSON. */
export function shelvedAsJson<Value>(name: string): Shelved<Value> {
  return {
    name,
    pack: (value) => new TextEncoder().encode(JSON.stringify(value)),
    unpack: (bytes) => JSON.parse(new TextDecoder().decode(bytes)),
  };
}

export function fingerprintOf(text: string): string {
  return `${text.length} ${checksumOf(text)} ${checksumOf(text, 1)}`;
}

interface Conditions {
  readonly listing: string;
  readonly readings: readonly Reading[];
}

interface Entry extends Conditions {
  readonly value: unknown;
}

const NEWLINE = 10;
