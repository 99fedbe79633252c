/**
 * Makes symbols of the keys of the object literals that a symbol holds or returns, where no written
 * type declares them. It runs last, when names are resolved, and changes no other definition's name.
 * @module
 */

import type {
  CallExpr,
  DefinitionId,
  Expr,
  ExprId,
  NameExpr,
  VariableFact,
} from "../../../collect/facts.ts";
import { Flag, NONE, WHOLE_EXPORT } from "../../../collect/facts.ts";
import type { SyntaxNode } from "../../../collect/syntax.ts";
import { type Context, MODULE } from "./context.ts";

export function defineKeys(cx: Context, variables: readonly VariableFact[]): void {
  if (cx.objects.size === 0) return;
  const keys = new Keys(cx, variables);
  const functions = cx.definitions.slice();
  for (const { definition, annotation, values, name, owner, space } of variables) {
    const isExported = owner === MODULE && space === "member" &&
      (name === "default" || name === WHOLE_EXPORT);
    if (annotation !== NONE || (definition === NONE && !isExported)) continue;
    for (const value of values) keys.visit(value, isExported ? MODULE : definition);
  }
  functions.forEach(({ kind, name, declared, returns }, id) => {
    if (!name || declared !== NONE || (kind !== "function" && kind !== "method")) return;
    for (const value of returns) keys.visit(value, id);
  });
}

/** Flags what the factory of `vi.mock("./cart", () => …)` and its like defines. */
export function flagMocks(cx: Context): void {
  const factories = new Set<DefinitionId>();
  for (const expr of cx.exprs) {
    if (expr.kind !== "call" || !MOCKERS.test(dottedCallee(cx, expr))) continue;
    const factory = cx.exprs[expr.arguments.at(-1)?.value ?? NONE];
    if (factory?.kind === "definition") factories.add(factory.definition);
  }
  if (factories.size === 0) return;
  cx.definitions.forEach((definition, id) => {
    const isInMock = (cx.definitions[definition.parent]?.flags ?? 0) & Flag.mock;
    if (isInMock || factories.has(id)) definition.flags |= Flag.mock;
  });
}

const MOCKERS = /^((vi|vitest|jest)\.(mock|doMock|hoisted|unstable_mockModule)|mock\.module)$/;

/** The functions whose result has the keys of their arguments: `Object`'s, and a schema's. */
const KEEPS_KEYS = new Set([
  ...["freeze", "seal", "object", "strictObject", "looseObject", "extend", "safeExtend", "merge"],
  ...["array", "record", "union", "discriminatedUnion", "intersection", "and", "or"],
  ...["optional", "nullable", "nullish", "pipe", "variant", "intersect"],
]);

/** The customary names of tRPC's function that makes a router of an object. */
export const ROUTERS: ReadonlySet<string> = new Set(["router", "createTRPCRouter"]);

/** Pinia's `defineStore("cart", () => …)` and tRPC's `.query(() => …)` have what that returns. */
function isMadeByItsFunction(name: string, kind: Expr["kind"]): boolean {
  return kind === "member" ? name === "query" || name === "mutation" : name === "defineStore";
}

/** A chain of calls or of aliases is short in written code; this keeps a generated one off the stack. */
const MAX_STEPS = 40;

function dottedCallee({ exprs }: Context, { callee }: CallExpr): string {
  const member = exprs[callee];
  if (member.kind !== "member") return "";
  const object = exprs[member.object];
  return `${object.kind === "name" ? object.name : ""}.${member.name}`;
}

class Keys {
  readonly #seen = new Set<ExprId>();
  /** By the owner's id and the name. Two `return`s with one key share a symbol. */
  #symbols = new Map<string, DefinitionId>();
  /** The methods and the like that are symbols already, by the offset of their names. */
  readonly #defined = new Map<number, DefinitionId>();

  constructor(private readonly cx: Context, private readonly variables: readonly VariableFact[]) {
    cx.definitions.forEach(({ name, at }, id) => name && this.#defined.set(at, id));
  }

  /** Gives `owner` the keys of the literals that an expression stands for. */
  visit(id: ExprId, owner: DefinitionId, steps = 0): void {
    const expr = this.cx.exprs[id];
    if (!expr || steps > MAX_STEPS || this.#seen.has(id)) return;
    this.#seen.add(id);
    const next = (inner: ExprId) => this.visit(inner, owner, steps + 1);
    switch (expr.kind) {
      case "container":
        if (expr.type === "list") return expr.entries.forEach(({ value }) => next(value));
        return this.cx.objects.get(id)?.children.forEach((node, index) => {
          const { key, value, spread } = expr.entries[index];
          if (spread) next(value);
          else this.#define(node, key, value, owner, steps);
        });
      case "either":
        return expr.options.forEach(next);
      case "member":
        return /^(shape|entries)$/.test(expr.name) ? next(expr.object) : undefined;
      case "typed":
        return expr.how === "satisfies" ? next(expr.value) : undefined;
      case "name": {
        const variable = this.variables[expr.variable];
        const isPlainLocal = variable?.definition === NONE && variable.annotation === NONE;
        return isPlainLocal ? (expr.reaching ?? variable.values).forEach(next) : undefined;
      }
      case "call": {
        const callee = this.cx.exprs[expr.callee];
        if ("name" in callee && ROUTERS.has(callee.name)) return next(expr.arguments[0]?.value);
        if ("name" in callee && isMadeByItsFunction(callee.name, callee.kind)) {
          this.#visitResults(expr.arguments.at(-1)?.value ?? NONE, owner, steps + 1);
        }
        if (callee.kind === "name" && KEEPS_KEYS.has(callee.name) && this.#isOfSchemas(callee)) {
          return expr.arguments.forEach(({ value }) => next(value));
        }
        if (callee.kind !== "member") return;
        // The schema of a procedure's `.input(z.object({ … }))` has keys of its own.
        if (callee.name === "input") next(expr.arguments[0]?.value);
        // `z.object({ … }).strict()`
        if (this.cx.exprs[callee.object].kind === "call") next(callee.object);
        if (KEEPS_KEYS.has(callee.name)) expr.arguments.forEach(({ value }) => next(value));
      }
    }
  }

  /** The keys of what a nameless function returns. A procedure's input may have their names too. */
  #visitResults(id: ExprId, owner: DefinitionId, steps: number): void {
    const given = this.cx.exprs[id];
    const maker = given?.kind === "definition" ? this.cx.definitions[given.definition] : undefined;
    if (!maker || maker.name || maker.declared !== NONE) return;
    const outer = this.#symbols;
    this.#symbols = new Map();
    for (const value of maker.returns) this.visit(value, owner, steps);
    this.#symbols = outer;
  }

  /** A bare `object` or `merge` may be anyone's function. */
  #isOfSchemas({ variable }: NameExpr): boolean {
    const source = this.cx.exprs[this.variables[variable]?.values[0] ?? NONE];
    return source?.kind === "import" && /^(zod|valibot)\b/.test(source.module);
  }

  #define(node: SyntaxNode, key: ExprId, value: ExprId, owner: DefinitionId, steps: number): void {
    const { cx } = this;
    const name = cx.exprs[key];
    if (name?.kind !== "string" || name.partial) return;
    // `module.exports = { parse }` passes a symbol on, as an `export` does.
    if (owner === MODULE && cx.exprs[value].kind === "name" && !this.#defined.has(name.at)) return;
    const slot = `${owner} ${name.text}`;
    let definition = this.#defined.get(name.at) ?? this.#symbols.get(slot);
    if (definition === undefined) {
      definition = cx.define("variable", name.text, name.at, node, owner);
      cx.definitions[definition].flags = Flag.inline;
      cx.definitions[definition].bodyStart = node.child("value")?.start ?? node.end;
    }
    if (!this.#symbols.has(slot)) this.#symbols.set(slot, definition);
    cx.keys.push({ key, definition });
    this.visit(value, definition, steps + 1);
  }
}
