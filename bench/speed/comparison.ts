/**
 * The tables that set ripple beside codegraph, with a column for each package.
 * @module
 */

import { table } from "../table.ts";
import { type Cost, type Costs, megabytes, seconds, type Times } from "./cost.ts";
import type { HookCosts } from "./hook_costs.ts";
import type { ServerCosts } from "./ripple_costs.ts";

/** All that was measured on one package. */
export interface Measured {
  readonly name: string;
  readonly lines: number;
  /** With no server. */
  readonly hooks: HookCosts;
  readonly empty: Cost;
  readonly ours: Costs;
  readonly server: ServerCosts<HookCosts>;
  readonly theirs: Costs | undefined;
}

/** Wall time, CPU time, and sizes. */
export function comparison(packages: readonly Measured[]): string {
  const tableOf = (title: string, rows: readonly Row[]) =>
    table([
      [title, "target", ...packages.map(({ name }) => name)],
      ...rows.map(([measure, target, cell]) => [measure, target, ...packages.map(cell)]),
    ]);
  return [
    tableOf("wall seconds", [...timeRows("wall"), ...SERVER_ROWS]),
    // The first row's CPU time is mostly the server's, which is not measured.
    tableOf(
      "CPU seconds",
      timeRows("cpu").slice(1).map(([measure, , cell]) => [measure, "", cell]),
    ),
    tableOf("size", SIZE_ROWS),
  ].join("\n\n");
}

type Row = readonly [measure: string, target: string, cell: (measured: Measured) => string];

function timeRows(clock: keyof Times): Row[] {
  const time = (pick: (costs: Costs) => Cost) => beside(pick, (cost) => cost[clock], seconds);
  const againstSync = ({ rename }: HookCosts, { theirs }: Measured) =>
    pair(rename[clock], theirs?.edit[clock], seconds);
  return [
    ["both hooks of a rename, with a server", "10×", (all) => againstSync(all.server.beside, all)],
    ["the same, with no server", "3×", (all) => againstSync(all.hooks, all)],
    [
      "the hook after no change, over an empty script",
      "3 at most",
      ({ hooks: { idle }, empty }) =>
        `${idle[clock].toFixed(3)}: ${(idle[clock] / empty[clock]).toFixed(1)}`,
    ],
    ["cold, to the first answer", "5×", time(({ cold }) => cold)],
    ["an edit, to a fresh answer", "5×", time(({ edit }) => edit)],
    ["a new question, the median", "2×", time(({ question }) => question)],
    ["the quickest question", "", time(({ quickestQuestion }) => quickestQuestion)],
    [
      "the slowest question, over the median",
      "under 5",
      ({ ours }) => (ours.slowestQuestion[clock] / ours.question[clock]).toFixed(1),
    ],
    ["cold, the whole graph", "1×", time(({ wholeGraph }) => wholeGraph)],
  ];
}

const SERVER_ROWS: readonly Row[] = [
  ["server: start to `tools/list`", "0.3", ({ server }) => seconds(server.handshake)],
  ["server: warm", "0.020 on networkx", ({ server }) => server.warm.toFixed(3)],
  ["server: an edit, to a fresh answer", "", ({ server }) => seconds(server.edit)],
  [
    "server: an edit, to a choice of tests",
    "0.33 on networkx",
    ({ server }) => seconds(server.tests),
  ],
  ["server: an edit, to `impact`", "", ({ server }) => seconds(server.impact)],
];

const peak = (pick: (costs: Costs) => Cost) => beside(pick, (cost) => cost.peakBytes, megabytes);

const SIZE_ROWS: readonly Row[] = [
  ["lines", "", ({ lines }) => lines.toLocaleString("en")],
  ["peak MB, to the first answer", "2×", peak(({ cold }) => cold)],
  ["peak MB, the whole graph", "1×", peak(({ wholeGraph }) => wholeGraph)],
  ["index MB", "2×", ({ ours, theirs }) => pair(ours.indexBytes, theirs?.indexBytes, megabytes)],
  [
    "callers listed",
    "",
    ({ ours, theirs }) => [ours.callers, ...theirs ? [theirs.callers] : []].join(" / "),
  ],
];

function beside(
  pick: (costs: Costs) => Cost,
  figureOf: (cost: Cost) => number,
  format: (figure: number) => string,
): Row[2] {
  return ({ ours, theirs }) =>
    pick(ours).wasStopped
      ? `stopped at ${format(figureOf(pick(ours)))}`
      : pair(figureOf(pick(ours)), theirs && figureOf(pick(theirs)), format);
}

/** A ratio above 1 is in ripple's favour. */
function pair(ours: number, theirs: number | undefined, format: (figure: number) => string) {
  if (theirs === undefined) return format(ours);
  return `${format(ours)} / ${format(theirs)}: ${(theirs / ours).toFixed(1)}×`;
}
