import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mutated, runs } from "../../../property_testing.ts";
import { collectTemplate } from "./collect.ts";

const TEMPLATE = `{% extends "base.html" %}{% load words %}{# {{ hidden }} #}
{% for key, book in shelf.books.items %}{% with n=book.pages|add:"1" %}
{{ book.tags.0.name|default:other.name }}{% include "row.html" with row=book only %}
{% endwith %}{% empty %}{% url "shop:about" key as link %}{% endfor %}
{%- set total = sum([a.b, c["d"]], start=0) | round(2) -%}{% macro row(x, y=1) %}{{ x }}{% endmacro %}
{% from "forms.html" import field, row as line with context %}{% call(a) line(b, c=[1, 2]) %}{% endcall %}
{% raw %}{{ hidden }}{% endraw %}<style>a{#b{}}</style>
`;

const spelled = (text) =>
  collectTemplate("a.html", text).exprs.flatMap(({ kind, name, text, at }) =>
    kind === "name" || kind === "member" || kind === "string" ? { word: name ?? text, at } : []
  );

Deno.test("comments and verbatim text hold no names", () => {
  const words = spelled(TEMPLATE).map(({ word }) => word);
  assert.ok(!words.includes("hidden"));
  for (const word of ["base.html", "words", "pages", "shop:about", "round"]) {
    assert.ok(words.includes(word), word);
  }
});

Deno.test("a name is free unless a tag around it binds it", () => {
  const { exprs } = collectTemplate("a.html", "{% for a in b %}{{ a }}{{ c }}{% endfor %}{{ a }}");
  const free = exprs.filter(({ kind, variable }) => kind === "name" && variable < 0);
  assert.deepEqual(free.map(({ name }) => name), ["b", "c", "a"]);
});

Deno.test("line ends change no word", () => {
  const wordsOf = (text) => spelled(text).map(({ word }) => word);
  assert.deepEqual(wordsOf(TEMPLATE.replaceAll("\n", "\r\n")), wordsOf(TEMPLATE));
});

Deno.test("endless nesting is reported, and openers without an end are text", () => {
  assert.ok(collectTemplate("a.html", "{% for a in b %}".repeat(2000)).errors.length > 0);
  assert.ok(collectTemplate("a.html", `{{ ${"(".repeat(3000)} }}`).errors.length > 0);
  assert.deepEqual(spelled("{{ a ".repeat(5000)), []);
});

Deno.test("in any damaged template, each word stands where its facts say", () => {
  const strays = ["{{", "}}", "{%", "%}", "{#", "|", ":", ".", "(", "[", '"', "=", " as ", "é"];
  fc.assert(
    fc.property(mutated(TEMPLATE, strays), (text) => {
      for (const { word, at } of spelled(text)) assert.equal(text.substr(at, word.length), word);
      for (const { name, at, start, end } of collectTemplate("a.html", text).definitions) {
        assert.ok(text.startsWith(name, at) && start <= at && at <= end && end <= text.length);
      }
    }),
    runs(300),
  );
});
