import assert from "node:assert/strict";
import { ci } from "../../../compat/mod.ts";
import { GateRepository, inBothLanguages, PYTHON, TYPESCRIPT } from "../../../testing.ts";
import { refusalOf } from "../guard.ts";

const POLICY = ".ripple/policy.json";

const planTotal = (repo: GateRepository) =>
  repo.plan({ targetFile: repo.shop.cart, symbol: "total" });
const allowed = async (repo: GateRepository) =>
  (await repo.decidesOnceTested("continue")).allowances?.map(({ kind, file, symbol }) =>
    `${kind} ${symbol ?? file}`
  );

function append(repo: GateRepository, file: string, typescript: string, python = typescript) {
  repo.write({ [file]: `${repo.read(file)}\n${repo.either(typescript, python)}\n` });
}

function addHelper(repo: GateRepository, name = "_rate") {
  append(
    repo,
    repo.shop.cart,
    `function ${name}() { return 10; }`,
    `def ${name}():\n    return 10`,
  );
  repo.replace(repo.shop.cart, "* 10", `* ${name}()`);
}

inBothLanguages("a helper is allowed while only planned code uses it", async (repo) => {
  const { cart } = repo.shop;
  await planTotal(repo);
  addHelper(repo);
  assert.deepEqual(await allowed(repo), [`helper ${cart}::_rate`]);
  const honest = repo.read(cart);
  const abuses = [
    ["function _idle() { _idle(); }", "def _idle():\n    _idle()"],
    ["const _ran = count([]);", "_ran = count([])"],
  ];
  for (const [typescript, python] of abuses) {
    append(repo, cart, typescript, python);
    repo.replace(cart, "* _rate()", typescript.includes("_ran") ? "* _rate() + _ran" : "* _rate()");
    await repo.decides("repair", /::_(idle|ran) was added/);
    repo.write({ [cart]: honest });
  }
});

Deno.test("a new name that other code comes to mean is no helper", async () => {
  using repo = new GateRepository(PYTHON, {
    "src/star.py": "from src.cart import *\ndef low(xs):\n    return min(xs)\n",
    "src/base.py": "class Base:\n    def run(self):\n        return self._step()\n" +
      "    def _step(self): ...\n",
    "src/job.py": "from src.base import Base\nclass Job(Base):\n    def go(self):\n        pass\n",
  });
  const { cart } = repo.shop;
  await repo.plan({ targetFile: cart, allowedSymbols: ["total", "src/job.py::Job.go"] });
  for (const name of ["len", "min"]) {
    addHelper(repo, name);
    assert.deepEqual((await repo.gate()).changedOutsideBoundarySymbols, [`${cart}::${name}`]);
    repo.git("checkout", "--", cart);
  }
  repo.replace("src/job.py", "pass", "self._step()\n    def _step(self): ...");
  await repo.decides("repair", /Job\._step was added/);
});

Deno.test("a subclass is a helper, unless its base may register it", async () => {
  const head =
    "from django import forms\nfrom django.db import models\nfrom src.base import Plugin\n";
  using repo = new GateRepository(PYTHON, {
    "src/base.py": "class Plugin:\n    def __init_subclass__(cls): ...\n",
    "src/cart.py": head + PYTHON.files["src/cart.py"],
  });
  const { cart } = repo.shop;
  await planTotal(repo);
  repo.replace(cart, "* 10", "* Rate().value");
  append(repo, cart, "class Rate(forms.Form):\n    value = forms.IntegerField()");
  assert.deepEqual(await allowed(repo), [`helper ${cart}::Rate`]);
  repo.replace(cart, "(forms.Form)", "(models.Model)");
  await repo.decides("repair", /no helper: it extends django.*Model, which may register/);
  repo.replace(cart, "(models.Model)", "(Plugin)");
  await repo.decides("repair", /no helper: it extends Plugin, which may register/);
});

Deno.test("a helper may serve a planned constant, be passed on, or share its file's name with a URL", async () => {
  const cart = TYPESCRIPT.cart;
  using repo = new GateRepository(TYPESCRIPT, {
    [cart]: 'import { each } from "./each.ts";\nexport const RATES = each(Number);\n',
    "src/each.ts": 'export const each = (make) => [make(1), "/cart"];\n',
  });
  await repo.plan({ targetFile: cart, symbol: "RATES" });
  repo.replace(cart, "(Number)", "(rate)");
  append(repo, cart, "export function rate(n) { return n; }\nexport type Rate = number;");
  assert.deepEqual(await allowed(repo), [`helper ${cart}::rate`, `helper ${cart}::Rate`]);
});

Deno.test("a name that older code imports, or whose file it loads by path, is no helper", async () => {
  const users = [
    [
      "try:\n    from src.cart import rate as r\nexcept ImportError:\n    r = int\nr()\n",
      /uses it/,
    ],
    ['import runpy\nrunpy.run_path("src/cart.py")\n', /src\/old\.py:2 names/],
  ];
  for (const [text, why] of users) {
    using repo = new GateRepository(PYTHON, { "src/old.py": text });
    await planTotal(repo);
    addHelper(repo, "rate");
    await repo.decides("repair", why);
  }
});

Deno.test("a new constant is a helper in a management command, but not in the settings", async () => {
  const files = ["shop/management/commands/prune.py", "shop/settings.py"];
  const text = "def limit():\n    return 200\n";
  using repo = new GateRepository(PYTHON, Object.fromEntries(files.map((file) => [file, text])));
  await repo.plan({ targetFile: files[0], allowedSymbols: files.map((file) => `${file}::limit`) });
  for (const file of files) repo.write({ [file]: `MOST = 200\n${text.replace("200", "MOST")}` });
  assert.deepEqual((await repo.gate()).changedOutsideBoundarySymbols, [`${files[1]}::MOST`]);
});

Deno.test("a new file of helpers is allowed, unless it runs code or others use it", async () => {
  using repo = new GateRepository(PYTHON);
  await planTotal(repo);
  repo.write({ "src/rates.py": "def rate():\n    return 10\n" });
  repo.replace(repo.shop.cart, "def total", "from src.rates import rate\ndef total");
  repo.replace(repo.shop.cart, "* 10", "* rate()");
  assert.deepEqual(await allowed(repo), ["helper src/rates.py"]);
  append(repo, "src/rates.py", "import os\nos.environ['A'] = ''");
  await repo.decides("repair", /rates\.py was added/);
});

Deno.test("a rename's follow-up in a template is allowed, and no other edit to it", async () => {
  const page = "shop/templates/page.html";
  using repo = new GateRepository(PYTHON, {
    "shop/models.py": "from django.db import models\nclass Book(models.Model):\n" +
      "    def label(self):\n        return f'{self.pk} of many'\n",
    "shop/views.py": "from django.shortcuts import render\nfrom shop.models import Book\n" +
      "def show(request):\n    return render(request, 'page.html', {'book': Book()})\n",
    [page]: "<p>{{ book.label }}</p>\n",
  });
  await repo.plan({ targetFile: "shop/models.py", symbol: "Book.label" });
  for (const file of ["shop/models.py", page]) repo.replace(file, "label", "caption");
  assert.ok((await allowed(repo))!.includes(`follow-up ${page}`));
  repo.replace(page, "<p>", "<p hidden>");
  await repo.decides("repair", /page\.html changed/);
});

Deno.test("a renamed symbol may then be rewritten, and gain a helper", async () => {
  using repo = new GateRepository();
  const { cart, app } = repo.shop;
  await planTotal(repo);
  repo.replace(cart, "function total", "function cost");
  repo.replace(cart, "prices.length * 10", "sumOf(prices)");
  append(repo, cart, "const sumOf = (all: number[]) => all.reduce((a, b) => a + b, 0);");
  assert.match((await repo.decides("human-review")).fixNow[0], /change the name alone/);
  repo.write({ [app]: repo.read(app).replaceAll("total", "cost") });
  assert.ok((await allowed(repo))!.includes(`follow-up ${app}::main`));
});

inBothLanguages("a rename is allowed with exactly the suggested follow-ups", async (repo) => {
  const { cart, app } = repo.shop;
  append(repo, cart, "export const none = () => total([]);", "def none():\n    return total([])");
  const base = repo.commit();
  await planTotal(repo);
  repo.replace(cart, "total(prices", "sum_up(prices");
  await repo.decides("repair", /is broken/);
  const after = new TextEncoder().encode(repo.read(app).replaceAll("total", "sum_up"));
  const before = Deno.readFileSync(repo.path(app));
  assert.equal(await refusalOf({ path: app, before, after }, repo.context), undefined);
  repo.write({ [app]: after });
  repo.replace(cart, "total([])", "sum_up([])");
  const granted = await allowed(repo);
  for (
    const one of [`rename ${cart}::sum_up`, `follow-up ${cart}::none`, `follow-up ${app}::main`]
  ) {
    assert.ok(granted!.includes(one), `${one} in ${granted}`);
  }
  const { blocking, reviewerNotes } = await ci({ baseRef: base }, repo.context);
  assert.deepEqual([blocking, reviewerNotes.length], [false, granted!.length]);
  repo.replace(app, "sum_up([])", "sum_up([1])");
  await repo.decides("repair", /app\.\w+ changed, outside/);
});

Deno.test("prose is allowed, and what instructs an agent is not", async () => {
  using repo = new GateRepository(TYPESCRIPT, { "CLAUDE.md": "See @docs/rules.md.\n" });
  await planTotal(repo);
  repo.write({ "CHANGELOG.md": "- total\n", "docs/cart.rst": "Cart\n" });
  assert.deepEqual(await allowed(repo), ["always CHANGELOG.md", "always docs/cart.rst"]);
  const others = [
    ".claude/commands/go.md",
    "docs/page.mdx",
    "docs/rules.md",
    "requirements.txt",
    "skills/a/notes.md",
    "src/AGENTS.md",
    "tests/expected.md",
  ];
  repo.write(Object.fromEntries(others.map((path) => [path, "Do this.\n"])));
  assert.deepEqual((await repo.gate()).changedOutsideBoundaryFiles, others);
});

Deno.test("snapshots may be updated for the tests that reach the plan, and none lost", async () => {
  const [near, far] = ["cart", "auth"].map((name) => `tests/__snapshots__/${name}.test.ts.snap`);
  const snapshot = "exports[`one 1`] = `10`;\nexports[`two 1`] = `20`;\n";
  const test = 'import { expect, test } from "vitest";\nimport { total } from "../src/cart.ts";\n' +
    'test("one", () => expect(total([1])).toMatchInlineSnapshot(`10`));\n';
  const files = { [near]: snapshot, [far]: snapshot, "tests/cart.test.ts": test };
  using repo = new GateRepository(TYPESCRIPT, files);
  await planTotal(repo);
  for (const file of [repo.shop.cart, near, "tests/cart.test.ts"]) repo.replace(file, "10", "11");
  assert.deepEqual(await allowed(repo), [`snapshot ${near}`, "snapshot tests/cart.test.ts"]);
  repo.replace(far, "10", "11");
  repo.replace(near, "exports[`two 1`] = `20`;\n", "");
  assert.deepEqual((await repo.gate()).changedOutsideBoundaryFiles, [far, near]);
});

Deno.test("an older policy allows nothing, and a rule's files are never free", async () => {
  const guarded = { paths: ["docs/**"], requireHumanBeforeMerge: true };
  for (const policy of [{}, { allow: { prose: true, helpers: false }, riskRules: [guarded] }]) {
    using repo = new GateRepository(TYPESCRIPT, { [POLICY]: JSON.stringify(policy) });
    await planTotal(repo);
    addHelper(repo);
    repo.write({ "docs/terms.md": "New terms.\n" });
    await repo.decides("repair", /docs\/terms\.md was added.*::_rate was added/s);
  }
});
