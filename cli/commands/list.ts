/**
 * Every command, in the order of `--help`. Only the files that hold the typed word are loaded.
 * @module
 */

import type { Command, Option } from "../command.ts";

/** A file of commands. */
export interface CommandFile {
  /** The heading in `--help`. */
  readonly section: "Graph" | "Tests" | "Edits" | "Gate" | "Set-up" | "More of the gate";
  /** The first words of its commands. Two files may share one, as `hook` does. */
  readonly words: readonly string[];
  /** The operation that they call first, whose Worker can start while the arguments are read. */
  readonly warms?: string;
  load(): Promise<{ commands: readonly Command[] }>;
}

export const COMMAND_FILES: readonly CommandFile[] = [
  {
    section: "Graph",
    words: ["impact", "callers", "callees", "path", "explain", "index"],
    warms: "callers",
    load: () => import("./queries.ts"),
  },
  { section: "Graph", words: ["graph"], load: () => import("./graph.ts") },
  { section: "Tests", words: ["tests"], load: () => import("./tests.ts") },
  { section: "Tests", words: ["check"], load: () => import("./check.ts") },
  { section: "Edits", words: ["report"], load: () => import("./report.ts") },
  { section: "Edits", words: ["edits", "config", "status"], load: () => import("./edits.ts") },
  {
    section: "Gate",
    words: ["init", "plan", "gate", "approve", "doctor"],
    warms: "ripple_gate",
    load: () => import("./gate.ts"),
  },
  { section: "Set-up", words: ["setup"], load: () => import("./setup.ts") },
  { section: "Set-up", words: ["completions"], load: () => import("./completions.ts") },
  { section: "Set-up", words: ["serve"], load: () => import("./serve.ts") },
  { section: "Set-up", words: ["cache"], load: () => import("./cache.ts") },
  { section: "Set-up", words: ["hook"], load: () => import("./hook.ts") },
  { section: "Set-up", words: ["hook"], load: () => import("./git_hooks.ts") },
  {
    section: "More of the gate",
    words: [
      ...["repair", "audit", "verify", "intent", "approval", "ci", "history", "scan"],
      ...["focus", "blast", "imports", "importers", "symbols"],
    ],
    load: () => import("./gate_details.ts"),
  },
  {
    section: "More of the gate",
    words: ["policy", "init-ci", "agent", "workflow"],
    load: () => import("./gate_setup.ts"),
  },
];

/** What `--help` shows. `ripple help --all` shows the rest too. */
export const EVERYDAY_COMMANDS: readonly string[] = [
  ...["impact", "callers", "graph", "tests", "check", "report", "edits"],
  ...["init", "plan", "gate", "approve", "doctor", "setup", "serve"],
];

/** The flags of every command. */
export const COMMON_OPTIONS: readonly Option[] = [
  {
    flags: "--repo <dir>",
    description: "the repository (default: the git root above this folder)",
  },
  { flags: "--workspace <dir>", description: "the same as --repo" },
  { flags: "-j, --json", description: "print one JSON value, as the MCP tool would give it" },
];

/** A command under its heading. */
export type ListedCommand = Command & Pick<CommandFile, "section">;

/** The commands that start with this word; all of them if none does. */
export async function loadCommands(word?: string): Promise<ListedCommand[]> {
  const named = COMMAND_FILES.filter(({ words }) => words.includes(word ?? ""));
  const loading = (named.length > 0 ? named : COMMAND_FILES).map(async ({ section, load }) =>
    (await load()).commands.map((command) => ({ ...command, section }))
  );
  return (await Promise.all(loading)).flat();
}
