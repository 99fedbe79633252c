/**
 * Which fixtures and set-up functions pytest runs for a test. A name is looked up from where the
 * *test* stands, so one function can get different fixtures in different classes and folders; each
 * answer here is the union over all those positions.
 * https://docs.pytest.org/en/stable/reference/fixtures.html#fixture-availability
 * @module
 */

import { Key } from "../../store/keys.ts";
import { append, memo } from "../../base/maps.ts";
import type { Program } from "../program.ts";
import type { Definition, SourceFile, Variable } from "../source_file.ts";
import { collectorOf, FIXTURE_DECORATOR, type Item, type Position } from "./collector.ts";
import { decoratorsOf, definitionsHeld, namespaceOf } from "./namespaces.ts";
import { stringsIn } from "./namespaces.ts";
import { fetchedFixtures, isRequest, marksOf, usedFixtures } from "./requests.ts";
import { isConftest } from "../../languages/python/pytest/test_files.ts";
import { findArgument, truthAt } from "../written_calls.ts";

/** The functions that run around each test, by what holds them. */
const HOOKS = {
  module: ["setup_module", "teardown_module", "setUpModule", "tearDownModule"],
  function: ["setup_function", "teardown_function"],
  class: ["setup_class", "teardown_class", "setup_method", "teardown_method"],
  unittest: [
    "setUp",
    "tearDown",
    "setUpClass",
    "tearDownClass",
    "asyncSetUp",
    "asyncTearDown",
    "setUpTestData",
  ],
};

const HOOK_NAMES = new Set(Object.values(HOOKS).flat());

interface Fixture {
  /** Its `name=`; otherwise it goes by the name under which a module or class holds it. */
  readonly name: string | undefined;
  readonly autouse: boolean;
}

/** The fixtures of one module or class, by name. */
type Table = ReadonlyMap<string, readonly Definition[]>;

export class Fixtures {
  readonly #collector;
  readonly #plugins;
  readonly #fixtures = new Map<Definition, Fixture | null>();
  readonly #tables = new Map<Definition, Table>();
  readonly #positions = new Map<Definition, readonly Position[]>();
  readonly #implicit = new Map<Definition, readonly Definition[]>();
  readonly #requesters = new Map<Definition, readonly Definition[]>();

  constructor(private readonly program: Program) {
    this.#collector = collectorOf(program);
    this.#plugins = this.#collector.plugins;
  }

  /** The fixtures whose values a test's or a fixture's parameter can get. */
  forParameter(definition: Definition, index: number): readonly Definition[] {
    const parameter = definition.fact.parameters[index];
    if (!definition.file.language.injectsFixtures || !parameter) return [];
    if (this.#fixtureOf(definition)) {
      const isAsked = isRequest(this.program, definition, index, []);
      return isAsked ? this.#forFixture(definition, parameter.name) : [];
    }
    return distinct(
      this.#itemsOf(definition).flatMap((item) => {
        const found = this.#isUnittest(item) ? [] : this.#lookUp(item, parameter.name);
        const isAsked = found.length > 0 &&
          isRequest(this.program, definition, index, marksOf(this.program, definition, item));
        return isAsked ? found : [];
      }),
    );
  }

  /** What runs for it without a parameter: autouse, `usefixtures`, `getfixturevalue`, hooks. */
  implicitFor(definition: Definition): readonly Definition[] {
    if (!definition.file.language.injectsFixtures) return [];
    return memo(this.#implicit, definition, () =>
      distinct(
        this.#fixtureOf(definition)
          ? fetchedFixtures(definition).flatMap((name) => this.#forFixture(definition, name))
          : this.#itemsOf(definition).flatMap((item) => this.#implicitAt(item)),
      ));
  }

  /** The tests and fixtures for which `forParameter` or `implicitFor` gives this function. */
  requestersOf(fixture: Definition): readonly Definition[] {
    if (!fixture.file.language.injectsFixtures || !fixture.isFunction) return [];
    if (!this.#fixtureOf(fixture) && !HOOK_NAMES.has(fixture.fact.name)) return [];
    return memo(this.#requesters, fixture, () => {
      const paths = new Set(
        this.#positionsOf(fixture).flatMap(({ file }) => this.#pathsSeeing(file)),
      );
      const candidates = [...paths].sort().flatMap((path) =>
        this.#askersIn(this.program.file(path))
      );
      return distinct(candidates).filter((asker) =>
        this.implicitFor(asker).includes(fixture) ||
        asker.fact.parameters.some((_, index) => this.forParameter(asker, index).includes(fixture))
      );
    });
  }

  #fixtureOf(definition: Definition): Fixture | undefined {
    if (definition.fact.decorators.length === 0) return undefined;
    return memo(this.#fixtures, definition, () => {
      const { program } = this;
      const use = decoratorsOf(program, definition).find(({ name }) =>
        FIXTURE_DECORATOR.test(name)
      );
      if (!use) return null;
      const name = findArgument(use.call, "name");
      const autouse = findArgument(use.call, "autouse");
      return {
        name: name && stringsIn(use.file, name.value)[0],
        autouse: autouse !== undefined && truthAt(program, use.file, autouse.at) !== false,
      };
    }) ?? undefined;
  }

  /** The solver asks this of every function, and most cannot be tests by their names alone. */
  #itemsOf(definition: Definition): readonly Item[] {
    const { file, fact: { name } } = definition;
    const isPlausible = this.#collector.files.has(file.path) || name.startsWith("test") ||
      this.#collector.files.takesName(file.path, "python_functions", name);
    return isPlausible ? this.#collector.itemsOf(definition) : [];
  }

  #isUnittest({ classes }: Position): boolean {
    return classes.length > 0 && this.#collector.isUnittest(classes.at(-1)!);
  }

  #implicitAt(item: Item): Definition[] {
    const autouse = this.#tablesAt(item).flatMap((table) =>
      [...table].filter(([, fixtures]) => fixtures.some((it) => this.#fixtureOf(it)!.autouse))
    );
    const names = [
      ...this.#collector.files.settingsFor(item.file.path).words("usefixtures") ?? [],
      ...autouse.map(([name]) => name),
      ...usedFixtures(marksOf(this.program, item.definition, item)),
      ...fetchedFixtures(item.definition),
    ];
    return [...names.flatMap((name) => this.#lookUp(item, name)), ...this.#hooksAt(item)];
  }

  #hooksAt(item: Item): Definition[] {
    const { program } = this;
    const suite = item.classes.at(-1);
    const moduleHooks = suite ? HOOKS.module : [...HOOKS.module, ...HOOKS.function];
    const classHooks = this.#isUnittest(item) ? [...HOOKS.class, ...HOOKS.unittest] : HOOKS.class;
    const classes = suite ? program.hierarchy.classesOf(suite) : [];
    return [
      ...moduleHooks.map((name) => item.file.module.members.get(name)),
      ...classHooks.map((name) => classes.find((it) => it.members.has(name))?.members.get(name)),
    ].flatMap((variable) => variable ? definitionsHeld(program, variable) : [])
      .filter((hook) => hook.isFunction && HOOK_NAMES.has(hook.fact.name));
  }

  /** A fixture that asks for its own name gets the one that it overrides. */
  #lookUp(position: Position, name: string, asker?: Definition): readonly Definition[] {
    const chain = this.#tablesAt(position).flatMap((table) =>
      table.has(name) ? [table.get(name)!] : []
    );
    return chain[chain.findLastIndex((found) => found.includes(asker!)) + 1] ?? [];
  }

  /** Besides what it sees itself, a fixture gets any override that stands nearer to a test. */
  #forFixture(asker: Definition, name: string): Definition[] {
    const { program } = this;
    const namesakes = [...program.pathsWith(Key.symbol(name)), ...program.pathsWith(name)]
      .filter((path) => this.#mayHoldFixtures(path))
      .flatMap((path) => program.file(path).definitions)
      .filter((it) => this.#fixtureOf(it) && (this.#fixtureOf(it)!.name ?? it.fact.name) === name);
    const nearer = distinct(namesakes).flatMap((namesake) => this.#positionsOf(namesake))
      .filter((position) => this.#visibleAt(position).includes(asker));
    return distinct(
      [...this.#positionsOf(asker), ...nearer].flatMap((at) => this.#lookUp(at, name, asker)),
    );
  }

  /** Where a fixture or hook stands: in its module and the importers, or its class and subclasses. */
  #positionsOf(definition: Definition): readonly Position[] {
    return memo(this.#positions, definition, () => {
      const { program } = this;
      const parent = definition.parent!;
      if (parent.isFunction) return [];
      const holders = parent.parent
        ? [parent, ...program.hierarchy.subclassesOf(parent)]
        : [definition];
      const files = distinct(holders.flatMap((holder) => this.#collector.pathsShowing(holder)))
        .filter((path) => path.endsWith(".py")).filter((path) =>
          holders.some(({ file }) => file.path === path) || this.#isLoadedByPytest(path)
        ).map((path) => program.file(path));
      const isHook = !this.#fixtureOf(definition);
      return files.flatMap((file) => this.#positionsIn(file)).filter(({ file, classes }) => {
        const holder = classes.at(-1) ?? file.module;
        return isHook || [...this.#tableOf(holder).values()].flat().includes(definition);
      });
    });
  }

  #isLoadedByPytest(path: string): boolean {
    return this.#collector.files.has(path) || isConftest(path) || this.#plugins.isPlugin(path);
  }

  /** The module, each class that it defines, and each that it runs tests in. */
  #positionsIn(file: SourceFile): Position[] {
    const defined = file.definitions.filter(({ isClassLike }) => isClassLike).map(classesAround);
    const running = this.#collector.itemsIn(file.path).map(({ classes }) => classes);
    return distinct([[], ...defined, ...running]).map((classes) => ({ file, classes }));
  }

  #pathsSeeing(file: SourceFile): string[] {
    if (this.#plugins.foldersOf(file).length === 0) return [file.path];
    return this.program.index.files.filter((path) =>
      path === file.path || (this.#plugins.reaches(file, path) &&
        (this.#isLoadedByPytest(path) || this.#mayHoldFixtures(path)))
    );
  }

  #askersIn(file: SourceFile): Definition[] {
    return [
      ...this.#collector.itemsIn(file.path).map(({ definition }) => definition),
      ...this.#positionsIn(file).flatMap((position) => this.#visibleAt(position)),
    ];
  }

  #visibleAt(position: Position): Definition[] {
    return this.#tablesAt(position).flatMap((table) => [...table.values()].flat());
  }

  /** Nearest first. */
  #tablesAt({ file, classes }: Position): Table[] {
    const modules = [file, ...this.#plugins.around(file)].map(({ module }) => module);
    return [...classes.toReversed(), ...modules].map((holder) => this.#tableOf(holder));
  }

  #tableOf(holder: Definition): Table {
    return memo(this.#tables, holder, () => {
      const table = new Map<string, Definition[]>();
      for (const [name, variable] of namespaceOf(this.program, holder)) {
        if (!this.#mayBeFixture(variable)) continue;
        for (const definition of definitionsHeld(this.program, variable)) {
          const fixture = this.#fixtureOf(definition);
          if (fixture) append(table, fixture.name ?? name, definition);
        }
      }
      return table;
    });
  }

  /** Spares following each import of a test file into the code under test. */
  #mayBeFixture({ file, fact }: Variable): boolean {
    return fact.values.some((id) => {
      const expr = file.exprs[id];
      return expr.kind !== "import" ||
        [...this.program.pathsWith(Key.symbol(expr.name))].some((it) => this.#mayHoldFixtures(it));
    });
  }

  #mayHoldFixtures(path: string): boolean {
    return path.endsWith(".py") &&
      ["fixture", "yield_fixture"].some((name) => this.program.pathsWith(name).has(path));
  }
}

function classesAround(cls: Definition): Definition[] {
  return cls.parent?.isClassLike ? [...classesAround(cls.parent), cls] : [cls];
}

function distinct<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}
