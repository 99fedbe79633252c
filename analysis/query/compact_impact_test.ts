import assert from "node:assert/strict";
import { compactImpact } from "./compact_impact.ts";
import { impact } from "./impact.ts";
import { graphOf } from "./testing.ts";

const numbers = (count) => Array.from({ length: count }, (_, i) => i);

const shop = () =>
  graphOf({
    "src/shop/__init__.py": "",
    "src/shop/tax.py": "def rate(country): ...\ndef unused(): ...\n",
    ...Object.fromEntries(
      numbers(21).flatMap((i) => [
        [
          `src/shop/checkout_step_${i}.py`,
          "from shop.tax import rate\n" +
          `class Step:\n    def price(self, order):\n        return order.net * rate(order.country)\n` +
          `def run(order):\n    return Step().price(order)\n`,
        ],
        [
          `tests/test_step_${i}.py`,
          `from shop.checkout_step_${i} import run\ndef test_it():\n    run(None)\n`,
        ],
      ]),
    ),
    "notes.txt": "the rate is fixed\n",
  });

Deno.test("21 direct calls, each with its line, fit in 6 KB, and the rest is counted", async () => {
  const answer = compactImpact(impact(await shop(), { symbol: "rate" }), false);
  assert.ok(JSON.stringify(answer).length < 6000);
  assert.equal(Object.keys(answer.uses).length, 21);
  assert.deepEqual(answer.uses["src/shop/checkout_step_20.py"], [
    "1 import",
    "4 call in Step.price: return order.net * rate(order.country)",
  ]);
  assert.deepEqual(Object.values(answer.indirect_callers)[0], ["6 run, 2 hops"]);
  assert.equal(Object.keys(answer.indirect_callers).length + answer.omitted_callers, 21);
  assert.deepEqual(answer.mentions, [{ file: "notes.txt", line: 1, code: "the rate is fixed" }]);
  assert.deepEqual([answer.test_count, answer.tests, answer.truncated], [21, undefined, true]);
  assert.match(answer.first_test_files[0], /^tests\/test_step_\d+\.py$/);
  assert.match(answer.more, /limit/);
});

Deno.test("a page holds what the first answer left out", async () => {
  const whole = impact(await shop(), { symbol: "rate", limit: 100 });
  const answer = compactImpact(whole, true);
  assert.equal(Object.keys(answer.indirect_callers).length, 21);
  assert.deepEqual(answer.tests, whole.tests);
  assert.deepEqual([answer.truncated, answer.more], [undefined, undefined]);
});

Deno.test("it says whether an empty answer is complete", async () => {
  const graph = await graphOf({ "a.py": "def dead(): ...\ndef named(): ...\n", "b.txt": "named" });
  const of = (symbol) => compactImpact(impact(graph, { symbol }), false);
  assert.deepEqual([of("dead").complete, of("dead").uses], [true, {}]);
  assert.equal(of("named").complete, false);
});
