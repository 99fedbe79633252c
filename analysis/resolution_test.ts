/**
 * Runs the Markdown cases in `fixtures/resolution/`, whose README describes the markers.
 * @module
 */

import assert from "node:assert/strict";
import { edgesOf } from "./graph/edges.ts";
import { Graph } from "./graph/graph.ts";
import { EFFORTS, QUICK } from "./resolve/effort.ts";
import { REASONS } from "./resolve/reasons.ts";
import { memorySnapshot } from "./snapshot/memory.ts";
import { memoryIndex } from "./store/memory_index.ts";
import { resolutionCases, textsOf } from "./resolution_testing.ts";

const MARKER = /(?:#|\/\/|\/\*|<!--)\s*((?:calls|unresolved|refers):.*?)\s*(?:\*\/\s*\}?|-->)?$/;

for (const { name, title, files } of resolutionCases()) {
  Deno.test(`${name}: ${title}`, () => runCase(name, files));
}

async function runCase(name, files) {
  for (const { path, start } of files) assert.ok(path, `${name}:${start}: the fence has no path=`);
  const index = await memoryIndex(memorySnapshot(textsOf(files)));
  const crashes = index.report.skipped.filter(({ reason }) => reason.includes("parser failed"));
  assert.deepEqual(crashes, []);
  const sources = files.filter(({ path }) => index.files.includes(path));
  assert.ok(sources.some(({ lines }) => lines.some((it) => MARKER.test(it))), "it has no markers");
  const standard = new Graph(index);
  for (const effort of EFFORTS) {
    const graph = standard.withEffort(effort);
    const check = effort === QUICK
      ? (path, line) => checkNothingIsHidden(graph, standard, path, line)
      : (path, line, text) => checkLine(graph, path, line, text);
    const failures = sources.flatMap(({ path, start, lines }) =>
      lines.flatMap((text, offset) =>
        check(path, offset + 1, text).map((failure) =>
          `${name}:${start + offset + 1}: ${text.replace(MARKER, "").trim()}\n${failure}`
        )
      )
    );
    const fresh = new Graph(index, effort);
    failures.push(...checkInversion(graph, fresh).map((it) => `${name}: ${it}`));
    if (failures.length > 0) assert.fail(`at ${effort.name} effort\n${failures.join("\n")}`);
  }
}

/** An effort that follows no arguments may lose an edge, but only a possible one, and must say so. */
function checkNothingIsHidden(quick, standard, path, line) {
  const sitesOf = (graph) => graph.sitesIn(path).filter((site) => site.line === line);
  const callees = sitesOf(quick).flatMap(({ edges }) => edges.map(({ callee }) => callee));
  return sitesOf(standard).flatMap(edgesOf)
    .filter(({ callee }) => !callees.includes(callee))
    .filter(({ callee, certainty }) =>
      certainty === "exact" || quick.usesOf(callee).cuts.length === 0
    )
    .map(({ callee, certainty }) => `    the ${certainty} edge to ${callee.id} is lost in silence`);
}

function checkLine(graph, path, line, text) {
  const expected = markersIn(text);
  const sites = graph.sitesIn(path).filter((site) => site.line === line);
  const failures = [];
  const compare = (kind, wanted, actual, shown = actual) => {
    if (listOf(wanted) === listOf(actual)) return;
    failures.push(`    ${kind}: expected ${listOf(wanted)}, got ${listOf(shown)}`);
  };

  const edges = sites.flatMap(edgesOf);
  const signed = edges.map(({ callee, certainty }) =>
    callee.id + (certainty === "exact" ? "!" : "?")
  );
  const wanted = expected.calls ?? [];
  // A target without a sign is met by an edge of either certainty.
  compare("calls", wanted, signed.map((it) => wanted.includes(it) ? it : it.slice(0, -1)), signed);

  for (const reason of expected.unresolved ?? []) {
    if (!Object.hasOwn(REASONS, reason)) failures.push(`    "${reason}" is not a reason`);
  }
  compare("unresolved", expected.unresolved ?? [], sites.flatMap(({ doubt }) => doubt ?? []));

  if (expected.refers) {
    const references = graph.referencesIn(path).filter((reference) => reference.line === line);
    compare("refers", expected.refers, references.map(({ target }) => target.id));
  }
  return failures;
}

function markersIn(text) {
  const markers = MARKER.exec(text)?.[1].split(";") ?? [];
  const expected = {};
  for (const marker of markers) {
    const [, kind, values] = /^\s*(calls|unresolved|refers):(.*)$/.exec(marker) ??
      assert.fail(`"${marker}" is not a marker`);
    const items = values.split(",").map((it) => it.trim()).filter((it) => it !== "none");
    expected[kind] = [...expected[kind] ?? [], ...items];
  }
  return expected;
}

/** Asking a fresh graph for each symbol's callers must give the edges that its sites have. */
function checkInversion(graph, fresh) {
  const { files } = graph.index;
  const describe = ({ site, callee, certainty }) =>
    `${site.path}:${site.line} -> ${callee.id} (${certainty})`;
  const forward = files.flatMap((path) => graph.sitesIn(path)).flatMap(edgesOf);
  // A class's callers include its constructor's, which are counted there.
  const backward = files.flatMap((path) => fresh.symbolsIn(path))
    .flatMap((symbol) => fresh.usesOf(symbol).calls.filter(({ callee }) => callee === symbol));
  const [sites, callers] = [forward, backward].map((edges) => new Set(edges.map(describe)));
  return [
    ...[...sites.difference(callers)].map((edge) => `edgesTo lacks ${edge}`),
    ...[...callers.difference(sites)].map((edge) => `only edgesTo has ${edge}`),
  ];
}

function listOf(items) {
  return [...new Set(items)].sort().join(", ") || "none";
}
