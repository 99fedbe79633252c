import assert from "node:assert/strict";
import { parseFile } from "./parse_file.ts";
import { parseAll } from "./parse_pool.ts";

const encode = (text) => new TextEncoder().encode(text);

async function recordsOf(jobs, threads) {
  const records = [];
  await parseAll(jobs, (parsed) => records.push(...parsed), threads);
  return records.map(([{ path }, { head, body }]) => [path, head, body]).sort(([a], [b]) =>
    a < b ? -1 : 1
  );
}

Deno.test("several threads give each file once, with the record that one thread gives", async () => {
  const jobs = Array.from({ length: 60 }, (_, i) => ({
    path: `m${i}.py`,
    bytes: encode(`def f${i}(x):\n    return g(x.y, ${i})\n`.repeat(60)),
  }));
  const alone = await recordsOf(jobs, 1);
  assert.equal(alone.length, jobs.length);
  assert.deepEqual(await recordsOf(jobs, 3), alone);
});

Deno.test("a collector's crash is one skipped file, with its cause", () => {
  const skipOf = (collect) => parseFile(collect, "a.py", encode("x")).faults.skip;
  const recurse = () => [recurse()];
  assert.equal(skipOf(recurse), "nested too deeply");
  assert.match(skipOf(() => null.facts), /^the parser failed: TypeError/);
});
