import assert from "node:assert/strict";
import { NEWEST_MODULES, NODE_MODULES } from "../../../scripts/test_tools.ts";
import { RunnableRepository, statuses } from "../testing.ts";

const SUITE = `
describe("cart::all", () => {
  it("adds (1+1)", () => { if (!process.env.FROM_SCRIPT) throw new Error("no env"); });
  it("removes", () => { throw new Error("boom"); });
});
it("alone", () => {});
`;

const PACKAGES = {
  vitest: { script: "vitest --globals --reporter=verbose", header: "", file: "a.test.js" },
  jest: { script: "jest --watch", header: "", file: "a.test.js" },
  mocha: { script: "mocha --spec 'checks/*.js' -R dot", header: "", file: "a.spec.js" },
  node: {
    script: "node --test checks/*.js",
    header: `const { describe, it } = require("node:test");`,
    file: "a.test.js",
  },
};

const RELEASES = [
  ...Object.keys(PACKAGES).map((runner) => [runner, runner, NODE_MODULES]),
  ...["vitest", "node"].map((runner) => [`the newest ${runner}`, runner, NEWEST_MODULES]),
];

for (const [name, runner, modules] of RELEASES) {
  const { script, header, file } = PACKAGES[runner];
  Deno.test(`${name}: runs a suite, a title and a file that does not load`, async () => {
    const path = `web/checks/${file}`;
    using repo = new RunnableRepository({
      "web/package.json": JSON.stringify({ scripts: { test: `FROM_SCRIPT=1 ${script}` } }),
      [path]: header + SUITE,
    }, { modules });
    const whole = await repo.run();
    assert.deepEqual(statuses(whole), [
      `failed ${path}::cart::all::removes`,
      `passed ${path}::alone`,
      `passed ${path}::cart::all::adds (1+1)`,
    ]);
    assert.deepEqual(whole.answer.failures, [`FAILED ${path}::cart::all::removes - Error: boom`]);

    const titled = await repo.run({ tests: [`${path}::cart::all::adds (1+1)`, `${path}::absent`] });
    assert.deepEqual(statuses(titled), [
      `error ${path}::absent`,
      `passed ${path}::cart::all::adds (1+1)`,
    ]);

    repo.write({ [path]: `${header}\nthrow new Error("on load");` });
    const { answer } = await repo.run({ tests: [path] });
    assert.equal(answer.passed, false);
    assert.match([answer.summary, ...answer.failures].join("\n"), /on load/);
  });
}

Deno.test("Deno.test and pytest in one list give one answer", async () => {
  using repo = new RunnableRepository({
    "deno.json": `{ "tasks": { "test": "deno test --allow-env --no-check" } }`,
    "a_test.js": `Deno.test("a <b>", () => { Deno.env.get("HOME"); });
      Deno.test("steps", (t) => t.step("one", () => { throw new Error("boom"); }));`,
    "test_a.py": "def test_a(): pass",
  });
  const mixed = await repo.run({ tests: ["a_test.js::a <b>", "test_a.py::test_a"] });
  assert.deepEqual(statuses(mixed), ["passed a_test.js::a <b>", "passed test_a.py::test_a"]);
  assert.equal(mixed.answer.passed, true);

  const renamed = await repo.run({ tests: ["a_test.js::old title"], selected: true });
  assert.ok(statuses(renamed).includes("failed a_test.js::steps::one"));
});

Deno.test("a runner that is not installed is reported, and not fetched", async () => {
  using repo = new RunnableRepository({
    "package.json": `{ "scripts": { "test": "npx ts-mocha" } }`,
    "test/a.js": SUITE,
    "other/b.test.js": `import { test } from "ava";`,
  });
  assert.match((await repo.run()).answer.summary, /^mocha did not start/);
  await assert.rejects(repo.run({ tests: ["other/b.test.js"] }), { code: "no_runner" });
});

const RESETS_DATABASE = `const test = require("node:test");
test("resets", () =>
  require("node:fs").writeFileSync(process.env.DATABASE ?? "dev.db", ""));`;

Deno.test("a script's wrapper keeps the tests away from the development database", async () => {
  using repo = new RunnableRepository({
    "package.json": JSON.stringify({ scripts: { test: "sh with-test-env.sh node --test" } }),
    "with-test-env.sh": 'DATABASE=test.db exec "$@"',
    "db.test.js": RESETS_DATABASE,
    "dev.db": "precious",
  });
  assert.equal((await repo.run()).answer.passed, true);
  assert.equal(Deno.readTextFileSync(repo.path("dev.db")), "precious");
});

const SAFE = "DATABASE=test.db";

for (
  const [name, scripts] of Object.entries({
    "a step before the runner": { test: `export ${SAFE} && node --test db.test.js && echo done` },
    "a script around the script": { test: `${SAFE} npm run unit`, unit: "node --test" },
    "a script that hides the runner": { test: "sh test.sh" },
  })
) {
  Deno.test(`the tests are run with ${name}`, async () => {
    using repo = new RunnableRepository({
      "package.json": JSON.stringify({ scripts: { pretest: "echo ran > pre.txt", ...scripts } }),
      "test.sh": `${SAFE} exec node --test "$@"`,
      "db.test.js": RESETS_DATABASE,
      "dev.db": "precious",
    });
    const result = await repo.run({ tests: ["db.test.js"] });
    assert.deepEqual(statuses(result), ["passed db.test.js::resets"]);
    assert.equal(Deno.readTextFileSync(repo.path("dev.db")), "precious");
    assert.equal(Deno.readTextFileSync(repo.path("pre.txt")), "ran\n");
  });
}

Deno.test("a file's name reaches the runner as one word, and never as a glob", async () => {
  const path = "app/[id]/a $(touch x) 'b.test.js";
  for (const test of ["node --test", "node --test app/ && true"]) {
    using repo = new RunnableRepository({
      "package.json": JSON.stringify({ scripts: { test } }),
      [path]: `const test = require("node:test");\ntest("runs", () => {});`,
    });
    assert.deepEqual(statuses(await repo.run({ tests: [path] })), [`passed ${path}::runs`]);
    assert.throws(() => Deno.statSync(repo.path("x")));
    repo.write({ "package.json": JSON.stringify({ scripts: { test: "sh test.sh" } }) });
    await assert.rejects(repo.run({ tests: [path] }), /may reach a shell/);
  }
});

Deno.test("a workspace's script wraps the tests, and its packages are built in order", async () => {
  const built = (name, build, dependencies) =>
    JSON.stringify({ name, main: "dist/index.js", scripts: { build }, dependencies });
  using repo = new RunnableRepository({
    ".gitignore": ".venv\nnode_modules\ndist\n",
    "package.json": JSON.stringify({
      workspaces: ["*"],
      scripts: { test: `${SAFE} turbo run test` },
    }),
    "base/package.json": built("base", "mkdir -p dist && cp index.js dist"),
    "base/index.js": "exports.rate = 2;",
    "money/package.json": built("money", "mkdir -p dist && cp ../base/dist/* dist", { base: "*" }),
    "app/package.json": JSON.stringify({
      scripts: { test: "node --test" },
      dependencies: { money: "*" },
    }),
    "app/a.test.js": `require("node:test")("pays", () => require("node:assert")
      .deepEqual([require("money").rate, process.env.DATABASE], [2, "test.db"]));`,
  });
  Deno.mkdirSync(repo.path("app/node_modules"));
  Deno.symlinkSync("../../money", repo.path("app/node_modules/money"));
  assert.deepEqual(statuses(await repo.run()), ["passed app/a.test.js::pays"]);
  repo.write({ "base/index.js": "exports.rate = 3;" });
  assert.deepEqual(statuses(await repo.run()), ["failed app/a.test.js::pays"]);
  repo.write({ "base/package.json": built("base", "exit 3"), "base/index.js": "" });
  assert.equal((await repo.run()).answer.summary, `"build" in base failed, so no test ran`);
});

Deno.test("a selected test that is skipped or left out stands in not_run", async () => {
  using repo = new RunnableRepository({
    "package.json": JSON.stringify({ scripts: { test: "jest" }, jest: { testRegex: "a.test" } }),
    "a.test.js": `it("runs", () => {}); it.skip("waits", () => {});`,
    "b.test.js": `it("hidden", () => {});`,
  });
  const { answer } = await repo.run({ tests: ["a.test.js", "b.test.js"], selected: true });
  assert.deepEqual(answer.not_run.map(({ test }) => test), ["a.test.js::waits", "b.test.js"]);
  assert.match(answer.summary, /1 passed, 1 skipped .*; 1 not run$/);
});

Deno.test("a package is built for its own tests only where they import its output", async () => {
  const importing = (name) =>
    `const test = require("node:test");
    test("t", () => require("node:assert").equal(require("${name}"), 2));`;
  const scripts = { test: "node --test", build: "mkdir -p out && cp lib.js out" };
  using repo = new RunnableRepository({
    ".gitignore": ".venv\nnode_modules\nout\n",
    "package.json": JSON.stringify({ scripts }),
    "lib.js": "module.exports = 2;",
    "test/source.test.js": importing("../lib"),
    "test/built.test.js": importing("../out/lib.js"),
  });
  const source = await repo.run({ tests: ["test/source.test.js"] });
  assert.deepEqual([source.answer.passed, source.answer.notes], [true, undefined]);
  assert.equal((await repo.run({ tests: ["test/built.test.js"] })).answer.passed, true);
});
