/**
 * Matches the fields that a method defines (`self.x = …`, a constructor's `public x`). They are
 * symbols, but no units of a change, which counts them to their method.
 * @module
 */

import type { CodeSymbol } from "../graph/model.ts";
import type { Side, SymbolChange } from "./comparison.ts";
import { replacementOf } from "./replaced_names.ts";

/** The fields that one class lost or renamed. `isKnown` says that a symbol is a changed unit. */
export function* fieldChanges(
  [before, after]: readonly [Side, Side],
  [oldClass, newClass]: readonly [CodeSymbol, CodeSymbol],
  isKnown: (symbol: CodeSymbol) => boolean,
): Iterable<SymbolChange> {
  const [had, has] = [membersOf(before, oldClass), membersOf(after, newClass)];
  const isField = (symbol: CodeSymbol) => symbol.kind === "variable" && !isKnown(symbol);
  const come = [...has.values()].filter((field) => isField(field) && !had.has(field.name));
  const successors = new Map<CodeSymbol, CodeSymbol | undefined>();
  for (const field of [...had.values()].filter(isField)) {
    const [code, kept] = [before.code(field.path, field.line), has.get(field.name)];
    const isIntact = kept && after.code(kept.path, kept.line) === code;
    const alike = isIntact
      ? []
      : come.filter(({ name, path, line }) =>
        replacementOf(field.name, [name], [code], [after.code(path, line)])
      );
    successors.set(field, alike.find(({ line }) => alike.length === 1 || line === field.line));
  }
  const claims = Map.groupBy(successors.values(), (successor) => successor);
  for (const [field, successor] of successors) {
    const now = claims.get(successor)!.length === 1 && successor || has.get(field.name);
    if (now?.qualifiedName === field.qualifiedName && now.path === field.path) continue;
    yield { status: now ? "renamed" : "removed", aspects: [], before: field, after: now };
  }
}

function membersOf({ graph }: Side, cls: CodeSymbol): Map<string, CodeSymbol> {
  const members = graph.symbolsIn(cls.path).filter(({ parent }) => parent === cls);
  return new Map(members.toReversed().map((member) => [member.name, member]));
}
