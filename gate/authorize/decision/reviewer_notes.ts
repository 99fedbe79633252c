/**
 * What closes no gate, and a reviewer should still see. Pure.
 * @module
 */

import { some } from "@ripple/analysis/internal/text";
import { quoted } from "../wording.ts";
import { type Allowances, describeAllowance } from "./allowances/model.ts";
import { openDoubts } from "./findings.ts";
import type { Examined } from "./examine.ts";

/** One sentence for each allowance and each changed expectation. */
export function reviewerNotes({ granted }: Allowances, { expectations }: Examined): string[] {
  return [
    ...granted.map((one) => `Allowed beside the plan: ${describeAllowance(one)}.`),
    ...expectations.map(({ unit, line, before, after }) =>
      `Changed expectation at ${unit.path}:${line}: ${quoted(before)} became ${quoted(after)}.`
    ),
  ];
}

/** One sentence for each place that may be broken, and each change whose users were not checked. */
export function doubtNotes(examined: Examined): string[] {
  const doubts = openDoubts(examined);
  const more = doubts.length - MAX_DOUBTS;
  return [
    ...doubts.slice(0, MAX_DOUBTS)
      .map(({ file, line, message }) => `${file}:${line} may be broken: ${message}.`),
    ...more > 0 ? [`So may ${more} more places, which \`ripple edits analyze\` lists.`] : [],
    ...(examined.unchecked ?? []).filter(({ needs }) => needs !== "files")
      .map(({ reason, files }) => `Not checked in ${some(files)}: ${reason}.`),
  ];
}

const MAX_DOUBTS = 20;
