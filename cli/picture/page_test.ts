import assert from "node:assert/strict";
import type { Picture } from "@ripple/analysis/internal/query";
import { testRepository } from "../testing.ts";
import { browserTest } from "./browser_testing.ts";
import { dot, mermaid } from "./diagrams.ts";
import { page } from "./page.ts";

const MARKUP = '</script><img src=x onerror="console.log(1)">';
const ODD_FILE = 'a"]; <b>&`.py';

async function shop(): Promise<Picture> {
  await using repo = await testRepository({
    "tax.py": "class Tax:\n    def rate(self, note): ...\n",
    "cart.py": `from tax import Tax\ndef total():\n    Tax().rate('${MARKUP}')\n`,
    "test_cart.py": "from cart import total\ndef test_total():\n    total()\n",
    [ODD_FILE]: "def guess(thing):\n    thing.rate()\n",
  });
  return await repo.call("picture", { symbol: "rate" });
}

/** 2,000 symbols in 200 files, over five hops. */
function crowd(): Picture {
  const nodes = Array.from({ length: 2001 }, (_, at) => ({
    id: `m.f${at}`,
    name: `f${at}`,
    file: `pkg/m${Math.ceil(at / 10)}.py`,
    line: at,
    hop: Math.ceil(at / 400),
  }));
  const edges = nodes.slice(1).flatMap(({ hop }, at) =>
    [7, 13, 29].map((step) => ({
      from: at + 1,
      to: hop === 1 ? 0 : (hop - 2) * 400 + 1 + at * step % 400,
      certainty: "exact" as const,
      via: "import",
      line: 1,
      code: `call(${at + 1})`,
    }))
  );
  return { nodes, edges, depth_reached: false };
}

browserTest("the page shows hops, doubts and source, by mouse and keyboard", async (open) => {
  const tab = await open(page(MARKUP, await shop()));
  const chosen = () => tab.locator("aside h2").textContent();
  assert.equal(await tab.title(), MARKUP);
  assert.equal(
    await tab.textContent("#summary"),
    "4 symbols · 4 files · 1 test · 1 unresolved call",
  );
  assert.deepEqual(await tab.locator("#canvas h2").allTextContents(), [
    "subject",
    "1 hop",
    "2 hops",
  ]);
  assert.deepEqual(await tab.locator("aside code").allTextContents(), [
    `Tax().rate('${MARKUP}')`,
    "thing.rate()",
  ]);
  assert.equal(await tab.locator("img").count(), 0);
  assert.equal(await tab.locator("path.unresolved").count(), 1);
  await tab.keyboard.press("ArrowLeft");
  await tab.keyboard.press("ArrowLeft");
  assert.equal(await chosen(), "test_total");
  await tab.click(".symbol[title='cart.total']");
  assert.equal(await chosen(), "total");
  const background = () => tab.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await tab.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);

  await open(page("Crowd", crowd()));
  assert.equal(await tab.locator(".card").count(), 201);
  assert.ok(await tab.locator(".symbol").count() < 100);
  await tab.keyboard.type("/f1999\n");
  assert.equal(await tab.locator(".symbol:focus").textContent(), "f1999");
  assert.equal(await tab.locator("aside code").first().textContent(), "call(1999)");

  const { nodes, edges } = crowd();
  const apart = { ...nodes[0], id: "apart", file: "apart.py" };
  await open(page("Two", { nodes: [...nodes.slice(0, 2), apart], edges: [edges[0]] }));
  const [one, other] = await Promise.all(
    (await tab.locator(".subject").all()).map((card) => card.boundingBox()),
  );
  assert.equal(one.x, other.x);

  await open(page("Empty", { nodes: [], edges: [], depth_reached: false }));
  assert.equal(await tab.textContent("#canvas"), "There is no call to draw.");
});

Deno.test("diagrams keep names inside their labels, and mark doubt", async () => {
  const picture = await shop();
  assert.match(dot(picture), /label="a\\"\]; <b>&amp;`\.py"\n[^]*n1 -> n0 \[style=dotted/);
  assert.match(
    mermaid(picture),
    /f1\["a#34;#93;#59; #60;b#62;#38;#96;\.py"\]\n[^]*n1 -\.->\|"\?"\| n0/,
  );
  const reversed = { nodes: [{ id: "a", name: "a\u202eb", file: "a.py", line: 1 }], edges: [] };
  assert.doesNotMatch(dot(reversed) + mermaid(reversed), /\u202e/);
  assert.match(mermaid(crowd()), /more\["1,851 symbols and [\d,]+ calls not drawn"\]/);
  const sketch = mermaid(crowd(), { nodes: 5, perFile: 2, arrows: 5 });
  assert.deepEqual(sketch.match(/n\d+(?= --> n0)/g), ["n1", "n2", "n11", "n12"]);
});

browserTest("the keyboard and the zoom keep the reader's place", async (open) => {
  const { nodes, edges } = crowd();
  nodes[5] = { ...nodes[5], name: "f5\u202e", tests: ["test_m.py::test_five"] };
  const tab = await open(page("Crowd", { nodes, edges, depth_reached: false }));
  const isInView = () =>
    tab.evaluate(`{
      const box = (query) => document.querySelector(query).getBoundingClientRect();
      const [row, bar, all] = ["[aria-current]", "#hops", "#scroller"].map(box);
      row.top >= bar.bottom - 1 && row.bottom <= all.bottom + 1;
    }`);
  assert.equal(await tab.textContent(".test-id"), "test_m.py::test_five");
  assert.ok((await tab.textContent("aside")).includes("f5\\u202e"));
  await tab.click("aside .more");
  assert.equal(await tab.locator("aside .link:not(.more)").count(), 400);

  for (const button of ["#larger", "#larger", "#smaller"]) await tab.click(button);
  assert.ok(await isInView());

  await tab.click("#scroller", { position: { x: 5, y: 5 } });
  await tab.keyboard.press("ArrowLeft");
  assert.equal(await tab.textContent("aside h2"), "f1");
  assert.equal(await tab.evaluate("document.getElementById('details').scrollTop"), 0);
  assert.ok(await isInView());

  await tab.keyboard.type("/f199");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await tab.keyboard.press(key);
  assert.equal(await tab.textContent("aside h2"), "f1990");
});

Deno.test("--out refuses an ending whose format it cannot write", async () => {
  await using repo = await testRepository({ "tax.py": "def rate(): ...\n" }, { git: true });
  await repo.cli("report", "--out", "../report.json");
  assert.equal(JSON.parse(repo.read("../report.json")).files, 0);
  const refused = await repo.cli("graph", "rate", "--out", "x.svg");
  assert.deepEqual([refused.code, /use one of .*\.html/.test(refused.stderr)], [2, true]);
  await repo.cli("graph", "rate", "--out", "x.htm");
  assert.match(repo.read("x.htm"), /^<!doctype html>/);
});
