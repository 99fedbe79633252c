/**
 * Every check that runs no code: format, lint and types, of TypeScript and of the Python helpers,
 * and whether the packages could be published. Tests are not type-checked.
 * @module
 */

import { deno, PACKAGES, ROOT, run, sourceFiles } from "./project.ts";
import { installTestDependencies } from "./test_deps.ts";
import { pythonTool } from "./test_tools.ts";

installTestDependencies();
const python = sourceFiles(["."], ".py");
const cache = { RUFF_NO_CACHE: "true", MYPY_CACHE_DIR: `${ROOT}/.cache/mypy` };
const entries = PACKAGES.map((name) => `${name}/mod.ts`);

const STEPS: Record<string, () => Promise<void>> = {
  "format": () => deno("fmt", "--check", "--quiet"),
  "lint": () => deno("lint", "--quiet"),
  "types": () => deno("check", "--quiet", ...sourceFiles(["."])),
  "API docs": () => deno("doc", "--quiet", "--lint", ...entries),
  "packages": () => deno("task", "--quiet", "publish", "--quiet", "--dry-run"),
  "Python format": () => run(pythonTool("ruff"), ["format", "--check", "-q", ...python], cache),
  "Python lint": () => run(pythonTool("ruff"), ["check", "-q", ...python], cache),
  "Python types": () => run(pythonTool("mypy"), python, cache),
};

for (const [name, step] of Object.entries(STEPS)) {
  const passed = await step().then(() => true, () => false);
  console.log(`${name}: ${passed ? "ok" : "FAILED"}`);
  if (!passed) Deno.exitCode = 1;
}
