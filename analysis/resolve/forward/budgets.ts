/**
 * How hard the solver looks for the arguments of a parameter.
 *
 * Each step of a search above level 0 can start searches of its own, until the whole repository has
 * been read. A small repository can afford that; in a large one a question must stay local. Less
 * effort costs only `possible` edges: a site that rests on a parameter is unresolved either way.
 * @module
 */

import type { Program } from "../program.ts";
import type { Solver } from "../solver/solver.ts";
import type { Definition, SourceFile } from "../source_file.ts";

/** A step of a search costs 1. Opening a file costs this, as does each function behind a wrapper. */
export const FILE_COST = 8;

/** What one search may cost at each level, from 0 up. No search runs at a level that has none. */
export function flowBudgets(program: Program, peer: SourceFile): readonly number[] {
  const size = program.sizeOfLanguage(peer);
  return TIERS.find(({ files }) => size <= files)!.budgets;
}

/** The level at which a rule looks for a definition's arguments; none for a rule at level 0. */
export function sourceLevel(s: Solver, { file }: Definition): Solver | undefined {
  return s.below(s.level < flowBudgets(s.program, file).length);
}

/** Whether resolving all the files in `peer`'s language takes too long to do in passing. */
export function isLarge(program: Program, peer: SourceFile): boolean {
  return program.sizeOfLanguage(peer) > LARGE;
}

const LARGE = 1000;

/** By the number of files in the language. */
const TIERS = [
  { files: 300, budgets: [10_000, 10_000] },
  { files: LARGE, budgets: [1500, 300] },
  { files: Infinity, budgets: [500] },
];
