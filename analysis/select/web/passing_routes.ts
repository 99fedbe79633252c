/**
 * In Express, Hono and Koa a handler may call `next()`, and the request goes on to another route
 * that fits. Such a request runs more than the one route that the table gives for it.
 * @module
 */

import { memo, once } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import type { Graph } from "../../graph/graph.ts";
import type { HttpRequest, Route } from "../../graph/routes/model.ts";
import type { RouteTable } from "../../graph/routes/table.ts";
import type { Definition } from "../../resolve/source_file.ts";
import { callGiven } from "../../frameworks/syntax.ts";

/** A request's own routes, and all others that fit it if one of them passes requests on. */
export function routesRunBy({ routes: { table } }: Graph, request: HttpRequest): readonly Route[] {
  const { passing, found } = stateOf(table);
  const { method, url, routes } = request;
  if (passing.length === 0 || routes.length === 0) return routes;
  const fits = (route: Route) => table.match(method, url, (it) => it === route).routes.length > 0;
  const others = memo(
    found,
    `${method} ${url}`,
    () => passing.some(fits) ? table.all.filter(fits) : [],
  );
  return [...new Set([...routes, ...others])];
}

/** Whether routes fit a request, but each may pass it on. */
export function isOnlyPassedOn(graph: Graph, request: HttpRequest): boolean {
  const { passing } = stateOf(graph.routes.table);
  const routes = routesRunBy(graph, request);
  return routes.length > 0 && routes.every((route) => passing.includes(route));
}

const stateOf = once((table: RouteTable) => ({
  passing: table.all.filter(({ handler }) => handler && passesOn(handler)),
  found: new Map<string, readonly Route[]>(),
}));

/** `next(error)` and `.catch(next)` lead to the error handlers, and to no route. */
function passesOn({ file, fact }: Definition): boolean {
  const next = fact.parameters.slice(1).find(({ name }) => /^_?next/.test(name));
  return !!next && file.mentionsOf(next.name).some((id) => {
    const expr = file.exprs[id];
    if (expr.kind !== "name" || expr.at < fact.bodyStart || expr.at >= fact.end) return false;
    const call = file.exprs[file.callOf(id) ?? -1];
    if (call?.kind !== "call") return callGiven(file, id)?.call.name !== "catch";
    const [given] = call.arguments;
    const isError = given && (file.exprs[given.value].kind === "call" ||
      /^e$|err/i.test(lastName(file.exprs, given.value) ?? ""));
    return !isError;
  });
}
