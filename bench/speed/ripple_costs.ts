/**
 * Times the built ripple, and checks each answer that it times.
 * @module
 */

import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { fingerprint } from "../cache.ts";
import { BenchError, run } from "../process.ts";
import type { GraphLine } from "../ripple.ts";
import {
  type Cost,
  type Costs,
  folderBytes,
  measure,
  medianRun,
  questionCosts,
  timed,
} from "./cost.ts";
import type { Asked, WorkingCopy } from "./subjects.ts";

/** One executable on one working copy, with a cache of its own. */
export class Ripple {
  readonly env: Readonly<Record<string, string>>;

  constructor(readonly program: string, readonly copy: WorkingCopy, cache = "cache") {
    this.env = { RIPPLE_CACHE_DIR: join(copy.scratch, cache), XDG_STATE_HOME: copy.scratch };
  }

  /** The symbol whose callers are asked for. */
  get symbol(): string {
    return `${this.copy.subject.file}::${this.copy.subject.target}`;
  }

  command(...args: string[]): string[] {
    return [this.program, ...args, "--repo", this.copy.root];
  }

  measure(...args: string[]): ReturnType<typeof measure> {
    return measure(this.command(...args), { env: this.env });
  }
}

/** `checkFirst` is given the first answer. It leaves the cache warm, and the copy edited. */
export async function rippleCosts(
  ripple: Ripple,
  runs: number,
  symbols: readonly Asked[],
  checkFirst?: (answer: Answer) => void,
): Promise<Omit<Costs, "wholeGraph">> {
  const ask = async (limit: number) => {
    const cost = await ripple.measure("callers", ripple.symbol, "--json", `--limit=${limit}`);
    return { ...cost, answer: JSON.parse(cost.stdout) as Answer };
  };
  const cold = await ask(ALL);
  checkFirst?.(cold.answer);
  const indexBytes = folderBytes(ripple.env.RIPPLE_CACHE_DIR);
  // Another limit makes it another question, which no kept answer serves.
  check((await ask(ALL + 1)).stdout === cold.stdout, "a warm answer differs from the cold one");
  const questions = await questionCosts(
    symbols,
    ({ file, target, query }) =>
      ripple.measure(
        "callers",
        query ?? `${file}::${target}`,
        "--json",
        `--limit=${ALL + 2}`,
      ),
  );
  const edit = await medianRun(runs, async () => {
    const added = ripple.copy.edit();
    const cost = await ask(ALL);
    checkShows(cost.answer, added);
    return cost;
  });
  return { cold, edit, ...questions, indexBytes, callers: cold.answer.callers.length };
}

/**
 * From a cache of its own. `callers` searches from the name outwards, and the whole graph from each
 * call, so `check` holds an answer against it. `symbols` are its functions and methods, in an order that
 * depends on their names alone.
 */
export async function wholeGraphCost(
  { program, copy }: Ripple,
  mostSeconds = WHOLE_GRAPH_SECONDS,
): Promise<Cost & { check(answer: Answer): void; symbols: Asked[] }> {
  const ripple = new Ripple(program, copy, "graph-cache");
  // sympy's graph is longer than a string can be, so only the lines with the name are read.
  const out = await Deno.makeTempFile();
  try {
    const redirected = ["sh", "-c", 'exec "$@" > "$0"', out];
    const command = [...redirected, ...ripple.command("graph", "--format", "jsonl")];
    const cost = await measure(command, { env: ripple.env }, mostSeconds);
    const name = ripple.symbol.split("::").at(-1)!;
    const { stdout } = await run(["grep", "-F", `${name}"`, out], { accept: [0, 1] });
    const defined = await run(["grep", "-F", '"type":"symbol"', out], { accept: [0, 1] });
    return {
      ...cost,
      symbols: shuffledSymbols(defined.stdout),
      check: (answer) => cost.wasStopped || checkAgainstGraph(answer, stdout),
    };
  } finally {
    await Deno.remove(out);
  }
}

/** Wall seconds on a running server. */
export interface ServerCosts<Beside = unknown> {
  /** From starting it to the answers to `initialize` and `tools/list`. */
  readonly handshake: number;
  readonly warm: number;
  readonly edit: number;
  /** From an edit to the tests for the target. */
  readonly tests: number;
  /** From an edit to its `impact`, which has those tests and the callers of its callers. */
  readonly impact: number;
  /** What was measured beside it, before any edit. */
  readonly beside: Beside;
  /** Its resident memory after each tenth of the edits. */
  readonly residentBytes: readonly number[];
  /** The same once it has chosen tests, for which it reads all the source. */
  readonly finalBytes: number;
  /** The most that it held at any moment before it first chose tests, and until the end. */
  readonly peakBytes: readonly [before: number, ever: number];
}

export async function serverCosts<Beside>(
  ripple: Ripple,
  edits: number,
  measureBeside: () => Promise<Beside>,
): Promise<ServerCosts<Beside>> {
  const { copy, symbol } = ripple;
  const [command, ...args] = ripple.command("serve");
  const client = new Client({ name: "ripple-bench", version: "0" });
  const env = { ...Deno.env.toObject(), ...ripple.env };
  const transport = new StdioClientTransport({ command, args, env });
  const call = async (name: string, given: Record<string, unknown>) => {
    const input = { name, arguments: given };
    const { structuredContent } = await client.callTool(input, undefined, { timeout: 600_000 });
    return structuredContent as unknown as Answer;
  };
  const ask = (filter: { path?: string } = {}) => call("callers", { symbol, ...filter });
  const choosingTests = (name: string, given: Record<string, unknown>) =>
    medianRun(Math.min(edits, 5), () => {
      copy.edit();
      return timed(async () => check("tests" in await call(name, given), `${name} gives no tests`));
    });
  const memory = (field: "VmRSS" | "VmHWM") => {
    const status = Deno.readTextFileSync(`/proc/${transport.pid}/status`);
    return 1024 * parseInt(status.split(`${field}:`)[1]);
  };
  try {
    const handshake = await timed(() => client.connect(transport).then(() => client.listTools()));
    check((await ask()).callers.length > 0, "the server lists no caller");
    const warm = await medianRun(51, () => timed(ask));
    const beside = await measureBeside();
    const residentBytes: number[] = [];
    const edit = await medianRun(edits, async (attempt) => {
      const added = copy.edit();
      const cost = await timed(async () =>
        checkShows(await ask({ path: copy.subject.file }), added)
      );
      if ((attempt + 1) % Math.ceil(edits / 10) === 0) residentBytes.push(memory("VmRSS"));
      return cost;
    });
    const firstPeak = memory("VmHWM");
    const impact = await choosingTests("impact", { symbol });
    const tests = await choosingTests("tests", { symbols: [symbol] });
    return {
      tests: tests.wall,
      impact: impact.wall,
      beside,
      handshake: handshake.wall,
      warm: warm.wall,
      edit: edit.wall,
      residentBytes,
      finalBytes: memory("VmRSS"),
      peakBytes: [firstPeak, memory("VmHWM")],
    };
  } finally {
    await client.close();
  }
}

export function check(holds: boolean, fault: string): void {
  if (!holds) throw new BenchError(`Cannot time a wrong answer: ${fault}`);
}

interface Answer {
  readonly symbol: string;
  readonly callers: readonly { symbol: string; file: string; line: number }[];
}

/** More than any function here has. */
const ALL = 100_000;

/** The table says so where this ran out. */
const WHOLE_GRAPH_SECONDS = 150;

function checkAgainstGraph({ symbol, callers }: Answer, jsonl: string): void {
  const lines = jsonl.split("\n").filter((line) => line.includes(JSON.stringify(symbol)));
  const calls = lines.map((line): GraphLine => JSON.parse(line))
    .filter((line) => line.type === "call" && line.callee === symbol);
  const places = (sites: readonly { file: string; line: number }[]) =>
    new Set(sites.map(({ file, line }) => `${file}:${line}`));
  const differing = [...places(calls).symmetricDifference(places(callers))];
  check(differing.length === 0, `callers and the whole graph disagree at ${differing.slice(0, 5)}`);
}

function shuffledSymbols(jsonl: string): Asked[] {
  const lines = jsonl.split("\n").filter((line) => line.endsWith("}")).map((line): GraphLine =>
    JSON.parse(line)
  );
  return lines
    .flatMap((one) => one.type === "symbol" && ["function", "method"].includes(one.kind) ? one : [])
    .map(({ id, file, line }) => ({
      rank: fingerprint([id]),
      target: id.split(/[.:]/).at(-1)!,
      file,
      // The line of a TypeScript constructor may declare fields too.
      query: id.includes("::") ? id : `${file}:${line}`,
    }))
    .sort((a, b) => a.rank < b.rank ? -1 : 1);
}

function checkShows({ callers }: Answer, added: string): void {
  check(callers.some(({ symbol }) => symbol.endsWith(added)), `the new ${added} is not listed`);
}
