import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compare } from "../../../change/compare.ts";
import { mutated, runs } from "../../../property_testing.ts";
import { resolutionCases, textsOf } from "../../../resolution_testing.ts";
import { memorySnapshot } from "../../../snapshot/memory.ts";
import { memoryIndex } from "../../../store/memory_index.ts";
import { loadCollector } from "../../collector.ts";
import { formatOf } from "../../languages.ts";

const DOCUMENTS = [...resolutionCases(), ...resolutionCases("frameworks")]
  .filter(({ name }) => /^(?:typescript_components|vue|svelte)\.md$/.test(name))
  .flatMap(({ files }) => Object.entries(textsOf(files)))
  .filter(([path, text]) => formatOf(path) && text.length > 200);

const STRAYS = [..."<>{}()\"'`/@#:|=;", "{{", "}}", "</", "<!--", "<a ", "{#if a}", "@if (", "---"];

const changeOf = async (path, before, after) =>
  (await compare(memorySnapshot({ [path]: before }), memorySnapshot({ [path]: after }))).files[0];

for (const ending of [".vue", ".svelte", ".astro", ".html"]) {
  const damaged = fc.constantFrom(...DOCUMENTS.filter(([path]) => path.endsWith(ending)))
    .chain(([path, text]) => fc.tuple(fc.constant(path), fc.constant(text), mutated(text, STRAYS)));

  Deno.test(`a damaged ${ending} file gives facts that lie within its text`, async () => {
    const collect = await loadCollector([`a${ending}`]);
    fc.assert(
      fc.property(damaged, ([path, , text]) => {
        const { exprs, definitions } = collect(path, text);
        for (const { at = 0 } of [...exprs, ...definitions]) {
          assert.ok(0 <= at && at <= text.length);
        }
        definitions.forEach(({ parent }, id) => assert.ok(parent < id));
      }),
      runs(150),
    );
  });

  Deno.test(`no word of a ${ending} file changes unseen`, async () => {
    await fc.assert(
      fc.asyncProperty(damaged, fc.nat(), async ([path, , text], pick) => {
        const words = [...text.matchAll(/[a-z]{2,}/gi)];
        fc.pre(words.length > 0);
        const { index } = words[pick % words.length];
        const file = await changeOf(path, text, `${text.slice(0, index)}q${text.slice(index)}`);
        assert.ok(!file.formatOnly || file.commentsChanged);
      }),
      runs(30),
    );
  });

  Deno.test(`a ${ending} file of any odd text is read in bounded depth`, async () => {
    const collect = await loadCollector([`a${ending}`]);
    for (const part of ["<div>", "{a(<b>", "{#if a}", "@if (a) {", "<a b='", "{`${"]) {
      const text = `<template>${part.repeat(3000)}</template>`;
      assert.equal(collect(`a${ending}`, text).language, "typescript");
    }
  });
}

const CARD = `<script setup lang="ts">
import { follow } from "./api";
function pick() { follow("é"); }
</script>
<template>
  <a href="https://example.com/a" @click="pick">two words</a>
</template>
<style>a { color: red }</style>
`;

Deno.test("a change is told apart as a function's, the template's, or formatting", async () => {
  const unitsAfter = async (from, to) =>
    (await changeOf("Card.vue", CARD, CARD.replace(from, to))).units.map(({ after }) => after.name);
  assert.deepEqual(await unitsAfter(`"é"`, `"e"`), ["pick"]);
  assert.deepEqual(await unitsAfter("com/a", "com/b"), ["Card"]);
  assert.deepEqual(await unitsAfter("two words", "two  words"), ["Card"]);
  assert.deepEqual(await unitsAfter("red", "blue"), [""]);
  assert.deepEqual(await unitsAfter(`{ follow("é"); }`, `{\n  follow('é')\n}`), []);
});

Deno.test("a component is read as people save it", async () => {
  const utf16 = new Uint8Array(Uint16Array.from(`\uFEFF${CARD}`, (c) => c.charCodeAt(0)).buffer);
  const latin1 = Uint8Array.from(CARD, (c) => c.charCodeAt(0));
  const callsIn = async (content) => {
    const { exprs, errors } = (await memoryIndex(memorySnapshot({ "Card.vue": content })))
      .facts("Card.vue");
    assert.deepEqual(errors, []);
    return exprs.flatMap(({ kind, callee, line }) =>
      kind === "call" ? [[exprs[callee].name, line]] : []
    );
  };
  for (const saved of [CARD, `\uFEFF${CARD}`, CARD.replaceAll("\n", "\r\n"), utf16, latin1]) {
    assert.deepEqual(await callsIn(saved), [["follow", 3], ["pick", 6]]);
  }
});

Deno.test("a template in another language is reported as not parsed", async () => {
  const collect = await loadCollector(["a.vue"]);
  const { errors } = collect("a.vue", `<template lang="pug">\na(@click="pick")\n</template>`);
  assert.deepEqual(errors, [{ line: 1, endLine: 2 }]);
});
