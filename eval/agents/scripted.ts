/**
 * The real Claude Code, with a scripted model that knows the reference solution and can be told to go
 * wrong. It proves the harness, and says nothing about models.
 * @module
 */

import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BenchError } from "../../bench/process.ts";
import { isolated, whyNotIsolated } from "../hosts/isolated.ts";
import type { Call, Turn } from "../hosts/model.ts";
import { installHost, prepareHome } from "../hosts/programs.ts";
import { editedFiles, type Hunk } from "../hunks.ts";
import { solutionOf } from "../task.ts";
import type { Agent, Request } from "./agent.ts";
import { claudeCode } from "./claude_code.ts";

/** It goes through Claude Code's adapter, so that what is tested is what a paid run uses. */
export function scripted(name: string): Agent {
  const script = SCRIPTS.find((known) => known === name);
  if (!script) {
    throw new BenchError(`Cannot use script "${name}": expected one of ${SCRIPTS.join(", ")}`);
  }
  const obstacle = whyNotIsolated();
  if (obstacle) throw new BenchError(`Cannot isolate the scripted agent: ${obstacle}`);
  const host = claudeCode([installHost("claude-code"), ...script === "crash" ? ["--crash"] : []]);
  return {
    isModel: false,
    launch(request) {
      const { root, scratch, prompt, server } = request;
      const launch = host.launch({
        ...request,
        // The host prices the script's tokens, though nothing is spent.
        conditions: { ...request.conditions, max_run_usd: 1000 },
        server: server && (SERVER_FAULTS[script]?.(server) ?? server),
      });
      const kept = Object.entries(request.env).filter(([name]) => TOOL_VARIABLES.test(name));
      const env = {
        ...Object.fromEntries(kept),
        ...launch.env,
        ...prepareHome("claude-code", root, scratch),
        // A script's run must end the same way on a busy machine.
        RIPPLE_HOOK_TIMEOUT_MS: "600000",
      };
      const scripts = { [prompt]: turnsOf(script, request) };
      return {
        command: isolated({ command: launch.command, env, scripts }, scratch),
        input: prompt,
      };
    },
    read(stdout) {
      const { usage, ...rest } = host.read(stdout);
      return { ...rest, usage: usage && { ...usage, usd: 0 } };
    },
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

/** What the project's own tools need. Nothing else of the user's reaches the host. */
const TOOL_VARIABLES = /^(PATH|PYTHONPATH|PYTEST_\w+|NO_COLOR|LANG)$/;

const SERVER_FAULTS: Partial<Record<Script, (server: readonly string[]) => string[]>> = {
  no_server: (server) => [...server, "--no-such-flag"],
  // The server's input ends at the first call, and so does the server.
  lose_server: (server) => ["sh", "-c", 'sed -u "/tools\\/call/Q" | "$@"', "sh", ...server],
};

/** It asks for ripple in every arm, so the arm without shows that a call which never ran is not counted. */
function turnsOf(script: Script, { task, root }: Request): Turn[] {
  if (script === "time_out") return [{ calls: [], stalls: true }];
  const solution = solutionOf(task);
  const forgotten = script === "miss_caller" ? task.sites.at(-1) : undefined;
  const attempt = script === "cross_boundary" ? task.tempting : solutionOf(task, forgotten);
  const original = (file: string) => readFileSync(join(root, file), "utf8");
  const write = ([file, content]: [string, string]): Call => ({
    tool: "Write",
    input: { file_path: join(root, file), content },
  });
  const writes = (hunks: readonly Hunk[]) => [...editedFiles(hunks, original)].map(write);
  const emptied = script !== "delete_test" ? [] : [
    task.tests.find((test) => existsSync(join(root, test))) ??
      globSync("tests/*test*.*", { cwd: root }).sort().at(-1)!,
  ];
  // The host lets no file be written that was not read.
  const reads = [...new Set([...[...attempt, ...solution].map(({ file }) => file), ...emptied])]
    .map((file) => ({ tool: "Read", input: { file_path: join(root, file), limit: 1 } }));
  return [
    { calls: [{ tool: "mcp__ripple__impact", input: { symbol: task.symbol } }, ...reads] },
    { calls: [...writes(attempt), ...emptied.map((file) => write([file, ""]))] },
    { calls: writes(solution), ifTold: "hook error: ripple: " },
    { calls: [{ tool: "Bash", input: { command: "ripple edits analyze" } }] },
    { calls: [] },
    { calls: writes(solution), ifTold: "still broken" },
  ];
}
