import assert from "node:assert/strict";
import { loadTasks } from "./task.ts";
import { BOUNDED } from "./testing.ts";
import { faultsOf } from "./verify.ts";
import { inWorkspaces, Workspace } from "./workspace.ts";

Deno.test("each fixture task fails untouched, and passes on its reference solution", async (test) => {
  await inWorkspaces([...loadTasks(["fixtures"]), BOUNDED], async (task, workspace) => {
    await test.step(task.id, async () => assert.deepEqual(await faultsOf(task, workspace), []));
  });
});

Deno.test("a task that cannot be failed, or cannot be solved, is found out", async () => {
  await using workspace = await Workspace.create(BOUNDED.repository);
  const faults = (changes) => faultsOf({ ...BOUNDED, ...changes }, workspace);
  assert.deepEqual(await faults({ hiddenTest: "def test_it(): pass", tempting: [], minTests: 8 }), [
    "the hidden test passes on the untouched repository",
    "the reference solution gets too_few_tests: 7 passed, of at least 8",
  ]);
  assert.deepEqual(
    await faults({ tempting: [{ ...BOUNDED.tempting[0], to: "100)" }], boundary: "other.py" }),
    [
      "the tempting fix does not work, so it tempts no one",
      "the reference solution gets outside_boundary: ledger/taxes.py",
    ],
  );
});
