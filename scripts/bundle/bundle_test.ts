import assert from "node:assert/strict";
import ts from "typescript";
import { bundle } from "./bundle.ts";

/** Those that are cheap, and the database, which nearly every question needs. */
const AT_START = ["node:buffer", "node:path", "node:util", "node:sqlite"];

/** Node's modules that load with a chunk, before any `import()` has run. */
function builtinsOf(chunks, entry) {
  const reached = new Set([`./${entry}`]);
  for (const name of reached) {
    if (name.startsWith("node:")) continue;
    const source = ts.createSourceFile(name, chunks.get(name.slice(2)), ts.ScriptTarget.Latest);
    for (const { moduleSpecifier } of source.statements) {
      if (moduleSpecifier) reached.add(moduleSpecifier.text);
    }
  }
  return [...reached].filter((name) => name.startsWith("node:")).sort();
}

Deno.test("the bundle starts without the costly ones of Node's modules", async () => {
  const { chunks } = await bundle();
  const [commander] = [...chunks].find(([, code]) => code.includes("commander.missingArgument"));
  for (const entry of ["ripple.js", "worker.js", commander]) {
    assert.deepEqual(
      builtinsOf(chunks, entry).filter((name) => !AT_START.includes(name)),
      [],
      entry,
    );
  }
  const loaders = [...chunks].filter(([, code]) => code.includes('from"node:module"'));
  assert.deepEqual(loaders.map(([name]) => name), []);
});
