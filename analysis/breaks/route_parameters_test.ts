import { checkBreaks as check } from "./testing.ts";

const urls = (path) =>
  `from django.urls import path
import views
urlpatterns = [path("${path}", views.book, name="book")]`;

check("a renamed parameter of a path no longer fits its view, nor URLs that name it", {
  "urls.py": urls("b/<slug:«slug|name»>/"),
  "views.py": `from django.urls import reverse
def book(request, slug): ...  # !arguments
reverse("book", kwargs={"slug": "a"})  # !arguments
reverse("book", args=["a"])`,
  "templates/a.html": '{% url "book" slug=a %} # !arguments\n{% url "book" a %}',
});

check("a new parameter is missing from each URL that is made by name", {
  "urls.py": urls("b/<slug>/«|<int:page>/»"),
  "views.py": `from django.urls import reverse
def book(request, slug«|, page»): ...
reverse("book", args=["a"])  # ?arguments
reverse("book", args=["a"«|, 1»])`,
});

check("a view's renamed parameter is no longer the path's", {
  "urls.py": urls("b/<slug>/"),
  "views.py": "def book(request, «slug|name»): ...  # !arguments",
});

check("a parameter that is renamed on both sides breaks nothing", {
  "app.py": `from flask import Flask
app = Flask(__name__)
@app.route("/b/<«id|key»>")
def book(«id|key»): ...`,
});

check("a handler still reads a parameter that its path has lost", {
  "app.js": `import express from "express";
function book(request) {
  return request.params.id; // ?removed
}
express().get("/b/:«id|key»", book);`,
});

check("a page still reads the parameter that its folder was named for", {
  "package.json": '{ "dependencies": { "next": "*" } }',
  "app/[itemId]/page.tsx>app/[id]/page.tsx": `export default async function Page({ params }) {
  const { itemId } = await params; // ?removed
  return itemId;
}`,
});

check("so does a handler without a name", {
  "app.js": `import express from "express";
express().get("/b/:«id|key»", (request) => request.params.id); // ?removed`,
});

check("a request with a choice of URLs loses one", {
  "app.js": `import express from "express";
express().post("/«likes|hearts»/:id", print);
express().post("/notes/:id", print);`,
  "client.js": `export function send(isLike, id) {
  const kind = isLike ? "likes" : "notes";
  return fetch(\`/\${kind}/\${id}\`, { method: "POST" }); // ?removed
}`,
});

check("a browser's router drops words that links still spell", {
  "routes.ts": `import { createRouter } from "vue-router";
export const routes = [
  { path: "/«settings|prefs»", name: "«own|mine»", component: Page },
  { path: "/article/:«slug|id»", component: Page },
];`,
  "use.ts": `router.push("/settings"); // ?removed
router.push({ name: "own" }); // ?removed
route.params.slug; // ?removed
print("settings", own, article.slug);`,
});

const FASTAPI = `from typing import Annotated
from fastapi import APIRouter, Depends, FastAPI, Request
app = FastAPI()`;
const CLIENT = `from fastapi.testclient import TestClient
from main import app
client = TestClient(app)`;

check("a path's parameter is judged under a prefix that is not known", {
  "main.py": `${FASTAPI}
router = APIRouter()
@router.get("/b/{«id|key»}")
def book(id: int): ...  # ?arguments`,
});

check("a dependency takes the path's parameters too", {
  "main.py": `${FASTAPI}
def load(name: str): ...
@app.get("/u/{«name|login»}")
def user(found=Depends(load)): ...  # !arguments`,
});

check("requests still send a query's old name, or lack a new one", {
  "main.py": `${FASTAPI}
@app.get("/search")
def search(«term|query»: str, «page|start»: int = 1): ...
@app.get("/items")
def items(«|owner: str»): ...`,
  "test_main.py": `${CLIENT}
def test_url():
    client.get("/search?term=a")  # ?arguments
def test_table():
    client.get("/search", params={"term": "a"})  # ?arguments
def test_mended():
    client.get("/search?«term|query»=a")
    client.get("/items«|?owner=a»")
def test_lacking():
    client.get("/items")  # ?arguments`,
});

check("what FastAPI supplies is asked of nobody", {
  "main.py": `${FASTAPI}
def database(): ...
Database = Annotated[int, Depends(database)]
def admin(«|db: Database, request: Request»): ...
@app.get("/a", dependencies=[Depends(admin)])
def page(«|db: Database, request: Request»): ...`,
  "test_main.py": `${CLIENT}\nclient.get("/a")`,
});

check("a table that cannot be traced from the root is judged all the same", {
  "site.py": `from django.urls import path
def book(request, slug): ...  # ?arguments
class Site:
    def get_urls(self):
        return [path("b/<«slug|name»>/", book)]`,
});

check("one of a view's two paths loses its parameter", {
  "urls.py": `from django.urls import path
def book(request, slug): ...  # ?arguments
urlpatterns = [path("a/<slug>/", book), path("b/<«slug|name»>/", book)]`,
});

check("FastAPI supplies nothing to a background task", {
  "main.py": `${FASTAPI}
def database(): ...
def notify(«|db: Annotated[int, Depends(database)]»): ...
def send(tasks):
    tasks.add_task(notify)  # ?arguments`,
});
