/**
 * Where each expression of a file stands: in which tree, in whose code, and whether it runs while
 * the file loads. Facts keep no statements, so a tree's root stands for one.
 * @module
 */

import { type CallExpr, type Expr, type ExprId, Flag, NONE } from "../../collect/facts.ts";
import { childrenOf, lastName } from "../../collect/children.ts";
import { append } from "../../base/maps.ts";
import { ownsCode } from "../../collect/naming.ts";
import type { Definition, SourceFile, Variable } from "../../resolve/source_file.ts";

export class FileLayout {
  readonly #parents: Int32Array;
  readonly #holders = new Map<ExprId, Variable[]>();
  readonly #definitionExprs = new Map<Definition, ExprId>();
  readonly #mainBlocks: readonly (readonly [number, number])[];
  #reads: Map<ExprId, ExprId[]> | undefined;

  /** `text` is asked for only where the file may have a main block. */
  constructor(readonly file: SourceFile, text: () => string) {
    const { exprs, facts, definitions } = file;
    this.#parents = new Int32Array(exprs.length).fill(NONE);
    let mayHaveMain = false;
    exprs.forEach((expr, id) => {
      for (const child of childrenOf(expr)) if (child !== NONE) this.#parents[child] = id;
      if (expr.kind === "definition") this.#definitionExprs.set(definitions[expr.definition], id);
      else if ("name" in expr && /^(__name__|main)$/.test(expr.name)) mayHaveMain = true;
    });
    for (const { target, value } of facts.stores) {
      if (value !== NONE && this.#parents[value] === NONE) this.#parents[value] = target;
    }
    facts.variables.forEach(({ owner, space, values }, id) => {
      if (space === "instance" || !isTopLevel(definitions[owner])) return;
      for (const value of values) this.#markHeld(value, file.variable(id));
    });
    this.#mainBlocks = mayHaveMain ? mainBlocksOf(text()) : [];
  }

  get hasMainBlock(): boolean {
    return this.#mainBlocks.length > 0;
  }

  /** The expression that this one is written in; for a stored value, its target. */
  parentOf(id: ExprId): Expr | undefined {
    return this.file.exprs[this.#parents[id]];
  }

  parentIdOf(id: ExprId): ExprId {
    return this.#parents[id];
  }

  rootOf(id: ExprId): ExprId {
    while (this.#parents[id] !== NONE) id = this.#parents[id];
    return id;
  }

  /** The expression that gives a function or class as a value. */
  exprOf(definition: Definition): ExprId {
    return this.#definitionExprs.get(definition) ?? NONE;
  }

  /** The call that calls this expression. */
  callOf(id: ExprId): CallExpr | undefined {
    const parent = this.parentOf(id);
    return parent?.kind === "call" && parent.callee === id ? parent : undefined;
  }

  /** The call that is given this expression, by itself or inside a literal. */
  callGiven(id: ExprId): CallExpr | undefined {
    const parent = this.parentOf(id);
    if (parent?.kind === "call") return parent.callee === id ? undefined : parent;
    const isWrapper = parent?.kind === "container" || parent?.kind === "either" ||
      parent?.kind === "typed";
    return isWrapper ? this.callGiven(this.#parents[id]) : undefined;
  }

  /** The reads of the variables to which this expression is assigned. */
  namesHolding(id: ExprId): readonly ExprId[] {
    if (!this.#reads) {
      const reads = this.#reads = new Map<ExprId, ExprId[]>();
      this.file.exprs.forEach((_, read) => {
        for (const value of this.file.assignmentsOf(read)) append(reads, value, read);
      });
    }
    return this.#reads.get(id) ?? [];
  }

  /** The top-level variables whose value this expression is part of. */
  variablesHolding(id: ExprId): readonly Variable[] {
    return this.#holders.get(id) ?? NO_VARIABLES;
  }

  /** The symbols of a module or class whose text, decorators included, holds this offset. */
  symbolsAt(owner: Definition, at: number): Definition[] {
    return this.childrenOf(owner).filter(({ fact }) => fact.start <= at && at < fact.end);
  }

  /** The symbols that are defined directly in it. */
  childrenOf(owner: Definition): readonly Definition[] {
    return childrenByOwner(this.file).get(owner) ?? [];
  }

  /** Whether the offset lies under `if __name__ == "__main__":` or its like. */
  isInMainBlock(at: number): boolean {
    return this.#mainBlocks.some(([start, end]) => start <= at && at < end);
  }

  #markHeld(id: ExprId, variable: Variable): void {
    const expr = this.file.exprs[id];
    if (!expr || expr.kind === "constant" || this.#holders.get(id)?.at(-1) === variable) return;
    append(this.#holders, id, variable);
    for (const child of childrenOf(expr)) this.#markHeld(child, variable);
  }
}

/** The symbols of a file that have code of their own, by the definition that they stand in. */
export function childrenByOwner(
  file: SourceFile,
): ReadonlyMap<Definition | undefined, Definition[]> {
  let found = children.get(file);
  if (!found) {
    const symbols = file.definitions.filter(({ fact }) => ownsCode(fact));
    children.set(file, found = Map.groupBy(symbols, ({ parent }) => parent));
  }
  return found;
}

const children = new WeakMap<SourceFile, Map<Definition | undefined, Definition[]>>();

/** The definition whose node stands for this one's code. A lambda at top level has its own. */
export function unitOf(definition: Definition): Definition {
  const { parent, symbol } = definition;
  if (!parent || symbol === definition) return definition;
  const isCode = definition.fact.kind === "function" || definition.fact.kind === "class";
  return isCode && isTopLevel(parent) ? definition : unitOf(parent);
}

/** Whether it is a module, or a named class or namespace that no function holds. */
export function isTopLevel({ fact, parent }: Definition): boolean {
  if (!parent) return true;
  const isContainer = fact.kind === "class" || fact.kind === "namespace" || fact.kind === "enum";
  return isContainer && fact.name !== "" && isTopLevel(parent);
}

/** A JavaScript field that is not static gets its value for each instance, and not on loading. */
export function isInstanceField({ fact, parent, file }: Definition): boolean {
  return fact.kind === "variable" && file.language.memberOrder === "chain" &&
    parent?.fact.kind === "class" &&
    !(fact.flags & Flag.static);
}

/** A closure that stands in for a decorated function. It runs when that is called, not before. */
export function isWrapper({ fact, file, parent }: Definition): boolean {
  if (!parent?.isFunction || fact.kind === "class") return false;
  return fact.parameters.some(({ kind }) => kind === "rest") || Boolean(fact.flags & Flag.async) ||
    fact.decorators.some((id) => {
      const applied = file.exprs[id];
      const made = applied.kind === "call" ? file.exprs[applied.callee] : undefined;
      return made?.kind === "call" && lastName(file.exprs, made.callee) === "wraps";
    });
}

const NO_VARIABLES: readonly Variable[] = [];

const MAIN_BLOCK = new RegExp(
  String.raw`^if\b[^\n!]*(?:__name__\s*(?:==|in)[^\n]*__main__|__main__.\s*==\s*__name__|` +
    String.raw`require\.main\s*===?\s*module|import\.meta\.main).*(?:\n(?:[ \t#].*)?$)*`,
  "gm",
);

function mainBlocksOf(text: string): [number, number][] {
  return [...text.matchAll(MAIN_BLOCK)].map(({ index, 0: block }) => [index, index + block.length]);
}
