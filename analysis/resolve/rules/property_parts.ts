/**
 * The functions of a Python property, as in `Base.size.fget(self)`. A property is modelled as its
 * getter and its setter, so its deleter is unknown.
 * @module
 */

import type { ExprId, MemberExpr } from "../../collect/facts.ts";
import type { Frame } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import type { Value, Values } from "../solver/values.ts";
import type { SourceFile } from "../source_file.ts";
import { evaluate } from "./evaluate.ts";
import { isAccessor, memberOf, rawMember } from "./members.ts";

/** Undefined for a member of any other name. */
export function propertyPart(s: Solver, frame: Frame, expr: MemberExpr): Values | undefined {
  const { name } = expr;
  if (!PARTS.has(name) || !frame.file.language.hasSpecialMethods) return undefined;
  const object = frame.file.exprs[expr.object];
  // Read off its class, a property is itself, and not what its getter returns.
  const properties = object.kind === "member"
    ? evaluate(s, frame, object.object).flatMap((owner) =>
      (owner.kind === "class" ? rawMember : memberOf)(s, frame, owner, object.name)
    )
    : evaluate(s, frame, expr.object);
  return properties.flatMap((value): Value | Values => {
    if (value.kind !== "function") return memberOf(s, frame, value, name);
    if (name === "fdel") return s.make.unknown("unknown_member");
    if (!isAccessor(value, name === "fget" ? "getter" : "setter")) return [];
    const isNamed = value.role === "getter" || value.role === "setter";
    return isNamed ? s.make.function({ ...value, role: undefined }) : value;
  });
}

/** The expressions that take a function from the property `id`. */
export function propertyPartsOf(file: SourceFile, id: ExprId): ExprId[] {
  return file.consumersOf(id).filter(({ kind, by }) => {
    const user = kind === "part" ? file.exprs[by] : undefined;
    return user?.kind === "member" && PARTS.has(user.name);
  }).map(({ by }) => by);
}

const PARTS = new Set(["fget", "fset", "fdel"]);
