/**
 * How ripple's costs grow: with ten times the code, and over a server's long life.
 * @module
 */

import { join } from "node:path";
import { run } from "../process.ts";
import { table } from "../table.ts";
import { type Cost, measure, medianRun, megabytes, seconds } from "./cost.ts";
import { check, Ripple, rippleCosts, serverCosts } from "./ripple_costs.ts";
import { atRest, SCALE, type Subject, subjectNamed, WorkingCopy } from "./subjects.ts";

/** One question of networkx alone, and of two million lines that hold it. */
export async function scale(program: string, runs: number): Promise<string> {
  const small = await figuresOf(program, subjectNamed("networkx"), runs);
  const large = await figuresOf(program, SCALE, runs);
  return table([
    ["measure", "networkx", "eight packages", "growth"],
    ...small.map(([measure, figure, format], row) => {
      const grown = large[row][1];
      return [measure, format(figure), format(grown), `${(grown / figure).toFixed(1)}×`];
    }),
  ]);
}

/** A server's memory while one file of networkx is edited and asked about, again and again. */
export async function endurance(program: string): Promise<string> {
  using copy = await WorkingCopy.of(subjectNamed("networkx"));
  const { residentBytes } = await serverCosts(new Ripple(program, copy), EDITS);
  return table([
    ["edits", ...residentBytes.map((_, tenth) => (tenth + 1) * EDITS / 10)],
    ["resident MB", ...residentBytes.map(megabytes)],
  ]);
}

const EDITS = 1000;

type Figure = readonly [measure: string, figure: number, format: (figure: number) => string];

async function figuresOf(program: string, subject: Subject, runs: number): Promise<Figure[]> {
  using copy = await WorkingCopy.of(subject);
  const { lines } = copy;
  const ripple = new Ripple(program, copy);
  for (const args of [["init"], ["add", "--all"], ["commit", "--message=First"]]) {
    await git(copy, ...args);
  }
  await atRest();
  const { cold, edit, repeated, warm, indexBytes } = await rippleCosts(ripple, runs);
  const hook = await medianRun(runs, (attempt) => hookCost(ripple, attempt));
  await git(copy, "checkout", "--", ".");
  const { parsed } = JSON.parse((await ripple.measure("index", "--json")).stdout);
  check(parsed === 0, `${parsed} files were parsed again on going back to the first commit`);
  const times = (measure: string, { wall, cpu }: Cost): Figure[] => [
    [`${measure}: wall s`, wall, seconds],
    [`${measure}: CPU s`, cpu, seconds],
  ];
  return [
    ["lines", lines, (count) => count.toLocaleString("en")],
    ...times("cold, to the first answer", cold),
    ...times("an edit, to a fresh answer", edit),
    ...times("warm, the same question", repeated),
    ...times("warm, a new question", warm),
    ...times("the hook after a breaking edit", hook),
    ["peak MB, cold", cold.peakBytes, megabytes],
    ["peak MB, the hook", hook.peakBytes, megabytes],
    ["index MB", indexBytes, megabytes],
  ];
}

/** Renames the target, and has the hook find what that broke, however long it takes. */
async function hookCost(ripple: Ripple, attempt: number): Promise<Cost> {
  const { root, scratch, subject: { file, target } } = ripple.copy;
  await git(ripple.copy, "checkout", "--", ".");
  const file_path = join(root, file);
  const [old_string, new_string] = [`def ${target}(`, `def ${target}_${attempt}(`];
  Deno.writeTextFileSync(
    file_path,
    Deno.readTextFileSync(file_path).replace(old_string, new_string),
  );
  const event = join(scratch, "event.json");
  Deno.writeTextFileSync(
    event,
    JSON.stringify({
      hook_event_name: "PostToolUse",
      session_id: `attempt ${attempt}`,
      cwd: root,
      tool_name: "Edit",
      tool_input: { file_path, old_string, new_string },
    }),
  );
  const cost = await measure(
    ["sh", "-c", 'exec "$@" < "$0"', event, ...ripple.command("hook", "claude-code")],
    { env: { ...ripple.env, RIPPLE_HOOK_TIMEOUT_MS: "600000" } },
  );
  check(cost.stdout.includes("this edit broke"), `the hook said "${cost.stdout}"`);
  return cost;
}

function git({ root }: WorkingCopy, ...args: string[]): Promise<unknown> {
  const settings = ["user.name=bench", "user.email=bench@example.com", "gc.auto=0"];
  return run(["git", ...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd: root });
}
