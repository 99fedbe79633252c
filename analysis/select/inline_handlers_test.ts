// Express and Hono applications mostly write their handlers in place, often inside a function.

import assert from "node:assert/strict";
import { forEdits } from "./testing.ts";

const ROUTES = `app.get("/a", (req, res) => {
  function local() { return 1; }
  res.json({ total: one() + local() });
});
app.get("/b", async (req, res) => res.send(two() + limit));
`;

const suite = (name: string, code: string) => ({
  [`${name}.test.ts`]: `import request from "supertest";
import { test } from "vitest";
import { app } from "./app.ts";
test("${name}", async () => { ${code} });
`,
});

const filesWith = (app: string) => ({
  "package.json": "{}",
  "lib.ts": "export function one() { return 1; }\nexport function two() { return 2; }\n",
  "app.ts": `import express from "express";\nimport { one, two } from "./lib.ts";\n${app}`,
  ...suite("a", 'await request(app).get("/a");'),
  ...suite("b", 'await request(app).get("/b");'),
  ...suite("computed", 'await request(app).get("/b"); await request(app)[verb()]("/a");'),
  ...suite("unread", "await drive(app);"),
});

const [A, B, ALL] = ["a computed unread", "b computed unread", "a b computed unread"];

for (
  const [place, app] of Object.entries({
    "at the top level": `export const app = express();\nconst limit = 5;\n${ROUTES}app.use(log);\n`,
    "in a function": `export const app = express();
function setUp(app) {\nconst limit = 5;\n${ROUTES}app.use(log);\n}\nsetUp(app);\n`,
  })
) {
  const chosen = async (path: string, ...edits: [string, string][]) => {
    const files: Record<string, string> = filesWith(app);
    const text = edits.reduce((text, [from, to]) => text.replace(from, to), files[path]);
    assert.notEqual(text, files[path]);
    const { tests } = await forEdits(files, { [path]: text });
    return tests.map((id) => id.split(".")[0]).sort().join(" ");
  };

  Deno.test(`what a handler ${place} calls selects the tests of its route`, async () => {
    assert.equal(await chosen("lib.ts", ["return 1", "return 0"]), A);
    assert.equal(await chosen("lib.ts", ["return 2", "return 0"]), B);
    assert.equal(await chosen("app.ts", ["return 1", "return 0"]), A);
  });

  Deno.test(`an edit inside a handler ${place} selects the tests of its route`, async () => {
    assert.equal(await chosen("app.ts", ["one() +", "one() -"]), A);
    assert.equal(await chosen("app.ts", ["total:", "sum:"]), A);
    assert.equal(await chosen("app.ts", ["res.send(", "res.json("]), B);
    assert.equal(await chosen("app.ts", ["one() +", "one() -"], ["two() +", "two() -"]), ALL);
  });

  Deno.test(`an edit around a handler ${place} selects every test of the app`, async () => {
    const inside: [string, string] = ["one() +", "one() -"];
    assert.equal(await chosen("app.ts", inside, ["use(log)", "use(log, deny)"]), ALL);
    assert.equal(await chosen("app.ts", inside, ['"/b"', '"/c"']), ALL);
    assert.equal(
      await chosen("app.ts", ['});\napp.get("/b", async (req, res) => res.send(', "res.send("], [
        "limit));",
        "limit); });",
      ]),
      ALL,
    );
    const moved: [string, string][] = [["const limit = 5;\n", ""], [
      "app.use(log);",
      "app.use(log);\nconst limit = 5;",
    ]];
    assert.equal(await chosen("app.ts", inside, ...moved), ALL);
  });
}

Deno.test("a request also runs the routes that fit it, where one of them passes it on", async () => {
  const chosen = async (first: string, from: string) => {
    const files = filesWith(`export const app = express();
app.get("/:page", (req, res, next) => { one(); ${first}; });
app.get("/a", (req, res) => res.send("a"));
app.post("/a", (req, res) => res.send(two()));
`);
    const { tests } = await forEdits(files, { "lib.ts": [from, "return 0"] });
    return tests.includes("a.test.ts");
  };
  for (const passing of ["next()", 'next("route")', "guard(req, res, next)"]) {
    assert.equal(await chosen(passing, "return 1"), true, passing);
    assert.equal(await chosen(passing, "return 2"), false, passing);
  }
  for (const failing of ["next(new Error())", "next(error)", "load().catch(next)"]) {
    assert.equal(await chosen(failing, "return 1"), false, failing);
  }
});

Deno.test("a test that requires an application has what was put on it", async () => {
  const files = {
    "package.json": "{}",
    "app.js": `var express = require("express");
var app = module.exports = express();
app.response.note = function () { return "noted"; };
app.resource = function (path) {
  this.get(path + "/:id", function (req, res) { res.send("shown"); });
};
app.resource("/users");
app.all("/page/:id{/:op}", function (req, res, next) { req.seen = "seen"; next(); });
app.get("/page/:id/view", function (req, res) { res.send(res.note()); });
`,
    "other.js": `var app = require("express")();\napp.get("/users/:id", function (req, res) {});\n`,
    "test/app.test.js": `var request = require("supertest");
var app = require("../app");
it("user", function () { return request(app).get("/users/1"); });
it("unanswered", function () { return request(app).get("/page/1/other"); });
it("overridden", function () { return request(app).get("/page/1/view?_method=PUT"); });
it("page", function () { return request(app).get("/page/1/view"); });
`,
  };
  const chosen = async (word: string) =>
    (await forEdits(files, { "app.js": [`"${word}"`, "0"] })).each.map((id) => id.split("::")[1]);
  assert.deepEqual((await chosen("shown")).sort(), ["overridden", "unanswered", "user"]);
  assert.ok((await chosen("seen")).includes("page"));
  assert.ok((await chosen("noted")).includes("page"));
});
