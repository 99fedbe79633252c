/**
 * A trace as a file that can travel, as through a CI cache. It is read only by the command that
 * names it and is never stored, so nothing that the gate asks for can rest on it.
 * @module
 */

import { z } from "zod";
import type { Trace } from "./model.ts";

/** The file's text. A stamp tells of one disk's files, and so stays behind. */
export function packTrace(trace: Trace): string {
  const recordings = trace.map((recording) => ({
    ...recording,
    files: Object.fromEntries(
      Object.entries(recording.files).map(([path, { hash, text }]) => [path, { hash, text }]),
    ),
  }));
  return JSON.stringify({ formatVersion: FORMAT_VERSION, recordings });
}

/** Undefined where the text is not a trace of this format. */
export function unpackTrace(text: string): Trace | undefined {
  try {
    return PACKED.parse(JSON.parse(text)).recordings;
  } catch {
    return undefined;
  }
}

const FORMAT_VERSION = 1;
const NUMBERS = z.array(z.int());
const PACKED = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  recordings: z.array(
    z.object({
      functions: z.array(z.string()),
      tests: z.record(z.string(), z.record(z.string(), NUMBERS.nullable())),
      own: z.record(z.string(), NUMBERS).optional(),
      loading: z.record(z.string(), NUMBERS),
      session: NUMBERS,
      shared: NUMBERS,
      opened: z.array(z.string()).optional(),
      preloaded: z.array(z.string()),
      calls: z.array(z.tuple([z.int(), z.int(), z.int()])),
      files: z.record(z.string(), z.object({ hash: z.string(), text: z.string().optional() })),
    }).refine(({ functions, calls }) =>
      calls.every(([from, , to]) => from in functions && to in functions)
    ),
  ),
});
