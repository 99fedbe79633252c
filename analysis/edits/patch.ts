/**
 * Writes edits as one unified diff, in the form that `git apply` and `patch -p1` read.
 * @module
 */

import { structuredPatch } from "diff";

/** A file's bytes now and after the edit. */
export interface Rewrite {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
}

/** The diff, and the files that are not UTF-8 and so cannot stand in a text. */
export function unifiedDiff(rewrites: readonly Rewrite[]): { diff: string; omitted: string[] } {
  const omitted: string[] = [];
  const parts = rewrites.map(({ path, before, after }) => {
    const [old, now] = [before, after].map(utf8);
    if (old !== undefined && now !== undefined) return filePatch(path, old, now);
    omitted.push(path);
    return "";
  });
  return { diff: parts.join(""), omitted };
}

/** With none, git would take every hunk for one at the file's end. */
const CONTEXT_LINES = 1;

function filePatch(path: string, before: string, after: string): string {
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: CONTEXT_LINES });
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  return [`--- ${quoted(`a/${path}`)}`, `+++ ${quoted(`b/${path}`)}`, ...body, ""].join("\n");
}

function quoted(name: string): string {
  const escaped = name.replace(
    /["\\]|[^ -\uffff]/g,
    (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  if (escaped !== name) return `"${escaped}"`;
  return name.includes(" ") ? `${name}\t` : name;
}

function utf8(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}
