/**
 * Keeps an answer within what a model should have to read, and has it say what was cut.
 * @module
 */

import { clip, truncationMark } from "@ripple/analysis/internal/text";

/** A JSON answer. */
export type Answer = Record<string, unknown>;

/** The most characters of JSON in an answer, unless the caller set a `limit`. */
export const BUDGET = 20_000;

const DEFAULT_LIMIT = 100;
/** Shorter text is an id or a path, which is useless when cut. */
const SHORTEST_CUT_TEXT = 400;

/**
 * Shortens the two lists whose ends are seldom read, so that they do not crowd out the callers.
 * Both are ranked: selection may give thousands of tests, and a common name hundreds of mentions.
 */
export function withFewerTails(whole: Answer): Answer {
  const answer = withFirst(whole, "tests", 30);
  const shorter = sizeOf(answer) > BUDGET ? withFirst(answer, "mentions", 20) : answer;
  if (shorter === answer) return answer;
  return { ...shorter, mentions_advice: "Give a limit to page through all of them" };
}

function withFirst(answer: Answer, list: string, count: number): Answer {
  const { [list]: entries, [`omitted_${list}`]: omitted = 0 } = answer;
  if (!Array.isArray(entries) || entries.length <= count) return answer;
  return {
    ...answer,
    [list]: entries.slice(0, count),
    truncated: true,
    [`omitted_${list}`]: Number(omitted) + entries.length - count,
  };
}

/** Asks again with a lower `limit` until the answer fits, which keeps its own counts right. */
export async function fitByPaging(
  first: Answer,
  askWith: (limit: number) => Answer | Promise<Answer>,
): Promise<Answer> {
  let answer = first;
  for (let limit = DEFAULT_LIMIT; limit > 1 && sizeOf(answer) > BUDGET;) {
    limit = Math.max(1, Math.floor(limit * 0.9 * BUDGET / sizeOf(answer)));
    answer = await askWith(limit);
  }
  return fitByCutting(answer);
}

/**
 * Shortens the longest lists and texts of any answer until it fits. `cut` then tells, by place, how
 * many entries or characters are missing.
 */
export function fitByCutting(answer: Answer, budget = BUDGET): Answer {
  if (sizeOf(answer) <= budget) return answer;
  // The largest allowance that fits, so that short lists stay whole while long ones give way.
  let [fits, tooLarge] = [0, budget];
  while (tooLarge - fits > 16) {
    const allowance = Math.floor((fits + tooLarge) / 2);
    if (sizeOf(cutTo(answer, allowance)) <= budget) fits = allowance;
    else tooLarge = allowance;
  }
  return cutTo(answer, fits);
}

function cutTo(answer: Answer, allowance: number): Answer {
  const cut: Record<string, number> = {};
  const note = (place: string, missing: number) => {
    if (missing > 0) cut[place] = (cut[place] ?? 0) + missing;
  };

  function shorten(value: unknown, place: string, room: number): unknown {
    if (typeof value === "string") {
      const kept = clip(value, Math.max(room, SHORTEST_CUT_TEXT));
      const missing = value.length - kept.length;
      note(place, missing);
      return missing > 0 ? kept + truncationMark(missing) : value;
    }
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) {
      const kept = within(value, room);
      note(place, value.length - kept.length);
      return kept.map((entry) => shorten(entry, `${place}[]`, room));
    }
    // An object with very many keys is a map, and is cut like a list.
    const all = Object.entries(value);
    const kept = place && all.length > DEFAULT_LIMIT ? within(all, room) : all;
    note(place, all.length - kept.length);
    return Object.fromEntries(
      kept.map(([key, field]) => [key, shorten(field, place ? `${place}.${key}` : key, room)]),
    );
  }

  const shortened = shorten(answer, "", allowance) as Answer;
  const advice = "The ripple command line prints all of it with --json";
  return { ...shortened, truncated: true, cut, cut_advice: advice };
}

/** The leading entries that fit, and always the first. */
function within<Entry>(entries: readonly Entry[], room: number): Entry[] {
  let used = 0;
  const firstOver = entries.findIndex((entry) => (used += sizeOf(entry) + 1) > room);
  return entries.slice(0, firstOver < 0 ? undefined : Math.max(1, firstOver));
}

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}
