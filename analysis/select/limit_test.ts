import assert from "node:assert/strict";
import { Graph } from "../graph/graph.ts";
import { findSymbol } from "../query/find_symbol.ts";
import { impact } from "../query/impact.ts";
import { MAX_SELECTION_BYTES } from "../snapshot/limits.ts";
import { memorySnapshot } from "../snapshot/memory.ts";
import { memoryIndex } from "../store/memory_index.ts";
import { testsForSymbols } from "./select.ts";

Deno.test("too much source is refused for selection, and impact still answers", async () => {
  const snapshot = memorySnapshot({
    "lib.py": "def run(): ...",
    "test_lib.py": "from lib import run\ndef test_run():\n    run()",
  });
  const graph = new Graph(await memoryIndex(snapshot));
  const listing = snapshot.list();
  snapshot.list = () => Object.assign(Object.create(listing), { size: () => MAX_SELECTION_BYTES });
  assert.throws(() => testsForSymbols(graph, [findSymbol(graph, "run")]), { code: "too_large" });
  const answer = impact(graph, { symbol: "run", thorough: true });
  assert.deepEqual(answer.tests, ["test_lib.py::test_run"]);
  assert.ok(answer.tests_note);
});
