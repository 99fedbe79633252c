/**
 * What Astro adds to a script and a template: `Astro.props`, whose type is the file's `Props`.
 * See https://docs.astro.build/en/guides/typescript/#component-props
 * @module
 */

import type { ExprId } from "../../../collect/facts.ts";
import type { SyntaxNode } from "../../../collect/syntax.ts";
import { isIdentifier, objectOf } from "../collect/nodes.ts";
import { ComponentCollector } from "./collect_component.ts";

export class AstroCollector extends ComponentCollector {
  expression(node: SyntaxNode): ExprId | undefined {
    if (isIdentifier(objectOf(node, "props"), "Astro")) return this.props.value();
    const nested = node.type === "identifier" && this.parser.nested.get(node.start);
    if (!nested) return undefined;
    this.collectViews(nested);
    return this.cx.constant("other");
  }

  name(): undefined {
    return undefined;
  }

  protected override statementsOf(statements: readonly SyntaxNode[]): readonly SyntaxNode[] {
    const imported = statements.filter(({ type }) => type === "import_statement")
      .find(({ text }) => /\bProps\s*[,}]/.test(text));
    const name = this.types.get("Props")?.child("name") ?? imported;
    if (name) this.props.adopt(this.cx.name("Props", name.start, "type"));
    return statements;
  }
}
