/**
 * A syntax tree as plain objects. Every question to a tree-sitter node crosses into WASM, so the
 * tree is copied in one cursor walk and freed at once; collectors read only the copy.
 * @module
 */

import type { Language, Parser, TreeCursor } from "web-tree-sitter";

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

/** A file's text, with the offset at which each line starts. */
export class Source {
  readonly #lineStarts = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
      this.#lineStarts.push(at + 1);
    }
  }

  /** The line, counted from 1, that holds an offset. */
  lineAt(offset: number): number {
    let low = 0;
    let high = this.#lineStarts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (this.#lineStarts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }
}

/** A node or token. Offsets count UTF-16 units. Comments are left out of the tree. */
export class SyntaxNode {
  /** The first child and the next sibling, tokens included. */
  first: SyntaxNode | undefined = undefined;
  next: SyntaxNode | undefined = undefined;

  constructor(
    readonly source: Source,
    readonly parent: SyntaxNode | undefined,
    /** The grammar's name for it; a token's is its text. */
    readonly type: string,
    /** False for keywords and punctuation. */
    readonly named: boolean,
    /** The field of its parent that it fills, or empty. */
    readonly field: string,
    readonly start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  get endLine(): number {
    return this.source.lineAt(Math.max(this.start, this.end - 1));
  }

  /** The named children. */
  get children(): SyntaxNode[] {
    const found = [];
    for (let node = this.first; node; node = node.next) if (node.named) found.push(node);
    return found;
  }

  /** The first named child. */
  get firstChild(): SyntaxNode | undefined {
    let node = this.first;
    while (node && !node.named) node = node.next;
    return node;
  }

  /** The first child in a field. */
  child(field: string): SyntaxNode | undefined {
    let node = this.first;
    while (node && node.field !== field) node = node.next;
    return node;
  }

  /** Every child in a field. */
  childrenIn(field: string): SyntaxNode[] {
    const found = [];
    for (let node = this.first; node; node = node.next) if (node.field === field) found.push(node);
    return found;
  }

  /** The first child or token of a type, such as `async`. */
  find(type: string): SyntaxNode | undefined {
    let node = this.first;
    while (node && node.type !== type) node = node.next;
    return node;
  }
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
  const tree = parser.parse(text)!;
  const cursor = tree.walk();
  try {
    return copyTree(cursor, namesOf(tree.language), source, offset, tree.rootNode.hasError);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

interface GrammarNames {
  readonly types: readonly string[];
  readonly named: readonly boolean[];
  readonly fields: readonly string[];
}

const grammarNames = new WeakMap<Language, GrammarNames>();

function namesOf(language: Language): GrammarNames {
  let names = grammarNames.get(language);
  if (!names) {
    const types = Array.from(language.types, intern);
    const named = types.map((_, id) => language.nodeTypeIsNamed(id));
    names = { types, named, fields: Array.from(language.fields, intern) };
    grammarNames.set(language, names);
  }
  return names;
}

/** A property key is interned, so that comparing it with a literal compares two pointers. */
function intern(name: string | null | undefined): string {
  return Object.keys({ [name ?? ""]: true })[0];
}

function copyTree(
  cursor: TreeCursor,
  names: GrammarNames,
  source: Source,
  offset: number,
  hasError: boolean,
): SyntaxTree {
  const errors: ErrorRange[] = [];
  let errorEnd = -1;

  function copyNode(parent: SyntaxNode | undefined): SyntaxNode {
    const id = cursor.nodeTypeId;
    const node = new SyntaxNode(
      source,
      parent,
      names.types[id] ?? "ERROR",
      names.named[id] ?? true,
      names.fields[cursor.currentFieldId],
      cursor.startIndex + offset,
      cursor.endIndex + offset,
    );
    if (hasError && node.start >= errorEnd) {
      if (node.type === "ERROR" || (node.start === node.end && cursor.nodeIsMissing)) {
        errors.push({ line: node.line, endLine: node.endLine });
        errorEnd = node.end;
      }
    }
    return node;
  }

  const root = copyNode(undefined);
  let parent: SyntaxNode | undefined = cursor.gotoFirstChild() ? root : undefined;
  let previous: SyntaxNode | undefined;
  while (parent) {
    const node: SyntaxNode = copyNode(parent);
    if (node.type !== "comment" && node.type !== "line_continuation") {
      if (previous) previous.next = node;
      else parent.first = node;
      previous = node;
      if (node.named && cursor.gotoFirstChild()) {
        parent = node;
        previous = undefined;
        continue;
      }
    }
    while (parent && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      previous = parent;
      parent = parent.parent;
    }
  }
  // A hidden token, such as Python's end of line, can be missing without a node to show it.
  if (hasError && errors.length === 0) errors.push(hiddenError(cursor, source, offset));
  return { root, errors };
}

function hiddenError(cursor: TreeCursor, source: Source, offset: number): ErrorRange {
  let node = cursor.currentNode;
  for (let inner; (inner = node.children.find((child) => child?.hasError));) node = inner;
  const line = source.lineAt(node.startIndex + offset);
  return { line, endLine: line };
}
