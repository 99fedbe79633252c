import assert from "node:assert/strict";
import { PYTHON } from "../../scripts/test_tools.ts";
import { testRepository } from "../testing.ts";

const FILES = {
  ".gitignore": "__pycache__\n.pytest_cache\n",
  ".ripple/config.toml": `[check]\npython = ${JSON.stringify(PYTHON)}\n`,
  "post.py": `import pickle
class Letter:
    def weight(self): return 20
class Parcel:
    def weight(self): return 900
def weigh(packed):
    return pickle.loads(packed).weight()
def price(grams): return grams // 10
def unused(): return 0
`,
  "test_post.py": `import pickle, post
def packed(kind): return pickle.dumps({"l": post.Letter, "p": post.Parcel}[kind]())
def test_letter(): assert post.weigh(packed("l")) == 20
def test_parcel(): assert post.weigh(packed("p")) == 900
def test_price(): assert post.price(20) == 2
`,
};

function edit(repo, from, to) {
  repo.write({ "post.py": repo.read("post.py").replace(from, to) });
}

Deno.test("from an edit to its tests, in the terminal and over MCP", async () => {
  await using repo = await testRepository(FILES, { git: true });
  edit(repo, "return 0", "return 1");
  const idle = await repo.cli("check", "--affected");
  assert.equal(idle.code, 0);
  assert.match(idle.stdout, /No test reaches post.unused\nnothing to run/);
  assert.doesNotMatch(idle.stdout, /PASS/);

  edit(repo, "// 10", "// 5");
  assert.equal((await repo.cli("tests")).stdout, "test_post.py::test_price\n");
  const why = await repo.cli("tests", "--why", "test_post.py::test_price");
  assert.match(why.stdout, /→ post.price +post.py:8/);

  const client = await repo.mcp();
  const { structuredContent: answer } = await client.callTool({
    name: "check",
    arguments: { affected: true },
  });
  assert.equal(answer.passed, false);
  assert.match(answer.summary, /^1 failed in /);
  assert.match(answer.failures[0], /^FAILED test_post.py::test_price/);
});

Deno.test("a trace file narrows a check on another machine, and nothing else there", async () => {
  const files = {
    ...FILES,
    "test_post.py": FILES["test_post.py"] +
      "def test_both(): post.Letter(), post.weigh(pickle.dumps(post.Parcel()))\n",
  };
  await using first = await testRepository(files, { git: true });
  await using second = await testRepository(files, { git: true });
  const carried = ["--trace-file", `${first.scratch}/ci/trace.json`];
  assert.equal((await first.cli("check", ...carried)).code, 0);

  edit(second, "return 20", "return 21");
  assert.equal((await second.call("tests", {})).selected, 3);
  const narrowed = await second.cli("check", "--affected", "--no-trace", "--json", ...carried);
  const { summary, selection } = JSON.parse(narrowed.stdout);
  assert.deepEqual([narrowed.code, selection.traced], [1, true]);
  assert.match(summary, /^1 failed in /);
  assert.equal((await second.call("tests", {})).selected, 3);

  const refused = await second.cli("check", "--trace-file", `${second.root}/post.py`);
  assert.match(refused.stderr, /Cannot use .* for the trace: it holds something else/);
});

Deno.test("a call that a traced test made is an edge, until either end changes", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const callersOf = async (symbol) =>
    (await repo.call("callers", { symbol })).callers
      .map(({ symbol, line, certainty, via }) => `${symbol}:${line} ${certainty} ${via}`);
  assert.deepEqual(await callersOf("Letter.weight"), []);

  assert.equal((await repo.cli("check", "--trace")).code, 0);
  assert.deepEqual(await callersOf("Letter.weight"), ["post.weigh:7 possible observed"]);
  assert.deepEqual(await callersOf("price"), ["test_post.test_price:5 exact import"]);
  const impact = await repo.call("impact", { symbol: "Letter.weight" });
  assert.ok(impact.tests.includes("test_post.py::test_letter"));
  assert.deepEqual(impact.possible_missed_callers, []);
  const { callees } = await repo.call("callees", { symbol: "weigh" });
  assert.deepEqual(callees.map(({ symbol }) => symbol), [
    "post.Letter.weight",
    "post.Parcel.weight",
  ]);

  edit(repo, "import pickle", "import pickle\n");
  edit(repo, "return 20", "return 21");
  assert.deepEqual((await repo.call("tests")).tests, ["test_post.py::test_letter"]);
  assert.deepEqual(await callersOf("Letter.weight"), []);
  assert.deepEqual(await callersOf("Parcel.weight"), ["post.weigh:8 possible observed"]);
  edit(repo, "loads(packed)", "loads(bytes(packed))");
  assert.deepEqual(await callersOf("Parcel.weight"), []);
});

Deno.test("a pass beside a skipped test says so, in the terminal and over MCP", async () => {
  const skipped = `import pytest\n@pytest.mark.skip("no bank")\ndef test_paid(): post.price(1)\n`;
  await using repo = await testRepository(
    { ...FILES, "test_post.py": FILES["test_post.py"] + skipped },
    { git: true },
  );
  edit(repo, "// 10", "// 9");
  const { code, stdout } = await repo.cli("check", "--affected");
  assert.equal(code, 0);
  assert.match(
    stdout,
    /NOT RUN test_post.py::test_paid - skipped: no bank\nPASS \(incomplete\) 1 passed/,
  );
  const client = await repo.mcp();
  const { structuredContent } = await client.callTool({
    name: "check",
    arguments: { affected: true },
  });
  assert.equal(structuredContent.passed, true);
  assert.deepEqual(structuredContent.not_run, [
    { test: "test_post.py::test_paid", reason: "skipped: no bank" },
  ]);
});
