/**
 * The command that connects ripple to a shell.
 * @module
 */

import type { Command } from "../command.ts";
import { COMPLETIONS } from "../setup/completions.ts";
import { COMMON_OPTIONS, loadCommands } from "./list.ts";

export const commands: readonly Command[] = [{
  name: "completions",
  summary: "Print a shell's completion script",
  arguments: { "<shell>": "your shell" },
  choices: Object.keys(COMPLETIONS),
  examples: ['eval "$(ripple completions bash)"', "ripple completions fish | source"],
  async run({ shell }, cli) {
    const script = COMPLETIONS[shell as keyof typeof COMPLETIONS];
    cli.write(`${script(await loadCommands(), COMMON_OPTIONS).join("\n")}\n`);
  },
}];
