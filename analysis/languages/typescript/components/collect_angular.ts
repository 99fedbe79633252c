/**
 * From Angular's templates to facts. A name that a template does not bind is a member of its
 * component. The only free names are those of tags and pipes, which classes declare.
 * @module
 */

import type { DefinitionId, ExprId, FileFacts, Usage } from "../../../collect/facts.ts";
import { Flag, NONE } from "../../../collect/facts.ts";
import type { Parser } from "../../../collect/parser.ts";
import { lookUp } from "../../../collect/scopes.ts";
import { type ErrorRange, Source, type SyntaxNode } from "../../../collect/syntax.ts";
import { addCall, positional } from "../collect/calls.ts";
import { Context, type Embedding, MODULE } from "../collect/context.ts";
import { collectExpression } from "../collect/expressions.ts";
import { argumentsOf, isIdentifier, propertyOf, stringValue } from "../collect/nodes.ts";
import { TEMPLATE_OWNER } from "../modules/angular.ts";
import { isPipeArgument, readAngular } from "./angular.ts";
import { ViewCollector } from "./collect_view.ts";
import { type Name, type Tag, type View, ViewParser } from "./view.ts";

/** A template in a file of its own. */
export function collectTemplate(parser: Parser, text: string): FileFacts {
  const views = new ViewParser({ typescript: parser, tsx: parser }, new Source(text));
  const cx = new Context(views.source, false, false);
  cx.definitions[MODULE].flags |= Flag.typed;
  const owner = instanceOf(cx, freeName(cx, { name: TEMPLATE_OWNER, at: 0 }));
  new AngularCollector(cx, owner).collect(readAngular(views, { start: 0, end: text.length }));
  return cx.finish(views.errors);
}

/** Adds the templates of a file's components, and the files that they name. Gives what did not parse. */
export function collectInlineTemplates(cx: Context, parser: Parser): readonly ErrorRange[] {
  const views = new ViewParser({ typescript: parser, tsx: parser }, cx.source);
  for (const options of [...cx.objects.values()]) {
    const call = options.parent?.parent;
    if (call?.parent?.type !== "decorator" || !isIdentifier(call.first, "Component")) continue;
    const definition = classAround(cx, options);
    if (definition === NONE) continue;
    const [template, list, ...urls] = ["template", "styleUrls", "templateUrl", "styleUrl"]
      .map((key) => propertyOf(options, key));
    for (const url of [...urls, ...list?.children ?? []]) {
      const path = stringValue(url);
      if (path) cx.import(path.startsWith(".") ? path : `./${path}`, "", url!.start);
    }
    if (!template || stringValue(template) === undefined) continue;
    const view = readAngular(views, { start: template.start + 1, end: template.end - 1 });
    const self = cx.add({ kind: "self", definition, method: definition, static: false });
    cx.within(definition, () => new AngularCollector(cx, self).collect(view));
  }
  return views.errors;
}

function classAround({ definitions }: Context, node: SyntaxNode): DefinitionId {
  return definitions.findLastIndex(({ kind, start, end }) =>
    kind === "class" && start <= node.start && node.end <= end
  );
}

/** A name that no scope of the file can hide. */
function freeName(cx: Context, { name, at }: Name): ExprId {
  const free = { name, usage: "read", variable: NONE, reaching: undefined } as const;
  return cx.add({ kind: "name", ...free, ...cx.place(at) });
}

function instanceOf(cx: Context, type: ExprId): ExprId {
  return cx.add({ kind: "typed", how: "narrow", type, value: NONE });
}

class AngularCollector extends ViewCollector implements Embedding {
  constructor(cx: Context, readonly owner: ExprId) {
    super(cx);
  }

  collect(view: readonly View[]): void {
    const { cx } = this;
    cx.embedding = this;
    cx.inFrame(
      { receiver: { value: this.owner }, method: cx.owner },
      () => cx.inScope("function", () => this.collectViews(view)),
    );
    cx.embedding = undefined;
  }

  name(name: string, at: number, usage: Usage): ExprId | undefined {
    const { cx } = this;
    const scope = lookUp(cx.scope, name, "value")?.scope;
    if (scope && scope.kind !== "module") return undefined;
    return LOOP_VARIABLES.test(name)
      ? cx.constant("other")
      : cx.access(this.owner, name, at, usage);
  }

  expression(node: SyntaxNode): ExprId | undefined {
    if (node.type === "call_expression" && isIdentifier(node.first, "$any")) {
      return collectExpression(this.cx, argumentsOf(node)[0]);
    }
    return node.child("operator")?.type === "|" ? this.#pipe(node) : undefined;
  }

  /** `value | name: a: b` calls the `transform` of the class that declares the name. */
  #pipe(last: SyntaxNode): ExprId {
    const { cx } = this;
    const given: (SyntaxNode | undefined)[] = [];
    let node = last;
    for (; isPipeArgument(cx.source.text, node.child("operator")!); node = node.first!) {
      given.unshift(node.child("right"));
      if (node.first!.child("operator")?.type !== "|") break;
    }
    const values = [node.first, ...given].map((part) => collectExpression(cx, part));
    const name = node.child("right");
    if (name?.type !== "identifier") return collectExpression(cx, name);
    if (name.text === "async") return cx.add({ kind: "await", value: values[0] });
    const pipe = instanceOf(cx, freeName(cx, { name: name.text, at: name.start }));
    const transform = cx.access(pipe, "transform", name.start);
    return addCall(cx, "call", transform, values.map(positional), name.start);
  }

  /** An input is written on the instance of the tag's class, and an output is read off it. */
  protected override tag({ component, props, events, handles = [] }: Tag): void {
    const { cx } = this;
    for (const { code } of props) this.code(code);
    if (!component) return;
    const name = freeName(cx, component as Name);
    addCall(cx, "jsx", name, [], (component as Name).at);
    // A read of its own, since the call may lead to a constructor that the class inherits.
    const instance = instanceOf(cx, freeName(cx, component as Name));
    for (const { key } of props) {
      if (/^\w+$/.test(key!.name)) cx.access(instance, key!.name, key!.at, "write");
    }
    for (const { name, at } of events) if (/^\w+$/.test(name)) cx.access(instance, name, at);
    for (const { name } of handles) cx.bind(lookUp(cx.scope, name, "value")!, instance, "add");
  }
}

const LOOP_VARIABLES = /^\$(index|count|first|last|even|odd)$/;
