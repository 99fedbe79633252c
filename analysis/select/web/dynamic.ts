/**
 * Code that is found by a string or by a convention: `getattr`, dotted paths in settings, plugins,
 * programs that a test starts, and what Django loads by itself.
 * @module
 */

import { posix } from "node:path";
import type { StringExpr } from "../../collect/facts.ts";
import { namesIn } from "../../resolve/keys.ts";
import { memo } from "../../resolve/maps.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { Builder } from "./builder.ts";
import { DJANGO_ENTRANCES } from "./conventions.ts";
import { undecorated } from "./targets.ts";
import type { Node } from "./web.ts";

export class Dynamic {
  readonly #strings = new Map<string, Node>();
  readonly #prefixes = new Map<string, Node>();
  #hasDjango: boolean | undefined;

  constructor(private readonly builder: Builder) {}

  /** What a string may name. */
  nodeFor(file: SourceFile, { text, partial }: StringExpr): Node | undefined {
    const { nodes } = this.builder;
    if (partial) return memo(this.#prefixes, text, () => nodes.web.node(`"${text}…"`));
    if (!/[.:/]/.test(text)) return this.builder.isDefined(text) ? this.#name(text) : undefined;
    return memo(this.#strings, `${file.isPython} ${text}`, () => {
      const node = nodes.web.node();
      for (const word of text.match(WORD) ?? []) {
        if (this.builder.isDefined(word)) nodes.web.link(node, nodes.word(word));
      }
      if (file.isPython) this.#linkDottedPath(file, namesIn(text), node);
      return node;
    });
  }

  /** Links the words inside the quotes of a test's source, and those that lead into Django. */
  linkText(from: Node, source: string): void {
    const entrances = this.#usesDjango()
      ? source.match(WORD)?.filter((word) => this.isEntrance(word))
      : [];
    const quoted = source.match(QUOTED) ?? [];
    this.linkWords(from, [...quoted, ...entrances ?? []].join(" "));
    // A test that holds source code means to run it.
    const { web, loadsByName } = this.builder.nodes;
    if (quoted.some((text) => SOURCE_CODE.test(text))) web.link(from, loadsByName, DEFERRED);
  }

  /** Whether a framework finds code of the repository behind this word. */
  isEntrance(word: string): boolean {
    return DJANGO_ENTRANCES.has(word);
  }

  /** Links whatever could be a name within some text: a template, a doctest, a command line. */
  linkWords(from: Node, text: string): void {
    const { nodes } = this.builder;
    for (const word of new Set(text.match(WORD))) {
      if (this.builder.isDefined(word)) nodes.web.link(from, nodes.word(word), { deferred: true });
    }
  }

  /** Links top-level symbols and files to the strings that could load them. */
  link(files: readonly SourceFile[]): void {
    const { nodes } = this.builder;
    const { web } = nodes;
    web.link(nodes.spawns, nodes.loadsByName);
    web.link(nodes.spawns, nodes.loadsPlugins);
    const django = this.#djangoEntrance(files);
    for (const file of files) {
      const { path } = file;
      const { outline } = this.builder.mentionsIn(file);
      for (const symbol of outline.childrenOf(file.module)) this.#linkSymbol(symbol);
      if (this.builder.isLoadedByRunner(path)) continue;

      const isProgram = outline.hasMainBlock || /(^|\/)(__main__\.py$|bin\/)/.test(path);
      const isUnimported = nodes.program.importersOf(path).length === 0;
      web.link(nodes.script(path), nodes.imported(path));
      for (const word of namesOfFile(path).map((name) => nodes.word(name))) {
        web.link(word, nodes.script(path), { when: nodes.spawns });
        web.link(word, nodes.imported(path), { when: nodes.loadsByName, deferred: true });
        if (isUnimported && !isProgram) {
          web.link(word, nodes.module(path), { when: nodes.loadsByName, deferred: true });
        }
      }
      if (isProgram && /(^|\/)(__main__\.py$|bin\/|cli\.)/.test(path)) {
        web.link(nodes.spawns, nodes.script(path));
      }
      if (django && isUnimported && file.isPython && !isProgram) {
        web.link(django, nodes.module(path));
      }
    }
    this.#linkPrefixes(files);
    this.#linkEntryPoints(files);
  }

  /** A string that is one name. */
  #name(text: string): Node {
    const { nodes } = this.builder;
    return memo(this.#strings, text, () => {
      const node = nodes.web.node();
      nodes.web.link(node, nodes.word(text));
      nodes.web.link(node, nodes.member(text), DEFERRED);
      nodes.web.link(node, nodes.member(text), { when: nodes.readsByName });
      return node;
    });
  }

  #linkSymbol(symbol: Definition): void {
    const { nodes } = this.builder;
    const { fact: { name, kind }, file: { path } } = symbol;
    if (kind === "test" || kind === "suite" || this.builder.isTest(symbol)) return;
    const named = nodes.web.find(`the name ${name}`);
    if (named) nodes.web.link(named, nodes.value(symbol));

    // pytest itself finds what is decorated there: a fixture is asked for by its name.
    if (this.builder.isLoadedByRunner(path) && symbol.fact.decorators.length > 0) return;
    const loaded = nodes.web.node();
    nodes.web.link(nodes.word(name), loaded, { when: nodes.loadsByName, deferred: true });
    nodes.web.link(loaded, nodes.value(symbol), { when: nodes.imported(path) });
  }

  #linkDottedPath(file: SourceFile, names: readonly string[], from: Node): void {
    if (names.length < 2) return;
    const { nodes } = this.builder;
    const steps = nodes.program.declarations.alongPath(file, names);
    steps.forEach((step, index) => {
      for (const found of step.flatMap(undecorated)) {
        if (found.kind === "definition") {
          nodes.web.link(from, nodes.value(found.definition), DEFERRED);
        }
        if (found.kind === "variable") {
          nodes.web.link(from, nodes.variable(found.variable), DEFERRED);
        }
        if (found.kind !== "module" || found.module.kind !== "file") continue;
        const isLast = index === steps.length - 1;
        const { path } = found.module;
        nodes.web.link(from, isLast ? nodes.module(path) : nodes.imported(path), DEFERRED);
      }
    });
  }

  /** `"visit_" + kind` may be any member that starts so, and `f"plugins.{name}"` any such module. */
  #linkPrefixes(files: readonly SourceFile[]): void {
    const { nodes } = this.builder;
    const names = Map.groupBy(this.builder.definedNames(), (name) => name.slice(0, 2));
    for (const [prefix, node] of this.#prefixes) {
      for (const name of names.get(prefix.slice(0, 2)) ?? []) {
        if (name.startsWith(prefix)) nodes.web.link(node, this.#name(name));
      }
      const folder = prefix.replace(/^[./]+/, "").replaceAll(".", "/");
      if (!folder.includes("/")) continue;
      for (const { path } of files) {
        if (!`/${path}`.includes(`/${folder}`) || this.builder.isTestFile(path)) continue;
        nodes.web.link(node, nodes.module(path), {
          when: loaderFor(this.builder, path),
          deferred: true,
        });
      }
    }
  }

  /** `name = "package.module:function"` in a manifest: a console script, or a plugin. */
  #linkEntryPoints(files: readonly SourceFile[]): void {
    const { nodes } = this.builder;
    const { index } = nodes.program;
    for (const manifest of index.snapshot.list().paths.filter((path) => MANIFEST.test(path))) {
      const folder = manifest.replace(/[^/]*$/, "");
      const inside = files.find(({ path, isPython }) => isPython && path.startsWith(folder));
      const entries = inside ? (index.text(manifest) ?? "").matchAll(ENTRY_POINT) : [];
      for (const [, path] of entries) {
        this.#linkDottedPath(inside!, namesIn(path), nodes.loadsPlugins);
      }
    }
  }

  #usesDjango(): boolean {
    const { index } = this.builder.graph;
    return this.#hasDjango ??= index.files.some((path) =>
      index.importsOf(path).some((specifier) => /^django\b/.test(specifier))
    );
  }

  /** The node from which Django's own loading starts, in a repository that uses it. */
  #djangoEntrance(files: readonly SourceFile[]): Node | undefined {
    const { nodes } = this.builder;
    if (!this.#usesDjango()) return undefined;
    const entrance = nodes.web.node("what Django loads");
    for (const name of DJANGO_ENTRANCES) nodes.web.link(nodes.word(name), entrance, DEFERRED);
    // Settings, models and each app's `ready()` are loaded before any test.
    for (const { path } of files) {
      if (/(^|\/)(apps|settings|settings\/\w+)\.py$/.test(path)) {
        nodes.web.link(this.builder.everyPythonTest, nodes.imported(path));
      }
    }
    return entrance;
  }
}

/** The words by which a command line or a loader could name a file. */
export function namesOfFile(path: string): string[] {
  const { name, dir } = posix.parse(path);
  const own = /^(__main__|__init__|index)$/.test(name) ? posix.basename(dir) : name;
  return own.match(WORD)?.slice(-1) ?? [];
}

const DEFERRED = { deferred: true };
const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const QUOTED = /("""|'''|`)[^]*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const SOURCE_CODE = /(?:^|["'`;]|\\n)\s*(?:import [\w{*]|from [\w.]+ import )/m;
const MANIFEST = /(^|\/)(pyproject\.toml|setup\.cfg|setup\.py)$/;
const ENTRY_POINT = /=\s*["']?([\w.]+:[\w.]+)/g;

/** JavaScript's `import()` leaves no name to tell it by, so its prefix alone must do. */
function loaderFor({ nodes }: Builder, path: string): Node | undefined {
  return path.endsWith(".py") ? nodes.loadsByName : undefined;
}
