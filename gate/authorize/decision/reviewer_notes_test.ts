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
