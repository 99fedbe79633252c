import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, globSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { MANAGERS, PYTHON, pythonTool, VENV } from "../../scripts/test_tools.ts";
import { RunnableRepository, statuses } from "./testing.ts";

const SHOP = {
  ".gitignore": ".venv\nnode_modules\n__pycache__\n.pytest_cache\n.pdm-python\n",
  ".env.test": "DATABASE=test.db\n",
  "src/shop/__init__.py": "RATE = 2\n",
  "tests/test_a.py": "import shop\ndef test_rate(): assert shop.RATE == 2\n",
};
const NEEDS_VARIABLE = "import os\ndef test_rate(): assert os.environ['DATABASE'] == 'test.db'\n";
const PASSED = ["passed tests/test_a.py::test_rate"];
const FAILED = ["failed tests/test_a.py::test_rate"];
const BROKEN = { "src/shop/__init__.py": "RATE = 3\n" };

/** The dependency is not installed, so a manager that syncs would fail. */
const manifest = (more = "", python = ">=3.9") =>
  `[project]
name = "shop"
version = "1"
requires-python = "${python}"
dependencies = ["absent @ file:///absent"]
${more}`;

/** A project with no environment yet, whose manager is on PATH and keeps its files in scratch. */
function project(files, variables = {}) {
  const repo = new RunnableRepository({ ...SHOP, "pyproject.toml": manifest(), ...files });
  Deno.removeSync(repo.path(".venv"));
  const env = {
    PATH: [dirname(pythonTool("uv", MANAGERS)), Deno.env.get("PATH")].join(delimiter),
    HOME: repo.scratch,
    XDG_CACHE_HOME: join(repo.scratch, "cache"),
    ...variables,
  };
  const lines = Object.entries(env).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  repo.commit({ ".ripple/config.toml": ["[check.env]", ...lines].join("\n") });
  return Object.assign(repo, { env });
}

/** Gives an environment pytest, and the line that an editable install of the project writes. */
function install(repo, environment) {
  if (!existsSync(environment)) spawnSync(PYTHON, ["-m", "venv", "--without-pip", environment]);
  const packagesIn = (folder) => globSync(join(folder, "lib/*/site-packages"))[0];
  const paths = [repo.path("src"), packagesIn(VENV)];
  Deno.writeTextFileSync(join(packagesIn(environment), "shop.pth"), paths.join("\n"));
}

const lacks = (manager) => ({ ignore: !existsSync(pythonTool(manager, MANAGERS)) });

Deno.test("a linked work tree borrows an editable install, and tests its own code", async () => {
  using repo = project({});
  install(repo, repo.path(".venv"));
  const result = await repo.runInWorkTree(BROKEN);
  assert.deepEqual(statuses(result), FAILED);
  assert.match(result.answer.notes[0], /^Tested src\/shop of this work tree/);
});

Deno.test("uv starts the tests with its variables, and syncs nothing", async () => {
  using repo = project({ "uv.lock": "", "tests/test_a.py": NEEDS_VARIABLE }, {
    UV_ENV_FILE: ".env.test",
  });
  install(repo, repo.path(".venv"));
  assert.deepEqual(statuses(await repo.run()), PASSED);
  assert.deepEqual(statuses(await repo.runInWorkTree({})), PASSED);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("poetry's environment serves linked work trees too", lacks("poetry"), async () => {
  using repo = project({ "poetry.lock": "" });
  const options = { cwd: repo.root, env: repo.env, encoding: "utf8" } as const;
  const prefix = ["run", "python", "-c", "import sys; print(sys.prefix)"];
  const environment = spawnSync(pythonTool("poetry", MANAGERS), prefix, options).stdout.trim();
  assert.ok(environment.startsWith(repo.scratch), environment);
  install(repo, environment);
  assert.deepEqual(statuses(await repo.run()), PASSED);
  const linked = await repo.runInWorkTree(BROKEN);
  assert.deepEqual(statuses(linked), FAILED);
  assert.match(linked.answer.command, /^poetry --project/);
  assert.equal(globSync(join(dirname(environment), "*/pyvenv.cfg")).length, 1);
});

Deno.test("pdm runs the project's script, and replaces no environment", lacks("pdm"), async () => {
  const script = '[tool.pdm.scripts]\ntest = { cmd = "python -m pytest", env_file = ".env.test" }';
  using repo = project({
    "pdm.lock": "",
    "pyproject.toml": manifest(script),
    "tests/test_a.py": NEEDS_VARIABLE,
  });
  install(repo, repo.path(".venv"));
  assert.deepEqual(statuses(await repo.run({ tests: ["tests/test_a.py"] })), PASSED);
  assert.deepEqual(statuses(await repo.runInWorkTree({})), PASSED);
  repo.write({ "pyproject.toml": manifest(script, "<3") });
  assert.match((await repo.run()).answer.summary, /^pdm has no environment that suits/);
  assert.equal(globSync(repo.path(".venv/lib/*/site-packages/shop.pth")).length, 1);
});
