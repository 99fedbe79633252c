/**
 * Tells a member from a value that merely passes under its name. After `table = { save }`, the call
 * `table.save()` reaches the function `save`, and yet does not name it.
 * @module
 */

import type { ExprId, MemberExpr } from "../collect/facts.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { Side } from "./comparison.ts";

/** Whether the object before the dot can be one that declares the member. */
export function canDeclare(
  { graph: { program }, uses }: Side,
  file: SourceFile,
  use: MemberExpr,
  member: Definition,
): boolean {
  const owner = member.parent!;
  if (file.exprs[use.object].kind === "super") return true;
  if (!owner.isClassLike && owner.fact.kind !== "module") return owner.fact.kind !== "method";
  return uses.values(file, use.object).some((value) => {
    if (!owner.isClassLike) return value.kind === "module";
    if (value.kind !== "class" && value.kind !== "instance") return false;
    const { hierarchy } = program;
    return [value.definition, ...value.open ? hierarchy.subclassesOf(value.definition) : []]
      .some((cls) => cls === owner || hierarchy.ancestorsOf(cls).includes(owner));
  });
}

/** The interfaces and classes that a TypeScript object literal is declared, or passed, as. */
export function expectedTypes(side: Side, file: SourceFile, id: ExprId, depth = 0): Definition[] {
  if (depth > MAX_DEPTH) return [];
  const named = (where: SourceFile, type: ExprId) => typesNamed(side, where, type, 0);
  return file.usesOf(id).flatMap(({ kind, by }) => {
    if (kind === "variable") return named(file, file.facts.variables[by].annotation);
    if (kind === "result") return named(file, file.definitions[by].fact.declared);
    const user = file.exprs[by];
    if (kind === "read" && user.kind === "parameter") {
      return named(file, file.definitions[user.definition].fact.parameters[user.index].annotation);
    }
    if (kind !== "part") return [];
    if (user.kind === "typed") return named(file, user.type);
    if (user.kind === "either" || (user.kind === "container" && user.type === "list")) {
      return expectedTypes(side, file, by, depth + 1);
    }
    if (user.kind !== "call") return [];
    const position = user.arguments.findIndex(({ value }) => value === id);
    const site = side.uses.site(file, by);
    return (site?.edges ?? []).flatMap(({ callee, passesArguments }) => {
      const parameter = passesArguments ? callee.fact.parameters[position] : undefined;
      return parameter ? named(side.graph.program.file(callee.path), parameter.annotation) : [];
    });
  });
}

const MAX_DEPTH = 4;
/** Generic types whose values have the members of their first argument, or are lists of those. */
const WRAPPERS = /^(Array|ReadonlyArray|Promise|Partial|Readonly|Required|Omit|Pick)$/;

function typesNamed(side: Side, file: SourceFile, id: ExprId, depth: number): Definition[] {
  const type = file.exprs[id];
  if (!type || depth > MAX_DEPTH) return [];
  const within = (inner: ExprId, where = file) => typesNamed(side, where, inner, depth + 1);
  if (type.kind === "either" || type.kind === "both") {
    return type.options.flatMap((option) => within(option));
  }
  if (type.kind === "index") {
    const isWrapper = WRAPPERS.test(side.graph.program.externalNameOf(file, type.object) ?? "");
    return within(isWrapper ? type.keys[0] : type.object);
  }
  return side.graph.program.definitionsOf(file, id).flatMap((found) =>
    found.fact.kind === "type"
      ? within(found.fact.declared, found.file)
      : [found, ...side.graph.program.hierarchy.ancestorsOf(found)]
  );
}
