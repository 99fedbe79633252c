/**
 * Reads the routes of frameworks whose routers are objects: handlers are added to one by a call or a
 * decorator, and it is mounted in another under a prefix. A `RouterStyle` holds what differs.
 * @module
 */

import { append, memo } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { type CallExpr, NONE } from "../../collect/facts.ts";
import { type Constant, Constants, HOLE, type Outside } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import {
  argumentAt,
  argumentsOf,
  type Bindings,
  calleeOf,
  receiverOf,
  type Spot,
} from "../../resolve/spots.ts";
import { callsNamed } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import { stringAt } from "../syntax.ts";
import {
  type DeclaredRoute,
  decoratedBy,
  functionsIn,
  HTTP_METHODS,
  methodOf,
  pathsAt,
  placeOf,
} from "./declared.ts";
import { turnsOf } from "./loops.ts";
import { joinPatterns, type Notation, patternOf } from "./paths.ts";

export interface RouterStyle {
  readonly packages: readonly string[];
  readonly notation: Notation;
  /** The outside names that make a router which is served as it is, and one that must be mounted. */
  readonly application: RegExp;
  readonly router?: RegExp;
  /** The option of those, and of a mount, that holds a prefix. */
  readonly prefixOption?: string;
  /** Where a call has its prefix, if not in that option. */
  prefixOf?(call: Spot): Spot | undefined;
  /** Whether a mount's prefix takes the place of the router's own, rather than going before it. */
  readonly mountReplacesPrefix?: true;
  /** A method that gives the same router under a prefix. */
  readonly prefixMethod?: string;
  /** The outside names that make an extension, which adds routes to the router that it is given. */
  readonly extension?: RegExp;
  /** Methods beside `get`, `post` and so on that add a route, each with its default HTTP method. */
  readonly adders: Readonly<Record<string, string>>;
  /** Methods that take a router, and perhaps a path before it. */
  readonly mounts: readonly string[];
  /** Methods that take a function to run for each of the router's routes. */
  readonly hooks: readonly string[];
  /** The name of a router that this call makes, which goes before those of its routes. */
  routerName?(constants: Constants, call: Spot): string | undefined;
  /** Where the call that adds a route gives it a name. Without one, it has its handler's. */
  routeName?(constants: Constants, call: Spot): Spot | undefined;
  /** Where a path that is read from the application's settings is written. */
  settingAt?(constants: Constants, spot: Spot): Spot | undefined;
  /** What a handler, or the call that makes a router, a mount or a route, has run beforehand. */
  dependenciesOf?(constants: Constants, subject: Definition | Spot): Definition[];
}

export function routesOfStyle(program: Program, style: RouterStyle): DeclaredRoute[] {
  return new RouterReader(program, style).routes();
}

/** A prefix, and what runs for the routes below it. */
interface Base {
  readonly prefix: string;
  readonly middleware: readonly Definition[];
  /** Those of the routers, from the outermost. */
  readonly names?: readonly string[];
}

interface Router {
  readonly own: Base;
  readonly isApplication: boolean;
  readonly mounts: (Base & { readonly parent: Held; readonly hasPrefix: boolean })[];
}

/** A router as an expression holds it: `app.basePath("/api")` is `app` with a prefix. */
interface Held {
  readonly router: Router;
  readonly prefix: string;
}

/** Mounts multiply, so a generated table could otherwise have millions of paths. */
const MAX_BASES = 64;

/** An application goes from its maker to a list of modules, to a module's list, and to one route. */
const MAX_HANDOVERS = 6;

/** The chains of callers that are tried for one receiver. */
const MAX_WAYS = 64;

class RouterReader {
  readonly #constants: Constants;
  readonly #routers = new Map<string, Router>();
  readonly #hooks = new Map<Router, Base[]>();
  readonly #calls = new Map<Definition, Spot[]>();
  readonly #added: { held: Held; route: DeclaredRoute }[] = [];

  constructor(private readonly program: Program, private readonly style: RouterStyle) {
    this.#constants = new Constants(program);
  }

  routes(): DeclaredRoute[] {
    const { adders, mounts, hooks } = this.style;
    const near = this.#nearFiles();
    for (const name of new Set([...HTTP_METHODS, ...Object.keys(adders), ...mounts, ...hooks])) {
      for (const path of [...this.program.pathsWith(name)].filter((path) => near.has(path))) {
        this.#readAll(this.program.file(path), name);
      }
    }
    return this.#added.flatMap(({ held, route }) =>
      this.#basesOf(held, route.pattern, []).map(({ prefix, middleware, names = [] }) => (
        {
          ...route,
          pattern: prefix,
          name: route.name && [...names, route.name].join("."),
          middleware: [...middleware, ...route.middleware],
        }
      ))
    );
  }

  /** A router is made where the framework is imported, and travels an import or two from there. */
  #nearFiles(): Set<string> {
    const { program } = this;
    const users = this.style.packages.flatMap((name) => [...program.pathsWith(Key.package(name))]);
    const importers = new Set(users.flatMap((path) => program.importersOf(path)));
    return new Set([
      ...users,
      ...importers,
      ...[...importers].flatMap((path) => program.importersOf(path)),
      ...users.flatMap((path) => program.importsOf(path)),
    ]);
  }

  #readAll(file: SourceFile, name: string): void {
    const { adders, mounts, hooks } = this.style;
    for (const id of file.mentionsOf(name)) {
      const [expr, callId] = [file.exprs[id], file.callOf(id)];
      if (expr.kind !== "member" || callId === undefined) continue;
      const written = { file, id: callId };
      // `@app.before_request` is a call whose argument is the function.
      const decorated = decoratedBy(written) ?? decoratedBy({ file, id });
      const isStructure = mounts.includes(name) || hooks.includes(name);
      if (!decorated && !isStructure && !this.#mayAddRoute(written, name)) continue;
      for (const [held, call] of this.#receivers(written, file.definitions[expr.owner])) {
        const isMount = mounts.includes(name) &&
          turnsOf(this.#constants, call).map((turn) => this.#mount(held, turn)).includes(true);
        if (hooks.includes(name)) this.#hook(held, call, decorated);
        else if (!isMount && (name in adders || !isStructure)) {
          this.#add(held, call, name, decorated);
        }
      }
    }
  }

  /** Rules out `headers.get(name)` and `session.get(User, id)` before anything is followed. */
  #mayAddRoute(call: Spot, name: string): boolean {
    if (name in this.style.adders) return true;
    return !call.file.language.hasDottedModules &&
      (argumentsOf(call).length > 1 || call.file.exprs[receiverOf(call)!.id].kind === "call");
  }

  /** The routers that a call is made on. A parameter holds what its function's callers pass. */
  #receivers(call: Spot, owner: Definition): [Held, Spot][] {
    const receiver = receiverOf(call)!;
    const direct = this.#held(receiver).map((held): [Held, Spot] => [held, call]);
    if (direct.length > 0) return direct;
    const isParameter = call.file.assignmentsOf(receiver.id)
      .some((id) => call.file.exprs[id].kind === "parameter");
    const name = lastName(call.file.exprs, receiver.id) ?? "";
    const [path] = this.#constants.texts(argumentsOf(call)[0]);
    // To follow each `context.cache.get(key, 0)` up its callers would read most of a repository.
    const isLikely = ROUTER_NAME.test(name) || path.startsWith("/");
    const passed = this.#passed(call, isLikely ? MAX_HANDOVERS : Number(isParameter));
    if (!isParameter) return passed;
    // A plug-in's hook is called by no code in view, so its annotation must say what it is given.
    const { annotation = NONE } = owner.fact.parameters.find((it) => it.name === name) ?? {};
    const type = annotation === NONE
      ? undefined
      : this.program.externalNameOf(call.file, annotation);
    // Only an application has settings, as in `app.config["PREFIX"]`.
    const prefix = this.#prefixOption(call);
    const hasSettings = name === "app" && prefix && this.style.settingAt?.(this.#constants, prefix);
    if (passed.length === 0 && (hasSettings || this.style.application.test(type ?? ""))) {
      const own = { prefix: "", middleware: [] };
      const router = memo(
        this.#routers,
        `${owner.uid}`,
        () => ({ own, isApplication: true, mounts: [] }),
      );
      return [[{ router, prefix: "" }, call]];
    }
    if (passed.length > 0 || !ROUTER_NAME.test(name) || !path.startsWith("/")) return passed;
    const router = memo(this.#routers, `${owner.uid}`, () => (
      { own: { prefix: "", middleware: [] }, isApplication: false, mounts: [] }
    ));
    return [[{ router, prefix: "" }, call]];
  }

  /**
   * The routers that reach a call's receiver through at most so many calls, alone or in an object:
   * `addAll({ app })` may hand its whole argument on to `addTags`, which takes `app` out of it.
   */
  #passed(call: Spot, handovers: number): [Held, Spot][] {
    const found: [Held, Spot][] = [];
    // Each way is a list of calls, from the innermost outwards. The list grows while it is walked.
    const ways: Bindings[][] = [[]];
    for (const way of ways) {
      const bindings = way.reduceRight<Bindings | undefined>(
        (bindings, { definition, call }) => ({ definition, call: { ...call!, bindings } }),
        undefined,
      );
      this.#constants.open.clear();
      const held = this.#held(receiverOf({ ...call, bindings }));
      found.push(...held.map((one): [Held, Spot] => [one, { ...call, bindings }]));
      if (held.length > 0 || way.length === handovers || ways.length > MAX_WAYS) continue;
      const { file, id } = way.at(-1)?.call ?? call;
      const definition = file.definitions[(file.exprs[id] as CallExpr).owner];
      if (!this.#constants.open.has(definition)) continue;
      for (const call of this.#callsOf(definition)) ways.push([...way, { definition, call }]);
    }
    return found;
  }

  #callsOf(definition: Definition): Spot[] {
    return memo(
      this.#calls,
      definition,
      () =>
        [...this.program.declarations.aliasesOf(definition)].filter(Boolean).flatMap((name) =>
          this.program.filesWith(name, definition.file).flatMap((file) => callsNamed(file, name))
        ).filter((call) => this.#constants.definitions(calleeOf(call)).includes(definition)),
    );
  }

  #held(spot: Spot | undefined): Held[] {
    return this.#constants.of(spot).flatMap((value) => this.#asHeld(value) ?? []);
  }

  #asHeld(value: Constant): Held | undefined {
    const { application, router: mounted } = this.style;
    const outside = this.#constants.asOutside(value);
    if (!outside || outside.calls.length === 0 || outside.member) return undefined;
    const isExtension = this.style.extension?.test(outside.origin) === true;
    if (isExtension) {
      const [{ spot }] = outside.calls;
      const [held] = this.#held(argumentAt(spot, 0, "app"));
      const [prefix] = this.#paths(argumentAt(spot, 1, "prefix"));
      if (held) {
        return { router: held.router, prefix: held.prefix + prefix + this.#chained(outside) };
      }
    }
    const isApplication = isExtension || application.test(outside.origin);
    if (!isApplication && !mounted?.test(outside.origin)) return undefined;
    const [{ spot }, ...chain] = outside.calls;
    if (chain.some(({ method }) => /^(?:test_client|request|inject|listen)$/.test(method))) {
      return undefined;
    }
    const router = memo(this.#routers, `${spot.id} ${spot.file.path}`, () => (
      { own: this.#ownBase(outside), isApplication, mounts: [] }
    ));
    return { router, prefix: this.#chained(outside) };
  }

  /** Express's `router.route("/items")` is a prefix for the handlers that follow. */
  #chained({ calls }: Outside): string {
    const { prefixMethod, prefixOf, adders, mounts } = this.style;
    return calls.slice(1)
      .filter(({ method }) =>
        method === prefixMethod && !(method in adders) && !mounts.includes(method)
      )
      .map(({ spot }) => joinPatterns(this.#paths(prefixOf?.(spot) ?? argumentsOf(spot)[0])[0]))
      .join("");
  }

  /** A subclass may pass its own options to its base. */
  #ownBase({ calls: [{ spot }], subclass }: Outside): Base {
    const calls = [spot, ...subclass ? this.#constants.superCalls(subclass, spot) : []];
    const prefix = calls.map((call) => this.#prefixOption(call)).findLast(Boolean);
    const name = this.style.routerName?.(this.#constants, spot);
    return {
      names: name ? [name] : [],
      prefix: this.#paths(prefix)[0],
      middleware: calls.flatMap((call) => this.#dependencies(call)),
    };
  }

  #mount(parent: Held, call: Spot): boolean {
    const given = [...argumentsOf(call), argumentAt(call, NONE, "app", "router", "blueprint")];
    const children = given.flatMap((it) => this.#constants.items(it)).flatMap((it) =>
      this.#held(it)
    );
    const written = this.#prefixOption(call) ?? this.#leadingPath(call);
    const middleware = [...this.#dependencies(call)];
    for (const { router } of children) {
      for (const prefix of this.#paths(written)) {
        router.mounts.push({ parent, prefix, middleware, hasPrefix: written !== undefined });
      }
    }
    return children.length > 0;
  }

  /** The first argument, where it is a path: a text, or something unknown with more to follow. */
  #leadingPath(call: Spot): Spot | undefined {
    const [first, second] = argumentsOf(call);
    const values = this.#constants.items(first).flatMap((it) => this.#constants.of(it));
    if (values.some(({ kind }) => kind === "text")) return first;
    const isCall = first?.file.exprs[first.id].kind === "call";
    const isOpaque = values.every((it) => it.kind === "outside" && it.calls.length === 0);
    return second && isOpaque && !isCall ? first : undefined;
  }

  #hook({ router, prefix }: Held, call: Spot, decorated: Definition | undefined): void {
    const middleware = decorated ? [decorated] : argumentsOf(call)
      .filter((it) => this.#held(it).length === 0)
      .flatMap((it) => functionsIn(this.#constants, it));
    const paths = decorated ? [""] : this.#paths(this.#leadingPath(call));
    for (const path of paths) {
      const [start] = path.includes("/") ? path.split(/[{\0]/) : [""];
      append(this.#hooks, router, {
        prefix: joinPatterns(prefix, start).replace(/\/$/, ""),
        middleware,
      });
    }
  }

  #add(held: Held, call: Spot, name: string, decorated: Definition | undefined): void {
    const constants = this.#constants;
    const option = (...names: string[]) =>
      names.map((it) => constants.option(call, it)).find(Boolean);
    // Hono's `on` takes the methods first.
    const skipped = name === "on" ? 1 : 0;
    const given = argumentsOf(call).slice(skipped);
    const isPathless = !decorated && functionsIn(constants, given[0]).length > 0;
    // Flask-RESTful's `add_resource` takes its paths after the class.
    const paths = name === "add_resource"
      ? given.slice(1)
      : [option("path", "rule", "url") ?? (isPathless ? undefined : given[0])];
    const functions = decorated
      ? [decorated]
      : [...given, option("view_func", "endpoint", "handler")]
        .flatMap((it) => functionsIn(constants, it));
    if (!decorated && functions.length === 0 && given.length < 2) return;
    const last = functions.at(-1);
    const listed = skipped ? argumentsOf(call)[0] : option("methods", "method");
    const methods = listed
      ? constants.items(listed).flatMap((it) => constants.texts(it))
      : [this.style.adders[name] ?? name];
    const ofClass = last?.isClassLike
      ? HTTP_METHODS.map((it) => [it, methodOf(constants, last, it)] as const).filter(([, it]) =>
        it
      )
      : [];
    const handlers = ofClass.length > 0 ? ofClass : methods.map((it) => [it, last] as const);
    const written = this.style.routeName?.(constants, call);
    const naming = this.style.routeName && {
      name: written ? constants.texts(written)[0] : last?.name,
      named: written && stringAt(written.file, written.id),
    };
    // A route that a helper adds stands at the call of that helper.
    const place = placeOf(decorated ? call : call.bindings?.call ?? call);
    const isHelped = !decorated && last?.file !== call.file && last?.file === place.file;
    for (const pattern of paths.flatMap((path) => this.#paths(path))) {
      for (const [method, handler] of handlers) {
        const middleware = [
          ...functions.filter((it) => it !== handler),
          ...this.#dependencies(call),
          ...handler ? this.#dependencies(handler) : [],
        ];
        const route = { method: method === HOLE ? "" : method.toUpperCase(), pattern, handler };
        this.#added.push({
          held,
          route: { ...route, middleware, ...naming, ...isHelped ? place : placeOf(call) },
        });
      }
    }
  }

  /** The full paths of `below`, a path within a router. `inside` holds the routers passed so far. */
  #basesOf({ router, prefix }: Held, below: string, inside: readonly Router[]): Base[] {
    const path = prefix + below;
    const hooks = (this.#hooks.get(router) ?? []).filter((it) => path.startsWith(it.prefix));
    const middleware = [router.own, ...hooks].flatMap((it) => it.middleware);
    const mounts = router.mounts.filter(({ parent }) =>
      parent.router !== router && !inside.includes(parent.router)
    );
    if (mounts.length === 0) {
      const start = router.isApplication ? "" : HOLE;
      return [{
        prefix: joinPatterns(start, router.own.prefix, path),
        middleware,
        names: router.own.names,
      }];
    }
    return mounts.flatMap((mount) => {
      const own = mount.hasPrefix && this.style.mountReplacesPrefix ? "" : router.own.prefix;
      const full = joinPatterns(mount.prefix, own, path);
      // In Node's routers, "/" below a prefix is the prefix itself.
      const trimmed = this.style.notation === "colons" ? full.replace(/(?<=.)\/$/, "") : full;
      return this.#basesOf(mount.parent, trimmed, [...inside, router]).map((base) => (
        {
          ...base,
          names: [...base.names ?? [], ...router.own.names ?? []],
          middleware: [...base.middleware, ...mount.middleware, ...middleware],
        }
      ));
    }).slice(0, MAX_BASES);
  }

  #prefixOption(call: Spot): Spot | undefined {
    const { prefixOf, prefixOption } = this.style;
    return prefixOf?.(call) ??
      (prefixOption ? this.#constants.option(call, prefixOption) : undefined);
  }

  #paths(spot: Spot | undefined): string[] {
    const paths = pathsAt(
      this.#constants,
      spot && (this.style.settingAt?.(this.#constants, spot) ?? spot),
    );
    return (paths.length > 0 ? paths : [""]).map((it) => patternOf(it, this.style.notation));
  }

  #dependencies(subject: Definition | Spot): Definition[] {
    return this.style.dependenciesOf?.(this.#constants, subject) ?? [];
  }
}

/** With a first argument that starts with `/`, such a name is enough for an untyped parameter. */
const ROUTER_NAME = /^(?:app|server|fastify|bp|blueprint|\w*router)$/i;
