/**
 * How a repository's Python files lie: which folders are packages and projects, and what a dotted
 * name means below a given root. Which roots an import searches is the resolver's business.
 * @module
 */

import { memo } from "../../../base/maps.ts";
import type { ModuleTarget, ProjectFiles } from "../../module_resolver.ts";
import { languageOf } from "../../languages.ts";
import { ConfigFiles } from "../config_files.ts";
import { folderOf, foldersAbove, inFolder } from "../../../base/paths.ts";
import { declaredRoots, projectFolders, type Root } from "./projects.ts";

export class Layout {
  readonly files: ReadonlySet<string>;
  /** Those with a Python file in or below them. */
  readonly folders = new Set<string>([""]);
  readonly projects: ReadonlySet<string>;
  readonly configs: ConfigFiles;
  readonly #roots = new Map<string, readonly Root[]>();
  readonly #packages = new Map<string, boolean>();
  readonly #around = new Map<string, readonly Root[]>();
  readonly #modules = new Map<string, ModuleTarget | null>();
  readonly #imported = new Map<string, boolean>();

  constructor(readonly index: ProjectFiles) {
    this.files = new Set(index.files.filter((path) => languageOf(path)?.name === "python"));
    for (const path of this.files) {
      for (let at = folderOf(path); !this.folders.has(at); at = folderOf(at)) this.folders.add(at);
    }
    const projects = projectFolders(index.snapshot.list().paths, (it) => this.isPackage(it));
    this.projects = projects.intersection(this.folders);
    this.configs = new ConfigFiles(index);
  }

  /** Whether the folder has an `__init__`. */
  isPackage(folder: string): boolean {
    return memo(this.#packages, folder, () => !!this.#fileAt(inFolder(folder, "__init__")));
  }

  /** A project's roots: those that it declares, its `src`, and its own folder. */
  rootsOf(project: string): readonly Root[] {
    return memo(this.#roots, project, () => {
      const source = inFolder(project, "src");
      const implied = this.isPackage(source) ? [project, source] : [source, project];
      return [...declaredRoots(this.configs, project), ...implied.map(rootAt)]
        .filter(({ folder }) => this.folders.has(folder));
    });
  }

  /** The roots of the projects around a file, nearest first. */
  rootsAround(path: string): readonly Root[] {
    return memo(
      this.#around,
      folderOf(path),
      () => foldersAbove(path).flatMap((at) => this.projects.has(at) ? this.rootsOf(at) : []),
    );
  }

  /** The folder above a file's outermost package, or else its own: what running it puts on the path. */
  baseOf(path: string): string {
    const outermost = foldersAbove(path).findLast((folder) => folder && this.isPackage(folder));
    return folderOf(outermost ?? path);
  }

  /** The module at a path without its extension. A package beats a file, and a file a bare folder. */
  moduleAt(stem: string): ModuleTarget | undefined {
    return memo(this.#modules, stem, () => this.#lookAt(stem) ?? null) ?? undefined;
  }

  #lookAt(stem: string): ModuleTarget | undefined {
    const path = this.#fileAt(inFolder(stem, "__init__")) ?? this.#fileAt(stem);
    if (path) return this.files.has(path) ? { kind: "file", path } : { kind: "missing" };
    if (COMPILED.some((extension) => this.index.has(stem + extension))) {
      return { kind: "external", name: stem.replaceAll("/", ".") };
    }
    return this.folders.has(stem) ? { kind: "folder", paths: [stem] } : undefined;
  }

  /** The module of this dotted name below one root. */
  find(root: Root, name: string): ModuleTarget | undefined {
    if (root.package !== "" && !`${name}.`.startsWith(`${root.package}.`)) return undefined;
    const rest = root.package === "" ? name : name.slice(root.package.length + 1);
    return this.moduleAt(inFolder(root.folder, rest.replaceAll(".", "/")));
  }

  /** Whether any file imports something by this top-level name. */
  isImported(name: string): boolean {
    const imports = (path: string) =>
      this.files.has(path) && this.index.importsOf(path).some((it) => firstName(it) === name);
    return memo(this.#imported, name, () => this.index.filesImporting(name).some(imports));
  }

  /** A stub stands in only where there is no source. */
  #fileAt(stem: string): string | undefined {
    for (const extension of [".py", ".pyi", ".pyw"]) {
      if (this.index.has(stem + extension)) return stem + extension;
    }
    return undefined;
  }
}

export function rootAt(folder: string): Root {
  return { folder, package: "" };
}

/** The `a` of `a.b`, and of the index's `a b`; empty for a relative import. */
export function firstName(specifier: string): string {
  const end = specifier.search(/[. ]/);
  return end < 0 ? specifier : specifier.slice(0, end);
}

/** The sources of extension modules. */
const COMPILED = [".pyx", ".so", ".pyd"];
