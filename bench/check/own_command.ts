/**
 * A project's own test command, which is the truth that `check` is held against. Nothing here uses
 * ripple.
 * @module
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { BenchError, run } from "../process.ts";

/** What the caller tells pytest on both sides, as to leave out a test that crashes Python. */
export const GIVEN_OPTIONS = Deno.env.get("PYTEST_ADDOPTS") ?? "";

/** What is typed in the project's folder. */
export interface OwnCommand {
  readonly line: string;
  /** The option that stops it at the first failure. Only its verdict is compared. */
  readonly stop: string;
}

/** How one run ended. */
export interface Verdict {
  readonly hasFailed: boolean;
  /** The tests that pytest names as failed. */
  readonly failed: readonly string[];
  readonly lastLine: string;
}

/** The command that a project of this kind is usually tested with. */
export function usualCommand(folder: string): OwnCommand {
  const has = (name: string) => existsSync(join(folder, name));
  const python = pythonIn(folder);
  if (has("manage.py")) return { line: `${python} manage.py test --noinput`, stop: "--failfast" };
  if (has("pyproject.toml")) return { line: `${python} -m pytest`, stop: "-x" };
  return { line: "npm test", stop: "" };
}

/** The interpreter for a command that starts in this folder. */
export function pythonIn(folder: string): string {
  return existsSync(join(folder, ".venv")) ? ".venv/bin/python" : "python3";
}

/** A shell adds a signal's number to this. */
const SIGNALLED = 128;

/** Runs a line in the project's folder. */
export async function verdictOf(
  folder: string,
  line: string,
  env: Readonly<Record<string, string>>,
): Promise<Verdict> {
  const accept = Array.from({ length: 256 }, (_, code) => code);
  const { code, stdout, stderr } = await run(["sh", "-c", line], { cwd: folder, env, accept });
  const failed = [...stdout.matchAll(/^(?:FAILED|ERROR) (\S+\.py::[\w:]+)/gm)].map(([, id]) => id);
  // A crash is no verdict, and must not be cached as one.
  if (code > SIGNALLED) {
    const test = stderr.split("\n").findLast((one) => /File ".*\btest_\w+\.py"/.test(one)) ?? "";
    throw new BenchError(`Cannot use "${line}": signal ${code - SIGNALLED} ended it\n${test}`);
  }
  const lastLine = (stderr + stdout).trim().split("\n").at(-1)!;
  return { hasFailed: code !== 0, failed: [...new Set(failed)], lastLine };
}

/**
 * The variables under which the suite passes without a fault. pytest's tests that fail anyway, as
 * for want of a network, are deselected. Both sides are given the same variables.
 */
export function leavingOut(line: string, sound: Verdict): Record<string, string> {
  if (!sound.hasFailed) return {};
  if (sound.failed.length === 0) {
    throw new BenchError(`Cannot use "${line}": it fails without a fault\n${sound.lastLine}`);
  }
  const options = sound.failed.map((id) => `--deselect=${id}`);
  return { PYTEST_ADDOPTS: [GIVEN_OPTIONS, ...options].join(" ").trim() };
}
