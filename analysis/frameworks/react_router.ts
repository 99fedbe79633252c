/**
 * React Router as a framework, and Remix: route modules, as `app/routes.ts` lists them or as their
 * files are named.
 * @module
 */

import { inFolder, joinPaths } from "../base/paths.ts";
import { Constants } from "../resolve/constants.ts";
import type { Program } from "../resolve/program.ts";
import { argumentsOf, type Spot } from "../resolve/spots.ts";
import type { Framework } from "./framework.ts";
import { type FileRole, fileRouting } from "./routing/file_routes.ts";
import { joinPatterns, patternOf } from "./routing/paths.ts";

export const REACT_ROUTER: Framework = {
  name: "React Router",
  packages: [],
  ...fileRouting({
    dependencies: ["@react-router/dev", "@remix-run/dev"],
    sign: /(?:^|\/)app\/root\.[jt]sx$/,
    rolesIn(program, root) {
      const config = ["ts", "js"].map((ending) => inFolder(root, `app/routes.${ending}`))
        .find((path) => program.index.isIndexed(path));
      const listed = config === undefined ? new Map() : listedIn(program, config);
      const isFlat = config === undefined ||
        program.file(config).mentionsOf("flatRoutes").length > 0;
      return (path) => {
        if (/^app\/root\.\w+$/.test(path)) return { scope: "", hooks: OF_LAYOUT };
        if (/^app\/entry\.\w+\.\w+$/.test(path)) {
          return { scope: null, hooks: /^(?:default|handle\w+)$/ };
        }
        return listed.get(path) ?? (isFlat ? flatRoleOf(path) : undefined);
      };
    },
  }),
};

const HOOKS =
  "client(?:Loader|Action|Middleware)|middleware|meta|links|headers|handle|shouldRevalidate|ErrorBoundary|HydrateFallback|Layout";
const OF_ROUTE = new RegExp(`^(?:${HOOKS})$`);
const OF_LAYOUT = new RegExp(`^(?:default|loader|action|${HOOKS})$`);

/** `action` answers every method but GET. */
function routeAt(pattern: string): FileRole {
  return { pattern, handlers: { loader: "GET", default: "GET", action: "" }, hooks: OF_ROUTE };
}

/** Layouts nest a few deep; this ends a list that holds itself. */
const MAX_NESTING = 16;

function listedIn(program: Program, config: string): Map<string, FileRole> {
  const constants = new Constants(program);
  const roles = new Map<string, FileRole>();
  const visit = (list: Spot | undefined, prefix: string, depth: number) => {
    for (
      const value of depth > MAX_NESTING
        ? []
        : constants.items(list).flatMap((it) => constants.of(it))
    ) {
      if (value.kind !== "outside" || value.calls.length !== 1) continue;
      const helper = value.origin.split(".").at(-1);
      const given = argumentsOf(value.calls[0].spot);
      const hasPath = helper === "route" || helper === "prefix";
      const own = hasPath ? patternOf(constants.texts(given[0])[0], "colons") : "";
      const pattern = joinPatterns(prefix, own);
      const [file] = constants.texts(given[Number(hasPath)]);
      if (helper === "layout") roles.set(joinPaths("app", file), { scope: null, hooks: OF_LAYOUT });
      if (helper === "route" || helper === "index") {
        roles.set(joinPaths("app", file), routeAt(pattern));
      }
      if (helper !== "index") visit(given.at(-1), pattern, depth + 1);
    }
  };
  const file = program.file(config);
  for (const id of file.module.members.get("default")?.fact.values ?? []) {
    visit({ file, id }, "", 0);
  }
  return roles;
}

/** `_auth.users_.$id.($tab).tsx` serves `/users/{id}/{tab}`. */
function flatRoleOf(path: string): FileRole | undefined {
  const [, name] = /^app\/routes\/([^/]+?)(?:\/route)?\.[jt]sx?$/.exec(path) ?? [];
  if (!name) return undefined;
  const steps = name.split(/\.(?![^[]*\])/);
  if (/^_(?!index$)/.test(steps.at(-1)!)) return { scope: null, hooks: OF_LAYOUT };
  const segments = steps.filter((step) => !step.startsWith("_")).map((step) =>
    step === "$" ? "{*:rest}" : step.replace(/_$/, "").replace(/^\(\$?(\w+)\)$/, "{$1:maybe}")
      .replace(/^\$(\w+)/, "{$1}").replace(/[[\]]/g, "")
  );
  return routeAt(joinPatterns(...segments));
}
