/**
 * Finds the places that give a generic type or function more type arguments than it now has
 * parameters, or fewer than it needs.
 * @module
 */

import type { CodeSymbol } from "../graph/model.ts";
import { expectsFailure } from "./calls.ts";
import type { Comparison, PlacedExpr, Side } from "./comparison.ts";
import { type Diagnostic, labelOf, locationOf } from "./diagnostic.ts";

export function* misfitTypeArguments({ symbols, before, after }: Comparison): Iterable<Diagnostic> {
  for (const { before: old, after: now, aspects } of symbols) {
    if (!old || !now || !aspects.includes("signature") || !after.file(now.path)!.isTyped) continue;
    if (old.kind !== now.kind || old.fact.overloads.length + now.fact.overloads.length > 0) {
      continue;
    }
    const [had, has] = [rangeOf(before, old), rangeOf(after, now)];
    if (has.least <= had.least && has.most >= had.most) continue;
    for (const place of after.placesNaming(now)) {
      const { file, id, expr } = place;
      const count = file.isTyped ? typeArgumentsAt(place, now) : undefined;
      const fits = ({ least, most }: typeof had) => least <= count! && count! <= most;
      if (count === undefined || fits(has) || !fits(had)) continue;
      if (after.meanings.referents(file, id).length > 1) continue;
      if (expectsFailure(after.lines(file.path), expr.line)) continue;
      const [verb, wanted] = count > has.most ? ["takes", has.most] : ["needs", has.least];
      const noun = wanted === 1 ? "type argument" : "type arguments";
      const message = `${labelOf(now)} ${verb} ${wanted} ${noun}, not ${count}`;
      yield { ...locationOf(after, place), cause: old, kind: "arguments", message, certain: true };
    }
  }
}

function rangeOf(side: Side, { path, fact }: CodeSymbol): { least: number; most: number } {
  const parameters = fact.typeParameters.map((id) => side.file(path)!.definitions[id].fact);
  const least = parameters.filter(({ returns }) => returns.length === 0).length;
  return { least, most: parameters.length };
}

/** Undefined where they may be inferred, or the name is no use of the generic. */
function typeArgumentsAt({ file, id, expr }: PlacedExpr, generic: CodeSymbol): number | undefined {
  for (const { kind, by } of file.consumersOf(id)) {
    const user = kind === "part" ? file.exprs[by] : undefined;
    if (user?.kind === "index" && user.object === id && user.usage === "type") {
      return user.keys.length;
    }
    if (user?.kind === "call" && user.callee === id) return user.typeArguments.length || undefined;
    if (user?.kind === "typeof" || user?.kind === "member") return undefined;
  }
  const isType = generic.kind === "type" || generic.kind === "interface";
  const isAnnotation = file.facts.variables.some(({ annotation }) => annotation === id) ||
    file.definitions.some(({ fact }) =>
      fact.declared === id || fact.parameters.some(({ annotation }) => annotation === id)
    );
  return isType && expr.kind !== "import" && isAnnotation ? 0 : undefined;
}
