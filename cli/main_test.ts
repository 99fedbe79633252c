import assert from "node:assert/strict";
import { join } from "node:path";
import { loadCommands } from "./commands/list.ts";
import { readCommandLine } from "./arguments.ts";
import { RIPPLE, testRepository } from "./testing.ts";

const SHOP = {
  "shop/tax.py": "def rate(): ...\ndef save(): ...\n",
  "shop/cart.py": "from shop.tax import rate\ndef total():\n    return rate()\ndef save(): ...\n",
  "test_cart.py": "from shop.cart import total\ndef test_total():\n    total()\n",
};

Deno.test("impact reads well, from any folder of the checkout", async () => {
  await using repo = await testRepository(SHOP, { git: true });
  assert.deepEqual(await repo.run(["impact", "rate"], { cwd: "shop" }), {
    code: 0,
    stdout: `impact of shop.tax.rate (shop/tax.py:1): 1 call site, 1 test
  shop/cart.py
    3  shop.cart.total (1 hop)  return rate()
tests that reach it:
  test_cart.py::test_total
imports:
  shop/cart.py
    1  from shop.tax import rate
`,
    stderr: "",
  });
});

Deno.test("callers does not speak of calls for what is only read", async () => {
  await using repo = await testRepository({ "tax.py": "RATE = 1\nprint(RATE)\n" });
  const { stdout } = await repo.cli("callers", "RATE");
  assert.match(stdout, /^callers of tax\.RATE \(tax\.py:1\): 1 use\nuses:\n/);
});

Deno.test("what cannot be answered exits 2, with its cause", async () => {
  await using repo = await testRepository(SHOP);
  const ambiguous = await repo.cli("callers", "save");
  assert.deepEqual([ambiguous.code, ambiguous.stdout], [2, ""]);
  assert.match(ambiguous.stderr, /shop\.cart\.save[^]*shop\.tax\.save/);
  const usage = await repo.cli("impact", "rate", "--depth", "x", "--json");
  assert.deepEqual([usage.code, JSON.parse(usage.stdout).error.code], [2, "usage"]);
  assert.equal((await repo.json("--repo", "nope", "index")).error.code, "unreadable_repository");
});

Deno.test("the hook of an unknown host says so, and blocks nothing", async () => {
  await using repo = await testRepository();
  const { code, stderr } = await repo.cli("hook", "other");
  assert.deepEqual([code, /unknown command/.test(stderr)], [0, true]);
});

Deno.test("a missing permission is named", async () => {
  await using repo = await testRepository();
  repo.command = RIPPLE.filter((flag) => flag !== "--allow-env" && flag !== "--allow-run");
  assert.match((await repo.cli("index")).stderr, /^error: .*--allow-env --allow-run/);
});

Deno.test("a repository's control characters never reach the terminal", async () => {
  const source = "def f(): ...\nf('\x1b]0;title\x07\x9b2J\u202e')\n";
  await using repo = await testRepository({ "a\x1b[2J\n.py": source });
  const { stdout } = await repo.cli("callers", "f");
  assert.match(stdout, /a\\u001b\[2J\\n\.py\n.*\\u001b]0;title\\u0007\\u009b2J\\u202e/);
  assert.doesNotMatch(stdout, /[^\P{Cc}\n]/u);
});

Deno.test("a link out of the repository is not read", async () => {
  await using repo = await testRepository({ "a.py": "", "../out/secret.py": "def hidden(): ..." });
  Deno.symlinkSync("../out/secret.py", join(repo.root, "file.py"));
  Deno.symlinkSync("../out", join(repo.root, "folder"));
  await assert.rejects(repo.call("callers", { symbol: "hidden" }), { code: "not_found" });
});

Deno.test("long output comes whole, and a reader may leave early", async () => {
  await using repo = await testRepository({ "a.py": `def f(): ...\n${"f()\n".repeat(3000)}` });
  const lines = (await repo.cli("graph", "--format", "jsonl")).stdout.trim().split("\n");
  assert.equal(lines.filter((line) => JSON.parse(line).type === "call").length, 3000);
  const child = repo.spawn(["graph", "--format", "jsonl"]);
  await Promise.all([child.stdin.close(), child.stdout.cancel()]);
  assert.equal(await new Response(child.stderr).text(), "");
  assert.equal((await child.status).code, 0);
});

Deno.test("every example in --help is a valid command line", async () => {
  for (const { name, examples } of await loadCommands()) {
    assert.ok(examples.length > 0, name);
    for (const example of examples.filter((line) => line.startsWith("ripple "))) {
      const words = example.split(/ [|><#] | {2}|\)/)[0].match(/"[^"]*"|'[^']*'|\S+/g)!.slice(1);
      const invocation = readCommandLine(words, await loadCommands(words[0]));
      assert.ok(invocation, example);
    }
  }
});

Deno.test("--help shows a few commands, and help --all shows every one", async () => {
  await using repo = await testRepository();
  const listed = async (...args) =>
    (await repo.cli(...args)).stdout.split("Examples:")[0].match(/(?<=^ {2})[a-z][\w-]*/gm);
  const few = await listed("--help");
  assert.ok(few.length <= 16 && few.includes("impact") && !few.includes("blast"), few.join());
  const words = new Set((await loadCommands()).map(({ name }) => name.split(" ")[0]));
  assert.deepEqual(new Set(await listed("help", "--all")), words);
  assert.match((await repo.cli("help", "blast")).stdout, /^Usage: ripple blast/);
});
