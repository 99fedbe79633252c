import assert from "node:assert/strict";
import { haltOn } from "../base/halt.ts";
import { Graph } from "./graph.ts";
import { memorySnapshot } from "../snapshot/memory.ts";
import { memoryIndex } from "../store/memory_index.ts";

Deno.test("the solver stops once its thread's flag is set", async () => {
  const index = await memoryIndex(memorySnapshot({ "a.py": "def f(): ...\nf()\n" }));
  const flag = new Int32Array([1]);
  haltOn(flag);
  try {
    assert.throws(() => new Graph(index).sitesIn("a.py"), { code: "cancelled" });
  } finally {
    flag[0] = 0;
  }
  assert.equal(new Graph(index).sitesIn("a.py").length, 1);
});
