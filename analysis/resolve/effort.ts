/**
 * How much work a question may spend on finding the arguments of parameters.
 *
 * To resolve `order.save()` in `def ship(order)`, the solver searches for the calls of `ship`. Each
 * step of that search can start searches of its own, until the whole repository has been read. An
 * effort bounds each search by its own steps, so files that a question does not touch cannot change
 * its answer. Less effort costs only `possible` edges: a site that rests on a parameter is listed as
 * unresolved at every effort.
 * @module
 */

/** The budget of a question. Ask `graph.withEffort(effort)` to use one. */
export interface Effort {
  readonly name: string;
  /**
   * The steps that one search for a function's calls may take, for each level of the solver from 0
   * up. No search runs at a level that has no entry.
   */
  readonly searchSteps: readonly number[];
  /**
   * How many steps of a search above level 0 may rest on a parameter. Each starts searches of its
   * own at the level below, so this bounds how fast a question spreads.
   */
  readonly nestedSearches: number;
  /**
   * A special method such as `__eq__` is run by syntax that does not name it. A question that comes
   * upon one goes on to its callers only if at most this many files depend on the method's file.
   */
  readonly specialMethodDependents: number;
  /**
   * Test selection holds all the source in memory. Above this many bytes of it, an answer lists only
   * the tests that its own search for callers meets, and says so.
   */
  readonly selectionBytes: number;
  /**
   * Above this many bytes of source, `impact` follows arguments only to find the direct callers, and
   * says so. The searches of hundreds of callers would otherwise read all of it, at every level.
   */
  readonly indirectFlowBytes: number;
  /**
   * A search cannot spread far in a small body of code. Where imports join at most this many files
   * to a function's own, a search that was cut is run again with `THOROUGH`'s budget.
   */
  readonly smallGroup: number;
}

/** Follows no arguments: for estimates on which no decision rests. */
export const QUICK: Effort = {
  name: "quick",
  searchSteps: [],
  nestedSearches: 0,
  specialMethodDependents: 0,
  selectionBytes: 0,
  indirectFlowBytes: 0,
  smallGroup: 0,
};

/**
 * What a question gets unless it asks for another. Fewer steps lose edges in networkx, and more slow
 * down the questions that reach all of sympy's core.
 */
export const STANDARD: Effort = {
  name: "standard",
  searchSteps: [1500, 500],
  nestedSearches: 10,
  selectionBytes: 12_000_000,
  indirectFlowBytes: 12_000_000,
  specialMethodDependents: 1000,
  smallGroup: 200,
};

/** For the gate and the report, where a missed break costs more than a wait. */
export const THOROUGH: Effort = {
  name: "thorough",
  searchSteps: [10_000, 10_000],
  nestedSearches: 600,
  selectionBytes: Infinity,
  indirectFlowBytes: Infinity,
  specialMethodDependents: 1000,
  smallGroup: 0,
};

/** From the least to the most. */
export const EFFORTS: readonly Effort[] = [QUICK, STANDARD, THOROUGH];
