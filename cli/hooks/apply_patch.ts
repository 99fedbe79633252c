/**
 * Reads the patch that the `apply_patch` tool of Codex, opencode or VS Code is given.
 * @module
 */

import type { FileEditing } from "@ripple/gate/internal/hooks";

/** An edit for each file that the patch touches. A move touches two. */
export function editsOfPatch(patch: string): FileEditing[] {
  const sections: { verb: string; file: string; lines: string[] }[] = [];
  for (const line of patch.trimEnd().split(/\r?\n/)) {
    // Within an update, a line that starts with a space is the file's own text.
    const isContext = sections.at(-1)?.verb === "Update" && line.startsWith(" ");
    const header = !isContext && /^\*\*\* (Add|Delete|Update) File: (.+)$/.exec(line.trim());
    if (header) sections.push({ verb: header[1], file: header[2], lines: [] });
    else if (!line.startsWith("*** End ")) sections.at(-1)?.lines.push(line);
  }
  return sections.flatMap(({ verb, file, lines }): FileEditing[] => {
    if (verb === "Delete") return [{ file, content: null }];
    if (verb === "Add") return [{ file, content: sideOf(lines, "+") }];
    const target = /^\*\*\* Move to: (.+)$/.exec(lines[0]?.trim() ?? "")?.[1];
    if (target) return [{ file, content: null }, { file: target }];
    const hunks = [{ below: "", lines: [] as string[] }];
    for (const line of lines) {
      if (line.startsWith("@@")) hunks.push({ below: line.slice(2).trim(), lines: [] });
      else hunks.at(-1)!.lines.push(line);
    }
    const replacements = hunks.filter(({ lines }) => lines.length > 0)
      .map(({ below, lines }) => ({
        old: sideOf(lines, "-"),
        new: sideOf(lines, "+"),
        all: false,
        below,
      }));
    return [{ file, replacements }];
  });
}

/** The text before a hunk, or after it. */
function sideOf(lines: readonly string[], sign: "+" | "-"): string {
  return lines.filter((line) => line === "" || line[0] === " " || line[0] === sign)
    .map((line) => `${line.slice(1)}\n`).join("");
}
