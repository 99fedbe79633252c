import { checkMending as check } from "./testing.ts";

check("a function is renamed in namespaces, dynamic imports, spies and mock factories", {
  "a.ts":
    `export function «rate|vat»(x: number) { return x * 2; }\nexport default ‹rate|vat›;\nexport const t = { ‹rate|rate: vat› };\ntype R = ReturnType<typeof ‹rate|vat›>;\n`,
  "i.ts":
    `export { ‹rate|vat› } from "./a";\nexport { ‹rate|vat› as r } from "./a";\nexport * as ns from "./a";\n`,
  "b.ts": `import { ‹rate|vat›, r, ns } from "./i";
import * as A from "./a";
import d from "./a";
import { vi } from "vitest";
‹rate|vat›(1); r(1); d(1); ns.‹rate|vat›(1); A.‹rate|vat›(1); A["‹rate|vat›"](1); A?.‹rate|vat›(2);
vi.spyOn(A, "‹rate|vat›");
A.t.rate(1);
type T = typeof import("./a").‹rate|vat›;
async function f() { const { ‹rate|vat: rate› } = await import("./a"); return rate; }
import("./a").then((m) => m.‹rate|vat›(1));
import("./a").then(({ ‹rate|vat: rate› }) => rate(1));
`,
  "c.test.ts":
    `import { vi } from "vitest";\nimport { ‹rate|vat› } from "./a";\nvi.mock("./a", () => ({ ‹rate|vat›: vi.fn() }));\nvi.mocked(‹rate|vat›).mockReturnValue(1);\n`,
});

check("a type is renamed wherever a type can stand", {
  "a.ts": `export interface «Opts|Options»<T> { a: T }\nexport type «Id|Key» = string | number;\n`,
  "b.ts": `import type { ‹Opts|Options›, ‹Id|Key› } from "./a";
export type { ‹Id|Key› };
interface X extends ‹Opts|Options›<‹Id|Key›> {}
class Y implements ‹Opts|Options›<1> { a = 1 as const }
const z = {} as ‹Opts|Options›<1> satisfies ‹Opts|Options›<1>;
type M = { [K in keyof ‹Opts|Options›<1>]: ‹Id|Key›[] };
type C<T extends ‹Id|Key› = ‹Id|Key›> = T extends ‹Id|Key› ? \`\${‹Id|Key›}\` : never;
function g(x: unknown): x is ‹Id|Key› { return true; }
function h(this: ‹Id|Key›, cb: (a: ‹Id|Key›) => [‹Id|Key›, ...‹Id|Key›[]]) {}
`,
});

check("a constant that spells its own name is still known", {
  "a.tsx":
    `import {memo} from "react";\nexport const «Chip|Tag» = memo(function Chip() { return <i/>; });\n`,
  "b.tsx": `import { ‹Chip|Tag› } from "./a";\n<‹Chip|Tag› />;\n`,
});

check("fields, accessors and parameter properties are renamed", {
  "a.ts": `export class A {
  private «count|n» = 0;
  static «make|create»() { return new A(1); }
  «#p|#q» = 1;
  constructor(public «size|len»: number) {}
  get «val|value»() { return this.‹count|n› + this.‹#p|#q› + this.‹size|len›; }
  set ‹val|value›(v) { this.‹count|n› = v; }
  «go|run» = () => 1;
}
`,
  "b.ts": `import { A } from "./a";
const a = A.‹make|create›();
a.‹val|value› = a.‹size|len›;
a.‹go|run›();
const { ‹size|len: size› } = a;
type K = A["‹size|len›"];
type P = Pick<A, "‹size|len›">;
`,
});

check("overloads follow their implementation", {
  "a.ts":
    `export function ‹f|g›(a: string): string;\nexport function ‹f|g›(a: number): number;\nexport function «f|g»(a: any) { return a + a; }\n`,
  "b.ts": `import { ‹f|g› } from "./a";\n‹f|g›(1);\n`,
});

check("a value that shared its name with a type is told apart from it", {
  "a.ts": `export const «User|Person» = z.object({ a: 1 });
export type User = z.infer<typeof ‹User|Person›>;`,
  "index.ts": `export { User‹|, Person› } from "./a";`,
  "b.ts": `import { User‹|, Person› } from "./index";\n‹User|Person›.parse(1);\nlet u: User;`,
  "c.ts": `import { ‹User|Person› } from "./a";\n‹User|Person›.parse(1);`,
  "d.ts":
    `import { User } from "./a";\nimport * as a from "./a";\nlet u: User = a.‹User|Person›.parse(1);`,
});

check("an inline type's property is renamed in tags", {
  "a.tsx":
    `export function B({ «label|text» }: { «label|text»: string }) { return <b>{«label|text»}</b>; }\n`,
  "b.tsx": `import { B } from "./a";\n<B ‹label|text›="x" />;\n`,
});

check("a component's property is renamed in its tags, and in no HTML tag", {
  "a.tsx":
    `import React from "react";\ninterface P { «label|text»: string; n?: number }\nexport const B: React.FC<P> = ({ ‹label|text: label› }) => <b>{label}</b>;\nexport function C(p: P) { return <b>{p.‹label|text›}</b>; }\n`,
  "b.tsx":
    `import { B, C } from "./a";\n<B ‹label|text›="x" />;\n<C ‹label|text›="x" />;\n<input label="x" />;\n`,
});

check("a new required property takes a decision", {
  "a.tsx":
    `interface P { a: string«|; b: number» }\nexport function C(p: P) { return <b>{p.a}</b>; }\nexport function f(p: P) {}\n`,
  "b.tsx":
    `import { C, f } from "./a";\n<C a="x" />; // decide\nf({ a: "x" }); // decide\n<C a="x" b={1} />;\n`,
});

check("a JavaScript field is renamed", {
  "a.js":
    `class A { constructor() { this.«size|len» = 1; } f() { return this.‹size|len›; } }\nnew A().‹size|len›;\n`,
});

check("a CommonJS export is renamed in its own module", {
  "a.js":
    `exports.«rate|vat» = function (x) { return x * 2; };\nexports.o = () => exports.‹rate|vat›(1);\n`,
  "b.js": `const a = require("./a");\na.‹rate|vat›(1);\n`,
});

check("a local constant is renamed", {
  "a.ts": `export function f() { const «total|sum» = calc(1); return ‹total|sum› + 1; }\n`,
});

check("a member that became private or static is out of reach", {
  "a.ts":
    `export class A { «|private »f() {} «|static »g() {} }\nnew A().f(); // decide\nnew A().g(); // decide\n`,
});

check("a parameter that is new or of another type needs a decision, but a void may be left out", {
  "a.ts": `export const f = (a: number«|, b: number») => a;
export class C { constructor(a: number«|, b: string») {} m(a«, b|»: number) {} }
export function g(a: number, b«?|»: number) {}
export function h(a: «number|string») {}
export function v(a: number«|, b: void») {}
export function k(«a: number, b: number|o: { a: number; b: number }») {}
`,
  "b.ts": `import { f, C, g, h, v, k } from "./a";
f(1); // decide
const c = new C(1); // decide
c.m(1, 2); // decide
g(1); // decide
h(1); // decide
v(1);
k(1, 2); // decide
class D extends C { constructor() { super(1); } } // decide
[1].map(f); // check
f.call(null, 1); // check
`,
});

check("a moved file's assets and mocks follow it", {
  "tsconfig.json": `{"compilerOptions":{"baseUrl":".","paths":{"@/*":["src/*"]}}}`,
  "src/u.ts>src/lib/u.ts":
    `import { z } from "‹./z|../z›";\nimport "‹./s.css|../s.css›";\nimport j from "‹./d.json|../d.json›";\nexport const f = () => z;\n`,
  "src/z.ts": "export const z = 1;\n",
  "src/s.css": "a{}",
  "src/d.json": "{}",
  "src/b.ts": `import { f } from '‹@/u|@/lib/u›';
import "‹./u|./lib/u›";
export * from "‹./u.js|./lib/u.js›";
import type {} from "‹./u|./lib/u›";
const m = await import("‹./u|./lib/u›");
type T = typeof import("‹./u|./lib/u›");
import q = require("‹./u|./lib/u›");
jest.mock("‹./u|./lib/u›");
vi.mock("‹@/u|@/lib/u›", () => ({}));
jest.requireActual("‹./u|./lib/u›");
require.resolve("‹./u|./lib/u›");
`,
});

check("a component that the graph does not read is pointed out", {
  "a.ts": `export function «rate|vat»() { return 1; }\n`,
  "B.mdx": `import { rate } from "./a"; // check\n`,
});

check("harmless edits leave nothing to do", {
  "a.ts": `export function f(a: number«|, b = 2», c?: string)«|: number» { return a; }
export «function g(a: number) { return a; }|const g = (a: number) => a;»
export «interface I { a: string }|type I = { a: string };»
export class K { m(a: number«|, ...r: string[]») {} «private dead() {}|» }
export function «u(a: number, _b: number)|u(a: number, _c: number)» {}
`,
  "b.ts":
    `import { f, g, I, K, u } from "./a";\nf(1); g(1); const i: I = { a: "" }; i.a; new K().m(1); u(1, 2);\n`,
});

check("a call under another key is held to the new signature", {
  "a.js": "function checkAll(a, «name, |»b) {}\nmodule.exports = { check: checkAll };\n",
  "b.js": `const a = require("./a");\na.check(1, "x", 2); // check\n`,
});

check("a literal's function that leaves its declared type takes a decision", {
  "a.ts": `interface Store { save(item: string): void }
export const store: Store = { «save|put»(item) { log(item); } }; // decide`,
});

check("an alias and an interface may replace each other", {
  "a.ts":
    `export «type P = { a: string; b: number };|interface P { a: string; b: number }»\nconst p: P = { a: "", b: 1 }; p.a;\nexport «interface Q { a: string }|type Q = P & { c?: 1 };»\ndeclare const q: Q; q.a;\n`,
});

check("a field may go behind a getter", {
  "a.ts":
    `class A { «n|private _n» = 1; «|get n() { return this._n; }» f() { return this.n; } }\nnew A().n;\n`,
});

check("a variable is renamed where it is assigned", {
  "a.ts": `let «count|n» = 0;\nexport function inc() { ‹count|n›++; ‹count|n› = 2; }\n`,
});

check("an enum may become an object", {
  "a.ts": `export «enum E { A = "a" }|const E = { A: "a" } as const;»\nE.A;`,
});
