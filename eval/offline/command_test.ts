import assert from "node:assert/strict";
import { loadTasks } from "../task.ts";
import { BOUNDED } from "../testing.ts";
import { measureOffline } from "./command.ts";
import { listedIn } from "./omissions.ts";

Deno.test("the offline report scores both searches, the hook, the tests and the gate", async () => {
  const report = await measureOffline([...loadTasks(["07"]), BOUNDED], () => {});
  const row = (title) =>
    report.split("\n").find((line) => line.startsWith(`| ${title}`)).split("|").slice(2, -1)
      .map((cell) => cell.trim());
  assert.deepEqual(row("grep -rnw"), ["1/2 (50.0%)", "0", "122"]);
  // The `getattr` line leads to the setting, but is not itself a line to change.
  assert.deepEqual(row("impact, depth 1").slice(0, 2), ["1/2 (50.0%)", "1"]);
  assert.deepEqual(row("the hook names it"), ["1/2 (50.0%)"]);
  assert.deepEqual(row("the visible tests fail"), ["1/2 (50.0%)"]);
  assert.deepEqual(row("the task's grading fails"), ["2/2 (100.0%)"]);
  assert.match(report, /^- 07\S+ impact lacks ledger\/settings\.ini:2$/m);
  assert.match(report, /^- 07\S+ the hook omits ledger\/settings\.ini:2$/m);
  assert.match(row("bounded").join(" | "), /^repair: .*ledger\/money\.py.* \| open$/);
});

Deno.test("a hook's message is split into what it is sure of and what it doubts", () => {
  const message = "ripple: this edit broke 1 place.\nf was removed:\n  a.py:12  f(x[1:2])\n" +
    "1 place may be broken:\n  b.py:3  g.f()";
  assert.deepEqual(listedIn(message), { broken: ["a.py:12"], doubtful: ["b.py:3"] });
});
