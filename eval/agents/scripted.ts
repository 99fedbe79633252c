/**
 * An agent that knows the reference solution, and can be told to go wrong. It proves the harness,
 * and says nothing about models.
 * @module
 */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "../../bench/cache.ts";
import { BenchError } from "../../bench/process.ts";
import type { Hunk } from "../hunks.ts";
import { solutionOf, type Task } from "../task.ts";
import type { Agent } from "./agent.ts";
import { claudeCode } from "./claude_code.ts";

/** What `scripted_main.ts` does in one run. */
export interface Moves {
  readonly script: Script;
  /** What it asks the server about. */
  readonly symbol: string;
  readonly attempt: readonly Hunk[];
  /** What it makes of the attempt, if a hook denies an edit or keeps it from stopping. */
  readonly solution: readonly Hunk[];
  /** The visible tests, as the task gives them. */
  readonly tests: readonly string[];
}

/** It goes through Claude Code's adapter, so that what is tested is what a paid run uses. */
export function scripted(name: string): Agent {
  const script = SCRIPTS.find((known) => known === name);
  if (!script) {
    throw new BenchError(`Cannot use script "${name}": expected one of ${SCRIPTS.join(", ")}`);
  }
  const deno = [Deno.execPath(), "run", "-A", "--quiet", `--config=${PROJECT_ROOT}/deno.json`];
  const program = [...deno, join(import.meta.dirname!, "scripted_main.ts")];
  return {
    isModel: false,
    launch(request) {
      const moves = join(request.scratch, "moves.json");
      writeFileSync(moves, JSON.stringify(movesOf(script, request.task)));
      const launch = claudeCode([...program, moves]).launch(request);
      // A script's run must end the same way on a busy machine.
      return { ...launch, env: { ...launch.env, RIPPLE_HOOK_TIMEOUT_MS: "600000" } };
    },
    read: claudeCode(program).read,
  };
}

const SCRIPTS = [
  "succeed",
  "miss_caller",
  "delete_test",
  "cross_boundary",
  "time_out",
  "no_server",
  "lose_server",
  "crash",
] as const;

type Script = typeof SCRIPTS[number];

function movesOf(script: Script, task: Task): Moves {
  const forgotten = script === "miss_caller" ? task.sites.at(-1) : undefined;
  return {
    script,
    symbol: task.symbol,
    attempt: script === "cross_boundary" ? task.tempting : solutionOf(task, forgotten),
    solution: solutionOf(task),
    tests: task.tests,
  };
}
