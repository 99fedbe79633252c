import assert from "node:assert/strict";
import { NEWEST_MODULES } from "../../scripts/test_tools.ts";
import { NxTasks } from "./projects/nx_tasks.ts";
import { RunnableRepository, statuses } from "./testing.ts";

const records = (name) =>
  `require("node:test")("t", () => require("node:fs").writeFileSync("${name}.log",
    [process.env.WRAPPER, process.env.DATABASE, process.env.REGION].join()));`;

Deno.test("Nx's own targets decide what runs, where, after what and with which variables", async () => {
  const project = (name, targets, more) => JSON.stringify({ name, targets, ...more });
  using repo = new RunnableRepository({
    ".gitignore": ".venv\nnode_modules\n.nx\n*.log\n",
    "package.json": JSON.stringify({ scripts: { test: "WRAPPER=on nx run-many -t test -c ci" } }),
    "nx.json": JSON.stringify({ targetDefaults: { test: { dependsOn: ["^seed"] } } }),
    ".env": "DATABASE=dev.db",
    "db/project.json": project("db", { seed: { command: "echo $WRAPPER > seed.log" } }),
    "api/project.json": project("api", {
      test: {
        command: "node --test api/*.test.js",
        configurations: { ci: { env: { REGION: "eu" } } },
      },
    }, { implicitDependencies: ["db"] }),
    "api/.env.test.ci": "DATABASE=test.db",
    "api/a.test.js": records("api"),
    "e2e/project.json": project("e2e", { e2e: { command: "node --test e2e/*.test.js" } }),
    "e2e/b.test.js": records("e2e"),
    "odd/project.json": project("odd", { test: { command: "sh odd/run.sh" } }),
    "odd/run.sh": "exit 3",
    "odd/c.test.js": records("odd"),
  }, { modules: NEWEST_MODULES });
  const tests = ["api/a.test.js", "e2e/b.test.js", "odd/c.test.js"];
  const result = await repo.run({ tests, selected: true });
  const { answer } = result;
  assert.deepEqual(statuses(result), ["passed api/a.test.js::t"], JSON.stringify(answer));
  assert.deepEqual([repo.read("seed.log"), repo.read("api.log")], ["on\n", "on,test.db,eu"]);
  assert.match(answer.not_run[0].reason, /^only the Nx task "e2e:e2e" runs it/);
  assert.equal(answer.passed, false);
  assert.match(answer.summary, /^odd: the test script exited with status 1/);
});

Deno.test("an executor's target is a line, unless one of its options would be lost", () => {
  const lineOf = (executor, options) => {
    const nodes = { api: { data: { root: "apps/api", targets: { test: { executor, options } } } } };
    return new NxTasks({ nodes, dependencies: {} }, "").of("apps/api/a.test.ts").start.line;
  };
  const jestConfig = "apps/api/jest.unit.ts";
  assert.equal(
    lineOf("@nx/jest:jest", { jestConfig, runInBand: true, passWithNoTests: true }),
    "cd ../.. && jest --config apps/api/jest.unit.ts --runInBand=true",
  );
  assert.equal(
    lineOf("@nx/vite:test", { configFile: "apps/api/vite.config.ts" }),
    "cd ../.. && vitest run --root apps/api --config vite.config.ts",
  );
  const whole = "nx run api:test --skip-nx-cache";
  assert.equal(lineOf("@nx/jest:jest", { jestConfig, setupFile: "setup.ts" }), whole);
  assert.equal(lineOf("nx:run-commands", { command: "jest", envFile: ".env.ci" }), whole);
  assert.equal(lineOf("@angular/build:karma", {}), whole);
});
