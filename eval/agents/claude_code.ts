/**
 * Drives Claude Code headless, and reads its `stream-json` output.
 * See https://code.claude.com/docs/en/headless.
 * @module
 */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { attempt } from "@ripple/analysis/internal/error";
import { HOSTS } from "../../cli/setup/hosts.ts";
import { shellLine } from "../../cli/setup/launch_command.ts";
import type { Agent, Request, Transcript, Usage } from "./agent.ts";

/** `program` is `claude`, or anything that takes its flags and prints its stream. */
export function claudeCode(program: readonly string[]): Agent {
  return {
    isModel: true,
    program: program[0],
    launch: (request) => ({
      command: [...program, ...flagsFor(request)],
      input: request.prompt,
      env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" },
    }),
    read: readStream,
  };
}

/** The same in every arm, also where there is no ripple to allow. */
const ALLOWED_TOOLS = [
  "Read(./**)",
  "Edit(./**)",
  "Bash(python -m pytest *)",
  "Bash(vitest *)",
  "Bash(ripple *)",
  "mcp__ripple__*",
];

function flagsFor({ conditions, scratch, server, hooks }: Request): string[] {
  const saved = (name: string, value: unknown) => {
    writeFileSync(join(scratch, name), JSON.stringify(value));
    return join(scratch, name);
  };
  const mcpServers = server ? { ripple: { command: server[0], args: server.slice(1) } } : {};
  return [
    ["--print", "--verbose", "--include-hook-events", "--no-session-persistence"],
    ["--output-format", "stream-json"],
    ["--model", conditions.model],
    ["--max-turns", String(conditions.max_turns)],
    ["--max-budget-usd", String(conditions.max_run_usd)],
    ["--permission-mode", "dontAsk"],
    ["--tools", "Read,Edit,Write,Glob,Grep,Bash,ToolSearch"],
    ["--allowedTools", ALLOWED_TOOLS.join(",")],
    // The copy has no settings of its own, so this loads none.
    ["--setting-sources", "project"],
    ["--settings", saved("settings.json", hooks ? { hooks: hookSettings(hooks) } : {})],
    ["--strict-mcp-config", "--mcp-config", saved("mcp.json", { mcpServers })],
  ].flat();
}

/** The hooks that `ripple setup claude-code` installs. ripple keeps their time limits itself. */
function hookSettings(ripple: readonly string[]) {
  const command = `RIPPLE_HOOK_FORECAST=0 ${shellLine([...ripple, "hook", "claude-code"])}`;
  return Object.fromEntries(HOSTS["claude-code"].hooks!.map(({ event, matcher }) => [
    event,
    [{ matcher, hooks: [{ type: "command", command }] }],
  ]));
}

const INIT = z.object({
  subtype: z.literal("init"),
  mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })),
});

const HOOK_MESSAGE = z.object({ subtype: z.literal("hook_response"), stdout: z.string().min(1) });

const MESSAGE = z.object({ message: z.object({ content: z.array(z.unknown()) }) });

const TOOL_USE = z.object({
  type: z.literal("tool_use"),
  id: z.string(),
  name: z.string(),
  input: z.object({ command: z.unknown().optional() }),
});

const TOOL_RESULT = z.object({
  tool_use_id: z.string(),
  is_error: z.boolean().default(false),
  content: z.unknown().transform((content) =>
    Array.isArray(content) ? content.map((block) => block?.text).join("\n") : String(content)
  ),
});

const RESULT = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().optional(),
  num_turns: z.number(),
  total_cost_usd: z.number(),
  // Unlike `usage`, this counts subagents too.
  modelUsage: z.record(
    z.string(),
    z.object({
      inputTokens: z.number(),
      outputTokens: z.number(),
      cacheReadInputTokens: z.number().default(0),
      cacheCreationInputTokens: z.number().default(0),
    }),
  ).default({}),
});

/** An agent that uses up its allowance has failed by itself, so its work is graded. */
const SPENT_ALLOWANCE = ["error_max_turns", "error_max_budget_usd"];

/** The MCP SDK's words for a server that has gone. */
const DISCONNECTED = /connection closed|not connected/i;

/** The words of bash, dash and zsh. */
const NO_RIPPLE = /ripple: (command )?not found|command not found: ripple/;

function readStream(stdout: string): Transcript {
  // A killed run may end in half a line.
  const events = stdout.split("\n").map((line) => attempt(() => JSON.parse(line)));
  const blocks = matching(events, MESSAGE).flatMap(({ message }) => message.content);
  const uses = matching(blocks, TOOL_USE);
  const results = matching(blocks, TOOL_RESULT);
  const resultsOf = (chosen: typeof uses) =>
    results.filter(({ tool_use_id }) => chosen.some(({ id }) => id === tool_use_id));
  const served = resultsOf(uses.filter(({ name }) => name.startsWith("mcp__ripple__")));
  const typed = resultsOf(
    uses.filter(({ input }) => /(^|[;&|]\s*)ripple\s/.test(String(input.command))),
  );
  const isLost = served.some(({ is_error, content }) => is_error && DISCONNECTED.test(content));
  // ripple's own errors are JSON, and a command that ran has an exit code. Any other is the host's.
  const ran = [
    ...served.filter(({ is_error, content }) => !is_error || content.includes('{"error":')),
    ...typed.filter(({ is_error, content }) =>
      (!is_error || content.startsWith("Exit code")) && !NO_RIPPLE.test(content)
    ),
  ];
  const server = matching(events, INIT)[0]?.mcp_servers.find(({ name }) => name === "ripple");
  const status = !server ? "absent" : server.status === "connected" ? "connected" : "failed";
  const result = matching(events, RESULT).at(-1);
  const hasFailed = result?.is_error && !SPENT_ALLOWANCE.includes(result.subtype);
  return {
    server: isLost ? "lost" : status,
    ripple_calls: ran.length,
    hook_messages: matching(events, HOOK_MESSAGE).length,
    usage: result && usageOf(result),
    error: hasFailed ? result.result ?? result.subtype : undefined,
  };
}

function usageOf({ modelUsage, num_turns, total_cost_usd }: z.infer<typeof RESULT>): Usage {
  let [input_tokens, output_tokens] = [0, 0];
  for (const used of Object.values(modelUsage)) {
    input_tokens += used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens;
    output_tokens += used.outputTokens;
  }
  return { input_tokens, output_tokens, turns: num_turns, usd: total_cost_usd };
}

function matching<Shape>(values: readonly unknown[], schema: z.ZodType<Shape>): Shape[] {
  return values.flatMap((value) => schema.safeParse(value).data ?? []);
}
