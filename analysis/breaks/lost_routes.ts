/**
 * Finds the requests for a route that moved or is gone, and what a framework will now refuse to
 * start with.
 * @module
 */

import { lastName } from "../collect/children.ts";
import type { CallExpr } from "../collect/facts.ts";
import type { Fault } from "../frameworks/framework.ts";
import { enabledFrameworks } from "../frameworks/frameworks.ts";
import { shapeOf } from "../frameworks/routing/paths.ts";
import { decoratorsOf, stringAt } from "../frameworks/syntax.ts";
import { entryPointsOf } from "../graph/entry_points/entry_points.ts";
import type { CodeSymbol, Mention } from "../graph/model.ts";
import type { HttpRequest, Route } from "../graph/routes/model.ts";
import { mentionsOfRoute } from "../graph/routes/route_uses.ts";
import { argumentOf } from "../resolve/written_calls.ts";
import type { Comparison, Side } from "./comparison.ts";
import { type Diagnostic, labelOf } from "./diagnostic.ts";
import { mayRun } from "./mentions.ts";
import { misfitParameters } from "./route_parameters.ts";

export function* lostRoutes(comparison: Comparison): Iterable<Diagnostic> {
  if (!mayRewire(comparison)) return;
  yield* newFaults(comparison);
  yield* unreadRoutes(comparison);
  const { before, after } = comparison;
  if (before.graph.routes.all.length === 0) return;
  yield* misfitParameters(comparison);
  const kept = new Set(after.graph.routes.all.map(keyOf));
  const lost = new Map(
    before.graph.routes.all.filter((route) => !kept.has(keyOf(route)))
      .map((route) => [route, fateOf(comparison, route)]),
  );
  if (lost.size === 0) return;
  for (const request of after.graph.routes.requests) yield* strayRequest(comparison, request, lost);
  for (const [route, { cause, kind, message }] of lost) {
    // A request with a choice of URLs now stands only for those that still fit.
    const choosing = before.graph.routes.requestsTo(route)
      .filter(({ fit, isSure, url }) => fit === "one" && !isSure && url.includes("/"))
      .map(({ file: { path, exprs }, id }): Mention => {
        const { line, at } = exprs[id] as CallExpr;
        return { path, line, at, end: at, kind: "code", isQualified: true };
      });
    const mentions = [...choosing, ...mentionsOfRoute(before.graph, route)]
      .filter(({ kind }) => kind !== "comment" && kind !== "prose");
    for (const { path, line, at } of mentions.flatMap((it) => comparison.carried(it))) {
      yield { within: after.holderAt(path, at), line, at, cause, kind, message, certain: false };
    }
  }
}

/** The lines that spell a path which is gone from the decorator of a route that was not read. */
function* unreadRoutes(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const pathsOf = (side: Side, symbol: CodeSymbol | undefined) =>
    (symbol ? decoratorsOf(side.definitionOf(symbol)) : [])
      .flatMap((call) => stringAt(call.file, argumentOf(call, "path", 0))?.word ?? [])
      .filter((text) => text.startsWith("/"));
  for (const { before: cause, after: now } of comparison.symbols) {
    const kept = pathsOf(after, now);
    const gone = pathsOf(before, cause).filter((text) => !kept.includes(text));
    if (!cause || gone.length === 0 || isServed(before, cause)) continue;
    for (const text of gone) {
      const word = text.split("/").findLast((step) => /^[\w-]+$/.test(step)) ?? "";
      for (const found of after.graph.occurrencesOf(word)) {
        const { path, line, at } = found;
        if (after.text(path)[at - 1] !== "/" || !mayRun(after.graph, found)) continue;
        const message = `${labelOf(cause)} no longer serves "${text}", and this may ask for it`;
        const kind = now ? "renamed" : "removed";
        yield { within: after.holderAt(path, at), line, at, cause, kind, message, certain: false };
      }
    }
  }
}

/** Whether a route that was read runs it, or one of its methods. */
function isServed(side: Side, symbol: CodeSymbol): boolean {
  const definition = side.definitionOf(symbol);
  return side.graph.routes.all.some(({ handler }) => handler && definition.contains(handler));
}

function keyOf({ method, pattern }: Route): string {
  return `${method} ${shapeOf(pattern)}`;
}

interface Fate extends Pick<Diagnostic, "cause" | "kind" | "message"> {
  /** What its handler is now. */
  readonly handler: CodeSymbol | undefined;
  /** False where it may still be served, in a way that ripple cannot read. */
  readonly isKnown: boolean;
}

function fateOf(comparison: Comparison, route: Route): Fate {
  const { before, after } = comparison;
  const was = route.handler && before.symbolOf(route.handler);
  const handler = was && comparison.successor(was);
  const old = new Set(before.graph.routes.all.map(keyOf));
  const served = after.graph.routes.all
    .filter((it) => it.handler && after.symbolOf(it.handler) === handler);
  const gained = served.filter((it) => !old.has(keyOf(it)));
  const alike = gained.filter(({ method }) => method === route.method);
  const [moved] = gained.length === 1 ? gained : alike.length === 1 ? alike : [];
  const isUnread = handler !== undefined && served.length === 0 &&
    entryPointsOf(after.graph, handler).some(({ kind }) => kind === "route");
  return {
    cause: was ?? route.label,
    kind: moved ? "renamed" : "removed",
    message: `the route ${route.label} ${moved ? `is now ${moved.label}` : "is gone"}`,
    handler,
    isKnown: !isUnread && !moved?.isPartial,
  };
}

/** A request whose URL would have reached a lost route, and does not reach its handler now. */
function* strayRequest(
  { before, after }: Comparison,
  { file, id, method, url, routes, isClient }: HttpRequest,
  lost: ReadonlyMap<Route, Fate>,
): Iterable<Diagnostic> {
  // One that goes by a route's name follows the route.
  if (!url.includes("/")) return;
  const old = before.graph.routes.matchFrom(file.path, method, url);
  const fates = old.routes.flatMap((route) => lost.get(route) ?? []);
  if (fates.length === 0) return;
  const handlers = routes.flatMap(({ handler }) => handler ? after.symbolOf(handler) : []);
  const isStillServed = routes.some(({ handler }) => handler?.symbol === handler) &&
    fates.every(({ handler }) => handler && handlers.includes(handler));
  if (isStillServed) return;
  const [{ cause, kind, message, isKnown }] = fates;
  const { line, at, owner } = file.exprs[id] as CallExpr;
  const isAllLost = fates.length === old.routes.length;
  yield {
    within: after.graph.symbolAt(file.path, owner),
    line,
    at,
    cause,
    kind,
    message: routes.length === 1 && isAllLost
      ? `${message}; this reaches ${routes[0].label}`
      : message,
    certain: isAllLost && isKnown && isClient && old.isSure && routes.length === 0,
    likely: isAllLost && isKnown && old.fit === "one",
  };
}

function* newFaults(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const faultsOf = ({ graph: { program } }: Side): Fault[] =>
    enabledFrameworks(program).flatMap((it) => it.faults?.(program) ?? []);
  const faults = faultsOf(after);
  if (faults.length === 0) return;
  const known = new Set(faultsOf(before).map(({ place, message }) => `${place.path} ${message}`));
  for (const { place, at = place.fact.at, cause, message, isCertain, kind } of faults) {
    if (known.has(`${comparison.oldPath(place.path)} ${message}`)) continue;
    const now = after.symbolOf(cause);
    yield {
      within: after.symbolOf(place),
      line: after.lineAt(place.path, at),
      at,
      cause: comparison.predecessor(now) ?? now,
      kind: kind ?? "removed",
      message,
      certain: isCertain,
    };
  }
}

const WIRING =
  /^(?:use|on|all|get|post|put|patch|delete|mount|include|(?:re_)?path)$|route|blueprint|url_rule|register|prefix/i;

/**
 * Reading the routes twice is the cost of this rule, so it is spared for the usual edit: to types, or within
 * functions that neither wire anything up nor give a text or an object that could be a setting.
 */
function mayRewire({ before, after, change, symbols }: Comparison): boolean {
  if (change.files.some(({ status }) => status !== "changed")) return true;
  const wires = (side: Side, symbol: CodeSymbol | undefined) => {
    if (symbol?.kind !== "function" && symbol?.kind !== "method") return true;
    const definition = side.definitionOf(symbol);
    const { file, fact } = definition;
    const isSetting = (id: number) =>
      file.partsOf(id) || /^(?:string|container)$/.test(file.exprs[id].kind);
    return (fact.decorators.length === 0 && fact.returns.some(isSetting)) ||
      file.exprs.some((expr) =>
        expr.kind === "call" && definition.contains(file.definitions[expr.owner]) &&
        WIRING.test(lastName(file.exprs, expr.callee) ?? "")
      );
  };
  return symbols.length === 0 ||
    symbols.some((it) =>
      !(isErased(before, it.before) && isErased(after, it.after)) &&
      (it.aspects.some((aspect) => aspect !== "body") || wires(before, it.before) ||
        wires(after, it.after))
    );
}

/** Whether it is a TypeScript type or a part of one, and so gone before the application starts. */
function isErased(side: Side, symbol: CodeSymbol | undefined): boolean {
  if (!symbol) return true;
  const { file, parent, kind } = side.definitionOf(symbol);
  return !file.language.typesAreValues &&
    (kind === "type" || kind === "interface" || parent?.kind === "interface");
}
