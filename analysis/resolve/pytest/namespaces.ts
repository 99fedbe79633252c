/**
 * What pytest sees when it looks through a module or a class, read from facts alone.
 * @module
 */

import { type CallExpr, type ExprId, type ImportExpr, NONE } from "../../collect/facts.ts";
import { isNamed } from "../../collect/children.ts";
import type { Program } from "../program.ts";
import type { Definition, SourceFile, Variable } from "../source_file.ts";

/** A module's names with those that its stars bring, or a class's with those that it inherits. */
export function namespaceOf(program: Program, holder: Definition): Map<string, Variable> {
  if (holder.parent) {
    const classes = program.hierarchy.classesOf(holder).reverse();
    return new Map(classes.flatMap(({ members }) => [...members]));
  }
  const names = new Map<string, Variable>();
  const sources = new Set([holder.file]);
  for (const source of sources) {
    for (const id of source.facts.stars) {
      const target = program.resolveModule(source, (source.exprs[id] as ImportExpr).module);
      if (target.kind === "file") sources.add(program.file(target.path));
    }
    if (source === holder.file) continue;
    for (const [name, variable] of source.module.members) {
      const found = program.exports.starred(holder.file, name);
      if (found?.kind === "variable" && found.variable === variable) names.set(name, variable);
    }
  }
  for (const [name, variable] of holder.members) names.set(name, variable);
  return names;
}

/** The functions and classes that a variable holds, through imports, aliases and decorators. */
export function definitionsHeld(program: Program, start: Variable): Definition[] {
  const found = new Set<Definition>();
  const variables = new Set([start]);
  for (const { file, fact } of variables) {
    for (const value of fact.values) {
      const id = undecorated(file, value);
      if (!isNamed(file.exprs[id]) && file.exprs[id].kind !== "definition") continue;
      for (const declared of program.declarationsOf(file, id)) {
        if (declared.kind === "definition") found.add(declared.definition);
        else if (declared.kind === "variable") variables.add(declared.variable);
      }
    }
  }
  return [...found];
}

/** An expression as a call, and the outside name of what it calls. */
export interface OutsideUse {
  readonly file: SourceFile;
  /** Such as `pytest.mark.usefixtures`. */
  readonly name: string;
  /** Undefined for a bare `@pytest.fixture`. */
  readonly call: CallExpr | undefined;
}

/** A definition's decorators that come from outside, also where a variable holds them. */
export function decoratorsOf(program: Program, { file, fact }: Definition): OutsideUse[] {
  return fact.decorators
    .flatMap((id) => outsideUses(program, file, (file.exprs[id] as CallExpr).callee));
}

/** The marks or decorators that an expression stands for: one, a list, or a variable of either. */
export function outsideUses(
  program: Program,
  file: SourceFile,
  id: ExprId,
  depth = 0,
): OutsideUse[] {
  const expr = file.exprs[id];
  if (depth > MAX_DEPTH) return [];
  if (expr.kind === "container") {
    return expr.entries.flatMap(({ value }) => outsideUses(program, file, value, depth + 1));
  }
  const call = expr.kind === "call" ? expr : undefined;
  return program.declarationsOf(file, call?.callee ?? id).flatMap((found) => {
    if (found.kind === "external") return { file, name: found.name, call };
    if (found.kind !== "variable" || call) return [];
    const { file: home, fact } = found.variable;
    return fact.values.flatMap((value) => outsideUses(program, home, value, depth + 1));
  });
}

/** The literal strings of a string, a sequence of them, or a variable of either. */
export function stringsIn(file: SourceFile, id: ExprId, depth = 0): string[] {
  const expr = file.exprs[id];
  if (!expr || depth > MAX_DEPTH) return [];
  if (expr.kind === "string") return expr.partial ? [] : [expr.text];
  const parts = expr.kind === "container"
    ? expr.entries.map(({ value }) => value)
    : expr.kind === "operator"
    ? [expr.left, expr.right]
    : expr.kind === "name" && expr.variable !== NONE
    ? expr.reaching ?? file.facts.variables[expr.variable].values
    : [];
  return parts.flatMap((part) => stringsIn(file, part, depth + 1));
}

/** Marks and lists of names are written out, or lie an alias or two away. */
const MAX_DEPTH = 4;

function undecorated({ exprs }: SourceFile, id: ExprId): ExprId {
  for (let expr = exprs[id]; expr.kind === "call" && expr.form === "decorator"; expr = exprs[id]) {
    id = expr.arguments[0].value;
  }
  return id;
}
