import assert from "node:assert/strict";
import { callees } from "./callees.ts";
import { findSymbol } from "./find_symbol.ts";
import { impact } from "./impact.ts";
import { path } from "./call_path.ts";
import { graphOf } from "./testing.ts";

const graph = await graphOf({
  "app.py": `from fastapi import FastAPI
app = FastAPI()
@app.get("/items/{id}")
def read(id: int): ...
@app.delete("/items/{id}")
def drop(id: int): ...
@app.get("/health")
def health(): ping()
def ping(): ...
`,
  "test_app.py": `from fastapi.testclient import TestClient
from app import app
def test_health(): TestClient(app).get("/health")
def test_read(): TestClient(app).get("/items/1")
`,
});

Deno.test("a route is found by its pattern in any notation, or by a URL that fits it", () => {
  const route = findSymbol(graph, "GET /items/{id}");
  for (const text of ["get /items/:key", "GET /items/<int:pk>", "GET /items/3"]) {
    assert.equal(findSymbol(graph, text).id, route.id, text);
  }
  assert.notEqual(findSymbol(graph, "DELETE /items/3").id, route.id);
  assert.equal(findSymbol(graph, "/health").id, findSymbol(graph, "GET /health").id);
});

Deno.test("a path that several routes or none have is refused", () => {
  assert.throws(() => findSymbol(graph, "/items/3"), /it has 2 matches/);
  assert.throws(() => findSymbol(graph, "POST /health"), /no route has that method and path/);
});

Deno.test("a route has the callees and the tests of its handler", () => {
  const symbol = "GET /health";
  assert.deepEqual(callees(graph, { symbol }).callees.map((it) => it.symbol), ["app.ping"]);
  assert.deepEqual(impact(graph, { symbol }).tests, ["test_app.py::test_health"]);
});

Deno.test("a request is a call of its handler, also from the caller's end", () => {
  const source = "test_app.test_health";
  assert.deepEqual(callees(graph, { symbol: source }).callees.map((it) => it.symbol), [
    "app.health",
  ]);
  assert.equal(path(graph, { source, target: "app.ping" }).path.length, 2);
  assert.equal(path(graph, { source, target: "GET /health" }).found, true);
  assert.equal(path(graph, { source, target: "app.drop" }).found, false);
});
