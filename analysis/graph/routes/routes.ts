/**
 * Routes as symbols, and requests as their calls. A request also counts as a call of its route's
 * handler, which is how a use crosses from one language to the other.
 * @module
 */

import { append, memo } from "../../base/maps.ts";
import { foldersAbove, inFolder } from "../../base/paths.ts";
import type { CallExpr } from "../../collect/facts.ts";
import { lastName } from "../../collect/children.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { Graph } from "../graph.ts";
import type { CallSite, CodePlace, CodeSymbol, Edge } from "../model.ts";
import { byPlace } from "../order.ts";
import type { Symbols } from "../symbols.ts";
import { isTestFile } from "../tests/tests.ts";
import type { HttpRequest, Route } from "./model.ts";
import { Requests, requestsOf } from "./requests.ts";
import { shelvedHandlers, shelvedRequests } from "./shelved.ts";
import { type Match, RouteTable } from "./table.ts";

export class Routes {
  readonly #symbols = new Map<Route, CodeSymbol>();
  readonly #routes = new Map<CodeSymbol, Route>();
  readonly #testFiles = new Map<string, boolean>();
  readonly #matches = new Map<string, Match>();
  #table?: RouteTable;
  #isRun?: (definition: Definition) => boolean;
  #openReader?: Requests;
  #requests?: readonly HttpRequest[];
  #byRoute?: Map<Route, HttpRequest[]>;
  #byPackage?: Map<string | undefined, Route[]>;
  #byPath?: Map<string, HttpRequest[]>;

  constructor(private readonly graph: Graph, private readonly symbols: Symbols) {}

  get table(): RouteTable {
    return this.#table ??= new RouteTable(this.graph.program);
  }

  /** By path and method. */
  get all(): readonly Route[] {
    return this.table.all;
  }

  /** One call may have several, one for each of its URLs. */
  get requests(): readonly HttpRequest[] {
    const { graph, table } = this;
    return this.#requests ??= shelvedRequests(graph, table.all, () => requestsOf(graph, table));
  }

  /** None where the repository has no routes. */
  requestsIn(path: string): readonly HttpRequest[] {
    if (this.all.length === 0) return [];
    return (this.#byPath ??= Map.groupBy(this.requests, ({ file }) => file.path)).get(path) ?? [];
  }

  /** What a URL reaches from a file. An application that a test builds is that file's alone. */
  matchFrom(path: string, method: string, url: string): Match {
    const { graph, table } = this;
    const isOwn = (route: Route) => route.file.path === path;
    const find = () => table.match(method, url, (it) => isOwn(it) || !this.#isOfTest(it));
    const viewer = this.all.some(isOwn) ? path : "";
    const match = this.#inPackage(path, method, url) ??
      memo(this.#matches, `${viewer}\n${method} ${url}`, find);
    if (match.fit !== "several" || !graph.index.isIndexed(path)) return match;
    // Of two applications with the same path, a file means its own or the one that it imports.
    const imports = graph.importsOf(path);
    const isNear = (route: Route) => isOwn(route) || imports.includes(route.file.path);
    const isOnePath = match.routes.every(({ pattern }) => pattern === match.routes[0].pattern);
    return isOnePath && match.routes.some(isNear) ? table.match(method, url, isNear) : match;
  }

  /** The requests that a file's calls of Django's `assertRedirects(response, url)` make. */
  redirectsIn(path: string): readonly HttpRequest[] {
    return this.#reader.redirectsIn(path);
  }

  get #reader(): Requests {
    return this.#openReader ??= new Requests(this.graph, this.table);
  }

  /** The requests that reach a route, or may. */
  requestsTo(route: Route): readonly HttpRequest[] {
    if (!this.#byRoute) {
      const byRoute = new Map<Route, HttpRequest[]>();
      for (const it of this.requests) it.routes.forEach((each) => append(byRoute, each, it));
      this.#byRoute = byRoute;
    }
    return this.#byRoute.get(route) ?? [];
  }

  /** A route's own symbol. Its id is its label, and its code is its handler's. */
  symbolOf(route: Route): CodeSymbol {
    return memo(this.#symbols, route, () => {
      const { label, file, line, at } = route;
      const module = this.symbols.of(file.module);
      const symbol: CodeSymbol = {
        id: label,
        kind: "function",
        name: label,
        qualifiedName: label,
        path: file.path,
        line,
        parent: module,
        fact: { ...module.fact, kind: "function", name: label, line, at },
      };
      this.#routes.set(symbol, route);
      this.symbols.standIn(symbol, route.handler?.symbol ?? file.module);
      return symbol;
    });
  }

  /** The route that a symbol is, if it is one. */
  routeOf(symbol: CodeSymbol): Route | undefined {
    return this.#routes.get(symbol);
  }

  /** The route that it is, or those that it handles. A view class handles its methods' too. */
  handledBy(symbol: CodeSymbol): readonly Route[] {
    const own = this.routeOf(symbol);
    if (own) return [own];
    const definition = this.graph.definitionOf(symbol);
    return this.#running(definition).filter(({ handler }) =>
      handler === definition || (definition.isClassLike && handler?.parent === definition)
    );
  }

  /** The routes that run a symbol, as their handler or before it. */
  running(symbol: CodeSymbol): readonly Route[] {
    const own = this.routeOf(symbol);
    return own ? [own] : this.#running(this.graph.definitionOf(symbol));
  }

  /** The routes that run one of the nameless functions around a place. */
  around({ path, expr }: CodePlace): Route[] {
    const found: Route[] = [];
    let inner = "owner" in expr ? this.graph.program.file(path).definitions[expr.owner] : undefined;
    for (; inner && inner !== inner.symbol; inner = inner.parent) {
      found.push(...this.#running(inner));
    }
    return found;
  }

  edgesTo(symbol: CodeSymbol): Edge[] {
    return this.#clientsOf(symbol).filter(({ fit }) => fit === "one")
      .map((request) => this.#edgeOf(request, symbol)).sort((a, b) => byPlace(a.site, b.site));
  }

  /** The requests in a symbol's own code, each as a call of its handler. */
  edgesFrom(symbol: CodeSymbol): Edge[] {
    const definition = this.graph.definitionOf(symbol);
    return this.requestsIn(definition.path).flatMap((request) => {
      const isOwn = request.fit === "one" &&
        this.#siteOf(request).within === this.symbols.of(definition);
      return isOwn ? this.#edgeOf(request, this.calleeOf(request.routes[0])) : [];
    });
  }

  /** What a request for a route calls: its handler, or the route itself where that has no name. */
  calleeOf(route: Route): CodeSymbol {
    const { handler } = route;
    return handler && handler.symbol === handler ? this.symbols.of(handler) : this.symbolOf(route);
  }

  #edgeOf(request: HttpRequest, callee: CodeSymbol): Edge {
    const edges: Edge[] = [];
    const site = { ...this.#siteOf(request), edges };
    const certainty = request.isSure ? "exact" : "possible";
    edges.push({ site, callee, certainty, via: "route", passesArguments: false, bound: 0 });
    return edges[0];
  }

  doubtsAbout(symbol: CodeSymbol): CallSite[] {
    return this.#clientsOf(symbol).filter(({ fit }) => fit === "several")
      .map((request): CallSite => ({ ...this.#siteOf(request), doubt: "ambiguous_url" }))
      .sort(byPlace);
  }

  /** Of several applications in packages of their own, each means its own routes where they fit. */
  #inPackage(path: string, method: string, url: string): Match | undefined {
    this.#byPackage ??= Map.groupBy(
      this.all.filter((route) => !this.#isOfTest(route)),
      ({ file }) => this.#packageOf(file.path),
    );
    const folder = this.#packageOf(path);
    const own = this.#byPackage.size > 1 && this.#byPackage.get(folder);
    if (!own || this.all.some(({ file }) => file.path === path)) return undefined;
    const find = () => this.table.match(method, url, (route) => own.includes(route));
    const match = memo(this.#matches, `${folder}/\n${method} ${url}`, find);
    const isTaken = match.fit === "one" && !/:(?:rest|path)\}$/.test(match.routes[0].pattern);
    return isTaken ? match : undefined;
  }

  #packageOf(path: string): string | undefined {
    return foldersAbove(path).find((it) => this.graph.index.has(inFolder(it, "package.json")));
  }

  #isOfTest({ file }: Route): boolean {
    return memo(this.#testFiles, file.path, () => isTestFile(this.graph, file.path));
  }

  #running(definition: Definition): readonly Route[] {
    const mayRun = definition.isFunction || definition.isClassLike || !definition.parent?.parent;
    if (!mayRun) return [];
    this.#isRun ??= shelvedHandlers(this.graph, () => this.all);
    return this.#isRun(definition) ? this.table.running(definition) : [];
  }

  #clientsOf(symbol: CodeSymbol): HttpRequest[] {
    return [...new Set(this.handledBy(symbol).flatMap((route) => this.requestsTo(route)))];
  }

  #siteOf({ file, id }: HttpRequest): CallSite {
    const expr = file.exprs[id] as CallExpr;
    return {
      within: this.symbols.of(file.definitions[expr.owner]),
      path: file.path,
      line: expr.line,
      at: expr.at,
      exprId: id,
      expr,
      name: lastName(file.exprs, expr.callee) ?? null,
      edges: [],
      external: false,
      doubt: undefined,
    };
  }
}
