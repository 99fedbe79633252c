import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadTasks } from "../task.ts";
import { CONDITIONS, scratchFolder } from "../testing.ts";
import { Batch } from "./batch.ts";
import { runBatch, taskHash } from "./run_batch.ts";

const [TASK] = loadTasks(["01"]);
const PLAN = {
  ...CONDITIONS,
  agent: "costly",
  is_model: true,
  tasks: { [TASK.id]: taskHash(TASK) },
  arms: ["without"],
  repeats: 3,
  max_usd: 10,
};

/** It claims to be a model and to cost 60 cents, and changes nothing. */
const costly = (transcript = {}, command = ["true"]) => ({
  isModel: true,
  launch: () => ({ command }),
  read: () => ({
    server: "absent",
    ripple_calls: 0,
    hook_messages: 0,
    usage: { input_tokens: 1, output_tokens: 1, turns: 1, usd: 0.6 },
    ...transcript,
  }),
});
const run = (batch, options = {}) =>
  runBatch(batch, { agent: costly(), agrees: () => true, onProgress() {}, ...options });

Deno.test("nothing is run or written unless the user agrees to the sum", async () => {
  using scratch = scratchFolder();
  const batch = Batch.plan(join(scratch.path, "a.json"), PLAN);
  const questions = [];
  const agrees = (question) => !questions.push(question);
  assert.equal(await run(batch, { agrees }), "it was not agreed to");
  assert.match(questions.join(), /^3 runs .* up to \$3\.00/);
  assert.ok(!existsSync(batch.path));
});

Deno.test("a batch stops before a run could pass the cap, and resumes under a higher one", async () => {
  using scratch = scratchFolder();
  const path = join(scratch.path, "a.json");
  assert.match(await run(Batch.plan(path, { ...PLAN, max_usd: 2 })), /pass the cap of \$2\.00/);
  assert.deepEqual(Batch.resume(path).pending(), [{ task: TASK.id, arm: "without", repeat: 3 }]);
  assert.equal(await run(Batch.resume(path, 3)), undefined);
  assert.deepEqual(Batch.resume(path).runs.map(({ repeat }) => repeat), [1, 2, 3]);
  assert.match(readFileSync(join(scratch.path, "a.md"), "utf8"), /successes +\| 0\/3/);
});

Deno.test("an interrupted run is ended, charged in full, and left to do", async () => {
  using scratch = scratchFolder();
  const batch = Batch.plan(join(scratch.path, "a.json"), PLAN);
  const controller = new AbortController();
  const launch = () => {
    setTimeout(() => controller.abort());
    return { command: ["sleep", "600"] };
  };
  await assert.rejects(run(batch, { agent: { ...costly(), launch }, signal: controller.signal }), {
    name: "AbortError",
  });
  const resumed = Batch.resume(batch.path);
  assert.deepEqual([resumed.spentUsd, resumed.pending().length], [1, 3]);
});

Deno.test("invalid runs count for nothing, and three in a row end the batch", async () => {
  using scratch = scratchFolder();
  const batch = Batch.plan(join(scratch.path, "a.json"), { ...PLAN, repeats: 9 });
  const reason = await run(batch, { agent: costly({ error: "Not logged in" }) });
  assert.match(reason, /^3 runs in a row were invalid: .*Not logged in/);
  assert.equal(batch.pending().length, 9);
  const [summary] = JSON.parse(readFileSync(batch.path, "utf8")).summary;
  assert.deepEqual([summary.valid, summary.invalid, summary.success_rate.value], [0, 3, null]);
});

Deno.test("the arms take turns to go first", () => {
  const batch = Batch.plan("absent.json", { ...PLAN, arms: ["without", "hooks"], repeats: 2 });
  assert.deepEqual(batch.pending().map(({ arm }) => arm), ["without", "hooks", "hooks", "without"]);
});

Deno.test("a batch is not written over, nor resumed if it or its tasks have changed", async () => {
  using scratch = scratchFolder();
  const path = join(scratch.path, "a.json");
  writeFileSync(join(scratch.path, "b.md"), "");
  assert.throws(() => Batch.plan(join(scratch.path, "b.json"), PLAN), /b\.md": it exists/);
  assert.throws(() => Batch.plan(join(scratch.path, "c.txt"), PLAN), /expected a \.json file/);
  assert.throws(() => Batch.resume(path), /Cannot resume/);
  Batch.plan(path, { ...PLAN, tasks: { [TASK.id]: "earlier" } }).reserve();
  const text = readFileSync(path, "utf8");
  writeFileSync(path, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  await assert.rejects(run(Batch.resume(path)), /task 01-\S+ has changed/);
  writeFileSync(path, text.replace("max_usd", "cap"));
  assert.throws(() => Batch.resume(path), /expected a batch of format 1/);
});
