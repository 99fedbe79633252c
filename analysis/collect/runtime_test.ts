import assert from "node:assert/strict";
import { loadParser } from "./parser.ts";
import { parseGuarded, ParseTimeout } from "./runtime.ts";

function assertUsable(parser) {
  const tree = parseGuarded(parser, "f(x)");
  assert.equal(tree.rootNode.descendantsOfType("identifier").map(({ text }) => text).join(), "f,x");
  tree.delete();
}

Deno.test("nesting too deep for any stack throws, and spoils no later parse", async () => {
  const parser = await loadParser("typescript");
  assert.throws(() => parseGuarded(parser, "{a:".repeat(50_000)), RangeError);
  assertUsable(parser);
  assertUsable(await loadParser("python"));
});

Deno.test("a parse that runs out of time is given up, and the next starts afresh", async () => {
  const parser = await loadParser("python");
  assert.throws(() => parseGuarded(parser, "g(y)\n".repeat(1000), -1), ParseTimeout);
  assertUsable(parser);
});
