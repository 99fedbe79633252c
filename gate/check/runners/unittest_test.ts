import assert from "node:assert/strict";
import { RunnableRepository, statuses } from "../testing.ts";

const SITE = {
  "site/manage.py": `import os, sys
from django.core.management import execute_from_command_line
if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
    execute_from_command_line(sys.argv)
`,
  "site/settings.py": `SECRET_KEY = "x"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
`,
  "site/shop/__init__.py": "",
  "site/shop/tests.py": `import unittest
from django.test import TestCase
class Prices(TestCase):
    def test_passes(self): pass
    def test_parts(self):
        for n in range(3):
            with self.subTest(n=n): self.assertEqual(n, 0)
    @unittest.skip("no bank")
    def test_skipped(self): pass
class Stock(TestCase):
    def test_counts(self): pass
`,
};

Deno.test("Django's runner gives each test's outcome, and takes test ids", async () => {
  using repository = new RunnableRepository(SITE);
  assert.deepEqual(statuses(await repository.run({ trace: true })), [
    "failed site/shop/tests.py::Prices::test_parts",
    "passed site/shop/tests.py::Prices::test_passes",
    "passed site/shop/tests.py::Stock::test_counts",
    "skipped site/shop/tests.py::Prices::test_skipped",
  ]);
  const one = await repository.run({ tests: ["site/shop/tests.py::Stock::test_counts"] });
  assert.equal(one.answer.passed, true);
  assert.match(one.answer.command, /manage\.py test --noinput shop\.tests\.Stock\.test_counts/);
});

Deno.test("Django's parallel run reports the selected tests alone", async () => {
  const config = { ".ripple/config.toml": "[check]\nparallel = 2\nkeepdb = true\n" };
  using repository = new RunnableRepository({ ...SITE, ...config });
  const tests = ["site/shop/tests.py::Prices::test_passes", "site/shop/tests.py::Stock"];
  const result = await repository.run({ tests, selected: true, trace: true });
  assert.match(result.answer.command, /--keepdb --parallel=2/);
  assert.deepEqual(statuses(result), [`passed ${tests[0]}`, `passed ${tests[1]}::test_counts`]);
});

Deno.test("unittest runs a folder that is no package, and names what does not load", async () => {
  using repository = new RunnableRepository({
    "Makefile": "test:\n\tpython -m unittest discover -s tests\n",
    "tests/helper.py": "",
    "tests/test_a.py": `import unittest, helper
class A(unittest.TestCase):
    def test_runs_a_suite(self):
        class Inner(unittest.TestCase):
            def runTest(self): self.fail()
        unittest.TestSuite([Inner()])(unittest.TestResult())
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError
    def test_never(self): pass
`,
    "tests/test_b.py": "import gone, unittest\nclass C(unittest.TestCase): pass\n",
  });
  assert.deepEqual(statuses(await repository.run()), [
    "error tests/test_a.py::B",
    "error tests/test_b.py",
    "passed tests/test_a.py::A::test_runs_a_suite",
  ]);
  const none = await repository.run({}, { testCommand: ".venv/bin/python -m unittest" });
  assert.deepEqual([none.answer.passed, none.answer.summary], [false, "no tests ran"]);
});

Deno.test("where Django cannot start, the summary names the error", async () => {
  const settings = `print("Known Error: none")\nclass Gone(Exception): pass\nraise Gone("a.html")`;
  using repository = new RunnableRepository({ ...SITE, "site/settings.py": settings });
  assert.match((await repository.run()).answer.summary, /status 1: settings.Gone: a.html$/);
});
