/**
 * The gate's answers, worded for a person.
 * @module
 */

import type * as Answers from "@ripple/gate/internal/answers";
import { count, type Style } from "../terminal/style.ts";
import type { View } from "./views.ts";

const HANDOFF_LISTS = ["why", "fixNow", "askHuman"];
const ALLOWED_LISTS = ["allowedFiles", "allowedSymbols"];

export function gateView(answer: GateDecision): View<GateDecision> {
  const crossed = answer.protocol === "ripple-gate" && !answer.canContinue &&
    answer.changedOutsideBoundaryFiles.length + answer.changedOutsideBoundarySymbols.length > 0;
  return {
    header: answer.protocol === "ripple-gate" ? "RIPPLE_GATE" : "RIPPLE_GATE_INTENT_BLOCK",
    lists: [...HANDOFF_LISTS, "doubtful", ...crossed ? ALLOWED_LISTS : []],
    *lines(answer, style) {
      const boundary = crossed && answer.protocol === "ripple-gate" ? allowed(answer) : [];
      yield* handoffLines(answer, style, section("Allowed", boundary, style));
      const doubts = answer.protocol === "ripple-gate" ? answer.doubtful ?? [] : [];
      const places = doubts.map(({ file, line, message }) => `${file}:${line}: ${message}`);
      yield* section("To check by hand", places, style);
    },
  };
}

export type GateDecision = Answers.GateAnswer | Answers.BlockedAnswer;

export const audit: View<Answers.AuditAnswer> = {
  header: "RIPPLE_AUDIT",
  lists: [...HANDOFF_LISTS, "verificationTargets"],
  *lines({ status, handoff, approvalStatus, verificationTargets }, style) {
    yield* handoffLines(handoff, style);
    yield* section("Tests of the plan", verificationTargets, style);
    yield `Audit: ${status}. Approval: ${approvalStatus.status}.`;
  },
};

export const repair: View<Answers.RepairAnswer> = {
  header: "RIPPLE_INTENT_DRIFT_REPAIR",
  lists: ["fixActions", "askHuman"],
  *lines({ status, fixActions, handoff }, style) {
    yield (handoff.canContinue ? style.good : style.bad)(status);
    yield* fixActions.map(({ instruction }, at) => `  ${at + 1}. ${instruction}`);
    yield* section("For a human", handoff.askHuman, style);
  },
};

export const change: View<Answers.ChangeAnswer> = {
  header: "RIPPLE_STAGED_CHECK",
  lists: [...HANDOFF_LISTS, "files", "changedSymbols", "skippedFiles", "missingFiles", "breaks"],
  *lines(answer, style) {
    const { files, changedSymbols, skippedFiles, missingFiles, breaks = [] } = answer;
    if (files.length + skippedFiles.length + missingFiles.length === 0) yield "No change.";
    for (const { file, modificationRisk, verificationTargets, omitted } of files) {
      yield `${style.path(file)} ${style.dim(`(${modificationRisk})`)}`;
      for (const { symbol, symbolStatus, changeKind } of changedSymbols) {
        if (!symbol.startsWith(`${file}::`)) continue;
        const how = symbolStatus === "modified" ? changeKind : symbolStatus;
        yield `  ${symbol.slice(file.length + 2)} ${style.dim(how)}`;
      }
      yield* verificationTargets.map((test) => style.dim(`  test: ${test}`));
      const more = omitted?.verificationTargets;
      if (more) yield style.dim(`  ... and ${count(more, "more test")}`);
    }
    yield* section("Not source", skippedFiles, style);
    yield* section("Deleted, or not indexed", missingFiles, style);
    if (answer.intentValidation) return yield* handoffLines(answer.intentValidation.handoff, style);
    yield* section("Broken", breaks.map((b) => `${b.file}:${b.line} ${b.message}`), style);
  },
};

export const plan: View<Answers.PlanAnswer> = {
  header: "RIPPLE_AGENT_CONTEXT",
  lists: [...ALLOWED_LISTS, "readFirst", "readIfNeeded", "verificationTargets", "humanGateReason"],
  *lines(answer, style) {
    const { targetFile, controlMode, boundaryRisk, readFirst, readIfNeeded } = answer;
    const title = answer.changeIntentPath ? "Saved a plan for" : "Plan for";
    yield `${title} ${style.path(targetFile)}: ${controlMode} mode, ${boundaryRisk} risk`;
    yield* section("May edit", allowed(answer), style);
    yield* section("Read first", readFirst.map((r) => `${r.file} ${style.dim(r.reason)}`), style);
    yield* section("Read if needed", readIfNeeded.map(({ file }) => file), style);
    yield* section("Tests", answer.verificationTargets, style);
    if (answer.humanGate !== "none") {
      const reasons = answer.humanGateReason?.join("; ");
      yield style.doubt(
        `A human's approval is ${answer.humanGate}${reasons ? `: ${reasons}` : ""}.`,
      );
    }
    yield* (answer.notes ?? []).map(style.doubt);
    yield answer.nextRequiredAction;
  },
};

export const evidence: View<Answers.EvidenceAnswer> = {
  header: "RIPPLE_VERIFICATION_EVIDENCE",
  *lines({ evidence: { command, status, source }, output, nextSteps }, style) {
    if (output) yield style.dim(output);
    const mark = status === "passed" ? style.good : status === "failed" ? style.bad : style.doubt;
    yield `Recorded as ${mark(status)} (${source}): ${command}`;
    yield* nextSteps;
  },
};

export const intent: View<Answers.IntentAnswer> = {
  header: "RIPPLE_INTENT_STATUS",
  *lines({ state, intent, error, nextRequiredAction }, style) {
    yield `The intent is ${style.bold(state)}${error ? `: ${error}` : ""}.`;
    if (intent) {
      yield `  ${intent.task}`;
      yield `  ${
        style.path(intent.targetFile)
      }, ${intent.controlMode} mode, since ${intent.createdAt}`;
    }
    yield nextRequiredAction;
  },
};

export const closed: View<Answers.ClosedAnswer> = {
  header: "RIPPLE_INTENT_CLOSED",
  lines: ({ archivePath }, style) => [`Closed, and archived in ${style.path(archivePath)}.`],
};

export const approval: View<Answers.ApprovalAnswer> = {
  header: "RIPPLE_APPROVAL_STATUS",
  lines: ({ status, approved, gate, why, nextSteps }, style) => [
    `Approval${gate ? ` (${gate})` : ""}: ${(approved ? style.good : style.bad)(status)}`,
    ...why.map((reason) => `  ${reason}`),
    ...nextSteps,
  ],
};

export const approved: View<Answers.Approval & { approvalPath: string }> = {
  header: "RIPPLE_APPROVAL",
  lines: ({ gate, approvedBy, approvalPath }, style) => [
    `${style.good("Approved")} (${gate}) by ${approvedBy}, in ${style.path(approvalPath)}.`,
  ],
};

export const policy: View<Answers.PolicyAnswer> = {
  header: "RIPPLE_POLICY_EXPLAIN",
  *lines(answer, style) {
    yield `${style.path(answer.targetFile)} ${style.dim(`under ${answer.policySource}`)}`;
    yield `  default mode: ${answer.effectiveMode}`;
    yield `  risk: ${answer.policyRisk}`;
    yield `  human approval: ${answer.humanGate}`;
    yield `  pr mode: ${answer.allowPrMode ? "allowed" : "not allowed"}`;
    yield* section("Matching rules", answer.matchedRules, style);
    yield* section("Why", answer.why, style);
  },
};

export const policySync: View<Answers.PolicySync> = {
  header: "RIPPLE_POLICY_SYNC",
  *lines({ status, missingRules }, style) {
    yield `The policy is ${status === "up-to-date" ? "up to date" : "missing some rules"}.`;
    yield* section("Add to riskRules", missingRules.map((rule) => JSON.stringify(rule)), style);
  },
};

export const focus: View<Answers.FocusAnswer> = {
  header: "RIPPLE_FOCUS",
  lists: ["imports", "importedBy", "symbols"],
  *lines(answer, style) {
    yield `${style.path(answer.projectPath)} ${style.dim(`(${answer.modificationRisk})`)}`;
    yield* section("Imports", answer.imports, style);
    yield* section("Imported by", answer.importedBy.map(({ file }) => file), style);
    yield* section("Symbols", symbolLines(answer, style), style);
  },
};

export const blast: View<Answers.BlastAnswer> = {
  header: "RIPPLE_BLAST_RADIUS",
  lists: ["directImporters"],
  lines: ({ projectPath, affectedCount, transitiveCount, directImporters }, style) => [
    `${style.path(projectPath)} is imported by ${count(affectedCount, "file")}, ` +
    `and reached from ${transitiveCount}`,
    ...directImporters.map(({ file, importerCount }) =>
      `  ${file} ${style.dim(count(importerCount, "importer"))}`
    ),
  ],
};

export const history: View<Answers.HistoryAnswer> = {
  header: "RIPPLE_HISTORY",
  *lines({ groups }, style) {
    if (groups.length === 0) yield "No change is recorded.";
    for (const { changedAt, filesChanged, symbolsChanged, omitted } of groups) {
      const bare = filesChanged.filter((f) => !symbolsChanged.some((s) => s.startsWith(`${f}::`)));
      yield* section(changedAt, [...symbolsChanged, ...bare], style);
      if (omitted) yield style.dim("  ... and more; --full gives all");
    }
  },
};

export const trail: View<{ events: readonly Answers.AuditEvent[] }> = {
  header: "RIPPLE_AUDIT_TRAIL",
  lines: ({ events }, style) =>
    events.length === 0
      ? ["Nothing was planned here yet."]
      : events.map(({ at, event, detail }) => `${style.dim(at)} ${style.bold(event)} ${detail}`),
};

export function symbolLines({ symbols }: Pick<Answers.FocusAnswer, "symbols">, style: Style) {
  return symbols.map(({ name, kind, line, callerCount }) =>
    `${name} ${style.dim(`${kind}, line ${line}, ${count(callerCount, "caller")}`)}`
  );
}

/** A heading over indented lines; nothing where there are none. */
export function section(title: string, items: readonly string[], style: Style): string[] {
  return items.length === 0 ? [] : [style.bold(`${title}:`), ...items.map((item) => `  ${item}`)];
}

function handoffLines(handoff: Answers.Handoff, style: Style, boundary: string[] = []): string[] {
  const { canContinue, decision, why, fixNow, askHuman, nextRequiredAction } = handoff;
  return [
    canContinue
      ? `${style.good("OPEN")} ${nextRequiredAction}`
      : `${style.bad("CLOSED")} ${decision}`,
    ...why.map((reason) => `  ${reason}`),
    ...boundary,
    ...section("Fix now", fixNow, style),
    ...section("For a human", askHuman, style),
  ];
}

function allowed(answer: Pick<Answers.GateAnswer, "allowedFiles" | "allowedSymbols">) {
  const { allowedFiles, allowedSymbols } = answer;
  const isWhole = (file: string) => !allowedSymbols.some((id) => id.startsWith(`${file}::`));
  return [...allowedSymbols, ...allowedFiles.filter(isWhole)];
}
