/**
 * Finds the uses of a removed or renamed symbol that only the flow of values ties to it: members of
 * objects, and names in strings.
 * @module
 */

import { ListAnswers } from "../base/long_lists.ts";
import { append, memo } from "../base/maps.ts";
import { Flag } from "../collect/facts.ts";
import { edgeTo } from "../graph/edges.ts";
import type { CodeSymbol, OutEdge } from "../graph/model.ts";
import { isConstructor } from "../languages/languages.ts";
import { lastName } from "../collect/children.ts";
import { Key } from "../store/keys.ts";
import type { Value } from "../resolve/solver/values.ts";
import { type Definition, definitionsOf, type SourceFile } from "../resolve/source_file.ts";
import { isDunder } from "../collect/naming.ts";
import { type Comparison, type PlacedExpr, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, fateOf, labelOf } from "./diagnostic.ts";
import { fieldTypeOf } from "./plain_types.ts";
import { containerOf, suggests } from "./receivers.ts";
import { resolutionOf } from "../resolve/resolution.ts";
import {
  type Attribution,
  Attributor,
  declaredMembersAt,
  DISPATCH_RULES,
  isSpread,
} from "./attribution.ts";

export function* lostMembers(comparison: Comparison): Iterable<Diagnostic> {
  const reaching = new Map<string, Map<CodeSymbol, PlacedExpr[]>>();
  for (const { before, after } of comparison.symbols) {
    if (!before || before.kind === "module" || before.name === after?.name) continue;
    if (before.kind === "test" || before.kind === "suite" || isConstructor(before)) continue;
    // Where a whole class went, what broke is the places that name the class.
    const holder = comparison.successor(before.parent!);
    if ((!after && !holder) || comparison.leavesItsBase(before)) continue;
    const lost = new LostSymbol(comparison, before, after);
    const peer = comparison.before.file(before.path)!;
    if (comparison.followsItsBase(before)) {
      const key = `${peer.language.name} ${before.name}`;
      const places = memo(reaching, key, () => placesByTarget(comparison, before.name, peer));
      yield* lost.uses(places.get(before) ?? []);
      continue;
    }
    yield* lost.uses(comparison.after.placesSpelling(before.name, peer));
    yield* lost.computedNames();
    yield* lost.implementations();
  }
}

/** The places that spell a name, by the members that they named before the change. */
function placesByTarget(
  comparison: Comparison,
  name: string,
  peer: SourceFile,
): Map<CodeSymbol, PlacedExpr[]> {
  const { meanings } = comparison.before;
  const places = new Map<CodeSymbol, PlacedExpr[]>();
  for (const place of comparison.after.placesSpelling(name, peer)) {
    const old = comparison.counterpart(place);
    const edges = old && meanings.siteNaming(old.file, old.id)?.edges;
    const named = old
      ? [...meanings.referents(old.file, old.id), ...edges?.map(({ callee }) => callee) ?? []]
      : [];
    for (const symbol of new Set(named)) append(places, symbol, place);
  }
  return places;
}

class LostSymbol {
  readonly #attributor: Attributor;
  readonly #found = new ListAnswers<CodeSymbol | null>();
  #orphans: ReadonlySet<CodeSymbol | undefined> | undefined;

  constructor(
    readonly comparison: Comparison,
    readonly symbol: CodeSymbol,
    readonly successor: CodeSymbol | undefined,
  ) {
    this.#attributor = new Attributor(comparison, symbol, this.#ownerNow());
  }

  *uses(places: readonly PlacedExpr[]): Iterable<Diagnostic> {
    const { after } = this.comparison;
    const { name } = this.symbol;
    const { program } = after.graph;
    for (const place of places) {
      const { file, id, expr } = place;
      if (expr.kind !== "string" && expr.kind !== "member") continue;
      if (resolutionOf(program, file, id) !== "value") continue;
      // Assigning to what was removed makes it anew.
      const isWrite = expr.kind === "member" && expr.usage === "write" && !file.isTyped;
      if (isWrite && !this.successor) continue;
      const at = expr.kind === "string" ? expr.at + expr.text.lastIndexOf(name) : expr.at;
      const isKey = containerOf(place) !== undefined;
      const attribution = this.#attributor.of(place);
      if (!attribution) continue;
      // It may still go by its old name there, as an Angular input with an alias does.
      const isAliased = this.successor &&
        after.meanings.linkedAt(file, at).includes(this.successor) &&
        after.meanings.linkWords(this.successor).includes(name);
      if (isAliased) continue;
      const diagnostic = this.#diagnostic(after.owner(place), expr.line, at, attribution, place);
      const instead = attribution === "unknown" || this.#stoodIn(place)
        ? undefined
        : isKey
        ? declaredMembersAt(after, place).find((found) => this.#isStandIn(found, attribution))
        : this.#foundInstead(place, attribution);
      if (!instead && !this.#ownerStillHasIt()) {
        if (this.#mayComeFromElsewhere(place)) {
          yield { ...diagnostic, certain: false, likely: false };
        } else yield diagnostic;
      } else if (
        instead && this.successor && attribution === "sole" &&
        this.comparison.predecessor(instead)
      ) {
        const message = `${diagnostic.message}, so this now finds ${labelOf(instead)}`;
        yield { ...diagnostic, message, certain: false, likely: false, repair: undefined };
      }
    }
  }

  /** `getattr(self, f"visit_{kind}")`, in a class of its family, may have found it. */
  *computedNames(): Iterable<Diagnostic> {
    const { after } = this.comparison;
    const { name, kind } = this.symbol;
    if (kind !== "method" || this.#ownerStillHasIt()) return;
    const prefixes = [...name].map((_, length) => name.slice(0, length)).slice(SHORTEST_PREFIX);
    for (const cls of this.#classesNow().filter((cls) => typeof cls !== "string")) {
      for (const id of prefixes.flatMap((prefix) => cls.file.mentionsOf(`${prefix}*`))) {
        const place = placedExpr(cls.file, id)!;
        if (!cls.contains(cls.file.definitions[place.expr.owner])) continue;
        const diagnostic = this.#diagnostic(
          after.owner(place),
          place.expr.line,
          place.expr.at,
          "unknown",
        );
        yield { ...diagnostic, likely: this.successor !== undefined };
      }
    }
  }

  /** What fits an interface without saying so must follow its renamed member too. */
  *implementations(): Iterable<Diagnostic> {
    const { symbol, successor, comparison } = this;
    const owner = comparison.before.definitionOf(symbol).parent!;
    const isProtocol = owner.fact.bases.some((id) => lastName(owner.file.exprs, id) === "Protocol");
    // A field that holds no function is never called.
    if (!successor || !owner.isClassLike || isData(comparison.before, symbol)) return;
    const isStandIn = (via: string) =>
      owner.fact.kind === "interface"
        ? DISPATCH_RULES.has(via)
        : isProtocol || via === "substitute";
    const standIns = [...new Set(comparison.before.edgesTo(symbol).map(({ site }) => site.edges))]
      .flat().filter(({ via }) => isStandIn(via));
    for (const callee of new Set(standIns.map(({ callee }) => callee))) {
      const now = comparison.successor(callee);
      if (now?.name === symbol.name) {
        yield this.#diagnostic(now, now.line, now.fact.at, "implementation");
      }
    }
  }

  #diagnostic(
    within: CodeSymbol,
    line: number,
    at: number,
    attribution: Attribution,
    place?: PlacedExpr,
  ): Diagnostic {
    const { symbol, successor: target } = this;
    const isSure = attribution === "sole" && !this.#mayBeSupplied();
    // Without an import between them, as in two applications side by side, no object gets there.
    const isApart = attribution === "unknown" && !!place && !place.file.language.injectsFixtures &&
      !this.comparison.before.graph.program.areConnected(
        symbol.path,
        [
          this.comparison.oldPath(place.file.path),
        ].filter((path) => this.comparison.before.file(path)),
      );
    const rename = target &&
      { kind: "rename", from: symbol.name, to: target.name, target, role: "use", place } as const;
    return {
      within,
      line,
      at,
      cause: symbol,
      kind: target ? "renamed" : "removed",
      message: fateOf(symbol, target) + DOUBTS[attribution],
      certain: isSure,
      isRemote: isApart,
      likely: attribution !== "unknown" ||
        (place?.expr.kind === "member" && !isApart &&
          suggests(this.comparison.before, place.file, place.id, symbol)),
      repair: attribution === "sole" ? rename : undefined,
      guess: place?.expr.kind === "member" && !isApart &&
          (attribution === "open" || attribution === "unknown")
        ? rename
        : undefined,
    };
  }

  /** Whether it was reached as a duck-typed object's, for which the annotated class cannot step in. */
  #stoodIn(place: PlacedExpr): boolean {
    const old = !place.file.language.enforcesTypes && this.comparison.counterpart(place);
    const site = old && this.comparison.before.meanings.siteNaming(old.file, old.id);
    const via = site && edgeTo(site, this.symbol)?.via;
    return via === "substitute" || via === "implementation";
  }

  /** What else of that name the place finds now: a base's member, or a new one. */
  #foundInstead({ file, id }: PlacedExpr, attribution: Attribution): CodeSymbol | undefined {
    const { meanings } = this.comparison.after;
    const edges = meanings.siteNaming(file, id)?.edges ?? [];
    const find = () => this.#foundAmong(edges, () => meanings.referents(file, id), attribution);
    const isCalled = edges[0]?.callee.name === this.symbol.name;
    return (isCalled ? this.#found.about(edges, attribution, () => find() ?? null) : find()) ??
      undefined;
  }

  #foundAmong(
    all: readonly OutEdge[],
    referents: () => readonly CodeSymbol[],
    attribution: Attribution,
  ): CodeSymbol | undefined {
    const { before } = this.comparison;
    const edges = all.filter(({ callee }) => callee.name === this.symbol.name);
    const exact = edges.find(({ certainty }) => certainty === "exact");
    // Where several classes arrive, one of them having the member mends nothing for the others.
    if (exact || attribution !== "sole") return exact?.callee;
    const orphans = this.#orphans ??= new Set(
      before.graph.overridesOf(this.symbol).map((old) => this.comparison.successor(old)),
    );
    const found = edges.length > 0
      ? edges.filter(({ via }) => !DISPATCH_RULES.has(via)).map(({ callee }) => callee)
      : referents().filter(({ name }) => name === this.symbol.name);
    const isLeftOver = (symbol: CodeSymbol) => {
      const old = this.successor && this.comparison.predecessor(symbol);
      return old && (old === this.symbol || this.#attributor.isAssignedAgain(old));
    };
    return found.find((symbol) => !orphans.has(symbol) && !isLeftOver(symbol));
  }

  /** Whether a key has a member to name. One that it named all along mends nothing for the symbol. */
  #isStandIn(found: CodeSymbol, attribution: Attribution): boolean {
    return attribution === "sole" || !this.comparison.predecessor(found);
  }

  /**
   * A literal or an inline type may give way to a call, a spread or a library's type, which can
   * still have the member. It is surely gone only where all that the object now is can be read.
   */
  #mayComeFromElsewhere(place: PlacedExpr): boolean {
    if (this.successor || this.symbol.parent!.kind === "module") return false;
    const { file, expr } = place;
    const { meanings, graph: { program: { hierarchy } } } = this.comparison.after;
    const container = containerOf(place);
    // Only a compiler refuses a key that the type lacks.
    if (container !== undefined && !file.isTyped) return true;
    if (this.#attributor.owner) return false;
    const values = container !== undefined
      ? meanings.expectedOwners(file, container)
      : expr.kind === "member"
      ? meanings.values(file, expr.object)
      : [];
    const isOpen = (value: Value) =>
      value.kind === "literal"
        ? isSpread(value)
        : value.kind === "instance"
        ? hierarchy.orderOf(value.definition).some((base) => typeof base === "string")
        : value.kind === "unknown" || value.kind === "external";
    return values.length === 0 || values.some(isOpen);
  }

  #classesNow() {
    const { owner } = this.#attributor;
    return owner ? this.comparison.after.graph.program.hierarchy.orderOf(owner) : [];
  }

  #ownerNow(): Definition | undefined {
    const { after } = this.comparison;
    const holder = this.symbol.parent && this.comparison.successor(this.symbol.parent);
    const definition = holder && after.definitionOf(holder);
    // The members of `type T = { … }` belong to the literal, and not to the alias.
    const literal = holder?.kind === "type"
      ? definition!.file.exprs[holder.fact.declared]
      : undefined;
    const owner = this.successor
      ? after.definitionOf(this.successor).parent
      : literal?.kind === "definition"
      ? definition!.file.definitions[literal.definition]
      : definition;
    return owner?.isClassLike ? owner : undefined;
  }

  #ownerStillHasIt(): boolean {
    const { name, fact } = this.symbol;
    // A getter and its setter go on their own, and leave the name standing.
    if (fact.flags & Flag.getter) return false;
    return this.#classesNow().some((cls, position) => {
      if (typeof cls === "string") return false;
      const field = cls.instanceMembers.get(name);
      // The assignments to a renamed field are uses of it, though each would define it.
      const isAssigned = field && position === 0 && definitionsOf(field).length === 0 &&
        (cls.file.isTyped ? !field.definition : this.successor?.kind === "variable");
      return cls.members.has(name) || (field && !isAssigned);
    });
  }

  /** A library's base class or `__getattr__` may answer to the name, unless it was just renamed. */
  #mayBeSupplied(): boolean {
    if (isDunder(this.symbol.name)) return true;
    const { index } = this.comparison.after.graph;
    const isField = this.symbol.kind === "variable" &&
      !this.comparison.before.file(this.symbol.path)!.isTyped;
    if (isField && !this.successor && index.filesWith(Key.store(this.symbol.name)).length > 0) {
      return true;
    }
    return this.#classesNow().some((cls) =>
      typeof cls === "string"
        ? !this.successor && !EMPTY_BASES.test(cls)
        : cls.members.has("__getattr__")
    );
  }
}

function isData(side: Side, member: CodeSymbol): boolean {
  const type = member.kind === "variable"
    ? fieldTypeOf(side.graph.program, side.definitionOf(member))
    : [];
  return type.length > 0 && type.every(({ kind }) => kind !== "unknown" && kind !== "class");
}

const DOUBTS: Readonly<Record<Attribution, string>> = {
  sole: "",
  shared: ", and this also reaches something else of that name",
  open: ", and this reaches it, but perhaps not only it",
  unknown: ", and this may mean it",
  implementation: ", and this is called in its place",
};

/** A shorter start is shared by names that have nothing to do with each other. */
const SHORTEST_PREFIX = 3;

const EMPTY_BASES = /(^|\.)(object|ABC|Generic|Protocol|Exception|Error|Enum)$/;
