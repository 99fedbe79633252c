import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runs } from "../property_testing.ts";
import { pack, unpack } from "./codec.ts";
import { fileShape } from "./fact_shapes.ts";
import { KeyTable } from "./key_table.ts";
import { Recent } from "./recent.ts";
import { FileRecord } from "./record.ts";

const KINDS = [
  ..."name member index call import string element operator constant container".split(" "),
  ..."definition parameter self super either both await typed typeof lookup opaque".split(" "),
];

/** A channel that invents each value, so the table of shapes itself generates facts. */
function inventor(generate) {
  const blank = { kind: "?" };
  const integer = () => generate(fc.integer, { min: -1, max: 2 ** 24 });
  const io = {
    integer,
    line: integer,
    offset: integer,
    expr: integer,
    flag: () => generate(fc.boolean),
    text: (given) => given === "?" ? generate(fc.constantFrom, ...KINDS) : generate(anyText),
    list: (_, shape) => Array.from({ length: generate(fc.nat, 3) }, () => shape(io, blank)),
  };
  return io;
}

const anyText = () =>
  fc.string({ unit: fc.constantFrom("a", "é", "😀", "\ud83d", "\0", '"', "\n") });

Deno.test("any facts come back as they went in", async () => {
  await fc.assert(
    fc.property(fc.gen(), (generate) => {
      const facts = fileShape(inventor(generate), {});
      assert.deepEqual(unpack(fileShape, pack(fileShape, facts)), facts);
    }),
    runs(300),
  );
});

Deno.test("keys find their files, before and after the table is inverted", () => {
  const files = Array.from({ length: 40 }, (_, i) => `file ${i + 1}`);
  const keys = Array.from({ length: 3000 }, (_, i) => i + 1);
  const summary = { skip: "", symbols: 0, errorLines: [], imports: [] };
  const records = files.map((_, i) =>
    FileRecord.of(summary, keys.filter((key) => key % (i + 1) === 0).map(String))
  );
  const table = new KeyTable(files, records);
  for (const key of keys) {
    assert.deepEqual(table.filesWith(String(key)), files.filter((_, i) => key % (i + 1) === 0));
  }
  assert.deepEqual(table.filesWith("absent"), []);
});

Deno.test("a bounded map forgets what was used longest ago", () => {
  const recent = new Recent(10);
  recent.set("a", 1, 4);
  recent.set("b", 2, 4);
  recent.get("a");
  recent.set("c", 3, 4);
  assert.deepEqual(["a", "b", "c"].map((key) => recent.get(key)), [1, undefined, 3]);
});
