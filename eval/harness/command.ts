/**
 * The agent evaluation as a command: a batch from the flags, consent, and the report.
 * @module
 */

import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { programOnPath } from "@ripple/mcp/internal";
import { PROJECT_ROOT } from "../../bench/cache.ts";
import { BenchError } from "../../bench/process.ts";
import type { Agent } from "../agents/agent.ts";
import { chooseAgent } from "../agents/choose.ts";
import type { Flags } from "../flags.ts";
import { loadTasks } from "../task.ts";
import { Batch } from "./batch.ts";
import { markdownReport } from "./report.ts";
import { runBatch, taskHash } from "./run_batch.ts";

/** Returns 0 where the batch is whole, and 1 where `--resume` has more to do. */
export async function evaluate(flags: Flags): Promise<number> {
  const resumed = flags.resume ? Batch.resume(flags.resume, flags.maxUsd) : undefined;
  const agent = await chooseAgent(resumed?.plan.agent ?? flags.agent);
  const batch = resumed ?? newBatch(flags, agent);
  if (agent.isModel) checkMayRun(agent, batch.plan.agent);
  const unfinished = await untilInterrupted((signal) =>
    runBatch(batch, {
      agent,
      agrees: (question) => flags.yes || ask(question),
      onProgress: console.error,
      signal,
    })
  );
  const isSaved = existsSync(batch.path);
  if (isSaved) console.log(`${markdownReport(batch.plan, batch.runs)}\nSaved in ${batch.path}`);
  if (unfinished === undefined) return 0;
  console.error(`The batch is not whole: ${unfinished}`);
  if (isSaved) console.error(`To go on: deno task eval --resume ${batch.path}`);
  return 1;
}

const DEFAULT_CAP_USD = 50;

function checkMayRun({ program }: Agent, name: string): void {
  if (Deno.env.get("CI")) {
    throw new BenchError(`Cannot run "${name}": CI is set, and CI never calls a model`);
  }
  if (
    program &&
    !(isAbsolute(program) ? existsSync(program) : programOnPath(program, Deno.env.toObject()))
  ) {
    throw new BenchError(
      `Cannot run "${program}": it is not installed, or not on PATH; ` +
        "--offline and --agent scripted need no model",
    );
  }
}

function newBatch(flags: Flags, { isModel }: Agent): Batch {
  const cap = flags.maxUsd ?? DEFAULT_CAP_USD;
  return Batch.plan(flags.out ?? defaultPath(isModel), {
    agent: flags.agent,
    is_model: isModel,
    model: isModel ? flags.model : "none",
    tasks: Object.fromEntries(loadTasks(flags.tasks).map((task) => [task.id, taskHash(task)])),
    arms: [...new Set(flags.arms)],
    repeats: flags.repeats,
    max_usd: cap,
    max_run_usd: Math.min(flags.maxRunUsd, cap),
    max_turns: flags.maxTurns,
    timeout_seconds: flags.timeout,
  });
}

/** Scripted runs go where git does not look. */
function defaultPath(isModel: boolean): string {
  const time = new Date().toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
  const name = `${time}-${crypto.randomUUID().slice(0, 4)}.json`;
  return join(PROJECT_ROOT, isModel ? "eval/results" : ".cache/eval", name);
}

function ask(question: string): boolean {
  if (Deno.stdin.isTerminal()) return confirm(question);
  throw new BenchError(`Cannot ask "${question}": there is no terminal; --yes answers for you`);
}

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Ctrl-C ends the agent and removes its copy. `deno task` passes it on, so it may come twice. */
async function untilInterrupted(
  work: (signal: AbortSignal) => Promise<string | undefined>,
): Promise<string | undefined> {
  const controller = new AbortController();
  const interrupt = () => controller.abort();
  for (const signal of SIGNALS) Deno.addSignalListener(signal, interrupt);
  try {
    return await work(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    return "it was interrupted";
  } finally {
    for (const signal of SIGNALS) Deno.removeSignalListener(signal, interrupt);
  }
}
