/**
 * Reads the commands of a script that start a test runner: which words name tests, and which are
 * options.
 * @module
 */

import { posix } from "node:path";
import picomatch from "picomatch";
import { attempt } from "@ripple/analysis/internal/error";
import type { RunnerPattern } from "../runner.ts";
import { commandsIn, programOf, startsCommands, type Word } from "./shell.ts";

/** A command of a script that starts the runner. */
export interface Call {
  readonly words: readonly Word[];
  /** Which word is the runner. */
  readonly at: number;
  /** The words that say which tests to run. */
  readonly files: readonly Word[];
  /** Each option, with its value where that is the next word. */
  readonly options: readonly (readonly Word[])[];
  /** Whether it does run this file, as far as its own words tell. */
  names(path: string): boolean;
  /** Whether it may run this file, given from the package's folder. It errs towards yes. */
  covers(path: string): boolean;
}

/** The commands of a line that start this runner, in order. */
export function callsIn(line: string, pattern: RunnerPattern): Call[] {
  const commands = commandsIn(line);
  const hasMoved = commands.some(([first]) => first.text === "cd");
  return commands.flatMap((words) => {
    const subcommandOf = (word: Word) => pattern.subcommand?.(programOf(word)) ?? [];
    const at = words.findIndex((word) =>
      pattern.programs.includes(programOf(word)) &&
      subcommandOf(word).every((part) => part === "run" || words.some(({ text }) => text === part))
    );
    if (at < 0 || startsCommands(words.slice(0, at))) return [];
    const rest = words.slice(at + 1).filter(({ text }) => !subcommandOf(words[at]).includes(text));
    const { files, options } = sorted(rest, pattern);
    // After an option that ripple does not know, a path may be its value.
    const isDoubtful = files.some((file) => {
      const { text } = words[words.indexOf(file) - 1];
      return /^-[^=]+$/.test(text) && !TAKES_NO_VALUE.test(text);
    });
    const isOpen = hasMoved || isDoubtful || pattern.loadsEveryFile ||
      options.some(([{ text }]) => MOVES_ROOT.test(text));
    const names = (path: string) =>
      files.length === 0 ? !pattern.loadsEveryFile : files.some(({ text }) => mayName(text, path));
    return [{ words, at, files, options, names, covers: (path) => isOpen || names(path) }];
  });
}

const LOOKS_LIKE_TESTS = /[/*]|\.[cm]?[jt]sx?$|^(?:tests?|spec|src|\.)$/;

const TAKES_NO_VALUE =
  /^-(?:[iA-]|-(?:test|run|runInBand|ci|verbose|silent|coverage|globals|forceExit|detectOpenHandles|passWithNoTests|parallel|(?:no|allow)-.*))$/;

const MOVES_ROOT = /^--(?:root|dir|cwd)(?:=|$)/;

function sorted(rest: Word[], { valued, listed }: RunnerPattern) {
  const files: Word[] = [];
  const options: Word[][] = [];
  while (rest.length > 0) {
    const word = rest.shift()!;
    const [option] = word.text.split("=");
    if (/^(?:watch|dev)$/.test(word.text)) options.push([word]);
    else if (!option.startsWith("-")) {
      // A variable may hold options as well as files.
      if (!/^\$[\w{]/.test(word.text)) files.push(word);
    } else if (listed?.test(option)) {
      const next = rest.findIndex(({ text }) => text.startsWith("-"));
      options.push([word, ...rest.splice(0, next < 0 ? rest.length : next)]);
    } else {
      const takesNext = option === word.text && option !== "--" && rest.length > 0 &&
        !rest[0].text.startsWith("-") &&
        (valued.test(option) || !LOOKS_LIKE_TESTS.test(rest[0].text));
      options.push(takesNext ? [word, rest.shift()!] : [word]);
    }
  }
  return { files, options };
}

/**
 * Runners read such a word as a folder, a part of a path, a glob or a regular expression. What a
 * shell computes may be anything, and so may build output, whose names are not the source's.
 */
function mayName(word: string, path: string): boolean {
  const written = posix.normalize(word);
  const isComputed = /\$[({\w]|`|^(?:dist|build|lib|out)(?:\/|$)/.test(written);
  return isComputed || written === "." || written === "./" ||
    path.toLowerCase().includes(written.toLowerCase()) ||
    picomatch.isMatch(path, [written, `${written}/**`], { dot: true }) ||
    (attempt(() => new RegExp(word, "i").test(`/${path}`)) ?? false);
}
