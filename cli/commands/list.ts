/**
 * Every command, in the order of `--help`. Only the files that hold the typed word are loaded.
 * @module
 */

import type { Command } from "../command.ts";

/** A file of commands. */
export interface CommandFile {
  /** The heading in `--help`. */
  readonly section: "Graph" | "Tests" | "Edits" | "Gate" | "Set-up";
  /** The first words of its commands. Two files may share one, as `hook` does. */
  readonly words: readonly string[];
  load(): Promise<{ commands: readonly Command[] }>;
}

export const COMMAND_FILES: readonly CommandFile[] = [
  {
    section: "Graph",
    words: ["impact", "callers", "callees", "path", "explain", "index"],
    load: () => import("./queries.ts"),
  },
];
