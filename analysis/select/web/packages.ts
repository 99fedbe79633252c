/**
 * Keeps a name from leading into code that a test cannot load. A test *sees* the package of each
 * file that it imports, and the packages that those depend on. A package is the folder of a
 * `package.json`; a language without such manifests is one package.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { folderOf, foldersAbove, isWithin, joinPaths, nameOf } from "../../base/paths.ts";
import type { Language } from "../../languages/language.ts";
import { languageOf, LANGUAGES } from "../../languages/languages.ts";
import { asConfig, ConfigFiles } from "../../languages/typescript/modules/config_files.ts";
import { DEPENDENCY_FIELDS } from "../../languages/typescript/modules/dependencies.ts";
import type { WebBuilder } from "./builder.ts";
import { quotedIn } from "./text.ts";
import type { LinkOptions, Node } from "./web.ts";

export class Packages {
  readonly #configs: ConfigFiles;
  /** The root is always one. */
  readonly #folders: ReadonlySet<string>;
  /** The packages that also hold source of another language. */
  readonly #mixed = new Set<string>([""]);

  constructor(private readonly builder: WebBuilder) {
    const { index } = builder.graph;
    this.#configs = new ConfigFiles(index);
    this.#folders = new Set(["", ...this.#configs.named(/^package\.json$/).map(folderOf)]);
    for (const path of builder.indexed) if (!isPackaged(path)) this.#mixed.add(this.folderOf(path));
  }

  /** The folder of the package that holds a file. */
  folderOf(path: string): string {
    return foldersAbove(path).find((folder) => this.#folders.has(folder))!;
  }

  /** The test sees the package in this folder. */
  seen(folder: string): Node {
    return this.builder.nodes.web.named(`the package ${folder || "at the root"}`);
  }

  /** The test's process runs code of this language. */
  running(language: Language): Node {
    return this.builder.nodes.web.named(`some ${language.name} code`);
  }

  /** The test sees the package that this source file belongs to. */
  around(path: string): Node {
    return isPackaged(path) ? this.seen(this.folderOf(path)) : this.running(languageOf(path)!);
  }

  /** The packages that a file can bear on, unless it lies where any code could use it. */
  confining(path: string): Node[] | undefined {
    const own = this.folderOf(path);
    const folders = [...this.#folders].filter((folder) => isWithin(own, folder));
    if (folders.some((folder) => this.#mixed.has(folder))) return undefined;
    // A manifest among a test's data is input, and marks no package.
    return this.builder.isTestSide(`${own}/`) ? undefined : folders.map((one) => this.seen(one));
  }

  /** A link that only a name makes, to something in the file `path`. */
  linkByName(from: Node, to: Node, path: string, options: LinkOptions = {}): void {
    const { web } = this.builder.nodes;
    const within = options.when ? web.node() : to;
    web.link(from, within, { deferred: options.deferred, when: this.around(path) });
    if (options.when) web.link(within, to, options);
  }

  /** It comes after the file's tests. */
  linkFile(path: string): void {
    const { nodes: { web }, nodes, notes } = this.builder;
    web.link(nodes.imported(path), this.around(path));
    web.link(nodes.loading(path), this.around(path));
    if (notes.roots.length === 0 || !isPackaged(path)) return;
    for (const inner of this.#within(this.folderOf(path))) web.link(nodes.imported(path), inner);
  }

  /** Links each package to those that it depends on. */
  link(): void {
    const { nodes: { web }, graph: { index } } = this.builder;
    const byName = Map.groupBy(this.#folders, (folder) => this.#manifestOf(folder).name);
    for (const folder of this.#folders) {
      const seen = this.seen(folder);
      const names = DEPENDENCY_FIELDS
        .flatMap((field) => Object.keys(asConfig(this.#manifestOf(folder)[field])));
      // The root's dependencies serve its own files, which every package sees.
      const needed = folder === "" ? [] : names.flatMap((name) => byName.get(name) ?? []);
      const outer = folder === "" ? [] : [this.folderOf(folder)];
      for (const other of [...needed, ...outer]) web.link(seen, this.seen(other));
      web.link(seen, this.running(LANGUAGES.typescript));
    }
    for (const config of this.#configs.named(REFERRING_CONFIG)) {
      for (const quoted of quotedIn(index.text(config) ?? "")) {
        const written = /\.\.\/[^*]*/.exec(quoted.slice(1, -1))?.[0];
        const other = written && this.folderOf(`${joinPaths(folderOf(config), written)}/.`);
        if (other) web.link(this.seen(this.folderOf(config)), this.seen(other));
      }
    }
  }

  readonly #inner = new Map<string, Node[]>();

  /** A test may load by path whatever lies below its own package. */
  #within(outer: string): Node[] {
    const find = () => [...this.#folders].filter((folder) => isWithin(outer, folder));
    return memo(this.#inner, outer, () => find().map((folder) => this.seen(folder)));
  }

  #manifestOf(folder: string) {
    return this.#configs.read(joinPaths(folder, "package.json"));
  }
}

/** Whether a file is one of JavaScript's manifests, lockfiles or tool settings. */
export function isJavascriptConfig(path: string): boolean {
  return JAVASCRIPT_CONFIG.test(nameOf(path));
}

/** The same for Python. */
export function isPythonConfig(path: string): boolean {
  return PYTHON_CONFIG.test(path);
}

function isPackaged(path: string): boolean {
  return languageOf(path)?.hasDottedModules === false;
}

/** These can name another package by a relative path, with no dependency to show it. */
const REFERRING_CONFIG = /^(package\.json|[tj]sconfig.*\.json|\w+\.config\.[cm]?[jt]s)$/;

const JAVASCRIPT_CONFIG =
  /^(package|npm-|yarn\.|bun\.|pnpm-|deno\.|import_map|[tj]sconfig|\.(babel|swc|mocha|nvm|npm)rc|\.node-version|(jest|vitest|vite|babel|craco)\.)/;
const PYTHON_CONFIG =
  /(^|\/)(\.?pytest\.\w+|tox\.ini|setup\.(cfg|py)|pyproject\.toml|[^/]*requirements[^/]*\.txt|(uv|poetry|pdm)\.lock|Pipfile(\.lock)?|pylock[^/]*|\.python-version)$/;
