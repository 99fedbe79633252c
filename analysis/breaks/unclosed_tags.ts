/**
 * Finds the template whose blocks were paired before a change, and no longer are. Its facts keep no
 * errors, since any text is read as a template.
 * @module
 */

import { unpairedTagIn } from "../frameworks/templates/blocks.ts";
import type { Comparison } from "./comparison.ts";
import type { Diagnostic } from "./diagnostic.ts";

export function* unclosedTags({ before, after, change }: Comparison): Iterable<Diagnostic> {
  for (const { path, oldPath } of change.files) {
    if (!before.file(oldPath)?.isTemplate || !after.file(path)) continue;
    const tag = unpairedTagIn(after.text(path));
    if (!tag || unpairedTagIn(before.text(oldPath))) continue;
    const { text, at } = tag;
    const partner = text.startsWith("end") ? text.slice("end".length) : `end${text}`;
    yield {
      within: after.holderAt(path, at),
      line: after.lineAt(path, at),
      at,
      cause: before.graph.symbolAt(oldPath, 0),
      kind: "syntax",
      message: `{% ${text} %} has no {% ${partner} %}`,
      // Jinja can be told to take other delimiters, or statements by the line.
      certain: false,
    };
  }
}
