import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { globSync } from "node:fs";
import { delimiter, join } from "node:path";
import { NEWEST_MODULES, NODE_MODULES } from "../../../../scripts/test_tools.ts";
import { RunnableRepository, statuses } from "../../testing.ts";

const [BUN_FOLDER] = globSync("@oven/*/bin", { cwd: NODE_MODULES }).sort();
const PATH = [join(NEWEST_MODULES, ".bin"), join(NODE_MODULES, BUN_FOLDER), Deno.env.get("PATH")]
  .join(delimiter);

/** What marks each manager's workspace. Yarn makes no `node_modules`: it uses Plug'n'Play. */
const WORKSPACES = {
  pnpm: { "pnpm-workspace.yaml": "packages: [app, money]" },
  yarn: { "yarn.lock": "", ".yarnrc.yml": "enableTelemetry: false\nenableNetwork: false" },
  bun: {},
};

for (const [manager, marks] of Object.entries(WORKSPACES)) {
  Deno.test(`${manager} runs the script, and builds the package that the tests load`, async () => {
    const app = (test) =>
      JSON.stringify({ name: "app", scripts: { test }, dependencies: { money: "workspace:*" } });
    using repo = new RunnableRepository({
      ...marks,
      ".gitignore": ".venv\nnode_modules\ndist\n.yarn\n.pnp.*\n",
      "package.json": JSON.stringify({ name: "root", workspaces: ["app", "money"] }),
      "money/package.json": JSON.stringify({
        name: "money",
        version: "1.0.0",
        main: "dist/index.js",
        scripts: { build: "mkdir -p dist && cp index.js dist/" },
      }),
      "money/index.js": "exports.rate = 2;",
      "app/package.json": app("DATABASE=test.db node --test"),
      "app/a $(b).test.js": `require("node:test")("pays (1|2)", () => require("node:assert")
        .deepEqual([require("money").rate, process.env.DATABASE], [2, "test.db"]));`,
    });
    Deno.removeSync(repo.path("node_modules"));
    const env = { PATH, HOME: repo.scratch, YARN_ENABLE_IMMUTABLE_INSTALLS: "false" };
    const words = manager === "pnpm" ? ["install", "--offline"] : ["install"];
    const installed = spawnSync(manager, words, { cwd: repo.root, env, encoding: "utf8" });
    assert.equal(installed.status, 0, installed.stdout + installed.stderr);
    repo.write({
      ".ripple/config.toml": `[check.env]\nPATH = '${PATH}'\nHOME = '${repo.scratch}'`,
    });

    const id = "app/a $(b).test.js::pays (1|2)";
    const managed = await repo.run();
    assert.deepEqual(statuses(managed), [`passed ${id}`], JSON.stringify(managed.answer));
    assert.equal(managed.runs[0].launch.command[0], manager);
    const titled = await repo.run({ tests: [id] });
    assert.deepEqual(statuses(titled), [`passed ${id}`], JSON.stringify(titled.answer));
    // Here the selection cannot stand last, so a shell runs the script in the manager's place.
    repo.write({
      "app/package.json": app("DATABASE=test.db node --test *.test.js && echo done"),
      "money/index.js": "exports.rate = 3;",
    });
    const { answer } = await repo.run({ tests: [id] });
    assert.match(answer.failures.join(), /pays .* 3,/, JSON.stringify(answer));
  });
}

Deno.test("Yarn 1's variables reach the tests, also where a shell runs the script in its place", async () => {
  const manifest = (test) => JSON.stringify({ scripts: { test } });
  const path = [join(NODE_MODULES, "yarn", "bin"), Deno.env.get("PATH")].join(delimiter);
  using repo = new RunnableRepository({
    "package.json": manifest("node --test && echo done"),
    "yarn.lock": "# yarn lockfile v1",
    ".yarnrc": 'env:\n  DATABASE "test.db"\n',
    ".ripple/config.toml": `[check.env]\nPATH = '${path}'`,
    "a $(b).test.js": `const test = require("node:test");
      test("pays (1|2)", () => require("node:assert").equal(process.env.DATABASE, "test.db"));`,
  });
  const id = "a $(b).test.js::pays (1|2)";
  const result = await repo.run({ tests: [id] });
  assert.deepEqual(statuses(result), [`passed ${id}`], JSON.stringify(result.answer));
  repo.write({ "package.json": manifest("echo no database && false && node --test") });
  assert.match((await repo.run()).answer.summary, /status 1: no database$/);
});
