import assert from "node:assert/strict";
import { graphOf } from "../breaks/testing.ts";
import { memorySnapshot } from "../snapshot/memory.ts";

Deno.test("the calls of a method with many overrides share their edges, and each finds its own", async () => {
  const heirs = Array.from({ length: 20 }, (_, at) => `class C${at}(B):\n    def run(self): ...\n`);
  const graph = await graphOf(memorySnapshot({
    "m.py": `def one(b: "B"): b.run()
def two(b: "B"): b.run()
def kept(b: "B"): return b.run
def own(c: "C3"): c.run()
class B:
    def run(self): ...
${heirs.join("")}`,
  }));
  const [one, two] = graph.sitesIn("m.py").filter(({ name }) => name === "run");
  assert.equal(one.edges, two.edges);
  assert.equal(one.edges.length, 21);
  const usesOf = (cls: string) =>
    graph.usesOf(graph.symbolsNamed("run").find(({ parent }) => parent!.name === cls)!);
  const callsOf = (cls: string) =>
    usesOf(cls).calls.map(({ site, certainty }) => `${site.within.name} ${certainty}`);
  assert.deepEqual(callsOf("B"), ["one exact", "two exact"]);
  assert.deepEqual(callsOf("C3"), ["one possible", "two possible", "own exact"]);
  assert.deepEqual(usesOf("C7").references.map(({ within }) => within.name), ["kept"]);
});
