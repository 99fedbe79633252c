/**
 * Spells out the arguments that a call spreads from a literal: `send(**{"to": a})`, and
 * `send(**options)` where `options` is a literal that nothing else reads.
 * @module
 */

import { type Argument, type ExprId, NONE } from "../collect/facts.ts";
import type { Program } from "../resolve/program.ts";
import type { SourceFile } from "../resolve/source_file.ts";

/** A keyword that comes of a key stands where that key's text does. */
export function spelledOut(
  program: Program,
  file: SourceFile,
  given: readonly Argument[],
): readonly Argument[] {
  if (given.every(({ kind }) => kind === "positional" || kind === "keyword")) return given;
  return given.flatMap((argument) => {
    const { kind, value } = argument;
    const isSpread = kind === "spread" || kind === "keyword_spread";
    return (isSpread && entriesOf(program, file, soleSource(file, value), kind)) || argument;
  });
}

function entriesOf(
  program: Program,
  file: SourceFile,
  id: ExprId,
  kind: Argument["kind"],
): readonly Argument[] | undefined {
  const source = file.exprs[id];
  if (source?.kind === "call") {
    const isDict = kind === "keyword_spread" &&
      program.externalNameOf(file, source.callee) === "dict";
    return isDict && source.arguments.every(({ kind }) => kind === "keyword")
      ? source.arguments
      : undefined;
  }
  if (source?.kind !== "container" || !source.ordered) return undefined;
  const found = source.entries.flatMap(({ key, value, spread }): Argument | [] => {
    const name = file.exprs[key];
    if (spread) return [];
    if (kind === "spread") {
      return key === NONE ? { kind: "positional", name: "", at: NONE, value } : [];
    }
    return name?.kind === "string" && !name.partial
      ? { kind: "keyword", name: name.text, at: name.at, value }
      : [];
  });
  return found.length === source.entries.length ? found : undefined;
}

/** Any other read may add to the literal, and other files may read what is not a function's own. */
function soleSource(file: SourceFile, id: ExprId): ExprId {
  const expr = file.exprs[id];
  if (expr.kind !== "name") return id;
  const variable = file.facts.variables[expr.variable];
  const [source, ...others] = file.assignmentsOf(id);
  const isOwn = variable?.space === "local" && file.definitions[variable.owner].isFunction &&
    variable.annotation === NONE && source !== undefined && others.length === 0;
  return isOwn && file.consumersOf(source).filter(({ kind }) => kind === "read").length === 1
    ? source
    : NONE;
}
