/**
 * Turns a scan into an index, taking each file's record from the nearest place that has it: memory,
 * the cache, or the parser.
 * @module
 */

import type { FileFacts } from "../collect/facts.ts";
import type { Cache } from "./cache.ts";
import type { ConsultedSnapshot } from "./consulted.ts";
import type { Index } from "./index.ts";
import { KeyTables } from "./key_table.ts";
import { packMap, unpackMap } from "./packed_map.ts";
import type { Source } from "./parse_queue.ts";
import { Recent } from "./recent.ts";
import { FileRecord } from "./record.ts";
import { keptTexts, RecordIndex } from "./record_index.ts";
import { type Content, inBatches, readSource, type Scan } from "./scanner.ts";
import type { Shelf } from "./shelf.ts";
import type { TextSearch } from "./text_search.ts";

/** How far parsing has come. */
export interface Progress {
  /** The files parsed so far. */
  readonly done: number;
  /** The files that need parsing. */
  readonly total: number;
}

export interface IndexingResult {
  readonly index: Index;
  /** False where a file changed after the scan, or a parser crashed: a second try might differ. */
  readonly isRepeatable: boolean;
}

/** The cache no longer has facts that a sparse index left there. */
export class LostFacts extends Error {}

export class Indexer {
  /** The records of the last index, by content key. */
  #records: ReadonlyMap<string, FileRecord> = new Map();
  /** Those of the one before, since questions about an edit go back and forth between two states. */
  #earlier: ReadonlyMap<string, FileRecord> = new Map();
  readonly #keys = new KeyTables();
  readonly #texts = keptTexts();
  /** By path: two files with the same content must not share the objects that stand for symbols. */
  readonly #decoded = new Recent<string, readonly [FileRecord, FileFacts]>(MAX_DECODED_BYTES);

  /**
   * `version` is part of each record's key in the cache. With `headsEntry` it is sparse: facts are left
   * there until they are asked for, so that an index may throw `LostFacts`, and a copy of the heads of
   * this repository's records is kept under that name.
   */
  constructor(
    readonly cache: Cache,
    readonly version: string,
    readonly headsEntry: string | undefined,
    readonly onProgress?: (progress: Progress) => void,
  ) {}

  /** The index reads its texts through `snapshot`, which stands for the scan's. */
  async index(
    scan: Scan,
    snapshot: ConsultedSnapshot,
    texts?: TextSearch,
    shelfFor?: (contents: ReadonlyMap<string, string>) => Shelf,
  ): Promise<IndexingResult> {
    const { records, scattered } = this.#known(scan.contents);
    const { contents, jobs, isUnchanged } = await readMissing(scan, records);
    const crashes = jobs.length > 0 ? await this.#parse(jobs, records) : 0;
    if (this.headsEntry && scattered >= MOST_SCATTERED && crashes === 0) {
      const heads = new Map([...records].map(([key, { head }]) => [key, head]));
      this.cache.write([[this.headsEntry, packMap(heads)]]);
    }
    const recordOf = (content: Content) =>
      "key" in content ? records.get(content.key)! : FileRecord.skipped(content.skip);
    const fresh = new Set(jobs.map(({ key }) => records.get(key)!));
    const byPath = new Map(scan.sources.paths.map((path, i) => [path, recordOf(contents[i])]));
    [this.#earlier, this.#records] = [this.#records, records];
    const index = new RecordIndex({
      snapshot,
      texts,
      keptTexts: this.#texts,
      onTorn: () => snapshot.isTorn = true,
      shelf: shelfFor?.(
        new Map(
          contents.flatMap((content, i) =>
            "key" in content && !recordOf(content).faults.skip
              ? [[scan.sources.paths[i], content.key]]
              : []
          ),
        ),
      ),
      keys: (files, indexed) => this.#keys.of(files, indexed),
      sources: scan.sources,
      records: byPath,
      parsed: [...byPath.values()].filter((record) => fresh.has(record) && !record.faults.skip)
        .length,
      warnings: this.cache.trouble === undefined ? [] : [
        `The cache in ${this.cache.folder} cannot be written, so each run parses again: ` +
        this.cache.trouble,
      ],
      load: (path, record) => this.#factsOf(path, record),
    });
    return { index, isRepeatable: isUnchanged && crashes === 0 };
  }

  /** `scattered` counts the records that were neither in memory nor in the copy of the heads. */
  #known(contents: readonly Content[]): { records: Map<string, FileRecord>; scattered: number } {
    const { cache, headsEntry, version } = this;
    const isFirst = headsEntry !== undefined && this.#records.size === 0;
    const heads = unpackMap(isFirst ? cache.read([headsEntry]).get(headsEntry) : undefined);
    const records = new Map<string, FileRecord>();
    const wanted: string[] = [];
    for (const content of contents) {
      if (!("key" in content)) continue;
      const { key } = content;
      const head = heads.get(key);
      const record = head
        ? new FileRecord(head, () => this.#fetchBody(version + key))
        : this.#records.get(key) ?? this.#earlier.get(key);
      if (record) records.set(key, record);
      else wanted.push(version + key);
    }
    const bodies = headsEntry ? undefined : cache.read(wanted.map(bodyEntry));
    for (const [entry, head] of cache.read(wanted)) {
      const body = bodies ? bodies.get(bodyEntry(entry)) : () => this.#fetchBody(entry);
      if (body) records.set(entry.slice(version.length), new FileRecord(head, body));
    }
    return { records, scattered: wanted.length };
  }

  #fetchBody(entry: string): Uint8Array {
    const body = this.cache.readOneOfMany(bodyEntry(entry));
    if (!body) throw new LostFacts();
    return body;
  }

  /** Adds the jobs' records to `records` and to the cache. Gives the number of crashes. */
  async #parse(jobs: readonly ParseJob[], records: Map<string, FileRecord>): Promise<number> {
    const [{ parseAll }, { isCrash }] = await Promise.all([
      import("./parse_pool.ts"),
      import("./parse_file.ts"),
    ]);
    let done = 0;
    let crashes = 0;
    await parseAll(jobs, (parsed) => {
      for (const [{ key }, record] of parsed) records.set(key, record);
      const sound = parsed.filter(([, record]) => !isCrash(record));
      // One failure is enough: each further try could wait for a lock again.
      if (done === 0 || this.cache.trouble === undefined) {
        // Heads are read together, so they are stored together.
        this.cache.write([
          ...sound.map(([{ key }, { head }]) => [this.version + key, head] as const),
          ...sound.map(([{ key }, { body }]) => [bodyEntry(this.version + key), body] as const),
        ]);
      }
      crashes += parsed.length - sound.length;
      done += parsed.length;
      this.onProgress?.({ done, total: jobs.length });
    });
    return crashes;
  }

  #factsOf(path: string, record: FileRecord): FileFacts {
    const [decodedFrom, kept] = this.#decoded.get(path) ?? [];
    if (decodedFrom === record) return kept!;
    const { body } = record;
    const facts = record.facts(body);
    this.#decoded.set(path, [record, facts], body.length);
    return facts;
  }
}

function bodyEntry(headEntry: string): string {
  return `body ${headEntry}`;
}

/** With fewer heads outside the copy, to read them one by one costs less than to write it anew. */
const MOST_SCATTERED = 100;

/** Counted in packed bytes; decoded, facts take about ten times as many. */
const MAX_DECODED_BYTES = 16 * 1024 * 1024;

interface ParseJob extends Source {
  readonly key: string;
}

/** Reads the sources that have no record. One that has changed since the scan goes by its new key. */
async function readMissing(scan: Scan, records: ReadonlyMap<string, FileRecord>) {
  const contents = [...scan.contents];
  const jobs = new Map<string, ParseJob>();
  const keyAt = (position: number) => "key" in contents[position] ? contents[position].key : "";
  const missing = [...contents.keys()].filter((i) => keyAt(i) && !records.has(keyAt(i)));
  let isUnchanged = true;
  await inBatches(missing, async (position) => {
    const path = scan.sources.paths[position];
    const scanned = keyAt(position);
    const { content, bytes } = scan.bytes.has(position)
      ? { content: contents[position], bytes: scan.bytes.get(position) }
      : await readSource(scan.snapshot, path);
    contents[position] = content;
    const key = keyAt(position);
    isUnchanged &&= key === scanned;
    if (bytes && !records.has(key)) jobs.set(key, { key, path, bytes });
  });
  scan.bytes.clear();
  return { contents, jobs: [...jobs.values()], isUnchanged };
}
