/**
 * FastAPI: routers with prefixes, and the dependencies that run for a route.
 * @module
 */

import { once } from "../base/maps.ts";
import { childrenOf } from "../collect/children.ts";
import { NONE } from "../collect/facts.ts";
import { argumentAt, type Constants, type Spot } from "../resolve/constants.ts";
import type { Program } from "../resolve/program.ts";
import { Definition } from "../resolve/source_file.ts";
import type { Framework } from "./framework.ts";
import { methodOf } from "./routing/declared.ts";
import { Endpoints } from "./routing/endpoints.ts";
import { type RouterStyle, routesOfStyle } from "./routing/router_objects.ts";

const STYLE: RouterStyle = {
  packages: ["fastapi"],
  notation: "braces",
  application: /^fastapi\.(?:applications\.)?FastAPI$/,
  router: /^fastapi\.(?:routing\.)?APIRouter$/,
  prefixOption: "prefix",
  adders: {
    api_route: "get",
    add_api_route: "get",
    add_route: "get",
    route: "get",
    websocket: "ws",
  },
  mounts: ["include_router", "mount"],
  hooks: ["middleware", "add_middleware"],
  routeName: (_, call) => argumentAt(call, NONE, "name"),
  dependenciesOf,
};

const routes = once((program: Program) => routesOfStyle(program, STYLE));

export const FASTAPI: Framework = {
  name: "FastAPI",
  packages: STYLE.packages,
  routes,
  linkers: [
    class extends Endpoints {
      protected routes = routes;
    },
  ],
};

const DEPENDS = /^fastapi\.(?:\w+\.)?(?:Depends|Security)$/;

/** Dependencies have dependencies of their own. A method also has those of its class's fields. */
function dependenciesOf(constants: Constants, subject: Definition | Spot): Definition[] {
  const found = new Set(
    subject instanceof Definition
      ? [subject, ...subject.parent?.isClassLike ? [subject.parent] : []]
      : constants.items(argumentAt(subject, NONE, "dependencies"))
        .flatMap((item) => dependedOn(constants, item, undefined)),
  );
  // The set grows while it is walked.
  for (const definition of found) {
    for (const next of directOf(constants, definition)) found.add(next);
  }
  return [...found].filter((it) => it !== subject);
}

function directOf(constants: Constants, definition: Definition): Definition[] {
  const slots = (file: Spot["file"], values: readonly number[], annotation: number) =>
    [...values, annotation].flatMap((id) =>
      dependedOn(constants, { file, id }, { file, id: annotation })
    );
  if (!definition.isClassLike) {
    return definition.fact.parameters.flatMap(({ initial, annotation }) =>
      slots(definition.file, [initial], annotation)
    );
  }
  return [
    ...methodOf(constants, definition, "__init__")
      ? [methodOf(constants, definition, "__init__")!]
      : [],
    ...constants.program.hierarchy.classesOf(definition).flatMap(({ members }) =>
      [...members.values()].flatMap(({ file, fact }) => slots(file, fact.values, fact.annotation))
    ),
  ];
}

/** An alias of an alias of `Annotated[…]` is as far as real code goes. */
const MAX_DEPTH = 6;

/** What the `Depends(…)` in a default or an annotation name. A bare `Depends()` means `type`. */
function dependedOn(
  constants: Constants,
  spot: Spot,
  type: Spot | undefined,
  depth = 0,
): Definition[] {
  const { file, id } = spot;
  const expr = file.exprs[id];
  if (!expr || depth > MAX_DEPTH) return [];
  if (expr.kind === "call") {
    if (!DEPENDS.test(constants.program.externalNameOf(file, expr.callee) ?? "")) return [];
    return constants.of(argumentAt(spot, 0, "dependency") ?? type).flatMap((value) => {
      if (value.kind === "instance") return methodOf(constants, value.cls, "__call__") ?? [];
      // `Depends(require("admin"))` runs what `require` gives.
      return value.kind === "definition" ? value.definition : [];
    });
  }
  const inner = expr.kind === "index" ? { file, id: expr.keys[0] } : type;
  const parts = expr.kind === "name" || expr.kind === "member"
    ? constants.program.declarationsOf(file, id).flatMap((found) => {
      if (found.kind === "definition" && found.definition.kind === "type") {
        return { file: found.definition.file, id: found.definition.fact.declared };
      }
      if (found.kind !== "variable") return [];
      return found.variable.fact.values.map((id) => ({ file: found.variable.file, id }));
    })
    : childrenOf(expr).map((id) => ({ ...spot, id }));
  return parts.flatMap((part) => dependedOn(constants, part, inner, depth + 1));
}
