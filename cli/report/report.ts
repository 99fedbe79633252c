/**
 * Words a review for its reader, the most pressing part first.
 * @module
 */

import type { GateSummary, Review } from "@ripple/gate/review";
import { mermaid } from "../picture/diagrams.ts";
import { count } from "../terminal/style.ts";
import { type Block, html, markdown, type Text } from "./document.ts";

export type { GateSummary, Review as Report };

/** Short enough for a pull request's comment. */
const MARKDOWN_ROWS = 30;
const HTML_ROWS = 1000;
const DIAGRAM_NODES = 25;
const NAMES_IN_CELL = 6;

export function reportMarkdown(report: Review): string {
  const blocks = blocksOf(report, MARKDOWN_ROWS);
  if (report.picture.edges.length === 0) return markdown(blocks);
  const diagram = mermaid(report.picture, DIAGRAM_NODES);
  const text = markdown([...blocks, heading("What the change reaches")]);
  return [text, "```mermaid", diagram.trimEnd(), "```", ""].join("\n");
}

export async function reportHtml(report: Review): Promise<string> {
  const { page } = await import("../picture/page.ts");
  return page("Change report", report.picture, html(blocksOf(report, HTML_ROWS)));
}

function blocksOf(report: Review, mostRows: number): Block[] {
  const title: Block = { level: 1, heading: "Change report" };
  const since = report.base ? [" since ", code(report.base.slice(0, 10))] : [];
  if (report.files === 0) {
    return [title, {
      paragraph: ["Nothing changed", since, ". ", code("--base REF"), " describes a branch."],
    }];
  }
  function table(heads: string[], rows: Text[][]): Block[] {
    const more = rows.length - mostRows;
    const rest = { paragraph: [`${count(more, "more row")}; `, code("--json"), " has them all."] };
    return rows.length === 0
      ? []
      : [{ heads, rows: rows.slice(0, mostRows) }, ...more > 0 ? [rest] : []];
  }
  function section(title: string, heads: string[], rows: Text[][], note?: string): Block[] {
    if (rows.length === 0) return [];
    return [
      heading(`${title} (${rows.length})`),
      ...note ? [{ paragraph: note }] : [],
      ...table(heads, rows),
    ];
  }
  const { breaks, doubtful, changes, callers, tests, gate } = report;
  const breakRows = (list: Review["breaks"]) =>
    list.map((each) => [place(each), each.message, code(each.code)]);
  return [
    title,
    { paragraph: [`${count(report.files, "file")} changed`, since, `: ${verdictOf(report)}.`] },
    ...section("Breaks", ["where", "what is wrong", "code"], breakRows(breaks)),
    ...section("May be broken", ["where", "what may be wrong", "code"], breakRows(doubtful)),
    ...gate ? [heading(`Gate: ${gate.decision}`), ...gateText(gate)] : [],
    ...table(
      ["evidence", "status", "source"],
      (gate?.evidence ?? []).map(({ command, status, source }) => [code(command), status, source]),
    ),
    ...section(
      "Changed",
      ["what", "where", "change"],
      changes.map((part) => [code(part.name), place(part), part.change]),
    ),
    ...section(
      "Files that call it",
      ["file", "callers", "hops", "owners"],
      callers.map((one) => [code(one.file), names(one.symbols), `${one.hops}`, names(one.owners)]),
      report.picture.depth_reached
        ? "Callers more than five calls away are not listed."
        : undefined,
    ),
    ...section(
      "Calls that may also lead to it",
      ["where", "may call", "code"],
      report.unresolved.map((call) => [place(call), code(call.symbol), code(call.code)]),
      "They bear its name, and could be neither resolved nor ruled out.",
    ),
    ...section(
      "Entry points that reach it",
      ["entry point", "where", "handler"],
      report.picture.nodes.flatMap((node) =>
        node.entry ? [[code(node.entry), place(node), code(node.name)]] : []
      ),
    ),
    ...section(
      "Changed code that no test reaches",
      ["what"],
      tests.unreached.map((name) => [code(name)]),
    ),
    ...tests.all
      ? [heading("Tests to run (all)"), { paragraph: tests.reason ?? "" }]
      : section("Tests to run", ["test"], tests.tests.map((id) => [code(id)])),
  ];
}

function verdictOf({ breaks, callers, tests, gate }: Review): string {
  return [
    breaks.length === 0 ? "no break found" : count(breaks.length, "break"),
    count(callers.length, "calling file"),
    tests.all ? "all tests to run" : `${tests.selected} of ${count(tests.total, "test")} to run`,
    gate ? `the gate says ${gate.decision}` : "no intent is saved, so the gate was not asked",
  ].join(", ");
}

function gateText({ task, why, evidence }: GateSummary): Block[] {
  const lines = [
    ...task ? [`Task: ${task}`] : [],
    ...why,
    ...evidence.length === 0 ? ["No evidence is recorded."] : [],
  ];
  return lines.map((paragraph) => ({ paragraph }));
}

function names(all: readonly string[]): Text {
  const listed = all.slice(0, NAMES_IN_CELL).map((name, at) => [at > 0 ? ", " : "", code(name)]);
  return [listed, all.length > NAMES_IN_CELL ? ` and ${all.length - NAMES_IN_CELL} more` : ""];
}

function place({ file, line }: { file: string; line?: number }): Text {
  return code(line ? `${file}:${line}` : file);
}

function heading(text: string): Block {
  return { level: 2, heading: text };
}

function code(text: string): Text {
  return { code: text };
}
