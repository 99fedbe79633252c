/**
 * A batch of runs and its files: `NAME.json`, `NAME.md`, and the diffs and streams in `NAME-diffs/`.
 * They are saved after every run, so an interrupted batch loses only the run that was under way.
 * @module
 */

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { BenchError } from "../../bench/process.ts";
import type { Conditions } from "../agents/agent.ts";
import { type Arm, ARMS } from "./arms.ts";
import { markdownReport, summaryOf } from "./report.ts";
import type { Outcome, Trial } from "./trial.ts";

/** What was asked for. A resumed batch keeps all of it but the cap. */
export interface Plan extends Conditions {
  readonly agent: string;
  readonly is_model: boolean;
  /** Each task's id, with a hash of what it asks and checks. */
  readonly tasks: Readonly<Record<string, string>>;
  readonly arms: readonly Arm[];
  readonly repeats: number;
  readonly max_usd: number;
}

export interface Slot {
  readonly task: string;
  readonly arm: Arm;
  readonly repeat: number;
}

export type Run = Slot & Outcome;

export class Batch {
  private constructor(
    readonly path: string,
    readonly plan: Plan,
    readonly runs: Run[],
    /** What runs that were cut off before they could be recorded may have cost. */
    private unrecordedUsd: number,
  ) {
    if (!path.endsWith(".json")) {
      throw new BenchError(`Cannot use "${path}": expected a .json file`);
    }
  }

  /** Writes nothing yet. */
  static plan(path: string, plan: Plan): Batch {
    const batch = new Batch(path, plan, [], 0);
    const taken = [path, batch.#reportPath, batch.#diffFolder].find(existsSync);
    if (taken) {
      throw new BenchError(`Cannot write "${taken}": it exists; choose another --out, or --resume`);
    }
    return batch;
  }

  static resume(path: string, maxUsd?: number): Batch {
    let saved;
    try {
      // The decoder drops the byte order mark that an editor may have added.
      saved = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    } catch (error) {
      throw new BenchError(`Cannot resume "${path}": ${(error as Error).message}`);
    }
    if (!SAVED.safeParse(saved).success) {
      throw new BenchError(`Cannot resume "${path}": expected a batch of format ${FORMAT}`);
    }
    const { plan, runs, unrecorded_usd } = saved;
    return new Batch(path, { ...plan, max_usd: maxUsd ?? plan.max_usd }, runs, unrecorded_usd);
  }

  get #reportPath(): string {
    return this.path.replace(/\.json$/, ".md");
  }

  /** A run that did not tell its cost counts as having spent all that it was allowed. */
  get spentUsd(): number {
    return this.runs.reduce((sum, { usage }) => sum + (usage?.usd ?? this.allowanceUsd), 0) +
      this.unrecordedUsd;
  }

  /** The most that one run can cost. */
  get allowanceUsd(): number {
    return this.plan.is_model ? this.plan.max_run_usd : 0;
  }

  /** The slots without a valid run. The arms take turns to go first, as the first warms a cache. */
  pending(): Slot[] {
    const { tasks, arms, repeats } = this.plan;
    const keyOf = ({ task, arm, repeat }: Slot) => `${task} ${arm} ${repeat}`;
    const done = new Set(this.runs.filter(({ verdict }) => verdict !== "invalid").map(keyOf));
    return Array.from({ length: repeats }, (_, index) => index + 1).flatMap((repeat) =>
      Object.keys(tasks).flatMap((task, position) =>
        arms.map((_, turn) => ({
          task,
          arm: arms[(position + repeat - 1 + turn) % arms.length],
          repeat,
        }))
      )
    ).filter((slot) => !done.has(keyOf(slot)));
  }

  /** Charges a run's allowance up front, so that the cap holds even if this process is killed. */
  reserve(): void {
    this.unrecordedUsd += this.allowanceUsd;
    this.#save();
  }

  /** Puts a run, and what it cost, in the place of its reserve. */
  record(slot: Slot, { outcome, diff, stream }: Trial): Run {
    this.unrecordedUsd -= this.allowanceUsd;
    const run = { ...slot, ...outcome };
    const number = String(this.runs.push(run)).padStart(3, "0");
    const name = join(this.#diffFolder, `${number}-${slot.task}-${slot.arm}`);
    writeFileSync(`${name}.diff`, diff);
    writeFileSync(`${name}.jsonl`, stream);
    this.#save();
    return run;
  }

  get #diffFolder(): string {
    return this.path.replace(/\.json$/, "-diffs");
  }

  #save(): void {
    const { path, plan, runs, unrecordedUsd: unrecorded_usd } = this;
    const saved = { format: FORMAT, plan, summary: summaryOf(plan, runs), unrecorded_usd, runs };
    try {
      mkdirSync(this.#diffFolder, { recursive: true });
      writeFileSync(`${path}.partial`, `${JSON.stringify(saved, null, 2)}\n`);
      renameSync(`${path}.partial`, path);
      writeFileSync(this.#reportPath, markdownReport(plan, runs));
    } catch (error) {
      throw new BenchError(`Cannot write in "${dirname(path)}": ${(error as Error).message}`);
    }
  }
}

const FORMAT = 1;

/** What a resumed batch depends on: a missing amount would lift the cap. */
const SAVED = z.object({
  format: z.literal(FORMAT),
  unrecorded_usd: z.number(),
  plan: z.object({
    agent: z.string(),
    is_model: z.boolean(),
    model: z.string(),
    tasks: z.record(z.string(), z.string()),
    arms: z.array(z.enum(ARMS)),
    repeats: z.int().positive(),
    max_usd: z.number(),
    max_run_usd: z.number(),
    max_turns: z.number(),
    timeout_seconds: z.number(),
  }),
  runs: z.array(z.object({
    task: z.string(),
    arm: z.enum(ARMS),
    verdict: z.string(),
    usage: z.object({ usd: z.number() }).optional(),
  })),
});
