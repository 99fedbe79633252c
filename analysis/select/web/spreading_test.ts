import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Spreading } from "./spreading.ts";

const SHARED = 12;

function reachedFrom(root, rules) {
  const reached = new Set([root]);
  for (let size = 0; size < reached.size;) {
    size = reached.size;
    for (const [from, when, to] of rules) {
      if (reached.has(from) && reached.has(when)) reached.add(to);
    }
  }
  return reached;
}

Deno.test("roots that are followed together reach what each reaches alone", () => {
  const node = fc.nat(SHARED - 1);
  const web = fc.record({
    rules: fc.array(fc.tuple(node, node, node), { maxLength: 30 }),
    starts: fc.array(fc.tuple(fc.oneof(fc.nat(4999), fc.nat(30)), node), {
      minLength: 50,
      maxLength: 200,
    }),
    count: fc.constantFrom(3, 70, 600, 5000),
    goals: fc.uniqueArray(node, { minLength: 1, maxLength: 3 }),
  });
  fc.assert(
    fc.property(web, ({ rules, starts, count, goals }) => {
      const roots = Array.from({ length: count }, (_, at) => SHARED + at);
      const all = [
        ...rules,
        ...starts.map(([at, to]) => [roots[at % count], roots[at % count], to]),
      ];
      const found = new Spreading(Int32Array.from(all.flat()), SHARED + count, goals).from(roots);
      const linked = new Set(starts.map(([at]) => roots[at % count]));
      const hits = [...linked].map((
        root,
      ) => [root, reachedFrom(root, all).intersection(new Set(goals))]);
      assert.deepEqual(
        found.roots,
        new Set(hits.filter(([, hit]) => hit.size).map(([root]) => root)),
      );
      assert.deepEqual(found.goals, new Set(hits.flatMap(([, hit]) => [...hit])));
    }),
    { seed: 1, numRuns: 40 },
  );
});
