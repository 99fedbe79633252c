/**
 * The command that prints the graph.
 * @module
 */

import type { GraphLine } from "@ripple/analysis/query";
import type { Command } from "../command.ts";
import { safeJson } from "../terminal/safe_text.ts";
import { OUT_OPTION } from "./options.ts";

export const commands: readonly Command[] = [{
  name: "graph",
  summary: "Print the call graph, or the part around a symbol",
  arguments: { "[symbol]": "keep only what lies around this symbol" },
  options: [
    { flags: "--format <format>", description: "jsonl by default", choices: ["jsonl"] },
    { flags: "--depth <n>", description: "calls to follow from the symbol", type: "count" },
    { flags: "--path <prefix>", description: "only files under this prefix" },
    OUT_OPTION,
  ],
  examples: ["ripple graph --format jsonl"],
  async run({ format: _, out, ...input }, cli) {
    const { lines } = await cli.call<{ lines: GraphLine[] }>("graph", input);
    cli.write(lines.map((line) => `${safeJson(line)}\n`).join(""), out as string | undefined);
  },
}];
