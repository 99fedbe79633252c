/**
 * The offline figures as Markdown: by task, in total, and every loss by its place.
 * @module
 */

import { table } from "../../bench/table.ts";
import { median, sum } from "../statistics.ts";
import type { Task } from "../task.ts";
import type { Decisions } from "./boundaries.ts";
import type { Noise, Omission } from "./omissions.ts";
import type { SearchScore } from "./searches.ts";

export interface Measured {
  readonly task: Task;
  readonly grep: SearchScore & { readonly withContext: number };
  /** `impact` at depth 1. */
  readonly direct: SearchScore;
  /** `impact` at its default depth. */
  readonly deep: SearchScore;
  readonly omissions: readonly Omission[];
  readonly noise: Noise;
}

export function offlineReport(
  measured: readonly Measured[],
  boundaries: ReadonlyMap<string, Decisions>,
): string {
  const groups = [...Map.groupBy(measured, ({ task }) => task.repository.group)];
  const gate = [...boundaries].map(([id, { tempting, reference }]) => [id, tempting, reference]);
  return [
    measured.length > 0 && `Triples are grep / impact at depth 1 / impact.\n\n${byTask(measured)}`,
    ...groups.flatMap(([group, own]) => [`## ${group}`, searchTotals(own), omissionTotals(own)]),
    gate.length > 0 && table([["the gate", "tempting fix", "reference"], ...gate]),
    measured.flatMap(losses).join("\n"),
  ].filter(Boolean).join("\n\n");
}

const SEARCHES = { grep: "grep -rnw", direct: "impact, depth 1", deep: "impact" } as const;
const KINDS = Object.keys(SEARCHES) as (keyof typeof SEARCHES)[];

function byTask(measured: readonly Measured[]): string {
  return table([
    ["task", "sites", "found", "irrelevant", "bytes", "hook flags", "tests catch"],
    ...measured.map((one) => [
      one.task.id,
      one.task.sites.length,
      ...(["found", "irrelevant", "bytes"] as const)
        .map((field) => KINDS.map((kind) => one[kind][field]).join(" / ")),
      one.omissions.filter(({ hook }) => hook !== "unflagged").length,
      one.omissions.filter(({ caughtBy }) => caughtBy === "visible").length,
    ]),
  ]);
}

function searchTotals(measured: readonly Measured[]): string {
  const sites = sum(measured.map(({ task }) => task.sites.length));
  const rows = KINDS.map((kind) => {
    const searches = measured.map((one) => one[kind]);
    return [
      SEARCHES[kind],
      share(sum(searches.map(({ found }) => found)), sites),
      sum(searches.map(({ irrelevant }) => irrelevant)),
      Math.round(median(searches.map(({ bytes }) => bytes))),
    ];
  });
  const withContext = Math.round(median(measured.map(({ grep }) => grep.withContext)));
  return table([
    ["search", "sites found", "irrelevant lines", "median bytes"],
    ...rows,
    ["grep, and 20 lines a hit", "", "", withContext],
  ]);
}

function omissionTotals(measured: readonly Measured[]): string {
  const among = (some: readonly Measured[], matches: (omission: Omission) => boolean) => {
    const omissions = some.flatMap((one) => one.omissions);
    return share(omissions.filter(matches).length, omissions.length);
  };
  const tested = measured.filter(({ task }) => task.repository.hasOwnTests);
  return table([
    ["forgotten sites", ""],
    ["the hook names it as broken", among(measured, ({ hook }) => hook === "named")],
    ["the hook lists it as doubtful", among(measured, ({ hook }) => hook === "doubtful")],
    ["the hook does either", among(measured, ({ hook }) => hook !== "unflagged")],
    ["the visible tests fail", among(measured, ({ caughtBy }) => caughtBy === "visible")],
    [
      "the same, where the release has tests",
      among(tested, ({ caughtBy }) => caughtBy === "visible"),
    ],
    ["the task's grading fails", among(measured, ({ caughtBy }) => caughtBy !== "none")],
    ["whole solutions: places called broken", sum(measured.map(({ noise }) => noise.broken))],
    ["whole solutions: places called doubtful", sum(measured.map(({ noise }) => noise.doubtful))],
  ]);
}

function losses({ task, direct, omissions, noise }: Measured): string[] {
  const places = (matches: (omission: Omission) => boolean) =>
    omissions.filter(matches).map(({ place }) => place);
  return [
    ...direct.missed.map((place) => `impact lacks ${place}`),
    ...places(({ hook }) => hook === "unflagged").map((place) => `the hook omits ${place}`),
    ...places(({ caughtBy }) => caughtBy === "none").map((place) => `no test needs ${place}`),
    ...noise.broken > 0 ? ["the hook calls the whole solution broken"] : [],
  ].map((loss) => `- ${task.id}: ${loss}`);
}

function share(part: number, whole: number): string {
  return whole === 0 ? "-" : `${part}/${whole} (${(100 * part / whole).toFixed(1)}%)`;
}
