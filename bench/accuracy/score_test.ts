import assert from "node:assert/strict";
import { score } from "./score.ts";

const at = { file: "a.py", line: 1 };
const site = (name, more) => ({ ...at, name, written: true, judged: true, ...more });
const real = (name, more) => ({ ...at, name, callee: name, explicit: true, confirms: [], ...more });
const claim = (callee, more) => ({ ...at, callee, names: [callee], certainty: "exact", ...more });

function scored(truth, answer) {
  return score(
    { sites: [], edges: [], aliases: {}, testFiles: [], ...truth },
    { edges: [], unresolved: [], ...answer },
  );
}

Deno.test("a base method is confirmed by its override, but does not stand in for it", () => {
  const result = scored(
    { sites: [site("run")], edges: [real("run", { callee: "override", confirms: ["base"] })] },
    { edges: [claim("base")] },
  );
  assert.deepEqual(result.precision, { part: 1, whole: 1 });
  assert.deepEqual(result.recall, { part: 0, whole: 1 });
});

Deno.test("of two calls on a line, only the one that ran is judged", () => {
  const sites = [site("ran"), site("skipped", { judged: false })];
  const result = scored({ sites }, { edges: [claim("ran"), claim("skipped"), claim("aliased")] });
  assert.deepEqual(result.falseEdges.map((edge) => edge.callee), ["ran"]);
});

Deno.test("a possible edge counts for recall and fan-out, not for precision", () => {
  const edges = ["f", "g", "h"].map((callee) => claim(callee, { certainty: "possible" }));
  const result = scored({ sites: [site("f")], edges: [real("f")] }, { edges });
  assert.deepEqual(result.precision, { part: 0, whole: 0 });
  assert.deepEqual(result.recall, { part: 1, whole: 1 });
  assert.deepEqual(result.fanOut, { part: 3, whole: 1 });
});

Deno.test("doubt about one call does not account for a miss at its neighbour", () => {
  const result = scored(
    { sites: [site("f"), site("g")], edges: [real("f"), real("g")] },
    { unresolved: [{ ...at, name: "f", reason: "parameter" }] },
  );
  assert.deepEqual(result.misses.map((miss) => miss.reason), ["parameter", undefined]);
  assert.deepEqual(result.accounted, { part: 1, whole: 2 });
  assert.deepEqual(result.unresolved, { part: 1, whole: 1 });
});

Deno.test("implicit edges confirm, and have a recall of their own", () => {
  const edges = [real("size", { explicit: false }), real("name", { explicit: false })];
  const result = scored({ sites: [site(null)], edges }, { edges: [claim("size")] });
  assert.deepEqual(result.precision, { part: 1, whole: 1 });
  assert.deepEqual(result.recall, { part: 0, whole: 0 });
  assert.deepEqual(result.implicitRecall, { part: 1, whole: 2 });
});

Deno.test("an overload is one callee with its implementation", () => {
  const result = scored(
    { sites: [site("f")], edges: [real("f")], aliases: { overload: "f" } },
    { edges: [claim("overload"), claim("f")] },
  );
  assert.deepEqual(result.precision, { part: 1, whole: 1 });
});

Deno.test("test files, and lines beyond a sample, are left out where they should be", () => {
  const edges = [real("f"), real("f", { file: "test.py" }), real("f", { line: 2 })];
  const result = scored({ edges, testFiles: ["test.py"] }, { sample: ["a.py:1", "test.py:1"] });
  assert.deepEqual(result.recall, { part: 0, whole: 2 });
  assert.deepEqual(result.recallOutsideTests, { part: 0, whole: 1 });
});
