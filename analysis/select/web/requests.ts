/**
 * What a test's HTTP client reaches: the routes that its URLs name, and all routes where a URL is
 * not known. Handlers are kept from the other tests only in an application whose tests ripple has
 * seen to request a route.
 * @module
 */

import { checksumOf } from "../../base/checksum.ts";
import { append, memo } from "../../base/maps.ts";
import { isNamed, lastName } from "../../collect/children.ts";
import { type CallExpr, type Expr, type ExprId, NONE } from "../../collect/facts.ts";
import type { HttpRequest, Route } from "../../graph/routes/model.ts";
import type { Language } from "../../languages/language.ts";
import { LANGUAGES } from "../../languages/languages.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { Key } from "../../store/keys.ts";
import { DIALECTS } from "../dialects.ts";
import type { WebBuilder } from "./builder.ts";
import type { FileLinker } from "./file_linker.ts";
import { isOnlyPassedOn, routesRunBy } from "./passing_routes.ts";
import { Slice } from "./reach.ts";
import { Redirects, STARLETTE } from "./redirects.ts";
import {
  CLIENT,
  CLIENT_METHOD,
  looksLikeClient,
  mayRunHandlers,
  seemsToAsk,
} from "./unread_requests.ts";
import type { Node } from "./web.ts";

export class Requests {
  readonly #keys = new Map<Route, string>();
  readonly #known = new Set<Language>();
  readonly #handlers = new Set<Definition>();
  /** The names of the functions at whose calls some request stands. */
  readonly #lifted = new Set<string>();
  /** By file, then by the call that declares them. */
  readonly #declared = new Map<SourceFile, Map<ExprId, Route[]>>();
  /** By a route's file: all that import it, directly or not. */
  readonly #importers = new Map<string, ReadonlySet<string>>();
  #hasRoutes = false;
  /** Only where some Python test's client may follow one. */
  #redirects?: Redirects;

  constructor(private readonly builder: WebBuilder) {}

  /** The test makes a request, so it runs what all requests do. */
  some(language: Language): Node {
    return this.builder.nodes.web.named(`a request to the ${language.name} application`);
  }

  /** The test may request any route. */
  anyRoute(language: Language): Node {
    const label = `a request that may go to any ${language.name} route`;
    return this.builder.nodes.web.named(label, "", 3);
  }

  /** The test requests this route. */
  nodeOf(route: Route): Node {
    return this.builder.nodes.web.named(route.label, this.#keys.get(route));
  }

  /** Whether ripple can read which routes this language's tests ask for. */
  areKnown(language: Language): boolean {
    return this.#known.has(language);
  }

  /** Whether it is a handler, or a class of handlers, that only a request or its name leads to. */
  isHandler(definition: Definition | undefined): boolean {
    return definition !== undefined && this.#handlers.has(definition);
  }

  /** Whether it is a handler without a name that is written in its route's declaration. */
  isInline({ file, layout }: FileLinker, definition: Definition): boolean {
    if (definition.symbol === definition || !this.#handlers.has(definition)) return false;
    return this.isDeclaration(file, layout.parentIdOf(layout.exprOf(definition)));
  }

  /**
   * What a test must do for the application to run a function with this decorator: make a request
   * for `@app.before_request`, or use its command line for `@app.cli.command()`.
   */
  triggerOf({ file }: FileLinker, call: CallExpr): Node | undefined {
    const { exprs, language } = file;
    if (!knowsClients(language) || !this.areKnown(language)) return undefined;
    const made = exprs[call.callee];
    const head = exprs[made.kind === "call" ? made.callee : call.callee];
    if (head.kind !== "member") return undefined;
    if (head.name === "command" && lastName(exprs, head.object) === "cli") return this.#commandLine;
    const takesArguments = made.kind === "call" || call.form !== "decorator";
    const isHook = FLASK_HOOK.test(head.name) || (takesArguments && STARLETTE_HOOK.test(head.name));
    return isHook ? this.some(language) : undefined;
  }

  /** Whether this call declares a route that only a request leads to. */
  isDeclaration(file: SourceFile, id: ExprId): boolean {
    return this.#declared.get(file)?.has(id) ?? false;
  }

  /** The routes whose declaration holds an expression, as `path("a", guard(view))` holds `guard`. */
  declaring({ file, layout }: FileLinker, id: ExprId): Node[] {
    const declared = this.#declared.get(file);
    for (; declared && id !== NONE; id = layout.parentIdOf(id)) {
      const routes = declared.get(id);
      if (routes) return routes.map((route) => this.nodeOf(route));
    }
    return [];
  }

  /** Finds the routes and requests. It comes before any file is linked, and gives what bears on all. */
  find(): unknown {
    const { builder } = this;
    const { routes } = builder.graph;
    if (builder.graph.index.files.every((path) => !builder.isTestFile(path))) return [];
    const served = routes.all.filter(({ file }) => !builder.isTestSide(file.path));
    this.#hasRoutes = served.length > 0;
    if (!this.#hasRoutes) return [];
    for (const { file, id, fit, routes: reached } of routes.requests) {
      const called = lastName(file.exprs, (file.exprs[id] as CallExpr).callee) ?? "";
      if (!CLIENT_METHOD.test(called)) this.#lifted.add(called);
      // A suite's own `post` is a helper, though it is called like a client's.
      else if (isOwnCall(file, file.exprs[id] as CallExpr)) {
        this.#lifted.add(`${file.path} ${called}`);
      }
      const isServed = reached.some((route) =>
        route.file.language === file.language && !builder.isTestSide(route.file.path)
      );
      if (fit === "one" && isServed && builder.isTestSide(file.path)) {
        this.#known.add(file.language);
      }
    }
    for (const route of served.filter(({ file }) => this.areKnown(file.language))) {
      const { file, handler, at } = route;
      if (handler) this.#handlers.add(handler);
      if (handler?.parent?.fact.kind === "class") this.#handlers.add(handler.parent);
      const id = file.exprs.findIndex((expr) => expr.kind === "call" && expr.at === at);
      append(memo(this.#declared, file, () => new Map()), id, route);
    }
    const { keys } = builder.nodes;
    const table = routes.all.map((route, at) => {
      this.#keys.set(route, `route ${at}`);
      const parts = [route.handler ?? [], route.middleware].flat().map((one) => keys.of(one));
      return [route.label, route.pattern, route.name, route.file.path, parts];
    });
    const known = [...this.#known].map(({ name }) => name).sort();
    const mayFollow = this.areKnown(LANGUAGES.python) &&
      [...FOLLOWING.map(Key.keyword), ...STARLETTE.map(Key.package)].some((name) =>
        builder.graph.program.pathsWith(name).size
      );
    if (mayFollow) this.#redirects = new Redirects(builder);
    return [checksumOf(JSON.stringify(table)), known, [...this.#lifted].sort(), mayFollow];
  }

  /** It changes when a file's requests lead elsewhere, which an edit of another file can cause. */
  checksumOf(path: string): number | undefined {
    if (!this.#hasRoutes) return undefined;
    const { routes } = this.builder.graph;
    const all = [...routes.requestsIn(path), ...routes.redirectsIn(path)];
    const said = all.map((request) => [
      ...[request.id, request.fit, request.isSure, this.#mayGoElsewhere(request)],
      routesRunBy(this.builder.graph, request).map((route) => this.#keys.get(route)),
    ]);
    return checksumOf(JSON.stringify(said));
  }

  /** Links the requests that a file makes. */
  linkFile(linker: FileLinker): void {
    const { file } = linker;
    const { builder } = this;
    const isTest = builder.isTestSide(file.path);
    if (!this.#hasRoutes) return;
    builder.notes.requests = this.checksumOf(file.path);
    const requests = builder.graph.routes.requestsIn(file.path);
    for (const request of requests) {
      linker.reachFrom(request.id, this.#targetOf(request, isTest));
      const called = lastName(file.exprs, (file.exprs[request.id] as CallExpr).callee);
      if (!isTest || (called !== "goto" && called !== "visit")) continue;
      const { path } = request.routes[0]?.file ?? file;
      linker.reachFrom(request.id, this.#browsing(path));
    }
    const redirects = this.#redirectsFor(file.language);
    redirects?.linkFile(linker);
    if (!isTest || !this.areKnown(file.language)) return;
    const anyRoute = this.anyRoute(file.language);
    if (builder.graph.index.importsOf(file.path).some((name) => OTHER_CLIENTS.test(name))) {
      builder.nodes.web.link(builder.nodes.imported(file.path), anyRoute, DEFERRED);
    }
    const listed = new Set(requests.map(({ id }) => id));
    file.exprs.forEach((expr, id) => {
      if (expr.kind === "call" && this.#follows(file, expr)) {
        linker.reachFrom(id, redirects ? builder.nodes.follows : anyRoute);
      }
      if (knowsClients(file.language) && mayRunHandlers(linker, id)) {
        linker.reachFrom(id, this.#unread);
      }
      if (isNamed(expr) && COMMAND_LINE.test(expr.name)) linker.reachFrom(id, this.#commandLine);
      const isUnread = expr.kind === "call"
        ? !listed.has(id) && this.#isUnreadRequest(linker, expr)
        : expr.kind === "member" && isClientMethod(file, id) && !linker.layout.callOf(id);
      if (isUnread || movesRoutes(expr)) linker.reachFrom(id, anyRoute);
      else if (expr.kind === "call") linker.reachFrom(id, this.#redirectAsserted(file, id, expr));
    });
  }

  /** Links the routes that a file declares. */
  linkRoutes(file: SourceFile): void {
    const { nodes, nodes: { web }, classes } = this.builder;
    for (const route of this.#keys.keys().filter((one) => one.file === file)) {
      const [{ handler, middleware }, node] = [route, this.nodeOf(route)];
      web.link(node, this.some(file.language), DEFERRED);
      web.link(node, nodes.imported(file.path));
      this.#redirectsFor(file.language)?.linkRoute(route);
      if (!this.builder.isTestSide(file.path)) web.link(this.#browsing(file.path), node, DEFERRED);
      // Without a handler, as for a library's own routes, anything may answer.
      if (!handler) web.link(node, this.anyRoute(file.language));
      for (const part of [...handler ? [handler] : [], ...middleware]) {
        web.link(node, part.parent ? nodes.value(part) : nodes.module(part.file.path));
        web.link(node, nodes.imported(part.file.path));
        if (part.parent?.fact.kind === "class") web.link(node, nodes.value(part.parent));
        // A handler's own class is made for the request, which runs none of its other handlers.
        if (part.fact.kind === "class" && part !== handler?.parent) {
          web.link(node, classes.anyMember(part));
        }
      }
    }
  }

  /** It comes last, since it asks what each test reaches. */
  linkUnread(languages: Iterable<Language>): void {
    const { nodes, nodes: { web }, roots, usesDjango } = this.builder;
    for (const language of languages) {
      const [some, anyRoute] = [this.some(language), this.anyRoute(language)];
      web.link(anyRoute, some);
      if (knowsClients(language)) web.link(nodes.spawns, this.#commandLine);
      if (!this.areKnown(language) || (usesDjango && language.hasDottedModules)) continue;
      // Starlette's client follows a redirect unasked.
      if (knowsClients(language)) web.link(some, nodes.follows, { when: nodes.redirects });
      // A test that holds the application, and makes no request that ripple read, may make others.
      this.builder.join();
      const asking = new Slice(web, [some]).reach(roots.all.map(({ node }) => node)).roots;
      web.link(nodes.spawns, this.#unread);
      for (const { id, path, node } of roots.all.filter(({ node }) => !asking.has(node))) {
        // The code of a doctest, or of tests that a file computes, is not read at all.
        const isRead = knowsClients(language) && id !== path;
        web.link(node, anyRoute, { when: isRead ? this.#unread : undefined });
      }
    }
  }

  #redirectsFor(language: Language): Redirects | undefined {
    return knowsClients(language) ? this.#redirects : undefined;
  }

  #targetOf(request: HttpRequest, isTest: boolean): Node | undefined {
    const { nodes, packages, graph } = this.builder;
    const { file, fit, isSure } = request;
    const routes = routesRunBy(graph, request);
    const isKnown = this.areKnown(file.language);
    if (routes.length === 0) {
      const isOpen = isTest && isKnown && fit !== "elsewhere";
      return isOpen ? this.anyRoute(file.language) : undefined;
    }
    const node = nodes.web.node();
    if (isTest && isKnown && this.#mayGoElsewhere(request)) {
      nodes.web.link(node, this.anyRoute(file.language));
    }
    for (const route of routes) {
      const { path } = route.file;
      // An end-to-end test asks a server that it does not import.
      const isApart = isTest && isSure && !this.builder.isTestSide(path) &&
        packages.around(path) !== packages.around(file.path);
      const when = isApart ? undefined : nodes.imported(path);
      if (isApart || isKnown) nodes.web.link(node, this.nodeOf(route), { when });
    }
    return node;
  }

  /**
   * Whether some of its URLs were not read, or no route that fits it answers it. A route of the same
   * package that its test does not import is another application's, or is loaded by a search.
   */
  #mayGoElsewhere(request: HttpRequest): boolean {
    const { builder, builder: { packages } } = this;
    const { file, routes, hasOthers, url } = request;
    if (hasOthers || OVERRIDES_METHOD.test(url) || isOnlyPassedOn(builder.graph, request)) {
      return true;
    }
    if (knowsClients(file.language) || !builder.isTestFile(file.path)) return false;
    const isAloof = ({ file: { path } }: Route) =>
      packages.folderOf(path) === packages.folderOf(file.path) &&
      !memo(this.#importers, path, () => builder.graph.program.dependentsOf([path])).has(file.path);
    return routes.length > 0 && routes.every(isAloof);
  }

  /** A browser that has opened one page of a package's application can click its way to any. */
  #browsing(path: string): Node {
    const { nodes, packages } = this.builder;
    return nodes.web.named("a browser on the application", packages.folderOf(path), 3);
  }

  get #commandLine(): Node {
    return this.builder.nodes.web.named("the application's command line");
  }

  /** The test does something that may run a handler, with no request to show for it. */
  get #unread(): Node {
    return this.builder.nodes.web.named("a use of the application that ripple cannot read");
  }

  #follows({ exprs }: SourceFile, call: CallExpr): boolean {
    return call.arguments.some(({ name }) => FOLLOWING.includes(name)) ||
      (lastName(exprs, call.callee) === "redirects" && call.arguments.length > 0);
  }

  /** A client that is used, or whose method is computed, with no request to show for it. */
  #isUnreadRequest(linker: FileLinker, call: CallExpr): boolean {
    const { file, file: { exprs, definitions } } = linker;
    const callee = exprs[call.callee];
    const isComputed = callee.kind === "index"
      ? file.language.itemsAreMembers && looksLikeClient(exprs, callee.object)
      : lastName(exprs, call.callee) === "getattr" &&
        CLIENT.test(lastName(exprs, call.arguments[0]?.value ?? NONE) ?? "");
    const isHelper = (name = "") => this.#lifted.has(`${file.path} ${name}`);
    if (isOwnCall(file, call) && isHelper(lastName(exprs, call.callee))) return true;
    if (!isComputed && !isClientMethod(file, call.callee) && !seemsToAsk(linker, call)) {
      return false;
    }
    // The request of a helper that is handed its URL stands at the helper's calls.
    const helper = definitions[call.owner].symbol;
    return isComputed || !(this.#lifted.has(helper.name) || isHelper(helper.name));
  }

  /** Django's `assertRedirects(response, url)` requests that URL. */
  #redirectAsserted(file: SourceFile, id: ExprId, call: CallExpr): Node | undefined {
    if (lastName(file.exprs, call.callee) !== "assertRedirects") return undefined;
    const requests = this.builder.graph.routes.redirectsIn(file.path).filter((one) =>
      one.id === id
    );
    if (requests.length === 0) return this.anyRoute(file.language);
    const node = this.builder.nodes.web.node();
    for (const request of requests) {
      const target = this.#targetOf(request, true);
      if (target) this.builder.nodes.web.link(node, target);
    }
    return node;
  }
}

/** Whether it sets a prefix or another table, under which a URL no longer says its route. */
function movesRoutes(expr: Expr): boolean {
  if (expr.kind === "call") return expr.arguments.some(({ name }) => ROUTE_SETTING.test(name));
  return (expr.kind === "string" && ROUTE_SETTING.test(expr.text)) ||
    (expr.kind === "member" && expr.usage === "write" && ROUTE_SETTING.test(expr.name));
}

function knowsClients({ name }: Language): boolean {
  return DIALECTS[name].knowsClients;
}

function isOwnCall({ exprs }: SourceFile, call: CallExpr): boolean {
  const callee = exprs[call.callee];
  return callee.kind === "member" && lastName(exprs, callee.object) === "self";
}

function isClientMethod({ exprs }: SourceFile, id: ExprId): boolean {
  const expr = exprs[id];
  return expr.kind === "member" && CLIENT_METHOD.test(expr.name) &&
    CLIENT.test(lastName(exprs, expr.object) ?? "");
}

const DEFERRED = { deferred: true };
const FLASK_HOOK =
  /^((before|after)_(app_)?(first_)?request|(app_)?(errorhandler|url_value_preprocessor))$/;
const STARLETTE_HOOK = /^(exception_handler|middleware)$/;
const COMMAND_LINE = /^(cli|test_cli_runner|\w*CliRunner|invoke)$/;
const OVERRIDES_METHOD = /[?&]_method=/;
const FOLLOWING = ["follow", "follow_redirects", "allow_redirects"];
const ROUTE_SETTING = /^(APPLICATION_ROOT|(FORCE_)?SCRIPT_NAME|ROOT_URLCONF|root_path)$/;

/** Libraries that make requests in ways of their own. */
const OTHER_CLIENTS =
  /^(test_plus|django_webtest|webtest|selenium|@?playwright|splinter|schemathesis|channels\.testing|graphene_django|ninja\.testing|socket\.io-client)\b/;
