/**
 * Parses Python that the grammar rejects. A file that fails is rewritten, with every offset kept,
 * and parsed again; nodes still read their text and lines from the original.
 * @module
 */

import type { Parser } from "../../../collect/parser.ts";
import { type ErrorRange, parseSyntax, type Source } from "../../../collect/syntax.ts";
import type { SyntaxTree } from "../../../collect/syntax.ts";

/** The best tree that can be had for a text. */
export function parsePython(parser: Parser, text: string): SyntaxTree {
  let tree = RECENT.find(({ root }) => root.source.text === text);
  if (tree) return tree;
  tree = bestTreeOf(parser, text);
  if (text.length <= LONGEST_KEPT && RECENT.push(tree) > 2) RECENT.shift();
  return tree;
}

/** An edited file is parsed for the index, and then both of its states for their comparison. */
const RECENT: SyntaxTree[] = [];
const LONGEST_KEPT = 200_000;

function bestTreeOf(parser: Parser, text: string): SyntaxTree {
  const first = parseSyntax(parser, text);
  if (first.errors.length === 0) return first;
  const { source } = first.root;
  const repair = new Repair(source);
  const repaired = repair.run();
  if (repaired === text) return first;
  const second = parseSyntax(parser, repaired, source);
  if (linesIn(second.errors) > linesIn(first.errors)) return first;
  return { root: second.root, errors: [...second.errors, ...repair.errors] };
}

const TOKEN = new RegExp(
  [
    /#[^\n]*/,
    /(?:\b[a-zA-Z]{1,2})?(?:"""|'''|"|')/,
    /\b(?:def|class|type)[ \t]+[\p{L}\p{N}_]+[ \t]*\[/u,
    /\blazy[ \t]+(?:import|from)\b|\bfor\b/,
    /\*(?<=(?:[=,]|\breturn|\byield|\bin) *\*)(?=[[{"'])/,
    /\\\r?\n|[()[\]{}\n=,:]/,
  ].map((part) => part.source).join("|"),
  "gu",
);

/** A line that begins like this cannot continue an expression. */
const STATEMENT_START =
  /[ \t]*(?:(?:def|class|return|import|while|with|try|except|finally|raise|elif|pass|assert|del|async[ \t]+(?:def|with))\b|@\w|lazy[ \t]+import\b|(?:lazy[ \t]+)?from[ \t]+[\w.]+[ \t]+import\b)/y;

const HEADER = /^\s*(?:async|def|class|if|elif|else|while|for|with|try|except|finally)\b/;

const EXCEPT = /[ \t]*except\b/y;
const LEADING_STARS = /\s*\*\*?/y;

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

/**
 * For valid code, it joins the lines inside brackets, whose indentation can mislead the grammar, and
 * rewrites what the grammar does not know:
 *
 *     t"{a}"  f"{a:=^9}"     f"{a}"  f"{a:>^9}"
 *     def f[T = int]()       def f[T      ]()
 *     match[0] = 1           _atch[0] = 1
 *     except A, B, C:        except A| B| C:
 *     lazy import a          import      a
 *     {**a for a in b}       {  a for a in b}
 *     x = *[1], 2            x =  [1], 2
 *
 * For broken code, which would swallow what follows: closes an open bracket, supplies a lost colon.
 */
class Repair {
  /** The broken code that was mended. */
  readonly errors: ErrorRange[] = [];
  readonly #text: string;
  readonly #output: string[];
  #open: { readonly at: number; readonly isTypeParameters: boolean }[] = [];
  #defaultStart: number | undefined;
  /** Where the logical line began, and whether it has had a colon outside brackets. */
  #lineStart = 0;
  #hasColon = false;

  constructor(readonly source: Source) {
    this.#text = source.text;
    this.#output = source.text.split("");
  }

  run(): string {
    const tokens = new RegExp(TOKEN);
    for (let match; (match = tokens.exec(this.#text));) {
      const token = match[0];
      const last = token.at(-1)!;
      if (token[0] === "#") this.#blank(match.index, tokens.lastIndex);
      else if (last === '"' || last === "'") tokens.lastIndex = this.#string(token, match.index);
      else if (token === "\n") this.#endLine(match.index);
      else if (token.startsWith("lazy")) this.#lazyImport(token, match.index);
      else if (token === "for") this.#unpackingComprehension();
      else if (token === "*") this.#starredLiteral(match.index);
      else if (token === ":") this.#hasColon ||= this.#open.length === 0;
      else if (last in CLOSERS) {
        this.#open.push({ at: tokens.lastIndex - 1, isTypeParameters: token.length > 1 });
      } else if (last !== "\n") this.#punctuation(token, match.index);
    }
    if (this.#open.length > 0) this.#closeBracket(this.#text.length);
    return this.#output.join("");
  }

  /** Returns where the string ends. */
  #string(opening: string, at: number): number {
    const quote = opening.replace(/^\w+/, "");
    const prefix = opening.slice(0, -quote.length).toLowerCase();
    if (/^(r?t|tr)$/.test(prefix)) this.#output[at + prefix.indexOf("t")] = "f";
    const end = this.#endOfString(quote, at + opening.length);
    const body = /[ft]/.test(prefix) ? this.#text.slice(at, end) : "";
    // Outside parentheses, the `=` after a field's colon is its fill character.
    for (const { 0: field, index } of body.matchAll(/\{[^{}():]*:=/g)) {
      this.#output[at + index + field.length - 1] = ">";
    }
    return end;
  }

  #endOfString(quote: string, start: number): number {
    const text = this.#text;
    for (let end = start; end < text.length; end++) {
      if (text[end] === "\\") end += text[end + 1] === "\r" ? 2 : 1;
      else if (text.startsWith(quote, end)) return end + quote.length;
      else if (text[end] === "\n" && quote.length === 1) return end;
    }
    return text.length;
  }

  /** In `from lazy import a` and `raise lazy from e`, the word is a name. */
  #lazyImport(token: string, at: number): void {
    if (!/(?:^|[;:])\s*$/.test(this.#text.slice(this.#lineStart, at))) return;
    const keyword = token.replace(/^lazy\s+/, "");
    this.#output.splice(at, token.length, ...keyword.padEnd(token.length));
  }

  /** The collector finds a blanked star again in the original text. */
  #unpackingComprehension(): void {
    const start = this.#open.at(-1)?.at;
    if (start === undefined) return;
    LEADING_STARS.lastIndex = start + 1;
    if (LEADING_STARS.test(this.#text)) this.#blank(start + 1, LEADING_STARS.lastIndex);
  }

  #starredLiteral(at: number): void {
    if (this.#open.length === 0) this.#blank(at, at + 1);
  }

  #punctuation(token: string, at: number): void {
    if (token === "," && this.#open.length === 0 && !this.#hasColon) {
      EXCEPT.lastIndex = this.#lineStart;
      if (EXCEPT.test(this.#text)) this.#output[at] = "|";
    }
    if (this.#open.at(-1)?.isTypeParameters) {
      if (this.#defaultStart !== undefined) this.#blank(this.#defaultStart, at);
      this.#defaultStart = token === "=" ? at : undefined;
    }
    if (token !== "=" && token !== ",") this.#open.pop();
  }

  #endLine(at: number): void {
    if (this.#open.length === 0) return this.#endStatement(at);
    STATEMENT_START.lastIndex = at + 1;
    if (STATEMENT_START.test(this.#text)) this.#closeBracket(at);
    else this.#blank(this.#text[at - 1] === "\r" ? at - 1 : at, at + 1);
  }

  #endStatement(at: number): void {
    const line = this.#text.slice(this.#lineStart, at);
    if (!this.#hasColon && /^\s*match\b/.test(line)) {
      this.#output[this.#lineStart + line.indexOf("m")] = "_";
    } else if (!this.#hasColon && HEADER.test(line) && this.#text.startsWith("  ", at + 1)) {
      // The body's first line gives up one space, which the grammar does not mind.
      this.#output.splice(at, 2, ":", "\n");
      this.#report(this.#lineStart, at);
    }
    this.#startLine(at + 1);
  }

  #startLine(at: number): void {
    this.#lineStart = at;
    this.#hasColon = false;
  }

  #report(start: number, end: number): void {
    const lastCode = start + this.#text.slice(start, end).trimEnd().length - 1;
    this.errors.push({ line: this.source.lineAt(start), endLine: this.source.lineAt(lastCode) });
  }

  /** Empties and closes the outermost open bracket, keeping a `def f(` a definition. */
  #closeBracket(end: number): void {
    const { at } = this.#open[0];
    const isHeader = !this.#hasColon && HEADER.test(this.#text.slice(this.#lineStart, at));
    const closer = CLOSERS[this.#text[at]] + (isHeader ? ":" : "");
    this.#blank(at + 1, end);
    if (end - at > closer.length) this.#output.splice(at + 1, closer.length, ...closer);
    else this.#blank(at, end);
    this.#report(at, end);
    this.#startLine(end + 1);
    this.#open = [];
    this.#defaultStart = undefined;
  }

  #blank(start: number, end: number): void {
    this.#output.fill(" ", start, end);
  }
}

function linesIn(errors: readonly ErrorRange[]): number {
  return errors.reduce((sum, { line, endLine }) => sum + endLine - line + 1, 0);
}
