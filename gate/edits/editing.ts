/**
 * An edit as a host describes it, and the file that it makes.
 * @module
 */

import { decode, encode, workTree } from "@ripple/analysis/internal/files";

/** An edit to one file, as a host's tool describes it. */
export interface FileEditing {
  /** From the root. */
  readonly file: string;
  /** The whole new text; null where the file is deleted. */
  readonly content?: string | null;
  readonly replacements?: readonly Replacement[];
  /** The whole old text, where the host tells it afterwards; null where there was no file. */
  readonly original?: string | null;
}

/** One text for another. */
export interface Replacement {
  readonly old: string;
  readonly new: string;
  readonly all: boolean;
  /** In a patch, the first match counts that follows both the replacement before and this text. */
  readonly below?: string;
}

/** The file's bytes after an edit that is not yet made. Undefined where it would not apply. */
export function bytesAfter(root: string, edit: FileEditing): Uint8Array | null | undefined {
  if (edit.content === null) return null;
  const bytes = workTree(root).read(edit.file);
  const saved = bytes && decode(edit.file, bytes);
  const text = edit.content ?? replaced(saved?.text ?? "", edit.replacements);
  if (text === undefined) return undefined;
  return saved ? encode(saved, unixText(text)) : new TextEncoder().encode(text);
}

/** Undefined where a replacement has no one place to go. */
function replaced(text: string, replacements: FileEditing["replacements"]): string | undefined {
  if (!replacements) return undefined;
  let reached = 0;
  for (const replacement of replacements) {
    const [old, now] = [replacement.old, replacement.new].map(unixText);
    const parts = old === "" ? (text === "" ? ["", ""] : []) : text.split(old);
    if (parts.length < 2) return undefined;
    if (parts.length === 2 || replacement.all) {
      text = parts.join(now);
      reached = parts[0].length + now.length;
      continue;
    }
    const from = replacement.below === undefined ? -1 : text.indexOf(replacement.below, reached);
    const at: number = from < 0 ? -1 : `\n${text}`.indexOf(`\n${old}`, from);
    if (at < 0) return undefined;
    text = text.slice(0, at) + now + text.slice(at + old.length);
    reached = at + now.length;
  }
  return text;
}

/** A text as decoding gives it. */
export function unixText(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}
