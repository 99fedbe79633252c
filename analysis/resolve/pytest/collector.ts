/**
 * pytest's collection, without running anything: the tests that each file yields.
 * https://docs.pytest.org/en/stable/explanation/goodpractices.html#test-discovery
 * @module
 */

import { Flag } from "../../collect/facts.ts";
import { lastName } from "../../collect/children.ts";
import { Key } from "../../store/keys.ts";
import { memo } from "../../base/maps.ts";
import type { Program } from "../program.ts";
import type { Definition, SourceFile, Variable } from "../source_file.ts";
import { configuredPath, folderOf, foldersAbove } from "../../base/paths.ts";
import { decoratorsOf, definitionsHeld, namespaceOf, stringsIn } from "./namespaces.ts";
import { Plugins } from "./plugins.ts";
import { conftestPaths, TestFiles } from "../../languages/python/pytest/test_files.ts";
import { truthAt } from "../written_calls.ts";

/** Where pytest stands when it runs something: a module, and the classes in it, outermost first. */
export interface Position {
  readonly file: SourceFile;
  readonly classes: readonly Definition[];
}

/** A test, before parametrization. */
export interface Item extends Position {
  readonly id: string;
  /** A function, or a variable that holds one which a factory made. */
  readonly definition: Definition;
}

/** The outside names of the decorators that make a fixture. */
export const FIXTURE_DECORATOR = /^_?pytest\w*(?:\.\w+)?\.(?:yield_)?fixture$/;

/** The one collector of a program. */
export function collectorOf(program: Program): TestCollector {
  let collector = collectors.get(program);
  if (!collector) collectors.set(program, collector = new TestCollector(program));
  return collector;
}

const collectors = new WeakMap<Program, TestCollector>();

export class TestCollector {
  readonly files: TestFiles;
  readonly plugins: Plugins;
  readonly #items = new Map<string, readonly Item[]>();
  readonly #byDefinition = new Map<string, Map<Definition, Item[]>>();
  #stars?: readonly string[];
  #testPaths?: ReadonlySet<string>;

  constructor(private readonly program: Program) {
    this.files = new TestFiles(program.index);
    this.plugins = new Plugins(program, this.files);
  }

  /** Every test file of the index. */
  get testPaths(): ReadonlySet<string> {
    return this.#testPaths ??= new Set(this.program.index.files.filter((it) => this.files.has(it)));
  }

  itemsIn(path: string): readonly Item[] {
    return memo(this.#items, path, () => {
      if (!this.#isTestPath(path) || this.#isIgnored(path)) return [];
      const file = this.program.file(path);
      if (this.#testAttribute(file.module) === false) return [];
      const items = this.#collect(path, { file, classes: [] });
      if (this.files.unittest.of(path)?.name !== "django") return items;
      // Django runs only `TestCase`s, and each once, however many test files import it.
      return items.filter(({ classes: [suite] }) =>
        suite && this.isUnittest(suite) &&
        (suite.file === file || !this.#isTestPath(suite.path))
      );
    });
  }

  /** The tests that run this function: in its own file, in subclasses, and where it is imported. */
  itemsOf(definition: Definition): readonly Item[] {
    const { parent } = definition;
    if (definition.file.language.testsAreBlocks || !parent || parent.isFunction) return [];
    const paths = this.#pathsRunning(definition, parent).filter((path) => this.#isTestPath(path));
    return [...new Set(paths)].sort().flatMap((path) =>
      memo(this.#byDefinition, path, () => Map.groupBy(this.itemsIn(path), (it) => it.definition))
        .get(definition) ?? []
    );
  }

  #isTestPath(path: string): boolean {
    return this.program.index.isIndexed(path) && this.files.has(path);
  }

  #pathsRunning(definition: Definition, parent: Definition): string[] {
    const { program } = this;
    if (this.#couldBeTest(definition)) {
      const holders = parent.parent
        ? [parent, ...program.hierarchy.subclassesOf(parent)]
        : [definition];
      return [...holders.flatMap((holder) => this.#pathsNaming(holder)), ...this.#starTests];
    }
    // Elsewhere it can be a test only under another name.
    const renaming = program.pathsWith(Key.alias(definition.fact.name));
    const isMarked = program.pathsWith("__test__").has(definition.path);
    const stars = renaming.size > 0 || isMarked ? this.#starTests : [];
    return [definition.path, ...renaming, ...stars];
  }

  /** The files that may hold a definition, or the class around it, under some name. */
  pathsShowing(definition: Definition): string[] {
    return [...this.#pathsNaming(definition), ...this.program.pathsWith(Key.star)];
  }

  #pathsNaming(definition: Definition): string[] {
    while (definition.parent?.parent) definition = definition.parent;
    return [definition.path, ...this.program.pathsWith(definition.name)];
  }

  /** The test files that have a star import. */
  get #starTests(): readonly string[] {
    return this.#stars ??= [...this.program.pathsWith(Key.star)].filter((path) =>
      this.#isTestPath(path)
    );
  }

  /** Whether `unittest`, or a framework's subclass of its `TestCase`, runs the class. */
  isUnittest(cls: Definition): boolean {
    const { hierarchy } = this.program;
    return hierarchy.extendsExternal(cls, /TestCase$|^(?:absl|tornado)\..*Test\w*$/) ||
      hierarchy.classesOf(cls).some(({ file, fact }) =>
        fact.bases.some((base) =>
          lastName(file.exprs, base)?.endsWith("TestCase") &&
          this.program.definitionsOf(file, base).length === 0
        )
      );
  }

  /** Whether a `conftest.py` lists the file, or a folder above it, outside any condition. */
  #isIgnored(path: string): boolean {
    const { program } = this;
    const steps = [path, ...foldersAbove(path)];
    return ["collect_ignore", "collect_ignore_glob"].some((name) =>
      conftestPaths(path).filter((it) => program.pathsWith(Key.member(name)).has(it)).some((it) => {
        const file = program.file(it);
        const list = file.module.members.get(name);
        const start = list?.definition?.fact.start;
        if (start === undefined || list?.fact.values.length !== 1) return false;
        if (start > 0 && program.index.text(it)?.[start - 1] !== "\n") return false;
        return stringsIn(file, list.fact.values[0]).some((pattern) =>
          steps.some((step) => this.files.matches(configuredPath(folderOf(it), pattern), step))
        );
      })
    );
  }

  /** Spares the search for subclasses where a method's name already rules it out. */
  #couldBeTest({ file, fact: { name } }: Definition): boolean {
    return name.startsWith("test") || name === "runTest" ||
      this.files.takesName(file.path, "python_functions", name);
  }

  #collect(prefix: string, position: Position): Item[] {
    const { file, classes } = position;
    const suite = classes.at(-1);
    const isUnittest = suite !== undefined && this.isUnittest(suite);
    const names = namespaceOf(this.program, suite ?? file.module);
    const items: Item[] = [];
    for (const [name, variable] of names) {
      const id = `${prefix}::${name}`;
      const isTestName = isUnittest
        ? name.startsWith("test")
        : this.files.takesName(file.path, "python_functions", name);
      if (!isTestName && !this.#couldBeSuite(file, name, variable)) continue;
      const held = definitionsHeld(this.program, variable);
      for (const definition of held.length > 0 ? held : this.#factoryMade(variable)) {
        if (definition.fact.kind !== "class") {
          if (this.#isTest(definition, isTestName)) items.push({ ...position, id, definition });
        } else if (!isUnittest && this.#isSuite(position, name, definition)) {
          items.push(...this.#collect(id, { file, classes: [...classes, definition] }));
        }
      }
    }
    const fallback = isUnittest && items.length === 0 && names.get("runTest");
    if (!fallback) return items;
    return definitionsHeld(this.program, fallback)
      .map((definition) => ({ ...position, id: `${prefix}::runTest`, definition }));
  }

  /** Spares following each import of a test file into the code under test. */
  #couldBeSuite(file: SourceFile, name: string, { file: home, fact }: Variable): boolean {
    return this.files.takesName(file.path, "python_classes", name) ||
      /Test|Case|Suite/.test(name) ||
      fact.values.some((id) => home.exprs[id].kind !== "import");
  }

  #isTest(definition: Definition, isTestName: boolean): boolean {
    return (this.#testAttribute(definition) ?? isTestName) &&
      definition.fact.kind !== "type" && !definition.is(Flag.getter | Flag.setter) &&
      !decoratorsOf(this.program, definition).some(({ name }) => FIXTURE_DECORATOR.test(name));
  }

  #isSuite({ file, classes }: Position, name: string, cls: Definition): boolean {
    const attribute = this.#testAttribute(cls);
    if (attribute === false || classes.includes(cls)) return false;
    const isUnittest = this.isUnittest(cls);
    if (!isUnittest && !attribute && !this.files.takesName(file.path, "python_classes", name)) {
      return false;
    }
    return !this.#isAbstract(cls) && (isUnittest || !this.#hasConstructor(cls));
  }

  #hasConstructor(cls: Definition): boolean {
    return this.program.hierarchy.classesOf(cls).some((base) =>
      base.members.has("__init__") || base.members.has("__new__") ||
      decoratorsOf(this.program, base).some(({ name }) => name === "dataclasses.dataclass")
    );
  }

  #isAbstract(cls: Definition): boolean {
    const { program } = this;
    const isChecked = program.hierarchy.extendsExternal(cls, /^abc\.ABC$/) ||
      program.hierarchy.classesOf(cls).some(({ file, fact }) =>
        fact.conforms.some((id) => program.externalNameOf(file, id) === "abc.ABCMeta")
      );
    return isChecked && [...namespaceOf(program, cls).values()]
      .flatMap((variable) => definitionsHeld(program, variable))
      .flatMap((method) => decoratorsOf(program, method))
      .some(({ name }) => name.startsWith("abc.abstract"));
  }

  /** `__test__`, as set by `f.__test__ = …`, or in the body of the module, class or a base. */
  #testAttribute(definition: Definition): boolean | undefined {
    const { program } = this;
    const isClass = definition.fact.kind === "class";
    for (const owner of isClass ? program.hierarchy.classesOf(definition) : [definition]) {
      const { file, fact, members } = owner;
      const stored = file.mentionsOf("__test__").map((id) => file.exprs[id]).find((expr) =>
        expr.kind === "member" && expr.usage === "write" &&
        lastName(file.exprs, expr.object) === fact.name
      );
      const at = stored?.kind === "member"
        ? stored.at
        : members.get("__test__")?.definition?.fact.at;
      if (at !== undefined) return truthAt(program, file, at);
    }
    return undefined;
  }

  /** `test_x = make_test(…)` is a test if `make_test` defines a function to return. */
  #factoryMade({ file, fact, definition }: Variable): Definition[] {
    const isMade = fact.values.some((id) => {
      const expr = file.exprs[id];
      return expr.kind === "call" &&
        this.program.definitionsOf(file, expr.callee).some((factory) =>
          factory.fact.returns.some((returned) =>
            this.program.declarationsOf(factory.file, returned).some((found) =>
              found.kind === "definition"
                ? found.definition.isFunction
                : found.kind === "variable" &&
                  definitionsHeld(this.program, found.variable).length > 0
            )
          )
        );
    });
    return isMade && definition ? [definition] : [];
  }
}
