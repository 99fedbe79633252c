/**
 * Flask's routes: blueprints with prefixes, view classes, and the names of endpoints.
 * @module
 */

import { once } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { NONE } from "../../collect/facts.ts";
import type { Constants } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import { argumentAt, calleeOf, type Spot } from "../../resolve/spots.ts";
import { callAt } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import { type RouterStyle, routesOfStyle } from "../routing/router_objects.ts";
import { stringAt } from "../syntax.ts";

export const PACKAGES = ["flask", "quart", "flask_restful", "flask_restx", "flask_smorest"];

export const flaskRoutes = once((program: Program) => routesOfStyle(program, STYLE));

const STYLE: RouterStyle = {
  packages: PACKAGES,
  notation: "angles",
  application: /^(?:flask|quart)\.(?:app\.)?(?:Flask|Quart)$/,
  extension: /^flask_(?:restful|restx|smorest)\.Api$/,
  router: /^(?:flask|quart|flask_smorest)\.(?:blueprints\.)?Blueprint$|^flask_restx\.Namespace$/,
  prefixOption: "url_prefix",
  prefixMethod: "namespace",
  prefixOf(call) {
    const name = callAt(call.file, call.id)?.name;
    if (name === "add_namespace") return argumentAt(call, 1, "path");
    if (name !== "Namespace" && name !== "namespace") return undefined;
    return argumentAt(call, 2, "path") ?? argumentAt(call, 0, "name");
  },
  mountReplacesPrefix: true,
  adders: { route: "get", add_url_rule: "get", add_resource: "get" },
  mounts: ["register_blueprint", "add_namespace"],
  hooks: ["before_request", "after_request", "teardown_request", "url_value_preprocessor"],
  routerName(constants, call) {
    const isBlueprint = lastName(call.file.exprs, calleeOf(call).id)?.endsWith("Blueprint");
    return isBlueprint ? constants.texts(argumentAt(call, 0, "name"))[0] : undefined;
  },
  routeName,
  settingAt,
};

/** From `endpoint="about"`, or from `About.as_view("about")`, which a helper may be handed. */
function routeName(_constants: Constants, call: Spot): Spot | undefined {
  const isRule = callAt(call.file, call.id)?.name === "add_url_rule";
  const given = [call, call.bindings?.call ?? []].flat()
    .map((it, index) => argumentAt(it, isRule && index === 0 ? 1 : NONE, "endpoint")).find(Boolean);
  if (given && given.file.exprs[given.id].kind !== "constant") return given;
  const view = argumentAt(call, 2, "view_func");
  const handed = call.bindings?.call;
  const written = handed
    ? callAt(handed.file, handed.id)!.expr.arguments.map(({ value: id }) => ({ ...handed, id }))
    : [];
  return [...view ? [view] : [], ...written]
    .flatMap((it) => [it.id, ...it.file.assignmentsOf(it.id)].map((id) => ({ ...it, id })))
    .filter(({ file, id }) => callAt(file, id)?.name === "as_view")
    .map((it) => argumentAt(it, 0, "name"))[0];
}

/** The value of `app.config["PREFIX"]`, where all that assign this setting give the same text. */
function settingAt(constants: Constants, { file, id }: Spot): Spot | undefined {
  const { program } = constants;
  const expr = file.exprs[id];
  if (expr?.kind !== "index" || lastName(file.exprs, expr.object) !== "config") return undefined;
  const name = stringAt(file, expr.keys[0])?.word;
  const values = [...name ? program.pathsWith(Key.member(name)) : []]
    .flatMap((path) => program.file(path).membersNamed(name!))
    .flatMap(({ file, fact }) => fact.values.map((id) => ({ file, id })));
  return new Set(values.flatMap((it) => constants.texts(it))).size === 1 ? values[0] : undefined;
}
