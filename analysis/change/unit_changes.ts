/**
 * Says how each unit differs from its counterpart.
 * @module
 */

import { countWhile } from "../base/order.ts";
import { matchParts, type OutlinePair } from "./matching.ts";
import type { Aspect, Unit, UnitChange } from "./model.ts";
import type { Part } from "./outline.ts";
import { areSameTokens, type Token } from "./tokens.ts";

/** For each file, the units that differ: those it has now in source order, then those it lost. */
export function unitChanges(
  files: readonly OutlinePair[],
  renames?: readonly string[],
): UnitChange[][] {
  const partners = matchParts(files, renames);
  const differences = new Map(
    files.flatMap((file) => file.after?.parts ?? [])
      .map((part) => [part, difference(partners.get(part), part, partners)]),
  );
  return files.map((file) => {
    const changes = new Map<Part, UnitChange | undefined>();
    for (const part of file.after?.parts ?? []) changes.set(part, differences.get(part));
    for (const part of file.before?.parts ?? []) {
      const after = partners.get(part);
      if (after) changes.set(after, differences.get(after));
      else changes.set(part, { status: "removed", before: part.unit, after, aspects: [] });
    }
    return [...changes].flatMap(([part, change]) => change ? [withUsers(change, part, file)] : []);
  });
}

/** For each file, the inline members that differ. */
export function memberChanges(files: readonly OutlinePair[]): UnitChange[][] {
  if (!files.some(({ before, after }) => before?.detailed ?? after?.detailed)) {
    return files.map(() => []);
  }
  const detailed = files.map(({ before, after }) => ({
    before: before?.detailed ?? before,
    after: after?.detailed ?? after,
  }));
  const inline = new Set<Unit | undefined>(
    detailed.flatMap(({ before, after }) => [before?.parts ?? [], after?.parts ?? []].flat())
      .filter(({ isInline }) => isInline).map(({ unit }) => unit),
  );
  return unitChanges(detailed).map((changes) =>
    changes.filter(({ before, after }) => inline.has(before) || inline.has(after))
  );
}

type Partners = ReadonlyMap<Part, Part>;

function difference(
  before: Part | undefined,
  after: Part,
  partners: Partners,
): UnitChange | undefined {
  const tokens = { before: before?.ownTokens, after: after.ownTokens };
  if (!before) return { status: "added", before, after: after.unit, aspects: [], tokens };
  const aspects: Aspect[] = (["signature", "decorators", "body", "docstring"] as const)
    .filter((aspect) => !areSameTokens(before.tokens[aspect], after.tokens[aspect]));
  if (!aspects.includes("body") && !isSameOrder(before, after, partners)) aspects.push("order");
  const isRenamed = before.key !== after.key || before.unit.path !== after.unit.path;
  if (!isRenamed && aspects.length === 0) return undefined;
  const status = isRenamed ? "renamed" : "changed";
  const bodies = !isRenamed && aspects.join() === "body"
    ? { before: bodyOf(before, partners), after: bodyOf(after, partners) }
    : undefined;
  return { status, before: before.unit, after: after.unit, aspects, tokens, bodies };
}

function bodyOf(part: Part, partners: Partners): readonly Token[] {
  const kept = keptIn(part, partners);
  if (kept.length === 0) return part.tokens.body;
  const byPlace = Map.groupBy(kept, placesIn(part));
  const wordsAt = (place: number) =>
    (byPlace.get(place) ?? []).map(({ key, start, end }): Token => (
      { text: key, role: "word", start, end, inDecorator: false }
    ));
  const { body } = part.tokens;
  return [...body.flatMap((token, place) => [...wordsAt(place), token]), ...wordsAt(body.length)];
}

/** The units inside a part that the other state has in the same file. */
function keptIn(part: Part, partners: Partners): Part[] {
  return part.children.filter((child) =>
    partners.get(child)?.unit.path === partners.get(part)!.unit.path
  );
}

/** Whether the units that it had, and still has, stand as they did among its own tokens. */
function isSameOrder(before: Part, after: Part, partners: Partners): boolean {
  const [had, has] = [keptIn(before, partners), keptIn(after, partners)];
  if (had.length === 0 && has.length === 0) return true;
  const [oldPlace, newPlace] = [placesIn(before), placesIn(after)];
  return had.length === has.length &&
    had.every((child, i) => partners.get(child) === has[i] && oldPlace(child) === newPlace(has[i]));
}

/** Gives the number of a part's own tokens that precede a child. */
function placesIn(part: Part): (child: Part) => number {
  // What opens at a child's start stands before it, and what closes at its end stands after it.
  const offsets = part.tokens.body.map(({ role, start, end }) => role === "close" ? end : start)
    .sort((a, b) => a - b);
  return (child) => countWhile(offsets, (offset) => offset <= child.start);
}

function withUsers(change: UnitChange, part: Part, { before, after }: OutlinePair): UnitChange {
  if (part.unit.kind !== "import" || !part.bareName) return change;
  const [name] = part.bareName.split(".");
  const users = { before: before?.usersOf(name) ?? [], after: after?.usersOf(name) ?? [] };
  return { ...change, users };
}
