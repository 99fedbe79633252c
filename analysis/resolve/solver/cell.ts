/**
 * One query's values at one level of the solver, and the limits on how many there may be.
 * @module
 */

import { isLong } from "../../base/long_lists.ts";
import type { Query } from "./query.ts";
import type { Value, Values, ValueTable } from "./values.ts";

/**
 * When a cell holds more values of one group than this, all of them are replaced by one value that
 * means "too many". Keeping the first few would make answers depend on order. Dozens of lists say
 * nothing about a callee, but a real dispatcher may have thousands of targets.
 */
const LIMITS = { containers: 16, instances: 20, objects: 200, callables: 20_000 };

type Group = keyof typeof LIMITS;

export class Cell {
  values: Values = NOTHING;
  /** The cells to run again when this one grows. */
  readers: Set<Cell> | undefined;
  /** The same query's cell at the next level, if this one is improvable. */
  above: Cell | undefined;
  isFinal = false;
  isQueued = false;
  /** Whether its last run read a cell that may still grow. */
  isWaiting = false;
  /** Whether it depends on the level. If not, every higher level shares it. */
  isImprovable = false;
  /** Whether a budget cut a search that its values rest on, so that it may lack some. */
  isCut = false;
  /** Whether it dropped values that another cell had read. */
  hasLeaked = false;
  #dropped: Group[] | undefined;

  constructor(readonly query: Query) {}

  /** Adds values, and says whether anything changed. Earlier readers keep the array that they got. */
  absorb(found: Values, make: ValueTable): boolean {
    if (found.length === 0) return false;
    const before = this.values;
    if (before.length === 0 && found.length === 1 && found[0] !== make.tooManyInstances) {
      return !!(this.values = found[0].alone);
    }
    if (found === before) return false;
    if (before.length === 0 && WHOLE.has(found)) return !!(this.values = found);
    // A rule that is run again mostly gives what it gave before.
    if (found.length * before.length <= FEW && found.every((value) => before.includes(value))) {
      return false;
    }
    const all = new Set(before);
    for (const value of found) if (!this.#dropped?.includes(groupOf(value))) all.add(value);
    if (all.size === before.length) return false;
    this.values = [...all];
    // Once a set has too many instances, so has every set that it flows into. The result is then
    // the same whichever of them overflowed first.
    if (all.has(make.tooManyInstances)) this.#drop("instances", make);
    if (all.size > LIMITS.containers) this.#trim(make);
    if (!this.#dropped && isLong(this.values)) WHOLE.add(this.values);
    return true;
  }

  /** Forgets its values, but not that they were too many. */
  empty(make: ValueTable): void {
    this.values = [...new Set(this.#dropped?.map((group) => markerOf(group, make)))];
    this.hasLeaked = false;
  }

  settle(): void {
    this.isFinal = true;
    this.readers = undefined;
  }

  #trim(make: ValueTable): void {
    const counts = { containers: 0, instances: 0, objects: 0, callables: 0 };
    for (const value of this.values) counts[groupOf(value)]++;
    for (const group of Object.keys(LIMITS) as Group[]) {
      if (counts[group] > LIMITS[group]) this.#drop(group, make);
    }
  }

  #drop(group: Group, make: ValueTable): void {
    if (this.#dropped?.includes(group)) return;
    (this.#dropped ??= []).push(group);
    const marker = markerOf(group, make);
    const kept = this.values.filter((value) => value !== marker && groupOf(value) !== group);
    this.hasLeaked ||= this.readers !== undefined;
    this.values = [...kept, marker];
  }
}

function markerOf(group: Group, make: ValueTable): Value {
  return group === "instances" ? make.tooManyInstances : make.tooMany;
}

/** So many comparisons cost less than making a set. */
const FEW = 64;

/** The long lists that a cell holds untrimmed, which another cell can take without a copy. */
const WHOLE = new WeakSet<Values>();

const NOTHING: Values = [];

function groupOf(value: Value): Group {
  if (value.kind === "literal" || value.kind === "collection") {
    return value.shape === "record" ? "objects" : "containers";
  }
  // TypeScript declares unions of many types; in Python so many classes are a sign of guesswork.
  if (value.kind === "instance" && !value.definition.file.language.enforcesTypes) {
    return "instances";
  }
  return value.kind === "instance" || value.kind === "partial" ? "objects" : "callables";
}
