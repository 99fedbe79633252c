/**
 * The graph's call sites and edges, resolved when asked for and then kept.
 * @module
 */

import { ListAnswers } from "../base/long_lists.ts";
import { byText } from "../base/order.ts";
import type { Expr, ExprId } from "../collect/facts.ts";
import { Linkers } from "../frameworks/linkers.ts";
import type { ExprRef } from "../resolve/forward/call_finder.ts";
import { memo } from "../base/maps.ts";
import { fixturesOf } from "../resolve/rules/parameters.ts";
import { implicitCallees } from "../resolve/sites/implicit.ts";
import type { Callee, Outcome } from "../resolve/sites/outcome.ts";
import { resolveCall } from "../resolve/sites/written.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { CallSite, OutEdge } from "./model.ts";
import { byPlace } from "./order.ts";
import type { Symbols } from "./symbols.ts";

export class CallSites {
  readonly #resolved = new Map<SourceFile, Map<ExprId, CallSite | null>>();
  readonly #edges = new ListAnswers<readonly OutEdge[]>();
  readonly #inFile = new Map<SourceFile, readonly CallSite[]>();

  constructor(private readonly s: Solver, private readonly symbols: Symbols) {}

  in(file: SourceFile): readonly CallSite[] {
    return memo(this.#inFile, file, () => this.among(file.exprs.map((_, id) => ({ file, id }))));
  }

  /** Like `in`, but keeps nothing: for one pass over a repository, whose edges may be millions. */
  passing(file: SourceFile): CallSite[] {
    const sites = [];
    for (let id = 0; id < file.exprs.length; id++) {
      const site = this.passingAt(file, id);
      if (site) sites.push(site);
    }
    return sites.sort(byPlace);
  }

  /** Like `at`, but the site is not kept. */
  passingAt(file: SourceFile, id: ExprId): CallSite | undefined {
    const outcome = SITE_KINDS.has(file.exprs[id].kind) ? this.#resolve(file, id) : undefined;
    return outcome && this.build(file, id, outcome);
  }

  /** The sites whose code belongs to a symbol. */
  of(symbol: Definition): readonly CallSite[] {
    const { file } = symbol;
    return this.among(
      file.exprs.flatMap((expr, id) => ownerOf(file, expr)?.symbol === symbol ? { file, id } : []),
    );
  }

  /** The sites at these places, each once, in order. */
  among(places: readonly ExprRef[]): CallSite[] {
    return [...new Set(places.flatMap(({ file, id }) => this.at(file, id) ?? []))].sort(byPlace);
  }

  /** The site that an expression is, if it is one. */
  at(file: SourceFile, id: ExprId): CallSite | undefined {
    if (!SITE_KINDS.has(file.exprs[id]?.kind)) return undefined;
    const resolved = memo(this.#resolved, file, () => new Map());
    return memo(resolved, id, () => this.passingAt(file, id) ?? null) ?? undefined;
  }

  #resolve(file: SourceFile, id: ExprId): Outcome | undefined {
    const expr = file.exprs[id];
    if (expr.kind === "call") {
      const own = resolveCall(this.s, file, id, expr);
      return this.s.ground.service(Linkers).outcomeAt(file, id, own);
    }
    const callees = expr.kind === "parameter" || expr.kind === "definition"
      ? this.#fixtures(file, expr)
      : implicitCallees(this.s, file, id);
    return callees.length > 0 ? { callees, external: false, doubt: undefined } : undefined;
  }

  #fixtures(file: SourceFile, expr: Extract<Expr, { kind: "parameter" | "definition" }>): Callee[] {
    const requester = file.definitions[expr.definition];
    if (!file.language.injectsFixtures || !requester.isFunction) return [];
    const fixtures = fixturesOf(this.s);
    const found = expr.kind === "parameter"
      ? fixtures.forParameter(requester, expr.index)
      : fixtures.implicitFor(requester);
    // A plugin or a command line can put another fixture in its place, so none is exact.
    return found.map((definition) => ({
      definition,
      isExact: false,
      via: "fixture",
      passesArguments: false,
      bound: 0,
    }));
  }

  /** A site with this outcome. */
  build(file: SourceFile, id: ExprId, { callees, external, doubt }: Outcome): CallSite {
    const expr = file.exprs[id];
    const owner = ownerOf(file, expr)!;
    const { line, at } = "line" in expr ? expr : owner.fact;
    return {
      within: this.symbols.of(owner),
      path: file.path,
      line,
      at: expr.kind === "parameter" ? owner.fact.parameters[expr.index].at : at,
      exprId: id,
      expr,
      name: calledName(file, expr),
      edges: this.#edges.about(callees, undefined, () => this.#edgesFor(callees)),
      external,
      doubt,
    };
  }

  /** Where two rules find one callee, the first stands. */
  #edgesFor(callees: readonly Callee[]): OutEdge[] {
    const edges: OutEdge[] = [];
    const seen = callees.length > 1 ? new Set<Definition>() : undefined;
    for (const { definition, isExact, via, passesArguments, bound, arguments: given } of callees) {
      if (seen?.has(definition)) continue;
      seen?.add(definition);
      const callee = this.symbols.of(definition);
      const certainty = isExact ? "exact" : "possible";
      edges.push({ callee, certainty, via, passesArguments, bound, arguments: given });
    }
    return edges.sort((a, b) =>
      Number(a.certainty !== "exact") - Number(b.certainty !== "exact") ||
      byText(a.callee.id, b.callee.id)
    );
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
