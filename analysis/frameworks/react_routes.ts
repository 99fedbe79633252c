/**
 * React Router as a library: the routes of `createBrowserRouter([…])`, `useRoutes` and `<Route>`.
 * See https://reactrouter.com/start/data/routing
 * @module
 */

import { Constants, HOLE } from "../resolve/constants.ts";
import type { Program } from "../resolve/program.ts";
import type { Definition } from "../resolve/source_file.ts";
import { argumentsOf, calleeOf, type Spot } from "../resolve/spots.ts";
import { allCallsNamed, type Call, callAt, callsNamed } from "../resolve/written_calls.ts";
import type { Framework } from "./framework.ts";
import { type DeclaredRoute, functionsIn, placeOf } from "./routing/declared.ts";
import { joinPatterns, patternOf } from "./routing/paths.ts";
import { keysAt, libraryNameOf } from "./syntax.ts";

export const REACT_ROUTES: Framework = {
  name: "React Router as a library",
  packages: ["react-router", "react-router-dom"],
  routes(program) {
    const constants = new Constants(program);
    const named = (name: string) =>
      allCallsNamed(program, name).filter((call) => isOfLibrary(program, call));
    const tags = named("Route");
    const tops = [
      ...["createBrowserRouter", "useRoutes"].flatMap(named).flatMap((call) =>
        constants.items(argumentsOf(call)[0])
      ),
      ...outermost(tags),
    ];
    return tops.flatMap((top) => routesAt(constants, top, "/", [], 0));
  },
};

/** Routes nest a few deep; this ends a list that holds itself. */
const MAX_NESTING = 16;

function routesAt(
  constants: Constants,
  spot: Spot,
  prefix: string,
  around: readonly Definition[],
  depth: number,
): DeclaredRoute[] {
  const tag = callAt(spot.file, spot.id);
  const options = tag ? argumentsOf(spot)[0] : spot;
  if (depth > MAX_NESTING || (tag && !isOfLibrary(constants.program, tag))) return [];
  const entry = (name: string) => constants.entry(options, name);
  const path = entry("path");
  const own = path ? patternOf(constants.texts(path)[0], "colons") : "";
  const pattern = own.startsWith("/") ? own : joinPatterns(prefix, own);
  const components = [...elementOf(constants, options).map(calleeOf), entry("Component")]
    .flatMap((it) => constants.definitions(it));
  const shown = components.at(-1);
  const middleware = [
    ...around,
    ...functionsIn(constants, entry("loader")),
    ...components.slice(0, -1),
  ];
  const children = tag
    ? outermost(callsNamed(tag.file, "Route").filter((it) => encloses(tag, it)))
    : constants.items(entry("children"));
  const below = children.flatMap((child) =>
    routesAt(constants, child, pattern, [...middleware, ...shown ? [shown] : []], depth + 1)
  );
  // A route that takes any path would also take the requests that are meant for a server.
  const isPage = shown && (path || entry("index")) && !pattern.includes(HOLE) &&
    !/^\/\{[^/]*:rest\}$/.test(pattern) && !below.some((it) => it.pattern === pattern);
  return isPage
    ? [{
      method: "GET",
      pattern,
      handler: shown,
      middleware,
      ...placeOf(tag ?? path ?? elementOf(constants, options)[0] ?? spot),
    }, ...below]
    : below;
}

/** The facts do not nest tags, but they list a tag after those inside it. */
function encloses(outer: Call, inner: Call): boolean {
  return outer.file === inner.file && inner.id < outer.id && inner.expr.at > outer.expr.at;
}

function outermost(tags: readonly Call[]): Call[] {
  return tags.filter((tag) => !tags.some((other) => encloses(other, tag)));
}

/** The tag that is written as a route's `element`, and those inside it, from the outermost. */
function elementOf(constants: Constants, options: Spot | undefined): Call[] {
  return constants.of(options).flatMap((value) => {
    if (value.kind !== "container") return [];
    const { file, id } = value.spot;
    const key = keysAt(file, id).find(({ word }) => word === "element");
    const opening = key &&
      /^\w+\s*[:=][\s{(]*</.exec(
        constants.program.index.text(file.path)!.slice(key.at, key.at + 80),
      );
    if (!opening) return [];
    const tags = file.exprs.flatMap((_, id) => callAt(file, id) ?? []).filter(({ expr }) =>
      expr.form === "jsx"
    );
    const first = tags.find(({ expr }) => expr.at === key.at + opening[0].length);
    return first ? [first, ...tags.filter((it) => encloses(first, it)).reverse()] : [];
  });
}

function isOfLibrary(program: Program, call: Call): boolean {
  return libraryNameOf(program, call).startsWith("react-router");
}
