/**
 * What a language must say about its modules: which file an import means.
 * @module
 */

export type ModuleTarget =
  /** A source file of the index. */
  | { readonly kind: "file"; readonly path: string }
  /** A Python package without `__init__.py`, which may span several folders. */
  | { readonly kind: "folder"; readonly paths: readonly string[] }
  /** Provably not the repository's source: a library, or an asset such as JSON or CSS. */
  | { readonly kind: "external"; readonly name: string }
  /** Should be in the repository, but no indexed file is it, or several equally are. */
  | { readonly kind: "missing" };

export interface ModuleResolver {
  /** The module that `specifier`, as written in the file `from`, names. */
  resolve(from: string, specifier: string): ModuleTarget;
  /** Python's `package.name`, where that is a module. */
  submodule(parent: ModuleTarget, name: string): ModuleTarget | undefined;
  /** The id of the file's module symbol. No two files share one. */
  moduleId(path: string): string;
  /** Config that could not be read, and names that collide. */
  warnings(): readonly string[];
}
