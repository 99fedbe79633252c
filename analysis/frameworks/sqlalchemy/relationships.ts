/**
 * Tells whether each end of a relationship gives one object or a list.
 * https://docs.sqlalchemy.org/en/20/orm/basic_relationships.html
 * @module
 */

import { childrenOf, isNamed } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import {
  argumentOf,
  type Call,
  callAt,
  callsNamed,
  isKeyword,
} from "../../resolve/written_calls.ts";
import { stringAt } from "../syntax.ts";
import { defaultTableOf, MappedClasses, tableOf } from "./mapped.ts";

/** The attribute that declares a relationship, or the one that its `backref` adds to the other class. */
export type End = "own" | "backref";

/** Whether that end is a list. Both answers are given where the declaration does not tell. */
export function isListAt(s: Solver, relationship: Call, cls: Definition, end: End): boolean[] {
  const options = end === "own"
    ? relationship
    : callAt(relationship.file, argumentOf(relationship, "backref"));
  if (options && isKeyword(s.program, options, "uselist", false)) return [false];
  if (argumentOf(relationship, "secondary") !== NONE) return [true];
  // The class that holds the foreign key has one of the other.
  return holdsKey(s, relationship, cls).map((holds) => holds === (end === "backref"));
}

function holdsKey(s: Solver, relationship: Call, cls: Definition): boolean[] {
  const targets = s.ground.service(MappedClasses).relatedBy(relationship);
  if (targets.includes(cls)) return [argumentOf(relationship, "remote_side") !== NONE];
  const own = keyColumns(s, cls, targets);
  const theirs = targets.flatMap((target) => keyColumns(s, target, [cls]));
  if (own.length === 0 || theirs.length === 0) return [own.length > 0];
  // Each has a key to the other, so the relationship must say which it follows.
  const words = ["foreign_keys", "primaryjoin"]
    .flatMap((option) => wordsIn(relationship.file, argumentOf(relationship, option)));
  const [isOwn, isTheirs] = [own, theirs].map((names) => names.some((it) => words.includes(it)));
  return isOwn === isTheirs ? [true, false] : [isOwn];
}

/** The names of a class's columns that are foreign keys to one of the targets. */
function keyColumns({ program }: Solver, cls: Definition, targets: Definition[]): string[] {
  const tables = targets.map((it) => tableOf(it) ?? defaultTableOf(it));
  return program.hierarchy.classesOf(cls).flatMap((owner) =>
    callsNamed(owner.file, "ForeignKey").flatMap((key) => {
      const column = owner.file.definitions[key.expr.owner];
      const table = stringAt(owner.file, argumentOf(key, "column", 0))?.word.split(".").at(-2);
      return owner.contains(column) && tables.includes(table ?? "") ? column.name : [];
    })
  );
}

/** The names that an option spells, as code, in a string or in a lambda. */
function wordsIn(file: SourceFile, id: ExprId): string[] {
  const expr = file.exprs[id];
  if (!expr) return [];
  if (expr.kind === "string") return expr.text.split(/\W+/);
  if (isNamed(expr)) return [expr.name];
  const parts = expr.kind === "definition"
    ? file.definitions[expr.definition].fact.returns
    : childrenOf(expr);
  return parts.flatMap((part) => wordsIn(file, part));
}
