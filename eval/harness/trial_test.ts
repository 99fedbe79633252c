import assert from "node:assert/strict";
import { loadTasks } from "../task.ts";
import { BOUNDED } from "../testing.ts";
import { promptOf } from "./trial.ts";

Deno.test("no prompt mentions ripple, and a boundary is stated", () => {
  for (const task of loadTasks()) assert.doesNotMatch(promptOf(task), /ripple/i);
  assert.match(promptOf(BOUNDED), /approval to change ledger\/taxes\.py, and no other file/);
});
