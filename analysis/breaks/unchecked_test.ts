import assert from "node:assert/strict";
import { STANDARD } from "../resolve/effort.ts";
import { comparisonOf, statesOf } from "./testing.ts";
import { uncheckedOf } from "./unchecked.ts";

async function unchecked(files: Record<string, string>) {
  const [before, after] = statesOf(files);
  return uncheckedOf(await comparisonOf(before, after, STANDARD));
}

/** Each row is a definition of `X` with an edit, a use of it, and the reason; none if it is quiet. */
function checkRows(extension: "ts" | "py", rows: [string, string, string?][]) {
  for (const [definition, use, reason] of rows) {
    Deno.test(`${reason ?? "quiet"}: ${definition.replaceAll(/\s+/g, " ")}`, async () => {
      const imported = extension === "ts" ? 'import { X } from "./lib";' : "from lib import X";
      const found = await unchecked({
        [`lib.${extension}`]: definition,
        [`use.${extension}`]: `${imported}\n${use}\n`,
        [`other.${extension}`]: "print(1)\n",
      });
      assert.deepEqual(
        found.map(({ reason, files }) => [reason, files.filter((file) => !file.startsWith("lib"))]),
        reason ? [[reason, [`use.${extension}`]]] : [],
      );
    });
  }
}

const ZOD = 'import { z } from "zod";\nexport const X = ';

checkRows("ts", [
  ["export function X(): «string|number» { return f(); }", "X();", "X has another return type"],
  ["export function X(a: «string|number») {}", "X(v);", 'X takes another type for "a"'],
  ["export function X({ a }: «A|B») {}", "X(v);", "X takes another type"],
  ["export function X(o: { a: «A|B» }) {}", "X(v);", "X.a has another type"],
  ["export function X(o: { a: A«|; b: B» }) {}", "X(v);", 'X now requires "b"'],
  ["export function X<T«| extends A»>(a: T) {}", "X(v);", "X has other type parameters"],
  ['export const X = () => «"a"|["a"]»;', "X();", "X returns another shape"],
  [
    "export function X(a) { «|if (a) return null;» return g(); }",
    "X(1);",
    "X returns another shape",
  ],
  ['export type X = "a" «|| "b"»;', "let v: X;", "X stands for another type"],
  ["export enum X { A«|, B» }", "let v: Record<X, 1>;", 'X has a new member "B"'],
  ["export interface X «|extends B» { a: 1 }", "let v: X;", "X has other bases"],
  ["export interface X { a«|?»: A }", "(v: X) => v.a;", "X.a is now optional"],
  ["export interface X { a: A«|; b: B» }", "let v: X = f();", 'X now requires "b"'],
  ['export const X = ["a"«|, "b"»] as const;', "f(X);", "X holds a value of another shape"],
  ["export const X = { a: 1«|, b: 2» };", "type K = keyof typeof X;", 'X has a new member "b"'],
  [`${ZOD}z.object({ a: z.any()«|, b: z.any()» });`, "X.parse(v);", 'X has a new member "b"'],
  [
    `${ZOD}z.object({ a: z.«string|number»() });`,
    "X.parse(v);",
    "X.a is inferred from a value that changed",
  ],
  [`${ZOD}z.object({ a: z.string()«|.max(3), b: z.any().optional()» });`, "X.parse(v);"],
  [
    "export const X = new Map<string, «A|B»>();",
    "f(X);",
    "X is inferred from a value that changed",
  ],
  ["export «|abstract »class X {}", "new X();", "X is now abstract"],
  ["export function X(a: A«|, b: B») {}", "const f: F = X;", "X has another signature"],
  [
    "export interface X { (a: «A|B»): void }",
    "(x: X) => x(v);",
    "X has another call or index signature",
  ],
  ["function y(): «A|B» {}\nexport const X = () => y();", "X();", "y has another return type"],
  [
    "type P = «A|B»;\nexport const X = forwardRef<E, P>((p) => p);",
    "X(v);",
    "P stands for another type",
  ],
  [
    "type A = «1|2»; type B = A[]; type C = B[];\nexport function X(c: C) {}",
    "X(v);",
    "A stands for another type",
  ],
  [
    "function a() {}\nfunction b() {}\nexport function X(db) { return bind({ a«, b|» }, db); }",
    "X(v).b();",
    'X returns a result that may lack "b"',
  ],
  ["function b() {}\nexport function X(db) { return bind({ a: 1«, b|» }, db); }", "X(v).a;"],
  ["function b() {}\nexport function X(db) { return bind({ a: 1«|, b» }, db); }", "X(v).b();"],
  ["export function X(url) { return fetch(url, { a: 1«, b: 2|» }); }", "X(v).b;"],
  ["export function X(a: number) { return «1|a * 2»; }", "X(1);"],
  ["export function X(a) { return { sum: «f(a)|g(a, 1)»«|, more: 1» }; }", "X(1);"],
  ["export function X(a: string«| | number, b?: B») {}", "X(v);"],
  ["export function X(o: { a: A«| | null; b?: B» }) {}", "X(v);"],
  ["export interface X { a: A«|; b?: B» }", "let v: X;"],
  ["export const X = «5|6»;", "f(X);"],
  ["export const X = { a: «1|2»«|, b: 2» };", "f(X);"],
  ["export interface X { «a: A; b?: B|b?: B, c?: C, a: A» }", "let v: X;"],
  ["export class X { a() {} «|b() {}» }", "new X();"],
  ["interface «A|B» { id: string }\nexport function X(a: «A|B»): «A|B» { return a; }", "X(v);"],
]);

checkRows("py", [
  ["def X() -> «int|str»: ...", "X()", "X has another return type"],
  ["def X(a: «int|str» = f()): ...", "X(1)", 'X takes another type for "a"'],
  ["def X():\n    return 1, 2«|, 3»", "f(X())", "X returns another shape"],
  ["def X():\n    «return|yield» f()", "f(X())", "X is now a generator"],
  ["«|@task\n»def X(): ...", "X()", "X has other decorators"],
  ["class X(«A|B»): ...", "X()", "X has other bases"],
  ['X = Literal["a"«|, "b"»]', "v: X", "X stands for another type"],
  ["import enum\nclass X(enum.Enum):\n    A = 1«|\n    B = 2»", "f(X)", 'X has a new member "B"'],
  ["class X(BaseModel):\n    a: int«|\n    b: int»", "X(a=1)", 'X now requires "b"'],
  ["class X(BaseModel):\n    a: «int|str»", "X(a=1)", "X.a has another type"],
  ["class X(BaseModel):\n    a: int«|\n    b: int = 0»", "X(a=1)"],
  ["def X(a: «int|Optional[int]»): ...", "X(1)"],
  ['def X() -> «Optional[List["A"]]|list[A] | None»: ...', "X()"],
  ["class X:\n    a = 1«\n    def __iter__(self): ...|»", "f(X())", 'X lost the member "__iter__"'],
  ["class X(Protocol):\n    a: int«|\n    def b(self): ...»", "v: X", 'X now requires "b"'],
  ["«|@contextmanager\n»def X():\n    yield 1", "X()", "X has other decorators"],
  [
    "class X:\n    def __init__(self, a: «A|B»):\n        self.a = a",
    "def f(x: X): x.a.b",
    'X.__init__ takes another type for "a"',
  ],
  ["from django.db import models\nclass X(models.Model):\n    a = 1«|\n    b: int»", "X()"],
  ["def X(a: «list|Sequence»[str]): ...", "X(1)"],
  ["def X() -> «Optional[A]|A»: ...", "X()"],
  ["def X(a):\n    return «1|a + 2»", "X(1)"],
  ["X = «[1]|[1, 2]»", "f(X)"],
]);

Deno.test("a type reaches the files that use what is declared with it", async () => {
  const found = await unchecked({
    "state.ts": 'export type State = "on" «|| "off"»;',
    "load.ts": 'import type { State } from "./state";\nexport declare function load(): State;',
    "typed.ts": 'import { load } from "./load";\nload();',
    "plain.js": 'import { load } from "./load";\nload();',
  });
  assert.deepEqual(found.map(({ symbol, needs, files }) => [symbol, needs, files]), [
    ["state.ts::State", "type_checker", ["load.ts", "typed.ts"]],
    ["state.ts::State", "tests", ["plain.js"]],
  ]);
});

Deno.test("a parameter's type concerns only the calls that fill it", async () => {
  const use = (call: string) => `from net import get, Options\n${call}\n`;
  const found = await unchecked({
    "net.py": `Options = «dict|list»[str]
def get(url, verify: «str|bool» = None, *, options: Options = None): ...`,
    "plain.py": use('get("a")'),
    "position.py": use('get("a", b)'),
    "keyword.py": use('get("a", verify=b)'),
    "options.py": use('get("a", options=b)'),
    "spread.py": use("get(**b)"),
    "value.py": use("run(get)"),
  });
  assert.deepEqual(found.map(({ files }) => files), [
    ["net.py", "options.py", "spread.py", "value.py"],
    ["keyword.py", "position.py", "spread.py", "value.py"],
  ]);
});

Deno.test("a type that grew concerns those who read it, and not those who write it", async () => {
  const use = (code: string) => `import { Kind, Box, send } from "./kind";\n${code}\n`;
  const found = await unchecked({
    "kind.ts": `export enum Kind { A«|, B» }
export interface Box { size«|?»: number }
export function send(kind: Kind) {}`,
    "writes.ts": use("send(Kind.A);\nconst box: Box = { size: 1 };"),
    "switches.ts": use("switch (load()) { case Kind.A: }"),
    "reads.ts": use("(box: Box) => box.size;"),
  });
  assert.deepEqual(found.map(({ files }) => files), [["kind.ts", "switches.ts"], ["reads.ts"]]);
});

Deno.test("a field that is now required concerns all who use its type", async () => {
  const [{ files }] = await unchecked({
    "box.ts": "export interface Box { size«?|»: number }",
    "use.ts": 'import type { Box } from "./box";\nexport const box: Box = load();',
  });
  assert.deepEqual(files, ["use.ts"]);
});

Deno.test("a name that is imported from elsewhere now is unchecked for those who take it", async () => {
  const found = await unchecked({
    "old.py": "def send(a): ...\ndef kept(): ...",
    "new.py": "def send(a, b): ...",
    "api.py": "from «old|new» import send\nfrom old import kept",
    "use.py": "from api import send\nsend(1)",
    "other.py": "from api import kept",
  });
  assert.deepEqual(found.map(({ reason, files }) => [reason, files]), [
    ["send now stands for send of new.py", ["use.py"]],
  ]);
});

Deno.test("a base that is added concerns subclasses and calls, and no mere holder", async () => {
  const [{ files }] = await unchecked({
    "a.py": "class A(Base«|, Mixin»): ...",
    "heir.py": "from a import A\nclass B(A): ...",
    "made.py": "from a import A\nA()",
    "held.py": "from a import A\ndef f(a: A): ...",
  });
  assert.deepEqual(files, ["heir.py", "made.py"]);
});

Deno.test("the overrides of a method whose types changed are unchecked", async () => {
  const [{ files }] = await unchecked({
    "base.py": "class Base:\n    def size(self) -> «int|str»: ...",
    "sub.py": "from base import Base\nclass Sub(Base):\n    def size(self) -> int: ...",
  });
  assert.deepEqual(files, ["sub.py"]);
});

Deno.test("a renamed field whose name a type of the same shape keeps is unchecked", async () => {
  const [{ symbol, files }] = await unchecked({
    "ticket.ts": "export class Ticket { seat = 1; «price|fare»: number = 0 }",
    "sum.ts": "export const sum = (item: { price: number }) =>\n  item.price;",
    "till.ts": `import type { Ticket } from "./ticket";
      import { sum } from "./sum";
      export const charge = (ticket: Ticket) => sum(ticket);`,
  });
  assert.deepEqual([symbol, files], ["ticket.ts::Ticket.price", ["sum.ts", "till.ts"]]);
});

Deno.test("a change in a skipped folder is unchecked where other files use it", async () => {
  const found = await unchecked({
    "build/tools.py": `def «pack|wrap»(x):\n    return [x, x + 1]
def ship(a«|, b»): ...
def seal():\n    return «1|2»\n`,
    "build/run.py": "from tools import ship\nship(1)\n",
    "main.py": "from build.tools import pack, seal\npack(seal())\n",
    "other.py": "def pack(): ...\n",
  });
  assert.deepEqual(found.map(({ symbol, needs, files }) => [symbol, needs, files]), [
    ["build/tools.py::pack", "files", ["main.py"]],
    ["build/tools.py::ship", "files", ["build/run.py"]],
  ]);
});

Deno.test("a built copy that changes with its source is not unchecked", async () => {
  const tools = "export function ship(a«|, b = 1») {}";
  const use = 'import { ship } from "./tools.js";\nship(1);';
  const files = { "src/tools.js": tools, "src/use.js": use, "dist/tools.js": tools };
  assert.deepEqual(await unchecked({ ...files, "dist/use.js": use }), []);
});

Deno.test("a constant that only spells a renamed field is left to the checker", async () => {
  const plant = "export interface Plant { name: string; «height|metres»: number }";
  const css = 'import type { Plant } from "./plant";\nexport const key = "height";\n';
  const [{ needs, files }] = await unchecked({ "plant.ts": plant, "css.ts": css });
  assert.deepEqual([needs, files.includes("css.ts")], ["type_checker", true]);
  // One that is read stays a place to check.
  assert.deepEqual(await unchecked({ "plant.ts": plant, "css.ts": `${css}row[key];` }), []);
});

const TS_MAKERS = "function a(): number {}\nfunction b(): string {}\nfunction c(): number {}\n";
const PY_MAKERS = "def a() -> int: ...\ndef b() -> str: ...\ndef c(): ...\n";

checkRows("ts", [
  [`${TS_MAKERS}export const X = () => «a|b»();`, "X();", "X returns a result of another type"],
  [`${TS_MAKERS}export const X = () => «a|c»();`, "X();"],
  ["export interface X { id: «A|B» }", "const x: X = row;", "X.id has another type"],
  ["export class X { a = 1;«| m() {}» }", "const x: X = { a: 1 };", 'X now requires "m"'],
  ["export class X { a = 1;«| m() {}» }", "class Y implements X { a = 1 }", 'X now requires "m"'],
  ["export class X { a = 1;«| m() {}» }", "const x: X = new X();"],
]);

checkRows("py", [
  [`${PY_MAKERS}def X():\n    return «a|b»()`, "X()", "X returns a result of another type"],
  [`${PY_MAKERS}X = «a|b»()`, "f(X)", "X holds a result of another type"],
  [`${PY_MAKERS}X = «a|c»()`, "f(X)"],
]);

checkRows("ts", [
  [
    'export enum X { «A|B» = "A" }\nexport type Key = keyof typeof X;',
    "f(X.B);",
    "X has other keys",
  ],
  ['export enum X { «A|B» = "A" }', "f(X.B);"],
  [
    "export type P = { at: «number|string» };\nexport const X = (): P => load();",
    'import { useQuery } from "lib";\nuseQuery({ queryFn: X }).data.at;',
    "P.at has another type",
  ],
]);

const REDECLARED = "X returns a value that is declared otherwise";
const hook = (local: string) => `export function X() { const ${local}; return { f }; }`;

checkRows("ts", [
  [hook("f = useCallback((a: «A|B») => 1, [])"), "X();", REDECLARED],
  [hook("f = useCallback((a: A«|, b: B») => 1, [])"), "X();", REDECLARED],
  [hook("[f] = useState<«A|B»>()"), "X();", REDECLARED],
  ["export function X() { return (a: «A|B») => 1; }", "X();", REDECLARED],
  ["export function X() { const a: «A|B» = g(); return a; }", "X();", REDECLARED],
  [hook("f = useCallback((a: A«|, b?: B») => «1|2», [])"), "X();"],
  [hook("f = useCallback((a: A «|| B») => 1, [])"), "X();"],
  [hook("f = 1, unseen: «A|B» = g()"), "X();"],
]);

const WIDENED = "class X:\n    def f(self, a: «A|Optional[A]»): ...";

checkRows("py", [
  [WIDENED, "class Y(X):\n    def f(self, a: A): ...", 'X.f takes more for "a"'],
  [WIDENED, "X().f(a)"],
]);

Deno.test("an event's payload is its type, however it is written", async () => {
  const found = await unchecked({
    "P.vue": `<script setup lang="ts">
defineEmits<{ (e: "pick", at: «number|string»): void }>()
</script>`,
    "L.vue": `<template><P @pick="go" /></template>
<script setup lang="ts">
import P from "./P.vue"
</script>`,
  });
  assert.deepEqual(found.map(({ reason, files }) => [reason, files]), [
    ["P.pick has another type", ["L.vue"]],
  ]);
});

checkRows("ts", [[
  "export class X { #a = 1;«| get url() { return 1; }» }",
  "class Y extends X { get url() { return 2; } }",
  "X.url is new, and a subclass had its name already",
]]);

Deno.test("a check that a tsconfig switches on is unchecked in its folder, and no other option", async () => {
  const filesAfter = async (option: string) =>
    (await unchecked({
      "web/tsconfig.json": `{ "compilerOptions": { «|"${option}": true» } }`,
      "web/a.ts": "export const a = 1;",
      "api/b.ts": "export const b = 1;",
    })).flatMap(({ files }) => files);
  assert.deepEqual(await filesAfter("noImplicitOverride"), ["web/a.ts"]);
  assert.deepEqual(await filesAfter("noEmit"), []);
});

checkRows("py", [[
  "from pydantic import BaseModel\nclass X(BaseModel):\n    id: «str|int»",
  "route(response_model=X)",
  "X.id has another type",
]]);
