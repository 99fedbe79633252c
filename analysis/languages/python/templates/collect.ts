/**
 * Lowers a Django or Jinja template to Python's facts. A name that no tag binds is free, and comes
 * from the context. A filter is a call of form `decorator`, and a tag one of form `tagged`; the callee
 * of each is a `string` of its name. A macro is a function.
 * @module
 */

import { FactsBuilder } from "../../../collect/builder.ts";
import { type Argument, type ExprId, type FileFacts, NONE } from "../../../collect/facts.ts";
import { Source } from "../../../collect/syntax_node.ts";
import { addCall, ExpressionReader, positional } from "./expressions.ts";
import { type Markup, markupIn, type Token } from "./tokens.ts";

export function collectTemplate(_path: string, text: string): FileFacts {
  const builder = new FactsBuilder("python", new Source(text), "local");
  new TemplateCollector(builder, markupIn(text)).collectUpTo(undefined);
  return builder.finish([]);
}

class TemplateCollector {
  #next = 0;
  /** What the tags around the current place have bound. */
  #bound = new Map<string, ExprId>();

  constructor(private readonly builder: FactsBuilder, private readonly markup: readonly Markup[]) {}

  collectUpTo(endTag: string | undefined): void {
    while (this.#next < this.markup.length) {
      const { isTag, tokens } = this.markup[this.#next++];
      const [name, ...rest] = tokens;
      if (!isTag) this.#read(tokens);
      else if (name?.kind !== "name") continue;
      else if (name.text === endTag) return;
      else if (!/^(?:end|(?:block|else|empty)$)/.test(name.text)) this.#tag(name, rest);
    }
  }

  #tag(name: Token, rest: readonly Token[]): void {
    const { builder } = this;
    switch (name.text) {
      case "if":
      case "elif":
        return void this.#read(rest);
      case "for":
        return this.#loop(name, rest);
      case "set":
        return this.#set(rest);
      case "with":
      case "blocktrans":
      case "blocktranslate": {
        const [given, alias] = splitAt(rest, "as");
        const read = this.#read(given);
        const bindings = read.filter(({ name }) => name).map(({ name, value }) => ({
          name,
          value,
        }));
        if (alias[0] && read[0]) bindings.push({ name: alias[0].text, value: read[0].value });
        return this.#block(name, bindings);
      }
      case "macro":
        return this.#macro(name, rest);
      case "call":
        return this.#callBlock(name, rest);
      case "from":
        return this.#from(name, rest);
      case "load":
      case "filter": {
        const names = rest.filter(({ kind }) => kind === "name");
        return void this.#call(
          name,
          names.map(({ text, at }) => positional(builder.string(text, at))),
        );
      }
      default: {
        const [given, alias] = splitAt(rest, "as");
        const read = this.#read(given);
        const value = this.#call(name, name.text === "include" ? this.#withLocals(read) : read);
        for (const each of namesOf(withoutContext(alias))) this.#bind(each, value);
      }
    }
  }

  /** A function, which other templates can import where it stands at the top. */
  #macro(tag: Token, [name, , ...list]: readonly Token[]): void {
    const { builder } = this;
    if (name?.kind !== "name") return;
    const last = (list.at(-1) ?? name).at + 1;
    const id = builder.define("function", name.text, name.at, { start: tag.at, end: last });
    const definition = builder.definitions[id];
    const value = builder.definitionExpr(id);
    if (definition.parent === 0) builder.bind(builder.member(0, "member", name.text), value);
    builder.bind(builder.declare(name.text), value, "add");
    builder.within(id, () => {
      for (const [{ text, at }, , ...initial] of itemsOf(list)) {
        const index = definition.parameters.length;
        definition.parameters.push({
          name: text,
          kind: "either",
          // What a call leaves out is undefined, which is no error.
          optional: true,
          annotation: NONE,
          initial: initial.length > 0 ? this.#valueOf(initial) : NONE,
          expr: builder.add({ kind: "parameter", definition: id, index }),
          at,
        });
      }
      definition.returns.push(builder.constant("string"));
      this.#block(tag, definition.parameters.map(({ name, expr }) => ({ name, value: expr })));
    });
    const end = Math.max(last, (this.markup[this.#next - 1].tokens.at(-1)?.at ?? 0) + 1);
    Object.assign(definition, { end, endLine: builder.source.lineAt(end - 1) });
  }

  /** In `{% call(row) table(rows) %}`, the macro gives `row` to the block. */
  #callBlock(tag: Token, rest: readonly Token[]): void {
    const [names, called] = rest[0]?.text === "(" ? splitAt(rest, ")") : [[], rest];
    this.#read(called);
    this.#block(tag, namesOf(names).map((name) => ({ name, value: this.builder.opaque() })));
  }

  /** Each name of `{% from "forms.html" import field, row as line %}` is a member of the tag. */
  #from(tag: Token, rest: readonly Token[]): void {
    const [source, list] = splitAt(rest, "import");
    const template = this.#call(tag, this.#read(source));
    for (const [name, , alias = name] of itemsOf(withoutContext(list))) {
      this.#bind(alias.text, this.builder.access(template, name.text, name.at));
    }
  }

  #loop(tag: Token, rest: readonly Token[]): void {
    const { builder } = this;
    const [targets, source] = splitAt(rest, "in");
    // Jinja's `for x in rows if x.isOpen` tests each item.
    const [iterated, condition] = splitAt(source, "if");
    const elementOf = (source: ExprId, position: number) =>
      builder.add({ kind: "element", source, position, async: false, ...builder.place(tag.at) });
    const item = elementOf(this.#valueOf(iterated), NONE);
    const names = namesOf(targets);
    const bindings = names.map((name, position) => (
      { name, value: names.length > 1 ? elementOf(item, position) : item }
    ));
    this.#block(tag, bindings, condition);
  }

  #set(rest: readonly Token[]): void {
    const [targets, source] = splitAt(rest, "=");
    const value = this.#valueOf(source);
    if (targets.length === 1) this.#bind(targets[0].text, value);
    else this.#read(targets);
  }

  #block(tag: Token, bindings: readonly Binding[], inner: readonly Token[] = []): void {
    const { builder } = this;
    const outer = this.#bound;
    this.#bound = new Map(outer);
    builder.nested({ start: tag.at, end: tag.at }, () =>
      builder.inScope("comprehension", () => {
        for (const { name, value } of bindings) this.#bind(name, value);
        this.#read(inner);
        this.collectUpTo(`end${tag.text}`);
      }));
    this.#bound = outer;
  }

  #bind(name: string, value: ExprId): void {
    const { builder } = this;
    // The tag may stand under an `if`, so an earlier value may still hold.
    builder.bind(builder.declare(name), value, "add");
    this.#bound.set(name, value);
  }

  /** An included template sees what is bound where it is included. */
  #withLocals(given: readonly Argument[]): Argument[] {
    const locals = [...this.#bound].filter(([name]) => !given.some((it) => it.name === name));
    return [
      ...given,
      ...locals.map(([name, value]): Argument => ({ kind: "keyword", name, at: NONE, value })),
    ];
  }

  #call({ text, at }: Token, given: readonly Argument[]): ExprId {
    return addCall(this.builder, "tagged", this.builder.string(text, at), given, at);
  }

  #valueOf(tokens: readonly Token[]): ExprId {
    const terms = this.#read(tokens);
    return terms.length === 1 ? terms[0].value : this.builder.opaque();
  }

  #read(tokens: readonly Token[]): Argument[] {
    return new ExpressionReader(this.builder, tokens).arguments();
  }
}

interface Binding {
  readonly name: string;
  readonly value: ExprId;
}

/** The tokens before a word or sign, and those after it. */
function splitAt(tokens: readonly Token[], word: string): [readonly Token[], readonly Token[]] {
  const at = tokens.findIndex(({ kind, text }) => kind !== "string" && text === word);
  return at < 0 ? [tokens, []] : [tokens.slice(0, at), tokens.slice(at + 1)];
}

function namesOf(tokens: readonly Token[]): string[] {
  return tokens.filter(({ kind }) => kind === "name").map(({ text }) => text);
}

/** The items between the commas of a list that start with a name. A closing bracket ends it. */
function itemsOf(tokens: readonly Token[]): Token[][] {
  const items: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    const sign = token.kind === "sign" ? token.text : " ";
    depth += Number("([{".includes(sign)) - Number(")]}".includes(sign));
    if (depth < 0) break;
    if (depth === 0 && sign === ",") items.push([]);
    else items.at(-1)!.push(token);
  }
  return items.filter(([first]) => first?.kind === "name");
}

function withoutContext(tokens: readonly Token[]): readonly Token[] {
  const hasIt = tokens.at(-1)?.text === "context" &&
    /^with(?:out)?$/.test(tokens.at(-2)?.text ?? "");
  return hasIt ? tokens.slice(0, -2) : tokens;
}
