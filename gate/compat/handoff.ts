/**
 * The part that every view of a verdict shares: go on or stop, why, and what to do next.
 * @module
 */

import { type FileChange, languageOf } from "@ripple/analysis/internal";
import { some } from "@ripple/analysis/internal/text";
import { fileOf } from "../check/projects/targets.ts";
import { describeAllowance } from "../authorize/decision/allowances/model.ts";
import { openParts, outermost, textOf, unitId, unitOf } from "../authorize/decision/boundary.ts";
import { finds, type Verdict } from "../authorize/decision/decide.ts";
import { openDoubts } from "../authorize/decision/findings.ts";
import { type IntentSlot, problemOf, remedyFor } from "../authorize/intent/store.ts";
import { command, quoted } from "../authorize/wording.ts";
import { Lists } from "./lists.ts";
import type { BlockedAnswer, Handoff } from "./model.ts";

export function handoffOf(verdict: Verdict, lists: Lists = new Lists()): Handoff {
  const { decision, findings } = verdict;
  const canContinue = decision === "continue";
  const askHuman = questionsFor(verdict);
  const needsHuman = !canContinue && decision !== "repair";
  // Tests must run again after a repair, so ask for them only when nothing else is wrong.
  const pressing = findings.filter(({ kind }, at) => at === 0 || kind !== "missing_evidence");
  const why = canContinue ? whyOpen(verdict) : pressing.map(({ why }) => why);
  return {
    decision,
    canContinue,
    mustStop: !canContinue,
    needsHuman,
    nextRequiredAction: canContinue
      ? "Commit, or hand the change over."
      : verdict.phase === "approval_gate"
      ? askHuman[0]
      : findings[0].fix,
    why: [...lists.cut("why", why, MAX_FINDINGS), ...remarks(verdict)],
    fixNow: lists.cut("fixNow", [...new Set(pressing.map(({ fix }) => fix))], MAX_FINDINGS),
    askHuman,
  };
}

/** A check or a repair that finds nothing sends its reader on to the gate. */
export function handoffFrom(
  source: "check" | "repair" | "audit",
  verdict: Verdict,
  lists: Lists,
): Handoff {
  const handoff = handoffOf(verdict, lists);
  return {
    ...{ protocol: "ripple-agent-handoff", version: 1, source },
    ...handoff,
    ...source !== "audit" && handoff.canContinue &&
      { decision: "audit", nextRequiredAction: "Ask the gate." },
    ...lists.bulk({
      nextRequiredPhase: verdict.phase,
      summary: summaryOf(verdict),
      commands: commandsOf(verdict),
    }),
  };
}

/** The gate's answer where there is no usable intent. */
export function blockedAnswer(slot: IntentSlot, lists: Lists = new Lists()): BlockedAnswer {
  const fix = remedyFor(slot);
  const why = `There is no usable intent: ${problemOf(slot)}.`;
  return {
    protocol: "ripple-gate-intent-block",
    version: 1,
    status: "closed",
    decision: "create-intent",
    canContinue: false,
    mustStop: true,
    needsHuman: true,
    intentState: slot.state,
    nextRequiredAction: fix,
    why: [why],
    fixNow: [fix],
    askHuman: [],
    ...lists.bulk({
      nextRequiredPhase: "plan_before_edit",
      intentRef: slot.path,
      intentLoadError: slot.error,
      summary: why,
      commands: { ...NO_COMMANDS, plan: ["ripple plan --file <file> --task <task> --save"] },
    }),
  };
}

/** The decision in one sentence. */
export function summaryOf(verdict: Verdict): string {
  const [first] = verdict.findings;
  return first ? `The gate is closed. ${first.why}` : `The gate is open. ${whyOpen(verdict)[0]}`;
}

/** The command lines that apply now, by their purpose. */
export function commandsOf(verdict: Verdict): Record<string, readonly string[]> {
  const widen = wideningCommand(verdict);
  return {
    ...NO_COMMANDS,
    doctor: finds(verdict, "readiness") ? ["ripple doctor"] : [],
    plan: widen ? [widen] : [],
    replan: widen ? [widen] : [],
    check: ["ripple check --changed --intent latest"],
    audit: ["ripple audit"],
    repair: verdict.decision === "continue" ? [] : ["ripple repair"],
    approve: finds(verdict, "approval") ? ["ripple approve --reason <why>"] : [],
    verify: verdict.findings.flatMap(({ command }) => command ?? []),
  };
}

/** The files that may not be edited at all, and the symbols that changed outside the boundary. */
export function outsideOf({ crossings }: Verdict): { files: string[]; symbols: string[] } {
  const files = crossings.filter(({ isWholeFile, units }) =>
    isWholeFile || units.some((unit) => unitOf(unit).kind === "file")
  ).flatMap(({ file }) => [file.oldPath, file.path]);
  const symbols = crossings.flatMap(({ units, isWholeFile }) =>
    outermost(units).map(unitOf).filter(({ kind }) =>
      kind !== "file" && !(isWholeFile && (kind === "module" || kind === "import"))
    )
  );
  return { files: [...new Set(files)], symbols: [...new Set(symbols.map(unitId))] };
}

/** The command by which a human widens the plan to all that lies outside it, or is broken there. */
function wideningCommand(verdict: Verdict): string | undefined {
  const { intent } = verdict.facts;
  const broken = verdict.findings.filter(({ kind }) => kind === "broken_outside");
  const crossed = verdict.crossings.flatMap(({ file, isWholeFile, units }) => {
    const parts = outermost(units).flatMap(({ before, after }) =>
      [before, after].filter((u) => !!u)
    );
    const areSymbols = !isWholeFile && parts.every(({ name, kind }) => name && kind !== "import");
    return areSymbols ? parts.map(unitId) : [file.oldPath, file.path];
  });
  const wanted = [...crossed, ...broken.map(({ symbol }) => symbol!)];
  const parts = [...new Set([...openParts(intent), ...wanted])];
  if (wanted.length === 0) return undefined;
  const files = [...new Set(parts.map(fileOf))];
  if (files.length > MAX_WIDENED) return undefined;
  const isAnyGone = verdict.facts.observation.change.files.some(({ units }) =>
    units.some(({ status }) => status === "removed" || status === "renamed")
  );
  const words = parts.length <= MAX_WIDENED && parts.every((part) => part.includes("::"))
    ? [
      "function",
      "--file",
      files[0],
      ...parts.flatMap((id) => ["--symbol", id]),
      ...isAnyGone ? ["--new"] : [],
    ]
    : [intent.controlMode === "pr" ? "pr" : "task", ...files.flatMap((file) => ["--file", file])];
  return command("plan", "--save", "--mode", ...words);
}

const NO_COMMANDS = Object.fromEntries(
  ["doctor", "plan", "check", "audit", "repair", "approve", "unstage", "verify"]
    .map((purpose) => [purpose, []]),
);
const MAX_FINDINGS = 8;
const MAX_WIDENED = 25;
const APPROVE = "`ripple approve --reason <why>` at a terminal";
const PROMPT = "ripple_get_approval_status with request=true has the host ask them";

function questionsFor(verdict: Verdict): string[] {
  const widen = wideningCommand(verdict) ?? "ripple plan --save --mode task --file <each file>";
  const isAcceptable = verdict.findings.some(({ kind, waiver }) =>
    waiver && kind !== "failed_evidence"
  );
  return [
    finds(verdict, "readiness") && "Ask a human to put the safeguard back, or to close the intent.",
    finds(verdict, "outside", "broken_outside") &&
    `To keep it, a human widens the plan: \`${widen}\`.`,
    finds(verdict, "approval") && `Ask a human to approve the plan with ${APPROVE} (${PROMPT}).`,
    isAcceptable && `To keep it as it is, a human accepts it with ${APPROVE} (${PROMPT}).`,
  ].filter((question) => question !== false);
}

function whyOpen({ facts, assessment: { proof }, waived }: Verdict): string[] {
  const changed = facts.observation.change.files.length;
  const { scope, folder } = facts.observation;
  if (changed === 0) return [`Nothing is ${scope}${folder ? ` in ${folder}` : ""} since the plan.`];
  const how = proof?.source === "reported"
    ? `${quoted(proof.command)} is reported as passed; ripple did not see it run.`
    : proof && `ripple ran the checks: ${proof.note ?? `${quoted(proof.command)} passed`}.`;
  return [
    `${changed === 1 ? "1 file" : `${changed} files`} changed, inside the boundary.`,
    ...how ? [how] : [],
    ...waived.length > 0 ? [`A human accepted: ${some(waived.map(({ why }) => why), 2)}`] : [],
  ];
}

/** What closes no gate, and a reader should still know. */
function remarks({ facts: { observation, allowances }, assessment: { proof } }: Verdict): string[] {
  const { change, preexisting, unstaged, folder, beyond = [] } = observation;
  const reformatted = change.files.filter(isReformatted).map(({ path }) => path);
  const sites = openDoubts(observation).map(({ file, line }) => `${file}:${line}`);
  const retyped = (observation.unchecked ?? []).flatMap(({ needs, reason }) =>
    needs === "files" ? [] : reason
  );
  const remark = (items: readonly string[] = [], text: string, most = 2) =>
    items.length > 0 ? [`${text}: ${some(items, most)}.`] : [];
  return [
    ...remark(allowances.granted.map(describeAllowance), "Allowed beside the plan", MAX_FINDINGS),
    ...remark(
      observation.expectations.map(({ unit, line }) => `${unit.path}:${line}`),
      "Expected values changed",
    ),
    ...remark(reformatted, "Reformatted or commented, which changes no symbol"),
    ...remark(sites, "May be broken, though the graph cannot tell"),
    ...remark([...new Set(retyped)], "Types changed, and their uses are not checked"),
    ...remark(proof?.unreached, "No test reaches"),
    ...folder && beyond.length === 0
      ? [`The rest of the git repository is not judged, only: ${folder}.`]
      : remark(
        beyond,
        `Changed outside ${folder} since the plan, and not judged (${beyond.length})`,
      ),
    ...remark(unstaged, "Not staged, and so not judged"),
    ...remark(
      preexisting,
      `Uncommitted before the plan, and not approved by it (${preexisting.length})`,
    ),
  ];
}

/** Whether any line differs that belongs to no changed unit. */
function isReformatted({ path, formatOnly, before, after, units }: FileChange): boolean {
  if (formatOnly || !languageOf(path) || !before?.bytes || !after?.bytes) return formatOnly;
  const known = new Set(textOf(path, before).split("\n"));
  const isChanged = (line: number) =>
    units.some(({ after: unit }) => unit && unit.line <= line && line <= unit.endLine);
  // A decorator stands above its unit's first line, and imports share lines.
  return textOf(path, after).split("\n").some((text, at) =>
    !known.has(text) && !isChanged(at + 1) && !/^\s*(@|$)|\b(import|require)\b/.test(text)
  );
}
