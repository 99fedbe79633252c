// Changes that fail a test by a way which no call shows. In each, `test_hit` (or "hit") must be
// chosen, and the test in the other file must not.

import assert from "node:assert/strict";
import { forEdits } from "./testing.ts";

const F = "def f(): return 1\n";
const TWO = ["return 1", "return 2"];

/** `edit` is for app.py, unless it names files. */
function python(title, { app = F, test = "app.f()", head = "import app", edit = TWO, ...more }) {
  const files = {
    "app.py": app,
    "test_hit.py": `${head}\ndef test_hit():\n    ${test}\n`,
    "test_other.py": "def test_other(): ...\n",
  };
  hazard(title, files, Array.isArray(edit) ? { "app.py": edit } : edit, more);
}

const JS_F = "export function f() { return 1; }\n";

function script(title, options) {
  const { app = JS_F, test = "f()", head = `import * as app from "./app";`, edit = TWO, ...more } =
    options;
  const files = {
    "package.json": `{ "devDependencies": { "vitest": "4" } }`,
    "app.ts": app,
    "hit.test.ts": `import { describe, it } from "vitest";\n${head}\nit("hit", () => { ${test} });`,
    "other.test.ts": `import { it } from "vitest";\nit("other", () => {});`,
  };
  hazard(title, files, Array.isArray(edit) ? { "app.ts": edit } : edit, more);
}

function hazard(title, files, edits, { everywhere = false, ...more }) {
  Deno.test(title, async () => {
    const { runnable, all } = await forEdits({ ...files, ...more }, edits);
    const has = (word) => runnable.some((id) => word.test(id));
    assert.deepEqual(
      { hit: has(/^(test_hit\.py|hit\.test\.ts)$|::(test_?)?hit$/i), other: has(/other/), all },
      { hit: true, other: everywhere, all: false },
    );
  });
}

for (
  const [title, [code, from, to]] of Object.entries({
    "a pattern that no test reads": ["import re\nWORD = re.compile('a')", "'a'", "'('"],
    "a key that is looked up": ["KEY = 'a'\nTABLE = {'a': 1}\nONE = TABLE[KEY]", "'a'", "'b'"],
    "an assertion": ["LIMIT = 1\nassert LIMIT == 1", "LIMIT = 1", "LIMIT = 2"],
    "a new import": ["def g(): ...", "def g(): ...", "import absent\ndef g(): absent.go()"],
    "a default": ["def g(a=1): ...", "a=1", "a=absent"],
    "an annotation": ["def g(a): ...", "g(a)", "g(a: Absent)"],
    "a parameter twice": ["def g(a): ...", "g(a)", "g(a, a)"],
    "a parameter after a default": ["def g(a=1): ...", "a=1", "a=1, b"],
    "a base": ["class B: ...", "class B", "class B(Absent)"],
    "a field's default": ["@dataclass\nclass P:\n    a: int\n    b: int", "a: int", "a: int = 0"],
    "the order of assignments": ["A = 1\nB = A", "A = 1\nB = A", "B = A\nA = 1"],
    "a call for its effect": ["import os\n_ = os.environ.setdefault('A', '1')", "'1'", "'2'"],
    "the declared encoding": ["# a", "# a", "# coding: absent"],
  })
) python(`what can raise on import: ${title}`, { app: `${code}\n${F}`, edit: [from, to] });

python("a new module that hides a library's", {
  app: "import json\ndef f(): return json.dumps(1)",
  edit: { "json.py": "X = 1" },
});
python("an empty module that is gone", {
  app: `import empty\n${F}`,
  "empty.py": "",
  edit: { "empty.py": null },
});
python("a library's name that a module passes on", {
  app: "from math import ceil as f\ndef g(): f()",
  edit: ["ceil", "floor"],
});
python("an import that a test patches", {
  app: "import os\ndef g(): os.sep",
  head: "from unittest import mock",
  test: "mock.patch('app.os')",
  edit: ["import os\ndef g(): os.sep", "def g(): ..."],
});
python("a module that is loaded by its name", {
  head: "import pytest",
  test: "pytest.importorskip('app').f()",
  "user.py": "import app",
});
python("a folder of plugins", {
  app: `import importlib, pkgutil, plugs
def f():
    for one in pkgutil.iter_modules(plugs.__path__): importlib.import_module(one.name).go()`,
  "plugs/__init__.py": "",
  "plugs/csv.py": "def go(): return 1",
  edit: { "plugs/csv.py": TWO },
});
python("a function of the same module, by a computed name", {
  app: "import sys\ndef g(): return 1\ndef f(): getattr(sys.modules[__name__], input())()",
});
python("a console script", {
  head: "import subprocess",
  test: "subprocess.run(['tool'])",
  "pyproject.toml": "[project.scripts]\ntool = 'app:f'",
});
python("a program that a shell script starts", {
  app: `${F}if __name__ == '__main__': f()`,
  test: "subprocess.run(['./go.sh'])",
  head: "import subprocess",
  "go.sh": "python app.py",
});
python("a function that Cython calls", {
  app: "import fast\ndef f(): fast.run()",
  "fast.pyx": "from slow import f\ncdef int x\ndef run(): f()",
  "slow.py": F,
  edit: { "slow.py": TWO },
});

const USER = "class User:\n    def nick(self): return 1\ndef elsewhere(user): user.nick()\n";
for (
  const [title, body] of Object.entries({
    "a template": "render('page.html', User())",
    "a format string": "'hello {0.nick}'.format(User())",
    "inspect": "inspect.getmembers(User())",
    "vars": "vars(User)",
    "a library": "user = User(); library.greet(user)",
  })
) {
  python(`a member that is reached by ${title}`, {
    app: `import inspect, library\n${USER}def f():\n    ${body}`,
    "views/page.html": "{{ user.nick() }}",
  });
}

python("a template that another includes", {
  app: "def f(): render('page.html')\ndef g(): render('part.html')",
  "views/page.html": "{% include 'part.html' %}",
  "views/part.html": "old",
  edit: { "views/part.html": "new" },
});
python("Markdown that is read by a computed name", {
  app: "def f(): return open(f'{input()}.md').read()",
  "greeting.md": "old",
  edit: { "greeting.md": "new" },
});
python("a model that only its table's creation reads", {
  app: `from sqlalchemy import Column, orm
Base = orm.declarative_base()
class Row(Base):
    size = Column(default=1)
def f(): Base.metadata.create_all()`,
  edit: ["default=1", "default=2"],
});
python("a Django migration", {
  app: "import django",
  "shop/migrations/0001_first.py": "class Migration:\n    operations = [1]",
  edit: { "shop/migrations/0001_first.py": ["1", "2"] },
  everywhere: true,
});
python("a Django setting", {
  app: "import django",
  "shop/settings.py": "USE_TZ = 1",
  edit: { "shop/settings.py": ["1", "0"] },
  everywhere: true,
});

for (
  const [title, source] of Object.entries({
    "a loop makes": "for name in 'ab':\n    globals()['test_' + name] = lambda: app.f()",
    "a library's class brings": "class TestHit(library.Suite):\n    def make(self): app.f()",
    "a state machine makes":
      "class M(library.Machine):\n    def go(s): app.f()\nTestHit = M.TestCase",
    "a feature file describes": "scenarios('a.feature')\n@library.given('x')\ndef x(): app.f()",
  })
) python(`tests that ${title}`, { "test_hit.py": `import app, library\n${source}\n` });

python("a hook that only isinstance runs", {
  app: "class Kind(ABC):\n    def __subclasshook__(cls, other): return 1",
  test: "isinstance(1, app.Kind)",
});
python("a class that is built from an annotation", {
  app: `import typing
class Part:
    def __init__(self): return 1
def g(part: Part): ...
def f(): [kind() for kind in typing.get_type_hints(g).values()]`,
});
python("a name that a module makes on request", {
  app: "def __getattr__(name): return 1",
  head: "from app import anything",
  test: "anything()",
});
python("a method that __getattr__ passes on to", {
  app: `${USER}class Proxy:
    def __getattr__(self, name): return getattr(self.inner, name)
    def greet(self): self.nick()
def f(): Proxy(User()).greet()`,
});
python("a fixture that is named in parametrize data", {
  "test_hit.py": `import app, pytest
from pytest_lazy_fixtures import lf
@pytest.fixture
def one(): app.f()
@pytest.mark.parametrize("value", [lf("one")])
def test_hit(value): ...`,
});
python("a test that reads all source", { head: "", test: "Path('.').rglob('*.py')" });
python("a test that walks all source", {
  head: "import os",
  test: "[name for _, _, names in os.walk('.') for name in names if name.endswith('.py')]",
});
python("a module's docstring", { app: "'old'", test: "app.__doc__", edit: ["old", "new"] });
python("a test file that no longer parses", { edit: { "test_hit.py": "def (:\n" } });
python("a fixture that only a plugin's fixture asks for", {
  "conftest.py": "import pytest\nfrom app import f\n@pytest.fixture\ndef app(): return f()",
  "test_hit.py": "def test_hit(client): ...",
});

script("a function that a Vue component calls", {
  head: `import Page from "./Page.vue";`,
  test: "mount(Page)",
  "Page.vue": `<template><Part /></template>`,
  "Part.vue": `<script setup>\nimport { f } from "./app";\nf();\n</script>`,
});
script("a function that only a template calls", {
  head: `import Page from "./Page.svelte";`,
  test: "render(Page)",
  "Page.svelte": `<script>\nimport { f } from "./app";\n</script>\n<a onclick={f}>a</a>`,
});
script("a function that a Vue component's options call", {
  head: `import Page from "./Page.vue";`,
  test: "mount(Page)",
  "Page.vue": `<script>\nimport { f } from "./app";
    export default { methods: { go() { f(); } } };\n</script><template><a @click="go" /></template>`,
});
script("a method that only an Angular template calls", {
  head: `import { Page } from "./page";`,
  test: "TestBed.createComponent(Page)",
  "page.ts": `import { Component } from "@angular/core";\nimport { f } from "./app";
    @Component({ templateUrl: "./page.html" }) export class Page { go() { f(); } }`,
  "page.html": `<a (click)="go()"></a>`,
});
script("an Angular template that is edited", {
  head: `import { Page } from "./page";`,
  test: "TestBed.createComponent(Page)",
  edit: { "page.html": ["one", "two"] },
  "page.ts": `import { Component } from "@angular/core";
    @Component({ templateUrl: "./page.html" }) export class Page {}`,
  "page.html": "<a>one</a>",
});
script("a Vue template that is edited", {
  head: `import Page from "./Page.vue";`,
  test: "mount(Page)",
  edit: { "Page.vue": ["one", "two"] },
  "Page.vue": "<template><a>one</a></template>",
});
script("a function that unplugin imports", {
  head: "",
  "vite.config.ts": `import AutoImport from "unplugin-auto-import/vite";
    export default { plugins: [AutoImport({ dirs: ["app.ts"] })] };`,
});
script("an alias that only a bundler knows", { head: `import { f } from "mine";` });
script("a default export behind such an alias", {
  app: "export default function g() { return 1; }",
  head: `import f from "~/app";`,
});
for (
  const loader of [
    `import.meta.glob("./plugs/*.ts")`,
    `readdirSync(__dirname + "/plugs").map((name) => require(join("plugs", name)))`,
  ]
) {
  script(`a folder that is loaded by ${loader.split("(")[0]}`, {
    app: `export const f = () => ${loader};`,
    test: "app.f()",
    "plugs/csv.ts": JS_F,
    edit: { "plugs/csv.ts": TWO },
  });
}
for (
  const scan of [
    `glob("**/*.{ts,tsx}")`,
    `fg.sync("**/*.ts?(x)")`,
    `readdirSync(".", { recursive: true }).filter((name) => name.endsWith(".ts"))`,
  ]
) {
  script(`a test that reads all source by ${scan}`, { head: "", test: scan });
}
script("an object that an earlier test has altered", {
  app: "export class Cart { add() { return 1; } size() {} }",
  head: `import { Cart } from "./app";
const cart = new Cart();
it("first", () => { cart.add(); });
it("apart", () => {});`,
  test: "cart.size()",
});
script("tests that a helper declares within a suite", {
  "hit.test.ts": `import { describe, it } from "vitest";
import { f } from "./app";
import { cases } from "./cases";
describe("hit", () => { cases(f); it("plain", () => {}); });
it("apart", () => {});`,
});
script("tests that a library's object declares", {
  head: `import { f } from "./app";\nconst tester = new Tester();\ntester.run("rule", f);`,
  test: "",
});
script("a global that the repository defines", {
  app: "globalThis.f = function () { return 1; };",
  head: `import "./app";`,
});
script("a transformer that only jest's config names", {
  head: "",
  test: "",
  "package.json": `{ "jest": { "transform": { "x": "<rootDir>/app.ts" } } }`,
  everywhere: true,
});
script("a constant that can throw on import", {
  app: `const WORD = new RegExp("a");\n${JS_F}`,
  test: "app.f()",
  edit: [`"a"`, `"("`],
});
script("JSON that is required without its extension", {
  app: `const data = require("./data");\nexport const f = () => data;`,
  test: "app.f()",
  "data.json": "1",
  edit: { "data.json": "2" },
});
script("a method of an object that is handed to a library", {
  app: "expect.extend({ toBeEven() { return 1; } });",
  head: `import "./app";`,
  test: "expect(2).toBeEven()",
});
script("a package's program", {
  app: `${JS_F}f();`,
  head: `import { execa } from "execa";`,
  test: `execa("tool")`,
  "package.json": `{ "bin": { "tool": "dist/app.js" }, "devDependencies": { "vitest": "4" } }`,
});
