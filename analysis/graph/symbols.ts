/**
 * Gives each definition its symbol, and each symbol its id.
 * @module
 */

import { isTemplate } from "../languages/languages.ts";
import { memo } from "../base/maps.ts";
import { qualifiedNames } from "../collect/naming.ts";
import type { Program } from "../resolve/program.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { CodeSymbol } from "./model.ts";

export class Symbols {
  readonly #symbols = new Map<Definition, CodeSymbol>();
  readonly #definitions = new Map<CodeSymbol, Definition>();
  readonly #names = new Map<SourceFile, readonly string[]>();

  constructor(private readonly program: Program) {}

  /** The symbol that a definition is, or belongs to. */
  of({ symbol: definition }: Definition): CodeSymbol {
    return memo(this.#symbols, definition, () => {
      const { file, fact, parent } = definition;
      const qualifiedName = memo(this.#names, file, () =>
        qualifiedNames(file.facts))[definition.id];
      const symbol: CodeSymbol = {
        id: this.#idOf(file, qualifiedName),
        kind: fact.kind,
        name: fact.name,
        qualifiedName,
        path: file.path,
        line: parent ? fact.line : 1,
        parent: parent && this.of(parent),
        fact,
      };
      this.#definitions.set(symbol, definition);
      return symbol;
    });
  }

  /** Gives a definition to a symbol that has none of its own, such as a route. */
  standIn(symbol: CodeSymbol, definition: Definition): void {
    this.#definitions.set(symbol, definition);
  }

  definitionOf(symbol: CodeSymbol): Definition {
    return this.#definitions.get(symbol)!;
  }

  #idOf({ path, language }: SourceFile, qualifiedName: string): string {
    const modules = this.program.modules(path);
    const module = modules.moduleId(path);
    if (!qualifiedName) return module;
    // A package's function `shop.tax` would share its id with a module `shop/tax.py`.
    const isShadowing = language.hasDottedModules && path.endsWith("__init__.py") &&
      modules.submodule({ kind: "file", path }, qualifiedName.split(".")[0]);
    if (isShadowing) return `${module}.__init__.${qualifiedName}`;
    return `${module}${
      language.hasDottedModules && !isTemplate(path) ? "." : "::"
    }${qualifiedName}`;
  }
}
