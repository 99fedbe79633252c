import assert from "node:assert/strict";
import { join } from "node:path";
import { NODE_MODULES, VENV } from "../../scripts/test_tools.ts";
import { styleFor } from "../terminal/style.ts";
import { type TestRepository, testRepository } from "../testing.ts";
import { diagnose, diagnosisLines } from "./diagnosis.ts";

async function linesFor(repo: TestRepository): Promise<string[]> {
  const diagnosis = await diagnose(repo, repo.withOwnHome().env);
  return [...diagnosisLines(diagnosis, styleFor({ isTerminal: () => false }))]
    .map((line) => line.replaceAll(`${repo.root}/`, ""));
}

Deno.test("each project's runner is found, or its fix is given", async () => {
  await using repo = await testRepository({
    "api/pyproject.toml": "",
    "api/test_a.py": "",
    "api/.venv/pyvenv.cfg": "",
    "api/.venv/bin/python": "#!/bin/sh\ntouch started",
    "web/package.json": '{ "scripts": { "test": "vitest" } }',
    "web/a.test.ts": "",
  });
  assert.deepEqual((await linesFor(repo)).slice(0, 2), [
    "no  pytest (api): api/.venv/bin/python has no pytest. Run `api/.venv/bin/python -m pip install pytest`.",
    "no  vitest (web): vitest is not installed. Install the package's dependencies.",
  ]);
  repo.write({ "api/.venv": null });
  Deno.symlinkSync(VENV, join(repo.root, "api/.venv"));
  Deno.symlinkSync(NODE_MODULES, join(repo.root, "node_modules"));
  assert.deepEqual(await linesFor(repo), [
    "ok  pytest (api): in api/.venv/bin/python",
    "ok  vitest (web): node_modules/.bin/vitest",
    "no  no agent is connected. Run `ripple setup claude-code|cursor|codex|vscode|gemini|opencode`.",
  ]);
});

Deno.test("without an environment, the Python on PATH is asked", async () => {
  await using repo = await testRepository({ "test_a.py": "" });
  repo.env.PATH = join(VENV, "bin");
  assert.match((await linesFor(repo))[0], /^ok {2}pytest: in .*python3$/);
  repo.env.PATH = "";
  assert.match((await linesFor(repo))[0], /^no .*no python3 on PATH/);
});

Deno.test("a configured command is looked for, and a mistake in the settings is a finding", async () => {
  await using repo = await testRepository({
    "test_a.py": "",
    ".ripple/config.toml": '[check]\ncommand = "./run-tests -q"',
  });
  assert.match((await linesFor(repo))[0], /^no .*no program "\.\/run-tests"/);
  repo.write({ "run-tests": "" });
  assert.match((await linesFor(repo))[0], /^ok .*runs \.\/run-tests -q$/);
  repo.write({ ".ripple/config.toml": "[check]\ntimeout = -1" });
  assert.match((await linesFor(repo))[0], /^no .*check\.timeout/);
});
