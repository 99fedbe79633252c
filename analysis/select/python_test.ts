import assert from "node:assert/strict";
import { expectFor, forSymbol, names } from "./testing.ts";

/** `expected` gives, for each symbol, exactly the tests that a change to it selects. */
function scenario(title, files, expected) {
  Deno.test(title, async () => {
    const actual = {};
    for (const symbol of Object.keys(expected)) {
      actual[symbol] = names(await forSymbol(files, symbol));
    }
    assert.deepEqual(actual, expected);
  });
}

scenario("a test counts by what it calls, not by its name", {
  "pyproject.toml": `[tool.pytest.ini_options]\npythonpath = ["src"]`,
  "src/ferry/__init__.py": "",
  "src/ferry/decks.py": "def deck_for(car): return car % 3\ndef deck_count(): return 3",
  "src/ferry/fares.py": "from ferry.decks import deck_for\ndef fare(car): return deck_for(car) * 7",
  "tests/test_ferry.py": `from ferry import decks, fares
def test_lower(): assert decks.deck_for(3) == 0
def test_deck_for_all(): assert decks.deck_count() == 3
def test_fare(): assert fares.fare(1) == 7`,
}, { deck_for: "test_fare test_lower" });

scenario("fixtures, their overrides, hooks and parametrize data", {
  "oven.py": "def heat(): ...\ndef clean(): ...\ndef plug(): ...\nSIZES = [1, 2]",
  "tests/conftest.py": `import pytest, oven
@pytest.fixture
def hot(): return oven.heat()
@pytest.fixture
def loaf(hot): return hot`,
  "tests/test_bake.py": `import pytest, oven
def test_hot(hot): ...
def test_loaf(loaf): ...
@pytest.mark.parametrize("size", oven.SIZES)
def test_size(size): ...
class TestAfter:
    def setup_method(self): oven.clean()
    def test_after(self): ...`,
  "tests/test_cold.py": `import pytest, oven
@pytest.fixture
def hot(): return None
@pytest.fixture(autouse=True)
def power(): oven.plug()
def test_cold(hot): ...`,
}, {
  heat: "test_hot test_loaf",
  clean: "test_after",
  plug: "test_cold",
  SIZES: "test_size",
});

scenario("a class attribute selects its readers, and not those of a namesake", {
  "ships.py": "class Barge:\n    CREW = 2\n    FLAG = 1\nclass Liner:\n    CREW = 90",
  "test_ships.py": `from ships import Barge, Liner
def test_barge(): assert Barge.CREW == 2
def test_flag(): assert Barge.FLAG == 1
def test_liner(): assert Liner.CREW == 90`,
}, { "ships.py::Barge": "test_barge test_flag", "Barge.CREW": "test_barge" });

scenario("a shared dispatcher joins no tests", {
  "app.py": `import functools
def logged(f):
    @functools.wraps(f)
    def wrapper(*args): return f(*args)
    return wrapper
@logged
def first(): ...
@logged
def second(): ...
def run(job, done): done(job.start())
class Mail:
    def start(self): ...
    def stop(self): ...
class Fax:
    def start(self): ...`,
  "test_app.py": `from app import *
def test_mail(): run(Mail(), first)
def test_fax(): run(Fax(), second)
def test_stop(): Mail().stop()
def test_none(): ...`,
}, {
  "Mail.start": "test_mail",
  second: "test_fax",
  wrapper: "test_fax test_mail",
  // It runs while the module loads.
  logged: "test_fax test_mail test_none test_stop",
});

scenario("what the language or a library calls comes with its class", {
  "app.py": `import json
from dataclasses import dataclass
class Money:
    def __eq__(self, other): ...
class Encoder(json.JSONEncoder):
    def default(self, value): ...
@dataclass
class Point:
    x: int = 0
class Walker:
    def walk(self, kind): getattr(self, "on_" + kind)()
    def on_leaf(self): ...
def elsewhere(thing): return thing.default, thing.x, thing.on_leaf`,
  "test_app.py": `import json, app
def test_money(): assert app.Money() in [1]
def test_json(): json.dumps(1, cls=app.Encoder)
def test_point(): repr(app.Point())
def test_walk(): app.Walker().walk("leaf")
def test_check(): assert not isinstance(1, app.Money)`,
}, {
  __eq__: "test_money",
  default: "test_json",
  "Point.x": "test_point",
  on_leaf: "test_walk",
});

scenario("registered code is reached through what holds it", {
  "core.py": `from flask import Flask
app = Flask("x")
STEPS = {}
def step(f):
    STEPS[f.__name__] = f
    return f
def run(name): return STEPS[name]()
class Plugin:
    known = []
    def __init_subclass__(cls): Plugin.known.append(cls)
def start_all(): [plugin().start() for plugin in Plugin.known]
def add(a, b): return a + b`,
  "extras.py": `from core import app, step, Plugin
@app.route("/")
def home(): ...
@step
def wash(): ...
class Audit(Plugin):
    def start(self): ...`,
  "test_core.py": `import core, extras
def test_web(): core.app.test_client().get("/")
def test_run(): core.run(input())
def test_plugins(): core.start_all()
def test_add(): core.add(1, 2)`,
}, { home: "test_web", wash: "test_run", "Audit.start": "test_plugins" });

scenario("code that runs on import selects every importer; a main block does not", {
  "pkg/__init__.py": "def load(): ...\nSTATE = load()",
  "pkg/tool.py": `def main(): ...
def idle(): ...
if __name__ == "__main__":
    main()`,
  "test_tool.py": "from pkg.tool import idle\ndef test_idle(): idle()",
  "test_shell.py": `import subprocess, sys
def test_shell(): subprocess.run([sys.executable, "-m", "pkg.tool"])
def test_quiet(): ...`,
}, { load: "test_idle test_shell", main: "test_shell" });

scenario("code that is loaded by a string", {
  "plugins/__init__.py": "",
  "plugins/csv_out.py": "def export(): ...",
  "loader.py": `import importlib
def run(name): importlib.import_module(f"plugins.{name}").export()
def other(): ...`,
  "test_loader.py": `import loader
from unittest import mock
def test_run(): loader.run(input())
@mock.patch("loader.other")
def test_patched(other): ...`,
}, { export: "test_run", "loader.other": "test_patched" });

scenario("Django's views are reached through its test client", {
  "manage.py": "import django",
  "shop/__init__.py": "",
  "shop/views.py": "def cart(request): ...",
  "shop/urls.py": `from django.urls import path
from . import views
urlpatterns = [path("cart/", views.cart)]`,
  "test_shop.py": `def test_page(client): client.get("/cart/")\ndef test_sum(): ...`,
}, { cart: "test_page" });

scenario("doctests that the suite runs are tests", {
  "pytest.ini": "[pytest]\naddopts = --doctest-modules --doctest-glob=*.md",
  "sums.py": `def double(n):\n    """\n    >>> double(2)\n    4\n    """\ndef half(n): ...`,
  "main.py": "import sums",
  "guide.md": ">>> from sums import half\n>>> half(2)",
}, { double: "sums.py", half: "guide.md" });

Deno.test("a function or class that raises is handed is called, and the exception is only named", async () => {
  await expectFor({
    "shop.py": `class Refused(Exception):
    def explain(self): ...
class Cart:
    def __init__(self, size): ...
def parse(text): ...
`,
    "test_shop.py": `import pytest, unittest
from shop import Cart, Refused, parse
def test_parse(): pytest.raises((Refused, KeyError), parse, "")
class Carts(unittest.TestCase):
    def test_cart(self): self.assertRaises(Refused, Cart, -1)
`,
  }, { parse: "test_parse", "Cart.__init__": "test_cart", explain: "" });
});

Deno.test("whoever holds a module may run its __getattr__", async () => {
  await expectFor({
    "old.py": "def __getattr__(name): ...\n",
    "test_old.py": `import old
def test_held():
    for module in [old]: module.gone
def test_other(): ...
`,
  }, { "old.__getattr__": "test_held" });
});
