/**
 * A function or variable without an annotation has the type of what it calls: `return load()`
 * becoming `return parse()` changes it, where the two are declared with results that plainly differ.
 * @module
 */

import { lastName } from "../collect/children.ts";
import { type ExprId, NONE } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { QUICK } from "../resolve/effort.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import type { Comparison, Side } from "./comparison.ts";
import { awaitedType, oversteps, type PlainType, resultTypeOf, UNKNOWN } from "./plain_types.ts";

/** Whether it now gives the result of a call that it surely could not give before. */
export function givesAnotherResult(
  comparison: Comparison,
  old: CodeSymbol,
  now: CodeSymbol,
): boolean {
  const { before, after } = comparison;
  const [had, has] = [sourcesOf(before, old), sourcesOf(after, now)];
  const known = new Set(had.map(({ name }) => name));
  const added = has.filter(({ name }) => name && !known.has(name));
  if (added.length === 0) return false;
  const typeOf = ({ isAwaited }: Source, callee: CodeSymbol | undefined): PlainType => {
    const type = callee ? resultTypeOf(after.graph.program, after.definitionOf(callee)) : UNKNOWN;
    return isAwaited ? awaitedType(type) : type;
  };
  // Classes are compared by identity, so the old callees are read in the new graph too.
  const was = had.flatMap((source) => {
    const callee = calleeOf(before, source);
    return typeOf(source, callee && comparison.successor(callee));
  });
  return added.some((source) =>
    oversteps(after.graph.program, typeOf(source, calleeOf(after, source)), was)
  );
}

/** An expression that a symbol returns or holds. Only a call has a `name`. */
interface Source {
  readonly file: SourceFile;
  readonly id: ExprId;
  readonly name: string | undefined;
  readonly isAwaited: boolean;
}

function sourcesOf(side: Side, symbol: CodeSymbol): Source[] {
  const definition = side.definitionOf(symbol);
  const { file, fact } = definition;
  const given = definition.isFunction ? fact.returns : file.variableOf(definition)?.fact.values;
  return (given ?? []).flatMap((written) => {
    const outer = file.exprs[written];
    if (outer.kind === "constant" && outer.type === "none") return [];
    const isAwaited = outer.kind === "await";
    const id = isAwaited ? outer.value : written;
    const call = file.exprs[id];
    const name = lastName(file.exprs, call.kind === "call" ? call.callee : NONE);
    return { file, id, name, isAwaited };
  });
}

function calleeOf({ graph }: Side, { file, id, name }: Source): CodeSymbol | undefined {
  const [edge] = name && graph.withEffort(QUICK).meanings.site(file, id)?.edges || [];
  return edge?.certainty === "exact" && edge.via !== "constructor" ? edge.callee : undefined;
}
