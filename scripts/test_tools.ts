/**
 * Where `scripts/test_deps.ts` puts the programs that tests run.
 * @module
 */

import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The ignored folder that holds them all. `bench runners` names another, with older releases. */
export const TOOLS = Deno.env.get("RIPPLE_TEST_TOOLS") ??
  fileURLToPath(new URL("../.cache/tools", import.meta.url));

/** A virtual environment with pytest. A scratch repository can link to it as its `.venv`. */
export const VENV = join(TOOLS, "venv");

/** The JavaScript tools. A scratch repository can link to it as its `node_modules`. */
export const NODE_MODULES = join(TOOLS, "node", "node_modules");

/** The newest Node, with the tools that need it. A script there finds it in `.bin`. */
export const NEWEST_MODULES = join(TOOLS, "newest", "node_modules");

/** A virtual environment with uv, and a pytest that can rerun failures. */
export const MANAGERS = join(TOOLS, "managers");

/** The interpreter of `VENV`. */
export const PYTHON = pythonTool("python");

/** The path of a program in `VENV`, such as `ruff` or `mypy`. */
export function pythonTool(name: string, environment = VENV): string {
  return Deno.build.os === "windows"
    ? join(environment, "Scripts", `${name}.exe`)
    : join(environment, "bin", name);
}

/** The path of a program in `NODE_MODULES`, such as `vitest` or `pyright-langserver`. */
export function nodeTool(name: string): string {
  return join(NODE_MODULES, ".bin", name);
}

/** The path of `gopls` or `clangd`, which `.ci/run` installs where there is micromamba. */
export function serverTool(name: string): string {
  return join(TOOLS, "servers", "bin", name);
}
