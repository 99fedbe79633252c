/**
 * For each expression, its consumers: what takes its value next within the file. In `save(order)`,
 * the call is a consumer of `order`. The facts point only the other way.
 * @module
 */

import { type ExprId, type FileFacts, NONE } from "../collect/facts.ts";
import { childrenOf } from "../collect/children.ts";

export interface Consumer {
  /**
   * - `part`: it is written inside the expression `by`.
   * - `read`: the name or parameter expression `by` can give it.
   * - `variable`, `annotation`: it is a value, or the type, of the variable `by`.
   * - `store`: it is written into the expression `by`.
   * - `result`: the function `by` returns or yields it.
   * - `declared`: it is the declared type of the definition `by`.
   * - `base`: the definition `by` extends or implements it.
   */
  readonly kind: keyof typeof Kind;
  readonly by: number;
}

export type ConsumerTest = (kind: Consumer["kind"], by: number) => boolean;

/** Linked lists in flat arrays: a large file has tens of thousands of entries, and few are asked for. */
export class ConsumerTable {
  readonly #first: Int32Array;
  readonly #calls: Int32Array;
  /** Pairs of a consumer, as `by` and its kind in one number, and the position of the next pair. */
  #links: Int32Array;
  #length = 0;

  constructor(facts: FileFacts) {
    const { exprs, variables } = facts;
    this.#first = new Int32Array(exprs.length).fill(NONE);
    this.#calls = new Int32Array(exprs.length).fill(NONE);
    this.#links = new Int32Array(4 * exprs.length + 2);
    for (let id = 0; id < exprs.length; id++) {
      const expr = exprs[id];
      if (expr.kind === "call") this.#calls[expr.callee] = id;
      if (expr.kind === "name") {
        if (expr.variable === NONE || expr.usage === "write") continue;
        this.#addAll(expr.reaching ?? variables[expr.variable].values, Kind.read, id);
      } else if (expr.kind === "member") this.#add(expr.object, Kind.part, id);
      else this.#addAll(childrenOf(expr), Kind.part, id);
    }
    variables.forEach(({ values, annotation }, id) => {
      this.#addAll(values, Kind.variable, id);
      this.#add(annotation, Kind.annotation, id);
    });
    for (const { target, value } of facts.stores) this.#add(value, Kind.store, target);
    facts.definitions.forEach((definition, id) => {
      this.#addAll(definition.returns, Kind.result, id);
      this.#addAll(definition.yields, Kind.result, id);
      this.#add(definition.declared, Kind.declared, id);
      this.#addAll(definition.bases, Kind.base, id);
      this.#addAll(definition.conforms, Kind.base, id);
      for (const { initial, annotation, expr } of definition.parameters) {
        if (expr !== NONE) this.#addAll([initial, annotation], Kind.read, expr);
      }
    });
  }

  of(id: ExprId): Consumer[] {
    const consumers: Consumer[] = [];
    for (let at = this.#first[id] ?? NONE; at !== NONE; at = this.#links[at + 1]) {
      consumers.push({ kind: KINDS[this.#links[at] & 7], by: this.#links[at] >> 3 });
    }
    return consumers;
  }

  /** The `by` of the first consumer that fits. */
  find(id: ExprId, fits: ConsumerTest): number | undefined {
    const links = this.#links;
    for (let at = this.#first[id] ?? NONE; at !== NONE; at = links[at + 1]) {
      if (fits(KINDS[links[at] & 7], links[at] >> 3)) return links[at] >> 3;
    }
    return undefined;
  }

  /** The call of which an expression is the callee. */
  callOf(id: ExprId): ExprId | undefined {
    const call = this.#calls[id] ?? NONE;
    return call === NONE ? undefined : call;
  }

  #addAll(ids: readonly ExprId[], kind: number, by: number): void {
    for (let at = 0; at < ids.length; at++) this.#add(ids[at], kind, by);
  }

  #add(id: ExprId, kind: number, by: number): void {
    if (id === NONE) return;
    if (this.#length === this.#links.length) {
      const longer = new Int32Array(2 * this.#length);
      longer.set(this.#links);
      this.#links = longer;
    }
    this.#links[this.#length] = by << 3 | kind;
    this.#links[this.#length + 1] = this.#first[id];
    this.#first[id] = this.#length;
    this.#length += 2;
  }
}

/** Each fits in three bits. */
const Kind = {
  part: 0,
  read: 1,
  variable: 2,
  annotation: 3,
  store: 4,
  result: 5,
  declared: 6,
  base: 7,
} as const;

const KINDS = Object.keys(Kind) as (keyof typeof Kind)[];
