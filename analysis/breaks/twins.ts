/**
 * Finds the definitions that share a name with a renamed one, and so keep the old name in being:
 * a property's setter, overloads, a stub, the other branch of an `if`, a type named like its value.
 * @module
 */

import { Flag } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { type Comparison, spotAt, type SymbolChange } from "./comparison.ts";
import { fateOf, type Finding, labelOf, placeOf } from "./finding.ts";

export function* leftTwins(comparison: Comparison): Iterable<Finding> {
  for (const entry of comparison.symbols) {
    const { before, after } = entry;
    if (!before || before.kind === "module" || before.kind === "test") continue;
    if (before.name === after?.name) yield* leftOverloads(comparison, entry);
    else if (after && before.kind !== "suite") yield* twinsOf(comparison, before, after);
  }
}

function* twinsOf(comparison: Comparison, old: CodeSymbol, now: CodeSymbol): Iterable<Finding> {
  const { after } = comparison;
  const stubPath = now.path.replace(/\.py$/, ".pyi").replace(/\.([cm]?)js$/, ".d.$1ts");
  const stub = stubPath === now.path ? undefined : after.symbol(stubPath, old.qualifiedName);
  if (stub) yield following(stub, old, now, false);
  const twins = after.graph.symbolsIn(now.path).filter((twin) =>
    twin.parent === now.parent && twin.name === old.name && comparison.predecessor(twin)
  );
  for (const twin of twins) {
    if (twin.fact.flags & ACCESSOR && now.fact.flags & ACCESSOR) {
      yield following(twin, old, now, true);
    } else if (isType(twin) !== isType(now)) yield* usesOfTheOtherSort(comparison, old, now);
    else if (isStatic(twin) === isStatic(now) && twin.kind === now.kind) {
      const message = `${fateOf(old, now)}, but is defined under its old name here as well`;
      yield { ...placeOf(twin), cause: old, kind: "renamed", message, certain: false };
    }
  }
}

/** Where one signature of several was renamed, it reads as a new function beside the old one. */
function* leftOverloads(
  comparison: Comparison,
  { before, after }: SymbolChange,
): Iterable<Finding> {
  if (after!.fact.overloads.length !== before!.fact.overloads.length - 1) return;
  const text = comparison.after.text(after!.path);
  const touches = (a: CodeSymbol, b: CodeSymbol) =>
    a.fact.end <= b.fact.start && /^[\s;]*$/.test(text.slice(a.fact.end, b.fact.start));
  const isBare = ({ fact }: CodeSymbol) => (fact.flags & Flag.signature) !== 0;
  const renamed = comparison.symbols.find(({ status, after: added }) =>
    status === "added" && added!.parent === after!.parent && added!.kind === after!.kind &&
    (touches(after!, added!) && isBare(after!) || touches(added!, after!) && isBare(added!))
  )?.after;
  const isSplit = renamed && (!isBare(before!) || isBare(renamed));
  if (isSplit) yield following(after!, before!, renamed, true);
}

function following(twin: CodeSymbol, old: CodeSymbol, now: CodeSymbol, certain: boolean): Finding {
  return {
    ...placeOf(twin),
    cause: old,
    kind: "renamed",
    message: `${labelOf(old)} was renamed to ${now.name}, but not here`,
    certain,
    repair: { kind: "rename", from: old.name, to: now.name, target: twin, role: "definition" },
  };
}

/** An import brings both the type and the value, so which of them it should bring is a decision. */
function* usesOfTheOtherSort(
  comparison: Comparison,
  old: CodeSymbol,
  now: CodeSymbol,
): Iterable<Finding> {
  const { before, after } = comparison;
  for (const file of after.graph.program.filesWith(old.name, after.file(now.path)!)) {
    for (const id of file.mentionsOf(old.name)) {
      const spot = spotAt(file, id)!;
      const { expr } = spot;
      const isUsed = file.usesOf(id).some(({ kind }) => kind !== "variable");
      if (!("usage" in expr) || !isUsed || (expr.usage === "type") !== isType(old)) continue;
      const was = comparison.counterpart(spot);
      const meant = was ? before.uses.referents(was.file, was.id) : [];
      if (!meant.some(({ parent, name }) => parent === old.parent && name === old.name)) continue;
      const place = { within: after.owner(spot), line: expr.line, at: expr.at };
      yield { ...place, cause: old, kind: "renamed", message: fateOf(old, now), certain: true };
    }
  }
}

const ACCESSOR = Flag.getter | Flag.setter;

function isType({ kind }: CodeSymbol): boolean {
  return kind === "type" || kind === "interface";
}

function isStatic({ fact }: CodeSymbol): boolean {
  return (fact.flags & Flag.static) !== 0;
}
