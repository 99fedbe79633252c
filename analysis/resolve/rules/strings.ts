/**
 * The strings that an expression may be, as far as its own file shows. They name attributes, keys
 * and modules; strings are not values of the solver, or every message would be one.
 * @module
 */

import { type ExprId, NONE, type StringExpr } from "../../collect/facts.ts";
import type { SourceFile } from "../source_file.ts";

/** Undefined where it may be any string. */
export function stringsOf(file: SourceFile, id: ExprId, depth = 0): StringExpr[] | undefined {
  const expr = file.exprs[id];
  if (!expr || depth > MAX_STEPS) return undefined;
  switch (expr.kind) {
    case "string":
      return expr.text ? [expr] : undefined;
    case "either":
      return all(file, expr.options, depth);
    case "name":
      return all(file, file.assignmentsOf(id), depth);
    case "call": {
      const callee = file.exprs[expr.callee];
      if (callee.kind !== "member" || !TIDIERS.has(callee.name)) return undefined;
      // `.replace("-", "_")` and `.lower()` leave a lower-case name as it is.
      const strings = stringsOf(file, callee.object, depth + 1);
      const pattern = file.exprs[expr.arguments[0]?.value];
      const isKept = strings?.every(({ text }) =>
        /^[a-z0-9_]+$/.test(text) && (pattern?.kind !== "string" || !text.includes(pattern.text))
      );
      return isKept ? strings : undefined;
    }
    case "element": {
      if (expr.position !== NONE) return undefined;
      const sources = file.exprs[expr.source].kind === "name"
        ? file.assignmentsOf(expr.source)
        : [expr.source];
      const items = sources.flatMap((source) => {
        const list = file.exprs[source];
        return list.kind === "container" && list.type !== "dict"
          ? list.entries.map(({ value }) => value)
          : NONE;
      });
      return all(file, items, depth);
    }
    default:
      return undefined;
  }
}

/** The one whole string that an expression is. */
export function literalOf(file: SourceFile, id: ExprId | undefined): string | undefined {
  const [only, ...others] = stringsOf(file, id ?? NONE) ?? [];
  return only && !only.partial && others.length === 0 ? only.text : undefined;
}

/** The methods with which a computed name is made fit for a look-up. */
export const TIDIERS: ReadonlySet<string> = new Set(["lower", "replace", "toLowerCase"]);

/** Enough for a name bound to a choice of names; it also ends `a = b; b = a` in a loop. */
const MAX_STEPS = 4;

function all(file: SourceFile, ids: readonly ExprId[], depth: number): StringExpr[] | undefined {
  const found: StringExpr[] = [];
  for (const id of ids) {
    const strings = stringsOf(file, id, depth + 1);
    if (!strings) return undefined;
    found.push(...strings);
  }
  return found.length > 0 ? found : undefined;
}
