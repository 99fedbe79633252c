import assert from "node:assert/strict";
import { Repository } from "@ripple/analysis/internal/repository";
import { PYTHON } from "../../../scripts/test_tools.ts";
import { check, traceFile } from "../check.ts";
import { directLauncher, RunnableRepository, statuses } from "../testing.ts";
import { selectTests } from "./affected.ts";

const FILES = {
  "calc.py": `import functools
SCALE = 1
def add(): return 1
def sub(): return 2 * SCALE
def apply(sign): return add() if sign == "+" else sub()
def read(): return 3
@functools.cache
def settings(): return read()
def connect(): return 4
def boot(): return 5
def shout(): return 6
def fetch(): return 7
class Store:
    rows = None
    def all(self):
        if self.rows is None:
            self.rows = fetch()
        return self.rows
STORE = Store()
def work(): return 8
def handler(): return 9
`,
  "table.py": "import calc\nREADY = calc.boot()\n",
  "conftest.py": `import calc, pytest
@pytest.fixture(scope="session")
def db(): return calc.connect()
`,
  "test_calc.py": `import calc, multiprocessing, pytest, subprocess, sys
def test_add(): assert calc.apply("+") == 1
def test_sub(): assert calc.apply("-") == 2
@pytest.mark.parametrize("sign", "+-")
def test_both(sign): calc.apply(sign)
def test_cold(): calc.settings()
def test_warm(): calc.settings()
def test_db_first(db): ...
def test_db_again(db): ...
def test_fill(): calc.STORE.all()
def test_filled(): calc.STORE.all()
def test_named(): assert calc.handler
def test_worker():
    worker = multiprocessing.get_context("spawn").Process(target=calc.work)
    worker.start(); worker.join()
def test_child(): subprocess.run([sys.executable, "-c", "import calc; calc.shout()"])
`,
  "test_table.py": "import table\ndef test_ready(): ...\n",
};

function contextOf({ root, scratch }, flags = {}) {
  const cacheDir = `${scratch}/cache`;
  const repository = new Repository(root, { cacheDir });
  return {
    root,
    repository,
    launcher: directLauncher,
    cacheDir,
    temp: scratch,
    flags,
    folders: {},
  };
}

async function chosen(context, request = {}) {
  const { tests } = await selectTests(request, context);
  return tests.map((id) => id.split("::")[1]).sort().join(" ");
}

Deno.test("check --affected runs what the change can fail, and never passes on nothing", async () => {
  using repo = new RunnableRepository(FILES);
  const context = contextOf(repo);
  const idle = await check({ affected: true }, context);
  assert.deepEqual([idle.answer.passed, idle.runs], [null, []]);
  assert.match(idle.answer.summary, /^nothing to run/);

  repo.git("switch", "--quiet", "--create", "feature");
  repo.replace("calc.py", "return 4", "return 1 / 0");
  repo.commit();
  const result = await check({ affected: true, base: "main" }, context);
  assert.deepEqual(statuses(result), [
    "error test_calc.py::test_db_again",
    "error test_calc.py::test_db_first",
  ]);
  assert.equal(result.answer.passed, false);
});

const COMMANDS = {
  "plain pytest": `${PYTHON} -m pytest`,
  "xdist": `${PYTHON} -m pytest -n 2`,
  "pytest-cov": `${PYTHON} -m pytest --cov=.`,
};

for (const [title, testCommand] of Object.entries(COMMANDS)) {
  Deno.test(`a trace narrows the choice, and loses no test, under ${title}`, async () => {
    using repo = new RunnableRepository(FILES);
    const context = contextOf(repo, { testCommand });
    assert.equal((await check({ trace: true }, context)).answer.passed, true);
    const expected = {
      "calc.add": "test_add test_both[+]",
      "calc.SCALE": "test_both[-] test_sub",
      "calc.read": "test_cold test_warm",
      "calc.connect": "test_db_again test_db_first",
      "calc.boot": "test_ready",
      "calc.shout": "test_child",
      "calc.fetch": "test_fill test_filled",
      "calc.work": "test_worker",
    };
    const actual = {};
    for (const symbol of Object.keys(expected)) {
      actual[symbol] = await chosen(context, { symbols: [symbol] });
    }
    assert.deepEqual(actual, expected);
    repo.replace("calc.py", "def handler(): return 9\n", "");
    assert.equal(await chosen(context), "test_named");
  });
}

Deno.test("a cached property is shared by the tests that can reach it, and not by its namesakes'", async () => {
  using repo = new RunnableRepository({
    "shop.py": `from functools import cached_property
class Tags:
    @cached_property
    def rows(self): return 1
class Tools:
    rows = 2
TAGS = Tags()
def count(table): return table.rows
`,
    "conftest.py": "import shop\nshop.count(shop.Tools())\n",
    "test_shop.py": `import shop
def test_cold(): shop.count(shop.TAGS)
def test_warm(): shop.count(shop.TAGS)
def test_other(): shop.count(shop.Tools())
`,
  });
  const context = contextOf(repo);
  await check({ trace: true }, context);
  assert.equal(await chosen(context, { symbols: ["Tags.rows"] }), "test_cold test_warm");
});

Deno.test("a method's new parameter selects the tests in which a library called it", async () => {
  using repo = new RunnableRepository({
    "shell.py": `import cmd
class Shell(cmd.Cmd):
    def do_add(self, line): ...
    def do_sub(self, line): ...
def run(line): Shell().onecmd(line.lower())
`,
    "test_shell.py": `from shell import run
def test_add(): run("ADD")
def test_sub(): run("SUB")
`,
  });
  const context = contextOf(repo, { testCommand: COMMANDS["plain pytest"] });
  await check({}, context);
  repo.replace("shell.py", "do_add(self, line)", "do_add(self, line, more)");
  assert.equal(await chosen(context), "test_add");
  repo.replace("shell.py", "    def do_add(self, line, more): ...\n", "");
  assert.equal(await chosen(context), "test_add test_sub");
});

Deno.test("an attribute selects the tests that read its name and also met its class", async () => {
  using repo = new RunnableRepository({
    "shapes.py": `class Square:
    sides = 4
class Triangle:
    sides = 3
def square(): return Square()
def triangle(): return Triangle()
KEPT = square()
def kept(): return KEPT
def sides(kind): return [square, triangle, kept][kind]().sides
`,
    "test_shapes.py": `from shapes import sides
def test_square(): sides(0)
def test_triangle(): sides(1)
def test_kept(): sides(2)
`,
  });
  const context = contextOf(repo, { testCommand: COMMANDS["plain pytest"] });
  await check({}, context);
  assert.equal(await chosen(context, { symbols: ["Triangle.sides"] }), "test_triangle");
  assert.match(await chosen(context, { symbols: ["Square.sides"] }), /test_kept test_square/);
});

Deno.test("a trace tells who used a class that the change removes, but not one that went earlier", async () => {
  using repo = new RunnableRepository({
    "sign.py": `class Short: ...
class Long: ...
def short(): return Short()
def long(): return Long()
def sign(kind): return [short, long][kind]()
`,
    "test_sign.py": `from sign import sign
def test_short(): sign(0)
def test_long(): sign(1)
`,
  });
  const context = contextOf(repo, { testCommand: COMMANDS["plain pytest"] });
  await check({}, context);
  repo.replace("sign.py", "class Short: ...\n", "");
  assert.equal(await chosen(context), "test_short");
  repo.commit();
  assert.equal(await chosen(context, { symbols: ["sign.short"] }), "test_long test_short");
});

Deno.test("a removed method selects the tests that named it and also met its class", async () => {
  const shapes = (member) =>
    `class Square:
    def area(self): ...
class Triangle:
    sides = 3
    ${member}
def square(): return Square()
def triangle(): return Triangle()
def measurer(kind): return [square, triangle][kind]().area
`;
  using repo = new RunnableRepository({
    "shapes.py": shapes("def area(self): ..."),
    "test_shapes.py": `from shapes import measurer
def test_square(): measurer(0)
def test_triangle(): measurer(1)
`,
  });
  const context = contextOf(repo, { testCommand: COMMANDS["plain pytest"] });
  await check({}, context);
  repo.write({ "shapes.py": shapes("") });
  assert.equal(await chosen(context), "test_triangle");
});

Deno.test("what changed since the trace only widens the choice, until it is traced again", async () => {
  using repo = new RunnableRepository(FILES);
  const context = contextOf(repo);
  await check({ trace: true }, context);
  repo.replace("calc.py", "return 2 * SCALE", "return 2 * add()");
  assert.equal(await chosen(context), "test_both[-] test_sub");
  repo.commit();
  assert.equal(await chosen(context, { symbols: ["calc.add"] }), "test_add test_both test_sub");
  assert.equal(await chosen(context, { symbols: ["calc.sub"] }), "test_both[-] test_sub");

  repo.commit({ "requirements.txt": "six" });
  assert.equal(await chosen(context, { symbols: ["calc.sub"] }), "test_add test_both test_sub");
  assert.match((await selectTests({}, context)).stale_trace, /^requirements.txt changed/);
  await check({ tests: ["test_calc.py::test_add"], trace: true }, context);
  assert.equal(await chosen(context, { symbols: ["calc.sub"] }), "test_both test_sub");
});

Deno.test("chosen tests of no suite, or of no known runner, do not stop the others", async () => {
  const test = "import calc\ndef test_add(): calc.add()";
  using repo = new RunnableRepository({
    ".ripple/config.toml": `[check]\nexclude = ["samples/**"]`,
    "calc.py": "def add(): return 1",
    "test_calc.py": test,
    "samples/test_sample.py": test,
  });
  repo.replace("calc.py", "1", "2");
  repo.write({ "a.test.js": `import test from "ava";\ntest("a", () => {});` });
  const result = await check({ affected: true }, contextOf(repo));
  assert.deepEqual(statuses(result), ["passed test_calc.py::test_add"]);
  assert.deepEqual(result.answer.not_run.map(({ test }) => test), ["a.test.js"]);
});

Deno.test("where no test is known, a change runs the project's own command", async () => {
  using repo = new RunnableRepository({ "calc.py": "ONE = 1", "tests.py": "import calc" });
  repo.replace("calc.py", "1", "1 / 0");
  const context = contextOf(repo, { testCommand: `${PYTHON} tests.py` });
  const { answer } = await check({ affected: true }, context);
  assert.deepEqual([answer.passed, answer.selection.all], [false, true]);
});

const SCRIPTS = {
  vitest: ["vitest run", `import { test } from "vitest";`],
  jest: ["jest --runInBand", ""],
  node: ["node --test", `import { test } from "node:test";`],
};

for (const [runner, [script, head]] of Object.entries(SCRIPTS)) {
  Deno.test(`every check traces ${runner}, by test file`, async () => {
    const load = (names, from) =>
      runner === "jest"
        ? `const ${names} = require("${from}");`
        : `import ${names} from "${from}";`;
    const test = (body) =>
      `${head}\n${load("{ apply }", "./calc.js")}\n${load("{ execSync }", "node:child_process")}
      test("it", () => { ${body}; });`;
    using repo = new RunnableRepository({
      "package.json": JSON.stringify({
        type: runner === "jest" ? "commonjs" : "module",
        scripts: { test: script },
      }),
      "calc.js": `function add() { return 1; }
        function sub() { return 2; }
        const kept = [() => 3].map((one) => one);
        function apply(sign) { return sign === "+" ? add() : sub(); }
        ${runner === "jest" ? "module.exports = { apply };" : "export { apply };"}`,
      "add.test.js": test(`apply("+")`),
      "sub.test.js": test(`apply("-")`),
      "child.test.js": test(`apply("+"); execSync("node --version")`),
    });
    const context = contextOf(repo);
    const files = async (request) =>
      (await selectTests(request, context)).tests.toSorted().join(" ");
    assert.equal((await check({}, context)).answer.passed, true);
    assert.equal(await files({ symbols: ["add"] }), "add.test.js child.test.js");
    repo.replace("calc.js", "return 2", "return 4");
    assert.equal(await files({}), "child.test.js sub.test.js");
    assert.equal(await files({ static: true }), "add.test.js child.test.js sub.test.js");
  });
}

Deno.test("without isolation, what an earlier file ran counts only where it can be reached", async () => {
  const test = (body) =>
    `import { test } from "vitest"; import * as calc from "./calc.js";
    test("it", () => { ${body}; });`;
  using repo = new RunnableRepository({
    "package.json": JSON.stringify({ type: "module", scripts: { test: "vitest run" } }),
    "vitest.config.js": `import { BaseSequencer } from "vitest/node";
      class ByName extends BaseSequencer {
        sort(files) { return files.toSorted((a, b) => a.moduleId.localeCompare(b.moduleId)); }
      }
      export default { test: { isolate: false, maxWorkers: 1, sequence: { sequencer: ByName } } };`,
    "calc.js": `let kept;
      function read() { return 1; }
      export function settings() { return kept ??= read(); }
      export function add() { return 2; }
      export function install() { process.on("sum", () => 3); }
      export function other() { return 4; }`,
    "a.test.js": test("calc.settings(); calc.add(); calc.install()"),
    "b.test.js": test("calc.settings()"),
    "c.test.js": test(`process.emit("sum")`),
    "d.test.js": test("calc.other()"),
  });
  const context = contextOf(repo);
  assert.equal((await check({}, context)).answer.passed, true);
  const { text: carried } = await traceFile(repo.root, context.cacheDir);
  const files = async (symbol, more = {}) =>
    (await selectTests({ symbols: [symbol], ...more }, context)).tests.toSorted().join(" ");
  assert.equal(await files("add"), "a.test.js");
  assert.equal(await files("add", { carried }), "a.test.js");
  assert.equal(await files("read"), "a.test.js b.test.js");
  assert.equal(await files("install", { static: true }), "a.test.js");
  assert.equal(await files("install"), "a.test.js c.test.js");
});

const SITE = {
  "manage.py": `import os, sys
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
`,
  "settings.py": `SECRET_KEY = "x"
INSTALLED_APPS = ["shop"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
`,
  "shop/__init__.py": "",
  "shop/templates/a.html": "a",
  "shop/templates/b.html": "b",
  "shop/pages.py": `from django.template.loader import render_to_string
def first(): return render_to_string("a.html")
def second(): return render_to_string("b.html")
def page(number): return first() if number == 1 else second()
def prepare(): return 1
`,
  "shop/tests.py": `from django.test import SimpleTestCase
from shop.pages import page, prepare
class Pages(SimpleTestCase):
    def test_a(self): page(1)
    def test_a_again(self): page(1)
    def test_b(self): page(2)
class Prepared(SimpleTestCase):
    @classmethod
    def setUpClass(cls): super().setUpClass(); prepare()
    def test_one(self): ...
    def test_two(self): ...
`,
};

for (const parallel of ["", "parallel = 2"]) {
  Deno.test(`every check traces Django's tests and their templates ${parallel}`, async () => {
    using repo = new RunnableRepository({ ...SITE, ".ripple/config.toml": `[check]\n${parallel}` });
    const context = contextOf(repo, { python: PYTHON });
    const names = async (request) =>
      (await selectTests(request, context)).tests.map((id) => id.split("::")[2]).sort().join(" ");
    assert.equal((await check({}, context)).answer.passed, true);
    assert.equal(await names({ symbols: ["second"] }), "test_b");
    assert.equal(await names({ symbols: ["prepare"] }), "test_one test_two");
    repo.replace("shop/templates/a.html", "a", "c");
    assert.equal(await names({}), "test_a test_a_again");
  });
}

const GENERATED = {
  "mail.py": `def pop(): return 1
def imap(): return 1
def local(): return 1
def fetch(kind): return pop() if kind == "pop" else imap() if kind == "imap" else local()
`,
  "test_mail.py": `import unittest
import mail
class Template:
    def test_reads(self): assert mail.fetch(self.kind) == 1
class TestPlain(unittest.TestCase):
    def test_plain(self): pass
for kind in ["pop", "imap"]:
    globals()["Test" + kind] = type(NAME, (Template, unittest.TestCase), {"kind": kind})
`,
};

for (
  const [runner, name] of [
    ["pytest", '"Test" + kind'],
    ["unittest", '"Test" + kind'],
    ["unittest", '"TestAny"'],
  ]
) {
  Deno.test(`a whole run of ${runner} traces the tests generated as ${name}`, async () => {
    using repo = new RunnableRepository({
      ...GENERATED,
      "test_mail.py": GENERATED["test_mail.py"].replace("NAME", name),
      ".ripple/config.toml": `[check]\ncommand = ["${PYTHON}", "-m", "${runner}"]\n`,
    });
    const context = contextOf(repo, { python: PYTHON });
    const runsFor = async (...symbols) =>
      (await selectTests({ symbols }, context)).tests.includes("test_mail.py");
    await check({ tests: ["test_mail.py::Testpop"] }, context);
    assert.equal(await runsFor("mail.local"), true);
    assert.equal((await check({}, context)).answer.passed, true);
    assert.equal(await runsFor("mail.local"), false);
    assert.equal(await runsFor("mail.pop"), true);
    assert.equal(await runsFor("mail.imap"), true);
    repo.replace("test_mail.py", '"imap"]', '"imap", "local"]');
    assert.ok((await selectTests({}, context)).tests.includes("test_mail.py"));
    assert.equal(await runsFor("mail.local"), true);
  });
}

Deno.test("a trace serves a new work tree, and one from a file only the call that names it", async () => {
  using repo = new RunnableRepository(FILES);
  const context = contextOf(repo);
  await check({}, context);
  const add = { symbols: ["calc.add"] };
  const root = `${repo.scratch}/linked`;
  repo.git("worktree", "add", "--quiet", root);
  assert.equal(await chosen(contextOf({ ...repo, root }), add), "test_add test_both[+]");

  using clone = new RunnableRepository(FILES);
  const { text: carried } = await traceFile(repo.root, context.cacheDir);
  assert.equal(await chosen(contextOf(clone), { ...add, carried }), "test_add test_both[+]");
  for (const request of [add, { ...add, carried: carried.slice(0, -9) }]) {
    assert.equal(await chosen(contextOf(clone), request), "test_add test_both test_sub");
  }
});

Deno.test("a trace outlives a commit and a rebase", async () => {
  using repo = new RunnableRepository(FILES);
  const context = contextOf(repo);
  const commit = (path) => {
    Deno.writeTextFileSync(`${repo.root}/${path}`, "def idle(): ...\n");
    repo.git("add", path);
    repo.git("commit", "--quiet", "--message", path);
  };
  await check({}, context);
  repo.git("branch", "side");
  commit("one.py");
  repo.git("branch", "ahead");
  repo.git("checkout", "--quiet", "side");
  commit("two.py");
  repo.git("rebase", "--quiet", "ahead");
  assert.equal(await chosen(context, { symbols: ["calc.add"] }), "test_add test_both[+]");
});

Deno.test("the settings can turn tracing off", async () => {
  using repo = new RunnableRepository({
    ...FILES,
    ".ripple/config.toml": "[select]\ntrace = false",
  });
  await check({ tests: ["test_table.py"] }, contextOf(repo));
  assert.equal((await selectTests({}, contextOf(repo))).traced, false);
});
