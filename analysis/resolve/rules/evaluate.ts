/**
 * The solver's front door: what an expression may give. Each kind is handed to its family of rules.
 * @module
 */

import { type Expr, type ExprId, NONE } from "../../collect/facts.ts";
import type { Frame } from "../solver/frame.ts";
import { Query } from "../solver/query.ts";
import type { Solver } from "../solver/solver.ts";
import { allOf, type Values } from "../solver/values.ts";
import { refine, typeOf } from "../types/annotations.ts";
import { safelyParsedValues } from "../types/schemas.ts";
import { narrow } from "../types/narrowing.ts";
import { resultOfCall } from "./calls.ts";
import { namespaceItem } from "./computed_members.ts";
import { awaited, containerValue, dataValue, iterate, subscript, unpack } from "./containers.ts";
import { definitionValues } from "./definitions.ts";
import { calledWith } from "./library_callbacks.ts";
import { memberOf, superMember } from "./members.ts";
import { propertyPart } from "./property_parts.ts";
import { importValues } from "./modules.ts";
import { operatorResult } from "./operators.ts";
import { parameterValues, selfValues } from "./parameters.ts";
import { nameValues } from "./variables.ts";

export function evaluate(s: Solver, frame: Frame, id: ExprId): Values {
  const expr = frame.file.exprs[id];
  // These are cheap, and no cycle can close without passing one of the others.
  const isDirect = expr.kind === "constant" || expr.kind === "string" || expr.kind === "name" ||
    expr.kind === "self" || expr.kind === "opaque";
  return isDirect ? compute(s, frame, id, expr) : s.read(queryOf(frame, id));
}

/** The same, for later or for another level. */
export function queryOf(frame: Frame, id: ExprId): Query {
  return frame.expression(id) ?? frame.keepExpression(id, new ExpressionQuery(frame, id));
}

class ExpressionQuery extends Query {
  constructor(private readonly frame: Frame, private readonly exprId: ExprId) {
    super(frame.depth);
  }

  rule(s: Solver): Values {
    return compute(s, this.frame, this.exprId, this.frame.file.exprs[this.exprId]);
  }
}

function compute(s: Solver, frame: Frame, id: ExprId, expr: Expr): Values {
  const ofTemplate = frame.file.isTemplate && s.program.libraries.templateValue(s, frame, id);
  if (ofTemplate) return ofTemplate;
  switch (expr.kind) {
    case "constant":
      return expr.type === "none" ? [] : (expr.type === "data" ? dataValue(s) : s.make.plain).alone;
    case "string":
      return s.make.plain.alone;
    case "name":
      return nameValues(s, frame, expr);
    case "import":
      return importValues(s, frame.file, expr);
    case "definition":
      return definitionValues(s, frame, frame.file.definitions[expr.definition]);
    case "parameter":
      return parameterValues(s, frame, frame.file.definitions[expr.definition], expr.index);
    case "self":
      return selfValues(s, frame, expr);
    case "member": {
      const object = frame.file.exprs[expr.object];
      if (object.kind === "super") return superMember(s, frame, object, expr.name);
      const call = calledWith(frame.file, expr.object);
      const supplied = call && s.program.libraries.argumentMember(s, frame.file, call, expr.name);
      const special = supplied || propertyPart(s, frame, expr);
      if (special) return special;
      const members = allOf(
        evaluate(s, frame, expr.object),
        (value) => memberOf(s, frame, value, expr.name),
      );
      const parsed = safelyParsedValues(s, frame.file, expr);
      const added = s.program.libraries.memberValues(s, frame.file, expr);
      return parsed.length + added.length > 0 ? [...members, ...parsed, ...added] : members;
    }
    case "call":
      return s.program.libraries.callResult(s, frame, id) ?? resultOfCall(s, frame, id, expr);
    case "index":
      return namespaceItem(s, frame, expr) ??
        allOf(evaluate(s, frame, expr.object), (value) => subscript(s, frame, value, expr.keys));
    case "container":
      return [containerValue(s, frame, id, expr)];
    case "element":
      return allOf(
        evaluate(s, frame, expr.source),
        (value) =>
          expr.position === NONE
            ? iterate(s, frame, value)
            : unpack(s, frame, value, expr.position),
      );
    case "operator":
      return operatorResult(s, frame, expr);
    case "await":
      return evaluate(s, frame, expr.value).flatMap((value) => awaited(s, value));
    case "either":
      return allOf(expr.options, (option) => evaluate(s, frame, option));
    case "typed":
      if (expr.how === "narrow") return narrow(s, frame, expr.type, expr.value);
      if (expr.how === "satisfies") return evaluate(s, frame, expr.value);
      return refine(s, typeOf(s, frame, expr.type), () => evaluate(s, frame, expr.value));
    default:
      return [s.make.unknown()];
  }
}
