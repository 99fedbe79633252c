import assert from "node:assert/strict";
import { RunnableRepository, statuses } from "./testing.ts";

const nodeTest = (body = "") => `const test = require("node:test");\ntest("t", () => { ${body} });`;

const RESETS = nodeTest(`require("node:fs").writeFileSync(process.env.DATABASE ?? "dev.db", "");`);

function withScripts(scripts, files) {
  return new RunnableRepository({ "package.json": JSON.stringify({ scripts }), ...files });
}

Deno.test("a test runs by the script that names it, and as an affected one only under `test`", async () => {
  const scripts = {
    "test": "node --test unit/*.js",
    "test:db": "DATABASE=test.db node --test db/*.js",
  };
  const files = { "unit/a.test.js": nodeTest(), "db/b.test.js": RESETS, "dev.db": "precious" };
  using repo = withScripts(scripts, files);
  const tests = ["unit/a.test.js", "db/b.test.js"];
  const both = ["passed db/b.test.js::t", "passed unit/a.test.js::t"];
  assert.deepEqual(statuses(await repo.run({ tests: [tests[1]] })), [both[0]]);

  const { answer } = await repo.run({ tests, selected: true });
  assert.equal(answer.passed, true);
  assert.deepEqual(answer.not_run.map(({ test }) => test), ["db/b.test.js"]);
  assert.match(answer.not_run[0].reason, /only the script "test:db" runs it/);

  repo.write({ ".ripple/config.toml": '[check]\nscripts = ["test:db"]' });
  assert.deepEqual(statuses(await repo.run({ tests, selected: true })), both);
  assert.equal(Deno.readTextFileSync(repo.path("dev.db")), "precious");
});

Deno.test("of two commands in one script, the one that names a test runs it", async () => {
  const test = "node --test unit/*.js && DATABASE=test.db node --test db/*.js";
  const files = { "unit/a.test.js": nodeTest(), "db/b.test.js": RESETS, "dev.db": "precious" };
  using repo = withScripts({ test }, files);
  const result = await repo.run({ tests: ["db/b.test.js"], selected: true });
  assert.deepEqual(statuses(result), ["passed db/b.test.js::t"]);
  assert.equal(Deno.readTextFileSync(repo.path("dev.db")), "precious");
});

Deno.test("a script's later step fails the check, though the runner had nothing to run", async () => {
  using repo = withScripts({ test: "jest --testRegex=nothing && node b.test.js" }, {
    "b.test.js": `it("needs jest", () => {});`,
  });
  const { answer } = await repo.run({ tests: ["b.test.js"], selected: true });
  assert.equal(answer.passed, false);
  assert.match(answer.summary, /^the test script exited with status 1: ReferenceError/);
});

Deno.test("mocha keeps the files that set up the others, and runs no file that it would not", async () => {
  using repo = withScripts({ test: "mocha test/setup.js 'test/*.spec.js'" }, {
    "test/setup.js": `before(() => { process.env.DATABASE = "test.db"; });`,
    "test/a.spec.js": `it("t", () => require("assert").equal(process.env.DATABASE, "test.db"));`,
    "test/b.spec.js": `it("t", () => { throw new Error("not chosen"); });`,
    "old/c.spec.js": `it("t", () => { throw new Error("not in the suite"); });`,
  });
  const result = await repo.run({ tests: ["test/a.spec.js", "old/c.spec.js"], selected: true });
  assert.deepEqual(statuses(result), ["passed test/a.spec.js::t"]);
  assert.deepEqual(result.answer.not_run.map(({ test }) => test), ["old/c.spec.js"]);
});

Deno.test("where the runner is not known, the script's own verdict stands", async () => {
  using repo = withScripts({ test: "node run.js" }, {
    "run.js": "process.exit(3);",
    "a.test.js": `import test from "ava";`,
    "test_a.py": "def test_a(): pass",
  });
  assert.equal((await repo.run()).answer.exit_code, 3);
  repo.write({ "run.js": "" });
  const { answer } = await repo.run({ tests: ["a.test.js"], selected: true });
  assert.equal(answer.passed, true);
  assert.match(answer.not_run[0].reason, /was run whole/);
});

Deno.test("jest names the failure at which it stops, and a list's words are no files", async () => {
  using repo = withScripts({ test: "jest --roots lib src" }, {
    "lib/a.test.js": `it("t", () => { throw new Error("boom"); });`,
    "src/b.test.js": `it("t", () => {});`,
  });
  const { answer } = await repo.run({ tests: ["lib/a.test.js"], selected: true, failFast: true });
  assert.deepEqual(answer.failures, ["FAILED lib/a.test.js::t - Error: boom"]);
});

Deno.test("a step that builds nothing does not excuse an old build", async () => {
  const scripts = {
    test: "npm run hello && node --test",
    hello: "echo hello",
    build: "cp lib.js dist",
  };
  using repo = withScripts(scripts, {
    ".gitignore": ".venv\nnode_modules\ndist\n",
    "dist/lib.js": "module.exports = 2;",
    "a.test.js": nodeTest(`require("node:assert").equal(require("./dist/lib.js"), 2);`),
  });
  repo.write({ "lib.js": "module.exports = 3;" });
  assert.deepEqual(statuses(await repo.run()), ["failed a.test.js::t"]);
});

for (
  const [name, test, files, isReported] of [
    ["a program of the project's", "sh test.sh", {
      "test.sh": 'DATABASE=test.db exec npm run unit -- "$@"',
    }, true],
    ["concurrently", "DATABASE=test.db concurrently 'npm:unit' 'npm run lint'", {}, true],
    ["a second shell", "eval 'DATABASE=test.db npm run unit'", {}, false],
    ["the files that Lerna loads", "lerna run test", {
      ".env": "DATABASE=dev.db\nQUOTED='a \"b\" `touch x` $(touch x)'",
      ".env.test": "NAME=test\nDATABASE=${NAME}.db",
    }, true],
  ]
) {
  Deno.test(`the variables that come from ${name} reach the tests`, async () => {
    using repo = withScripts({ test, unit: "node --test", lint: "true" }, {
      ...files,
      "db.test.js": RESETS,
      "dev.db": "precious",
    });
    const result = await repo.run({ tests: ["db.test.js"], selected: true });
    assert.equal(result.answer.passed, true, result.answer.summary);
    assert.deepEqual(statuses(result), isReported ? ["passed db.test.js::t"] : []);
    assert.equal(repo.git("status", "--porcelain").trim(), "?? test.db");
  });
}

Deno.test("the script that `test` reaches is taken before one that stands earlier", async () => {
  const scripts = { "test": "npm run test:ci", "test:bare": "node --test" };
  using repo = withScripts({ ...scripts, "test:ci": "DATABASE=test.db node --test" }, {
    "db.test.js": RESETS,
    "dev.db": "precious",
  });
  for (const request of [{ expected: ["db.test.js"] }, { tests: ["db.test.js"] }]) {
    assert.deepEqual(statuses(await repo.run(request)), ["passed db.test.js::t"]);
  }
  assert.equal(repo.read("dev.db"), "precious");
});

Deno.test("a file that is named goes to the mocha script that lists it", async () => {
  using repo = withScripts({ "test": "mocha unit", "test:db": "DATABASE=test.db mocha db" }, {
    "unit/a.spec.js": `it("t", () => {});`,
    "db/b.spec.js": `it("t", () => require("assert").equal(process.env.DATABASE, "test.db"));`,
  });
  assert.deepEqual(statuses(await repo.run({ tests: ["db/b.spec.js"] })), [
    "passed db/b.spec.js::t",
  ]);
});

Deno.test("a sibling's `--project` runs a file that is named, and an affected one only if `test` would", async () => {
  const project = (name) => ({ displayName: name, testMatch: [`**/${name}/*.test.js`] });
  const scripts = {
    "test": "jest --selectProjects unit",
    "test:db": "DATABASE=test.db jest --selectProjects db",
  };
  const manifest = { scripts, jest: { projects: [project("unit"), project("db")] } };
  using repo = new RunnableRepository({
    "package.json": JSON.stringify(manifest),
    "unit/a.test.js": `it("t", () => {});`,
    "db/b.test.js": `it("t", () => { throw new Error(process.env.DATABASE); });`,
  });
  const tests = ["unit/a.test.js", "db/b.test.js"];
  const { answer, deferred } = await repo.run({ tests, selected: true });
  assert.equal(answer.passed, true);
  assert.deepEqual([...deferred], ["db/b.test.js"]);
  assert.match(answer.not_run[0].reason, /^only the script "test:db" may run it/);

  const failures = ["FAILED db/b.test.js::t - Error: test.db"];
  const named = await repo.run({ tests: ["db/b.test.js::t"] });
  assert.deepEqual([named.answer.failures, named.runs.length], [failures, 1]);
  repo.write({ ".ripple/config.toml": '[check]\nscripts = ["test:db"]' });
  const listed = await repo.run({ tests, selected: true });
  assert.deepEqual(statuses(listed), ["failed db/b.test.js::t", "passed unit/a.test.js::t"]);
});

Deno.test("a package without test files is left to its own script, and never to pytest", async () => {
  using repo = withScripts({ test: `echo "Error: no test specified" && exit 1` }, {
    "src/a.ts": "export const a = 1;",
    "tools/icons.py": "print(1)",
  });
  const { answer, runs } = await repo.run();
  assert.deepEqual([answer.passed, runs], [false, []]);
  assert.match(answer.summary, /^no tests ran: no file is named like a test/);
  assert.equal((await repo.run({ selected: true })).answer.passed, null);
  await assert.rejects(repo.run({ tests: ["src"] }), /"src": it holds no test/);
  await assert.rejects(repo.run({ tests: ["package.json"] }), /set "runner"/);

  repo.write({
    "package.json": JSON.stringify({ scripts: { test: "node -e 'process.exit(3)'" } }),
  });
  assert.equal((await repo.run({ selected: true })).answer.exit_code, 3);
  repo.write({ "package.json": JSON.stringify({ scripts: { test: "node --test" } }) });
  assert.equal((await repo.run({ selected: true })).answer.passed, null);
});

Deno.test("a task that Turborepo runs before the tests stands inside the same wrapper", async () => {
  const reset = ': > "${DATABASE:-dev.db}"';
  using repo = withScripts({ test: "DATABASE=test.db turbo run test" }, {
    "turbo.json": JSON.stringify({ tasks: { test: { dependsOn: ["reset"] } } }),
    "app/package.json": JSON.stringify({ scripts: { reset, test: "node --test" } }),
    "app/a.test.js": nodeTest(),
    "app/dev.db": "precious",
  });
  assert.deepEqual(statuses(await repo.run()), ["passed app/a.test.js::t"]);
  assert.deepEqual([repo.read("app/dev.db"), repo.read("app/test.db")], ["precious", ""]);
});

Deno.test("a package with no config of its own runs as a project of the vitest config above", async () => {
  const manifest = (name) => JSON.stringify({ name, scripts: { test: "vitest run" } });
  const test = `import { expect, test } from "vitest";
    test("t", () => expect(process.env.SHARED).toBe("1"));`;
  using repo = new RunnableRepository({
    "package.json": JSON.stringify({ workspaces: ["apps/*"] }),
    "vitest.config.mjs": `export default { test: { projects: ["apps/*"], env: { SHARED: "1" } } };`,
    "apps/site/package.json": manifest("@shop/site"),
    "apps/site/a.test.js": test,
    "apps/site/b.test.js": test,
    "apps/till/package.json": manifest(undefined),
    "apps/till/a.test.js": test,
  });
  const all = ["site/a", "site/b", "till/a"].map((name) => `passed apps/${name}.test.js::t`);
  assert.deepEqual(statuses(await repo.run()), all);
  assert.deepEqual(statuses(await repo.run({ tests: ["apps/site/a.test.js"] })), [all[0]]);
});
