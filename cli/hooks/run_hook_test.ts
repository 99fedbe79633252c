import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { type TestRepository, testRepository } from "../testing.ts";
import { afterEditMessage, MAX_MESSAGE_LENGTH, stopMessage } from "./messages.ts";
import { hookSession } from "./run_hook.ts";

const TAX = "def rate(region):\n    return TABLE[region]\n";
const FILES = {
  "tax.py": TAX,
  "cart.py": "from tax import rate\n\ndef total():\n    return rate(1)\n",
};
const RENAME = { old_string: "def rate", new_string: "def tax_rate" };
const RENAMED = { "tax.py": TAX.replace("rate", "tax_rate") };

async function fire(repo: TestRepository, event: object | string, host = "claude-code") {
  repo.env.RIPPLE_HOOK_TIMEOUT_MS ??= "60000";
  const stdin = typeof event === "string"
    ? event
    : JSON.stringify({ session_id: "s", cwd: repo.root, ...event });
  const { code, stdout } = await repo.run(["hook", host], { stdin });
  assert.equal(code, 0);
  return stdout ? JSON.parse(stdout) : undefined;
}

async function hookStep(repo: TestRepository, name: string, edit?: object) {
  const state = `${repo.scratch}/state/ripple`;
  return await (await hookSession(repo.sandbox, state, "s", new AbortController().signal))[name](
    edit,
  );
}

function editing(repo: TestRepository, hook_event_name: string, input: object = RENAME) {
  return {
    hook_event_name,
    tool_name: "Edit",
    tool_input: { file_path: `${repo.root}/tax.py`, ...input },
  };
}

Deno.test("Claude Code hears a count before an edit, the places after it, and each once", async () => {
  await using repo = await testRepository(FILES, { git: true });
  assert.deepEqual((await fire(repo, editing(repo, "PreToolUse"))).hookSpecificOutput, {
    hookEventName: "PreToolUse",
    additionalContext: "ripple: this edit is likely to need 2 follow-ups, in 1 file.",
  });
  repo.write(RENAMED);
  const replies = await Promise.all([1, 2].map(() => fire(repo, editing(repo, "PostToolUse"))));
  assert.deepEqual(
    replies.filter(Boolean).map((reply) => reply.hookSpecificOutput.additionalContext),
    [
      "ripple: this edit broke 2 places.\nrate was renamed to tax_rate:\n" +
      "  cart.py:1  from tax import rate\n  cart.py:4  return rate(1)\n`ripple edits apply` mends them.",
    ],
  );
  const stop = await fire(repo, { hook_event_name: "Stop" });
  assert.equal(stop.decision, "block");
  assert.match(stop.reason, /2 places .* still broken/);
  assert.equal(await fire(repo, { hook_event_name: "Stop" }), undefined);
});

Deno.test("Cursor hears of an edit that a shell command made", async () => {
  await using repo = await testRepository(FILES, { git: true });
  repo.write({ "tax.py": null });
  const event = {
    hook_event_name: "postToolUse",
    tool_name: "Shell",
    cwd: undefined,
    workspace_roots: [repo.root],
  };
  assert.match(
    (await fire(repo, event, "cursor")).additional_context,
    /tax.py was removed:\n {2}cart.py:1/,
  );
  assert.equal(await fire(repo, { hook_event_name: "stop", loop_count: 1 }, "cursor"), undefined);
});

Deno.test("a session is told of its own edits only", async (test) => {
  await using repo = await testRepository(FILES, { git: true });
  const step = async (name: string, edit?: object) =>
    (await hookStep(repo, name, edit)).breaks?.map((
      { file }: { file: string },
    ) => file);

  await test.step("not of what was broken when it began", async () => {
    repo.write(RENAMED);
    await step("begin");
    repo.write({ "new.py": "def f(a):\n    return a\n", "use.py": "import new\nnew.f(1)\n" });
    assert.deepEqual(await step("afterEdit"), []);
  });
  await test.step("but of what it made itself and then broke, until that is mended", async () => {
    repo.write({ "new.py": "def f(a, b):\n    return a\n" });
    assert.deepEqual(await step("afterEdit"), ["use.py"]);
    repo.write({ "use.py": "import new\nnew.f(1, 2)\n" });
    assert.deepEqual([await step("afterEdit"), await step("finish")], [[], []]);
  });
  await test.step("not of what the user did between two turns", async () => {
    repo.write({ "new.py": "" });
    const edit = { file: "tax.py", replacements: [{ old: "TABLE", new: "RATES", all: false }] };
    assert.deepEqual(await step("beforeEdit", edit), []);
    repo.write({ "tax.py": RENAMED["tax.py"].replace("TABLE", "RATES") });
    assert.deepEqual([await step("afterEdit", edit), await step("finish")], [[], []]);
  });
});

Deno.test("a place that only may be broken is named as such, once", async () => {
  const cart = "class Cart:\n    def total(self):\n        return sum(self.items)\n";
  await using repo = await testRepository({ "cart.py": cart, "b.py": "load().total()\n" });
  const step = (name: string) => hookStep(repo, name);
  await step("begin");
  repo.write({ "cart.py": cart.replace("total", "amount") });
  assert.equal(
    afterEditMessage(await step("afterEdit")),
    "ripple: after this edit, these may be broken:\n" +
      "Cart.total was renamed to amount, and this may mean it:\n  b.py:1  load().total()",
  );
  assert.equal(afterEditMessage(await step("afterEdit")), undefined);
  assert.equal(stopMessage(await step("finish")), undefined);
});

Deno.test("what a file lost while it did not parse is told once it parses", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const edit = async (text: string) => {
    repo.write({ "tax.py": text });
    return afterEditMessage(await hookStep(repo, "afterEdit"))!;
  };
  assert.match(await edit("def tax_rate(region:\n    return ]\n"), /no longer parses/);
  assert.match(await edit(RENAMED["tax.py"]), /broke 2 places.\nrate was renamed/);
});

Deno.test("under an intent, an edit outside it is denied, and a closed gate is told once", async () => {
  const other = "def other():\n    return 1\n";
  await using repo = await testRepository({ ...FILES, "tax.py": TAX + other }, { git: true });
  const plan = ["--file", "tax.py", "--mode", "function", "--symbol", "rate", "--task", "Round"];
  assert.equal((await repo.cli("plan", ...plan, "--save")).code, 0);
  const drift = { old_string: "return 1", new_string: "return 2" };
  const { hookSpecificOutput } = await fire(repo, editing(repo, "PreToolUse", drift));
  assert.equal(hookSpecificOutput.permissionDecision, "deny");
  assert.match(hookSpecificOutput.permissionDecisionReason, /other lies outside the saved plan/);
  const key = { file_path: `${repo.scratch}/state/ripple/key`, content: "" };
  assert.equal((await fire(repo, editing(repo, "preToolUse", key), "cursor")).permission, "deny");
  const refusal = async (edit: object) => (await repo.call("hook_gate", { edit })).refusal;
  assert.match(await refusal({ file: ".ripple/intents/latest.json" }), /belongs to ripple's gate/);
  assert.equal(
    await refusal({ file: "tax.py", content: TAX.replace("TABLE", "T") + other }),
    undefined,
  );

  repo.write({ "tax.py": TAX + other.replace("1", "2") });
  assert.match((await fire(repo, { hook_event_name: "Stop" })).reason, /gate is closed[^]*other/);
  assert.equal(await fire(repo, { hook_event_name: "Stop" }), undefined);
});

Deno.test("without git or an earlier hook, the edit itself tells what the file was", async () => {
  await using repo = await testRepository({ ...FILES, ...RENAMED });
  const edit = {
    file: "tax.py",
    replacements: [{ old: "def rate", new: "def tax_rate", all: false }],
  };
  assert.equal((await hookStep(repo, "afterEdit", edit)).breaks.length, 2);
});

Deno.test("a hook that runs out of time says so once, and has the index built", async () => {
  await using repo = await testRepository(FILES, { git: true });
  repo.env.RIPPLE_HOOK_TIMEOUT_MS = "1";
  assert.match(
    JSON.stringify(await fire(repo, editing(repo, "PostToolUse"))),
    /not checked in time/,
  );
  assert.equal(await fire(repo, editing(repo, "PostToolUse")), undefined);
  const isBuilding = () =>
    new Deno.Command("pgrep", { args: ["-f", `index --repo ${repo.root}`] }).outputSync().success;
  while (isBuilding()) await delay(100);
  assert.equal((await repo.call("index")).parsed, 0);
  await hookStep(repo, "begin");
  repo.write(RENAMED);
  const stop = await fire(repo, { hook_event_name: "Stop" });
  assert.match(JSON.stringify(stop), /session's edits were not checked in time/);
  assert.equal(await fire(repo, { hook_event_name: "Stop" }), undefined);
});

Deno.test("an event that is not understood, or not about the repository, gets no answer", async () => {
  await using repo = await testRepository(FILES);
  const outside = editing(repo, "PostToolUse", {
    file_path: `${repo.scratch}/notes.py`,
    content: "",
  });
  for (const event of ["{", "null", outside]) assert.equal(await fire(repo, event), undefined);
});

Deno.test("a hook that found nothing still says what it could not check", () => {
  const nothing = { breaks: [], suspects: [], doubtful: 0, symbols: 1, mendable: 0 };
  assert.equal(afterEditMessage(nothing), undefined);
  assert.equal(
    afterEditMessage({ ...nothing, caveats: ["f may be used by files that cannot be read", "g"] }),
    "ripple: this edit was not checked in full: f may be used by files that cannot be read (and 1 more).",
  );
});

Deno.test("a message stays short, and says how much it left out", () => {
  const place = {
    symbol: "a.f",
    kind: "removed",
    message: "f was removed",
    code: "f()",
    within: "b",
  } as const;
  const breaks = Array.from(
    { length: 500 },
    (_, line) => ({ ...place, file: "some/folder/b.py", line }),
  );
  const message = afterEditMessage({
    breaks,
    suspects: breaks,
    doubtful: 3,
    symbols: 1,
    mendable: 2,
  })!;
  assert.ok(message.length < MAX_MESSAGE_LENGTH);
  assert.equal(Number(/(\d+) more:/.exec(message)![1]) + message.match(/b\.py:/g)!.length, 505);
});

Deno.test("a changed type is told in one line, once for each symbol", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const returning = (type: string) => {
    repo.write({ "tax.py": TAX.replace("):", `) -> ${type}:`) });
    return fire(repo, editing(repo, "PostToolUse", {}));
  };
  assert.equal(
    (await returning("int")).hookSpecificOutput.additionalContext,
    "ripple: rate has another return type. The uses in 1 file are not checked; " +
      "`ripple check --affected` does that.",
  );
  assert.equal(await returning("str"), undefined);
});
