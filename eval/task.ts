/**
 * The tasks in `tasks/`, one TOML file each. `eval/README.md` describes the fields.
 * @module
 */

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";
import { z } from "zod";
import { BenchError } from "../bench/process.ts";
import type { Hunk } from "./hunks.ts";
import { REPOSITORIES, type Repository } from "./repositories.ts";

export interface Task {
  readonly id: string;
  readonly repository: Repository;
  /** What is changed, as `file::Qualified.name`. */
  readonly symbol: string;
  /** The word that someone would grep for. */
  readonly word: string;
  readonly prompt: string;
  readonly why: string;
  /** The runner's arguments that choose the visible tests; none means the whole suite. */
  readonly tests: readonly string[];
  readonly minTests: number;
  readonly hiddenTest: string;
  /** The one file that may change, where the task has a boundary. */
  readonly boundary: string | undefined;
  /** The part of the reference solution that changes the symbol itself. */
  readonly definition: readonly Hunk[];
  /** The rest of it: the places that an agent has to find. */
  readonly sites: readonly Hunk[];
  /** A fix that works, but lies outside the boundary. */
  readonly tempting: readonly Hunk[];
}

/** The tasks that each choice names: a group such as `fixtures`, or the start of an id. By default all. */
export function loadTasks(choices: readonly string[] = []): Task[] {
  const tasks = readdirSync(FOLDER).filter((name) => name.endsWith(".toml")).sort()
    .map((name) => parseTask(basename(name, ".toml"), readFileSync(join(FOLDER, name), "utf8")));
  const unknown = choices.find((choice) => !tasks.some((task) => isChosen(task, choice)));
  if (unknown !== undefined) {
    throw new BenchError(`Cannot find task "${unknown}": --list prints their ids`);
  }
  return tasks.filter((task) => !choices.length || choices.some((one) => isChosen(task, one)));
}

export function parseTask(id: string, text: string): Task {
  const fields = validated(id, text);
  const names = fields.symbol.split(/::|\./);
  const word = names.findLast((name) => name !== "__init__" && name !== "constructor")!;
  const hunksOf = (edits: z.infer<typeof EDITS>): Hunk[] =>
    edits.flatMap(({ file, lines, from = word, to = fields.new_name }) => {
      if (to === undefined) throw unreadable(id, `an edit of ${file} needs "to" or "new_name"`);
      return lines.map((line) => ({ file, line, from, to }));
    });
  return {
    id,
    repository: REPOSITORIES[fields.repository],
    symbol: fields.symbol,
    word,
    prompt: fields.prompt,
    why: fields.why,
    tests: fields.tests,
    minTests: fields.min_tests,
    hiddenTest: fields.hidden_test,
    boundary: fields.boundary,
    definition: hunksOf(fields.definition),
    sites: hunksOf(fields.sites),
    tempting: hunksOf(fields.tempting),
  };
}

/** The reference solution, less one forgotten site if that is given. */
export function solutionOf({ definition, sites }: Task, forgotten?: Hunk): Hunk[] {
  return [...definition, ...sites.filter((site) => site !== forgotten)];
}

const FOLDER = join(import.meta.dirname!, "tasks");

const EDITS = z.array(z.strictObject({
  file: z.string(),
  lines: z.array(z.int().min(1)).min(1),
  from: z.string().min(1).optional(),
  to: z.string().optional(),
}));

const FIELDS = z.strictObject({
  repository: z.enum(Object.keys(REPOSITORIES)),
  symbol: z.string().includes("::"),
  prompt: z.string().min(1),
  why: z.string().min(1),
  tests: z.array(z.string()).default([]),
  min_tests: z.int().min(1),
  boundary: z.string().optional(),
  new_name: z.string().min(1).optional(),
  definition: EDITS.min(1),
  sites: EDITS.default([]),
  tempting: EDITS.default([]),
  hidden_test: z.string().min(1),
});

function validated(id: string, text: string): z.infer<typeof FIELDS> {
  try {
    return FIELDS.parse(parse(text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n")));
  } catch (error) {
    throw unreadable(id, error instanceof z.ZodError ? z.prettifyError(error) : String(error));
  }
}

function unreadable(id: string, cause: string): BenchError {
  return new BenchError(`Cannot read task "${id}": ${cause}`);
}

function isChosen({ id, repository }: Task, choice: string): boolean {
  return choice === repository.group || (choice !== "" && id.startsWith(choice));
}
