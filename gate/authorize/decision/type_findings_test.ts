import assert from "node:assert/strict";
import { beforeCommit } from "../../compat/gate.ts";
import { GateRepository, PYTHON } from "../../testing.ts";

const CART = "def total(prices) -> int:\n    return len(prices)\n";
const FILES = {
  "src/cart.py": CART,
  "src/bill.py": "from src.cart import total\n\n\ndef bill() -> float:\n    return total([])\n",
  "tests/test_cart.py":
    "from src.cart import total\n\n\ndef test_total():\n    assert total([1])\n",
};
const PLAN = { targetFile: "src/cart.py", symbol: "total" };

async function shopWith(files) {
  const repo = new GateRepository(PYTHON, { ...FILES, ...files });
  await repo.plan(PLAN);
  return repo;
}

const retyped = (type) => ({
  "src/cart.py": `def total(prices) -> ${type}:\n    return ${type}(len(prices))\n`,
});
const asksForTypes = ({ why }) => why.some((line) => /ty \(ty.toml\) has not passed/.test(line));

Deno.test("a changed type holds the gate until the checker passes that very content", async () => {
  using repo = await shopWith({ "ty.toml": "" });
  repo.write(retyped("float"));
  await repo.check({ affected: true, types: false });
  assert.ok(asksForTypes(await repo.gate()));

  assert.deepEqual((await repo.check({ affected: true })).type_errors, []);
  const settled = await repo.gate();
  assert.deepEqual([settled.status, settled.unchecked], ["open", undefined]);

  repo.write(retyped("str"));
  await repo.check({ affected: true, types: false });
  assert.ok(asksForTypes(await repo.gate()));
  const { passed, type_errors } = await repo.check({ affected: true });
  assert.deepEqual([passed, type_errors.map(({ file }) => file)], [false, ["src/bill.py"]]);
  assert.equal((await repo.gate()).status, "closed");
});

Deno.test("without a checker the gate only says what was not checked", async () => {
  using repo = await shopWith({});
  repo.write(retyped("float"));
  await repo.check({ affected: true });
  const answer = await repo.gate();
  assert.equal(answer.status, "open");
  assert.ok(answer.unchecked[0].files.includes("src/bill.py"));
});

Deno.test("a check's summary says where only some of the checkers finished", async () => {
  using repo = await shopWith({ "ty.toml": "", "mypy.ini": "[mypy]\nplugins = no_such_plugin\n" });
  repo.write(retyped("float"));
  const { summary } = await repo.check({ affected: true });
  assert.match(summary, /no new type errors, but not every checker could finish$/);
  assert.equal((await repo.gate()).status, "closed");
});

Deno.test("a type error that was seen stands until the checker passes", async () => {
  using repo = await shopWith({ "ty.toml": "" });
  const counting = (type) => ({
    "src/cart.py": CART.replace("return", `n: ${type} = 0\n    return`),
  });
  repo.write(counting("str"));
  await repo.check({ affected: true });
  for (const type of ["str", "bytes"]) {
    repo.write(counting(type));
    await repo.check({ affected: true, types: false });
    assert.match((await repo.gate()).why.join(), /found new errors in src\/cart.py/);
  }
  repo.write(counting("int"));
  await repo.check({ affected: true });
  assert.equal((await repo.gate()).status, "open");
});

Deno.test("a checker that is installed after the gate opened holds the commit", async () => {
  using repo = await shopWith({ "ty.toml": "" });
  repo.write(retyped("str"));
  await repo.check({ affected: true, types: false });
  const installed = Deno.readLinkSync(`${repo.root}/.venv`);
  Deno.removeSync(`${repo.root}/.venv`);
  assert.equal((await repo.gate()).status, "open");
  Deno.symlinkSync(installed, `${repo.root}/.venv`);
  repo.git("add", "--all");
  assert.ok(asksForTypes((await beforeCommit({}, repo.context)).closed));
});
