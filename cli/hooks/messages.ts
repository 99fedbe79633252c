/**
 * What the hooks tell an agent. They state facts and give no orders, which a host may take for an
 * injection, and they are short, since they are paid for on every later turn.
 * @module
 */

import type { EditReport } from "@ripple/gate/hooks";
import { safeText } from "../terminal/safe_text.ts";
import { count } from "../terminal/style.ts";

/** No message is as long as this. */
export const MAX_MESSAGE_LENGTH = 1500;

export const UNCHECKED = "ripple: this edit was not checked in time, as the index was not ready. " +
  "It is being built now; `ripple edits analyze` lists what the current change broke.";

export function beforeEditMessage({ breaks }: EditReport): string | undefined {
  if (breaks.length === 0) return undefined;
  const files = count(new Set(breaks.map(({ file }) => file)).size, "file");
  return `ripple: this edit is likely to need ${count(breaks.length, "follow-up")}, in ${files}.`;
}

export function afterEditMessage({ breaks, doubtful, mendable }: EditReport): string | undefined {
  if (breaks.length === 0) return undefined;
  const notes = [
    mendable > 0 &&
    `\`ripple edits apply\` mends ${mendable === breaks.length ? "them" : `${mendable} of them`}.`,
    doubtful > 0 && `${doubtful} more may be broken; \`ripple edits analyze\` lists them.`,
  ].filter(Boolean).join(" ");
  const lines = [`ripple: this edit broke ${count(breaks.length, "place")}.`];
  const room = MAX_MESSAGE_LENGTH - notes.length - 150;
  // Source lines save the agent a read, but not at the cost of places.
  const full = placeLines(breaks, true);
  const fitting = full.flat().join("\n").length <= room ? full : placeLines(breaks, false);
  let shown = 0;
  for (const entry of fitting) {
    if ([...lines, ...entry].join("\n").length > room) break;
    lines.push(...entry);
    shown++;
  }
  if (shown < breaks.length) {
    lines.push(`${breaks.length - shown} more: \`ripple edits analyze\` lists all.`);
  }
  return safeText([...lines, notes].join("\n").trim());
}

/** Only the hook after an edit lists places; this one names what they have in common. */
export function stopMessage(breaks: EditReport["breaks"]): string | undefined {
  if (breaks.length === 0) return undefined;
  const causes = [...Map.groupBy(breaks, ({ message }) => message)].slice(0, 4).map(
    ([message, group]) => {
      const files = [...new Set(group.map(({ file }) => file))];
      const more = files.length > 3 ? ` and ${files.length - 3} more` : "";
      return `${message} (${files.slice(0, 3).join(", ")}${more})`.slice(0, 200);
    },
  );
  const head = `ripple: ${count(breaks.length, "place")} that this session's edits broke ${
    breaks.length === 1 ? "is" : "are"
  } still broken.`;
  return safeText([head, ...causes, "`ripple edits analyze` lists them."].join("\n"));
}

/** One entry for each break, of which the first of each kind carries the heading. */
function placeLines(breaks: EditReport["breaks"], withCode: boolean): string[][] {
  return [...Map.groupBy(breaks, ({ message }) => message)].flatMap(([message, group]) =>
    group.map(({ file, line, code }, position) => [
      ...position === 0 ? [`${message}:`] : [],
      `  ${file}:${line}${withCode ? `  ${code.slice(0, 80).toWellFormed()}` : ""}`,
    ])
  );
}
