import assert from "node:assert/strict";
import { browserTest } from "../picture/browser_testing.ts";
import { testRepository } from "../testing.ts";
import { markdown } from "./document.ts";
import { type Report, reportHtml, reportMarkdown } from "./report.ts";

const CALL = 'return rate("<img src=x> | `b`")';

/** A branch that gives `rate` a second parameter, and adds a function that nothing tests. */
async function branch(): Promise<Report> {
  await using repo = await testRepository({
    "tax.py": "def rate(region):\n    return 1\n",
    "cart.py": `from tax import rate\ndef total():\n    ${CALL}\n`,
    "test_cart.py":
      "from cart import total\ndef test_total():\n    total()\ndef test_other(): ...\n",
    "CODEOWNERS": "cart.py @shop/checkout\n",
  }, { git: true });
  repo.git("switch", "-q", "-c", "topic");
  repo.write({
    "tax.py": "def rate(region, year):\n    return 1\nclass Spare:\n    def use(self): ...\n",
  });
  repo.commit();
  assert.match(reportMarkdown(await repo.call("review")), /Nothing changed since `\w{10}`/);
  return await repo.call("review", { base: "main" });
}

Deno.test("a report names the change, its break, its callers' owners and its tests", async () => {
  const text = reportMarkdown(await branch());
  for (
    const part of [
      "1 break, 1 calling file, 1 of 2 tests to run",
      '| `` return rate("<img src=x> \\| `b`") `` |',
      "| `rate` | `tax.py:1` | signature |\n| `Spare` | `tax.py:3` | added |\n\n",
      "| `cart.py` | `total` | 1 | `@shop/checkout` |",
      "| `test_cart.py::test_total` |",
      "```mermaid\nflowchart LR",
    ]
  ) assert.ok(text.includes(part), `${part} is not in:\n${text}`);
  assert.match(text, /no test reaches[^#]*`tax\.Spare/);
});

Deno.test("a function whose rename is not finished is not called untested", async () => {
  const tax = (name: string) => `def ${name}(region):\n    return len(region) + 1\n`;
  await using repo = await testRepository({
    "tax.py": tax("rate"),
    "test_tax.py": "import tax\ndef test_rate():\n    tax.rate('a')\n",
  }, { git: true });
  repo.write({ "tax.py": `${tax("share")}def spare(): ...\n` });
  assert.deepEqual((await repo.call("review")).tests.unreached, ["tax.spare"]);
});

Deno.test("a report gives the gate's decision, its evidence, and the calls in doubt", async () => {
  const rate = (value: number) => `class Tax:\n    def rate(self):\n        return ${value}\n`;
  await using repo = await testRepository({
    "tax.py": rate(1),
    "cart.py": "def total(thing):\n    return thing.rate()\n",
  }, { git: true });
  const report = async () => reportMarkdown(await repo.call("review", { base: "main" }));
  repo.git("switch", "-q", "-c", "topic");
  repo.write({ "notes.txt": "Mine" });
  await repo.call("ripple_plan_context", { task: "Raise", targetFile: "tax.py", saveIntent: true });
  repo.write({ "tax.py": rate(2) });
  await repo.call("ripple_record_verification", { command: "make test", status: "failed" });
  const text = await report();
  assert.match(text, /## Gate: repair\n\nTask: Raise[^#]*\| `make test` \| failed \| reported \|/);
  assert.match(text, /not judged: notes\.txt\./);
  assert.match(text, /\| `cart.py:2` \| `Tax.rate` \| `return thing.rate\(\)` \|/);

  // A reviewer's checkout has the branch's records, but not its author's key.
  repo.write({ "cart.py": "", "../state": null });
  repo.commit();
  assert.match(await report(), /## Gate: repair[^#]*own claims[^#]*cart\.py/);
});

Deno.test("prose stays prose in Markdown", () => {
  const paragraph = "<b>[a](b) @all\n# *c*";
  assert.equal(markdown([{ paragraph }]), "\\<b\\>\\[a\\](b) \\@all \\# \\*c\\*\n");
});

browserTest("the HTML report shows source as text, above its picture", async (open) => {
  const tab = await open(await reportHtml(await branch()));
  assert.equal(await tab.locator("article td code").nth(1).textContent(), CALL);
  assert.equal(await tab.locator("img").count(), 0);
  assert.equal(await tab.locator(".symbol[title='cart.total']").count(), 1);
});

browserTest("the HTML report fits a phone", async (open) => {
  const tab = await open(await reportHtml(await branch()));
  await tab.setViewportSize({ width: 360, height: 700 });
  const overflow =
    "[...document.querySelectorAll('html, .table')].some((it) => it.scrollWidth > it.clientWidth + 1)";
  assert.equal(await tab.evaluate(overflow), false);
});

Deno.test("a report opens with the routes that a break takes down, and leaves itself out", async () => {
  await using repo = await testRepository({
    "tax.py": "def rate():\n    return 1\n",
    "cart.py": "import tax\ndef total():\n    return tax.rate()\n",
    "web.py": "from flask import Flask\nfrom cart import total\napp = Flask(__name__)\n" +
      '@app.get("/cart")\ndef show():\n    return total()\n',
    "test_cart.py": "from cart import total\ndef test_total():\n    total()\n",
  }, { git: true });
  repo.write({ "tax.py": "def vat():\n    return 1\n" });
  const text = reportMarkdown(await repo.call("review"));
  assert.match(text, /changed on `main` since/);
  assert.match(
    text,
    /## Breaks[^#]*## Routes[^#]*\/cart` \| broken[^#]*## Run its tests\n\n`ripple check --affected --base \w+`/,
  );
  repo.write({ "report.md": text, "report.html": await reportHtml(await repo.call("review")) });
  assert.equal(reportMarkdown(await repo.call("review")), text);
});
