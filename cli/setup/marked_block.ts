/**
 * A block of ripple's own lines, between two marker lines, in a text file that is someone else's.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";

/** The lines that open and close a block. */
export type Markers = readonly [start: string, end: string];

/**
 * The text with these lines in its block, which is added at the end if need be; or, given no lines,
 * without the block. `name` is what errors call the file.
 */
export function withBlock(
  name: string,
  text: string,
  [start, end]: Markers,
  lines: readonly string[] | undefined,
): string {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const block = lines && [start, ...lines, end].join(lineEnd);
  const from = text.indexOf(start);
  if (from < 0) {
    if (!block) return text;
    // A file with no final line end gets none, so that removing the block restores it.
    if (text !== "" && !text.endsWith("\n")) return text + lineEnd + lineEnd + block;
    return (text && text + lineEnd) + block + lineEnd;
  }
  const to = text.indexOf(end, from);
  if (to < 0) {
    const cause = `it has the line "${start}" but not "${end}"; add that, or remove the first`;
    throw new RippleError("invalid_config", `Cannot update "${name}": ${cause}`);
  }
  const [before, after] = [text.slice(0, from), text.slice(to + end.length)];
  if (block) return before + block + after;
  if (after === "") return before.replace(/(\r?\n){1,2}$/, "");
  return before.replace(/(?<=\n)\r?\n$/, "") + after.replace(/^\r?\n/, "");
}
