/**
 * What a callee accepts, and whether a call's arguments fit it.
 * @module
 */

import { type Argument, NONE, type Parameter } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { lastName } from "../resolve/children.ts";
import type { Definition } from "../resolve/source_file.ts";
import type { Side } from "./comparison.ts";

export type Signature = readonly Pick<Parameter, "name" | "kind" | "optional">[];

export interface Misfit {
  readonly message: string;
  /** The keyword that is refused, if that is the trouble. */
  readonly keyword?: Argument;
  /** False where a spread argument may make it fit. */
  readonly certain: boolean;
}

/** The signatures that a callee offers, less those it binds. Empty where they cannot be known. */
export function signaturesOf(side: Side, callee: CodeSymbol, bound: number): Signature[] {
  const definition = side.definitionOf(callee);
  if (callee.kind === "class") return fieldSignatures(side, definition);
  if (!definition.isFunction) return [];
  const { file, fact } = definition;
  // Python runs the implementation; TypeScript's callers see the overloads, and an interface's first.
  const overloads = file.isPython ? [] : fact.overloads.map((id) => file.definitions[id].fact);
  const isOffered = overloads.length === 0 || fact.bodyStart >= fact.end - 1;
  return [...isOffered ? [fact] : [], ...overloads].map(({ parameters }) =>
    parameters.filter(({ kind }, position) => position >= bound || !isPositional(kind))
  );
}

/** Why a call fits none of the signatures, if it fits none. */
export function misfitOf(
  signatures: readonly Signature[],
  given: readonly Argument[],
): Misfit | undefined {
  const misfits = signatures.map((signature) => misfitOfOne(signature, given));
  return misfits.every(Boolean)
    ? misfits.find((misfit) => !misfit!.certain) ?? misfits[0]
    : undefined;
}

/** The parameters that kept their place and lost their name, as old name to new. */
export function renamedParameters(before: Signature, after: Signature): Map<string, string> {
  const [had, has] = [before, after].map((signature) => new Set(signature.map(({ name }) => name)));
  const gone = before.filter(({ name }) => name && !has.has(name));
  const come = after.filter(({ name }) => name && !had.has(name));
  const renames = new Map<string, string>();
  for (const old of gone) {
    const now = after[before.indexOf(old)];
    const isAlike = come.includes(now) && now.kind === old.kind && now.optional === old.optional;
    // With one gone and two come in its place, either could be it.
    const isClear = before.length === after.length ||
      !come.includes(after[before.indexOf(old) + 1]);
    if (isAlike && isClear) renames.set(old.name, now.name);
  }
  return renames;
}

export function isPositional(kind: Parameter["kind"]): boolean {
  return kind === "positional" || kind === "either";
}

function misfitOfOne(signature: Signature, given: readonly Argument[]): Misfit | undefined {
  const count = (kind: Argument["kind"]) =>
    given.filter((argument) => argument.kind === kind).length;
  const takes = (kind: Parameter["kind"]) => signature.some((parameter) => parameter.kind === kind);
  const slots = signature.filter(({ kind }) => isPositional(kind));
  const passed = count("positional");
  const filled = new Set(slots.slice(0, passed));
  for (const keyword of given.filter(({ kind }) => kind === "keyword")) {
    const named = signature.find(({ name, kind }) =>
      name === keyword.name && !kind.endsWith("rest")
    );
    if (named && named.kind !== "positional") {
      if (filled.has(named)) return { message: `gets "${named.name}" twice`, certain: true };
      filled.add(named);
    } else if (!takes("keyword_rest")) {
      const message = named
        ? `takes "${named.name}" only by position`
        : `has no parameter "${keyword.name}"`;
      return { message, keyword, certain: true };
    }
  }
  if (passed > slots.length && !takes("rest")) {
    const noun = slots.length === 1 ? "argument" : "arguments";
    return { message: `takes ${slots.length} positional ${noun}, not ${passed}`, certain: true };
  }
  const lacking = signature.filter((p) =>
    !p.optional && !p.kind.endsWith("rest") && !filled.has(p)
  );
  if (lacking.length === 0) return undefined;
  const maySpread = ({ kind }: Signature[number]) =>
    (kind !== "keyword" && count("spread") > 0) ||
    (kind !== "positional" && count("keyword_spread") > 0);
  const names = lacking.map((p) => p.name ? `"${p.name}"` : `argument ${signature.indexOf(p) + 1}`);
  return { message: `needs ${names.join(" and ")}`, certain: !lacking.every(maySpread) };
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
      (base.file.isPython && base.fact.conforms.length > 0)
    ) return [];
    if (decorators.length === 0 && !isTuple) continue;
    for (const [name, { fact }] of new Map([...base.members, ...base.instanceMembers])) {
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
