/**
 * Reads a Svelte file into its scripts and its view. See https://svelte.dev/docs/svelte/basic-markup
 * @module
 */

import type { Span } from "../../../collect/builder.ts";
import { bodyOf, bracedProp, componentNamed } from "./braces.ts";
import { attributeOf, type Block, type Element, type Markup } from "./markup.ts";
import type { Code, Component, Name, Prop, View, ViewParser } from "./view.ts";
import { code, isPath, scope, slice } from "./view.ts";

export function readSvelte(parser: ViewParser): Component {
  const nodes = parser.scan({ start: 0, end: parser.text.length }, { hole: "{", blocks: "#" });
  const elements = nodes.filter((node) => node.kind === "element");
  const scripts = elements.filter(({ name }) => name === "script").map((element) => ({
    statements: parser.scriptOf(element),
    isSetup: !attributeOf(element, "module") && !attributeOf(element, "context"),
  }));
  return { scripts, view: viewOf(parser, nodes), body: bodyOf(parser, elements, 0) };
}

function viewOf(parser: ViewParser, nodes: readonly Markup[]): View[] {
  // A snippet may be rendered above the place where it is declared.
  const snippets = nodes.flatMap((node): View[] => {
    const match = node.kind === "block" && node.name === "snippet" &&
      /[\w$]+/.exec(parser.textOf(node.head));
    if (!match) return [];
    return [{ kind: "binding", pattern: { name: match[0], at: node.head.start + match.index } }];
  });
  return [
    ...snippets,
    ...nodes.flatMap((node) => {
      if (node.kind === "hole") return holeOf(parser, node);
      if (node.kind === "element") return node.name === "script" ? [] : tagOf(parser, node);
      return scope([...headOf(parser, node), ...viewOf(parser, node.children)]);
    }),
  ];
}

function holeOf(parser: ViewParser, hole: Span): View {
  const keyword = /^\s*@(\w+)/.exec(parser.textOf(hole));
  const rest = slice(hole, keyword?.[0].length ?? 0);
  if (keyword?.[1] !== "const") return code(parser.expression(rest));
  const [declaration] = parser.statements(slice(hole, keyword[0].length - "const".length));
  const declarator = declaration?.firstChild;
  const [pattern, value] = [declarator?.child("name"), declarator?.child("value")];
  return { kind: "binding", pattern, to: "value", code: value };
}

function headOf(parser: ViewParser, { name, head }: Block): View[] {
  const text = parser.textOf(head);
  const unknown = (span: Span) =>
    parser.patterns(span).map((pattern): View => ({ kind: "binding", pattern }));
  switch (name) {
    case "each":
      return loopOf(parser, head);
    case "await": {
      const word = /\s(then|catch)\b/.exec(text);
      const code = parser.expression(slice(head, 0, word?.index));
      const [pattern] = parser.patterns(
        word ? slice(head, word.index + word[0].length) : undefined,
      );
      return [{ kind: "binding", pattern, to: "awaited", code }];
    }
    case "then":
    case "catch":
      return unknown(head);
    case "snippet":
      return text.includes("(")
        ? unknown(slice(head, text.indexOf("(") + 1, text.lastIndexOf(")")))
        : [];
    default:
      return [code(parser.expression(head))];
  }
}

/** `items as item, index (key)`, of which all but the items may be left out. */
function loopOf(parser: ViewParser, head: Span): View[] {
  const text = parser.textOf(head);
  const opening = keyStart(text);
  const loop = text.slice(0, opening);
  const word = [...loop.matchAll(/\sas\s(?!const\b)/g)].at(-1) ?? /,(?=\s*[\w$]+\s*$)/.exec(loop);
  if (!word) return [code(parser.expression(head))];
  const items = parser.expression(slice(head, 0, word.index));
  const patterns = parser.patterns(slice(head, word.index + word[0].length, opening));
  const item = word[0] === "," ? undefined : patterns.shift();
  return [
    { kind: "binding", pattern: item, to: "item", code: items },
    ...patterns.map((pattern): View => ({ kind: "binding", pattern })),
    code(parser.expression(slice(head, opening))),
  ];
}

/** Where the brackets that end a text open; its length where none do. */
function keyStart(text: string): number {
  let depth = 0;
  for (let at = text.trimEnd().length - 1; at >= 0; at--) {
    if (text[at] === ")") depth++;
    else if (depth === 0) break;
    else if (text[at] === "(" && --depth === 0) return at;
  }
  return text.length;
}

function tagOf(parser: ViewParser, element: Element): View {
  const views: View[] = [];
  const props: Prop[] = [];
  const events: Name[] = [];
  const bindings: View[] = [];
  const slot = parser.textOf(attributeOf(element, "slot")?.value);
  let component = componentNamed(parser, element);
  for (const attribute of element.attributes) {
    const { name, at, holes } = attribute;
    const [, directive, target] = /^(\w+):([^|]*)/.exec(name) ?? [];
    if (!directive || !DIRECTIVES.test(directive)) {
      if (name === "" && /^\s*@attach\b/.test(parser.textOf(holes[0]))) {
        views.push(holeOf(parser, holes[0]));
        continue;
      }
      const prop = bracedProp(parser, attribute, views, (hole) => parser.expression(hole));
      if (name === "this" && element.name === "svelte:component") component = prop.code;
      else if (!component && /^on[a-z]+$/.test(name)) views.push(listener(prop.code));
      else props.push(prop);
      continue;
    }
    const span = {
      start: at + directive.length + 1,
      end: at + directive.length + 1 + target.length,
    };
    const key = () =>
      parser.markupName(span.start, target, attribute.value ? "attribute" : "bound");
    if (directive === "let") {
      const prop = key();
      const pattern = holes[0] ? parser.patterns(holes[0])[0] : prop;
      bindings.push({ kind: "binding", pattern, slot: { name: slot || "default", at }, prop });
    } else if (directive === "on") {
      events.push(parser.markupName(span.start, target, "attribute"));
      views.push(...holes.map((hole) => listener(parser.expression(hole))));
    } else if (directive === "bind" && target !== "this") {
      const name = key();
      props.push({ key: name, code: holes[0] ? parser.expression(holes[0]) : name });
    } else {
      if (CALLED.test(directive)) views.push({ kind: "callback", code: parser.expression(span) });
      else if (!attribute.value) views.push(code(key()));
      views.push(...holes.map((hole) => code(parser.expression(hole))));
    }
  }
  const tag: View = element.name !== "slot" ? { kind: "tag", component, props, events } : {
    kind: "outlet",
    name: parser.textOf(attributeOf(element, "name")?.value) || "default",
    props: props.filter(({ key }) => key?.name !== "name"),
  };
  // A tag that fills a slot binds that slot's props, and any other those of its own default slot.
  const head = slot ? [...bindings, ...views, tag] : [...views, tag, ...bindings];
  return scope([...head, ...viewOf(parser, element.children)]);
}

const DIRECTIVES = /^(on|bind|let|class|style|use|transition|in|out|animate)$/;
/** These name a function: `use:tooltip`. */
const CALLED = /^(use|transition|in|out|animate)$/;

function listener(value: Code): View {
  const isNamed = value && "type" in value && isPath(value);
  return { kind: isNamed ? "callback" : "code", code: value };
}
