/**
 * What ripple needs to know of a test runner: how to start it, and how to read its report.
 * @module
 */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { relativePath } from "../../workspace/paths.ts";
import type { Project } from "../projects/projects.ts";
import type { Target } from "../projects/targets.ts";

export interface Runner {
  /** How a package's script starts it. */
  readonly pattern?: RunnerPattern;
  /**
   * Writes what the run needs into the job's scratch folder, and gives the ways to start it. Each
   * is tried only where the one before it is not installed.
   */
  prepare(job: Job): readonly Launch[];
  /** Undefined where the runner left no report. */
  read(job: Job): Report | undefined;
}

/** How to find one runner in a script. */
export interface RunnerPattern {
  /** The programs that start it; the first is the default. */
  readonly programs: readonly string[];
  /** The words that follow the program. A script may leave out `run`. */
  readonly subcommand?: (program: string) => readonly string[];
  /** Options that take the next word, even where it looks like a path. */
  readonly valued: RegExp;
  /** Options that take every word up to the next option. */
  readonly listed?: RegExp;
  /** Options that would watch, open a window, change snapshots or replace the report. */
  readonly unwanted: RegExp;
  /** Whether it reads no option after a file. */
  readonly optionsFirst?: boolean;
  /** Whether the files that the project names must all be loaded, since any may set up the rest. */
  readonly loadsEveryFile?: boolean;
}

/** One start of a runner. */
export interface Job {
  /** The repository's absolute root. */
  readonly root: string;
  readonly project: Project;
  /** None means the project's whole suite. */
  readonly targets: readonly Target[];
  /** Folders that another job runs. */
  readonly skip: readonly string[];
  /** An empty folder of its own. */
  readonly scratch: string;
  /** Whether ripple chose the targets: a name that matches nothing then stands for its file. */
  readonly selected: boolean;
  readonly failFast: boolean;
  readonly trace: boolean;
  /** Set on a second try, where the command could not load ripple's reporter. */
  readonly bare: boolean;
  /** Whether it runs tests again that an earlier job did not reach. */
  readonly isRepeat?: boolean;
}

export interface Launch {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Where it starts, if not in the project's folder. */
  readonly folder?: string;
  /** What to show in its place: other words, or a script's line in which `"$@"` stands for some. */
  readonly shown?: readonly string[] | { readonly line: string; readonly words: readonly string[] };
  /** Matches the output that says that this way is not open, so that the next is tried. */
  readonly unavailable?: RegExp;
  /** A question that must succeed first, where the command itself would make an environment. */
  readonly probe?: readonly string[];
  /** Whether it is a wrapper, which may run the tests where no reporter reaches. */
  readonly mayNotReport?: boolean;
  readonly notes?: readonly string[];
}

export interface Report {
  readonly outcomes: readonly Outcome[];
  /** False where the runner died, or was ended, before it had done. */
  readonly finished: boolean;
  /** The targets that named no test. */
  readonly unmatched: readonly Target[];
  /** The tests that had begun and not ended. */
  readonly running?: readonly string[];
  readonly copies?: readonly Copy[];
  readonly notes?: readonly string[];
}

/** A file of the work tree, in whose place the tests loaded another with other content. */
export interface Copy {
  readonly path: string;
  /** Absolute. */
  readonly loaded: string;
}

/** How one test ended. An `error` is a fault around tests: a file that does not load, a fixture. */
export interface Outcome {
  /** Its test id, from the repository's root. */
  readonly id: string;
  readonly status: "passed" | "failed" | "error" | "skipped";
  readonly message?: string;
}

/** A path from the project's folder, in a form that cannot be taken for an option. */
export function pathArgument({ root, project }: Job, path: string): string {
  const relative = relativePath(join(root, project.folder), join(root, path)) || ".";
  return /^[-@]/.test(relative) ? `./${relative}` : relative;
}

/** A file's text, or undefined where it was never written. */
export function readIfWritten(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if ((error as { code?: string }).code === "ENOENT") return undefined;
    throw error;
  }
}

/** The records of a file of JSON lines. A line that a dying process cut short is dropped. */
export function readRecords<Entry>(path: string): Entry[] | undefined {
  return readIfWritten(path)?.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}
