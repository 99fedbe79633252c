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

import { throwIfHalted, throwIfOutOfMemory } from "../../base/halt.ts";
import { memo } from "../../base/maps.ts";
import type { Effort } from "../effort.ts";
import type { Program } from "../program.ts";
import type { SourceFile } from "../source_file.ts";
import { Cell } from "./cell.ts";
import { Frame } from "./frame.ts";
import type { Query } from "./query.ts";
import { type Values, ValueTable } from "./values.ts";

/** Deeper queries wait in the work list instead of on the stack. */
const MAX_STACK = 40;

const CELLS_BETWEEN_CHECKS = 4096;

/** What a computation turned out to rest on. */
export interface Reliance {
  /** A search that a budget cut: more effort might give more values. */
  isCut: boolean;
  /** A parameter's arguments: a higher level might give more values, by running searches. */
  isImprovable: boolean;
}

export class Solver {
  readonly make: ValueTable;
  readonly level: number;
  /** Level 0. Rules above it may branch on its answers. */
  readonly ground: Solver;
  readonly #lower: Solver | undefined;
  readonly #roots: Map<SourceFile, Frame>;
  readonly #services = new Map<unknown, unknown>();
  /** That of the innermost rule or `watch` under way, at any level. */
  readonly #current: { reliance: Reliance };
  #running: Cell | undefined;
  #stack = 0;
  #cells = 0;
  #work: Cell[] = [];
  #unfinished: Cell[] = [];

  /**
   * The top level, with all those below it. Each level lets a value pass one more call that reshapes
   * it; handing it straight on is free.
   */
  static of(program: Program, effort: Effort): Solver {
    let solver = new Solver(program, effort, undefined);
    while (solver.level < effort.searchSteps.length) solver = new Solver(program, effort, solver);
    return solver;
  }

  private constructor(
    readonly program: Program,
    readonly effort: Effort,
    lower: Solver | undefined,
  ) {
    this.#lower = lower;
    this.level = lower ? lower.level + 1 : 0;
    this.ground = lower?.ground ?? this;
    this.make = lower?.make ?? new ValueTable();
    this.#roots = lower ? lower.#roots : new Map();
    this.#current = lower ? lower.#current : { reliance: { isCut: false, isImprovable: false } };
  }

  /** How many cells this level and those below it hold. */
  get size(): number {
    return this.#cells + (this.#lower?.size ?? 0);
  }

  /** The level below, if there is one. Higher levels will run the query that asks for it again. */
  below(): Solver | undefined {
    if (this.#running) this.#running.isImprovable = true;
    if (this.effort.searchSteps.length === 0) this.noteCut();
    return this.#lower;
  }

  /** Records that what is being computed rests on a search that a budget cut. */
  noteCut(): void {
    this.#current.reliance.isCut = true;
  }

  /** Runs `work` and says what it rested on. None of that is passed on to the work around it. */
  watch<Result>(work: () => Result): Reliance & { readonly result: Result } {
    const outer = this.#current.reliance;
    const reliance = this.#current.reliance = { isCut: false, isImprovable: false };
    const result = work();
    this.#current.reliance = outer;
    return { result, isCut: reliance.isCut, isImprovable: reliance.isImprovable };
  }

  /** The frame in which a file's code is read when no particular call is in view. */
  root(file: SourceFile): Frame {
    return this.#roots.get(file) ?? memo(this.#roots, file, () => new Frame(file));
  }

  /** This level's one instance of a helper class that keeps tables of its own. */
  service<T>(kind: new (solver: Solver) => T): T {
    let service = this.#services.get(kind);
    if (!service) this.#services.set(kind, service = new kind(this));
    return service as T;
  }

  /** A query's values: final outside a rule; within one, those found so far. */
  read(query: Query): Values {
    throwIfHalted();
    const cell = this.#cellOf(query);
    const { reliance } = this.#current;
    reliance.isCut ||= cell.isCut;
    reliance.isImprovable ||= cell.isImprovable;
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
    const lower = this.#lower && this.#lower.#cellOf(query);
    // Values that a budget has cut already are not refined. They lie in code so widely used that
    // each further level would read all of it again.
    if (lower && (!lower.isImprovable || lower.isCut)) return lower;
    const known = lower ? lower.above : query.cell;
    if (known) return known;
    const cell = new Cell(query);
    if (++this.#cells % CELLS_BETWEEN_CHECKS === 0) throwIfOutOfMemory();
    if (lower) lower.above = cell;
    else query.cell = cell;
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
    const around = this.#current.reliance;
    const reliance = this.#current.reliance = { isCut: false, isImprovable: false };
    const hasGrown = cell.absorb(cell.query.rule(this), this.make);
    this.#current.reliance = around;
    const isNewlyCut = reliance.isCut && !cell.isCut;
    if (isNewlyCut) cell.isCut = true;
    this.#stack--;
    this.#running = outer;
    if (hasGrown || isNewlyCut || cell.isImprovable !== wasImprovable) {
      for (const reader of cell.readers ?? []) this.#enqueue(reader);
    }
    if (!cell.isWaiting && !cell.hasLeaked) cell.settle();
  }

  #enqueue(cell: Cell): void {
    if (cell.isQueued || cell.isFinal) return;
    cell.isQueued = true;
    this.#work.push(cell);
  }

  #finish(): void {
    do {
      // The list grows while it is walked.
      for (const cell of this.#work) {
        cell.isQueued = false;
        if (!cell.isFinal) this.#run(cell);
      }
      this.#work.length = 0;
    } while (this.#retract());
    for (const cell of this.#unfinished) cell.settle();
    this.#unfinished.length = 0;
  }

  /**
   * A cell that overflows drops values which its readers have already used, and which those are
   * depends on order. So all that was built on them is emptied and computed again.
   */
  #retract(): boolean {
    const tainted = new Set(this.#unfinished.filter(({ hasLeaked }) => hasLeaked));
    for (const { readers } of tainted) for (const reader of readers ?? []) tainted.add(reader);
    for (const cell of tainted) {
      cell.empty(this.make);
      this.#enqueue(cell);
    }
    return tainted.size > 0;
  }
}
