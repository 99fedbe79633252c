/**
 * Times the hook that runs after an edit, as a whole process, on networkx.
 * @module
 */

import { cpSync } from "node:fs";
import { join } from "node:path";
import { PYTHON_PACKAGES } from "../accuracy/python/packages.ts";
import { pypiSource } from "../corpus.ts";
import { run } from "../process.ts";
import { rippleCommand } from "../ripple.ts";

const FILE = "networkx/algorithms/shortest_paths/generic.py";
const EDITS: Readonly<Record<string, readonly [from: string, to: string]>> = {
  "a function's body": ["    return True\n", "    return bool(1)\n"],
  "a new required parameter": ["def has_path(G, ", "def has_path(G, added, "],
  "a renamed function": ["def has_path(", "def has_any_path("],
};
const RUNS = 5;

/** The median milliseconds for each kind of edit, with a warm index. */
export async function hookTimes(): Promise<[edit: string, milliseconds: number][]> {
  const scratch = await Deno.realPath(await Deno.makeTempDir({ prefix: "ripple-hook-" }));
  const cwd = join(scratch, "networkx");
  const env = {
    RIPPLE_CACHE_DIR: join(scratch, "cache"),
    XDG_STATE_HOME: scratch,
    RIPPLE_HOOK_TIMEOUT_MS: "600000",
  };
  try {
    cpSync(await pypiSource(PYTHON_PACKAGES.find(({ name }) => name === "networkx")!), cwd, {
      recursive: true,
    });
    const git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"];
    for (const args of [["init"], ["add", "--all"], ["commit", "--message=sound"]]) {
      await run([...git, ...args], { cwd });
    }
    await run([...rippleCommand(), "index", "--repo", cwd], { env });
    const original = await Deno.readTextFile(join(cwd, FILE));
    const times: [string, number][] = [];
    for (const [edit, [from, to]] of Object.entries(EDITS)) {
      const runs = [];
      for (let turn = 0; turn < RUNS; turn++) {
        // A text that the index has seen would not be parsed again.
        await Deno.writeTextFile(join(cwd, FILE), `${original.replace(from, to)}# ${turn}\n`);
        runs.push(await timeHook({ session_id: `${edit} ${turn}`, cwd }, env));
      }
      times.push([edit, runs.sort((a, b) => a - b)[RUNS >> 1]]);
    }
    return times;
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

async function timeHook(event: object, env: Record<string, string>): Promise<number> {
  const [program, ...args] = [...rippleCommand(), "hook", "claude-code"];
  const input = JSON.stringify({ ...event, hook_event_name: "PostToolUse", tool_name: "Bash" });
  const started = performance.now();
  const child = new Deno.Command(program, {
    args,
    env,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  await Promise.all([new Blob([input]).stream().pipeTo(child.stdin), child.status]);
  return Math.round(performance.now() - started);
}
