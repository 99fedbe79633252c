/**
 * A *diagnostic* is what a rule reports: a place that is or may be broken, with what a repair needs
 * to know. A `Break` is the part of it that an answer shows.
 * @module
 */

import type { CodeSymbol } from "../graph/model.ts";
import type { PlacedExpr, Side, TextFile } from "./comparison.ts";
import type { BreakKind } from "./model.ts";

export interface Diagnostic {
  /** The symbol of the new graph that holds the place, or the file where that is no source. */
  readonly within: CodeSymbol | TextFile;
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
  /**
   * For one that is too unlikely to leave a rename unfinished: a word in a string or a setting, or
   * code that no import joins to the symbol.
   */
  readonly isRemote?: boolean;
  /** Present where the place belongs to the cause alone, and mending it needs no decision. */
  readonly repair?: Repair;
  /** What would mend it if it is the cause's, where only its name says so. */
  readonly guess?: Repair;
}

/** A diagnostic in source code, with the edit that mends it. */
export type Repairable = Diagnostic & { readonly within: CodeSymbol; readonly repair: Repair };

export function isRepairable(diagnostic: Diagnostic): diagnostic is Repairable {
  return diagnostic.repair !== undefined && diagnostic.within.kind !== "file";
}

export type Repair =
  /** Write another name at the diagnostic's offset. `target` is what the name then stands for. */
  | {
    readonly kind: "rename";
    readonly from: string;
    readonly to: string;
    readonly target: CodeSymbol;
    /** A `variable` is renamed all through the Python function that holds the diagnostic. */
    readonly role: "use" | "keyword" | "parameter" | "definition" | "variable";
    readonly place?: PlacedExpr;
  }
  /** Write other text at the diagnostic's offset. */
  | { readonly kind: "replace"; readonly from: string; readonly to: string }
  /** Make the place reach `target`, a symbol or a module that is now in another file. */
  | {
    readonly kind: "move";
    readonly from: CodeSymbol;
    readonly target: CodeSymbol;
    readonly place: PlacedExpr;
  };

/** How a symbol is called in a message. */
export function labelOf(symbol: CodeSymbol): string {
  return symbol.qualifiedName.replace(/#\d+/g, "") || symbol.path;
}

type Location = Pick<Diagnostic, "within" | "line" | "at">;

/** Where an expression of the new graph stands. */
export function locationOf(side: Side, place: PlacedExpr): Location {
  return { within: side.owner(place), line: place.expr.line, at: place.expr.at };
}

/** Where a symbol's own name stands. */
export function locationOfName(symbol: CodeSymbol): Location {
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
