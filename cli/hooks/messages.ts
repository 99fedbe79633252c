/**
 * What the hooks tell an agent. They state facts and give no orders, which a host may take for an
 * injection, and they are short, since they are paid for on every later turn.
 * @module
 */

import type { ClosedGate } from "@ripple/gate/internal/hook_gate";
import type { EditReport } from "@ripple/gate/internal/hooks";
import { clip, some } from "@ripple/analysis/internal/text";
import { safeText } from "../terminal/safe_text.ts";
import { count } from "../terminal/style.ts";

/** No message is as long as this. */
export const MAX_MESSAGE_LENGTH = 1500;

export const TIMED_OUT_MESSAGE =
  "ripple: this edit was not checked in time. If the index was cold, it is " +
  "being built now; `ripple edits analyze` lists what the current change broke.";

export const STOP_TIMED_OUT_MESSAGE =
  "ripple: this session's edits were not checked in time; `ripple edits analyze` lists what they broke.";

export function beforeEditMessage({ breaks }: EditReport): string | undefined {
  if (breaks.length === 0) return undefined;
  const files = count(new Set(breaks.map(({ file }) => file)).size, "file");
  return `ripple: this edit is likely to need ${count(breaks.length, "follow-up")}, in ${files}.`;
}

export function refusalMessage(reason: string): string {
  return clipped(`ripple: ${reason}`, MAX_MESSAGE_LENGTH - 1);
}

export function afterEditMessage(report: EditReport): string | undefined {
  const hasOwn = report.breaks.length + report.suspects.length > 0;
  const served = servedLines(report, hasOwn ? ROOM / 2 : ROOM - 400).join("\n");
  return [graphMessage(report, served.length), served].filter(Boolean).join("\n") || undefined;
}

/** Errors come first, then what was left undone; the uses of what was touched get the rest. */
function servedLines({ served }: EditReport, room: number): string[] {
  if (!served) return [];
  const { errors, touched, gaps } = served;
  const lines = gaps.slice(0, 1).map((gap) => `ripple: ${clipped(gap, 200)}.`);
  const left = () => room - lines.join("\n").length - 60;
  if (errors.length > 0) {
    const servers = some([...new Set(errors.map(({ server }) => `"${clipped(server, 30)}"`))]);
    const head = `ripple: language server ${servers} reports ${count(errors.length, "new error")}.`;
    const places = errors.map((error) => ({ ...error, code: error.source }));
    const listed = fitted(places, left() - head.length);
    const more = errors.length - listed.shown;
    lines.unshift(head, ...listed.lines, ...more > 0 ? [`${more} more are not listed.`] : []);
  }
  const rows = touched.flatMap(({ id, change, uses, server }) => {
    const rest = uses.filter((use) =>
      !errors.some((it) => it.file === use.file && it.line === use.line)
    );
    if (rest.length === 0) return [];
    const places = some(rest.map(({ file, line }) => `${file}:${line}`), MOST_USES);
    const verb = { changed: "changed", moved: "moved", gone: "is gone" }[change];
    const which = rest.length < uses.length ? "its other uses" : "its uses";
    return `ripple: ${
      clipped(`${id} ${verb}; language server "${server}" gives ${which}: ${places}`, 400)
    }.`;
  });
  while (rows.length > 0 && rows[0].length <= left()) lines.push(rows.shift()!);
  if (rows.length > 0) {
    lines.push(`ripple: the uses of ${count(rows.length, "touched symbol")} are not listed.`);
  }
  return lines;
}

const MOST_USES = 6;

function graphMessage(report: EditReport, taken: number): string | undefined {
  const { breaks, suspects, mendable, caveats = [] } = report;
  const caveat = caveats.length > 0
    ? clipped(caveats[0], 160) + (caveats.length > 1 ? ` (and ${caveats.length - 1} more)` : "")
    : "";
  const retyped = uncheckedLine(report);
  if (breaks.length === 0 && suspects.length === 0) {
    const lines = [caveat && `this edit was not checked in full: ${caveat}.`, retyped];
    return lines.filter(Boolean).map((line) => `ripple: ${line}`).join("\n") || undefined;
  }
  const room = ROOM - taken - (caveat ? 210 : 0) - retyped.length;
  const shownSuspects = suspects.slice(0, MOST_SUSPECTS);
  const doubts = fitted(shownSuspects, breaks.length > 0 ? room / 3 : room);
  const broken = fitted(breaks, room - doubts.lines.join("\n").length);
  const unlisted = report.doubtful + suspects.length - doubts.shown;
  const lines = [
    ...breaks.length > 0 ? [`ripple: this edit broke ${count(breaks.length, "place")}.`] : [],
    ...broken.lines,
    broken.shown < breaks.length &&
    `${breaks.length - broken.shown} more: \`ripple edits analyze\` lists all.`,
    mendable > 0 &&
    `\`ripple edits apply\` mends ${mendable === breaks.length ? "them" : `${mendable} of them`}.`,
    doubts.shown > 0 &&
    `${breaks.length > 0 ? "These" : "ripple: after this edit, these"} may be broken:`,
    ...doubts.lines,
    unlisted > 0 && `${unlisted} more may be broken; \`ripple edits analyze\` lists them.`,
    caveat && `Not checked in full: ${caveat}.`,
    retyped,
  ];
  return lines.filter(Boolean).join("\n");
}

/** One line for all the types that an edit changed; empty if it changed none. */
function uncheckedLine({ unchecked = [] }: EditReport): string {
  if (unchecked.length === 0) return "";
  const reasons = [...new Set(unchecked.map(({ reason }) => clipped(reason, 80)))];
  const files = new Set(unchecked.flatMap(({ files }) => files));
  return `${some(reasons)}. The uses in ${count(files.size, "file")} are not checked; ` +
    "`ripple check --affected` does that.";
}

export type OpenPlaces = Pick<EditReport, "breaks" | "suspects" | "served">;

/** Only the hook after an edit lists places; this one names what they have in common. */
export function stopMessage(open: OpenPlaces): string | undefined {
  const errors = open.served?.errors ?? [];
  const files = clipped(some([...new Set(errors.map(({ file }) => file))]), 200);
  const served = errors.length > 0 &&
    `ripple: a language server still reports ${count(errors.length, "error")} that this ` +
      `session's edits added, in ${files}. The first: ${clipped(errors[0].message, 120)}`;
  return [openBreaks(open), served].filter(Boolean).join("\n") || undefined;
}

function openBreaks({ breaks, suspects }: OpenPlaces): string | undefined {
  if (breaks.length === 0) return undefined;
  const causes = [...Map.groupBy(breaks, ({ message }) => message)].slice(0, 3).map(
    ([message, group]) => {
      const files = [...new Set(group.map(({ file }) => file))];
      return clipped(`${message} (${some(files)})`, 180);
    },
  );
  const head = `ripple: ${count(breaks.length, "place")} that this session's edits broke ${
    breaks.length === 1 ? "is" : "are"
  } still broken${suspects.length > 0 ? `, and ${suspects.length} more may be` : ""}.`;
  return [head, ...causes, "`ripple edits analyze` lists them."].join("\n");
}

export function closedGateMessage({ decision, why, fixNow }: ClosedGate): string {
  const reasons = [...why.slice(0, 2), ...fixNow.slice(0, 1)].map((line) => clipped(line, 200));
  const head = `ripple: the gate is closed, and says "${decision}".`;
  return [head, ...reasons, "`ripple gate` gives the whole answer."].join("\n");
}

/** What the places may take up; the rest is for the sentences around them. */
const ROOM = MAX_MESSAGE_LENGTH - 300;
const MOST_SUSPECTS = 5;

type ListedLine = Pick<EditReport["breaks"][number], "file" | "line" | "code" | "message">;

/** Source lines save the agent a read, but not at the cost of places. */
function fitted(places: readonly ListedLine[], room: number): { lines: string[]; shown: number } {
  const full = placeLines(places, true);
  const entries = full.flat().join("\n").length <= room ? full : placeLines(places, false);
  const lines: string[] = [];
  let shown = 0;
  while (shown < entries.length && [...lines, ...entries[shown]].join("\n").length <= room) {
    lines.push(...entries[shown++]);
  }
  return { lines, shown };
}

function clipped(text: string, length: number): string {
  return clip(safeText(text), length);
}

/** One entry for each break, of which the first of each kind carries the heading. */
function placeLines(breaks: readonly ListedLine[], withCode: boolean): string[][] {
  return [...Map.groupBy(breaks, ({ message }) => message)].flatMap(([message, group]) =>
    group.map(({ file, line, code }, position) => [
      ...position === 0 ? [`${clipped(message, 200)}:`] : [],
      `  ${safeText(file)}:${line}${withCode ? `  ${clipped(code, 80)}` : ""}`,
    ])
  );
}
