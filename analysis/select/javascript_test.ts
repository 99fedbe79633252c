import assert from "node:assert/strict";
import { forEdits, forSymbol, names } from "./testing.ts";

Deno.test("a set-up file runs for tests that never import it", async () => {
  const { tests } = await forSymbol({
    "package.json": JSON.stringify({ jest: { setupFilesAfterEnv: ["<rootDir>/boot/all.js"] } }),
    "boot/seed.js": "function seed() { globalThis.SEED = 7; }\nmodule.exports = { seed };",
    "boot/all.js": `const { seed } = require("./seed");\nbeforeEach(() => { seed(); });`,
    "lib/dice.test.js": `test("rolls", () => { expect(SEED).toBe(7); });`,
  }, "boot/seed.js::seed");
  assert.deepEqual(tests, ["lib/dice.test.js"]);
});

const SHOP = {
  "package.json": `{ "devDependencies": { "vitest": "4" } }`,
  "src/index.ts": `export * from "./cart";`,
  "src/rates.json": "{}",
  "src/tax.ts": `import rates from "./rates.json";\nexport const tax = () => rates;`,
  "src/cart.ts": `export const LIMIT = 3;
export class Cart {
  items = fresh();
  add() { return LIMIT; }
  clear() {}
}
function fresh() { return []; }
export const round = (n: number) => n;
export function open() {}
export function lazy() {}
export default wrap(() => round(1));
function wrap(f) { return () => f(); }`,
  "src/cart.test.ts": `import { beforeEach, describe, it } from "vitest";
import { Cart, open, round } from "./index";
import total from "./cart";
describe("cart", () => {
  beforeEach(() => { open(); });
  it("adds", () => { new Cart().add(); });
  it("clears", () => { new Cart().clear(); });
});
describe("numbers", () => { it.each([1])("rounds %d", (n) => { round(n); }); });
it("totals", () => { total(); });
it("idles", () => {});`,
  "src/tax.test.ts": `import { it } from "vitest";
import { tax } from "./tax";
it("taxes", () => { tax(); });`,
};

Deno.test("single titles are chosen through barrels, hooks, fields and wrappers", async () => {
  const expected = {
    LIMIT: "adds",
    "Cart.clear": "clears",
    fresh: "adds clears",
    open: "adds clears",
    round: "numbers totals",
    lazy: "",
    wrap: "src/cart.test.ts",
  };
  const actual = {};
  for (const symbol of Object.keys(expected)) actual[symbol] = names(await forSymbol(SHOP, symbol));
  assert.deepEqual(actual, expected);
});

Deno.test("a key or a field selects the tests of the code that holds it", async () => {
  const files = {
    "package.json": `{ "devDependencies": { "vitest": "4" } }`,
    "a.js":
      "export const config = { retries: 3 };\nexport class G { constructor() { this.level = 0; } }",
    "a.test.js": `import { it } from "vitest";
import { config, G } from "./a.js";
it("tries", () => { config.retries; });
it("fills", () => { new G().level; });`,
  };
  assert.equal(names(await forSymbol(files, "config.retries")), "tries");
  assert.equal(names(await forSymbol(files, "G.level")), "fills");
  assert.equal(names(await forEdits(files, { "a.js": ["retries: 3", "retries: 4"] })), "tries");
});

Deno.test("an edited test, an imported JSON file and a snapshot each select their own", async () => {
  const edited = await forEdits(SHOP, { "src/cart.test.ts": ["total();", "total(1);"] });
  assert.deepEqual(edited.tests, ["src/cart.test.ts::totals"]);
  assert.equal(names(await forEdits(SHOP, { "src/rates.json": "[]" })), "src/tax.test.ts");
  const snapshot = await forEdits(SHOP, { "src/__snapshots__/tax.test.ts.snap": "x" });
  assert.equal(names(snapshot), "src/tax.test.ts");
});

Deno.test("a dynamic import reaches all that its module exports", async () => {
  const files = {
    ...SHOP,
    "src/late.test.ts": `import { it } from "vitest";
it("loads", async () => { const { lazy } = await import("./index"); lazy(); });`,
  };
  assert.equal(names(await forSymbol(files, "src/cart.ts::lazy")), "src/late.test.ts");
});

Deno.test("a name whose import is dropped may be the type argument of a call without arguments", async () => {
  const imported = 'import { Session } from "./session";\n';
  const selection = await forEdits({
    ...SHOP,
    "src/session.ts": "export class Session {}",
    "src/store.ts": "import { Session } from './session';\nexport const all = new Set<Session>();",
    "src/tax.ts": `${imported}export const tax = () => new Session();`,
  }, { "src/tax.ts": "export const tax = () => 1;" });
  assert.ok(selection.tests.some((id) => id.startsWith("src/tax.test.ts")));
});

Deno.test("a Vue component whose data reads `this` is followed to its test", async () => {
  const files = {
    ...SHOP,
    "src/rate.ts": "export function rate() {}",
    "src/Price.vue": `<script>
import { rate } from "./rate";
export default { data() { return { label: this.$t("price"), rate: rate() }; } };
</script>`,
    "src/price.test.ts": `import { it } from "vitest";
import Price from "./Price.vue";
it("mounts", () => mount(Price));`,
  };
  assert.equal(names(await forSymbol(files, "src/rate.ts::rate")), "src/price.test.ts");
});
