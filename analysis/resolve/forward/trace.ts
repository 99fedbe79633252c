/**
 * Runs the search for one function's callers, with the searches that it needs: where a function
 * returns the quarry, that function's callers are searched for too.
 * @module
 */

import type { Solver } from "../solver/solver.ts";
import type { Definition } from "../source_file.ts";
import { Search } from "./search.ts";
import type { Place } from "./tracer.ts";

export class Trace {
  /** The special methods that the quarry became, which syntax runs without naming them. */
  readonly specialNames = new Set<string>();
  /** Whether it has a budget, and so leaves out the steps that could load much of the repository. */
  readonly isCheap: boolean;
  readonly #helpers = new Map<Definition, Search>();
  readonly #work: (() => void)[] = [];

  /** `finished` holds what earlier traces without a budget found for the functions that they needed. */
  constructor(
    readonly s: Solver,
    private budget: number,
    private readonly finished = new Map<Definition, readonly Place[]>(),
  ) {
    this.isCheap = budget < Infinity;
  }

  /** Undefined where the budget does not suffice, which no order of the steps can change. */
  run(definition: Definition): readonly Place[] | undefined {
    const search = this.#start(definition, true);
    // The list grows while it is walked.
    for (const step of this.#work) {
      if (this.budget < 0) break;
      step();
    }
    if (this.budget < 0) return undefined;
    for (const [callee, { found }] of this.#helpers) this.finished.set(callee, found);
    return search.found;
  }

  /** Pays for work before it is done, and says whether it may be. */
  spend(cost: number): boolean {
    return (this.budget -= cost) >= 0;
  }

  /** Tells `listener` of each place that may call a function or class, now or when it is found. */
  watch(callee: Definition, listener: (place: Place) => void): void {
    const known = this.finished.get(callee);
    if (known) return known.forEach(listener);
    let search = this.#helpers.get(callee);
    if (!search) this.#helpers.set(callee, search = this.#start(callee, false));
    search.listeners.push(listener);
    search.found.forEach(listener);
  }

  later(step: () => void): void {
    this.spend(1);
    this.#work.push(step);
  }

  #start(definition: Definition, isRoot: boolean): Search {
    const search = new Search(this, definition, isRoot);
    this.later(() => search.start());
    return search;
  }
}
