import { checkBreaks as check } from "./testing.ts";

check("a zod key that is required is missing from all but the views that let it off", {
  "s.ts": `
import { z } from "zod";
const Tag = z.string();
const Maybe = z.string().optional();
export const User = z.object({ name: z.string()«|, age: z.number(), nick: Maybe, tag: Tag» });
export type User = z.infer<typeof User>;
export const Some = User.partial();
export const Less = User.omit({ age: true, tag: true });
export const Named = User.pick({ name: true });
export const More = User.extend({ x: z.string() });
export const Over = User.extend({ age: z.number().optional(), tag: z.string().optional() });`,
  "u.ts": `
import { z } from "zod";
import { User, Some, Less, Named, More, Over } from "./s";
export const a: User = { name: "a" }; // !arguments
export const a2: User = { name: "a", age: 1 }; // !arguments
export const a3: User = { name: "a", age: 1, tag: "" };
export const b: z.infer<typeof Some> = { name: "a" };
export const c: z.infer<typeof Less> = { name: "a" };
export const d: z.infer<typeof Named> = { name: "a" };
export const e: z.infer<typeof More> = { name: "a", x: "" }; // !arguments
export const f: z.infer<typeof Over> = { name: "a" };
export const g: Partial<User> = { name: "a" };
export const h: Omit<User, "age" | "tag"> = { name: "a" };
export const i: Pick<User, "name"> = { name: "a" };
export async function j(): Promise<User[]> { return [{ name: "a" }]; } // !arguments
export const k = User.parse({ name: "a" }); // ?arguments
export const l = User.safeParse({ name: "a" }); // ?arguments`,
});

check("a valibot key that is required is missing from all but the views that let it off", {
  "s.ts": `
import { object, string, number, optional, partial, omit, type InferOutput } from "valibot";
export const User = object({ name: string()«|, age: number(), nick: optional(string())» });
export type User = InferOutput<typeof User>;
export const Some = partial(User);
export const Less = omit(User, ["age"]);
export const a: User = { name: "a" }; // !arguments
export const b: InferOutput<typeof Some> = { name: "a" };
export const c: InferOutput<typeof Less> = { name: "a" };
export const d: User = { name: "a", age: 1 };`,
});

check("a schema's key stops being optional", {
  "s.ts": `
import { z } from "zod";
export const User = z.object({ name: z.string(), age: z.number()«.optional()|» });
export const a: z.infer<typeof User> = { name: "a" }; // !arguments`,
});

check("a TypedDict's new key is missing from literals and calls", {
  "t.py": `
from typing import TypedDict, NotRequired, Required
class Row(TypedDict):
    name: str«|
    age: int»
class Loose(TypedDict, total=False):
    name: str«|
    age: int»
class Mixed(TypedDict, total=False):
    name: str«|
    age: Required[int]»
class Sub(Row):
    x: int`,
  "u.py": `
from t import Row, Loose, Mixed, Sub
a: Row = {"name": "a"}  # !arguments
b: Loose = {"name": "a"}
c: Mixed = {"name": "a"}  # !arguments
def f() -> list[Row]:
    return [{"name": "a"}]  # !arguments
d = Row(name="a")  # !arguments
e = Sub(name="a", x=1)  # !arguments
def g(r: Row): ...
g({"name": "a"})  # !arguments
h: Row = dict(name="a")  # !arguments
i = Loose(name="a")`,
});

check("a field that declare module adds is required of the type that it adds to", {
  "lib.ts": `
export interface Ctx { id: string }`,
  "aug.ts": `
import "./lib";
declare module "./lib" { interface Ctx { user: string«|; role: string» } }
declare module "next-auth" { interface Session { uid: string«|; role: string» } }`,
  "u.ts": `
import { Ctx } from "./lib";
import type { Session } from "next-auth";
export const b: Ctx = { id: "", user: "" }; // !arguments
export const s: Session = { expires: "", uid: "" }; // !arguments`,
});

check("a class loses the base whose constructor took its arguments", {
  "a.py": `
class Base:
    def __init__(self, name): self.name = name
    def hello(self): ...
class Mid(«Base|object»):
    pass
class Kid(«Base|»):
    def __init__(self, name):
        super().__init__(name)  # !arguments
class Low(Mid):
    def __init__(self, name):
        super().__init__(name=name)  # !arguments`,
  "u.py": `
from a import Mid
m = Mid("a")  # !arguments
m.hello()  # !removed`,
});

check("a TypeScript class gets another base", {
  "a.ts": `
export class Base { constructor(public name: string) {} hello() {} }
export class Other { constructor() {} }
export class Kid extends «Base|Other» { constructor() { super("a"); } } // !arguments
export class Mid «extends Base|» {}
export const m = new Mid("a"); // !arguments
m.hello(); // !removed`,
});

check("an override's annotations plainly no longer match its base's", {
  "a.py": `
class Base:
    def size(self) -> «int|str»: ...
    def put(self, x: «int|list[int]»): ...
    def wide(self) -> «int|int | None»: ...
class Kid(Base):
    def size(self) -> int: ...  # !override
    def put(self, x: int): ...  # !override
    def wide(self) -> int: ...`,
  "a.ts": `
export interface Store { size(): «number|Promise<number>»; put(x: «string|number»): void; w(x: string«| | number»): void }
export class Mem implements Store {
  size(): number { return 1; } // !override
  put(x: string) {} // !override
  w(x: string) {}
}`,
});

check("a value plainly does not fit a type that was declared anew", {
  "a.ts": `
export function f(id: «string|number», keep: Named) {}
export interface Named { length: number }
f("a", ""); // !arguments
f(1 as any, "");
export const g = (id: string) => f(id, ""); // !arguments
export const h = (id: string | number) => typeof id === "number" && f(id, "");
export function tags(): «string|string[]» { return load(); }
export const tag: string = tags(); // !arguments
export const named: Named = tags();
export function size(): «number|Promise<number>» { return load(); }
export const twice = async (): Promise<number> => size();
export const once = (): number => size(); // !arguments
export interface Row { id: «string|number» }
export const row: Row = { id: "a" }; // !arguments
export const cast = { id: "a" } as Row;
export const idOf = (row: Row): string => row.id; // !arguments`,
});

check("a table over an enum or a union lacks its new member", {
  "a.ts": `
export enum Size { S, M«|, L» }
export type Mode = "on" | "off"«| | "idle"»;
export const a: Record<Size, number> = { [Size.S]: 1, [Size.M]: 2 }; // !arguments
export const b = { on: 1, off: 2 } satisfies Record<Mode, number>; // !arguments
export const c: Record<Mode, number> = { on: 1, off: 2«|, idle: 3» };
export const d: Partial<Record<Mode, number>> = { on: 1 };
export const e: Record<Mode, number> = { ...c, on: 1 };`,
});

check("a title, a route's placeholder and another's member do not name an enum's member", {
  "kind.ts": 'export enum Column { id«, note|» }\nload("note"); // ?removed',
  "other.ts": 'const note = (request: any) => request["note"];',
  "kind.test.ts": `
import { Column } from "./kind";
describe("note", () => get("/notes/:note"));`,
});

check("a declared tuple is unpacked into another number of names", {
  "a.ts": `
export function pair(): [number, string«, boolean|»] { return load(); }
export const [a, b, c] = pair(); // !arguments
export const [d, e] = pair();`,
  "a.py": `
def pair() -> tuple[int, str«|, bool»]:
    return load()
a, b = pair()  # !arguments`,
});

check("a member is read off a result whose new type lacks it", {
  "a.ts": `
export interface Old { id: number; url: string }
export interface New { id: number; href: string }
export function load(): «Old|New» { return f(); }
export const u = load().url; // !arguments
export const i = load().id;
export function name(): «string|Old» { return f(); }
export const n = name().toUpperCase(); // !arguments
export function many(): «Old|Old[]» { return f(); }
export const m = many().url; // !arguments
export function later(): «Old|Promise<Old>» { return f(); }
export const l = later().url; // !arguments
export interface Ev { req: «Old|New» }
export const r = (e: Ev) => e.req.url; // !arguments`,
  "a.py": `
class Old:
    url: str
class New:
    href: str
def load() -> «Old|New»: ...
def use():
    x = load()
    return x.url  # !arguments
def many() -> «Old|list[Old]»: ...
def use2():
    return many().url  # !arguments`,
});

check("a literal lacks what a parameter's new type requires", {
  "a.ts": `
export interface A { id: number; url: string }
export interface B { id: number; href: string; n: number }
export function f(o: «A|B») {}
f({ id: 1, url: "" }); // !arguments
export function g(o: «{ id: number }|B») {}
g({ id: 1 }); // !arguments`,
});

check("a generic is given another number of type arguments than it takes", {
  "a.ts": `
export interface Box<T«, U|»> { t: T }
export let a: Box<string, number>; // !arguments
export type L<T«|, U»> = T[];
export let b: L<string>; // !arguments
export function f<T«, U|»>(t: T) {}
f<string, number>(""); // !arguments`,
});

check("a field that is now read-only is assigned", {
  "a.ts": `
export interface R { «|readonly »n: number }
export const w = (r: R) => { r.n = 1; }; // !arguments`,
});

check("a value goes where the member that its type lost is still required", {
  "ticket.ts": "export class Ticket { seat = 1; «price|fare»: number = 0 }",
  "till.ts": `
import { Ticket } from "./ticket";
const sum = (item: { price: number }) => item.price;
const tip = (item: { price?: number; seat: number }) => item.price;
export const charge = (ticket: Ticket) => sum(ticket); // !renamed
export const first = sum(new Ticket()); // !renamed
export const thank = (ticket: Ticket) => tip(ticket);`,
});

check("an alias of keys or of a list's elements loses the string that they lose", {
  "s.ts": `
import { z } from "zod";
export const TABLE = { «small|little»: 1, large: 2 } as const;
export type Size = keyof typeof TABLE;
export const MODES = [«"read"|"view"», "write"] as const;
export type Mode = (typeof MODES)[number];
export const tone = z.enum([«"warm", |»"cold"]);
export type Tone = z.infer<typeof tone>;
export const LOOSE = [«"open"|"ajar"»];
export type Loose = (typeof LOOSE)[number];`,
  "u.ts": `
import type { Loose, Mode, Size, Tone } from "./s";
export const size: Size = "small"; // !renamed
export const modes: Mode[] = ["write", "read"]; // !renamed
export function paint(tone: Tone = "warm") {} // !removed
export const loose: Loose = "open";`,
});

check("a new `declare module` block makes its members required", {
  "s.ts": "export interface Session { id: number }",
  ">more.d.ts": 'import "./s";\ndeclare module "./s" { interface Session { role: string } }',
  "u.ts": `
import type { Session } from "./s";
export const session: Session = { id: 1 }; // !arguments`,
});

check("positional arguments are followed through `*args`", {
  "m.py": `
class Base:
    def __init__(self, a«|, b»): ...
class Heir(Base):
    def __init__(self, own, *args, **kwargs):
        super().__init__(*args, **kwargs) # ?arguments
Heir(0, 1) # !arguments
Heir(0, 1, **more)
Heir(*given)`,
});

check("the calls of a constructor that is gone are held against what they run now", {
  "m.ts": `
export class Leaf { «constructor(name?: string) {}|» }
export class Base { constructor(a: number, b: number) {} }
export class Heir extends Base { «constructor(a: number) { super(a, 1); }|» }
new Leaf("a"); // !arguments
new Leaf();
new Heir(1); // !arguments`,
  "m.py": `
«|from dataclasses import dataclass»
class Leaf:
    «def __init__(self, name=None): ...|pass»
«|@dataclass»
class Point:
    «def __init__(self, x): ...|x: int»
Leaf("a") # !arguments
Point(1)`,
});

check("a parameter that takes a type's keys no longer takes the one that went", {
  "s.ts": "export interface Config { «keep: boolean; |»other: 1 }",
  "u.ts": `
import type { Config } from "./s";
function get<Key extends keyof Config>(key: Key) {}
function has(key: keyof Config) {}
function any(key: keyof Config | string) {}
get("keep"); // !removed
has("keep"); // !removed
any("keep"); // ?removed
get("other");`,
});

check("a table that is declared through an alias lacks the union's new member", {
  "s.ts": 'export type Tool = "pen" «|| "saw"»;',
  "u.ts": `
import type { Tool } from "./s";
type Labels = Record<Tool, string>;
export const labels: Labels = { pen: "" }; // !arguments
export const some: Partial<Labels> = { pen: "" };
type Sharp = Exclude<Tool, "pen">;
type Blunt = Exclude<Tool, "saw">;
export const sharp: Record<Sharp, string> = {}; // !arguments
export const blunt: Record<Blunt, string> = { pen: "" };`,
});

check("a field that became a string has none of a library's members", {
  "m.py": `
from pydantic import SecretStr
class Login:
    name: «SecretStr|str»
def show(login: Login):
    login.name.get_secret_value() # !arguments
    login.name.casefold()`,
});

check("a URL is no string, and a list has none of a map's members", {
  "s.ts": `
export interface Peer { address: «string|URL» }
export function all(): «Map<string, Peer>|Peer[]» { return load(); }`,
  "u.ts": `
import { all, type Peer } from "./s";
function log(text: string) {}
function open(link: { href: string } | string) {}
export function greet(peer: Peer) {
  log(peer.address); // !arguments
  open(peer.address);
}
all().get("a"); // !arguments
all().forEach(greet);`,
});
