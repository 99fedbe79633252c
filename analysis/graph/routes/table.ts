/**
 * All the routes of a repository, and which of them a URL fits.
 * @module
 */

import { append } from "../../base/maps.ts";
import { byText } from "../../base/order.ts";
import { enabledFrameworks } from "../../frameworks/frameworks.ts";
import {
  type Fit,
  fitOf,
  pathOf,
  type Rewrite,
  rewritten,
  segmentsOf,
  shown,
} from "../../frameworks/routing/paths.ts";
import { HOLE } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { HttpRequest, Route } from "./model.ts";

export type Match = Pick<HttpRequest, "routes" | "fit" | "isSure">;

export class RouteTable {
  /** By path and method. */
  readonly all: readonly Route[];
  readonly #rewrites: readonly Rewrite[];
  readonly #segments = new Map<Route, readonly string[]>();
  readonly #running = new Map<Definition, Route[]>();

  constructor(program: Program) {
    const frameworks = enabledFrameworks(program);
    this.#rewrites = frameworks.flatMap((it) => it.rewrites?.(program) ?? []);
    const routes = frameworks.flatMap((it) => it.routes?.(program) ?? [])
      .map((declared): Route => {
        const path = shown(declared.pattern);
        const label = `${declared.method} ${path}`.trim();
        const middleware = [...new Set(declared.middleware)];
        return { ...declared, middleware, path, label, isPartial: declared.pattern.includes(HOLE) };
      });
    const keyOf = ({ method, pattern, file, at, name }: Route) =>
      `${method} ${pattern} ${name} ${at} ${file.path}`;
    this.all = [...new Map(routes.map((route) => [keyOf(route), route])).values()]
      .sort((a, b) => byText(a.path, b.path) || byText(a.method, b.method));
    for (const route of this.all) {
      this.#segments.set(route, segmentsOf(route.pattern.replace(/^\0/, "")));
      for (const run of new Set([route.handler ?? [], route.middleware].flat())) {
        append(this.#running, run, route);
      }
    }
  }

  /** The routes that have it as their handler or among their middleware. */
  running(definition: Definition): readonly Route[] {
    return this.#running.get(definition) ?? [];
  }

  /** The routes that a URL reaches, of those that `isVisible` lets the caller see. */
  match(method: string, url: string, isVisible: (route: Route) => boolean): Match {
    const own = this.#match(method, url, isVisible);
    const isTaken = own.routes.some(({ pattern }) => !/:(?:rest|path)\}$/.test(pattern));
    if (isTaken || own.fit === "elsewhere") return own;
    const other = this.#rewrites.flatMap((it) => rewritten(it, pathOf(url)!) ?? [])
      .map((path) => this.#match(method, path, isVisible)).find(({ routes }) => routes.length > 0);
    // A rewrite may have conditions, and holds only for its own project.
    return other ? { ...other, isSure: false } : own;
  }

  #match(method: string, url: string, isVisible: (route: Route) => boolean): Match {
    const path = pathOf(url);
    if (path === undefined) return { routes: [], fit: "elsewhere", isSure: true };
    const hasBase = !path.startsWith("/");
    const rest = path.replace(/^\0+/, "");
    if (hasBase && !/\w/.test(rest)) return { routes: [], fit: "unknown", isSure: false };
    const routes = this.all.filter((route) => takes(route, method) && isVisible(route));
    // In `/items${query}`, the unknown end is more likely a query than more of the name.
    const readings = [rest, ...rest.match(/[^/]\0$/) ? [rest.slice(0, -1)] : []].map(segmentsOf);
    const fits = (fit: (route: Route, url: readonly string[]) => Fit | undefined) =>
      routes.flatMap((route) =>
        readings.flatMap((url) => {
          const found = fit(route, url);
          return found ? { route, ...found } : [];
        })
      );
    const whole = fits((route, url) => this.#fit(route, url));
    const strict = whole.filter(({ isLoose }) => !isLoose);
    const loose = whole.filter(({ isLoose }) => isLoose);
    // With an unknown base, the URL may be the end of a longer path.
    const ends = !hasBase ? [] : fits((route, url) => {
      const segments = this.#segments.get(route)!;
      const fit = segments.length > url.length && fitOf(segments.slice(-url.length), url);
      return fit && !fit.isLoose && fit.rank.includes("5") ? fit : undefined;
    });
    const best = bestOf(strict, method, rest.endsWith("/"));
    // A route that takes anything says little of a URL whose parts are not known.
    const isVague = strict.every(({ rank }) => !rank.includes("5")) &&
      (hasBase || rest.includes(HOLE));
    const isCaughtAll = loose.length > 0 && strict.every(({ rank }) => rank.endsWith("0"));
    if (best.length > 0 && !isVague && !isCaughtAll) {
      const isOne = best.every((it) =>
        it.handler === best[0].handler || (it.file === best[0].file && it.label === best[0].label)
      );
      // What only a route for every path takes may belong to one that was not read.
      const isSure = !hasBase && !TAKES_ALL.test(best[0].pattern) &&
        best.every((it) => !it.isPartial && (method !== "" || !it.method));
      return { routes: best, fit: isOne ? "one" : "several", isSure };
    }
    if (!/\w/.test(rest) && rest.includes(HOLE)) {
      return { routes: [], fit: "unknown", isSure: false };
    }
    const likely = loose.filter(({ rank }) => rank.includes("5"));
    const maybe = [
      ...new Set([...hasBase ? [] : best, ...[...likely, ...ends].map((it) => it.route)]),
    ];
    if (maybe.length > 0) return { routes: maybe, fit: "several", isSure: false };
    return { routes: [], fit: hasBase || rest.includes(HOLE) ? "unknown" : "none", isSure: false };
  }

  /** A route under an unknown prefix fits the end of a URL, if a literal part of it does. */
  #fit(route: Route, url: readonly string[]): Fit | undefined {
    const segments = this.#segments.get(route)!;
    if (!route.pattern.startsWith(HOLE)) return fitOf(segments, url);
    const skipped = Math.max(0, url.length - segments.length);
    const fit = fitOf(segments, url.slice(skipped));
    return fit?.rank.includes("5") ? { ...fit, rank: "1".repeat(skipped) + fit.rank } : undefined;
  }
}

const TAKES_ALL = /^\/\{[^{}]*:(?:rest|path)\}$/;

function takes(route: Route, method: string): boolean {
  return !method || !route.method || route.method === method ||
    (method === "HEAD" && route.method === "GET");
}

/**
 * The most specific routes. Some frameworks take the first that fits instead, which differs only
 * where it hides a more specific one for good.
 */
function bestOf(
  fits: readonly (Fit & { route: Route })[],
  method: string,
  hasSlash: boolean,
): Route[] {
  const scoreOf = ({ rank, route }: typeof fits[number]) =>
    `${rank} ${Number(method !== "" && route.method === method)}` +
    Number(route.pattern.endsWith("/") === hasSlash);
  const top = fits.map(scoreOf).sort().at(-1);
  return [...new Set(fits.filter((fit) => scoreOf(fit) === top).map(({ route }) => route))];
}
