/**
 * Finds the uses of a removed or renamed symbol that only the flow of values ties to it: members of
 * objects, names in strings, and pytest's fixtures.
 * @module
 */

import { type ExprId, Flag } from "../collect/facts.ts";
import type { CallSite, CodeSymbol } from "../graph/model.ts";
import { Fixtures } from "../python/pytest/fixtures.ts";
import { isConstructor } from "../query/incoming.ts";
import { Key } from "../resolve/keys.ts";
import { type Comparison, type Spot, spotAt } from "./comparison.ts";
import { fateOf, type Finding, labelOf } from "./finding.ts";
import { canDeclare, expectedTypes } from "./receivers.ts";
import { decoratorNames } from "./signatures.ts";
import { standingOf } from "./standing.ts";

export function* lostMembers(comparison: Comparison): Iterable<Finding> {
  for (const { before, after } of comparison.symbols) {
    if (!before || before.kind === "module" || before.name === after?.name) continue;
    if (before.kind === "test" || before.kind === "suite" || isConstructor(before)) continue;
    const lost = new LostSymbol(comparison, before, after);
    yield* lost.mentions();
    yield* lost.fixtureRequests();
    yield* lost.implementations();
  }
}

/** How surely a place meant the symbol: it alone, it among others, perhaps, or as what implements it. */
type Tie = "sole" | "shared" | "unknown" | "behind";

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
        const at = expr.kind === "string" ? expr.at + expr.text.lastIndexOf(name) : expr.at;
        const isKey = containerOf(spot) !== undefined;
        const tie = isKey ? this.#tieOfKey(spot) : this.#tieOf(spot);
        if (!tie) continue;
        const finding = this.#finding(after.owner(spot), expr.line, at, tie, spot);
        const instead = tie === "unknown" || isKey ? undefined : this.#foundInstead(spot, tie);
        if (!instead && !this.#ownerStillHasIt()) yield finding;
        else if (
          instead && this.successor && tie === "sole" && this.comparison.predecessor(instead)
        ) {
          const message = `${finding.message}, so this now finds ${labelOf(instead)}`;
          yield { ...finding, message, certain: false, repair: undefined };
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
      const parameter = test?.fact.parameters.find(({ name }) => name === symbol.name);
      if (!test || !parameter || after.uses.site(after.file(test.path)!, parameter.expr)) continue;
      yield this.#finding(test, after.lineAt(test.path, parameter.at), parameter.at, "sole");
    }
  }

  /** What fits an interface without saying so must follow its renamed member too. */
  *implementations(): Iterable<Finding> {
    const { symbol, successor, comparison } = this;
    if (!successor || symbol.parent?.kind !== "interface") return;
    const edges = comparison.before.edgesTo(symbol).flatMap(({ site }) => site.edges);
    for (const { callee } of edges.filter(({ via }) => FOLLOWS.test(via))) {
      const now = comparison.successor(callee);
      if (now?.name === symbol.name) yield this.#finding(now, now.line, now.fact.at, "behind");
    }
  }

  #finding(within: CodeSymbol, line: number, at: number, tie: Tie, spot?: Spot): Finding {
    const { symbol, successor: target } = this;
    const isSure = tie === "sole" && !this.#mayBeSupplied();
    const role = spot ? "use" : "parameter";
    return {
      within,
      line,
      at,
      cause: symbol,
      kind: target ? "renamed" : "removed",
      message: fateOf(symbol, target) + DOUBTS[tie],
      certain: isSure,
      repair: target && tie === "sole"
        ? { kind: "rename", from: symbol.name, to: target.name, target, role, spot }
        : undefined,
    };
  }

  #tieOf(spot: Spot): Tie | undefined {
    const { symbol } = this;
    const { before, after } = this.comparison;
    const old = this.comparison.counterpart(spot);
    if (!old) return undefined;
    const { file, id, expr } = old;
    const site = before.uses.siteNaming(file, id);
    const referents = before.uses.referents(file, id);
    const tie = (site && this.#tieOfCall(site)) ??
      (referents.includes(symbol)
        ? referents.every((other) => this.#isKin(other)) ? "sole" : "shared"
        : undefined);
    if (tie) {
      const isNamed = expr.kind !== "member" ||
        canDeclare(before, file, expr, before.definitionOf(symbol));
      return isNamed ? tie : undefined;
    }
    if (site) {
      return site.doubt && !site.edges.some(({ certainty }) => certainty === "exact")
        ? "unknown"
        : undefined;
    }
    // A read of something unknown is worth a look only where nothing has the name now.
    if (referents.length > 0 || after.graph.index.filesWith(Key.member(symbol.name)).length > 0) {
      return undefined;
    }
    if (expr.kind !== "member") return isReflected(old) ? "unknown" : undefined;
    const isOpen = before.uses.values(file, expr.object).some(({ kind }) => kind === "unknown");
    return isOpen && symbol.parent?.kind !== "module" ? "unknown" : undefined;
  }

  /** A key of an object literal, or a JSX attribute, is a member of the type that it is given as. */
  #tieOfKey(spot: Spot): Tie | undefined {
    const { before } = this.comparison;
    const owner = before.definitionOf(this.symbol).parent!;
    const old = owner.fact.kind === "interface" ? this.comparison.counterpart(spot) : undefined;
    const container = old && containerOf(old);
    if (container === undefined || this.#ownerStillHasIt()) return undefined;
    const declaring = expectedTypes(before, old!.file, container)
      .filter((type) => type.instanceMembers.has(this.symbol.name));
    if (declaring.length > 0) {
      return !declaring.includes(owner) ? undefined : declaring.length === 1 ? "sole" : "shared";
    }
    const isNear = old!.file === owner.file ||
      old!.file.mentionsOf(owner.symbol.fact.name).length > 0;
    return isNear ? "unknown" : undefined;
  }

  #tieOfCall({ edges, doubt, external }: CallSite): Tie | undefined {
    const own = edges.find(({ callee }) => callee === this.symbol);
    if (!own) return undefined;
    // TypeScript binds a call to the declared type, whatever stands behind that.
    const isTyped = this.symbol.parent?.kind === "interface" && !FOLLOWS.test(own.via);
    const isAlone = edges.every(({ callee, via }) =>
      this.#isKin(callee) || (isTyped && FOLLOWS.test(via))
    );
    return isAlone && (own.certainty === "exact" || isTyped || (!doubt && !external))
      ? "sole"
      : "shared";
  }

  /** Whether a place can reach this other symbol as well, and still mean nothing unrelated. */
  #isKin(other: CodeSymbol): boolean {
    const { graph } = this.comparison.before;
    if (other.name !== this.symbol.name || other.parent === this.symbol.parent) return true;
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
    return found.find((symbol) => !orphans.has(symbol));
  }

  #classesNow() {
    const { after } = this.comparison;
    const owner = this.symbol.parent && this.comparison.successor(this.symbol.parent);
    if (owner?.kind !== "class" && owner?.kind !== "interface") return [];
    return after.graph.program.hierarchy.orderOf(after.definitionOf(owner));
  }

  #ownerStillHasIt(): boolean {
    const { name, fact } = this.symbol;
    // A getter and its setter go on their own, and leave the name standing.
    return !(fact.flags & Flag.getter) &&
      this.#classesNow().some((cls) =>
        typeof cls !== "string" && (cls.members.has(name) || cls.instanceMembers.has(name))
      );
  }

  /** A library's base class or `__getattr__` may answer to the name, unless it was just renamed. */
  #mayBeSupplied(): boolean {
    if (/^__\w+__$/.test(this.symbol.name)) return true;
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
  unknown: ", and this may mean it",
  behind: ", and this is called in its place",
};

/** The rules of edges that only follow from another edge of their site. */
const FOLLOWS = /^(override|implementation)$/;

const EMPTY_BASES = /(^|\.)(object|ABC|Generic|Protocol|Exception|Error|Enum)$/;

/** The object literal of which a string is a key. */
function containerOf({ file, id }: Spot): ExprId | undefined {
  return file.usesOf(id).find(({ kind, by }) => {
    const user = file.exprs[by];
    return kind === "part" && user.kind === "container" &&
      user.entries.some(({ key }) => key === id);
  })?.by;
}

/** Whether a string is handed to something that looks a member up by it. */
function isReflected({ file, id }: Spot): boolean {
  return file.usesOf(id).some(({ kind, by }) => {
    const user = kind === "part" ? file.exprs[by] : undefined;
    const callee = user?.kind === "call" ? file.exprs[user.callee] : undefined;
    return callee && "name" in callee && /attr$|^(object|patch|spyOn|stub|spy)$/.test(callee.name);
  });
}
