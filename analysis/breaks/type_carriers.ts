/**
 * A *carrier* is a symbol whose own type holds a changed one: it is declared with it, or its type is
 * inferred from a value of it. The users of a carrier can feel the change without naming it.
 * @module
 */

import { childrenOf } from "../collect/children.ts";
import { type ExprId, Flag, NONE } from "../collect/facts.ts";
import type { CallSite, CodeSymbol, Reference } from "../graph/model.ts";
import { isConstructor } from "../languages/languages.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import type { Side } from "./comparison.ts";
import type { Reach } from "./type_changes.ts";

/** The carriers at these uses of a symbol, each with those of its own uses that can feel `reach`. */
export function* carriersOf(
  side: Side,
  symbol: CodeSymbol,
  reach: Reach,
  uses: readonly (Reference | CallSite)[],
): Iterable<[CodeSymbol, Reach]> {
  if (typeof reach !== "string") {
    if (!isConstructor(symbol)) return;
    // After `self.store = store`, the field has the parameter's type.
    const file = side.file(symbol.path)!;
    for (const index of reach.parameters) {
      for (const field of inferredFrom(side, file, symbol.fact.parameters[index].expr)) {
        yield [field, "readers"];
      }
    }
    return;
  }
  for (const use of reach === "values" ? [] : uses) {
    if (!("target" in use)) {
      const file = reach === "all" && symbol.kind !== "class" && side.file(use.path);
      for (const one of file ? inferredFrom(side, file, use.exprId) : []) yield [one, reach];
      continue;
    }
    if (reach === "declarations" && use.kind !== "base") continue;
    if (reach === "readers" && isWholeParameterType(side, use)) continue;
    const [carrier, carried = "all"] = carrierAt(side, use) ?? [];
    const isKept = reach === "declarations" || (reach === "readers" && isOption(side, use));
    if (carrier) yield [carrier, isKept ? reach : carried];
  }
}

/** The functions that return an expression and the variables that hold it, where no type is written. */
function* inferredFrom(
  side: Side,
  file: SourceFile,
  id: ExprId,
  isTypeArgument = false,
): Iterable<CodeSymbol> {
  for (const { kind, by } of file.consumersOf(id)) {
    if (kind === "result") {
      const definition = file.definitions[by];
      const isInferred = definition.symbol === definition && definition.fact.declared === NONE;
      if (isInferred && /^(function|method)$/.test(definition.kind)) {
        yield side.symbolOf(definition);
      }
    } else if (kind === "variable") {
      const { symbol, fact } = file.variable(by);
      if (symbol && fact.annotation === NONE) yield side.symbolOf(symbol);
    } else if (kind === "part" || kind === "read") {
      const user = file.exprs[by].kind;
      const passesOn = user === "await" || user === "name" || user === "either" ||
        (isTypeArgument && (user === "call" || user === "index"));
      if (passesOn && by > id) yield* inferredFrom(side, file, by, isTypeArgument);
    }
  }
}

/** The symbol whose own type a reference is a part of, and which part. */
function carrierAt(
  side: Side,
  { within, kind, at, path, exprId }: Reference,
): [CodeSymbol, Reach] | undefined {
  if (!side.file(path)) return undefined;
  if (within.kind === "module") {
    // In `const Chip = forwardRef<Element, Props>(() => …)` the symbol is the function alone.
    const [made] = kind === "annotation" ? inferredFrom(side, side.file(path)!, exprId, true) : [];
    return made && [made, "all"];
  }
  if (kind === "base" || within.kind === "type") return [within, "all"];
  if (kind === "annotation") {
    if (within.kind === "variable") return [within, "all"];
    if (at >= within.fact.bodyStart) return undefined;
    const { parameters, declared, overloads } = within.fact;
    const index = parameters.findLastIndex((parameter) => parameter.at < at);
    if (!side.definitionOf(within).isFunction || overloads.length > 0 || parameters.length === 0) {
      return [within, "all"];
    }
    // What follows the last parameter's name is its type, or the result's.
    const mayBeResult = index === parameters.length - 1 && declared !== NONE &&
      at >= startOf(side.file(path)!, declared);
    return [within, index < 0 || mayBeResult ? "all" : { parameters: [index] }];
  }
  // A schema that is built from another has its members.
  const isSchema = within.kind === "variable" && kind === "read" && side.file(path)!.isTyped;
  return isSchema ? [within, "all"] : undefined;
}

/** Where the first name in a type stands. */
function startOf(file: SourceFile, id: ExprId): number {
  const expr = file.exprs[id];
  if (expr.kind === "definition") return file.definitions[expr.definition].fact.start;
  const parts = childrenOf(expr).filter((part) => part !== NONE).map((part) => startOf(file, part));
  return Math.min("at" in expr ? expr.at : Infinity, ...parts);
}

/** The expression itself, and each union that it is an option of. */
function withUnions(file: SourceFile, id: ExprId): ExprId[] {
  const unions = file.consumersOf(id)
    .filter(({ kind, by }) => kind === "part" && file.exprs[by].kind === "either");
  return [id, ...unions.flatMap(({ by }) => withUnions(file, by))];
}

/** Whoever calls `send(message: Message)` loses nothing when `Message` grows. An implementer may. */
function isWholeParameterType(side: Side, { path, exprId, within }: Reference): boolean {
  const file = side.file(path);
  const types = file ? withUnions(file, exprId) : [];
  return !(within.fact.flags & Flag.signature) &&
    within.fact.parameters.some(({ annotation }) => types.includes(annotation));
}

/** Whether it is all of an alias's or a field's type, or one option, so that those grow with it. */
function isOption(side: Side, { path, exprId, within }: Reference): boolean {
  const file = side.file(path);
  if (!file) return false;
  const type = within.kind === "type"
    ? within.fact.declared
    : file.variableOf(side.definitionOf(within))?.fact.annotation;
  return type !== undefined && withUnions(file, exprId).includes(type);
}
