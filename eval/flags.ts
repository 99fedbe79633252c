/**
 * The command line of `deno task eval`.
 * @module
 */

import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { type Arm, ARMS } from "./harness/arms.ts";

export interface Flags {
  readonly list?: boolean;
  readonly verify?: boolean;
  readonly offline?: boolean;
  readonly tasks?: string[];
  readonly agent: string;
  readonly model: string;
  readonly arms: Arm[];
  readonly repeats: number;
  readonly out?: string;
  readonly resume?: string;
  readonly maxUsd?: number;
  readonly maxRunUsd: number;
  readonly maxTurns: number;
  readonly timeout: number;
  readonly yes: boolean;
}

/** Throws a `CommanderError` once it has printed the help, or what is wrong. */
export function parseFlags(args: readonly string[]): Flags {
  const mode = (flags: string, description: string, excluded: string[]) =>
    new Option(flags, description).conflicts(excluded);
  const planning = ["agent", "model", "arms", "repeats", "out", "maxRunUsd", "maxTurns", "timeout"];
  const running = [...planning, "resume", "maxUsd"];
  return new Command("deno task eval")
    .description("Does a coding agent do better with ripple? See eval/README.md.")
    .addOption(mode("--list", "print the tasks, one a line", ["verify", "offline", ...running]))
    .addOption(mode("--verify", "check each task against its solution", ["offline", ...running]))
    .addOption(mode("--offline", "measure what needs no model", running))
    .option(
      "--tasks <ids...>",
      "ids or their starts, fixtures, packages or applications (default: all)",
      words,
    )
    .option(
      "--agent <agent>",
      "claude[:COMMAND], scripted[:SCRIPT] or an adapter's file",
      agent,
      "claude",
    )
    .option("--model <name>", "the model of every arm", "sonnet")
    .option("--arms <arms>", "which to run, with commas", arms, [...ARMS])
    .option("--repeats <count>", "runs of each task in each arm", count, 3)
    .option("--out <file.json>", "where to save the batch (default: in eval/results/)", path)
    .addOption(
      mode("--resume <file.json>", "finish a saved batch", ["tasks", ...planning]).argParser(path),
    )
    .option("--max-usd <dollars>", "the cap on the batch (default: 50)", amount)
    .option("--max-run-usd <dollars>", "the cap on one run", amount, 3)
    .option("--max-turns <count>", "the turns that one run may take", count, 80)
    .option("--timeout <seconds>", "the time that one run may take", count, 900)
    .option("--yes", "spend money without asking", false)
    .exitOverride()
    .parse(args, { from: "user" })
    .opts<Flags>();
}

/** `deno task` starts in the project's root, and says in `INIT_CWD` where the user stands. */
function path(text: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? ".", text);
}

function agent(text: string): string {
  return /^(claude|scripted)(:|$)/.test(text) ? text : path(text);
}

function words(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",")];
}

function arms(text: string): Arm[] {
  const chosen = words(text) as Arm[];
  if (chosen.every((arm) => ARMS.includes(arm))) return chosen;
  throw new InvalidArgumentError(`Expected some of ${ARMS.join(", ")}.`);
}

function amount(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Expected a number above 0.");
}

function count(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number from 1 to 999999.");
}
