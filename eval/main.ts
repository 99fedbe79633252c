/**
 * `deno task eval`: lists or verifies the tasks, measures ripple on them without a model, or has an
 * agent try them with and without ripple.
 * @module
 */

import { CommanderError } from "commander";
import { BenchError } from "../bench/process.ts";
import { parseFlags } from "./flags.ts";
import { evaluate } from "./harness/command.ts";
import { measureOffline } from "./offline/command.ts";
import { loadTasks, type Task } from "./task.ts";
import { verifyTasks } from "./verify.ts";

/** Returns the exit status: 0 done, 1 a check failed or a batch is not whole, 2 could not run. */
export async function main(args: readonly string[]): Promise<number> {
  try {
    const flags = parseFlags(args);
    if (flags.list) return listTasks(loadTasks(flags.tasks));
    if (flags.verify) return await verifyTasks(loadTasks(flags.tasks));
    if (!flags.offline) return await evaluate(flags);
    console.log(await measureOffline(loadTasks(flags.tasks), console.error));
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof BenchError)) throw error;
    console.error(error.message);
    return 2;
  }
}

function listTasks(tasks: readonly Task[]): number {
  const width = Math.max(...tasks.map(({ id }) => id.length));
  for (const { id, why } of tasks) console.log(`${id.padEnd(width)}  ${why}`);
  return 0;
}

if (import.meta.main) Deno.exitCode = await main(Deno.args);
