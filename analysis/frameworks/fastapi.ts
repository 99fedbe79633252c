/**
 * FastAPI: routers with prefixes, and the dependencies that run for a route.
 * @module
 */

import { once } from "../base/maps.ts";
import { childrenOf } from "../collect/children.ts";
import { NONE, type Parameter } from "../collect/facts.ts";
import type { Constants } from "../resolve/constants.ts";
import type { Program } from "../resolve/program.ts";
import { Definition } from "../resolve/source_file.ts";
import { argumentAt, type Spot } from "../resolve/spots.ts";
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
  supplies,
  linkers: [
    class extends Endpoints {
      protected routes = routes;
    },
  ],
};

const DEPENDS = /^fastapi\.(?:\w+\.)?(?:Depends|Security)$/;

const OF_THE_REQUEST = /^(?:fastapi|starlette)\..*(?:Request|Response|BackgroundTasks|WebSocket)$/;

function supplies(program: Program, { file }: Definition, parameter: Parameter): boolean {
  const { initial, annotation } = parameter;
  return [initial, annotation].some((id) => dependsIn(program, { file, id }).length > 0) ||
    (annotation !== NONE && OF_THE_REQUEST.test(program.externalNameOf(file, annotation) ?? ""));
}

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

/** What the `Depends(…)` in a default or an annotation name. */
function dependedOn(constants: Constants, spot: Spot, type: Spot | undefined): Definition[] {
  return dependsIn(constants.program, spot, type).flatMap((it) => constants.of(it))
    .flatMap((value) => {
      if (value.kind === "instance") return methodOf(constants, value.cls, "__call__") ?? [];
      // `Depends(require("admin"))` runs what `require` gives.
      return value.kind === "definition" ? value.definition : [];
    });
}

/** The argument of each `Depends(…)`. A bare `Depends()` means `type`. */
function dependsIn(program: Program, spot: Spot, type?: Spot, depth = 0): (Spot | undefined)[] {
  const { file, id } = spot;
  const expr = file.exprs[id];
  if (!expr || depth > MAX_DEPTH) return [];
  if (expr.kind === "call") {
    const isDepends = DEPENDS.test(program.externalNameOf(file, expr.callee) ?? "");
    return isDepends ? [argumentAt(spot, 0, "dependency") ?? type] : [];
  }
  const inner = expr.kind === "index" ? { file, id: expr.keys[0] } : type;
  const parts = expr.kind === "name" || expr.kind === "member"
    ? program.declarationsOf(file, id).flatMap((found) => {
      if (found.kind === "definition" && found.definition.kind === "type") {
        return { file: found.definition.file, id: found.definition.fact.declared };
      }
      if (found.kind !== "variable") return [];
      return found.variable.fact.values.map((id) => ({ file: found.variable.file, id }));
    })
    : childrenOf(expr).map((id) => ({ ...spot, id }));
  return parts.flatMap((part) => dependsIn(program, part, inner, depth + 1));
}
