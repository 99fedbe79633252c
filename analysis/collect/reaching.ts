/**
 * Which assignments of one variable reach which of its reads. It may keep an assignment that cannot
 * really arrive, and drops none that can.
 * @module
 */

import type { ExprId } from "./facts.ts";
import type { Block, Flow, Moment } from "./flow.ts";

/**
 * - `replace`: an ordinary assignment.
 * - `add`: holds everywhere, and replaces nothing: merged declarations, members of an instance.
 * - `narrow`: the same value with more known of it. It never outlives its function.
 */
export type AssignmentMode = "replace" | "add" | "narrow";

export interface Assignment extends Moment {
  readonly value: ExprId;
  readonly mode: AssignmentMode;
}

/** Past these a read gets every assignment, which keeps the work linear in the size of a file. */
const MAX_BLOCKS_SEARCHED = 1000;
const MAX_REACHING = 64;

/** Stands for what the variable held when the function was entered. */
const ON_ENTRY = null;
type Found = ReadonlySet<Assignment | typeof ON_ENTRY>;

/** The assignments of one variable. */
export class History {
  readonly #byBlock = new Map<Block, Assignment[]>();
  readonly #atStart = new Map<Block, Found | undefined>();
  /** Those that can take effect at any time: added ones, and those made by other functions. */
  readonly #anyTime: Assignment[];

  constructor(readonly home: Flow | undefined, readonly assignments: readonly Assignment[]) {
    this.#anyTime = assignments.filter(({ mode, flow }) =>
      mode === "add" || (mode === "replace" && flow !== home)
    );
    for (const assignment of assignments) {
      if (assignment.mode === "add") continue;
      const inBlock = this.#byBlock.get(assignment.block);
      if (inBlock) inBlock.push(assignment);
      else this.#byBlock.set(assignment.block, [assignment]);
    }
    for (const inBlock of this.#byBlock.values()) inBlock.sort((a, b) => a.order - b.order);
  }

  /** Every value that is ever assigned. */
  all(): ExprId[] {
    return valuesOf(this.assignments.filter(({ mode }) => mode !== "narrow"));
  }

  /** What it holds at a moment of its own function, and, with `onward`, at any later one. */
  held(moment: Moment, onward: boolean): ExprId[] {
    const lasting = this.assignments.filter(({ mode }) => mode !== "narrow");
    const found = new History(this.home, lasting).#search(moment);
    if (!found) return this.all();
    const anyTime = new Set(this.#anyTime);
    return valuesOf(
      lasting.filter((it) =>
        found.has(it) || anyTime.has(it) || (onward && it.order > moment.order)
      ),
    );
  }

  /** Whether nothing can have been assigned yet. */
  isUnbound(moment: Moment): boolean {
    if (moment.flow !== this.home || this.#anyTime.length > 0) return false;
    const found = this.#search(moment);
    return found !== undefined && found.size === 1 && found.has(ON_ENTRY);
  }

  /** The values that reach a read; undefined where there are too many to tell. */
  reaching(moment: Moment, values: readonly ExprId[]): readonly ExprId[] | undefined {
    const found = this.#search(moment);
    if (!found) return undefined;
    const arriving = [...found].filter((it) => it !== ON_ENTRY)
      .filter((it) => !this.#isUndone(it, found));
    if (arriving.length === 0) return values;
    const narrowed = !found.has(ON_ENTRY) && arriving.every(({ mode }) => mode === "narrow");
    const others = moment.flow === this.home
      ? (narrowed ? [] : this.#anyTime)
      : (found.has(ON_ENTRY) ? values : []);
    if (others.length > MAX_REACHING) return undefined;
    const otherValues = others.map((it) => typeof it === "number" ? it : it.value);
    return [...new Set([...valuesOf(arriving), ...otherValues])].sort((a, b) => a - b);
  }

  /** A narrowing says nothing once its branch has joined one where the value is as it was. */
  #isUndone(assignment: Assignment, found: Found): boolean {
    if (assignment.mode !== "narrow" || found.size === 1) return false;
    return this.#search(assignment)?.isSubsetOf(found) ?? false;
  }

  #search({ flow, block, order }: Moment): Found | undefined {
    const latest = latestBefore(this.#byBlock.get(block), order);
    if (latest) return new Set([latest]);
    if (!this.#atStart.has(block)) this.#atStart.set(block, this.#searchBefore(flow, block));
    return this.#atStart.get(block);
  }

  #searchBefore(flow: Flow, start: Block): Found | undefined {
    const found = new Set<Assignment | typeof ON_ENTRY>(start === flow.entry ? [ON_ENTRY] : []);
    const queue = new Set(start.before);
    for (const block of queue) {
      const last = this.#byBlock.get(block)?.at(-1);
      if (last) found.add(last);
      else if (block === flow.entry) found.add(ON_ENTRY);
      else if (this.#atStart.has(block)) {
        const known = this.#atStart.get(block);
        if (!known) return undefined;
        for (const assignment of known) found.add(assignment);
      } else for (const earlier of block.before) queue.add(earlier);
      if (queue.size > MAX_BLOCKS_SEARCHED || found.size > MAX_REACHING) return undefined;
    }
    return found;
  }
}

function latestBefore(sorted: Assignment[] | undefined, order: number): Assignment | undefined {
  if (!sorted) return undefined;
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle].order < order) low = middle + 1;
    else high = middle;
  }
  return low > 0 ? sorted[low - 1] : undefined;
}

function valuesOf(assignments: readonly Assignment[]): ExprId[] {
  return [...new Set(assignments.map(({ value }) => value))].sort((a, b) => a - b);
}
