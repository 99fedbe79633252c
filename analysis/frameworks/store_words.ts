/**
 * What zustand and Pinia share: keys and strings that name the members of a store.
 * @module
 */

import { Flag } from "../collect/facts.ts";
import { declaredSymbols, memberSymbols } from "../resolve/sites/member_symbols.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Value, Values } from "../resolve/solver/values.ts";
import type { Definition } from "../resolve/source_file.ts";
import type { Link, Span } from "./framework.ts";

/** A store's members are those of a type or of an object literal. */
export function wordsOfMember({ fact, name, parent }: Definition): string[] {
  return (fact.flags & Flag.inline) !== 0 || parent?.kind === "interface" ||
      fact.kind === "method" ||
      (fact.kind === "function" && parent?.kind !== "module")
    ? [name]
    : [];
}

export function linksTo(
  s: Solver,
  stores: Values,
  spans: readonly Span[],
  kind: Link["kind"],
): Link[] {
  return spans.flatMap((span) =>
    stores.flatMap((store) => symbolsOf(s, store, span)).map((target) => ({
      ...span,
      target,
      kind,
    }))
  );
}

/** A type's own member, or a literal's key or method. */
function symbolsOf(s: Solver, store: Value, { file, word }: Span): readonly Definition[] {
  return store.kind === "literal"
    ? memberSymbols(s, file, store, word)
    : declaredSymbols(s, store, word);
}
