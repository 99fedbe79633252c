/**
 * Words a review for its reader, the most pressing part first.
 * @module
 */

import type { GateSummary, Review } from "@ripple/gate/internal/review";
import { andMore } from "@ripple/analysis/internal/text";
import { mermaid } from "../picture/diagrams.ts";
import { count, digits } from "../terminal/style.ts";
import { type Block, html, markdown, type Text } from "./document.ts";

export type { GateSummary, Review as Report };

/** Short enough for a pull request's comment. */
const MARKDOWN_ROWS = 30;
const HTML_ROWS = 1000;
const DIAGRAM = { nodes: 25, perFile: 4, arrows: 30 };
const NAMES_IN_CELL = 4;

export function reportMarkdown(report: Review): string {
  const blocks = blocksOf(report, MARKDOWN_ROWS);
  if (report.picture.edges.length === 0) return markdown(blocks);
  const diagram = mermaid(report.picture, DIAGRAM);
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
  function section(title: string, heads: string[], rows: Text[][], note?: string): Block[] {
    if (rows.length === 0) return [];
    return [
      heading(`${title} (${rows.length})`),
      ...note ? [{ paragraph: note }] : [],
      ...table(heads, rows, mostRows),
    ];
  }
  const { breaks, doubtful, unchecked = [], changes, callers, tests, gate } = report;
  const branch = report.branch ? [" on ", code(report.branch)] : [];
  const isOwned = callers.some(({ owners }) => owners.length > 0);
  const breakRows = (list: Review["breaks"]) =>
    list.map((each) => [place(each), each.message, code(each.code)]);
  return [
    title,
    {
      paragraph: [
        `${count(report.files, "file")} changed`,
        branch,
        since,
        `: ${verdictOf(report)}.`,
      ],
    },
    ...section("Breaks", ["where", "what is wrong", "code"], breakRows(breaks)),
    ...section("May be broken", ["where", "what may be wrong", "code"], breakRows(doubtful)),
    ...section(
      "Not checked",
      ["why", "where"],
      unchecked.map(({ reason, files }) => [reason, names(files)]),
    ),
    ...section(
      "Routes and other entry points",
      ["entry point", "state", "where", "handler"],
      report.entry_points.map((one) => [code(one.entry), one.state, place(one), code(one.handler)]),
    ),
    ...commandBlocks(report),
    ...gate ? [heading(`Gate: ${gate.decision}`), ...gateText(gate)] : [],
    ...table(
      ["evidence", "status", "source"],
      (gate?.evidence ?? []).map(({ command, status, source }) => [code(command), status, source]),
      mostRows,
    ),
    ...section(
      "Changed",
      ["what", "where", "change"],
      changes.map((part) => [code(part.name), place(part), part.change]),
    ),
    ...section(
      "Files that call it",
      ["file", "callers", "hops", ...isOwned ? ["owners"] : []],
      callers.map(({ file, symbols, hops, owners }) =>
        [code(file), names(symbols), `${hops}`].concat(isOwned ? [names(owners)] : [])
      ),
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
      "Code that no test reaches",
      ["what"],
      tests.unreached.map((name) => [code(name)]),
    ),
    ...testBlocks(tests, mostRows),
  ];
}

function commandBlocks({ base, tests }: Review): Block[] {
  if (!tests.all && tests.selected === 0) return [];
  const command = `ripple check --affected${base ? ` --base ${base.slice(0, 10)}` : ""}`;
  return [heading("Run its tests"), { paragraph: code(command) }];
}

/** Where the ids would not fit, their files say more than the first few of them. */
function testBlocks(
  { all, reason = "", tests, selected }: Review["tests"],
  mostRows: number,
): Block[] {
  if (all) return [heading("Tests to run (all)"), { paragraph: reason }];
  if (tests.length === 0) return [];
  const title = heading(`Tests to run (${digits(selected)})`);
  if (tests.length <= mostRows) {
    return [title, { heads: ["test"], rows: tests.map((id) => [code(id)]) }];
  }
  const rows = [...Map.groupBy(tests, (id) => id.split("::")[0])]
    .map(([file, ids]) => [code(file), ids.includes(file) ? "all" : `${ids.length}`]);
  return [title, ...table(["file", "tests"], rows, mostRows)];
}

function table(heads: string[], rows: Text[][], mostRows: number): Block[] {
  const more = rows.length - mostRows;
  const rest = { paragraph: [`${count(more, "more row")}; `, code("--json"), " has them all."] };
  return rows.length === 0
    ? []
    : [{ heads, rows: rows.slice(0, mostRows) }, ...more > 0 ? [rest] : []];
}

function verdictOf({ breaks, doubtful, unchecked = [], callers, tests, gate }: Review): string {
  const share = `${digits(tests.selected)} of ${count(tests.total, "test")}`;
  return [
    ...breaks.length > 0 ? [count(breaks.length, "break")] : [],
    ...doubtful.length > 0 ? [`${count(doubtful.length, "place")} that may be broken`] : [],
    ...unchecked.length > 0 ? [`${count(unchecked.length, "change")} not checked`] : [],
    ...breaks.length + doubtful.length + unchecked.length === 0 ? ["no break found"] : [],
    count(callers.length, "calling file"),
    tests.all ? "all tests to run" : tests.total === 0 ? "no test found" : `${share} to run`,
    ...gate ? [`the gate says ${gate.decision}`] : [],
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
  return [listed, andMore(all.length - NAMES_IN_CELL)];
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
