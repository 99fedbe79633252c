/**
 * Flattens a syntax tree into tokens that are equal for two texts exactly when only a formatter
 * tells them apart. Nesting is kept as opening and closing tokens, so brackets and separators that
 * merely repeat it can be left out. What no rule names is kept: a gap in the rules can only make
 * reformatting look like a change, never the reverse.
 * @module
 */

import type { SyntaxNode } from "../collect/syntax.ts";

export interface Token {
  readonly text: string;
  /** A `word` is a name or a literal, a `mark` a keyword or an operator. */
  readonly role: "word" | "mark" | "open" | "close" | "docstring";
  /** The range of its node. */
  readonly start: number;
  readonly end: number;
  readonly inDecorator: boolean;
}

/** Whether two runs of tokens say the same, wherever they stand. */
export function areSameTokens(before: readonly Token[], after: readonly Token[]): boolean {
  return before.length === after.length &&
    before.every(({ text, role }, i) => text === after[i].text && role === after[i].role);
}

/** What a language's formatters are free to change. */
export interface Dialect {
  /** Matches each comment in the text between two tokens. */
  readonly comment: RegExp;
  /** Matches a comment that tools obey, and that is therefore code. */
  readonly directive: RegExp;
  /** Writes a node in its own way, or returns false to have it written as it stands. */
  rewrite(node: SyntaxNode, writer: TokenWriter): boolean;
  /** Whether a punctuation mark says nothing that the nesting does not. */
  isRedundant(mark: SyntaxNode): boolean;
}

export class TokenWriter {
  readonly tokens: Token[] = [];
  readonly comments: string[] = [];
  #decoratorDepth = 0;

  constructor(readonly dialect: Dialect) {}

  /** Writes a whole file. */
  file(root: SyntaxNode): void {
    this.#between(root, 0, root.start);
    this.children(root);
    this.#between(root, root.end, root.source.text.length);
  }

  node(node: SyntaxNode): void {
    if (!node.named) {
      if (!this.dialect.isRedundant(node)) this.put(node, node.text, "mark");
      return;
    }
    if (node.type === "decorator") this.#decoratorDepth++;
    if (!this.dialect.rewrite(node, this)) {
      if (node.first) this.nest(node, node.type);
      else this.put(node, node.text);
    }
    if (node.type === "decorator") this.#decoratorDepth--;
  }

  /** Writes a node's children, or else `content`, between an opening and a closing token. */
  nest(node: SyntaxNode, type: string, content: () => unknown = () => this.children(node)): true {
    this.put(node, `(${type}`, "open");
    content();
    return this.put(node, `)${type}`, "close");
  }

  /** Writes a node's children, and anything between them that the tree lacks. */
  children(node: SyntaxNode, write = (child: SyntaxNode) => this.node(child)): true {
    let at = node.start;
    for (let child = node.first; child; child = child.next) {
      this.#between(node, at, child.start);
      write(child);
      at = child.end;
    }
    this.#between(node, at, node.end);
    return true;
  }

  /** Writes the one node that a pair of brackets holds, without them. */
  unwrap(node: SyntaxNode): boolean {
    if (node.children.length !== 1) return false;
    return this.children(node, (child) => child.named && this.node(child));
  }

  put(
    { start, end }: { start: number; end: number },
    text: string,
    role: Token["role"] = "word",
  ): true {
    this.tokens.push({ text, role, start, end, inDecorator: this.#decoratorDepth > 0 });
    return true;
  }

  #between({ source }: SyntaxNode, start: number, end: number): void {
    if (start >= end) return;
    const gap = source.text.slice(start, end);
    if (gap.trim() === "") return;
    const code = gap.replace(this.dialect.comment, (comment: string, offset: number) => {
      const words = comment.replace(/^[#/*\s]+|\s+/g, "");
      const at = start + offset;
      if (this.dialect.directive.test(comment)) this.put({ start: at, end: at + 1 }, words, "mark");
      else this.comments.push(words);
      return " ".repeat(comment.length);
    });
    for (const { 0: text, index } of code.matchAll(/(?!\\\n)\S+/g)) {
      this.put({ start: start + index, end: start + index + text.length }, text, "mark");
    }
  }
}

/** A quoted string's content, the same whichever quotes it had. */
export function unquoted(content: string): string {
  if (!content.includes("\\")) return content;
  return content.replace(/\\([0-7]{1,3}|x\w\w|u\w{4}|[^])/g, (_, escape: string) => {
    if (escape === "'" || escape === '"') return escape;
    return escape === "\n" ? "" : `\\${escape.length > 1 ? escape.toLowerCase() : escape};`;
  });
}

/** A number, the same however its case and its idle zeros are written. */
export function plainNumber(text: string): string {
  const lower = text.toLowerCase();
  if (/^0[xob]/.test(lower)) return lower;
  return lower.replace(/^\./, "0.").replace(/(\.\d*?)0+(?=\D|$)/, "$1").replace("e+", "e");
}
