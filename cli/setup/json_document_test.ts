import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { JsonDocument } from "./json_document.ts";

const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " // note, }\n", "/* , */", "\n\n  ");
const document = fc.tuple(fc.array(fc.tuple(gap, gap), { minLength: 1 }), fc.boolean(), gap)
  .map(([members, hasTrailingComma, last]) => {
    const text = members.map(([before, after], at) => `${before}"k${at}": [${at}]${after}`);
    return `{${text.join(",")}${hasTrailingComma ? "," : ""}${last}}`;
  });

Deno.test("adding then removing restores the text; removing any key keeps the rest", async () => {
  await fc.assert(
    fc.property(document, (text) => {
      const edited = new JsonDocument("x", text);
      edited.append(["a", "b"], { c: 1 });
      assert.deepEqual(edited.get([]), { ...parse(text), a: { b: [{ c: 1 }] } });
      edited.remove(["a", "b", 0]);
      assert.equal(edited.text, text);
      edited.remove(["k0"]);
      const { k0: _, ...rest } = parse(text);
      assert.deepEqual(edited.get([]), rest);
      assert.equal(edited.text.split("note").length, text.split("note").length);
    }),
    { seed: 1, numRuns: 300 },
  );
});
