/**
 * From a view to facts. A tag calls its component, as a JSX element does: with an object of its
 * props, and a second one whose keys are the events that it listens to.
 * @module
 */

import { type Entry, type ExprId, NONE } from "../../../collect/facts.ts";
import { SyntaxNode } from "../../../collect/syntax.ts";
import { addCall, positional } from "../collect/calls.ts";
import type { Context } from "../collect/context.ts";
import { collectExpression } from "../collect/expressions.ts";
import { declarePattern } from "../collect/patterns.ts";
import { collectStatements } from "../collect/statements.ts";
import type { Binding, Code, Name, Outlet, Tag, View } from "./view.ts";
import { slotKey } from "./view.ts";

export abstract class ViewCollector {
  /** The innermost component whose tag is open. */
  protected host: ExprId = NONE;

  constructor(readonly cx: Context) {}

  protected collectViews(views: readonly View[]): void {
    for (const view of views) this.#view(view);
  }

  protected code(code: Code): ExprId {
    const { cx } = this;
    if (!code || code instanceof SyntaxNode) return collectExpression(cx, code);
    return code.ifDeclared && !cx.isDeclared(code.name) ? cx.opaque() : cx.name(code.name, code.at);
  }

  /** The component that a tag's name stands for. */
  protected component({ name, at }: Name): ExprId {
    return this.code({ name, at });
  }

  protected tag({ component, props, events }: Tag): void {
    const { cx } = this;
    const keyed = (key: Name | undefined, value: ExprId): Entry => (
      { key: key ? cx.string(key.name, key.at) : NONE, value, spread: !key }
    );
    const given = [
      props.map(({ key, code }) => keyed(key, code ? this.code(code) : cx.constant("string"))),
      events.map((key) => keyed(key, cx.constant("other"))),
    ];
    if (!component) return;
    const isNode = component instanceof SyntaxNode;
    const callee = isNode ? this.code(component) : this.component(component);
    this.host = callee;
    const objects = given.map((entries) =>
      positional(cx.add({ kind: "container", type: "object", entries, ordered: true }))
    );
    const at = isNode ? (component.child("property") ?? component).start : component.at;
    addCall(cx, "jsx", callee, objects, at);
  }

  protected outlet({ props }: Outlet): void {
    for (const { code } of props) this.code(code);
  }

  #view(view: View): void {
    const { cx } = this;
    switch (view.kind) {
      case "code":
        return void this.code(view.code);
      case "handler":
        // It runs later, and its `return` ends nothing else.
        return cx.inScope("function", () => {
          cx.bind(cx.declare("$event", "value"), cx.opaque());
          collectStatements(cx, view.statements);
        });
      case "callback":
        return this.#callback(view.code);
      case "binding":
        return this.#bind(view);
      case "scope": {
        const host = this.host;
        cx.inScope("block", () => this.collectViews(view.children));
        this.host = host;
        return;
      }
      case "outlet":
        return this.outlet(view);
      case "tag":
        return this.tag(view);
    }
  }

  #callback(code: Code): void {
    const { cx } = this;
    const callee = this.code(code);
    const expr = cx.exprs[callee];
    const at = "at" in expr ? expr.at : code instanceof SyntaxNode ? code.start : code?.at;
    if (at === undefined) return;
    addCall(cx, "call", callee, [{ ...positional(cx.opaque()), kind: "spread" }], at);
  }

  #bind({ pattern, to, code, slot, prop }: Binding): void {
    const { cx } = this;
    let value = this.code(code);
    if (slot && this.host !== NONE) {
      // A slot whose name is computed, or one of a library, may hand out anything.
      value = cx.either([cx.access(this.host, slotKey(slot.name), slot.at), value]);
    }
    if (prop) value = cx.access(value, prop.name, prop.at);
    if (!pattern) return;
    const isNode = pattern instanceof SyntaxNode;
    if (to === "awaited") value = cx.add({ kind: "await", value });
    if (to === "item") {
      const place = cx.place(isNode ? pattern.start : pattern.at);
      value = cx.add({ kind: "element", source: value, position: NONE, async: false, ...place });
    }
    if (isNode) declarePattern(cx, pattern, value, cx.scope);
    else if (to === "later") cx.declare(pattern.name, "value");
    else cx.bind(cx.declare(pattern.name, "value"), value);
  }
}
