/**
 * The nodes of a copied syntax tree, and the text that they point into.
 * @module
 */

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
