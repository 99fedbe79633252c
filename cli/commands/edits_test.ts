import assert from "node:assert/strict";
import { EditJournal } from "../../mcp/runtime/edit_journal.ts";
import { Buffer } from "node:buffer";
import { testRepository } from "../testing.ts";

const TAX = "def rate(region):\n    return TABLE[region]\n\ndef other():\n    return 1\n";
const CART = "from shop.tax import rate\n\ndef total():\n    return rate('é')";
const FILES = {
  "shop/__init__.py": "",
  "shop/tax.py": TAX,
  "shop/cart.py": CART,
  "web/my view.py": "\ufefffrom shop import tax\r\ntax.rate(1)\r\ntax.other()\r\n",
  ".github/CODEOWNERS": "/shop/ @shop\n/web/ @web\n",
};
const RENAMED = { "shop/tax.py": TAX.replace("rate", "tax_rate") };

Deno.test("a rename is analyzed, its diff applies, and apply writes the same", async () => {
  const latin = (text: string) => Buffer.from(`# coding: latin-1\n${text}`, "latin1");
  await using repo = await testRepository({ ...FILES, "old.py": latin(CART) }, { git: true });
  repo.write(RENAMED);
  const { code, stdout, stderr } = await repo.cli("edits", "analyze", "--json");
  const answer = JSON.parse(stdout);
  assert.deepEqual([code, answer.action, answer.rename_map], [1, "succeeded", {
    rate: "tax_rate",
  }]);
  assert.deepEqual(answer.breaks.at(-1), {
    file: "web/my view.py",
    line: 2,
    symbol: "shop.tax.rate",
    kind: "renamed",
    message: "rate was renamed to tax_rate",
    code: "tax.rate(1)",
  });
  assert.deepEqual(answer.not_in_diff, ["old.py"]);
  assert.deepEqual(stderr.trim().split("\n").map((line) => JSON.parse(line).event), [
    "ripple.fired",
    "ripple.action",
  ]);

  repo.write({ "../fix.patch": answer.diff });
  repo.git("apply", "../fix.patch");
  const patched = ["shop/cart.py", "web/my view.py"].map((path) => repo.read(path));
  assert.equal(patched[1], FILES["web/my view.py"].replace("rate", "tax_rate"));
  repo.git("apply", "--reverse", "../fix.patch");

  assert.equal((await repo.cli("edits", "apply")).code, 0);
  assert.deepEqual(["shop/cart.py", "web/my view.py"].map((path) => repo.read(path)), patched);
  assert.ok(latin(patched[0]).equals(Deno.readFileSync(`${repo.root}/old.py`)));
  assert.equal((await repo.call("analyze_ripple_impact")).action, "no_suggestions");
});

Deno.test("a use on an unknown object is renamed only when that is asked for", async () => {
  const cart = "class Cart:\n    def total(self):\n        return sum(self.items)\n";
  await using repo = await testRepository({ "a.py": cart, "b.py": "load().total()\n" }, {
    git: true,
  });
  repo.write({ "a.py": cart.replace("total", "amount") });
  const { diff, suggestions } = await repo.call("analyze_ripple_impact");
  assert.deepEqual([diff, suggestions[0].action, suggestions[0].possible], ["", "check", true]);
  await repo.cli("edits", "apply", "--possible");
  assert.equal(repo.read("b.py"), "load().amount()\n");
});

Deno.test("an edit that is not saved is analyzed from its text, whole or in part", async () => {
  await using repo = await testRepository(FILES);
  const file = "shop/tax.py";
  for (const texts of [{ after: RENAMED[file] }, { before: "def rate(", after: "def tax_rate(" }]) {
    assert.equal((await repo.call("analyze_ripple_impact", { file, ...texts })).breaks.length, 3);
  }
  assert.equal((await repo.call("analyze_ripple_impact", { file })).action, "unavailable_advisory");
  await assert.rejects(repo.call("analyze_ripple_impact", { after: "" }), { code: "usage" });
  await assert.rejects(repo.call("analyze_ripple_impact", { file: "../x.py" }), { code: "usage" });
  await assert.rejects(repo.call("analyze_ripple_impact", { file: "x.py" }), { code: "not_found" });
});

Deno.test("impact ranks files by owner, and narrows to what changed", async () => {
  await using repo = await testRepository({ ...FILES, "empty.py": "", "a.go": "" }, { git: true });
  const impact = (file: string) => repo.call("lsp_ripple_impact", { file });
  assert.deepEqual((await impact("shop/tax.py")).affected_files, [
    { file: "shop/cart.py", symbols: ["rate"], references: 2, owners: ["@shop"] },
    {
      file: "web/my view.py",
      symbols: ["other", "rate"],
      references: 2,
      owners: ["@web"],
      other_team: true,
    },
  ]);
  repo.write({ "shop/tax.py": TAX.replace("def other", "def another") });
  const { scope, symbol_count, affected_files } = await impact("shop/tax.py");
  assert.deepEqual([scope, symbol_count, affected_files.length], ["changed", 1, 1]);
  assert.equal((await impact("empty.py")).action, "skipped_no_symbols");
  assert.equal((await impact("a.go")).action, "skipped_no_lsp");
  assert.equal((await repo.cli("status", "--line")).stdout, "Ripple: LSP unavailable\n");
});

Deno.test("required mode is unmet while a break is open or references are missing", async () => {
  const config = { ".ripple/config.toml": '[options.suggested_edits]\nmode = "required"\n' };
  await using repo = await testRepository({ ...FILES, ...config, "a.go": "package a" }, {
    git: true,
  });
  const outcome = async () => {
    const { action, requirement_met } = await repo.call("analyze_ripple_impact");
    return [action, requirement_met];
  };
  assert.deepEqual(await outcome(), ["no_suggestions", true]);
  repo.write(RENAMED);
  assert.deepEqual(await outcome(), ["succeeded", false]);
  repo.write({ "shop/tax.py": TAX, "a.go": "package b" });
  assert.deepEqual(await outcome(), ["unavailable_required", false]);
  repo.write({ ".ripple/config.toml": '[options.suggested_edits]\nmode = "always"\n' });
  await assert.rejects(outcome(), /expected "advisory" or "required"/);
});

Deno.test("a cap on the rename map hides no break and halves no rename", async () => {
  const names = Array.from({ length: 60 }, (_, i) => `f${i}`);
  const defined = (suffix: string) =>
    names.map((name, i) => `def ${name}${suffix}(): return ${i}\n`).join("");
  const user = `import a\n${names.map((name) => `a.${name}()\n`).join("")}`;
  await using repo = await testRepository({ "a.py": defined(""), "b.py": user }, { git: true });
  repo.write({ "a.py": defined("x") });
  const client = await repo.mcp(["--tools", "edits"]);
  const answer = (await client.callTool({ name: "analyze_ripple_impact" }))
    .structuredContent as never;
  const { rename_map, breaks, diff } = answer as { rename_map: object; breaks: []; diff: string };
  assert.deepEqual([Object.keys(rename_map).length, breaks.length, diff.match(/^\+a/gm)!.length], [
    50,
    60,
    60,
  ]);
  const { prompts } = await client.listPrompts();
  assert.deepEqual(prompts.map(({ name }) => name), ["ripple", "ripple-status", "rip"]);
  assert.match(
    JSON.stringify(await client.getPrompt({ name: "rip" })),
    /succeeded in \d+ ms, capped rename_map_entries/,
  );
  const status = JSON.parse((await repo.cli("config", "show-ripple", "--format=json")).stdout);
  assert.deepEqual([status.indicator, status.mode, status.caps.rename_map_entries], [
    "capped 1",
    "advisory",
    50,
  ]);
});

Deno.test("apply edits a linked file once, and finishes what a killed run left", async () => {
  await using repo = await testRepository(FILES, { git: true });
  Deno.symlinkSync("shop/cart.py", `${repo.root}/basket.py`);
  repo.git("add", "basket.py");
  repo.git("commit", "-m", "Link");
  const view = FILES["web/my view.py"].replace("rate", "tax_rate");
  repo.write({ ...RENAMED, "web/my view.py": view, "shop/cart.py.ripple-draft": "from sh" });
  const { code, stdout } = await repo.cli("edits", "apply", "--json");
  assert.deepEqual([code, JSON.parse(stdout).applied], [0, ["shop/cart.py"]]);
  assert.equal(repo.read("basket.py"), CART.replaceAll("rate", "tax_rate"));
  assert.ok(Deno.lstatSync(`${repo.root}/basket.py`).isSymlink);
  assert.throws(() => repo.read("shop/cart.py.ripple-draft"));
});

Deno.test("apply completes the file that a killed run was writing in place", async () => {
  await using repo = await testRepository(FILES, { git: true });
  const path = `${repo.root}/shop/cart.py`;
  Deno.linkSync(path, `${repo.root}/../linked.py`);
  const after = CART.replaceAll("rate", "tax_rate");
  const journal = await EditJournal.open([`${repo.root}/.git/ripple-apply`]);
  journal.write([{ path, draft: `${path}.ripple-draft`, before: CART, after }]);
  journal.close();
  const torn = after.slice(0, 32) + CART.slice(32);
  assert.ok(torn !== CART && torn !== after);
  repo.write({ ...RENAMED, "shop/cart.py.ripple-draft": after });
  Deno.writeTextFileSync(path, torn);
  assert.equal((await repo.cli("edits", "apply")).code, 0);
  assert.equal(repo.read("../linked.py"), after);
  assert.doesNotMatch(repo.git("status", "--porcelain"), /draft/);
  assert.ok(!EditJournal.isLeftIn(journal.folder));
});

Deno.test("apply fails while a file that may use the old name is not checked out", async () => {
  await using repo = await testRepository(FILES, { git: true });
  repo.git("sparse-checkout", "set", "shop");
  repo.write(RENAMED);
  const { code, stdout } = await repo.cli("edits", "apply", "--json");
  assert.deepEqual([code, JSON.parse(stdout).applied], [1, ["shop/cart.py"]]);
});

Deno.test("apply fails while a template still has the old name", async () => {
  const book = "class Book:\n    def label(self):\n        return self.title\n";
  await using repo = await testRepository({ "book.py": book, "book.html": "{{ book.label }}" }, {
    git: true,
  });
  repo.write({ "book.py": book.replace("label", "caption") });
  const { code, stdout } = await repo.cli("edits", "apply", "--json");
  assert.deepEqual([code, JSON.parse(stdout).unfinished], [1, ["book.Book.label"]]);
});

Deno.test("a type that gained a member is unchecked, and not free of breaks", async () => {
  const use = 'import { Plan } from "./plan";\nexport let price: Record<Plan, number>;';
  await using repo = await testRepository({ "plan.ts": "export enum Plan { A }", "use.ts": use }, {
    git: true,
  });
  repo.write({ "plan.ts": "export enum Plan { A, B }" });
  const { stdout } = await repo.cli("edits", "analyze");
  assert.match(stdout, /Not checked: Plan has a new member "B": use.ts/);
  assert.doesNotMatch(stdout, /No breaks found/);
});

Deno.test("a repository that git refuses to read is not taken for none", async () => {
  await using repo = await testRepository(FILES, { git: true });
  repo.git("config", "core.repositoryFormatVersion", "9");
  const { unavailable } = await repo.call("analyze_ripple_impact", {});
  assert.match(unavailable[0].reason, /Cannot read the history of .*repo version/);
});
