/**
 * The shape of expression trees, for code that walks them without caring what they mean.
 * @module
 */

import { type Expr, type ExprId, NONE } from "./facts.ts";

/** The expressions that are written inside this one. */
export function childrenOf(expr: Expr): readonly ExprId[] {
  switch (expr.kind) {
    case "member":
      return [expr.object];
    case "index":
      return [expr.object, ...expr.keys];
    case "call": {
      const children = [expr.callee];
      for (const { value } of expr.arguments) children.push(value);
      return expr.typeArguments.length > 0 ? children.concat(expr.typeArguments) : children;
    }
    case "container": {
      const children = [];
      for (const { key, value } of expr.entries) {
        if (key !== NONE) children.push(key);
        children.push(value);
      }
      return children;
    }
    case "element":
      return [expr.source];
    case "operator":
      return expr.right === NONE ? [expr.left] : [expr.left, expr.right];
    case "either":
    case "both":
      return expr.options;
    case "await":
    case "typeof":
      return [expr.value];
    case "typed":
      return expr.value === NONE ? [expr.type] : [expr.type, expr.value];
    case "lookup":
      return [expr.object, expr.key];
    default:
      return LEAF;
  }
}

/** The name that an expression ends in: `c` for `c`, `a.b.c`, `from m import c` and `c[T]`. */
export function lastName(exprs: readonly Expr[], id: ExprId): string | undefined {
  const expr = exprs[id];
  if (expr?.kind === "index") return lastName(exprs, expr.object);
  return isNamed(expr) ? expr.name : undefined;
}

/** Whether the expression asks for something by name. */
export function isNamed(
  expr: Expr | undefined,
): expr is Extract<Expr, { kind: "name" | "member" | "import" }> {
  return expr?.kind === "name" || expr?.kind === "member" || expr?.kind === "import";
}

/** Whether the expression is a name's own value again, with more known of it. */
export function isNarrowing(expr: Expr): boolean {
  return expr.kind === "typed" && expr.how === "narrow";
}

const LEAF: readonly ExprId[] = [];
