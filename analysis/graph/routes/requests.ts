/**
 * Finds the requests of a repository and the routes that they reach. Where a wrapper is handed its
 * URL, as in `getJson("/api/items")`, the request stands at the call that hands it over.
 * @module
 */

import { mapIn, memo } from "../../base/maps.ts";
import {
  type Asking,
  askingAt,
  NAMED,
  namedUrlAt,
  REQUEST_NAMES,
} from "../../frameworks/routing/clients.ts";
import { SOME_UUID } from "../../frameworks/routing/paths.ts";
import { Constants, HOLE } from "../../resolve/constants.ts";
import { QUICK } from "../../resolve/effort.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentAt, type Bindings, calleeOf, receiverOf, type Spot } from "../../resolve/spots.ts";
import { callsNamed } from "../../resolve/written_calls.ts";
import { edgesOf } from "../edges.ts";
import type { Graph } from "../graph.ts";
import type { CallSite } from "../model.ts";
import { byPlace } from "../order.ts";
import { inStretches } from "../stretches.ts";
import { isTest, isTestSide } from "../tests/tests.ts";
import type { HttpRequest } from "./model.ts";
import type { Match, RouteTable } from "./table.ts";
import { uuidFinder } from "./uuids.ts";

/** A function on the way to a request, and the call of it. */
interface Step {
  readonly definition: Definition;
  readonly call: Spot;
}

/** A URL passes through a hook, a client's method, a base class's and a helper at the most. */
const MAX_WRAPPERS = 4;

/** The calls that are read again for one request in a wrapper. */
const MAX_CALLS = 2000;

/** A wrapper whose name stands in more files is not followed, and its URL stays unknown. */
const MAX_SPELLERS = 600;

/** Every request of a repository. */
export function requestsOf(graph: Graph, table: RouteTable): HttpRequest[] {
  const { program } = graph;
  const paths = new Set(REQUEST_NAMES.flatMap((name) => [...program.pathsWith(name)]));
  const found: HttpRequest[] = [];
  inStretches(graph, [...paths].sort(), (passing, stretch) => {
    const reader = new Requests(passing, table);
    for (const request of stretch.flatMap((path) => reader.from(passing.program.file(path)))) {
      // To load the file here keeps it beyond the stretch.
      found.push({ ...request, file: program.file(request.file.path) });
    }
  });
  // A wrapper that is called `get` is found both by its own name and from within.
  return [...Map.groupBy(found, ({ file, id }) => `${id} ${file.path}`).values()].flatMap(
    (same) => {
      const read = same.some(({ isClient }) => isClient)
        ? same.filter(({ isClient }) => isClient)
        : same;
      const fitting = read.filter(({ fit }) => fit === "one");
      const kept = Map.groupBy(
        fitting.length > 0 ? fitting : read,
        ({ routes, fit }) => fit + routes.map(({ label }) => label).join(),
      );
      return [...kept.values()].map((group) => {
        const request = group.find(({ isSure }) => isSure) ?? group[0];
        return kept.size > 1 ? { ...request, isSure: false } : request;
      });
    },
  );
}

export class Requests {
  readonly #constants: Constants;
  readonly #callers = new Map<Definition, readonly Spot[]>();
  readonly #redirects = new Map<string, readonly HttpRequest[]>();
  readonly #bindings = new Map<Bindings | undefined, Map<string, Bindings>>();
  readonly #declared: ReadonlySet<string>;
  #calls = 0;

  constructor(private readonly graph: Graph, private readonly table: RouteTable) {
    const takesUuid = table.all.some(({ pattern }) => pattern.includes(":uuid}"));
    const isUuid = takesUuid ? uuidFinder(graph) : undefined;
    this.#constants = new Constants(
      graph.program,
      (origin, call) => namedUrlAt(this.#constants, origin, call),
      (member) => isUuid?.(member) ? SOME_UUID : undefined,
    );
    this.#declared = new Set(table.all.map(({ file, at }) => `${at} ${file.path}`));
  }

  /** Django's `assertRedirects(response, url)` requests that URL. */
  redirectsIn(path: string): readonly HttpRequest[] {
    const { program } = this.graph;
    if (!program.pathsWith("assertRedirects").has(path)) return [];
    return memo(
      this.#redirects,
      path,
      () =>
        callsNamed(program.file(path), "assertRedirects").flatMap((call) => {
          const url = argumentAt(call, 1, "expected_url");
          return url
            ? this.#requests(call, { methods: ["GET"], url, base: "", evidence: "name" })
            : [];
        }),
    );
  }

  /** The requests that a file's own calls of a client lead to. */
  from(file: SourceFile): HttpRequest[] {
    return REQUEST_NAMES.flatMap((name) => callsNamed(file, name)).flatMap((call) => {
      const expr = file.exprs[call.id];
      this.#calls = 0;
      return "at" in expr && this.#declared.has(`${expr.at} ${file.path}`)
        ? []
        : this.#read(call, []);
    });
  }

  /** `steps` lead from the function around `call` outwards. */
  #read(call: Spot, steps: readonly Step[]): HttpRequest[] {
    const constants = this.#constants;
    const site = steps.at(-1)?.call ?? call;
    constants.open.clear();
    const bindings = this.#bindingsOf(steps);
    const asking = askingAt(constants, { ...call, bindings });
    if (!asking) return [];
    const own = this.#requests(site, asking);
    const isUrl = asking.evidence !== "none" || own.some(({ url }) => /^\0?\/\w/.test(url));
    if (!isUrl) return own.filter(({ url, fit }) => url === "/" && fit === "one");
    const isSettled = own.every(({ fit, method, routes }) =>
      fit === "elsewhere" || fit === "none" ||
      (fit === "one" && method !== "" && !/:(?:rest|path)\}/.test(routes[0].pattern))
    );
    const wrapper = functionAround(site, constants.open);
    // A base class's defaults may make a URL that only its subclasses complete.
    const isDefault = wrapper && steps.length === 0 && own.every(({ fit }) => fit === "none");
    const completed = isDefault ? this.#inSubclasses(call, wrapper) : [];
    if (completed.length > 0) return completed;
    if (isSettled || steps.length === MAX_WRAPPERS) return own;
    const isOpen = wrapper && (constants.open.has(wrapper) || own.some(({ method }) => !method));
    if (!isOpen) return own;
    const outer = memo(this.#callers, wrapper, () => this.#callsOf(wrapper)).filter(() =>
      ++this.#calls <= MAX_CALLS
    )
      .flatMap((it) => this.#read(call, [...steps, { definition: wrapper, call: it }]));
    const inherited = steps.length === 0 ? this.#inSubclasses(call, wrapper) : [];
    const knowledge = ({ url, method, fit }: HttpRequest) =>
      `${method} ${url.replaceAll(HOLE, "")} ${fit === "one"}`;
    const isBetter = outer.some((it) => own.every((mine) => knowledge(mine) !== knowledge(it)));
    if (!isBetter) return inherited.length > 0 ? inherited : own;
    // What the callers leave open may be any subclass's.
    const isKnown = (it: HttpRequest) => outer.some(({ routes }) => routes.includes(it.routes[0]));
    return [...outer, ...inherited.filter((it) => !isKnown(it))];
  }

  /** A base class's request, once for each subclass that supplies its URL. */
  #inSubclasses(call: Spot, method: Definition): HttpRequest[] {
    if (!method.parent?.isClassLike) return [];
    return this.graph.program.hierarchy.subclassesOf(method.parent).flatMap((cls) => {
      const bindings: Bindings = { definition: method, self: { kind: "instance", cls } };
      const asking = askingAt(this.#constants, { ...call, bindings });
      return (asking ? this.#requests(call, asking) : []).filter(({ fit }) => fit === "one");
    });
  }

  #callsOf(wrapper: Definition): Spot[] {
    const { graph } = this;
    // `get: useCallback((url) => …)` has no name of its own, and is called like a client.
    if (wrapper.symbol !== wrapper) {
      return REQUEST_NAMES.flatMap((name) =>
        graph.program.filesWith(name, wrapper.file).flatMap((file) => callsNamed(file, name))
      ).filter((call) => this.#constants.definitions(calleeOf(call)).includes(wrapper));
    }
    if (graph.program.pathsInLanguageWith(wrapper.name, wrapper.file).length > MAX_SPELLERS) {
      return [];
    }
    const symbol = graph.symbolAt(wrapper.path, wrapper.id);
    if (isTest(graph, symbol)) return [];
    // To follow the arguments behind every call of some `get` would read most of a repository.
    const { writtenCalls, writtenDoubts } = graph.withEffort(QUICK).usesOf(symbol);
    const spotOf = ({ path, exprId }: CallSite) => ({ file: graph.program.file(path), id: exprId });
    const followed = writtenDoubts.map(spotOf).filter((call) => this.#mayMatter(call))
      .flatMap(({ file, id }) => graph.meanings.site(file, id) ?? []).flatMap(edgesOf)
      .filter(({ callee }) => callee === symbol);
    return [...writtenCalls, ...followed]
      .filter(({ site, passesArguments }) => passesArguments && site.expr.kind === "call")
      .map(({ site }) => site).sort(byPlace).map(spotOf);
  }

  /** Whether it is a test's call, or is given something like a URL or a route's name. */
  #mayMatter(call: Spot): boolean {
    const { file, id } = call;
    const expr = file.exprs[id];
    return expr.kind === "call" && (isTestSide(this.graph, file.path) ||
      expr.arguments.flatMap(({ value }) => this.#constants.texts({ file, id: value }))
        .some((text) => text.includes("/") || text.includes(NAMED)));
  }

  #bindingsOf(steps: readonly Step[]): Bindings | undefined {
    return steps.reduceRight((bindings: Bindings | undefined, { definition, call: written }) => {
      const call = { ...written, bindings };
      const cls = definition.parent?.isClassLike ? definition.parent : undefined;
      const self = cls &&
        (this.#constants.of(receiverOf(call)).find((it) => it.kind === "instance") ??
          { kind: "instance" as const, cls });
      const called = this.#constants.of(calleeOf(call)).find((it) => it.kind === "definition");
      // `Constants` knows an answer again only under the very same bindings.
      const key = `${definition.uid} ${call.id} ${call.file.path}`;
      const make = () => ({ definition, call, self, outer: called?.outer });
      return memo(mapIn(this.#bindings, bindings), key, make);
    }, undefined);
  }

  #requests({ file, id }: Spot, { methods, url: written, base, evidence }: Asking): HttpRequest[] {
    const isClient = evidence !== "none";
    return methods.flatMap((method) => {
      const { omissions } = this.#constants;
      const texts = this.#constants.texts(written);
      const hasOthers = this.#constants.omissions > omissions;
      const request = (url: string, match: Match): HttpRequest => (
        { file, id, method, url, ...match, isClient, isSure: match.isSure && isClient, hasOthers }
      );
      // `isAbsolute(url) ? url : API + url` gives a relative URL twice, and the longer is meant.
      const isShort = (text: string) =>
        text.startsWith("/") && texts.some((other) => other !== text && other.endsWith(text));
      const read = (spelled: string) => {
        const [start, name, rest] = spelled.split(NAMED);
        const isNamed = start === "" && name && /^(?:[?#]|\0?$)/.test(rest);
        if (isNamed) return request(name, this.#named(name, method));
        const text = spelled.split(NAMED).map((part, at) => at % 2 ? HOLE : part).join("");
        const url = base && !/^\w+:/.test(text)
          ? `${base}/${text}`.replace(/(?<!:)\/{2,}/g, "/")
          : text;
        const isUrl = isClient || url.includes("/");
        return request(url, isUrl ? this.graph.routes.matchFrom(file.path, method, url) : UNKNOWN);
      };
      const long = texts.filter((text) => !isShort(text)).map(read);
      // Where it fits nothing, its start may be one that a rewrite or a proxy takes off.
      const short = long.some(({ routes }) => routes.length > 0)
        ? []
        : texts.filter(isShort).map(read);
      return [
        ...long,
        ...short.filter(({ fit }) => fit === "one").map((it) => ({ ...it, isSure: false })),
      ];
    });
  }

  #named(name: string, method: string): Match {
    const named = this.table.all.filter((route) => route.name === name);
    const exact = named.filter((route) => route.method === method);
    const routes = exact.length > 0 ? exact : named.filter((route) => !route.method || !method);
    if (routes.length === 0) return UNKNOWN;
    const isOne = routes.every(({ handler }) => handler === routes[0].handler);
    return { routes, fit: isOne ? "one" : "several", isSure: isOne };
  }
}

const UNKNOWN: Match = { routes: [], fit: "unknown", isSure: false };

/** The function whose code holds a call: the innermost if it is `open`, else the named one. */
function functionAround({ file, id }: Spot, open: ReadonlySet<Definition>): Definition | undefined {
  const expr = file.exprs[id];
  const inner = "owner" in expr ? file.definitions[expr.owner] : undefined;
  const owner = inner && !inner.name && inner.isFunction && open.has(inner) ? inner : inner?.symbol;
  return owner?.kind === "function" || owner?.kind === "method" ? owner : undefined;
}
