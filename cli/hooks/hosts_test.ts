import assert from "node:assert/strict";
import { type TestRepository, testRepository } from "../testing.ts";
import { editsOfPatch } from "./apply_patch.ts";
import { parseEvent } from "./events.ts";

const FILES = {
  "tax.py": "def rate(region):\n    return 1\n",
  "cart.py": "from tax import rate\n\ndef total():\n    return rate(1)\n",
};

async function fire(repo: TestRepository, name: string, fields = {}, host = "claude-code") {
  repo.env.RIPPLE_HOOK_TIMEOUT_MS = "60000";
  repo.env.RIPPLE_LOG_EVENTS = "0";
  const event = { hook_event_name: name, session_id: "s", cwd: repo.root, ...fields };
  const { stdout, stderr } = await repo.run(["hook", host], { stdin: JSON.stringify(event) });
  assert.equal(stderr, "");
  return stdout ? JSON.parse(stdout) : undefined;
}

Deno.test("a batch is judged as a whole, and a subagent that broke something is held up", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const tool_calls = Object.entries(FILES).map(([file_path, text]) => {
    const content = text.replaceAll("rate", "levy");
    repo.write({ [file_path]: content });
    return { tool_name: "Write", tool_input: { file_path, content } };
  });
  await fire(repo, "SessionStart");
  repo.write(FILES);
  assert.equal(await fire(repo, "PostToolBatch", { tool_calls }), undefined);

  repo.write({ "tax.py": "" });
  const shell = { agent_id: "a", tool_calls: [{ tool_name: "Read" }, { tool_name: "Bash" }] };
  const { hookSpecificOutput } = await fire(repo, "PostToolBatch", shell);
  assert.equal(hookSpecificOutput.hookEventName, "PostToolBatch");
  assert.match(hookSpecificOutput.additionalContext, /broke 2 places/);
  assert.equal(await fire(repo, "SubagentStop", { agent_id: "reader" }), undefined);
  assert.match((await fire(repo, "SubagentStop", { agent_id: "a" })).reason, /still broken/);
  assert.match((await fire(repo, "Stop")).reason, /still broken/);
});

Deno.test("ripple's tools follow the agent into a work tree", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const cwd = `${repo.root}/.claude/worktrees/one`;
  repo.git("worktree", "add", "--detach", cwd);
  repo.env.CLAUDE_PROJECT_DIR = repo.root;
  const call = { tool_name: "mcp__ripple__check", tool_input: { affected: true } };
  assert.equal(await fire(repo, "PreToolUse", call), undefined);
  assert.deepEqual((await fire(repo, "PreToolUse", { ...call, cwd })).hookSpecificOutput, {
    hookEventName: "PreToolUse",
    updatedInput: { affected: true, worktree: cwd },
  });
});

Deno.test("the boundary holds for each file of a patch, and for a notebook", async () => {
  await using repo = await testRepository(FILES, { git: true });
  assert.equal((await repo.cli("plan", "--file", "tax.py", "--task", "Round", "--save")).code, 0);
  const command = "*** Begin Patch\n*** Update File: tax.py\n@@\n-    return 1\n+    return 2\n" +
    "*** Delete File: cart.py\n*** End Patch\n";
  const refusal = async (call: object, host?: string) =>
    (await fire(repo, "PreToolUse", call, host)).hookSpecificOutput.permissionDecisionReason;
  assert.match(
    await refusal({ tool_name: "apply_patch", tool_input: { command } }, "codex"),
    /cart\.py/,
  );
  const tool_input = { notebook_path: "a.ipynb", new_source: "x" };
  assert.match(await refusal({ tool_name: "NotebookEdit", tool_input }), /a\.ipynb/);
});

Deno.test("a patch of a line that two functions share is judged by the one that it names", async () => {
  const twins = "def rate():\n    return 1\n\n\ndef fee():\n    return 1\n";
  await using repo = await testRepository({ "tax.py": twins }, { git: true });
  const plan = ["--file", "tax.py", "--symbol", "rate", "--mode", "function", "--task", "Round"];
  assert.equal((await repo.cli("plan", ...plan, "--save")).code, 0);
  const patch = (name) => {
    const command = `*** Update File: tax.py\n@@ def ${name}():\n-    return 1\n+    return 2\n`;
    return fire(repo, "PreToolUse", { tool_name: "apply_patch", tool_input: { command } }, "codex");
  };
  assert.equal(await patch("rate"), undefined);
  assert.match(
    (await patch("fee")).hookSpecificOutput.permissionDecisionReason,
    /fee lies outside/,
  );
});

Deno.test("a patch is read as edits to its files", () => {
  const patch = [
    "*** Begin Patch",
    "*** Add File: a b.py\n+x\n+",
    "*** Delete File: c.py",
    "*** Update File: d.py\n*** Move to: e.py\n@@\n-x\n+y",
    "*** Update File: f.py\n@@ def f():\n a\n-b\n+c\n@@\n-d\n*** End of File",
    "*** End Patch\n",
  ].join("\n");
  for (const text of [patch, patch.replaceAll("\n", "\r\n")]) {
    assert.deepEqual(editsOfPatch(text), [
      { file: "a b.py", content: "x\n\n" },
      { file: "c.py", content: null },
      { file: "d.py", content: null },
      { file: "e.py" },
      {
        file: "f.py",
        replacements: [{ old: "a\nb\n", new: "a\nc\n", all: false, below: "def f():" }, {
          old: "d\n",
          new: "",
          all: false,
          below: "",
        }],
      },
    ]);
  }
});

Deno.test("an agent's shell gets no event log", async () => {
  await using repo = await testRepository(FILES, { git: true });
  repo.write({ "tax.py": "" });
  repo.env.CLAUDECODE = "1";
  const { stdout, stderr } = await repo.run(["edits", "analyze"], {});
  assert.match(stdout, /cart\.py/);
  assert.doesNotMatch(stderr, /ripple\.fired/);
});

Deno.test("an edit of a name that no file can have is left to the host", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const tool_input = { file_path: "a\0b", content: "x" };
  assert.equal(await fire(repo, "PreToolUse", { tool_name: "Write", tool_input }), undefined);
});

Deno.test("every host's editing tools are read as the same edit", () => {
  const edits = (tool_name, tool_input) =>
    JSON.parse(JSON.stringify(
      parseEvent(JSON.stringify({ hook_event_name: "PreToolUse", tool_name, tool_input }))?.edits ??
        [],
      (key, value) => key === "below" ? undefined : value,
    ));
  const replaced = [{ file: "a.py", replacements: [{ old: "x\n", new: "y\n", all: false }] }];
  const camel = { filePath: "a.py", oldString: "x\n", newString: "y\n" };
  const patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-x\n+y\n*** End Patch";
  const calls = [
    ["replace", { file_path: "a.py", old_string: "x\n", new_string: "y\n" }],
    ["edit", camel],
    ["replace_string_in_file", camel],
    ["multi_replace_string_in_file", { replacements: [camel] }],
    ["Edit", { path: "a.py", old_str: "x\n", new_str: "y\n" }],
    ["Edit", patch],
    ["apply_patch", { input: patch }],
    ["apply_patch", { patchText: patch }],
  ];
  for (const [tool, input] of calls) assert.deepEqual(edits(tool, input), replaced, tool);
  const written = [{ file: "a.py", content: "x" }];
  assert.deepEqual(edits("create_file", { filePath: "a.py", content: "x" }), written);
  assert.deepEqual(edits("Write", { path: "a.py", file_text: "x" }), written);
  assert.deepEqual(edits("insert_edit_into_file", { filePath: "a.py", code: "x" }), [{
    file: "a.py",
  }]);
  assert.deepEqual(edits("read_file", { filePath: "a.py" }), []);
  assert.deepEqual(edits("run_in_terminal", { command: patch }), []);
});

Deno.test("VS Code gets each reply in the shapes of both its harnesses", async () => {
  await using repo = await testRepository(FILES, { git: true });
  assert.equal((await repo.cli("plan", "--file", "tax.py", "--task", "Round", "--save")).code, 0);
  const inBoth = async (hookEventName, fields) => {
    const { hookSpecificOutput, ...top } = await fire(repo, hookEventName, fields, "vscode");
    assert.deepEqual(hookSpecificOutput, { hookEventName, ...top });
    return top;
  };
  const call = {
    tool_name: "insert_edit_into_file",
    tool_input: { filePath: "cart.py", code: "" },
  };
  assert.equal((await inBoth("PreToolUse", call)).permissionDecision, "deny");
  repo.write({ "tax.py": "" });
  const { additionalContext } = await inBoth("PostToolUse", { tool_name: "run_in_terminal" });
  assert.match(additionalContext, /broke 2 places/);
  assert.equal((await inBoth("Stop", {})).decision, "block");
});

Deno.test("Cursor gets no output for an edit that may go on, even from Claude Code's hook", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const write = (file_path) => ({
    cursor_version: "3",
    tool_name: "Write",
    tool_input: { file_path, content: "" },
  });
  assert.equal((await repo.cli("plan", "--file", "tax.py", "--task", "Round", "--save")).code, 0);
  for (const host of ["claude-code", "cursor"]) {
    assert.equal(await fire(repo, "preToolUse", write("tax.py"), host), undefined);
    assert.equal((await fire(repo, "preToolUse", write("cart.py"), host)).permission, "deny");
  }
});
