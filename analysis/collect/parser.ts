/**
 * Loads tree-sitter and its grammars, each once and only when first needed.
 * @module
 */

import type { Parser } from "web-tree-sitter";
import { loadRuntime } from "./runtime.ts";
import { type Grammar, readWasm } from "./wasm.ts";

export type { Grammar, Parser };

/** The shared parser of a grammar. Give it to `parseSyntax`. */
export function loadParser(grammar: Grammar): Promise<Parser> {
  let parser = parsers.get(grammar);
  if (!parser) {
    // One at a time: grammars are linked into one table of symbols, and would take each other's.
    parser = Promise.allSettled(parsers.values()).then(() => createParser(grammar));
    parsers.set(grammar, parser);
  }
  return parser;
}

const parsers = new Map<Grammar, Promise<Parser>>();

async function createParser(grammar: Grammar): Promise<Parser> {
  const [library, bytes] = await Promise.all([loadRuntime(), readWasm(grammar)]);
  return new library.Parser().setLanguage(await library.Language.load(bytes));
}
