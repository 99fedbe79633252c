/**
 * The edges into a symbol. They are the full graph's, inverted, but found by resolving only the
 * places to which a forward search leads.
 * @module
 */

import { type Expr, type ExprId, Flag } from "../../collect/facts.ts";
import { Linkers } from "../../frameworks/linkers.ts";
import { isConstructor, languageOf } from "../../languages/languages.ts";
import {
  CallFinder,
  type Candidates,
  type ExprRef,
  isCalledBySyntax,
} from "../../resolve/forward/call_finder.ts";
import { isLong } from "../../base/long_lists.ts";
import { memo } from "../../base/maps.ts";
import { THOROUGH } from "../../resolve/effort.ts";
import { fixturesOf } from "../../resolve/rules/parameters.ts";
import { genericsOf } from "../../resolve/sites/dispatch.ts";
import { specialMethodsAt } from "../../resolve/sites/implicit.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { CallSites } from "../call_sites.ts";
import { edgesOf, edgeTo } from "../edges.ts";
import type { Edge } from "../model.ts";
import type { Symbols } from "../symbols.ts";

export class Callers {
  readonly #edges = new Map<Definition, readonly Edge[]>();
  readonly #candidates = new Map<Definition, Candidates>();
  readonly #special = new Map<string, readonly ExprRef[]>();

  constructor(
    private readonly s: Solver,
    private readonly symbols: Symbols,
    private readonly sites: CallSites,
  ) {}

  edgesTo(definition: Definition): readonly Edge[] {
    return memo(this.#edges, definition, () => {
      const { places, specialNames } = this.#candidatesFor(definition);
      const unnamed = specialNames.flatMap((name) => this.#runningSpecial(name));
      return this.sites.among([...places, ...unnamed])
        .flatMap((site) => {
          if (definition.isClassLike || !isLong(site.edges)) {
            return edgesOf(site).filter((edge) => this.#leadsTo(edge, definition));
          }
          const edge = definition.symbol === definition &&
            edgeTo(site, this.symbols.of(definition));
          return edge ? { site, ...edge } : [];
        });
    });
  }

  /** A sentence, if the search for its calls might have found more but for the effort's budget. */
  cutsOf(definition: Definition): readonly string[] {
    const paths = [...new Set(this.#candidatesFor(definition).cuts.map(({ file }) => file.path))]
      .sort();
    if (paths.length === 0) return [];
    const advice = this.s.effort === THOROUGH ? "" : "; ask with --thorough to search further";
    const others = paths.length > 1 ? ` and ${paths.length - 1} more` : "";
    return [
      `The search for arguments reached its limit in ${paths[0]}${others}, so calls of ` +
      `${definition.name} through a parameter may be missing${advice}`,
    ];
  }

  /** Whether its callers need not spell any name, so that every file must be resolved for them. */
  isRunBySyntax(definition: Definition): boolean {
    return isCalledBySyntax(definition) || this.#candidatesFor(definition).specialNames.length > 0;
  }

  /** Calls of a class are edges to its constructor, which it may inherit, or else to itself. */
  #leadsTo({ callee, site, via }: Edge, definition: Definition): boolean {
    const target = this.symbols.definitionOf(callee);
    if (target === definition) return true;
    if (!isConstructor(target) || callee.name !== target.file.language.initializerName) {
      return false;
    }
    const { program } = this.s;
    return target.parent === definition || (via === "constructor" && site.expr.kind === "call" &&
      program.definitionsOf(program.file(site.path), site.expr.callee).includes(definition));
  }

  #candidatesFor(definition: Definition): Candidates {
    return memo(this.#candidates, definition, () => {
      const { file, fact } = definition;
      // A variable is also called through the lambdas in its initializer.
      const lambdas = (fact.kind === "variable" ? file.definitions : []).filter((inner) =>
        inner.symbol === definition && inner.isFunction && !inner.is(Flag.signature)
      );
      const found = [definition, ...lambdas, ...genericsOf(this.s, definition)]
        .map((callee) => this.s.service(CallFinder).candidatesFor(callee));
      const requests = file.language.injectsFixtures ? this.#requests(definition) : [];
      const linked = this.s.ground.service(Linkers).callsReaching(definition);
      return {
        places: [...found.flatMap(({ places }) => places), ...requests, ...linked],
        cuts: found.flatMap(({ cuts }) => cuts),
        specialNames: found.flatMap(({ specialNames }) => specialNames),
      };
    });
  }

  /** Where pytest may be asked for it as a fixture. */
  #requests(fixture: Definition): ExprRef[] {
    return fixturesOf(this.s).requestersOf(fixture).flatMap((requester) => {
      const { file, fact } = requester;
      return [...file.expressionsOf(requester), ...fact.parameters.map(({ expr }) => expr)].map((
        id,
      ) => ({ file, id }));
    });
  }

  /** Where syntax may run a special method of this name. */
  #runningSpecial(name: string): readonly ExprRef[] {
    const { s, s: { program } } = this;
    const mayRun = (file: SourceFile, expr: Expr) => {
      if (name === "__call__") return expr.kind === "call";
      if (ATTRIBUTE_HOOKS.has(name)) return expr.kind === "member";
      return specialMethodsAt(s, file, expr).some((use) => use.name === name);
    };
    return memo(
      this.#special,
      name,
      () =>
        program.index.files.filter((path) => languageOf(path)?.hasSpecialMethods).flatMap(
          (path) => {
            const file = program.file(path);
            return file.exprs.flatMap((expr, id) =>
              mayRun(file, expr) && this.#reachesUnnamed(file, id) ? { file, id } : []
            );
          },
        ),
    );
  }

  /** Most sites have no edge, or one to the function that they name, and need not be kept. */
  #reachesUnnamed(file: SourceFile, id: ExprId): boolean {
    const site = this.sites.passingAt(file, id);
    return !!site?.edges.some(({ callee }) => callee.name !== site.name);
  }
}

const ATTRIBUTE_HOOKS = new Set(["__get__", "__set__", "__getattr__"]);
