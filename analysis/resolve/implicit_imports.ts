/**
 * What a name means where a build tool imports it unasked: Nuxt's and unplugin's auto-imports, Vue's
 * global components, and the tags, pipes and component of an Angular template. Like `exports.ts` it
 * follows no value.
 * @module
 */

import { append, memo } from "../base/maps.ts";
import { below, nameOf } from "../base/paths.ts";
import type { NameExpr } from "../collect/facts.ts";
import { stemOf, wordsOf } from "../languages/typescript/components/names.ts";
import { AngularNames, declaredName } from "../languages/typescript/modules/angular.ts";
import { type AutoImports, autoImportsOf } from "../languages/typescript/modules/auto_imports.ts";
import { Key } from "../store/keys.ts";
import type { Export } from "./exports.ts";
import type { Program } from "./program.ts";
import { registeredTags } from "./registered_tags.ts";
import { type Definition, definitionsOf, type SourceFile } from "./source_file.ts";

export class ImplicitImports {
  readonly #scopes: readonly AutoImports[];
  readonly #angular: AngularNames;
  readonly #suppliers = new Map<AutoImports, Map<string, Supplier[]>>();
  readonly #found = new Map<string, readonly Export[]>();
  #imports: Map<string, string[]> | undefined;

  constructor(private readonly program: Program) {
    this.#scopes = [...autoImportsOf(program.index), ...registeredTags(program)];
    this.#angular = new AngularNames(program.index);
  }

  /** What a name that no scope of `file` binds is imported as. A tag may share a function's name. */
  of(file: SourceFile, expr: NameExpr): readonly Export[] {
    if (this.#scopes.length === 0 && !this.#angular.isUsed) return [];
    const [name, isTag] = [expr.name, file.isTag(expr)];
    return memo(this.#found, `${isTag} ${name} ${file.path}`, () => {
      const classes = this.#angular.classesNamed(file.path, name).flatMap(({ path, definition }) =>
        variablesHolding(this.program.file(path).definitions[definition])
      );
      if (classes.length > 0) return classes;
      const scopes = this.#scopesOf(file.path);
      for (const scope of scopes) {
        const tags = (isTag && scope.tags.get(name) || []).map((path) => ({ path, as: "default" }));
        const suppliers = tags.length > 0 ? tags : this.#suppliersOf(scope).get(name) ?? [];
        const found = suppliers.flatMap(({ path, as }) =>
          this.program.exports.lookup({ kind: "file", path }, as) ?? []
        );
        if (found.length > 0) return found;
      }
      const library = scopes.some(({ hasVue }) => hasVue) &&
        LIBRARIES.find(([, names]) => names.test(name))?.[0];
      return library ? [{ kind: "external", name: `${library}.${name}` }] : [];
    });
  }

  /** The names under which a file's default export is in scope. */
  namesOfDefault({ path }: SourceFile): string[] {
    return this.#scopes.flatMap(({ tags, modules }) => [
      ...[...tags].flatMap(([name, paths]) => paths.includes(path) ? name : []),
      ...modules.includes(path) ? [defaultName(path)] : [],
    ]);
  }

  /** The tag or the pipe that a class declares. */
  namesOfClass({ file, id }: Definition): string[] {
    const declared = this.#angular.isUsed ? declaredName(file.facts, id) : undefined;
    return declared ? [declared] : [];
  }

  /** The files that are imported into this one. Loads only the facts of files that supply names. */
  importsOf(path: string): readonly string[] {
    if (!this.#imports) {
      const imports = this.#imports = new Map();
      const usersOf = (name: string) => this.program.index.filesWith(Key.free(name));
      for (const scope of this.#scopes) {
        const supplied = [...this.#suppliersOf(scope)]
          .map(([name, suppliers]) => [name, suppliers.map(({ path }) => path)] as const);
        for (const [name, paths] of [...scope.tags, ...supplied]) {
          for (const user of usersOf(name).filter((it) => below(scope.folder, it))) {
            for (const path of paths) append(imports, user, path);
          }
        }
      }
      for (const name of new Set(this.#angular.names())) {
        for (const user of usersOf(name)) {
          for (const { path } of this.#angular.classesNamed(user, name)) {
            append(imports, user, path);
          }
        }
      }
    }
    return this.#imports.get(path) ?? [];
  }

  #scopesOf(path: string): AutoImports[] {
    return this.#scopes.filter(({ folder }) => below(folder, path));
  }

  #suppliersOf(scope: AutoImports): ReadonlyMap<string, readonly Supplier[]> {
    return memo(this.#suppliers, scope, () => {
      const suppliers = new Map<string, Supplier[]>();
      for (const path of scope.modules) {
        for (const as of this.#exportsOf(path)) {
          append(suppliers, as === "default" ? defaultName(path) : as, { path, as });
        }
      }
      return suppliers;
    });
  }

  /** With those of the files that it passes on by `export *`. */
  #exportsOf(path: string): Set<string> {
    const names = new Set<string>();
    const files = new Set([this.program.file(path)]);
    // The set grows while it is walked.
    for (const file of files) {
      for (const name of file.module.members.keys()) {
        if (name !== "default" || file.path === path) names.add(name);
      }
      for (const star of file.facts.stars.map((id) => file.exprs[id])) {
        const target = star.kind === "import" && this.program.resolveModule(file, star.module);
        if (target && target.kind === "file") files.add(this.program.file(target.path));
      }
    }
    return names;
  }
}

interface Supplier {
  readonly path: string;
  /** The name of the export. */
  readonly as: string;
}

/** Those of their functions whose results ripple follows. */
const LIBRARIES = [
  [
    "vue",
    /^(ref|shallowRef|computed|reactive|shallowReactive|readonly|markRaw|unref|toValue|toRefs|defineAsyncComponent|Ref|ShallowRef|ComputedRef)$/,
  ],
  ["pinia", /^(defineStore|storeToRefs)$/],
] as const;

/** `useCart` for the default export of `use-cart.ts`. */
function defaultName(path: string): string {
  const stem = stemOf(nameOf(path.replace(/\/index\.\w+$/, ".ts")));
  return stem[0] + wordsOf(stem).join("").slice(1);
}

function variablesHolding(definition: Definition): Export[] {
  const { file, name } = definition;
  return file.facts.variables.flatMap((fact, id) => {
    const variable = fact.name === name && file.variable(id);
    const holds = variable && definitionsOf(variable).includes(definition);
    return holds ? { kind: "variable", variable } as const : [];
  });
}
