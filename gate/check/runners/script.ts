/**
 * Rebuilds a JavaScript runner's command from the package script that starts it. Loaders, config
 * files and permissions are often named only there. The script itself is never run: it may do much
 * else, and needs a shell.
 * @module
 */

import { join } from "node:path";
import { split } from "shlex";
import { exists, foldersUpFrom } from "../projects.ts";
import type { Job, Launch } from "./runner.ts";

/** How to find one runner in a script. */
export interface Invocation {
  /** The programs that start it; the first is the default. */
  readonly programs: readonly string[];
  /** The words that must follow the program. */
  readonly subcommand?: (program: string) => readonly string[];
  /** Options that take the next word, even where it looks like a path. */
  readonly valued: RegExp;
  /** Options that would watch, open a window, or replace the report. */
  readonly unwanted: RegExp;
}

/** A command without ripple's own options, and the files that it names for the whole suite. */
export interface BaseCommand extends Launch {
  readonly suite: readonly string[];
}

/** The user's own command, else the installed runner with its script's options. Never `npx`. */
export function baseCommand(job: Job, invocation: Invocation, script = job.project.script) {
  const { command } = job.project;
  if (command) return { command, env: {}, suite: [] } satisfies BaseCommand;
  const { program, env, words } = findInvocation(script ?? "", invocation);
  const subcommand = invocation.subcommand?.(program) ?? [];
  const { options, suite } = sortWords(words, invocation, subcommand);
  return { command: [installed(job, program), ...subcommand, ...options], env, suite };
}

function findInvocation(script: string, { programs, subcommand }: Invocation) {
  for (const step of script.split(/&&|\|\||;/)) {
    const words = wordsOf(step);
    const names = words.map((word) => word.replace(/^.*\/|\.[cm]?js$/g, ""));
    const at = names.findIndex((name) =>
      programs.includes(name) &&
      (subcommand?.(name) ?? []).every((word) => word === "run" || words.includes(word))
    );
    if (at < 0) continue;
    const before = words.slice(0, at);
    const env: Record<string, string> = Object.fromEntries(
      before.flatMap((word) => /^\w+=[^$]*$/.test(word) ? [word.split(/=(.*)/s, 2)] : []),
    );
    // As in `node --experimental-vm-modules node_modules/jest/bin/jest.js`.
    const nodeOptions = before.includes("node") ? before.slice(before.indexOf("node") + 1) : [];
    if (nodeOptions.length > 0) {
      env.NODE_OPTIONS = [env.NODE_OPTIONS ?? "", ...nodeOptions].join(" ").trim();
    }
    return { program: names[at], env, words: words.slice(at + 1) };
  }
  return { program: programs[0], env: {}, words: [] };
}

function wordsOf(step: string): string[] {
  try {
    const words = split(step);
    const redirect = words.findIndex((word) => /^(\||\d?>)/.test(word));
    return redirect < 0 ? words : words.slice(0, redirect);
  } catch {
    return []; // An operator inside quotes cut it in two; the runner's defaults must do.
  }
}

function sortWords(words: string[], invocation: Invocation, subcommand: readonly string[]) {
  const options: string[] = [];
  const suite: string[] = [];
  const rest = words.filter((word) => ![...subcommand, "--", "watch"].includes(word));
  while (rest.length > 0) {
    const word = rest.shift()!;
    if (!word.startsWith("-")) {
      suite.push(word);
      continue;
    }
    const name = word.split("=")[0];
    const takesNext = name === word && rest.length > 0 && !rest[0].startsWith("-") &&
      (invocation.valued.test(name) || !/[/*]|\.[cm]?[jt]sx?$|^(tests?|spec|src)$/.test(rest[0]));
    const option = takesNext ? [word, rest.shift()!] : [word];
    if (!invocation.unwanted.test(name)) options.push(...option);
  }
  return { options, suite };
}

/** The nearest `node_modules` that has the program; else it is left to PATH. */
function installed({ root, project }: Job, program: string): string {
  const name = Deno.build.os === "windows" ? `${program}.cmd` : program;
  return foldersUpFrom(project.folder)
    .map((folder) => join(root, folder, "node_modules", ".bin", name))
    .find(exists) ?? program;
}
