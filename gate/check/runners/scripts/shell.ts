/**
 * Finds the commands and words of a shell line, with their places, so that one command can be
 * changed and the rest left to the shell exactly as it was written. Expands nothing.
 * @module
 */

/** One word of a line. */
export interface Word {
  /** Without its quotes. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** Text that takes the place of a part of a line. */
export interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Each command's words, without redirections. */
export function commandsIn(line: string): Word[][] {
  const commands: Word[][] = [[]];
  for (const { 0: token, index: start, groups } of line.matchAll(TOKEN)) {
    if (groups!.operator) commands.push([]);
    if (!groups!.word) continue;
    const text = token.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs, "$1$2$3");
    commands.at(-1)!.push({ text, start, end: start + token.length });
  }
  return commands.filter((words) => words.length > 0);
}

/** The line with these replacements, none of which overlap. */
export function replaced(line: string, replacements: readonly Replacement[]): string {
  return replacements.toSorted((a, b) => b.start - a.start)
    .reduce((rest, { start, end, text }) => rest.slice(0, start) + text + rest.slice(end), line);
}

/** The program that a word names: `jest` for `node_modules/jest/bin/jest.js`. */
export function programOf({ text }: Word): string {
  return /^\w+=/.test(text) ? "" : text.replace(/^.*\/|\.[cm]?js$/g, "");
}

/** Whether a command takes its words for commands or scripts, so that none may be added to it. */
export function startsCommands(words: readonly Word[]): boolean {
  return words.some((word) => STARTS_COMMANDS.test(programOf(word)));
}

const STARTS_COMMANDS =
  /^(?:cross-env-shell|--use-shell|eval|ssh|concurrently|wait-on-exec|start-server-and-test|server-test|start-test|run-[sp]|npm-run-all)$/;

const WORD = String.raw`(?:'[^']*'|"(?:\\.|[^"\\])*"|\$\((?:[^()]|\([^()]*\))*\)|` +
  "`[^`]*`" + String.raw`|\\.|[^\s&|;()<>])+`;

const TOKEN = new RegExp(
  String.raw`#.*|\d?[<>]+&?\s*${WORD}|(?<operator>[&|;()\n])|(?<word>${WORD})`,
  "g",
);
