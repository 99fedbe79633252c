/**
 * Runs the search for one function's calls, with the searches that it needs: where a function
 * returns the one that is sought, that function's calls are searched for too.
 * @module
 */

import type { Solver } from "../solver/solver.ts";
import type { Definition, SourceFile } from "../source_file.ts";
import { ForwardSearch } from "./search.ts";
import type { ExprRef } from "./call_finder.ts";

/** What a finished search found. */
export interface SearchResult {
  readonly places: readonly ExprRef[];
  /** Where the sought value may be too, had a budget not cut the search for some arguments. */
  readonly cuts: readonly ExprRef[];
}

/** What a run may spend. See `Effort`. */
export interface Budget {
  readonly steps: number;
  readonly nestedSearches: number;
  /** Which files it looks in. By default all. */
  readonly admits?: (path: string) => boolean;
}

/** A step of a search costs 1. Opening a file costs this, as does each function behind a wrapper. */
export const FILE_COST = 8;

export class SearchRun {
  /** The special methods that the function became, which syntax runs without naming them. */
  readonly specialNames = new Set<string>();
  /** Whether it has a budget, and so leaves out the steps that could load much of the repository. */
  readonly isBounded: boolean;
  /** The files that it has paid for. */
  readonly paths = new Set<string>();
  /** How many of its steps rested on a parameter. */
  nestedSearches = 0;
  #steps = 0;
  readonly #helpers = new Map<Definition, ForwardSearch>();
  readonly #work: (() => void)[] = [];

  /** `finished` holds what earlier runs without a budget found for the functions that they needed. */
  constructor(
    readonly s: Solver,
    private readonly budget: Budget,
    private readonly finished = new Map<Definition, FinishedSearch>(),
  ) {
    this.isBounded = budget.steps < Infinity;
  }

  /** Undefined where the budget does not suffice, which no order of the steps can change. */
  finish(definition: Definition): SearchResult | undefined {
    const root = this.#start(definition, true);
    // The list grows while it is walked.
    for (const step of this.#work) {
      if (!this.isWithinBudget) break;
      step();
    }
    if (!this.isWithinBudget) return undefined;
    for (const [callee, { found, cuts, watched }] of this.#helpers) {
      this.finished.set(callee, { found, cuts, watched });
    }
    return { places: root.found, cuts: this.#cutsUnder(root) };
  }

  /** Pays for work before it is done, and says whether it may be. */
  spend(cost: number): boolean {
    this.#steps += cost;
    return this.isWithinBudget;
  }

  /** Pays for the files in `peer`'s language that are under a key. None where it cannot. */
  open(key: string, peer: SourceFile): SourceFile[] {
    const { program } = this.s;
    const { admits } = this.budget;
    const all = program.pathsInLanguageWith(key, peer);
    const paths = admits ? all.filter(admits) : all;
    if (this.isBounded) { for (const path of paths) this.paths.add(path); }
    return this.spend(paths.length * FILE_COST) ? paths.map((path) => program.file(path)) : [];
  }

  /** Tells `listener` of each place that may call a function or class, now or when it is found. */
  watch(callee: Definition, listener: (place: ExprRef) => void): void {
    const known = this.finished.get(callee);
    if (known) return known.found.forEach(listener);
    let search = this.#helpers.get(callee);
    if (!search) this.#helpers.set(callee, search = this.#start(callee, false));
    search.listeners.push(listener);
    search.found.forEach(listener);
  }

  later(step: () => void): void {
    this.spend(1);
    this.#work.push(step);
  }

  get isWithinBudget(): boolean {
    return this.#steps <= this.budget.steps && this.nestedSearches <= this.budget.nestedSearches;
  }

  #start(definition: Definition, isRoot: boolean): ForwardSearch {
    const search = new ForwardSearch(this, definition, isRoot);
    this.later(() => search.start());
    return search;
  }

  /** Those of a search and of all that it needed, whether this run or an earlier one did them. */
  #cutsUnder(root: FinishedSearch): ExprRef[] {
    const searches = new Set([root]);
    // The set grows while it is walked.
    for (const { watched } of searches) {
      for (const callee of watched) searches.add(this.finished.get(callee)!);
    }
    return [...searches].flatMap(({ cuts }) => cuts);
  }
}

/** What is kept of a search for later runs. */
export type FinishedSearch = Pick<ForwardSearch, "found" | "cuts" | "watched">;
