/**
 * A decorator's wrapper joins every call of anything that it wraps to everything that it wraps. Those
 * calls already have an edge to their own function, so a chain may use one side of a wrapper, or the
 * other, but never both.
 * @module
 */

import type { CodeSymbol } from "../graph/model.ts";
import type { Link } from "./sites.ts";

/** The side that a chain has used so far: the edge into a wrapper, or the edge out of one. */
export type Side = "wrapper" | "decorated" | "none";

/** The side used once a chain has taken one more link, or undefined where it may not. */
export function sideAfter(side: Side, { via }: Link): Side | undefined {
  if (via !== "wrapper" && via !== "decorated") return side;
  return side === "none" || side === via ? via : undefined;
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
