/**
 * The line of source that an answer shows beside a place.
 * @module
 */

import type { Graph } from "./graph.ts";
import type { CodePlace } from "./model.ts";

/** The trimmed line around an offset. Of a long one, the part that holds the offset. */
export function codeAt(graph: Graph, { path, at }: Pick<CodePlace, "path" | "at">): string {
  const text = graph.index.text(path) ?? "";
  const start = at > 0 ? text.lastIndexOf("\n", at - 1) + 1 : 0;
  const end = text.indexOf("\n", at);
  return excerptOf(text.slice(start, end < 0 ? undefined : end), at - start);
}

/** The same, for a line and an offset in it. */
export function excerptOf(whole: string, at: number): string {
  const line = whole.trimEnd();
  const code = line.trimStart();
  if (code.length <= MAX_CODE_LENGTH) return code;
  const column = at - (line.length - code.length);
  const from = Math.max(0, Math.min(column - MAX_CODE_LENGTH / 2, code.length - MAX_CODE_LENGTH));
  const to = from + MAX_CODE_LENGTH;
  return `${from > 0 ? "…" : ""}${code.slice(from, to).toWellFormed()}${
    to < code.length ? "…" : ""
  }`;
}

/** Above what formatters allow a line, so only unusual ones are cut. */
const MAX_CODE_LENGTH = 160;

/** The text of a line just before an offset, and from it on. Minified lines are far longer. */
export function surroundingsOf(text: string, at: number): { lead: string; rest: string } {
  const lead = text.slice(Math.max(0, at - REACH), at);
  return {
    lead: lead.slice(lead.lastIndexOf("\n") + 1),
    rest: text.slice(at, at + REACH).split("\n", 1)[0],
  };
}

const REACH = 200;
