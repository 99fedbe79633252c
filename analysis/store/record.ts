/**
 * A record is all that is kept of one source file's content. Its *body* is the packed facts, and its
 * *head*, a twentieth as long, is enough to choose which files to look at:
 *
 *     key count · symbol count · checksum · has faults · sorted key hashes · faults and imports
 * @module
 */

import type { DefinitionFact, FileFacts } from "../collect/facts.ts";
import { pack, unpack } from "./codec.ts";
import { definitionsShape, type FieldShape, fileShape } from "./fact_shapes.ts";

/** What kept all or part of a file from being read. */
export interface ReadFaults {
  /** Why it has no facts; empty where it has them. */
  readonly skip: string;
  readonly errorLines: readonly number[];
}

/** What is known of a file without its facts. */
export interface Summary extends ReadFaults {
  readonly symbols: number;
  /** That of the file's bytes, by which a later read of it can be told to be of the same content. */
  readonly checksum?: number;
  readonly imports: readonly string[];
}

/** A view of a record's bytes. */
export class FileRecord {
  readonly #view: DataView;
  readonly keyCount: number;
  readonly symbols: number;
  /** Every index asks this of every file, and for nearly all it decodes nothing. */
  readonly faults: ReadFaults;
  #hashes: Uint32Array | undefined;
  #decoded: Details | undefined;

  /** The body may be given as a way to fetch it, which is then done each time that it is needed. */
  constructor(readonly head: Uint8Array, private readonly source: Uint8Array | (() => Uint8Array)) {
    this.#view = new DataView(head.buffer, head.byteOffset, head.length);
    this.keyCount = this.#view.getUint32(0, true);
    this.symbols = this.#view.getUint32(4, true);
    this.faults = head[12] ? this.#details : NO_FAULTS;
  }

  static of(summary: Summary, keys: Iterable<string>, facts?: FileFacts): FileRecord {
    const hashes = new Uint32Array([...keys].map(keyHash)).sort();
    const details = pack(detailsShape, summary);
    const head = new Uint8Array(HEADER_BYTES + hashes.byteLength + details.length);
    const view = new DataView(head.buffer);
    view.setUint32(0, hashes.length, true);
    view.setUint32(4, summary.symbols, true);
    view.setUint32(8, summary.checksum ?? 0, true);
    view.setUint8(12, Number(summary.skip !== "" || summary.errorLines.length > 0));
    head.set(new Uint8Array(hashes.buffer), HEADER_BYTES);
    head.set(details, HEADER_BYTES + hashes.byteLength);
    return new FileRecord(head, facts ? pack(fileShape, facts) : new Uint8Array());
  }

  /** The record of a file that was passed over. */
  static skipped(reason: string): FileRecord {
    return FileRecord.of({ skip: reason, symbols: 0, errorLines: [], imports: [] }, []);
  }

  get checksum(): number {
    return this.#view.getUint32(8, true);
  }

  get imports(): readonly string[] {
    return this.#details.imports;
  }

  get #details(): Details {
    const start = HEADER_BYTES + 4 * this.keyCount;
    return this.#decoded ??= unpack(detailsShape, this.head.subarray(start));
  }

  /** Decodes the facts anew. */
  facts(body: Uint8Array = this.body): FileFacts {
    return unpack(fileShape, body);
  }

  /** Decodes only the facts' definitions. */
  definitions(): readonly DefinitionFact[] {
    return unpack(definitionsShape, this.body);
  }

  get body(): Uint8Array {
    return typeof this.source === "function" ? this.source() : this.source;
  }

  /** Sorted. A view where the head is aligned, and else a copy. */
  get keyHashes(): Uint32Array {
    if (this.#hashes) return this.#hashes;
    const { buffer, byteOffset } = this.head.byteOffset % 4 === 0
      ? this.head
      : new Uint8Array(this.head);
    return this.#hashes = new Uint32Array(buffer, byteOffset + HEADER_BYTES, this.keyCount);
  }

  /** Hashes are spread evenly, so a hash's size tells nearly where it stands. */
  hasKeyHash(hash: number): boolean {
    const hashes = this.#hashes ?? this.keyHashes;
    const last = hashes.length - 1;
    if (last < 0) return false;
    let at = Math.floor(hash / HASH_RANGE * hashes.length);
    while (at > 0 && hashes[at] > hash) at--;
    while (at < last && hashes[at] < hash) at++;
    return hashes[at] === hash;
  }
}

/** 30 bits of FNV-1a, which V8 holds without boxing. Two keys that collide only make a question look at one file too many. */
export function keyHash(key: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  return hash >>> 2;
}

const HASH_RANGE = 2 ** 30;
const HEADER_BYTES = 16;

const NO_FAULTS: ReadFaults = { skip: "", errorLines: [] };

type Details = Omit<Summary, "symbols" | "checksum">;

const detailsShape: FieldShape<Details> = (io, summary) => ({
  skip: io.text(summary.skip),
  errorLines: io.list(summary.errorLines, (io, line) => io.line(line)),
  imports: io.list(summary.imports, (io, specifier) => io.text(specifier)),
});
