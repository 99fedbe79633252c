import assert from "node:assert/strict";
import { expectFor, forEdits, forSymbol, names } from "./testing.ts";

const SITE = {
  "site_/settings.py": `ROOT_URLCONF = "site_.urls"
MIDDLEWARE = ["shop.middleware.Timer"]
`,
  "site_/urls.py": `from django.urls import path
from shop import views
urlpatterns = [
    path("cart/<int:id>/", views.cart, name="cart"),
    path("help/", views.guard(views.help_page)),
    path("old/", views.old),
]
`,
  "shop/__init__.py": "",
  "shop/middleware.py": "class Timer:\n    def process_view(self): ...\n",
  "shop/models.py": `from django.db import models
class Cart(models.Model):
    def total(self): ...
    def save(self): ...
class Line(models.Model):
    cart = models.ForeignKey(Cart, related_name="lines", on_delete=models.CASCADE)
    def price(self): ...
class Note(models.Model):
    cart = models.ForeignKey(Cart, on_delete=models.CASCADE)
    text = models.TextField()
`,
  "shop/views.py": `from django.shortcuts import redirect, render
from shop.models import Cart
def cart(request, id): return render(request, "cart.html", {"cart": Cart.objects.get(), "n": id.total})
def guard(view): return view
def help_page(request): return render(request, "help.html")
def old(request): return redirect("/help/")
`,
  "shop/fill.py": "def defaults(): ...\n",
  "shop/migrations/0001_fill.py": `from django.db import migrations
from shop.fill import defaults
def fill(apps, editor): apps.get_model("shop", "Cart").objects.update(**defaults())
class Migration(migrations.Migration):
    operations = [migrations.RunPython(fill)]
`,
  "shop/templatetags/money.py": `from django import template
register = template.Library()
def rounded(value): ...
@register.filter
def euros(value): return rounded(value)
@register.filter(name="loud")
def shout(value): ...
`,
  "shop/templates/cart.html": "{% load money %}{{ cart.total|euros }}",
  "shop/templates/help.html": "{% load money %}The total is in euros. {{ 'a'|loud }}",
  "shop/tests/test_shop.py": `from django.template import Template
from django.test import TestCase
from django.urls import reverse
from shop.models import Cart
class Shop(TestCase):
    def setUp(self): self.url = f"/cart/{self.id}/"
    def test_cart(self): self.client.get(self.url)
    def test_named(self): self.client.get(reverse("cart", args=[1]))
    def test_help(self): self.client.get("/help/")
    def test_moved(self): self.assertRedirects(self.client.get("/old/"), "/help/")
    def test_follows(self): self.client.get("/old/", follow=True)
    def test_unknown(self): self.client.get(input())
    def test_model(self): Cart.objects.create().lines.create().price()
    def test_inline(self): Template("{% load money %}{{ 1|euros }}")
    def test_plain(self): ...
`,
};

const EVERY = "test_cart test_follows test_help test_inline test_model test_moved test_named " +
  "test_plain test_unknown";

Deno.test("Django's client reaches the routes that it names, and all where it cannot be told", async () => {
  await expectFor(SITE, {
    "views.cart": "test_cart test_follows test_named test_unknown",
    "views.guard": EVERY,
    "views.help_page": "test_follows test_help test_moved test_unknown",
    "Timer.process_view": "test_cart test_follows test_help test_moved test_named test_unknown",
    "urlpatterns": EVERY,
  });
});

Deno.test("a client that is made on the spot, or by a helper, still reaches routes", async () => {
  const files = {
    ...SITE,
    "shop/tests/test_shop.py": `from django.test import RequestFactory, TestCase
from django.urls import reverse
class Shop(TestCase):
    def test_known(self): self.client.get("/old/")
    def test_class(self): self.client_class().post(reverse("cart", args=[1]))
    def test_helper(self): self.as_user("a").get(reverse("cart", args=[1]))
    def test_url(self): self.browser_of["a"].delete(self.cart_url)
    def test_factory(self): RequestFactory().get(reverse("cart", args=[1]))
    def test_dict(self): self.prices.get(self.key)
`,
  };
  await expectFor(files, { "views.cart": "test_class test_helper test_url" });
});

Deno.test("a model's methods and a template's filters are reached by their names", async () => {
  await expectFor(SITE, {
    "Cart.total": "test_cart test_follows test_named test_unknown",
    "Cart.save": "test_cart test_follows test_model test_named test_unknown",
    "Line.price": "test_model",
    "euros": "test_cart test_follows test_inline test_named test_unknown",
    "rounded": "test_cart test_follows test_inline test_named test_unknown",
    "shout": "test_follows test_help test_moved test_unknown",
  });
  const edited = await forEdits(SITE, { "shop/templates/help.html": "Help" });
  assert.equal(names(edited), "test_follows test_help test_moved test_unknown");
});

Deno.test("a query or a cascade uses a model's columns without naming its class", async () => {
  const tests = `from shop.models import Cart
def test_joins(): Cart.objects.filter(note__text="a")
def test_cascades(): Cart.objects.delete()
def test_other(): Cart.objects.filter(id=1)
`;
  await expectFor({ ...SITE, "shop/tests/test_shop.py": tests }, {
    "Note.text": "test_cascades test_joins",
  });
});

Deno.test("a suite's own post() requests what its callers ask for", async () => {
  const tests = `from django.test import TestCase
class Shop(TestCase):
    def post(self, page): return self.client.post(f"/{page}/")
    def test_help(self): self.post("help")
    def test_old(self): self.post("old")
    def test_unknown(self): self.post(input())
`;
  await expectFor({ ...SITE, "shop/tests/test_shop.py": tests }, {
    "views.old": "test_old test_unknown",
    "views.cart": "test_unknown",
  });
});

Deno.test("of tests that are equally near, one that is named after the change comes first", async () => {
  const { tests } = await forSymbol({
    "mail.py": "def send_alert(): ...\ndef run(): send_alert()\n",
    "test_a.py": "from mail import run\ndef test_other(): run()\n",
    "test_b.py": "from mail import run\ndef test_alert_is_sent(): run()\n",
  }, "send_alert");
  assert.deepEqual(tests, ["test_b.py::test_alert_is_sent", "test_a.py::test_other"]);
});

Deno.test("a URL table that is built in several statements still waits for requests", async () => {
  const urls = SITE["site_/urls.py"] + `from django.urls import include
urlpatterns = [path("", include(urlpatterns))]
urlpatterns += [path("more/", views.old)]
`;
  const selection = await forSymbol({ ...SITE, "site_/urls.py": urls }, "views.cart");
  assert.equal(names(selection), "test_cart test_follows test_named test_unknown");
});

Deno.test("an application's lifespan runs only for a test that starts it", async () => {
  await expectFor({
    "app.py": `from fastapi import FastAPI
def begin(app): yield
app = FastAPI(lifespan=begin)
@app.on_event("shutdown")
def end(): ...
@app.get("/about")
def about(): ...
`,
    "tests/test_app.py": `import pytest
from fastapi.testclient import TestClient
from app import app
client = TestClient(app)
def make(): return TestClient(app)
def test_plain():
    with pytest.raises(KeyError): client.get("/about")
def test_entered():
    with client: client.get("/about")
def test_made():
    with make() as other: other.get("/about")
`,
  }, { begin: "test_entered test_made", end: "test_entered test_made" });
});

Deno.test("pydantic calls a model's validators and hooks, and no other method", async () => {
  await expectFor({
    "order.py": `from pydantic import BaseModel, field_validator
class Order(BaseModel):
    @field_validator("id")
    def positive(cls, id): ...
    def model_post_init(self, context): ...
    @property
    def size(self): ...
    def ship(self): ...
def others(order): return order.positive, order.model_post_init, order.size
`,
    "tests/test_order.py": `from order import Order
def test_make(): Order()
def test_ship(): Order().ship()
`,
  }, {
    "Order.positive": "test_make test_ship",
    "Order.model_post_init": "test_make test_ship",
    "Order.size": "",
    "Order.ship": "test_ship",
  });
});

Deno.test("making Flask-SQLAlchemy's tables runs no plain method, and no form", async () => {
  await expectFor({
    "shop.py": `from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import select
from wtforms import Form
db = SQLAlchemy()
class Order(db.Model):
    id = db.Column()
    def ship(self): ...
def orders(): return select(Order)
class OrderForm(Form):
    def validate_id(self, field): ...
`,
    "tests/test_shop.py": `from shop import Order, OrderForm, db, orders
def test_tables(): db.create_all(), orders()
def test_ship(): Order().ship()
def test_form(): OrderForm().validate()
`,
  }, { "Order.id": "test_ship test_tables", ship: "test_ship", validate_id: "test_form" });
});

Deno.test("what a migration runs bears on every test", async () => {
  await expectFor(SITE, { "fill.defaults": EVERY });
});

Deno.test("to hold a FastAPI application is not to request all its routes", async () => {
  await expectFor({
    "app.py": `from fastapi import Depends, FastAPI
from fastapi.responses import RedirectResponse
app = FastAPI()
def user(): ...
@app.get("/items/{id}")
def item(id, who=Depends(user)): ...
@app.get("/about")
def about(): ...
@app.get("/old")
def old(): return RedirectResponse("/about")
`,
    "tests/test_app.py": `from fastapi.testclient import TestClient
from app import app
client = TestClient(app)
def test_item(): client.get("/items/1")
def test_about(): client.get("/about")
def test_old(): client.get("/old")
def test_schema(): list(app.routes)
def test_plain(): ...
`,
  }, {
    "app.user": "test_item test_schema",
    "app.about": "test_about test_old test_schema",
  });
});

Deno.test("a test requests every URL of its list, and any where some are unknown or have moved", async () => {
  const many = Array.from({ length: 40 }, (_, at) => `"/a?${at}"`).join();
  await expectFor({
    "app.py": `from fastapi import FastAPI
app = FastAPI()
@app.get("/a")
def first(): ...
@app.get("/b")
def second(): ...
@app.get("/c")
def third(): ...
`,
    "tests/test_app.py": `import os, pytest
from fastapi.testclient import TestClient
from app import app
client = TestClient(app)
@pytest.mark.parametrize("url, status", [("/a", 200), ("/b", 200)])
def test_rows(url, status): client.get(url)
def test_part():
    for url in ["/a", os.environ["URL"]]: client.get(url)
def test_many():
    for url in [${many}, "/c"]: client.get(url)
def test_moved(): TestClient(app, root_path="/a").get("/a")
`,
  }, {
    second: "test_many test_moved test_part test_rows",
    third: "test_many test_moved test_part",
  });
});

Deno.test("a request runs one handler of a controller", async () => {
  await expectFor({
    "app.py": `from fastapi import APIRouter, FastAPI
from fastapi_utils.cbv import cbv
router = APIRouter()
@cbv(router)
class Items:
    @router.get("/items")
    def index(self): self.load()
    @router.post("/items")
    def add(self): ...
    def load(self): ...
app = FastAPI()
app.include_router(router)
`,
    "tests/test_app.py": `from fastapi.testclient import TestClient
from app import app
client = TestClient(app)
def test_index(): client.get("/items")
def test_add(): client.post("/items")
`,
  }, { "Items.add": "test_add", "Items.load": "test_index" });
});

Deno.test("an enum's member and a model's fields lead to no method of their names", async () => {
  await expectFor({
    "order.py": `from enum import Enum
from pydantic import BaseModel
class Action(Enum):
    ship = 1
class Order(BaseModel):
    def values(self):
        for field in self.model_fields: getattr(self, field)
    def ship(self): ...
`,
    "tests/test_order.py": `from order import Action, Order
def test_action(): Order(action=Action.ship)
def test_values(): Order().values()
def test_ship(): Order().ship()
`,
  }, { "Order.ship": "test_ship", "Action.ship": "test_action" });
});

const pnpm = (version) =>
  `lockfileVersion: '9.0'
importers:
  .: {}
  web: { dependencies: { left: { specifier: ^1, version: 1.0.0 } } }
  lib: { dependencies: { pad: { specifier: ^1, version: 1.0.0 } } }
snapshots:
  left@1.0.0: {}
  pad@1.0.0: { dependencies: { deep: ${version} } }
  deep@${version}: {}
`;
const npm = (version) =>
  JSON.stringify({
    packages: {
      "": {},
      web: { dependencies: { left: "^1" } },
      lib: { dependencies: { pad: "^1" } },
      "node_modules/left": { version: "1.0.0" },
      "node_modules/pad": { version: "1.0.0", dependencies: { deep: "^1" } },
      "node_modules/deep": { version },
    },
  });
const yarn = (version) =>
  `__metadata: { version: 8 }
"web@workspace:web": { resolution: "web@workspace:web", dependencies: { left: "npm:^1" } }
"lib@workspace:lib": { resolution: "lib@workspace:lib", dependencies: { pad: "npm:^1" } }
"left@npm:^1": { version: 1.0.0 }
"pad@npm:^1": { version: 1.0.0, dependencies: { deep: "npm:^1" } }
"deep@npm:^1": { version: ${version} }
`;

const vitest = (title, body = "", head = "") =>
  `import { it } from "vitest";\n${head}\nit("${title}", () => {${body}});`;
const WORKSPACE = {
  "package.json": `{"workspaces": ["*"], "devDependencies": {"vitest": "4"}}`,
  "web/package.json": `{"name": "web"}`,
  "web/web.test.ts": vitest("web", "url(1)", `import { url } from "./url";`),
  "web/url.ts": "export const url = (id) => `notes/${id}`;",
  "web/theme.css": "a {}",
  "lib/package.json": `{"name": "lib"}`,
  "lib/lib.test.ts": vitest("lib"),
  "server/package.json": `{"name": "server", "dependencies": {"lib": "*"}}`,
  "server/notes/store.ts": "export function remove() {}",
  "server/server.test.ts": vitest("server"),
  "tools/test_tool.py": "def test_tool(): ...",
};

const chosen = async (files, edits) =>
  names(await forEdits(files, edits)).replace(/\w+\/|\.test\.ts/g, "");

Deno.test("a change stays within its package, those that depend on it, and its language", async () => {
  assert.equal(names(await forSymbol(WORKSPACE, "remove")), "");
  assert.equal(await chosen(WORKSPACE, { "web/theme.css": "b {}" }), "web");
  assert.equal(await chosen(WORKSPACE, { "lib/tsconfig.json": "{}" }), "lib server");
  assert.equal(await chosen(WORKSPACE, { "package.json": ["4", "5"] }), "lib server web");
  assert.equal(await chosen(WORKSPACE, { "uv.lock": "" }), "test_tool");
  assert.equal((await forEdits(WORKSPACE, { "data.bin": "" })).all, true);
});

Deno.test("a lockfile selects the packages whose dependencies changed, at any depth", async () => {
  const lockfiles = { "pnpm-lock.yaml": pnpm, "package-lock.json": npm, "yarn.lock": yarn };
  for (const [path, text] of Object.entries(lockfiles)) {
    const files = { ...WORKSPACE, [path]: text("1.0.0") };
    assert.equal(await chosen(files, { [path]: text("1.1.0") }), "lib server", path);
    assert.equal(await chosen(files, { [path]: "{" }), "lib server web", path);
  }
});

Deno.test("where most of a suite is chosen, the answer says how", async () => {
  const tests = Array.from({ length: 50 }, (_, n) => `def test_${n}(): core.start()`).join("\n");
  const files = {
    "core.py": "def start(): load()\ndef load(): ...",
    "test_a.py": `import core\n${tests}`,
  };
  assert.match((await forSymbol(files, "load")).wide, /core\.start → core\.load.*ripple check/);
});

Deno.test("a file of generated tests reaches what its conftest.py defines", async () => {
  const { tests } = await forSymbol({
    "bank.py": "def pay(): ...",
    "tests/conftest.py": "import bank, pytest\n@pytest.fixture\ndef paid(): bank.pay()",
    "tests/test_story.py": 'from pytest_bdd import scenarios\nscenarios("story.feature")',
    "tests/test_other.py": "def test_other(): ...",
  }, "pay");
  assert.deepEqual(tests, ["tests/test_story.py"]);
});

Deno.test("a file that a rename breaks is not said to have changed", async () => {
  const { changed, unreached } = await forEdits({
    "tax.py": "def rate(): return 1 + 2\n",
    "script.py": "from tax import rate\n",
    "test_tax.py": "import tax\ndef test_rate(): tax.rate()\n",
  }, { "tax.py": ["rate", "share"] });
  assert.deepEqual([...changed, ...unreached].filter((name) => name.startsWith("script")), []);
});

Deno.test("a macro is reached by the tests of the pages that import it", () =>
  expectFor({
    "site_.py": `from flask import Flask, render_template
app = Flask(__name__)
@app.template_filter()
def money(value): ...
@app.route("/cart")
def cart(): return render_template("cart.html")
@app.route("/help")
def help_page(): return "help"
`,
    "templates/prices.html": "{% macro price(value) %}{{ value|money }}{% endmacro %}",
    "templates/cart.html": `{% from "prices.html" import price %}{{ price(1) }}`,
    "test_site.py": `from site_ import app
def test_cart(): app.test_client().get("/cart")
def test_help(): app.test_client().get("/help")
`,
  }, { "templates/prices.html::price": "test_cart" }));

Deno.test("a browser that opens one page may come to any", async () => {
  await expectFor({
    "package.json": `{"scripts": {"test": "jest"}, "dependencies": {"next": "*"}}`,
    "jest.config.js": 'module.exports = { testMatch: ["<rootDir>/src/**/*.test.ts"] };',
    "playwright.config.ts": 'export default { testDir: "./e2e" };',
    "app/create/page.tsx": "export default function Create() {}",
    "app/other/page.tsx": "export default function Other() {}",
    "e2e/fixtures.ts": 'export { test } from "@playwright/test";',
    "e2e/a.spec.ts": `import { test } from "./fixtures";
test("clicks", ({ page }) => page.goto("/other"));
test("idles", () => {});`,
  }, { Create: "clicks" });
});
