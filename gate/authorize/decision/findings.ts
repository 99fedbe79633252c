/**
 * A *finding* is one reason for the gate to stay closed, with the next action. These are the rules
 * that make them from the change itself. Pure. No advice here throws work away or hides it.
 * @module
 */

import type { FileChange, UnitChange } from "@ripple/analysis/internal";
import { some } from "@ripple/analysis/internal/text";
import { CONFIG_PATH } from "../../workspace/config.ts";
import { versionKey } from "../../workspace/state/baseline.ts";
import { digest } from "../../workspace/state/vault.ts";
import type { Boundary } from "../intent/intent.ts";
import { POLICY_PATH } from "../policy/policy.ts";
import { quoted } from "../wording.ts";
import type { Allowances } from "./allowances/model.ts";
import { type Crossing, crossingOf, holds, outermost, unitId, unitOf } from "./boundary.ts";
import type { Examined, PlacedBreak } from "./examine.ts";
import type { Observation } from "./observe.ts";

export type FindingKind =
  /** The hook, workflow, policy or ignore line is gone since the plan was saved. */
  | "readiness"
  /** ripple's policy or config changed, or the policy forbids the plan. */
  | "policy"
  /** A test was removed, or may prove less. */
  | "weakened_test"
  /** A check was reported as `skipped` or `unknown`. */
  | "doubtful_evidence"
  /** Code outside the boundary broke. */
  | "broken_outside"
  /** The approval is missing or stale. */
  | "approval"
  /** A test or check failed. */
  | "failed_evidence"
  /** Something changed outside the boundary. */
  | "outside"
  /** Planned code, or a follow-up edit, broke. */
  | "broken_inside"
  /** A file no longer parses. */
  | "unparsed"
  /** A change is unchecked, and a type checker or missing files could settle it. */
  | "unchecked"
  /** Follow-up edits are open, where suggested edits are `required`. */
  | "follow_up"
  /** Something changed, and has no fresh evidence. */
  | "missing_evidence";

export interface Finding {
  readonly kind: FindingKind;
  readonly file?: string;
  readonly line?: number;
  /** The symbol that it is about. For `outside`, absent where the whole file is. */
  readonly symbol?: string;
  readonly why: string;
  readonly fix: string;
  /** What to run for `fix`. */
  readonly command?: string;
  /** Present where a human may accept it. It changes with the content that they would see. */
  readonly waiver?: string;
}

/** What lies outside the boundaries. The rules' own files are left to `ruleFindings`. */
export function crossingsOf(
  boundaries: readonly Boundary[],
  files: readonly FileChange[],
  testFiles: ReadonlySet<string>,
): Crossing[] {
  return files.filter((file) => !isRuleFile(file.path) || !isRuleFile(file.oldPath))
    .flatMap((file) => crossingOf(boundaries, file, testFiles.has(file.path)) ?? []);
}

/** One finding for a file that is not open at all, else one for each unit. */
export function crossingFindings(
  { file, isWholeFile, units }: Crossing,
  { refused }: Pick<Allowances, "refused">,
  observation?: Pick<Observation, "hiddenEdits" | "scope" | "dirtyAtStart" | "filtered">,
): Finding[] {
  const place = observation?.hiddenEdits.find((edit) => edit === file)?.place;
  const isInherited = observation?.scope === "staged" && observation.dirtyAtStart.has(file.path);
  const filter = !place && observation?.filtered.get(file.path);
  if (filter) {
    return [{
      kind: "outside",
      file: file.path,
      why: `${file.path} may have changed, outside the boundary: git passes it through the ` +
        `filter ${quoted(filter)}, which ripple does not run.`,
      fix: `Stage ${file.path}, so that git runs the filter, then ask the gate again.`,
    }];
  }
  const finding = (name: string, what: string): Finding => ({
    kind: "outside",
    file: file.path,
    why: `${name} ${what}${place ? ` in ${place}` : ""}, outside the boundary.` +
      (refused?.has(name) ? ` It is no helper: ${refused.get(name)}.` : ""),
    fix: isInherited
      ? `${name} held edits before the plan: ask a human to commit them, or to widen the plan.`
      : place
      ? `Bring ${name} in ${place} in line with the work tree: stage and commit the correction.`
      : `Undo your own change to ${name} (keep a copy), or ask a human to widen the plan.`,
  });
  if (isWholeFile) {
    const what = file.status === "renamed"
      ? `was renamed from ${file.oldPath}`
      : VERBS[file.status];
    return [{ ...finding(file.path, what), line: units[0]?.after?.line }];
  }
  return outermost(units).map((unit) => {
    const symbol = unitId(unitOf(unit));
    return { ...finding(symbol, whatHappened(unit)), symbol, line: unit.after?.line };
  });
}

/** An edit to the policy or to the test settings changes what the gate itself asks. */
export function ruleFindings(files: readonly FileChange[]): Finding[] {
  return files.filter(({ path, oldPath }) => isRuleFile(path) || isRuleFile(oldPath))
    .map(({ path, status, after }) => ({
      kind: "policy",
      file: path,
      why: `${path} ${VERBS[status]}, and it sets the gate's own rules.`,
      fix: `Undo your own change to ${path} (keep a copy), or ask a human to accept it.`,
      waiver: digest([path, versionKey(after)]),
    }));
}

/** Tests that prove less, places that broke, and files whose units cannot be told apart. */
export function harmFindings(
  boundaries: readonly Boundary[],
  examined: Examined,
  { granted, mendable }: Allowances,
): Finding[] {
  const contentOf = (path: string) =>
    versionKey(
      examined.change.files.find((file) => [file.path, file.oldPath].includes(path))?.after,
    );
  const isSuggested = (id: string) =>
    granted.some(({ kind, symbol }) => kind === "follow-up" && symbol === id);
  const held = examined.weakenings.filter(({ unit, edit }) => !(edit && isSuggested(unitId(unit))));
  const weakened = held.map(({ unit, how, edit }): Finding => ({
    kind: "weakened_test",
    file: unit.path,
    line: unit.line,
    symbol: unitId(unit),
    why: `The test code ${unitId(unit)} ${edit ? `${edit}, so perhaps it ${how}` : how}.`,
    fix: `Put back what ${unitId(unit)} checked, or ask a human to accept the loss.`,
    waiver: digest([unitId(unit), how, contentOf(unit.path)]),
  }));
  const suspects = examined.doubtful.filter(isProbablyLost);
  const broken = [...examined.breaks, ...suspects].map((place): Finding => {
    const { file, line, holder, message, code, likely } = place;
    const symbol = holder ? `${file}::${holder}` : file;
    const isPlanned = boundaries.some((boundary) => holds(boundary, file, holder));
    const isInside = isPlanned || mendable.some((one) => one.file === file && one.line === line);
    const fix = isInside && !isPlanned
      ? "Run `ripple edits apply`: the plan allows the follow-up edits that it makes."
      : isInside
      ? `Update ${symbol} at line ${line}.`
      : `Keep the change compatible with ${symbol}, or ask a human to widen the plan to it.` +
        (place.kind === "removed" && hasNewSymbol(examined, place.cause) ? RENAME_FIRST : "");
    return {
      kind: isInside ? "broken_inside" : "broken_outside",
      file,
      line,
      symbol,
      why: `${file}:${line} is ${likely ? "probably " : ""}broken: ${message}.`,
      fix: likely ? `${fix} If the line means something else, ask a human to accept it.` : fix,
      ...likely && { waiver: digest([file, message, code]) },
    };
  });
  const unparsed = examined.doubtful.filter(({ kind }) => kind === "syntax")
    .map(({ file, line }): Finding => ({
      kind: "unparsed",
      file,
      line,
      why: `${file}:${line} no longer parses, so what changed there cannot be told.`,
      fix: `Mend the syntax at ${file}:${line}. If it is valid, ask a human to accept it.`,
      waiver: digest([file, "unparsed", contentOf(file)]),
    }));
  const unread = (examined.unchecked ?? []).filter(({ needs }) => needs === "files");
  const unchecked = unread.map(({ symbol, reason, files }): Finding => ({
    kind: "unchecked",
    why: `${reason}: ${some(files)}.`,
    fix: "Let ripple read what it left out (in a sparse checkout, `git sparse-checkout add`), " +
      "or ask a human to accept the change unchecked.",
    waiver: digest([
      symbol,
      reason,
      files,
      examined.change.files.map(({ after }) => versionKey(after)),
    ]),
  }));
  return [...weakened, ...broken, ...unparsed, ...unchecked];
}

const RENAME_FIRST =
  " If it was renamed, change the name alone, run `ripple edits apply`, and then edit its body.";

/** Whether the file of this symbol gained one, which may be it under another name. */
function hasNewSymbol({ change }: Examined, id: string): boolean {
  return change.files.some(({ path, units }) =>
    id.startsWith(`${path}::`) &&
    units.some(({ before, after }) => !before && after!.kind !== "import")
  );
}

/** A name that is gone and probably still used, as in a template, closes the gate as a break does. */
function isProbablyLost({ likely, kind }: PlacedBreak): boolean {
  return likely === true && (kind === "renamed" || kind === "removed");
}

/** The places that may be broken, and that close no gate. They are listed for the reviewer. */
export function openDoubts({ doubtful }: Pick<Examined, "doubtful">): PlacedBreak[] {
  return doubtful.filter((place) => place.kind !== "syntax" && !isProbablyLost(place));
}

export function isRuleFile(path: string): boolean {
  return path === POLICY_PATH || path === CONFIG_PATH;
}

const VERBS = {
  added: "was added",
  removed: "was deleted",
  renamed: "was renamed",
  changed: "changed",
} as const;

function whatHappened({ status, aspects, after }: UnitChange): string {
  if (status === "renamed") return `became ${unitId(after!)}`;
  return aspects.includes("mode") ? "changed its file mode" : VERBS[status];
}
