/**
 * `deno task bench speed [NAME…] [--alone] [--runs N] [--edits N]`: times `dist/ripple`, or the
 * executable that `RIPPLE_BIN` names, beside codegraph. `--alone` leaves codegraph out.
 * @module
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PROJECT_ROOT } from "../cache.ts";
import { BenchError } from "../process.ts";
import { table } from "../table.ts";
import type { Costs } from "./cost.ts";
import { codegraphCosts, parsingAlone } from "./peer_costs.ts";
import { rippleCosts, type ServerCosts, serverCosts } from "./ripple_costs.ts";
import { atRest, SCALE, type Subject, SUBJECTS, WorkingCopy } from "./subjects.ts";

/** Prints a table for each package as it finishes. */
export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      alone: { type: "boolean" },
      runs: { type: "string", default: "5" },
      edits: { type: "string", default: "10" },
    },
  });
  const [runs, edits] = [count(values.runs), count(values.edits)];
  const program = Deno.env.get("RIPPLE_BIN") ?? join(PROJECT_ROOT, "dist", "ripple");
  if (!existsSync(program)) throw new BenchError(`Cannot run "${program}": run deno task build`);
  for (const subject of positionals.length > 0 ? positionals.map(subjectNamed) : SUBJECTS) {
    using copy = await WorkingCopy.of(subject);
    const [load] = Deno.loadavg();
    const parsing = await parsingAlone(copy);
    const ours = await rippleCosts(program, copy, runs);
    await atRest();
    const server = await serverCosts(program, copy, edits);
    using peerCopy = values.alone ? undefined : await WorkingCopy.of(subject);
    const theirs = peerCopy && await codegraphCosts(peerCopy, runs);
    console.log(
      `# ${subject.name}: ${copy.lines.toLocaleString("en")} lines, ` +
        `${navigator.hardwareConcurrency} cores, load ${load.toFixed(1)} at the start\n\n` +
        table([
          ["measure", "ripple", "CPU", "codegraph", "CPU", "ratio", "of CPU"],
          ...comparedRows(ours, theirs),
          ...ownRows(server, parsing).map((row) => [...row, "", "", "", "", ""]),
        ]) +
        `\n\nServer MB over ${edits} edits: ${server.residentBytes.map(megabytes).join(", ")}\n`,
    );
  }
  return 0;
}

const TIMES = {
  cold: "cold, to the first answer",
  wholeGraph: "cold, the whole graph",
  edit: "edit, to a fresh answer",
  warm: "warm, a new question",
  repeated: "warm, the same question",
} as const;

/** A ratio above 1 is in ripple's favour. */
function comparedRows(ours: Costs, theirs: Costs | undefined): string[][] {
  function compare(pick: (costs: Costs) => number, format: (value: number) => string): string[] {
    if (!theirs) return [format(pick(ours)), "", ""];
    return [format(pick(ours)), format(pick(theirs)), `${(pick(theirs) / pick(ours)).toFixed(1)}×`];
  }
  const times = (Object.keys(TIMES) as (keyof typeof TIMES)[]).map((key) => {
    const wall = compare((costs) => costs[key].wall, seconds);
    const cpu = compare((costs) => costs[key].cpu, seconds);
    return [`${TIMES[key]} (s)`, ...wall.flatMap((cell, column) => [cell, cpu[column]])];
  });
  const size = (title: string, pick: (costs: Costs) => number) => [
    `${title} (MB)`,
    ...compare(pick, megabytes).flatMap((cell) => [cell, ""]),
  ];
  return [
    ...times,
    size("peak memory, cold", ({ cold }) => cold.peakBytes),
    size("peak memory, whole graph", ({ wholeGraph }) => wholeGraph.peakBytes),
    size("index", ({ indexBytes }) => indexBytes),
    ["callers listed", `${ours.callers}`, "", `${theirs?.callers ?? ""}`, "", "", ""],
  ];
}

function ownRows(server: ServerCosts, parsing: number): string[][] {
  return [
    ["parsing alone, one thread (s)", seconds(parsing)],
    ["server: start to tools/list (s)", seconds(server.handshake)],
    ["server: warm (ms)", (server.warm * 1000).toFixed(0)],
    ["server: edit, to a fresh answer (ms)", (server.edit * 1000).toFixed(0)],
  ];
}

function seconds(value: number): string {
  return value.toFixed(value < 10 ? 2 : 1);
}

function megabytes(bytes: number): string {
  return (bytes / 2 ** 20).toFixed(bytes < 10 * 2 ** 20 ? 1 : 0);
}

function subjectNamed(name: string): Subject {
  const known = [...SUBJECTS, SCALE];
  const subject = known.find((candidate) => candidate.name === name);
  if (subject) return subject;
  const names = known.map((candidate) => candidate.name).join(", ");
  throw new BenchError(`Cannot measure "${name}": expected one of ${names}`);
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new BenchError(`Cannot use "${text}": expected a whole number, 1 or more`);
}
