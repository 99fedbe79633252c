import assert from "node:assert/strict";
import { PYTHON } from "../../../scripts/test_tools.ts";
import { MANAGERS } from "../../../scripts/test_tools.ts";
import { RunnableRepository, statuses } from "../testing.ts";

const TESTS = `import os, pytest
def test_good(): assert "ripple" not in os.environ.get("PYTEST_PLUGINS", "")
def test_bad(): raise ValueError("x" * 1000)
class TestGroup:
    @pytest.mark.parametrize("n", [1, 2])
    def test_each(self, n): pass
    @pytest.mark.skip
    def test_later(self): pass
`;

Deno.test("pytest: says how each test ended, in lines of at most 240 characters", async () => {
  using repo = new RunnableRepository({ "tests/test_a.py": TESTS });
  const result = await repo.run();
  assert.deepEqual(statuses(result), [
    "failed tests/test_a.py::test_bad",
    "passed tests/test_a.py::TestGroup::test_each[1]",
    "passed tests/test_a.py::TestGroup::test_each[2]",
    "passed tests/test_a.py::test_good",
    "skipped tests/test_a.py::TestGroup::test_later",
  ]);
  const { passed, summary, failures: [failure], exit_code, command } = result.answer;
  assert.deepEqual([passed, exit_code, command], [false, 1, ".venv/bin/python -m pytest -q"]);
  assert.match(summary, /^1 failed, 3 passed, 1 skipped in /);
  assert.match(
    failure,
    /^FAILED tests\/test_a.py::test_bad - ValueError: x+ \[truncated \d+ chars]$/,
  );
  assert.ok(failure.length <= 240);
});

Deno.test("pytest: nothing short of a test that passed is a pass", async () => {
  using repo = new RunnableRepository({
    "test_a.py": TESTS,
    "test_broken.py": "import nowhere",
    "test_empty.py": "",
    "test_exits.py": "import os\ndef test_first(): pass\ndef test_exit(): os._exit(0)",
  });
  const expected = {
    "test_broken.py": /ERROR test_broken.py - ModuleNotFoundError: No module named 'nowhere'/,
    "test_empty.py": /^no tests ran/,
    "test_exits.py": /^pytest ended early in test_exits.py::test_exit/,
    "test_a.py::test_absent": /not found: .*test_absent/,
    "test_a.py::TestGroup::test_later": /^no tests ran; 1 skipped/,
  };
  for (const [id, pattern] of Object.entries(expected)) {
    const { answer } = await repo.run({ tests: [id] });
    assert.equal(answer.passed, false, id);
    assert.match([answer.summary, ...answer.failures].join("\n"), pattern);
  }
  const missing = await repo.run({}, { testCommand: `${PYTHON} -S -m pytest` });
  assert.match(missing.answer.summary, /^pytest is not installed/);
  const absent = await repo.run({}, { python: "no-such-python" });
  assert.match(absent.answer.summary, /^pytest did not start/);
});

Deno.test("pytest: a timeout names the test that was running", async () => {
  using repo = new RunnableRepository({
    "test_a.py": "import time\ndef test_slow(): time.sleep(99)",
  });
  const { answer } = await repo.run({}, { timeout: 3 });
  assert.deepEqual([answer.passed, answer.timed_out], [false, true]);
  assert.match(answer.summary, /^timed out( in test_a.py::test_slow)?$/);
});

Deno.test("pytest: more ids than a command line holds", async () => {
  const names = Array.from({ length: 1200 }, (_, n) => `test_${"long_".repeat(400)}${n}`);
  using repo = new RunnableRepository({
    "test_a.py": [...names, "test_other"].map((name) => `def ${name}(): pass\n`).join(""),
  });
  const tests = [...names, "test_absent"].map((name) => `test_a.py::${name}`);
  const { answer } = await repo.run({ tests });
  assert.match(answer.summary, /^1200 passed, 1 error/);
  assert.deepEqual(answer.failures, ["ERROR test_a.py::test_absent - no such test"]);
});

Deno.test("pytest: a chosen id that matches nothing runs its file; fail-fast stops", async () => {
  using repo = new RunnableRepository({ "test_a.py": TESTS, "test_b.py": TESTS });
  const tests = ["test_b.py::TestGroup::test_each", "test_a.py::test_renamed"];
  assert.deepEqual(statuses(await repo.run({ tests, selected: true, failFast: true })), [
    "failed test_a.py::test_bad",
    "passed test_a.py::test_good",
    "passed test_b.py::TestGroup::test_each[1]",
    "passed test_b.py::TestGroup::test_each[2]",
  ]);
});

Deno.test("pytest: each project of a monorepo has its own folder and command", async () => {
  using repo = new RunnableRepository({
    "api/pyproject.toml": "",
    "api/app.py": "NAME = 'api'",
    "api/tests/test_app.py": "import app\ndef test_name(): assert app.NAME == 'api'",
    "jobs/lib/app.py": "NAME = 'jobs'",
    "jobs/tests/test_app.py": "import app\ndef test_name(): assert app.NAME == 'jobs'",
    // It replaces PYTHONPATH, and so loses ripple's plugin.
    "jobs/test.sh": `PYTHONPATH=lib exec ${PYTHON} -m pytest -q "$@"`,
    ".ripple/config.toml": `[[check.projects]]\nfolder = "jobs"\ncommand = "sh test.sh"`,
  });
  const whole = await repo.run();
  assert.deepEqual(statuses(whole), ["passed api/tests/test_app.py::test_name"]);
  assert.equal(whole.answer.passed, true);
  assert.match(whole.answer.summary, /^1 passed in .*; 1 passed in /);
  const one = await repo.run({ tests: ["jobs/tests/test_app.py::test_name"] });
  assert.equal(one.answer.command, "(cd jobs && sh test.sh tests/test_app.py::test_name)");
  assert.equal(one.answer.passed, true);
});

Deno.test("pytest: only the whole suite is held to a coverage threshold", async () => {
  using repo = new RunnableRepository({
    "pytest.ini": "[pytest]\naddopts = --cov=. --cov-fail-under=100",
    "test_a.py": "def test_a(): pass\ndef unused():\n    pass",
  });
  assert.equal((await repo.run({ tests: ["test_a.py"] })).answer.passed, true);
  assert.equal((await repo.run()).answer.passed, false);
});

Deno.test("the work tree's package is tested in place of a copy, or the check fails", async () => {
  using repo = new RunnableRepository({
    ".gitignore": ".venv\nnode_modules\nelsewhere\n",
    ".ripple/config.toml": '[check]\nenv = { PYTHONPATH = "elsewhere" }\n',
    "src/shop/__init__.py": "RATE = 3\n",
    "elsewhere/shop/__init__.py": "RATE = 2\n",
    "test_a.py": "import shop\ndef test_rate(): assert shop.RATE == 2\n",
  });
  assert.deepEqual(statuses(await repo.run()), ["failed test_a.py::test_rate"]);
  repo.write({ "elsewhere/shop/fast.so": "" });
  const { answer } = await repo.run();
  assert.equal(answer.passed, false);
  assert.match(answer.summary, /elsewhere.shop.__init__\.py in place of .*src.shop.__init__\.py/);
});

Deno.test("subtests and xdist's groups leave one outcome under each test's own id", async () => {
  using repo = new RunnableRepository({
    "pytest.ini": "[pytest]\naddopts = -n1 --dist=loadgroup\n",
    "conftest.py": "collect_ignore = []\nif True: collect_ignore.append('test_b.py')\n",
    "test_a.py": `import pytest
def test_parts(subtests):
    for n in range(3):
        with subtests.test(n=n): assert n == 0
@pytest.mark.xdist_group("db")
def test_grouped(): pass
`,
    "test_b.py": "import winreg\ndef test_b(): pass\n",
  });
  const result = await repo.run({ tests: ["test_a.py", "test_b.py"], selected: true });
  assert.deepEqual(statuses(result), [
    "failed test_a.py::test_parts",
    "passed test_a.py::test_grouped",
  ]);
  assert.deepEqual(result.answer.not_run.map(({ test }) => test), ["test_b.py"]);
});

Deno.test("a test that passes when it is run again has passed, once", async () => {
  using repo = new RunnableRepository({
    "pytest.ini": "[pytest]\naddopts = --reruns=1\n",
    "test_a.py": `import pytest
tries = []
@pytest.fixture
def shaky():
    tries.append("set-up")
    assert tries.count("set-up") > 1
def test_flaky():
    tries.append("call")
    assert tries.count("call") > 1
def test_flaky_fixture(shaky): pass
def test_broken(): assert False
`,
  }, { venv: MANAGERS });
  assert.deepEqual(statuses(await repo.run()), [
    "failed test_a.py::test_broken",
    "passed test_a.py::test_flaky",
    "passed test_a.py::test_flaky_fixture",
  ]);
});

Deno.test("a folder that the project ignores stays out, also below its testpaths", async () => {
  using repo = new RunnableRepository({
    "pytest.ini": "[pytest]\ntestpaths = build/tests\naddopts = --ignore=build/tests/live\n",
    "build/tests/test_a.py": "def test_a(): pass",
    "build/tests/live/test_b.py": "def test_b(): assert False",
  });
  const tests = ["build/tests/test_a.py", "build/tests/live/test_b.py"];
  const result = await repo.run({ tests, selected: true });
  assert.deepEqual(statuses(result), [`passed ${tests[0]}::test_a`]);
  assert.deepEqual(result.answer.not_run.map(({ test }) => test), [tests[1]]);
});
