import assert from "node:assert/strict";
import { memorySnapshot } from "../snapshot/memory.ts";
import { affectedFiles } from "./affected_files.ts";
import { codeOwners } from "./codeowners.ts";

const ownersIn = (text: string | Uint8Array) => codeOwners(memorySnapshot({ CODEOWNERS: text }));

Deno.test("patterns match as GitHub's do", () => {
  const cases: [pattern: string, owned: string[], unowned: string[]][] = [
    ["*", ["a", "a/b"], []],
    ["*.js", ["a.js", "x/a.js"], ["a.jsx", "a.JS"]],
    ["/build/logs/", ["build/logs/a", "build/logs/x/a"], ["x/build/logs/a", "build/logs"]],
    ["docs/*", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]],
    ["apps/", ["apps/a", "x/apps/y/a"], ["apps", "myapps/a"]],
    ["**/logs", ["logs/a", "x/y/logs/a"], ["logs.txt"]],
    ["/lib/**/z.py", ["lib/z.py", "lib/a/b/z.py"], ["z.py"]],
    ["my\\ docs/**", ["my docs/a/b"], ["my docs"]],
    ["!a", [], ["a", "!a"]],
    ["[ab]", [], ["a", "[ab]"]],
  ];
  for (const [pattern, owned, unowned] of cases) {
    const ownersOf = ownersIn(`${pattern} @team`);
    assert.deepEqual(
      [...owned, ...unowned].filter((path) => ownersOf(path).length),
      owned,
      pattern,
    );
  }
});

Deno.test("the last valid line wins, even one without owners", () => {
  const ownersOf = ownersIn(
    "\ufeff* @all\r\n/a/ @org/a a@example.com # why\r\n/a/free\r\n/a/ nobody\r\n",
  );
  assert.deepEqual(["x", "a/x", "a/free/x"].map(ownersOf), [
    ["@all"],
    ["@org/a", "a@example.com"],
    [],
  ]);
});

Deno.test("only the first file is read, and one that is not text is an error", () => {
  const files = { ".github/CODEOWNERS": "a @first", CODEOWNERS: "* @second" };
  assert.deepEqual(["a", "b"].map(codeOwners(memorySnapshot(files))), [["@first"], []]);
  assert.throws(() => ownersIn(new Uint8Array([255, 0, 0, 1, 1, 7])), /Cannot read "CODEOWNERS"/);
});

Deno.test("the source's own team comes first, and other teams are marked", () => {
  const use = (file: string, symbol: string, doubtful = false) => ({
    file,
    symbol,
    line: 1,
    doubtful,
  });
  const uses = [
    use("b/x", "f"),
    use("b/x", "g"),
    use("a/y", "f"),
    use("a/z", "f", true),
    use("c", "f"),
    use("a/src", "f"),
  ];
  const files = affectedFiles("a/src", uses, ownersIn("/a/ @a\n/b/ @b"));
  assert.deepEqual(files.map(({ file, other_team }) => other_team ? `${file}*` : file), [
    "a/y",
    "b/x*",
    "c",
    "a/z",
  ]);
});
