/**
 * Finds the definitions that share a name with a renamed one, and so keep the old name in being:
 * a property's setter, overloads, a stub, the other branch of an `if`, a type named like its value.
 * @module
 */

import { Flag, type NameExpr } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { type Comparison, type Spot, spotAt, type SymbolChange } from "./comparison.ts";
import { fateOf, type Finding, labelOf, placeOf, type Repair } from "./finding.ts";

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

/** Where a type and a value shared a name, only the uses of the renamed one follow it. */
function* usesOfTheOtherSort(
  comparison: Comparison,
  old: CodeSymbol,
  now: CodeSymbol,
): Iterable<Finding> {
  const { before, after } = comparison;
  const [from, to] = [old.name, now.name];
  const meantIt = (spot: Spot) => {
    const was = comparison.counterpart(spot);
    return was && before.uses.referents(was.file, was.id)
      .some(({ parent, name }) => parent === old.parent && name === from);
  };
  for (const file of after.graph.program.filesWith(from, after.file(now.path)!)) {
    const spots = file.mentionsOf(from).map((id) => spotAt(file, id)!).filter(meantIt);
    const uses = spots.filter(({ id, expr }) =>
      "usage" in expr && file.usesOf(id).some(({ kind }) => kind !== "variable")
    );
    const stale = uses.filter(({ expr }) => ((expr as NameExpr).usage === "type") === isType(old));
    const finding = (spot: Spot, repair: Repair | undefined): Finding => ({
      within: after.owner(spot),
      line: spot.expr.line,
      at: spot.expr.at,
      cause: old,
      kind: "renamed",
      message: fateOf(old, now),
      certain: true,
      repair,
    });
    const rename = (spot: Spot) =>
      ({ kind: "rename", from, to, target: now, role: "use", spot }) as const;
    yield* stale.map((spot) => finding(spot, rename(spot)));
    const isServed = file.path === now.path ||
      file.mentionsOf(to).some((id) => file.exprs[id].kind === "import");
    for (const spot of isServed ? [] : spots.filter(({ expr }) => expr.kind === "import")) {
      // The import brought both, and must now bring each that the file uses or passes on.
      const isNeeded = file.module.members.has(from) ||
        stale.some(({ expr }) => expr.kind === "name");
      if (/^\s+as\s/.test(after.text(file.path).slice(spot.expr.at + from.length))) {
        yield { ...finding(spot, undefined), certain: false };
      } else if (isNeeded) {
        const keepsOld = file.module.members.has(from) || stale.length < uses.length;
        yield finding(
          spot,
          keepsOld ? { kind: "replace", from, to: `${from}, ${to}` } : rename(spot),
        );
      }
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
