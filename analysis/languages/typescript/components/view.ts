/**
 * A *view* is what a template does, in terms that Vue, Svelte, Astro and Angular share: it runs
 * code, binds names, and renders components. `ViewParser` parses its code where it stands.
 * @module
 */

import type { Span } from "../../../collect/builder.ts";
import type { Parser } from "../../../collect/parser.ts";
import {
  type ErrorRange,
  parseSyntax,
  type Source,
  type SyntaxNode,
} from "../../../collect/syntax.ts";
import type { Document, Region } from "../../document.ts";
import { MarkupName } from "../../document_tree.ts";
import { parseTypeScript } from "../collect/parse.ts";
import { attributeOf, type Element, type Markup, type MarkupSyntax, scanMarkup } from "./markup.ts";

export type View =
  | { readonly kind: "code"; readonly code: Code }
  /** Statements that an event runs. */
  | { readonly kind: "handler"; readonly statements: readonly SyntaxNode[] }
  /** A function that the framework calls with arguments of its own: `@click="save"`. */
  | { readonly kind: "callback"; readonly code: Code }
  | Binding
  | { readonly kind: "scope"; readonly children: readonly View[] }
  | Outlet
  | Tag;

/** An expression, or a name that the markup implies. Undefined where it did not parse. */
export type Code = SyntaxNode | Name | undefined;

/** A name as code would spell it, where the markup may have its kebab-case. */
export interface Name {
  readonly name: string;
  readonly at: number;
  /** It counts only where the script declares it, as the `input` of `ref="input"` does. */
  readonly ifDeclared?: boolean;
}

/** Binds a pattern for the rest of its scope: to a value, to each of its items, or to its result. */
export interface Binding {
  readonly kind: "binding";
  readonly pattern: Code;
  /** `later` leaves the value to a tag, as one of its `handles`. */
  readonly to?: "value" | "item" | "awaited" | "later";
  readonly code?: Code;
  /** In place of `code`: the slot of the component around it, whose props it binds. */
  readonly slot?: Name;
  /** The one prop of that slot which it binds, as Svelte's `let:item` does. */
  readonly prop?: Name;
}

/** Where a component renders a slot, and the props that it hands to the slot's content. */
export interface Outlet {
  readonly kind: "outlet";
  readonly name: string;
  readonly props: readonly Prop[];
}

/** The member of a component that holds a slot's props. No code can spell it. */
export function slotKey(name: string): string {
  return `<${name}>`;
}

export interface Tag {
  readonly kind: "tag";
  /** The component's name, its expression, or nothing for an element of the host. */
  readonly component: Code;
  readonly props: readonly Prop[];
  readonly events: readonly Name[];
  /** The names that stand for the component's instance: Angular's `#name`, Vue's `ref="name"`. */
  readonly handles?: readonly Name[];
}

/** Without a key it is spread, and without code it is text. */
export interface Prop {
  readonly key?: Name;
  readonly code?: Code;
}

export interface Script {
  readonly statements: readonly SyntaxNode[];
  /** It runs for each instance, and not once when the file is loaded. */
  readonly isSetup: boolean;
}

export interface Component {
  readonly scripts: readonly Script[];
  readonly view: readonly View[];
  /** Where its template stands. */
  readonly body: Span;
  /** The files that hold its script or its template. */
  readonly parts?: readonly Name[];
}

export type Parsers = Readonly<Record<"typescript" | "tsx", Parser>>;

export class ViewParser {
  readonly text: string;
  /** Whether a script is TypeScript. */
  isTyped = false;
  /** The views of the elements inside code, by their offset. */
  readonly nested = new Map<number, readonly View[]>();
  readonly errors: ErrorRange[] = [];
  readonly #regions: Region[] = [];

  constructor(readonly parsers: Parsers, readonly source: Source) {
    this.text = source.text;
  }

  scan(span: Span, syntax: MarkupSyntax): readonly Markup[] {
    const { nodes, faults } = scanMarkup(this.text, span, syntax);
    for (const fault of faults) this.fault(fault);
    return nodes;
  }

  textOf(span: Span | undefined): string {
    return span ? this.text.slice(span.start, span.end) : "";
  }

  /** The statements of a `<script>`, in the language that it names. */
  scriptOf(element: Element): readonly SyntaxNode[] {
    const language = this.textOf(attributeOf(element, "lang")?.value) || "js";
    if (/^([jt]sx?|(type|java)script|babel)$/.test(language)) {
      return this.script(element.content, language.replace("typescript", "ts"));
    }
    this.fault(element.content);
    return [];
  }

  script(span: Span, language: string): readonly SyntaxNode[] {
    this.isTyped ||= language.startsWith("ts");
    const parser = this.parsers[language === "ts" ? "typescript" : "tsx"];
    const path = language === "ts" ? "script.ts" : "script.tsx";
    const { root, errors } = parseTypeScript(
      parser,
      path,
      this.textOf(span),
      this.source,
      span.start,
    );
    this.errors.push(...errors);
    return this.#region(span, root.children);
  }

  /** `code` stands in for the span's text, at the same length. */
  expression(span: Span | undefined, code: string = this.textOf(span)): SyntaxNode | undefined {
    if (!span || code.replace(/^\s*\/\*[^]*\*\/|^\s*\/\/.*/gm, "").trim() === "") return undefined;
    const root = this.#parse(span, `(${code}\n)`, 1);
    const inner = root.firstChild?.firstChild;
    const node = inner?.type === "parenthesized_expression" ? inner.firstChild : undefined;
    return node && this.#region(span, [node])[0];
  }

  statements(span: Span, code: string = this.textOf(span)): readonly SyntaxNode[] {
    return this.#region(span, this.#parse(span, code, 0).children);
  }

  /** The patterns of a list such as `{ id }, index`. */
  patterns(span: Span | undefined): SyntaxNode[] {
    if (!span) return [];
    const arrow = this.#parse(span, `(${this.textOf(span)}\n)=>0`, 1).firstChild?.firstChild;
    const parameters = this.#region(span, arrow?.child("parameters")?.children ?? []);
    return parameters.flatMap((parameter) => parameter.child("pattern") ?? []);
  }

  /** Notes a name in a tag, so that a rename can rewrite it. */
  markupName(at: number, written: string, form: MarkupName["form"], closing?: number): Name {
    const reach = form === "braced" ? 1 : 0;
    const span = { start: at - reach, end: at + written.length + reach };
    this.#region(span, [new MarkupName(this.source, span, form, closing)]);
    return { name: camelCase(written), at };
  }

  /** Reports text that may hold code and was not read. */
  fault({ start, end }: Span): void {
    const [line, endLine] = [start, Math.max(start, end - 1)].map((at) => this.source.lineAt(at));
    this.errors.push({ line, endLine });
  }

  /** The text is also cut at the ends of `body`, so that each piece lies within one unit. */
  document(body: Span): Document {
    for (const at of [body.start, body.end]) this.#region({ start: at, end: at }, []);
    const regions: Region[] = [];
    for (const region of this.#regions.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      if (region.start >= (regions.at(-1)?.end ?? 0)) regions.push(region);
    }
    return { source: this.source, regions, errors: this.errors };
  }

  #parse(span: Span, code: string, lead: number): SyntaxNode {
    const plain = code.replace(ENTITY, (entity, name) => ENTITIES[name].padEnd(entity.length));
    const tree = parseSyntax(this.parsers.typescript, plain, this.source, span.start - lead);
    if (tree.errors.length > 0) this.fault(span);
    return tree.root;
  }

  #region({ start, end }: Span, nodes: readonly SyntaxNode[]): readonly SyntaxNode[] {
    // Around an error, a node may reach into the brackets that were added.
    const inside = nodes.filter((node) => start <= node.start && node.end <= end);
    if (inside.length < nodes.length) this.fault({ start, end });
    this.#regions.push({ start, end, language: "typescript", nodes: inside });
    return inside;
  }
}

const ENTITY = /&(amp;&amp|amp|lt|gt|quot);/g;
const ENTITIES: Record<string, string> = {
  "amp;&amp": "&&",
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
};

export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function code(code: Code): View {
  return { kind: "code", code };
}

export function scope(children: readonly View[]): View {
  return { kind: "scope", children };
}

/** The part of a span from one index of its text to another. */
export function slice({ start, end }: Span, from: number, to: number = end - start): Span {
  return { start: start + from, end: start + to };
}

/** The expression `a.b.c`, which names a function and does not call it. */
export function isPath(node: SyntaxNode | undefined): boolean {
  return node?.type === "identifier" || node?.type === "member_expression";
}
