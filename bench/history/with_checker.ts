/**
 * Asks `ripple check --affected` about a replayed commit, as if the project had installed the checker
 * that gave the truth. None of the repository's code runs: the tests' command is `true`.
 * @module
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { installTestDependencies } from "../../scripts/test_deps.ts";
import { NODE_MODULES } from "../../scripts/test_tools.ts";
import { BenchError, type RunOptions } from "../process.ts";
import { ripple } from "../ripple.ts";
import { tyEnvironment } from "./checkers.ts";

/** The files in which the checker found an error that the change added. */
export async function filesWithTypeErrors(
  root: string,
  forgotten: string,
  options: RunOptions,
): Promise<string[]> {
  const isPython = forgotten.endsWith(".py");
  const added = isPython ? "ty.toml" : "node_modules";
  if (existsSync(join(root, added)) && !isPython) {
    throw new BenchError(`Cannot set up a checker: the repository tracks "${added}"`);
  }
  await Deno.writeTextFile(join(root, ".git/info/exclude"), `/${added}\n`);
  const flags = isPython ? ["--python", await tyEnvironment()] : [];
  if (isPython) await Deno.writeTextFile(join(root, added), "");
  else {
    installTestDependencies();
    await Deno.mkdir(join(root, added, ".bin"), { recursive: true });
    await Deno.symlink(join(NODE_MODULES, ".bin/tsc"), join(root, added, ".bin/tsc"));
  }
  try {
    const args = [
      "check",
      "--affected",
      "--no-trace",
      "--test-command",
      "true",
      "--json",
      ...flags,
    ];
    const answer: { type_errors?: { file: string }[] } = JSON.parse(
      (await ripple(root, args, options)).stdout,
    );
    return [...new Set(answer.type_errors?.map(({ file }) => file))];
  } finally {
    await Deno.remove(join(root, added), { recursive: true });
  }
}
