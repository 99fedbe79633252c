/**
 * Finds the source file, or the line of one, that a user means.
 * @module
 */

import { RippleError } from "../base/error.ts";
import type { Index } from "../store/index.ts";
import { ambiguous, nearest, notFound } from "./near_names.ts";
import { relativePath } from "./page.ts";

/** Splits `file:line`, or `file:line:column` as compilers print it. */
export function parseLocation(text: string): { file: string; line: number } | undefined {
  const match = /^(.*?[^:]):(\d+)(?::\d+)?$/.exec(text);
  return match ? { file: match[1], line: Number(match[2]) } : undefined;
}

/** The files meant by a path from the root, the end of one, or an absolute path. */
export function filesMatching({ files }: Pick<Index, "files">, typed: string): string[] {
  if (files.includes(typed)) return [typed];
  // macOS may save an accented name in another form than the one that is typed.
  const wanted = `/${relativePath(typed)}`.normalize();
  const forms = new Map(files.map((file) => [file, `/${file}`.normalize()]));
  const where = (test: (form: string) => boolean) => files.filter((file) => test(forms.get(file)!));
  if (/^\/([A-Za-z]:)?\//.test(wanted)) {
    return where((form) => wanted.endsWith(form)).sort((a, b) => b.length - a.length).slice(0, 1);
  }
  const whole = where((form) => form === wanted);
  return whole.length > 0 ? whole : where((form) => form.endsWith(wanted));
}

/** The one file meant, or an error that says why there is none. `rest` followed it in the text. */
export function findFile(index: Index, typed: string, rest = ""): string {
  const files = filesMatching(index, typed);
  if (files.length === 1) return files[0];
  if (files.length > 1) throw ambiguous(typed + rest, files.map((file) => file + rest));
  const wanted = `${relativePath(typed)}/`;
  const skipped = index.report.skipped.find(({ path }) => wanted.startsWith(`${path}/`));
  if (skipped) {
    throw notFound(typed + rest, `${skipped.path} is not indexed (${skipped.reason})`, []);
  }
  const near = nearest(typed, index.files).map((file) => file + rest);
  throw notFound(typed + rest, "no indexed source file has that path", near);
}

/** The offset at which a line of a file starts. */
export function startOfLine(index: Index, path: string, line: number): number {
  const lines = (index.text(path) ?? "").replace(/\n$/, "").split("\n");
  if (line < 1 || line > lines.length) {
    const message = `Cannot find "${path}:${line}": the file's lines are 1 to ${lines.length}`;
    throw new RippleError("not_found", message, { candidates: [] });
  }
  return lines.slice(0, line - 1).reduce((offset, { length }) => offset + length + 1, 0);
}
