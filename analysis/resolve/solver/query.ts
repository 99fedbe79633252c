/**
 * A query is a set of values that has not been computed yet: "what this expression gives", "the
 * elements of that list". Values refer to queries rather than to other values, which keeps both
 * lazy and lets them be cyclic.
 * @module
 */

import type { Cell } from "./cell.ts";
import type { Solver } from "./solver.ts";
import type { Values } from "./values.ts";

/** Must be monotone: given more values to read, it gives no fewer. It may not test for emptiness. */
export type Rule = (solver: Solver) => Values;

/** Something that queries are about. Each is made once, so identity is equality. */
export class Subject {
  readonly id: number = nextId++;
  #known?: Map<string | number, Subject>;

  /** `depth` counts the calls and containers that this is nested in; limits on it keep all finite. */
  constructor(readonly depth: number) {}

  /** The query about this under `key`. One key must always come with the same rule. */
  query(key: string | number, rule: Rule): Query {
    let query = this.#known?.get(key) as Query | undefined;
    if (!query) (this.#known ??= new Map()).set(key, query = new Query(this.depth, rule));
    return query;
  }

  /** Like `query`, for a rule that also reads from something `depth` deep. It lies one deeper. */
  derived(key: string, depth: number, rule: Rule): Query {
    return this.child(key, () => new Query(Math.max(this.depth, depth + 1), rule));
  }

  /** Anything else that belongs to this under `key`. */
  child<T extends Subject>(key: string, make: () => T): T {
    let child = this.#known?.get(key) as T | undefined;
    if (!child) (this.#known ??= new Map()).set(key, child = make());
    return child;
  }
}

export class Query extends Subject {
  /** Its values at each level of the solver. */
  readonly cells: (Cell | undefined)[] = [];

  constructor(depth: number, readonly rule: Rule) {
    super(depth);
  }
}

let nextId = 0;
