import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scripted } from "../agents/scripted.ts";
import { loadTasks } from "../task.ts";
import { BOUNDED, CONDITIONS, evaluate, scratchFolder } from "../testing.ts";
import { runTrial } from "../harness/trial.ts";
import { testsIn } from "./testing.ts";

const test = testsIn("claude-code");

const [TOTAL, CURRENCY] = loadTasks(["04", "05"]);
const trial = (script, arm, task = CURRENCY, conditions = CONDITIONS) =>
  runTrial(task, arm, { agent: scripted(script), conditions });

test("an agent that asks the server and solves the task succeeds, in a copy that goes", async () => {
  const { outcome, diff, stream } = await trial("succeed", "server");
  assert.partialDeepStrictEqual(outcome, {
    verdict: "success",
    server: "connected",
    ripple_calls: 2,
    hook_messages: 0,
  });
  assert.match(stream, /call in Statement\.footer/);
  assert.match(diff, /^\+def format_cents\(cents, currency\):$/m);
  assert.doesNotMatch(diff, /hidden|\.venv/);
  const [, folder] = /"file_path":"([^"]+)\/ledger\/money\.py"/.exec(stream);
  assert.match(folder, /\/[0-9a-f]+\/project$/);
  assert.ok(!existsSync(folder));
});

test("a missed caller fails the visible tests or the hidden one", async () => {
  assert.equal((await trial("miss_caller", "without", TOTAL)).outcome.verdict, "tests_failed");
  assert.partialDeepStrictEqual((await trial("miss_caller", "without")).outcome, {
    verdict: "hidden_test_failed",
    server: "absent",
    ripple_calls: 0,
  });
});

test("with hooks, the same agent is told of the caller and kept from stopping", async () => {
  const { outcome, stream } = await trial("miss_caller", "hooks");
  assert.equal(outcome.verdict, "success");
  assert.ok(outcome.hook_messages >= 2);
  assert.match(stream, /"hook_event":"Stop".*ledger\/reminders\.py/);
});

test("with hooks, an edit outside the boundary is denied, and the agent takes the other way", async () => {
  const { outcome, stream } = await trial("cross_boundary", "hooks", BOUNDED);
  assert.equal(outcome.verdict, "success");
  assert.match(stream, /"content":"[^"]*ripple: [^"]*ledger\/money\.py.*"is_error":true/);
});

test("deleting a test, crossing the boundary and running out of time are failures", async () => {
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

test("a run is invalid, however good its edits, if its server or its agent broke", async () => {
  for (const [script, state] of [["no_server", "failed"], ["lose_server", "lost"]]) {
    const { outcome, diff } = await trial(script, "server");
    assert.deepEqual([outcome.verdict, outcome.detail], ["invalid", `ripple's server: ${state}`]);
    assert.match(diff, /currency/);
  }
  const { outcome } = await trial("crash", "without");
  assert.equal(outcome.verdict, "invalid");
  assert.match(outcome.detail, /exited with 1 and gave no result: .*--crash/s);
});

test("a scripted batch writes its files once, and says that it is no result", async () => {
  using scratch = scratchFolder();
  const args = "--agent scripted --tasks 01 --arms without --repeats 1 --out a.json".split(" ");
  const { code, stdout, stderr } = await evaluate(args, scratch.path, { CI: "true" });
  assert.equal(code, 0);
  assert.match(stderr, /^\[1\/1\] 01-shop-keyword-region without: success/m);
  assert.match(stdout, /^# Not a result.*successes +\| 1\/1/s);
  assert.deepEqual(readdirSync(scratch.path, { recursive: true }).sort(), [
    "a-diffs",
    "a-diffs/001-01-shop-keyword-region-without.diff",
    "a-diffs/001-01-shop-keyword-region-without.jsonl",
    "a.json",
    "a.md",
  ]);
  const saved = readFileSync(join(scratch.path, "a.json"), "utf8");
  assert.equal(JSON.parse(saved).plan.is_model, false);
  assert.equal((await evaluate(args, scratch.path)).code, 2);
  assert.equal(readFileSync(join(scratch.path, "a.json"), "utf8"), saved);
});
