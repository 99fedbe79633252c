/**
 * A syntax tree as plain objects. Every question to a tree-sitter node crosses into WASM, so the
 * tree is copied in one walk and freed at once; collectors read only the copy.
 * @module
 */

import type { Parser, Tree } from "web-tree-sitter";
import { copyTree } from "./heap_tree.ts";
import { parseGuarded } from "./runtime.ts";
import { Source, type SyntaxNode } from "./syntax_node.ts";

export { Source, SyntaxNode } from "./syntax_node.ts";

/** Lines that did not parse. */
export interface ErrorRange {
  readonly line: number;
  readonly endLine: number;
}

export interface SyntaxTree {
  readonly root: SyntaxNode;
  /** The outermost `ERROR` nodes and the tokens that the parser had to invent. */
  readonly errors: readonly ErrorRange[];
}

/**
 * Parses `text`. To parse a repaired or extracted text while nodes still read from the original,
 * pass that as `source`, and as `offset` the place where `text` starts in it.
 */
export function parseSyntax(
  parser: Parser,
  text: string,
  source: Source = new Source(text),
  offset = 0,
): SyntaxTree {
  const tree = parseGuarded(parser, text);
  try {
    const { root, faults } = copyTree(tree, source, offset);
    const errors = outermost(faults).map(({ line, endLine }) => ({ line, endLine }));
    // A hidden token, such as Python's end of line, can be missing without a node to show it.
    if (errors.length === 0 && tree.rootNode.hasError) {
      errors.push(hiddenError(tree, source, offset));
    }
    return { root, errors };
  } finally {
    tree.delete();
  }
}

function outermost(nodes: readonly SyntaxNode[]): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (const node of nodes.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (node.start >= (found.at(-1)?.end ?? 0)) found.push(node);
  }
  return found;
}

function hiddenError(tree: Tree, source: Source, offset: number): ErrorRange {
  let node = tree.rootNode;
  for (let inner; (inner = node.children.find((child) => child?.hasError));) node = inner;
  const line = source.lineAt(node.startIndex + offset);
  return { line, endLine: line };
}
