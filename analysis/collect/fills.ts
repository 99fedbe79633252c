/**
 * Finds, by shape alone, the places where a file may put something into a container.
 * @module
 */

import type { Expr, ExprId, FileFacts } from "./facts.ts";

/** `holder[key] = value`, `holder.append(value)`, `holder[key].append(value)` and the like. */
export interface Fill {
  readonly holder: ExprId;
  readonly value: ExprId;
  /** Whether `value` is itself a container, whose contents go in. */
  readonly spread: boolean;
  /** How many containers lie between the holder and it. */
  readonly nesting: number;
  /** Whether it goes in under some key, rather than at a position. */
  readonly isKeyed: boolean;
  /** The literal key under which it goes, if there is one. */
  readonly key: string | undefined;
}

export function fillsOf({ exprs, stores }: FileFacts): Fill[] {
  const fills: Fill[] = [];
  const add = (object: ExprId, value: ExprId, spread: boolean, under?: Expr | string) => {
    if (exprs[value].kind === "constant" || exprs[value].kind === "string") return;
    let holder = object;
    let nesting = 0;
    for (let outer; (outer = containerAround(exprs, holder)) !== undefined; nesting++) {
      holder = outer;
    }
    const written = typeof under === "string"
      ? under
      : under?.kind === "string" && !under.partial
      ? under.text
      : undefined;
    const key = nesting === 0 ? written : undefined;
    fills.push({ holder, value, spread, nesting, isKeyed: !!under, key });
  };
  for (const { target, value } of stores) {
    const expr = exprs[target];
    // A slice has no keys, and takes the contents of what is assigned to it.
    if (expr.kind === "index") add(expr.object, value, expr.keys.length === 0, exprs[expr.keys[0]]);
  }
  for (const expr of exprs) {
    if (expr.kind !== "call" || expr.arguments.length === 0) continue;
    const callee = exprs[expr.callee];
    if (callee.kind !== "member") continue;
    const last = expr.arguments.at(-1)!;
    if (ADDS_ONE.has(callee.name)) add(callee.object, last.value, last.kind === "spread");
    for (const { kind, name, value } of ADDS_ALL.has(callee.name) ? expr.arguments : []) {
      // `update(a=x)` and `update({"a": x})` say which value each key gets.
      const dict = exprs[value];
      const isKeyed = dict.kind === "container" && dict.type === "dict" && callee.name === "update";
      if (kind === "keyword") add(callee.object, value, false, name);
      else if (isKeyed) {
        for (const it of dict.entries) add(callee.object, it.value, it.spread, exprs[it.key]);
      } else if (value === last.value) add(callee.object, value, true);
    }
  }
  return fills;
}

const ADDS_ONE = new Set(
  [
    "append",
    "appendleft",
    "add",
    "insert",
    "setdefault",
    "put",
    "put_nowait",
    "push",
    "unshift",
    "set",
  ],
);
const ADDS_ALL = new Set(["extend", "extendleft", "update"]);
const TAKES_ONE = new Set(["get", "setdefault"]);

function containerAround(exprs: readonly Expr[], id: ExprId): ExprId | undefined {
  const expr = exprs[id];
  if (expr.kind === "index") return expr.object;
  const callee = expr.kind === "call" ? exprs[expr.callee] : undefined;
  return callee?.kind === "member" && TAKES_ONE.has(callee.name) ? callee.object : undefined;
}
