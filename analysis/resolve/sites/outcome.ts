/**
 * What resolving one call site gives, and the tally from which its edges get their certainty.
 * @module
 */

import type { Argument } from "../../collect/facts.ts";
import type { Reason } from "../reasons.ts";
import type { Definition } from "../source_file.ts";

export interface Callee {
  readonly definition: Definition;
  readonly isExact: boolean;
  readonly via: string;
  readonly passesArguments: boolean;
  readonly bound: number;
  /** What it is given, where that is not the call's own list: `apply_async(args=…)`. */
  readonly arguments?: readonly Argument[];
}

export interface Outcome {
  readonly callees: readonly Callee[];
  readonly external: boolean;
  readonly doubt: Reason | undefined;
}

/** A callee as one value gives it. `isNamed` is false where the value has a `Role`. */
export type Candidate = Omit<Callee, "isExact"> & { readonly isNamed: boolean };

/** A site with several doubts reports the first of them in this list, which is the most specific. */
const PRIORITY: readonly Reason[] = [
  "work_limit",
  "unresolved_import",
  "dynamic_attribute",
  "unknown_base",
  "unknown_member",
  "undefined_name",
  "parameter",
  "unknown_receiver",
  "unknown_callee",
  "anonymous_function",
];

export class Tally {
  isExternal = false;
  readonly #candidates = new Map<Definition, Candidate>();
  readonly #doubts = new Set<Reason>();

  get isEmpty(): boolean {
    return this.#candidates.size === 0;
  }

  get doubt(): Reason | undefined {
    return PRIORITY.find((reason) => this.#doubts.has(reason));
  }

  has(definition: Definition): boolean {
    return this.#candidates.has(definition);
  }

  /** Values come in no fixed order, so two candidates for one callee are decided by a fixed rank. */
  add(candidate: Candidate): void {
    const known = this.#candidates.get(candidate.definition);
    const rank = ({ isNamed, passesArguments, via, bound }: Candidate) =>
      `${Number(!isNamed)}${Number(via !== "decorated")}${Number(!passesArguments)}${via}${bound}`;
    if (!known || rank(candidate) < rank(known)) {
      this.#candidates.set(candidate.definition, candidate);
    }
  }

  addDoubt(reason: Reason): void {
    this.#doubts.add(reason);
  }

  /** An edge is exact where the source names one callee and nothing else can stand there. */
  callees(isSure = !this.doubt && !this.isExternal): Callee[] {
    if (this.isEmpty) return [];
    const candidates = [...this.#candidates.values()];
    const isOnly = isSure && candidates.filter(({ isNamed }) => isNamed).length === 1;
    return candidates.map((
      { definition, isNamed, via, passesArguments, bound, arguments: given },
    ) => (
      { definition, isExact: isOnly && isNamed, via, passesArguments, bound, arguments: given }
    ));
  }
}
