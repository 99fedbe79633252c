/**
 * Scores a selector: how many of the failing tests it chose, and how much of the suite.
 * @module
 */

import type { Ratio } from "../table.ts";

/** One selector's result on one fault. */
export interface Mark {
  /** The failing tests that it chose, of all that fail. */
  readonly caught: Ratio;
  /** The tests that it chose, of the whole suite. */
  readonly share: number;
  readonly missed: readonly string[];
}

/** `chosen` holds folders, files, suites, tests or single cases. */
export function mark(
  chosen: readonly string[],
  failing: readonly string[],
  suite: readonly string[],
): Mark {
  const isChosen = isWithin(chosen);
  const missed = failing.filter((test) => !isChosen(test));
  return {
    caught: { part: failing.length - missed.length, whole: failing.length },
    share: suite.filter(isChosen).length / suite.length,
    missed,
  };
}

/** Tells whether a test is one of these, or lies in one. */
export function isWithin(groups: readonly string[]): (test: string) => boolean {
  const ids = new Set(groups);
  return (test) =>
    [...test.matchAll(/\/|::|\[|$/g)].some(({ index }) => ids.has(test.slice(0, index)));
}

/** A selector's result on many faults. */
export interface Score {
  readonly caught: Ratio;
  /** The faults of which it chose every failing test, of those that fail any. */
  readonly complete: Ratio;
  readonly meanShare: number;
}

export function score(marks: readonly Mark[]): Score {
  const sum = (value: (mark: Mark) => number) => marks.reduce((all, one) => all + value(one), 0);
  const harmful = marks.filter(({ caught }) => caught.whole > 0);
  return {
    caught: { part: sum(({ caught }) => caught.part), whole: sum(({ caught }) => caught.whole) },
    complete: {
      part: harmful.filter(({ missed }) => missed.length === 0).length,
      whole: harmful.length,
    },
    meanShare: sum(({ share }) => share) / marks.length,
  };
}
