/**
 * The call graph of one snapshot. Nothing is resolved until it is asked for, and no answer depends
 * on what was asked before.
 * @module
 */

import { memo } from "../base/maps.ts";
import type { DefinitionId } from "../collect/facts.ts";
import { LIBRARY_MODELS } from "../frameworks/frameworks.ts";
import { type Effort, STANDARD } from "../resolve/effort.ts";
import { Key } from "../store/keys.ts";
import { Program } from "../resolve/program.ts";
import { Solver } from "../resolve/solver/solver.ts";
import { type Definition, definitionsOf } from "../resolve/source_file.ts";
import type { Index } from "../store/index.ts";
import { CallSites } from "./call_sites.ts";
import { explainSite } from "./explain.ts";
import type { CallSite, CodeSymbol, Edge, Occurrence, Reference } from "./model.ts";
import { Meanings } from "./meanings.ts";
import { occurrencesOf } from "./text/occurrences.ts";
import { bySymbolPlace } from "./order.ts";
import { RouteUses } from "./routes/route_uses.ts";
import { Routes } from "./routes/routes.ts";
import { Symbols } from "./symbols.ts";
import { Callers } from "./uses/calls.ts";
import { Doubts } from "./uses/doubts.ts";
import { References } from "./uses/references.ts";
import { type Searches, Uses } from "./uses/uses.ts";

/** A pass starts afresh past this many, some 600 MB: it has little use for what it left behind. */
const MAX_PASSING_CELLS = 1_200_000;

export class Graph {
  readonly program: Program;
  /** What single places call, name and give. */
  readonly meanings: Meanings;
  readonly #solver: Solver;
  readonly #symbols: Symbols;
  readonly #sites: CallSites;
  readonly #callers: Callers;
  readonly #searches: Searches;
  readonly #uses = new Map<CodeSymbol, Uses>();
  readonly #references: References;
  readonly #byEffort: Map<Effort, Graph>;
  #routes: Routes;
  #passing?: Solver;

  /** `sibling` is the same snapshot's graph at another effort, whose symbols this one shares. */
  constructor(readonly index: Index, readonly effort: Effort = STANDARD, sibling?: Graph) {
    this.program = sibling?.program ?? new Program(index, LIBRARY_MODELS);
    this.#solver = Solver.of(this.program, effort);
    this.#symbols = sibling ? sibling.#symbols : new Symbols(this.program);
    this.#byEffort = (sibling ? sibling.#byEffort : new Map()).set(effort, this);
    this.#sites = new CallSites(this.#solver, this.#symbols);
    this.#callers = new Callers(this.#solver, this.#symbols, this.#sites);
    this.#references = new References(this.#solver, this.#symbols);
    this.meanings = new Meanings(this.#solver, this.#symbols, this.#sites, this.#references);
    this.#routes = sibling?.routes ?? new Routes(this, this.#symbols);
    const doubts = new Doubts(this.#solver.ground, this.#symbols);
    this.#searches = {
      cuts: (symbol) => this.#callers.cutsOf(this.definitionOf(symbol)),
      calls: (symbol) => [
        ...this.#callers.edgesTo(this.definitionOf(symbol)),
        ...this.observedEdgesTo(symbol),
      ],
      references: (symbol) => this.#references.to(this.definitionOf(symbol)),
      doubts: (symbol, calls) => doubts.about(this.definitionOf(symbol), calls),
    };
  }

  /** The HTTP routes, and the requests that reach them. */
  get routes(): Routes {
    return this.#routes;
  }

  /** Runs `work` on a graph that shares only the routes with this one, and is then freed. */
  inPassing(work: (graph: Graph) => void): void {
    this.index.inPassing((index) => {
      const graph = new Graph(index, this.effort);
      graph.#routes = this.#routes;
      work(graph);
    });
  }

  /** The same graph for a question with another budget. Its symbols are the same objects. */
  withEffort(effort: Effort): Graph {
    return memo(this.#byEffort, effort, () => this.siblingAt(effort));
  }

  protected siblingAt(effort: Effort): Graph {
    return new Graph(this.index, effort, this);
  }

  /** A file's symbols that have code of their own, its module first. */
  symbolsIn(path: string): readonly CodeSymbol[] {
    const { definitions } = this.program.file(path);
    return definitions.filter((found) => found.codeOwner === found).map((found) =>
      this.#symbols.of(found)
    );
  }

  /** Its other symbols: the keys, properties and fields that are written inside their code. */
  inlineMembersIn(path: string): readonly CodeSymbol[] {
    const { definitions } = this.program.file(path);
    return definitions.filter((found) => found.symbol !== found.codeOwner).map((found) =>
      this.#symbols.of(found)
    );
  }

  /** The symbols with this bare name. Modules have none. */
  symbolsNamed(name: string): readonly CodeSymbol[] {
    return this.#sorted(
      [Key.symbol(name), Key.inline(name)].flatMap((key) => [...this.program.pathsWith(key)])
        .flatMap((path) =>
          this.program.file(path).definitions.filter((found) =>
            found.fact.name === name && found.symbol === found
          )
        ),
    );
  }

  /** The symbol that a definition is, or belongs to. */
  symbolAt(path: string, definition: DefinitionId): CodeSymbol {
    return this.#symbols.of(this.program.file(path).definitions[definition]);
  }

  /** A symbol as `program` knows it. */
  definitionOf(symbol: CodeSymbol): Definition {
    return this.#symbols.definitionOf(symbol);
  }

  moduleId(path: string): string {
    return this.program.modules(path).moduleId(path);
  }

  /** In source order. Properties, operators and the like are there only where they have edges. */
  sitesIn(path: string): readonly CallSite[] {
    return this.#sites.in(this.program.file(path));
  }

  /** The same for one pass over every file. They are not kept, so each call gives new objects. */
  sitesPassing(path: string): readonly CallSite[] {
    if (!this.#passing || this.#passing.size > MAX_PASSING_CELLS) {
      this.#passing = Solver.of(this.program, this.effort);
    }
    return new CallSites(this.#passing, this.#symbols).passing(this.program.file(path));
  }

  /** The sites in a symbol's own code, not in the symbols within it. */
  sitesOf(symbol: CodeSymbol): readonly CallSite[] {
    return this.#sites.of(this.definitionOf(symbol));
  }

  /** Everything that uses a symbol, or may. */
  usesOf(symbol: CodeSymbol): Uses {
    return memo(
      this.#uses,
      symbol,
      () => new (this.routes.routeOf(symbol) ? RouteUses : Uses)(this, this.#searches, symbol),
    );
  }

  /** Where a name stands as a whole word in any text file, whatever it means there. */
  occurrencesOf(name: string): readonly Occurrence[] {
    return occurrencesOf(this.index, name);
  }

  /** The edges that traced runs saw and no rule found. */
  protected observedEdgesTo(_symbol: CodeSymbol): readonly Edge[] {
    return [];
  }

  /** Whether finding its calls would cost more than the effort allows in passing, as for a special method. */
  isSlowToTrace(symbol: CodeSymbol): boolean {
    const definition = this.definitionOf(symbol);
    return symbol.kind !== "module" && this.#callers.isRunBySyntax(definition) &&
      this.program.dependentsOf([definition.path]).size - 1 > this.effort.specialMethodDependents;
  }

  referencesIn(path: string): readonly Reference[] {
    return this.#references.in(this.program.file(path));
  }

  /** What each part of a site's called expression was found to be, in words. */
  explain(site: CallSite): string[] {
    return explainSite(this.#solver, this.#symbols, site);
  }

  importsOf(path: string): readonly string[] {
    return this.program.importsOf(path);
  }

  importersOf(path: string): readonly string[] {
    return this.program.importersOf(path);
  }

  /** A class's bases in member order, and then the interfaces that it implements. */
  basesOf(cls: CodeSymbol): readonly CodeSymbol[] {
    return this.#ancestors(this.definitionOf(cls)).map((base) => this.#symbols.of(base));
  }

  subclassesOf(cls: CodeSymbol): readonly CodeSymbol[] {
    return this.#sorted(this.program.hierarchy.subclassesOf(this.definitionOf(cls)));
  }

  /** The members that replace this one in subclasses. */
  overridesOf(member: CodeSymbol): readonly CodeSymbol[] {
    return this.#counterparts(member, (cls) => this.program.hierarchy.subclassesOf(cls));
  }

  /** The members of bases and interfaces that this one replaces. */
  overriddenBy(member: CodeSymbol): readonly CodeSymbol[] {
    return this.#counterparts(member, (cls) => this.#ancestors(cls));
  }

  /** What the module resolvers could not read, for all that has been asked so far. */
  warnings(): readonly string[] {
    const resolvers = new Set(this.index.files.map((path) => this.program.modules(path)));
    return [...resolvers].flatMap((resolver) => resolver.warnings());
  }

  #ancestors(cls: Definition): Definition[] {
    const { hierarchy } = this.program;
    return [...new Set([...hierarchy.classesOf(cls), ...hierarchy.ancestorsOf(cls)])].filter((
      base,
    ) => base !== cls);
  }

  #counterparts(
    member: CodeSymbol,
    relatives: (cls: Definition) => readonly Definition[],
  ): CodeSymbol[] {
    const { parent } = this.definitionOf(member);
    if (!parent?.isClassLike) return [];
    const isOfClass = parent.file.language.memberOrder === "linearized" ||
      !parent.instanceMembers.has(member.name);
    const variables = relatives(parent).flatMap(({ members, instanceMembers }) =>
      (isOfClass ? members : instanceMembers).get(member.name) ?? []
    );
    return this.#sorted(
      variables.flatMap((variable) => variable.definition ?? definitionsOf(variable)),
    );
  }

  #sorted(definitions: readonly Definition[]): CodeSymbol[] {
    return [...new Set(definitions.map((found) => this.#symbols.of(found)))].sort(bySymbolPlace);
  }
}
