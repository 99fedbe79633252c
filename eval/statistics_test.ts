import assert from "node:assert/strict";
import { bootstrap, difference, median, rate, widened } from "./statistics.ts";

const rounded = ({ value, low, high }) => [value, low, high].map((one) => Number(one.toFixed(4)));

Deno.test("rates and their differences have Wilson's and Newcombe's intervals", () => {
  assert.deepEqual(rounded(rate(81, 263)), [0.308, 0.2553, 0.3662]);
  assert.deepEqual(rounded(rate(30, 30)), [1, 0.8865, 1]);
  assert.deepEqual(rounded(difference(rate(56, 70), rate(48, 80))), [0.2, 0.0524, 0.3339]);
});

Deno.test("the bootstrap draws whole groups, so repeats of a task add no false certainty", () => {
  const tasks = [1, 2, 3, 10].map((value) => Array(50).fill(value));
  assert.deepEqual(bootstrap(tasks, median), { value: 2.5, low: 1, high: 10 });
  const alone = bootstrap([[1, 2, 3]], median);
  assert.deepEqual(alone, { value: 2, low: NaN, high: NaN });
  assert.deepEqual(widened(rate(1, 2), alone), rate(1, 2));
  assert.equal(widened(rate(1, 2), { value: 0.5, low: 0, high: 0.5 }).low, 0);
});
