/**
 * The edges into a symbol. They are the full graph's, inverted, but found by resolving only the
 * places to which a forward search leads.
 * @module
 */

import { Flag } from "../collect/facts.ts";
import { isCalledBySyntax, isConstructor, type Place, Tracer } from "../resolve/forward/tracer.ts";
import { append, memo } from "../resolve/maps.ts";
import { fixturesOf } from "../resolve/rules/parameters.ts";
import { genericsOf } from "../resolve/sites/dispatch.ts";
import { specialMethodsAt } from "../resolve/sites/implicit.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { CallSites } from "./call_sites.ts";
import type { CallSite, Edge } from "./model.ts";
import type { Symbols } from "./symbols.ts";

/** A callable object or a descriptor can be anywhere, under any name. */
const RUN_ANYWHERE = /^__(call|get|set|getattr)__$/;

export class Callers {
  readonly #edges = new Map<Definition, readonly Edge[]>();
  /** Every edge by its callee, once the whole repository has had to be resolved. */
  #inverted?: Map<Definition, Edge[]>;

  constructor(
    private readonly s: Solver,
    private readonly symbols: Symbols,
    private readonly sites: CallSites,
  ) {}

  edgesTo(definition: Definition): readonly Edge[] {
    return memo(this.#edges, definition, () => {
      const isClass = definition.fact.kind === "class";
      const places = this.#inverted && !isClass ? undefined : this.#places(definition);
      if (!places && !isClass) return this.#invert().get(definition) ?? [];
      return (places ? this.sites.among(places) : this.#everySite())
        .flatMap(({ edges }) => edges.filter((edge) => this.#leadsTo(edge, definition)));
    });
  }

  /** Calls of a class are edges to its constructor, which it may inherit, or else to itself. */
  #leadsTo({ callee, site, via }: Edge, definition: Definition): boolean {
    const target = this.symbols.definitionOf(callee);
    if (target === definition) return true;
    if (!isConstructor(target) || !/^(__init__|constructor)$/.test(callee.name)) return false;
    const { program } = this.s;
    return target.parent === definition || (via === "constructor" && site.expr.kind === "call" &&
      program.definitionsOf(program.file(site.path), site.expr.callee).includes(definition));
  }

  /** Undefined where no search can narrow them down. */
  #places(definition: Definition): Place[] | undefined {
    const { s } = this;
    const { file, fact } = definition;
    if (isCalledBySyntax(definition) && RUN_ANYWHERE.test(fact.name)) return undefined;
    // A variable is also called through the lambdas in its initializer.
    const lambdas = (fact.kind === "variable" ? file.definitions : []).filter((inner) =>
      inner.symbol === definition && inner.isFunction && !inner.is(Flag.signature)
    );
    const found = [definition, ...lambdas, ...genericsOf(s, definition)]
      .map((callee) => s.service(Tracer).placesCalling(callee));
    if (found.includes(undefined)) return undefined;
    const implicit = file.isPython ? [this.#requests(definition), this.#syntax(definition)] : [];
    return [...found, ...implicit].flatMap((places) => places!);
  }

  /** Where pytest may be asked for it as a fixture. */
  #requests(fixture: Definition): Place[] {
    return fixturesOf(this.s).requestersOf(fixture).flatMap((requester) => {
      const { file, fact } = requester;
      return [...file.expressionsOf(requester), ...fact.parameters.map(({ expr }) => expr)].map((
        id,
      ) => ({ file, id }));
    });
  }

  /** Where an operator, a loop or a builtin may run it as a special method. */
  #syntax(method: Definition): Place[] {
    if (!isCalledBySyntax(method)) return [];
    const places: Place[] = [];
    for (const file of this.#files()) {
      file.exprs.forEach((expr, id) => {
        if (specialMethodsAt(this.s, file, expr).some(({ name }) => name === method.fact.name)) {
          places.push({ file, id });
        }
      });
    }
    return places;
  }

  #files(): SourceFile[] {
    return this.s.program.index.files.map((path) => this.s.program.file(path));
  }

  #everySite(): CallSite[] {
    return this.#files().flatMap((file) => this.sites.in(file));
  }

  #invert(): Map<Definition, Edge[]> {
    if (this.#inverted) return this.#inverted;
    const inverted = new Map<Definition, Edge[]>();
    for (const { edges } of this.#everySite()) {
      for (const edge of edges) append(inverted, this.symbols.definitionOf(edge.callee), edge);
    }
    return this.#inverted = inverted;
  }
}
