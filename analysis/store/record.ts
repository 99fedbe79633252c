/**
 * A record is all that is kept of one source file's content. Its parts are read separately, so that
 * choosing which files to look at decodes no facts:
 *
 *     key count · summary length · sorted key hashes · summary · facts
 * @module
 */

import type { DefinitionFact, FileFacts } from "../collect/facts.ts";
import { pack, unpack } from "./codec.ts";
import { definitionsShape, fileShape, type Shape } from "./fact_shapes.ts";

/** What is known of a file without its facts. */
export interface Summary {
  /** Why it has no facts; empty where it has them. */
  readonly skip: string;
  readonly symbols: number;
  readonly errorLines: readonly number[];
  readonly imports: readonly string[];
}

/** A view of a record's bytes. */
export class FileRecord {
  readonly #view: DataView;
  readonly keyCount: number;
  #summary: Summary | undefined;

  constructor(readonly bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.keyCount = this.#view.getUint32(0, true);
  }

  static of(summary: Summary, keys: Iterable<string>, facts?: FileFacts): FileRecord {
    const hashes = Uint32Array.from(keys, keyHash).sort();
    const packedSummary = pack(summaryShape, summary);
    const packedFacts = facts ? pack(fileShape, facts) : [];
    const summaryStart = HEADER_BYTES + hashes.byteLength;
    const bytes = new Uint8Array(summaryStart + packedSummary.length + packedFacts.length);
    const view = new DataView(bytes.buffer);
    view.setUint32(0, hashes.length, true);
    view.setUint32(4, packedSummary.length, true);
    hashes.forEach((hash, i) => view.setUint32(HEADER_BYTES + 4 * i, hash, true));
    bytes.set(packedSummary, summaryStart);
    bytes.set(packedFacts, summaryStart + packedSummary.length);
    return new FileRecord(bytes);
  }

  /** The record of a file that was passed over. */
  static skipped(reason: string): FileRecord {
    return FileRecord.of({ skip: reason, symbols: 0, errorLines: [], imports: [] }, []);
  }

  get summary(): Summary {
    const start = HEADER_BYTES + 4 * this.keyCount;
    return this.#summary ??= unpack(summaryShape, this.bytes.subarray(start));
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

const HEADER_BYTES = 8;

const summaryShape: Shape<Summary> = (io, summary) => ({
  skip: io.text(summary.skip),
  symbols: io.integer(summary.symbols),
  errorLines: io.list(summary.errorLines, (io, line) => io.line(line)),
  imports: io.list(summary.imports, (io, specifier) => io.text(specifier)),
});
