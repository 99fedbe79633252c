/**
 * Reads the HTML of a component into elements, holes and blocks. It knows where code stands and
 * parses none of it. It takes time in proportion to the text, whatever the text is.
 * @module
 */

import type { Span } from "../../../collect/builder.ts";

/** How one framework writes code into HTML. */
export interface MarkupSyntax {
  /** What opens a hole: `{{ code }}`, or `{code}`, which may also stand in a tag. */
  readonly hole: "{{" | "{";
  /** Svelte's `{#if a}…{/if}`, or Angular's `@if (a) {…}`. */
  readonly blocks?: "#" | "@";
  /** Elements may stand inside the code of a hole, as they do in JSX. */
  readonly nestsInCode?: boolean;
  /** Whether an element's content is plain text, beyond that of `<script>` and `<style>`. */
  isRaw?(element: Element, depth: number): boolean;
}

export type Markup = Element | Hole | Block;

export interface Element {
  readonly kind: "element";
  readonly name: string;
  /** The offset of its `<`, and that after its closing tag. */
  readonly start: number;
  end: number;
  /** What lies between its tags. */
  readonly content: { start: number; end: number };
  /** Where the closing tag repeats its name. */
  closing?: number;
  readonly attributes: Attribute[];
  readonly children: Markup[];
}

export interface Attribute {
  /** Empty for `{name}` and `{...rest}`. */
  readonly name: string;
  readonly at: number;
  /** Without its quotes. */
  readonly value?: Span;
  readonly holes: readonly Hole[];
}

/** The span is that of the code, without the braces. */
export interface Hole extends Span {
  readonly kind: "hole";
  readonly elements: readonly Element[];
}

/** One branch of a block: `{:else}` and `@else` each start another. */
export interface Block {
  readonly kind: "block";
  readonly name: string;
  /** What follows its name. */
  readonly head: Span;
  readonly children: Markup[];
}

export interface ScannedMarkup {
  readonly nodes: readonly Markup[];
  /** What never ends, or is nested too deeply. */
  readonly faults: readonly Span[];
}

export function scanMarkup(text: string, span: Span, syntax: MarkupSyntax): ScannedMarkup {
  const scanner = new Scanner(text.slice(0, span.end), span.start, syntax);
  return { nodes: scanner.content(0), faults: scanner.faults };
}

export function attributeOf(element: Element, name: string): Attribute | undefined {
  return element.attributes.find((attribute) => attribute.name === name);
}

/** Written markup stays far below it, and each level costs its readers a few stack frames. */
const MAX_DEPTH = 150;

const VOID = new Set(
  "area base br col embed hr img input link meta param source track wbr".split(" "),
);

const TAG_NAME = /[A-Za-z][^\s/<>{]*|(?=>)/y;
const ATTRIBUTE_NAME = /(?:\[[^\]\s>[]*\]|[^\s=>/]|\/(?!>))+/y;
const QUOTED = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/y;
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/y;
const REGEX = /\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\//y;
const AT_BLOCK =
  /@(else\s+if|if|else|for|empty|switch|case|default|defer|placeholder|loading|error|let)\b\s*/y;

class Scanner {
  readonly faults: Span[] = [];

  constructor(readonly text: string, private at: number, readonly syntax: MarkupSyntax) {}

  /** Reads to the end of the text; in a hole, only the element that starts here. */
  content(depth: number): Markup[] {
    const top: Markup[] = [];
    const open: (Element | Block)[] = [];
    const special = /[<{}@]/g;
    do {
      special.lastIndex = this.at;
      const start = special.exec(this.text)?.index;
      if (start === undefined) break;
      this.at = start;
      const node = this.#next(open, depth + open.length);
      if (!node) continue;
      (open.at(-1)?.children ?? top).push(node);
      if (node.kind === "hole" || !isOpen(node)) continue;
      if (depth + open.length < MAX_DEPTH) open.push(node);
      else this.faults.push({ start, end: this.at });
    } while (depth === 0 || open.length > 0);
    if (open.length > 0) this.at = this.text.length;
    this.#close(open, 0, this.text.length);
    return top;
  }

  #next(open: (Element | Block)[], depth: number): Markup | undefined {
    const { text, at, syntax } = this;
    if (text.startsWith("<!--", at)) return void this.#skipPast("-->");
    if (text.startsWith("</", at)) return void this.#closingTag(open);
    if (text[at] === "<") return this.#element(depth);
    // In a message's plural form, `{{{count}} items}`, the first brace opens the form.
    const opensForm = syntax.blocks === "@" && text.startsWith("{{{", at);
    if (text.startsWith(syntax.hole, at) && !opensForm) {
      return syntax.blocks === "#" ? this.#hashBlock(open, depth) : this.#hole(depth);
    }
    if (syntax.blocks === "@") return this.#atBlock(open, depth);
    return void this.at++;
  }

  #element(depth: number): Element | undefined {
    const start = this.at++;
    const name = this.#take(TAG_NAME);
    if (name === undefined || (name === "" && !this.syntax.nestsInCode)) return undefined;
    const attributes: Attribute[] = [];
    while (this.#take(/\s*/y), this.at < this.text.length && !this.#take(/\/?>/y)) {
      attributes.push(this.#attribute(depth));
    }
    if (this.text[this.at - 1] !== ">") this.faults.push({ start, end: this.text.length });
    const content = { start: this.at, end: this.at };
    const isEmpty = VOID.has(name) || this.text.startsWith("/>", this.at - 2);
    const end = isEmpty ? this.at : OPEN;
    const element: Element = {
      kind: "element",
      name,
      start,
      end,
      content,
      attributes,
      children: [],
    };
    if (
      isEmpty || !(name === "script" || name === "style" || this.syntax.isRaw?.(element, depth))
    ) {
      return element;
    }
    const closing = new RegExp(`</${RegExp.escape(name)}\\s*>`, "gi");
    closing.lastIndex = this.at;
    const found = closing.exec(this.text);
    if (!found) this.faults.push({ start, end: this.text.length });
    content.end = found?.index ?? this.text.length;
    this.at = element.end = content.end + (found?.[0].length ?? 0);
    return element;
  }

  #attribute(depth: number): Attribute {
    const { text, at } = this;
    const takesHoles = this.syntax.hole === "{";
    if (takesHoles && text[at] === "{") return { name: "", at, holes: [this.#hole(depth)] };
    const name = this.#take(ATTRIBUTE_NAME) ?? text[this.at++];
    if (!this.#take(/\s*=\s*/y)) return { name, at, holes: [] };
    const quote = this.#take(this.syntax.nestsInCode ? /["'`]/y : /["']/y);
    const start = this.at;
    const holes: Hole[] = [];
    const isInert = this.syntax.nestsInCode && quote !== undefined && quote !== "`";
    const ends = () => quote ? text[this.at] === quote : /^(\s|\/?>)/.test(this.#peek(2));
    while (this.at < text.length && !ends()) {
      if (takesHoles && !isInert && text[this.at] === "{") holes.push(this.#hole(depth));
      else this.at++;
    }
    const value = { start, end: this.at };
    if (quote && this.at < text.length) this.at++;
    return { name, at, value, holes };
  }

  #closingTag(open: (Element | Block)[]): void {
    const start = this.at;
    this.at += 2;
    const name = this.#take(TAG_NAME);
    this.#take(/\s*>/y);
    const index = open.findLastIndex((node) => node.kind === "element" && node.name === name);
    if (index === -1) return;
    Object.assign(open[index], { closing: start + 2 });
    this.#close(open, index, start);
  }

  /** Ends the open nodes from `index` on. HTML lets some elements go without a closing tag. */
  #close(open: (Element | Block)[], index: number, contentEnd: number): void {
    for (const node of open.splice(index)) {
      if (node.kind !== "element") continue;
      node.content.end = contentEnd;
      node.end = node.closing === undefined ? contentEnd : this.at;
    }
  }

  #hole(depth: number): Hole {
    const start = this.at += this.syntax.hole.length;
    const elements: Element[] = [];
    if (this.syntax.hole === "{") {
      const end = this.#code("}", depth, elements);
      return { kind: "hole", start, end, elements };
    }
    const isClosed = this.#skipPast("}}");
    return { kind: "hole", start, end: isClosed ? this.at - 2 : start, elements };
  }

  #hashBlock(open: (Element | Block)[], depth: number): Markup | undefined {
    const word = this.#take(/\{\s*[#:/](?:else\s+if\b|\w+)/y)?.slice(1).trim();
    if (!word) return this.#hole(depth);
    const head = { start: this.at, end: this.#code("}", depth, []) };
    const last = open.findLastIndex(({ kind }) => kind === "block");
    if (word[0] !== "#" && last !== -1) this.#close(open, last, head.start);
    const name = word.slice(1).replace(/\s+/, " ");
    return word[0] === "/" ? undefined : { kind: "block", name, head, children: [] };
  }

  #atBlock(open: (Element | Block)[], depth: number): Block | undefined {
    const word = this.#take(AT_BLOCK);
    const name = word?.slice(1).trim().replace(/\s+/, " ") ?? "";
    let head = { start: this.at, end: this.at };
    if (name === "let") head = { start: this.at, end: this.#code(";", depth, []) };
    else if (word) {
      if (this.#take(/\(/y)) head = { start: this.at, end: this.#code(")", depth, []) };
      if (!this.#take(/\s*\{/y)) return undefined;
    } else if (this.#take(/\{/y)) {
      // A message with plural forms: `{count, plural, =1 {…} other {…}}`.
      const start = this.at;
      const subject = this.#take(/[^,{}<]+(?=,\s*(?:plural|select)\s*,)/y);
      head = { start, end: subject ? this.at : start };
    } else {
      const last = open.findLastIndex(({ kind }) => kind === "block");
      if (this.text[this.at++] === "}" && last !== -1) this.#close(open, last, this.at - 1);
      return undefined;
    }
    return { kind: "block", name, head, children: [] };
  }

  /** Skips code and the `closer` that ends it, and gives the closer's offset. */
  #code(closer: string, depth: number, elements: Element[]): number {
    const { text, at: start } = this;
    // The closers that are due, and "`" inside a template literal.
    const due = [closer];
    let last = "(";
    while (this.at < text.length) {
      const char = text[this.at];
      if (due.at(-1) === "`") {
        if (char === "`") due.pop();
        else if (char === "\\") this.at++;
        else if (text.startsWith("${", this.at)) {
          due.push("}");
          this.at++;
        }
      } else if (char === due.at(-1)) {
        due.pop();
        if (due.length === 0) return this.at++;
      } else if (char === "{" || char === "(" || char === "`") {
        due.push(char === "{" ? "}" : char === "(" ? ")" : char);
      } else if (char === "/" && this.#take(COMMENT)) continue;
      else if (this.#operand(last, depth, elements)) {
        last = char === "<" ? "(" : ")";
        continue;
      }
      if (/\S/.test(char)) last = char;
      this.at++;
    }
    this.at = text.length;
    this.faults.push({ start, end: text.length });
    return start;
  }

  /** Skips a string, a regular expression or an element, in which brackets do not count. */
  #operand(last: string, depth: number, elements: Element[]): boolean {
    const { text, at } = this;
    if (text[at] === '"' || text[at] === "'") return this.#take(QUOTED) !== undefined;
    if (this.syntax.nestsInCode && this.#take(/<!--[^]*?(?:-->|$)/y)) return true;
    if (text[at] !== "/" && text[at] !== "<") return false;
    const mayStart = /[(,=>?:&|![{;]/.test(last) || /\breturn\s*$/.test(text.slice(at - 12, at));
    if (!mayStart) return false;
    if (text[at] === "/") return this.#take(REGEX) !== undefined;
    if (!this.syntax.nestsInCode || depth >= MAX_DEPTH || !/^<[A-Za-z>]/.test(this.#peek(2))) {
      return false;
    }
    elements.push(...this.content(depth + 1).filter((node) => node.kind === "element"));
    return true;
  }

  #skipPast(end: string): boolean {
    const found = this.text.indexOf(end, this.at);
    if (found === -1) this.faults.push({ start: this.at, end: this.text.length });
    this.at = found === -1 ? this.text.length : found + end.length;
    return found !== -1;
  }

  #peek(length: number): string {
    return this.text.slice(this.at, this.at + length);
  }

  #take(sticky: RegExp): string | undefined {
    sticky.lastIndex = this.at;
    const found = sticky.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }
}

/** The end of an element whose closing tag is yet to come. */
const OPEN = -1;

/** Angular's `@let` has no body. */
function isOpen(node: Element | Block): boolean {
  return node.kind === "element" ? node.end === OPEN : node.name !== "let";
}
