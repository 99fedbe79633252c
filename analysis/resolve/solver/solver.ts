/**
 * Computes queries on demand, to a fixed point. It knows no language and no rule.
 *
 * Value sets only grow, and a query is run again whenever one that it read has grown, so the result
 * is the least fixed point whatever was asked first.
 *
 * The solver has *levels*. At level 0 nothing flows into a parameter. At each level above, a
 * parameter holds the arguments of the calls that the level below finds. Since a lower level is
 * finished before it is read, a rule may count, cap and branch on what it says without making
 * answers depend on order, and a question spreads only so many calls outwards.
 * @module
 */

import { memo } from "../maps.ts";
import type { Program } from "../program.ts";
import type { SourceFile } from "../source_file.ts";
import { Frame } from "./frame.ts";
import type { Query } from "./query.ts";
import { type Value, type Values, ValueTable } from "./values.ts";

/** Each level lets a value pass one more call that reshapes it; handing it straight on is free. */
const TOP_LEVEL = 2;

/** Deeper queries wait in the work list instead of on the stack. */
const MAX_STACK = 40;

export class Solver {
  readonly make: ValueTable;
  readonly level: number;
  readonly #lower: Solver | undefined;
  readonly #roots: Map<SourceFile, Frame>;
  readonly #services = new Map<unknown, unknown>();
  #running: Cell | undefined;
  #stack = 0;
  #work: Cell[] = [];
  #unfinished: Cell[] = [];

  /** The top level, with all those below it. */
  static of(program: Program): Solver {
    let solver = new Solver(program, undefined);
    while (solver.level < TOP_LEVEL) solver = new Solver(program, solver);
    return solver;
  }

  private constructor(readonly program: Program, lower: Solver | undefined) {
    this.#lower = lower;
    this.level = lower ? lower.level + 1 : 0;
    this.make = lower?.make ?? new ValueTable();
    this.#roots = lower ? lower.#roots : new Map();
  }

  /** Level 0. Rules above it may branch on its answers. */
  get ground(): Solver {
    return this.#lower?.ground ?? this;
  }

  /** The level below. Asking marks the running query as one that a higher level may improve. */
  below(): Solver | undefined {
    if (this.#running) this.#running.isImprovable = true;
    return this.#lower;
  }

  /** The frame in which a file's code is read when no particular call is in view. */
  root(file: SourceFile): Frame {
    return memo(this.#roots, file, () => new Frame(file));
  }

  /** This level's one instance of a helper class that keeps tables of its own. */
  service<T>(kind: new (solver: Solver) => T): T {
    return memo(this.#services, kind, () => new kind(this)) as T;
  }

  /** A query's values: final outside a rule; within one, those found so far. */
  read(query: Query): Values {
    const cell = this.#cellOf(query);
    const reader = this.#running;
    if (reader) {
      if (cell.isImprovable) reader.isImprovable = true;
      if (!cell.isFinal) {
        reader.isWaiting = true;
        (cell.readers ??= new Set()).add(reader);
      }
    }
    return cell.values;
  }

  #cellOf(query: Query): Cell {
    const known = query.cells[this.level];
    if (known) return known;
    const lower = this.#lower && this.#lower.#cellOf(query);
    if (lower && !lower.isImprovable) return query.cells[this.level] = lower;
    const cell = query.cells[this.level] = new Cell(query);
    this.#unfinished.push(cell);
    if (this.#stack < MAX_STACK) this.#run(cell);
    else this.#enqueue(cell);
    if (this.#stack === 0) this.#finish();
    return cell;
  }

  #run(cell: Cell): void {
    const outer = this.#running;
    const wasImprovable = cell.isImprovable;
    this.#running = cell;
    this.#stack++;
    cell.isWaiting = false;
    let hasGrown = !cell.isFull && cell.absorb(cell.query.rule(this));
    if (hasGrown && isTooMany(cell.values)) {
      hasGrown = cell.overflow(this.make.unknown("work_limit"));
    }
    this.#stack--;
    this.#running = outer;
    if (hasGrown || cell.isImprovable !== wasImprovable) {
      for (const reader of cell.readers ?? []) this.#enqueue(reader);
    }
    if (!cell.isWaiting) cell.settle();
  }

  #enqueue(cell: Cell): void {
    if (cell.isQueued || cell.isFinal) return;
    cell.isQueued = true;
    this.#work.push(cell);
  }

  #finish(): void {
    // The list grows while it is walked.
    for (const cell of this.#work) {
      cell.isQueued = false;
      if (!cell.isFinal) this.#run(cell);
    }
    for (const cell of this.#unfinished) cell.settle();
    this.#work.length = 0;
    this.#unfinished.length = 0;
  }
}

/** One query's values at one level. */
export class Cell {
  values: Values = NOTHING;
  /** The cells to run again when this one grows. */
  readers: Set<Cell> | undefined;
  isFinal = false;
  isFull = false;
  isQueued = false;
  /** Whether its last run read a cell that may still grow. */
  isWaiting = false;
  /** Whether it depends on the level. If not, every higher level shares it. */
  isImprovable = false;

  constructor(readonly query: Query) {}

  /** Adds values, and says whether any was new. Earlier readers keep the array that they got. */
  absorb(found: Values): boolean {
    if (found.length === 0) return false;
    const before = this.values;
    const after = before.length + found.length === 1
      ? found
      : [...new Set<Value>(before.length === 0 ? found : before.concat(found))];
    if (after.length === before.length) return false;
    this.values = after;
    return true;
  }

  /** Gives up: it keeps one value that says so, whichever values came first. */
  overflow(marker: Value): true {
    this.values = [marker];
    return this.isFull = true;
  }

  settle(): void {
    this.isFinal = true;
    this.readers = undefined;
  }
}

const NOTHING: Values = [];

/** A real dispatcher may have thousands of targets, but so many objects tell nothing apart. */
const MAX_OBJECTS = 200;
const MAX_VALUES = 8000;

function isTooMany(values: Values): boolean {
  if (values.length <= MAX_OBJECTS) return false;
  const objects = values.filter(({ kind }) =>
    kind !== "function" && kind !== "class" && kind !== "label"
  );
  return objects.length > MAX_OBJECTS || values.length > MAX_VALUES;
}
