/**
 * Scores one tool's answer against the truth, by the definitions in docs/measurements.md. An edge is a
 * pair of a line and a callee, and counts once however often it is written or made.
 * @module
 */

import type { Ratio } from "../table.ts";
import {
  type Answer,
  type ClaimedEdge,
  type Line,
  type Place,
  placeOf,
  type TrueEdge,
  type TrueSite,
  type Truth,
  type UnresolvedSite,
} from "./model.ts";

/** The measures, and the disagreements behind them. */
export interface Score {
  readonly precision: Ratio;
  readonly recall: Ratio;
  readonly recallOutsideTests: Ratio;
  readonly implicitRecall: Ratio;
  readonly accounted: Ratio;
  readonly unresolved: Ratio;
  readonly fanOut: Ratio;
  readonly misses: readonly Miss[];
  readonly falseEdges: readonly FalseEdge[];
  /** The `possible` edges of each line that has any. */
  readonly possibleByLine: readonly (readonly ClaimedEdge[])[];
}

/** An explicit edge that the tool lacks. */
export interface Miss extends TrueEdge {
  readonly inTest: boolean;
  /** Why the tool says it could not follow the site. Without one, the miss is silent. */
  readonly reason: string | undefined;
}

/** An `exact` edge that the oracle could judge, and did not confirm. */
export interface FalseEdge extends ClaimedEdge {
  /** What the line calls instead. */
  readonly actual: readonly Place[];
}

/** Compares an answer with the truth, in the files where the oracle knows of a site. */
export function score(truth: Truth, answer: Answer): Score {
  const lines = alignLines(truth, answer);
  const testFiles = new Set(truth.testFiles);
  const explicit = lines.flatMap((line) => distinct(line.real.filter((edge) => edge.explicit)));
  const misses = lines.flatMap((line) => missesOn(line, testFiles));
  const verdicts = lines.map(judgeExactEdges);
  const falseEdges = verdicts.flatMap((verdict) => verdict.refuted);
  const confirmed = sum(verdicts.map((verdict) => verdict.confirmed));
  const implicit = lines.flatMap(implicitEdgesFound);
  const callLines = lines.filter((line) => line.sites.some((site) => site.written));
  const possibleByLine = lines
    .map((line) => distinct(line.claimed.filter((edge) => edge.certainty === "possible")))
    .filter((edges) => edges.length > 0);
  return {
    precision: { part: confirmed, whole: confirmed + falseEdges.length },
    recall: allBut(misses, explicit),
    recallOutsideTests: allBut(
      misses.filter((miss) => !miss.inTest),
      explicit.filter((edge) => !testFiles.has(edge.file)),
    ),
    implicitRecall: { part: implicit.filter(Boolean).length, whole: implicit.length },
    accounted: allBut(misses.filter((miss) => miss.reason === undefined), explicit),
    unresolved: allBut(callLines.filter((line) => line.unresolved.length === 0), callLines),
    fanOut: { part: possibleByLine.flat().length, whole: possibleByLine.length },
    misses,
    falseEdges,
    possibleByLine,
  };
}

/** All that either side says about one line. */
interface AlignedLine {
  readonly sites: readonly TrueSite[];
  readonly real: readonly TrueEdge[];
  readonly claimed: readonly ClaimedEdge[];
  readonly unresolved: readonly UnresolvedSite[];
}

function alignLines(truth: Truth, answer: Answer): AlignedLine[] {
  const canonical = (place: Place) => truth.aliases[place] ?? place;
  const byLine = <T extends Line>(items: readonly T[]) => Map.groupBy(items, placeOf);
  const sites = byLine(truth.sites);
  const real = byLine(truth.edges.map((edge) => ({
    ...edge,
    callee: canonical(edge.callee),
    confirms: edge.confirms.map(canonical),
  })));
  const claimed = byLine(answer.edges.map((edge) => ({ ...edge, callee: canonical(edge.callee) })));
  const unresolved = byLine(answer.unresolved);
  const files = new Set(truth.sites.map((site) => site.file));
  const claimedLines = answer.edges.filter((edge) => files.has(edge.file)).map(placeOf);
  const places = new Set(answer.sample ?? [...sites.keys(), ...real.keys(), ...claimedLines]);
  return [...places].map((place) => ({
    sites: sites.get(place) ?? [],
    real: real.get(place) ?? [],
    claimed: claimed.get(place) ?? [],
    unresolved: unresolved.get(place) ?? [],
  }));
}

function missesOn(line: AlignedLine, testFiles: ReadonlySet<string>): Miss[] {
  const found = calleesOf(line.claimed);
  return distinct(line.real.filter((edge) => edge.explicit && !found.has(edge.callee)))
    .map((edge) => ({ ...edge, inTest: testFiles.has(edge.file), reason: reasonFor(edge, line) }));
}

/** Doubt about another call on the same line does not account for this one. */
function reasonFor(edge: TrueEdge, { sites, unresolved }: AlignedLine): string | undefined {
  const written = new Set(sites.filter((site) => site.written).map((site) => site.name));
  const own = unresolved.find(({ name }) => name === edge.name);
  return (own ?? unresolved.find(({ name }) => !written.has(name)))?.reason;
}

function implicitEdgesFound({ real, claimed }: AlignedLine): boolean[] {
  const explicit = calleesOf(real.filter((edge) => edge.explicit));
  const found = calleesOf(claimed);
  return [...calleesOf(real).difference(explicit)].map((callee) => found.has(callee));
}

function judgeExactEdges({ sites, real, claimed }: AlignedLine) {
  const proven = new Set(real.flatMap((edge) => [edge.callee, ...edge.confirms]));
  const exact = distinct(claimed.filter((edge) => edge.certainty === "exact"));
  return {
    confirmed: exact.filter((edge) => proven.has(edge.callee)).length,
    refuted: exact
      .filter((edge) => !proven.has(edge.callee) && canJudge(edge, sites))
      .map((edge) => ({ ...edge, actual: [...calleesOf(real)] })),
  };
}

/** An answer has no columns: an edge is from the sites of its name, or else from any on the line. */
function canJudge(edge: ClaimedEdge, sites: readonly TrueSite[]): boolean {
  const named = sites.filter(({ name }) => name !== null && edge.names.includes(name));
  const candidates = named.length > 0 ? named : sites;
  return candidates.length > 0 && candidates.every((site) => site.judged);
}

function calleesOf(edges: readonly { callee: Place }[]): Set<Place> {
  return new Set(edges.map((edge) => edge.callee));
}

function distinct<T extends { callee: Place }>(edges: readonly T[]): T[] {
  return [...new Map(edges.map((edge) => [edge.callee, edge])).values()];
}

function allBut(excluded: readonly unknown[], all: readonly unknown[]): Ratio {
  return { part: all.length - excluded.length, whole: all.length };
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
