import assert from "node:assert/strict";
import { loadTasks, parseTask } from "./task.ts";
import { BOUNDED, BOUNDED_TEXT } from "./testing.ts";

Deno.test("the real packages hold most tasks, a third of them TypeScript, and two boundaries", () => {
  const real = loadTasks(["packages"]);
  assert.equal(loadTasks(["fixtures"]).length, 10);
  const kinds = loadTasks(["applications"]).map(({ id }) => id.split("-")[2]);
  assert.deepEqual(kinds, ["template", "template", "lookup", "route", "task", "task"]);
  assert.ok(real.filter(({ sites }) => sites.length > 0).length >= 12);
  assert.ok(
    real.filter(({ repository }) => repository.runner === "vitest").length * 3 >= real.length,
  );
  assert.equal(real.filter(({ boundary, tempting }) => boundary && tempting.length).length, 2);
});

Deno.test("tasks are chosen by the start of an id", () => {
  const ids = loadTasks(["04", "01-shop"]).map(({ id }) => id);
  assert.deepEqual(ids, ["01-shop-keyword-region", "04-ledger-rename-invoice-total"]);
  for (const choice of ["99", ""]) assert.throws(() => loadTasks([choice]), /Cannot find task/);
});

Deno.test("a task reads the same as Windows saves it, and a faulty one names its fault", () => {
  assert.deepEqual(parseTask("bounded", `\uFEFF${BOUNDED_TEXT.replaceAll("\n", "\r\n")}`), BOUNDED);
  const faulty = (from, to) => () => parseTask("x", BOUNDED_TEXT.replace(from, to));
  assert.throws(faulty("min_tests", "min_test"), /Cannot read task "x": .*min_test/s);
  assert.throws(faulty(`, to = "100) or 1"`, ""), /ledger\/money.py needs "to" or "new_name"/);
  assert.throws(faulty("= 7", "="), /Cannot read task "x"/);
});
