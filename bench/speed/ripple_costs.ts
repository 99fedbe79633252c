/**
 * Times the built ripple, and checks each answer that it times.
 * @module
 */

import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BenchError, run } from "../process.ts";
import type { GraphLine } from "../ripple.ts";
import { type Costs, folderBytes, measure, medianRun, timed } from "./cost.ts";
import type { WorkingCopy } from "./subjects.ts";

/** Wall seconds on a running server. */
export interface ServerCosts {
  /** From starting it to the answers to `initialize` and `tools/list`. */
  readonly handshake: number;
  readonly warm: number;
  readonly edit: number;
  /** Its resident memory after each tenth of the edits. */
  readonly residentBytes: readonly number[];
}

interface Answer {
  readonly symbol: string;
  readonly callers: readonly { symbol: string; file: string; line: number }[];
}

/** More than any function here has. */
const ALL = 100_000;

export async function rippleCosts(
  program: string,
  copy: WorkingCopy,
  runs: number,
): Promise<Costs> {
  const ripple = (cache: string, ...args: string[]) =>
    measure([program, ...args, "--repo", copy.root], {
      env: { RIPPLE_CACHE_DIR: join(copy.scratch, cache) },
    });
  const ask = async (limit: number) => {
    const cost = await ripple("cache", "callers", symbolOf(copy), "--json", `--limit=${limit}`);
    return { ...cost, answer: JSON.parse(cost.stdout) as Answer };
  };
  const cold = await ask(ALL);
  const indexBytes = folderBytes(join(copy.scratch, "cache"));
  const askAgain = async (limit: number) => {
    const cost = await ask(limit);
    check(cost.stdout === cold.stdout, "a warm answer differs from the cold one");
    return cost;
  };
  const repeated = await medianRun(runs, () => askAgain(ALL));
  // Another limit makes it another question, which no kept answer serves.
  const warm = await medianRun(runs, (attempt) => askAgain(ALL + 1 + attempt));
  const wholeGraph = await ripple("other-cache", "graph", "--format", "jsonl");
  checkAgainstGraph(cold.answer, wholeGraph.stdout);
  const edit = await medianRun(runs, async () => {
    const added = copy.edit();
    const cost = await ask(ALL);
    checkShows(cost.answer, added);
    return cost;
  });
  return {
    cold,
    wholeGraph,
    edit,
    warm,
    repeated,
    indexBytes,
    callers: cold.answer.callers.length,
  };
}

/** Starts from the cache that `rippleCosts` left. */
export async function serverCosts(
  program: string,
  copy: WorkingCopy,
  edits: number,
): Promise<ServerCosts> {
  const client = new Client({ name: "ripple-bench", version: "0" });
  const transport = new StdioClientTransport({
    command: program,
    args: ["serve", "--repo", copy.root],
    env: { ...Deno.env.toObject(), RIPPLE_CACHE_DIR: join(copy.scratch, "cache") },
  });
  const ask = async (filter: { path?: string } = {}) => {
    const input = { name: "callers", arguments: { symbol: symbolOf(copy), ...filter } };
    return (await client.callTool(input)).structuredContent as unknown as Answer;
  };
  try {
    const handshake = await timed(() => client.connect(transport).then(() => client.listTools()));
    await ask();
    const warm = await medianRun(51, () => timed(ask));
    const residentBytes: number[] = [];
    const edit = await medianRun(edits, async (attempt) => {
      const added = copy.edit();
      const cost = await timed(async () =>
        checkShows(await ask({ path: copy.subject.file }), added)
      );
      if ((attempt + 1) % Math.ceil(edits / 10) === 0) {
        const { stdout } = await run(["ps", "-o", "rss=", "-p", String(transport.pid)]);
        residentBytes.push(Number(stdout) * 1024);
      }
      return cost;
    });
    return { handshake: handshake.wall, warm: warm.wall, edit: edit.wall, residentBytes };
  } finally {
    await client.close();
  }
}

function symbolOf({ subject }: WorkingCopy): string {
  return `${subject.file}::${subject.target}`;
}

/** `callers` searches from the name outwards, and the whole graph from each call: they must agree. */
function checkAgainstGraph({ symbol, callers }: Answer, jsonl: string): void {
  const lines = jsonl.split("\n").filter((line) => line.includes(JSON.stringify(symbol)));
  const calls = lines.map((line): GraphLine => JSON.parse(line))
    .filter((line) => line.type === "call" && line.callee === symbol);
  const places = (sites: readonly { file: string; line: number }[]) =>
    new Set(sites.map(({ file, line }) => `${file}:${line}`));
  const differing = [...places(calls).symmetricDifference(places(callers))];
  check(differing.length === 0, `callers and the whole graph disagree at ${differing.slice(0, 5)}`);
}

function checkShows({ callers }: Answer, added: string): void {
  check(callers.some(({ symbol }) => symbol.endsWith(added)), `the new ${added} is not listed`);
}

function check(holds: boolean, fault: string): void {
  if (!holds) throw new BenchError(`Cannot time a wrong answer: ${fault}`);
}
