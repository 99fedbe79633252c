/**
 * What resolving one call site gives, and the tally from which its edges get their certainty.
 * @module
 */

import type { Reason } from "../reasons.ts";
import type { Definition } from "../source_file.ts";

export interface Callee {
  readonly definition: Definition;
  readonly isExact: boolean;
  readonly via: string;
  readonly passesArguments: boolean;
  readonly bound: number;
}

export interface Outcome {
  readonly callees: readonly Callee[];
  readonly external: boolean;
  readonly doubt: Reason | undefined;
}

/** A callee as one value gives it. `isNamed` is false where it arrives in some role. */
export type Arrival = Omit<Callee, "isExact"> & { readonly isNamed: boolean };

/** Where there are several reasons, the one that says most. */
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
  readonly #arrivals = new Map<Definition, Arrival>();
  readonly #doubts = new Set<Reason>();

  get isEmpty(): boolean {
    return this.#arrivals.size === 0;
  }

  get doubt(): Reason | undefined {
    return PRIORITY.find((reason) => this.#doubts.has(reason));
  }

  has(definition: Definition): boolean {
    return this.#arrivals.has(definition);
  }

  /** Values come in no fixed order, so which of two arrivals stands must not depend on it. */
  add(arrival: Arrival): void {
    const known = this.#arrivals.get(arrival.definition);
    const rank = ({ isNamed, passesArguments, via, bound }: Arrival) =>
      `${Number(!isNamed)}${Number(via !== "decorated")}${Number(!passesArguments)}${via}${bound}`;
    if (!known || rank(arrival) < rank(known)) this.#arrivals.set(arrival.definition, arrival);
  }

  addDoubt(reason: Reason): void {
    this.#doubts.add(reason);
  }

  /** An edge is exact where the source names one callee and nothing else can stand there. */
  callees(isSure = !this.doubt && !this.isExternal): Callee[] {
    const arrivals = [...this.#arrivals.values()];
    const isOnly = isSure && arrivals.filter(({ isNamed }) => isNamed).length === 1;
    return arrivals.map(({ isNamed, ...callee }) => ({ ...callee, isExact: isOnly && isNamed }));
  }
}
