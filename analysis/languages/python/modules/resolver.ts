/**
 * Which file a Python import means. The real `sys.path` is known only at run time, so an absolute
 * import looks in three rings, and stops at the first that has the module:
 *
 * 1. *near*: the importer's own folder or package, and the projects and folders around it;
 * 2. *installed*: the repository's other projects and top-level packages, if only one has it;
 * 3. *loose*: any other folder, if the importer or a `conftest.py` puts it on `sys.path`.
 *
 * A name that the repository has but no ring settles is `missing`, never `external`.
 * @module
 */

import { append, mapIn, memo } from "../../../base/maps.ts";
import type { ModuleResolver, ModuleTarget, ProjectFiles } from "../../module_resolver.ts";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../../base/paths.ts";
import { isSetApart } from "../set_apart.ts";
import { firstName, Layout, rootAt } from "./layout.ts";
import { type ModuleIds, moduleIds } from "./module_ids.ts";
import type { Root } from "./projects.ts";
import { STANDARD_LIBRARY } from "./standard_library.ts";

export function pythonModules(index: ProjectFiles): ModuleResolver {
  return new PythonModules(new Layout(index));
}

const MISSING: ModuleTarget = { kind: "missing" };

class PythonModules implements ModuleResolver {
  readonly #resolved = new Map<string, Map<string, ModuleTarget>>();
  readonly #nearRoots = new Map<string, readonly Root[]>();
  readonly #near = new Map<readonly Root[], Map<string, readonly ModuleTarget[]>>();
  #holders?: Map<string, Root[]>;
  #names?: ReadonlySet<string>;
  #ids?: ModuleIds;

  constructor(private readonly layout: Layout) {}

  resolve(from: string, specifier: string): ModuleTarget {
    return memo(
      mapIn(this.#resolved, from),
      specifier,
      () =>
        specifier.startsWith(".")
          ? this.#relative(from, specifier)
          : this.#absolute(from, specifier) ?? { kind: "external", name: specifier },
    );
  }

  submodule(parent: ModuleTarget, name: string): ModuleTarget | undefined {
    if (name !== "" && !this.#isHeld(firstName(name))) return undefined;
    if (parent.kind === "folder") {
      return first(parent.paths.flatMap((it) => this.layout.moduleAt(inFolder(it, name)) ?? []));
    }
    return parent.kind === "file" && nameOf(parent.path).startsWith("__init__.")
      ? this.layout.moduleAt(inFolder(folderOf(parent.path), name))
      : undefined;
  }

  moduleId(path: string): string {
    return (this.#ids ??= moduleIds(this.layout)).byPath.get(path) ?? path;
  }

  warningsAbove(path: string): readonly string[] {
    const folders = path.split("/").map((_, at, parts) => parts.slice(0, at));
    return folders.flatMap((parts) =>
      this.layout.configs.warningOf([...parts, "pyproject.toml"].join("/")) ?? []
    );
  }

  warnings(): readonly string[] {
    const { warnings } = this.#ids ??= moduleIds(this.layout);
    return [...this.layout.configs.warnings, ...warnings];
  }

  #relative(from: string, specifier: string): ModuleTarget {
    const name = specifier.replace(/^\.+/, "");
    const folder = foldersAbove(from)[specifier.length - name.length - 1];
    if (folder === undefined) return MISSING;
    if (name === "" && !this.layout.isPackage(folder)) return { kind: "folder", paths: [folder] };
    return this.layout.find(rootAt(folder), name) ?? MISSING;
  }

  #absolute(from: string, name: string): ModuleTarget | undefined {
    const top = firstName(name);
    if (!this.#isHeld(top)) return undefined;
    if (STANDARD_LIBRARY.has(top)) return this.#shadowing(from, name);
    const nearRoots = this.#rootsNear(from);
    // All the files of a folder find the same, but for one that has the name itself.
    const near = nameOf(from).startsWith(`${top}.`)
      ? this.#findAll(nearRoots, from, name)
      : memo(mapIn(this.#near, nearRoots), name, () => this.#findAll(nearRoots, from, name));
    if (near.some(({ kind }) => kind !== "folder")) return first(near);

    const holders = this.#holdersOf(top);
    const installedRoots = holders.filter((root) => this.#isInstalled(root, top));
    const installed = this.#findAll(installedRoots, from, name);
    const modules = installed.filter(({ kind }) => kind !== "folder");
    // A namespace package of the importer's own project comes before another project's namesake.
    if (near.length > 0 || (installed.length > 0 && modules.length === 0)) {
      const namespace = first([...near, ...installed.filter(({ kind }) => kind === "folder")])!;
      if (name !== top || this.#importsFrom(from, top, namespace)) return namespace;
    }
    if (modules.length > 0) return modules.length === 1 ? modules[0] : MISSING;

    const added = holders.filter(({ folder }) => this.#isPutOnPath(from, folder));
    const loose = this.#findAll([...added, ...this.#scriptRoots(from)], from, name);
    if (loose.length > 0) return loose.length === 1 ? loose[0] : MISSING;
    // The folder of a project called `celery` is no package of that name.
    const isPackage = (found: ModuleTarget) =>
      found.kind !== "folder" || !this.layout.projects.has(found.paths[0]);
    const isOurs = this.#findAll(holders, from, name).some(({ kind }) => kind === "file") ||
      (name !== top && this.#findAll([...nearRoots, ...installedRoots], from, top).some(isPackage));
    return isOurs ? MISSING : undefined;
  }

  /** Whether any file, folder or declared package goes by this name. Most libraries' names fail it. */
  #isHeld(top: string): boolean {
    if (!this.#names) {
      const { index, folders, projects } = this.layout;
      const declared = [...projects].flatMap((project) => this.layout.rootsOf(project));
      this.#names = new Set([
        ...[...index.snapshot.list().paths, ...folders].map((path) => firstName(nameOf(path))),
        ...declared.map((root) => firstName(root.package)),
      ]);
    }
    return this.#names.has(top);
  }

  /** Only a file at a project's root, or beside a script, hides the standard library. */
  #shadowing(from: string, name: string): ModuleTarget | undefined {
    const top = firstName(name);
    const folder = folderOf(from);
    const roots = [rootAt(folder), ...this.layout.rootsAround(from)].filter((root, position) =>
      this.#findAll([root], from, top)[0]?.kind === "file" && !this.layout.isPackage(root.folder) &&
      (position > 0 || !this.#isUsedAsPackage(from))
    );
    return first(this.#findAll(roots, from, name));
  }

  /** No module imports itself by a bare name: `celery.py` means the library by `import celery`. */
  #findAll(roots: readonly Root[], from: string, name: string): ModuleTarget[] {
    const self = from.replace(/\.py[iw]?$/, "");
    const usable = roots.filter(({ folder }) => inFolder(folder, firstName(name)) !== self);
    const found: ModuleTarget[] = [];
    usable.forEach((root, at) => {
      const target = this.layout.find(root, name);
      const isSame = (other: Root) =>
        other.folder === root.folder && other.package === root.package;
      if (target && usable.findIndex(isSame) === at) found.push(target);
    });
    return found;
  }

  #rootsNear(from: string): readonly Root[] {
    const { layout } = this;
    return memo(this.#nearRoots, folderOf(from), () => {
      const base = layout.baseOf(from);
      const plain = foldersAbove(from).filter((folder) => !layout.isPackage(folder));
      const around = plain.filter((folder) => folder.length <= base.length);
      // pytest puts the folder of a test outside any package on the path, wherever that lies.
      const inner = plain.filter((folder) => folder.length > base.length && isSetApart(folder));
      // Test folders often mirror the packages that they test, and must not hide them.
      const own = /^tests?$/.test(nameOf(base)) && base !== folderOf(from) ? [] : [base];
      return [
        ...[...inner, ...own].map(rootAt),
        ...foldersAbove(from).flatMap((folder) => [
          ...layout.projects.has(folder) ? layout.rootsOf(folder) : [],
          ...around.includes(folder) ? [rootAt(folder), rootAt(inFolder(folder, "src"))] : [],
        ]),
      ];
    });
  }

  /** Every root that has something of this top-level name, leaving out the insides of packages. */
  #holdersOf(top: string): readonly Root[] {
    if (!this.#holders) {
      const { layout } = this;
      const holders = this.#holders = new Map<string, Root[]>();
      const declared = [...layout.projects].flatMap((project) => layout.rootsOf(project));
      const rootFolders = new Set(declared.map(({ folder }) => folder));
      for (const root of declared) if (root.package) append(holders, firstName(root.package), root);
      for (const path of [...layout.files, ...layout.folders]) {
        const folder = folderOf(path);
        if (layout.isPackage(folder) && !rootFolders.has(folder)) continue;
        append(holders, firstName(nameOf(path)), rootAt(folder));
      }
    }
    return this.#holders.get(top) ?? [];
  }

  /** Whether the rest of the repository can be taken to have this root's `top` on its path. */
  #isInstalled({ folder, package: name }: Root, top: string): boolean {
    const { layout } = this;
    const stem = inFolder(folder, top);
    if (isSetApart(stem)) return false;
    const isRoot = layout.rootsAround(stem).some((root) => root.folder === folder);
    if (name !== "" || (isRoot && !layout.projects.has(folder))) return true;
    if (isRoot) return layout.folders.has(stem) || nameOf(folder).replaceAll("-", "_") === top;
    // The folder above a package is a root unless it is a namespace, and so imported itself.
    const isNamespace = foldersAbove(stem).some((it) => it && layout.isImported(nameOf(it)));
    return nameOf(folder) === "src" || (layout.isPackage(stem) && !isNamespace);
  }

  #isPutOnPath(from: string, folder: string): boolean {
    const { index, files } = this.layout;
    const conftests = foldersAbove(from).map((above) => inFolder(above, "conftest.py"));
    return [from, ...conftests].some((path) => {
      const text = files.has(path) ? index.text(path) : undefined;
      return text?.includes("sys.path") && text.split(/["'/\\]/).includes(nameOf(folder));
    });
  }

  /** A file inside a package sees its siblings by their bare names only when run as a script. */
  #scriptRoots(from: string): Root[] {
    const root = rootAt(folderOf(from));
    return this.layout.index.filesWith("__main__").includes(from) ? [root] : [];
  }

  /** A `docker` folder with a script in it is not what `import docker` means. */
  #importsFrom(from: string, top: string, namespace: ModuleTarget): boolean {
    return this.layout.index.importsOf(from).some((entry) => {
      const [start, next] = entry.split(/[. ]/);
      return start === top && next !== undefined && this.submodule(namespace, next) !== undefined;
    }) || !this.layout.index.importsOf(from).includes(top);
  }

  #isUsedAsPackage(from: string): boolean {
    const { layout } = this;
    return layout.index.importsOf(from).some((entry) => entry.startsWith(".")) ||
      foldersAbove(from).some((it) => layout.isPackage(it) || layout.isImported(nameOf(it)));
  }
}

/** As on `sys.path`: the first module wins, and bare folders join into one namespace package. */
function first(found: readonly ModuleTarget[]): ModuleTarget | undefined {
  const module = found.find(({ kind }) => kind !== "folder");
  if (module) return module;
  const paths = [...new Set(found.flatMap((it) => it.kind === "folder" ? it.paths : []))];
  return paths.length > 0 ? { kind: "folder", paths } : undefined;
}
