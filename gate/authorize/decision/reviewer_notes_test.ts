import assert from "node:assert/strict";
import { GateRepository, TYPESCRIPT } from "../../testing.ts";

Deno.test("a place that may be broken is listed, and closes no gate", async () => {
  using repo = new GateRepository(TYPESCRIPT, {
    "src/any.ts": "export function sum(cart: any) {\n  return cart.renew();\n}\n",
  });
  await repo.approvedPlan({ symbol: "Session.renew", controlMode: "function" });
  repo.replace(repo.shop.auth, "renew()", "renew(seconds: number)");
  const { doubtful } = await repo.decidesOnceTested("continue", /May be broken/);
  assert.deepEqual(doubtful.map(({ file, line }) => `${file}:${line}`), ["src/any.ts:2"]);
  const { reviewPacket } = await repo.gate({ detail: "full" });
  assert.match(reviewPacket.reviewerNotes.join(), /src\/any\.ts:2 may be broken/);
});

Deno.test("so is a break in a file that only the user's own rules ignore", async () => {
  using repo = new GateRepository();
  Deno.writeTextFileSync(`${repo.scratch}/ignore`, "scratch.ts\n");
  repo.git("config", "core.excludesFile", `${repo.scratch}/ignore`);
  repo.write({ "scratch.ts": 'import { count } from "./src/cart.ts";\ncount([]);\n' });
  await repo.plan({ targetFile: repo.shop.cart, symbol: "count" });
  repo.replace(repo.shop.cart, "count(prices: number[])", "count(prices: number[], least: number)");
  await repo.decidesOnceTested("continue", /May be broken.*scratch\.ts:2/);
});
