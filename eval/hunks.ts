/**
 * Reference solutions are lists of small replacements, so that none holds a copy of anyone's code.
 * @module
 */

import { BenchError } from "../bench/process.ts";

/** One replacement. Its place is in the untouched file. */
export interface Hunk {
  readonly file: string;
  /** Where `from` stands; in a call of several lines, where the called name does. */
  readonly line: number;
  /** Its first whole-word occurrence from the start of `line` is the one replaced. */
  readonly from: string;
  readonly to: string;
}

/** The new text of each file that the hunks touch. */
export function editedFiles(
  hunks: readonly Hunk[],
  read: (file: string) => string,
): Map<string, string> {
  const byFile = Map.groupBy(hunks, ({ file }) => file);
  return new Map([...byFile].map(([file, own]) => [file, applyHunks(read(file), own)]));
}

/** The line at which a site that was left alone stands, once the other hunks are applied. */
export function lineAfter(site: Hunk, applied: readonly Hunk[]): number {
  return applied.filter(({ file, line }) => file === site.file && line < site.line)
    .reduce((line, { from, to }) => line + lineCount(to) - lineCount(from), site.line);
}

/** The line on which `from` stands, which in a call of several lines may be below `line`. */
export function editedLineOf(hunk: Hunk, text: string): number {
  return lineCount(text.slice(0, offsetOf(text, hunk)));
}

export function placeOf({ file, line }: Pick<Hunk, "file" | "line">): string {
  return `${file}:${line}`;
}

/** Further down than this, a match belongs to another statement. */
const LONGEST_CALL = 8;

function applyHunks(text: string, hunks: readonly Hunk[]): string {
  return hunks.map((hunk) => ({ ...hunk, at: offsetOf(text, hunk) }))
    .sort((a, b) => b.at - a.at)
    .reduce(
      (rest, { at, from, to }) => rest.slice(0, at) + to + rest.slice(at + from.length),
      text,
    );
}

function offsetOf(text: string, hunk: Hunk): number {
  const { line, from } = hunk;
  const lines = text.split(/(?<=\n)/);
  const edge = (character: string) => /\w/.test(character) ? "\\b" : "";
  const pattern = new RegExp(edge(from[0]) + RegExp.escape(from) + edge(from.at(-1)!));
  const found = lines.slice(line - 1, line - 1 + LONGEST_CALL).join("").search(pattern);
  if (found < 0) throw new BenchError(`Cannot edit "${placeOf(hunk)}": "${from}" is not there`);
  return lines.slice(0, line - 1).join("").length + found;
}

function lineCount(text: string): number {
  return text.split("\n").length;
}
