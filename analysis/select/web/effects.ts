/**
 * What each function of a file writes to state that outlasts it, and which functions it calls by name.
 * @module
 */

import { memo } from "../../base/maps.ts";
import type { Expr, ExprId, Place } from "../../collect/facts.ts";
import type { Declaration } from "../../resolve/declarations.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { MUTATORS } from "./conventions.ts";
import { isTopLevel, unitOf } from "./layout.ts";
import type { Targets } from "./targets.ts";

export interface Effect {
  /** The variables and classes in which it may register something for other code to find. */
  readonly writes: Declaration[];
  /** Those in which it may keep a result for later calls. */
  readonly caches: Declaration[];
  readonly callees: Definition[];
}

export class Effects {
  readonly #known = new Map<Definition, Effect>();
  #byUnit?: Map<Definition, ExprId[]>;

  constructor(private readonly file: SourceFile, private readonly targets: Targets) {}

  of(unit: Definition): Effect {
    return memo(this.#known, unit, () => {
      const { exprs, definitions } = this.file;
      this.#byUnit ??= Map.groupBy(
        exprs.keys().filter((id) => mayHaveEffect(exprs[id])),
        (id) => unitOf(definitions[(exprs[id] as Place).owner]),
      );
      const effect: Effect = { writes: [], caches: [], callees: [] };
      for (const id of isTopLevel(unit) ? [] : this.#byUnit.get(unit) ?? []) this.#add(id, effect);
      return effect;
    });
  }

  #add(id: ExprId, { writes, caches, callees }: Effect): void {
    const { file: { exprs }, targets } = this;
    const expr = exprs[id];
    if (expr.kind !== "call") {
      const target = "object" in expr ? expr.object : id;
      caches.push(...targets.holdersOf(target));
      // In a metaclass, `cls.name = …` sets up the new class, and shares nothing.
      const isSetUp = expr.kind === "member" && targets.classOf(target);
      if (!isSetUp) writes.push(...targets.holdersOf(target));
      return;
    }
    for (const found of targets.of(expr.callee)) {
      if (found.kind === "definition") callees.push(found.definition);
    }
    const callee = exprs[expr.callee];
    if (callee.kind !== "member" || expr.arguments.length === 0) return;
    if (MUTATORS.test(callee.name)) writes.push(...targets.holdersOf(callee.object));
    if (callee.name === "setdefault") caches.push(...targets.holdersOf(callee.object));
  }
}

function mayHaveEffect(expr: Expr): boolean {
  return expr.kind === "call" ||
    ("usage" in expr && (expr.usage === "write" || expr.usage === "delete"));
}
