/**
 * The findings that evidence, or the lack of it, gives. Pure.
 * @module
 */

import { languageOf } from "@ripple/analysis/internal";
import { some } from "@ripple/analysis/internal/text";
import { digest } from "../../workspace/state/vault.ts";
import { command, quoted } from "../wording.ts";
import type { GateFacts } from "./decide.ts";
import type { Finding } from "./findings.ts";
import type { EvidenceAssessment } from "./evidence_assessment.ts";

export function evidenceFindings(facts: GateFacts, assessment: EvidenceAssessment): Finding[] {
  const waiver = (subject: unknown) => waiverOf(facts, subject);
  const { failingTests, failures, doubts } = assessment;
  const findings: Finding[] = [
    ...failures.map(({ command, source }): Finding => ({
      kind: "failed_evidence",
      why: `${quoted(command)} failed (${source}).`,
      fix: `Fix what makes ${quoted(command)} fail, then run it again` +
        (source === "executed" ? " through ripple: a reported pass cannot outrank it." : "."),
      waiver: waiver(command),
    })),
    ...doubts.map(({ command, status }): Finding => ({
      kind: "doubtful_evidence",
      why: `${quoted(command)} is recorded as ${status}.`,
      fix: `Run ${quoted(command)} and record its result, or ask a human to do without it.`,
      waiver: waiver(command),
    })),
  ];
  if (failingTests.length > 0) {
    const rerun = command("check", ...failingTests.slice(0, MAX_TESTS_NAMED));
    findings.unshift({
      kind: "failed_evidence",
      why: `${some(failingTests)} failed, and has not passed since.`,
      fix: `Fix the failure, then run \`${rerun}\`.`,
      command: rerun,
      waiver: waiver(failingTests),
    });
  }
  return findings.length > 0 || assessment.proof ? findings : missingEvidence(facts, assessment);
}

const MAX_TESTS_NAMED = 5;

/** A human accepts a finding for this content alone. */
function waiverOf({ observation }: GateFacts, subject: unknown): string {
  return digest([subject, observation.fingerprints[0]]);
}

function missingEvidence(facts: GateFacts, { fresh }: EvidenceAssessment): Finding[] {
  const { change, base, unstaged } = facts.observation;
  const sources = change.files.filter((file) =>
    languageOf(file.path) && (!file.formatOnly || file.commentsChanged)
  );
  const { leftOut, reachedData } = facts.tested;
  const foundNoTest = fresh.some(({ status, coversChange, reachesNoTest }) =>
    reachesNoTest || (status === "skipped" && coversChange)
  );
  const paths = [...sources.map(({ path }) => path), ...reachedData];
  if (paths.length === 0 || (foundNoTest && sources.every(({ formatOnly }) => formatOnly))) {
    return [];
  }
  const since = base !== undefined && base !== facts.head ? base.slice(0, 12) : undefined;
  const run = command("check", "--affected", ...since ? ["--base", since] : []);
  const tool = `the check tool with affected=true${since ? `, base="${since}"` : ""}`;
  const finding = { kind: "missing_evidence", command: run } as const;
  const fix = `Run \`${run}\` (${tool}).`;
  const strict = facts.policy?.requireExecutedEvidence;
  const named = facts.policy?.verificationCommands ?? [];
  const other = !strict
    ? `check it another way with \`ripple verify --run COMMAND\``
    : named.length > 0
    ? `run \`${command("verify", "--run", named[0])}\`, which the policy names`
    : `ask a human to accept it, or to name a check under "verificationCommands" in the policy`;
  if (foundNoTest) {
    const why = `No test reaches the change to ${some(paths)}.`;
    const fix = `Add a test and run \`${run}\`, or ${other}.`;
    return [{ ...finding, why, fix, waiver: waiverOf(facts, "no test") }];
  }
  const differing = [...paths.filter((path) => unstaged.includes(path)), ...leftOut];
  if (differing.length > 0) {
    const why = `What is staged of ${
      some(differing)
    } is not what the work tree holds and tests run.`;
    return [{ ...finding, why, fix: `Stage the rest of it, or stash it. ${fix}` }];
  }
  const notRun = fresh.findLast((entry) => entry.notRun)?.notRun;
  if (notRun) {
    return [{
      ...finding,
      why: `${some(notRun)} can fail by this change, and was skipped or not run.`,
      fix: `Make \`${command("check", notRun[0])}\` run it and pass, or ${other}.`,
      waiver: waiverOf(facts, "not run"),
    }];
  }
  const last = fresh.at(-1);
  const why = !last
    ? facts.intent.verificationEvidence.length > 0
      ? "The evidence is stale: files changed after it was recorded."
      : `No verification is recorded for the change to ${some(paths)}.`
    : last.source === "reported"
    ? "The policy accepts only evidence that ripple executed."
    : `${quoted(last.command)} neither covers the change's tests nor is named by the policy.`;
  return [{ ...finding, why, fix }];
}
