import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { split } from "shlex";
import { runDeno, testRepository } from "../cli/testing.ts";
import { compileArguments } from "./compile.ts";
import { ROOT } from "./project.ts";
import { smokeTest } from "./smoke.ts";

Deno.test("ripple installs from a git URL", async (t) => {
  await using origin = await testRepository();
  for (
    const name of ["analysis", "gate", "mcp", "cli", "scripts", "deno.json", "deno.lock", "LICENSE"]
  ) {
    cpSync(join(ROOT, name), join(origin.root, name), { recursive: true });
  }
  origin.git("init", "-q");
  origin.commit();
  const [clone, prefix] = ["clone", "my tools"].map((name) => join(origin.scratch, name));
  origin.git("clone", "-q", pathToFileURL(origin.root).href, clone);
  await runDeno(["task", "install", prefix], { cwd: clone });
  await Deno.remove(clone, { recursive: true });
  const dist = join(prefix, "lib/ripple");

  await t.step(
    "and works through its link, without the clone",
    () => smokeTest(join(prefix, "bin/ripple")),
  );

  await t.step("and registers itself by name once it is on PATH", async () => {
    await using repo = await testRepository();
    repo.command = [join(dist, "ripple")];
    repo.env.PATH = `${join(prefix, "bin")}:${repo.env.PATH}`;
    await repo.json("setup", "vscode");
    assert.equal(JSON.parse(repo.read(".vscode/mcp.json")).servers.ripple.command, "ripple");
  });

  await t.step(
    "and answers to the entries that the manual gives for adding it by hand",
    async () => {
      const manual = Deno.readTextFileSync(join(ROOT, "docs/hosts.md"));
      await using repo = await testRepository({
        ".cursor/mcp.json": /```json\n([^]*?)```/.exec(manual)![1],
      });
      const [command, ...args] = split(
        /^claude mcp add ripple -- (.*)$/m.exec(manual)![1].replace("$PWD", repo.root),
      );
      repo.write({ ".mcp.json": JSON.stringify({ mcpServers: { ripple: { command, args } } }) });
      repo.command = ["ripple"];
      repo.withOwnHome().env.PATH = `${join(prefix, "bin")}:${repo.env.PATH}`;
      const { connections } = await repo.json("doctor");
      assert.deepEqual(connections.map(({ host, ok }) => [host, ok]), [["claude-code", true], [
        "cursor",
        true,
      ]]);
    },
  );

  await t.step("and a binary would embed every file of it", async () => {
    // Deno itself stands in for the runtime that it would download, so this binary cannot start.
    const env = { DENORT_BIN: Deno.execPath(), NO_COLOR: "1" };
    const listing = await runDeno(compileArguments(dist, join(origin.scratch, "binary")), {
      env,
      cwd: prefix,
    });
    const files = readdirSync(join(dist, "lib"));
    for (
      const name of ["worker.js", "parse_worker.js", "tree-sitter.wasm", "tree-sitter-python.wasm"]
    ) {
      assert.ok(files.includes(name), name);
    }
    assert.deepEqual(files.filter((name) => !listing.includes(name)), []);
  });
});
