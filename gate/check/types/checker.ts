/**
 * What ripple needs to know of a type checker: where a project sets it up, how to start it, and how
 * to read what it prints.
 * @module
 */

import type { Interpreter } from "../projects/python.ts";

/** One type checker. */
export interface Checker {
  readonly name: string;
  /** The files that it may read, its own settings among them. */
  readonly reads: RegExp;
  /** Whether it is installed in a Python environment, and reads that one's packages. */
  readonly needsPython?: boolean;
  /** How it is set up for a file. Starts nothing. */
  projectFor(path: string, root: string): TypeProject | undefined;
  /** Its arguments. `cache` is a folder that lasts from one run to the next. */
  arguments(project: TypeProject, cache: string): string[];
  /** Undefined where the output is not that of a run which checked the code. */
  read(output: string, exitCode: number): Diagnostic[] | undefined;
  /** The files that it checked, where it lists them: absolute, or from its folder. */
  filesIn?(output: string): string[];
  /** Tells the files in which its settings have it report nothing. */
  ignored?(root: string, config: string): (path: string) => boolean;
}

/** One checker, started in one folder with one file of settings. */
export interface TypeProject {
  readonly checker: Checker;
  /** From the repository's root. */
  readonly folder: string;
  /** Its settings, from the repository's root. */
  readonly config: string;
  /** The installed program. Undefined where the project sets the checker up but does not hold it. */
  readonly program: string | undefined;
  /** Whether it writes the output of the projects that it refers to, so that it must run in a copy. */
  readonly emits?: boolean;
  /** How to start the Python whose environment holds the project's packages. */
  readonly python?: Interpreter;
  /** Once that has been asked: its executable, and the repository's folders that it imports from. */
  readonly interpreter?: string;
  readonly editable?: readonly string[];
  /** What the checker is told to check, from `folder`, where its settings do not say. */
  readonly targets?: readonly string[];
}

/** One error, as a checker printed it. */
export interface Diagnostic {
  /** Absolute, or from the folder in which the checker ran. */
  readonly file: string;
  readonly line: number;
  readonly code: string;
  readonly message: string;
}

/** The errors in the lines that match. The pattern names its groups like the fields. */
export function diagnosticsIn(output: string, pattern: RegExp): Diagnostic[] {
  return [...output.matchAll(pattern)].map(({ groups }) => ({
    file: groups!.file,
    line: Number(groups!.line ?? 1),
    code: groups!.code ?? "",
    message: groups!.message.trim(),
  }));
}
