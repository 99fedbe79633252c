/**
 * Where each test enters the web: its own code, its fixtures and hooks, and the files that the
 * runner loads for it.
 * @module
 */

import { isNamed } from "../../collect/children.ts";
import type { Test } from "../../graph/tests/finder.ts";
import { languageOf, LANGUAGES } from "../../languages/languages.ts";
import { Fixtures } from "../../resolve/pytest/fixtures.ts";
import { isTest, testFinderFor } from "../../graph/tests/tests.ts";
import { foldersAbove, inFolder } from "../../base/paths.ts";
import { memo } from "../../base/maps.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { APP_FIXTURES, PLUGIN_FIXTURES, SPAWNING_FIXTURES } from "./conventions.ts";
import { generatesTests } from "./generated_tests.ts";
import { isTopLevel } from "./layout.ts";
import { linkSharedState } from "./shared_state.ts";
import type { Node } from "./web.ts";

/** A test, and its node. */
export interface TestRoot {
  readonly id: string;
  readonly path: string;
  readonly node: Node;
}

export class TestRoots {
  /** In the order of their files, then of the source. */
  all: readonly TestRoot[] = [];
  /** Those of the part that is being written. */
  readonly #byId = new Map<string, Node>();
  readonly #withFixtures = new Set<Definition>();
  readonly #isTest = new Map<Definition, boolean>();
  readonly #fixtures: Fixtures;
  readonly #outsideClient: Node;

  constructor(private readonly builder: WebBuilder) {
    this.#fixtures = new Fixtures(builder.nodes.program);
    this.#outsideClient = builder.nodes.web.named("a plugin's fixture");
  }

  /** Lists the tests of all parts. */
  gather(): void {
    const { web } = this.builder.nodes;
    this.all = this.builder.noted("roots").map(([id, path, node]) => ({
      id,
      path,
      node: web.at(node),
    }));
  }

  /** Whether it is a test's own code, in its own file or in one that inherits it. */
  isTest(definition: Definition): boolean {
    const { graph } = this.builder;
    const { path, id, name, kind } = definition;
    return memo(this.#isTest, definition, () => {
      const isCandidate = this.builder.isTestSide(path) ||
        (kind === "method" && /^test/.test(name));
      return isCandidate && isTest(graph, graph.symbolAt(path, id));
    });
  }

  /** Adds a file's tests, and links what it does for the tests of any file. */
  link(file: SourceFile): void {
    const { path } = file;
    if (this.builder.isTestFile(path)) {
      for (const test of testFinderFor(this.builder.graph, path).testsIn(path)) {
        this.#linkTest(test);
      }
      this.#addUnseen(file);
    }
    this.#linkSurroundings(file);
    this.#byId.clear();
    this.#withFixtures.clear();
  }

  /** Adds a file whose examples pytest runs as doctests. They can name anything. */
  addDoctests(path: string, examples: string): void {
    const { nodes, dynamic } = this.builder;
    const node = this.#addRoot(path, path);
    nodes.web.link(node, nodes.loadsByName);
    nodes.web.link(node, this.builder.packages.running(LANGUAGES.python));
    dynamic.linkWords(node, examples);
  }

  #linkTest({ id, path, symbol, suite }: Test): void {
    const { nodes } = this.builder;
    const root = this.#addRoot(id, path);
    const own = this.builder.graph.definitionOf(symbol);
    nodes.web.link(root, nodes.code(own));
    if (own === own.file.module) this.#linkAllOf(own.file, root);
    if (suite) nodes.web.link(root, nodes.value(this.builder.graph.definitionOf(suite)));
    if (own.file.language.injectsFixtures) this.#linkFixtures(own);
  }

  /** Tests that only the runner can list: made by a loop, or inherited from a library's class. */
  #addUnseen(file: SourceFile): void {
    const { nodes, classes } = this.builder;
    const { path } = file;
    const isGenerated = generatesTests(this.builder.linkerOf(file));
    if ((isGenerated || file.facts.errors.length > 0) && !this.#byId.has(path)) {
      const root = this.#addRoot(path, path);
      this.#linkAllOf(file, root);
      if (isGenerated) this.#linkTemplates(file, root);
      // Its tests are not known, so they may ask for any fixture.
      for (const folder of file.language.injectsFixtures ? foldersAbove(path) : []) {
        const conftest = inFolder(folder, "conftest.py");
        if (this.builder.indexed.has(conftest)) nodes.web.link(root, nodes.module(conftest));
      }
    }
    if (file.language.testsAreBlocks) return;
    for (const symbol of this.builder.linkerOf(file).layout.childrenOf(file.module)) {
      const { kind, name } = symbol.fact;
      const value = file.exprs[file.module.members.get(name)?.fact.values[0] ?? -1];
      const isSuite = kind === "class"
        ? classes.mayInheritTests(symbol)
        : value?.kind === "member" && value.name === "TestCase";
      if (!isSuite || !name.startsWith("Test")) continue;
      nodes.web.link(this.#addRoot(`${path}::${name}`, path), nodes.value(symbol));
    }
  }

  /** The runner calls `setUp` and the tests of any test-side class that a file uses as a value. */
  #linkTemplates(file: SourceFile, root: Node): void {
    const { nodes, graph } = this.builder;
    const { targets } = this.builder.linkerOf(file);
    const bases = new Set(file.definitions.flatMap(({ fact }) => fact.bases));
    const named = file.exprs
      .flatMap((expr, id) => isNamed(expr) && !bases.has(id) ? targets.definitionsOf(id) : [])
      .filter(({ kind, path }) => kind === "class" && this.builder.isTestSide(path));
    for (const cls of new Set(named.flatMap((one) => graph.program.hierarchy.classesOf(one)))) {
      for (const member of this.builder.reading(cls.file).layout.childrenOf(cls)) {
        nodes.web.link(root, nodes.value(member));
      }
    }
  }

  #linkAllOf(file: SourceFile, root: Node): void {
    const { nodes } = this.builder;
    for (const symbol of this.builder.linkerOf(file).layout.childrenOf(file.module)) {
      if (!this.builder.isTest(symbol)) nodes.web.link(root, nodes.value(symbol));
    }
    for (const node of this.builder.linkerOf(file).origins.statements) nodes.web.link(root, node);
  }

  /** Blocks with computed titles share an id, so each is found from its id, and not the reverse. */
  #linkBlocks(path: string): void {
    const { nodes, graph } = this.builder;
    const finder = testFinderFor(graph, path);
    linkSharedState(this.builder, graph.program.file(path));
    for (const symbol of graph.symbolsIn(path)) {
      const block = this.builder.graph.definitionOf(symbol);
      const tests = symbol.kind === "suite" ? finder.testsAround(symbol) : finder.testsOf(symbol);
      if (symbol.kind !== "test" && symbol.kind !== "suite") continue;
      for (const { id } of tests) {
        const own = symbol.kind === "test" ? this.#byId.get(id) : undefined;
        nodes.web.link(own ?? this.#group(id), nodes.code(block));
      }
    }
  }

  #addRoot(id: string, path: string): Node {
    const { nodes } = this.builder;
    const node = nodes.web.node();
    this.builder.notes.roots.push([id, path, node.id]);
    this.#byId.set(id, node);
    const parts = id.split("::");
    parts.forEach((_, end) =>
      nodes.web.link(node, this.#group(parts.slice(0, end + 1).join("::")))
    );
    nodes.web.link(node, nodes.imported(path));
    // A doctest may stand in a text file, which pytest runs.
    nodes.web.link(node, nodes.everyTest(languageOf(path) ?? LANGUAGES.python));
    return node;
  }

  /** What every test under an id reaches: a file's tests, or a suite's. */
  #group(id: string): Node {
    return this.builder.nodes.hidden("tests", id);
  }

  /** The widest groups that hold these tests and no others, so that a new test needs no new link. */
  #groupsOf(tests: readonly Test[]): Node[] {
    const ids = [...Map.groupBy(tests, ({ path }) => path)].flatMap(([path, own]) => {
      const given = new Set(own.map(({ id }) => id));
      const above = (id: string) =>
        id.split("::").map((_, end, parts) => parts.slice(0, end + 1).join("::"));
      const all = given.has(path) ? [] : testFinderFor(this.builder.graph, path).testsIn(path);
      const partial = new Set(all.flatMap(({ id }) => given.has(id) ? [] : above(id)));
      const widest = (id: string) => above(id).find((group) => !partial.has(group)) ?? id;
      return partial.size === 0 ? path : own.map(({ id }) => widest(id));
    });
    return [...new Set(ids)].map((id) => this.#group(id));
  }

  /** Hooks, `conftest.py` and set-up files, which the runner calls with no mention to show it. */
  #linkSurroundings(file: SourceFile): void {
    const { nodes, graph } = this.builder;
    const finder = testFinderFor(graph, file.path);
    const [module, ...symbols] = graph.symbolsIn(file.path);
    const loadedBy = finder.filesLoading(file.path).map((path) => this.#group(path));
    for (const group of loadedBy) nodes.web.link(group, nodes.imported(file.path));
    if (file.language.testsAreBlocks) {
      if (finder.isTestFile(file.path)) return this.#linkBlocks(file.path);
      for (const group of loadedBy) nodes.web.link(group, nodes.module(file.path));
      return;
    }
    if (loadedBy.length === 0 && !this.builder.isTestSide(file.path)) return;
    for (const symbol of symbols) {
      const definition = this.builder.graph.definitionOf(symbol);
      const isCandidate = symbol.kind !== "class" && !this.builder.isTest(definition) &&
        (symbol.parent === module || isTopLevel(definition.parent!));
      if (!isCandidate) continue;
      const isAskedByPlugin = PLUGIN_FIXTURES.test(symbol.name) &&
        symbol.fact.decorators.length > 0;
      const tests = isAskedByPlugin ? loadedBy : this.#groupsOf(finder.testsAround(symbol));
      if (symbol.fact.decorators.length > 0) {
        nodes.web.link(nodes.word(symbol.name), nodes.code(definition), {
          when: nodes.namesFixtures,
        });
        this.#linkFixtures(definition);
      }
      if (symbol.name === "app" && definition.isFunction) {
        nodes.web.link(this.#outsideClient, nodes.code(definition), {
          when: nodes.imported(file.path),
        });
        this.#linkFixtures(definition);
      }
      for (const group of tests) nodes.web.link(group, nodes.code(definition));
      if (tests.length > 0 && definition.isFunction) this.#linkFixtures(definition);
    }
  }

  #linkFixtures(start: Definition): void {
    if (this.#withFixtures.has(start)) return;
    this.#withFixtures.add(start);
    this.builder.reading(start.file);
    const { nodes } = this.builder;
    const { parameters } = start.fact;
    if (parameters.some(({ name }) => SPAWNING_FIXTURES.has(name))) {
      nodes.web.link(nodes.code(start), nodes.spawns);
    }
    const requested = parameters.flatMap(({ name }, index) => {
      const found = this.#fixtures.forParameter(start, index);
      if (found.length === 0 && APP_FIXTURES.has(name)) {
        nodes.web.link(nodes.code(start), this.#outsideClient);
      }
      return found;
    });
    for (const fixture of [...requested, ...this.#fixtures.implicitFor(start)]) {
      // An override counts only for the tests that pytest loads it for.
      const when = this.builder.isTestFile(fixture.file.path) && fixture.file !== start.file
        ? nodes.imported(fixture.file.path)
        : undefined;
      nodes.web.link(nodes.code(start), nodes.code(fixture), { when });
      this.#linkFixtures(fixture);
    }
  }
}
