/**
 * Where a Python test's client may be sent on to, if it follows redirects. A target is written down
 * somewhere: in the handler, a decorator, a setting, or the test's own `?next=/cart/`. So such a test
 * reaches each route whose name or path stands in code that it reached, however that text gets into
 * the response.
 * @module
 */

import { append, memo } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Route } from "../../graph/routes/model.ts";
import { LANGUAGES } from "../../languages/languages.ts";
import { type Constant, Constants, HOLE } from "../../resolve/constants.ts";
import { argumentAt, type Spot } from "../../resolve/spots.ts";
import { DIALECTS } from "../dialects.ts";
import type { WebBuilder } from "./builder.ts";
import type { FileLinker } from "./file_linker.ts";
import { outsideBasesOf } from "./models.ts";
import type { Node } from "./web.ts";

/** The frameworks whose test client follows redirects unasked. */
export const STARLETTE = ["starlette", "fastapi"];

export class Redirects {
  readonly #served: readonly Route[];
  /** By the last part of their name. */
  readonly #byName = new Map<string, Route[]>();
  readonly #byPattern: ReadonlyMap<string, Route[]>;
  readonly #targets = new Map<string, readonly Route[] | undefined>();

  constructor(private readonly builder: WebBuilder) {
    this.#served = builder.graph.routes.all.filter(isServed);
    this.#byPattern = Map.groupBy(this.#served, ({ pattern }) => pattern.replace(/\/$/, ""));
    for (const route of this.#served) {
      if (route.name) append(this.#byName, lastPartOf(route.name), route);
    }
  }

  /** Links the code of a file to the routes that it spells. */
  linkFile(linker: FileLinker): void {
    const { file } = linker;
    const { requests } = this.builder;
    // It remembers its answers, so another part could not tell which files they rest on.
    const constants = new NotingConstants(this.builder);
    const isSpelled = (id: ExprId) => file.exprs[id].kind === "string" || file.partsOf(id);
    const wholes = new Set(file.exprs.keys().filter(isSpelled).map((id) => wholeText(linker, id)));
    for (const id of wholes) {
      const place = placeAround(linker, id);
      const parent = linker.layout.parentOf(id);
      const isCompared = parent?.kind === "operator" && /^__(eq|ne)__$/.test(parent.method);
      const isDeclared = requests.isDeclaration(file, linker.layout.parentIdOf(id));
      if (place === NONE || isCompared || isDeclared) continue;
      for (const text of constants.texts({ file, id })) {
        linker.reachFrom(place, this.#nodeFor(this.#targetsOf(text) ?? []));
      }
    }
    const usesStarlette = this.builder.graph.index.importsOf(file.path)
      .some((name) => STARLETTE.includes(name.split(".")[0]));
    file.exprs.forEach((expr, id) => {
      if (usesStarlette && expr.kind === "string" && /^location$/i.test(expr.text)) {
        linker.reachFrom(id, this.builder.nodes.redirects);
      }
      if (expr.kind !== "call" || !TAKES_TARGET.test(lastName(file.exprs, expr.callee) ?? "")) {
        return;
      }
      const target = argumentAt({ file, id }, 0, "to", "url", "location", "endpoint", "viewname");
      // Where nothing of it is known, it was spelled elsewhere, or is the request's own URL.
      const isOpen = (text: string) => !/^\0*([?#]|$)/.test(text) && !this.#targetsOf(text);
      if (constants.texts(target).some(isOpen)) linker.reachFrom(id, this.#nodeFor());
    });
  }

  /** Links a route to where it may lead with no text of the repository to say so. */
  linkRoute(route: Route): void {
    const { nodes: { web, follows }, requests } = this.builder;
    const { handler, name = "", path, pattern, file } = route;
    const node = requests.nodeOf(route);
    // As `redirect(request.path)` does, or a missing slash.
    for (const same of this.#byPattern.get(pattern.replace(/\/$/, "")) ?? []) {
      if (takesGet(same)) web.link(node, requests.nodeOf(same), { when: follows });
    }
    if (takesGet(route) && (DEFAULT_NAMES.test(name) || DEFAULT_PATHS.test(path))) {
      web.link(follows, node, { when: this.builder.nodes.imported(file.path), deferred: true });
    }
    const view = [handler, handler?.parent].find((one) => one?.fact.kind === "class");
    if (view && outsideBasesOf(this.builder, view).some((base) => !PLAIN_VIEWS.test(base))) {
      web.link(node, requests.anyRoute(LANGUAGES.python), { when: follows });
    }
  }

  /** Undefined where the text is no route that ripple knows, and no other host's. */
  #targetsOf(text: string): readonly Route[] | undefined {
    return memo(this.#targets, text, () => {
      if (!text.includes("/") && !/%2F/i.test(text)) return this.#named(text);
      const { routes, fit } = this.#atPath(text);
      const passedOn = [...text.matchAll(PATH_IN_QUERY)]
        .flatMap(([, path]) => this.#atPath(path.replace(/%2F/gi, "/")).routes);
      const isKnown = routes.length > 0 || fit === "elsewhere";
      return isKnown || passedOn.length > 0 ? [...routes, ...passedOn] : undefined;
    });
  }

  #atPath(text: string): { routes: readonly Route[]; fit?: string } {
    if (!/^(\0*\/|https?:)\S*$/.test(text)) return { routes: [] };
    const { table } = this.builder.graph.routes;
    // The statuses 307 and 308 keep the method.
    const matches = [table.match("GET", text, isServed), table.match("", text, isServed)];
    return { routes: matches.flatMap(({ routes }) => routes), fit: matches[0].fit };
  }

  /** Flask takes `.cart` for a route of the same blueprint, and Django has namespaces of two kinds. */
  #named(text: string): readonly Route[] | undefined {
    if (/(^|\.)static$/.test(text)) return [];
    const start = lastPartOf(text.split(HOLE)[0]);
    const routes = !text.includes(HOLE)
      ? this.#byName.get(start) ?? []
      : start.length < MIN_START
      ? []
      : [...this.#byName].flatMap(([name, own]) => name.startsWith(start) ? own : []);
    const fitting = routes.filter(({ name }) => !/[.:]/.test(name!) || /[.:]/.test(text));
    return fitting.length > 0 ? fitting : undefined;
  }

  /** Leads a client that follows redirects to these routes, or to any. */
  #nodeFor(routes?: readonly Route[]): Node | undefined {
    if (routes?.length === 0) return undefined;
    const { nodes: { web, follows }, requests } = this.builder;
    return this.builder.once(routes ?? this, () => {
      const node = web.node();
      const targets = routes?.map((one) => requests.nodeOf(one)) ??
        [requests.anyRoute(LANGUAGES.python)];
      for (const to of new Set(targets)) web.link(node, to, { when: follows, deferred: true });
      return node;
    });
  }
}

/** The part that is being written rests on each file whose constants it reads. */
class NotingConstants extends Constants {
  constructor(private readonly builder: WebBuilder) {
    super(builder.graph.program);
  }

  override of(spot: Spot | undefined): readonly Constant[] {
    if (spot) this.builder.reading(spot.file);
    return super.of(spot);
  }
}

/** The sum, or the result of `%` or `format`, that a string is a part of. */
function wholeText({ layout }: FileLinker, id: ExprId): ExprId {
  for (;;) {
    const [parent, parentId] = [layout.parentOf(id), layout.parentIdOf(id)];
    if (parent?.kind === "member" && parent.name === "format" && layout.callOf(parentId)) {
      id = layout.parentIdOf(parentId);
    } else if (parent?.kind === "operator" && /^__(i?add|mod)__$/.test(parent.method)) {
      id = parentId;
    } else return id;
  }
}

/** The expression, or the nearest around it that has a place. A literal may have none. */
function placeAround({ file, layout }: FileLinker, id: ExprId): ExprId {
  while (id !== NONE && !("owner" in file.exprs[id])) id = layout.parentIdOf(id);
  return id;
}

function lastPartOf(name: string): string {
  return name.split(/[.:]/).at(-1)!;
}

function isServed({ file }: Route): boolean {
  return DIALECTS[file.language.name].knowsClients;
}

function takesGet({ method }: Route): boolean {
  return method === "" || method === "GET";
}

/** A shorter start of a computed name fits by chance. */
const MIN_START = 3;
const PATH_IN_QUERY = /=((?:\/|%2F)[^&\s]*)/gi;
const TAKES_TARGET =
  /^(redirect|\w*Redirect(Response|\d*)|reverse(_lazy)?|resolve_url|url_(path_)?for)$/;

/** Where Django's and Flask's libraries for logging in send a client, unless they are told. */
const DEFAULT_NAMES = /log_?in|sign_?in|password_(reset|change)_/i;
const DEFAULT_PATHS = /^\/accounts\/profile\/$|\/(log_?in|sign_?in)\/?$/i;

/** Base classes of views that redirect only to what the repository gives them. */
const PLAIN_VIEWS =
  /^(django\.(views|contrib\.(auth|messages))|rest_framework|flask(_restful|_restx)?|starlette)\./;
