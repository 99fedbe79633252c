import { checkBreaks as check } from "./testing.ts";

const models = (author = "", book = "author = models.ForeignKey(Author)") =>
  `from django.db import models
class Author(models.Model):
    name = models.CharField()
    ${author}
class Book(models.Model):
    ${book}
`;

check("a first related_name takes the place of the names that Django made up", {
  "shop/models.py": models("", 'author = models.ForeignKey(Author«|, related_name="books"»)'),
  "use.py": `from shop.models import Author, Book
def count(author: Author):
    author.book_set.count()  # !renamed
    Author.objects.filter(book__id=1)  # !renamed
    return Book.objects.all()`,
});

check("a model's name is in prefetches and permissions", {
  "shop/models.py": models().replace("Book", "«Book|Volume»"),
  "use.py": `from shop.models import Author
def rows(user, other):
    Author.objects.prefetch_related("book_set__author")  # !renamed
    user.has_perm("shop.add_book")  # !renamed
    other.get(codename="view_book")  # !renamed
    user.has_perm("library.add_book")`,
  "shop/templates/a.html": "{% if perms.shop.change_book %}{% endif %} # !renamed",
});

check("a serializer's own field loses the model's member behind it", {
  "shop/models.py": models("def «label|caption»(self): return self.name.upper()"),
  "api.py": `from rest_framework import serializers
from shop.models import Author
class Shown(serializers.ModelSerializer):
    label = serializers.CharField()
    class Meta:
        model = Author
        fields = ["label"]  # ?renamed`,
});

check("a method that needs more is called by templates and sources with nothing", {
  "shop/models.py": models("def label(self«|, sep»): return self.name"),
  "views.py": `from django.shortcuts import render
from rest_framework import serializers
from shop.models import Author
def home(request):
    return render(request, "home.html", {"author": Author.objects.first()})
class Shown(serializers.ModelSerializer):
    text = serializers.CharField(source="label")  # ?arguments
    class Meta:
        model = Author`,
  "shop/templates/home.html": "{{ author.label }} # ?arguments",
});

check("a row that is baked from a label has its model's fields", {
  "shop/models.py": models("", "«title|heading» = models.CharField()"),
  "test_a.py": `from model_bakery import baker
baker.make("shop.Book").title = "x"  # !renamed`,
});

check("a command goes by its file's name, whatever is in it", {
  "shop/management/commands/sync.py>shop/management/commands/load.py": "def command(): return 1",
  "jobs.py": 'from django.core.management import call_command\ncall_command("sync")  # !renamed',
});

check("an image that moved is still asked for", {
  "shop/static/img/logo.png>shop/static/img/brand.png": "png",
  "shop/templates/a.html": '<img src="{% static "img/logo.png" %}"> # ?renamed',
});

check("a template misses the key that its view dropped", {
  "views.py": `from django.shortcuts import render
from django.views.generic import ListView
def home(request):
    return render(request, "home.html", {"«total|count»": 3, "title": ""})
def other(request):
    return render(request, "other.html", {"total": 3})
class Books(ListView):
    template_name = "books.html"
    context_object_name = "«books|rows»"`,
  "templates/home.html": '{% include "sum.html" %}{{ title.total }}',
  "templates/sum.html": "{{ total }} # ?removed",
  "templates/other.html": "{{ total }}",
  "templates/books.html": "{{ books }} # ?removed",
});

check("an annotation is still read under its old name", {
  "shop/models.py": models(),
  "use.py": `from django.db.models import Count
from shop.models import Author
def top():
    rows = Author.objects.annotate(«n_books|total»=Count("book"))
    return rows.order_by("-n_books")  # ?removed`,
});

const MONEY = {
  "shop/templatetags/money.py": `from django import template
register = template.Library()
@register.filter
def euros(value): ...
`,
};

check("a template needs the libraries of the tags and filters that it uses", {
  ...MONEY,
  "shop/templates/a.html": `{% load «money i18n tz |»static %}
{{ total|euros }} # !removed
{% trans "Total" %} # !removed
{% blocktranslate %}Total{% endblocktranslate %} # !removed
{# {% blocktrans %} #}{% comment %}{{ 1|euros }}{% endcomment %}
{% static "a.css" %}{{ total|floatformat }}`,
  "shop/templates/unused.html": "«{% load money i18n %}|»{{ total }}",
  "shop/templates/moved.html": "«{% load money %}|» «|{% load money %}»{{ total|euros }}",
  "shop/templates/other.html": `{% load «static|hashed» %}{% static "a.css" %} # ?removed`,
});

check("a library that the engine has built in need not be loaded", {
  ...MONEY,
  "settings.py": `TEMPLATES = [{"OPTIONS": {"builtins": ["shop.templatetags.money"]}}]`,
  "shop/templates/a.html": "«{% load money %}|»{{ total|euros }}",
});

check("a template's block needs both its tags", {
  ...MONEY,
  "shop/templates/open.txt": `{% for row in rows %}
{% if row %} # ?syntax
«{% endif %}|»{% endfor %}`,
  "shop/templates/closed.html": "«{% if row %}|»\n{% endif %} # ?syntax",
  "shop/templates/both.html": "«{% if row %}|»a«{% endif %}|»{# {% if %} #}",
  "shop/templates/never.html": "{% if row %}«a|b»",
});
