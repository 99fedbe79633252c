/**
 * Angular's directives, and the inputs and outputs that go by another name. The language itself
 * follows a component whose selector is one tag. Selectors may hold spaces, of which the facts keep
 * no string, so decorators and markup are read from the text.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { NONE } from "../../collect/facts.ts";
import { ANGULAR_TEMPLATES } from "../../languages/typescript/components/formats.ts";
import {
  type Element,
  type Markup,
  scanMarkup,
} from "../../languages/typescript/components/markup.ts";
import { formatOf } from "../../languages/languages.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf } from "../../resolve/written_calls.ts";
import type { Framework, Label, Link, Linker, Span } from "../framework.ts";
import { decoratorsOf, initializerOf, stringAt } from "../syntax.ts";
import { matches, parseSelectors, type Selector } from "./selectors.ts";

interface Directive {
  readonly cls: Definition;
  readonly selectors: readonly Selector[];
  /** The names of the tags and attributes in its selector. */
  readonly words: readonly Span[];
  /** Whether the selector is one tag. */
  readonly isPlain: boolean;
}

/** An input or an output. */
interface Port {
  readonly member: Definition;
  readonly alias: Span | undefined;
}

interface Tag {
  readonly names: readonly Span[];
  readonly attributes: readonly (Span & { readonly value: string | undefined })[];
}

class Directives implements Linker {
  readonly #program: Program;
  readonly #declared = new Map<SourceFile, readonly Directive[]>();
  readonly #ports = new Map<Definition, readonly Port[]>();
  readonly #links = new Map<SourceFile, readonly Link[]>();

  constructor({ program }: Solver) {
    this.#program = program;
  }

  wordsFor(definition: Definition): string[] {
    const port = definition.parent?.kind === "class" && portOf(definition);
    if (port) return [port.alias?.word ?? definition.name];
    return (definition.kind === "class" ? this.#declaredIn(definition.file) : [])
      .filter(({ cls, isPlain }) => cls === definition && !isPlain)
      .flatMap(({ words }) => words.map(({ word }) => word));
  }

  linksIn(file: SourceFile): readonly Link[] {
    const program = this.#program;
    return memo(this.#links, file, () => {
      const tags = this.#tagsIn(file);
      const paths = tags.length > 0 ? DECLARERS.flatMap((it) => [...program.pathsWith(it)]) : [];
      const all = [...new Set(paths)].flatMap((path) => this.#declaredIn(program.file(path)));
      return tags.flatMap((tag) => {
        const attributes = new Map(tag.attributes.map(({ word, value }) => [word, value]));
        return all
          .filter(({ selectors }) =>
            selectors.some((it) => matches(it, tag.names[0].word, attributes))
          )
          .flatMap((directive) => this.#linksTo(directive, tag));
      });
    });
  }

  /** Only a name of several words is surely a directive's own, and not HTML's. */
  labelsIn(file: SourceFile): Label[] {
    const as = (role: Label["role"]) => (span: Span): Label => (
      { ...span, table: "selector", name: span.word, role }
    );
    return [
      ...this.#declaredIn(file).flatMap(({ words }) => words).map(as("definition")),
      ...this.#tagsIn(file).flatMap((it) => [...it.names, ...it.attributes]).map(as("use")),
    ].filter(({ word }) =>
      /[A-Z-]/.test(word) && !/^(?:ng[A-Z-]|form[A-Z]|router[A-Z-])/.test(word)
    );
  }

  #linksTo({ cls, words, isPlain }: Directive, { names, attributes }: Tag): Link[] {
    const selecting = (isPlain ? [] : [names[0], ...attributes])
      .filter(({ word }) => words.some((it) => it.word === word));
    const ports = memo(
      this.#ports,
      cls,
      () =>
        this.#program.hierarchy.classesOf(cls).flatMap((owner) =>
          owner.file.definitions.flatMap((it) => it.parent === owner ? portOf(it) ?? [] : [])
        ),
    );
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

  #declaredIn(file: SourceFile): readonly Directive[] {
    return memo(
      this.#declared,
      file,
      () =>
        this.#options(file, "selector").map(({ cls, start, end }) => {
          const written = this.#program.index.text(file.path)!.slice(start, end);
          const selectors = parseSelectors(written);
          // In `button[save]` the attribute names the directive, and the tag only narrows it.
          const words = selectors.flatMap(({ element, attributes }) =>
            attributes.length > 0 ? attributes.filter(({ value }) => !value) : element!
          ).map(({ name, offset }) => ({ file, id: NONE, at: start + offset, word: name }));
          return { cls, selectors, words, isPlain: /^\w+(?:-\w+)+$/.test(written) };
        }),
    );
  }

  #tagsIn(file: SourceFile): Tag[] {
    const isTemplate = formatOf(file.path) === ANGULAR_TEMPLATES &&
      this.#program.index.isIndexed(file.path);
    const inline = this.#options(file, "template");
    if (!isTemplate && inline.length === 0) return [];
    const text = this.#program.index.text(file.path)!;
    const spanOf = (at: number, word: string) => ({ file, id: NONE, at, word });
    return (isTemplate ? [{ start: 0, end: text.length }] : inline)
      .flatMap((span) => elementsIn(scanMarkup(text, span, { hole: "{{", blocks: "@" }).nodes))
      .map(({ name, start, closing, attributes }) => ({
        names: [start + 1, ...closing === undefined ? [] : [closing]].map((at) => spanOf(at, name)),
        attributes: attributes.map(({ name, at, value }) => {
          const [, opener, word] = /^([[(*]*)([^\])]*)/.exec(name)!;
          const written = value && !opener ? text.slice(value.start, value.end) : undefined;
          return { ...spanOf(at + opener.length, word), value: written };
        }),
      }));
  }

  /** Where the string of an option stands, in the decorator of each class that has it. */
  #options(file: SourceFile, key: string): { cls: Definition; start: number; end: number }[] {
    return file.definitions.flatMap((cls) => {
      const call = cls.kind === "class" &&
        decoratorsOf(cls).find(({ name }) => DECLARERS.includes(name));
      const options = call ? file.exprs[argumentOf(call, "", 0)] : undefined;
      const keys = options?.kind === "container"
        ? options.entries.map((it) => stringAt(file, it.key))
        : [];
      const found = keys.find((it) => it?.word === key);
      if (!found) return [];
      QUOTED.lastIndex = found.at + key.length;
      const [start, end] = QUOTED.exec(this.#program.index.text(file.path)!)?.indices?.[2] ?? [];
      return start === undefined ? [] : { cls, start, end: end! };
    });
  }
}

const DECLARERS = ["Component", "Directive"];
const QUOTED = /["']?\s*:\s*(["'`])([^]*?)(?<!\\)\1/dy;

/** From `@Input("alias")`, `@Output()`, `input(0, { alias })`, `model.required()` and the like. */
function portOf(member: Definition): Port | undefined {
  const { file } = member;
  const decorator = decoratorsOf(member).find(({ name }) => /^(?:In|Out)put$/.test(name));
  const made = initializerOf(member);
  const maker = made?.name === "required" ? lastName(file.exprs, made.receiver) : made?.name;
  const call = decorator ?? (/^(?:input|output|model)$/.test(maker ?? "") ? made : undefined);
  if (!call) return undefined;
  const last = call.expr.arguments.at(-1)?.value ?? NONE;
  const options = file.exprs[last];
  const alias = options?.kind === "container"
    ? options.entries.find(({ key }) => stringAt(file, key)?.word === "alias")?.value
    : decorator && last;
  return { member, alias: stringAt(file, alias) };
}

function elementsIn(nodes: readonly Markup[]): Element[] {
  return nodes.flatMap((node) =>
    node.kind === "hole"
      ? []
      : [...node.kind === "element" ? [node] : [], ...elementsIn(node.children)]
  );
}

export const ANGULAR: Framework = {
  name: "Angular",
  packages: ["@angular/core"],
  linkers: [Directives],
};
