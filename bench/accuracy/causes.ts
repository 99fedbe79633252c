/**
 * Explains a score: its disagreements grouped by cause, largest first, each with samples to read.
 * @module
 */

import { join } from "node:path";
import { type Line, type Place, placeOf } from "./model.ts";
import type { Score } from "./score.ts";

/** How much to print. */
export interface Detail {
  readonly causes: number;
  readonly samples: number;
}

/** A disagreement, with the callees to show beside its line. */
interface Case extends Line {
  readonly cause: string;
  readonly callee: Place;
  readonly note?: string;
}

const CODE_WIDTH = 90;

/** The report on one package, whose sources are under `root`. */
export function describeCauses(score: Score, root: string, detail: Detail): string {
  const misses = score.misses.map((miss) => ({
    ...miss,
    cause: `${miss.shape} [${miss.reason ?? "silent"}]`,
  }));
  const sections: Record<string, Case[]> = {
    "False edges": score.falseEdges.map((edge) => ({
      ...edge,
      cause: `via ${edge.via}`,
      note: `really ${edge.actual.slice(0, 3).join(", ") || "nothing in the package"}`,
    })),
    "Silent misses": misses.filter((miss) => miss.reason === undefined),
    "Listed misses outside tests": misses.filter((miss) => miss.reason && !miss.inTest),
    "Listed misses in tests": misses.filter((miss) => miss.reason && miss.inTest),
    "Possible edges": score.possibleByLine.flat().map((edge) => ({
      ...edge,
      cause: `via ${edge.via}`,
    })),
  };
  return Object.entries(sections)
    .filter(([, cases]) => cases.length > 0)
    .flatMap(([title, cases]) => [`${title}: ${cases.length}`, ...describe(cases, root, detail)])
    .join("\n");
}

function describe(cases: readonly Case[], root: string, detail: Detail): string[] {
  return largestGroups(cases, (item) => item.cause).slice(0, detail.causes).flatMap((group) => {
    const lines = largestGroups(group, placeOf);
    return [
      `  ${group.length} on ${lines.length} lines: ${group[0].cause}`,
      ...spread(lines, detail.samples).map((line) => describeLine(line, root)),
    ];
  });
}

function describeLine([first, ...others]: readonly Case[], root: string): string {
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  const note = first.note ? `; ${first.note}` : "";
  return `      ${quote(placeOf(first), root)}\n        -> ${
    quote(first.callee, root)
  }${more}${note}`;
}

function quote(place: Place, root: string): string {
  const [, file, line] = /^(.*):(\d+)$/.exec(place) ?? [];
  if (file === undefined) return place;
  const code = Deno.readTextFileSync(join(root, file)).split("\n")[Number(line) - 1] ?? "";
  return `${place}  ${code.trim().slice(0, CODE_WIDTH)}`;
}

function largestGroups<T>(items: readonly T[], key: (item: T) => string): T[][] {
  return [...Map.groupBy(items, key).values()].sort((a, b) => b.length - a.length);
}

/** The first item and others at even steps, since neighbours tend to be alike. */
function spread<T>(items: readonly T[], count: number): T[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(index * items.length / length)]);
}
