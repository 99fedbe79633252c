/**
 * Says in words what the solver knows at a call site.
 * @module
 */

import type { ExprId } from "../collect/facts.ts";
import { REASONS } from "../resolve/reasons.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Value } from "../resolve/solver/values.ts";
import type { CallSite } from "./model.ts";
import type { Symbols } from "./symbols.ts";

/** More than this is no longer an explanation. */
const MAX_VALUES = 8;

/** One line for each step from the start of the called expression to the callee. */
export function explainSite(s: Solver, symbols: Symbols, site: CallSite): string[] {
  const file = s.program.file(site.path);
  const steps: { label: string; id: ExprId }[] = [];
  const walk = (id: ExprId): string => {
    const expr = file.exprs[id];
    const label = expr.kind === "member"
      ? `${walk(expr.object)}.${expr.name}`
      : expr.kind === "call"
      ? `${walk(expr.callee)}(…)`
      : expr.kind === "index"
      ? `${walk(expr.object)}[…]`
      : expr.kind === "name"
      ? expr.name
      : `<${expr.kind}>`;
    if (expr.kind !== "super") steps.push({ label, id });
    return label;
  };
  const { expr } = site;
  if (expr.kind === "call") walk(expr.callee);
  else if ("object" in expr) walk(expr.object);
  else if (expr.kind === "operator") walk(expr.left);
  else if (expr.kind === "element") walk(expr.source);
  return steps.map(({ label, id }) => {
    const sure = new Set(
      evaluate(s.ground, s.root(file), id).map((value) => describe(symbols, value)),
    );
    const all = new Set(evaluate(s, s.root(file), id).map((value) => describe(symbols, value)));
    const words = [...all].map((text) => sure.has(text) ? text : `${text}, from a caller`).sort();
    const more = words.length > MAX_VALUES ? [`${words.length - MAX_VALUES} more`] : [];
    return `${label} is ${
      [...words.slice(0, MAX_VALUES), ...more].join("; or ") || "nothing that the source shows"
    }`;
  });
}

function describe(symbols: Symbols, value: Value): string {
  switch (value.kind) {
    case "module":
      return `the module ${
        value.module.kind === "file" ? value.module.path : value.module.paths.join(", ")
      }`;
    case "class":
    case "instance": {
      const what = value.kind === "class" ? "the class" : "an instance of";
      return `${what} ${symbols.of(value.definition).id}${value.open ? " or a subclass" : ""}`;
    }
    case "function":
    case "label": {
      const { definition, role } = value;
      const what = definition.symbol === definition ? "" : "an unnamed function in ";
      return `${what}${symbols.of(definition).id}${role ? ` (${role})` : ""}`;
    }
    case "partial":
      return `${describe(symbols, value.target)} with some arguments given`;
    case "literal":
    case "collection":
      return `a ${value.shape}`;
    case "method":
      return `the built-in method ${value.name}`;
    case "external":
      return value.name
        ? `${value.name}, from outside`
        : value.grade === "plain"
        ? "a plain value"
        : "a value from outside";
    case "unknown":
      return `not known (${REASONS[value.reason]})`;
  }
}
