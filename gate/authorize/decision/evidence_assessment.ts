/**
 * Says what an intent's evidence amounts to, for the content at hand. Pure.
 * @module
 */

import { diffChars } from "diff";
import type { Evidence } from "../intent/evidence.ts";
import type { Intent } from "../intent/intent.ts";
import type { Policy } from "../policy/policy.ts";

export interface EvidenceAssessment {
  /** What was recorded on this content. */
  readonly fresh: readonly Evidence[];
  /** The pass that counts, an executed one by preference. */
  readonly proof: Evidence | undefined;
  /** The tests that failed, on any content, and have not passed since. */
  readonly failingTests: readonly string[];
  /** Commands that failed on any content and have not passed since, where no test says why. */
  readonly failures: readonly Evidence[];
  /** Commands that were skipped, or whose result is unknown. */
  readonly doubts: readonly Evidence[];
}

/** `fingerprints` are those that stand for the content being judged. */
export function assessEvidence(
  { verificationEvidence: all, verificationTargets: targets }: Intent,
  policy: Policy | undefined,
  fingerprints: readonly string[],
): EvidenceAssessment {
  const fresh = all.filter(({ changeFingerprint = "" }) =>
    fingerprints.includes(changeFingerprint)
  );
  const isNamed = ({ command }: Evidence) =>
    policy?.verificationCommands?.some((named) => isSameCommand(named, command)) ?? false;
  const passes = fresh.filter(({ status }) => status === "passed");
  const covered = new Set(passes.flatMap(({ coveredTargets = [] }) => coveredTargets));
  const areCovered = targets.every((target) => covered.has(target));
  // Runs on the same content add up: a test is missing only where each of them missed it.
  const partial = passes.flatMap(({ missingTests }) => missingTests ? [new Set(missingTests)] : []);
  const addUp = partial.length > 0 && partial.reduce((a, b) => a.intersection(b)).size === 0;
  const proves = (entry: Evidence) =>
    entry.source === "executed" && entry.status === "passed" &&
    Boolean(
      entry.coversChange || (addUp && entry.missingTests) || isNamed(entry) ||
        (areCovered && entry.coveredTargets?.length),
    );

  const replaces = (later: Evidence, earlier: Evidence) => {
    const isOutranked = later.source === "reported" && earlier.source === "executed" &&
      (later.changeFingerprint === earlier.changeFingerprint || policy?.requireExecutedEvidence);
    if (isOutranked && !earlier.neverStarted) return false;
    if (isSameCommand(later.command, earlier.command)) return true;
    if (later.status !== "passed" || isNamed(earlier)) return false;
    if (earlier.neverStarted) return true;
    // Passing tests do not answer a failed type check, or any other check of another kind.
    if (proves(later) && wasMeantToTest(earlier)) return true;
    return (earlier.source === "reported" || proves(later)) && isMistyped(earlier, later);
  };
  const unreplaced = (entries: readonly Evidence[]) =>
    entries.filter((entry, at) => !entries.slice(at + 1).some((later) => replaces(later, entry)));
  const standing = unreplaced(fresh);
  // An edit does not answer a failure, and undoing one does not answer it for the earlier content.
  // A doubt takes a failure's place only while it is fresh, since only then does it close the gate.
  const lasting = all.filter((entry) => fresh.includes(entry) || !isDoubt(entry));
  const failed = [...new Set([...unreplaced(lasting), ...standing])];
  const onTrust = policy?.requireExecutedEvidence
    ? []
    : standing.filter((entry) => entry.source === "reported" || entry.isVouchedFor);
  return {
    fresh,
    proof: standing.findLast(proves) ?? onTrust.findLast(({ status }) => status === "passed"),
    failingTests: failingTests(all),
    failures: failed.filter(({ status, failedTests }) => status === "failed" && !failedTests),
    doubts: standing.filter(isDoubt),
  };
}

/** A failed test stands until it passes, whatever was edited or reported meanwhile. */
export function failingTests(evidence: readonly Evidence[]): string[] {
  const failing = new Set<string>();
  for (const { failedTests = [], clearedTests = [] } of evidence) {
    for (const id of clearedTests) failing.delete(id);
    for (const id of failedTests) failing.add(id);
  }
  return [...failing];
}

/** Two swapped letters are one removed and one added; this allows two such slips. */
const MAX_SLIP = 4;

function isDoubt({ source, status }: Evidence): boolean {
  return source === "reported" && (status === "skipped" || status === "unknown");
}

function isSameCommand(a: string, b: string): boolean {
  return a.trim().split(/\s+/).join(" ") === b.trim().split(/\s+/).join(" ");
}

/** Whether it was a run of tests. Any tests that it named as failed still have to pass by themselves. */
function wasMeantToTest({ source, runners, command }: Evidence): boolean {
  return source === "executed" ? runners !== undefined : /test|spec|jest|mocha/.test(command);
}

/** `test_a.py` is no misspelling of `test_b.py` where both exist. */
function isMistyped(earlier: Evidence, later: Evidence): boolean {
  return (earlier.namedPaths ?? []).every((path) => later.namedPaths?.includes(path)) &&
    diffChars(earlier.command, later.command, { maxEditLength: MAX_SLIP }) !== undefined;
}
