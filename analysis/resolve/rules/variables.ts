/**
 * What names and variables hold: the assignments that reach them, or their annotation.
 * @module
 */

import { type ExprId, type NameExpr, NONE } from "../../collect/facts.ts";
import { isNamed, isNarrowing, lastName } from "../../collect/children.ts";
import { type Frame, numberedKey } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import { allOf, type Values } from "../solver/values.ts";
import { definitionsOf, type Variable } from "../source_file.ts";
import { isCallableType, refine, typeOf } from "../types/annotations.ts";
import { contents } from "./containers.ts";
import { queryOf } from "./evaluate.ts";
import { globalValues } from "./globals.ts";
import { exportValues } from "./modules.ts";
import { isBuiltinName, standIns } from "./outside.ts";

export function nameValues(s: Solver, frame: Frame, expr: NameExpr): Values {
  const { file } = frame;
  if (expr.variable !== NONE) {
    const variable = file.variable(expr.variable);
    const home = frame.around(variable.owner);
    // Which assignments reach a read is worked out without the star imports between them.
    return expr.reaching && !s.program.exports.starredOver(variable)
      ? assigned(s, home, variable, expr.reaching)
      : variableValues(s, home, variable);
  }
  const global = globalValues(s, file, expr.name, expr);
  if (global) return global;
  const starred = s.program.exports.starred(file, expr.name);
  if (starred?.kind === "variable" || starred?.kind === "module") return exportValues(s, starred);
  if (isBuiltinName(s, file, expr.name)) return [s.make.external(expr.name)];
  return starred ? exportValues(s, starred) : [s.make.unknown("undefined_name")];
}

/** All that a variable may hold, seen from outside its scope. */
export function variableValues(s: Solver, frame: Frame, variable: Variable): Values {
  const rule = (s: Solver) => {
    const ids = variable.fact.values.filter((id) => !rebinds(variable, id));
    const own = assigned(s, frame, variable, ids);
    const starred = s.program.exports.starredOver(variable);
    return starred ? [...own, ...exportValues(s, starred)] : own;
  };
  return s.read(frame.query(numberedKey("variable", variable.id), rule));
}

/** `this.run = this.run.bind(this)` leaves the method what it was. */
function rebinds({ file: { exprs }, fact }: Variable, id: ExprId): boolean {
  const expr = exprs[id];
  const callee = expr.kind === "call" ? exprs[expr.callee] : undefined;
  return fact.space === "instance" && callee?.kind === "member" && callee.name === "bind" &&
    exprs[callee.object].kind === "member" && lastName(exprs, callee.object) === fact.name &&
    fact.values.length > 1;
}

function assigned(s: Solver, frame: Frame, variable: Variable, ids: readonly ExprId[]): Values {
  const { file, fact } = variable;
  if (fact.annotation === NONE && ids.length === 1) {
    return labelled(s, variable, s.read(queryOf(frame, ids[0])));
  }
  const valuesOf = (some: readonly ExprId[]) => allOf(some, (id) => s.read(queryOf(frame, id)));
  if (fact.annotation === NONE) return labelled(s, variable, valuesOf(ids));

  // A narrowing says more than the annotation does, and a type of the same name is no value of it.
  const isOwn = (id: ExprId) => isNarrowing(file.exprs[id]);
  const rest = ids.filter((id) => !isOwn(id));
  if (rest.length === 0 && ids.length > 0) return valuesOf(ids);
  const declared = refine(s, typeOf(s, frame, fact.annotation), () => valuesOf(rest));
  const narrowed = valuesOf(ids.filter(isOwn));
  if (!file.language.enforcesTypes) {
    return [
      ...declared,
      ...narrowed,
      ...standIns(file, declared, () => valuesOf(rest), true),
    ];
  }

  // A property of an inline type is no symbol, so nothing stands for all that it may be given.
  if (!variable.definition && variable.owner.fact.kind === "interface") {
    const isCalled = declared.some((value) => value.kind === "function" || isCallableType(value));
    return isCalled ? [...declared, s.make.typedCallback()] : declared;
  }

  // `const Row: FC<Props> = () => …`: the type says what a call gives, and the value what it runs.
  const functions = definitionsOf(variable).filter((own) => own.isFunction && own.symbol === own);
  const isCallable = functions.length > 0 || declared.some(isCallableType);
  const held = (isCallable ? valuesOf(rest) : []).flatMap((value) =>
    value.kind === "function" || value.kind === "label" || value.kind === "partial"
      ? s.make.inRole(value, "assigned")
      : []
  );
  // `const commands: Record<string, Command> = {}` holds whatever is put into it.
  const isTable = declared.some((type) =>
    type.kind === "collection" &&
    contents(s, type).some((it) => it.kind === "function" || isCallableType(it))
  );
  if (isTable) held.push(...valuesOf(rest).filter(({ kind }) => kind === "literal"));
  const labels = functions.length === 1 ? [s.make.label({ definition: functions[0] })] : [];
  return labelled(s, variable, [...labels, ...declared, ...held, ...narrowed]);
}

/** Makes a TypeScript variable a callee in its own right, unless it is a plain alias. */
function labelled(s: Solver, { file, fact, definition }: Variable, values: Values): Values {
  if (!file.language.variablesAreCallees || definition?.fact.kind !== "variable") return values;
  const isComputed = fact.annotation !== NONE || fact.values.some((id) => {
    const expr = file.exprs[id];
    if (expr.kind === "call") return expr.form !== "new";
    // `readonly onClose = this.emitter.event` is a member in its own right, and no alias.
    if (expr.kind === "member" && fact.space === "instance" && file.isTyped) {
      return s.program.definitionsOf(file, id).length === 0;
    }
    return !isNamed(expr) && !NEVER_CALLED.has(expr.kind);
  });
  if (!isComputed) return values;
  const behind = values.map((value) => {
    const held = value.kind === "partial" ? value.target : value;
    const isMethod = held.kind === "function" && held.definition.fact.kind === "method";
    return s.make.inRole(
      value,
      isMethod && fact.annotation === NONE ? "wrapped" : "implementation",
    );
  });
  return [s.make.label({ definition }), ...behind];
}

const NEVER_CALLED = new Set(["definition", "constant", "string", "container"]);
