/**
 * A decorator's wrapper joins every call of anything that it wraps to everything that it wraps. Those
 * calls already have an edge to their own function, so a chain that goes into a wrapper may not go on
 * to a decorated function. The other order is real: a registry calls a view, and that a wrapper.
 * @module
 */

import type { CodeSymbol } from "../graph/model.ts";
import type { Link } from "./sites.ts";

/** The side that a chain has used so far: the edge into a wrapper, or the edge out of one. */
export type Side = "wrapper" | "decorated" | "none";

/**
 * The side used once a chain has taken one more link, or undefined where it may not. `entrance` is
 * the side at which a search in its direction enters a wrapper.
 */
export function sideAfter(side: Side, { via }: Link, entrance: Side): Side | undefined {
  if (via === entrance) return entrance;
  return side !== "none" && (via === "wrapper" || via === "decorated") ? undefined : side;
}

/** The symbols that a search has been to. It goes to one again only with more freedom than before. */
export class Visits {
  readonly #sides = new Map<CodeSymbol, Side[]>();

  constructor(starts: readonly CodeSymbol[]) {
    for (const start of starts) this.add(start, "none");
  }

  has(symbol: CodeSymbol): boolean {
    return this.#sides.has(symbol);
  }

  /** Whether the visit is worth making. */
  add(symbol: CodeSymbol, side: Side): boolean {
    const sides = this.#sides.get(symbol) ?? [];
    if (sides.includes("none") || sides.includes(side)) return false;
    this.#sides.set(symbol, [...sides, side]);
    return true;
  }
}
