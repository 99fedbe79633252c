/**
 * What a language must say about its modules: which file an import means.
 * @module
 */

import type { FileFacts } from "../collect/facts.ts";

export type ModuleTarget =
  /** A source file of the index. */
  | { readonly kind: "file"; readonly path: string }
  /** A Python package without `__init__.py`, which may span several folders. */
  | { readonly kind: "folder"; readonly paths: readonly string[] }
  /** Provably not the repository's source: a library, or an asset such as JSON or CSS. */
  | { readonly kind: "external"; readonly name: string }
  /** Should be in the repository, but no indexed file is it, or several equally are. */
  | { readonly kind: "missing" };

/** What a language may read of a repository in order to find its modules. The index is one. */
export interface ProjectFiles {
  readonly snapshot: { list(): { readonly paths: readonly string[] } };
  /** The source files that have facts, sorted. */
  readonly files: readonly string[];
  /** Whether the snapshot lists this file, source or not. */
  has(path: string): boolean;
  /** The files for which `keysOf` gives this key, sorted. It may name too many, never too few. */
  filesWith(key: string): readonly string[];
  /** The files that import from this top-level name. It may name too many, never too few. */
  filesImporting(name: string): readonly string[];
  /** What `importsOf` gives for one of `files`, without loading its facts. */
  importsOf(path: string): readonly string[];
  /** The facts of one of `files`. Loading them is slow, so most answers should do without. */
  facts(path: string): FileFacts;
  /** Any file's decoded text, to which the offsets and lines of its facts refer. */
  text(path: string): string | undefined;
}

export interface ModuleResolver {
  /** The module that `specifier`, as written in the file `from`, names. */
  resolve(from: string, specifier: string): ModuleTarget;
  /** Python's `package.name`, where that is a module. */
  submodule(parent: ModuleTarget, name: string): ModuleTarget | undefined;
  /** The id of the file's module symbol. No two files share one. */
  moduleId(path: string): string;
  /** Config that could not be read, and names that collide. */
  warnings(): readonly string[];
  /** Config above this file that could not be read, where no unresolved import would show that. */
  warningsAbove?(path: string): readonly string[];
}

/** Whether a file is of a kind that says where imports lead: by aliases, `exports` or roots. */
export function leadsImports(path: string): boolean {
  return /(?:^|\/)(?:[tj]sconfig[\w.-]*\.json|package\.json|deno\.jsonc?|pyproject\.toml|\w+\.config\.[cm]?[jt]s)$/
    .test(path);
}
