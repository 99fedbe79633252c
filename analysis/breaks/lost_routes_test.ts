import assert from "node:assert/strict";
import { STANDARD } from "../resolve/effort.ts";
import { diagnose } from "./find_breaks.ts";
import { comparisonOf, statesOf } from "./testing.ts";

async function found(files) {
  const [before, after] = statesOf(files);
  return diagnose(await comparisonOf(before, after, STANDARD)).map((it) =>
    `${it.within.path}:${it.line} ${it.certain ? "" : "maybe: "}${it.message}`
  );
}

const api = (prefix, path, name = "item") =>
  `from fastapi import APIRouter, FastAPI
router = APIRouter()
@router.get("${path}")
def ${name}(): ...
def create():
    app = FastAPI()
    app.include_router(router, prefix="${prefix}")
`;
const CLIENT = "export const item = (id) => fetch(`/api/items/${id}`);\n";

Deno.test("a changed prefix breaks the clients that were not changed with it", async () => {
  const message = "the route GET /api/items/{id} is now GET /v2/items/{id}";
  assert.deepEqual(
    await found({
      "api.py": api("«/api|/v2»", "/items/{id}"),
      "web/stale.ts": CLIENT,
      "web/mended.ts": CLIENT.replace("/api", "«/api|/v2»"),
      "templates/item.html": `<a href="/api/items/{{ id }}">Item</a>\n`,
    }),
    [`templates/item.html:1 maybe: ${message}`, `web/stale.ts:1 ${message}`],
  );
});

Deno.test("a client knows neither the name of a handler nor that of a parameter", async () => {
  const handler = api("/api", "/items/{«id|key»}", "«item|get_item»").replace(
    "def ",
    "«|async »def ",
  );
  assert.deepEqual(await found({ "api.py": handler, "web/client.ts": CLIENT }), []);
});

Deno.test("a prefix that can no longer be read breaks nothing for certain", async () => {
  const text = api("/api", "/items/{id}").replace(`"/api"`, `«"/api"|input()»`);
  assert.deepEqual(await found({ "api.py": text, "web/client.ts": CLIENT }), []);
});

Deno.test("a deleted route's client may fall to another route", async () => {
  const text = api("/api", "/items/{id}") + `«@router.get("/items/new")\ndef new(): ...\n|»`;
  assert.deepEqual(await found({ "api.py": text, "new.ts": `fetch("/api/items/new");\n` }), [
    "new.ts:1 maybe: the route GET /api/items/new is gone; this reaches GET /api/items/{id}",
  ]);
});

Deno.test("Next.js: a route's file moves, and a page loses its default export", async () => {
  assert.deepEqual(
    await found({
      "package.json": `{ "dependencies": { "next": "16" } }`,
      "app/api/pay/route.ts>app/api/charge/route.ts": "export function POST() { return 1; }\n",
      "app/orders/page.tsx": "export «default |»function Orders() {}\n",
      "pay.ts": `fetch("/api/pay", { method: "POST" });\n`,
    }),
    [
      "app/orders/page.tsx:1 the framework needs a default export from this file",
      "pay.ts:1 the route POST /api/pay is now POST /api/charge",
    ],
  );
});

Deno.test("NestJS: a module stops exporting what another's provider needs", async () => {
  const source = (decorator) => ({
    "app.ts": `import { Module, Optional } from "@nestjs/common";
class Mail {}
@Module({ providers: [Mail]«, exports: [Mail]|» }) class MailModule {}
class Signup { constructor(${decorator} private mail: Mail) {} }
@Module({ imports: [MailModule], providers: [Signup] }) class SignupModule {}
`,
  });
  assert.deepEqual(await found(source("")), [
    "app.ts:4 SignupModule neither provides Mail nor imports a module that exports it",
  ]);
  assert.deepEqual(await found(source("@Optional()")), []);
});

Deno.test("a changed path of a route that was not read leaves doubts where it is spelled", async () => {
  assert.deepEqual(
    await found({
      "api.py": `from litestar import get\n@get("/«attempt|submit»/{id:int}")\ndef send(id): ...\n`,
      "web/stale.ts": `fetch("/api/attempt/1");\nconst attempt = 1;\n`,
    }),
    [`web/stale.ts:1 maybe: send no longer serves "/attempt/{id:int}", and this may ask for it`],
  );
});
