/**
 * Works through a batch, within its spending cap, and only after the user has agreed to it.
 * @module
 */

import { fingerprint } from "../../bench/cache.ts";
import { BenchError } from "../../bench/process.ts";
import type { Agent } from "../agents/agent.ts";
import { loadTasks, type Task } from "../task.ts";
import { faultsOf } from "../verify.ts";
import { inWorkspaces } from "../workspace.ts";
import type { Batch } from "./batch.ts";
import { promptOf, runTrial } from "./trial.ts";

export interface BatchOptions {
  readonly agent: Agent;
  /** Asked once, before any money is spent. */
  readonly agrees: (question: string) => boolean;
  readonly onProgress: (line: string) => void;
  readonly signal?: AbortSignal;
}

/** Undefined where every run is made and valid; otherwise why not. */
export async function runBatch(batch: Batch, options: BatchOptions): Promise<string | undefined> {
  const { agent, agrees, onProgress, signal } = options;
  const { plan } = batch;
  const tasks = plannedTasks(batch);
  const slots = batch.pending();
  // A run with less than the full allowance would not be under the same conditions.
  const isAtCap = () => batch.spentUsd + batch.allowanceUsd > plan.max_usd;
  if (agent.isModel && slots.length > 0 && !isAtCap()) {
    const question = `${slots.length} runs of ${plan.model} by "${plan.agent}" will spend up to ` +
      `${
        dollars(Math.min(plan.max_usd - batch.spentUsd, slots.length * plan.max_run_usd))
      } on its account. Go on?`;
    if (!agrees(question)) return "it was not agreed to";
    await checkSolvable([...new Set(slots.map(({ task }) => tasks.get(task)!))], options);
  }
  let invalidInRow = 0;
  for (const [position, slot] of slots.entries()) {
    if (isAtCap()) {
      return `another run may cost ${dollars(plan.max_run_usd)}, and pass the cap of ` +
        `${dollars(plan.max_usd)}; --max-usd raises it`;
    }
    const trial = await runTrial(tasks.get(slot.task)!, slot.arm, {
      agent,
      conditions: plan,
      onLaunch: () => batch.reserve(),
      signal,
    });
    const { verdict, detail, seconds } = batch.record(slot, trial);
    onProgress(
      `[${position + 1}/${slots.length}] ${slot.task} ${slot.arm}: ${verdict}, ${seconds} s, ` +
        `${dollars(batch.spentUsd)} in all`,
    );
    invalidInRow = verdict === "invalid" ? invalidInRow + 1 : 0;
    if (invalidInRow === MOST_INVALID) {
      return `${invalidInRow} runs in a row were invalid: ${detail}`;
    }
  }
  return batch.pending().length > 0 ? "some runs were invalid" : undefined;
}

/** Changes whenever runs from before could no longer be compared with new ones. */
export function taskHash(task: Task): string {
  return fingerprint(task.repository.name, promptOf(task), task.minTests, task.hiddenTest);
}

/** So many mean a fault in the set-up, which more runs would only pay for. */
const MOST_INVALID = 3;

/** On a machine where a task's tests cannot pass, every paid run would count as the agent's failure. */
function checkSolvable(
  tasks: readonly Task[],
  { onProgress, signal }: BatchOptions,
): Promise<void> {
  return inWorkspaces(tasks, async (task, workspace) => {
    signal?.throwIfAborted();
    onProgress(`Verifying ${task.id}`);
    const [fault] = await faultsOf(task, workspace);
    if (fault) throw new BenchError(`Cannot use task "${task.id}" on this machine: ${fault}`);
  });
}

function plannedTasks({ plan, path }: Batch): Map<string, Task> {
  const tasks = new Map(loadTasks().map((task) => [task.id, task]));
  for (const [id, hash] of Object.entries(plan.tasks)) {
    if (!tasks.has(id) || taskHash(tasks.get(id)!) !== hash) {
      throw new BenchError(`Cannot resume "${path}": task ${id} has changed; start a new batch`);
    }
  }
  return tasks;
}

function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}
