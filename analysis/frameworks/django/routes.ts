/**
 * Reads Django's URL tables, with `include`, namespaces and the routers of Django REST framework.
 * @module
 */

import { once } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { type CallExpr, type Expr, NONE } from "../../collect/facts.ts";
import { type Constant, Constants, HOLE } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentAt, argumentsOf, calleeOf, receiverOf, type Spot } from "../../resolve/spots.ts";
import { callsNamed, isKeyword } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import {
  type DeclaredRoute,
  decoratorCallsOf,
  functionsIn,
  HTTP_METHODS,
  methodOf,
  pathsAt,
  placeOf,
} from "../routing/declared.ts";
import { decoratorsOf, stringAt } from "../syntax.ts";
import { patternOf } from "../routing/paths.ts";

export interface DjangoRoute extends DeclaredRoute {
  /** Its name under the `app_name` of each table, where `include` gives another namespace. */
  readonly appName?: string | undefined;
}

export const djangoRoutes = once((program: Program): readonly DjangoRoute[] =>
  new UrlReader(program).routes()
);

/** Where a table is included. */
interface Base {
  readonly prefix: string;
  /** Each with its colon. */
  readonly namespaces: string;
  readonly applications: string;
  readonly depth: number;
}

/** It also ends a table that includes itself. */
const MAX_INCLUDES = 12;

class UrlReader {
  readonly #constants: Constants;
  readonly #included = new Set<SourceFile>();
  /** The `path(…)` calls that a table has led to. */
  readonly #read = new Set<Expr>();

  constructor(private readonly program: Program) {
    this.#constants = new Constants(program);
  }

  /** A table that is neither `ROOT_URLCONF` nor included may stand under any prefix. */
  routes(): DjangoRoute[] {
    const having = (name: string) =>
      [...this.program.pathsWith(Key.member(name))].map((path) => this.program.file(path));
    const roots = having("ROOT_URLCONF").flatMap((file) =>
      this.#setting(file, "ROOT_URLCONF").flatMap((name) => this.#moduleNamed(file, name))
    );
    const tables = having("urlpatterns").map((file) => {
      const prefix = roots.length === 0 || roots.includes(file) ? "/" : `${HOLE}/`;
      const [application] = roots.includes(file) ? [] : this.#setting(file, "app_name");
      const namespaces = application ? `${application}:` : "";
      const base = { prefix, namespaces, applications: namespaces, depth: 0 };
      return { file, routes: this.#module(file, base) };
    });
    const all = tables.filter(({ file }) => roots.includes(file) || !this.#included.has(file))
      .flatMap(({ routes }) => routes).concat(this.#unreached());
    // A setting or a test may serve the same table again, under a prefix that is not known.
    return [...Map.groupBy(all, ({ file, at }) => `${at} ${file.path}`).values()].flatMap(
      (same) => {
        const whole = same.filter(({ pattern }) => !pattern.includes(HOLE));
        return whole.length > 0 ? whole : same;
      },
    );
  }

  /** What a function or a class lists, where the way from a table to it could not be followed. */
  #unreached(): DjangoRoute[] {
    const { program } = this;
    const base = { prefix: `${HOLE}/`, namespaces: "", applications: "", depth: 0 };
    return ["path", "re_path"].flatMap((name) =>
      [...program.pathsWith(name)]
        .filter((path) => program.index.importsOf(path).includes("django.urls"))
        .flatMap((path) => callsNamed(program.file(path), name))
    )
      // One that includes another comes first, and reads it.
      .sort((a, b) => a.expr.at - b.expr.at)
      .flatMap((call) =>
        call.expr.owner === call.file.module.id || this.#read.has(call.expr)
          ? []
          : this.#at(call, base)
      );
  }

  #module(file: SourceFile, base: Base): DjangoRoute[] {
    const values = file.module.members.get("urlpatterns")?.fact.values ?? [];
    const added = ["append", "extend", "insert"].flatMap((name) => callsNamed(file, name))
      .filter((call) => lastName(file.exprs, receiverOf(call)?.id ?? NONE) === "urlpatterns")
      .flatMap((call) => argumentsOf(call).slice(-1));
    return [...values.map((id) => ({ file, id })), ...added].flatMap((it) => this.#at(it, base));
  }

  #at(spot: Spot | undefined, base: Base): DjangoRoute[] {
    if (base.depth > MAX_INCLUDES) return [];
    // `urlpatterns += […]` under an `if` gives the first list twice.
    const values = new Map(this.#constants.of(spot).map((value) => [keyOf(value), value]));
    return [...values.values()].flatMap((it) =>
      this.#entries(it, { ...base, depth: base.depth + 1 })
    );
  }

  #entries(value: Constant, base: Base): DjangoRoute[] {
    if (value.kind === "container") {
      return this.#constants.items(value.spot).flatMap((item) => this.#at(item, base));
    }
    const outside = this.#constants.asOutside(value);
    if (!outside || outside.calls.length === 0) return [];
    const [{ spot }] = outside.calls;
    if (outside.member === "urls") return this.#registered(spot, base);
    switch (outside.origin.split(".").at(-1)) {
      case "path":
        return this.#path(spot, "angles", base);
      case "re_path":
      case "url":
        return this.#path(spot, "regex", base);
      case "include":
        return this.#include(spot, base);
      case "format_suffix_patterns":
        return this.#at(argumentsOf(spot)[0], base);
      case "i18n_patterns":
        return (spot.file.exprs[spot.id] as CallExpr).arguments.flatMap(({ value: id }) =>
          this.#at({ ...spot, id }, { ...base, prefix: `${base.prefix}{language:maybe}/` })
        );
      default:
        return [];
    }
  }

  #path(call: Spot, notation: "angles" | "regex", base: Base): DjangoRoute[] {
    const constants = this.#constants;
    this.#read.add(call.file.exprs[call.id]);
    const view = argumentAt(call, 1, "view");
    const written = argumentAt(call, 3, "name");
    const names = namesOf(base, written && constants.texts(written)[0], written);
    const isTable = constants.of(view).some((it) =>
      it.kind === "container" ||
      (it.kind === "outside" &&
        /\.(?:include|urls)$/.test(`${it.origin}${it.member ? `.${it.member}` : ""}`))
    );
    return pathsAt(constants, argumentAt(call, 0, "route")).flatMap((path) => {
      const pattern = base.prefix + patternOf(path, notation);
      if (isTable) return this.#at(view, { ...base, prefix: pattern });
      const functions = functionsIn(constants, view);
      const handler = functions.at(-1);
      const common = { pattern, ...names, ...placeOf(call) };
      const methods = handler?.isClassLike ? this.#methodsOf(handler, view!) : [];
      return [
        ...methods.map(([method, handler]) => ({
          ...common,
          method,
          handler,
          middleware: functions,
        })),
        { ...common, method: "", handler, middleware: functions.slice(0, -1) },
      ];
    });
  }

  /** A view class's methods, by their own names or by the table that `as_view` is given. */
  #methodsOf(cls: Definition, view: Spot): [string, Definition][] {
    const table = view.file.exprs[view.id].kind === "call" ? argumentsOf(view)[0] : undefined;
    return HTTP_METHODS.flatMap((verb) => {
      const mapped = this.#constants.entry(table, verb);
      const found = methodOf(
        this.#constants,
        cls,
        mapped ? this.#constants.texts(mapped)[0] : verb,
      );
      return found ? [[verb.toUpperCase(), found]] : [];
    });
  }

  #include(call: Spot, base: Base): DjangoRoute[] {
    const constants = this.#constants;
    const given = argumentAt(call, 0, "arg");
    const expr = given?.file.exprs[given.id];
    const isPair = expr?.kind === "container" && expr.type === "tuple" && expr.entries.length === 2;
    const [table, application] = isPair ? constants.items(given) : [given];
    const written = argumentAt(call, 1, "namespace") ?? application;
    const below = (own: string | undefined) => {
      const namespace = written ? constants.texts(written)[0] : own;
      return !namespace ? base : {
        ...base,
        namespaces: `${base.namespaces}${namespace}:`,
        applications: `${base.applications}${own ?? namespace}:`,
      };
    };
    const modules = constants.of(table).flatMap((value) => {
      if (value.kind === "text") return this.#moduleNamed(call.file, value.text);
      const isFile = value.kind === "module" && value.module.kind === "file";
      return isFile ? this.program.file(value.module.path) : [];
    });
    if (modules.length === 0) {
      return this.#at(table, below(application && constants.texts(application)[0]));
    }
    return modules.flatMap((file) => {
      this.#included.add(file);
      return this.#module(
        file,
        below(
          this.#setting(file, "app_name")[0] ?? (application && constants.texts(application)[0]),
        ),
      );
    });
  }

  /** The routes of the view sets that are registered with the router that `made` makes. */
  #registered(made: Spot, base: Base): DjangoRoute[] {
    const constants = this.#constants;
    const isRouter = (value: Constant) => {
      const spot = constants.asOutside(value)?.calls[0]?.spot;
      return spot?.file === made.file && spot.id === made.id;
    };
    const slash = isKeyword(this.program, made, "trailing_slash", false) ? "" : "/";
    const inner = { ...base, prefix: base.prefix + this.#nestingOf(made, 0) };
    return [made.file.path, ...this.program.importersOf(made.file.path)]
      .flatMap((path) => callsNamed(this.program.file(path), "register"))
      .filter((call) => constants.of(receiverOf(call)).some(isRouter))
      .flatMap((call) =>
        constants.definitions(argumentAt(call, 1, "viewset")).flatMap((cls) =>
          this.#viewSet(call, cls, inner, slash)
        )
      );
  }

  /** What drf-nested-routers puts before a router's routes: `shelves/{shelf_pk}/`. */
  #nestingOf(made: Spot, depth: number): string {
    const constants = this.#constants;
    const isNested = lastName(made.file.exprs, calleeOf(made).id)?.startsWith("Nested");
    if (!isNested || depth > MAX_INCLUDES) return "";
    const [parent] = constants.of(argumentAt(made, 0, "parent_router"))
      .flatMap((it) => constants.asOutside(it)?.calls[0]?.spot ?? []);
    const prefix = patternOf(constants.texts(argumentAt(made, 1, "parent_prefix"))[0], "regex");
    const lookup = constants.texts(argumentAt(made, NONE, "lookup"))[0].replace(HOLE, "parent");
    return `${parent ? this.#nestingOf(parent, depth + 1) : ""}${prefix}/{${lookup}_pk}/`;
  }

  #viewSet(call: Spot, cls: Definition, base: Base, slash: string): DjangoRoute[] {
    const constants = this.#constants;
    const { hierarchy } = this.program;
    const field = (name: string) =>
      constants.member({ kind: "instance", cls }, name).find((it) => it.kind === "text")?.text;
    const prefix = patternOf(constants.texts(argumentAt(call, 0, "prefix"))[0], "regex");
    const lookup = `{${field("lookup_url_kwarg") ?? field("lookup_field") ?? "pk"}}`;
    const written = argumentAt(call, 2, "basename");
    const basename = written ? constants.texts(written)[0] : this.#modelOf(cls)?.toLowerCase();
    const route = (method: string, steps: string[], name: string, own: Definition | undefined) => {
      const path = [prefix, ...steps].filter(Boolean).join("/");
      return {
        method: method.toUpperCase(),
        pattern: base.prefix + path + (path && slash),
        ...namesOf(base, basename && `${basename}-${name}`, written),
        handler: own ?? cls,
        middleware: own ? [cls] : [],
        ...placeOf(call),
      };
    };
    const standard = ACTIONS.flatMap(([action, method, kind, bases]) => {
      const own = methodOf(constants, cls, action);
      if (!own && !hierarchy.extendsExternal(cls, bases)) return [];
      return route(method, kind === "detail" ? [lookup] : [], kind, own);
    });
    const extra = hierarchy.classesOf(cls).flatMap((owner) =>
      owner.file.definitions.filter((it) => it.parent === owner && it.isFunction)
    ).flatMap((own) =>
      decoratorCallsOf(own).filter((it) => lastName(own.file.exprs, calleeOf(it).id) === "action")
        .flatMap((action) => {
          const texts = (name: string, otherwise: string) => {
            const spot = argumentAt(action, name === "methods" ? 0 : NONE, name);
            return spot ? constants.items(spot).flatMap((it) => constants.texts(it)) : [otherwise];
          };
          const steps = [
            isKeyword(this.program, action, "detail", false) ? "" : lookup,
            patternOf(texts("url_path", own.name)[0], "regex"),
          ];
          const [name] = texts("url_name", own.name.replaceAll("_", "-"));
          return [
            ...texts("methods", "get").map((it) => route(it.replace(HOLE, ""), steps, name, own)),
            ...mappedTo(own).map(([method, other]) => route(method, steps, name, other)),
          ];
        })
    );
    return [...standard, ...extra];
  }

  /** `Order`, where the class has `queryset = Order.objects.all()`. */
  #modelOf(cls: Definition): string | undefined {
    const [variable] = this.program.hierarchy.classesOf(cls)
      .flatMap(({ members }) => members.get("queryset") ?? []);
    let expr = variable?.file.exprs[variable.fact.values[0]];
    while (expr?.kind === "call" || expr?.kind === "member") {
      if (expr.kind === "member" && expr.name === "objects") {
        return lastName(variable.file.exprs, expr.object);
      }
      expr = variable.file.exprs[expr.kind === "call" ? expr.callee : expr.object];
    }
    return undefined;
  }

  #setting(file: SourceFile, name: string): string[] {
    return (file.module.members.get(name)?.fact.values ?? [])
      .flatMap((id) => this.#constants.texts({ file, id }));
  }

  #moduleNamed(from: SourceFile, name: string): SourceFile[] {
    const target = name.includes(HOLE) ? undefined : this.program.resolveModule(from, name);
    return target?.kind === "file" ? [this.program.file(target.path)] : [];
  }
}

/** Each standard action: its method, its kind of URL, and the outside bases that supply it. */
const ACTIONS: readonly [string, string, "list" | "detail", RegExp][] = [
  ["list", "get", "list", /ModelViewSet$|ListModelMixin$/],
  ["create", "post", "list", /\.ModelViewSet$|CreateModelMixin$/],
  ["retrieve", "get", "detail", /ModelViewSet$|RetrieveModelMixin$/],
  ["update", "put", "detail", /\.ModelViewSet$|UpdateModelMixin$/],
  ["partial_update", "patch", "detail", /\.ModelViewSet$|UpdateModelMixin$/],
  ["destroy", "delete", "detail", /\.ModelViewSet$|DestroyModelMixin$/],
];

/** The methods that share an action's path by `@action.mapping.patch`. */
function mappedTo(action: Definition): [string, Definition][] {
  const { file, parent } = action;
  return file.definitions.filter((it) => it.parent === parent).flatMap((method) =>
    decoratorsOf(method).flatMap(({ name, receiver }): [string, Definition][] => {
      const mapping = file.exprs[receiver];
      const isIt = mapping?.kind === "member" && mapping.name === "mapping" &&
        lastName(file.exprs, mapping.object) === action.name;
      return isIt ? [[name, method]] : [];
    })
  );
}

function namesOf(
  { namespaces, applications }: Base,
  name: string | undefined,
  written: Spot | undefined,
): Pick<DjangoRoute, "name" | "appName" | "named"> {
  const named = written && stringAt(written.file, written.id);
  return name ? { name: namespaces + name, appName: applications + name, named } : {};
}

function keyOf(value: Constant): unknown {
  return value.kind === "container" ? `${value.spot.id} ${value.spot.file.path}` : value;
}
