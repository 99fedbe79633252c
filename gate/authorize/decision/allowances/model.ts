/**
 * The allowances of one change, and the boundary that they leave. Pure.
 * @module
 */

import type { Boundary } from "../../intent/intent.ts";
import { type Crossing, holds, unitId, unitOf } from "../boundary.ts";

export interface Allowance {
  readonly kind: "helper" | "rename" | "follow-up" | "snapshot" | "always";
  readonly file: string;
  /** Absent where it is the whole file. For a rename, the new name. */
  readonly symbol?: string;
}

export interface Allowances {
  readonly granted: readonly Allowance[];
  /** Why each new symbol or file that is no helper is none, by its id. */
  readonly refused?: ReadonlyMap<string, string>;
  /** The broken places that `ripple edits apply` would mend, with an edit that is allowed. */
  readonly mendable: readonly { readonly file: string; readonly line: number }[];
}

/** The boundaries with the helpers and new names inside them, so that their imports are too. */
export function widened<Plan extends Boundary>(
  plans: readonly Plan[],
  granted: readonly Allowance[],
): Plan[] {
  return plans.map((plan) => {
    const symbols = granted.filter(({ kind, file }) =>
      (kind === "helper" || kind === "rename") && plan.editableFiles.includes(file) &&
      !holds(plan, file, "")
    ).flatMap(({ symbol }) => symbol ?? []);
    return { ...plan, allowedSymbols: [...plan.allowedSymbols, ...symbols] };
  });
}

/** What is left of the crossings once the allowances are taken out. */
export function unallowed(
  crossings: readonly Crossing[],
  granted: readonly Allowance[],
): Crossing[] {
  return crossings.flatMap((crossing) => {
    const own = granted.filter(({ file }) => file === crossing.file.path);
    if (own.some(({ symbol }) => symbol === undefined)) return [];
    const units = crossing.units.filter((unit) =>
      !own.some(({ kind, symbol }) => kind === "follow-up" && symbol === unitId(unitOf(unit)))
    );
    return units.length === 0 && crossing.units.length > 0 ? [] : [{ ...crossing, units }];
  });
}

/** An allowance in a few words. */
export function describeAllowance({ kind, file, symbol }: Allowance): string {
  return `${symbol ?? file} (${WORDS[kind]})`;
}

const WORDS: Readonly<Record<Allowance["kind"], string>> = {
  "helper": "a new helper",
  "rename": "the planned symbol, renamed",
  "follow-up": "a suggested follow-up",
  "snapshot": "snapshots",
  "always": "always allowed",
};
