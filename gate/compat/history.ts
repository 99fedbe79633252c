/**
 * The history as `get_recent_changes` gives it.
 * @module
 */

import { fileOf } from "../check/projects/targets.ts";
import { readHistory } from "../authorize/history/history.ts";
import type { GateContext } from "../workspace/context.ts";
import { Lists } from "./lists.ts";
import type { HistoryAnswer } from "./model.ts";

/** The stored history and what has changed since, in groups, newest first. Writes nothing. */
export async function recentChanges(
  { limit = 10, detail }: { limit?: number; detail?: string },
  context: GateContext,
): Promise<HistoryAnswer> {
  const events = await readHistory(context);
  const changes = events.filter(({ type }) => type !== "baseline_snapshot");
  const all = [...Map.groupBy(changes, (event) => event.changeGroup ?? `${event.timestamp}`)];
  const groups = all.reverse().slice(0, Math.min(limit, MAX_GROUPS)).map(([id, events]) => {
    const lists = new Lists(detail);
    const sources = [...new Set(events.map(({ source }) => source))];
    const files = [...new Set(sources.map(fileOf))];
    return {
      changedAt: new Date(events.at(-1)!.timestamp).toISOString(),
      filesChanged: lists.cut("filesChanged", files, 20),
      symbolsChanged: lists.cut("symbolsChanged", sources.filter((s) => s.includes("::")), 20),
      ...lists.bulk({ id, eventCount: events.length, relatedFiles: files, events }),
      ...lists.omitted(),
    };
  });
  return {
    groups,
    totalEvents: events.length,
    returnedGroups: groups.length,
    totalGroups: all.length,
  };
}

const MAX_GROUPS = 100;
