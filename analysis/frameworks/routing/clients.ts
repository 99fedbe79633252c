/**
 * The calls that ask for a URL: HTTP clients, test clients, and links between pages.
 * @module
 */

import { once } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import type { CallExpr } from "../../collect/facts.ts";
import { type Constants, HOLE, type Outside } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import { argumentAt, argumentsOf, calleeOf, receiverOf, type Spot } from "../../resolve/spots.ts";
import { allCallsNamed } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import { callGiven } from "../syntax.ts";
import { HTTP_METHODS } from "./declared.ts";

/** What a call asks for, if it is a request. */
export interface Asking {
  /** Empty where it is not known. */
  readonly methods: readonly string[];
  readonly url: Spot;
  /** What a client puts before a relative URL. */
  readonly base: string;
  /**
   * - `library`: it is a client of a library that ripple knows.
   * - `name`: it is only called like one, as a test's `self.client` is.
   * - `none`: only its URL can show that it is a request.
   */
  readonly evidence: "library" | "name" | "none";
}

const VERBS = [...HTTP_METHODS, ...HTTP_METHODS.flatMap((it) => [it.toUpperCase(), `$${it}`])];

/** Functions that take a URL, and then perhaps options with a `method`. */
const FETCHERS = [
  "fetch",
  "$fetch",
  "ofetch",
  "useFetch",
  "useLazyFetch",
  "axios",
  "ky",
  "got",
  "request",
  "inject",
  "__request",
  "ajax",
  "Request",
  "open",
  "generic",
];

/** Other calls, each with the method that it asks by. */
const FIXED: ReadonlyMap<string, string> = new Map([
  ...[
    "goto",
    "visit",
    "navigateTo",
    "navigate",
    "redirect",
    "permanentRedirect",
    "push",
    "EventSource",
    "useSWR",
    "useSWRImmutable",
  ]
    .map((name) => [name, "GET"] as const),
  ["sendBeacon", "POST"],
  ["del", "DELETE"],
  ["getJSON", "GET"],
  ["websocket_connect", "WS"],
  ["WebSocket", "WS"],
]);

/** What RTK Query's builder makes endpoints with. */
const ENDPOINTS = ["query", "mutation"];

const LINKS = ["Link", "NavLink", "NuxtLink"];

/** The names by which a request may be called. */
export const REQUEST_NAMES: readonly string[] = [
  ...VERBS,
  ...FETCHERS,
  ...FIXED.keys(),
  ...LINKS,
  ...ENDPOINTS,
];

const LIBRARY =
  /^(?:(?:window\.|globalThis\.)?fetch|\$fetch|use(?:Lazy)?Fetch|(?:node-|cross-|openapi-|o)fetch|axios|ky|got|swr|jquery|@hey-api\/client-\w+|undici|super(?:test|agent)|requests|httpx|aiohttp\.Client\w+|(?:fastapi|starlette)\.testclient|(?:django|rest_framework)\.test\.\w*Client|next\/(?:link|navigation|router)|navigateTo|\$app\/navigation|EventSource|WebSocket)\b/;

/** These build a request object or stand in for a server, and ask for nothing. */
const NO_CLIENT =
  /^(?:msw|nock|responses|respx|requests_mock|os|Map|URLSearchParams|Headers)\b|RequestFactory|SearchParams$/;
const NO_CLIENT_NAME = /factory$|^rf$|mock|^(?:responses|respx|cache|environ)$/i;

const CLIENT_NAME = /(?:client|agent|http|axios|api|^requests?)\d*$|^\$?fetch$/i;

export function askingAt(constants: Constants, call: Spot): Asking | undefined {
  const { file } = call;
  const expr = file.exprs[call.id] as CallExpr;
  const name = lastName(file.exprs, expr.callee) ?? "";
  const given = argumentsOf(call);
  if (expr.form === "decorator" || file.callOf(call.id) !== undefined) return undefined;
  if (expr.form === "jsx") {
    const url = constants.entry(given[0], "href") ?? constants.entry(given[0], "to");
    return url && { methods: ["GET"], url, base: "", evidence: "none" };
  }
  // A `Request` that is not sent at once may be handed straight to a handler.
  if (name === "Request" && callGiven(file, call.id)?.call.name !== "fetch") return undefined;
  if (ENDPOINTS.includes(name)) return endpointAt(constants, call);
  const receiver = receiverOf(call);
  const holder = (receiver && lastName(file.exprs, receiver.id)) ?? "";
  if (NO_CLIENT_NAME.test(holder) || (name === "push" && !/router$/i.test(holder))) {
    return undefined;
  }
  if (name === "open" && !/client$|^xhr$/i.test(holder)) return undefined;
  const owners = constants.of(receiver);
  if (
    owners.some(({ kind }) => kind === "container") &&
    constants.definitions(calleeOf(call)).length === 0
  ) {
    return undefined;
  }
  const outside = constants.of(calleeOf(call)).find((it) => it.kind === "outside");
  if (outside && NO_CLIENT.test(outside.origin)) return undefined;
  // supertest's `request(app)` makes a client.
  if (outside && !receiver && /^supertest\b/.test(outside.origin) && outside.calls.length === 0) {
    return undefined;
  }
  // What a client gives has a `get` too: `response.headers.get("Location")`.
  const isOfResult = outside?.member?.includes(".") && LIBRARY.test(outside.origin);
  if (isOfResult || /^headers$|params$/i.test(holder)) return undefined;
  const isLibrary = outside &&
    (LIBRARY.test(outside.origin) || outside.calls.some(({ method }) => method === "test_client"));
  // A function among the arguments makes it a route or a mock, unless it is a client's callback.
  if (!isLibrary && given.slice(1).some((it) => constants.definitions(it).length > 0)) {
    return undefined;
  }
  const evidence = isLibrary ? "library" : CLIENT_NAME.test(holder || name) ? "name" : "none";
  const base = outside ? baseOf(constants, outside) : "";
  const isMethodFirst = /^(?:request|open|generic)$/.test(name) && given.length > 1 &&
    (file.language.hasDottedModules || holder === "xhr" || holder === "cy");
  // Generated clients pass the URL among their options, and some of them after their config.
  const written = argumentAt(call, Number(isMethodFirst || name === "__request"), "url", "path");
  // SWR's key may be a list that starts with the URL, and a hook's URL may be a getter.
  const [first] = !name.startsWith("use")
    ? [written]
    : constants.items(resultsOf(constants, written)[0] ?? written);
  const isObject = constants.of(first).some(({ kind }) => kind === "container");
  const url = !isObject ? first : constants.entry(first, "url") ??
    (name === "request" ? constants.entry(first, "path") : undefined);
  if (!url) return undefined;
  if (isMethodFirst) return { methods: methodsAt(constants, given[0]), url, base, evidence };
  if (!FETCHERS.includes(name)) {
    return {
      methods: [FIXED.get(name) ?? name.replace("$", "").toUpperCase()],
      url,
      base,
      evidence,
    };
  }
  const method = constants.option(call, "method") ??
    (name === "ajax" ? constants.option(call, "type") : undefined);
  const isSpread = (spot: Spot) => {
    const options = spot.file.exprs[spot.id];
    return options.kind === "container" && options.entries.some(({ spread }) => spread);
  };
  const isHidden = given.length > 1 &&
    (isSpread(given[1]) || !constants.of(given[1]).some(({ kind }) => kind === "container"));
  const methods = method ? methodsAt(constants, method) : [isHidden ? "" : "GET"];
  return { methods, url, base, evidence };
}

/** What the functions that an expression may be return. */
function resultsOf(constants: Constants, spot: Spot | undefined): Spot[] {
  return constants.definitions(spot).flatMap(({ file, fact }) =>
    fact.returns.map((id) => ({ file, id }))
  );
}

/** `build.query({ query: (id) => url })`, below the base that the project gives `fetchBaseQuery`. */
function endpointAt(constants: Constants, call: Spot): Asking | undefined {
  const { program } = constants;
  if (program.pathsWith(Key.package("@reduxjs/toolkit")).size === 0) return undefined;
  const [result] = resultsOf(constants, constants.option(call, "query"));
  if (!result) return undefined;
  const method = constants.entry(result, "method");
  return {
    methods: method ? methodsAt(constants, method) : ["GET"],
    url: constants.entry(result, "url") ?? result,
    base: onlyText(
      constants,
      allCallsNamed(program, "fetchBaseQuery").flatMap((it) =>
        constants.option(it, "baseUrl") ?? []
      ),
    ) ?? HOLE,
    evidence: "library",
  };
}

function methodsAt(constants: Constants, spot: Spot): string[] {
  return constants.texts(spot).map((it) => it.includes(HOLE) ? "" : it.toUpperCase());
}

/** The text on which some settings agree; a `HOLE` if they differ, and undefined if there are none. */
function onlyText(constants: Constants, spots: readonly Spot[]): string | undefined {
  const [text, other] = new Set(spots.map((it) => constants.texts(it)[0]));
  return other === undefined ? text : HOLE;
}

/** What the project's own code assigns to `axios.defaults.baseURL`. */
const axiosBases = once((program: Program): Spot[] =>
  [...program.pathsWith("baseURL")].map((path) => program.file(path)).flatMap((file) =>
    file.facts.stores
      .filter(({ target }) => program.externalNameOf(file, target) === "axios.defaults.baseURL")
      .map(({ value: id }) => ({ file, id }))
  )
);

/** The base of `axios.create({ baseURL })` and `httpx.Client(base_url=…)`. */
function baseOf(constants: Constants, { origin, calls }: Outside): string {
  const [written] = calls.flatMap(({ spot }) =>
    ["baseURL", "baseUrl", "base_url", "prefixUrl"].flatMap((it) =>
      constants.option(spot, it) ?? []
    )
  );
  const shared = /^axios\b/.test(origin) ? axiosBases(constants.program) : [];
  return onlyText(constants, written ? [written] : shared) ?? "";
}

/** Stands on both sides of a route's name, in a URL that is made from that name. */
export const NAMED = "\u0001";

const BY_NAME =
  /^(?:(?:django|rest_framework)\..*\.(?:reverse(?:_lazy)?|resolve_url)|(?:flask|quart|fastapi|starlette)\.(?:[\w.]+\.)?url_(?:path_)?for)$/;

/** What Django's `reverse("name")` or Flask's `url_for("name")` gives, as a text. */
export function namedUrlAt(constants: Constants, origin: string, call: Spot): string | undefined {
  if (!BY_NAME.test(origin)) return undefined;
  const [name, ...others] = constants.texts(argumentAt(call, 0, "viewname", "endpoint"));
  // `resolve_url` also takes a URL.
  if (name.includes("/")) return name;
  return others.length > 0 || name.includes(HOLE) ? undefined : NAMED + name + NAMED;
}
