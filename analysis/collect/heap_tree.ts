/**
 * Copies a tree straight out of tree-sitter's memory. Its cursor crosses into WASM six times a node,
 * which takes as long as parsing does; this is ten times quicker.
 *
 * The price is knowing the C structs of the pinned `web-tree-sitter` (`lib/subtree.h` and
 * `lib/parser.h` in its package). `heap_tree_test.ts` holds the copy equal to what the cursor gives,
 * so an upgrade that moves a field fails there.
 * @module
 */

import type { Language, Tree } from "web-tree-sitter";
import { runtimeMemory } from "./runtime.ts";
import { type Source, SyntaxNode } from "./syntax_node.ts";

export interface CopiedTree {
  readonly root: SyntaxNode;
  /** The `ERROR` nodes and the tokens that the parser had to invent, in no order. */
  readonly faults: readonly SyntaxNode[];
}

/** Leaves out comments. `offset` is where the parsed text starts in `source`. */
export function copyTree(tree: Tree, source: Source, offset: number): CopiedTree {
  // The library keeps the address of what it wraps under the key 0.
  const address = (tree as unknown as readonly number[])[0];
  return new TreeCopier(address, namesOf(tree.language), source).copy(offset);
}

/** Byte offsets in `SubtreeHeapData`. Its children's slots lie just before it. */
const Subtree = { padding: 4, size: 16, childCount: 36, symbol: 40, flags: 44, production: 66 };
/** Byte offsets in `SubtreeInlineData`: a small token, held in the slot in place of a pointer. */
const Inline = { symbol: 1, padding: 6, size: 7 };
/** Byte offsets in `TSLanguage`. */
const Tables = { aliasesPerProduction: 36, fieldSlices: 64, fields: 68, public: 76, aliases: 84 };

const SLOT_BYTES = 8;
const ERROR_SYMBOL = 0xffff;

/** Bits of a heap subtree's flags, and where an inline one has them. */
const VISIBLE = 1;
const EXTRA = 4;
const MISSING = 512;
const INLINE_MISSING = 32;

class TreeCopier {
  readonly #heap = new DataView(runtimeMemory());
  readonly #language: number;
  readonly #faults: SyntaxNode[] = [];
  /** The nodes whose children are yet to be copied, and their subtrees. No depth overflows these. */
  readonly #pendingNodes: SyntaxNode[] = [];
  readonly #pendingSubtrees: number[] = [];
  #previous: SyntaxNode | undefined;

  constructor(readonly tree: number, readonly names: GrammarNames, readonly source: Source) {
    this.#language = this.#word(tree + SLOT_BYTES);
  }

  copy(offset: number): CopiedTree {
    // A `TSTree` begins with the slot of its root, which is never inline.
    const subtree = this.#word(this.tree);
    const start = offset + this.#word(subtree + Subtree.padding) / 2;
    const end = start + this.#word(subtree + Subtree.size) / 2;
    const root = this.#node(undefined, this.#half(subtree + Subtree.symbol), 0, start, end);
    this.#copyChildren(root, subtree, start, 0);
    for (let node; (node = this.#pendingNodes.pop());) {
      this.#previous = undefined;
      this.#copyChildren(node, this.#pendingSubtrees.pop()!, node.start, 0);
    }
    return { root, faults: this.#faults };
  }

  /** The children of a hidden rule count as its parent's, and take its field if they have none. */
  #copyChildren(parent: SyntaxNode, subtree: number, at: number, outerField: number): void {
    const heap = this.#heap;
    const count = this.#word(subtree + Subtree.childCount);
    const production = count > 0 ? this.#half(subtree + Subtree.production) : 0;
    for (let i = 0, position = 0; i < count; i++) {
      const slot = subtree - (count - i) * SLOT_BYTES;
      const child = this.#word(slot);
      const isInline = (child & 1) === 1;
      const flags = isInline
        ? (child >> 1) & (VISIBLE | EXTRA) | (child & INLINE_MISSING ? MISSING : 0)
        : this.#half(child + Subtree.flags);
      // Lengths are in bytes of UTF-16. The space before a first child is its parent's too.
      const padding = isInline
        ? heap.getUint8(slot + Inline.padding)
        : this.#word(child + Subtree.padding);
      const size = isInline ? heap.getUint8(slot + Inline.size) : this.#word(child + Subtree.size);
      const start = i === 0 ? at : at + (padding >> 1);
      at = start + (size >> 1);
      const isExtra = (flags & EXTRA) !== 0;
      const alias = isExtra ? 0 : this.#aliasOf(production, position);
      const field = isExtra ? 0 : this.#fieldOf(production, position++) || outerField;
      if (alias === 0 && (flags & VISIBLE) === 0) {
        if (!isInline) this.#copyChildren(parent, child, start, field);
        continue;
      }
      const symbol = alias ||
        (isInline ? heap.getUint8(slot + Inline.symbol) : this.#half(child + Subtree.symbol));
      const node = this.#node(parent, symbol, field, start, at);
      if (flags & MISSING) this.#faults.push(node);
      this.#append(parent, node, isInline ? 0 : child);
    }
  }

  #append(parent: SyntaxNode, node: SyntaxNode, subtree: number): void {
    if (node.type === "comment" || node.type === "line_continuation") return;
    if (this.#previous) this.#previous.next = node;
    else parent.first = node;
    this.#previous = node;
    if (subtree !== 0 && node.named) {
      this.#pendingNodes.push(node);
      this.#pendingSubtrees.push(subtree);
    }
  }

  #node(parent: SyntaxNode | undefined, symbol: number, field: number, start: number, end: number) {
    const { types, named, fields } = this.names;
    if (symbol === ERROR_SYMBOL) {
      const node = new SyntaxNode(this.source, parent, "ERROR", true, fields[field], start, end);
      this.#faults.push(node);
      return node;
    }
    const id = this.#half(this.#table(Tables.public) + 2 * symbol);
    return new SyntaxNode(this.source, parent, types[id], named[id], fields[field], start, end);
  }

  /** The symbol that a rule gives its child at a position in place of its own, or 0. */
  #aliasOf(production: number, position: number): number {
    if (production === 0) return 0;
    const row = production * this.#half(this.#language + Tables.aliasesPerProduction);
    return this.#half(this.#table(Tables.aliases) + 2 * (row + position));
  }

  /**
   * A slice is two halves: first entry and length. An entry is a field, then a position in its low
   * byte; the high one is set where the field really belongs to a child of that child.
   */
  #fieldOf(production: number, position: number): number {
    if (production === 0) return 0;
    const slice = this.#table(Tables.fieldSlices) + 4 * production;
    let entry = this.#table(Tables.fields) + 4 * this.#half(slice);
    for (let left = this.#half(slice + 2); left > 0; left--, entry += 4) {
      if (this.#half(entry + 2) === position) return this.#half(entry);
    }
    return 0;
  }

  #table(offset: number): number {
    return this.#word(this.#language + offset);
  }

  #word(address: number): number {
    return this.#heap.getInt32(address, true);
  }

  #half(address: number): number {
    return this.#heap.getUint16(address, true);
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
