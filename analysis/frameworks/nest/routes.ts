/**
 * Reads the routes of NestJS's controllers, under the global prefix and those of `RouterModule`.
 * @module
 */

import { append } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { Constants, HOLE } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition } from "../../resolve/source_file.ts";
import { argumentsOf, calleeOf, type Spot } from "../../resolve/spots.ts";
import {
  type DeclaredRoute,
  functionsIn,
  HTTP_METHODS,
  methodOf,
  pathsAt,
  placeOf,
} from "../routing/declared.ts";
import { joinPatterns, patternOf } from "../routing/paths.ts";
import { allCallsNamed } from "../../resolve/written_calls.ts";
import { decoratedWith, nestDecoratorsOf } from "./decorators.ts";
import { NestModules } from "./modules.ts";

export function nestRoutes(program: Program): DeclaredRoute[] {
  const constants = new Constants(program);
  const modules = new NestModules(program);
  const prefixes = modulePrefixes(constants);
  const [global] = allCallsNamed(program, "setGlobalPrefix");
  const excluded = constants.items(global && constants.option(global, "exclude"))
    .map((it) => patternOf(constants.texts(constants.entry(it, "path") ?? it)[0], "colons"))
    .map((it) => joinPatterns(it));
  const [start] = pathsAt(constants, global && argumentsOf(global)[0]);
  const [versioning] = allCallsNamed(program, "enableVersioning");
  return decoratedWith(program, "Controller").flatMap(([cls, call]) => {
    const mounts = [...modules.all].filter(([, { controllers }]) => controllers.has(cls))
      .flatMap(([module]) => prefixes.get(module) ?? [""]);
    const [given] = argumentsOf(call);
    const isOptions = given && given.file.exprs[given.id].kind === "container" &&
      constants.items(given)[0]?.id === given.id;
    const own = pathsAt(constants, isOptions ? constants.entry(given, "path") : given);
    const bases = (mounts.length > 0 ? mounts : [""])
      .flatMap((mount) => own.map((path) => joinPatterns(mount, path)));
    const methods = program.hierarchy.classesOf(cls).flatMap((owner) =>
      owner.file.definitions.filter((it) => it.parent === owner && it.kind === "method")
    );
    return methods.flatMap((handler) =>
      nestDecoratorsOf(program, handler).flatMap(([name, decorator]) => {
        const method = HTTP_METHODS.includes(name.toLowerCase())
          ? name.toUpperCase()
          : OTHERS[name];
        if (method === undefined) return [];
        const middleware = [cls, handler].flatMap((it) => enhancersOf(constants, it));
        const marked = nestDecoratorsOf(program, handler).find(([name]) => name === "Version");
        const written = marked ? argumentsOf(marked[1])[0] : constants.entry(given, "version");
        const versions = versioning ? versionsOf(constants, versioning, written) : [""];
        return bases.flatMap((base) =>
          pathsAt(constants, argumentsOf(decorator)[0]).flatMap((path) => {
            const inner = joinPatterns(patternOf(joinPatterns(base, path), "colons"));
            return versions.map((version) => {
              const pattern = joinPatterns(excluded.includes(inner) ? "" : start, version, inner)
                .replace(/(?<=.)\/$/, "");
              return { method, pattern, handler, middleware, ...placeOf(decorator) };
            });
          })
        );
      })
    );
  });
}

/** The segments for a route's versions. One that is not written out may be any, or none. */
function versionsOf(constants: Constants, enabling: Spot, own: Spot | undefined): string[] {
  const [options] = argumentsOf(enabling);
  const type = constants.entry(options, "type");
  const kind = type ? lastName(type.file.exprs, type.id) : options ? undefined : "URI";
  if (/^(?:HEADER|MEDIA_TYPE|CUSTOM)$/.test(kind ?? "")) return [""];
  if (kind !== "URI" || constants.entry(options, "prefix")) return [ANY_VERSION];
  const written = own ?? constants.entry(options, "defaultVersion");
  return !written
    ? [""]
    : constants.items(written).flatMap((item) =>
      lastName(item.file.exprs, item.id) === "VERSION_NEUTRAL"
        ? ""
        : constants.texts(item).map((text) => text.includes(HOLE) ? ANY_VERSION : `v${text}`)
    );
}

const ANY_VERSION = "{version:maybe}";

const OTHERS: Readonly<Record<string, string>> = { All: "", Sse: "GET" };

/** The methods by which guards, interceptors, pipes, filters and middleware are run. */
export const ENHANCER_METHODS = ["canActivate", "intercept", "transform", "catch", "use"];

function enhancersOf(constants: Constants, definition: Definition): Definition[] {
  return nestDecoratorsOf(constants.program, definition).filter(([name]) => name.startsWith("Use"))
    .flatMap(([, call]) => argumentsOf(call)).flatMap((it) => functionsIn(constants, it))
    .flatMap((
      cls,
    ) => [cls, ...ENHANCER_METHODS.flatMap((it) => methodOf(constants, cls, it) ?? [])]);
}

/** It also ends a tree that holds itself. */
const MAX_NESTING = 16;

function modulePrefixes(constants: Constants): Map<Definition, string[]> {
  const { program } = constants;
  const prefixes = new Map<Definition, string[]>();
  const visit = (list: Spot | undefined, prefix: string, depth: number) => {
    for (const item of depth > MAX_NESTING ? [] : constants.items(list)) {
      const path = joinPatterns(prefix, pathsAt(constants, constants.entry(item, "path"))[0]);
      for (const module of constants.definitions(constants.entry(item, "module") ?? item)) {
        append(prefixes, module, path);
      }
      visit(constants.entry(item, "children"), path, depth + 1);
    }
  };
  const calls = program.pathsWith("RouterModule").size > 0
    ? allCallsNamed(program, "register")
    : [];
  for (const call of calls) {
    const name = program.externalNameOf(call.file, calleeOf(call).id);
    if (name === "@nestjs/core.RouterModule.register") visit(argumentsOf(call)[0], "", 0);
  }
  return prefixes;
}
