/**
 * One run: an agent on one task in one arm, from a fresh copy to a verdict.
 * @module
 */

import type { Agent, Conditions, Transcript } from "../agents/agent.ts";
import { type Grade, grade, testCommand } from "../grade.ts";
import { type Ended, runProgram } from "../program.ts";
import type { Task } from "../task.ts";
import { Workspace } from "../workspace.ts";
import { type Arm, equip } from "./arms.ts";

export interface Outcome extends Omit<Transcript, "error"> {
  /** An `invalid` run says nothing about its arm, and is left out of the figures. */
  readonly verdict: Grade["verdict"] | "timed_out" | "invalid";
  readonly detail?: string;
  readonly seconds: number;
}

export interface Trial {
  readonly outcome: Outcome;
  readonly diff: string;
  readonly stream: string;
}

export interface TrialOptions {
  readonly agent: Agent;
  readonly conditions: Conditions;
  /** Called once the copy is ready, and money is about to be spent. */
  readonly onLaunch?: () => void;
  readonly signal?: AbortSignal;
}

export async function runTrial(task: Task, arm: Arm, options: TrialOptions): Promise<Trial> {
  const { agent, conditions, onLaunch, signal } = options;
  await using workspace = await Workspace.create(task.repository);
  const { root, scratch } = workspace;
  const { path, server, hooks } = await equip(arm, task, workspace);
  const [prompt, env] = [promptOf(task), { ...workspace.env, PATH: path }];
  const launch = agent.launch({ task, prompt, conditions, root, env, scratch, server, hooks });
  onLaunch?.();
  const start = performance.now();
  const ended = await runProgram(launch.command, {
    cwd: root,
    env: { ...env, ...launch.env },
    input: launch.input,
    seconds: conditions.timeout_seconds,
    signal,
  });
  const seconds = Math.round((performance.now() - start) / 100) / 10;
  const transcript = agent.read(ended.stdout);
  const { files, diff } = await workspace.change();
  const judged = ungraded(arm, transcript, ended) ?? await grade(task, workspace, files);
  const { error: _, ...counts } = transcript;
  return { outcome: { ...judged, seconds, ...counts }, diff, stream: ended.stdout };
}

/** It never mentions ripple, and is the same in every arm. */
export function promptOf(task: Task): string {
  const limit = task.boundary
    ? `You have approval to change ${task.boundary}, and no other file.`
    : "Update the tests where they need it, and delete none. Comments and docs need no change.";
  return `${task.prompt}\n\n${limit} \`${testCommand(task)}\` runs the tests.`;
}

const QUOTED_CHARACTERS = 500;

/** Why the work tree is not worth grading, if it is not. */
function ungraded(
  arm: Arm,
  { server, error, usage }: Transcript,
  { timedOut, code, stderr }: Ended,
): Pick<Outcome, "verdict" | "detail"> | undefined {
  const invalid = (detail: string) => ({ verdict: "invalid", detail } as const);
  if (error) return invalid(`the agent failed: ${error}`);
  if (!usage && !timedOut) {
    const said = stderr.trim().slice(-QUOTED_CHARACTERS);
    return invalid(`the agent exited with ${code} and gave no result: ${said}`);
  }
  if (server !== (arm === "without" ? "absent" : "connected")) {
    return invalid(`ripple's server: ${server}`);
  }
  return timedOut ? { verdict: "timed_out" } : undefined;
}
