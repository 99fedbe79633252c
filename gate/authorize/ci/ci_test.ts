import assert from "node:assert/strict";
import { ci } from "../../compat/mod.ts";
import { GateRepository, TYPESCRIPT } from "../../testing.ts";

const CART = { targetFile: TYPESCRIPT.cart, symbol: "total" };

const against = (repo: GateRepository, baseRef: string, intentPath?: string) =>
  ci({ baseRef, intentPath }, repo.context);

Deno.test("a plan covers the branch that follows it, and no later one", async () => {
  using repo = new GateRepository();
  await repo.plan(CART);
  const planned = repo.commit();
  repo.replace(repo.shop.cart, "10", "11");
  const done = repo.commit();
  assert.equal((await against(repo, planned)).claims.length, 1);
  repo.commit({ "tsconfig.json": "other work\n" });
  assert.match(
    (await against(repo, planned)).blockingReasons[0],
    /tsconfig\.json changed, outside/,
  );
  assert.deepEqual((await against(repo, done)).findings, []);
  const named = await against(repo, done, "latest");
  assert.deepEqual([named.protocol, named.status], ["ripple-audit", "repair-required"]);
});

Deno.test("a branch with no plan gets warnings, unless the policy wants one", async () => {
  using repo = new GateRepository();
  const lenient = repo.git("rev-parse", "HEAD");
  repo.replace(repo.shop.cart, "function total", "function sum");
  const { blocking, findings } = await against(repo, lenient);
  assert.deepEqual([blocking, findings[0].level, findings[0].file], [
    false,
    "warning",
    repo.shop.app,
  ]);
  const strict = repo.commit({ ".ripple/policy.json": '{ "requireIntent": true }' });
  repo.commit({ "README.md": "unplanned\n" });
  assert.match((await against(repo, strict)).blockingReasons[0], /commits none/);
});

Deno.test("a planned file that does not parse fails the branch", async () => {
  using repo = new GateRepository();
  const base = repo.git("rev-parse", "HEAD");
  await repo.plan({ targetFile: repo.shop.cart, controlMode: "file" });
  repo.replace(repo.shop.cart, "function total(", "function sum((");
  assert.match((await against(repo, base)).blockingReasons.join(), /cart\.ts:1 no longer parses/);
});

Deno.test("no plan covers ripple's config, even where the base has no policy", async () => {
  using repo = new GateRepository();
  const base = repo.git("rev-parse", "HEAD");
  await repo.plan(CART);
  repo.commit({ ".ripple/config.toml": "[check]\n" });
  assert.match((await against(repo, base)).blockingReasons.join(), /config\.toml was added/);
});

Deno.test("the policy also counts the path that a file was moved from", async () => {
  const policy = { riskRules: [{ paths: ["src/legacy.ts"], requireHumanBeforeMerge: true }] };
  using repo = new GateRepository(TYPESCRIPT, { ".ripple/policy.json": JSON.stringify(policy) });
  const base = repo.git("rev-parse", "HEAD");
  repo.git("mv", "src/legacy.ts", "src/old.ts");
  const { findings } = await against(repo, base);
  assert.deepEqual(findings.map(({ kind, file }) => [kind, file]), [["approval", "src/legacy.ts"]]);
});
