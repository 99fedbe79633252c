import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mutated, runs } from "../../property_testing.ts";
import { literalsOf, stepsIn } from "./gherkin.ts";

const FEATURE = `Feature: Jar
  And so this is prose.
  Scenario: Saving
    Given a jar
    And a note:
      """
      When it rains
      """
    # When nothing happens
    When I add 2 coins
    * I wait
`;

const read = (text) => stepsIn(text).map(({ type, text }) => `${type} ${text}`);

Deno.test("prose, comments and doc strings hold no steps, whatever ends the lines", () => {
  for (const end of ["\n", "\r\n", "\r", " \t\n"]) {
    assert.deepEqual(read(FEATURE.replaceAll("\n", end)), [
      "given a jar",
      "given a note:",
      "when I add 2 coins",
      "when I wait",
    ]);
  }
});

Deno.test("a pattern is cut at its arguments", () => {
  const texts = (...given) => literalsOf(...given).map(({ text }) => text);
  assert.deepEqual(texts("I add {n:d} coins", "parse"), ["I add ", " coins"]);
  assert.deepEqual(texts(String.raw`I add (?P<n>\d+) coins?`, "re"), ["I add ", " coin", ""]);
  assert.deepEqual(texts("yes|no", "re"), []);
});

Deno.test("in any damaged text, each step and literal stands where it is said to", () => {
  fc.assert(
    fc.property(mutated(FEATURE, ['"""', "Given ", "\r", "(", "[", "{", "\\", "é"]), (text) => {
      for (const step of stepsIn(text)) assert.ok(text.startsWith(step.text, step.at));
      for (const it of literalsOf(text, "re")) assert.ok(text.startsWith(it.text, it.offset));
    }),
    runs(200),
  );
});
