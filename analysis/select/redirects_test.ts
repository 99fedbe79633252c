import { expectFor } from "./testing.ts";

function flask(handlers, tests) {
  const pages = ["cart", "help", "paid", "login"]
    .map((name) => `@shop.route("/${name}")\ndef ${name}(): ...\n`).join("");
  return {
    "app.py": `from flask import Blueprint, Flask, redirect, request, url_for
shop = Blueprint("shop", __name__)
${pages}${handlers}
app = Flask(__name__)
app.register_blueprint(shop)
`,
    "tests/test_app.py": `from app import app
client = app.test_client()
def test_direct(): client.get("/cart")
${tests}`,
  };
}

const handler = (name, body) => `@shop.post("/${name}")\ndef ${name}(kind):\n    ${body}\n`;
const follower = (name, query = "") =>
  `def test_${name}(): client.post("/${name}${query}", follow_redirects=True)\n`;

Deno.test("a client follows a redirect to the routes that the code on its way spells", async () => {
  const handlers = {
    named: 'return redirect(url_for(".cart"))',
    path: 'return redirect("/help?x=" + kind)',
    start: 'return redirect(url_for(f"shop.pai{kind}"))',
    back: 'return redirect(request.args["next"])',
    compares: 'return redirect(request.url) if request.endpoint == "shop.cart" else ""',
    abroad: 'return redirect("https://example.com/cart")',
  };
  const tests = Object.keys(handlers)
    .map((name) => follower(name, name === "back" ? "?next=%2Fpaid" : "")).join("");
  await expectFor(
    flask(
      Object.entries(handlers).map((entry) => handler(...entry)).join(""),
      `${tests}def test_stays(): client.post("/named")\n`,
    ),
    {
      "app.cart": "test_direct test_named",
      "app.help": "test_path",
      "app.paid": "test_back test_start",
      // A library for logins may send any client there.
      "app.login": "test_abroad test_back test_compares test_named test_path test_start",
    },
  );
});

for (
  const target of ['f"/{kind}"', '"../more"', 'url_for("admin.index")', 'url_for(f"{kind}.x")']
) {
  Deno.test(`a redirect to ${target} may lead to any route`, async () => {
    await expectFor(flask(handler("go", `return redirect(${target})`), follower("go")), {
      "app.help": "test_go",
    });
  });
}

Deno.test("Django's client follows a setting, a model's URL, its own path and a library's view", async () => {
  await expectFor({
    "site_/settings.py": 'ROOT_URLCONF = "site_.urls"\nLOGIN_URL = "gate"\n',
    "site_/urls.py": `from django.urls import path
from shop import views
urlpatterns = [
    path("gate/", views.gate, name="gate"),
    path("cart/<int:id>/", views.cart, name="cart"),
    path("add/", views.add),
    path("form/", views.Form.as_view()),
    path("wizard/", views.Wizard.as_view()),
    path("idle/", views.idle),
]
`,
    "shop/__init__.py": "",
    "shop/models.py": `from django.db import models
from django.urls import reverse
class Cart(models.Model):
    def get_absolute_url(self): return reverse("cart", args=[self.id])
`,
    "shop/views.py": `from django.shortcuts import redirect
from django.views import View
from formtools.wizard.views import SessionWizardView
from shop.models import Cart
def gate(request): ...
def cart(request, id): ...
def idle(request): ...
def add(request): return redirect(Cart.objects.create())
class Form(View):
    def get(self, request): ...
    def post(self, request): return redirect(request.path)
class Wizard(SessionWizardView):
    def post(self, request): ...
`,
    "shop/tests/test_shop.py": `from django.test import TestCase
class Shop(TestCase):
    def test_add(self): self.client.post("/add/", follow=True)
    def test_form(self): self.client.post("/form/", follow=True)
    def test_wizard(self): self.client.post("/wizard/", follow=True)
    def test_stays(self): self.client.post("/add/")
`,
  }, {
    "views.gate": "test_add test_form test_wizard",
    "views.cart": "test_add test_wizard",
    "Form.get": "test_form test_wizard",
    "views.idle": "test_wizard",
  });
});

Deno.test("Starlette's client follows a header that the handler writes itself", async () => {
  await expectFor({
    "app.py": `from fastapi import FastAPI, Response
app = FastAPI()
@app.get("/old")
def old(): return Response(status_code=302, headers={"Location": "/new"})
@app.get("/new")
def new(): ...
@app.get("/link")
def link(): return {"next": "/new"}
`,
    "tests/test_app.py": `from fastapi.testclient import TestClient
from app import app
def test_old(): TestClient(app).get("/old")
def test_link(): TestClient(app).get("/link")
`,
  }, { "app.new": "test_old" });
});
