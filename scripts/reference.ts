/**
 * Writes `docs/reference.md` from the commands, the table of operations and the comments of the
 * types. A test fails where the page is out of date; `deno task reference` mends that.
 * @module
 */

import { join } from "node:path";
import type { Option } from "../cli/command.ts";
import { COMMON_OPTIONS, type ListedCommand, loadCommands } from "../cli/commands/list.ts";
import { GROUPS } from "../mcp/runtime/operations/table.ts";
import { describeTool, isTool, type ToolOperation } from "../mcp/server/tools.ts";
import { ROOT } from "./project.ts";
import { referenceTables } from "./reference_tables.ts";

export const REFERENCE_PATH = join(ROOT, "docs", "reference.md");

/** The page. */
export async function reference(): Promise<string> {
  const sections = Map.groupBy(await loadCommands(), (command) => command.section);
  const blocks = [
    "<!-- deno-fmt-ignore-file -->",
    "# Reference",
    "`deno task reference` writes this page from the code.",
    "Every command takes these flags. It exits 0 when it answered, 1 when the answer is no, and 2 " +
    'when it could not answer; with `--json` a failure is `{"error": {"code", "message"}}`.',
    table(["flag", "meaning"], COMMON_OPTIONS.map(optionRow)),
    ...[...sections].flatMap((
      [name, commands],
    ) => [`## ${name} commands`, ...commands.flatMap(commandBlocks)]),
    "## MCP tools",
    "Every tool also takes `worktree`, the path of a linked work tree to answer about. " +
    "`serve --tools` picks groups, and [profiles](security.md) say what a tool may touch.",
    ...Object.entries(GROUPS).flatMap(([group, operations]) =>
      operations.filter(isTool).flatMap((operation) => toolBlocks(group, operation))
    ),
    ...Object.entries(referenceTables()).flatMap(([section, tables]) => [
      `## ${section}`,
      ...tables.flatMap(([title, heads, rows]) => [
        `### ${title}`,
        table(heads, rows.map(([first, ...rest]) => [code(first), ...rest])),
      ]),
    ]),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function commandBlocks(command: ListedCommand): string[] {
  const given = Object.entries(command.arguments ?? {});
  const rows = [
    ...given.map(([flags, description], at) =>
      optionRow({ flags, description, choices: at === 0 ? command.choices : undefined })
    ),
    ...(command.options ?? []).map(optionRow),
  ];
  return [
    `### \`ripple ${[command.name, ...given.map(([name]) => name)].join(" ")}\``,
    `${command.summary}. ${command.description ?? ""}`.trim(),
    table(["argument", "meaning"], rows),
    ["```sh", ...command.examples, "```"].join("\n"),
  ];
}

function optionRow({ flags, description, choices, required }: Option): string[] {
  const notes = [description, choices?.map(code).join(", "), required && "required"];
  return [code(flags), notes.filter(Boolean).join("; ")];
}

function toolBlocks(group: string, operation: ToolOperation): string[] {
  const { name, description, inputSchema, outputSchema } = describeTool(operation);
  const rows = Object.entries(inputSchema.properties ?? {})
    .filter(([field]) => field !== "worktree")
    .map(([field, schema]) => {
      const about = schema as { type?: string; enum?: string[]; description?: string };
      const type = about.enum?.map(code).join(", ") ?? about.type ?? "";
      const isRequired = inputSchema.required?.includes(field);
      return [code(field), isRequired ? `${type}, required` : type, about.description ?? ""];
    });
  const fields = Object.keys(outputSchema?.properties ?? {}).filter((field) => field !== "error");
  return [
    `### \`${name}\``,
    `${description} Group \`${group}\`, profile \`${operation.profile}\`.`,
    table(["argument", "type", "meaning"], rows),
    fields.length > 0 ? `Answers with ${fields.map(code).join(", ")}.` : "",
  ];
}

function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0 ? "" : [heads, heads.map(() => "---"), ...rows].map(line).join("\n");
}

function code(text: string): string {
  return `\`${text}\``;
}

if (import.meta.main) Deno.writeTextFileSync(REFERENCE_PATH, await reference());
