import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mutated, runs } from "../../property_testing.ts";
import { matches, parseSelectors } from "./selectors.ts";

const SELECTOR = `button[save]:not([plain]), input[type="date"], app-card, .drop`;

Deno.test("an element must fit all of one alternative", () => {
  const fits = (element, attributes) =>
    parseSelectors(SELECTOR).some((it) =>
      matches(it, element, new Map(Object.entries(attributes)))
    );
  assert.ok(fits("button", { save: "" }) && fits("input", { type: "date" }));
  assert.ok(fits("app-card", {}) && fits("p", { class: "wide drop" }));
  assert.ok(!fits("a", { save: "" }) && !fits("button", { save: "", plain: "" }));
  assert.ok(!fits("input", { type: "text" }) && !fits("p", { class: "dropped" }));
});

Deno.test("in any damaged selector, each name stands where it is said to", () => {
  fc.assert(
    fc.property(mutated(SELECTOR, [":not(", ")", "[", "]", ",", "=", '"', "é"]), (text) => {
      for (const { element, attributes } of parseSelectors(text)) {
        const parts = [
          ...element ? [element] : [],
          ...attributes.filter((it) => it.name !== "class"),
        ];
        for (const { name, offset } of parts) assert.ok(text.startsWith(name, offset));
      }
    }),
    runs(200),
  );
});
