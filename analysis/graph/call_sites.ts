/**
 * The graph's call sites and edges, resolved when asked for and then kept.
 * @module
 */

import { type Expr, type ExprId, Flag } from "../collect/facts.ts";
import { isNamed } from "../resolve/children.ts";
import { isCalledBySyntax, isConstructor, type Place, Tracer } from "../resolve/forward/tracer.ts";
import { append, memo } from "../resolve/maps.ts";
import { fixturesOf } from "../resolve/rules/parameters.ts";
import { genericsOf } from "../resolve/sites/dispatch.ts";
import { implicitCallees, mayBeAccessor, specialMethodsAt } from "../resolve/sites/implicit.ts";
import type { Callee, Outcome } from "../resolve/sites/outcome.ts";
import { resolveCall } from "../resolve/sites/written.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { isStructural } from "../resolve/types/implementers.ts";
import type { CallSite, Edge } from "./model.ts";
import { byPlace } from "./order.ts";
import type { Symbols } from "./symbols.ts";

export class CallSites {
  readonly #resolved = new Map<SourceFile, Map<ExprId, CallSite | null>>();
  readonly #inFile = new Map<SourceFile, readonly CallSite[]>();
  readonly #edges = new Map<Definition, readonly Edge[]>();
  /** Every edge by its callee, once the whole repository has had to be resolved. */
  #inverted?: Map<Definition, Edge[]>;

  constructor(private readonly s: Solver, private readonly symbols: Symbols) {}

  in(file: SourceFile): readonly CallSite[] {
    return memo(this.#inFile, file, () => this.#sorted(file.exprs.map((_, id) => ({ file, id }))));
  }

  /** The sites whose code belongs to a symbol. */
  of(symbol: Definition): readonly CallSite[] {
    const { file } = symbol;
    return this.#sorted(
      file.exprs.flatMap((expr, id) => ownerOf(file, expr)?.symbol === symbol ? { file, id } : []),
    );
  }

  edgesTo(definition: Definition): readonly Edge[] {
    return memo(this.#edges, definition, () => {
      const symbol = this.symbols.of(definition);
      if (definition.fact.kind === "class") return this.#constructions(definition);
      if (this.#inverted || this.#needsEverySite(definition)) {
        return this.#all().get(definition) ?? [];
      }
      return this.#sorted(this.#candidates(definition))
        .flatMap(({ edges }) => edges.filter(({ callee }) => callee === symbol));
    });
  }

  /** The sites that use its name, have no edge to it, and cannot be shown to mean something else. */
  doubtsAbout(definition: Definition): CallSite[] {
    const { s } = this;
    const named = isConstructor(definition) ? definition.parent! : definition;
    const reached = new Set(this.edgesTo(definition).map(({ site }) => site));
    const names = s.program.declarations.aliasesOf(named);
    const sites = [...names].flatMap((name) =>
      s.program.filesWith(name, definition.file).flatMap((file) =>
        file.mentionsOf(name).flatMap((id) => this.#doubtAt(file, id, named) ?? [])
      )
    );
    return [...new Set(sites)].filter((site) => !reached.has(site)).sort(byPlace);
  }

  #doubtAt(file: SourceFile, id: ExprId, definition: Definition): CallSite | undefined {
    const expr = file.exprs[id];
    if (!isNamed(expr) || (expr.name !== definition.fact.name && expr.kind !== "name")) {
      return undefined;
    }
    if (definition.is(Flag.getter | Flag.setter)) {
      if (expr.kind !== "member" || !mayBeAccessor(this.s, file, expr)) return undefined;
      return this.#at(file, id) ??
        this.#build(file, id, { callees: [], external: false, doubt: "unknown_receiver" });
    }
    const call = file.callOf(id);
    const site = call === undefined ? undefined : this.#at(file, call);
    if (!site || site.doubt) return expr.name === definition.fact.name ? site : undefined;
    // A call on an interface may reach any class that has the member, declared to implement it or not.
    const isOnInterface = definition.fact.kind === "method" &&
      definition.parent!.fact.kind !== "interface" &&
      site.edges.some(({ callee, certainty }) =>
        certainty === "exact" &&
        this.#couldImplement(definition.parent!, this.symbols.definitionOf(callee).parent)
      );
    const isReached = site.edges.some(({ callee }) =>
      this.symbols.definitionOf(callee) === definition
    );
    return isOnInterface && !isReached ? { ...site, doubt: "unknown_receiver" } : undefined;
  }

  #couldImplement(cls: Definition, type: Definition | undefined): boolean {
    if (!type || type.file.isPython || !isStructural(this.s, type)) return false;
    const classes = this.s.program.hierarchy.classesOf(cls);
    const methods = [...type.instanceMembers].filter(([, { fact }]) => fact.values.length > 0);
    return cls.fact.kind === "class" &&
      methods.every(([name]) => classes.some((own) => own.instanceMembers.has(name)));
  }

  /** Calls of a class are edges to its constructor, which it may inherit, or else to itself. */
  #constructions(cls: Definition): Edge[] {
    const { s } = this;
    const symbol = this.symbols.of(cls);
    return this.#sorted(s.service(Tracer).placesCalling(cls)).flatMap((site) =>
      site.edges.filter(({ callee, via }) => {
        if (callee === symbol) return true;
        const target = this.symbols.definitionOf(callee);
        if (!isConstructor(target) || !/^(__init__|constructor)$/.test(callee.name)) return false;
        if (target.parent === cls) return true;
        const file = s.program.file(site.path);
        return via === "constructor" && site.expr.kind === "call" &&
          s.program.definitionsOf(file, site.expr.callee).includes(cls);
      })
    );
  }

  /** A callable object or a descriptor can be anywhere, under any name. */
  #needsEverySite(definition: Definition): boolean {
    return isCalledBySyntax(definition) &&
      /^__(call|get|set|getattr)__$/.test(definition.fact.name);
  }

  #candidates(definition: Definition): Place[] {
    const { s } = this;
    const { file, fact } = definition;
    // A variable is also called through the lambdas in its initializer.
    const lambdas = fact.kind === "variable"
      ? file.definitions.filter((inner) =>
        inner !== definition && inner.symbol === definition && inner.isFunction &&
        !inner.is(Flag.signature)
      )
      : [];
    const places = [definition, ...lambdas, ...genericsOf(s, definition)]
      .flatMap((callee) => s.service(Tracer).placesCalling(callee));
    if (!file.isPython) return places;
    for (const requester of fixturesOf(s).requestersOf(definition)) {
      const ids = [
        ...requester.file.expressionsOf(requester),
        ...requester.fact.parameters.map(({ expr }) => expr),
      ];
      places.push(...ids.map((id) => ({ file: requester.file, id })));
    }
    const specialNames = this.#specialNamesOf(definition);
    for (const user of specialNames.size > 0 ? this.#files() : []) {
      user.exprs.forEach((expr, id) => {
        if (specialMethodsAt(s, user, expr).some(({ name }) => specialNames.has(name))) {
          places.push({ file: user, id });
        }
      });
    }
    return places;
  }

  /** The special methods that a function is, by its own name or as in `__radd__ = __add__`. */
  #specialNamesOf(definition: Definition): Set<string> {
    const names = definition.parent?.fact.kind === "class"
      ? this.s.program.declarations.aliasesOf(definition)
      : [];
    return new Set(
      isConstructor(definition) ? [] : [...names].filter((name) => /^__\w+__$/.test(name)),
    );
  }

  #files(): SourceFile[] {
    return this.s.program.index.files.map((path) => this.s.program.file(path));
  }

  #all(): Map<Definition, Edge[]> {
    if (!this.#inverted) {
      this.#inverted = new Map();
      for (
        const edge of this.#files().flatMap((file) => this.in(file)).flatMap(({ edges }) => edges)
      ) {
        append(this.#inverted, this.symbols.definitionOf(edge.callee), edge);
      }
    }
    return this.#inverted;
  }

  #sorted(places: readonly Place[]): CallSite[] {
    return [...new Set(places.flatMap(({ file, id }) => this.#at(file, id) ?? []))].sort(byPlace);
  }

  #at(file: SourceFile, id: ExprId): CallSite | undefined {
    if (!SITE_KINDS.has(file.exprs[id]?.kind)) return undefined;
    return memo(memo(this.#resolved, file, () => new Map()), id, () => {
      const outcome = this.#resolve(file, id);
      return outcome ? this.#build(file, id, outcome) : null;
    }) ?? undefined;
  }

  #resolve(file: SourceFile, id: ExprId): Outcome | undefined {
    const expr = file.exprs[id];
    if (expr.kind === "call") return resolveCall(this.s, file, id, expr);
    const callees = expr.kind === "parameter" || expr.kind === "definition"
      ? this.#fixtures(file, expr)
      : implicitCallees(this.s, file, id);
    return callees.length > 0 ? { callees, external: false, doubt: undefined } : undefined;
  }

  #fixtures(file: SourceFile, expr: Extract<Expr, { kind: "parameter" | "definition" }>): Callee[] {
    const requester = file.definitions[expr.definition];
    if (!file.isPython || !requester.isFunction) return [];
    const fixtures = fixturesOf(this.s);
    const found = expr.kind === "parameter"
      ? fixtures.forParameter(requester, expr.index)
      : fixtures.implicitFor(requester);
    // A plugin or a command line can put another fixture in its place, so none is exact.
    const isExact = false;
    return found.map((definition) => ({
      definition,
      isExact,
      via: "fixture",
      passesArguments: false,
      bound: 0,
    }));
  }

  #build(file: SourceFile, id: ExprId, { callees, external, doubt }: Outcome): CallSite {
    const expr = file.exprs[id];
    const owner = ownerOf(file, expr)!;
    const { line, at } = "line" in expr ? expr : owner.fact;
    const edges: Edge[] = [];
    const site: CallSite = {
      within: this.symbols.of(owner),
      path: file.path,
      line,
      at: expr.kind === "parameter" ? owner.fact.parameters[expr.index].at : at,
      exprId: id,
      expr,
      name: calledName(file, expr),
      edges,
      external,
      doubt,
    };
    // Where two rules find one callee, the first stands.
    const unique = new Map(callees.toReversed().map((found) => [found.definition, found]));
    for (const { definition, isExact, ...rest } of unique.values()) {
      const callee = this.symbols.of(definition);
      edges.push({ site, callee, certainty: isExact ? "exact" : "possible", ...rest });
    }
    edges.sort((a, b) =>
      Number(a.certainty !== "exact") - Number(b.certainty !== "exact") ||
      (a.callee.id < b.callee.id ? -1 : 1)
    );
    return site;
  }
}

const SITE_KINDS = new Set([
  "call",
  "member",
  "index",
  "element",
  "operator",
  "parameter",
  "definition",
]);

function ownerOf(file: SourceFile, expr: Expr): Definition | undefined {
  if (expr.kind === "parameter" || expr.kind === "definition") {
    return file.definitions[expr.definition];
  }
  return "owner" in expr ? file.definitions[expr.owner] : undefined;
}

function calledName(file: SourceFile, expr: Expr): string | null {
  if (expr.kind === "parameter") {
    return file.definitions[expr.definition].fact.parameters[expr.index].name;
  }
  const callee = expr.kind === "call" ? file.exprs[expr.callee] : expr;
  if (callee.kind === "super") return "super";
  return callee.kind === "name" || callee.kind === "member" ? callee.name : null;
}
