/**
 * An index over records, whose facts stay packed until they are asked for.
 * @module
 */

import { checksumOf } from "../base/checksum.ts";
import { throwIfOutOfMemory } from "../base/halt.ts";
import { byPath } from "../base/order.ts";
import type { DefinitionFact, FileFacts } from "../collect/facts.ts";
import { decode } from "../snapshot/decode.ts";
import { IGNORE_FILE } from "../snapshot/exclusions.ts";
import { Skip } from "../snapshot/limits.ts";
import type { Skipped, Snapshot } from "../snapshot/snapshot.ts";
import type { Index, IndexReport } from "./index.ts";
import { KeyTable } from "./key_table.ts";
import { packageKeyOf } from "./keys.ts";
import { Recent } from "./recent.ts";
import type { FileRecord } from "./record.ts";
import type { Shelf } from "./shelf.ts";
import { doubtfulExclusions, type Sources } from "./sources.ts";
import { TextSearch } from "./text_search.ts";

export interface IndexParts {
  readonly snapshot: Snapshot;
  readonly sources: Sources;
  /** The record of each of the sources that still exists, in their order. */
  readonly records: ReadonlyMap<string, FileRecord>;
  /** How many files were parsed for it. */
  readonly parsed: number;
  readonly warnings?: readonly string[];
  readonly texts?: TextSearch;
  /** Those of earlier indexes, which spare reading an unchanged source again. */
  readonly keptTexts?: KeptTexts;
  readonly shelf?: Shelf;
  /** Called where a source is read, and no longer has the content that its facts are of. */
  readonly onTorn?: () => void;
  /** Makes the table of keys, where it can share the searches of an earlier one. */
  readonly keys?: (
    files: readonly string[],
    records: readonly FileRecord[],
  ) => Pick<KeyTable, "filesWith">;
  /** Decodes a record's facts, or remembers them from an earlier index. */
  readonly load?: (path: string, record: FileRecord) => FileFacts;
}

export class RecordIndex implements Index {
  readonly snapshot: Snapshot;
  readonly files: readonly string[];
  readonly report: IndexReport;
  readonly blindSpots: readonly Skipped[];
  readonly shelf?: Shelf;
  readonly #parts: IndexParts;
  readonly #listed: ReadonlySet<string>;
  readonly #keys: Pick<KeyTable, "filesWith">;
  readonly #facts = new Map<string, FileFacts>();
  readonly #texts: KeptTexts;
  /** Stands for this index among the kept texts, which may outlive it. */
  readonly #identity = {};
  readonly #search: TextSearch;
  #passing?: RecordIndex;

  constructor(parts: IndexParts) {
    const { snapshot, records, sources } = parts;
    const listing = snapshot.list();
    const [files, indexed, unparsed]: [string[], FileRecord[], Skipped[]] = [[], [], []];
    records.forEach((record, path) => {
      if (record.faults.skip) return void unparsed.push({ path, reason: record.faults.skip });
      files.push(path);
      indexed.push(record);
    });
    this.#parts = parts;
    this.#texts = parts.keptTexts ?? keptTexts();
    this.shelf = parts.shelf;
    this.#listed = new Set(listing.paths);
    this.snapshot = snapshot;
    this.files = files;
    this.#keys = parts.keys?.(this.files, indexed) ?? new KeyTable(this.files, indexed);
    this.#search = parts.texts ?? new TextSearch(snapshot, sources);
    this.report = this.#reportOf(indexed, [
      ...listing.skipped,
      ...sources.excluded.keys(),
      ...unparsed,
    ]);
    this.blindSpots = [
      ...listing.skipped.filter(({ reason }) =>
        reason === Skip.unreadable || reason === Skip.notOnDisk
      ),
      ...unparsed.filter(({ reason }) => reason !== Skip.binary),
      ...doubtfulExclusions(sources).flatMap(([{ reason }, paths]) =>
        paths.map((path) => ({ path, reason }))
      ),
    ];
  }

  has(path: string): boolean {
    return this.#listed.has(path);
  }

  isIndexed(path: string): boolean {
    const record = this.#parts.records.get(path);
    return record !== undefined && !record.faults.skip;
  }

  facts(path: string): FileFacts {
    let facts = this.#facts.get(path);
    if (!facts) {
      const record = this.#recordOf(path);
      // Symbols are told apart by identity, so both indexes must have one object for a file.
      facts = (this.#passing && this.#passing.#facts.get(path)) ??
        this.#parts.load?.(path, record) ?? record.facts();
      if (this.#facts.set(path, facts).size % FILES_BETWEEN_CHECKS === 0) throwIfOutOfMemory();
    }
    return facts;
  }

  inPassing(work: (index: Index) => void): void {
    this.#passing = new RecordIndex({
      ...this.#parts,
      texts: this.#search,
      keptTexts: this.#texts,
      keys: () => this.#keys,
      load: (path, record) => this.#facts.get(path) ?? record.facts(),
    });
    try {
      work(this.#passing);
    } finally {
      this.#passing = undefined;
    }
  }

  definitions(path: string): readonly DefinitionFact[] {
    return this.#recordOf(path).definitions();
  }

  filesWith(key: string): readonly string[] {
    return this.#keys.filesWith(key);
  }

  filesImporting(name: string): readonly string[] {
    const key = packageKeyOf(name);
    return key ? this.filesWith(key) : this.files;
  }

  filesSpelling(word: string): readonly string[] {
    return this.#search.filesSpelling(word);
  }

  unreadableTexts(): readonly string[] {
    return this.#search.filesSpelling(null);
  }

  importsOf(path: string): readonly string[] {
    return this.#recordOf(path).imports;
  }

  text(path: string): string | undefined {
    const record = this.isIndexed(path) ? this.#recordOf(path) : undefined;
    const kept = this.#texts.get(path);
    if (kept?.holdsFor === (record ?? this.#identity)) return kept.text;
    const bytes = this.snapshot.read(path);
    const isTorn = record && (!bytes || checksumOf(bytes) !== record.checksum);
    if (isTorn) this.#parts.onTorn?.();
    const text = bytes && decode(path, bytes)?.text;
    const holdsFor = record && !isTorn ? record : this.#identity;
    if (text !== undefined) this.#texts.set(path, { text, holdsFor }, text.length);
    return text;
  }

  #recordOf(path: string): FileRecord {
    const record = this.#parts.records.get(path);
    if (!record || record.faults.skip) throw new Error(`"${path}" is not in the index`);
    return record;
  }

  #reportOf(indexed: readonly FileRecord[], skipped: readonly Skipped[]): IndexReport {
    const { parsed, sources, warnings = [] } = this.#parts;
    return {
      files: this.files.length,
      parsed,
      symbols: indexed.reduce((sum, { symbols }) => sum + symbols, 0),
      skipped: [...new Map(skipped.map((entry) => [entry.path, entry])).values()]
        .sort(byPath),
      parse_errors: this.files.filter((_, at) => indexed[at].faults.errorLines.length > 0).flatMap((
        file,
      ) => this.#recordOf(file).faults.errorLines.map((line) => ({ file, line }))),
      warnings: [
        ...doubtfulExclusions(sources).filter(([{ reason }]) => reason !== Skip.excluded)
          .map(([{ path, reason }, paths]) =>
            `${path}/ is skipped as ${reason}, but holds tracked source such as ${paths[0]}; ` +
            `to index it, add "!/${path}/" to ${IGNORE_FILE}`
          ),
        ...warnings,
      ],
    };
  }
}

/** By path. A source's text holds for its record, and any other for the index that read it. */
type KeptTexts = Recent<string, { readonly text: string; readonly holdsFor: object }>;

export function keptTexts(): KeptTexts {
  return new Recent(MAX_KEPT_TEXT);
}

const FILES_BETWEEN_CHECKS = 32;

/** In UTF-16 units. Enough for the files of any one answer. */
const MAX_KEPT_TEXT = 16_000_000;
