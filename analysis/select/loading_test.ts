import assert from "node:assert/strict";
import { forEdits, names } from "./testing.ts";

const PYTHON = {
  "shop.py": `import logging, os, re
from zoneinfo import ZoneInfo
from django.db import models
from pydantic import BaseModel, field_validator
from blinker import Namespace
from cli import Option
ZONE = ZoneInfo("UTC")
HOME = os.environ["HOME"]
SOURCE = "a+"
ALIAS = SOURCE
PATTERN = re.compile(ALIAS)
LABEL = "Shop"
WORD = re.compile(r"(?P<w>[a-z]+)\\Z")
_signals = Namespace()
paid = _signals.signal("paid")
HINT = "Be quiet"
QUIET = Option("-q", help=HINT, description="Hush", is_flag=True)
class Kept:
    def __init__(self, key): self.key = key
class Checked:
    def __init__(self, key): self.value = os.environ[key]
KEPT = Kept("kept")
PAIR = Kept([Option("-p"), "second"])
CHECKED = Checked("checked")
HOUR = 60 * 60
LEVEL = logging.INFO
log = logging.getLogger("shop")
class Order(models.Model):
    class Meta:
        ordering = ["created"]
class Form(BaseModel):
    size: int | None = None
    model_config = {"extra": "allow"}
    @field_validator("name")
    def strip(cls, value): return value
class Refused(Exception):
    code = 1
def use(): return PAIR, WORD, paid, QUIET, KEPT, CHECKED, ZONE, HOME, PATTERN, LABEL, HOUR, LEVEL, log, Order, Form(), Refused.code
def idle(first, second=1): ...
`,
  "test_shop.py": `import shop
def test_use(): shop.use()
def test_idle(): shop.idle(1)
def test_nothing(): ...
`,
  "test_apart.py": "def test_apart(): ...",
};

const IMPORTERS = "test_idle test_nothing test_use";

const CASES: Record<string, [from: string, to: string, expected: string]> = {
  "a call's argument": ['"UTC"', '"Mars"', IMPORTERS],
  "a key that is looked up": ['"HOME"', '"HOUSE"', IMPORTERS],
  "a value that a top-level call takes": ['"a+"', '"a("', IMPORTERS],
  "a call's keyword": ['"shop"', 'title="shop"', IMPORTERS],
  "a library's member": ["logging.INFO", "logging.LOUD", IMPORTERS],
  "a name that nothing binds": ['"Shop"', "TITLE", IMPORTERS],
  "a model's option": ['"created"', '"made"', IMPORTERS],
  "a validator's parameters": ["cls, value", "cls, value, info, more", IMPORTERS],
  "parameters that do not compile": ["second=1", "second=1, third", IMPORTERS],
  "a default that nothing binds": ["second=1", "second=ONE", IMPORTERS],
  "a pattern that lacks a bracket": ["[a-z]+)", "[a-z]+", IMPORTERS],
  "a pattern's unknown escape": ["[a-z]+", "\\q+", IMPORTERS],
  "a pattern that looks behind": ["[a-z]+", "(?<=a+)", IMPORTERS],
  "an argument that a constructor looks up": ['"checked"', '"other"', IMPORTERS],
  "a literal within an inner call": ['"-p"', '"p"', IMPORTERS],
  "an option's flag": ['"-q"', '"q"', IMPORTERS],
  "a model's settings": ['"allow"', '"permit"', IMPORTERS],
  "a pattern that compiles": ["[a-z]+", "[a-z\\d-]{2,}", "test_use"],
  "an argument that a constructor only keeps": ['"kept"', '"other"', "test_use"],
  "a literal beside a call that is as it was": ['"second"', '"other"', "test_use"],
  "a signal's name": ['"paid"', '"settled"', "test_use"],
  "a description": ['"Hush"', '"Shush"', "test_use"],
  "a value that is taken as help": ['"Be quiet"', '"Say less"', "test_use"],
  "a switch": ["is_flag=True", "is_flag=False", "test_use"],
  "a field's plain default": ["None = None", "None = 1", "test_use"],
  "a literal": ['"Shop"', '"Store"', "test_use"],
  "arithmetic": ["60 * 60", "60 * 61", "test_use"],
  "a logger's name": ['"shop"', '"store"', "test_use"],
  "a plain class's attribute": ["code = 1", "code = 2", "test_use"],
  "a default": ["second=1", "second=2", "test_idle"],
};

for (const [title, [from, to, expected]] of Object.entries(CASES)) {
  Deno.test(`a change to ${title} selects: ${expected}`, async () => {
    assert.equal(names(await forEdits(PYTHON, { "shop.py": [from, to] })), expected);
  });
}

Deno.test("a remote risk adds one importer, and an open one puts the users first", async () => {
  const added = await forEdits(PYTHON, { "shop.py": ["LEVEL =", "DAY = 24 * HOUR\nLEVEL ="] });
  assert.equal(added.selected, 1);
  const why = "test_shop.py::test_nothing";
  const open = await forEdits(PYTHON, { "shop.py": ['"UTC"', '"Mars"'] }, { why });
  assert.equal(open.tests[0], "test_shop.py::test_use");
  assert.equal(open.why.chain.at(-1).to, "an import of shop.py");
});

Deno.test("a callback's body does not run on loading, but the call around it does", async () => {
  const files = {
    "save.ts": `import { debounce } from "lodash";
export const save = debounce(() => { return 1; }, 10);
export function idle() {}`,
    "save.test.ts": `import { it } from "vitest";
import { idle, save } from "./save";
it("saves", () => { save(); });
it("idles", () => { idle(); });`,
  };
  const selected = async (from: string, to: string) =>
    (await forEdits(files, { "save.ts": [from, to] })).selected;
  assert.deepEqual([await selected("return 1", "return 2"), await selected("10", "-1")], [1, 2]);
});

Deno.test("a function of the repository can refuse a literal only if it looks at it", async () => {
  const selected = async (body: string) =>
    (await forEdits({
      "once.ts": `const kept = {};
function once(key, make) { ${body} }
export const NONE = once("none", () => []);
export function idle() {}`,
      "once.test.ts": `import { it } from "vitest";
import { idle, NONE } from "./once";
it("uses", () => { NONE; });
it("idles", () => { idle(); });`,
    }, { "once.ts": ['"none"', '"empty"'] })).selected;
  assert.equal(await selected("return kept[Symbol.for(key)] ??= make();"), 1);
  assert.equal(await selected("return kept[key].value;"), 2);
  assert.equal(await selected("return new URL(key);"), 2);
  assert.equal(await selected("if (key) throw key;"), 2);
});

Deno.test("a module that needs Windows puts its importers at risk only there", async () => {
  const { selected } = await forEdits({
    "console.py": "import msvcrt\nHANDLE = msvcrt.get_osfhandle(1)\n",
    "test_a.py": "if WINDOWS: import console\ndef test_a(): ...\ndef test_b(): ...\n",
  }, { "console.py": ["(1)", "(2)"] });
  assert.equal(selected, Deno.build.os === "windows" ? 2 : 1);
});
