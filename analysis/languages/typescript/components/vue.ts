/**
 * Reads a Vue file into its scripts and its view.
 * See https://vuejs.org/api/sfc-spec.html and https://vuejs.org/api/built-in-directives.html
 * @module
 */

import type { Span } from "../../../collect/builder.ts";
import { isFunction } from "../collect/nodes.ts";
import { HOST_TAGS } from "./host_tags.ts";
import { type Attribute, attributeOf, type Element, type Markup } from "./markup.ts";
import type { Code, Component, Name, Prop, View, ViewParser } from "./view.ts";
import { camelCase, code, isPath, scope, slice } from "./view.ts";

/** Pinia's helpers, which give a store's members to a component's options. */
export const MAPS_STORE: readonly string[] = [
  "mapState",
  "mapWritableState",
  "mapGetters",
  "mapActions",
];

export function readVue(parser: ViewParser): Component {
  const valueOf = (element: Element, name: string) =>
    parser.textOf(attributeOf(element, name)?.value);
  const isHtml = (element: Element) =>
    element.name === "template" && /^(html)?$/.test(valueOf(element, "lang"));
  const blocks = parser.scan({ start: 0, end: parser.text.length }, {
    hole: "{{",
    isRaw: (element, depth) => depth === 0 && !isHtml(element),
  }).filter((node) => node.kind === "element");
  const named = (name: string) => blocks.filter((block) => block.name === name);
  const scripts = named("script").map((element) => ({
    statements: parser.scriptOf(element),
    isSetup: attributeOf(element, "setup") !== undefined,
  }));
  const templates = named("template");
  for (const { content } of templates.filter((it) => !isHtml(it))) parser.fault(content);
  const view = [
    ...templates.flatMap(({ children }) => viewOf(parser, children)),
    ...named("style").flatMap(({ content }) => styleBindings(parser, content)),
  ];
  const parts = named("script").flatMap((element) => {
    const source = attributeOf(element, "src")?.value;
    return source ? { name: parser.textOf(source), at: source.start } : [];
  });
  return { scripts, view, parts, body: templates[0] ?? { start: 0, end: 0 } };
}

function viewOf(parser: ViewParser, nodes: readonly Markup[]): View[] {
  return nodes.flatMap((node) => {
    if (node.kind === "hole") return code(parser.expression(node));
    return node.kind === "element" && !attributeOf(node, "v-pre")
      ? new TagReader(parser, node).view()
      : [];
  });
}

/** `v-bind(color)` and `v-bind("theme.color")`. */
function styleBindings(parser: ViewParser, style: Span): View[] {
  const matches = parser.textOf(style).matchAll(
    /\bv-bind\(\s*(?:'([^'\n]*)'|"([^"\n]*)"|([\w$.]+))/dg,
  );
  return [...matches].map(({ indices }) =>
    code(parser.expression(slice(style, ...indices!.findLast(Boolean)!)))
  );
}

const DIRECTIVE = /^(?:v-([\w-]+):?|([:.@#]))(\[.*\]|[^.]*)/d;
const SHORTHANDS: Record<string, string> = { ":": "bind", ".": "bind", "@": "on", "#": "slot" };
const LOOP = /^\s*(?:\(([^]*)\)|([^]*?\S))\s+(?:in|of)\s([^]*)$/d;

class TagReader {
  /** What runs outside the tag, with it, and only for its children. */
  readonly #outer: View[] = [];
  readonly #own: View[] = [];
  readonly #inner: View[] = [];
  readonly #props: Prop[] = [];
  readonly #events: Name[] = [];
  readonly #handles: Name[] = [];
  #dynamic: Code;

  constructor(readonly parser: ViewParser, readonly element: Element) {}

  view(): View {
    const { parser, element } = this;
    for (const attribute of element.attributes) this.#attribute(attribute);
    const component = this.#dynamic ?? this.#component();
    return scope([
      ...this.#outer,
      ...this.#own,
      this.#outlet() ??
        {
          kind: "tag",
          component,
          props: this.#props,
          events: this.#events,
          handles: this.#handles,
        },
      ...this.#inner,
      ...viewOf(parser, element.children),
    ]);
  }

  /** One whose name is computed is left as an element of the host. */
  #outlet(): View | undefined {
    const { parser, element } = this;
    const name = this.#props.find(({ key }) => key?.name === "name");
    if (element.name !== "slot" || name?.code) return undefined;
    return {
      kind: "outlet",
      name: parser.textOf(attributeOf(element, "name")?.value) || "default",
      props: this.#props.filter((prop) => prop !== name),
    };
  }

  #component(): Code {
    const { name, start, closing } = this.element;
    if (HOST_TAGS.has(name) || /^[cC]omponent$|:/.test(name)) return undefined;
    return name.includes(".")
      ? this.parser.expression({ start: start + 1, end: start + 1 + name.length })
      : this.parser.markupName(start + 1, name, "tag", closing);
  }

  #attribute({ name, at, value }: Attribute): void {
    const { parser } = this;
    const match = DIRECTIVE.exec(name);
    if (!match) {
      if (name === "slot-scope") return this.#slot(value);
      if (name === "ref" && value) {
        this.#handles.push({ name: parser.textOf(value), at: value.start, ifDeclared: true });
        this.#own.push(code(this.#handles.at(-1)));
      } else this.#props.push({ key: parser.markupName(at, name, "attribute") });
      return;
    }
    const directive = match[1] ?? SHORTHANDS[match[2]];
    const argument = slice({ start: at, end: at }, ...match.indices![3]!);
    const isComputed = match[3].startsWith("[");
    if (isComputed) {
      this.#own.push(code(parser.expression(slice(argument, 1, match[3].length - 1))));
    }
    const key = (form: "attribute" | "quoted") =>
      match[3] && !isComputed ? parser.markupName(argument.start, match[3], form) : undefined;
    switch (directive) {
      case "bind":
        return this.#bind(key(value ? "attribute" : "quoted"), value);
      case "model":
        return this.#bind(key("attribute") ?? { name: "modelValue", at }, value);
      case "on":
        return this.#listen(key("attribute"), value);
      case "slot":
        return this.#slot(value, isComputed ? undefined : { name: match[3] || "default", at });
      case "for":
        return value && this.#loop(value);
    }
    // A condition is tested before the loop on its element starts.
    if (/^(else-)?if$/.test(directive)) {
      return void this.#outer.unshift(code(parser.expression(value)));
    }
    const custom = { name: camelCase(`v-${directive}`), at, ifDeclared: true };
    this.#own.push(code(custom), code(parser.expression(value)));
  }

  #bind(key: Name | undefined, value: Span | undefined): void {
    const code = value ? this.parser.expression(value) : key;
    if (key?.name === "is" && /^[cC]omponent$/.test(this.element.name)) this.#dynamic = code;
    else this.#props.push({ key, code });
  }

  #listen(event: Name | undefined, value: Span | undefined): void {
    if (event) this.#events.push(event);
    if (!value) return;
    const { parser } = this;
    if (/^\s*(\{|(async\s+)?function\b)/.test(parser.textOf(value))) {
      return void this.#own.push(code(parser.expression(value)));
    }
    const statements = parser.statements(value);
    const only = statements.length === 1 ? statements[0].firstChild : undefined;
    if (only && isFunction(only)) this.#own.push(code(only));
    else if (!isPath(only)) this.#own.push({ kind: "handler", statements });
    else this.#own.push(event ? { kind: "callback", code: only } : code(only));
  }

  #slot(value: Span | undefined, slot?: Name): void {
    for (const pattern of this.parser.patterns(value)) {
      this.#inner.push({ kind: "binding", pattern, slot });
    }
  }

  #loop(value: Span): void {
    const { parser } = this;
    const indices = LOOP.exec(parser.textOf(value))?.indices;
    if (!indices) return parser.fault(value);
    const [item, ...others] = parser.patterns(slice(value, ...indices[1] ?? indices[2]!));
    const code = parser.expression(slice(value, ...indices[3]!));
    this.#outer.push({ kind: "binding", pattern: item, to: "item", code });
    for (const pattern of others) this.#outer.push({ kind: "binding", pattern });
  }
}
