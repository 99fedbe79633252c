/**
 * Puts one installed ripple through its main jobs, away from the checkout and with an empty module
 * cache. The release runs this on each platform's binary: `deno run -A scripts/smoke.ts PROGRAM`.
 * @module
 */

import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { testRepository } from "../cli/testing.ts";
import { VENV } from "./test_tools.ts";

const PROJECT = {
  "tax.py": "def rate():\n    return 2\n",
  "test_tax.py": "from tax import rate\ndef test_rate():\n    assert rate() == 2\n",
  "a.ts": "export function ship(): void {}\n",
  "b.tsx": 'import { ship } from "./a";\nexport const B = () => <p>{ship()}</p>;\n',
  "c.js": 'import { ship } from "./a";\nship();\n',
  // Deno must not take the repository's config for ripple's own.
  "deno.json": "{ not JSON",
  "package.json": '{ "type": "commonjs", "dependencies": { "no-such-package": "1" } }',
};

/** Throws where the program fails at one of them. */
export async function smokeTest(program: string, env: Record<string, string> = {}): Promise<void> {
  await using repo = await testRepository(PROJECT, { git: true });
  repo.command = [program];
  const bare = { DENO_DIR: join(repo.scratch, "deno"), LD_LIBRARY_PATH: repo.scratch };
  Object.assign(repo.env, bare, env);
  Deno.symlinkSync(VENV, join(repo.root, ".venv"), { type: "junction" });

  const { tests } = await repo.json("impact", "rate");
  assert.deepEqual(tests, ["test_tax.py::test_rate"]);
  const check = await repo.json("check", ...tests);
  assert.equal(check.passed, true, JSON.stringify(check));
  assert.match((await repo.cli("graph", "rate", "--format", "html")).stdout, /test_rate/);

  const client = await repo.mcp();
  const result = await client.callTool({ name: "callers", arguments: { symbol: "ship" } });
  const { callers } = result.structuredContent as { callers: { file: string }[] };
  assert.deepEqual(callers.map(({ file }) => file), ["b.tsx", "c.js"]);

  const plan = { task: "Add a year", targetFile: "tax.py", saveIntent: true };
  await client.callTool({ name: "ripple_plan_context", arguments: plan });
  repo.write({ "tax.py": "def rate(year):\n    return 2\n" });
  const { breaks, gate } = await repo.json("report");
  assert.deepEqual(breaks.map(({ file }: { file: string }) => file), ["test_tax.py"]);
  assert.equal(gate.task, plan.task);
  assert.notEqual(gate.decision, "continue");
}

if (import.meta.main) await smokeTest(resolve(Deno.args[0]));
