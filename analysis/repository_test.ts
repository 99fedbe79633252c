import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { runs } from "./property_testing.ts";
import { Graph } from "./graph/graph.ts";
import { callers, graphLines, indexReport } from "./query/mod.ts";
import { clearCache, Repository } from "./repository.ts";
import { MAX_SOURCE_BYTES, MAX_SOURCE_FILES } from "./snapshot/limits.ts";
import { memorySnapshot, overlay } from "./snapshot/memory.ts";
import { aMinuteLater, TestFolder } from "./snapshot/testing.ts";
import { workTree } from "./snapshot/work_tree.ts";
import { memoryIndex } from "./store/memory_index.ts";

const FILES = {
  "tax.py": "def rate(): ...\n",
  "cart.py": "from tax import rate\ndef total():\n    return rate()\n",
};

const open = (folder, options = {}) =>
  new Repository(folder.root, { cacheDir: folder.cache, build: "1", ...options });
const parsedBy = async (repository, snapshot) =>
  (await repository.graph(snapshot)).index.report.parsed;
const callersIn = (graph, symbol = "rate") =>
  callers(graph, { symbol }).callers.map(({ symbol, line, code }) => `${symbol}:${line} ${code}`);

Deno.test("only content that was never seen is parsed, in any process or worktree", async () => {
  using folder = new TestFolder(FILES);
  assert.equal(await parsedBy(open(folder)), 2);
  assert.equal(await parsedBy(open(folder)), 0);
  folder.write({ "tax.py": "def rate(x): ...\n" });
  assert.equal(await parsedBy(open(folder)), 1);
  folder.write(FILES);
  assert.equal(await parsedBy(open(folder)), 0);
  using other = new TestFolder(FILES);
  assert.equal(await parsedBy(open(other, { cacheDir: folder.cache })), 0);
  assert.equal(await parsedBy(open(folder, { build: "2" })), 2);
});

Deno.test("the graph is the same object until a file that it rests on changes", async () => {
  using folder = new TestFolder({ ...FILES, "notes.md": "a" });
  const repository = open(folder);
  const [first, second] = await Promise.all([repository.graph(), repository.graph()]);
  assert.equal(second, first);
  folder.write({ ...FILES, "notes.md": "b", "__pycache__/tax.pyc": "" });
  assert.equal(await repository.graph(), first);
  const unsaved = new Map([["cart.py", Buffer.from("")]]);
  assert.deepEqual(callersIn(await repository.graph(overlay(first.index.snapshot, unsaved))), []);
  assert.equal(await repository.graph(), first);
  folder.write({ "cart.py": FILES["cart.py"].replace("total", "gross") });
  assert.deepEqual(callersIn(await repository.graph()), ["cart.gross:3 return rate()"]);
});

Deno.test("an edit that keeps a file's size and time is seen at once", async () => {
  using folder = new TestFolder(FILES);
  const repository = open(folder);
  for (const name of ["total", "gross", "netto"]) {
    folder.write({ "cart.py": FILES["cart.py"].replace("total", name) });
    Deno.utimeSync(folder.path("cart.py"), 1000, 1000);
    assert.deepEqual(callersIn(await repository.graph()), [`cart.${name}:3 return rate()`]);
  }
});

Deno.test("a snapshot whose stamps are known is not read again", async () => {
  using folder = new TestFolder();
  const commit = memorySnapshot(FILES);
  const list = () => ({ ...commit.list(), stamp: (path) => `blob of ${path}` });
  await open(folder).graph({ list, read: commit.read });
  const graph = await open(folder).graph({ list, read: () => assert.fail("read") });
  assert.deepEqual(graph.index.files, ["cart.py", "tax.py"]);
});

Deno.test("a kept answer is given until its source or its config changes", async () => {
  const base = (target) => `{"compilerOptions": {"paths": {"#m": ["../${target}"]}}}`;
  using folder = new TestFolder({
    "tsconfig.json": `{"extends": "./gen/base.json"}`,
    "a.ts": "export function rate() {}\n",
    "b.ts": "export function rate() {}\n",
    "use.ts": `import { rate } from "#m";\nrate();\n`,
  });
  let computed = 0;
  const ask = () =>
    open(folder).answer("question", (graph) => (computed++, callersIn(graph, "a.ts::rate").length));
  assert.deepEqual([await ask(), await ask(), computed], [0, 0, 1]);
  folder.write({ "gen/base.json": base("a.ts") });
  assert.deepEqual([await ask(), await ask(), computed], [1, 1, 2]);
  folder.write({ "gen/base.json": base("b.ts") });
  assert.equal(await ask(), 0);
});

Deno.test("however a file was saved, the answer is the clean file's", async () => {
  const text = "from tax import rate\ndef größe():\n\treturn 'é', rate()\n";
  const forms = [
    "\ufeff" + text,
    text.replaceAll("\n", "\r\n"),
    text.replaceAll("\n", "\r"),
    Buffer.from("\ufeff" + text, "utf16le"),
    Buffer.from(text, "latin1"),
  ];
  using folder = new TestFolder(FILES);
  for (const form of forms) {
    folder.write({ "cart.py": form });
    assert.deepEqual(callersIn(await open(folder).graph()), ["cart.größe:3 return 'é', rate()"]);
  }
});

Deno.test("odd files are skipped with their reasons, and the rest is answered", async () => {
  using folder = new TestFolder({
    ...FILES,
    "clip.ts": new Uint8Array(2000).map((_, i) => i % 188 < 2 ? 0 : 0xff),
    "film.ts": new Uint8Array(9_000_000),
    "huge.py": "# rate\n".repeat(1_300_000),
    "table.py": `x = [${"1,".repeat(1_500_000)}]`,
    "bundle.js": "function a(b){return c(b)};".repeat(500),
    "wrapped.js": `${"a=(b,d)=>c(b,d);".repeat(5)}\n`.repeat(700),
    "tabbed.js": "function rounded(amount) {\n\treturn Math.round(amount);\n}\n".repeat(1000),
    "map.js": `f();\n//# sourceMappingURL=data:${"QUJD".repeat(5000)}\n`,
    "odd name\n/😀 'x'.py": "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> other\n",
  });
  const graph = await open(folder).graph();
  const { skipped, parse_errors } = indexReport(graph);
  assert.deepEqual(skipped, [
    { path: "bundle.js", reason: "minified" },
    { path: "clip.ts", reason: "binary data" },
    { path: "film.ts", reason: "binary data" },
    { path: "huge.py", reason: "larger than 8 MB" },
    { path: "table.py", reason: "over 3 million tokens" },
    { path: "wrapped.js", reason: "minified" },
  ]);
  assert.deepEqual(parse_errors[0], { file: "odd name\n/😀 'x'.py", line: 1 });
  assert.deepEqual(callers(graph, { symbol: "rate" }).warnings, [
    "huge.py is not indexed (larger than 8 MB), and mentions rate",
  ]);
});

Deno.test("the repository's own ignore file leaves code out, or brings a folder back", async () => {
  using folder = new TestFolder({
    ...FILES,
    "build/tool.py": "",
    "gen/a.py": "rate()\n",
    "b_pb2.py": "",
  });
  const repository = open(folder);
  assert.deepEqual((await repository.graph()).index.files, [
    "b_pb2.py",
    "cart.py",
    "gen/a.py",
    "tax.py",
  ]);
  folder.write({ ".ripple/ignore": "gen/\r\n*_pb2.py\r\n!/build/\r\n" });
  const graph = await repository.graph();
  assert.deepEqual(graph.index.files, ["build/tool.py", "cart.py", "tax.py"]);
  assert.deepEqual(callers(graph, { symbol: "rate" }).warnings, [
    "gen/a.py is not indexed (named in .ripple/ignore), and mentions rate",
  ]);
});

Deno.test("a file that vanishes once it is listed is reported, not fatal", async () => {
  using folder = new TestFolder();
  const files = memorySnapshot(FILES);
  const read = (path) => path === "cart.py" ? undefined : files.read(path);
  const graph = await open(folder).graph({ list: files.list, read });
  assert.partialDeepStrictEqual(callers(graph, { symbol: "rate" }), {
    complete: false,
    warnings: ["cart.py is not indexed (cannot be read), and could hold anything"],
  });
});

Deno.test("a cache that is cleared or unusable changes no answer", async () => {
  using folder = new TestFolder(FILES);
  await open(folder).graph();
  const graph = await open(folder).graph();
  clearCache(folder.cache);
  assert.deepEqual(callersIn(graph), ["cart.total:3 return rate()"]);
  const uncached = await open(folder, { cacheDir: folder.path("tax.py/cache") }).graph();
  assert.deepEqual(callersIn(uncached), callersIn(graph));
  assert.match(indexReport(uncached).warnings[0], /cannot be written/);
});

Deno.test("facts that are lost in the middle of a question are parsed again", async () => {
  using folder = new TestFolder(FILES);
  await open(folder).graph();
  const parsed = [];
  const answer = await open(folder).answer("question", (graph) => {
    if (parsed.push(graph.index.report.parsed) === 1) clearCache(folder.cache);
    return callersIn(graph);
  });
  assert.deepEqual([answer, parsed], [["cart.total:3 return rate()"], [0, 2]]);
});

Deno.test("the copy of a large repository's heads follows its edits", async () => {
  const many = Array.from({ length: 150 }, (_, at) => [`m${at}.py`, `def f${at}(): ...\n`]);
  using folder = new TestFolder({ ...FILES, ...Object.fromEntries(many) });
  const ask = (question) =>
    open(folder).answer(question, (graph) => [graph.index.report.parsed, callersIn(graph).length]);
  assert.deepEqual(await ask("first"), [152, 1]);
  assert.deepEqual(await ask("second"), [0, 1]);
  folder.write({ "m7.py": `${FILES["cart.py"]}# Another.\n` });
  assert.deepEqual(await ask("third"), [1, 2]);
  assert.deepEqual(await ask("fourth"), [0, 2]);
});

Deno.test("too many source files are refused before one is read", async () => {
  using folder = new TestFolder();
  const paths = Array.from({ length: MAX_SOURCE_FILES + 1 }, (_, i) => `m${i}.py`);
  const list = () => ({ paths, skipped: [], stamp: () => assert.fail("stamp") });
  await assert.rejects(open(folder).graph({ list, read: () => assert.fail("read") }), {
    code: "too_large",
  });
});

const CONTENTS = {
  py: [
    "def f(): ...\ndef g():\n    f()\n",
    "def g(): ...\ndef f():\n    g()\n",
    "from a import f\nf()\n",
    "from pkg import *\nf()\n",
    "from .b import *\n",
    "def f(:\n",
    `from flask import Flask\napp = Flask("a")\n@app.get("/f")\ndef f(): ...\ndef g(): ...\n`,
    `from flask import Flask\napp = Flask("a")\ndef f(): ...\n@app.get("/f")\ndef g(): ...\n`,
    `from a import app\ndef test_f():\n    app.test_client().get("/f")\n`,
  ],
  ts: [
    "export function f() {}\n",
    `export * from "./d";\n`,
    `import { f } from "./c";\nf();\n`,
    `import { f } from "@x";\nf();\n`,
  ],
  json: ["c", "d"].map((to) => `{"compilerOptions": {"paths": {"@x": ["./${to}"]}}}`),
  md: ["Call `f`.\n", "Nothing.\n"],
  gitignore: ["", "pkg/\n", "d.ts\n"],
};
const PATHS = [
  "a.py",
  "b.py",
  "pkg/__init__.py",
  "pkg/b.py",
  "c.ts",
  "d.ts",
  "e.ts",
  "tsconfig.json",
  "notes.md",
  ".gitignore",
];

function apply(folder, [action, path, other, choice]) {
  const contents = CONTENTS[path.split(".").at(-1)];
  if (action === "write") return folder.write({ [path]: contents[choice % contents.length] });
  if (!existsSync(folder.path(path))) return;
  if (action === "remove") return folder.write({ [path]: null });
  Deno.mkdirSync(folder.path("pkg"), { recursive: true });
  Deno.renameSync(folder.path(path), folder.path(other));
}

function everything(graph) {
  const symbols = graph.index.files.flatMap((path) => graph.symbolsIn(path).slice(1));
  return JSON.parse(JSON.stringify([
    [...graphLines(graph)],
    { ...indexReport(graph), parsed: 0 },
    symbols.map(({ id }) => callers(graph, { symbol: id })),
  ]));
}

const coldAnswer = async (folder) =>
  everything(new Graph(await memoryIndex(workTree(folder.root))));

for (const stamps of ["too new to trust", "trusted"]) {
  Deno.test(`after any edits a warm answer equals a cold one, with stamps ${stamps}`, async () => {
    using _clock = stamps === "trusted" ? aMinuteLater() : undefined;
    const path = fc.constantFrom(...PATHS);
    const action = fc.constantFrom("write", "write", "write", "write", "remove", "rename");
    const edits = fc.array(fc.tuple(action, path, path, fc.nat(35)), {
      minLength: 1,
      maxLength: 5,
    });
    await fc.assert(
      fc.property(fc.array(edits, { minLength: 6, maxLength: 10 }), async (steps) => {
        using folder = new TestFolder();
        const server = open(folder);
        for (const step of steps) {
          // With the clock set ahead, only a tick of the file system's own keeps two writes apart.
          if (stamps === "trusted") await new Promise((resolve) => setTimeout(resolve, 11));
          for (const edit of step) apply(folder, edit);
          const cold = await coldAnswer(folder);
          assert.deepEqual(await open(folder).answer("all", everything), cold);
          // Another question finds what the first has shelved, but no kept answer.
          assert.deepEqual(await open(folder).answer("again", everything), cold);
          assert.deepEqual(everything(await server.graph()), cold);
        }
      }),
      runs(10),
    );
  });
}

Deno.test("an edit that races a question gives the answer of before or after it, and spoils none", async () => {
  const sources = ["a.py", "b.py", "c.ts", "d.ts"];
  const edit = fc.tuple(
    fc.constant("write"),
    fc.constantFrom(...sources),
    fc.constant(""),
    fc.nat(35),
  );
  const race = fc.record({ edit, isUndone: fc.boolean(), isResident: fc.boolean() });
  let repeats = 0;
  await fc.assert(
    fc.property(
      fc.nat(35),
      fc.array(race, { minLength: 4, maxLength: 6 }),
      async (start, races) => {
        using folder = new TestFolder();
        sources.forEach((path, at) => apply(folder, ["write", path, "", start + 2 * at]));
        const server = open(folder);
        await server.graph();
        for (const [at, { edit, isUndone, isResident }] of races.entries()) {
          const original = Deno.readFileSync(folder.path(edit[1]));
          const before = await coldAnswer(folder);
          let tries = 0;
          const raced = await (isResident ? server : open(folder)).answer(`${at}`, (graph) => {
            if (tries++ === 0) apply(folder, edit);
            return everything(graph);
          });
          repeats += tries - 1;
          if (!isDeepStrictEqual(raced, before)) assert.deepEqual(raced, await coldAnswer(folder));
          if (isUndone) folder.write({ [edit[1]]: original });
          const cold = await coldAnswer(folder);
          for (const one of [server, open(folder)]) {
            assert.deepEqual(await one.answer(`${at}`, everything), cold);
          }
        }
      },
    ),
    runs(8),
  );
  assert.ok(repeats > 0);
});

Deno.test("a question that every try finds edited is refused", async () => {
  using folder = new TestFolder(FILES);
  let edits = 0;
  const raced = open(folder).answer("rate", (graph) => {
    folder.write({ "cart.py": `${"\n".repeat(++edits)}${FILES["cart.py"]}` });
    return callersIn(graph);
  });
  await assert.rejects(raced, /the source changed during each of 4 tries/);
});

Deno.test("a text file that is too long to be searched is not read", async () => {
  const data = "rate,1\n".repeat(MAX_SOURCE_BYTES / 7 + 1);
  using folder = new TestFolder({ ...FILES, "data.csv": data });
  const tree = workTree(folder.root);
  const read = new Set();
  const watched = { list: tree.list, read: (path) => (read.add(path), tree.read(path)) };
  assert.deepEqual(callers(await open(folder).graph(watched), { symbol: "rate" }).mentions, []);
  assert.ok(read.has("cart.py") && !read.has("data.csv"));
});

Deno.test("a search for a name reads few files, and sees an edit to one that it passed over", async () => {
  const pages = Array.from({ length: 200 }, (_, at) => [`pages/${at}.html`, `page${at}`]);
  using folder = new TestFolder({ ...FILES, ...Object.fromEntries(pages), "a.html": "{{ rate }}" });
  using _ = aMinuteLater();
  const mentionsIn = (graph) => callers(graph, { symbol: "rate" }).mentions.map(({ file }) => file);
  const resident = open(folder);
  const both = async () => [
    await open(folder).answer("rate", mentionsIn),
    mentionsIn(await resident.graph()),
  ];
  assert.deepEqual(await both(), [["a.html"], ["a.html"]]);

  const tree = workTree(folder.root);
  const read = new Set();
  const watched = { list: tree.list, read: (path) => (read.add(path), tree.read(path)) };
  assert.deepEqual(mentionsIn(await open(folder).graph(watched)), ["a.html"]);
  assert.ok(read.has("a.html") && read.size < 20, `read ${read.size} files`);

  folder.write({ "pages/7.html": "{{ rate }}, now" });
  const found = ["a.html", "pages/7.html"];
  assert.deepEqual(await both(), [found, found]);
});

Deno.test("a graph outlives an edit to a text file, unless that changes one of its searches", async () => {
  using folder = new TestFolder({ ...FILES, "a.html": "{{ rate }}", "b.md": "one" });
  const resident = open(folder);
  const mentionsIn = (graph, symbol) => callers(graph, { symbol }).mentions.map(({ file }) => file);
  const graph = await resident.graph();
  assert.deepEqual(mentionsIn(graph, "rate"), ["a.html"]);
  folder.write({ "b.md": "two" });
  assert.equal(await resident.graph(), graph);
  assert.ok(graph.index.filesSpelling("two").includes("b.md"));
  folder.write({ "b.md": "two, at a `rate`" });
  assert.deepEqual(mentionsIn(await resident.graph(), "rate"), ["a.html", "b.md"]);
});
