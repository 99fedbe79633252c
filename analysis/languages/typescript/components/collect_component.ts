/**
 * From a component file to its facts. The component is a function that is named after the file,
 * and is its default export. Its code is the template and the script that runs for each instance;
 * what that script declares are symbols of the file.
 * @module
 */

import { memo } from "../../../base/maps.ts";
import type { DefinitionId, ExprId, FileFacts, Usage } from "../../../collect/facts.ts";
import { Flag, NONE } from "../../../collect/facts.ts";
import type { SyntaxNode } from "../../../collect/syntax.ts";
import { finishFile } from "../collect/collect.ts";
import { Context, type Embedding, MODULE } from "../collect/context.ts";
import { collectStatements } from "../collect/statements.ts";
import { ViewCollector } from "./collect_view.ts";
import { Contract } from "./contract.ts";
import { type Component, type Outlet, slotKey, type ViewParser } from "./view.ts";

export abstract class ComponentCollector extends ViewCollector implements Embedding {
  protected readonly self: DefinitionId;
  protected readonly props: Contract;
  protected readonly events: Contract;
  protected readonly slots = new Map<string, Contract>();
  /** The interfaces and aliases at the top of its scripts. */
  protected readonly types = new Map<string, SyntaxNode>();
  protected isInView = false;

  constructor(readonly parser: ViewParser, readonly parts: Component, name: string) {
    super(new Context(parser.source, !parser.isTyped, false));
    const { cx } = this;
    cx.embedding = this;
    if (parser.isTyped) cx.definitions[MODULE].flags |= Flag.typed;
    this.self = cx.define("function", name, parts.body.start, parts.body);
    Object.assign(cx.definitions[this.self], {
      bodyStart: parts.body.start,
      flags: Flag.component,
    });
    this.props = new Contract(cx, this.self);
    this.events = new Contract(cx, this.self);
    for (const statement of parts.scripts.flatMap(({ statements }) => statements)) {
      const node = statement.child("declaration") ?? statement;
      const isType = node.type === "interface_declaration" ||
        node.type === "type_alias_declaration";
      if (isType) this.types.set(node.child("name")?.text ?? "", node);
    }
  }

  abstract expression(node: SyntaxNode): ExprId | undefined;
  abstract name(name: string, at: number, usage: Usage): ExprId | undefined;

  /** The statements of a script, less those that the framework has collected in its own way. */
  protected statementsOf(
    statements: readonly SyntaxNode[],
    _isSetup: boolean,
  ): readonly SyntaxNode[] {
    return statements;
  }

  /** Runs between the scripts and the view. */
  protected afterScripts(): void {}

  collect(): FileFacts {
    const { cx, self, parts } = this;
    for (const { name, at } of parts.parts ?? []) cx.import(name, "", at);
    const scripts = parts.scripts.toSorted((a, b) => Number(a.isSetup) - Number(b.isSetup));
    for (const { statements, isSetup } of scripts) {
      const [exprs, definitions] = [cx.exprs.length, cx.definitions.length];
      collectStatements(cx, this.statementsOf(statements, isSetup));
      if (isSetup) this.claim(exprs, definitions);
    }
    this.afterScripts();
    cx.within(self, () =>
      cx.inScope("function", () => {
        this.isInView = true;
        this.collectViews(parts.view);
      }));
    cx.definitions[self].parameters = [this.props, this.events].map(({ type }, index) => ({
      name: "",
      kind: "positional",
      optional: true,
      annotation: type,
      initial: NONE,
      expr: cx.add({ kind: "parameter", definition: self, index }),
      at: parts.body.start,
    }));
    cx.bind(cx.exported("default"), cx.definitionExpr(self));
    return finishFile(cx, this.parser.errors);
  }

  /** What `<slot :item="x">` hands out is a member of the component, under the slot's name. */
  protected override outlet({ name, props }: Outlet): void {
    const { cx } = this;
    const slot = memo(this.slots, name, () => new Contract(cx, this.self));
    const isNew = slot.type === NONE;
    for (const { key, code } of props) {
      const value = code ? this.code(code) : cx.constant("string");
      if (key) slot.give(key, value);
      else cx.bind(cx.member(this.self, "member", slotKey(name)), value);
    }
    if (isNew && slot.type !== NONE) {
      cx.bind(cx.member(this.self, "member", slotKey(name)), slot.value());
    }
  }

  /** Gives the component the top-level code that was collected from these positions on. */
  protected claim(exprs: number, definitions: number): void {
    const { cx, self } = this;
    for (const expr of cx.exprs.slice(exprs)) {
      const isOwn = "owner" in expr && expr.owner === MODULE && expr.kind !== "import";
      if (isOwn) Object.assign(expr, { owner: self });
    }
    for (const definition of cx.definitions.slice(definitions)) {
      if (definition.parent === MODULE && !definition.name) definition.parent = self;
    }
  }
}
