/**
 * The calls of a function that never leaves the function which defines it:
 *
 *     def test_orders(shop):
 *         def buy(shop): shop.order()  # `shop` is what the line below passes, and nothing else
 *         buy(shop)
 *
 * They are all in one file, so they need no search, and no outside caller can add to them.
 * @module
 */

import { isSpread } from "../../collect/arguments.ts";
import type { CallExpr, ExprId } from "../../collect/facts.ts";
import type { Definition } from "../source_file.ts";

/** Undefined where the function is used in any other way, or not at all. */
export function onlyCallsOf(definition: Definition): [ExprId, CallExpr][] | undefined {
  const { file, parent, fact } = definition;
  if (!parent?.isFunction || fact.decorators.length > 0 || file.facts.errors.length > 0) {
    return undefined;
  }
  const [value, ...others] = file.expressionsOf(definition);
  if (value === undefined || others.length > 0) return undefined;
  const calls: [ExprId, CallExpr][] = [];
  for (const read of file.consumersOf(value)) {
    if (read.kind === "variable") {
      const { owner, fact: { space } } = file.variable(read.by);
      if (owner === parent && space === "local") continue;
    }
    const [user, ...more] = read.kind === "read" ? file.consumersOf(read.by) : [];
    const call = user?.kind === "part" && more.length === 0 ? file.exprs[user.by] : undefined;
    const isPlainCall = call?.kind === "call" && call.form === "call" && call.callee === read.by &&
      !call.arguments.some(({ kind }) => isSpread(kind));
    if (!isPlainCall) return undefined;
    calls.push([user.by, call]);
  }
  return calls.length > 0 ? calls : undefined;
}
