/**
 * How tests are started: the `[check]` section of the settings, and the flags that override it.
 * Nothing here comes from a tool's arguments.
 * @module
 */

import { posix } from "node:path";
import { split } from "shlex";
import { z } from "zod";
import { RippleError } from "@ripple/analysis/internal/error";
import type { RunnerName as ScriptRunnerName } from "@ripple/analysis/internal";
import type { Config } from "../../workspace/config.ts";

/** `script` is a package's `test` script, where it starts a runner that ripple does not know. */
export type RunnerName = typeof PYTHON_RUNNERS[number] | ScriptRunnerName | "script";

const PYTHON_RUNNERS = ["pytest", "django", "unittest"] as const;

/** Whether the project's Python starts the runner, and not a package's script. */
export function needsInterpreter(runner: RunnerName): boolean {
  return PYTHON_RUNNERS.some((name) => name === runner);
}

/** What a user may say of one project. */
export interface ProjectSettings {
  /** Where its tests are run from, relative to the repository. */
  readonly folder: string;
  /** Which runner `command` starts, where its words do not show it. */
  readonly runner?: RunnerName;
  readonly command?: readonly string[];
  /** A program on PATH, or a path from `folder`. */
  readonly python?: string;
  readonly env: Readonly<Record<string, string>>;
  /** The scripts beside `test` that the affected tests may be run by. */
  readonly scripts?: readonly string[];
  /** Django's `--keepdb` and `--parallel`. */
  readonly keepdb?: boolean;
  readonly parallel?: number | "auto";
}

export interface CheckSettings {
  /** What holds wherever no project says otherwise. Its folder is the root. */
  readonly defaults: ProjectSettings;
  readonly projects: readonly ProjectSettings[];
  /** Globs of test files that belong to no suite, such as those of sample repositories. */
  readonly exclude: readonly string[];
  /** For the whole check, however many runners it starts. */
  readonly timeoutSeconds: number;
}

/** What was typed on ripple's own command line. */
export interface CheckFlags {
  readonly testCommand?: string;
  readonly python?: string;
  readonly timeout?: number;
}

const DEFAULT_TIMEOUT_SECONDS = 600;

/** The longest delay that a timer takes; beyond it, a timer fires at once. */
const MAX_TIMEOUT_SECONDS = 2_147_483;

/** The settings of a repository, under these flags. */
export function checkSettings(config: Config, flags: CheckFlags = {}): CheckSettings {
  const { projects, exclude, timeout, ...defaults } = config.section("check", SECTION);
  if (flags.timeout === 0) {
    throw new RippleError("usage", `Cannot use the timeout "0": expected a number of seconds`);
  }
  const python = flags.python ? { python: flags.python } : {};
  const command = flags.testCommand === undefined
    ? {}
    : { command: parseCommand(flags.testCommand), runner: undefined };
  return {
    defaults: { ...defaults, folder: "", ...python, ...command },
    projects: flags.testCommand === undefined ? projects.map((one) => ({ ...one, ...python })) : [],
    exclude,
    timeoutSeconds: Math.min(flags.timeout ?? timeout, MAX_TIMEOUT_SECONDS),
  };
}

/** Splits a command into words as a shell would, and refuses what only a shell could do. */
export function parseCommand(text: string): string[] {
  const refuse = (cause: string) => new RippleError("usage", `Cannot run "${text}": ${cause}`);
  let words: string[];
  try {
    words = split(text);
  } catch {
    throw refuse("a quote is not closed");
  }
  if (words.length === 0) throw refuse("the command is empty");
  const operator = words.find((word) => /^(&&|\|\|?|;|[12]?>>?|<|2>&1)$/.test(word));
  if (operator) throw refuse(`no shell is there to read "${operator}"; put the line in a script`);
  return words;
}

const PROJECT_FIELDS = {
  runner: z.enum([...PYTHON_RUNNERS, "vitest", "jest", "mocha", "node", "deno", "bun"]).optional(),
  command: z.union([z.string(), z.array(z.string()).min(1)], "expected a string or a list of words")
    .transform((command) => typeof command === "string" ? parseCommand(command) : command)
    .optional(),
  python: z.string().min(1).optional(),
  env: z.record(z.string(), z.string()).default({}),
  scripts: z.array(z.string().min(1)).optional(),
  keepdb: z.boolean().optional(),
  parallel: z.union([z.int().positive(), z.literal("auto")], 'expected a count or "auto"')
    .optional(),
};

const FOLDER = z.string()
  .transform((folder) => posix.normalize(`${folder.replaceAll("\\", "/") || "."}/`))
  .refine((folder) => !/^(\/|\.\.\/|\w:)/.test(folder), "expected a folder inside the repository")
  .transform((folder) => folder === "./" ? "" : folder.slice(0, -1));

const SECTION = z.strictObject({
  ...PROJECT_FIELDS,
  timeout: z.number().positive().default(DEFAULT_TIMEOUT_SECONDS),
  exclude: z.array(z.string().min(1)).default([]),
  projects: z.array(z.strictObject({ ...PROJECT_FIELDS, folder: FOLDER })).default([]),
});
