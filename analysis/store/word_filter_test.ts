import assert from "node:assert/strict";
import { filterOf, probeFor } from "./word_filter.ts";

Deno.test("a filter holds every whole word, also in a lookup or after an escape", () => {
  const filter = filterOf(String.raw`a.get_user__id <my-card> "x\nhit" C:\new_dir 用rate率 _x9 é`);
  for (const word of ["get_user", "id", "my-card", "hit", "new_dir", "rate", "_x9", "é"]) {
    assert.ok(probeFor(word)(filter), word);
  }
});

Deno.test("a filter rules out most other words, though it holds their parts", () => {
  const numbers = Array.from({ length: 3000 }, (_, at) => at);
  const filter = filterOf(numbers.map((at) => `get_a${at} b${at}`).join("\n"));
  assert.ok(numbers.every((at) => probeFor(`get_a${at}`)(filter)));
  assert.ok(numbers.filter((at) => probeFor(`get_b${at}`)(filter)).length < 150);
});

Deno.test("a table of numbers has a small filter, which still holds a name that ends in one", () => {
  const rows = Array.from({ length: 50_000 }, (_, at) => `${at},2024-${at * 7}`);
  const filter = filterOf(`utf_8,_1_2\n${rows.join("\n")}`);
  assert.ok(filter.length <= 8, `${filter.length} bytes`);
  assert.ok(probeFor("utf_8")(filter) && probeFor("_1_2")(filter));
});
