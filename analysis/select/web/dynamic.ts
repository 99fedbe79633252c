/**
 * Code that is found by a string: `getattr`, dotted paths in settings, plugins, and programs that a
 * test starts.
 * @module
 */

import type { StringExpr } from "../../collect/facts.ts";
import { namesIn } from "../../store/keys.ts";
import { languageOf } from "../../languages/languages.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { dialectOf } from "../dialects.ts";
import type { WebBuilder } from "./builder.ts";
import { isDjangoSettings, isFoundByDjango, linkDjangoEntries } from "./django.ts";
import { undecorated } from "./targets.ts";
import { quotedIn, symbolAround, wordFor, wordsIn } from "./text.ts";
import type { Node } from "./web.ts";

export class DynamicNames {
  #byStart?: Map<string, string[]>;

  constructor(private readonly builder: WebBuilder) {}

  /** What a string may name. */
  nodeFor(file: SourceFile, { text, partial }: StringExpr): Node | undefined {
    const { nodes } = this.builder;
    if (partial) return this.builder.once(`start ${text}`, () => this.#prefix(text));
    if (!/[.:/]/.test(text)) return this.builder.isDefined(text) ? this.#name(text) : undefined;
    return this.builder.once(`string ${text}`, () => {
      const node = nodes.web.node();
      const isPath = file.language.hasDottedModules &&
        (this.#linkDottedPath(file, namesIn(text), node) || /^django(\.\w+)+$/.test(text));
      // Django's settings and tables spell whole paths, whose every part is some module's name.
      for (const word of isPath && this.builder.usesDjango ? [] : wordsIn(text)) {
        if (this.builder.isDefined(word)) nodes.web.link(node, nodes.word(word));
      }
      for (const unparsedFile of this.builder.unparsedFiles.named(text)) {
        nodes.web.link(node, unparsedFile, DEFERRED);
      }
      return node;
    });
  }

  /** Lets a node reach every member of the class that a dotted path names, if it names one. */
  openClassAt(file: SourceFile, text: string, from: Node): void {
    const { nodes, classes } = this.builder;
    const names = namesIn(text);
    const last = names.length < 2
      ? []
      : nodes.program.declarations.alongPath(file, names).at(-1) ?? [];
    for (const found of last.flatMap(undecorated)) {
      if (found.kind !== "definition" || found.definition.fact.kind !== "class") continue;
      nodes.web.link(from, classes.anyMember(found.definition), DEFERRED);
    }
  }

  /** Links the strings that hold more than a name: templates, and in a test also commands. */
  linkTexts(file: SourceFile): void {
    const { nodes, graph } = this.builder;
    if (!this.builder.isTestSide(file.path)) return this.#linkInlineTemplates(file);
    const text = graph.index.text(file.path) ?? "";
    const { layout } = this.builder.linkerOf(file);
    const visit = (owner: Definition) => {
      for (const symbol of layout.childrenOf(owner)) {
        const { start, end, kind } = symbol.fact;
        if (kind === "class" || kind === "suite") visit(symbol);
        else this.#linkText(nodes.code(symbol), text.slice(start, end));
      }
    };
    visit(file.module);
  }

  /** Links the words inside the quotes of a test's source, and those that lead into Django. */
  #linkText(from: Node, source: string): void {
    if (this.builder.usesDjango) linkDjangoEntries(this.builder, from, source);
    const quoted = quotedIn(source);
    this.linkWords(from, quoted.join(" "));
    // A test that holds source code means to run it.
    const { web, loadsByName } = this.builder.nodes;
    if (quoted.some((text) => SOURCE_CODE.test(text))) web.link(from, loadsByName, DEFERRED);
  }

  /** `"{user.name}".format(…)` and `"{{ user.name }}"` read members that no code names. */
  #linkInlineTemplates(file: SourceFile): void {
    const { nodes, graph } = this.builder;
    const text = file.language.hasFormatStrings ? graph.index.text(file.path) ?? "" : "";
    for (const { index, 0: field } of text.matchAll(TEMPLATE_FIELD)) {
      const line = text.slice(text.lastIndexOf("\n", index) + 1, index);
      if (!/["']/.test(line) || /\br?fr?["']/i.test(line)) continue;
      this.linkWords(nodes.code(symbolAround(file, index)), field);
    }
  }

  /** Whether the file is written to be started, and not only imported. */
  isProgram(file: SourceFile): boolean {
    return this.builder.linkerOf(file).layout.hasMainBlock ||
      /(^|\/)(__main__\.py$|bin\/)/.test(file.path);
  }

  /** Links whatever could be a name within some text: a template, a doctest, a command line. */
  linkWords(from: Node, text: string): void {
    const { nodes } = this.builder;
    for (const word of wordsIn(text)) {
      if (this.builder.isDefined(word)) nodes.web.link(from, nodes.word(word), { deferred: true });
    }
  }

  /** Links a file and its top-level symbols to the strings that could load them. */
  link(file: SourceFile): void {
    const { nodes, nodes: { web }, packages } = this.builder;
    const { path } = file;
    const { layout } = this.builder.linkerOf(file);
    const moduleNamed = this.#moduleNamed(file);
    for (const symbol of layout.childrenOf(file.module)) this.#linkSymbol(symbol, moduleNamed);
    if (this.builder.isLoadedByRunner(path)) return;

    const isProgram = this.isProgram(file);
    const isUnimported = !this.builder.isImported(path);
    web.link(nodes.script(path), nodes.imported(path));
    const name = wordFor(path);
    if (name) {
      const word = nodes.word(name);
      const started = { when: nodes.spawns };
      const loaded = { when: nodes.loadsByName, deferred: true };
      // A test can start a program of any package.
      if (isProgram || isUnimported) web.link(word, nodes.script(path), started);
      else packages.linkByName(word, nodes.script(path), path, started);
      packages.linkByName(word, nodes.imported(path), path, loaded);
      if (isUnimported && !isProgram && !isFoundByDjango(this.builder, path)) {
        packages.linkByName(word, nodes.module(path), path, loaded);
      }
    }
    if (isProgram && /(^|\/)(__main__\.py$|bin\/|cli\.)/.test(path)) {
      web.link(nodes.spawns, nodes.script(path));
    }
  }

  /** A string that is one name. */
  #name(text: string): Node {
    const { nodes } = this.builder;
    return this.builder.once(`name ${text}`, () => {
      const node = nodes.web.node();
      nodes.web.link(node, nodes.word(text));
      nodes.web.link(node, nodes.member(text), DEFERRED);
      nodes.web.link(node, nodes.member(text), { when: nodes.readsByName, isRareOnLoading: true });
      return node;
    });
  }

  #linkSymbol(symbol: Definition, moduleNamed: Node): void {
    const { nodes } = this.builder;
    const { fact: { name, kind }, file: { path } } = symbol;
    if (kind === "test" || kind === "suite" || this.builder.isTest(symbol)) return;
    this.builder.packages.linkByName(nodes.global(name), nodes.value(symbol), path);
    this.builder.packages.linkByName(nodes.global(name), nodes.imported(path), path, DEFERRED);

    // pytest itself finds what is decorated there: a fixture is asked for by its name.
    if (this.builder.isLoadedByRunner(path) && symbol.fact.decorators.length > 0) return;
    const loaded = nodes.web.node();
    nodes.web.link(nodes.word(name), loaded, { when: nodes.loadsByName, deferred: true });
    nodes.web.link(loaded, nodes.value(symbol), { when: moduleNamed });
  }

  /** What a loader needs besides a symbol's name. Django imports every view and model at its start. */
  #moduleNamed({ path, language }: SourceFile): Node {
    const { nodes, nodes: { web }, usesDjango } = this.builder;
    const imported = nodes.imported(path);
    if (!usesDjango || !language.hasDottedModules || this.builder.isTestSide(path)) return imported;
    const node = web.node(`the name of ${path}`);
    const ways = [
      nodes.word(wordFor(path) ?? path),
      nodes.moduleReference(path),
      nodes.module(path),
    ];
    for (const from of ways) web.link(from, node, { when: imported });
    return node;
  }

  /** True where the whole path leads to something in the repository. */
  #linkDottedPath(file: SourceFile, names: readonly string[], from: Node): boolean {
    if (names.length < 2) return false;
    const { nodes, notes } = this.builder;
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
        if (!notes.modules.includes(path)) notes.modules.push(path);
        nodes.web.link(from, isLast ? nodes.module(path) : nodes.imported(path), DEFERRED);
      }
    });
    const isSetting = isDjangoSettings(this.builder, file.path);
    return steps.length === names.length &&
      steps.at(-1)!.some(({ kind }) => kind === "definition" || (isSetting && kind === "module"));
  }

  /** `"visit_" + kind` may be any member that starts so, and `f"plugins.{name}"` any such module. */
  #prefix(prefix: string): Node {
    const { nodes, notes, indexed, packages, unparsedFiles } = this.builder;
    const node = nodes.web.node(`"${prefix}…"`);
    this.#byStart ??= Map.groupBy([...this.builder.definedNames()], (name) => name.slice(0, 2));
    if (prefix.length > 1) notes.prefixes.push(prefix);
    const names = this.#byStart.get(prefix.slice(0, 2)) ?? [];
    for (const name of names.filter((one) => one.startsWith(prefix))) {
      nodes.web.link(node, this.#name(name));
      nodes.web.link(node, nodes.member(name), { when: nodes.readsByName });
    }
    for (const template of unparsedFiles.startingWith(prefix)) {
      nodes.web.link(node, template, DEFERRED);
    }
    const folder = prefix.replace(/^[./]+/, "").replaceAll(".", "/");
    for (const path of folder.includes("/") ? indexed : []) {
      if (!path.includes(folder) || !`/${path}`.includes(`/${folder}`)) continue;
      if (this.builder.isTestFile(path)) continue;
      const options = { when: loaderFor(this.builder, path), deferred: true };
      packages.linkByName(node, nodes.module(path), path, options);
    }
    return node;
  }

  /** `name = "package.module:function"` in a manifest: a console script, or a plugin. */
  linkEntryPoints(): void {
    const { nodes, indexed, graph: { index, program } } = this.builder;
    nodes.web.link(nodes.spawns, nodes.loadsByName);
    nodes.web.link(nodes.spawns, nodes.loadsPlugins);
    for (const manifest of index.snapshot.list().paths.filter((path) => MANIFEST.test(path))) {
      const folder = manifest.replace(/[^/]*$/, "");
      // A module is looked up from some file of the project, and no file finds itself.
      const inside = [...indexed].filter((path) =>
        path.startsWith(folder) && languageOf(path)!.hasDottedModules
      );
      for (const [, path] of (index.text(manifest) ?? "").matchAll(ENTRY_POINT)) {
        for (const file of inside.slice(0, 2)) {
          this.#linkDottedPath(program.file(file), namesIn(path), nodes.loadsPlugins);
        }
      }
    }
  }
}

const DEFERRED = { deferred: true };
const TEMPLATE_FIELD = /\{[{%]? ?\w*\.\w[^{}\n]*\}/g;
const SOURCE_CODE = /(?:^|["'`;]|\\n)\s*(?:import [\w{*]|from [\w.]+ import )/m;
const MANIFEST = /(^|\/)(pyproject\.toml|setup\.cfg|setup\.py)$/;
const ENTRY_POINT = /=\s*["']?(?:[\w-]+\s*=\s*)?([\w.]+:[\w.]+)/g;

/** JavaScript's `import()` leaves no name to tell it by, so its prefix alone must do. */
function loaderFor({ nodes }: WebBuilder, path: string): Node | undefined {
  return dialectOf(path)?.loadsThroughFunctions ? nodes.loadsByName : undefined;
}
