import { expectFor } from "./testing.ts";

const SHOP = {
  "shop.py": `from flask_sqlalchemy import SQLAlchemy
from marshmallow import Schema, fields, validates
from apifairy import body
db = SQLAlchemy()
class User(db.Model):
    @property
    def avatar(self): ...
    def get_id(self): ...
    def verify_token(self): ...
class UserSchema(Schema):
    avatar = fields.String()
    @validates("avatar")
    def check(self, value): ...
schema = UserSchema()
@body(schema)
def show(user): return user.avatar, user.get_id(), user.verify_token()
`,
  "tests/test_shop.py": `from shop import User, UserSchema
def test_make(): User()
def test_dump(): UserSchema().dump(User())
def test_verify(): User().verify_token()
`,
};

Deno.test("a library reads the properties that a schema names, and asks a user only for its id", async () => {
  const files = { ...SHOP, "shop.py": SHOP["shop.py"].replace("@body(schema)\n", "") };
  await expectFor(files, {
    "User.avatar": "test_dump",
    get_id: "test_dump test_make test_verify",
    verify_token: "test_verify",
  });
  await expectFor({ ...files, "shop.py": `import authlib\n${files["shop.py"]}` }, {
    verify_token: "test_dump test_make test_verify",
  });
});

Deno.test("Django asks a user about its name and permissions, and calls no other method", async () => {
  await expectFor({
    "models.py": `from django.contrib.auth.models import AbstractUser
class User(AbstractUser):
    def has_perm(self, perm): ...
    def get_full_name(self): ...
    def blog_url(self): ...
def idle(user): return user.has_perm(), user.get_full_name()
`,
    "test_user.py": `from models import User
def test_make(): User()
def test_url(): User().blog_url()
`,
  }, { has_perm: "test_make test_url", get_full_name: "test_make test_url", blog_url: "test_url" });
});

Deno.test("SQLAlchemy calls a listener only for a test that holds its model or a session", async () => {
  await expectFor({
    "shop.py": `from sqlalchemy import event
from sqlalchemy.engine import Engine
from sqlalchemy.orm import DeclarativeBase, Session, sessionmaker
class Order(DeclarativeBase):
    name = 1
@event.listens_for(Order.name, "set")
def named(): ...
@event.listens_for(Session, "after_flush")
def flushed(): ...
@event.listens_for(Engine, "connect")
def connected(): ...
make = sessionmaker()
`,
    "test_shop.py": `import shop
def test_order(): shop.Order()
def test_session(): shop.make()
def test_plain(): ...
`,
  }, {
    named: "test_order",
    flushed: "test_session",
    connected: "test_order test_plain test_session",
  });
});

const APP = {
  "app.py": `from flask import Flask, g, render_template
app = Flask(__name__)
class Cart:
    def total(self): ...
    def empty(self): ...
    def pay(self): ...
def idle(cart): return cart.total(), cart.empty(), cart.pay()
@app.before_request
def load(): g.cart = Cart()
@app.get("/cart")
def cart(): return render_template("cart.html")
@app.get("/pay")
def pay(): return g.cart.pay()
`,
  "templates/cart.html": "Your cart is not empty: {{ g.cart.total() }}",
  "tests/test_app.py": `from app import app
from crawler import crawl
client = app.test_client()
def test_cart(): client.get("/cart")
def test_pay(): client.get("/pay")
def test_context(): app.app_context().push()
def test_crawl(): crawl(client)
def test_table(): app.view_functions
def test_alias(it, url): it.post(url), app
`,
};

Deno.test("a member is reached through Flask's g and a template's tags, and not by its prose", async () => {
  await expectFor(APP, {
    "Cart.pay": "test_alias test_crawl test_pay test_table",
    "Cart.total": "test_alias test_cart test_crawl test_table",
    "Cart.empty": "",
  });
});

Deno.test("a member that only a template reads waits for it, unless no code names the template", async () => {
  const files = {
    ...APP,
    "app.py": APP["app.py"].replace("cart.total(), cart.empty(), ", ""),
    "templates/mail.en.txt": "{{ cart.empty() }}",
    "tests/test_app.py": `from app import Cart, app
def test_cart(): app.test_client().get("/cart")
def test_make(): Cart()
`,
  };
  await expectFor(files, { "Cart.total": "test_cart", "Cart.empty": "test_cart test_make" });
});

Deno.test("a command of the application waits for a test that uses its command line", async () => {
  await expectFor({
    ...APP,
    "app.py": `${APP["app.py"]}@app.cli.command()\ndef seed(): ...\n`,
    "tests/test_cli.py": `from app import app
def test_seed(words): app.test_cli_runner().invoke(args=words)
`,
  }, { seed: "test_seed" });
});

Deno.test("a test that holds the application only for its context reaches no handler or hook", async () => {
  const tests = `${APP["tests/test_app.py"]}def test_hooks(): app.preprocess_request()\n`;
  await expectFor({ ...APP, "tests/test_app.py": tests }, {
    "app.cart": "test_alias test_cart test_crawl test_hooks test_table",
    "app.load": "test_alias test_cart test_crawl test_hooks test_pay test_table",
  });
});
