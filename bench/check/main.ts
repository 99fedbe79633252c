/**
 * `deno task bench check DIR [--command LINE] [--stop OPTION] [--source FOLDER] [--faults N]
 * [--from N]`: seeds faults in a clean, installed project, one at a time, and compares the verdict
 * of `check --affected --no-types` with that of the project's own test command. Both stop at the
 * first failure. It runs that project's tests, and restores each file. `DIR` may be one package of a
 * repository. The own command's verdicts are cached by commit.
 * @module
 */

import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { cachedJson, fingerprint, PROJECT_ROOT } from "../cache.ts";
import { BenchError, run } from "../process.ts";
import { ripple, withEmptyIndex } from "../ripple.ts";
import type { Fault } from "../selection/model.ts";
import { faultsIn } from "../selection/seed_faults.ts";
import { draw, withFault } from "../selection/truth.ts";
import { table } from "../table.ts";
import { GIVEN_OPTIONS, leavingOut, pythonIn, usualCommand, verdictOf } from "./own_command.ts";

/** Prints a row for each fault. Exits 1 where the two disagree on any. */
export async function main(args: string[]): Promise<number> {
  const { positionals, values } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [count, from] = [Number(values.faults), Number(values.from)];
  if (positionals.length !== 1 || !existsSync(positionals[0]) || !(count >= from && from > 0)) {
    throw new BenchError("Cannot run the benchmark: expected one folder, and a count of faults");
  }
  const folder = Deno.realPathSync(positionals[0]);
  const git = async (...words: string[]) =>
    (await run(["git", ...words], { cwd: folder })).stdout.trim();
  if (await git("status", "--porcelain") !== "") {
    throw new BenchError(`Cannot seed faults in "${folder}": it has uncommitted changes`);
  }
  const root = await git("rev-parse", "--show-toplevel");
  const commit = await git("rev-parse", "HEAD");
  const usual = values.command ? { line: values.command, stop: "" } : usualCommand(folder);
  const own = (line: string, env: Record<string, string>, fault?: Fault) =>
    cachedJson(
      `check/${fingerprint(commit, relative(root, folder), line, GIVEN_OPTIONS, env, fault)}`,
      () => verdictOf(folder, line, env),
    );
  const soundVariables = async () => {
    const sound = await own(usual.line, QUIET);
    console.error(`Without a fault: ${sound.lastLine}`);
    for (const test of sound.failed) console.error(`Left out on both sides: ${test}`);
    return leavingOut(usual.line, sound);
  };
  const isPytest = /\bpytest\b/.test(usual.line);
  const env = { ...QUIET, ...isPytest && await soundVariables() };

  const faults = draw(await candidates(folder, values.source)).slice(from - 1, count);
  const rows = [["fault", "own command", "ripple", "selected", "not run", "agree"]];
  await withEmptyIndex(async (index) => {
    for (const fault of faults) {
      await withFault(folder, fault, async () => {
        const answer = JSON.parse(
          (await ripple(root, CHECK, { env: { ...env, ...index.env } })).stdout,
        );
        const { hasFailed } = await own(`${usual.line} ${values.stop ?? usual.stop}`, env, fault);
        rows.push([
          `${fault.kind} ${fault.file} ${fault.symbol}`,
          hasFailed ? "fails" : "passes",
          answer.passed === null ? "runs nothing" : answer.passed ? "passes" : "fails",
          `${answer.selection.selected} of ${answer.selection.total}`,
          `${(answer.not_run?.length ?? 0) + (answer.omitted_not_run ?? 0)}`,
          hasFailed === (answer.passed === false) ? "yes" : "NO",
        ]);
        console.error(
          [...rows.at(-1)!, answer.summary, ...answer.failures.slice(0, 1)].join(" | "),
        );
      });
    }
  });
  // A suite that passes with some fault needs no run to show that it can pass.
  if (!isPytest && !rows.some((row) => row[1] === "passes")) await soundVariables();
  console.log(table(rows));
  for (const verdict of ["fails", "passes"]) {
    const some = rows.filter((row) => row[1] === verdict);
    const agreed = some.filter((row) => row.at(-1) === "yes").length;
    console.log(`Where the own command ${verdict}, ripple agrees on ${agreed} of ${some.length}.`);
  }
  return rows.some((row) => row.at(-1) === "NO") ? 1 : 0;
}

const OPTIONS = {
  command: { type: "string" },
  stop: { type: "string" },
  source: { type: "string", default: "." },
  faults: { type: "string", default: "10" },
  from: { type: "string", default: "1" },
} as const;

const CHECK = ["check", "--affected", "--no-types", "--fail-fast", "--json", "--timeout", "3600"];

const QUIET = { CI: "1", NO_COLOR: "1" };

const NOT_PRODUCT = /(?:^|[/._-])(?:tests?|spec|migrations|versions|docs)[/._-]/;

async function candidates(folder: string, source: string): Promise<Fault[]> {
  const listed = await run(["git", "ls-files", "-z", "--", source], { cwd: folder });
  const paths = listed.stdout.split("\0").filter((path) => !NOT_PRODUCT.test(path));
  const scripts = paths.filter((path) => /(?<!\.d)\.ts$/.test(path))
    .flatMap((path) => faultsIn(path, Deno.readTextFileSync(join(folder, path))));
  const modules = paths.filter((path) => path.endsWith(".py"));
  if (modules.length === 0) return scripts;
  const seeder = join(PROJECT_ROOT, "bench/selection/seed_faults.py");
  const { stdout } = await run(["env", pythonIn(folder), seeder, ...modules], { cwd: folder });
  return [...scripts, ...JSON.parse(stdout)];
}
