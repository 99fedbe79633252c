import { checkMending as check } from "./testing.ts";

check("a field that the constructor assigns is renamed", {
  "a.py": `class A:
    def __init__(self, n):
        self.«size|length» = n
    def f(self):
        return self.‹size|length›
`,
  "b.py": `from a import A
print(A(1).‹size|length›)
class B:
    size = 1
B().size
`,
});

check("a class attribute is renamed where subclasses set it", {
  "a.py": `class A:
    «limit|cap» = 1
    def f(self): return self.‹limit|cap›
class B(A):
    ‹limit|cap› = 2
class C(A):
    def __init__(self):
        self.‹limit|cap› = 3
print(B.‹limit|cap›, C().‹limit|cap›)
`,
});

check("a dataclass's field is renamed in keywords and patterns", {
  "a.py": `from dataclasses import dataclass, replace
@dataclass
class A:
    «size|length»: int
    other: int = 0
    def f(self):
        return self.‹size|length›
`,
  "b.py": `from a import A
import dataclasses
a = A(‹size|length›=1)
print(a.‹size|length›)
a.‹size|length› = 3
dataclasses.replace(a, ‹size|length›=2)
match a:
    case A(‹size|length›=1): pass
`,
});

check("a field is renamed in the calls of a constructor that a library writes", {
  "a.py": `from pydantic import BaseModel
class A(BaseModel):
    «size|length»: int
    other: int = 0
`,
  "b.py": `from a import A
a = A(‹size|length›=1)
print(a.‹size|length›)
`,
});

check("an enum's member is renamed, also where a string looks it up", {
  "a.py": `import enum
class Color(enum.Enum):
    «RED|CRIMSON» = 1
    BLUE = 2
`,
  "b.py": `from a import Color
x = Color.‹RED|CRIMSON›
match x:
    case Color.‹RED|CRIMSON›: pass
Color["‹RED|CRIMSON›"]
`,
});

check("a class is renamed in quoted types, patterns and f-strings", {
  "p/__init__.py": "from .a import *\n",
  "p/a.py": `from typing import Optional, TypeVar
__all__ = ["‹Store|Depot›"]
T = TypeVar("T", bound="‹Store|Depot›")
class «Store|Depot»(Exception):
    def __init__(self):
        super(‹Store|Depot›, self).__init__()
    def clone(self) -> "‹Store|Depot›":
        return ‹Store|Depot›()
    def many(self) -> list["‹Store|Depot›"]: ...
    def opt(self) -> "Optional[‹Store|Depot›]": ...
`,
  "b.py": `from typing import TYPE_CHECKING, cast, Union
from p import *
import p.a as m
if TYPE_CHECKING:
    from p.a import ‹Store|Depot› as S
try:
    pass
except (‹Store|Depot›, ValueError): pass
class X(m.‹Store|Depot›): pass
y = cast("‹Store|Depot›", 1)
Z = Union["‹Store|Depot›", int]
print(f"{‹Store|Depot›.__name__} Store")
match y:
    case ‹Store|Depot›(): pass
def f(x=‹Store|Depot›, *, z: ‹Store|Depot› | None = None): ...
`,
});

check("a global is renamed in the functions that assign it", {
  "a.py": `«COUNT|TOTAL» = 0
def inc():
    global ‹COUNT|TOTAL›
    ‹COUNT|TOTAL› += 1
def get():
    return ‹COUNT|TOTAL›
`,
  "b.py": `import a
a.‹COUNT|TOTAL› = 5
print(a.‹COUNT|TOTAL›)
def test(monkeypatch):
    monkeypatch.setattr(a, "‹COUNT|TOTAL›", 3)
    monkeypatch.setattr("a.‹COUNT|TOTAL›", 3)
`,
});

check("a property's setter follows its getter", {
  "a.py": `class A:
    @property
    def «size|length»(self):
        return self._s
    @‹size|length›.setter
    def ‹size|length›(self, v):
        self._s = v
a = A()
a.‹size|length› = a.‹size|length›
`,
});

check("overloads follow their implementation", {
  "a.py": `from typing import overload
@overload
def ‹f|g›(x: int) -> int: ...
@overload
def ‹f|g›(x: str) -> str: ...
def «f|g»(x):
    return x + x
`,
  "b.py": `from a import ‹f|g›\n‹f|g›(1)\n`,
});

check("a stub follows its module", {
  "a.py": `def «f|g»(x):\n    return x + x\n`,
  "a.pyi": `def ‹f|g›(x: int) -> int: ...\n`,
  "b.py": `from a import ‹f|g›\n‹f|g›(1)\n`,
});

check("a second definition of the old name is pointed out", {
  "a.py": `import sys
if sys.platform == "win32":
    def «f|g»(): return 1
else:
    def f(): return 2  # check
`,
  "b.py": "from a import f\n",
});

check("a function with a new name and a new body is not taken for renamed", {
  "a.py": `def «calc_total|compute_total»(items):
    «return sum(i.price for i in items)|total = 0
    for item in items:
        total += item.price * item.quantity
    return round(total, 2)»
def other(): pass
`,
  "b.py": `from a import calc_total  # decide\ncalc_total(1)  # decide\n`,
});

check("nor is a small one that computes something else", {
  "a.py": `«def add(a, b):\n    return a + b|def subtract(a, b):\n    return a - b»\n`,
  "b.py": `from a import add  # decide\n`,
});

check("nor is an empty one in another place", {
  "a.py": `«def start(self):\n    pass\n|»def keep(): return 1\n«|def shutdown(self):\n    pass\n»`,
  "b.py": `from a import start  # decide\n`,
});

check("nor is a constant in another place", {
  "a.py": `«DEBUG = False\n|»X = 1\n«|STRICT = False\n»`,
  "b.py": `from a import DEBUG  # decide\n`,
});

check("functions that are alike are told apart by their order", {
  "a.py": `«|import os\n\n»def «f|ff»(x):\n    pass\ndef «g|gg»(x):\n    pass\n`,
  "b.py": `from a import ‹f, g|ff, gg›\n‹f|ff›(1)\n‹g|gg›(1)\n`,
});

check("an alias of the old name leaves nothing to do", {
  "a.py": `def «f|g»(x):\n    return x + x\n«|f = g»\n`,
  "b.py": `from a import f\nf(1)\n`,
});

check("a function that moved under a new name is imported by it", {
  "a.py": `«def f(items):\n    return sum(i.price * i.count for i in items)\n|»X = 1\n`,
  "c.py": `Y = 2\n«|def g(items):\n    return sum(i.price * i.count for i in items)\n»`,
  "b.py": `from ‹a import f|c import g›\n‹f|g›(1)\n`,
});

check("the module that a function left imports it", {
  "a.py":
    `‹|from c import f\n\n›«def f(items):\n    return sum(items)\n|»def h():\n    return f([])\n`,
  ">c.py": `def f(items):\n    return sum(items)\n`,
  "b.py": `from a import h\nimport a\na.h()\n`,
});

check("a package moves with its empty __init__.py", {
  "old/__init__.py>new/__init__.py": "",
  "old/a.py>new/a.py": "from ‹old|new›.b import g\ndef f(): return 1\n",
  "old/b.py>new/b.py": "def g(): return 2\n",
  "m.py": `import ‹old|new›.a
from ‹old|new› import b
from ‹old|new›.a import f
import importlib
‹old|new›.a.f()
b.g()
importlib.import_module("‹old|new›.a")
`,
});

check("a module's new name yields to a variable that has it", {
  "util.py>helpers.py": "def f(): return 1\n",
  "m.py": `import ‹util|helpers›
import ‹util|helpers› as u, os
from ‹util|helpers› import f
‹util|helpers›.f()
def g():
    import ‹util|helpers›
    return ‹util|helpers›.f()
`,
  "n.py": `import ‹util|helpers as util›\nhelpers = 3\nutil.f()\n`,
});

check("an imported name that is assigned as well keeps its spelling", {
  "a.py": `def «f|g»(): return 1\n`,
  "b.py": `from a import ‹f|g as f›\nif X:\n    f = wrap(f)\nf()\n`,
});

check("new code that was written for the old name follows", {
  "a.py": `def «f|g»(): return 1\n`,
  ">n.py": "from a import ‹f|g›\n‹f|g›()\n",
});

check("a parameter is renamed where it is assigned, and in a partial", {
  "a.py": `import functools
def f(«x|value», y=1):
    """:param x: thing"""
    g = lambda x: x
    ‹x|value› = ‹x|value› + 1
    return [‹x|value› for _ in range(y)], f"{‹x|value›}"
f(‹x|value›=1)
functools.partial(f, ‹x|value›=2)
f(**{"‹x|value›": 1})
h = f
h(‹x|value›=3)
`,
});

check("a constructor's parameter is renamed through subclasses", {
  "a.py": `class A:
    def __init__(self, «name|title»):
        self.name = ‹name|title›
class B(A): pass
class C(A):
    def __init__(self, name):
        super().__init__(‹name|title›=name)
class D(A):
    def __init__(self, **kw):
        super().__init__(**kw)  # check
B(‹name|title›="x")
C(name="y")
`,
});

check("a parameter with another default is another parameter", {
  "a.py": `def f(a, «timeout=30|retries=3»):
    return «wait(a, timeout)|[go(a) for _ in range(retries)]»
f(1, timeout=5)  # decide
`,
});

check("a local variable is renamed", {
  "a.py":
    `def outer(xs):\n    «total|acc» = sum(xs)\n    print(‹total|acc›)\n    return ‹total|acc›\n`,
});

check("what only fits a protocol is left to check, with its calls", {
  "a.py": `from typing import Protocol
class Repo(Protocol):
    def «save|put»(self, x): ...
class Sql:
    def save(self, x): return x  # check
def run(r: Repo):
    r.save(1)  # check
run(Sql())
`,
});

check("a fixture is renamed in the strings that ask for it", {
  "conftest.py": `import pytest\n@pytest.fixture\ndef «db|database»():\n    return connect()\n`,
  "test_a.py": `import pytest
@pytest.mark.usefixtures("‹db|database›")
def test_a(): pass
def test_b(request):
    request.getfixturevalue("‹db|database›")
def test_c(‹db|database›):
    assert ‹db|database›
`,
});

check("an entry point in a settings file is pointed out", {
  "p/__init__.py": "",
  "p/cli.py": `def «main|run»():\n    return 1\n`,
  "pyproject.toml": `[project.scripts]\nx = "p.cli:main"  # check\n`,
  "s.py": `X = "p.cli:‹main|run›"\nY = ["p.cli.‹main|run›"]\n`,
});

check("a template that loads a moved library of tags is pointed out", {
  "app/templatetags/money.py>app/templatetags/cash.py": "def cents(): return 1\n",
  "app/templates/a.html": "{% load i18n money %}  # check\n<p>{{ money }}</p>\n",
});

check("a renamed name that only outside code looks for is pointed out", {
  "site/settings.py": `«LOGIN_URL|SIGN_IN_URL» = "accounts:login"  # check\n`,
  "site/forms.py": `from django import forms
class Order(forms.Form):
    def «clean_total|check_total»(self): return self.data["total"]  # check
class Plain:
    def «idle|unused»(self): return 1
`,
});

check("a doctest is pointed out", {
  "a.py": `def «f|g»(x):\n    """\n    >>> f(1)  # check\n    2\n    """\n    return x + 1\n`,
});

check("a function that became a class is still called", {
  "a.py":
    `«def Point(x, y):\n    return (x, y)|class Point:\n    def __init__(self, x, y, z):\n        self.x = x»\n`,
  "b.py": "from a import Point\nPoint(1, 2)  # decide\n",
});

check("a class that lost its base lost its methods", {
  "a.py": `class A:\n    def f(self): return 1\nclass B«(A)|»:\n    pass\nB().f()  # decide\n`,
});

check("harmless edits leave nothing to do", {
  "a.py": `class A:
    def f(self, a«|, b=None»): return a
    «def unused(self): return 1|»
    def get(self«|, *args, **kwargs»): return 1
class B(A):
    def f(self, a«|, b=None»): return a
def g(x«|: int», d)«| -> int»:
    d.get("a")
    return x
«|import os»
«def _dead(): pass|»
g(1, {})
`,
});

check("a rewritten function is known by a call that was changed with it", {
  "a.py": `def «total|amount»(items):
    return «sum(items)|math.fsum(item.price for item in items)»
def show(items):
    print(«total|amount»(items))`,
  "b.py": "import a\na.‹total|amount›([])",
});

check("a call that was edited on a later line is not taken for stale", {
  "a.py": `def f(a, «|b=1, »c=2): ...
f(
    1,
    «|2, »3,
)`,
});

check("a method that went with its class, or whose callers moved on, breaks nothing", {
  "a.py": `«class Url:
    def host(self): ...
def parse(text): return Url()|from urllib.parse import urlsplit as parse»
parse("x").host()`,
});

check("locals may be rewritten, hoisted and reused", {
  "a.py": `«|LIMIT = 3»
def f(xs):
    «LIMIT = 3
    tmp = xs[0]
    return tmp + LIMIT|first = xs[0]
    return first + LIMIT»
def g(xs):
    «x = xs[0]
    print(x)|y = xs[0]
    print(y)»
    x = 2
    return x
def h(xs):
    «total = 0
    for x in xs:
        total += x
    return total|return sum(x for x in xs)»
def k(«items|values»):
    «|items = list(values)»
    return items
def m():
    «import os|»
    return os.sep
«|import os»
`,
});

check("an attribute may become a property", {
  "a.py": `class A:
    def __init__(self, n):
        self.«size|_size» = n
«|    @property
    def size(self):
        return self._size
»    def f(self): return self.size
print(A(1).size)
`,
});

check("a class may become a dataclass", {
  "a.py": `from dataclasses import dataclass
«class P:
    def __init__(self, x, y=0):
        self.x = x
        self.y = y|@dataclass
class P:
    x: int
    y: int = 0»
P(1).x; P(x=1, y=2).y
`,
});

check("members may move to a new base", {
  "a.py": `«|class Base:
    def __init__(self, n):
        self.n = n
    def go(self): return self.n
»class A«|(Base)»:
«    def __init__(self, n):
        self.n = n
    def go(self): return self.n
|»    def own(self): return self.go() + self.n
A(1).go(); A(n=1).n
`,
});

check("a script without an extension is pointed out", {
  "a.py": "def «target|goal»(x):\n    return x + 1",
  "bin/tool": "#!/usr/bin/env python3\nfrom a import target  # check",
  "LICENSE": "target",
});

check("a computed name that may have found a method is pointed out", {
  "a.py": `class Visitor:
    def visit(self, node):
        return getattr(self, f"visit_{node.kind}")(node)  # check
class Printer(Visitor):
    def «visit_call|print_call»(self, node):
        print(node.name)`,
});

check("a renamed method's calls are mended though a fake reaches them, and the fake is listed", {
  "a.py": `class Mailer:
    def «send|post»(self): ...
class Fake:
    def send(self): ...  # check
def notify(mailer: Mailer):
    mailer.‹send|post›()
notify(Fake())
`,
});

check("the calls that reach a renamed method through a protocol are listed", {
  "a.py": `from typing import Protocol
class Store(Protocol):
    def read(self): ...
class Disk:
    def «read|fetch»(self): ...
def backend() -> type[Store]:
    return Disk
backend()().read()  # check
`,
});

check("the arguments that a call spreads from a literal are judged, and mended", {
  "a.py": `def post(to, «body|text»): ...
def ship(to«|, when»): ...
def run(a):
    post(**{"to": 1, "‹body|text›": 2})
    options = dict(to=1, ‹body|text›=2)
    post(**options)
    ship(*[a])  # decide
    grown = {"to": a}
    grown.update(more())
    ship(**grown)  # check
`,
});

check("a string follows the member of a Literal alias that it was", {
  "a.py": `from typing import Literal
Mode = Literal["on", «"off"|"idle"»]
def switch(mode: Mode): ...
switch("‹off|idle›")
print("off")
`,
});
