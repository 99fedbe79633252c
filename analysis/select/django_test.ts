// What a Django project loads at its start, and yet runs only for some tests.

import assert from "node:assert/strict";
import { expectFor, forEdits, names } from "./testing.ts";

const SITE = {
  "site_/settings.py": `ROOT_URLCONF = "site_.urls"\nINSTALLED_APPS = ["shop"]\n`,
  "site_/urls.py": "from django.urls import path\nimport shop.tasks\nurlpatterns = []\n",
  "shop/__init__.py": "",
  "shop/work.py": "def send(): ...\ndef fill(): ...\ndef shown(): ...\n",
};

Deno.test("importing a Celery task does not run it", async () => {
  const files = (decorator: string) => ({
    ...SITE,
    "shop/tasks.py": `from celery import shared_task
from shop.work import send
${decorator}
def mail(): send()
`,
    "test_shop.py": `from celery import current_app, signature
from shop.tasks import mail
def test_delays(): mail.delay()
def test_signs(): signature(input())()
def test_table(): [task() for task in current_app.tasks.values()]
def test_fixture(celery_app): celery_app.send_task(input())
def test_registry(celery_app): celery_app.tasks[input()]()
def test_plain(board): board.tasks
`,
  });
  const senders = "test_delays test_fixture test_registry test_signs test_table";
  await expectFor(files("@shared_task"), { "work.send": senders });
  await expectFor(files("@shared_task(bind=True)"), { "work.send": senders });
  await expectFor(files("@shared_task(name='mail')"), {
    "work.send": "test_delays test_fixture test_plain test_registry test_signs test_table",
  });
});

Deno.test("a command, a filter or a migration with settings in its name is still one", async () => {
  await expectFor({
    ...SITE,
    "shop/management/commands/create_settings.py": `from shop.work import send
class Command:
    def handle(self): send()
`,
    "shop/templatetags/shop_settings.py": `"""Use it as {{ "a"|setting }}."""
from django import template
from shop.work import shown
register = template.Library()
@register.filter
def setting(name): return shown()
`,
    "shop/migrations/0002_usersettings.py": `from shop.work import fill
def forwards(apps, editor): fill()
`,
    "test_shop.py": `from django.core.management import call_command
from django.template import Template
def test_command(): call_command("create_settings")
def test_filter(): Template("{{ 1|setting }}")
`,
  }, {
    "work.send": "test_command",
    "work.shown": "test_filter",
    "work.fill": "test_command test_filter",
  });
});

Deno.test("an app's own defaults select the tests that read them", async () => {
  const files = {
    ...SITE,
    "shop/settings.py": `from django.conf import settings
PAGE = getattr(settings, "SHOP_PAGE", 20)
BANNER = getattr(settings, "SHOP_BANNER", "a")
`,
    "shop/views.py": `from django.shortcuts import render
from shop import settings
def page(): return settings.PAGE
def home(): return render(None, "home.html", {"options": settings})
`,
    "shop/templates/home.html": "{{ options.BANNER }}",
    "test_shop.py": `from shop import views
def test_page(): views.page()
def test_home(): views.home()
def test_plain(): ...
`,
  };
  const chosen = async (all: typeof files, from: string, to: string) =>
    names(await forEdits(all, { "shop/settings.py": [from, to] }));
  assert.equal(await chosen(files, "20", "30"), "test_home test_page");
  assert.equal(await chosen(files, `"a"`, `"b"`), "test_home");
  assert.equal(await chosen(files, "20", "int('a')"), "test_home test_page test_plain");
  const included = { ...files, "site_/settings.py": "from shop.settings import *\n" };
  assert.equal(await chosen(included, "20", "30"), "test_home test_page test_plain");
});

Deno.test("a template reads the names of a module that it is handed", async () => {
  await expectFor({
    ...SITE,
    "shop/views.py": `from django.shortcuts import render
from shop import work
def home(): return render(None, "home.html", {"work": work})
def other():
    context = {"work": work}
    return render(None, "home.html", context)
`,
    "shop/templates/home.html": "{{ work.shown }}",
    "test_shop.py": `from shop import views
def test_home(): views.home()
def test_other(): views.other()
def test_plain(): ...
`,
  }, { "work.shown": "test_home test_other" });
});

Deno.test("a receiver of the project's own signal waits for a test that reaches it", async () => {
  await expectFor({
    ...SITE,
    "shop/signals.py": `import django.dispatch
from django.db.models.signals import post_save
paid = django.dispatch.Signal()
sent = django.dispatch.Signal()
saved = post_save
`,
    "shop/models.py": `from django.dispatch import receiver
from shop import signals, work
@receiver(signals.paid)
def on_paid(sender): work.send()
@receiver(signals.saved)
def on_saved(sender): work.fill()
@receiver([signals.sent, signals.saved])
def on_either(sender): work.shown()
`,
    "shop/pay.py": "from shop.signals import paid\ndef pay(): paid.send(None)\n",
    "test_shop.py": "from shop.pay import pay\ndef test_pay(): pay()\ndef test_plain(): ...\n",
  }, {
    "work.send": "test_pay",
    "work.fill": "test_pay test_plain",
    "work.shown": "test_pay test_plain",
  });
});

Deno.test("a filter that a statement registers is reached by its name, if that is known", async () => {
  const library = (code: string) =>
    `from django import template\nfrom shop import work\nregister = template.Library()\n${code}\n`;
  await expectFor({
    ...SITE,
    "shop/templatetags/a.py": library("def euros(value): work.send()\nregister.filter(euros)"),
    "shop/templatetags/b.py": library("def f(value): work.fill()\nregister.filter('pounds', f)"),
    "shop/templatetags/c.py": library("def g(value): work.shown()\nregister.filter(input(), g)"),
    "test_shop.py": `from django.template import Template
def test_euros(): Template("{{ 1|euros }}")
def test_pounds(): Template("{{ 1|pounds }}")
`,
  }, {
    "work.send": "test_euros",
    "work.fill": "test_pounds",
    "work.shown": "test_euros test_pounds",
  });
});

Deno.test("a URL table keeps its last routes after many additions under conditions", async () => {
  const pages = Array.from({ length: 14 }, (_, at) => `page${at}`);
  await expectFor({
    ...SITE,
    "site_/urls.py": "from django.urls import path\nfrom shop import views\nurlpatterns = []\n" +
      pages.map((it) => `if input():\n    urlpatterns += [path("${it}/", views.${it})]\n`).join(""),
    "shop/views.py": pages.map((it) => `def ${it}(request): ...\n`).join(""),
    "test_shop.py": `def test_first(client): client.get("/page0/")
def test_last(client): client.get("/page13/")
`,
  }, { "views.page0": "test_first", "views.page13": "test_last" });
});
