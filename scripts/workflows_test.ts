import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { testRepository } from "../cli/testing.ts";
import { ROOT } from "./project.ts";

const ACTIONLINT = join(ROOT, ".cache/tools/actionlint/bin/actionlint");
const ignore = !existsSync(ACTIONLINT);
const title = "ripple's workflows, and the one that init writes, pass actionlint";

Deno.test(ignore ? `${title} (skipped: .ci/run installs it)` : title, { ignore }, async () => {
  await using repo = await testRepository({ "tax.py": "def rate(): ...\n" }, { git: true });
  await repo.json("init");
  for (const root of [ROOT, repo.root]) {
    const folder = join(root, ".github/workflows");
    const files = readdirSync(folder).map((name) => join(folder, name));
    assert.ok(files.length > 0);
    const options = { args: ["-shellcheck=", "-pyflakes=", ...files], cwd: root };
    const { code, stdout } = await new Deno.Command(ACTIONLINT, options).output();
    assert.deepEqual([code, new TextDecoder().decode(stdout)], [0, ""]);
  }
});
