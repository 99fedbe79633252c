/**
 * A file's symbols and their uses, as a language server sees them.
 *
 * The protocol has no way to say "I have read everything", and a server that has not answers with
 * too little and no error. So the questions are repeated until the answers stand still, and for
 * longer while they name no other file although the text of one suggests that they should.
 * @module
 */

import { extname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { RippleError, Snapshot } from "@ripple/analysis";
import { memo } from "@ripple/analysis/internal";
import { type LanguageServer, STILL_READING, textOf } from "./client.ts";
import type { Location, Range } from "./protocol.ts";
import { type DocumentSymbol, symbolsIn } from "./symbols.ts";

export type { DocumentSymbol };

/** Gives a file's lines, or none where it cannot be read. */
export type Lines = (path: string) => readonly string[];

/** Lines start at 1, and columns at 0. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Use extends Place {
  /** The whole line. */
  readonly text: string;
}

export interface ReferencedSymbol extends DocumentSymbol {
  readonly uses: readonly Use[];
}

export interface ReferenceOptions {
  /** Picks the symbols to ask about. */
  choose(symbols: readonly DocumentSymbol[]): readonly DocumentSymbol[];
  /** Hears of a symbol whose references the server refused to give. */
  onFailure(symbol: string, error: RippleError): void;
}

/** The symbols of a file as it is on disk. A server that has just seen it may give none at first. */
export async function documentSymbols(
  server: LanguageServer,
  snapshot: Snapshot,
  path: string,
): Promise<DocumentSymbol[]> {
  server.show(snapshot, path);
  const ask = () => symbolsIn(server, path, textOf(snapshot, path) ?? "");
  let found = await ask();
  while (found.length === 0 && Date.now() - server.busySince < SETTLE_MS) {
    await delay(POLL_MS);
    found = await ask();
  }
  return found;
}

/** The places in the repository that use the name at a place. */
export async function usesOf(
  server: LanguageServer,
  linesOf: Lines,
  place: Place,
  context: { includeDeclaration: boolean } = { includeDeclaration: false },
): Promise<Use[]> {
  const locations = await server.request<Location[]>("textDocument/references", {
    ...positionOf(server, place),
    context,
  });
  return (locations ?? []).flatMap(({ uri, range }) => useAt(server, linesOf, uri, range) ?? []);
}

/** Undefined outside the repository, and past the end of a file. */
export function useAt(
  server: LanguageServer,
  linesOf: Lines,
  uri: string,
  { start }: Range,
): Use | undefined {
  const file = server.pathOf(uri);
  const text = file ? linesOf(file)[start.line] : undefined;
  return text === undefined
    ? undefined
    : { file: file!, line: start.line + 1, column: start.character, text };
}

/** A place as the protocol spells it. */
export function positionOf(server: LanguageServer, { file, line, column }: Place) {
  return {
    textDocument: { uri: server.uriOf(file) },
    position: { line: line - 1, character: column },
  };
}

/** Reads each file of a snapshot once. */
export function linesIn(snapshot: Snapshot): Lines {
  const known = new Map<string, string[]>();
  return (path) => memo(known, path, () => textOf(snapshot, path)?.split("\n") ?? []);
}

export async function referencedSymbols(
  server: LanguageServer,
  snapshot: Snapshot,
  path: string,
  { choose, onFailure }: ReferenceOptions,
): Promise<ReferencedSymbol[]> {
  const symbols = choose(await documentSymbols(server, snapshot, path));
  const isMentioned = isMentionedElsewhere(snapshot, path, symbols);
  const started = Date.now();
  const { timeoutMs } = server.setting;
  for (let previous = "";; await delay(POLL_MS)) {
    const failures = new Map<string, RippleError>();
    const answers = await askAll(server, snapshot, path, symbols, failures);
    const age = Date.now() - server.busySince;
    const hasOnlyLocalUses = answers.every(({ uses }) => uses.every(({ file }) => file === path));
    const isLate = age > timeoutMs * PATIENCE;
    const isStill = isLate || (age > SETTLE_MS && JSON.stringify(answers) === previous);
    if (!server.isWorking && isStill && !(hasOnlyLocalUses && isMentioned && !isLate)) {
      for (const [symbol, error] of failures) onFailure(symbol, error);
      return answers;
    }
    if (Date.now() - started > timeoutMs * GIVE_UP) throw server.error("timeout", STILL_READING);
    previous = JSON.stringify(answers);
  }
}

const POLL_MS = 250;
/** How long after new files an answer is not believed at all. */
const SETTLE_MS = 1000;
/** As shares of a request's time: how long an unlikely answer is doubted, and a busy server awaited. */
const PATIENCE = 0.5;
const GIVE_UP = 1.5;

async function askAll(
  server: LanguageServer,
  snapshot: Snapshot,
  path: string,
  symbols: readonly DocumentSymbol[],
  failures: Map<string, RippleError>,
): Promise<ReferencedSymbol[]> {
  const linesOf = linesIn(snapshot);
  const answers = [];
  for (const symbol of symbols) {
    const uses = await usesOf(server, linesOf, { ...symbol, file: path }).catch((error) => {
      if (!server.isAlive) throw error;
      failures.set(symbol.name, error);
      return [];
    });
    answers.push({ ...symbol, uses });
  }
  return answers;
}

function isMentionedElsewhere(
  snapshot: Snapshot,
  path: string,
  symbols: readonly DocumentSymbol[],
): boolean {
  return snapshot.list().paths.some((other) =>
    other !== path && extname(other) === extname(path) &&
    linesIn(snapshot)(other).some((line) => symbols.some(({ bareName }) => line.includes(bareName)))
  );
}
