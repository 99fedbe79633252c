import assert from "node:assert/strict";
import { callees, callers, explain, graphLines, impact, indexReport, path } from "./mod.ts";
import { graphOf } from "./testing.ts";

const SHOP = {
  "shop/__init__.py": "",
  "shop/tax.py": "RATE = 2\ndef tax(x):\n    return round(x * RATE)\ndef unused(): ...\n",
  "shop/cart.py": `from shop.tax import tax as vat
class Cart:
    def __init__(self):
        self.sum = vat(1) + vat(2)
    def total(self, other):
        other.tax()
        return vat(3)
class Big(Cart):
    def total(self, other): ...
def checkout(cart: Cart):
    return cart.total(thing)
`,
  "shop/cli.py": "from shop.cart import Cart, checkout\ndef main():\n    checkout(Cart())\n",
  "tests/test_cart.py": `from shop.cli import main
def helper():
    main()
def test_main():
    helper()
def test_other(): ...
`,
};
const shop = await graphOf(SHOP);
const places = (sites) => sites.map(({ symbol, line }) => `${symbol}:${line}`);

Deno.test("callers gives each calling line once, the doubts and the other uses", () => {
  const answer = callers(shop, { symbol: "tax" });
  assert.deepEqual(answer.callers[0], {
    symbol: "shop.cart.Cart.__init__",
    file: "shop/cart.py",
    line: 4,
    certainty: "exact",
    via: "import",
    code: "self.sum = vat(1) + vat(2)",
  });
  assert.deepEqual(places(answer.callers), ["shop.cart.Cart.__init__:4", "shop.cart.Cart.total:7"]);
  assert.deepEqual(places(answer.possible_missed_callers), ["shop.cart.Cart.total:6"]);
  assert.deepEqual(places(answer.references), ["shop.cart:1"]);
  assert.deepEqual(places(callers(shop, { symbol: "Cart" }).callers), ["shop.cli.main:3"]);
});

Deno.test("a page says what it left out", () => {
  const first = callers(shop, { symbol: "tax", limit: 1 });
  assert.partialDeepStrictEqual(first, { truncated: true, omitted_callers: 1, next_offset: 1 });
  const second = callers(shop, { symbol: "tax", limit: 1, offset: 1 });
  assert.deepEqual(places(second.callers), ["shop.cart.Cart.total:7"]);
  assert.equal(second.next_offset, undefined);
  const elsewhere = callers(shop, { symbol: "tax", path: "./tests" });
  assert.deepEqual([elsewhere.callers, elsewhere.outside_path, elsewhere.complete], [
    [],
    4,
    undefined,
  ]);
  assert.throws(() => callers(shop, { symbol: "tax", limit: -1 }), { code: "usage" });
});

Deno.test("callees sorts a symbol's calls into three lists", () => {
  const answer = callees(shop, { symbol: "Cart.total" });
  assert.deepEqual(places(answer.callees), ["shop.tax.tax:7"]);
  assert.deepEqual(answer.unresolved.map(({ name, reason }) => [name, reason]), [[
    "tax",
    "unknown_receiver",
  ]]);
  assert.partialDeepStrictEqual(callees(shop, { symbol: "tax" }), {
    external: ["round"],
    complete: true,
  });
});

Deno.test("impact lists callers by distance, and tests apart from their helpers", () => {
  const answer = impact(shop, { symbol: "tax" });
  assert.deepEqual(
    answer.files.map((
      { file, callers },
    ) => [file, callers.map(({ symbol, hops }) => `${symbol.split(".").at(-1)} ${hops}`)]),
    [
      ["shop/cart.py", ["__init__ 1", "total 1", "checkout 2"]],
      ["shop/cli.py", ["main 2"]],
      ["tests/test_cart.py", ["helper 3"]],
    ],
  );
  assert.deepEqual(answer.tests, ["tests/test_cart.py::test_main"]);
  assert.deepEqual(places(answer.possible_missed_callers), ["shop.cart.Cart.total:6"]);
  assert.partialDeepStrictEqual(answer, {
    truncated: false,
    omitted_callers: 0,
    depth_reached: false,
  });
  const near = impact(shop, { symbol: "tax", depth: 2, limit: 3 });
  assert.partialDeepStrictEqual(near, { truncated: true, omitted_callers: 1, depth_reached: true });
  assert.equal(impact(shop, { symbol: "tax", depth: 4 }).depth_reached, false);
});

Deno.test("impact holds every line that a method's rename must change, each once", async () => {
  const graph = await graphOf({
    "rules.py": `class Rule:
    def __init__(self): ...
    def rate(self): ...
    def tax(self): return self.rate()
class Swiss(Rule):
    def __init__(self): ...
    def rate(self): ...
class Hotel(Swiss):
    def rate(self): return super().rate()
class Fee:
    def rate(self): ...
later = Swiss().rate
Fee().rate()
`,
    "test_rules.py": "from rules import Rule\ndef test_rate():\n    assert Rule().rate()\n",
  });
  const answer = impact(graph, { symbol: "Rule.rate", depth: 1 });
  assert.deepEqual(places(answer.files[0].callers), ["rules.Rule.tax:4"]);
  assert.deepEqual(answer.test_calls, [
    { file: "test_rules.py", line: 3, code: "assert Rule().rate()" },
  ]);
  assert.deepEqual(places(answer.overridden_by), ["rules.Swiss.rate:7", "rules.Hotel.rate:9"]);
  assert.deepEqual(answer.override_uses.map(({ line }) => line), [9, 12]);
  assert.deepEqual(places(impact(graph, { symbol: "Swiss.rate" }).overrides), [
    "rules.Rule.rate:3",
  ]);
  assert.equal(impact(graph, { symbol: "Rule.__init__" }).overridden_by, undefined);
  assert.equal(impact(graph, { symbol: "Rule.rate", limit: 1 }).omitted_override_uses, 1);
});

Deno.test("impact gives the imports, and the same tests at any depth", () => {
  const near = impact(shop, { symbol: "tax", depth: 1 });
  assert.deepEqual(near.imports, [
    { file: "shop/cart.py", line: 1, code: "from shop.tax import tax as vat" },
  ]);
  assert.deepEqual([near.tests, near.tests_note], [["tests/test_cart.py::test_main"], undefined]);
  const thrifty = shop.withEffort({ ...shop.effort, selectionBytes: -1 });
  const cut = impact(thrifty, { symbol: "tax", depth: 1 });
  assert.deepEqual(cut.tests, []);
  assert.match(cut.tests_note, /only the tests among these callers/);
});

Deno.test("in a large repository, impact follows arguments only for the direct callers", async () => {
  const graph = await graphOf({
    "a.py": `def low(): ...
def mid(run):
    run()
def high():
    mid(low)
def top(run):
    run()
top(high)
`,
  });
  const callersAt = (effort, args = {}) => {
    const { files, note } = impact(graph.withEffort(effort), { symbol: "low", ...args });
    return [files[0].callers.map(({ symbol }) => symbol), /through a parameter/.test(note)];
  };
  const large = { ...graph.effort, indirectFlowBytes: -1 };
  const all = [["a.mid", "a.high", "a.top", "a"], false];
  assert.deepEqual(callersAt(graph.effort), all);
  assert.deepEqual(callersAt(large), [["a.mid", "a.high"], true]);
  assert.deepEqual(callersAt(large, { thorough: true }), all);
});

Deno.test("impact says why most tests are listed", async () => {
  const tests = Array.from({ length: 60 }, (_, at) => `def test_${at}(): pass\n`).join("");
  const graph = await graphOf({
    "a.py": "def load(): ...\ndef idle(): ...\nload()\n",
    "test_a.py": `import a\n${tests}`,
  });
  assert.match(impact(graph, { symbol: "load" }).tests_note, /a\.load\. One whole "ripple check"/);
  assert.equal(impact(graph, { symbol: "idle" }).tests_note, undefined);
});

Deno.test("impact gives a function's calls of itself, apart from its callers", async () => {
  const graph = await graphOf({ "a.py": "def walk(node):\n    walk(node.left)\n" });
  const { files, recursive_calls } = impact(graph, { symbol: "walk" });
  assert.deepEqual([files, recursive_calls], [[], [{
    file: "a.py",
    line: 2,
    code: "walk(node.left)",
  }]]);
});

Deno.test("doubts in files that know the class come first", async () => {
  const graph = await graphOf({
    "a.py": "def f(names):\n    names.get()\n",
    "store.py": "class Store:\n    def get(self): ...\n",
    "z.py": "from store import Store\ndef g(store):\n    store.get()\n",
  });
  const doubts = impact(graph, { symbol: "Store.get" }).possible_missed_callers;
  assert.deepEqual(places(doubts), ["z.g:3", "a.f:2"]);
});

Deno.test("impact follows a constant through its readers, and a file through its symbols", () => {
  assert.deepEqual(impact(shop, { symbol: "RATE" }).tests, ["tests/test_cart.py::test_main"]);
  // A file that fails to load fails every test that imports it.
  assert.deepEqual(impact(shop, { symbol: "shop/tax.py" }).tests.toSorted(), [
    "tests/test_cart.py::test_main",
    "tests/test_cart.py::test_other",
  ]);
});

Deno.test("impact gives JavaScript tests by their titles", async () => {
  const graph = await graphOf({
    "package.json": `{"devDependencies": {"vitest": "3"}}`,
    "sum.ts": "export function sum() {}\n",
    "sum.test.ts": `import { sum } from "./sum";
describe("sum", () => {
  it("adds", () => { [1].forEach(() => sum()); });
  it("idles", () => {});
});\n`,
  });
  const { files, tests } = impact(graph, { symbol: "sum" });
  assert.deepEqual([files, tests], [[], ["sum.test.ts::sum::adds"]]);
});

Deno.test("path gives the shortest chain, or says whether one could be hidden", () => {
  const found = path(shop, { source: "main", target: "tax" });
  assert.deepEqual(places(found.path), ["shop.cart.Cart.__init__:3", "shop.tax.tax:4"]);
  assert.equal(path(shop, { source: "helper", target: "Cart" }).path.length, 2);
  assert.partialDeepStrictEqual(path(shop, { source: "tax", target: "main" }), {
    found: false,
    complete: true,
  });
  assert.partialDeepStrictEqual(path(shop, { source: "main", target: "unused" }), {
    found: false,
    complete: false,
  });
});

Deno.test("a shared decorator does not join the functions that it wraps", async () => {
  const graph = await graphOf({
    "a.py": `def log(): ...
def traced(function):
    def wrapper():
        log()
        return function()
    return wrapper
@traced
def pay(): ...
@traced
def ship(): ...
def on_pay(): pay()
def on_ship(): ship()
`,
  });
  const reaching = (symbol) =>
    impact(graph, { symbol }).files[0].callers.map(({ symbol }) => symbol);
  assert.deepEqual(reaching("pay"), ["a.on_pay", "a.traced.wrapper"]);
  assert.deepEqual(reaching("log"), ["a.traced.wrapper", "a.on_pay", "a.on_ship"]);
  assert.equal(path(graph, { source: "on_pay", target: "ship" }).found, false);
  assert.equal(path(graph, { source: "on_pay", target: "log" }).found, true);
});

Deno.test("an empty answer is complete only if nothing unseen mentions the name", async () => {
  assert.equal(callers(shop, { symbol: "unused" }).complete, true);
  const graph = await graphOf({
    "a.js":
      "export function hidden() {}\nexport function broken() {}\nexport function lone() {}\nexport function built() {}\n",
    "b.min.js": "hidden();alone()",
    "c.js": "if ( { ] broken ( ",
    "d.py": "def ( lone",
    "build/e.js": "built()",
  });
  const warningsOf = (symbol) => callers(graph, { symbol }).warnings;
  assert.deepEqual(warningsOf("hidden"), [
    "b.min.js is not indexed (minified), and mentions hidden",
  ]);
  assert.deepEqual(warningsOf("broken"), ["c.js did not parse at line 1, and mentions broken"]);
  assert.deepEqual(warningsOf("built"), [
    "build/e.js is not indexed (build output), and mentions built",
  ]);
  assert.equal(impact(graph, { symbol: "hidden" }).complete, false);
  assert.equal(warningsOf("lone"), undefined);
  assert.match(
    indexReport(graph).warnings[0],
    /build\/ is skipped as build output, but holds tracked source/,
  );
});

Deno.test("a long line is cut around its call", async () => {
  const padding = `"${"😀".repeat(200)}"`;
  const graph = await graphOf({ "a.py": `def f(): ...\nx = [${padding}, f(), ${padding}]\n` });
  const [{ code }] = callers(graph, { symbol: "f" }).callers;
  assert.match(code, /^….{10,80}, f\(\), .{10,80}…$/u);
  assert.ok(code.isWellFormed());
});

Deno.test("explain gives each call's targets, and the meaning of its doubt", () => {
  const [call] = explain(shop, { location: "shop/cart.py:11" }).calls;
  assert.deepEqual(call.targets.map(({ symbol, certainty }) => [symbol, certainty]), [
    ["shop.cart.Cart.total", "exact"],
    ["shop.cart.Big.total", "possible"],
  ]);
  assert.match(explain(shop, { location: "cart.py:6" }).calls[0].meaning, /before the dot/);
  assert.throws(() => explain(shop, { location: "cart.py" }), { code: "usage" });
});

Deno.test("the graph's lines hold every symbol and site, or the part around a symbol", () => {
  assert.deepEqual([...graphLines(shop, { path: "shop/tax" })].slice(2), [
    {
      type: "symbol",
      id: "shop.tax.tax",
      kind: "function",
      file: "shop/tax.py",
      line: 2,
      end_line: 3,
    },
    {
      type: "symbol",
      id: "shop.tax.unused",
      kind: "function",
      file: "shop/tax.py",
      line: 4,
      end_line: 4,
    },
    { type: "external", caller: "shop.tax.tax", name: "round", file: "shop/tax.py", line: 3 },
  ]);
  const part = [...graphLines(shop, { symbol: "helper", depth: 1 })];
  assert.deepEqual(part.filter(({ type }) => type === "call").map(({ line }) => line), [3, 5]);
  assert.deepEqual(part.flatMap(({ id }) => id?.split(".").at(-1) ?? []), [
    "main",
    "helper",
    "test_main",
  ]);
});

Deno.test("impact stops among very many callers, unless it is given a depth", async () => {
  const many = Array.from({ length: 501 }, (_, i) => `def f${i}(): rate()\n`).join("");
  const graph = await graphOf({ "a.py": `def rate(): ...\n${many}def far(): f0()\n` });
  const stopped = impact(graph, { symbol: "rate", limit: 0 });
  assert.partialDeepStrictEqual(stopped, { omitted_callers: 501, depth_reached: true });
  assert.match(stopped.note, /^Stopped at depth 1/);
  assert.partialDeepStrictEqual(impact(graph, { symbol: "rate", limit: 0, depth: 5 }), {
    omitted_callers: 502,
    depth_reached: false,
  });
});

Deno.test("a method that the language or an outside base may run is not called complete", async () => {
  const graph = await graphOf({
    "a.ts": "export class Bag { *[Symbol.iterator]() {} toString() {} size() {} }\n",
    "b.py": "import abc, threading\nclass Job(threading.Thread):\n  def run(self): ...\n" +
      "class Own(abc.ABC):\n  def rest(self): ...\n  def __getstate__(self): ...\n",
  });
  const open = ["Bag.[Symbol.iterator]", "[Symbol.iterator]", "toString", "run", "__getstate__"];
  for (const symbol of open) {
    assert.match(callers(graph, { symbol }).warnings[0], /may (run|call)/);
    assert.equal(impact(graph, { symbol }).complete, false);
  }
  for (const symbol of ["size", "rest"]) assert.equal(callers(graph, { symbol }).complete, true);
});

Deno.test("explain says how many targets it left out", () => {
  const [call] = explain(shop, { location: "shop/cart.py:11", limit: 1 }).calls;
  assert.deepEqual([call.targets.length, call.omitted_targets], [1, 1]);
});

Deno.test("a component, a notebook or a bare script that mentions the name is a warning", async () => {
  const graph = await graphOf({
    "l.ts": "export function hit() {}\n",
    "m.py": "def hit(): ...\n",
    "c.mdx": `import { hit } from "./l";\n\n{hit()}`,
    "other.mdx": "# Other",
    "n.ipynb": JSON.stringify({ cells: [{ source: "from m import *\nhit()" }] }),
    "bin/tool": "#!/usr/bin/env python3\nfrom m import hit\n",
    "bin/shell": "#!/bin/sh\nhit\n",
  });
  const warned = (symbol) => callers(graph, { symbol }).warnings.map((line) => line.split(" ")[0]);
  assert.deepEqual([warned("l.ts::hit"), warned("m.hit")], [["c.mdx"], ["bin/tool", "n.ipynb"]]);
  assert.deepEqual(
    indexReport(graph).skipped.map(({ path }) => path),
    ["bin/tool", "c.mdx", "n.ipynb", "other.mdx"],
  );
});
