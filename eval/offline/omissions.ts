/**
 * What notices a forgotten site: each is left out of the reference solution in turn.
 * @module
 */

import { BenchError } from "../../bench/process.ts";
import { editedLineOf, type Hunk, lineAfter, placeOf } from "../hunks.ts";
import { runProgram } from "../program.ts";
import { solutionOf, type Task } from "../task.ts";
import type { Workspace } from "../workspace.ts";
import { type Catcher, firstToFail } from "./test_results.ts";

export interface Omission {
  readonly place: string;
  readonly hook: "named" | "doubtful" | "unflagged";
  readonly caughtBy: Catcher;
}

/** How many places the hook lists although nothing is wrong. */
export interface Noise {
  readonly broken: number;
  readonly doubtful: number;
}

export async function omissionsOf(
  task: Task,
  workspace: Workspace,
  ripple: string,
): Promise<Omission[]> {
  // Tests that fail anyway would seem to catch everything.
  if (await firstToFail(task, solutionOf(task), workspace) !== "none") {
    throw new BenchError(
      `Cannot measure "${task.id}": its reference solution fails here, and --verify says why; ` +
        "once that is mended, delete .cache/bench/eval",
    );
  }
  const omissions: Omission[] = [];
  for (const site of task.sites) {
    const applied = solutionOf(task, site);
    const { broken, doubtful } = listedIn(await hookMessage(applied, workspace, ripple));
    const line = lineAfter(site, applied);
    // A break stands at its call, or at the argument that is wrong.
    const own = [line, editedLineOf({ ...site, line }, workspace.read(site.file))]
      .map((line) => placeOf({ ...site, line }));
    const holdsIt = (places: string[]) => own.some((place) => places.includes(place));
    omissions.push({
      place: placeOf(site),
      hook: holdsIt(broken) ? "named" : holdsIt(doubtful) ? "doubtful" : "unflagged",
      caughtBy: await firstToFail(task, applied, workspace),
    });
  }
  return omissions;
}

/** What the hook says of the whole reference solution, where it should be silent. */
export async function noiseOf(task: Task, workspace: Workspace, ripple: string): Promise<Noise> {
  const { broken, doubtful } = listedIn(await hookMessage(solutionOf(task), workspace, ripple));
  return { broken: broken.length, doubtful: doubtful.length };
}

/** The places in a hook's message, which has those that it is sure of first. */
export function listedIn(message: string): { broken: string[]; doubtful: string[] } {
  const [sure, ...unsure] = message.split(/may (?:be|have) broken/i);
  const places = (text: string) => text.match(/(?<=^ +)\S+:\d+/gm) ?? [];
  return { broken: places(sure), doubtful: places(unsure.join("")) };
}

const HOOK_SECONDS = 600;

/** What a new session is told after one shell command has made these edits. */
async function hookMessage(
  hunks: readonly Hunk[],
  workspace: Workspace,
  ripple: string,
): Promise<string> {
  workspace.edit(hunks);
  const { root: cwd } = workspace;
  const event = { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "" } };
  const { code, stdout, stderr } = await runProgram([ripple, "hook", "claude-code"], {
    cwd,
    // What the hook knows is measured here, and not how fast this machine is.
    env: { ...workspace.env, RIPPLE_HOOK_TIMEOUT_MS: String(HOOK_SECONDS * 1000) },
    input: JSON.stringify({ ...event, cwd, session_id: crypto.randomUUID() }),
    seconds: HOOK_SECONDS,
  });
  if (code !== 0) throw new BenchError(`Cannot run "ripple hook": ${stderr}`);
  return stdout ? JSON.parse(stdout).hookSpecificOutput?.additionalContext ?? "" : "";
}
