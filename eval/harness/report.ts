/**
 * The figures of a batch, as data and as Markdown.
 * @module
 */

import { table } from "../../bench/table.ts";
import { bootstrap, difference, type Estimate, median, rate, sum, widened } from "../statistics.ts";
import type { Arm } from "./arms.ts";
import type { Plan, Run } from "./batch.ts";

export interface ArmSummary {
  readonly arm: Arm;
  readonly valid: number;
  readonly invalid: number;
  readonly successes: number;
  readonly success_rate: Estimate;
  /** Its success rate less that of the arm without ripple. */
  readonly gain: Estimate | undefined;
  readonly medians: Readonly<Record<string, Estimate>>;
  readonly ripple_calls: number;
  readonly hook_messages: number;
}

export function summaryOf({ arms }: Plan, runs: readonly Run[]): ArmSummary[] {
  const valid = runs.filter(isValid);
  const byTask = [...Map.groupBy(valid, ({ task }) => task).values()];
  return arms.map((arm) => {
    const own = inArm(valid, arm);
    const medians = Object.entries(MEASURES).map(([name, measure]) => [
      name,
      bootstrap(byTask, (some) => median(inArm(some, arm).flatMap((run) => measure(run) ?? []))),
    ]);
    return {
      arm,
      valid: own.length,
      invalid: inArm(runs, arm).length - own.length,
      successes: successes(own),
      // The formulas take runs as independent; the bootstrap has no width where all end alike.
      success_rate: widened(
        successRate(valid, arm),
        bootstrap(byTask, (some) => successRate(some, arm).value),
      ),
      gain: arm === "without" ? undefined : widened(
        gainOf(valid, arm),
        bootstrap(byTask, (some) => gainOf(some, arm).value),
      ),
      medians: Object.fromEntries(medians),
      ripple_calls: sum(own.map((run) => run.ripple_calls)),
      hook_messages: sum(own.map((run) => run.hook_messages)),
    };
  });
}

export function markdownReport(plan: Plan, runs: readonly Run[]): string {
  const planned = Object.keys(plan.tasks).length * plan.arms.length * plan.repeats;
  const failures = runs.filter(({ verdict }) => verdict !== "success");
  return [
    plan.is_model ? `# Agent evaluation: ${plan.model}` : SCRIPTED_HEADING,
    `${runs.filter(isValid).length} valid runs of ${planned} planned. Brackets hold 95% intervals.`,
    armTable(summaryOf(plan, runs)),
    taskTable(plan, runs.filter(isValid)),
    failures.map(({ task, arm, repeat, verdict }) =>
      `- ${task}, ${arm}, repeat ${repeat}: ${verdict}`
    )
      .join("\n"),
  ].filter(Boolean).join("\n\n") + "\n";
}

const SCRIPTED_HEADING = "# Not a result\n\nA script that knows the answers made these runs, to " +
  "test the harness. No model was involved.";

const MEASURES: Record<string, (run: Run) => number | undefined> = {
  input_tokens: ({ usage }) => usage?.input_tokens,
  output_tokens: ({ usage }) => usage?.output_tokens,
  turns: ({ usage }) => usage?.turns,
  cents: ({ usage }) => usage && usage.usd * 100,
  seconds: ({ seconds }) => seconds,
};

function armTable(arms: readonly ArmSummary[]): string {
  const row = (title: string, cell: (summary: ArmSummary) => string | number) => [
    title,
    ...arms.map(cell),
  ];
  return table([
    row("", ({ arm }) => arm),
    row("successes", ({ successes, valid }) => `${successes}/${valid}`),
    row("success, %", ({ success_rate }) => shown(success_rate, 100)),
    row("gain, points", ({ gain }) => gain ? shown(gain, 100) : "-"),
    ...Object.keys(MEASURES).map((name) =>
      row(`median ${name.replace("_", " ")}`, ({ medians }) => shown(medians[name]))
    ),
    row("ripple calls", ({ ripple_calls }) => ripple_calls),
    row("hook messages", ({ hook_messages }) => hook_messages),
    row("invalid runs", ({ invalid }) => invalid),
  ]);
}

function taskTable({ tasks, arms }: Plan, runs: readonly Run[]): string {
  return table([
    ["task", ...arms],
    ...Object.keys(tasks).map((id) => [
      id,
      ...arms.map((arm) => inArm(runs, arm).filter(({ task }) => task === id))
        .map((own) => `${successes(own)}/${own.length}`),
    ]),
  ]);
}

function shown({ value, low, high }: Estimate, scale = 1): string {
  const text = (number: number) => String(Number((number * scale).toFixed(1)));
  if (Number.isNaN(value)) return "-";
  return Number.isNaN(low) ? text(value) : `${text(value)} [${text(low)}, ${text(high)}]`;
}

function isValid({ verdict }: Run): boolean {
  return verdict !== "invalid";
}

function inArm(runs: readonly Run[], arm: Arm): Run[] {
  return runs.filter((run) => run.arm === arm);
}

function successes(runs: readonly Run[]): number {
  return runs.filter(({ verdict }) => verdict === "success").length;
}

function successRate(runs: readonly Run[], arm: Arm): Estimate {
  return rate(successes(inArm(runs, arm)), inArm(runs, arm).length);
}

function gainOf(runs: readonly Run[], arm: Arm): Estimate {
  return difference(successRate(runs, arm), successRate(runs, "without"));
}
