import assert from "node:assert/strict";
import { STANDARD } from "../resolve/effort.ts";
import { asBreaks, diagnose } from "./find_breaks.ts";
import { checkBreaks as check, comparisonOf, statesOf, testAtEachEffort } from "./testing.ts";

check("a renamed Python function is still called, imported, listed and patched", {
  "shop/__init__.py": `
from .tax import rate  # !renamed
__all__ = ["rate"]  # !renamed`,
  "shop/tax.py": `
def «rate|tax_rate»(region):
    return TABLE[region]
def local():
    return rate("x")  # !renamed`,
  "shop/cart.py": `
import shop.tax
from shop import rate  # !renamed
from shop.tax import rate as vat  # !renamed
def total(rate_of):
    vat("x")
    shop.tax.rate("x")  # !renamed
    return map(rate, [])  # !renamed
def own(rate):
    return rate()`,
  "other.py": "def rate(): ...\nrate()",
  "test_cart.py": `
from unittest import mock
from shop import tax
@mock.patch("shop.tax.rate")  # !renamed
def test_total(fake):
    mock.patch.object(tax, "rate")  # !renamed
    print("rate")  # ?renamed
    print("the rate is")`,
});

check("a rename that was carried through breaks nothing", {
  "a.py": "def «f|g»(x):\n    return x + 1\n",
  "b.py": "from a import «f|g»\n«f|g»(1)\n",
  "c.py": "from a import «f|g as f»\nf(1)\n",
});

check("what was broken before is not this change's doing", {
  "a.py": "def f(x«|, y=1»):\n    return x\n«|def h(): ...»",
  "b.py": "from a import f, nothing\nf()\nf(1, 2, 3)\nf(1)\n",
});

check("a removed import, re-export or module breaks what leaned on it", {
  "pkg/__init__.py": "«from .a import f|»\n«from .a import *|»",
  "pkg/a.py": "«import os|»\ndef f(): return os.getcwd()  # !removed\ndef g(): ...",
  "pkg/gone.py>": "def h(): ...",
  "use.py": `
from pkg import f  # !removed
from pkg import g  # !removed
from pkg.gone import h  # !removed
try:
    import pkg.gone  # ?removed
except ImportError:
    pass`,
});

check("a move breaks the imports, unless the old place still offers the name", {
  "a.py": "«def f(): return 1|»\n«def g(): return 2|from b import g»\ndef stays(): return 3\nX = 4",
  "b.py": "«|def f(): return 1\ndef g(): return 2»",
  "old.py>new.py": "def h(): return 5",
  "use.py": "from a import f  # !renamed\nfrom a import g\nimport old  # !renamed\nf(); g()",
});

check("a method's callers and overrides follow its class, not its name", {
  "a.py": `
class Store:
    def «save|put»(self, item):
        return self.items.append(item)
    def flush(self):
        self.save(1)  # !renamed
class Cached(Store):
    def save(self, item):  # !override
        return super().save(item)  # !renamed
class Photo:
    def save(self): ...
def run(store: Store, photo: Photo, unknown):
    store.save(1)  # !renamed
    photo.save()
    unknown.save()  # ?renamed
    return store.save  # !renamed`,
});

check("a removed override falls back on its base", {
  "a.py": `
class Base:
    def run(self): ...
class Job(Base):
    x = 1
«    def run(self): return 1|»
Job().run()`,
});

check("a method is missed beside a callback, a __getattr__ and a base's namesake", {
  "a.py": `
class Base:
    def stop(self): ...
class Job(Base):
    def __getattr__(self, name): return getattr(self.inner, name)
    def «run|start»(self, step): return step(self.inner)
    def «stop|halt»(self): return self.inner.kill(9)  # ?override
    def go(self):
        self.run(self.go)  # ?renamed
        self.stop()  # ?renamed`,
});

check("a call that may be of a changed method is doubted only if it would not fit", {
  "a.py": `
class Box:
    def put(self«|, item»): ...
def f(thing):
    thing.put()  # ?arguments
    thing.put(1)`,
});

check("Python arguments are bound as Python binds them", {
  "a.py": `
def more(a«|, b»): ...
def fewer(a«, b|»): ...
def named(a, «b|c»=1): ...
def only(a«|, /»): ...
def starred(a, «|*, »b): ...
def swapped(«a, b|b, a»): ...
def pushed(«|first, »*rest): ...
class Box:
    def __init__(self«|, size»): ...
    def put(self, a«|, b=0»): ...
more(1)  # !arguments
more(«1|1, 2»)
more(*values)  # ?arguments
fewer(1, 2)  # !arguments
named(1, 2)
named(1, b=2)  # !arguments
only(1)
only(a=1)  # !arguments
starred(1, 2)  # !arguments
starred(1, b=2)
starred(*pair)  # !arguments
swapped(1, 2)  # !arguments
pushed(1)  # !arguments
@pushed  # !arguments
def anything(): ...
box = Box()  # !arguments
box.put(1)`,
});

check("a class is called through the default or the field that holds it", {
  "a.py": `
class Failure(Exception):
    def __init__(self, text, «|*, »path=None): ...
def fail(text, kind: type[Failure] = Failure):
    raise kind(text, "f")  # !arguments
class Parser:
    def __init__(self):
        self.failure = Failure
    def fail(self):
        raise self.failure("x", "f")  # !arguments`,
});

check("an import that was edited into one of nothing is broken", {
  "a.py": "def «f|h»(x):\n    return x + 1",
  "b.py": "from a import «f|g»  # !removed\n«f|g»(1)",
});

check("an edited call must fit too, and a renamed parameter must be used by its new name", {
  "a.py": `
def f(a, b): ...
def g():
    f(1«, 2|»)  # !arguments
def h(«old|new»):
    return old + 1  # !renamed`,
});

check("a dataclass's fields are its parameters", {
  "a.py": `
from dataclasses import dataclass, field
@dataclass
class Item:
    name: str
«|    price: int»
    tags: list = field(default_factory=list)
Item("pen")  # !arguments
Item("pen"«|, 2»)`,
});

check("overrides must fit their base, and implement what is abstract", {
  "a.py": `
from abc import ABC, abstractmethod
class Base(ABC):
    def a(self«|, x»): ...
    def b(self«|, x=1»): ...
    def c(self«|, x»): ...
«|    @abstractmethod
    def d(self): ...»
class Sub(Base):  # !override
    def a(self): ...  # !override
    def b(self): ...  # ?override
    def c(self, *args): ...
Sub()`,
});

check("a function that became async must be awaited", {
  "a.py": `
import asyncio
«|async »def load(): return 1
def plain():
    load()  # !async
    return load() + 1  # !async
async def fine():
    pending = load()
    «|await »pending
    «load()|asyncio.run(load())»`,
  "b.ts": `
export «|async »function load() { return { n: 1 }; }
export function plain() {
  load(); // ?async
  return load().n; // !async
}
export async function fine() { return load(); }`,
});

check("a renamed fixture is still asked for", {
  "conftest.py": "import pytest\n@pytest.fixture\ndef «db|database»():\n    return connect()",
  "test_a.py": "def test_a(db):  # !renamed\n    assert db",
});

check("a file that stops parsing proves nothing", {
  "a.py": "def f(«)|:  # ?syntax»«: ...|»\n",
});

check("TypeScript imports, re-exports, tags and types follow a rename or a lost export", {
  "src/a.tsx": `
export function «Card|Panel»(props: { title: string }) { return <b>{props.title}</b>; }
export interface «Options|Settings» { retries: number; name: string }
«export |»const hidden = 1;`,
  "src/index.ts": `export { Card } from "./a"; // !renamed`,
  "src/b.tsx": `
import { Card } from "./index"; // !renamed
import type { Options } from "./a"; // !renamed
import { hidden } from "./a"; // !removed
import * as all from "./a";
export const page = <Card title="x" />; // !renamed
export const table = { Card }; // !renamed
all.Card({ title: String(hidden) }); // !renamed
export function use(options: Options) {} // !renamed`,
});

check("a moved TypeScript file breaks its importers and its own relative imports", {
  "src/util.ts": "export const one = 1;",
  "src/a.ts>src/lib/a.ts": `import { one } from "./util"; // !renamed\nexport const two = one + 1;`,
  "src/b.ts": `import { two } from "./a"; // !renamed\nconsole.log(two);`,
});

check("TypeScript counts arguments, and JavaScript only may", {
  "a.ts": `
export function more(a: number«|, b: number») {}
export function optional(a: number«|, b?: number») {}
export interface Store { «get|read»(key: string): string }
export class Memory implements Store {
  get(key: string) { return key; } // !override
}
more(1); // !arguments
optional(1);
export function use(store: Store, map: Map<string, string>) {
  map.get("k");
  return store.get("k"); // !renamed
}`,
  "b.js": `import { more } from "./a";\nmore(1); // ?arguments`,
});

check("CommonJS exports are followed", {
  "a.js": "function «f|g»() { return 1; }\nmodule.exports = { «f|g» };",
  "b.js":
    `const { f } = require("./a"); // !renamed\nconst a = require("./a");\na.f(); // !renamed`,
});

testAtEachEffort(
  "a filter, a tag and a setting that lost their names are likely broken",
  async (effort) => {
    const [old, now] = statesOf({
      "shop/templatetags/money.py": `from django import template
register = template.Library()
@register.filter
def «cents|pence»(value): return value * 100
@register.simple_tag
def «banner|headline»(): return "Sale"
`,
      "shop/settings.py": "«REFRESH|RELOAD» = 60\n",
      "shop/use.py": "from django.conf import settings\nprint(settings.REFRESH)\n",
      "templates/a.html": "{{ price|cents }}\n{% banner %}\n{{ cents }}\n",
    });
    const comparison = await comparisonOf(old, now, effort);
    const { doubtful } = asBreaks(comparison, diagnose(comparison));
    assert.deepEqual(
      doubtful.filter(({ likely }) => likely).map(({ file, line }) => `${file}:${line}`),
      ["shop/use.py:2", "templates/a.html:1", "templates/a.html:2"],
    );
  },
);

check("arguments that are given beside a function must fit it", {
  "work.py": `
def crunch(rows«|, scale»): ...
class Job:
    def run(self, a«, b|»): ...`,
  "jobs.py": `
import asyncio, functools
from concurrent.futures import ThreadPoolExecutor
from work import crunch, Job
async def go(loop, job: Job):
    await asyncio.to_thread(crunch, [1])  # !arguments
    await asyncio.to_thread(crunch, [1]«|, 2»)
    await loop.run_in_executor(None, job.run, 1, 2)  # !arguments
    functools.partial(job.run, 1)
    functools.partial(job.run, 1, 2)  # !arguments
    with ThreadPoolExecutor() as pool:
        pool.submit(crunch, [1])  # !arguments`,
});

check("keywords that are handed on must fit where they arrive", {
  "a.py": `
def send(to«, retries=1|»): ...
def logged(level=0, **kwargs):
    send(**kwargs)
def twice(**options):
    logged(**options)
def picky(**kwargs):
    kwargs.pop("retries", None)
    send(**kwargs)
logged(to=1, retries=2)  # !arguments
logged(to=1, level=2)
twice(to=1, retries=2)  # !arguments
picky(to=1, retries=2)  # ?arguments`,
});

check("a tuple of another length cannot be unpacked as it was", {
  "a.py": `
def pair():
    return 1, 2«|, 3»
a, b = pair()  # !arguments
c, *rest = pair()
d, e, *more = pair()
whole = pair()
for one in pair(): ...
x, y«|, z» = pair()`,
  "b.ts": `
function pair() { return [1, 2«, 3|»] as const; }
const [a, b, c] = pair(); // !arguments
const [d, e] = pair();`,
});

check("a string that left a literal union is found where it has that type", {
  "state.ts": `
export type Door = "open" | "«shut|closed»";
export interface House { door?: Door; roof: "flat" | "«shut|closed»" }`,
  "use.ts": `
import type { Door, House } from "./state";
export function sign(door: Door | null, house: House, word: string): Door {
  switch (door) {
    case "shut": // !renamed
      switch (word) {
        case "shut":
      }
  }
  if (house.roof === "shut") {} // !renamed
  if (word === "shut") {}
  sign("shut", house, ""); // !renamed
  sign("open", house, "shut");
  const other: House = { door: "shut", roof: "flat" }; // !renamed
  return "shut"; // !renamed
}`,
});

check("a file that a URL names beside its module must be there", {
  "worker.js>": "postMessage(1);",
  "main.js": `
new Worker(new URL("./worker.js", import.meta.url)); // !removed
new URL("./other.js", import.meta.url);`,
});

check("a class must have a property that its interface gained", {
  "a.ts": `
interface Doc { id: string«|; etag: string; note?: string» }
class Draft implements Doc { id = "a" } // !override
class Saved implements Doc { constructor(public id: string, public etag: string) {} }`,
});

check("a new required member is missing wherever a whole value of its type is written", {
  "m.ts": `
export interface Doc { id: string«|; etag: string» }
export interface Flags { a?: boolean«|; b: boolean» }
export interface Draft extends Partial<Doc> { by: string }
export interface Signed extends Doc { by: string }`,
  "u.tsx": `
import { forwardRef, memo } from "react";
import type { Doc, Draft, Flags, Signed } from "./m";
export async function a(): Promise<Doc> { return { id: "a" }; } // !arguments
export const b = (ids: string[]): Doc[] => ids.map((id) => ({ id })); // !arguments
export const c = { id: "a" } satisfies Doc; // !arguments
export const d: Doc | { url: string } = { id: "a" }; // !arguments
export const e: Signed[] = [{ id: "a", by: "b" }]; // !arguments
export const f: Partial<Doc>[] = [{ id: "a" }];
export const g: Pick<Doc, "id">[] = [{ id: "a" }];
export const h: Omit<Doc, "etag">[] = [{ id: "a" }];
export const i: Draft[] = [{ id: "a", by: "b" }];
export const j = [{ id: "a" }] as Doc[];
export const k: Doc[] = [{ ...{ id: "a" }, etag: "" }];
const Memo = memo((props: Flags) => null);
const Ref = forwardRef<HTMLElement, Doc>((props, ref) => null);
export const l = <Memo />; // !arguments
export const m = <Ref id="a" />; // !arguments`,
});

check("a new required field is missing from models, typed dicts and a schema's values", {
  "a.py": `
from typing import TypedDict
from pydantic import BaseModel
class User(BaseModel):
    id: int«|
    home_town: str»
class Row(TypedDict):
    id: int«|
    size: int»
User(id=1)  # !arguments
User(id=1, homeTown="")
User(**{})
def row(n) -> Row:
    return {"id": n}  # !arguments`,
  "b.ts": `
import { z } from "zod";
const User = z.object({ id: z.string()«|, town: z.string(), note: z.string().optional()» });
const a: z.infer<typeof User> = { id: "a" }; // !arguments
const b: z.infer<typeof User> = { id: "a", town: "b" };`,
});

check("a field that declare module gives to a library's type is looked for there", {
  "state.ts": `
export interface State { id: number; «kind|sort»: string | null }
declare module "host" { interface Context extends State {} }`,
  "use.ts": `
import type { Context, Other } from "host";
export const a = (context: Context) => context.kind; // !renamed
export const b = (other: Other) => other.kind;`,
});

check("a module that is loaded whole may be wanted for its default export", {
  "page.ts": "const Page = () => 1;\n«export default Page|export { Page }»;\nexport const a = 1;",
  "routes.ts": `import { lazy, convert } from "lib";
lazy(() => import("./page")); // ?removed
import("./page").then(convert); // ?removed
import("./page").then((page) => page.a);
const { a } = await import("./page");`,
});

check("an alias that the config no longer has breaks its imports", {
  "tsconfig.json": '{ "compilerOptions": { "paths": { "«@|~»/*": ["./src/*"] } } }',
  "src/tax.ts": "export const rate = 1;",
  "src/cart.ts": 'import { rate } from "@/tax"; // !removed',
  "src/bill.ts": 'import { rate } from "./tax";',
});

Deno.test("no rename is guessed in a file that no import joins to the member's", async () => {
  const use = 'import { S } from "./s";\nimport { wrap } from "lib";\nwrap(S).current.grow();';
  const [before, after] = statesOf({
    "a/s.ts": "export class S { «grow|swell»() { return 1; } }",
    "a/use.ts": use,
    "b/s.ts": "export class S { grow() { return 1; } }",
    "b/use.ts": use,
  });
  const found = diagnose(await comparisonOf(before, after, STANDARD));
  assert.deepEqual(found.map(({ within, guess }) => [within.path, !!guess]), [
    ["a/use.ts", true],
    ["b/use.ts", false],
  ]);
});

check("a store and a procedure have the keys that their functions return", {
  "store.ts": `import { defineStore } from "pinia";
export const useCart = defineStore("cart", () => {
  return { «count|total»: 1 + 1 };
});`,
  "server.ts": `import { initTRPC } from "@trpc/server";
const t = initTRPC.create();
export const app = t.router({ list: t.procedure.query(() => ({ «hasMore|more»: 1 > 2 })) });`,
  "use.ts": `import { useCart } from "./store";
import { client } from "lib";
useCart().count; // !renamed
client.list.query().hasMore; // ?renamed`,
});

check("a spread and a mock keep a member's old name", {
  "user.ts": `export interface User { «first|given»: string }
export function create(user: User) {}
export function flags() { return { «beta|preview»: 1 > 2 }; }`,
  "auth.ts": `import { create } from "./user";
interface Form { first: string }
export const register = (form: Form) => create({ ...form }); // ?renamed`,
  "a.test.ts": `jest.mock("./user", () => ({ flags: () => ({ beta: true }) })); // ?renamed
jest.mock("./other", () => ({ tiers: () => ({ beta: true }) }));`,
});

check("an override that handed everything to a library's base can go", {
  "m.py": `from lib import Model
class Book(Model):
    size = 1
«    def save(self, *args, **kwargs):
        super().save(*args, **kwargs)
    def delete(self, reason):
        super().delete()
|»
def use(book: Book, other):
    book.save()
    other.save()
    book.delete("old")  # ?removed`,
});

check("an override that goes together with its base's leaves nothing", {
  "m.py": `class Base:
    size = 1
«    def save(self): ...
|»class Book(Base):
    size = 2
«    def save(self): super().save()
|»Book().save()  # !removed`,
});

check("one more name in a function's own import renames none", {
  "lib.py": "def a(): ...\ndef b(): ...\ndef c(): ...",
  "m.py": `def clear():
    from lib import (
        a,«|
        b,»
        c,
    )
    print(a)«|
    print(b)»
    print(c)`,
});

check("what the repository adds to a library's interface is used on the library's objects", {
  "global.d.ts": `declare namespace Cypress {
  interface Chainable { «login|signIn»(name: string): void; visitAs(name: string«|, at: string»): void }
}`,
  "a.cy.ts": 'cy.login("a"); // ?renamed\ncy.visitAs("a"); // ?arguments',
});

check("a field is required by its lack of a default, wherever that would stand", {
  "m.py": `from typing import Annotated
from pydantic import BaseModel, Field
class Kept(BaseModel):
    name: str«|
    bio: Annotated[str, Field(default="")]»
class Grown(BaseModel):
    name: str«|
    age: int = Field(gt=0)»
Kept(name="a")
Grown(name="a")  # !arguments`,
});

check("a row is made without a new column that nothing fills", {
  "m.py": `from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
class Base(DeclarativeBase): ...
class Kept(Base):
    name: Mapped[str]«|
    note: Mapped[str | None] = mapped_column()
    rank: Mapped[int] = mapped_column(server_default="0")
    owner_id: Mapped[int] = mapped_column(ForeignKey("owner.id"))»
class Grown(Base):
    name: Mapped[str]«|
    price: Mapped[int] = mapped_column(nullable=False)»
Kept(name="a")
Grown(name="a")  # ?arguments`,
});

check("a class that is handed over with its arguments needs one more", {
  "m.py": `class Cache:
    def __init__(self, app, «|scope, »age=1): ...
def wire(app):
    app.add_middleware(Cache)  # ?arguments
    app.install(Cache, age=5)  # ?arguments
    isinstance(app, Cache)`,
});

check("a setting's new name is another environment variable", {
  "config.py": `from pydantic_settings import BaseSettings, SettingsConfigDict
class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="app_")
    «database_url|db_url»: str = ""  # ?renamed
    port: int = 80`,
  "compose.yml": "environment:\n  APP_DATABASE_URL: a # ?removed\n  APP_PORT: 1",
  ".env.example": "APP_DATABASE_URL=a # ?removed",
});

check("in a call of several lines, a renamed keyword is named on its own line", {
  "mail.py": `
def send(to, «subject|title»=None, «body|text»=None): ...
`,
  "use.py": `
from mail import send
send(
    "a",
    subject="b",  # !arguments
    body="c",  # !arguments
)
`,
});

check("a key that names a lost parameter is doubted where its dict cannot be read whole", {
  "jobs.py": `
from celery import shared_task
@shared_task
def clean(pk, «path|old_path»=None): ...
def send(to, «subject|title»=None): ...
`,
  "use.py": `
from functools import partial
from threading import Thread
from jobs import clean, send
def later(hook):
    kwargs = {
        "pk": 1,
        "path": "a",  # ?arguments
    }
    other = {"path": "b"}
    hook(partial(clean.apply_async, kwargs=kwargs), other)
def now():
    kwargs = {"pk": 1, "path": "a"}  # ?arguments
    clean.apply_async(kwargs=kwargs)
def grown(urgent):
    options = {"to": "a"}
    if urgent:
        options["subject"] = "!"  # ?arguments
    send(**options)
def taken():
    options = {"to": "a", "subject": "b"}
    print(options.pop("subject"))
    send(**options)
def apart():
    Thread(target=send, kwargs={"to": "a", "subject": "b"})  # ?arguments
`,
});

testAtEachEffort(
  "a method's call in generated code is likely broken by its rename",
  async (effort) => {
    const [old, now] = statesOf({
      "context.py":
        "class Context:\n    def «derived|fork»(self, names):\n        return dict(names)\n",
      "compiler.py": 'def emit(ref):\n    return f"{ref}.derived({{}})"\n',
    });
    const comparison = await comparisonOf(old, now, effort);
    const { doubtful } = asBreaks(comparison, diagnose(comparison));
    assert.deepEqual(doubtful.map(({ file, likely }) => [file, likely]), [["compiler.py", true]]);
  },
);
