/**
 * One query's values at one level of the solver, and the limits on how many there may be.
 * @module
 */

import type { Query } from "./query.ts";
import type { Value, Values } from "./values.ts";

/**
 * Past its limit a whole sort of value gives way to one that says so, whichever came first. So many
 * lists or objects tell nothing apart, but a real dispatcher may have thousands of targets.
 */
const LIMITS = { containers: 16, instances: 20, objects: 200, callables: 20_000 };

type Sort = keyof typeof LIMITS;

export class Cell {
  values: Values = NOTHING;
  /** The cells to run again when this one grows. */
  readers: Set<Cell> | undefined;
  isFinal = false;
  isQueued = false;
  /** Whether its last run read a cell that may still grow. */
  isWaiting = false;
  /** Whether it depends on the level. If not, every higher level shares it. */
  isImprovable = false;
  #dropped: Sort[] | undefined;

  constructor(readonly query: Query) {}

  /** Adds values, and says whether anything changed. Earlier readers keep the array that they got. */
  absorb(found: Values, tooMany: Value): boolean {
    if (found.length === 0) return false;
    const before = this.values;
    if (before.length === 0 && found.length === 1) return !!(this.values = found);
    const all = new Set(before);
    for (const value of found) if (!this.#dropped?.includes(sortOf(value))) all.add(value);
    if (all.size === before.length) return false;
    this.values = [...all];
    if (all.size > LIMITS.containers) this.#trim(tooMany);
    return true;
  }

  settle(): void {
    this.isFinal = true;
    this.readers = undefined;
  }

  #trim(tooMany: Value): void {
    const counts = { containers: 0, instances: 0, objects: 0, callables: 0 };
    for (const value of this.values) counts[sortOf(value)]++;
    for (const sort of Object.keys(LIMITS) as Sort[]) {
      if (counts[sort] <= LIMITS[sort]) continue;
      (this.#dropped ??= []).push(sort);
      this.values = [
        ...this.values.filter((value) => value !== tooMany && sortOf(value) !== sort),
        tooMany,
      ];
    }
  }
}

const NOTHING: Values = [];

function sortOf(value: Value): Sort {
  if (value.kind === "literal" || value.kind === "collection") {
    return value.shape === "record" ? "objects" : "containers";
  }
  // TypeScript declares unions of many types; in Python so many classes are a sign of guesswork.
  if (value.kind === "instance" && value.definition.file.isPython) return "instances";
  return value.kind === "instance" || value.kind === "partial" ? "objects" : "callables";
}
