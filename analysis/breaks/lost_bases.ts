/**
 * Finds the arguments that went to an inherited constructor, where the class has other bases now,
 * or the base no longer has that constructor: `super().__init__(name)`, and calls of a class that
 * has no constructor of its own.
 * @module
 */

import { type ExprId, NONE } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { isConstructor } from "../languages/languages.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { expectsFailure } from "./calls.ts";
import { type Comparison, type PlacedExpr, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, labelOf, locationOf } from "./diagnostic.ts";
import { describeMisfit, isProved, misfitOf, type Signature } from "./misfits.ts";
import { checksArity, signaturesOf } from "./signatures.ts";

export function* lostBases(comparison: Comparison): Iterable<Diagnostic> {
  const { graph } = comparison.after;
  for (const { before, after, aspects } of comparison.symbols) {
    const isRebased = before && after?.kind === "class" && aspects.includes("signature");
    const member = after ?? before!;
    const cls = isRebased
      ? after
      : !(before && after) && isConstructor(member)
      ? after?.parent ?? comparison.successor(member.parent!)
      : undefined;
    const cause = cls && comparison.predecessor(cls);
    if (!cause || cls.kind !== "class") continue;
    for (const heir of [cls, ...graph.subclassesOf(cls)]) yield* misfitsOf(comparison, heir, cause);
  }
}

function* misfitsOf(
  comparison: Comparison,
  cls: CodeSymbol,
  cause: CodeSymbol,
): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const old = comparison.predecessor(cls);
  const now = old?.kind === "class" ? inheritedBy(after, cls) : undefined;
  if (!old || !now) return;
  const was = inheritedBy(before, old);
  if (was?.from && comparison.successor(was.from) === now.from) return;
  const definition = after.definitionOf(cls);
  const own = constructorOf(definition);
  // In a class that is mixed with others, the next constructor may be one of theirs.
  const isLast = !own || after.graph.subclassesOf(cls).every(({ fact }) => fact.bases.length === 1);
  for (const place of own ? callsOfSuper(after, own) : callsOf(after, cls)) {
    const { file, expr } = place;
    if (expr.kind !== "call" || expectsFailure(after.lines(file.path), expr.line)) continue;
    const misfit = misfitOf(now.signatures, expr.arguments);
    const oldMisfit = was && misfitOf(was.signatures, expr.arguments);
    if (!misfit || !isProved(misfit) || (oldMisfit && isProved(oldMisfit))) continue;
    yield {
      ...locationOf(after, place),
      cause,
      kind: "arguments",
      message: `${labelOf(cls)} now inherits the constructor of ${
        now.from ? labelOf(now.from.parent!) : "no class, and so"
      }${now.from ? ", which" : ""} ${describeMisfit(misfit)}`,
      certain: isLast && checksArity(file),
      likely: checksArity(file),
    };
  }
}

interface Inherited {
  /** Undefined where no base has a constructor. */
  readonly from: CodeSymbol | undefined;
  readonly signatures: readonly Signature[];
}

/** Undefined where a library, a decorator or a metaclass may supply the constructor. */
function inheritedBy(side: Side, symbol: CodeSymbol): Inherited | undefined {
  const cls = side.definitionOf(symbol);
  const { language } = cls.file;
  for (const base of side.graph.program.hierarchy.orderOf(cls)) {
    if (typeof base === "string") {
      if (/(^|\.)(object|ABC|Generic)$/.test(base)) continue;
      return undefined;
    }
    const found = base === cls ? undefined : constructorOf(base);
    if (found?.fact.decorators.length) return undefined;
    if (found) {
      const from = side.symbolOf(found);
      return { from, signatures: signaturesOf(side, from, Number(language.bindsReceiver)) };
    }
    const isMade = base.fact.decorators.length + base.fact.conforms.length > 0 ||
      base.members.has("__new__");
    if (language.generatesMembers && isMade) return undefined;
  }
  return { from: undefined, signatures: [[]] };
}

function constructorOf(cls: Definition): Definition | undefined {
  const { definitions, language } = cls.file;
  const variable = cls.members.get(language.initializerName) ??
    cls.instanceMembers.get(language.initializerName);
  return variable?.symbol ??
    definitions.find((one) =>
      one.parent === cls && one.symbol === one && one.name === language.initializerName
    );
}

function callsOfSuper(side: Side, constructor: Definition): readonly PlacedExpr[] {
  const isSuper = (file: SourceFile, id: ExprId) => {
    const callee = file.exprs[id];
    return callee.kind === "member"
      ? callee.name === constructor.name && file.exprs[callee.object].kind === "super"
      : callee.kind === "super";
  };
  return side.callsIn(constructor)
    .filter(({ file, expr }) => expr.kind === "call" && isSuper(file, expr.callee));
}

function callsOf(side: Side, cls: CodeSymbol): PlacedExpr[] {
  return side.placesNaming(cls).flatMap(({ file, id }) => {
    const call = placedExpr(file, file.callOf(id) ?? NONE);
    const isPlain = call?.expr.kind === "call" && /^(call|new)$/.test(call.expr.form);
    return isPlain && side.meanings.referents(file, id).length === 1 ? call : [];
  });
}
