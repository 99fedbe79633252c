import assert from "node:assert/strict";
import { callers } from "../query/callers.ts";
import { graphOf } from "../query/testing.ts";

Deno.test("a search that nears the heap's limit ends with an error that says what to do", async () => {
  const files = { "a.py": `def f(): ...\n${"x.f()\n".repeat(5000)}` };
  const [roomy, tight] = [await graphOf(files), await graphOf(files)];
  assert.deepEqual(callers(roomy, { symbol: "f" }).callers, []);
  const { memoryUsage } = Deno;
  Deno.memoryUsage = () => ({ ...memoryUsage(), heapUsed: 1e12 });
  try {
    const refusal = { code: "too_large", message: /MB of memory; ask with a smaller depth/ };
    assert.throws(() => callers(tight, { symbol: "f" }), refusal);
  } finally {
    Deno.memoryUsage = memoryUsage;
  }
});
