import { checkMending } from "./testing.ts";

const MODELS = `from django.db import models
class Shelf(models.Model):
    room = models.CharField(max_length=9)
`;

checkMending("a field's rename reaches queries and templates, and no old migration", {
  "shop/models.py": `${MODELS}class Book(models.Model):
    «pages|length» = models.IntegerField(default=0)  # check
`,
  "shop/migrations/__init__.py": "",
  "shop/migrations/0001_initial.py": `from django.db import migrations
operations = [migrations.AddField(model_name="book", name="pages")]
`,
  "shop/views.py": `from django.shortcuts import render
from shop.models import Book
def thick(request):
    books = Book.objects.filter(‹pages|length›__gt=9, ‹pages|length›__lt=99).order_by("-‹pages|length›")
    return render(request, "list.html", {"books": books, "other": dict(pages=1)})  # check
def unrelated():
    return dict(pages=1)
`,
  "shop/templates/list.html": "{% for book in books %}{{ book.‹pages|length› }}{% endfor %}\n",
});

checkMending("a new related_name is carried to lookups and attributes", {
  "shop/models.py": `${MODELS}class Book(models.Model):
    shelf = models.ForeignKey(Shelf, related_name="«books|volumes»")
def count(shelf: Shelf):
    return shelf.‹books|volumes›.count(), Shelf.objects.filter(‹books|volumes›__id=1)
`,
});

checkMending("a removed field breaks its lookups", {
  "shop/models.py": `${MODELS}«    floor = models.IntegerField()\n|»`,
  "shop/views.py": `from shop.models import Shelf
def low():
    return Shelf.objects.filter(floor=0)  # decide
`,
});

checkMending("a setting's rename reaches its readers and its overrides", {
  "settings.py": "INSTALLED_APPS = []\n«PAGE_SIZE|SHELF_SIZE» = 20\n",
  "views.py": `from django.conf import settings
from django.test import override_settings
@override_settings(‹PAGE_SIZE|SHELF_SIZE›=1)
def size():
    return settings.‹PAGE_SIZE|SHELF_SIZE›
`,
});

checkMending("a URL's new name is carried to reverse and to templates", {
  "urls.py": `from django.urls import path
urlpatterns = [path("about/", print, name="«about|info»")]
`,
  "views.py": `from django.urls import reverse\nreverse("‹about|info›")\n`,
  "templates/a.html": `<a href="{% url '‹about|info›' %}">about</a>\n`,
});

checkMending("a filter's and a template's new names are carried to their users", {
  "shop/templatetags/words.py": `from django import template
register = template.Library()
@register.filter
def «shout|yell»(text):
    return text.upper() + "!"
`,
  "templates/base.html>templates/site/frame.html": "<html>{% block body %}{% endblock %}</html>\n",
  "templates/a.html":
    `{% extends "‹base.html|site/frame.html›" %}{% load words %}{{ a|‹shout|yell› }}\n`,
});

checkMending("a global keeps the name under which templates know it", {
  "geo.py": "def «city|town»(ip):\n    return str(ip) + '!'\n",
  "app.py": `from flask import Flask
from geo import ‹city|town›
app = Flask(__name__)
app.jinja_env.globals.update(city=‹city|town›)
`,
  "templates/a.html": "{{ city(1) }}\n",
});

checkMending("a task's arguments are checked where it is sent", {
  "jobs.py": `from celery import shared_task
@shared_task(bind=True)
def reindex(self, «book_id|pk»):
    return self
@shared_task
def prune(days«|, actor»):
    return days
`,
  "service.py": `from jobs import prune, reindex
def send(days):
    reindex.delay(1)
    reindex.delay(‹book_id|pk›=1)
    reindex.apply_async(kwargs={"‹book_id|pk›": 1}, countdown=5)
    prune.apply_async(args=[days])  # decide
    prune.s(days)  # check
`,
});

checkMending("a macro's new name is carried to its imports and calls", {
  "app.py": "import flask\n",
  "templates/forms.html":
    `{% macro «field|input»(name) %}{% endmacro %}\n{% macro row() %}{{ ‹field|input›("a") }}{% endmacro %}\n`,
  "templates/a.html": `{% from "forms.html" import ‹field|input› %}\n{{ ‹field|input›("a") }}\n`,
  "templates/b.html":
    `{% import "forms.html" as forms %}{% from "forms.html" import ‹field|input› as f %}\n{{ forms.‹field|input›("a") }}{{ f("b") }}{{ other.field }}\n`,
});

checkMending("a keyword that a macro no longer takes is a break", {
  "app.py": "import flask\n",
  "templates/forms.html": `{% macro field(name«, size=1|») %}{% endmacro %}\n`,
  "templates/a.html":
    `{% from "forms.html" import field %}\n{{ field("a", size=2) }}\n{{ field("a") }}\n`,
}, ["decide templates/a.html:2"]);

checkMending("a new backref is carried to attributes and keywords", {
  "shop.py": `from sqlalchemy import Column, orm
class Shelf(orm.DeclarativeBase):
    id = Column()
    books = orm.relationship("Book", backref="«shelf|home»")
class Book(orm.DeclarativeBase):
    id = Column()
def place(book: Book):
    return book.‹shelf|home›, Book(‹shelf|home›=None)
`,
});

checkMending("a step's new text is carried to features, and a lost step is a break", {
  "test_jar.py": `from pytest_bdd import given, parsers, scenarios, when
scenarios("jar.feature")
@given("«an empty jar|a jar»")
def jar(): ...
@when(parsers.parse("«I put in|I deposit» {count} coins"))
def add(count): ...
«@when("I shake it")\n|»def shake(): ...
`,
  "jar.feature": `Feature: Jar
  Scenario: Saving
    Given ‹an empty jar|a jar›
    When ‹I put in|I deposit› 2 coins
    And I shake it
`,
}, ["decide jar.feature:5"]);

checkMending("a directive's new selector, alias and input are carried to templates", {
  "tip.ts": `import { Component, Directive, Input } from "@angular/core";
@Component({ selector: "«app-card|app-tile»", template: "" })
export class Card {}
@Directive({ selector: "[«appTip|appHint»]" })
export class Tip {}
@Directive({ selector: "[appDrag]" })
export class Drag {
  @Input("«dragDelay|dragWait»") delay = 0;
  @Input() «axis|direction» = "x";
}
`,
  "a.component.html":
    `<‹app-card|app-tile› ‹appTip|appHint›></‹app-card|app-tile›>\n<p appDrag [‹dragDelay|dragWait›]="1" ‹axis|direction›="y"></p>\n`,
});

checkMending("a slot prop's new name is carried to those who fill the slot", {
  "List.vue": `<template><slot :«item|row»="1" /></template>\n`,
  "Page.vue": `<script setup>import List from "./List.vue";</script>
<template><List v-slot="{ ‹item|row: item› }">{{ item }}</List></template>
`,
});

checkMending("an endpoint's new name is carried to url_for", {
  "views.py": `from flask import Blueprint, views
shop = Blueprint("shop", __name__)
class Books(views.MethodView):
    def get(self): ...
shop.add_url_rule("/books", view_func=Books.as_view("«books|shelf»"))
@shop.route("/us")
def «about|info»(): ...
`,
  "templates/a.html": `{{ url_for("shop.‹books|shelf›") }}\n{{ url_for("shop.‹about|info›") }}\n`,
});

checkMending("a field's validator is renamed with it, or it would no longer run", {
  "forms.py": `from django import forms
class Order(forms.Form):  # check
    «amount|total» = forms.IntegerField()
    def clean_‹amount|total›(self):
        return self.cleaned_data["‹amount|total›"]
`,
});

checkMending("a model's new name is carried to the tags that listen to it", {
  "Field.vue": `<script setup>\ndefineModel("«pageSize|rowCount»");\n</script>\n`,
  "Page.vue": `<script setup>
import Field from "./Field.vue";
</script>
<template><Field :‹page-size|row-count›="1" @update:‹page-size|row-count›="go" /></template>
`,
});

checkMending("a store's new name is carried through mapState", {
  "cart.js": `import { defineStore } from "pinia";
export const useCart = defineStore("cart", { state: () => ({ «count|size»: 0 }) });
`,
  "Page.vue": `<script>
import { mapState } from "pinia";
import { useCart } from "./cart.js";
export default {
  methods: { go() { return this.‹count|size›; } },
  computed: { ...mapState(useCart, ["‹count|size›"]) },
};
</script>
<template>{{ ‹count|size› }}</template>
`,
});

checkMending("a slot's renamed prop is carried to `let:`", {
  "List.svelte": `<slot «item|row»={1} />\n`,
  "Page.svelte": `<script>
  import List from "./List.svelte";
</script>
<List let:‹item|row={row}›>{‹item|row›}</List>
<List let:‹item|row›={one}>{one}</List>
`,
});

checkMending("a field that reads a renamed attribute is left to decide, as it is an API", {
  "rows.py": `class Row:\n    «title|heading»: str\n`,
  "schema.py": `from pydantic import BaseModel
from rows import Row
class Out(BaseModel):
    title: str  # decide
def show(row: Row):
    return Out.model_validate(row)
`,
});
