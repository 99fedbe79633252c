// Tests that a file makes as it loads. Only the runner can list them, so the file stands for them.

import assert from "node:assert/strict";
import { forSymbol } from "./testing.ts";

const HEAD = `import sys, types, unittest
import app
from shared import add_suites
class Template:
    def setUp(self): app.prepare()
    def test_read(self): app.read()
class Plain(unittest.TestCase):
    def setUp(self): super().setUp()
    def test_plain(self): ...
`;

const FILES = {
  "app.py": "def prepare(): ...\ndef read(): ...\ndef other(): ...\n",
  "shared.py": "def add_suites(module, base): ...\n",
  "test_other.py": "import app\ndef test_other(): app.other()\n",
};

async function runFor(files: Record<string, string>, symbol: string) {
  return (await forSymbol({ ...FILES, ...files }, symbol)).runnable;
}

for (
  const [title, source] of Object.entries({
    "a loop with a blank line": `module = sys.modules[__name__]
for name in "ab":
    made = type(name, (Template, unittest.TestCase), {})

    setattr(module, name, made)`,
    "type()": `Imap = type("Imap", (Template, unittest.TestCase), {})`,
    "new_class()": `Imap = types.new_class("Imap", (Template, unittest.TestCase))`,
    "a helper that is given the globals": "add_suites(globals(), Template)",
    "a helper that is given the module": "add_suites(sys.modules[__name__], Template)",
    "a factory": `def suite_for(kind): return type(kind, (Template, unittest.TestCase), {})
TestImap = suite_for("imap")`,
    "load_tests": "def load_tests(loader, tests, pattern): return add_suites(tests, Template)",
  })
) {
  Deno.test(`a file runs whole for the suites that it makes by ${title}`, async () => {
    const files = { "test_mail.py": `${HEAD}${source}\n` };
    assert.deepEqual(await runFor(files, "app.read"), ["test_mail.py"]);
    assert.deepEqual(await runFor(files, "app.prepare"), ["test_mail.py"]);
    assert.deepEqual(await runFor(files, "app.other"), ["test_other.py"]);
  });
}

Deno.test("a made suite runs the tests that it inherits from another file", async () => {
  const files = {
    "test_base.py": `import app, unittest
class Base(unittest.TestCase):
    def setUp(self): super().setUp()
    def test_read(self): app.read()
`,
    "test_mail.py": `import test_base\nImap = type("Imap", (test_base.Base,), {})\n`,
  };
  assert.deepEqual((await runFor(files, "app.read")).toSorted(), ["test_base.py", "test_mail.py"]);
});

Deno.test("a stand-in that type() makes is no suite", async () => {
  const tests = `import app
Fake = type("Fake", (), {})
def helper(): app.read()
def test_read(): helper()
def test_not(): ...
`;
  assert.deepEqual(await runFor({ "test_mail.py": tests }, "app.read"), [
    "test_mail.py::test_read",
  ]);
});
