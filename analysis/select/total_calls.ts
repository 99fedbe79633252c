/**
 * Tells the calls that cannot raise for being given another value of the same type.
 * @module
 */

import type { CallExpr, Expr, ExprId } from "../collect/facts.ts";
import { Constants } from "../resolve/constants.ts";
import type { Definition } from "../resolve/source_file.ts";
import type { WebBuilder } from "./web/builder.ts";
import { CONSTRUCTORS, TOTAL_FUNCTIONS } from "./web/conventions.ts";
import { readsSetting } from "./web/django.ts";
import type { FileLinker } from "./web/file_linker.ts";

/** Whether it calls a total function, or code of the repository that only keeps its arguments. */
export function takesAnything(linker: FileLinker, call: CallExpr): boolean {
  if (callsTotal(linker, call) || readsSetting(linker, call)) return true;
  const { file, targets, builder } = linker;
  const expr = file.exprs[call.callee];
  // As in `Setting[int]("A")`.
  const callees = targets.definitionsOf(expr.kind === "index" ? expr.object : call.callee);
  const isPlain = (callee: Definition) =>
    callee.isFunction
      ? callee.fact.decorators.length === 0 && onlyKeeps(builder, callee)
      : callee.kind === "class" && !builder.classes.isDeclarative(callee) &&
        constructorsOf(builder, callee).every((one) => onlyKeeps(builder, one));
  return callees.length > 0 && callees.every(isPlain);
}

function callsTotal({ file, builder }: FileLinker, { callee }: CallExpr): boolean {
  const [made, ...others] = new Constants(builder.graph.program).of({ file, id: callee });
  if (made?.kind !== "outside" || others.length > 0) return false;
  const receiver = made.origin + "()".repeat(made.calls.length);
  return TOTAL_FUNCTIONS.test(made.member ? `${receiver}.${made.member}` : receiver);
}

function constructorsOf(builder: WebBuilder, cls: Definition): Definition[] {
  return builder.graph.program.hierarchy.classesOf(cls)
    .flatMap((one) => builder.linkerOf(one.file).layout.childrenOf(one))
    .filter(({ name }) => CONSTRUCTORS.has(name));
}

/** Whether nothing in a function's body can judge what it is given. */
function onlyKeeps(builder: WebBuilder, { file, fact }: Definition): boolean {
  const body = builder.graph.index.text(file.path)!.slice(fact.bodyStart, fact.end);
  const linker = builder.linkerOf(file);
  const isHarmless = (step: Expr, id: ExprId) => {
    if (!("at" in step) || step.at < fact.bodyStart || step.at >= fact.end) return true;
    switch (step.kind) {
      case "call":
        return callsTotal(linker, step) ||
          (step.arguments.length === 0 && isParameter(step.callee));
      case "index":
        // A JavaScript object gives `undefined` for a key that it lacks.
        return file.language.itemsAreMembers && !("object" in (linker.layout.parentOf(id) ?? {}));
      default:
        return step.kind !== "operator";
    }
  };
  const isParameter = (id: ExprId) =>
    file.exprs[id].kind === "name" &&
    file.assignmentsOf(id).some((value) => file.exprs[value].kind === "parameter");
  return !/\b(raise|throw|assert)\b/.test(body) && file.exprs.every(isHarmless);
}
