import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { Repository } from "../../repository.ts";
import { WebBuilder, webOf } from "./builder.ts";

const FILES = {
  "shop/__init__.py": "from shop.tax import rate as vat\nfrom shop.cart import *\n",
  "shop/tax.py": "LIMIT = 3\ndef rate():\n    return LIMIT\ndef other():\n    pass\n",
  "shop/hooks.py": `from shop import store
HOOKS = []
def hook(f):
    store.keep(f)
    return f
def fire():
    return HOOKS
`,
  "shop/store.py": "KEPT = []\n",
  "shop/cart.py": `from shop.hooks import hook
class Cart:
    def total(self):
        return self.extra() + self.note
    def visit(self, kind):
        return getattr(self, "visit_" + kind)()
@hook
def on_save():
    return open("page.html")
`,
  "shop/big.py":
    "from shop.cart import Cart\nclass Big(Cart):\n    def size(self):\n        pass\n",
  "shop/lonely.py": "def alone():\n    pass\n",
  "shop/page.html": "{{ cart.extra }} {{ fresh }}",
  "shop/templates/loose.html": "{{ cart.note }}",
  "shop/mail.txt": "{{ cart.total }}",
  "shop/api.py": `from fastapi import FastAPI
app = FastAPI()
@app.get("/a")
def a():
    pass
@app.get("/b")
def b():
    pass
`,
  "tests/urls.py": 'def url():\n    return "/a"\n',
  "tests/conftest.py": "import pytest\n@pytest.fixture\ndef cart():\n    pass\n",
  "tests/test_api.py": `from fastapi.testclient import TestClient
from shop.api import app
from tests.urls import url
client = TestClient(app)
def test_get():
    client.get(url())
`,
  "tests/test_shop.py": `import shop
def test_vat(cart):
    shop.vat()
def test_fresh():
    shop.fresh()
    print("fresh")
`,
  "tests/test_base.py": "class TestBase:\n    def test_one(self):\n        pass\n",
  "tests/test_heir.py":
    "from tests.test_base import TestBase\nclass TestHeir(TestBase):\n    pass\n",
  "package.json": '{ "devDependencies": { "vitest": "4" } }',
  "web/sum.ts": "function sum() {}\nfunction diff() {}\nexport default sum;\n",
  "web/index.ts": 'export { default as add } from "./sum";\n',
  "web/sum.test.ts": 'import { add } from "./index";\ntest("adds", () => add());\n',
};

/** A replacement in one file; an empty `from` appends. */
const EDITS = {
  "a body": ["shop/tax.py", "return LIMIT", "return other()"],
  "a constant": ["shop/tax.py", "LIMIT = 3", "LIMIT = other"],
  "a function that others spell": ["shop/cart.py", "", "def fresh():\n    pass\n"],
  "a rename behind an alias": ["shop/tax.py", "def rate", "def rated"],
  "a method that a base calls": ["shop/big.py", "def size", "def extra(self): pass\n    def size"],
  "a method with a computed name": [
    "shop/big.py",
    "def size",
    "def visit_x(s): pass\n    def size",
  ],
  "a field": ["shop/big.py", "        pass", "        self.note = 1"],
  "the first read of a member": ["shop/lonely.py", "pass", "return x.size"],
  "a decorator that registers": ["shop/hooks.py", "return f", "HOOKS.append(f)"],
  "a function beside a decorator": ["shop/hooks.py", "return HOOKS", "return HOOKS[:]"],
  "a function that a decorator calls": ["shop/store.py", "", "def keep(f):\n    KEPT.append(f)\n"],
  "the first import of a file": ["shop/tax.py", "", "from shop import lonely\n"],
  "another template": ["shop/cart.py", "page.html", "mail.txt"],
  "a template's text": ["shop/page.html", "extra", "total"],
  "a template's first read of a member": ["shop/templates/loose.html", "note", "size"],
  "a redirect": [
    "shop/api.py",
    "def a():\n    pass",
    'def a():\n    return RedirectResponse("/b")',
  ],
  "a base class": ["shop/big.py", "Big(Cart)", "Big(dict)"],
  "a URL in a helper": ["tests/urls.py", "/a", "/b"],
  "a route": ["shop/api.py", '"/b"', '"/c"'],
  "a test": ["tests/test_shop.py", "", "def test_more():\n    pass\n"],
  "an inherited test": ["tests/test_base.py", "", "    def test_two(self):\n        pass\n"],
  "a fixture": ["tests/conftest.py", "fixture", "fixture(autouse=True)"],
  "a default export": ["web/sum.ts", "default sum", "default diff"],
  "a test block": ["web/sum.test.ts", "", 'test("more", () => {});\n'],
};

function repositoryWith(use) {
  return async () => {
    const folder = Deno.realPathSync(Deno.makeTempDirSync());
    const root = join(folder, "shop");
    const write = (names) => {
      const files = { ...FILES };
      for (const [path, from, to] of names.map((name) => EDITS[name])) {
        files[path] = from ? files[path].replace(from, to) : files[path] + to;
      }
      for (const [path, text] of Object.entries(files)) {
        if (written[path] === text) continue;
        Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
        Deno.writeTextFileSync(join(root, path), written[path] = text);
      }
    };
    const written = {};
    try {
      write([]);
      await use(
        () => new Repository(root, { cacheDir: join(folder, "cache"), build: "test" }),
        write,
      );
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  };
}

/** Each part, with keys in place of ids. A private node goes by its order of appearance. */
function spelledOut({ stored: { keys, parts } }) {
  return [...parts].map(([path, { links, roots }]) => {
    const seen = new Map();
    const name = (id) =>
      keys[id][0] === "-" ? keys[id] + (seen.get(id) ?? seen.set(id, seen.size).get(id)) : keys[id];
    const words = [...links].map((id, at) => at % 4 === 2 ? id : name(id));
    return [path, words.join("|"), roots.map(([id, , node]) => id + name(node))];
  });
}

async function assertAsIfNew(repository, message?) {
  const graph = await repository.graph();
  const kept = webOf(graph);
  const [actual, expected] = [kept, new WebBuilder(graph).build()].map(spelledOut);
  assert.deepEqual(actual.map(([path]) => path), expected.map(([path]) => path), message);
  actual.forEach((part, at) => assert.deepEqual(part, expected[at], `${message}: ${part[0]}`));
  return kept.written.filter((path) => !path.startsWith("/"));
}

Deno.test(
  "a web that outlived an edit, or its undoing, has the links of a new one",
  repositoryWith(async (open, write) => {
    const repository = open();
    await assertAsIfNew(repository);
    for (const name of Object.keys(EDITS)) {
      for (const edits of [[name], []]) {
        write(edits);
        await assertAsIfNew(repository, name);
      }
    }
    const some = fc.subarray(Object.keys(EDITS), { maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(some, async (names) => {
        write(names);
        await assertAsIfNew(repository, names.join());
      }),
      { seed: 1, numRuns: 12 },
    );
  }),
);

Deno.test(
  "a web that was linked in stretches has the links of one that was linked at once",
  repositoryWith(async (open) => {
    const expected = spelledOut(new WebBuilder(await open().graph()).build());
    for (const bytes of [1, 300]) {
      const graph = await open().graph();
      assert.deepEqual(spelledOut(new WebBuilder(graph, undefined, bytes).build()), expected);
    }
  }),
);

Deno.test(
  "a new process links only what changed since the last",
  repositoryWith(async (open, write) => {
    await assertAsIfNew(open());
    assert.deepEqual(await assertAsIfNew(open()), []);
    write(["a body"]);
    assert.deepEqual(await assertAsIfNew(open()), ["shop/tax.py"]);
    write(["a body", "a test"]);
    assert.deepEqual(await assertAsIfNew(open()), ["tests/test_shop.py"]);
    write(["a body", "a test", "a function beside a decorator"]);
    assert.deepEqual(await assertAsIfNew(open()), ["shop/hooks.py"]);
  }),
);
