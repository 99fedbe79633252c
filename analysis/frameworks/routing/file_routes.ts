/**
 * Reads the routes of frameworks that go by where a file stands and what it exports. A `FileRouter`
 * says what each file of a project is; the rest is the same for all.
 * @module
 */

import { memo, once } from "../../base/maps.ts";
import { below, folderOf, foldersAbove, inFolder } from "../../base/paths.ts";
import { asConfig, ConfigFiles } from "../../languages/typescript/modules/config_files.ts";
import { Constants } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { Fault, Framework } from "../framework.ts";
import { type DeclaredRoute, functionsIn, HTTP_METHODS } from "./declared.ts";
import { joinPatterns, patternOf } from "./paths.ts";

export interface FileRouter {
  /** A project is a folder whose `package.json` depends on one of these. */
  readonly dependencies: readonly string[];
  /** Matches a file of any project that has routes, so that most repositories read no manifest. */
  readonly sign: RegExp;
  /** What the framework makes of each file of one project, by its path within the project. */
  rolesIn(program: Program, root: string): (path: string) => FileRole | undefined;
}

export interface FileRole {
  /** The path that it serves. Without one, it runs for all routes whose file is in `scope`. */
  readonly pattern?: string;
  /** A folder of the project; by default the file's own. Null where it runs for no route. */
  readonly scope?: string | null;
  /** The exports that answer a request, each with its HTTP method. */
  readonly handlers?: Readonly<Record<string, string>>;
  /** The other exports that the framework takes. */
  readonly hooks?: RegExp;
  /** Whether those also run for the other files of its folder, as a page's `load` does. */
  readonly isShared?: boolean;
  /** Whether it only runs beside the file that serves the same path, where there is one. */
  readonly isPart?: boolean;
  /** The framework refuses the file unless it has one of these exports. */
  readonly needs?: readonly string[];
}

/** For a file whose exports are named for the methods that they answer. */
export const METHOD_EXPORTS: Readonly<Record<string, string>> = Object.fromEntries(
  HTTP_METHODS.map((method) => [method.toUpperCase(), method.toUpperCase()]),
);

/** The pattern of folders such as `(shop)/items/[id]/index`. Groups and slots add nothing. */
export function patternOfFolders(path: string): string {
  const steps = path.replace(/(?:^|\/)index$/, "").split("/")
    .filter((step) => !/^\(.*\)$|^@/.test(step));
  return joinPatterns(patternOf(steps.join("/"), "brackets"));
}

/** The fields of a framework's record that follow from its file router. */
export function fileRouting(
  router: FileRouter,
): Required<Pick<Framework, "isUsedBy" | "routes" | "entryPointOf" | "faults">> {
  const of = once((program: Program) => new FileRoutes(program, router));
  return {
    isUsedBy: (program) => of(program).files.length > 0,
    routes: (program) => of(program).routes(),
    entryPointOf: (program, definition) => of(program).entryPointOf(definition),
    faults: (program) => of(program).faults(),
  };
}

interface RoleFile {
  readonly path: string;
  readonly root: string;
  readonly role: FileRole;
}

class FileRoutes {
  readonly files: readonly RoleFile[];
  readonly #constants: Constants;
  readonly #hooks = new Map<RoleFile, readonly Definition[]>();

  constructor(private readonly program: Program, router: FileRouter) {
    const { index } = program;
    const configs = new ConfigFiles(index);
    const isProject = (folder: string) => {
      const manifest = inFolder(folder, "package.json");
      if (!index.has(manifest)) return false;
      const { dependencies, devDependencies } = configs.read(manifest);
      const listed = { ...asConfig(dependencies), ...asConfig(devDependencies) };
      return router.dependencies.some((name) => name in listed);
    };
    const folders = new Set(index.files.filter((it) => router.sign.test(it)).flatMap(foldersAbove));
    this.#constants = new Constants(program);
    this.files = [...folders].filter(isProject).flatMap((root) => {
      const roleOf = router.rolesIn(program, root);
      return index.files.flatMap((path) => {
        const inner = below(root, path);
        const role = inner && !/\.(?:test|spec|d)\.\w+$/.test(inner) && roleOf(inner);
        return role ? { path, root, role } : [];
      });
    });
  }

  routes(): DeclaredRoute[] {
    return this.files.flatMap((own) => {
      const { pattern, handlers = {} } = own.role;
      if (pattern === undefined) return [];
      const same = this.files.filter((it) => it.root === own.root && it.role.pattern === pattern);
      if (own.role.isPart && own !== (same.find(({ role }) => !role.isPart) ?? same[0])) return [];
      const file = this.program.file(own.path);
      const around = this.files.filter(({ path, root, role }) => {
        if (root !== own.root || role.scope === null) return false;
        if (role.isPart) return role.pattern === pattern && path !== own.path;
        if (role.isShared) return folderOf(path) === folderOf(own.path);
        if (role.pattern !== undefined) return path === own.path;
        const folder = role.scope === undefined ? folderOf(path) : inFolder(root, role.scope);
        return below(folder.replace(/\/$/, ""), own.path) !== undefined;
      }).flatMap((it) => this.#hooksOf(it));
      return Object.entries(handlers).filter(([name]) => this.#has(file, name))
        .map(([name, method]) => {
          const functions = this.#exported(file, name);
          const handler = functions.at(-1) ?? file.module;
          const { line, at } = (handler.file === file ? handler : file.module).fact;
          const middleware = [...around, ...functions.slice(0, -1)];
          return { method, pattern, file, line, at, handler, middleware };
        });
    });
  }

  entryPointOf(definition: Definition): { kind: string } | undefined {
    const own = this.files.find(({ path }) => path === definition.path);
    return own && this.#hooksOf(own).includes(definition) ? { kind: "hook" } : undefined;
  }

  faults(): Fault[] {
    return this.files.flatMap(({ path, role: { needs } }) => {
      const file = needs && this.program.file(path);
      if (!file || needs.some((name) => this.#has(file, name))) return [];
      const wanted = needs.map((name) =>
        name === "default" ? "a default export" : `an export ${name}`
      );
      const message = `the framework needs ${wanted.join(" or ")} from this file`;
      return { place: file.module, cause: file.module, message, isCertain: true };
    });
  }

  #hooksOf(own: RoleFile): readonly Definition[] {
    return memo(this.#hooks, own, () => {
      const file = this.program.file(own.path);
      return [...file.module.members.keys()].filter((name) => own.role.hooks?.test(name))
        .flatMap((name) => this.#exported(file, name));
    });
  }

  #has({ path }: SourceFile, name: string): boolean {
    const { exports } = this.program;
    const module = { kind: "file", path } as const;
    return exports.lookup(module, name) !== undefined || exports.whole(module) !== undefined;
  }

  /** The functions in an export, the innermost last. Without any, the variable that it is. */
  #exported({ path }: SourceFile, name: string): Definition[] {
    const found = this.program.declarations
      .memberNamedBy({ kind: "module", module: { kind: "file", path } }, name);
    return found.flatMap((it) => {
      if (it.kind !== "variable") return it.kind === "definition" ? it.definition : [];
      const { file, fact, definition } = it.variable;
      const functions = fact.values.flatMap((id) => {
        const expr = file.exprs[id];
        // SvelteKit's `actions` is an object of functions.
        const values = expr.kind === "container" ? expr.entries.map(({ value }) => value) : [id];
        return values.flatMap((id) => functionsIn(this.#constants, { file, id }));
      });
      const last = functions.at(-1);
      // `const GET = withAuth(async () => …)` is known by its variable.
      return definition && !last?.name ? [...functions, definition] : functions;
    });
  }
}
