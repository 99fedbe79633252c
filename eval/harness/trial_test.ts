import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { scripted } from "../agents/scripted.ts";
import { loadTasks } from "../task.ts";
import { BOUNDED, CONDITIONS } from "../testing.ts";
import { promptOf, runTrial } from "./trial.ts";

const [TOTAL, CURRENCY] = loadTasks(["04", "05"]);
const trial = (script, arm, task = CURRENCY, conditions = CONDITIONS) =>
  runTrial(task, arm, { agent: scripted(script), conditions });

Deno.test("an agent that asks the server and solves the task succeeds, in a copy that goes", async () => {
  const { outcome, diff, stream } = await trial("succeed", "server");
  assert.partialDeepStrictEqual(outcome, {
    verdict: "success",
    server: "connected",
    ripple_calls: 1,
    hook_messages: 0,
  });
  assert.match(stream, /ledger\.statements\.Statement\.footer/);
  assert.match(diff, /^\+def format_cents\(cents, currency\):$/m);
  assert.doesNotMatch(diff, /hidden|\.venv/);
  const [, folder] = /"file_path":"([^"]+)\/ledger\/money\.py"/.exec(stream);
  assert.match(folder, /\/[0-9a-f]+\/project$/);
  assert.ok(!existsSync(folder));
});

Deno.test("a missed caller fails the visible tests or the hidden one", async () => {
  assert.equal((await trial("miss_caller", "without", TOTAL)).outcome.verdict, "tests_failed");
  assert.partialDeepStrictEqual((await trial("miss_caller", "without")).outcome, {
    verdict: "hidden_test_failed",
    server: "absent",
    ripple_calls: 0,
  });
});

Deno.test("with hooks, the same agent is told of the caller and kept from stopping", async () => {
  const { outcome, stream } = await trial("miss_caller", "hooks");
  assert.equal(outcome.verdict, "success");
  assert.ok(outcome.hook_messages >= 2);
  assert.match(stream, /"hook_event":"Stop".*ledger\/reminders\.py/);
});

Deno.test("with hooks, an edit outside the boundary is denied, and the agent takes the other way", async () => {
  const { outcome, stream } = await trial("cross_boundary", "hooks", BOUNDED);
  assert.equal(outcome.verdict, "success");
  assert.match(stream, /"content":"ripple: [^"]*ledger\/money\.py.*"is_error":true/);
});

Deno.test("deleting a test, crossing the boundary and running out of time are failures", async () => {
  assert.partialDeepStrictEqual((await trial("delete_test", "without")).outcome, {
    verdict: "too_few_tests",
    detail: "5 passed, of at least 7",
  });
  assert.partialDeepStrictEqual((await trial("cross_boundary", "without", BOUNDED)).outcome, {
    verdict: "outside_boundary",
    detail: "ledger/money.py",
  });
  const hurried = { ...CONDITIONS, timeout_seconds: 1 };
  const { outcome } = await trial("time_out", "without", CURRENCY, hurried);
  assert.deepEqual([outcome.verdict, outcome.usage], ["timed_out", undefined]);
});

Deno.test("a run is invalid, however good its edits, if its server or its agent broke", async () => {
  for (const [script, state] of [["no_server", "failed"], ["lose_server", "lost"]]) {
    const { outcome, diff } = await trial(script, "server");
    assert.deepEqual([outcome.verdict, outcome.detail], ["invalid", `ripple's server: ${state}`]);
    assert.match(diff, /currency/);
  }
  const { outcome } = await trial("crash", "without");
  assert.equal(outcome.verdict, "invalid");
  assert.match(outcome.detail, /exited with 1 and gave no result: .*told to crash/s);
});

Deno.test("no prompt mentions ripple, and a boundary is stated", () => {
  for (const task of loadTasks()) assert.doesNotMatch(promptOf(task), /ripple/i);
  assert.match(promptOf(BOUNDED), /approval to change ledger\/taxes\.py, and no other file/);
});
