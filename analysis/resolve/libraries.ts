/**
 * What the solver is told of libraries outside a language's own. The frameworks supply it, so no
 * rule names one.
 * @module
 */

import type { CallExpr, ExprId, MemberExpr } from "../collect/facts.ts";
import type { Owner } from "./rules/class_members.ts";
import type { Model } from "./rules/models.ts";
import type { Frame } from "./solver/frame.ts";
import type { Solver } from "./solver/solver.ts";
import type { Shape, Values } from "./solver/values.ts";
import type { Definition, SourceFile } from "./source_file.ts";

/** Names are dotted, as they are imported. */
export interface LibraryModels {
  /** What its functions return. */
  readonly functions: Readonly<Record<string, Model>>;
  /** What the methods return that its containers have beside the language's own. */
  readonly methods: Readonly<Record<string, Model>>;
  /** What a call gives that is known by how it is written; undefined for any other call. */
  callResult(s: Solver, frame: Frame, id: ExprId): Values | undefined;
  /** What a member holds that is known by how it is written, beside what the language finds. */
  memberValues(s: Solver, file: SourceFile, expr: MemberExpr): Values;
  /** What it passes to a parameter of a function that it calls; undefined for any other parameter. */
  handedTo(s: Solver, definition: Definition, index: number): Values | undefined;
  /** What an expression of a template gives; undefined where its language's own rule holds. */
  templateValue(s: Solver, frame: Frame, id: ExprId): Values | undefined;
  /** What the methods return of the stores that its functions give. */
  readonly storeMethods: Readonly<Record<string, Model>>;
  /** What those methods pass to the callback that they are given. */
  readonly callbackArguments: Readonly<Record<string, readonly Model[]>>;
  /** A member of the first argument that a call passes to its callback; undefined for any other call. */
  argumentMember(s: Solver, file: SourceFile, call: CallExpr, name: string): Values | undefined;
  /** Its generic types that hold their last argument. */
  readonly containerTypes: Readonly<Record<string, Shape>>;
  /** Its generic types that stand for their first argument. */
  readonly transparentTypes: readonly string[];
  /** What the repository adds to instances of one of its classes, as a relation does to Django's user. */
  addedMember(s: Solver, cls: string, name: string): Values;
  /** A member that `owner` gets from its outside `bases`; undefined where the library gives none. */
  inheritedMember(
    s: Solver,
    owner: Owner,
    name: string,
    bases: readonly string[],
  ): Values | undefined;
}
