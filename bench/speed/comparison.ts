/**
 * The tables that set ripple beside codegraph, with a column for each package.
 * @module
 */

import { table } from "../table.ts";
import { type Cost, type Costs, megabytes, seconds, type Times } from "./cost.ts";
import type { ServerCosts } from "./ripple_costs.ts";

/** All that was measured on one package. */
export interface Measured {
  readonly name: string;
  readonly lines: number;
  readonly parsing: Times;
  readonly ours: Costs;
  readonly server: ServerCosts;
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
    tableOf("CPU seconds", timeRows("cpu").map(([measure, , cell]) => [measure, "", cell])),
    tableOf("size", SIZE_ROWS),
  ].join("\n\n");
}

type Row = readonly [measure: string, target: string, cell: (measured: Measured) => string];

function timeRows(clock: keyof Times): Row[] {
  const time = (pick: (costs: Costs) => Cost) => beside(pick, (cost) => cost[clock], seconds);
  return [
    ["cold, to the first answer", "5×", time(({ cold }) => cold)],
    [
      "the same, over parsing on one thread",
      "2 at most",
      ({ ours, parsing }) => (ours.cold[clock] / parsing[clock]).toFixed(1),
    ],
    ["cold, the whole graph", "2×", time(({ wholeGraph }) => wholeGraph)],
    ["an edit, to a fresh answer", "5×", time(({ edit }) => edit)],
    ["warm, the same question", "2×", time(({ repeated }) => repeated)],
    ["warm, a new question", "2×", time(({ warm }) => warm)],
  ];
}

const SERVER_ROWS: readonly Row[] = [
  ["server: start to `tools/list`", "0.3", ({ server }) => seconds(server.handshake)],
  ["server: warm", "0.020 on networkx", ({ server }) => server.warm.toFixed(3)],
  ["server: an edit, to a fresh answer", "", ({ server }) => seconds(server.edit)],
];

const peak = (pick: (costs: Costs) => Cost) => beside(pick, (cost) => cost.peakBytes, megabytes);

const SIZE_ROWS: readonly Row[] = [
  ["lines", "", ({ lines }) => lines.toLocaleString("en")],
  ["peak MB, to the first answer", "2×", peak(({ cold }) => cold)],
  ["peak MB, the whole graph", "2×", peak(({ wholeGraph }) => wholeGraph)],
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
