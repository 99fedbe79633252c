/**
 * Works out a plan: its boundary, its risk, who must agree to it, what to read and what to run.
 * It writes nothing.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import { type CodeSymbol, type Graph, languageOf } from "@ripple/analysis/internal";
import { isTestFile, testIdsIn } from "@ripple/analysis/internal/query";
import { testsForFiles, testsForSymbols } from "@ripple/analysis/internal/select";
import { fileOf } from "../../check/projects/targets.ts";
import { selectOptions } from "../../check/affected/affected.ts";
import type { GateContext } from "../../workspace/context.ts";
import { holds } from "../decision/boundary.ts";
import type { Boundary } from "../intent/intent.ts";
import { explainPolicy, guessedRisk, isHigh, type PolicyExplanation } from "../policy/explain.ts";
import {
  type ControlMode,
  highest,
  HUMAN_GATES,
  type HumanGate,
  type Policy,
  type Risk,
  RISKS,
} from "../policy/policy.ts";
import { type ReadingList, readingList } from "./reading_list.ts";
import {
  callerCount,
  type Calls,
  callsTo,
  FILE_RISKS,
  type FileRisk,
  fileRisk,
  importersOf,
  isIndexed,
  mentioningFiles,
  symbolsOf,
  withReferences,
} from "./risk.ts";
import { plannedFile, plannedSymbol } from "./targets.ts";

export interface PlanRequest {
  readonly task?: string;
  readonly filePath?: string;
  readonly targetFile?: string;
  /** More files, for the `task` and `pr` modes. */
  readonly files?: readonly string[];
  readonly controlMode?: ControlMode;
  readonly mode?: ControlMode;
  readonly symbol?: string;
  readonly allowedSymbols?: readonly string[];
  /** Lets symbols be named that do not exist yet. */
  readonly isNew?: boolean;
  /** Leaves out the search for callers and tests, which is most of a plan's time. */
  readonly quick?: boolean;
  readonly saveIntent?: boolean;
  readonly intentPath?: string;
  readonly tokenBudget?: number;
  readonly detail?: string;
}

export interface Draft extends Boundary, ReadingList {
  readonly task: string;
  readonly targetFile: string;
  /** The files that it is about, which `brainstorm` may not edit. */
  readonly files: readonly string[];
  readonly tokenBudget: number;
  readonly risk: FileRisk;
  readonly why: string;
  readonly boundaryRisk: Risk;
  readonly humanGate: HumanGate;
  readonly humanGateReason: readonly string[];
  readonly policy: Policy | undefined;
  readonly policyExplanation: PolicyExplanation;
  readonly verificationTargets: readonly string[];
  /** The symbols inside the boundary that other files call. */
  readonly protectedContracts: readonly string[];
  /** The most called of the symbols inside the boundary. */
  readonly symbolFocus: readonly { readonly symbol: string; readonly callerCount: number }[];
}

export async function draftPlan(
  request: PlanRequest,
  policy: Policy | undefined,
  context: GateContext,
): Promise<Draft> {
  const graph = await context.repository.graph();
  const { files, ...boundary } = boundaryOf(request, policy, graph, context.root);
  const explanations = files.map((file) => explainPolicy(policy, file, boundary.controlMode));
  const barred = explanations.find(({ allowPrMode }) => !allowPrMode);
  if (boundary.controlMode === "pr" && barred) {
    const cause = "the policy does not allow pr mode there; use task, file or function mode";
    throw new RippleError("not_allowed", `Cannot plan "${barred.targetFile}": ${cause}`);
  }
  // A policy that guesses risk asks for a human by the number of callers, so those are still found.
  const searched = request.quick && policy?.guessRisk === false ? [] : files;
  const symbols = searched.flatMap((file) => isIndexed(graph, file) ? graph.symbolsIn(file) : [])
    .filter(({ path, qualifiedName }) =>
      boundary.controlMode !== "function" || holds(boundary, path, qualifiedName)
    );
  const calls = callsTo(graph, symbols);
  // A whole file's users are its importers. Single symbols need their other uses listed too.
  const isNarrow = boundary.controlMode === "function";
  const uses = isNarrow ? withReferences(graph, calls) : calls;
  const mentions = new Map(
    isNarrow ? symbols.map((symbol) => [symbol, mentioningFiles(graph, symbol)]) : [],
  );
  const dependents = searched.map((file) => dependentsOf(graph, boundary, file, uses));
  const pathRisk = (file: string) => guessedRisk(policy, file);
  const risks = searched.map((file, at) => fileRisk(graph, file, dependents[at]))
    .map((risk) => risk === "dangerous" && policy?.guessRisk === false ? "caution" : risk);
  const reasons = files.flatMap((file, at) => [
    ...isHigh(pathRisk(file)) ? [`the path ${file} suggests ${pathRisk(file)} risk`] : [],
    ...risks[at] === "dangerous" ? [`${dependents[at]} files depend on this part of ${file}`] : [],
  ]);
  const tests = request.quick ? [] : await testsFor(graph, files, symbols, context);
  const boundaryRisk = highest(RISKS, [
    ...files.map(pathRisk),
    ...risks.map((risk) => RISKS[FILE_RISKS.indexOf(risk)]),
    ...explanations.flatMap(({ policyRisk }) => policyRisk === "none" ? [] : [policyRisk]),
  ]);
  const task = request.task?.trim() || `Change ${files[0]}`;
  const tokenBudget = Math.min(Math.max(request.tokenBudget ?? 4000, 1000), 32_000);
  return {
    ...boundary,
    ...readingList(graph, { task, files: searched, calls, uses, mentions, tests }, tokenBudget),
    task,
    targetFile: files[0],
    files,
    tokenBudget,
    risk: FILE_RISKS[Math.min(RISKS.indexOf(boundaryRisk), FILE_RISKS.length - 1)],
    why: searched.length > 0 ? `${dependents[0]} other files depend on the target` : "not searched",
    boundaryRisk,
    humanGate: reasons.length > 0
      ? "required-before-edit"
      : highest(HUMAN_GATES, explanations.map(({ humanGate }) => humanGate)),
    humanGateReason: [...new Set([...explanations.flatMap(({ why }) => why), ...reasons])],
    policy,
    policyExplanation: explanations[0],
    verificationTargets: tests,
    protectedContracts: symbols
      .filter((symbol) => uses.get(symbol)!.some((site) => site.path !== symbol.path))
      .map(idOf),
    symbolFocus: symbols.filter(({ qualifiedName }) => qualifiedName !== "")
      .map((symbol) => ({ symbol: idOf(symbol), callerCount: callerCount(calls, symbol) }))
      .sort((a, b) => b.callerCount - a.callerCount).slice(0, MAX_IN_FOCUS),
  };
}

/** With more tests than this, their files are named. */
const MAX_TEST_IDS = 10;
const MAX_IN_FOCUS = 12;

function idOf({ path, qualifiedName }: CodeSymbol): string {
  return `${path}::${qualifiedName}`;
}

function boundaryOf(request: PlanRequest, policy: Policy | undefined, graph: Graph, root: string) {
  const typed = [request.filePath || request.targetFile, ...request.files ?? []];
  const named = [...new Set(typed.flatMap((path) => path ? [plannedFile(root, path)] : []))];
  const refuse = (cause: string) =>
    new RippleError("usage", `Cannot plan "${named[0] ?? request.task ?? ""}": ${cause}`);
  if (named.length === 0) throw refuse("name the file to be edited with targetFile (--file)");
  const controlMode = request.controlMode ?? request.mode ?? policy?.defaultMode ?? "file";
  const names = [...request.symbol ? [request.symbol] : [], ...request.allowedSymbols ?? []];
  const whole = names.filter((name) => name.endsWith("::*")).map((name) =>
    plannedFile(root, name.slice(0, -3))
  );
  const symbols = names.filter((name) => !name.endsWith("::*"))
    .map((name) => plannedSymbol(graph, root, named[0], name, request.isNew ?? false));
  if (controlMode === "function" && symbols.length === 0) {
    const near = symbolsOf(graph, named[0]).slice(0, 5).map(({ qualifiedName }) => qualifiedName);
    throw refuse(
      `function mode needs a symbol${near.length > 0 ? `, such as ${near.join(", ")}` : ""}`,
    );
  }
  const files = [...new Set([...named, ...symbols.map(({ path }) => path), ...whole])];
  // A source file is opened whole only by name, so that a forgotten symbol cannot do it.
  const bare = named.find((file) =>
    symbols.every(({ path }) => path !== file) && !whole.includes(file) &&
    isIndexed(graph, file) && !isTestFile(graph, file)
  );
  if (controlMode === "function" && bare) {
    throw refuse(`no symbol of ${bare} is named; name one as ${bare}::name, or all as ${bare}::*`);
  }
  if (controlMode === "file" && files.length > 1) {
    throw refuse("file mode takes one file; use task mode for several");
  }
  return {
    controlMode,
    files,
    editableFiles: controlMode === "brainstorm" ? [] : files,
    allowedSymbols: controlMode === "function" ? [...new Set(symbols.map(({ id }) => id))] : [],
  };
}

/**
 * How many other files, tests apart, call what may change in a file, or import all of it.
 * A whole file is never rated lower than by its importers alone, as other answers rate it.
 */
function dependentsOf(
  graph: Graph,
  boundary: Boundary,
  file: string,
  calls: Calls,
): number {
  const callers = [...calls].filter(([{ path }]) => path === file)
    .flatMap(([, sites]) => sites.map(({ path }) => path));
  const isNarrow = boundary.controlMode === "function" && !holds(boundary, file, "");
  const importers = isNarrow ? [] : importersOf(graph, file);
  const others = [...new Set([...callers, ...importers])]
    .filter((path) => path !== file && !isTestFile(graph, path));
  return Math.max(others.length, importers.length);
}

async function testsFor(
  graph: Graph,
  files: readonly string[],
  symbols: readonly CodeSymbol[],
  { folders, root }: GateContext,
): Promise<string[]> {
  const options = selectOptions(root, folders.cache);
  const unparsed = files.filter((file) => !languageOf(file) && graph.index.has(file));
  const selections = [
    ...symbols.length > 0 ? [await testsForSymbols(graph, symbols, options)] : [],
    ...unparsed.length > 0 ? [await testsForFiles(graph, unparsed, options)] : [],
  ];
  const tests = selections.flatMap(({ tests }) => tests);
  const runnable = selections.flatMap(({ all, tests, runnable }) => all ? tests : runnable);
  const own = files.filter((file) => testIdsIn(graph, file).length > 0);
  const ids = [tests, runnable].find(({ length }) => length <= MAX_TEST_IDS) ??
    tests.map(fileOf);
  return [...new Set([...own, ...ids.filter((id) => !own.includes(fileOf(id)))])];
}
