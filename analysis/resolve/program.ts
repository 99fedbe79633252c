/**
 * A repository's names: its files, what each import and name is declared as, and its class
 * hierarchy. No value is followed here, so every answer is final and the solver can branch on it.
 * @module
 */

import type { ExprId, LanguageName } from "../collect/facts.ts";
import { blankFacts } from "../collect/builder.ts";
import type { Language } from "../languages/language.ts";
import { factsLanguageOf, LANGUAGES } from "../languages/languages.ts";
import { pythonModules } from "../languages/python/modules/resolver.ts";
import type { Index } from "../store/index.ts";
import { Lookups } from "../store/lookups.ts";
import { platformFilesOf } from "../languages/typescript/modules/platforms.ts";
import { typescriptModules } from "../languages/typescript/modules/resolver.ts";
import { type Declaration, Declarations } from "./declarations.ts";
import { Exports } from "./exports.ts";
import { ImplicitImports } from "./implicit_imports.ts";
import { Hierarchy } from "./hierarchy.ts";
import type { LibraryModels } from "./libraries.ts";
import { append, mapIn, memo } from "../base/maps.ts";
import type { ModuleResolver, ModuleTarget, ProjectFiles } from "../languages/module_resolver.ts";
import { type Definition, SourceFile } from "./source_file.ts";
import { storedImports } from "./stored_imports.ts";

const RESOLVERS: Record<LanguageName, (files: ProjectFiles) => ModuleResolver> = {
  python: pythonModules,
  typescript: typescriptModules,
};

export class Program {
  readonly exports: Exports = new Exports(this);
  readonly declarations: Declarations = new Declarations(this);
  readonly hierarchy: Hierarchy = new Hierarchy(this);
  readonly #files = new Map<string, SourceFile>();
  readonly #keyed = new Map<string, ReadonlySet<string>>();
  readonly #keyedIn = new Map<Language, Map<string, readonly string[]>>();
  readonly #resolvers = new Map<LanguageName, ModuleResolver>();
  readonly #targets = new Map<SourceFile, Map<string, ModuleTarget>>();
  readonly #connected = new Map<string, ReadonlySet<string>>();
  readonly #joined = new Map<string, Set<string>>();
  readonly #imports = new Map<string, readonly string[]>();
  /** What the module resolvers have read. */
  readonly #lookups: Lookups;
  #platformFiles?: Map<string, string[]>;
  #implicitImports?: ImplicitImports;
  #importers?: Map<string, string[]>;
  #writtenImports?: Map<string, readonly string[]>;

  constructor(readonly index: Index, readonly libraries: LibraryModels) {
    this.#lookups = new Lookups(index);
  }

  /** A file, loaded on first use. One that is not source, such as a template, is an empty module. */
  file(path: string): SourceFile {
    return this.#files.get(path) ?? memo(
      this.#files,
      path,
      () => SourceFile.of(path, this.index.isIndexed(path) ? this.index.facts(path) : blankFacts()),
    );
  }

  /** The files that stand in for one on other platforms: `haptics.ios.ts` for `haptics.ts`. */
  platformFilesOf(path: string): readonly string[] {
    return (this.#platformFiles ??= platformFilesOf(this.index.files)).get(path) ?? [];
  }

  get implicitImports(): ImplicitImports {
    return this.#implicitImports ??= new ImplicitImports(this);
  }

  /** The paths that are filed under a key of `keys.ts`, sorted. */
  pathsWith(key: string): ReadonlySet<string> {
    let paths = this.#keyed.get(key);
    if (!paths) this.#keyed.set(key, paths = new Set(this.index.filesWith(key)));
    return paths;
  }

  /** The files under a key that are in the same language as `peer`. */
  filesWith(key: string, peer: SourceFile): SourceFile[] {
    return this.pathsInLanguageWith(key, peer).map((path) => this.file(path));
  }

  /** The same without loading them. */
  pathsInLanguageWith(key: string, peer: SourceFile): readonly string[] {
    return memo(
      mapIn(this.#keyedIn, peer.language),
      key,
      () => [...this.pathsWith(key)].filter((path) => factsLanguageOf(path) === peer.language),
    );
  }

  /** The module resolver of a file's language. */
  modules(path: string): ModuleResolver {
    // Config files, such as package.json, name modules in TypeScript's way.
    const { name } = factsLanguageOf(path) ?? LANGUAGES.typescript;
    return memo(this.#resolvers, name, () => RESOLVERS[name](this.#lookups));
  }

  resolveModule(from: SourceFile, specifier: string): ModuleTarget {
    const known = mapIn(this.#targets, from);
    let target = known.get(specifier);
    if (!target) {
      known.set(specifier, target = this.modules(from.path).resolve(from.path, specifier));
    }
    return target;
  }

  /** What a name, dotted name or import stands for, through imports and plain aliases. */
  declarationsOf(file: SourceFile, id: ExprId): readonly Declaration[] {
    return this.declarations.of(file, id);
  }

  /** The definitions among `declarationsOf`. */
  definitionsOf(file: SourceFile, id: ExprId): Definition[] {
    return this.declarationsOf(file, id).flatMap((found) =>
      found.kind === "definition" ? found.definition : []
    );
  }

  /** The outside name that an expression stands for: `pytest.fixture`, or a builtin's bare name. */
  externalNameOf(file: SourceFile, id: ExprId): string | undefined {
    return this.declarationsOf(file, id).find((found) => found.kind === "external")?.name;
  }

  /** The files that this one imports directly, sorted. Loads no facts. */
  importsOf(path: string): readonly string[] {
    return memo(this.#imports, path, () => this.#readImports(path));
  }

  #readImports(path: string): readonly string[] {
    const written = this.#writtenImports?.get(path) ?? this.#resolveImports(path);
    const others = factsLanguageOf(path)?.hasDottedModules ? [] : [
      ...this.implicitImports.importsOf(path),
      ...written.flatMap((it) => this.platformFilesOf(it)),
    ].filter((other) => other !== path);
    return others.length > 0 ? [...new Set([...written, ...others])].sort() : written;
  }

  #resolveImports(path: string): string[] {
    const modules = this.modules(path);
    const hasSubmodules = factsLanguageOf(path)?.hasDottedModules;
    const found = new Set<string>();
    let last: { specifier: string; target: ModuleTarget } | undefined;
    for (const entry of this.index.importsOf(path)) {
      // Each `m x` follows its `m`, so most of them need no look-up of their own.
      const space = hasSubmodules ? entry.indexOf(" ") : -1;
      const specifier = space < 0 ? entry : entry.slice(0, space);
      if (specifier !== last?.specifier) {
        last = { specifier, target: modules.resolve(path, specifier) };
      }
      const target = space < 0
        ? last.target
        : modules.submodule(last.target, entry.slice(space + 1));
      if (target?.kind === "file" && target.path !== path) found.add(target.path);
    }
    return [...found].sort();
  }

  /** The files that import this one directly, sorted. Loads no facts. */
  importersOf(path: string): readonly string[] {
    if (!this.#importers) {
      const resolve = (from: string) => this.#resolveImports(from);
      this.#writtenImports = storedImports(this.index, this.#lookups, resolve);
      this.#importers = new Map();
      for (const from of this.index.files) {
        for (const to of this.importsOf(from)) append(this.#importers, to, from);
      }
    }
    return this.#importers.get(path) ?? [];
  }

  /** Whether all of `others` are in `connectedTo(path)`. It reads few files' imports where they are. */
  areConnected(path: string, others: Iterable<string>): boolean {
    const joined = memo(this.#joined, path, () => new Set([path, ...this.importsOf(path)]));
    for (const other of others) {
      if (!this.#importsAnyOf(other, joined) && !this.connectedTo(path).has(other)) return false;
      joined.add(other);
    }
    return true;
  }

  /** Whether a file is another or imports it, directly or through others. Loads no facts. */
  dependsOn(path: string, target: string): boolean {
    return this.#importsAnyOf(path, new Set([target]));
  }

  /** Whether a file is one of `targets` or imports one, directly or through others. */
  #importsAnyOf(path: string, targets: ReadonlySet<string>): boolean {
    const reached = new Set([path]);
    // The set grows while it is walked.
    for (const each of reached) {
      if (targets.has(each)) return true;
      const imports = this.importsOf(each);
      if (imports.some((next) => targets.has(next))) return true;
      for (const next of imports) reached.add(next);
    }
    return false;
  }

  /** The files that imports join to this one, in either direction. Loads no facts. */
  connectedTo(path: string): ReadonlySet<string> {
    const known = this.#connected.get(path);
    if (known) return known;
    const group = new Set([path]);
    // The set grows while it is walked.
    for (const each of group) {
      this.#connected.set(each, group);
      for (const next of [...this.importsOf(each), ...this.importersOf(each)]) group.add(next);
    }
    return group;
  }

  /** Whether `connectedTo(path)` has at most `limit` files. What the file imports often settles it. */
  isConnectedToAtMost(path: string, limit: number): boolean {
    if (this.#connected.has(path)) return this.connectedTo(path).size <= limit;
    const reached = new Set([path]);
    // The set grows while it is walked.
    for (const each of reached) {
      if (reached.size > limit) return false;
      for (const next of this.importsOf(each)) reached.add(next);
    }
    return this.connectedTo(path).size <= limit;
  }

  /** These files, and all that import one, directly or through others. Loads no facts. */
  dependentsOf(paths: readonly string[]): Set<string> {
    const reached = new Set(paths);
    // The set grows while it is walked.
    for (const each of reached) {
      for (const importer of this.importersOf(each)) reached.add(importer);
    }
    return reached;
  }
}
