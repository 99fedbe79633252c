import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { testRepository } from "../../cli/testing.ts";
import { FILES_PER_WORKER } from "./file_edits.ts";

Deno.test("edits create, change and delete files, and keep modes and links", async () => {
  await using repo = await testRepository({ "AGENTS.md": "\ufeffa\r\n", old: "x", "run.sh": "1" });
  const at = (path: string) => join(repo.root, path);
  Deno.symlinkSync("AGENTS.md", at("CLAUDE.md"));
  Deno.chmodSync(at("run.sh"), 0o750);
  await repo.sandbox.apply([
    { path: "CLAUDE.md", before: "\ufeffa\r\n", after: "b" },
    { path: "old", before: "x", after: null },
    { path: "run.sh", before: "1", after: "2" },
    { path: "new/deep/hook", before: null, after: new Uint8Array([65]), executable: true },
  ]);
  assert.deepEqual(readdirSync(repo.root).sort(), ["AGENTS.md", "CLAUDE.md", "new", "run.sh"]);
  assert.deepEqual(["AGENTS.md", "run.sh", "new/deep/hook"].map((path) => repo.read(path)), [
    "b",
    "2",
    "A",
  ]);
  assert.equal(Deno.statSync(at("run.sh")).mode! & 0o777, 0o750);
  assert.equal(Deno.statSync(at("new/deep/hook")).mode! & 0o777, 0o755);
});

Deno.test("nothing is written where one file changed meanwhile, or links outside", async () => {
  await using repo = await testRepository({ a: "1", b: "newer", "../outside/x": "1" });
  const first = [{ path: "a", before: "1", after: "2" }, { path: "c/d", before: null, after: "" }];
  await assert.rejects(
    repo.sandbox.apply([...first, { path: "b", before: "older", after: "" }]),
    /b": it changed meanwhile/,
  );
  assert.deepEqual(readdirSync(repo.root).sort(), ["a", "b"]);
  Deno.symlinkSync("../outside", join(repo.root, "link"));
  await assert.rejects(
    repo.sandbox.apply([...first, { path: "link/new", before: null, after: "" }]),
    /outside the repository/,
  );
  assert.equal(repo.read("a"), "1");
});

Deno.test("an edited file keeps its hard links and its owner", async () => {
  await using repo = await testRepository({ linked: "a long text", owned: "1" });
  const at = (path: string) => join(repo.root, path);
  Deno.linkSync(at("linked"), at("twin"));
  // Only root can give a file away.
  const owner = Deno.uid() === 0 ? 1234 : Deno.uid();
  Deno.chownSync(at("owned"), owner, null);
  await repo.sandbox.apply([
    { path: "linked", before: "a long text", after: "short" },
    { path: "owned", before: "1", after: "2" },
  ]);
  assert.deepEqual([repo.read("twin"), repo.read("owned")], ["short", "2"]);
  assert.equal(Deno.statSync(at("owned")).uid, owner);
  assert.deepEqual(readdirSync(repo.root).sort(), ["linked", "owned", "twin"]);
});

Deno.test("more edits than one Worker takes are still made all or none", async () => {
  const paths = Array.from({ length: FILES_PER_WORKER + 1 }, (_, at) => `f${at}`);
  await using repo = await testRepository(Object.fromEntries(paths.map((path) => [path, "1"])));
  const edits = paths.map((path) => ({ path, before: "1", after: "2" }));
  const contents = () => new Set(readdirSync(repo.root).map((path) => repo.read(path)));
  await assert.rejects(
    repo.sandbox.apply([...edits, { path: "gone", before: "1", after: "2" }]),
    /gone": it changed meanwhile/,
  );
  assert.deepEqual(contents(), new Set(["1"]));
  await repo.sandbox.apply(edits);
  assert.deepEqual(contents(), new Set(["2"]));
});
