/**
 * What a command costs, measured from outside it.
 * @module
 */

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { run, type RunOptions } from "../process.ts";

/** In seconds. */
export interface Times {
  readonly wall: number;
  readonly cpu: number;
}

export interface Cost extends Times {
  readonly peakBytes: number;
  /** Whether it was ended at its time limit. */
  readonly wasStopped?: boolean;
}

/** What both tools are measured on. */
export interface Costs {
  /** From no index to the first `callers` answer. */
  readonly cold: Cost;
  /** From no index to every call resolved. */
  readonly wholeGraph: Cost;
  /** From an edit to a `callers` answer that shows it. */
  readonly edit: Cost;
  /** The median of some `callers` questions that were not asked before, with nothing changed. */
  readonly question: Cost;
  /** The quickest and the slowest of those. */
  readonly quickestQuestion: Cost;
  readonly slowestQuestion: Cost;
  readonly indexBytes: number;
  /** How many callers its first answer had. */
  readonly callers: number;
}

/** With no `mostSeconds`, it may take any time. */
export async function measure(
  command: readonly string[],
  options: RunOptions,
  mostSeconds = 0,
): Promise<Cost & { stdout: string }> {
  const helper = join(import.meta.dirname!, "measure.py");
  const { stdout, stderr } = await run(
    ["python3", helper, String(mostSeconds), ...command],
    options,
  );
  return { ...JSON.parse(stderr.trimEnd().split("\n").at(-1)!), stdout };
}

/** The cost of one command after another. */
export function inSequence(first: Cost, second: Cost): Cost {
  return {
    wall: first.wall + second.wall,
    cpu: first.cpu + second.cpu,
    peakBytes: Math.max(first.peakBytes, second.peakBytes),
  };
}

/** Of `count` runs, the one with the middle wall time. */
export async function medianRun<Run extends { wall: number }>(
  count: number,
  once: (attempt: number) => Promise<Run>,
): Promise<Run> {
  const runs: Run[] = [];
  for (let attempt = 0; attempt < count; attempt++) runs.push(await once(attempt));
  return runs.sort((a, b) => a.wall - b.wall)[count >> 1];
}

/** Asks about each symbol once. */
export async function questionCosts<Symbol>(
  symbols: readonly Symbol[],
  ask: (symbol: Symbol) => Promise<Cost>,
): Promise<Pick<Costs, "question" | "quickestQuestion" | "slowestQuestion">> {
  const costs: Cost[] = [];
  const question = await medianRun(
    symbols.length,
    async (at) => costs[at] = await ask(symbols[at]),
  );
  costs.sort((a, b) => a.wall - b.wall);
  return { question, quickestQuestion: costs[0], slowestQuestion: costs.at(-1)! };
}

/** The wall time of something in this process. */
export async function timed(work: () => Promise<unknown>): Promise<{ wall: number }> {
  const started = performance.now();
  await work();
  return { wall: (performance.now() - started) / 1000 };
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}

export function folderBytes(folder: string): number {
  return filesUnder(folder).reduce((sum, file) => sum + statSync(file).size, 0);
}

export function seconds(value: number): string {
  return value.toFixed(value < 10 ? 2 : 1);
}

export function megabytes(bytes: number): string {
  return (bytes / 2 ** 20).toFixed(bytes < 10 * 2 ** 20 ? 1 : 0);
}
