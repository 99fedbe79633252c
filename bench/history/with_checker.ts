/**
 * Asks `ripple check --affected` about a replayed commit, as if the project had installed the checker
 * that gave the truth. None of the repository's code runs: the tests' command is `true`.
 * @module
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { BenchError, type RunOptions } from "../process.ts";
import { ripple } from "../ripple.ts";
import { compilerModules, tyEnvironment } from "./checkers.ts";
import { type Outcome, outcomeOf } from "./score.ts";

/** A type error names the file. A run that found none there may have settled ripple's doubt too. */
export async function outcomeWithChecker(
  root: string,
  forgotten: string,
  options: RunOptions,
): Promise<Outcome> {
  const isPython = forgotten.endsWith(".py");
  const added = isPython ? "ty.toml" : "node_modules";
  if (existsSync(join(root, added)) && !isPython) {
    throw new BenchError(`Cannot set up a checker: the repository tracks "${added}"`);
  }
  await Deno.writeTextFile(join(root, ".git/info/exclude"), `/${added}\n`);
  const flags = isPython ? ["--python", await tyEnvironment()] : [];
  if (isPython) await Deno.writeTextFile(join(root, added), "");
  else {
    await Deno.mkdir(join(root, added, ".bin"), { recursive: true });
    await Deno.symlink(join(await compilerModules(), ".bin/tsc"), join(root, added, ".bin/tsc"));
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
    if (answer.type_errors?.some(({ file }) => file === forgotten)) return "named";
    const { stdout } = await ripple(root, ["edits", "analyze", "--json"], options);
    return outcomeOf(JSON.parse(stdout), forgotten);
  } finally {
    await Deno.remove(join(root, added), { recursive: true });
  }
}
