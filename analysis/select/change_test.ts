import assert from "node:assert/strict";
import { forEdits, names } from "./testing.ts";

const FILES = {
  "README.md": "Hello",
  "data/rates.csv": "1",
  "shop/__init__.py": "",
  "shop/tax.py": `import math
RATE = 5
def tax(n): return n * RATE
def rates(): return open("data/rates.csv").read()
def unused(): return 0
def up(n): return math.ceil(n)
`,
  "shop/cart.py": `from shop.tax import tax
def total(n): return n + tax(n)
def empty(): return []
`,
  "tests/test_cart.py": `from shop import cart
def test_total(): cart.total(1)
def test_empty(): cart.empty()
`,
  "tests/test_tax.py": `from shop import tax
def test_tax(): tax.tax(1)
def test_rates(): tax.rates()
def test_up(): tax.up(1)
`,
};

const EVERY = "test_empty test_rates test_tax test_total test_up";

const CASES = {
  "a body": [{ "shop/tax.py": ["n * RATE", "RATE * n"] }, "test_tax test_total"],
  "a module variable": [{ "shop/tax.py": ["RATE = 5", "RATE = 6"] }, "test_tax test_total"],
  "a comment": [{ "shop/tax.py": ["RATE = 5", "RATE  =  5  # percent"] }, ""],
  "other top-level code": [
    { "shop/cart.py": ["def empty", "print()\ndef empty"] },
    "test_empty test_total",
  ],
  "an import": [{ "shop/tax.py": ["import math", "import cmath as math"] }, "test_up"],
  "a deletion": [{ "shop/cart.py": ["def empty(): return []", ""] }, "test_empty"],
  "a deletion that an import still asks for": [
    { "shop/tax.py": ["def tax(", "def levy("] },
    "test_empty test_tax test_total",
  ],
  "a rename that reached every user": [{
    "shop/tax.py": ["def up(", "def ceiling("],
    "tests/test_tax.py": ["tax.up", "tax.ceiling"],
  }, "test_up"],
  "a deleted module": [{ "shop/cart.py": null }, "test_empty test_total"],
  "a syntax error": [{ "shop/cart.py": ["return []", "return ["] }, "test_empty test_total"],
  "a new test": [{
    "tests/test_cart.py": ["def test_empty", "def test_new(): ...\ndef test_empty"],
  }, "test_new"],
  "a deleted test": [{ "tests/test_cart.py": ["def test_empty(): cart.empty()", ""] }, ""],
  "a new autouse fixture": [{
    "tests/conftest.py": "import pytest\n@pytest.fixture(autouse=True)\ndef db(): ...",
  }, EVERY],
  "a data file": [{ "data/rates.csv": "2" }, "test_rates"],
  "prose and litter": [{ "README.md": "Hi", "shop/__pycache__/tax.pyc": "x" }, ""],
};

for (const [title, [edits, expected]] of Object.entries(CASES)) {
  Deno.test(`${title} selects: ${expected || "nothing"}`, async () => {
    const selection = await forEdits(FILES, edits);
    assert.deepEqual([names(selection), selection.all], [expected, false]);
  });
}

Deno.test("config, and a file that no code names, select all with the reason", async () => {
  for (const path of ["uv.lock", "pytest.ini", "data/unknown.bin", "shop/fast.c"]) {
    const selection = await forEdits(FILES, { [path]: "" });
    assert.deepEqual([names(selection), selection.all], [EVERY, true]);
    assert.ok(selection.reason.startsWith(path));
  }
});

Deno.test("a repository's own globs win over the built-in lists", async () => {
  const rules = { all: ["*.md"], ignore: ["data/"] };
  assert.equal((await forEdits(FILES, { "README.md": "Hi" }, { rules })).all, true);
  assert.deepEqual((await forEdits(FILES, { "data/new.bin": "" }, { rules })).tests, []);
});

Deno.test("the nearest test is first, its chain is shown, and untested code is named", async () => {
  const edited = FILES["shop/tax.py"].replace("n * RATE", "1").replace("return 0", "return 1");
  const why = "tests/test_cart.py::test_total";
  const selection = await forEdits(FILES, { "shop/tax.py": edited }, { why });
  assert.deepEqual(selection.tests, ["tests/test_tax.py::test_tax", why]);
  assert.deepEqual(selection.unreached, ["shop.tax.unused"]);
  assert.deepEqual(selection.why.chain.slice(1).map(({ to }) => to), [
    "shop.cart.total",
    "shop.tax.tax",
  ]);
});
