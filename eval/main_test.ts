import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../bench/process.ts";
import { loadTasks } from "./task.ts";
import { scratchFolder } from "./testing.ts";

/** As `deno task` starts it for a user who stands in `folder`. */
const evaluate = (args, folder = ".", env = {}) =>
  run([Deno.execPath(), "run", "-A", join(import.meta.dirname, "main.ts"), ...args], {
    env: { INIT_CWD: folder, CI: "", ...env },
    accept: [0, 1, 2],
  });

Deno.test("--list prints one task a line", async () => {
  const { stdout } = await evaluate(["--list"]);
  const ids = stdout.trim().split("\n").map((line) => line.split(" ")[0]);
  assert.deepEqual(ids, loadTasks().map(({ id }) => id));
});

Deno.test("a scripted batch writes its files once, and says that it is no result", async () => {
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

Deno.test("an agent that may cost money runs neither in CI nor unasked", async () => {
  using scratch = scratchFolder();
  const adapter = "export default { launch() { throw new Error('launched'); }, read() {} };";
  writeFileSync(join(scratch.path, "mine.ts"), adapter);
  const refusal = async (args, env?) => {
    const { code, stderr } = await evaluate([...args, "--out", "a.json"], scratch.path, env);
    assert.deepEqual([code, readdirSync(scratch.path)], [2, ["mine.ts"]]);
    return stderr;
  };
  assert.match(
    await refusal(["--agent", "mine.ts", "--yes"], { CI: "1" }),
    /CI never calls a model/,
  );
  assert.match(await refusal(["--agent", "mine.ts"]), /no terminal; --yes answers/);
  assert.match(await refusal(["--agent", "claude:no-such-agent"]), /not installed/);
  assert.match(await refusal(["--agent", "other.ts"]), /Cannot use agent/);
  assert.match(await refusal(["--agent", "scripted", "--repeats", "0"]), /Expected a whole number/);
});
