/**
 * A *spot* is an expression, together with the calls that are under way when it is read. These
 * functions step from one spot to another, and read no value: `constants.ts` does that.
 * @module
 */

import { once } from "../base/maps.ts";
import { type CallExpr, type ExprId, NONE } from "../collect/facts.ts";
import type { Constant } from "./constants.ts";
import type { Definition, SourceFile } from "./source_file.ts";
import { findArgument } from "./written_calls.ts";

/** An expression, and the calls under way when it is read. */
export interface Spot {
  readonly file: SourceFile;
  readonly id: ExprId;
  readonly bindings?: Bindings | undefined;
}

/** One call of a function. Its arguments are read only when a parameter is. */
export interface Bindings {
  readonly definition: Definition;
  readonly call?: Spot | undefined;
  readonly self?: Constant | undefined;
  readonly outer?: Bindings | undefined;
  /** One turn of a loop: the expression that gives the loop's item, and that item. */
  readonly turn?: Pick<Spot, "file" | "id"> & { readonly item: Spot };
}

/** The positional arguments of a call. */
export function argumentsOf(call: Spot): Spot[] {
  return (call.file.exprs[call.id] as CallExpr).arguments
    .filter(({ kind }) => kind === "positional").map(({ value }) => ({ ...call, id: value }));
}

/** The argument at a position, or under one of these keywords, with the calls that are under way. */
export function argumentAt(call: Spot, position: number, ...names: string[]): Spot | undefined {
  const found = findArgument(call.file.exprs[call.id] as CallExpr, names, position);
  return found && { ...call, id: found.value };
}

/** What a call calls. */
export function calleeOf(call: Spot): Spot {
  return { ...call, id: (call.file.exprs[call.id] as CallExpr).callee };
}

/** The object before the dot, where a call has one. */
export function receiverOf(call: Spot): Spot | undefined {
  const callee = call.file.exprs[calleeOf(call).id];
  return callee.kind === "member" ? { ...call, id: callee.object } : undefined;
}

/** Whether two spots are one expression under one call. */
export function isSameReading(a: Spot, b: Spot): boolean {
  return a.id === b.id && a.file === b.file && a.bindings?.call?.id === b.bindings?.call?.id;
}

/** The innermost call under way that is of this function. */
export function bindingsOf(
  start: Bindings | undefined,
  definition: Definition,
): Bindings | undefined {
  let bindings = start;
  while (bindings && ![definition, definition.parent].includes(bindings.definition)) {
    bindings = bindings.outer;
  }
  // A function's parent is no stand-in for it, unless that is its class.
  const isOwn = bindings?.definition === definition || bindings?.definition.isClassLike;
  return isOwn ? bindings : undefined;
}

/** Where a constructor hands on to its base's. */
export function superCallOf(bindings: Bindings): Spot | undefined {
  const id = superCallIn(bindings.definition);
  return id === NONE ? undefined : { file: bindings.definition.file, id, bindings };
}

const superCallIn = once(({ file, id: owner }: Definition): ExprId =>
  file.exprs.findIndex((expr) => {
    if (expr.kind !== "call" || expr.owner !== owner) return false;
    const callee = file.exprs[expr.callee];
    const isInit = callee.kind === "member" && file.language.constructorNames.includes(callee.name);
    return (isInit ? file.exprs[callee.object] : callee).kind === "super";
  })
);
