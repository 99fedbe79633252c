import { checkMending as check } from "./testing.ts";

check("a key of an exported object is renamed where it is read, written and taken apart", {
  "config.ts": `export const config = { «retries|attempts»: 3, delay: 10 };`,
  "use.ts": `
import { config } from "./config";
config.‹retries|attempts› += config["‹retries|attempts›"];
const { ‹retries|attempts: retries›, delay } = config;
const other = { retries: 1 };
other.retries;`,
});

check("a returned key is renamed in JavaScript", {
  "make.js": `
export function make(items) { return { «count|total»: items.length, items }; }
export class Cart { sum() { return { «net|price»: 1, tax: 2 }; } }`,
  "use.js": `
import { Cart, make } from "./make.js";
make([]).‹count|total›;
const { ‹count|total›: n } = make([1]);
new Cart().sum().‹net|price›;`,
});

check("a key that holds a function is renamed, and the function is not", {
  "table.ts": `
export function save() {}
export const table = { «save|store»: save, size: 1 };`,
  "use.ts": `import { save, table } from "./table";\ntable.‹save|store›();\nsave();`,
});

check("a prop of an inline type is renamed in tags, also through memo and forwardRef", {
  "card.tsx": `
import { forwardRef, memo } from "react";
export function Card({ ‹label|title: label› }: { «label|title»: string; wide?: boolean }) {
  return <b>{label}</b>;
}
interface FieldProps { «hint|help»: string; id: number }
export const Field = memo(forwardRef<HTMLElement, FieldProps>((props, ref) => props.‹hint|help›));`,
  "page.tsx": `
import { Card, Field } from "./card";
const label = "x";
export const page = [<Card ‹label|title›={label} />, <Field id={1} ‹hint|help›="h" />];
export const rest = <Card {...{ ‹label|title: label› }} />;`,
});

check("an interface's member is renamed in nested, returned and listed literals", {
  "user.ts": `
export interface User { «email|address»: string; id: number }
export interface Team { owner: User; members: User[] }`,
  "use.ts": `
import type { Team, User } from "./user";
export const team: Team = {
  owner: { ‹email|address›: "a", id: 1 },
  members: [{ ‹email|address›: "b", id: 2 }],
};
export function make(email: string): User { return { ‹email|address: email›, id: 3 }; }
export const first = team.owner.‹email|address› + make("c").‹email|address›;
export type Email = User["‹email|address›"];`,
});

check("a schema's key is renamed where its inferred type is used", {
  "schema.ts": `
import { z } from "zod";
export const user = z.object({ «email|address»: z.string(), id: z.number() });
export type User = z.infer<typeof user>;`,
  "use.ts": `
import { type User, user } from "./schema";
export const read = (one: User) => one.‹email|address›;
export const made: User = { ‹email|address›: "a", id: 1 };
user.parse({}).‹email|address›;`,
});

check("a TypedDict's key is renamed in subscripts, literals and keywords", {
  "row.py": `
from typing import TypedDict
class Row(TypedDict):
    «total|amount»: int
    name: str`,
  "use.py": `
from row import Row
def show(row: Row):
    row["‹total|amount›"] = row.get("‹total|amount›")
def make() -> Row:
    return {"‹total|amount›": 1, "name": "a"}
Row(‹total|amount›=1, name="b")`,
});

check("a model's field is renamed in keywords, and another model's is not", {
  "models.py": `
from pydantic import BaseModel
class User(BaseModel):
    «email|address»: str
    age: int
class Other(BaseModel):
    email: str`,
  "use.py": `
from models import Other, User
User(‹email|address›="a", age=1).‹email|address›
Other(email="b").email`,
});

check("a removed key breaks its reads", {
  "config.ts": `export const config = { delay: 10«, retries: 3|» };`,
  "use.ts": `import { config } from "./config";\nconfig.retries; // decide\nconfig.delay;`,
});

check("a key that now comes from a spread or a call is not lost", {
  "config.ts": `
import { load } from "settings";
const defaults = { retries: 3 };
export const config = { «retries: 3|...defaults», delay: 10 };
export const limits = «{ size: 3 }|load()»;`,
  "use.ts": `
import { config, limits } from "./config";
config.retries;
limits.size; // check`,
});

check("an inline type may be given a name, and an interface may become a schema", {
  "card.tsx": `
import { z } from "zod";
«|interface Props { label: string; onPick(): void; done: () => void }»
export function Card(props: «{ label: string; onPick(): void; done: () => void }|Props») {
  props.onPick();
  props.done();
  return <b>{props.label}</b>;
}
«export interface User { email: string }|const user = z.object({ email: z.string() });
export type User = z.infer<typeof user>;»`,
  "page.tsx": `
import { Card, type User } from "./card";
export const page = <Card label="a" onPick={() => {}} done={() => {}} />;
export const read = (one: User) => one.email;
export const made: User = { email: "a" };`,
});

check("a member that stops being optional is needed by the literals that lack it", {
  "a.tsx": `
export function Card(props: { label«?|»: string; «|size?: number; »id: number }) {}
const a = <Card id={1} />; // decide
const b = <Card id={1} label="b" />;`,
});

check("a Python method called constructor is a method like any other", {
  "a.py": `class Kit:\n    def «constructor|assemble»(self):\n        return self.parts + 1\n`,
  "b.py": `from a import Kit\nKit().‹constructor|assemble›()\n`,
});

check("a new required prop breaks a tag behind a wrapper, but not a partial literal", {
  "a.tsx": `
import { forwardRef } from "react";
interface Props { label: string; id: number«|; tone: string» }
const Field = forwardRef<HTMLElement, Props>((props, ref) => null);
const a = <Field label="a" id={1} />; // decide
const patch: Partial<Props> = { label: "b" };`,
});

check("a model's field is renamed though a method still assigns to it", {
  "models.py": `
from django.db import models
class Check(models.Model):
    «last_ping|pinged» = models.DateTimeField(null=True)
    def ping(self, now):
        self.‹last_ping|pinged› = now`,
  "use.py": "from models import Check\nCheck(‹last_ping|pinged›=1).‹last_ping|pinged›",
});

check("an override is pointed out where it is called through a library's base class", {
  "stats.py": `
from statsd import StatsClient
class Noop(StatsClient):
    def «close|shut»(self):
        pass
def connect(url) -> StatsClient:
    return StatsClient(url) if url else Noop()`,
  "use.py": "from stats import connect\nconnect(1).close()  # check",
});

check("a renamed parameter follows its keyword through a subclass and a thread", {
  "a.py": `
import asyncio
class Client:
    def __init__(self, host, «timeout|patience»=5): ...
class Retrying(Client):
    def __init__(self, tries=3, **kwargs):
        super().__init__(**kwargs)
Retrying(tries=2, host="b", ‹timeout|patience›=9)
asyncio.to_thread(Client, "c", ‹timeout|patience›=1)`,
});

check("a literal's new spelling and a worker's new path are written where they are used", {
  "a.ts": `
type Door = "open" | "«shut|closed»";
const isQuiet = (door: Door) => door === "‹shut|closed›";
const word = "shut";
new URL("./‹job|jobs/job›.js", import.meta.url);`,
  "job.js>jobs/job.js": "postMessage(1);",
});

check("a valibot key is renamed in its views, values and parsed results", {
  "s.ts": `
import * as v from "valibot";
export const User = v.object({ «mail|email»: v.pipe(v.string(), v.email()), age: v.number(), home: v.optional(v.object({ city: v.string() })) });
export type User = v.InferOutput<typeof User>;
export const Small = v.pick(User, ["‹mail|email›"]);
export const Big = v.object({ ...User.entries, x: v.string() });
export const List = v.array(User);`,
  "u.ts": `
import * as v from "valibot";
import { User, Big, List } from "./s";
export const a = (u: User) => u.‹mail|email›;
export const b: User = { ‹mail|email›: "a", age: 1 };
export const c = (x: unknown) => v.parse(User, x).‹mail|email›;
export const d = (u: v.InferInput<typeof Big>) => u.‹mail|email›;
export const e = (x: unknown) => v.parse(List, x).map((u) => u.‹mail|email›);
export const f = (x: unknown) => { const r = v.safeParse(User, x); return r.success && r.output.‹mail|email›; };`,
});

check("a zod key is renamed in what is parsed, and in what safeParse gives", {
  "s.ts": `
import { z } from "zod";
export const User = z.object({ «mail|email»: z.string(), age: z.number() });
export const f = (x: unknown) => { const r = User.safeParse(x); return r.success && r.data.‹mail|email›; };
export const g = User.parse({ ‹mail|email›: "a", age: 1 });
export const h = User.shape.‹mail|email›;`,
});

check("a field is renamed on the type that declare module adds it to", {
  "lib.ts": `
export interface Ctx { id: string }
export function use(c: Ctx) {}`,
  "aug.ts": `
import "./lib";
declare module "./lib" { interface Ctx { «user|account»: string } }
declare module "express" { interface Request { «tenant|org»: string } }
declare global { interface Window { «appName|product»: string } }`,
  "u.ts": `
import { Ctx } from "./lib";
import type { Request } from "express";
export const a = (c: Ctx) => c.‹user|account›;
export const b: Ctx = { id: "", ‹user|account›: "" };
export const c = (r: Request) => r.‹tenant|org›;
export const d = window.‹appName|product›;`,
});
