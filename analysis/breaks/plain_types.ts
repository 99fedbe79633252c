/**
 * The little of a type that can be compared without a checker: whether it is a string, a number, a
 * list or a class of the repository. It can prove that one type never fits another, and never that
 * it does. Whatever it does not know fits everything.
 * @module
 */

import { type ExprId, Flag, NONE } from "../collect/facts.ts";
import type { Program } from "../resolve/program.ts";
import { literalOf } from "../resolve/rules/strings.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { isEverydayMember, lacksOnStrings } from "../languages/everyday_members.ts";

/** The options of a union. */
export type PlainType = readonly Option[];

type Option =
  | { readonly kind: "unknown" | "string" | "number" | "boolean" | "bytes" | "dict" }
  /** One of JavaScript's own classes, such as `Date`, which is none of the other standard types. */
  | { readonly kind: "host" }
  /** An object literal. Its keys are absent where it spreads or computes one. */
  | { readonly kind: "object"; readonly keys?: readonly string[] }
  | { readonly kind: "list" | "set" | "promise"; readonly of: PlainType }
  | { readonly kind: "class"; readonly definition: Definition };

export const UNKNOWN: PlainType = [{ kind: "unknown" }];

/** The type that an annotation spells. Null is left out, since a setting decides where it fits. */
export function plainTypeAt(program: Program, file: SourceFile, id: ExprId, depth = 0): PlainType {
  const expr = file.exprs[id];
  if (!expr || depth > MAX_DEPTH) return UNKNOWN;
  const inner = (part: ExprId) => plainTypeAt(program, file, part, depth + 1);
  switch (expr.kind) {
    case "constant":
      return expr.type === "none" ? [] : primitive(expr.type);
    case "string":
      return file.language.typesAreValues ? UNKNOWN : primitive("string");
    case "either":
      return expr.options.flatMap(inner);
    case "definition":
      return definedType(program, file.definitions[expr.definition], depth);
    case "name":
    case "member":
    case "index": {
      const [head, keys] = expr.kind === "index" ? [expr.object, expr.keys] : [id, []];
      const [found, ...others] = program.declarationsOf(file, head);
      if (!found || others.length > 0) return UNKNOWN;
      if (found.kind === "definition") return definedType(program, found.definition, depth);
      const name = found.kind === "external" ? found.name.replace(/^(typing|builtins)\./, "") : "";
      if (name === "Optional" || name === "Union") return keys.flatMap(inner);
      const kind = STANDARD_TYPES.get(name) ?? "unknown";
      const isContainer = kind === "list" || kind === "set" || kind === "promise";
      return [isContainer ? { kind, of: inner(keys[0] ?? NONE) } : { kind }];
    }
    default:
      return UNKNOWN;
  }
}

/** The type of a literal. */
export function literalTypeAt(file: SourceFile, id: ExprId): PlainType {
  const expr = file.exprs[id];
  if (expr?.kind === "string") return primitive("string");
  if (expr?.kind === "constant") return primitive(expr.type);
  if (expr?.kind !== "container") return UNKNOWN;
  if (expr.type === "list") return [{ kind: "list", of: UNKNOWN }];
  if (expr.type !== "object") return UNKNOWN;
  const keys = expr.entries.map(({ key }) => literalOf(file, key));
  return [{ kind: "object", keys: keys.every((key) => key !== undefined) ? keys : undefined }];
}

/** What a call of a function gives, going by its annotation. */
export function resultTypeOf(program: Program, { file, fact }: Definition): PlainType {
  if (fact.overloads.length > 0) return UNKNOWN;
  const declared = plainTypeAt(program, file, fact.declared);
  const isUndeclaredPromise = fact.declared === NONE && file.language.hasPromises &&
    (fact.flags & (Flag.async | Flag.generator)) === Flag.async;
  // `void` leaves no option, and a function of any result may stand for one that returns it.
  return isUndeclaredPromise ? [{ kind: "promise", of: UNKNOWN }] : declared;
}

/** The type that a field is declared with. */
export function fieldTypeOf(program: Program, field: Definition): PlainType {
  return plainTypeAt(program, field.file, field.file.variableOf(field)?.fact.annotation ?? NONE);
}

/** What awaiting a value of the type gives. */
export function awaitedType(type: PlainType): PlainType {
  return type.flatMap((option) => option.kind === "promise" ? option.of : option);
}

/** Whether some value of `given` is surely not one of `wanted`. */
export function oversteps(program: Program, given: PlainType, wanted: PlainType): boolean {
  return given.some((option) => excludes(program, [option], wanted));
}

/** Whether no value of `given` is one of `wanted`, however a test narrows it. */
export function excludes(program: Program, given: PlainType, wanted: PlainType): boolean {
  return given.length > 0 && wanted.length > 0 &&
    given.every((one) => wanted.every((other) => neverFits(program, one, other)));
}

/** Aliases of aliases end long before this; cyclic ones never do. */
const MAX_DEPTH = 6;

const STANDARD_TYPES = new Map<string, Exclude<Option["kind"], "class" | "object">>([
  ["str", "string"],
  ["int", "number"],
  ["float", "number"],
  ["bool", "boolean"],
  ["bytes", "bytes"],
  ["dict", "dict"],
  ["Dict", "dict"],
  ["list", "list"],
  ["List", "list"],
  ["Array", "list"],
  ["ReadonlyArray", "list"],
  ["set", "set"],
  ["Set", "set"],
  ["Promise", "promise"],
  ...["Date", "Map", "RegExp", "URL"].map((name) => [name, "host"] as const),
]);

function primitive(kind: string): PlainType {
  return kind === "string" || kind === "number" || kind === "boolean" ? [{ kind }] : UNKNOWN;
}

function definedType(program: Program, definition: Definition, depth: number): PlainType {
  const { file, fact } = definition;
  if (definition.isClassLike) return [{ kind: "class", definition }];
  // A generic alias may be a conditional type, of whose options only one holds.
  return fact.kind === "type" && fact.typeParameters.length === 0
    ? plainTypeAt(program, file, fact.declared, depth + 1)
    : UNKNOWN;
}

const NO_HOSTS = new Set<Option["kind"]>(["string", "number", "boolean", "list", "promise"]);

function neverFits(program: Program, given: Option, wanted: Option): boolean {
  if (given.kind === "unknown" || wanted.kind === "unknown") return false;
  if (given.kind === "host" || wanted.kind === "host") {
    return NO_HOSTS.has(given.kind) || NO_HOSTS.has(wanted.kind);
  }
  if (given.kind === "class" && !isReadWhole(program, given.definition)) return false;
  if (wanted.kind === "class") return neverFitsClass(program, given, wanted.definition);
  if (given.kind === wanted.kind) {
    return "of" in given && "of" in wanted && oversteps(program, given.of, wanted.of);
  }
  if (given.kind === "class" || given.kind === "object") {
    // An object with a `then` may be meant as a promise.
    return wanted.kind !== "promise" || (given.kind === "class" &&
      !program.hierarchy.classesOf(given.definition).some((it) => it.instanceMembers.has("then")));
  }
  // Python's `bool` is an `int`.
  return given.kind !== "boolean" || wanted.kind !== "number";
}

function neverFitsClass(program: Program, given: Option, wanted: Definition): boolean {
  const { language } = wanted.file;
  if (!isReadWhole(program, wanted)) return false;
  if (!language.hasInterfaces) {
    return given.kind !== "class" ||
      !program.hierarchy.classesOf(given.definition).includes(wanted);
  }
  // TypeScript compares members. A built-in type has none of ours, and a literal only its keys.
  const lacks = (name: string) =>
    given.kind === "object"
      ? given.keys?.includes(name) === false && !(name in Object.prototype)
      : given.kind !== "class" && !isBuiltInMember(wanted.file, name);
  return [...wanted.instanceMembers.keys()].some((name) =>
    isRequiredBy(wanted, name) && lacks(name)
  );
}

/** Whether each option of a type has a member of this name that may not be left out. */
export function requiresMember(type: PlainType, name: string): boolean {
  return type.length > 0 &&
    type.every((one) => one.kind === "class" && isRequiredBy(one.definition, name));
}

/** Whether neither a class or interface nor anything that it extends has a member. */
export function lacksMember(program: Program, type: Definition, name: string): boolean {
  return isReadWhole(program, type) && !(name in Object.prototype) &&
    !program.hierarchy.classesOf(type).some(({ instanceMembers }) => instanceMembers.has(name));
}

function isRequiredBy({ instanceMembers }: Definition, name: string): boolean {
  return /^\w+$/.test(name) && instanceMembers.get(name)?.symbol?.is(Flag.optional) === false;
}

/** Whether a member was surely there to be read off one type, and is surely not on another. */
export function losesMember(
  [before, had]: readonly [Program, PlainType],
  [after, has]: readonly [Program, PlainType],
  file: SourceFile,
  name: string,
): boolean {
  const declares = (cls: Definition) => cls.members.has(name) || cls.instanceMembers.has(name);
  // What a library's class had is not known, but a string has only its own members.
  if (has.length === 1 && has[0].kind === "string" && had.some(({ kind }) => kind !== "string")) {
    return lacksOnStrings(file.language, name);
  }
  if (
    file.isTyped && has.length === 1 && has[0].kind === "list" &&
    had.some(({ kind }) => kind === "host")
  ) {
    return !(name in Array.prototype);
  }
  const wasThere = had.length > 0 &&
    had.every((option) =>
      option.kind === "class"
        ? before.hierarchy.classesOf(option.definition).some(declares)
        : file.isTyped && name in (PROTOTYPES[option.kind] ?? {})
    );
  return wasThere && has.length > 0 && !(name in Object.prototype) && has.every((option) => {
    if (option.kind === "unknown" || option.kind === "object") return false;
    if (option.kind !== "class") {
      const prototype = file.isTyped ? PROTOTYPES[option.kind] : undefined;
      return prototype
        ? !(name in prototype)
        : option.kind === "list" && !isBuiltInMember(file, name);
    }
    const { definition } = option;
    const family = [definition, ...after.hierarchy.subclassesOf(definition)]
      .flatMap((cls) => after.hierarchy.classesOf(cls));
    return isReadWhole(after, definition) &&
      !after.hierarchy.extendsExternal(definition, /Model$/) &&
      !family.some((cls) => declares(cls) || cls.members.has("__getattr__"));
  });
}

const PROTOTYPES: Readonly<Partial<Record<Option["kind"], object>>> = {
  string: String.prototype,
  number: Number.prototype,
  boolean: Boolean.prototype,
  list: Array.prototype,
  set: Set.prototype,
  promise: Promise.prototype,
};

function isBuiltInMember({ language }: SourceFile, name: string): boolean {
  return isEverydayMember(language, name) || name in Number.prototype;
}

/** Whether no outside base can make it a string, a list, a protocol or a TypedDict. */
function isReadWhole({ hierarchy }: Program, cls: Definition): boolean {
  return hierarchy.orderOf(cls).every((base) =>
    typeof base === "string"
      ? /(^|\.)(object|ABC|Generic|BaseModel)$/.test(base)
      : !base.instanceMembers.has("[]")
  );
}
