/**
 * What a change broke, and the diff that finishes it.
 * @module
 */

import { RippleError, type Snapshot } from "@ripple/analysis";
import {
  asBreaks,
  type Break,
  causeId,
  type Comparison,
  diagnose,
  type Diagnostic,
  mend,
  renamings,
  type Rewrite,
  type Suggestion,
  type Unchecked,
  uncheckedOf,
  unifiedDiff,
} from "@ripple/analysis/internal/edits";
import { decode, encode, type FilePair, type Status, versionOf } from "@ripple/analysis/internal";
import { isWithin } from "@ripple/analysis/internal/paths";
import { settle } from "../check/types/settle.ts";
import { repositoryConfig } from "../workspace/config.ts";
import { Checkout, Git } from "../workspace/git/checkout.ts";
import { checkoutOf, compareOver, type EditContext, pathIn, SESSION_ID } from "./context.ts";
import { unixText } from "./editing.ts";
import { type Advisory, type Ending, EventLog, type Run } from "./events.ts";
import { timeoutOf } from "./limits.ts";
import { analyzeOtherLanguages } from "./other_languages.ts";
import { type Mode, suggestedEditsMode, unparsed } from "./requirement.ts";

export interface AnalyzeInput {
  /** Only what the changes to these files or folders broke. */
  readonly files?: readonly string[];
  /** Compare with the merge base of this ref, not with `HEAD`. */
  readonly base?: string;
  /** Also mend the doubtful places that have a renamed member's old name. */
  readonly possible?: boolean;
  /** The one file's text before and after an edit, whole or the part replaced. */
  readonly before?: string;
  readonly after?: string;
}

export interface AnalyzeAnswer {
  /** How the analysis ended, as in its event. */
  readonly action: Ending["action"];
  readonly mode: Mode;
  /** False, in `required` mode only, while a break is open or a file could not be analyzed. */
  readonly requirement_met: boolean;
  /** The symbols that were added, removed, renamed or changed. */
  readonly changes: readonly {
    file: string;
    symbol?: string;
    status: Status;
    parts?: readonly string[];
  }[];
  /** The places that worked, and provably do not now. */
  readonly breaks: readonly Omit<Break, "within" | "likely">[];
  /** Old name to new, for symbols, parameters and files. */
  readonly rename_map: Readonly<Record<string, string>>;
  /** By `action`: `decide` needs a choice, `check` may be broken, and `fix` is in the diff. */
  readonly suggestions: readonly Suggestion[];
  /** One unified diff for `git apply`. Over MCP, one that is too long is left out whole. */
  readonly diff: string;
  /** The renames that the diff leaves undone, and why. */
  readonly refused?: readonly { symbol: string; reason: string }[];
  /** The renamed symbols whose old name the diff leaves standing in code that may mean them. */
  readonly unfinished?: readonly string[];
  /** The files whose effects are not known, and why. */
  readonly unavailable?: readonly { file: string; reason: string }[];
  /** The changes whose effect on some files could not be judged. */
  readonly unchecked?: readonly Unchecked[];
  /** Files that `edits apply` mends, but that are not UTF-8 and so cannot stand in `diff`. */
  readonly not_in_diff?: readonly string[];
  readonly advisories?: readonly Advisory[];
}

export interface Analysis {
  readonly answer: AnalyzeAnswer;
  /** The diff, as whole files. */
  readonly rewrites: readonly Rewrite[];
}

export async function analyzeEdits(input: AnalyzeInput, context: EditContext): Promise<Analysis> {
  const mode = suggestedEditsMode(repositoryConfig(context.root).tables, context.userConfig);
  const files = (input.files ?? []).map((file) => pathIn(context.root, file));
  const { pairs, refusal } = await pairsFor({ ...input, files }, context);
  const comparison = await compareOver(
    context,
    pairs ?? [],
    input.after === undefined ? "saved" : "unsaved",
  );
  const isAsked = (path: string) =>
    files.length === 0 ||
    files.some((file) => [path, comparison.oldPath(path)].some((p) => isWithin(file, p)));
  const renamed = renamings(comparison).filter(({ symbol }) =>
    isAsked(symbol.path) || isAsked(comparison.successor(symbol)!.path)
  );
  const log = await EventLog.of(context.folders.state, context.root, context.writeEvent);
  const trigger = "analyze_ripple_impact";
  const firing = {
    session_id: SESSION_ID,
    source_file: files.join(","),
    trigger,
    mode,
    rename_map_size: renamed.length,
  } as const;
  const analysis = await log.observe(firing, timeoutOf(trigger, context), async (run) => {
    const answer = pairs
      ? await analyze({ context, comparison, mode, run, isAsked, renamed }, input)
      : unanswered(
        mode,
        `unavailable_${mode}`,
        files,
        `only \`before\` can tell what it was. ${refusal}`,
      );
    return {
      action: answer.answer.action,
      suggestions_count: answer.answer.suggestions.length,
      answer,
    };
  });
  return analysis ?? unanswered(mode, "timed_out", files, "the analysis ran out of time");
}

interface Job {
  readonly context: EditContext;
  readonly comparison: Comparison;
  readonly mode: Mode;
  readonly run: Run;
  readonly renamed: ReturnType<typeof renamings>;
  isAsked(path: string): boolean;
}

async function analyze(
  { context, comparison, mode, run, isAsked, renamed }: Job,
  input: AnalyzeInput,
): Promise<Analysis> {
  const { possible } = input;
  const all = diagnose(comparison);
  const isWanted = ({ within, cause }: Diagnostic) =>
    isAsked(within.path) || (typeof cause !== "string" &&
      [cause, comparison.successor(cause) ?? cause].some(({ path }) => isAsked(path)));
  const wanted = new Set(all.filter(isWanted).map(causeId));
  const diagnostics = all.filter((diagnostic) => wanted.has(causeId(diagnostic)));
  const mending = await mend(comparison, diagnostics, {
    graphOf: (snapshot) => context.repository.graph(snapshot),
    possible,
    ignored: new Set(all.map(causeId)).difference(wanted),
  });
  const changed = comparison.change.files.filter(({ path }) =>
    isAsked(path) && !path.startsWith(".ripple/")
  );
  const { snapshot } = comparison.after.graph.index;
  const other = await analyzeOtherLanguages(context, snapshot, changed, run);
  // A link and its target are one file, which is edited once and under its own name.
  const edited = new Map(
    [...mending.files, ...other.files].map(([path, after]) => [
      pathIn(context.root, `${context.root}/${path}`),
      after,
    ]),
  );
  const rewrites = [...edited].sort(([a], [b]) => a < b ? -1 : 1)
    .map(([path, after]) => ({ path, before: snapshot.read(path)!, after }));
  const { diff, omitted } = unifiedDiff(rewrites);
  const breaks = [
    ...asBreaks(comparison, diagnostics).breaks.map(({ within: _, ...rest }) => rest),
    ...other.breaks,
  ];
  const suggestions = [...mending.suggestions, ...other.suggestions];
  const unavailable = [
    ...changed.flatMap((file) =>
      unparsed(file) ? { file: file.path, reason: unparsed(file)! } : []
    ),
    ...other.unavailable,
  ];
  const unchecked = await unsettled(uncheckedOf(comparison, isAsked), input, context);
  const renames = run.capped("rename_map_entries", [...renamed, ...other.renames]);
  const isBlind = unavailable.length > 0 && (mode === "required" || suggestions.length === 0);
  const answer: AnalyzeAnswer = {
    action: isBlind
      ? `unavailable_${mode}`
      : suggestions.length > 0
      ? "succeeded"
      : "no_suggestions",
    mode,
    requirement_met: mode === "advisory" ||
      (breaks.length + unavailable.length === 0 &&
        unchecked.every(({ needs }) => needs !== "files")),
    changes: changesIn(changed),
    breaks,
    rename_map: Object.fromEntries(renames.map(({ from, to }) => [from, to])),
    suggestions,
    diff,
    ...mending.refused.length > 0 && { refused: mending.refused },
    ...mending.unfinished.length > 0 && { unfinished: mending.unfinished },
    ...unavailable.length > 0 && { unavailable },
    ...unchecked.length > 0 && { unchecked },
    ...omitted.length > 0 && { not_in_diff: omitted },
    ...run.advisories.length > 0 && { advisories: run.advisories },
  };
  return { answer, rewrites };
}

/** A run of the type checker speaks of the saved files, and not of a text that the caller gave. */
async function unsettled(
  unchecked: readonly Unchecked[],
  { base, before, after }: AnalyzeInput,
  context: EditContext,
): Promise<readonly Unchecked[]> {
  const isSaved = before === undefined && after === undefined;
  const checkout = unchecked.length > 0 && isSaved && await checkoutOf(context);
  if (!checkout) return unchecked;
  const { commit } = await checkout.base(base);
  return await settle(unchecked, context, checkout, commit, "worktree") ?? [];
}

function unanswered(
  mode: Mode,
  action: Ending["action"],
  files: readonly string[],
  reason: string,
): Analysis {
  const unavailable = (files.length > 0 ? files : ["."]).map((file) => ({ file, reason }));
  const nothing = { changes: [], breaks: [], rename_map: {}, suggestions: [], diff: "" };
  return {
    answer: { action, mode, requirement_met: mode === "advisory", ...nothing, unavailable },
    rewrites: [],
  };
}

/** What lies inside something added, removed or renamed is not listed again. */
function changesIn(files: Comparison["change"]["files"]): AnalyzeAnswer["changes"] {
  return files.flatMap(({ path: file, status, units }) => {
    if (status === "added" || status === "removed") return [{ file, status }];
    const whole = new Set(
      units.flatMap((unit) => unit.status === "changed" ? [] : (unit.after ?? unit.before)!.name),
    );
    return units.flatMap(({ status, before, after, aspects }) => {
      const { name, within, kind } = (after ?? before)!;
      const follows = within.some((outer) => whole.has(outer)) || (name !== "" && whole.has(""));
      if (follows && aspects.length === 0 && (status === "renamed" || within.length > 0)) return [];
      const symbol = kind === "import" ? `import ${name}` : name;
      return [{
        file,
        ...symbol && { symbol },
        status,
        ...aspects.length > 0 && { parts: aspects },
      }];
    });
  });
}

/** The files that differ; undefined where nothing tells what they were. */
async function pairsFor(
  { files = [], base, before, after }: AnalyzeInput,
  context: EditContext,
): Promise<{ pairs?: readonly FilePair[]; refusal?: string }> {
  const { snapshot } = (await context.repository.graph()).index;
  if (before !== undefined || after !== undefined) {
    if (files.length === 1) return { pairs: [givenPair(snapshot, files[0], before, after)] };
    throw new RippleError(
      "usage",
      `Cannot use "${before === undefined ? "after" : "before"}": name its file too`,
    );
  }
  const git = await Git.findOrExplain(context.launcher, context.root);
  const [checkout, refusal] = typeof git === "string" ? [undefined, git] : [new Checkout(git)];
  const pairs = checkout && await checkout.differences(await checkout.base(base), "worktree");
  const known = [...snapshot.list().paths, ...(pairs ?? []).map(({ path }) => path)];
  const unknown = files.find((file) => !known.some((path) => isWithin(file, path)));
  if (unknown === undefined) return { pairs, refusal };
  throw new RippleError("not_found", `Cannot find "${unknown}": the repository has no such file`, {
    candidates: [],
  });
}

/** The saved file stands for a text that is not given, and completes two that are only parts. */
function givenPair(snapshot: Snapshot, path: string, before?: string, after?: string): FilePair {
  const bytes = snapshot.read(path);
  const saved = bytes && decode(path, bytes);
  let [old, now] = [before, after].map((text) => text && unixText(text));
  if (saved && old && now && old !== saved.text && now !== saved.text) {
    const holdsOnce = (part: string) => saved.text.split(part).length === 2;
    const isMade = holdsOnce(now) && (now.includes(old) || !holdsOnce(old));
    if (isMade) [old, now] = [saved.text.replace(now, () => old!), saved.text];
    else if (holdsOnce(old)) [old, now] = [saved.text, saved.text.replace(old, () => now!)];
  }
  const version = (text: string | undefined) =>
    text === undefined
      ? bytes && versionOf(bytes)
      : versionOf(saved ? encode(saved, text) : new TextEncoder().encode(text));
  return { path, before: version(old), after: version(now) };
}
