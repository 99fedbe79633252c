/**
 * Flags that several commands share.
 * @module
 */

import type { Option } from "../command.ts";

/** For answers with long lists. */
export const PAGE_OPTIONS: readonly Option[] = [
  { flags: "--limit <n>", description: "most entries of each list (default 100)", type: "count" },
  { flags: "--offset <n>", description: "entries of each list to pass over", type: "count" },
  { flags: "--path <prefix>", description: "only entries in files under this prefix" },
];

/** For commands that print a document. */
export const OUT_OPTION: Option = {
  flags: "--out <file>",
  description: "write to this file, not to standard output",
};

/** It chooses a program, so it is trusted: no tool argument can set it. */
export const LANGUAGE_SERVER_OPTION: Option = {
  flags: "--language-server <command>",
  description: "also ask this language server for references; no shell reads it",
  trusted: true,
};
