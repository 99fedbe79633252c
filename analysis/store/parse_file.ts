/**
 * From a source file's bytes to its record. Whatever the bytes are, it gives one.
 * @module
 */

import { checksumOf } from "../base/checksum.ts";
import type { Collector } from "../languages/collector.ts";
import { ParseTimeout } from "../collect/runtime.ts";
import { importsOf, keysOf, symbolCount } from "./keys.ts";
import { decode } from "../snapshot/decode.ts";
import { MAX_SOURCE_BYTES, MAX_SOURCE_TOKENS, Skip } from "../snapshot/limits.ts";
import { FileRecord } from "./record.ts";

export function parseFile(collect: Collector, path: string, bytes: Uint8Array): FileRecord {
  if (bytes.length > MAX_SOURCE_BYTES) return FileRecord.skipped(Skip.tooLarge);
  const text = decode(path, bytes)?.text;
  if (text === undefined) return FileRecord.skipped(Skip.binary);
  if (isMinified(path, text)) return FileRecord.skipped(Skip.minified);
  if (hasTooManyTokens(text)) return FileRecord.skipped(Skip.tooDense);
  try {
    const facts = collect(path, text);
    const summary = {
      skip: "",
      symbols: symbolCount(facts),
      checksum: checksumOf(bytes),
      errorLines: [...new Set(facts.errors.map(({ line }) => line))],
      imports: importsOf(facts),
    };
    return FileRecord.of(summary, keysOf(facts), facts);
  } catch (error) {
    return FileRecord.skipped(reasonFor(error));
  }
}

/** A crash may come of the moment, such as a lack of memory, so its record is not worth keeping. */
export function isCrash(record: FileRecord): boolean {
  return record.faults.skip.startsWith(CRASHED);
}

const CRASHED = "the parser failed";

function reasonFor(error: unknown): string {
  if (error instanceof ParseTimeout) return Skip.tooSlow;
  const isOverflow = error instanceof RangeError && error.message.includes("call stack");
  return isOverflow ? Skip.tooDeep : `${CRASHED}: ${error}`;
}

function hasTooManyTokens(text: string): boolean {
  if (text.length <= MAX_SOURCE_TOKENS) return false;
  const token = /[\w\x80-\uffff]+|\S/g;
  let count = 0;
  while (count <= MAX_SOURCE_TOKENS && token.test(text)) count++;
  return count > MAX_SOURCE_TOKENS;
}

/** Minifiers that wrap their output do so at 500 columns or more; people stop long before. */
const MINIFIED_LINE_LENGTH = 480;

/** Mostly very long lines that are dense with code. A long string or source map has no brackets. */
function isMinified(path: string, text: string): boolean {
  if (!/\.[cm]?js$/.test(path)) return false;
  if (/\.min\.[cm]?js$/.test(path)) return true;
  if (text.length < 10 * MINIFIED_LINE_LENGTH) return false;
  const long = text.split("\n").filter((line) => line.length > MINIFIED_LINE_LENGTH).join("");
  return long.length > text.length / 2 && long.split("(").length > long.length / 200;
}
