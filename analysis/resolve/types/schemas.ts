/**
 * The values that a zod or valibot schema describes, read off the calls that build it. An object's are a
 * literal, so its keys are the symbols of `z.object({ … })`. What is not understood is an outside
 * result, as all of it would be without this file.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import {
  type CallExpr,
  type Entry,
  type ExprId,
  type MemberExpr,
  NONE,
} from "../../collect/facts.ts";
import { literalOf } from "../rules/strings.ts";
import type { Query } from "../solver/query.ts";
import type { Solver } from "../solver/solver.ts";
import type { LiteralValue, Value, Values } from "../solver/values.ts";
import type { Definition, SourceFile } from "../source_file.ts";

/** `infer` for `zod.z.infer`, `pipe` for `valibot.pipe`; undefined for a name from anywhere else. */
export function schemaFunction(name: string | undefined): string | undefined {
  return MODULE.exec(name ?? "")?.[1];
}

/** The values that the schema which an expression gives accepts. */
export function schemaValues(s: Solver, file: SourceFile, id: ExprId | undefined): Values {
  return id === undefined || id === NONE ? [s.make.result] : s.read(schemaQuery(s, file, id));
}

/** What a value of an object schema holds under a key. */
export function schemaEntry(s: Solver, schema: LiteralValue, name: string): Values {
  const { frame, frame: { file }, origin } = schema;
  const shape = file.exprs[origin];
  return s.read(frame.query(`schema ${origin} ${name}`, (s) => {
    const entries = shape.kind === "container" ? shape.entries : [];
    const own = ownEntry(file, origin, name);
    if (own) return schemaValues(s, file, own.value);
    return entries.filter(({ spread }) => spread)
      .flatMap(({ value }) => entriesOf(s, schemaValues(s, file, value), name));
  }));
}

/** What `schema.parse(…)` or `parse(schema, …)` gives besides an outside result. */
export function parsedValues(s: Solver, file: SourceFile, call: CallExpr): Values {
  return throughMethod(s, file, call, /^parse(Async)?$/);
}

/** What the `data` or `output` of a `safeParse` is, besides an outside result. */
export function safelyParsedValues(s: Solver, file: SourceFile, read: MemberExpr): Values {
  if (read.name !== "data" && read.name !== "output") return [];
  return [read.object, ...file.assignmentsOf(read.object)].flatMap((id) => {
    const source = file.exprs[id];
    const call = source.kind === "await" ? file.exprs[source.value] : source;
    return call.kind === "call" ? throughMethod(s, file, call, /^safeParse(Async)?$/) : [];
  });
}

/** What a literal has to be to pass the schema that a call parses it with. */
export function parserOf(s: Solver, file: SourceFile, call: CallExpr): Values {
  return throughMethod(s, file, call, /^(parse|safeParse)(Async)?$/);
}

/** The schema of which a call such as `schema.pick(…)` or `pick(schema, …)` names some keys. */
export function maskedBy(s: Solver, file: SourceFile, call: CallExpr): Values {
  return throughMethod(s, file, call, /^(pick|omit|partial|required)$/);
}

/** The keys of this name that an object schema has, and that no view on the way lets off. */
export function demandedKeys(
  s: Solver,
  { frame: { file }, origin, isSchema, waiver }: LiteralValue,
  name: string,
  depth = 0,
): Definition[] {
  const shape = file.exprs[origin];
  if (!isSchema || shape.kind !== "container" || depth > MOST_SPREADS) return [];
  if (waiver && waiver.names.includes(name) !== waiver.allBut) return [];
  const own = ownEntry(file, origin, name);
  if (own) return [file.symbolOfKey(own.key) ?? []].flat();
  return shape.entries.filter(({ spread }) => spread)
    .flatMap(({ value }) => schemaValues(s, file, value))
    .flatMap((part) => part.kind === "literal" ? demandedKeys(s, part, name, depth + 1) : []);
}

/** An object schema that lets these keys off, or all others. Keys that are not known may be any. */
export function waiving(
  s: Solver,
  value: Value,
  names: readonly string[] | undefined,
  allBut: boolean,
): Value {
  if (value.kind !== "literal" || !value.isSchema) return value;
  const [old, now] = [new Set(value.waiver?.names), new Set(names)];
  const [wasOpen, isOpen] = [value.waiver?.allBut ?? false, allBut || !names];
  const joined = wasOpen
    ? isOpen ? old.intersection(now) : old.difference(now)
    : isOpen
    ? now.difference(old)
    : old.union(now);
  const waiver = { names: [...joined].sort(), allBut: wasOpen || isOpen };
  return s.make.schema(value.frame, value.origin, waiver);
}

/** The keys that `{ a: true }`, `["a"]` or the type `"a" | "b"` lists, where all can be read. */
export function namesAt(file: SourceFile, id: ExprId | undefined): string[] | undefined {
  const expr = file.exprs[id ?? NONE];
  const parts = expr?.kind === "container"
    ? expr.entries.map(({ key, value }) => expr.type === "list" ? value : key)
    : expr?.kind === "either"
    ? expr.options
    : [id];
  const names = parts.map((part) => literalOf(file, part));
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** Objects that spread each other end long before this; cyclic ones never do. */
const MOST_SPREADS = 6;

/** What the callback of `schema.refine(…)` or `schema.transform(…)` is given, where that is known. */
export function checkedValues(s: Solver, file: SourceFile, call: CallExpr): Values {
  return throughMethod(s, file, call, /^(refine|superRefine|transform)$/);
}

/** The argument of `z.literal(…)`, where that is an object schema's entry under a key. */
export function schemaTag({ frame: { file }, origin }: LiteralValue, name: string): ExprId {
  const entry = file.exprs[ownEntry(file, origin, name)?.value ?? NONE];
  const isTag = entry?.kind === "call" && lastName(file.exprs, entry.callee) === "literal";
  return isTag ? entry.arguments[0]?.value ?? NONE : NONE;
}

const MODULE =
  /^(?:zod(?:\/v[34]|\/mini)?|@hono\/zod-openapi|valibot)\.(?:z\.)?(?:coerce\.|iso\.)?(\w+)$/;

const SHAPE = /^(shape|entries)$/;

const PRIMITIVES =
  /^(string|number|boolean|bigint|date|literal|enum_?|nativeEnum|picklist|email|url|uuid|int)$/;

/** The methods after which a schema gives something that only running them would tell. */
const TRANSFORMS = /^(transform|pipe|keyof|promise)$/;

function throughMethod(s: Solver, file: SourceFile, call: CallExpr, methods: RegExp): Values {
  const callee = file.exprs[call.callee];
  if (!file.language.hasInterfaces || !methods.test(lastName(file.exprs, call.callee) ?? "")) {
    return [];
  }
  const isFunction = schemaFunction(s.program.externalNameOf(file, call.callee)) !== undefined;
  const schema = isFunction
    ? call.arguments[0]?.value
    : callee.kind === "member"
    ? callee.object
    : NONE;
  return schemaValues(s, file, schema).filter(({ kind }) => kind !== "external");
}

function ownEntry(file: SourceFile, literal: ExprId, name: string): Entry | undefined {
  const shape = file.exprs[literal];
  return (shape.kind === "container" ? shape.entries : []).findLast(({ key }) => {
    const written = file.exprs[key];
    return written?.kind === "string" && written.text === name;
  });
}

function schemaQuery(s: Solver, file: SourceFile, id: ExprId): Query {
  return s.root(file).query(`schema ${id}`, (s) => describedBy(s, file, id));
}

function entriesOf(s: Solver, values: Values, name: string): Values {
  return values.flatMap((value) =>
    value.kind === "literal" ? schemaEntry(s, value, name) : s.make.result
  );
}

function describedBy(s: Solver, file: SourceFile, id: ExprId): Values {
  const expr = file.exprs[id];
  const described = (inner: ExprId) => schemaValues(s, file, inner);
  if (expr.kind === "call") return builtBy(s, file, expr);
  if (expr.kind === "typeof") return described(expr.value);
  if (expr.kind === "typed" && expr.how === "satisfies") return described(expr.value);
  if (expr.kind === "either") return expr.options.flatMap(described);
  if (expr.kind === "container" && expr.type === "list") {
    return expr.entries.flatMap(({ value }) => described(value));
  }
  if (expr.kind === "member") {
    if (SHAPE.test(expr.name)) return described(expr.object);
    const object = file.exprs[expr.object];
    if (object.kind === "member" && SHAPE.test(object.name)) {
      return entriesOf(s, described(object.object), expr.name);
    }
  }
  return s.program.declarationsOf(file, id).flatMap((found) => {
    // A type of the same name is no schema.
    if (found.kind === "definition" && found.definition.fact.kind === "type") return [];
    if (found.kind !== "variable") return s.make.result;
    const { file, fact } = found.variable;
    const values = fact.values.filter((value) => file.exprs[value].kind !== "definition");
    return values.length > 0 ? values.flatMap((id) => schemaValues(s, file, id)) : s.make.result;
  });
}

function builtBy(s: Solver, file: SourceFile, call: CallExpr): Values {
  const given = call.arguments.map(({ value }) => value);
  const described = (id: ExprId | undefined) => schemaValues(s, file, id);
  const listOf = (id: ExprId) => [s.make.collection("sequence", schemaQuery(s, file, id))];
  const maker = schemaFunction(s.program.externalNameOf(file, call.callee));
  if (maker !== undefined) {
    if (PRIMITIVES.test(maker)) return [s.make.plain];
    if (given.length === 0) return [s.make.result];
    switch (maker) {
      case "object":
      case "strictObject":
      case "looseObject":
        return shapeOf(s, file, given[0]);
      case "array":
        return listOf(given[0]);
      case "record":
        return [s.make.collection("record", s.make.plains, schemaQuery(s, file, given.at(-1)!))];
      case "optional":
      case "exactOptional":
      case "nullable":
      case "nullish":
      case "required":
      case "union":
      case "intersect":
        return described(given[0]);
      case "pipe":
        return given.some((id) => isTransform(file, id)) ? [s.make.result] : described(given[0]);
      case "discriminatedUnion":
      case "variant":
        return described(given[1]);
      case "intersection":
        return given.flatMap(described);
      case "partial":
      case "pick":
      case "omit":
        return viewOf(s, file, maker, described(given[0]), given[1]);
      default:
        return [s.make.result];
    }
  }
  const method = file.exprs[call.callee];
  if (method.kind !== "member" || TRANSFORMS.test(method.name)) return [s.make.result];
  switch (method.name) {
    case "array":
      return listOf(method.object);
    case "extend":
    case "safeExtend":
      // A key that is given again replaces the old one.
      return [
        ...viewOf(s, file, "omit", described(method.object), given[0]),
        ...shapeOf(s, file, given[0]),
      ];
    case "partial":
    case "deepPartial":
    case "pick":
    case "omit":
      return viewOf(s, file, method.name, described(method.object), given[0]);
    case "merge":
    case "and":
    case "or":
      return [...described(method.object), ...described(given[0])];
    default:
      return described(method.object);
  }
}

function viewOf(
  s: Solver,
  file: SourceFile,
  view: string,
  schemas: Values,
  mask: ExprId | undefined,
): Values {
  return schemas.map((schema) => waiving(s, schema, namesAt(file, mask), view === "pick"));
}

function isTransform({ exprs }: SourceFile, id: ExprId): boolean {
  const step = exprs[id];
  return step.kind === "call" && /^(raw)?transform/i.test(lastName(exprs, step.callee) ?? "");
}

/** The object that the argument of `z.object(…)` describes. */
function shapeOf(s: Solver, file: SourceFile, id: ExprId | undefined): Values {
  const isObject = (file: SourceFile, id: ExprId) => {
    const expr = file.exprs[id];
    return expr?.kind === "container" && expr.type === "object";
  };
  if (id === undefined) return [s.make.result];
  if (isObject(file, id)) return [s.make.schema(s.root(file), id)];
  const named = s.program.declarationsOf(file, id).flatMap((found) => {
    if (found.kind !== "variable") return [];
    const { file, fact } = found.variable;
    return fact.values.filter((id) => isObject(file, id))
      .map((id) => s.make.schema(s.root(file), id));
  });
  return named.length > 0 ? named : schemaValues(s, file, id);
}
