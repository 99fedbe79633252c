/**
 * Holds ripple's routes against a framework's own list, and its requests against the routes that
 * answered them in a run. A route is right by its method, its path and its handler.
 * @module
 */

import { extname } from "node:path";
import { foldersAbove, inFolder } from "../../analysis/base/paths.ts";
import { shapeOf } from "../../analysis/frameworks/routing/paths.ts";
import type { Graph } from "../../analysis/graph/graph.ts";
import type { Route } from "../../analysis/graph/routes/model.ts";
import { isTestFile } from "../../analysis/graph/tests/tests.ts";
import type { Definition } from "../../analysis/resolve/source_file.ts";
import type { Home, Judged, SeenRequest, SeenRoute } from "./seen.ts";

export function judgeRoutes(graph: Graph, seen: readonly SeenRoute[]): Judged[] {
  const { all } = graph.routes;
  const judged = seen.flatMap(([method, path, handler, dependencies]): Judged[] => {
    const same = all.filter((route) => serves(route, method, path));
    const route = same.find((it) => handles(graph, it, handler));
    const detail = `${method} ${path} ${handler.join(" ")}`;
    return [
      { kind: "route", verdict: route ? "right" : same.length > 0 ? "wrong" : "missed", detail },
      ...dependencies.map((home): Judged => ({
        kind: "dependency of a route",
        verdict: route?.middleware.some((it) => isAt(graph, it, home)) ? "right" : "missed",
        detail: `${detail} ${home[1]}`,
      })),
    ];
  });
  // A repository may hold several applications. The list is of the handlers' packages and language.
  const partOf = (path: string) =>
    (foldersAbove(path).filter((it) => graph.index.has(inFolder(it, "package.json"))).sort().at(
      -1,
    ) ?? "") + extname(path);
  const parts = new Set(seen.map(([, , [path]]) => partOf(path)));
  const extra = all.filter((route) =>
    route.handler && parts.has(partOf(route.handler.path)) && !isTestFile(graph, route.file.path) &&
    !seen.some(([method, path]) => serves(route, method, path))
  );
  return [
    ...judged,
    ...extra.map(({ label }): Judged => ({ kind: "route", verdict: "extra", detail: label })),
  ];
}

/** A request is resolved where one of the calls that were under way is tied to its route alone. */
export function judgeRequests(graph: Graph, seen: readonly SeenRequest[]): Judged[] {
  return seen.map(([calls, method, path, handler]) => {
    const found = calls.flatMap(([file, first, last]) =>
      graph.routes.requestsIn(file).filter(({ file, id }) => {
        const expr = file.exprs[id];
        return "line" in expr && first <= expr.line && expr.line <= last;
      })
    );
    const tied = found.filter(({ fit }) => fit === "one").flatMap(({ routes }) => routes);
    const isRight = tied.some((it) => serves(it, method, path) && handles(graph, it, handler));
    return {
      kind: "request",
      verdict: isRight ? "right" : tied.length > 0 ? "wrong" : "missed",
      detail: [
        ...calls.map(([file, line]) => `${file}:${line}`),
        `${method} ${path}`,
        ...found.map(({ fit, url }) => `${fit}=${url.replaceAll("\0", "…")}`),
      ].join(" "),
    };
  });
}

function serves(route: Route, method: string, path: string): boolean {
  return (!method || !route.method || route.method === method) &&
    shapeOf(route.pattern) === shapeOf(path);
}

function handles(graph: Graph, { handler, file }: Route, home: Home): boolean {
  // Where only a file is known, it may export a function that another defines.
  if (!home[1] && file.path === home[0]) return true;
  return handler !== undefined && isAt(graph, handler, home);
}

function isAt(graph: Graph, { path, id }: Definition, [file, name]: Home): boolean {
  return path === (file || path) && (!name || graph.symbolAt(path, id).qualifiedName === name);
}
