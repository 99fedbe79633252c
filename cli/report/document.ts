/**
 * A document of headings, paragraphs and tables, as Markdown or as HTML. Whatever text goes in comes
 * out as that text, never as markup.
 * @module
 */

import { escapeHtml } from "../picture/escape.ts";
import { safeText } from "../terminal/safe_text.ts";

/** Prose, code, or several in a row. */
export type Text = string | { readonly code: string } | readonly Text[];

export type Block =
  | { readonly level: 1 | 2; readonly heading: string }
  | { readonly paragraph: Text }
  | { readonly heads: readonly string[]; readonly rows: readonly (readonly Text[])[] };

/** GitHub's flavour. */
export function markdown(blocks: readonly Block[]): string {
  const prose = (text: string) => text.replace(/[\\`*_[\]<>|&#~$@!]/g, "\\$&");
  const inCell = (code: string) => codeSpan(code).replaceAll("|", "\\|");
  const row = (cells: readonly Text[]) =>
    `| ${cells.map((cell) => inline(cell, prose, inCell)).join(" | ")} |`;
  return blocks.map((block) => {
    if ("heading" in block) {
      return `${"#".repeat(block.level)} ${inline(block.heading, prose, codeSpan)}\n`;
    }
    if ("paragraph" in block) return `${inline(block.paragraph, prose, codeSpan)}\n`;
    return `${[block.heads, block.heads.map(() => "---"), ...block.rows].map(row).join("\n")}\n`;
  }).join("\n");
}

export function html(blocks: readonly Block[]): string {
  const tag = (name: string, text: Text) =>
    `<${name}>${inline(text, escapeHtml, (code) => `<code>${escapeHtml(code)}</code>`)}</${name}>`;
  const row = (name: string, cells: readonly Text[]) =>
    `<tr>${cells.map((cell) => tag(name, cell)).join("")}</tr>`;
  return blocks.map((block) => {
    if ("heading" in block) return tag(`h${block.level}`, block.heading);
    if ("paragraph" in block) return tag("p", block.paragraph);
    const rows = [row("th", block.heads), ...block.rows.map((cells) => row("td", cells))];
    return `<div class="table" tabindex="0"><table>\n${rows.join("\n")}\n</table></div>`;
  }).join("\n");
}

type Escape = (text: string) => string;

function inline(text: Text, prose: Escape, code: Escape): string {
  const oneLine = (text: string) => safeText(text).replaceAll("\n", " ");
  if (typeof text === "string") return prose(oneLine(text));
  if ("code" in text) return text.code.trim() === "" ? "" : code(oneLine(text.code));
  return text.map((part) => inline(part, prose, code)).join("");
}

/** Fenced by more backticks than any run inside it. */
function codeSpan(code: string): string {
  const longest = Math.max(0, ...(code.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, gap] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return fence + gap + code + gap + fence;
}
