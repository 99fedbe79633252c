import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BOUNDED, CONDITIONS, scratchFolder } from "../testing.ts";
import { claudeCode } from "./claude_code.ts";

const agent = claudeCode(["claude"]);
const read = (...events) => agent.read(events.map((event) => JSON.stringify(event)).join("\n"));
const init = (status) => ({ subtype: "init", mcp_servers: [{ name: "ripple", status }] });
const message = (block) => ({ message: { content: [block] } });
const use = (name, input = {}) => message({ type: "tool_use", id: name, name, input });
const failure = (id, content) => message({ tool_use_id: id, is_error: true, content });
const answered = (name, input, content, is_error = false, id = crypto.randomUUID()) => [
  message({ type: "tool_use", id, name, input }),
  message({ tool_use_id: id, is_error, content }),
];
const result = (fields = {}) => ({
  type: "result",
  subtype: "success",
  is_error: false,
  num_turns: 4,
  total_cost_usd: 0.5,
  ...fields,
});

Deno.test("the arms get the same command, and differ only in two files of settings", () => {
  using scratch = scratchFolder();
  const launch = (equipment) => {
    const request = { task: BOUNDED, prompt: "Go", conditions: CONDITIONS, scratch: scratch.path };
    const launch = agent.launch({ ...request, ...equipment });
    const saved = (flag) =>
      JSON.parse(readFileSync(launch.command[launch.command.indexOf(flag) + 1], "utf8"));
    return { launch, servers: saved("--mcp-config").mcpServers, hooks: saved("--settings").hooks };
  };
  const [bare, full] = [launch({}), launch({ server: ["r", "serve"], hooks: ["a b/r"] })];
  assert.deepEqual(bare, { launch: full.launch, servers: {}, hooks: undefined });
  assert.deepEqual(full.servers, { ripple: { command: "r", args: ["serve"] } });
  assert.equal(
    full.hooks.Stop[0].hooks[0].command,
    "RIPPLE_HOOK_FORECAST=0 'a b/r' hook claude-code",
  );
  assert.match(bare.launch.command.join(" "), /--setting-sources project .*--strict-mcp-config/);
});

Deno.test("tokens count the cache and every model, and calls count the shell's too", () => {
  const used = { inputTokens: 1, outputTokens: 2, cacheReadInputTokens: 10 };
  const transcript = read(
    init("connected"),
    ...answered("mcp__ripple__impact", {}, [{ type: "text", text: "{}" }]),
    ...answered("Bash", { command: "cd src && ripple callers f" }, "callers of f"),
    ...answered("Bash", { command: "grep ripple ." }, ""),
    { subtype: "hook_response", stdout: "" },
    { subtype: "hook_response", stdout: "{}" },
    result({ modelUsage: { main: { ...used, cacheCreationInputTokens: 100 }, small: used } }),
  );
  assert.deepEqual(transcript, {
    server: "connected",
    ripple_calls: 2,
    hook_messages: 1,
    usage: { input_tokens: 122, output_tokens: 4, turns: 4, usd: 0.5 },
    error: undefined,
  });
});

Deno.test("only a call that ripple answered is counted", () => {
  const command = "ripple gate | head";
  const count = (...call) => read(...answered(...call)).ripple_calls;
  assert.equal(count("mcp__ripple__path", {}, '{"error":{"code":"usage"}}', true), 1);
  assert.equal(count("Bash", { command }, "Exit code 1\nCLOSED", true), 1);
  assert.equal(count("mcp__ripple__path", {}, "No such tool available", true), 0);
  assert.equal(count("Bash", { command }, "Permission to use Bash has been denied", true), 0);
  assert.equal(count("Bash", { command }, "bash: line 1: ripple: command not found"), 0);
  assert.equal(read(use("mcp__ripple__impact")).ripple_calls, 0);
});

Deno.test("a server that is pending has failed, and one that refuses a call is not lost", () => {
  assert.equal(read(init("pending")).server, "failed");
  const refused = failure("mcp__ripple__path", "source is required");
  assert.equal(read(init("connected"), use("mcp__ripple__path"), refused).server, "connected");
  assert.equal(read(init("connected"), failure("Bash", "not connected")).server, "connected");
});

Deno.test("a refused login is an error, a spent allowance is not, and half a line is nothing", () => {
  assert.equal(read(result({ is_error: true, result: "Not logged in" })).error, "Not logged in");
  assert.equal(read(result({ is_error: true, subtype: "error_max_turns" })).error, undefined);
  assert.equal(agent.read(`Warning\n{"type":"result","sub`).usage, undefined);
});
