import assert from "node:assert/strict";
import { callers } from "./mod.ts";
import { graphOf } from "./testing.ts";

const mentioned = (graph, symbol) =>
  callers(graph, { symbol }).mentions.map(({ file, line }) => `${file}:${line}`);

Deno.test("a read through a structural type is a mention of what fits that type", async () => {
  const graph = await graphOf({
    "a.ts": `class Base { id = 1; }
export class Box extends Base { width = 1; }
export const state = { token: "" };
`,
    "b.ts": `interface Sized { id: number; width: number; depth?: number }
interface Road { width: number; lanes: number }
export const literal = (it: { width: number }) => it.width;
export const named = (it: Sized) => it.width;
export const unfit = (it: Road) => it.width;
export const select = ({ token }: { token: string }) => 1;
`,
    "c.py": `from typing import Protocol
class Crate:
    depth: int
class Deep(Protocol):
    depth: int
class Well:
    depth: int
def fit(it: Deep): return it.depth
def unfit(it: Well): return it.depth
`,
  });
  assert.deepEqual(mentioned(graph, "Box.width"), ["b.ts:3", "b.ts:4"]);
  assert.deepEqual(mentioned(graph, "Road.width"), ["b.ts:3"]);
  assert.deepEqual(mentioned(graph, "state.token"), ["b.ts:6"]);
  assert.deepEqual(mentioned(graph, "Crate.depth").filter((it) => it.startsWith("c.")), ["c.py:8"]);
});

Deno.test("a field is not called unused where its object is handed on whole", async () => {
  const graph = await graphOf({
    "a.ts": `class Sent { secret = 1; static spare = 2; idle() {} }
class Kept { unread = 1; read = 2; }
export function send() { const it = new Sent(); return JSON.stringify(it); }
export function keep() { const it = new Kept(); return it.read; }
`,
    "b.py": `import dataclasses
@dataclasses.dataclass
class Row:
    first: int
    LIMIT = 3
class Wide(Row): ...
def dump(): return dataclasses.asdict(Wide(1))
`,
  });
  for (const [symbol, place] of [["Sent.secret", "a.ts:3"], ["Row.first", "b.py:7"]]) {
    const { complete, warnings } = callers(graph, { symbol });
    assert.equal(complete, false);
    assert.ok(warnings[0].includes(`${place} makes and hands on whole`), warnings[0]);
  }
  for (const symbol of ["Sent.spare", "Sent.idle", "Kept.unread", "Row.LIMIT"]) {
    assert.equal(callers(graph, { symbol }).complete, true, symbol);
  }
});

Deno.test("a keyword of a library's function may name a setting", async () => {
  const graph = await graphOf({
    "site/settings.py": "REFRESH = 60\n",
    "site/use.py": `from django.test import override_settings
def own(REFRESH): ...
own(REFRESH=1)
override_settings(REFRESH=1)
`,
  });
  assert.deepEqual(mentioned(graph, "site/settings.py::REFRESH"), ["site/use.py:4"]);
});

Deno.test("a path that only passes through a folder does not load its index", async () => {
  const ask = async (output) => {
    const files = { "src/index.ts": "export function idle() {}\n", "db/a.yml": `out: ${output}\n` };
    return callers(await graphOf(files), { symbol: "idle" }).complete;
  };
  assert.equal(await ask("../src/generated"), true);
  assert.equal(await ask("../src/index.ts"), false);
});
