import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Graph } from "../graph/graph.ts";
import { runs } from "../property_testing.ts";
import { Repository } from "../repository.ts";
import { TestFolder } from "../snapshot/testing.ts";
import { workTree } from "../snapshot/work_tree.ts";
import { memoryIndex } from "../store/memory_index.ts";

const alias = (to) => `export default { resolve: { alias: { "~lib": "./${to}" } } };\n`;
const paths = (to) => JSON.stringify({ compilerOptions: { paths: { "@lib": [`./${to}`] } } });

/** What each file may hold. Most say where another file's import leads. */
const STATES = {
  "web/one.ts": ["export const x = 1;\n", 'export * from "./two";\n'],
  "web/two.ts": ["export const x = 2;\n", null],
  "web/main.ts": ['import "~lib";\nimport "@lib";\n', 'import "./two";\n'],
  "web/vite.config.ts": [alias("one.ts"), alias("two.ts")],
  "web/tsconfig.json": [paths("two.ts"), paths("one.ts")],
  "tests/conftest.py": ["", 'import sys\nsys.path.insert(0, "tools/inner")\n'],
  "tests/test_a.py": ["import helper\n", "from shop import tax\n"],
  "tools/inner/helper.py": [""],
  "other/inner2/helper.py": [""],
  "shop/__init__.py": [""],
  "shop/tax.py": ["", "import sibling\n", 'import sibling\nif __name__ == "__main__": ...\n'],
  "shop/sibling.py": [""],
  // So many that the edges are written to the cache.
  ...Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`shop/m${n}.py`, ["import shop\n"]])),
};

const importersIn = (graph) => graph.index.files.map((path) => [path, graph.importersOf(path)]);

Deno.test("after any edits, the stored imports are those that a new index finds", async () => {
  const edits = Object.entries(STATES).filter(([, states]) => states.length > 1)
    .flatMap(([path, states]) => states.map((state) => [path, state]));
  const first = Object.fromEntries(Object.entries(STATES).map(([path, [state]]) => [path, state]));
  const check = async (steps) => {
    using folder = new TestFolder(first);
    const open = () => new Repository(folder.root, { cacheDir: folder.cache, build: "1" });
    const resident = open();
    for (const [path, state] of [edits[0], ...steps]) {
      folder.write({ [path]: "" });
      folder.write({ [path]: state });
      const expected = importersIn(new Graph(await memoryIndex(workTree(folder.root))));
      assert.deepEqual(importersIn(await open().graph()), expected, path);
      assert.deepEqual(importersIn(await resident.graph()), expected, path);
    }
  };
  for (const edit of edits) await check([edit]);
  const steps = fc.array(fc.constantFrom(...edits), { maxLength: 6 });
  await fc.assert(fc.asyncProperty(steps, check), runs(8));
});
