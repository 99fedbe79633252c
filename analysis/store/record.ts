/**
 * A record is all that is kept of one source file's content. Its parts are read separately, so that
 * choosing which files to look at decodes no facts:
 *
 *     key count · summary length · symbol count · has faults · sorted key hashes · summary · facts
 * @module
 */

import type { DefinitionFact, FileFacts } from "../collect/facts.ts";
import { pack, unpack } from "./codec.ts";
import { definitionsShape, fileShape, type Shape } from "./fact_shapes.ts";

/** What kept all or part of a file from being read. */
export interface Faults {
  /** Why it has no facts; empty where it has them. */
  readonly skip: string;
  readonly errorLines: readonly number[];
}

/** What is known of a file without its facts. */
export interface Summary extends Faults {
  readonly symbols: number;
  readonly imports: readonly string[];
}

/** A view of a record's bytes. */
export class FileRecord {
  readonly #view: DataView;
  readonly keyCount: number;
  #decoded: Details | undefined;

  constructor(readonly bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.keyCount = this.#view.getUint32(0, true);
  }

  static of(summary: Summary, keys: Iterable<string>, facts?: FileFacts): FileRecord {
    const hashes = Uint32Array.from(keys, keyHash).sort();
    const packedSummary = pack(detailsShape, summary);
    const packedFacts = facts ? pack(fileShape, facts) : [];
    const summaryStart = HEADER_BYTES + hashes.byteLength;
    const bytes = new Uint8Array(summaryStart + packedSummary.length + packedFacts.length);
    const view = new DataView(bytes.buffer);
    view.setUint32(0, hashes.length, true);
    view.setUint32(4, packedSummary.length, true);
    view.setUint32(8, summary.symbols, true);
    view.setUint8(12, Number(summary.skip !== "" || summary.errorLines.length > 0));
    hashes.forEach((hash, i) => view.setUint32(HEADER_BYTES + 4 * i, hash, true));
    bytes.set(packedSummary, summaryStart);
    bytes.set(packedFacts, summaryStart + packedSummary.length);
    return new FileRecord(bytes);
  }

  /** The record of a file that was passed over. */
  static skipped(reason: string): FileRecord {
    return FileRecord.of({ skip: reason, symbols: 0, errorLines: [], imports: [] }, []);
  }

  get symbols(): number {
    return this.#view.getUint32(8, true);
  }

  /** Every index asks this of every file, and for nearly all it decodes nothing. */
  get faults(): Faults {
    return this.bytes[12] ? this.#details : NO_FAULTS;
  }

  get imports(): readonly string[] {
    return this.#details.imports;
  }

  get #details(): Details {
    const start = HEADER_BYTES + 4 * this.keyCount;
    return this.#decoded ??= unpack(detailsShape, this.bytes.subarray(start));
  }

  /** Decodes the facts anew. */
  facts(): FileFacts {
    return unpack(fileShape, this.#packedFacts);
  }

  /** Decodes only the facts' definitions. */
  definitions(): readonly DefinitionFact[] {
    return unpack(definitionsShape, this.#packedFacts);
  }

  get #packedFacts(): Uint8Array {
    return this.bytes.subarray(HEADER_BYTES + 4 * this.keyCount + this.#view.getUint32(4, true));
  }

  keyHashAt(position: number): number {
    return this.#view.getUint32(HEADER_BYTES + 4 * position, true);
  }

  hasKeyHash(hash: number): boolean {
    let low = 0;
    let high = this.keyCount;
    while (low < high) {
      const middle = (low + high) >> 1;
      const found = this.keyHashAt(middle);
      if (found === hash) return true;
      if (found < hash) low = middle + 1;
      else high = middle;
    }
    return false;
  }
}

/** FNV-1a. Two keys that collide only make a question look at one file too many. */
export function keyHash(key: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

const HEADER_BYTES = 13;

const NO_FAULTS: Faults = { skip: "", errorLines: [] };

type Details = Omit<Summary, "symbols">;

const detailsShape: Shape<Details> = (io, summary) => ({
  skip: io.text(summary.skip),
  errorLines: io.list(summary.errorLines, (io, line) => io.line(line)),
  imports: io.list(summary.imports, (io, specifier) => io.text(specifier)),
});
