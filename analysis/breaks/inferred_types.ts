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

/**
 * A function that is no longer in the object which a returned call is given, where other code still
 * reads that name. `return bind({ load, save }, db)` mostly gives an object with the same keys.
 */
export function lostWrappedMethod(
  { before, after }: Comparison,
  old: CodeSymbol,
  now: CodeSymbol,
): string | undefined {
  const { program } = after.graph;
  const kept = new Set(wrappedEntriesOf(after, now).map(({ name }) => name));
  const isRead = (name: string) =>
    [...program.pathsWith(name)].some((path) => {
      const file = after.file(path);
      return file && program.dependsOn(path, now.path) &&
        file.mentionsOf(name).some((id) => file.exprs[id].kind === "member");
    });
  const isFunction = ({ file, value }: Entry) =>
    file.exprs[value].kind === "definition" ||
    before.graph.program.declarationsOf(file, value)
      .some((found) => found.kind === "definition" && found.definition.isFunction);
  return wrappedEntriesOf(before, old)
    .find((entry) => !kept.has(entry.name) && isFunction(entry) && isRead(entry.name))?.name;
}

interface Entry {
  readonly file: SourceFile;
  readonly name: string;
  readonly value: ExprId;
}

/** The entries of the object literals among the arguments of the calls that it returns. */
function wrappedEntriesOf(side: Side, symbol: CodeSymbol): Entry[] {
  return sourcesOf(side, symbol).flatMap(({ file, id }) => {
    const call = file.exprs[id];
    return (call.kind === "call" && call.form !== "jsx" ? call.arguments : [])
      .flatMap(({ value }) => [value, ...file.assignmentsOf(value)]).map((id) => file.exprs[id])
      .flatMap((given) =>
        given?.kind === "container" && given.type === "object" ? given.entries : []
      )
      .flatMap(({ key, value }) => {
        const written = file.exprs[key];
        return written?.kind === "string" ? { file, name: written.text, value } : [];
      });
  });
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
