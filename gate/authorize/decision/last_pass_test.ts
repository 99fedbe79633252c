import assert from "node:assert/strict";
import { afterCommit } from "../../compat/mod.ts";
import { beforeCommit } from "../../compat/gate.ts";
import { GateRepository, TYPESCRIPT } from "../../testing.ts";

const CART = { targetFile: TYPESCRIPT.cart, symbol: "total" };

/** A staged change of a signature, for which a new decision would open the graph. */
async function passed() {
  const repo = new GateRepository();
  await repo.plan(CART);
  repo.replace(repo.shop.cart, "total(prices: number[])", "total(prices: number[], tax = 0)");
  await repo.decidesOnceTested("continue");
  repo.git("add", "--all");
  return repo;
}

Deno.test("the commit hooks do not work out again what the gate has just passed", async () => {
  using repo = await passed();
  const context = { ...repo.context, repository: { graph: () => assert.fail("asked again") } };
  assert.equal((await beforeCommit({}, context)).closed, undefined);
  repo.commit();
  assert.match((await afterCommit({}, context)).notes[0], /is done/);
});

Deno.test("a pass holds for no other content, index or evidence", async () => {
  const spoilers = [
    (repo) => (repo.drift(), repo.git("add", "--all")),
    (repo) => (repo.replace(repo.shop.cart, "10", "12"), repo.git("add", "--all")),
    (repo) => {
      const honest = repo.read(repo.shop.auth);
      repo.drift();
      repo.git("add", "--all");
      repo.write({ [repo.shop.auth]: honest });
    },
    (repo) => repo.report("failed"),
  ];
  for (const spoil of spoilers) {
    using repo = await passed();
    await spoil(repo);
    assert.ok((await beforeCommit({}, repo.context)).closed, String(spoil));
  }
});
