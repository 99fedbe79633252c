/**
 * What a callee accepts, and which of its parameters a change renamed.
 * @module
 */

import { Flag, NONE, type Parameter } from "../collect/facts.ts";
import { isSupplied } from "../frameworks/frameworks.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { lastName } from "../collect/children.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { Comparison, Side } from "./comparison.ts";
import { isPositional, isRequired, type Signature } from "./misfits.ts";

/** The signatures that a callee offers, less those it binds. Empty where they cannot be known. */
export function signaturesOf(side: Side, callee: CodeSymbol, bound: number): Signature[] {
  const definition = side.definitionOf(callee);
  if (callee.kind === "class") return fieldSignatures(side, definition);
  if (!definition.isFunction) return [];
  const { file, fact } = definition;
  // Python runs the implementation; TypeScript's callers see the overloads, and an interface's first.
  const overloads = file.language.overloadsHideImplementation
    ? fact.overloads.map((id) => file.definitions[id].fact)
    : [];
  const isOffered = overloads.length === 0 || fact.bodyStart >= fact.end - 1;
  return [...isOffered ? [fact] : [], ...overloads].map(({ parameters }) =>
    parameters.filter((p, position) => position >= bound || !isPositional(p)).map((p) =>
      file.isTyped && mayBeVoid(side, callee, p) ? { ...p, optional: true } : p
    )
  );
}

/** Whether each call that fitted a function gives its arguments to the same parameters still. */
export function takesCallsAsBefore(old: CodeSymbol, now: CodeSymbol): boolean {
  const [had, has] = [old.fact, now.fact];
  const isPlain = ({ overloads, kind }: typeof had) =>
    overloads.length === 0 && (kind === "function" || kind === "method");
  if (!isPlain(had) || !isPlain(has) || old.kind !== now.kind) return false;
  const placeOf = ({ name, kind }: Parameter, position: number) =>
    kind === "keyword" || kind === "keyword_rest"
      ? `${kind} ${name}`
      : `${kind} ${name} ${position}`;
  const former = new Map(had.parameters.map((one, position) => [placeOf(one, position), one]));
  return (had.flags & BINDING) === (has.flags & BINDING) &&
    has.parameters.every((one, position) => {
      const was = former.get(placeOf(one, position));
      former.delete(placeOf(one, position));
      return !isRequired(one) || (was !== undefined && isRequired(was));
    }) && former.size === 0;
}

const BINDING = Flag.static | Flag.classMethod;

/** Whether a wrong number of arguments is an error in a file. Plain JavaScript allows it. */
export function checksArity(file: SourceFile): boolean {
  return file.language.checksArity || file.isTyped;
}

/** The parameters that kept all but their name, as old name to new. A class's are its fields. */
export function renamedParameters(
  comparison: Comparison,
  old: CodeSymbol,
  now: CodeSymbol,
): Map<string, string> {
  if (now.kind === "class") return renamedFields(comparison, now);
  const [before, after] = [old.fact.parameters, now.fact.parameters];
  const [had, has] = [before, after].map((signature) => new Set(signature.map(({ name }) => name)));
  const come = after.filter(({ name }) => name && !had.has(name));
  const renames = new Map<string, string>();
  before.forEach((was, position) => {
    const is = after[position];
    if (!was.name || has.has(was.name) || !come.includes(is)) return;
    const [a, b] = [detailsOf(comparison.before, old, was), detailsOf(comparison.after, now, is)];
    // `timeout=30` did not become `retries=3`.
    const isAlike = is.kind === was.kind && is.optional === was.optional &&
      a.initial === b.initial && (a.type === b.type || !a.type || !b.type);
    // With one gone and two come in its place, either could be it.
    const isClear = before.length === after.length || !come.includes(after[position + 1]) ||
      after[position + 1].optional !== is.optional;
    if (isAlike && isClear) renames.set(was.name, is.name);
  });
  return renames;
}

/** A parameter's type and default as they are written, less their spacing. */
export function detailsOf(
  side: Side,
  { path, fact }: CodeSymbol,
  { at, name }: Parameter,
): { type: string; initial: string } {
  const text = side.text(path).slice(at + name.length, fact.bodyStart);
  const parts = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"\n]*"|'[^'\n]*'|(?:#|\/\/).*|=>|\S/g)) {
    if (/^(#|\/\/)/.test(token)) continue;
    depth += Number("([{<".includes(token)) - Number(")]}>".includes(token));
    if (depth < 0 || (depth === 0 && (token === "," || (token === "=>" && !parts[0])))) break;
    if (depth === 0 && token === "=") parts.push("");
    else parts[parts.length - 1] += token.replaceAll("'", '"');
  }
  return { type: parts[0].replace(/^\??:?/, ""), initial: parts[1] ?? "" };
}

/** TypeScript lets a call leave out a `void`, and a type parameter may default to it. */
function mayBeVoid(side: Side, callee: CodeSymbol, parameter: Parameter): boolean {
  const { type } = detailsOf(side, callee, parameter);
  const { start, bodyStart } = callee.parent!.fact;
  return type.split("|").includes("void") ||
    (type !== "" && side.text(callee.path).slice(start, bodyStart).includes(`${type} = void`));
}

function renamedFields(comparison: Comparison, cls: CodeSymbol): Map<string, string> {
  const owners = [cls, ...comparison.after.graph.basesOf(cls)];
  return new Map(
    comparison.symbols.flatMap(({ before, after }) =>
      before && after?.kind === "variable" && before.name !== after.name &&
        owners.includes(after.parent!)
        ? [[before.name, after.name] as const]
        : []
    ),
  );
}

/** The constructor that a dataclass or a named tuple is given, or a plain class's empty one. */
function fieldSignatures(side: Side, cls: Definition): Signature[] {
  const { program } = side.graph;
  const order = program.hierarchy.orderOf(cls);
  const outside = order.filter((base) =>
    typeof base === "string" && !/(^|\.)(object|ABC|Generic)$/.test(base)
  );
  const isTuple = outside.length === 1 && /(^|\.)NamedTuple$/.test(String(outside[0]));
  if (outside.length > 0 && !isTuple) return [];
  const fields = new Map<string, Signature[number]>();
  for (const base of program.hierarchy.classesOf(cls).toReversed()) {
    const decorators = decoratorNames(base);
    if (
      decorators.some((name) => name !== "dataclass") ||
      (base.file.language.generatesMembers && base.fact.conforms.length > 0)
    ) return [];
    if (decorators.length === 0 && !isTuple) continue;
    for (const [name, { fact }] of [...base.members, ...base.instanceMembers]) {
      const type = lastName(base.file.exprs, fact.annotation);
      const field = base.file.definitions[fact.definition]?.fact;
      if (fact.annotation === NONE || !field || type === "ClassVar" || type === "KW_ONLY") continue;
      const source = side.text(base.file.path).slice(field.at, field.end);
      if (/\binit\s*=\s*False/.test(source)) continue;
      const optional = /=\s*(\w+\.)?field\(/.test(source)
        ? /\bdefault/.test(source)
        : source.includes("=");
      fields.set(name, {
        name,
        kind: /\bkw_only\s*=\s*True/.test(source) ? "keyword" : "either",
        optional,
      });
    }
  }
  return [[...fields.values()]];
}

/** The last names of a definition's decorators, called or not. */
export function decoratorNames({ file, fact }: Definition): string[] {
  return fact.decorators.map((id) => {
    for (let expr; (expr = file.exprs[id]).kind === "call";) id = expr.callee;
    return lastName(file.exprs, id) ?? "";
  });
}

/** Whether a decorator is known to leave a function's parameters as they are. */
export function keepsParameters(decorator: string): boolean {
  return TRANSPARENT_DECORATORS.has(decorator);
}

const TRANSPARENT_DECORATORS = new Set([
  "staticmethod",
  "classmethod",
  "abstractmethod",
  "override",
  "final",
  "cache",
  "lru_cache",
  "contextmanager",
  "asynccontextmanager",
  "dataclass",
]);

/** A function's parameters, less those that a framework fills. */
export function parametersToPass(side: Side, symbol: CodeSymbol): Parameter[] {
  const definition = side.definitionOf(symbol);
  return symbol.fact.parameters.filter((it) => !isSupplied(side.graph.program, definition, it));
}
