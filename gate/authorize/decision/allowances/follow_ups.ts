/**
 * Tells which edits outside a plan are exactly those that ripple suggests for the change inside it.
 * It makes that change alone, mends what broke, and compares the result with what is there.
 * @module
 */

import { overlay } from "@ripple/analysis";
import {
  type Change,
  compareFiles,
  type FileChange,
  type FilePair,
  isLostDocument,
  languageOf,
  type UnitChange,
  versionOf,
} from "@ripple/analysis/internal";
import type { Mending } from "@ripple/analysis/internal/edits";
import type { GateContext } from "../../../workspace/context.ts";
import type { Boundary } from "../../intent/intent.ts";
import { type Crossing, crossingOf, holds, textOf, unitId, unitOf } from "../boundary.ts";
import type { ParsedChange } from "../examine.ts";
import type { Allowance, Allowances } from "./model.ts";

export async function followUpsOf(
  context: GateContext,
  crossings: readonly Crossing[],
  plans: readonly Boundary[],
  parsed: ParsedChange,
): Promise<{ made: Allowance[]; mendable: Allowances["mendable"] }> {
  const { files, suggestions } = await suggestedFor(context, plans, parsed);
  const made: Allowance[] = [];
  for (const { file, units } of crossings) {
    const suggested = files.get(file.path);
    if (!suggested || file.status !== "changed") continue;
    const beyond = await unitsBeyond(suggested, file);
    if (beyond.includes(file.path)) continue;
    for (const unit of units) {
      if ([unit.before, unit.after].some((side) => side && beyond.includes(unitId(side)))) continue;
      made.push({ kind: "follow-up", file: file.path, symbol: unitId(unitOf(unit)) });
    }
  }
  return { made, mendable: suggestions.filter(({ action }) => action === "fix") };
}

/** The ids of the units in which a file differs from its suggested text. Its path stands for all. */
async function unitsBeyond(suggested: Uint8Array, file: FileChange): Promise<string[]> {
  const { path, after } = file;
  const before = { ...versionOf(suggested), mode: file.before!.mode };
  // A template has no units, so it must be the suggested text to the byte.
  if (before.id === versionOf(after!.bytes).id && before.mode === after!.mode) return [];
  const [rest] = (await compareFiles([{ path, before, after }])).files;
  return rest.doubt ? [path] : crossingOf([], rest, false)!.units
    .flatMap(({ before, after }) => [before, after].flatMap((unit) => unit ? [unitId(unit)] : []));
}

/** The edits that ripple suggests for the part of a change that lies inside the plans. */
export async function suggestedFor(
  { repository }: GateContext,
  plans: readonly Boundary[],
  { change, graphs }: ParsedChange,
): Promise<Pick<Mending, "files" | "suggestions">> {
  const pairs = change.files.flatMap((file) => plannedPart(file, plans));
  // A symbol that was renamed and rewritten is known only by its callers, which are left out here.
  const renames = change.files.flatMap(({ units }) => units)
    .filter(({ status }) => status === "renamed")
    .map(({ before, after }) =>
      [before, after].map((unit) => unit!.name.split(".").at(-1)).join(" ")
    );
  const planned = await compareFiles(pairs, { renames });
  if (!mayNeedFollowUps(planned)) return { files: new Map(), suggestions: [] };
  const { Comparison, diagnose, mend } = await import("@ripple/analysis/internal/edits");
  const { before } = await graphs();
  const contents = new Map(pairs.map(({ path, after }) => [path, after?.bytes]));
  const halfway = await repository.graph(overlay(before.index.snapshot, contents));
  const comparison = new Comparison(before, halfway, planned);
  return await mend(comparison, diagnose(comparison), {
    graphOf: (snapshot) => repository.graph(snapshot),
  });
}

/** Spares a third graph for the usual edit: ripple suggests no mend for one inside a function's body. */
function mayNeedFollowUps({ files }: Change): boolean {
  return files.some(isLostDocument) ||
    files.some((file) =>
      file.status !== "added" && languageOf(file.oldPath) &&
      (file.doubt || file.status !== "changed" || file.units.some(changesInterface) ||
        file.members.some(({ status }) => status !== "added"))
    );
}

/** A constructor's body counts too, since it makes the fields. */
function changesInterface({ status, aspects, before }: UnitChange): boolean {
  if (status !== "changed") return true;
  const { kind, name, path } = before!;
  const isFunction = kind === "function" || kind === "method" || kind === "test";
  const isConstructor = languageOf(path)?.constructorNames.includes(name.split(".").at(-1)!);
  return !isFunction || isConstructor ||
    aspects.some((aspect) => aspect === "signature" || aspect === "decorators");
}

/** A file's change without what lies outside the plans. */
function plannedPart(file: FileChange, plans: readonly Boundary[]): FilePair[] {
  const { path, oldPath, before, after } = file;
  const isOpen = (path: string, name: string) => plans.some((plan) => holds(plan, path, name));
  if (isOpen(path, "") && isOpen(oldPath, "")) {
    return path === oldPath
      ? [{ path, before, after }]
      : [{ path: oldPath, before, after: undefined }, { path, before: undefined, after }];
  }
  if (file.status !== "changed") return [];
  // A change to a member is no change to its class, so the lines of each are taken by themselves.
  const inside = file.units.filter(({ before, after }) =>
    before && before.kind !== "import" && before.path === path && isOpen(path, before.name) &&
    (!after || (after.path === path && isOpen(path, after.name)))
  );
  const outer = inside.filter(({ before }) =>
    !inside.some((other) => before!.within.includes(other.before!.name))
  );
  if (outer.length === 0) return [];
  const [lines, now] = [before, after].map((version) => textOf(path, version).split("\n"));
  for (const unit of outer.toSorted((a, b) => b.before!.line - a.before!.line)) {
    const { line, endLine } = unit.before!;
    const taken = unit.after ? now.slice(unit.after.line - 1, unit.after.endLine) : [];
    lines.splice(line - 1, endLine - line + 1, ...taken);
  }
  const { id, bytes } = versionOf(new TextEncoder().encode(lines.join("\n")));
  return [{ path, before, after: { ...before!, id, bytes } }];
}
