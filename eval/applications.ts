/**
 * Django applications from PyPI, for tasks whose forgotten site no type checker sees. Their releases
 * hold no tests, so each gets settings and a smoke test of ours.
 * @module
 */

import type { PythonPackage } from "../bench/corpus.ts";

export interface Application extends PythonPackage {
  /** Our files, by their path in the copy. */
  readonly files: Readonly<Record<string, string>>;
}

const pinned = (list: string) => [...list.trim().split(/\s+/), "pytest==9.2.0"];

/** Starts Django on a database in memory, which it makes from the models. */
const startDjango = (settings: string) =>
  `import os

import django
import pytest
from django.test.utils import setup_databases, setup_test_environment

os.environ["DJANGO_SETTINGS_MODULE"] = "${settings}"
django.setup()
setup_test_environment()
setup_databases(verbosity=0, interactive=False, serialized_aliases=[])
`;

const HELPDESK_SETTINGS = `SECRET_KEY = "for tests"
SITE_ID = 1
ROOT_URLCONF = "tests.urls"
STATIC_URL = "/static/"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "TEST": {"MIGRATE": False}}}
CONTRIB = ["admin", "auth", "contenttypes", "humanize", "messages", "sessions", "sites", "staticfiles"]
INSTALLED_APPS = [*(f"django.contrib.{name}" for name in CONTRIB), "rest_framework", "helpdesk"]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
PROCESSORS = ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": PROCESSORS},
    }
]
HELPDESK_TEAMS_MODE_ENABLED = False
HELPDESK_ENABLE_TIME_SPENT_ON_TICKET = True
`;

const HELPDESK_URLS = `from django.contrib import admin
from django.urls import include, path

urlpatterns = [path("admin/", admin.site.urls), path("", include("helpdesk.urls"))]
`;

const HELPDESK_FIXTURES = `

@pytest.fixture
def ticket():
    from helpdesk.models import Queue, Ticket

    queue, _ = Queue.objects.get_or_create(title="Support", slug="support")
    return Ticket.objects.create(title="It is broken", queue=queue)


@pytest.fixture
def staff():
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client()
    client.force_login(User.objects.get_or_create(username="a", is_staff=True, is_superuser=True)[0])
    return client
`;

const HELPDESK_SMOKE_TEST = `def test_a_ticket_is_shown(ticket, staff):
    assert b"It is broken" in staff.get(f"/tickets/{ticket.id}/").content


def test_a_new_ticket_is_open(ticket):
    assert ticket.get_status == "Open"
`;

const PRETALX_SMOKE_TEST = `def test_a_user_is_stored():
    from pretalx.person.models import User

    User.objects.create(email="a@example.com", name="A")
    assert User.objects.get().name == "A"
`;

export const APPLICATIONS: readonly Application[] = [{
  name: "django-helpdesk",
  version: "2.6.1",
  requirements: pinned(`
    amqp==5.4.2 asgiref==3.14.0 beautifulsoup4==4.15.0 billiard==4.3.2 celery==5.7.0
    certifi==2026.10.19.post1 charset-normalizer==3.5.3 click-didyoumean==0.3.1
    click-plugins==1.1.1.2 click-repl==0.4.1 click==8.5.1 django-cleanup==9.0.0
    django-model-utils==5.0.0 django==6.1.4 djangorestframework==3.18.3
    email-reply-parser==0.5.12 idna==3.22 kombu==5.7.0 markdown==3.11.4 nh3==0.3.8
    oauthlib==4.0.1 prompt_toolkit==3.0.53 python-dateutil==2.9.0.post0 requests-oauthlib==2.0.0
    requests==2.34.2 six==1.17.0 soupsieve==4.1.6 sqlparse==0.6.1 typing_extensions==4.16.0
    tzlocal==5.4.5 urllib3==2.8.1 vine==5.1.0 wcwidth==0.9.6`),
  files: {
    "tests/settings.py": HELPDESK_SETTINGS,
    "tests/urls.py": HELPDESK_URLS,
    "tests/conftest.py": startDjango("tests.settings") + HELPDESK_FIXTURES,
    "tests/test_smoke.py": HELPDESK_SMOKE_TEST,
  },
}, {
  name: "pretalx",
  version: "2026.2.1",
  requirements: pinned(`
    amqp==5.4.2 argon2-cffi-bindings==26.2.0 argon2-cffi==25.1.0 asgiref==3.14.0
    beautifulsoup4==4.15.0 billiard==4.3.2 bleach==6.4.0 brotli==1.2.1 celery==5.6.3 cffi==2.1.1
    chardet==7.7.0 charset-normalizer==3.5.3 click-didyoumean==0.3.1 click-plugins==1.1.1.2
    click-repl==0.4.1 click==8.5.1 css-inline==0.21.3 cssutils==2.15.0 defusedcsv==3.0.0
    defusedxml==0.7.1 diff-match-patch==20241021 django-csp==4.0 django-filter==25.2
    django-formtools==2.6.1 django-hierarkey==2.0.2 django-i18nfield==1.11.0
    django-minify-html==1.14.0 django-scopes==2.0.0 django-tables2==3.0.1 django==6.0.11
    django_context_decorator==1.6.1 djangorestframework==3.17.2 drf-flex-fields==1.0.2
    encutils==1.0.0 kombu==5.7.0 lxml==6.2.1 markdown==3.10.3 minify_html==0.18.1
    more-itertools==11.2.1 packaging==26.4 pillow==12.3.0 prompt_toolkit==3.0.53
    publicsuffixlist==1.0.2.20261007 pycparser==3.12 python-dateutil==2.9.0.post0 pytz==2026.6
    qrcode==8.2 redis==8.0.1 reportlab==5.0.1 rules==3.5 six==1.17.0 soupsieve==4.1.6
    sqlparse==0.6.1 typing_extensions==4.16.0 tzdata==2026.6 tzlocal==5.4.5 urllib3==2.7.0
    urlman==2.0.3 vine==5.1.0 vobject==0.9.12 wcwidth==0.9.6 webencodings==0.6.1
    whitenoise==6.12.0
    drf-spectacular==0.29.0`),
  files: {
    // Its own settings are for the suite that the release leaves out.
    "pytest.ini": "[pytest]\ntestpaths = tests\n",
    "tests/conftest.py": startDjango("pretalx.common.settings.test_settings"),
    "tests/test_smoke.py": PRETALX_SMOKE_TEST,
  },
}];
