/**
 * Angular's directives as they are declared, and the tags of its templates. Selectors may hold spaces,
 * of which the facts keep no string, so decorators and markup are read from the text.
 * @module
 */

import { memo, once } from "../../base/maps.ts";
import { lastName } from "../../collect/children.ts";
import { NONE } from "../../collect/facts.ts";
import { formatOf } from "../../languages/languages.ts";
import { ANGULAR_TEMPLATES } from "../../languages/typescript/components/formats.ts";
import {
  type Element,
  type Markup,
  scanMarkup,
} from "../../languages/typescript/components/markup.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf } from "../../resolve/written_calls.ts";
import type { Span } from "../framework.ts";
import { decoratorsOf, initializerOf, stringAt } from "../syntax.ts";
import { matches, parseSelectors, type Selector } from "./selectors.ts";

export interface Directive {
  readonly cls: Definition;
  readonly selectors: readonly Selector[];
  /** The names of the tags and attributes in its selector. */
  readonly words: readonly Span[];
  /** Whether the selector is one tag. */
  readonly isPlain: boolean;
}

/** An input or an output. */
export interface Port {
  readonly member: Definition;
  readonly alias: Span | undefined;
  readonly isRequired: boolean;
}

export interface Tag {
  readonly names: readonly Span[];
  readonly attributes:
    readonly (Span & { readonly value: string | undefined; readonly isBound: boolean })[];
}

export const declaredBy = once((program: Program): Declared => new Declared(program));

export class Declared {
  readonly #program: Program;
  readonly #declared = new Map<SourceFile, readonly Directive[]>();
  readonly #ports = new Map<Definition, readonly Port[]>();
  #all?: readonly Directive[];

  constructor(program: Program) {
    this.#program = program;
  }

  /** The files that may declare a directive. */
  get files(): SourceFile[] {
    const program = this.#program;
    const paths = DECLARERS.flatMap((it) => [...program.pathsWith(it)]);
    return [...new Set(paths)].map((path) => program.file(path));
  }

  /** The directives whose selectors fit a tag. */
  at({ names: [{ word: name }], attributes }: Tag): Directive[] {
    const values = new Map(attributes.map(({ word, value }) => [word, value]));
    return (this.#all ??= this.files.flatMap((file) => this.in(file)))
      .filter(({ selectors }) => selectors.some((it) => matches(it, name, values)));
  }

  /** A class's own, and those that it inherits. */
  portsOf(cls: Definition): readonly Port[] {
    const program = this.#program;
    return memo(
      this.#ports,
      cls,
      () =>
        program.hierarchy.classesOf(cls).flatMap((owner) =>
          owner.file.definitions.flatMap((it) =>
            it.parent === owner ? portOf(program, it) ?? [] : []
          )
        ),
    );
  }

  in(file: SourceFile): readonly Directive[] {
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

  tagsIn(file: SourceFile): Tag[] {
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
          return { ...spanOf(at + opener.length, word), value: written, isBound: opener === "[" };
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

export const DECLARERS = ["Component", "Directive"];
const QUOTED = /["']?\s*:\s*(["'`])([^]*?)(?<!\\)\1/dy;

/** From `@Input("alias")`, `@Output()`, `input(0, { alias })`, `model.required()` and the like. */
export function portOf({ index }: Program, member: Definition): Port | undefined {
  const { file } = member;
  const decorator = decoratorsOf(member).find(({ name }) => /^(?:In|Out)put$/.test(name));
  const made = initializerOf(member);
  const maker = made?.name === "required" ? lastName(file.exprs, made.receiver) : made?.name;
  const call = decorator ?? (/^(?:input|output|model)$/.test(maker ?? "") ? made : undefined);
  if (!call) return undefined;
  const text = index.text(file.path)!;
  const last = call.expr.arguments.at(-1)?.value ?? NONE;
  const options = file.exprs[last];
  const alias = options?.kind === "container"
    ? options.entries.find(({ key }) => stringAt(file, key)?.word === "alias")?.value
    : decorator && last;
  const isRequired = made?.name === "required" ||
    /\brequired\s*:\s*true\b/.test(decorator ? text.slice(decorator.expr.at, member.fact.at) : "");
  return { member, alias: stringAt(file, alias), isRequired };
}

function elementsIn(nodes: readonly Markup[]): Element[] {
  return nodes.flatMap((node) =>
    node.kind === "hole"
      ? []
      : [...node.kind === "element" ? [node] : [], ...elementsIn(node.children)]
  );
}
