/**
 * `deno task bench history DIR [--commits N] [--files N] [--whole N] [--misses] [--checker]
 * [--answers FOLDER]`: replays the newest commits of a git repository with one file forgotten, and
 * counts how often `edits analyze` names that file. A type checker says which files needed their
 * edit. Whole commits must give no break. `--files` skips the commits that changed fewer source files.
 * `--checker` also asks `check --affected` about each file that was not named.
 * `--answers` keeps ripple's answers in a folder, and asks only for those that it lacks.
 * @module
 */

import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { cachedJson, fingerprint } from "../cache.ts";
import { BenchError } from "../process.ts";
import { ripple, withEmptyIndex } from "../ripple.ts";
import { table } from "../table.ts";
import { CHECKERS, isLostName } from "./checkers.ts";
import { type Commit, History } from "./history.ts";
import { outcomeWithChecker } from "./with_checker.ts";
import { type Answer, doubtedFiles, type Outcome, outcomeOf, OUTCOMES } from "./score.ts";

/** So that one sweeping rename does not make up the sample. */
const FILES_PER_COMMIT = 2;
const MOST_DOUBTED_FILES = 5;

/** Returns 1 where a whole commit gives a break. */
export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      commits: { type: "string", default: "100" },
      files: { type: "string", default: "2" },
      whole: { type: "string", default: "30" },
      misses: { type: "boolean" },
      checker: { type: "boolean" },
      answers: { type: "string" },
    },
  });
  const [count, files, whole] = [values.commits, values.files, values.whole].map(Number);
  if (
    positionals.length !== 1 || ![count, files, whole].every((n) => Number.isInteger(n) && n >= 0)
  ) {
    throw new BenchError(
      "Cannot run the benchmark: expected history DIR [--commits N] [--files N] [--whole N] " +
        "[--misses] [--checker] [--answers FOLDER]",
    );
  }
  const repository = resolve(positionals[0]);
  const root = await Deno.realPath(await Deno.makeTempDir({ prefix: "ripple-history-" }));
  try {
    const history = await History.of(repository, root);
    const commits = await history.commits(count, files);
    if (commits.length === 0) {
      throw new BenchError(
        `Cannot measure "${repository}": no commit changed several source files`,
      );
    }
    const tally = await withEmptyIndex((options) => {
      const analyze: Analyze = (commit, forgotten) =>
        kept(values.answers, `${commit.id.slice(0, 10)}-${forgotten ?? "whole"}`, async () => {
          await history.replay(commit, forgotten);
          return JSON.parse((await ripple(root, ["edits", "analyze", "--json"], options)).stdout);
        });
      const check: Check = (commit, file) =>
        kept(values.answers, `${commit.id.slice(0, 10)}-${file}-checked`, async () => {
          await history.replay(commit, file);
          return await outcomeWithChecker(root, file, options);
        });
      const asks = { analyze, check: values.checker ? check : undefined };
      return replayAll(history, commits, whole, asks, values.misses ? console.log : () => {});
    });
    console.log(table([
      [
        "repository",
        "forgotten",
        "lost a name",
        ...OUTCOMES,
        "whole",
        "with a break",
        "over 5 files doubted",
        ...values.checker ? ["named with the checker", "silent with it"] : [],
      ],
      [
        basename(repository),
        tally.outcomes.length,
        tally.lostNames,
        ...OUTCOMES.map((outcome) => tally.outcomes.filter((one) => one === outcome).length),
        Math.min(whole, commits.length),
        tally.withBreak,
        tally.withManyDoubts,
        ...values.checker
          ? ["named", "silent"].map((outcome) =>
            tally.checked.filter((one) => one === outcome).length
          )
          : [],
      ],
    ]));
    return tally.withBreak > 0 ? 1 : 0;
  } finally {
    await Deno.remove(root, { recursive: true });
  }
}

type Check = (commit: Commit, forgotten: string) => Promise<Outcome>;
type Analyze = (commit: Commit, forgotten?: string) => Promise<Answer>;

async function kept<Value>(
  folder: string | undefined,
  name: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  if (folder === undefined) return await compute();
  const path = join(folder, `${name.replaceAll("/", "+")}.json`);
  if (existsSync(path)) return JSON.parse(await Deno.readTextFile(path));
  const value = await compute();
  await Deno.mkdir(folder, { recursive: true });
  await Deno.writeTextFile(path, JSON.stringify(value));
  return value;
}

interface Tally {
  readonly outcomes: Outcome[];
  /** The same, where an error of the checker names a file too. */
  readonly checked: Outcome[];
  /** The forgotten files that import a name or a module which is gone. */
  lostNames: number;
  withBreak: number;
  withManyDoubts: number;
}

async function replayAll(
  history: History,
  commits: readonly Commit[],
  whole: number,
  { analyze, check }: { analyze: Analyze; check?: Check },
  note: (line: string) => void,
): Promise<Tally> {
  const tally: Tally = { outcomes: [], checked: [], lostNames: 0, withBreak: 0, withManyDoubts: 0 };
  const checkers = fingerprint(CHECKERS.map(({ name }) => name));
  for (const [position, commit] of commits.entries()) {
    const id = commit.id.slice(0, 10);
    const forgettable = await cachedJson(
      `history/${commit.id}-${checkers}`,
      () => history.forgettable(commit),
    );
    const drawn = forgettable.toSorted((a, b) =>
      fingerprint(id, a.file).localeCompare(fingerprint(id, b.file))
    );
    for (const { file, errors } of drawn.slice(0, FILES_PER_COMMIT)) {
      const outcome = outcomeOf(await analyze(commit, file), file);
      tally.outcomes.push(outcome);
      const checked = check && outcome !== "named" ? await check(commit, file) : outcome;
      tally.checked.push(checked);
      tally.lostNames += Number(errors.some(isLostName));
      if (outcome === "named") continue;
      const [{ line, message }] = errors;
      const verdict = check ? `${outcome}, then ${checked}` : outcome;
      note(`${verdict} ${id} ${file}:${line} ${message.slice(0, 200)}`);
    }
    if (position >= whole) continue;
    const answer = await analyze(commit);
    const [first] = answer.breaks;
    if (first) {
      tally.withBreak++;
      note(`break ${id} ${first.file}:${first.line} ${first.message}`);
    }
    const { size } = doubtedFiles(answer);
    if (size > MOST_DOUBTED_FILES) {
      tally.withManyDoubts++;
      note(`doubts ${id} ${size} files`);
    }
  }
  return tally;
}
