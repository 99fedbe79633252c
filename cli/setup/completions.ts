/**
 * Completion scripts for shells, written from the commands' own declarations.
 * @module
 */

import type { Command, Option } from "../command.ts";

/** A word that may come next, and what it means. */
type Candidate = readonly [word: string, description: string];

/** The script for each shell. */
export const COMPLETIONS = { bash, zsh, fish };

/** What may follow each run of words: `""`, `edits`, `graph`, and `graph --format` for its values. */
function candidatesAfter(commands: readonly Command[], common: readonly Option[]) {
  const table = new Map<string, Candidate[]>();
  const add = (after: string, word: string, description = "") => {
    const known = table.get(after) ?? [];
    if (known.every(([other]) => other !== word)) table.set(after, [...known, [word, description]]);
  };
  for (const { name, summary, choices = [], options = [] } of commands) {
    const words = name.split(" ");
    words.forEach((word, at) => {
      add(words.slice(0, at).join(" "), word, at === words.length - 1 ? summary : "");
    });
    for (const choice of choices) add(name, choice);
    for (const { flags, description, choices = [] } of [...options, ...common]) {
      const flag = /--[\w-]+/.exec(flags)![0];
      add(name, flag, description);
      for (const choice of choices) add(`${name} ${flag}`, choice);
    }
  }
  return table;
}

/**
 * The arms of a `case` on the words typed so far. A flag's values come first, then longer names, so
 * that the first match is the closest.
 */
function arms(commands: readonly Command[], common: readonly Option[]) {
  const rank = (after: string) => after.length + (after.includes("--") ? 1000 : 0);
  return [...candidatesAfter(commands, common)].sort(([a], [b]) => rank(b) - rank(a))
    .map(([after, candidates]) => {
      const [name, flag] = after.split(" --");
      const parts = flag ? [`${name} `, `--${flag} `] : name ? [`${name} `, ""] : [" "];
      return { parts, candidates };
    });
}

function bash(commands: readonly Command[], common: readonly Option[]): string[] {
  return [
    "_ripple() {",
    "  local words=",
    '  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in',
    ...arms(commands, common).map(({ parts, candidates }) =>
      `    ${parts.map(quoted).join("*")}) words=${
        quoted(candidates.map(([word]) => word).join(" "))
      } ;;`
    ),
    "  esac",
    '  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))',
    "}",
    "complete -o default -F _ripple ripple",
  ];
}

function zsh(commands: readonly Command[], common: readonly Option[]): string[] {
  const entry = ([word, description]: Candidate) => quoted(`${word}:${description}`);
  return [
    "_ripple() {",
    "  local -a candidates",
    '  case "${words[2,CURRENT-1]} " in',
    ...arms(commands, common).map(({ parts, candidates }) =>
      `    ${parts.map(quoted).join("*")}) candidates=(${candidates.map(entry).join(" ")}) ;;`
    ),
    "  esac",
    "  _describe ripple candidates || _files",
    "}",
    "compdef _ripple ripple",
  ];
}

function fish(commands: readonly Command[], common: readonly Option[]): string[] {
  return [
    "function __ripple",
    "  set -l words (commandline -opc)",
    '  switch "$words[2..-1] "',
    ...arms(commands, common).flatMap(({ parts, candidates }) => [
      `    case ${quoted(parts.join("*"))}`,
      `      printf '%s\\t%s\\n' ${candidates.flat().map(quoted).join(" ")}`,
    ]),
    "  end",
    "end",
    "complete -c ripple -a '(__ripple)'",
    "complete -c ripple -n __fish_use_subcommand -f",
  ];
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
