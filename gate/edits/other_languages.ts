/**
 * Finishes a rename in a language that the graph lacks, from the references that a language server
 * gave before the edit. A place is edited only if its line still reads as it did then.
 * @module
 */

import { RippleError, type Snapshot } from "@ripple/analysis";
import {
  applyEdits,
  type Break,
  type Suggestion,
  type TextEdit,
} from "@ripple/analysis/internal/edits";
import { append, decode, encode, type FileChange, languageOf } from "@ripple/analysis/internal";
import type { DocumentSymbol, ReferencedSymbol, Use } from "../workspace/lsp/references.ts";
import { isServed, serverFor } from "../workspace/lsp/servers.ts";
import type { EditContext } from "./context.ts";
import type { Run } from "./events.ts";
import { ReferenceCache } from "./reference_cache.ts";
import { needsLanguageServer } from "./requirement.ts";

export interface OtherFindings {
  readonly breaks: Omit<Break, "within">[];
  readonly suggestions: Suggestion[];
  readonly renames: { from: string; to: string }[];
  readonly unavailable: { file: string; reason: string }[];
  readonly files: Map<string, Uint8Array>;
}

export async function analyzeOtherLanguages(
  context: EditContext,
  snapshot: Snapshot,
  changed: readonly FileChange[],
  run: Run,
): Promise<OtherFindings> {
  const found: OtherFindings = {
    breaks: [],
    suggestions: [],
    renames: [],
    unavailable: [],
    files: new Map(),
  };
  const edits = new Map<string, TextEdit[]>();
  const cache = await ReferenceCache.of(context.folders.state, context.root);
  for (const file of changed) {
    const { path, oldPath, before, after } = file;
    if (languageOf(path) || !before || !(needsLanguageServer(file) || isServed(context, path))) {
      continue;
    }
    const had = await cache.load(oldPath);
    const has = typeof had === "string" ? had : await symbolsNow(context, snapshot, file, run);
    if (typeof had === "string" || typeof has === "string") {
      found.unavailable.push({ file: path, reason: has as string });
      continue;
    }
    const known = found.suggestions.length;
    for (const symbol of had.filter(({ name }) => !has.some((other) => other.name === name))) {
      const successor = successorOf(symbol, had, has);
      if (successor) found.renames.push({ from: symbol.name, to: successor.name });
      for (const use of symbol.uses) {
        reportUse(snapshot, { file: oldPath, symbol, successor, use }, found, edits);
      }
    }
    await cache.conclude(
      path,
      after?.bytes,
      found.suggestions.slice(known).filter((s) => s.action !== "check").length,
    );
  }
  for (const [path, list] of edits) {
    const original = decode(path, snapshot.read(path)!)!;
    found.files.set(path, encode(original, applyEdits(original.text, list)));
  }
  return found;
}

async function symbolsNow(
  context: EditContext,
  snapshot: Snapshot,
  { path, after }: FileChange,
  run: Run,
) {
  if (!after) return [];
  try {
    const server = await serverFor(context, path);
    if (!server) return "no language server is set for it";
    return await (await import("../workspace/lsp/references.ts")).documentSymbols(
      server,
      snapshot,
      path,
    );
  } catch (error) {
    if (!(error instanceof RippleError)) throw error;
    run.failed("document_symbols", error);
    return error.message;
  }
}

/** The one new symbol beside it that reads the same but for its name. */
function successorOf(
  symbol: DocumentSymbol,
  had: readonly DocumentSymbol[],
  has: readonly DocumentSymbol[],
) {
  const scopeOf = ({ name, bareName }: DocumentSymbol) => name.slice(0, -bareName.length);
  const alike = has.filter((other) =>
    other.shape === symbol.shape && scopeOf(other) === scopeOf(symbol) &&
    !had.some(({ name, line }) => name === other.name && line !== symbol.line)
  );
  return alike.length === 1 ? alike[0] : undefined;
}

/** A use, from before the edit, of a symbol that its `file` no longer has. */
interface StaleUse {
  readonly file: string;
  readonly symbol: ReferencedSymbol;
  readonly successor: DocumentSymbol | undefined;
  readonly use: Use;
}

function reportUse(
  snapshot: Snapshot,
  { file, symbol, successor, use }: StaleUse,
  found: OtherFindings,
  edits: Map<string, TextEdit[]>,
): void {
  const bytes = snapshot.read(use.file);
  const lines = (bytes && decode(use.file, bytes)?.text.split("\n")) ?? [];
  const isUnmoved = lines[use.line - 1] === use.text;
  const index = isUnmoved ? use.line - 1 : lines.indexOf(use.text);
  if (index < 0 || !use.text.startsWith(symbol.bareName, use.column)) return;
  const message = `${symbol.name} was ${
    successor ? `renamed to ${successor.bareName}` : "removed or moved"
  }`;
  const place = {
    file: use.file,
    line: index + 1,
    symbol: `${file}::${symbol.name}`,
    message,
    code: use.text.trim(),
  };
  const isSure = successor && (isUnmoved || lines.lastIndexOf(use.text) === index);
  found.suggestions.push({ action: isSure ? "fix" : "check", ...place });
  if (!isSure) return;
  found.breaks.push({ ...place, kind: "renamed" });
  const start = lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, use.column);
  append(edits, use.file, { start, end: start + symbol.bareName.length, text: successor.bareName });
}
