/**
 * A break as the rules find it, with what a repair needs to know.
 * @module
 */

import type { CodeSymbol } from "../graph/model.ts";
import type { Spot } from "./comparison.ts";
import type { BreakKind } from "./model.ts";

export interface Finding {
  /** The symbol of the new graph that holds the place. */
  readonly within: CodeSymbol;
  readonly line: number;
  /** The offset of the name that is wrong. */
  readonly at: number;
  /** The changed symbol, in the old graph where it was there; or the name of an outside one. */
  readonly cause: CodeSymbol | string;
  readonly kind: BreakKind;
  readonly message: string;
  /** False where it only may be broken. */
  readonly certain: boolean;
  /** For one that is not certain: it is more likely broken than not, and worth an interruption. */
  readonly likely?: boolean;
  /** Present where the place belongs to the cause alone, and mending it needs no decision. */
  readonly repair?: Repair;
  /** What would mend it if it is the cause's, where only its name says so. */
  readonly guess?: Repair;
}

export type Repair =
  /** Write another name at the finding's offset. `target` is what the name then stands for. */
  | {
    readonly kind: "rename";
    readonly from: string;
    readonly to: string;
    readonly target: CodeSymbol;
    /** A `variable` is renamed all through the Python function that holds the finding. */
    readonly role: "use" | "keyword" | "parameter" | "definition" | "variable";
    readonly spot?: Spot;
  }
  /** Write other text at the finding's offset. */
  | { readonly kind: "replace"; readonly from: string; readonly to: string }
  /** Make the spot reach `target`, a symbol or a module that is now in another file. */
  | {
    readonly kind: "move";
    readonly from: CodeSymbol;
    readonly target: CodeSymbol;
    readonly spot: Spot;
  };

/** How a symbol is called in a message. */
export function labelOf(symbol: CodeSymbol): string {
  return symbol.qualifiedName.replace(/#\d+/g, "") || symbol.path;
}

/** The place of a symbol's own name. */
export function placeOf(symbol: CodeSymbol): Pick<Finding, "within" | "line" | "at"> {
  return { within: symbol, line: symbol.line, at: symbol.fact.at };
}

/** Says what became of a symbol that is no longer where it was. */
export function fateOf(before: CodeSymbol, after: CodeSymbol | undefined): string {
  if (!after) return `${labelOf(before)} was removed`;
  if (before.name !== after.name && before.kind !== "module") {
    const isMoved = before.parent?.kind === "module" && before.path !== after.path;
    return `${labelOf(before)} was renamed to ${after.name}${isMoved ? `, in ${after.path}` : ""}`;
  }
  return `${labelOf(before)} moved to ${after.path}`;
}
