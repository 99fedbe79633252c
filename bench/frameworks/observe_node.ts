/**
 * Asks the frameworks of a Node project for their routes. It loads the project's code, starts no
 * server, and knows nothing of ripple. Run it in the project's folder, with Node 24:
 *
 * `node observe_node.ts OUT.json [--nest MODULE_FILE] [--hono FILE] [--next FOLDER] [--sveltekit KIT_PACKAGE_FOLDER] [--requests FILE] [--written CLIENT_BASE]`
 * @module
 */

// The frameworks are loaded from the project, so their types are not in view.
// deno-lint-ignore-file no-explicit-any

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import type TypeScript from "typescript";
import type { Home, Place, SeenRequest, SeenRoute, SeenUse } from "./seen.ts";
import { writtenRequests } from "./written_requests.ts";

const routes: SeenRoute[] = [];
const requests: SeenRequest[] = [];
const uses: SeenUse[] = [];
/** For each framework that was read: the route that its own router finds for a request. */
const routers: ((method: string, path: string) => string | undefined)[] = [];
const own = (path: string) => relative(".", path);

/** Runs the project's TypeScript. A module that `isWanted` refuses is replaced by a stand-in. */
class Loader {
  /** The files that are running, the innermost last. */
  readonly running: string[] = [];
  readonly modules = new Map<string, { exports: any }>();
  /** Each `emit(…)` whose event can be read at the top of its module. */
  readonly emits: { path: string; line: number; event: () => unknown }[] = [];

  readonly isWanted: (specifier: string, ownFile?: string) => boolean;

  constructor(isWanted: Loader["isWanted"]) {
    this.isWanted = isWanted;
  }

  load(path: string): any {
    const known = this.modules.get(path);
    if (known) return known.exports;
    const module = { exports: {} };
    this.modules.set(path, module);
    const ts: typeof TypeScript = createRequire(path)("typescript");
    const configFile = ts.findConfigFile(dirname(path), ts.sys.fileExists)!;
    const { options } = ts.parseJsonConfigFileContent(
      ts.readConfigFile(configFile, ts.sys.readFile).config,
      { ...ts.sys, readDirectory: () => [] },
      dirname(configFile),
    );
    const require = (specifier: string) => {
      const found = ts.resolveModuleName(specifier, path, options, ts.sys).resolvedModule
        ?.resolvedFileName;
      const ownFile = found && !/node_modules|\.d\.[cm]?ts$|\.json$/.test(found)
        ? found
        : undefined;
      if (!this.isWanted(specifier, ownFile)) return STAND_IN;
      return ownFile ? this.load(ownFile) : createRequire(path)(specifier);
    };
    const text = readFileSync(path, "utf8");
    const probes = [...text.matchAll(/\.emit(?:Async)?\(\s*([A-Z][\w.]*|'[^']*'|"[^"]*")/g)]
      .map(({ 1: event, index }) =>
        `\n;__emit(${text.slice(0, index).split("\n").length}, () => ${event})`
      );
    const { outputText } = ts.transpileModule(text + probes.join(""), {
      fileName: path,
      compilerOptions: { ...options, module: ts.ModuleKind.CommonJS, esModuleInterop: true },
    });
    this.running.push(path);
    new Function("module", "exports", "require", "__dirname", "__emit", outputText)(
      module,
      module.exports,
      require,
      dirname(path),
      (line: number, event: () => unknown) => this.emits.push({ path, line, event }),
    );
    this.running.pop();
    return module.exports;
  }

  homeOf(cls: any, member: string): Home {
    const [path] = [...this.modules].find(([, { exports }]) => exports[cls.name] === cls) ?? [];
    return [path ? own(path) : "", `${cls.name}.${member}`];
  }
}

const STAND_IN: any = new Proxy(function () {}, {
  get: (_, key) => key === Symbol.toPrimitive ? () => "" : STAND_IN,
  apply: () => STAND_IN,
  construct: () => STAND_IN,
});

const plain = (path: string) => path.replace(/:\w+\??|\[+[^\]]*\]+|\*/g, "{}");

/** A preview builds the graph of modules, and makes no provider. */
async function nest(entry: string): Promise<void> {
  const require = createRequire(entry);
  const loader = new Loader(() => true);
  const { NestFactory, RouterModule, MetadataScanner, ModulesContainer } = require("@nestjs/core");
  const { PathsExplorer } = require("@nestjs/core/router/paths-explorer");
  const { RoutePathFactory } = require("@nestjs/core/router/route-path-factory");
  const { ROUTES } = require("@nestjs/core/router/router-module");
  const { RequestMethod } = require("@nestjs/common");
  const { getMetadata } = Reflect as any;
  const options = { preview: true, logger: false, abortOnError: false };
  const { container } = await NestFactory.createApplicationContext(
    loader.load(entry).AppModule,
    options,
  );
  const all: InstanceType<typeof ModulesContainer> = container.getModules();
  for (const { metatype, providers } of all.values()) {
    if (metatype === RouterModule) new RouterModule(all, providers.get(ROUTES).instance);
  }
  const scanner = new MetadataScanner();
  const factory = new RoutePathFactory(container.applicationConfig);
  for (const { metatype: module, controllers, providers } of all.values()) {
    const modulePath = getMetadata(`__module_path__${all.applicationId}`, module);
    for (const { metatype: cls } of controllers.values()) {
      for (const found of new PathsExplorer(scanner).scanForPaths(cls.prototype, cls.prototype)) {
        const guards = [cls, found.targetCallback].flatMap((it) =>
          getMetadata("__guards__", it) ?? []
        )
          .filter(({ prototype }) => Object.hasOwn(prototype ?? {}, "canActivate"))
          .map((guard) => loader.homeOf(guard, "canActivate")).filter(([path]) => path);
        const parts = { modulePath, ctrlPath: getMetadata("path", cls) };
        const method = RequestMethod[found.requestMethod].replace("ALL", "");
        for (
          const path of found.path.flatMap((methodPath: string) =>
            factory.create({ ...parts, methodPath })
          )
        ) {
          routes.push([method, plain(path), loader.homeOf(cls, found.methodName), guards]);
        }
      }
    }
    for (const { metatype: cls } of providers.values()) {
      for (const name of cls?.prototype ? scanner.getAllMethodNames(cls.prototype) : []) {
        const heard = getMetadata("EVENT_LISTENER_METADATA", cls.prototype[name]) ?? [];
        for (const { path, line, event } of loader.emits) {
          if (!heard.some((it: any) => it.event === event())) continue;
          uses.push(["event", own(path), line, line, "emit", ...loader.homeOf(cls, name)]);
        }
      }
    }
  }
}

/** Only the files that speak of Hono are run. An application that none mounts is served. */
function hono(entry: string): void {
  const loader = new Loader((specifier, file) =>
    file ? /["']hono\b/.test(readFileSync(file, "utf8")) : /^hono(?:\/|$)/.test(specifier)
  );
  const library = createRequire(entry)("hono");
  const homes = new Map<unknown, string>();
  const [tables, mounted] = [new Set<any[]>(), new Set<any[]>()];
  const base = Object.getPrototypeOf(library.Hono.prototype);
  const { route } = base;
  base.route = function (path: string, app: any) {
    mounted.add(app.routes);
    tables.add(this.routes);
    for (const { handler } of app.routes) {
      if (handler !== STAND_IN && !homes.has(handler)) {
        homes.set(handler, exporterOf(app) ?? loader.running.at(-1)!);
      }
    }
    return route.call(this, path, app);
  };
  const exporterOf = (app: unknown) =>
    [...loader.modules].find(([, { exports }]) => Object.values(exports).includes(app))?.[0];
  loader.load(entry);
  // Middleware takes any method, and a route's validators come before its handler.
  const served = [...tables.difference(mounted)].flat().filter(({ method }) => method !== "ALL");
  const router = new library.Hono().router;
  for (const { method, path } of served) router.add(method, path, path);
  routers.push((method, path) => router.match(method, path)[0][0]?.[0]);
  for (
    const { method, path, handler } of new Map(served.map((it) => [it.method + it.path, it]))
      .values()
  ) {
    routes.push([
      method,
      plain(path),
      [homes.has(handler) ? own(homes.get(handler)!) : "", ""],
      [],
    ]);
  }
}

async function next(folder: string): Promise<void> {
  const { discoverRoutes } = createRequire(join(folder, "package.json"))(
    "next/dist/build/route-discovery",
  );
  const [appDir, pagesDir] = ["app", "pages"]
    .map((name) => [join(folder, name), join(folder, "src", name)].find(existsSync));
  const found = await discoverRoutes({
    appDir,
    pagesDir,
    pageExtensions: ["tsx", "ts", "jsx", "js"],
    isDev: false,
    baseDir: folder,
    isSrcDir: dirname(appDir ?? pagesDir!) !== folder,
  });
  const all = [found.appRoutes, found.appRouteHandlers, found.pageRoutes, found.pageApiRoutes]
    .flat();
  const [{ getSortedRoutes }, { getRouteRegex }] = ["sorted-routes", "route-regex"].map((name) =>
    createRequire(join(folder, "package.json"))(`next/dist/shared/lib/router/utils/${name}`)
  );
  const sorted: string[] = getSortedRoutes([...new Set(all.map(({ route }) => route))]);
  routers.push((_, path) => sorted.find((route) => getRouteRegex(route).re.test(path)));
  for (
    const { route, filePath } of all.filter(({ filePath }) =>
      /\.[jt]sx?$/.test(filePath) && existsSync(filePath)
    )
  ) {
    routes.push(["", plain(route), [own(filePath), ""], []]);
  }
}

async function svelteKit(kit: string): Promise<void> {
  const load = (path: string) => import(pathToFileURL(join(kit, "src/core", path)).href);
  const config = (await load("config/index.js")).validate_config({});
  for (const [name, path] of Object.entries<any>(config.kit.files)) {
    if (typeof path === "string") config.kit.files[name] = resolve(path);
  }
  const manifest = (await load("sync/create_manifest_data/index.js")).default({ config });
  for (const { id, leaf, endpoint } of manifest.routes) {
    const path = plain(id.replace(/\/\([^)]*\)/g, "")) || "/";
    if (leaf?.server && /^export const actions\b/m.test(readFileSync(leaf.server, "utf8"))) {
      routes.push(["POST", path, [leaf.server, ""], []]);
    }
    if (endpoint) routes.push(["", path, [endpoint.file, ""], []]);
    if (leaf) routes.push(["GET", path, [leaf.component ?? leaf.server ?? leaf.universal, ""], []]);
  }
}

/** What `observe_supertest.cjs` wrote. The list of routes already says whose handler each is. */
function answered(log: string): void {
  for (const line of new Set(readFileSync(log, "utf8").trim().split("\n"))) {
    const [calls, method, path]: SeenRequest = JSON.parse(line);
    const places = calls.map(([file, first, last]): Place => [own(file), first, last]);
    requests.push([places, method, plain(path), ["", ""]]);
  }
}

function written(base: string): void {
  const ts = createRequire(resolve("package.json"))("typescript");
  for (const { place, method, path } of writtenRequests(ts, base.replace(/\/$/, ""))) {
    const route = routers.map((find) => find(method, path)).find(Boolean);
    if (route) requests.push([[place], method, plain(route), ["", ""]]);
  }
}

const READERS = { nest, hono, next, sveltekit: svelteKit, requests: answered, written };

if (import.meta.main) {
  const { values, positionals: [out] } = parseArgs({
    allowPositionals: true,
    options: Object.fromEntries(
      Object.keys(READERS).map((name) => [name, { type: "string" as const }]),
    ),
  });
  for (const [name, read] of Object.entries(READERS)) {
    if (values[name]) await read(resolve(values[name]));
  }
  writeFileSync(out, JSON.stringify({ uses, routes, requests }));
  process.exit();
}
