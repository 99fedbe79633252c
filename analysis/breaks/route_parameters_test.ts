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
