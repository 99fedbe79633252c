import assert from "node:assert/strict";
import { Repository } from "@ripple/analysis/internal/repository";
import { NODE_MODULES, PYTHON as INTERPRETER } from "../../../scripts/test_tools.ts";
import { Checkout, Git } from "../../workspace/git/checkout.ts";
import { TestRepository } from "../../workspace/git/test_repository.ts";
import { directLauncher, RunnableRepository } from "../testing.ts";
import { addedErrors, firstOfEachFile } from "./added_errors.ts";
import { ignoredByMypy, ignoredByTsconfig } from "./ignored_files.ts";
import { recordFor } from "./record.ts";
import { checkTypes } from "./type_check.ts";
import { TYPESCRIPT_CHECKERS } from "./typescript.ts";

async function typesOf(repo, flags = {}) {
  const { root, scratch } = repo;
  const before = repo.git("status", "--porcelain", "--ignored");
  const result = await checkTypes(undefined, {
    root,
    repository: new Repository(root),
    launcher: directLauncher,
    flags,
    temp: scratch,
    cacheDir: `${scratch}/cache`,
    folders: { state: `${scratch}/state` },
    deadline: performance.now() + 300_000,
  });
  assert.equal(repo.git("status", "--porcelain", "--ignored"), before);
  return { ...result, places: result.errors.map(({ file, line }) => `${file}:${line}`) };
}

async function recordOf({ root, scratch }) {
  const checkout = new Checkout(await Git.open(directLauncher, root));
  const base = await checkout.base();
  const pairs = await checkout.differences(base, "worktree");
  return await recordFor({ root, folders: { state: `${scratch}/state` } }, base.commit, pairs);
}

const OPTIONS = { strict: true, types: [], lib: ["es5"], skipLibCheck: true };
const TYPESCRIPT = {
  "package.json": "{}",
  "tsconfig.json": JSON.stringify({ compilerOptions: OPTIONS }),
  "price.ts": "export function price(): number {\n  return 1;\n}\n",
  "cart.ts": 'import { price } from "./price";\nexport const total: number = price();\n',
  "old.ts": 'export const wrong: number = "old";\n',
};
const RETYPED = 'export function price(): string {\n  return "1";\n}\n';

Deno.test("tsc: only the errors that the change added are given", async () => {
  using repo = new RunnableRepository(TYPESCRIPT);
  repo.git("mv", "old.ts", "older.ts");
  repo.write({ "price.ts": RETYPED, "older.ts": `// Moved.\n${TYPESCRIPT["old.ts"]}` });
  const { places, checkers, errors } = await typesOf(repo);
  assert.deepEqual([places, checkers], [["cart.ts:2"], ["tsc (tsconfig.json)"]]);
  assert.match(errors[0].message, /'string' is not assignable/);
});

Deno.test("tsc: an old syntax error, which hides all type errors, gives no clean run", async () => {
  using repo = new RunnableRepository({ ...TYPESCRIPT, "old.ts": "export const = ;\n" });
  repo.write({ "price.ts": RETYPED });
  const { checkers, problems } = await typesOf(repo);
  assert.deepEqual(checkers, []);
  assert.match(problems[0], /stops at an older error, old\.ts:1/);
});

Deno.test("tsc: the projects that a root tsconfig only refers to are checked", async () => {
  using repo = new RunnableRepository({
    ...TYPESCRIPT,
    "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] } // root',
    "tsconfig.app.json": JSON.stringify({ compilerOptions: { ...OPTIONS, composite: true } }),
  });
  repo.write({ "price.ts": RETYPED });
  assert.deepEqual((await typesOf(repo)).places, ["cart.ts:2"]);
});

for (const entry of ["price.ts", "dist/price.js"]) {
  Deno.test(`tsc: a change reaches the package that imports it as ${entry}`, async () => {
    const compilerOptions = { ...OPTIONS, declaration: true, outDir: "dist" };
    using repo = new TestRepository({
      ".gitignore": "node_modules\ndist\n",
      "package.json": '{ "workspaces": ["lib", "app"] }',
      "lib/package.json": JSON.stringify({ name: "lib", main: entry, scripts: { build: "tsc" } }),
      "lib/tsconfig.json": JSON.stringify({ compilerOptions }),
      "lib/price.ts": TYPESCRIPT["price.ts"],
      "app/package.json": '{ "name": "app", "dependencies": { "lib": "*" } }',
      "app/tsconfig.json": TYPESCRIPT["tsconfig.json"],
      "app/cart.ts": TYPESCRIPT["cart.ts"].replace("./price", "lib"),
    });
    Deno.mkdirSync(repo.path("node_modules"));
    Deno.symlinkSync(`${NODE_MODULES}/.bin`, repo.path("node_modules/.bin"));
    Deno.symlinkSync("../lib", repo.path("node_modules/lib"));
    repo.write({ "lib/price.ts": RETYPED });
    assert.deepEqual((await typesOf(repo)).places, ["app/cart.ts:2"]);
  });
}

const PYTHON = {
  "shop/__init__.py": "",
  "shop/price.py": "def price() -> int:\n    return 1\n",
  "shop/cart.py": 'from shop.price import price\n\nold: int = "old"\ntotal: int = price()\n',
};

for (const checker of ["mypy", "pyright", "ty"]) {
  Deno.test(`${checker}: only the errors that the change added are given`, async () => {
    using repo = new RunnableRepository({ ...PYTHON, "pyproject.toml": `[tool.${checker}]\n` });
    repo.write({
      "shop/price.py": 'def price() -> str:\n    return "1"\n',
      "shop/cart.py": `\n${PYTHON["shop/cart.py"]}`,
    });
    const { places, problems } = await typesOf(repo);
    assert.deepEqual([places, problems], [["shop/cart.py:5"], []]);
  });
}

Deno.test("a Python checker is found in the environment that runs the tests", async () => {
  using repo = new TestRepository({ ...PYTHON, "ty.toml": "" });
  repo.write({ "shop/price.py": 'def price() -> str:\n    return "1"\n' });
  assert.deepEqual((await typesOf(repo, { python: INTERPRETER })).places, ["shop/cart.py:4"]);
});

for (
  const [checker, settings] of [
    ["ty", '[tool.ty.src]\nexclude = ["shop/cart.py"]\n'],
    ["pyright", '[tool.pyright]\nignore = ["**/cart.py"]\n'],
    ["mypy", '[[tool.mypy.overrides]]\nmodule = "shop.cart"\nignore_errors = true\n'],
  ]
) {
  Deno.test(`${checker}: a file that it is told to leave alone does not count as checked`, async () => {
    const muted = `# type: ignore\n${PYTHON["shop/cart.py"]}`;
    const files = { ...PYTHON, "pyproject.toml": settings, "shop/muted.py": muted };
    using repo = new RunnableRepository(files);
    repo.write({ "shop/price.py": 'def price() -> str:\n    return "1"\n' });
    assert.deepEqual((await typesOf(repo)).places, []);
    assert.deepEqual((await recordOf(repo)).read, ["shop/price.py"]);
  });
}

Deno.test("mypy: a later section can turn errors on again", () => {
  const ini = "[mypy-shop.*]\nignore_errors = True\n[mypy-shop.cart]\nignore_errors = False\n";
  using repo = new TestRepository({ "mypy.ini": ini });
  const paths = ["src/shop/__init__.py", "src/shop/tax.py", "src/shop/cart.py", "workshop/a.py"];
  assert.deepEqual(paths.filter(ignoredByMypy(repo.root, "mypy.ini")), paths.slice(0, 2));
});

Deno.test("svelte-check's messages are strings of JSON", () => {
  const output = String.raw`1 ERROR "src/A.svelte" 3:7 "Type '\"b\"' is wrong.\n  Why."
2 COMPLETED 3 FILES 1 ERRORS 0 WARNINGS 1 FILES_WITH_PROBLEMS`;
  const checker = TYPESCRIPT_CHECKERS.find(({ name }) => name === "svelte-check")!;
  assert.deepEqual(checker.read(output, 1), [
    { file: "src/A.svelte", line: 3, code: "", message: `Type '"b"' is wrong.\n  Why.` },
  ]);
});

Deno.test("svelte-check leaves out what the tsconfig, or the one that it extends, does", () => {
  using repo = new TestRepository({
    "tsconfig.json": '{ "extends": "./kit/tsconfig.json", "exclude": ["src/old"] }',
    "kit/tsconfig.json": '{ "include": ["../src/**/*.svelte"] }',
  });
  const paths = ["docs/A.svelte", "src/old/A.svelte", "src/new/A.svelte"];
  assert.deepEqual(paths.filter(ignoredByTsconfig(repo.root, "tsconfig.json")), paths.slice(0, 2));
});

Deno.test("a clean run outlasts a formatter, but no edit to data or to what a comment covers", async () => {
  const ignored = "// @ts-ignore\nexport const pair: string[] = [1, 2];\n";
  using repo = new RunnableRepository({ ...TYPESCRIPT, "rates.json": "[1]", "old.ts": ignored });
  repo.write({ "price.ts": "export function price(): 1 { return 1; }\n" });
  await typesOf(repo);
  repo.write({
    "price.ts": "export function price(): 1 {\n  return 1\n}\n",
    "cart.ts": TYPESCRIPT["cart.ts"].replaceAll('"', "'"),
    "rates.json": "[ 1 ]\n",
  });
  assert.deepEqual((await recordOf(repo)).clean, ["tsc (tsconfig.json)"]);
  repo.write({ "rates.json": '["1"]' });
  assert.equal(await recordOf(repo), undefined);
  repo.write({ "rates.json": "[1]", "old.ts": ignored.replace("[1", "[\n1") });
  assert.equal(await recordOf(repo), undefined);
});

Deno.test("settings are not read through a link that leaves the repository", async () => {
  using repo = new RunnableRepository(PYTHON);
  Deno.writeTextFileSync(`${repo.scratch}/ty.toml`, "");
  Deno.symlinkSync(`${repo.scratch}/ty.toml`, repo.path("ty.toml"));
  repo.write({ "shop/price.py": "price = 1\n" });
  assert.deepEqual((await typesOf(repo)).checkers, []);
});

Deno.test("a checker that is set up and not installed is named, and not fetched", async () => {
  using repo = new TestRepository(TYPESCRIPT);
  repo.write({ "price.ts": RETYPED });
  const { checkers, problems } = await typesOf(repo);
  assert.deepEqual(checkers, []);
  assert.match(problems[0], /tsc .* has not installed it/);
});

Deno.test("of two errors with one message, the new line is reported", () => {
  const error = (line, source) => ({ file: "a.ts", line, code: "TS1", message: "bad", source });
  const added = addedErrors([error(1, "old")], [error(1, "new"), error(9, "old")]);
  assert.deepEqual(added, [error(1, "new")]);
});

Deno.test("a list of errors that is cut still names each file", () => {
  const errors = ["a", "a", "a", "b", "c"].map((file, line) => ({ file, line }));
  assert.deepEqual(firstOfEachFile(errors, 4).map(({ line }) => line), [0, 1, 3, 4]);
});
