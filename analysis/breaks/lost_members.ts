/**
 * Finds the uses of a removed or renamed symbol that only the flow of values ties to it: members of
 * objects, names in strings, and pytest's fixtures.
 * @module
 */

import { Flag } from "../collect/facts.ts";
import type { CallSite, CodeSymbol } from "../graph/model.ts";
import { Fixtures } from "../python/pytest/fixtures.ts";
import { isConstructor } from "../query/incoming.ts";
import { lastName } from "../resolve/children.ts";
import { Key } from "../resolve/keys.ts";
import type { LiteralValue } from "../resolve/solver/values.ts";
import { type Definition, definitionsOf } from "../resolve/source_file.ts";
import { type Comparison, type Spot, spotAt } from "./comparison.ts";
import { fateOf, type Finding, labelOf } from "./finding.ts";
import {
  canDeclare,
  containerOf,
  expectedTypes,
  isOnlyOfItsName,
  suggests,
  typesKeyedBy,
} from "./receivers.ts";
import { decoratorNames } from "./signatures.ts";
import { standingOf } from "./standing.ts";

export function* lostMembers(comparison: Comparison): Iterable<Finding> {
  for (const { before, after } of comparison.symbols) {
    if (!before || before.kind === "module" || before.name === after?.name) continue;
    if (before.kind === "test" || before.kind === "suite" || isConstructor(before)) continue;
    const lost = new LostSymbol(comparison, before, after);
    yield* lost.fixtureRequests();
    // Where a whole class went, what broke is the places that name the class.
    if (!after && !comparison.successor(before.parent!)) continue;
    yield* lost.mentions();
    yield* lost.implementations();
  }
}

/**
 * How surely a place meant the symbol: it alone; it among others; it and whatever else cannot be
 * seen; perhaps; or as what implements it.
 */
type Tie = "sole" | "shared" | "open" | "unknown" | "behind";

class LostSymbol {
  constructor(
    readonly comparison: Comparison,
    readonly symbol: CodeSymbol,
    readonly successor: CodeSymbol | undefined,
  ) {}

  *mentions(): Iterable<Finding> {
    const { after, before } = this.comparison;
    const { name } = this.symbol;
    const { program } = after.graph;
    const peer = before.file(this.symbol.path)!;
    for (const file of program.filesWith(name, peer)) {
      for (const id of file.mentionsOf(name)) {
        const spot = spotAt(file, id)!;
        const { expr } = spot;
        if (expr.kind !== "string" && expr.kind !== "member") continue;
        if (standingOf(program, file, id) !== "value") continue;
        // Assigning to what was removed makes it anew.
        const isWrite = expr.kind === "member" && expr.usage === "write" && !file.isTyped;
        if (isWrite && !this.successor) continue;
        const at = expr.kind === "string" ? expr.at + expr.text.lastIndexOf(name) : expr.at;
        const isKey = containerOf(spot) !== undefined;
        const tie = isKey ? this.#tieOfKey(spot) : this.#tieOfTypeKey(spot) ?? this.#tieOf(spot);
        if (!tie || this.#hasOtherReceiver(spot)) continue;
        const finding = this.#finding(after.owner(spot), expr.line, at, tie, spot);
        const instead = tie === "unknown" || isKey ? undefined : this.#foundInstead(spot, tie);
        if (!instead && !this.#ownerStillHasIt()) {
          yield isWrite ? { ...finding, certain: false } : finding;
        } else if (
          instead && this.successor && tie === "sole" && this.comparison.predecessor(instead)
        ) {
          const message = `${finding.message}, so this now finds ${labelOf(instead)}`;
          yield { ...finding, message, certain: false, likely: false, repair: undefined };
        }
      }
    }
  }

  /** A test asks for a fixture by the name of a parameter. */
  *fixtureRequests(): Iterable<Finding> {
    const { symbol, comparison } = this;
    const { before, after } = comparison;
    const definition = before.definitionOf(symbol);
    if (!definition.file.isPython || !decoratorNames(definition).includes("fixture")) return;
    for (const requester of new Fixtures(before.graph.program).requestersOf(definition)) {
      const test = comparison.successor(before.symbolOf(requester));
      if (test) yield* this.#fixtureStrings(test);
      const parameter = test?.fact.parameters.find(({ name }) => name === symbol.name);
      if (!test || !parameter || after.uses.site(after.file(test.path)!, parameter.expr)) continue;
      yield this.#finding(test, after.lineAt(test.path, parameter.at), parameter.at, "sole");
    }
  }

  /** `usefixtures("db")` and `getfixturevalue("db")`, on a test or anywhere around it. */
  *#fixtureStrings(test: CodeSymbol): Iterable<Finding> {
    const { after } = this.comparison;
    const { file } = after.definitionOf(test);
    const fixtures = new Fixtures(after.graph.program).implicitFor(after.definitionOf(test));
    if (fixtures.some(({ fact }) => fact.name === this.symbol.name)) return;
    for (const spot of file.mentionsOf(this.symbol.name).map((id) => spotAt(file, id)!)) {
      const { owner, line, at } = spot.expr;
      const isAround = file.definitions[owner].contains(after.definitionOf(test));
      if (isAround && isGivenTo(spot, /^(usefixtures|getfixturevalue)$/)) {
        yield this.#finding(after.owner(spot), line, at, "sole", spot);
      }
    }
  }

  /** What fits an interface without saying so must follow its renamed member too. */
  *implementations(): Iterable<Finding> {
    const { symbol, successor, comparison } = this;
    const owner = comparison.before.definitionOf(symbol).parent!;
    const isProtocol = owner.fact.bases.some((id) => lastName(owner.file.exprs, id) === "Protocol");
    if (!successor || !(isProtocol || owner.fact.kind === "interface")) return;
    const edges = comparison.before.edgesTo(symbol).flatMap(({ site }) => site.edges);
    for (const { callee } of edges.filter(({ via }) => isProtocol || FOLLOWS.test(via))) {
      const now = comparison.successor(callee);
      if (now?.name === symbol.name) yield this.#finding(now, now.line, now.fact.at, "behind");
    }
  }

  #finding(within: CodeSymbol, line: number, at: number, tie: Tie, spot?: Spot): Finding {
    const { symbol, successor: target } = this;
    const isSure = tie === "sole" && !this.#mayBeSupplied();
    const role = spot ? "use" : "parameter";
    const rename = target &&
      { kind: "rename", from: symbol.name, to: target.name, target, role, spot } as const;
    return {
      within,
      line,
      at,
      cause: symbol,
      kind: target ? "renamed" : "removed",
      message: fateOf(symbol, target) + DOUBTS[tie],
      certain: isSure,
      likely: tie !== "unknown" ||
        (spot?.expr.kind === "member" &&
          suggests(this.comparison.before, spot.file, spot.id, symbol)),
      repair: tie === "sole" ? rename : undefined,
      guess: spot?.expr.kind === "member" && /^(open|unknown)$/.test(tie) ? rename : undefined,
    };
  }

  #tieOf(spot: Spot): Tie | undefined {
    const { symbol } = this;
    const { before, after } = this.comparison;
    const old = this.comparison.counterpart(spot);
    if (!old) return this.#tieOfNewCode(spot);
    const { file, id, expr } = old;
    const site = before.uses.siteNaming(file, id);
    const referents = before.uses.referents(file, id);
    const tie = (site && this.#tieOfCall(site)) ??
      (referents.some((other) => other === symbol || this.#isAssignedAgain(other))
        ? referents.every((other) => this.#isKin(other)) ? "sole" : "shared"
        : undefined);
    if (tie) {
      const isNamed = expr.kind !== "member" ||
        canDeclare(before, file, expr, before.definitionOf(symbol));
      return isNamed ? tie : undefined;
    }
    if (/^(function|method|test)$/.test(symbol.parent!.kind)) return undefined;
    if (site) {
      return site.doubt && !site.edges.some(({ certainty }) => certainty === "exact")
        ? "unknown"
        : undefined;
    }
    // A read of something unknown is worth a look near the class, or where nothing has the name now.
    const isAlone = after.graph.index.filesWith(Key.symbol(symbol.name)).length === 0;
    const isNear = file.path === symbol.path || file.mentionsOf(symbol.parent!.name).length > 0;
    if (referents.length > 0 || !(isAlone || isNear)) return undefined;
    if (expr.kind !== "member") return isGivenTo(old, REFLECTS) ? "unknown" : undefined;
    const isOpen = before.uses.values(file, expr.object).some((value) =>
      value.kind === "unknown" || (value.kind === "literal" && isSpread(value)) ||
      (value.kind === "external" && (value.grade === "result" || /Mock\b/.test(value.name)))
    );
    return isOpen && symbol.parent?.kind !== "module" ? "unknown" : undefined;
  }

  /** The same edit may have given the place another object, such as a library's. */
  #hasOtherReceiver(spot: Spot): boolean {
    const { file, expr } = spot;
    const [owner] = this.#classesNow();
    if (expr.kind !== "member" || typeof owner !== "object") return false;
    const { uses, graph: { program: { hierarchy } } } = this.comparison.after;
    const isRelated = (cls: Definition) =>
      cls === owner || hierarchy.ancestorsOf(cls).includes(owner) ||
      hierarchy.ancestorsOf(owner).includes(cls) || cls.fact.kind === "interface";
    const values = uses.values(file, expr.object);
    const old = this.comparison.counterpart(spot);
    const had = old?.expr.kind === "member"
      ? this.comparison.before.uses.values(old.file, old.expr.object)
      : [];
    const hadIt = had.some((value) => "open" in value);
    return hadIt && values.length > 0 &&
      values.every((value) =>
        "open" in value ? !isRelated(value.definition) : value.kind === "external"
      );
  }

  /** New code has no past, but the class of its receiver has. */
  #tieOfNewCode({ file, expr }: Spot): Tie | undefined {
    const { after } = this.comparison;
    const owner = this.symbol.parent && this.comparison.successor(this.symbol.parent);
    if (expr.kind !== "member" || !owner || !after.definitionOf(owner).isClassLike) {
      return undefined;
    }
    const { hierarchy } = after.graph.program;
    const fits = after.uses.values(file, expr.object).map((value) =>
      (value.kind === "instance" || value.kind === "class") &&
      hierarchy.orderOf(value.definition).includes(after.definitionOf(owner))
    );
    return !fits.includes(true) ? undefined : fits.includes(false) ? "shared" : "sole";
  }

  /** A subclass's `self.x = …` makes a symbol of its own, and yet is the same attribute. */
  #isAssignedAgain({ kind, name, parent }: CodeSymbol): boolean {
    const { symbol, comparison } = this;
    return kind === "variable" && symbol.kind === "variable" && name === symbol.name &&
      parent?.kind === "class" && comparison.before.graph.basesOf(parent).includes(symbol.parent!);
  }

  /** A key of an object literal, or a JSX attribute, is a member of the type that it is given as. */
  #tieOfKey(spot: Spot): Tie | undefined {
    const [owner] = this.#classesNow();
    if (typeof owner !== "object" || owner.fact.kind !== "interface") return undefined;
    const { file } = spot;
    const expected = expectedTypes(this.comparison.after, file, containerOf(spot)!);
    const isShared = expected.some((type) => type.instanceMembers.has(this.symbol.name));
    if (expected.includes(owner)) return isShared ? "shared" : "sole";
    const isNear = file === owner.file || file.mentionsOf(owner.symbol.fact.name).length > 0;
    return expected.length === 0 && isNear && this.comparison.counterpart(spot)
      ? "unknown"
      : undefined;
  }

  #tieOfTypeKey(spot: Spot): Tie | undefined {
    const { before } = this.comparison;
    const old = spot.expr.kind === "string" && this.comparison.counterpart(spot);
    const nearest = old && typesKeyedBy(before, old.file, old.id)
      .find((type) => type.instanceMembers.has(this.symbol.name));
    return nearest === before.definitionOf(this.symbol).parent ? "sole" : undefined;
  }

  #tieOfCall({ edges, doubt, external }: CallSite): Tie | undefined {
    const own = edges.find(({ callee }) => callee === this.symbol);
    if (!own) return undefined;
    // TypeScript binds a call to the declared type, whatever stands behind that.
    const isTyped = this.symbol.parent?.kind === "interface" && !FOLLOWS.test(own.via);
    const isAlone = edges.every(({ callee, via }) =>
      this.#isKin(callee) || (isTyped && FOLLOWS.test(via))
    );
    if (!isAlone) return "shared";
    const isSure = own.certainty === "exact" || isTyped || (!doubt && !external) ||
      (!external && isOnlyOfItsName(this.comparison.before, this.symbol));
    return isSure ? "sole" : "open";
  }

  /** Whether a place can reach this other symbol as well, and still mean nothing unrelated. */
  #isKin(other: CodeSymbol): boolean {
    const { graph } = this.comparison.before;
    if (other.name !== this.symbol.name || other.parent === this.symbol.parent) return true;
    if (this.#isAssignedAgain(other)) return true;
    const lineage = new Set([this.symbol, ...graph.overriddenBy(this.symbol)]);
    return [other, ...graph.overriddenBy(other)].some((member) => lineage.has(member));
  }

  /** What else of that name the place finds now: a base's member, or a new one. */
  #foundInstead({ file, id }: Spot, tie: Tie): CodeSymbol | undefined {
    const { before, after } = this.comparison;
    const site = after.uses.siteNaming(file, id);
    const edges = (site?.edges ?? []).filter(({ callee }) => callee.name === this.symbol.name);
    const exact = edges.find(({ certainty }) => certainty === "exact");
    // Where several classes arrive, one of them having the member mends nothing for the others.
    if (exact || tie !== "sole") return exact?.callee;
    const orphans = new Set(
      before.graph.overridesOf(this.symbol).map((old) => this.comparison.successor(old)),
    );
    const found = site
      ? edges.filter(({ via }) => !FOLLOWS.test(via)).map(({ callee }) => callee)
      : after.uses.referents(file, id).filter(({ name }) => name === this.symbol.name);
    const isLeftOver = (symbol: CodeSymbol) => {
      const old = this.successor && this.comparison.predecessor(symbol);
      return old && (old === this.symbol || this.#isAssignedAgain(old));
    };
    return found.find((symbol) => !orphans.has(symbol) && !isLeftOver(symbol));
  }

  #classesNow() {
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
    return owner?.isClassLike ? after.graph.program.hierarchy.orderOf(owner) : [];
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
    if (/^__\w+__$/.test(this.symbol.name)) return true;
    const { index } = this.comparison.after.graph;
    const isField = this.symbol.kind === "variable" && !/\.[cm]?tsx?$/.test(this.symbol.path);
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

const DOUBTS: Readonly<Record<Tie, string>> = {
  sole: "",
  shared: ", and this also reaches something else of that name",
  open: ", and this reaches it, but perhaps not only it",
  unknown: ", and this may mean it",
  behind: ", and this is called in its place",
};

/** The rules of edges that only follow from another edge of their site. */
const FOLLOWS = /^(override|implementation)$/;

const EMPTY_BASES = /(^|\.)(object|ABC|Generic|Protocol|Exception|Error|Enum)$/;

/** A copy such as `{ ...state }` has members that it does not spell. */
function isSpread({ frame, origin }: LiteralValue): boolean {
  const literal = frame.file.exprs[origin];
  return literal.kind === "container" && literal.entries.some(({ spread }) => spread);
}

/** The functions that look a member up by a string. */
const REFLECTS = /attr$|^(object|patch|spyOn|stub|spy|methodcaller|attrgetter)$/;

function isGivenTo({ file, id, expr }: Spot, functions: RegExp): boolean {
  return expr.kind === "string" && file.usesOf(id).some(({ kind, by }) => {
    const user = kind === "part" ? file.exprs[by] : undefined;
    const callee = user?.kind === "call" ? file.exprs[user.callee] : undefined;
    return callee && "name" in callee && functions.test(callee.name);
  });
}
