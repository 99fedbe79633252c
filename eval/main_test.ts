import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadTasks } from "./task.ts";
import { evaluate, scratchFolder } from "./testing.ts";

Deno.test("--list prints one task a line", async () => {
  const { stdout } = await evaluate(["--list"]);
  const ids = stdout.trim().split("\n").map((line) => line.split(" ")[0]);
  assert.deepEqual(ids, loadTasks().map(({ id }) => id));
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
