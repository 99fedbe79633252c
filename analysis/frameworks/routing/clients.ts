/**
 * The calls that ask for a URL: HTTP clients, test clients, and links between pages.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { CallExpr } from "../../collect/facts.ts";
import {
  argumentAt,
  argumentsOf,
  calleeOf,
  type Constants,
  HOLE,
  type Outside,
  receiverOf,
  type Spot,
} from "../../resolve/constants.ts";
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
  "useSWR",
  "axios",
  "ky",
  "got",
  "request",
  "inject",
  "__request",
  "ajax",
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
  ]
    .map((name) => [name, "GET"] as const),
  ["sendBeacon", "POST"],
  ["del", "DELETE"],
  ["getJSON", "GET"],
  ["websocket_connect", "WS"],
  ["WebSocket", "WS"],
]);

const LINKS = ["Link", "NavLink", "NuxtLink"];

/** The names by which a request may be called. */
export const REQUEST_NAMES: readonly string[] = [...VERBS, ...FETCHERS, ...FIXED.keys(), ...LINKS];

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
  const upper = (spot: Spot) =>
    constants.texts(spot).map((it) => it.includes(HOLE) ? "" : it.toUpperCase());
  const isMethodFirst = /^(?:request|open|generic)$/.test(name) && given.length > 1 &&
    (file.language.hasDottedModules || holder === "xhr");
  // Generated clients pass the URL among their options, and some of them after their config.
  const first = argumentAt(call, Number(isMethodFirst || name === "__request"), "url", "path");
  const isObject = constants.of(first).some(({ kind }) => kind === "container");
  const url = !isObject ? first : constants.entry(first, "url") ??
    (name === "request" ? constants.entry(first, "path") : undefined);
  if (!url) return undefined;
  if (isMethodFirst) return { methods: upper(given[0]), url, base, evidence };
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
  const methods = method ? upper(method) : [isHidden ? "" : "GET"];
  return { methods, url, base, evidence };
}

/** The base of `axios.create({ baseURL })` and `httpx.Client(base_url=…)`. */
function baseOf(constants: Constants, { calls }: Outside): string {
  const [written] = calls.flatMap(({ spot }) =>
    ["baseURL", "baseUrl", "base_url", "prefixUrl"].flatMap((it) =>
      constants.option(spot, it) ?? []
    )
  );
  return written ? constants.texts(written)[0] : "";
}

/** Stands on both sides of a route's name, in a URL that is made from that name. */
export const NAMED = "\u0001";

const BY_NAME =
  /^(?:(?:django|rest_framework)\..*\.reverse(?:_lazy)?|(?:flask|quart|fastapi|starlette)\.(?:[\w.]+\.)?url_(?:path_)?for)$/;

/** What Django's `reverse("name")` or Flask's `url_for("name")` gives, as a text. */
export function namedUrlAt(constants: Constants, origin: string, call: Spot): string | undefined {
  if (!BY_NAME.test(origin)) return undefined;
  const [name, ...others] = constants.texts(argumentAt(call, 0, "viewname", "endpoint"));
  return others.length > 0 || name.includes(HOLE) ? undefined : NAMED + name + NAMED;
}
