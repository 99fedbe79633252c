/**
 * Finds the objects that are declared as `Record<Plan, …>` and lack a key for what `Plan`, an enum
 * or a union of strings, has gained.
 * @module
 */

import { type ContainerExpr, type ExprId, NONE } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { literalOf } from "../resolve/rules/strings.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { namesAt } from "../resolve/types/schemas.ts";
import { expectsFailure } from "./calls.ts";
import { type Comparison, type PlacedExpr, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, labelOf, locationOf } from "./diagnostic.ts";
import { literalsOf } from "./literal_unions.ts";

export function* incompleteTables(comparison: Comparison): Iterable<Diagnostic> {
  const { after } = comparison;
  for (const { type, gained, lacks } of growthsOf(comparison)) {
    const cause = comparison.predecessor(type);
    if (!cause) continue;
    for (const [place, table] of tablesOf(after, type, gained)) {
      const { file, expr } = place;
      if (!lacks(file, table) || expectsFailure(after.lines(file.path), expr.line)) continue;
      const message = `${labelOf(type)} now has "${gained}", for which this has no entry`;
      yield { ...locationOf(after, place), cause, kind: "arguments", message, certain: true };
    }
  }
}

interface Growth {
  readonly type: CodeSymbol;
  readonly gained: string;
  lacks(file: SourceFile, table: ContainerExpr): boolean;
}

function* growthsOf({ symbols, after: side }: Comparison): Iterable<Growth> {
  for (const { before, after, tokens } of symbols) {
    if (after?.parent?.kind === "enum" && !before) {
      // A key may be written as the member's value, so the entries are only counted.
      const { size } = side.definitionOf(after.parent).members;
      yield { type: after.parent, gained: after.name, lacks: (_, it) => it.entries.length < size };
    }
    if (!before || after?.kind !== "type") continue;
    const [had, has] = [tokens?.before, tokens?.after].map((each) => literalsOf(after, each));
    for (const gained of had && has ? has.filter((text) => !had.includes(text)) : []) {
      const lacks: Growth["lacks"] = (file, { entries }) =>
        entries.every(({ key }) => (literalOf(file, key) ?? gained) !== gained);
      yield { type: after, gained, lacks };
    }
  }
}

/** The literals without a spread that are declared as a `Record` over a type, or as an alias of one. */
function* tablesOf(
  side: Side,
  type: CodeSymbol,
  gained: string,
  seen = new Set<CodeSymbol>(),
): Iterable<[PlacedExpr, ContainerExpr]> {
  if (seen.has(type)) return;
  seen.add(type);
  for (const { file, id } of side.placesNaming(type)) {
    for (const { kind, by } of file.isTyped ? file.consumersOf(id) : []) {
      const record = file.exprs[by];
      if (kind !== "part" || record.kind !== "index" || record.keys[0] !== id) continue;
      const generic = side.graph.program.externalNameOf(file, record.object);
      const alias = file.definitions.find(({ kind, fact }) =>
        kind === "type" && fact.declared === by
      );
      const isKept = generic === "Exclude" &&
        namesAt(file, record.keys[1])?.includes(gained) === false;
      if (alias && isKept && type.kind === "type") {
        yield* tablesOf(side, side.symbolOf(alias), gained, seen);
      }
      if (generic !== "Record") continue;
      yield* tableDeclaredAs(placedExpr(file, id)!, by);
      for (const use of alias ? side.placesNaming(side.symbolOf(alias)) : []) {
        yield* tableDeclaredAs(use, use.id);
      }
    }
  }
}

function* tableDeclaredAs(place: PlacedExpr, type: ExprId): Iterable<[PlacedExpr, ContainerExpr]> {
  const table = place.file.exprs[valueDeclaredAs(place.file, type)];
  if (table?.kind !== "container" || table.type !== "object") return;
  if (!table.entries.some(({ spread }) => spread)) yield [place, table];
}

function valueDeclaredAs(file: SourceFile, type: ExprId): ExprId {
  const variable = file.facts.variables.find(({ annotation }) => annotation === type);
  const checked = file.exprs.find((expr) =>
    expr.kind === "typed" && expr.how === "satisfies" && expr.type === type
  );
  return variable?.values[0] ?? (checked?.kind === "typed" ? checked.value : NONE);
}
