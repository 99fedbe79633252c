/**
 * Writes and reads any value that has a shape: a table of its strings as JSON, then its numbers as
 * variable-length integers. Reading trusts its input, which the cache has checked.
 * @module
 */

import { NONE } from "../collect/facts.ts";
import type { Channel, FieldShape } from "./fact_shapes.ts";

/** The stored form of a value, whose numbers must be integers of at most 30 bits. */
export function pack<Value>(shape: FieldShape<Value>, value: Value): Uint8Array {
  const writer = new WritingChannel();
  shape(writer, value);
  return writer.finish();
}

/** The value that `pack` was given. */
export function unpack<Value>(shape: FieldShape<Value>, bytes: Uint8Array): Value {
  return shape(new ReadingChannel(bytes), BLANK as Value);
}

/** What a reader passes to a shape in place of the value that is yet to be read. */
const BLANK = {};

/** Most lists are empty, and can all be this one. */
const EMPTY: readonly never[] = [];

const encoder = new TextEncoder();
const decoder = new TextDecoder();

class WritingChannel implements Channel {
  #bytes = new Uint8Array(4096);
  #length = 0;
  readonly #strings = new Map<string, number>();
  #line = 0;
  #offset = 0;
  #expr = 0;

  integer(value: number): number {
    this.#unsigned(zigzag(value));
    return value;
  }

  line(value: number): number {
    this.integer(value - this.#line);
    return this.#line = value;
  }

  offset(value: number): number {
    this.integer(value - this.#offset);
    return this.#offset = value;
  }

  expr(value: number): number {
    this.#unsigned(value === NONE ? 0 : zigzag(value - this.#expr) + 1);
    return value === NONE ? NONE : this.#expr = value;
  }

  flag(value: boolean): boolean {
    this.#unsigned(value ? 1 : 0);
    return value;
  }

  text<Text extends string>(value: Text): Text {
    let index = this.#strings.get(value);
    if (index === undefined) this.#strings.set(value, index = this.#strings.size);
    this.#unsigned(index);
    return value;
  }

  list<Item>(values: readonly Item[], shape: FieldShape<Item>): readonly Item[] {
    this.#unsigned(values.length);
    for (const value of values) shape(this, value);
    return values;
  }

  /** JSON holds no zero byte, so one ends the table; and it keeps a lone surrogate intact. */
  finish(): Uint8Array {
    const table = encoder.encode(JSON.stringify([...this.#strings.keys()]));
    const bytes = new Uint8Array(table.length + 1 + this.#length);
    bytes.set(table);
    bytes.set(this.#bytes.subarray(0, this.#length), table.length + 1);
    return bytes;
  }

  #unsigned(value: number): void {
    if (this.#length + 5 > this.#bytes.length) {
      const larger = new Uint8Array(this.#bytes.length * 2);
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    for (; value > 0x7f; value >>>= 7) this.#bytes[this.#length++] = value | 0x80;
    this.#bytes[this.#length++] = value;
  }
}

class ReadingChannel implements Channel {
  readonly #bytes: Uint8Array;
  readonly #strings: readonly string[];
  #at: number;
  #line = 0;
  #offset = 0;
  #expr = 0;

  constructor(bytes: Uint8Array) {
    const tableEnd = bytes.indexOf(0);
    this.#bytes = bytes;
    this.#strings = JSON.parse(decoder.decode(bytes.subarray(0, tableEnd)));
    this.#at = tableEnd + 1;
  }

  integer(): number {
    return unzigzag(this.#unsigned());
  }

  line(): number {
    return this.#line += this.integer();
  }

  offset(): number {
    return this.#offset += this.integer();
  }

  expr(): number {
    const step = this.#unsigned();
    return step === 0 ? NONE : this.#expr += unzigzag(step - 1);
  }

  flag(): boolean {
    return this.#bytes[this.#at++] === 1;
  }

  text<Text extends string>(): Text {
    return this.#strings[this.#unsigned()] as Text;
  }

  list<Item>(_values: readonly Item[], shape: FieldShape<Item>): readonly Item[] {
    const length = this.#unsigned();
    if (length === 0) return EMPTY;
    const values = new Array<Item>(length);
    for (let i = 0; i < length; i++) values[i] = shape(this, BLANK as Item);
    return values;
  }

  #unsigned(): number {
    const byte = this.#bytes[this.#at++];
    // Short enough for the engine to inline, as most numbers are of one byte.
    return byte > 0x7f ? this.#longer(byte) : byte;
  }

  #longer(byte: number): number {
    let value = byte & 0x7f;
    for (let shift = 7; byte > 0x7f; shift += 7) {
      byte = this.#bytes[this.#at++];
      value |= (byte & 0x7f) << shift;
    }
    return value;
  }
}

/** Orders the integers 0, -1, 1, -2, …, so that a small one of either sign takes one byte. */
function zigzag(value: number): number {
  return (value << 1) ^ (value >> 31);
}

function unzigzag(value: number): number {
  return (value >> 1) ^ -(value & 1);
}
