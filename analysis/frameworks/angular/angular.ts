/**
 * Angular's directives, and the inputs and outputs that go by another name. The language itself
 * follows a component whose selector is one tag.
 * @module
 */

import { memo } from "../../base/maps.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { Framework, Label, Link, Linker, Span } from "../framework.ts";
import { type Declared, declaredBy, type Directive, portOf, type Tag } from "./declared.ts";
import { templateFaults } from "./faults.ts";

class Directives implements Linker {
  readonly #program: Program;
  readonly #declared: Declared;
  readonly #links = new Map<SourceFile, readonly Link[]>();

  constructor({ program }: Solver) {
    this.#program = program;
    this.#declared = declaredBy(program);
  }

  wordsFor(definition: Definition): string[] {
    const port = definition.parent?.kind === "class" && portOf(this.#program, definition);
    if (port) return [port.alias?.word ?? definition.name];
    return (definition.kind === "class" ? this.#declared.in(definition.file) : [])
      .filter(({ cls, isPlain }) => cls === definition && !isPlain)
      .flatMap(({ words }) => words.map(({ word }) => word));
  }

  linksIn(file: SourceFile): readonly Link[] {
    const declared = this.#declared;
    return memo(this.#links, file, () =>
      declared.tagsIn(file)
        .flatMap((tag) => declared.at(tag).flatMap((directive) => this.#linksTo(directive, tag))));
  }

  /** Only a name of several words is surely a directive's own, and not HTML's. */
  labelsIn(file: SourceFile): Label[] {
    const as = (role: Label["role"]) => (span: Span): Label => (
      { ...span, table: "selector", name: span.word, role }
    );
    return [
      ...this.#declared.in(file).flatMap(({ words }) => words).map(as("definition")),
      ...this.#declared.tagsIn(file).flatMap((it) => [...it.names, ...it.attributes]).map(
        as("use"),
      ),
    ].filter(({ word }) =>
      /[A-Z-]/.test(word) && !/^(?:ng[A-Z-]|form[A-Z]|router[A-Z-])/.test(word)
    );
  }

  #linksTo({ cls, words, isPlain }: Directive, { names, attributes }: Tag): Link[] {
    const selecting = (isPlain ? [] : [names[0], ...attributes])
      .filter(({ word }) => words.some((it) => it.word === word));
    const ports = this.#declared.portsOf(cls);
    return [
      ...selecting.map((span): Link => ({
        ...span,
        target: cls,
        kind: "template",
        isByLabel: true,
      })),
      ...attributes.flatMap((span) =>
        ports.filter(({ member, alias }) =>
          (alias?.word ?? (!isPlain && member.name)) === span.word
        )
          .map(({ member }): Link => ({ ...span, target: member, kind: "template" }))
      ),
    ];
  }
}

export const ANGULAR: Framework = {
  name: "Angular",
  packages: ["@angular/core"],
  linkers: [Directives],
  faults: templateFaults,
};
