/**
 * `deno task bench frameworks DIR SEEN.json [--verbose]`: holds the graph against the uses, routes
 * and requests that an observer in this folder saw in DIR. It runs none of DIR's code.
 * @module
 */

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Repository } from "@ripple/analysis/internal/repository";
import { BenchError } from "../process.ts";
import { table } from "../table.ts";
import { judgeRequests, judgeRoutes } from "./routes.ts";
import type { Judged, Seen } from "./seen.ts";
import { judgeUses } from "./uses.ts";

const LEAST_RESOLVED = 0.95;
const LEAST_PRECISION = 0.99;

/** Returns 1 where a kind of use misses a target. */
export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { verbose: { type: "boolean" } },
  });
  if (positionals.length !== 2) {
    throw new BenchError("Cannot run the benchmark: expected frameworks DIR SEEN.json [--verbose]");
  }
  if (!existsSync(positionals[1])) {
    throw new BenchError(`Cannot read "${positionals[1]}": record it with an observer first`);
  }
  const seen: Seen = JSON.parse(Deno.readTextFileSync(positionals[1]));
  const graph = await new Repository(resolve(positionals[0])).graph();
  const judged = [
    ...judgeUses(graph, seen.uses),
    ...judgeRoutes(graph, seen.routes),
    ...judgeRequests(graph, seen.requests),
  ];
  for (const { kind, verdict, detail } of values.verbose ? judged : []) {
    if (verdict !== "right") console.log(`${verdict} ${kind}: ${detail}`);
  }
  const rows = [...Map.groupBy(judged, ({ kind }) => kind)].map(([kind, all]) => {
    const count = (wanted: Judged["verdict"]) => all.filter((it) => it.verdict === wanted).length;
    const [right, total] = [count("right"), all.length - count("extra")];
    const claimed = right + count("wrong") + count("extra");
    return { kind, total, resolved: right / total, precision: claimed > 0 ? right / claimed : 1 };
  });
  console.log(table([
    ["kind of use", "seen", "resolved", "precision"],
    ...rows.map((row) => [row.kind, row.total, row.resolved.toFixed(3), row.precision.toFixed(3)]),
  ]));
  const isMet = rows.length > 0 &&
    rows.every(({ resolved, precision }) =>
      resolved >= LEAST_RESOLVED && precision >= LEAST_PRECISION
    );
  return isMet ? 0 : 1;
}
