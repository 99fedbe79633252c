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

/** Most minifiers that wrap their output do so at 500 columns or more; people stop long before. */
const MINIFIED_LINE_LENGTH = 480;

/** Others wrap sooner, but leave out the spaces. Even with tabs, people write twice this share. */
const MINIFIED_SPACE_SHARE = 0.06;
const BUNDLE_LENGTH = 50_000;

function isMinified(path: string, text: string): boolean {
  if (!/\.[cm]?js$/.test(path)) return false;
  if (/\.min\.[cm]?js$/.test(path)) return true;
  if (text.length < 10 * MINIFIED_LINE_LENGTH) return false;
  const long = text.split("\n").filter((line) => line.length > MINIFIED_LINE_LENGTH).join("");
  if (long.length > text.length / 2 && isCode(long)) return true;
  return text.length > BUNDLE_LENGTH && isCode(text) &&
    text.replace(/\s+/g, "").length > text.length * (1 - MINIFIED_SPACE_SHARE);
}

/** A long string or a source map has no brackets. */
function isCode(text: string): boolean {
  return text.split("(").length > text.length / 200;
}
