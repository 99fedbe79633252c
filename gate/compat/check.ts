/**
 * `check_staged` and `check_changed`: what a change touches, and, where an intent is named or
 * active, how it stands to that. They run no test.
 * @module
 */

import { type Change, type Graph, languageOf, type UnitChange } from "@ripple/analysis/internal";
import { testsForSymbols } from "@ripple/analysis/internal/select";
import { selectOptions } from "../check/affected/affected.ts";
import { outermost, textOf, unitId, unitOf } from "../authorize/decision/boundary.ts";
import { finds, type Verdict } from "../authorize/decision/decide.ts";
import { judge } from "../authorize/decision/judge.ts";
import { examine, type Examined, symbolOf } from "../authorize/decision/examine.ts";
import { IntentStore } from "../authorize/intent/store.ts";
import { FILE_RISKS, fileRisk, isIndexed } from "../authorize/plan/risk.ts";
import { highest } from "../authorize/policy/policy.ts";
import type { GateContext } from "../workspace/context.ts";
import { Checkout, Git } from "../workspace/git/checkout.ts";
import { differences, versionKey } from "../workspace/state/baseline.ts";
import { digest } from "../workspace/state/vault.ts";
import type { GateRequest } from "./gate.ts";
import { handoffFrom, outsideOf } from "./handoff.ts";
import { fitted, Lists } from "./lists.ts";
import type { ChangeAnswer } from "./model.ts";
import { agentActionsOf, reviewPacket, statusesOf } from "./verdicts.ts";

export async function checkChange(
  request: GateRequest,
  context: GateContext,
): Promise<ChangeAnswer> {
  const store = new IntentStore(context);
  const isPlanned = request.intentPath !== undefined || store.load().state === "active";
  const verdict = isPlanned
    ? await judge(context, store.active(request.intentPath).binding, request)
    : undefined;
  return await describeChange(request, context, verdict);
}

/** The change that the verdict is on, or without one the change that the request names. */
export async function describeChange(
  request: GateRequest,
  context: GateContext,
  verdict: Verdict | undefined,
): Promise<ChangeAnswer> {
  const { change, breaks } = verdict?.facts.observation ?? await unplanned(request, context);
  const graph = await context.repository.graph();
  const paths = change.files.map(({ path }) => path);
  const sources = paths.filter((path) => isIndexed(graph, path));
  const symbols = changedSymbols(graph, change, new Set(breaks.map(({ cause }) => cause)));
  const listed = symbols.map(({ found: _, ...symbol }) => symbol);
  const options = selectOptions(context.root, context.folders.cache);
  const tests = new Map<string, readonly string[]>();
  for (const file of new Lists(request.detail).cut("files", sources, MAX_FILES)) {
    const changed = symbols.flatMap(({ found }) => found?.path === file ? [found] : []);
    const subjects = changed.length > 0 ? changed : graph.symbolsIn(file).slice(0, 1);
    tests.set(file, (await testsForSymbols(graph, subjects, options)).runnable);
  }
  const described = (file: string) => {
    const own = new Lists(request.detail);
    const most = sources.length > 2 ? 2 : 5;
    const verificationTargets = own.cut("verificationTargets", tests.get(file)!, most);
    return { file, modificationRisk: fileRisk(graph, file), verificationTargets, ...own.omitted() };
  };
  const risks = sources.map((file) => fileRisk(graph, file));
  const highestRisk = risks.length > 0 ? highest(FILE_RISKS, risks) : "none";
  const missingFiles = paths.filter((path) => languageOf(path) && !sources.includes(path));
  const broken = breaks.map(({ file, line, message }) => ({ file, line, message }));
  return fitted(request.detail, (lists): ChangeAnswer => ({
    mode: request.mode,
    workspace: context.root,
    requiresAttention: verdict
      ? verdict.findings.some(({ kind }) => kind !== "missing_evidence")
      : highestRisk === "dangerous" || breaks.length + missingFiles.length > 0 ||
        symbols.some(({ contractRisk }) => contractRisk !== "none"),
    highestRisk,
    files: lists.cut("files", sources, MAX_FILES).map(described),
    changedSymbols: lists.cut("changedSymbols", listed, 12),
    skippedFiles: lists.cut("skippedFiles", paths.filter((path) => !languageOf(path)), 10),
    missingFiles: lists.cut("missingFiles", missingFiles, 10),
    ...broken.length > 0 && { breaks: lists.cut("breaks", broken, 5) },
    ...verdict && { intentValidation: validationOf(verdict, lists) },
    ...lists.bulk({
      baseRef: request.mode === "changed" ? request.baseRef ?? "HEAD" : undefined,
      changeFingerprint: verdict?.facts.observation.fingerprints.at(-1) ??
        digest(change.files.map(({ path, after }) => [path, versionKey(after)])),
      contractRisks: listed.filter(({ contractRisk }) => contractRisk !== "none"),
      agentActions: verdict ? agentActionsOf(verdict) : {
        trustedFindings: broken.map(({ file, line, message }) => `${file}:${line}: ${message}`),
        verifyBeforeCommit: [...new Set([...tests.values()].flat())],
        manualReviewRequired: missingFiles,
      },
      nextRequiredPhase: verdict?.phase ?? "plan_before_edit",
      nextRequiredAction: verdict
        ? handoffFrom("check", verdict, new Lists()).nextRequiredAction
        : "Name an intent to hold this change against its boundary.",
      stagedFiles: paths.length,
      checkedFiles: sources.length,
      reviewPacket: verdict && reviewPacket(verdict),
    }),
    ...lists.omitted(),
  }));
}

const MAX_FILES = 8;

async function unplanned({ mode, baseRef }: GateRequest, context: GateContext): Promise<Examined> {
  const checkout = new Checkout(await Git.open(context.launcher, context.root));
  const base = await checkout.base(baseRef === "HEAD" ? undefined : baseRef);
  const [from, to] = [
    mode === "worktree" ? "index" : base,
    mode === "staged" ? "index" : "worktree",
  ] as const;
  return await examine(context, checkout, await differences(checkout, from, to), to);
}

function changedSymbols(graph: Graph, change: Change, broken: ReadonlySet<string>) {
  return [...new Set(change.files.flatMap(({ units }) => outermost(units)))]
    .filter((unit) => unitOf(unit).name !== "" && unitOf(unit).kind !== "import")
    .map((unit) => {
      const symbol = unitId(unitOf(unit));
      const found = unit.after && symbolOf(graph, unit.after);
      const isContract = unit.status === "changed"
        ? unit.aspects.includes("signature")
        : unit.status !== "added";
      const isReturn = !isContract && unit.status === "changed" && returnsDiffer(change, unit);
      const isInUse = (isContract || isReturn) && found && graph.usesOf(found).calls.length > 0;
      return {
        symbol,
        symbolStatus: !unit.before ? "created" : unit.after ? "modified" : "deleted",
        changeKind: isContract
          ? "signature-or-contract"
          : isReturn
          ? "return-shape-review"
          : "implementation",
        contractRisk: broken.has(symbol) ? "high" : isInUse ? "review" : "none",
        found,
      };
    });
}

function returnsDiffer({ files }: Change, unit: UnitChange): boolean {
  const file = files.find(({ units }) => units.includes(unit))!;
  const [before, after] = (["before", "after"] as const).map((side) => {
    const { path, line, endLine } = unit[side]!;
    return textOf(path, file[side]).split("\n").slice(line - 1, endLine).map((code) => code.trim())
      .filter((code) => /^return\b/.test(code)).join();
  });
  return before !== after;
}

function validationOf(verdict: Verdict, lists: Lists) {
  const { intent, observation } = verdict.facts;
  const outside = outsideOf(verdict);
  const files = lists.cut("unplannedFiles", outside.files, 10);
  const symbols = lists.cut("unplannedSymbols", outside.symbols, 10);
  const breaks = finds(verdict, "broken_outside") ? observation.breaks : [];
  const causes = [...new Set(breaks.map(({ cause }) => cause))];
  const statuses = statusesOf(verdict);
  return {
    ...statuses,
    boundaryVerdict: {
      ...statuses.boundaryVerdict,
      changedOutsideBoundaryFiles: files,
      changedOutsideBoundarySymbols: symbols,
    },
    unplannedFiles: files,
    unplannedSymbols: symbols,
    protectedContractChanges: causes.filter((id) => intent.protectedContracts.includes(id)),
    unplannedContractChanges: causes.filter((id) => !intent.protectedContracts.includes(id)),
    handoff: handoffFrom("check", verdict, lists),
  };
}
