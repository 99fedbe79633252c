/**
 * How well one search finds the lines that a task must change: `impact` against `grep -rnw`.
 * @module
 */

import { Buffer } from "node:buffer";
import { BenchError, run } from "../../bench/process.ts";
import { placeOf } from "../hunks.ts";
import type { Connection } from "../mcp_client.ts";
import { solutionOf, type Task } from "../task.ts";

export interface SearchScore {
  /** How many of the task's sites it shows. */
  readonly found: number;
  /** The places of the others. */
  readonly missed: readonly string[];
  /** How many lines it shows that the reference solution leaves alone. */
  readonly irrelevant: number;
  readonly bytes: number;
}

/** One answer over MCP, cut to the server's budget as an agent would get it. */
export async function impactSearch(
  task: Task,
  server: Connection,
  depth?: number,
): Promise<SearchScore> {
  const answer = await server.call("impact", { symbol: task.symbol, depth });
  const text = JSON.stringify(answer);
  if (Object.hasOwn(answer as object, "error")) {
    throw new BenchError(`Cannot ask about "${task.symbol}": ${text}`);
  }
  return scored(task, placesIn(answer), Buffer.byteLength(text));
}

/** Only source files and templates are searched, which spares grep the noise of docs and changelogs. */
export async function grepSearch(
  task: Task,
  root: string,
): Promise<SearchScore & { withContext: number }> {
  const { runner, group } = task.repository;
  const sources = [
    runner === "pytest" ? "*.py" : "*.ts",
    ...group === "applications" ? ["*.html"] : [],
  ];
  const only = sources.map((pattern) => `--include=${pattern}`);
  const grep = async (...options: string[]) => {
    const command = ["grep", "-rnw", ...only, ...options, "-e", task.word];
    return (await run(command, { cwd: root })).stdout;
  };
  const hits = await grep();
  const bytes = Buffer.byteLength(hits);
  const context = await grep("--context=10", "--no-filename");
  const places = hits.match(/^[^:\n]+:\d+/gm) ?? [];
  return { ...scored(task, places, bytes), withContext: bytes + Buffer.byteLength(context) };
}

/** Every line that an answer shows, in whichever of its lists. */
export function placesIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  const { file, line } = value as Record<string, unknown>;
  const own = typeof file === "string" && typeof line === "number" ? [placeOf({ file, line })] : [];
  return [...own, ...Object.values(value).flatMap(placesIn)];
}

export function scored(task: Task, places: readonly string[], bytes: number): SearchScore {
  const shown = new Set(places);
  const missed = task.sites.map(placeOf).filter((place) => !shown.has(place));
  const irrelevant = shown.difference(new Set(solutionOf(task).map(placeOf))).size;
  return { found: task.sites.length - missed.length, missed, irrelevant, bytes };
}
