/**
 * Runs the Markdown cases in `fixtures/frameworks/`, whose README describes the markers.
 * @module
 */

import assert from "node:assert/strict";
import { edgesOf } from "./graph/edges.ts";
import { Graph } from "./graph/graph.ts";
import { resolutionCases, textsOf } from "./resolution_testing.ts";
import { memorySnapshot } from "./snapshot/memory.ts";
import { memoryIndex } from "./store/memory_index.ts";

const MARKER = /\s*(?:\{#|#|\/\/|<!--)\s*(links|refers|calls):(.*?)\s*(?:#\}|-->)?$/;

for (const { name, title, files } of resolutionCases("frameworks")) {
  Deno.test(`${name}: ${title}`, async () => {
    const bare = files.map((file) => ({
      ...file,
      lines: file.lines.map((line) => line.replace(MARKER, "")),
    }));
    const index = await memoryIndex(memorySnapshot(textsOf(bare)));
    const [graph, fresh] = [new Graph(index), new Graph(index)];
    assert.ok(files.some(({ lines }) => lines.some((it) => MARKER.test(it))), "it has no markers");
    const failures = files.flatMap(({ path, start, lines }) => {
      const references = graph.referencesIn(path);
      const edges = graph.sitesIn(path).flatMap(edgesOf);
      return lines.flatMap((text, offset) => {
        const [, kind = "links", marked = "none"] = MARKER.exec(text) ?? [];
        const found = kind !== "calls"
          ? references.filter(({ link }) => link || kind === "refers")
          : edges.map(({ site, callee }) => ({ line: site.line, target: callee }));
        const targets = found.filter(({ line }) => line === offset + 1).map(({ target }) => target);
        const [wanted, actual] = [listOf(marked.split(",")), listOf(targets.map(({ id }) => id))];
        const lost = targets.filter((target) => !isListed(fresh, target, path, offset + 1));
        return [
          ...wanted === actual ? [] : [`${kind}: expected ${wanted}, got ${actual}`],
          ...lost.map(({ id }) => `the uses of ${id} lack it`),
        ].map((failure) => `${name}:${start + offset + 1}: ${text.trim()}\n    ${failure}`);
      });
    });
    if (failures.length > 0) assert.fail(failures.join("\n"));
  });
}

/** Whether asking a fresh graph about the target finds the line too. */
function isListed(fresh, target, path, line) {
  const { definitions } = fresh.program.file(target.path);
  const same = definitions.map(({ id }) => fresh.symbolAt(target.path, id))
    .find(({ id }) => id === target.id);
  const { calls, references } = fresh.usesOf(same);
  return [...calls.map(({ site }) => site), ...references]
    .some((use) => use.path === path && use.line === line);
}

function listOf(items) {
  return [...new Set(items.map((it) => it.trim()))].sort().join(", ") || "none";
}

Deno.test("a feature file, a macro and a directive's template are read as people save them", async () => {
  const source = {
    "test_jar.py":
      `import flask\nfrom pytest_bdd import given, scenarios\nscenarios("jar.feature")\n@given("a café")\ndef jar(): ...\n`,
    "tip.ts":
      `import { Directive } from "@angular/core";\n@Directive({ selector: "[appTip]" })\nexport class Tip {}\n`,
  };
  const texts = {
    "jar.feature": "Feature: é\n  Given a café\n",
    "a.component.html": "é\n<p appTip></p>\n",
    "templates/a.html": "é{% macro row() %}{% endmacro %}\n{{ row() }}\n",
  };
  const ways = [
    (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    (text) => new Uint8Array(Uint16Array.from(`\uFEFF${text}`, (c) => c.charCodeAt(0)).buffer),
    (text) => Uint8Array.from(text, (c) => c.charCodeAt(0)),
  ];
  for (const [way, save] of ways.entries()) {
    const saved = Object.fromEntries(
      Object.entries(texts).map(([path, text]) => [path, save(text)]),
    );
    const graph = new Graph(await memoryIndex(memorySnapshot({ ...source, ...saved })));
    const places = ["jar", "Tip", "row"].flatMap((name) => {
      const { calls, references } = graph.usesOf(graph.symbolsNamed(name)[0]);
      return [...calls.map(({ site }) => site), ...references].filter(({ path }) => path in texts);
    });
    const wanted = Object.keys(texts).map((path) => `${path}:2`);
    assert.deepEqual(places.map(({ path, line }) => `${path}:${line}`), wanted, `way ${way}`);
  }
});
