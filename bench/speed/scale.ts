/**
 * How ripple's costs grow: with ten times the code, and over a server's long life.
 * @module
 */

import { table } from "../table.ts";
import { type Cost, megabytes, seconds } from "./cost.ts";
import { hookCosts } from "./hook_costs.ts";
import { check, Ripple, rippleCosts, serverCosts, wholeGraphCost } from "./ripple_costs.ts";
import { SCALE, type Subject, subjectNamed, WorkingCopy } from "./subjects.ts";

/** One question of networkx alone, and of two million lines that hold it. */
export async function scale(program: string, runs: number): Promise<string> {
  const small = await figuresOf(program, subjectNamed("networkx"), runs);
  const large = await figuresOf(program, SCALE, runs);
  return table([
    ["measure", "target", "networkx", "eight packages", "growth"],
    ...small.map(([measure, figure, format, target = ""], row) => {
      const [, grown, formatGrown] = large[row];
      const growth = `${(grown / figure).toFixed(1)}×`;
      return [measure, target, format(figure), formatGrown(grown), growth];
    }),
  ]);
}

/** A server's memory while one file of networkx is edited and asked about, again and again. */
export async function endurance(program: string): Promise<string> {
  using copy = await WorkingCopy.of(subjectNamed("networkx"));
  const { residentBytes } = await serverCosts(
    new Ripple(program, copy),
    EDITS,
    () => Promise.resolve(),
  );
  return table([
    ["edits", ...residentBytes.map((_, tenth) => (tenth + 1) * EDITS / 10)],
    ["resident MB", ...residentBytes.map(megabytes)],
  ]);
}

const EDITS = 1000;
const WHOLE_GRAPH_SECONDS = 1200;
const HOOK_TARGET = "3× at most";
const SERVER_TARGET = "under 1,536";

type Figure = readonly [
  measure: string,
  figure: number,
  format: (figure: number) => string,
  target?: string,
];

async function figuresOf(program: string, subject: Subject, runs: number): Promise<Figure[]> {
  using copy = await WorkingCopy.of(subject);
  const { lines } = copy;
  const ripple = new Ripple(program, copy);
  const { cold, edit, question, indexBytes } = await rippleCosts(ripple, runs, [subject]);
  const hooks = await hookCosts(ripple, runs);
  const { beside, peakBytes, finalBytes, tests } = await serverCosts(
    ripple,
    runs,
    () => hookCosts(ripple, runs),
  );
  await copy.git("checkout", "--", ".");
  const { parsed } = JSON.parse((await ripple.measure("index", "--json")).stdout);
  check(parsed === 0, `${parsed} files were parsed again on going back to the first commit`);
  const graph = await wholeGraphCost(ripple, WHOLE_GRAPH_SECONDS);
  const times = (measure: string, { wall, cpu, wasStopped }: Cost, target?: string): Figure[] => [
    [
      `${measure}: wall s`,
      wall,
      (time) => (wasStopped ? "stopped at " : "") + seconds(time),
      target,
    ],
    [`${measure}: CPU s`, cpu, seconds],
  ];
  return [
    ["lines", lines, (count) => count.toLocaleString("en")],
    ...times("cold, to the first answer", cold),
    ...times("an edit, to a fresh answer", edit),
    ...times("warm, a new question", question),
    ...times("both hooks of a rename", hooks.rename, HOOK_TARGET),
    ["the same, with a server: wall s", beside.rename.wall, seconds, HOOK_TARGET],
    ...times("the hook after no change", hooks.idle, HOOK_TARGET),
    ["server: an edit, to a choice of tests: wall s", tests, seconds],
    ...times("cold, the whole graph", graph, "is built"),
    ["peak MB, the whole graph", graph.peakBytes, megabytes],
    ["peak MB, cold", cold.peakBytes, megabytes],
    ["peak MB, the hooks", hooks.rename.peakBytes, megabytes],
    ["server: peak MB over hooks, edits and questions", peakBytes[0], megabytes, SERVER_TARGET],
    ["server: peak MB while it chooses tests", peakBytes[1], megabytes, SERVER_TARGET],
    ["server: resident MB after that", finalBytes, megabytes, SERVER_TARGET],
    ["index MB", indexBytes, megabytes],
  ];
}
