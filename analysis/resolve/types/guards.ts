/**
 * TypeScript's type guards: what a value is once `isUser(value)` or `assertUser(value)` has passed.
 * @module
 */

import { type CallExpr, type ExprId, NONE } from "../../collect/facts.ts";
import { signaturesFor } from "../rules/calls.ts";
import { frameOf } from "../rules/contexts.ts";
import { calleesOf, targetsOf, writtenCall } from "../rules/targets.ts";
import type { Frame } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import { MAX_DEPTH, type Value, type Values } from "../solver/values.ts";
import type { Definition } from "../source_file.ts";
import { isVague, typeOf } from "./annotations.ts";

/** The first argument of the call `id`, which was `before`. A call of no guard leaves it so. */
export function guarded(s: Solver, frame: Frame, id: ExprId, before: Values): Values {
  const expr = frame.file.exprs[id] as CallExpr;
  if (s.program.externalNameOf(frame.file, expr.callee) === "Array.isArray") {
    return before.map((value) =>
      isUntold(value) ? s.make.collection("sequence", s.make.unknowns) : value
    );
  }
  const written = writtenCall(frame, id, expr);
  const targets = calleesOf(s, frame, expr).flatMap((callee) => targetsOf(s, callee, written));
  return targets.flatMap(({ value, call }) => {
    if (value.kind === "label") return [];
    if (value.kind !== "function") return before;
    return signaturesFor(value, call).flatMap((signature) => {
      const type = predicateOf(signature);
      if (type === NONE) return value.role === "assigned" ? [] : before;
      const isInView = Math.max(call.depth, value.depth) < MAX_DEPTH;
      const inner = isInView ? frameOf(s, value, call, signature) : s.root(signature.file);
      return narrowedTo(s, typeOf(s, inner, type), before);
    });
  });
}

/** The `T` of a function that returns `x is T`, or NONE. */
export function predicateOf({ file, fact }: Definition): ExprId {
  const declared = file.exprs[fact.declared];
  return declared?.kind === "typed" ? declared.type : NONE;
}

/** The guard's types, and those of the earlier values that they do not describe in full. */
export function narrowedTo(s: Solver, types: Values, before: Values): Values {
  return types.flatMap((type) => {
    if (type.kind === "unknown") return before;
    if (isVague(s, type)) return [type, ...before];
    return [type, ...before.filter((value) => addsTo(s, value, type))];
  });
}

function addsTo(s: Solver, value: Value, type: Value): boolean {
  if (isUntold(value)) return false;
  if (type.kind !== "instance") return value.kind === "instance" && type.kind === "external";
  // `x is { id: string }` adds a member to whatever `x` was.
  if (!type.definition.fact.name || value.kind === "function") return true;
  return value.kind === "instance" &&
    s.program.hierarchy.ancestorsOf(value.definition).includes(type.definition);
}

function isUntold(value: Value): boolean {
  return value.kind === "unknown" || (value.kind === "external" && value.grade === "result");
}
