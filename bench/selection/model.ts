/**
 * The words of the selection benchmark.
 * @module
 */

/** A package with a suite, and the tool that ripple is compared with there. */
export interface Suite {
  readonly name: string;
  readonly version: string;
  readonly language: "python" | "javascript";
  /** What the peer is called. */
  readonly peer: string;
  /** How many faults to seed. */
  readonly faults: number;
  /** Writes the package into an empty folder, ready for its runner and for `ripple check`. */
  install(root: string): Promise<void>;
  /** Every fault that could be seeded. */
  candidates(root: string): Promise<Fault[]>;
  /** Runs the whole suite, and gives the ids of the tests that pass. */
  passing(root: string, signal?: AbortSignal): Promise<string[]>;
  /** Lets the peer look at the sound package. */
  preparePeer?(root: string): Promise<void>;
  /** The files and tests that the peer picks for a fault that is in place. */
  peerSelection(root: string, fault: Fault): Promise<string[]>;
}

export const FAULT_KINDS = ["body", "constant", "attribute", "signature", "deletion"] as const;

/** One edit that is meant to break something. Offsets count UTF-16 units. */
export interface Fault {
  readonly kind: typeof FAULT_KINDS[number];
  readonly file: string;
  /** The name of what it changes. */
  readonly symbol: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** What a fault really does. */
export interface Trial {
  readonly fault: Fault;
  /** The tests that passed before and do not now. */
  readonly failing: readonly string[];
  readonly peer: readonly string[];
}

/** A suite's passing tests, and its faults. */
export interface Truth {
  readonly tests: readonly string[];
  readonly trials: readonly Trial[];
  /** The further faults, on which the suite was not run. They show only how much ripple chooses. */
  readonly untried: readonly Fault[];
}
