/**
 * The `check` operation: decides which tests to run, runs them, and keeps what they showed.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import { workTree } from "@ripple/analysis/internal";
import { repositoryConfig } from "../workspace/config.ts";
import type { Selection, SelectionContext, SelectionRequest } from "./affected/affected.ts";
import { answerOf, type CheckAnswer } from "./answer.ts";
import { type Project, Projects } from "./projects/projects.ts";
import { mainRootOf } from "./projects/python.ts";
import { checkSettings } from "./projects/settings.ts";
import { type CheckResult, runTests, type TestContext } from "./run_tests.ts";
import type { SearchContext } from "./types/environment.ts";
import { typeProjectsOf } from "./types/projects.ts";
import type { RecordContext } from "./types/record.ts";

export type { CheckAnswer, CheckResult };

/** What to check. With neither `tests` nor `affected`, the whole suite. */
export interface CheckRequest {
  /** Files, folders and test ids. */
  readonly tests?: readonly string[];
  /** Runs the tests that the current change can fail. */
  readonly affected?: boolean;
  /** Counts that change from the merge base with this ref. */
  readonly base?: string;
  readonly failFast?: boolean;
  /** By default the settings decide. */
  readonly trace?: boolean;
  /** The text of a trace file that the user named. */
  readonly carried?: string;
  /** False leaves the project's type checker out of a check of the affected tests. */
  readonly types?: boolean;
}

/** All that a check can reach. */
export type CheckContext = Omit<TestContext, "snapshot"> & SelectionContext & RecordContext & {
  readonly folders: { readonly git?: string; readonly gitCommon?: string };
};

/** Runs tests, and with the affected ones the type checker. The result also says how each test ended. */
export async function check(request: CheckRequest, context: CheckContext): Promise<CheckResult> {
  const result = await checkTests(request, context);
  if (request.types === false || !result.answer.selection) return result;
  const { withTypes } = await import("./with_types.ts");
  return { ...result, answer: await withTypes(result.answer, request.base, context) };
}

async function checkTests(request: CheckRequest, context: CheckContext): Promise<CheckResult> {
  const { tests = [], base, failFast, carried } = request;
  const isAffected = request.affected || base !== undefined;
  if (isAffected && tests.length > 0) {
    const cause = "give either tests, or ask for the affected ones";
    throw new RippleError("usage", `Cannot run "${tests[0]}": ${cause}`);
  }
  const selection = isAffected ? await affectedTests({ base, carried }, context) : undefined;
  if (selection && !selection.all && selection.tests.length === 0) {
    const summary = `nothing to run: ${whyNothing(selection)}`;
    const answer = { ...answerOf(context.root, [], 0), summary, selection: inBrief(selection) };
    return { answer, outcomes: [], runs: [] };
  }

  const trace = request.trace ??
    (await import("./affected/affected.ts")).tracesUnasked(context.root);
  const keepTrace = trace && await (await import("./tracing.ts")).beginTracing(context);
  const result = await runTests(
    {
      tests: selection?.runnable ?? tests,
      selected: selection && (!selection.all || selection.total === 0),
      expected: selection?.tests,
      failFast,
      trace,
    },
    {
      ...context,
      snapshot: workTree(context.root),
      mainRoot: mainRootOf(context.folders),
      changed: changedPaths(base, context),
    },
  );
  const kept = keepTrace ? keepTrace(result.runs) : undefined;
  const isTold = kept && (request.trace || kept.isTrouble);
  const notes = [...result.answer.notes ?? [], ...isTold ? [kept.note] : []];
  const answer = {
    ...result.answer,
    ...selection && { selection: inBrief(selection) },
    ...notes.length > 0 && { notes },
  };
  return { ...result, answer };
}

/** The new text of a trace file, given the old. */
export async function traceFile(
  root: string,
  cacheDir: string,
  carried?: string,
): Promise<{ text: string; wasRead: boolean }> {
  return (await import("./tracing.ts")).mergedTraceFile(cacheDir, root, carried);
}

/** How each part of the whole suite would be started. Nothing is run. */
export function testProjects(
  root: string,
): (Pick<Project, "runner" | "folder" | "command" | "python"> & { manager?: string })[] {
  return new Projects(root, workTree(root), checkSettings(repositoryConfig(root))).all()
    .map(({ runner, folder, command, python, interpreters: [{ command: first }] }) => ({
      ...{ runner, folder, command, python },
      ...first.length > 1 && { manager: first[0] },
    }));
}

/** The type checkers that the repository sets up. Nothing is run. */
export async function typeCheckers(
  context: SearchContext,
): Promise<{ checker: string; config: string; program?: string }[]> {
  return (await typeProjectsOf(context, workTree(context.root).list().paths))
    .map(({ checker, config, program }) => ({ checker: checker.name, config, program }));
}

const MAX_UNREACHED = 20;

/** Asks git once, and only if it is called. Outside a repository nothing counts as changed. */
function changedPaths(base: string | undefined, { root, launcher, folders }: CheckContext) {
  let paths: Promise<string[]> | undefined;
  const find = async () => {
    if (!folders.git) return [];
    const { Checkout, Git } = await import("../workspace/git/checkout.ts");
    const checkout = new Checkout(await Git.open(launcher, root));
    const pairs = await checkout.differences(await checkout.base(base), "worktree");
    return pairs.map(({ path }) => path);
  };
  return () => paths ??= find();
}

/** Where ripple knows no test at all, the project's own command may still find some. */
async function affectedTests(request: SelectionRequest, context: CheckContext): Promise<Selection> {
  const { selectTests } = await import("./affected/affected.ts");
  const selection = await selectTests(request, context);
  if (selection.all || selection.total > 0 || selection.changed.length === 0) return selection;
  return { ...selection, all: true, reason: "ripple found no test to choose from", unreached: [] };
}

function whyNothing({ changed }: Selection): string {
  return changed.length === 0 ? "no change bears on a test" : "no test reaches the change";
}

function inBrief(selection: Selection): CheckAnswer["selection"] {
  const { selected, total, all, reason, traced, stale_trace, wide, unreached } = selection;
  const rest = unreached.length - MAX_UNREACHED;
  const listed = [...unreached.slice(0, MAX_UNREACHED), ...rest > 0 ? [`… and ${rest} more`] : []];
  return { selected, total, all, reason, traced, stale_trace, wide, unreached: listed };
}
