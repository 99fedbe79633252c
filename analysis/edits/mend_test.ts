import { checkMending as check } from "./testing.ts";

check("a Python function's calls, imports, re-exports and strings follow it, and no namesake", {
  "shop/__init__.py":
    `from .tax import ‹rate|tax_rate› as ‹rate|tax_rate›\n__all__ = ["‹rate|tax_rate›"]`,
  "shop/tax.py": "def «rate|tax_rate»(region):\n    return TABLE[region] or ‹rate|tax_rate›(None)",
  "shop/cart.py": `import shop.tax\r
from shop import ‹rate|tax_rate›\r
from shop.tax import ‹rate|tax_rate› as vat\r
def total(): return vat("rate") + shop.tax.‹rate|tax_rate›("x") + ‹rate|tax_rate›("y")  # rate\r
def own(rate): return rate()\r\n`,
  "other.py": "def rate(): ...\nrate()",
  "test_cart.py": `from unittest import mock
from shop import tax
@mock.patch("shop.cart.‹rate|tax_rate›")
def test_total(fake):
    mock.patch.object(tax, "‹rate|tax_rate›")`,
});

check("a half-finished rename is finished", {
  "a.py": "def «f|g»(x):\n    return x + 1\n",
  "b.py": "from a import «f|g»\n«f|g»(1)\n‹f|g›(2)\n",
  "c.py": "from a import ‹f, |›«h|g, h»\n‹f|g›(2)\n",
});

check("a method's overrides follow it, and their callers them", {
  "a.py": `class Store:
    def «save|put»(self, item):
        return self.items.append(item)
class Cached(Store):
    def ‹save|put›(self, item):
        return super().‹save|put›(item)
class Photo:
    def save(self, item): ...
def run(store: Store, photo: Photo, unknown):
    store.‹save|put›(1)
    Cached().‹save|put›(2)
    photo.save(3)
    unknown.save(4)
    (store if unknown else photo).save(5)`,
}, ["check a.py:13", "check a.py:14"]);

check("a class, a variable and a property are renamed wherever they are named", {
  "a.py": `«LIMIT|MAX» = 10
class «Cart|Bag»:
    @property
    def «size|count»(self): return min(self.items, ‹LIMIT|MAX›)
    def copy(self) -> "‹Cart|Bag›": return self`,
  "b.py": `from a import ‹Cart|Bag›, ‹LIMIT|MAX›
class Big(‹Cart|Bag›): ...
def f(cart: ‹Cart|Bag›): return cart.‹size|count› < ‹LIMIT|MAX›`,
});

check("a parameter's keywords, uses and overrides follow it", {
  "a.py": `class A:
    def f(self, «old|new»=1): return ‹old|new›
class B(A):
    def f(self, ‹old|new›=1): return super().f(‹old|new›=‹old|new›)
def g(old=2): return A().f(‹old|new›=old) + B().f(‹old|new›=3) + g(old=4)`,
});

check("a fixture's requests follow it", {
  "conftest.py": "import pytest\n@pytest.fixture\ndef «db|database»():\n    return connect()",
  "test_a.py": "def test_a(‹db|database›):\n    assert ‹db|database›.db",
});

check("a new required argument takes a decision, also after a rename", {
  "a.py": "def «f|g»(a, b, c«|, d»):\n    return a + b + c",
  "b.py": "from a import ‹f|g›\n‹f|g›(1, 2, 3)",
}, ["decide b.py:2"]);

check(
  "a rename that would collide is refused everywhere",
  {
    "a.py": "def «f|g»(x):\n    return x + 1\n",
    "b.py": "from a import f\ndef h(g):\n    return f(g)\n",
    "c.py": "from a import f\n",
  },
  ["decide b.py:1", "decide b.py:3", "decide c.py:1"],
  /"g" already means something else in b.h/,
);

check(
  "a rename that would hide a builtin in use is refused",
  {
    "a.py": "def «total|sum»(x):\n    return x + 1\n",
    "b.py": "from a import total\ntotal(sum([]))\n",
  },
  ["decide b.py:1", "decide b.py:2"],
  /"sum" already/,
);

check("a moved Python symbol is imported from its new module", {
  "p/__init__.py": "",
  "p/a.py":
    "import os‹|\nfrom p.b import f›\n«def f(): return 1|»\ndef stays(): return f() + os.x\nX = 4",
  "p/b.py": "Y = 1\n«|def f(): return 1»",
  "p/c.py": "‹from .a import f as g, stays|from .b import f as g\nfrom .a import stays›\ng()",
  "use.py": `from ‹p.a|p.b› import f\npatch("p.a.f")`,
});

check("a moved Python module is imported by its new name", {
  "p/__init__.py": "",
  "p/util.py": "X = 1",
  "p/sub/__init__.py": "",
  "p/old.py>p/sub/new.py": "from ‹.util|..util› import X\ndef f(): return X\ndef g(): return 2",
  "a.py": "from ‹p.old|p.sub.new› import f, g\npatch('‹p.old|p.sub.new›.f')",
  "b.py": "import ‹p.old|p.sub.new›\n‹p.old|p.sub.new›.f()",
  "c.py": "from ‹p import old|p.sub import new›\n‹old|new›.f()",
  "p/d.py": "from ‹. import old|.sub import new› as m\nm.f()",
});

check("TypeScript's tags, shorthands, types and re-exports follow a rename", {
  "a.tsx": `export function «Card|Panel»(props: { title: string }) { return <b>{props.title}</b>; }
export interface «Options|Settings» { retries: number; name: string }`,
  "index.ts": `export { ‹Card|Panel›, ‹Card|Panel› as Box } from "./a";`,
  "b.tsx": `import { ‹Card|Panel›, Box } from "./index";
import type { ‹Options|Settings› } from "./a";
import * as all from "./a";
export const page = <‹Card|Panel› title="Card"><all.‹Card|Panel› title="">x</all.‹Card|Panel›></‹Card|Panel›>;
export const table = { ‹Card|Card: Panel›, Box };
export function use(options: ‹Options|Settings›) { return table.Card; }`,
});

check("an interface's method is renamed in its implementations and patterns", {
  "a.ts": `export interface Store { «get|read»(key: string): string }
export class Memory implements Store { ‹get|read›(key: string) { return key; } }
export const plain: Store = { ‹get|read›(key) { return key; } };
export function use(store: Store, map: Map<string, string>) {
  const { ‹get|read: get› } = store;
  return get("a") + map.get("k") + store.‹get|read›("k") + new Memory().‹get|read›("m");
}`,
});

check("a property is renamed in the literals and tags that are given as its type", {
  "a.tsx": `type Props = { «title|heading»: string; size: number };
function Card({ ‹title|heading: title› }: Props) { return title; }
const title = "x";
Card({ ‹title|heading: title›, size: 1 });
const all: Props[] = [{ ‹title|heading›: "y", size: 2 }];
const tag = <Card ‹title|heading›="z" size={3} />;
const other = { title: "w" };`,
}, ["check a.tsx:7"]);

check("CommonJS follows a rename", {
  "a.js": "exports.«f|g» = function (x) { return x + 1; };",
  "b.js": `const { ‹f|g› } = require("./a");\nconst a = require("./a");\na.‹f|g›(‹f|g›(1));`,
  "c.js": `const ‹f|g› = require("./a").‹f|g›;\n‹f|g›(1);`,
});

check("a moved TypeScript file is imported in each importer's own style", {
  "tsconfig.json": `{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }`,
  "src/util.ts": "export const one = 1;",
  "src/a.ts>src/lib/a.ts": `import { one } from "‹./util|../util›";\nexport const two = one + 1;`,
  "src/b.ts":
    `import { two } from '‹./a.js|./lib/a.js›';\nexport * from "‹@/a|@/lib/a›";\nawait import("‹./a|./lib/a›");`,
});

check("a moved TypeScript symbol is imported from its new file", {
  "a.ts":
    '‹|import { f } from "./b";\n\n›«export function f() { return 1; }\n|»export const stays = f() + 2;',
  "b.ts": "export const y = 1;\n«|export function f() { return 1; }»",
  "c.ts":
    `‹import { f, stays } from "./a";|import { f } from "./b";\nimport { stays } from "./a";›\nf(stays);`,
  "d.ts": `export { f } from "‹./a|./b›";`,
});

check("a line that names a removed template by its loader's prefix is pointed out", {
  "themes/admin/templates/board.html>": "<p>board</p>",
  "views.py": `render("admin/board.html")  # check\nrender("core/board.html")`,
});

check("the lines that name a removed template or component are pointed out", {
  "books/templates/books/shelf.html>": "<p>shelf</p>",
  "shop/templates/shop/shelf.html": "<p>another</p>",
  "books/templates/page.html": `{% include "books/shelf.html" %}\n{% include "shop/shelf.html" %}`,
  "views.py": `render("books/shelf.html")  # check\nrender("shop/shelf.html")\n# books/shelf.html`,
  "src/Avatar.vue>": "<template><b /></template>",
  "src/Page.vue": `<script>\nimport Avatar from "./Avatar.vue"; // decide\n</script>`,
}, ["check books/templates/page.html:1"]);
