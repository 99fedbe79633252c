/**
 * What a module offers under a name: its own variable, one that a star brings in, or a submodule.
 * It takes one step, and leaves following the variable to its caller.
 * @module
 */

import { type ImportExpr, WHOLE_EXPORT } from "../collect/facts.ts";
import { Key } from "../store/keys.ts";
import { mapIn, memo } from "../base/maps.ts";
import type { ModuleTarget } from "../languages/module_resolver.ts";
import type { Program } from "./program.ts";
import type { SourceFile, Variable } from "./source_file.ts";

/** A module of the repository. */
export type Module = Extract<ModuleTarget, { kind: "file" | "folder" }>;

export type Export =
  /** `others` may hold the name instead, where star imports depend on a condition. */
  | { readonly kind: "variable"; readonly variable: Variable; readonly others?: readonly Export[] }
  | { readonly kind: "module"; readonly module: Module }
  | { readonly kind: "external"; readonly name: string }
  | { readonly kind: "unknown" };

export class Exports {
  /** By a file's path, and then by name. */
  readonly #found = new Map<string, Map<string, Export | null>>();
  readonly #starred = new Map<SourceFile, Map<string, Export | null>>();
  readonly #starredOver = new Map<Variable, Export | null>();
  readonly #publicNames = new Map<SourceFile, PublicNames>();

  constructor(private readonly program: Program) {}

  /** The module that an import names, in the terms of an export. */
  moduleOf(file: SourceFile, specifier: string): Export {
    const target = this.program.resolveModule(file, specifier);
    const isDeclared = target.kind === "missing" && file.language.hasAmbientNames &&
      this.program.declarations.ambient.declaresModule(specifier);
    return isDeclared ? { kind: "external", name: specifier } : asExport(target);
  }

  /** Undefined where the module surely has no such name. */
  lookup(module: Module, name: string): Export | undefined {
    if (module.kind === "folder") return this.#submodule(module, name);
    return memo(mapIn(this.#found, module.path), name, () => {
      const file = this.program.file(module.path);
      const search = new StarSearch(name, file);
      const found = this.#own(file, name) ?? this.#throughStars(file, search) ??
        this.#submodule(module, name) ?? search.fallback ?? null;
      const others = this.program.platformFilesOf(module.path)
        .flatMap((path) => this.#own(this.program.file(path), name) ?? []);
      return found?.kind === "variable" && others.length > 0 ? { ...found, others } : found;
    }) ?? undefined;
  }

  /** What a Python name that no scope binds gets from the file's star imports. */
  starred(file: SourceFile, name: string): Export | undefined {
    if (file.language.hasExports || file.facts.stars.length === 0) return undefined;
    return memo(mapIn(this.#starred, file), name, () => {
      const search = new StarSearch(name, file);
      return this.#throughStars(file, search) ?? search.fallback ?? null;
    }) ?? undefined;
  }

  /** What a star import below a Python module's own definition of a name may put in its place. */
  starredOver(variable: Variable): Export | undefined {
    const { file, owner, fact } = variable;
    const { stars } = file.facts;
    if (stars.length === 0 || file.language.hasExports || owner !== file.module) return undefined;
    return memo(this.#starredOver, variable, () => {
      const later = stars.filter((star) => fact.values.every((id) => id < star));
      const search = new StarSearch(fact.name, file);
      search.enter(file.path);
      return this.#throughStars(file, search, later) ?? null;
    }) ?? undefined;
  }

  /** The variable of `module.exports = …` or `export = …`. */
  whole(module: Module): Variable | undefined {
    if (module.kind === "folder") return undefined;
    return this.program.file(module.path).module.members.get(WHOLE_EXPORT);
  }

  /** A variable that only imports the name back from `origin`, as `from . import x` does, is no source. */
  #own(file: SourceFile, name: string, origin = file): Export | undefined {
    const variable = file.module.members.get(name);
    if (!variable) return undefined;
    const imports = variable.fact.values.map((id) => file.exprs[id]).filter(({ kind }) =>
      kind !== "constant"
    );
    const isEcho = imports.length > 0 && imports.every((expr) => {
      if (expr.kind !== "import" || expr.name !== name) return false;
      const from = this.program.resolveModule(file, expr.module);
      return from.kind === "file" && from.path === origin.path;
    });
    return isEcho ? undefined : { kind: "variable", variable };
  }

  #submodule(module: Module, name: string): Export | undefined {
    const path = module.kind === "file" ? module.path : `${module.paths[0]}/__init__.py`;
    const target = this.program.modules(path).submodule(module, name);
    return target && asExport(target);
  }

  /**
   * In Python the last star that has the name wins. Where that one may not run, the stars before it
   * count too, and so does a library's that may run in its place.
   */
  #throughStars(
    file: SourceFile,
    search: StarSearch,
    stars = file.facts.stars,
  ): Export | undefined {
    const { name } = search;
    if (name === "default" && file.language.hasExports) return undefined;
    const found: Export[] = [];
    const unseen: Export[] = [];
    for (const id of stars.toReversed()) {
      const isOptional = file.facts.optionalStars.includes(id);
      const target = this.program.resolveModule(file, (file.exprs[id] as ImportExpr).module);
      if (target.kind === "missing" || target.kind === "external") {
        const outside: Export = target.kind === "missing"
          ? { kind: "unknown" }
          : { kind: "external", name: `${target.name}.${name}` };
        search.offer(outside);
        if (isOptional) unseen.push(outside);
      }
      const offered = target.kind === "file" ? this.#offeredBy(target, search) : undefined;
      if (!offered) continue;
      if (!isOptional) return anyOf([...found, offered]);
      found.push(offered);
    }
    return found.length > 0 ? anyOf([...found, ...unseen]) : undefined;
  }

  /** What a star import of this module binds under the name. */
  #offeredBy(module: Extract<Module, { kind: "file" }>, search: StarSearch): Export | undefined {
    const { name } = search;
    if (!search.enter(module.path)) return undefined;
    const submodule = this.#submodule(module, name);
    const couldHave = this.program.pathsWith(Key.member(name)).has(module.path) ||
      this.program.pathsWith(Key.star).has(module.path);
    if (!couldHave && !submodule) return undefined;
    const source = this.program.file(module.path);
    if (!source.language.hasExports && !this.#isPublic(source, name)) return undefined;
    const found = this.#own(source, name, search.origin) ?? this.#throughStars(source, search);
    if (!found && submodule) search.offer(submodule);
    return found;
  }

  #isPublic(file: SourceFile, name: string): boolean {
    const { listed, complete } = memo(this.#publicNames, file, () => publicNamesOf(file));
    return listed.has(name) || (!complete && !name.startsWith("_"));
  }
}

interface PublicNames {
  readonly listed: ReadonlySet<string>;
  /** False without an `__all__`, or where part of it is computed. */
  readonly complete: boolean;
}

function publicNamesOf({ facts: { publicNames, exprs } }: SourceFile): PublicNames {
  const entries = (publicNames ?? []).map((id) => exprs[id]);
  const listed = new Set(entries.flatMap((expr) => expr.kind === "string" ? expr.text : []));
  return { listed, complete: !!publicNames && entries.every(({ kind }) => kind === "string") };
}

/** One search for a name through star imports, which may form cycles. */
class StarSearch {
  /** The best answer should no module define the name. */
  fallback?: Export;
  readonly #seen = new Set<string>();

  constructor(readonly name: string, readonly origin: SourceFile) {}

  enter(path: string): boolean {
    return !this.#seen.has(path) && !!this.#seen.add(path);
  }

  offer(found: Export): void {
    const rank = ["external", "unknown", "module"];
    if (rank.indexOf(found.kind) > rank.indexOf(this.fallback?.kind ?? "")) this.fallback = found;
  }
}

function asExport(target: ModuleTarget): Export {
  if (target.kind === "missing") return { kind: "unknown" };
  return target.kind === "external" ? target : { kind: "module", module: target };
}

/** The first, which stars always give as a variable, with the rest as its `others`. */
function anyOf([first, ...rest]: readonly Export[]): Export {
  if (rest.length === 0 || first.kind !== "variable") return first;
  return { ...first, others: [...first.others ?? [], ...rest] };
}
