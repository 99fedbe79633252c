/**
 * `deno task bench runners`: runs the tests of `check` against the release before the newest of each
 * runner, and against poetry and pdm. The suite itself has the newest ones.
 * @module
 */

import { join } from "node:path";
import {
  installNodeTools,
  installPythonTools,
  MANAGER_PINS,
  NEWEST_PINS,
} from "../../scripts/test_deps.ts";
import { cachePath, PROJECT_ROOT } from "../cache.ts";

const PYTHON = ["django==4.2.30", "pytest==8.4.2", "pytest-cov==7.1.0", "pytest-xdist==3.9.0"];
const NODE = { jest: "29.7.0", mocha: "11.7.5", vitest: "4.1.12" };
const MANAGERS = [...MANAGER_PINS, "pdm==2.29.4", "poetry==2.5.3"];

const TESTS = [
  "gate/check/python_managers_test.ts",
  "gate/check/routing_test.ts",
  ...["javascript", "pytest", "unittest"].map((name) => `gate/check/runners/${name}_test.ts`),
];

/** Exits as the tests do. Any arguments go to `deno test`. */
export async function main(args: string[]): Promise<number> {
  const tools = cachePath("runners");
  // Before pytest 9, subtests came from a plugin.
  installPythonTools(join(tools, "venv"), [...PYTHON, "pytest-subtests==0.15.0"]);
  installPythonTools(join(tools, "managers"), MANAGERS);
  installNodeTools(join(tools, "node"), NODE);
  installNodeTools(join(tools, "newest"), { node: "24.16.0", vitest: NEWEST_PINS.vitest });
  const { code } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-A", "--no-check", ...TESTS, ...args],
    cwd: PROJECT_ROOT,
    env: { RIPPLE_TEST_TOOLS: tools },
  }).spawn().status;
  return code;
}
