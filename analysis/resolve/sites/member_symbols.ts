/**
 * Which symbols declare a member of a value: a field, a method, a type's property, a literal's key.
 * @module
 */

import { ListAnswers } from "../../base/long_lists.ts";
import { NONE } from "../../collect/facts.ts";
import { Key } from "../../store/keys.ts";
import type { Declaration } from "../declarations.ts";
import { isRef, unwrapped } from "../rules/containers.ts";
import { evaluate } from "../rules/evaluate.ts";
import { rawMember } from "../rules/members.ts";
import { parameterValues } from "../rules/parameters.ts";
import { variableValues } from "../rules/variables.ts";
import type { Solver } from "../solver/solver.ts";
import type { LiteralValue, Value, Values } from "../solver/values.ts";
import { type Definition, definitionsOf, type SourceFile, type Variable } from "../source_file.ts";
import { typeOf } from "../types/annotations.ts";
import { outsideAugmentations } from "../types/augmentations.ts";
import { schemaValues } from "../types/schemas.ts";

/** Whether any symbol has this name. Where none has, no value need be worked out. */
export function isSymbolName({ program }: Solver, name: string): boolean {
  return program.pathsWith(Key.symbol(name)).size + program.pathsWith(Key.inline(name)).size > 0;
}

/** The symbols that `owner.name` can mean, those of subclasses among them. */
export function memberSymbols(
  s: Solver,
  file: SourceFile,
  owner: Value,
  name: string,
): readonly Definition[] {
  if (isRef(owner) && name !== "value") {
    return unwrapped(s, owner).flatMap((held) => memberSymbols(s, file, held, name));
  }
  if (owner.kind === "module") {
    const module = { kind: "module", module: owner.module } as const;
    return symbolsAmong(s, s.program.declarations.memberNamedBy(module, name));
  }
  if (owner.kind !== "class" && owner.kind !== "instance") {
    const functions = functionsNamed(rawMember(s, s.root(file), owner, name), name);
    return [...new Set([...functions, ...declaredSymbols(s, owner, name)])];
  }
  if (isOmitted(owner, name)) return [];
  const heirs = owner.open ? s.program.hierarchy.subclassesOf(owner.definition) : [];
  return DECLARED.about(heirs, `${owner.kind} ${name}`, () => [
    ...new Set([owner.definition, ...heirs].flatMap((cls) => declarers(s, cls, owner.kind, name))),
  ]);
}

const DECLARED = new ListAnswers<readonly Definition[]>();

/** The symbols that a type itself declares under a name, and not those that implement it. */
export function declaredSymbols(s: Solver, type: Value, name: string): Definition[] {
  if (isOmitted(type, name)) return [];
  if (type.kind === "external") {
    // Through `extends Omit<…>` the name may be left to the library, so the bases are read as types.
    return outsideAugmentations(s.program, type).flatMap((part) => {
      const bases = part.fact.bases.flatMap((id) => typeOf(s, s.root(part.file), id));
      return part.instanceMembers.has(name)
        ? declarers(s, part, "instance", name)
        : bases.flatMap((base) => base.kind === "external" ? [] : declaredSymbols(s, base, name));
    });
  }
  return type.kind === "instance" || type.kind === "class"
    ? declarers(s, type.definition, type.kind, name)
    : keySymbols(s, type, name);
}

/**
 * What a user means by `Owner.name` where another type declares the member: the one that an alias
 * stands for, a variable's, or that of a function's first parameter, which holds a component's props.
 */
export function indirectMembers(s: Solver, owner: Definition, name: string): Definition[] {
  const { file, fact } = owner;
  const root = s.root(file);
  const propsOf = (fn: Definition) =>
    fn.fact.parameters.length > 0 && file.language.hasJsx
      ? parameterValues(s, s.root(fn.file), fn, 0)
      : [];
  const variable = file.variableOf(owner);
  const types = owner.isFunction
    ? propsOf(owner)
    : fact.kind === "type" && fact.declared !== NONE
    ? typeOf(s, root, fact.declared)
    : (variable ? variableValues(s, root, variable) : [])
      .flatMap((value) => value.kind === "function" ? propsOf(value.definition) : value);
  return [...new Set(types.flatMap((type) => declaredSymbols(s, type, name)))];
}

/** The keys of this name that an object literal has, or takes from what is spread into it. */
export function keySymbols(
  s: Solver,
  owner: Value,
  name: string,
  seen = new Set<LiteralValue>(),
): Definition[] {
  if (owner.kind !== "literal" || owner.shape !== "record" || seen.has(owner)) return [];
  seen.add(owner);
  const { frame, frame: { file } } = owner;
  const literal = file.exprs[owner.origin];
  const found: Definition[] = [];
  for (const entry of literal.kind === "container" ? literal.entries.toReversed() : []) {
    const key = file.exprs[entry.key];
    if (key?.kind === "string" && !key.partial && key.text === name) {
      const symbol = file.symbolOfKey(entry.key);
      return symbol ? [...found, symbol] : found;
    }
    if (!entry.spread) continue;
    const sources = owner.isSchema
      ? schemaValues(s, file, entry.value)
      : evaluate(s, frame, entry.value);
    for (const source of sources) {
      const isTyped = source.kind === "instance";
      found.push(...isTyped ? declaredSymbols(s, source, name) : keySymbols(s, source, name, seen));
    }
  }
  return found;
}

export function symbolsAmong(s: Solver, declarations: readonly Declaration[]): Definition[] {
  return declarations.flatMap((found) => {
    if (found.kind === "module") {
      return found.module.kind === "file" ? s.program.file(found.module.path).module : [];
    }
    if (found.kind === "variable") return found.variable.definition ?? [];
    return found.kind === "definition" && found.definition.symbol === found.definition
      ? found.definition
      : [];
  });
}

export function functionsNamed(values: Values, name: string): Definition[] {
  return values.flatMap((value) =>
    value.kind === "function" && value.definition.fact.name === name ? value.definition : []
  );
}

function isOmitted(value: Value, name: string): boolean {
  return value.kind === "instance" && value.omitted?.includes(name) === true;
}

/** What the nearest class that has the name declares it as. */
function declarers(
  s: Solver,
  cls: Definition,
  side: "class" | "instance",
  name: string,
): Definition[] {
  for (const { members, instanceMembers } of s.program.hierarchy.classesOf(cls)) {
    const variables = [members.get(name), side === "instance" && instanceMembers.get(name)]
      .filter((variable): variable is Variable => Boolean(variable));
    if (variables.length === 0) continue;
    return variables.flatMap((variable) => variable.symbol ?? definitionsOf(variable))
      .filter((definition) => definition.symbol === definition);
  }
  return [];
}
