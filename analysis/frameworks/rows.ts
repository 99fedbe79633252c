/**
 * The values that the models of data libraries share: one instance of a class, or several.
 * @module
 */

import { type ExprId, NONE } from "../collect/facts.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { Owner } from "../resolve/rules/class_members.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Value } from "../resolve/solver/values.ts";

/** A sequence of a class's instances, as a query set is. */
export function rowsOf(s: Solver, { definition, open }: Pick<Owner, "definition" | "open">): Value {
  return sequenceHolding(s, s.make.instance({ definition, open }));
}

export function sequenceHolding(s: Solver, row: Value): Value {
  return s.make.collection("sequence", s.make.ownerOf(row).query("itself", () => [row]));
}

/** The classes that an expression is, or is an instance of. */
export function classesAt(s: Solver, file: SourceFile, id: ExprId): Definition[] {
  return (id === NONE ? [] : evaluate(s, s.root(file), id))
    .flatMap((value) =>
      value.kind === "class" || value.kind === "instance" ? value.definition : []
    );
}
