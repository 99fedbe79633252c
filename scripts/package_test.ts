import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { testRepository } from "../cli/testing.ts";
import { TestRepository } from "../gate/workspace/git/test_repository.ts";
import { buildPackages } from "./package.ts";
import { smokeTest } from "./smoke.ts";
import { PYTHON } from "./test_tools.ts";

Deno.test("the packages install outside the checkout", async (t) => {
  await using place = await testRepository();
  const dist = join(place.scratch, "dist");
  const { tarball, wheel } = await buildPackages(dist, "owner/name");
  const run = (program, ...args) => execFileSync(program, args, { cwd: place.root, stdio: "pipe" });

  // A `deno` that comes first on PATH, and that is too old to start ripple.
  const old = join(place.scratch, "old");
  mkdirSync(old);
  writeFileSync(join(old, "deno"), '#!/bin/sh\necho "deno 2.2.0"\n', { mode: 0o755 });
  const env = { PATH: `${old}:${Deno.env.get("PATH")}` };

  await t.step("with npm, and use their own Deno", async () => {
    const prefix = join(place.scratch, "npm");
    run("npm", "install", "-g", "--prefix", prefix, "--ignore-scripts", "--no-audit", tarball);
    await smokeTest(join(prefix, "bin/ripple"), env);
    const manifest = readFileSync(
      join(prefix, "lib/node_modules/@ripple/cli/package.json"),
      "utf8",
    );
    assert.equal(JSON.parse(manifest).repository.url, "git+https://github.com/owner/name.git");
  });

  await t.step("with pip, and use their own Deno", async () => {
    const environment = join(place.scratch, "venv");
    run(PYTHON, "-m", "venv", "--without-pip", environment);
    run(PYTHON, "-m", "pip", "--python", join(environment, "bin/python"), "install", wheel);
    await smokeTest(join(environment, "bin/ripple"), env);
    // This is the script that uvx looks for.
    assert.match(run(join(environment, "bin/ripple-cli"), "--help").toString(), /^Usage: ripple/);
  });

  await t.step("a launcher refuses a working folder that was deleted", () => {
    const script = 'mkdir gone && cd gone && rmdir ../gone && "$0" --version';
    const { stderr } = spawnSync("sh", ["-c", script, join(dist, "ripple")], {
      cwd: place.scratch,
    });
    assert.match(stderr.toString(), /the working folder is gone/);
  });

  await t.step("a launcher leaves NODE_OPTIONS to the tests", () => {
    using repo = new TestRepository({
      "package.json": '{ "scripts": { "test": "node --test" } }',
      "preload.cjs": "if (globalThis.Deno) Deno.exit(9); globalThis.preloaded = () => {};",
      "a.test.js": 'require("node:test")("it", () => preloaded());',
    });
    const { status, stdout } = spawnSync(join(dist, "ripple"), ["check"], {
      cwd: repo.root,
      env: {
        ...Deno.env.toObject(),
        RIPPLE_CACHE_DIR: join(repo.scratch, "cache"),
        NODE_OPTIONS: `--require ${repo.path("preload.cjs")}`,
      },
    });
    assert.equal(status, 0);
    assert.match(stdout.toString(), /1 passed/);
  });

  await t.step("a launcher names a limit under which the runtime would die", () => {
    const limits = ["-n 24", ...Deno.build.os === "linux" ? ["-v 4000000"] : []];
    for (const limit of limits) {
      const script = `ulimit ${limit} && "$0" --version`;
      const { stderr } = spawnSync("sh", ["-c", script, join(dist, "ripple")]);
      assert.match(stderr.toString(), new RegExp(`it needs "ulimit ${limit.slice(0, 2)}`));
    }
  });

  await t.step("a launcher without a Deno of its own refuses an old or a relative one", () => {
    rmSync(join(dist, "deno"));
    const start = (PATH) =>
      spawnSync(join(dist, "ripple"), ["--version"], { cwd: place.scratch, env: { PATH } });
    assert.match(start(old).stderr.toString(), /needs deno 2\.9 or later, and .* is deno 2\.2\.0/);
    assert.match(start("./old").stderr.toString(), /deno is not on PATH/);
  });
});
