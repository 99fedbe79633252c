/**
 * The control flow of one function or module, as a graph of straight-line blocks. A collector
 * describes it while it walks the code in order; `reaching.ts` reads it.
 * @module
 */

/** A stretch of code without a jump into or out of its middle. */
export interface Block {
  readonly before: Block[];
  /** Follows a `return` or the like, so what it assigns reaches no live code. */
  readonly dead: boolean;
}

/** The parts of a loop, each a function that collects its code. */
export interface Loop {
  /** Runs before each round, and may end the loop. */
  readonly test?: () => void;
  readonly body: () => void;
  /** Runs after the body and after `continue`. */
  readonly update?: () => void;
  /** Runs where the test ends the loop: Python's `else`. */
  readonly otherwise?: () => void;
  /** Only `break` ends it: `while True`. */
  readonly endless?: boolean;
  readonly label?: string;
}

/** The parts of a `try` statement. */
export interface Attempt {
  readonly body: () => void;
  readonly handlers: readonly (() => void)[];
  /** Runs where the body raised nothing: Python's `else`. */
  readonly otherwise?: () => void;
  readonly cleanup?: () => void;
}

interface JumpTarget {
  readonly label: string | undefined;
  readonly breaks: Block[];
  /** Undefined for a `switch` or a labelled block. */
  readonly continues: Block[] | undefined;
}

export class Flow {
  readonly entry: Block = { before: [], dead: false };
  /** The block that is being collected. */
  block: Block = this.entry;
  readonly #targets: JumpTarget[] = [];
  /** For each open `try`, the points from which an exception may leave it. */
  readonly #raises: Block[][] = [];
  #assignments = 0;

  constructor(
    /** Where the function is created; undefined for the module. */
    readonly origin: Moment | undefined,
  ) {}

  /** Ends the current block and returns it, as a point to `resume` from. Collecting goes on. */
  mark(): Block {
    const point = this.block;
    this.block = { before: [point], dead: point.dead };
    return point;
  }

  /** Goes on from any of these points, and not from the current one. */
  resume(points: readonly Block[]): void {
    const live = points.filter((point) => !point.dead);
    this.block = live.length > 0
      ? { before: live, dead: false }
      : { before: points.length > 0 ? [...points] : [this.block], dead: true };
  }

  /** Nothing after this runs: `return`, `raise`, `throw`. */
  stop(): void {
    this.block = { before: [this.block], dead: true };
  }

  /** Exactly one of the arms runs. */
  branch(arms: readonly (() => void)[]): void {
    const start = this.block;
    this.resume(arms.map((arm) => this.#from([start], arm)));
  }

  /** Code that may be skipped: the right side of `&&`. */
  optional<T>(code: () => T): T {
    const start = this.mark();
    const result = code();
    this.resume([start, this.block]);
    return result;
  }

  loop({ test, body, update, otherwise, endless, label }: Loop): void {
    this.mark();
    const head = this.block;
    test?.();
    const tested = this.mark();
    const target = { label, breaks: [] as Block[], continues: [] as Block[] };
    this.#inside(target, body);
    this.resume([this.block, ...target.continues]);
    update?.();
    if (!this.block.dead) head.before.push(this.block);
    this.resume([tested]);
    if (endless) this.stop();
    otherwise?.();
    this.resume([this.block, ...target.breaks]);
  }

  /** A `switch` (no label), or a labelled statement: something that `break` leaves. */
  breakable(label: string | undefined, body: () => void): void {
    const target = { label, breaks: [] as Block[], continues: undefined };
    this.#inside(target, body);
    this.resume([this.block, ...target.breaks]);
  }

  jump(kind: "break" | "continue", label?: string): void {
    const target = this.#targets.findLast((target) =>
      label === undefined
        ? target.continues !== undefined || (kind === "break" && target.label === undefined)
        : target.label === label && (kind === "break" || target.continues !== undefined)
    );
    (kind === "break" ? target?.breaks : target?.continues)?.push(this.block);
    this.stop();
  }

  attempt({ body, handlers, otherwise, cleanup }: Attempt): void {
    const escapes = this.#watch(() => {
      const raises = this.#watch(body);
      otherwise?.();
      const finished = this.block;
      this.resume([finished, ...handlers.map((handler) => this.#from(raises, handler))]);
    });
    if (cleanup) this.#cleanUp(escapes, cleanup);
  }

  /** Told by the builder after each assignment, since a handler may see any one of them. */
  assigned(): void {
    this.#assignments++;
    if (this.#raises.length === 0) return;
    const point = this.mark();
    for (const raises of this.#raises) raises.push(point);
  }

  #cleanUp(escapes: readonly Block[], cleanup: () => void): void {
    const finished = this.block;
    const assignments = this.#assignments;
    const cleaned = this.#from([finished, ...escapes], cleanup);
    if (this.#assignments === assignments && !cleaned.dead) return this.resume([finished]);
    // A `break` or `continue` inside the `try` runs the clean-up on its way.
    this.#targets.at(-1)?.breaks.push(cleaned);
    this.#targets.at(-1)?.continues?.push(cleaned);
    this.resume([cleaned]);
    if (finished.dead) this.stop();
  }

  #watch(code: () => void): Block[] {
    const raises = [this.mark()];
    this.#raises.push(raises);
    code();
    this.#raises.pop();
    return raises;
  }

  #from(points: readonly Block[], code: () => void): Block {
    this.resume(points);
    code();
    return this.block;
  }

  #inside(target: JumpTarget, body: () => void): void {
    this.#targets.push(target);
    body();
    this.#targets.pop();
  }
}

/** A point in the run of a function. `order` grows through the file and orders a block's events. */
export interface Moment {
  readonly flow: Flow;
  readonly block: Block;
  readonly order: number;
}
