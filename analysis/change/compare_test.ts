import assert from "node:assert/strict";
import * as fc from "fast-check";
import { memorySnapshot } from "../snapshot/memory.ts";
import { compare } from "./compare.ts";

type Files = Record<string, string | Uint8Array>;

function changeOf(before: Files, after: Files) {
  return compare(memorySnapshot(before), memorySnapshot(after));
}

/** Each differing unit, as `status kind name aspects`. */
async function unitsOf(before: Files, after: Files) {
  const { files } = await changeOf(before, after);
  return [...new Set(files.flatMap((file) => file.units))].map(
    ({ status, before, after, aspects }) => {
      const { kind, name } = (after ?? before)!;
      const label = status === "renamed"
        ? `${before!.path}::${before!.name}>${after!.path}::${name}`
        : name;
      return [status, kind, label, aspects.join("+")].filter(Boolean).join(" ");
    },
  );
}

const PYTHON = `"""Prices."""
import os.path
from decimal import Decimal, ROUND_UP as UP

RATE = 0.2
low, high = 1, 2

if os.path.exists("x"):
    def probe(a, /, *b, c=(1,), **d):
        return a[1:2], b[0,], f"{c!r:>4} and {d}"
register(RATE)

@cached(3)
def total(items: list[int], tax=RATE) -> Decimal:
    """Adds up."""
    def inner(x):
        return -x
    for item in items:
        if item is not None and item > 0:
            tax += inner(item)
        log(item)
    return Decimal(tax)

class Cart(Base):
    size: int = 0

    def __init__(self):
        self.items = [n * 2 for n in range(3)]

    async def pay(self, amount):
        match amount:
            case 0:
                return r"\\d"
        try:
            await send(amount, UP)
        except Error as error:
            raise Failed("it's late") from error
`;

const TYPESCRIPT = `import fs, { read, type Mode as M } from "node:fs";
import "./setup";
const { join } = require("path");

export const LIMIT = 10;
export interface Options { retries?: number; mode: M }
type Id = string | number;
enum Color { Red = 1, Blue }

export async function refresh(token: string, options = { a: 1 }): Promise<Id> {
  const twice = (x) => x * 2;
  for (let i = 0; i < LIMIT; i++) read(\`a \${token} b\`, /x y/g, [1, , 2]);
  return (options?.a).b + twice(new Date());
}

export class Session extends Base {
  private count = 0;
  @logged()
  renew(a: number) {
    return join(fs.name, "it's", a);
  }
}

export const close = (id: Id) => { drop(id); };
start(LIMIT);
`;

const EDITS: [path: string, from: string, to: string, expected: string[]][] = [
  ["a.py", "Decimal(tax)", "Decimal(tax + 1)", ["changed function total body"]],
  ["a.py", "tax=RATE", "tax=RATE, more=0", ["changed function total signature"]],
  ["a.py", "@cached(3)", "@cached(4)", ["changed function total decorators"]],
  ["a.py", "@cached(3)\n", "", ["changed function total decorators"]],
  ["a.py", "Adds up.", "Sums.", ["changed function total docstring"]],
  ["a.py", "return -x", "return x", ["changed function total.inner body"]],
  ["a.py", "        log(item)", "            log(item)", ["changed function total body"]],
  ["a.py", "        log(item)", "    log(item)", ["changed function total body"]],
  ["a.py", "    return Decimal(tax)", "    return Decimal(tax) +\n    1", [
    "changed function total body",
  ]],
  ["a.py", "async def pay", "def pay", ["changed method Cart.pay signature"]],
  ["a.py", "range(3)]", "range(3)]\n        self.more = 1", ["changed method Cart.__init__ body"]],
  ["a.py", "Cart(Base)", "Cart(Other)", ["changed class Cart signature"]],
  ["a.py", "int = 0", "int = 1", ["changed variable Cart.size body"]],
  ["a.py", "0.2", "0.3", ["changed variable RATE body"]],
  ["a.py", "b[0,]", "b[0]", ["changed function probe body"]],
  ["a.py", "c=(1,)", "c=(1)", ["changed function probe signature"]],
  ["a.py", "register(RATE)", "register(0)", ["changed module body"]],
  ["a.py", "from decimal", "from money", ["changed import Decimal body", "changed import UP body"]],
  ["a.py", "Decimal, ROUND", "Decimal, Context, ROUND", ["added import Context"]],
  ["a.py", "import os.path\n", "", ["removed import os.path"]],
  ["a.py", "RATE = 0.2\nlow, high = 1, 2", "low, high = 1, 2\nRATE = 0.2", [
    "changed module order",
  ]],
  ["a.py", "class Cart", "def fresh():\n    pass\nclass Cart", ["added function fresh"]],
  ["a.py", "def pay", "def settle", ["renamed method a.py::Cart.pay>a.py::Cart.settle"]],
  ["a.ts", "x * 2", "x * 3", ["changed function refresh.twice body"]],
  ["a.ts", "export async function", "async function", ["changed function refresh signature"]],
  ["a.ts", "[1, , 2]", "[1, 2]", ["changed function refresh body"]],
  ["a.ts", "(options?.a).b", "options?.a.b", ["changed function refresh body"]],
  ["a.ts", "token} b", "token}  b", ["changed function refresh body"]],
  ["a.ts", "@logged()", "@traced()", ["changed method Session.renew decorators"]],
  ["a.ts", "string | number", "string", ["changed type Id body"]],
  ["a.ts", "LIMIT = 10", "LIMIT = 11", ["changed variable LIMIT body"]],
  ["a.ts", "drop(id)", "keep(id)", ["changed function close body"]],
  ["a.ts", "export const close", "const close", ["changed function close signature"]],
  ["a.ts", "{ read,", "{ read, write,", ["added import write"]],
  ["a.ts", "{ join }", "{ join, sep }", ["added import sep"]],
  ["a.ts", "./setup", "./other", ["added import * from ./other", "removed import * from ./setup"]],
  ["a.ts", "start(", "export const two = () => 2;\nstart(", ["added function two"]],
  ["a.ts", "import fs,", "// @vitest-environment jsdom\nimport fs,", ["changed module body"]],
];

Deno.test("an edit lands in the innermost unit, and in the right part of it", async () => {
  for (const [path, from, to, expected] of EDITS) {
    const text = path === "a.py" ? PYTHON : TYPESCRIPT;
    assert.ok(text.includes(from), from);
    const units = await unitsOf({ [path]: text }, { [path]: text.replace(from, to) });
    assert.deepEqual(units, expected, `${from} → ${to}: ${units}`);
  }
});

const REFORMATS: [path: string, before: string, after: string][] = [
  ["a.py", PYTHON, "\ufeff" + PYTHON.replaceAll("\n", "\r\n")],
  ["a.py", PYTHON, PYTHON.replaceAll("    ", "\t")],
  [
    "a.py",
    `x = f('a', U'b\\'c', 0XFF, 1.E5)`,
    `x = f(\n  "a",\n  "b'c",  # why\n  0xff,\n  1.0e5,\n)\n`,
  ],
  ["a.py", "def f():\n  a = 1; return a, 2", "def f():\n    a = (1)\n    return (a, 2)\n"],
  ["a.py", "class A():\n  '''One.\n\n  Two.  '''", 'class A:\n    """One.\n\n    Two."""\n'],
  [
    "a.py",
    "x = ('a'\n 'b') + \\\n  y\nfor (k, v) in z: pass",
    'x = "ab" + y\nfor k, v in z:\n    pass\n',
  ],
  ["a.py", "from a import b, c", "from a import (\n    c,\n    b,\n)\n"],
  ["a.py", "with a as b, c as d: pass", "with (\n    a as b,\n    c as d,\n):\n    pass\n"],
  ["a.py", "x: list[a, b] | None = 1", "x: (\n list[\n a,\n b,\n]\n | None\n) = 1"],
  [
    "a.ts",
    "if (a) b(); else c(); export { y, x };",
    "if (a) { b(); } else { c(); }\nexport { x, y };",
  ],
  ["a.ts", TYPESCRIPT, TYPESCRIPT.replace(/;$/gm, "")],
  ["a.ts", "const f = x => ({'a': .5, b: new B})", "const f = (x) => ({ a: 0.5, b: new B(), });"],
  [
    "a.ts",
    "type A = 'a' | 'b'; interface I { a: A, b: A }",
    'type A =\n | "a"\n | "b";\ninterface I {\n a: A;\n b: A;\n}',
  ],
  [
    "a.js",
    "function f(a,b){return a&&b};[1].map(f)",
    "/** Doc. */\nfunction f(a, b,) {\n return (a && b);\n}\n[1,].map(f);",
  ],
  [
    "a.tsx",
    "const a = <p id='x'>one two <b>c</b></p>",
    'const a = (\n<p id="x">\n one\n two{" "}\n <b>c</b>\n</p>\n);',
  ],
];

Deno.test("a formatter's work changes no unit, and the file is marked", async () => {
  for (const [path, before, after] of REFORMATS) {
    assert.deepEqual(await unitsOf({ [path]: before }, { [path]: after }), [], after);
    const { files } = await changeOf({ [path]: before }, { [path]: after });
    assert.deepEqual(files.map((file) => [file.formatOnly, file.doubt]), [[true, undefined]]);
  }
});

const SAMPLES = [["a.py", PYTHON, "#"], ["a.ts", TYPESCRIPT, "//"]] as const;

Deno.test("any change to a file's tokens lands in some unit", async () => {
  for (const [path, text] of SAMPLES) {
    // Separators and round brackets are left to the cases above: some of them are only layout.
    const tokens = [...text.matchAll(/\w+|[^\w\s,;()]/g)];
    const edit = fc.tuple(fc.constantFrom(...tokens), fc.constantFrom("", "zz", "$& $&", "7", "~"));
    await fc.assert(
      fc.asyncProperty(edit, async ([{ 0: token, index }, put]) => {
        const edited = text.slice(0, index) + put.replaceAll("$&", token) +
          text.slice(index + token.length);
        assert.notDeepEqual(await unitsOf({ [path]: text }, { [path]: edited }), [], edited);
      }),
      { seed: 5, numRuns: 200 },
    );
  }
});

Deno.test("comments, blank lines and trailing spaces land in none", async () => {
  for (const [path, text, mark] of SAMPLES) {
    const lines = text.split("\n");
    const noise = fc.constantFrom(
      "",
      "  ",
      "\n",
      ` ${mark} note`,
      `\n${mark} x = "1"`,
      `\n      ${mark}`,
    );
    await fc.assert(
      fc.asyncProperty(fc.array(noise, { minLength: lines.length }), async (ends) => {
        const edited = lines.map((line, i) => line + ends[i]).join("\n");
        assert.deepEqual(await unitsOf({ [path]: text }, { [path]: edited }), [], edited);
      }),
      { seed: 5, numRuns: 40 },
    );
  }
});

Deno.test("an import knows who uses it", async () => {
  const before = "import a\ndef f():\n    return a.x\ndef g(b):\n    return b\n";
  const after = before.replace("import a", "import b").replace("a.x", "b.x");
  const { files: [{ units }] } = await changeOf({ "m.py": before }, { "m.py": after });
  assert.deepEqual(units.flatMap(({ users }) => users ?? []), [
    { before: [], after: ["f"] },
    { before: ["f"], after: [] },
  ]);
});

Deno.test("a new test is one added unit, and skipping one changes it", async () => {
  const before = `describe("cart", () => {\n  it("adds", () => { expect(1).toBe(1); });\n});\n`;
  const edit = (from: string, to: string) =>
    unitsOf({ "a.test.ts": before }, { "a.test.ts": before.replace(from, to) });
  assert.deepEqual(await edit("  it(", `  it("pays", () => { pay(); });\n  it(`), [
    "added test cart.pays",
  ]);
  assert.deepEqual(await edit("it(", "it.skip("), ["changed test cart.adds signature"]);
});

Deno.test("renamed classes, moved symbols and renamed files keep their identity", async () => {
  const cart = "class Cart:\n    def pay(self):\n        return send(self)\n";
  const rest = "def one():\n    return 1\n\ndef two():\n    return 2\n";
  assert.deepEqual(await unitsOf({ "a.py": cart }, { "a.py": cart.replace("Cart", "Bag") }), [
    "renamed class a.py::Cart>a.py::Bag",
    "renamed method a.py::Cart.pay>a.py::Bag.pay",
  ]);
  assert.deepEqual(
    await unitsOf({ "a.py": cart + rest, "b.py": "" }, { "a.py": rest, "b.py": cart }),
    [
      "renamed class a.py::Cart>b.py::Cart",
      "renamed method a.py::Cart.pay>b.py::Cart.pay",
    ],
  );
  assert.deepEqual(await unitsOf({ "a.py": rest }, { "b.py": rest.replace("2", "3") }), [
    "renamed module a.py::>b.py::",
    "renamed function a.py::one>b.py::one",
    "renamed function a.py::two>b.py::two body",
  ]);
});

Deno.test("an unlike replacement is no rename", async () => {
  const units = await unitsOf(
    { "a.py": "A = 1\ndef f(x):\n    return x + 1\n" },
    { "a.py": "B = 2\ndef g(y):\n    print(y)\n" },
  );
  assert.deepEqual(units, [
    "added variable B",
    "added function g",
    "removed variable A",
    "removed function f",
  ]);
});

Deno.test("what is not source, cannot be read or does not parse counts as changed", async () => {
  assert.deepEqual(await unitsOf({ "a.sql": "a\n" }, { "a.sql": "a \n" }), ["changed file body"]);
  const binary = await changeOf({ "a.py": "x = 1" }, {
    "a.py": new Uint8Array([255, 0, 0, 1, 1, 7]),
  });
  assert.deepEqual(binary.files.map((file) => [file.doubt, file.units[0].after?.kind]), [[
    "unreadable",
    "file",
  ]]);
  const locked = { ...memorySnapshot({ "a.py": "" }), read: () => undefined };
  assert.equal((await compare(locked, locked)).files[0].units.length, 1);
  for (
    const [before, after] of [["f(((\n# a\n", "f(((\n# b\n"], ["a = 1\nb()\n", "a = 1\n  b()\n"]]
  ) {
    const { files: [file] } = await changeOf({ "a.py": before }, { "a.py": after });
    assert.deepEqual([file.doubt, file.formatOnly], ["parse_error", false]);
  }
});
