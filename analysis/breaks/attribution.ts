/**
 * Decides how surely a member, a key or a string meant one symbol of the old graph.
 * @module
 */

import { ListAnswers } from "../base/long_lists.ts";
import { Flag } from "../collect/facts.ts";
import { edgeTo, hasExactEdge } from "../graph/edges.ts";
import type { CallSite, CodeSymbol } from "../graph/model.ts";
import { extendsGlobals } from "../graph/uses/whole_objects.ts";
import type { LiteralValue, Values } from "../resolve/solver/values.ts";
import type { Definition } from "../resolve/source_file.ts";
import { type Comparison, hasLocals, type PlacedExpr, type Side } from "./comparison.ts";
import { canDeclare, containerOf, isOnlyOfItsName } from "./receivers.ts";

/**
 * How surely a place meant the symbol.
 * - `sole`: it reached the symbol, and nothing unrelated to it.
 * - `shared`: it reached the symbol, and also an unrelated one of the same name.
 * - `open`: it reached the symbol, and perhaps something that the graph cannot see.
 * - `unknown`: it has the symbol's name, and the graph cannot tell what it reached.
 * - `implementation`: it defines a method that is called through the symbol.
 */
export type Attribution = "sole" | "shared" | "open" | "unknown" | "implementation";

/** The rules of edges that only follow from another edge of their site. */
export const DISPATCH_RULES: ReadonlySet<string> = new Set([
  "override",
  "implementation",
  "substitute",
]);

export class Attributor {
  readonly #areRelated = new ListAnswers<boolean>();

  /** `owner` is the symbol's class or interface, as it is now. */
  constructor(
    readonly comparison: Comparison,
    readonly symbol: CodeSymbol,
    readonly owner: Definition | undefined,
  ) {}

  /** Undefined where the place means something else. */
  of(place: PlacedExpr): Attribution | undefined {
    if (containerOf(place) !== undefined) return this.#ofKey(place);
    const attribution = this.#ofExistingCode(place);
    return attribution && !this.#hasOtherReceiver(place) ? attribution : undefined;
  }

  #ofExistingCode(place: PlacedExpr): Attribution | undefined {
    const { symbol } = this;
    const { before, after } = this.comparison;
    const old = this.comparison.counterpart(place);
    if (!old) return this.#ofNewCode(place);
    const { file, id, expr } = old;
    const site = before.meanings.siteNaming(file, id);
    const referents = before.meanings.referents(file, id);
    const attribution = (site && this.#ofCall(site)) ?? this.#among(referents);
    if (attribution) {
      const isNamed = expr.kind !== "member" ||
        canDeclare(before, file, expr, before.definitionOf(symbol));
      return isNamed ? attribution : undefined;
    }
    if (hasLocals(symbol.parent!)) return undefined;
    if (site) {
      const isOpen = site.doubt || extendsGlobals(before.definitionOf(symbol));
      return isOpen && !hasExactEdge(site) ? "unknown" : undefined;
    }
    // A read of something unknown is worth a look near the class, or where nothing has the name now.
    const isAlone = after.symbolsNamed(symbol.name).length === 0;
    const isNear = file.path === symbol.path || file.mentionsOf(symbol.parent!.name).length > 0;
    if (referents.length > 0 || !(isAlone || isNear)) return undefined;
    if (expr.kind !== "member") return isGivenTo(old, REFLECTS) ? "unknown" : undefined;
    const isOpen = before.meanings.values(file, expr.object).some((value) =>
      value.kind === "unknown" || (value.kind === "literal" && isSpread(value)) ||
      (value.kind === "external" && (value.grade === "result" || /Mock\b/.test(value.name)))
    );
    return isOpen && symbol.parent?.kind !== "module" ? "unknown" : undefined;
  }

  /** The same edit may have given the place another object, such as a library's. */
  #hasOtherReceiver(place: PlacedExpr): boolean {
    const { file, expr } = place;
    const { owner } = this;
    if (expr.kind !== "member" || !owner) return false;
    const { meanings, graph: { program: { hierarchy } } } = this.comparison.after;
    const isRelated = (cls: Definition) =>
      cls === owner || hierarchy.ancestorsOf(cls).includes(owner) ||
      hierarchy.ancestorsOf(owner).includes(cls) || cls.fact.kind === "interface";
    const old = this.comparison.counterpart(place);
    const had = old?.expr.kind === "member"
      ? this.comparison.before.meanings.values(old.file, old.expr.object)
      : [];
    if (!had.some((value) => "open" in value)) return false;
    const values = meanings.values(file, expr.object);
    return values.length > 0 &&
      values.every((value) =>
        "open" in value ? !isRelated(value.definition) : value.kind === "external"
      );
  }

  /** New code has no past, but the class of its receiver has. */
  #ofNewCode({ file, expr }: PlacedExpr): Attribution | undefined {
    const { after } = this.comparison;
    const { owner } = this;
    if (expr.kind !== "member" || !owner) return undefined;
    return this.#ofReceivers(after.meanings.values(file, expr.object));
  }

  /** A subclass's `self.x = …` makes a symbol of its own, and yet is the same attribute. */
  isAssignedAgain({ kind, name, parent }: CodeSymbol): boolean {
    const { symbol, comparison } = this;
    return kind === "variable" && symbol.kind === "variable" && name === symbol.name &&
      parent?.kind === "class" && comparison.before.graph.basesOf(parent).includes(symbol.parent!);
  }

  /** A key of an object literal, or a JSX attribute, is a member of the type that it is given as. */
  #ofKey(place: PlacedExpr): Attribution | undefined {
    const { owner, symbol } = this;
    const { before, after } = this.comparison;
    const { file } = place;
    const old = this.comparison.counterpart(place);
    const declared = old ? declaredMembersAt(before, old) : [];
    if (declared.length > 0) return this.#among(declared);
    if (!owner) return undefined;
    const expected = after.meanings.expectedOwners(file, containerOf(place)!);
    if (!old) return this.#ofReceivers(expected.filter(({ kind }) => kind !== "unknown"));
    const isNear = file === owner.file || file.mentionsOf(symbol.parent!.name).length > 0;
    const isUntyped = expected.every(({ kind }) => kind === "unknown");
    return owner.kind === "interface" && isNear && isUntyped ? "unknown" : undefined;
  }

  /** For a place that named these symbols. */
  #among(referents: readonly CodeSymbol[]): Attribution | undefined {
    if (!referents.some((other) => other === this.symbol || this.isAssignedAgain(other))) {
      return undefined;
    }
    return referents.every((other) => this.#isRelated(other)) ? "sole" : "shared";
  }

  /** For a place whose object is one of these values. */
  #ofReceivers(values: Values): Attribution | undefined {
    const { hierarchy } = this.comparison.after.graph.program;
    const fits = values.map((value) =>
      (value.kind === "instance" || value.kind === "class") &&
      [value.definition, ...hierarchy.ancestorsOf(value.definition)].includes(this.owner!)
    );
    return !fits.includes(true) ? undefined : fits.includes(false) ? "shared" : "sole";
  }

  #ofCall(site: CallSite): Attribution | undefined {
    const { edges, doubt, external } = site;
    const own = edgeTo(site, this.symbol);
    if (!own) return undefined;
    // TypeScript binds a call to the declared type, whatever stands behind that.
    const isTyped = this.symbol.parent?.kind === "interface" && !DISPATCH_RULES.has(own.via);
    const isAlone = this.#areRelated.about(
      edges,
      undefined,
      () =>
        edges.every(({ callee, via }) =>
          this.#isRelated(callee) || (isTyped && DISPATCH_RULES.has(via)) ||
          (via === "substitute" && own.via !== "substitute")
        ),
    );
    if (!isAlone) return "shared";
    const isSure = own.certainty === "exact" || isTyped || (!doubt && !external) ||
      (!external && isOnlyOfItsName(this.comparison.before, this.symbol));
    return isSure ? "sole" : "open";
  }

  /** Whether a place can reach this other symbol as well, and still mean nothing unrelated. */
  #isRelated(other: CodeSymbol): boolean {
    const { graph } = this.comparison.before;
    if (other.name !== this.symbol.name || other.parent === this.symbol.parent) return true;
    if (this.isAssignedAgain(other)) return true;
    // After `table = { save }`, `table.save` names the key, and only reaches the function.
    if (this.symbol.fact.flags & Flag.inline && other.parent?.kind === "module") return true;
    const lineage = new Set([this.symbol, ...graph.overriddenBy(this.symbol)]);
    return [other, ...graph.overriddenBy(other)].some((member) => lineage.has(member));
  }
}

/** The members that a place names, less the symbol that a literal's key is in itself. */
export function declaredMembersAt(side: Side, { file, id }: PlacedExpr): CodeSymbol[] {
  const own = file.symbolOfKey(id);
  return side.meanings.referents(file, id).filter((symbol) => side.definitionOf(symbol) !== own);
}

/** A copy such as `{ ...state }` has members that it does not spell. */
export function isSpread({ frame, origin }: LiteralValue): boolean {
  const literal = frame.file.exprs[origin];
  return literal.kind === "container" && literal.entries.some(({ spread }) => spread);
}

/** The functions that look a member up by a string. */
const REFLECTS = /attr$|^(object|patch|spyOn|stub|spy|methodcaller|attrgetter)$/;

/** Whether a string is an argument of one of these functions. */
export function isGivenTo({ file, id, expr }: PlacedExpr, functions: RegExp): boolean {
  return expr.kind === "string" && file.consumersOf(id).some(({ kind, by }) => {
    const user = kind === "part" ? file.exprs[by] : undefined;
    const callee = user?.kind === "call" ? file.exprs[user.callee] : undefined;
    return callee && "name" in callee && functions.test(callee.name);
  });
}
