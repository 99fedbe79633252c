/**
 * The filters, tags and global functions that a repository gives to its templates, and their uses.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, callAt, callsNamed } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import type { Link, Linker, Span } from "../framework.ts";
import { decoratorsOf, stringAt } from "../syntax.ts";
import { directivesIn, tagsIn } from "./directives.ts";
import { loadedBy } from "./libraries.ts";

interface Helper {
  readonly kind: "filter" | "tag" | "global";
  readonly name: string;
  readonly definition: Definition;
  /** The file that registers it. */
  readonly library: string;
}

export class TemplateHelpers implements Linker {
  readonly #program: Program;
  readonly #byPath = new Map<string, readonly Helper[]>();
  #paths?: readonly string[];
  #all?: Map<string, Helper[]>;

  constructor({ program }: Solver) {
    this.#program = program;
  }

  wordsFor(definition: Definition): string[] {
    if (definition.kind === "module") return [libraryName(definition.path)];
    if (!definition.isFunction || !definition.file.language.hasKeywordArguments) return [];
    // Every question about a function comes here, so only the files that could register it are read.
    const program = this.#program;
    const names = [...program.declarations.aliasesOf(definition)];
    return this.#registrars()
      .filter((path) =>
        path === definition.path || names.some((it) => program.pathsWith(it).has(path))
      )
      .flatMap((path) => this.#helpersIn(path))
      .filter((it) => it.definition === definition).map(({ name }) => name);
  }

  linksIn(file: SourceFile): Link[] {
    if (!file.isTemplate) return [];
    const linksOf = (span: Span, kind?: Helper["kind"]) =>
      this.named(span, kind).map((target): Link => ({ ...span, target, kind: "template" }));
    const listed = [...tagsIn(file, "load"), ...tagsIn(file, "filter")]
      .flatMap(({ expr }) => expr.arguments.flatMap(({ value }) => stringAt(file, value) ?? []));
    const globals = file.exprs.flatMap((expr, id) =>
      expr.kind === "name" && expr.variable === NONE
        ? { file, id, at: expr.at, word: expr.name }
        : []
    );
    return [
      ...directivesIn(file).flatMap(({ span, kind }) => linksOf(span, kind)),
      ...listed.flatMap((span) => {
        const libraries = this.#libraries(span.word)
          .map((path): Link => ({
            ...span,
            target: this.#program.file(path).module,
            kind: "template",
          }));
        return libraries.length > 0 ? libraries : linksOf(span);
      }),
      ...globals.flatMap((span) => linksOf(span, "global")),
    ];
  }

  /** The functions that a name means in its template. One in a Django library must be loaded. */
  named({ file, word }: Span, kind?: Helper["kind"]): Definition[] {
    const isLoaded = (name: string) =>
      !name || loadedBy(file).some(({ word }) => word === name) || this.#isBuiltIn(name);
    return (this.#helpers().get(word) ?? [])
      .filter((helper) =>
        helper.kind === (kind ?? helper.kind) && isLoaded(libraryName(helper.library))
      )
      .map(({ definition }) => definition);
  }

  /** Whether the settings list it under the template engine's `builtins`. */
  #isBuiltIn(library: string): boolean {
    const program = this.#program;
    return [...program.pathsWith("builtins")].some((path) =>
      program.pathsWith(library).has(path) && program.pathsWith(Key.member("TEMPLATES")).has(path)
    );
  }

  #libraries(name: string): string[] {
    return [...this.#program.pathsWith("Library")].filter((path) => libraryName(path) === name);
  }

  #helpers(): Map<string, Helper[]> {
    return this.#all ??= Map.groupBy(
      this.#registrars().flatMap((path) => this.#helpersIn(path)),
      ({ name }) => name,
    );
  }

  /** The files that may register a helper, sorted. */
  #registrars(): readonly string[] {
    return this.#paths ??= [
      ...new Set(REGISTRY_WORDS.flatMap((word) => [...this.#program.pathsWith(word)])),
    ].sort();
  }

  #helpersIn(path: string): readonly Helper[] {
    return memo(this.#byPath, path, () => {
      const file = this.#program.file(path);
      if (file.isTemplate || !file.language.hasKeywordArguments) return [];
      return [...this.#registeredIn(file), ...this.#storedIn(file)];
    });
  }

  #registeredIn(file: SourceFile): Helper[] {
    const program = this.#program;
    const decorators = new Map(
      file.definitions.flatMap((it) => decoratorsOf(it).map(({ id }) => [id, it] as const)),
    );
    return Object.entries(REGISTRARS).flatMap(([registrar, kind]) =>
      callsNamed(file, registrar).flatMap((call) => {
        if (!isDistinctive(registrar) && !this.#isLibrary(file, call.receiver)) return [];
        const given = call.expr.arguments.map(({ value }) => value);
        const decorated = decorators.get(call.id);
        const functions = decorated
          ? [decorated]
          : given.flatMap((id) => program.definitionsOf(file, id));
        const names = [argumentOf(call, "name"), ...registrar === "inclusion_tag" ? [] : given];
        const name = names.map((id) => stringAt(file, id)?.word).find(Boolean);
        return functions.filter(({ isFunction }) => isFunction).map((definition) => (
          { kind, name: name ?? definition.name, definition, library: file.path }
        ));
      })
    );
  }

  #isLibrary(file: SourceFile, id: ExprId): boolean {
    return id !== NONE &&
      this.#program.declarationsOf(file, id).some((found) =>
        found.kind === "variable" &&
        callAt(found.variable.file, found.variable.fact.values[0])?.name === "Library"
      );
  }

  /** Jinja's `env.filters["name"] = function` and `env.globals.update(name=function)`. */
  #storedIn(file: SourceFile): Helper[] {
    const { exprs } = file;
    const entries = [
      ...file.facts.stores.flatMap(({ target, value }) => {
        const slot = exprs[target];
        return slot.kind === "index"
          ? { table: slot.object, name: stringAt(file, slot.keys[0])?.word, value }
          : [];
      }),
      ...callsNamed(file, "update").flatMap(({ receiver: table, expr }) =>
        expr.arguments.flatMap(({ name, value }) =>
          name ? { table, name, value } : [value, ...file.assignmentsOf(value)].flatMap((id) => {
            const dict = exprs[id];
            return (dict.kind === "container" ? dict.entries : [])
              .map(({ key, value }) => ({ table, name: stringAt(file, key)?.word, value }));
          })
        )
      ),
    ];
    return entries.flatMap(({ table, name, value }) => {
      const holder = exprs[table]?.kind === "member" || exprs[table]?.kind === "name"
        ? lastName(exprs, table)
        : undefined;
      const tables = [holder, ...this.#tablesUpdatedWith(file, holder)];
      // A test, as in `n is prime`, is read as a global is.
      const isGlobal = tables.includes("globals") || tables.includes("tests");
      const kind = tables.includes("filters") ? "filter" : isGlobal && "global";
      if (!kind || !name || !/jinja|\benv/i.test(this.#program.index.text(file.path)!)) return [];
      return this.#program.definitionsOf(file, value)
        .map((definition): Helper => ({ kind, name, definition, library: "" }));
    });
  }

  #tablesUpdatedWith(file: SourceFile, name: string | undefined): (string | undefined)[] {
    return callsNamed(file, "update")
      .filter((call) =>
        call.receiver !== NONE &&
        call.expr.arguments.some(({ value }) => lastName(file.exprs, value) === name)
      )
      .map(({ receiver }) => lastName(file.exprs, receiver));
  }
}

const REGISTRARS: Readonly<Record<string, Helper["kind"]>> = {
  filter: "filter",
  tag: "tag",
  simple_tag: "tag",
  simple_block_tag: "tag",
  inclusion_tag: "tag",
  template_filter: "filter",
  app_template_filter: "filter",
  add_template_filter: "filter",
  add_app_template_filter: "filter",
  template_test: "global",
  app_template_test: "global",
  add_template_test: "global",
  template_global: "global",
  app_template_global: "global",
  add_template_global: "global",
  add_app_template_global: "global",
};

const REGISTRY_WORDS = [
  ...["Library", "filters", "globals", "jinja_env", "Environment"],
  ...Object.keys(REGISTRARS).filter(isDistinctive),
];

/** Whether no other library has a method of this name. */
function isDistinctive(registrar: string): boolean {
  return registrar.includes("_");
}

/** What `{% load %}` calls a file; empty for one that is no library. */
function libraryName(path: string): string {
  return /(?:^|\/)templatetags\/(\w+)\.py$/.exec(path)?.[1] ?? "";
}
