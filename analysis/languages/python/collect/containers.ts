/**
 * Lists, tuples, sets, dicts and comprehensions. A table of plain literals becomes one constant,
 * so that a data file costs next to nothing.
 * @module
 */

import { type ContainerExpr, type Entry, type ExprId, NONE } from "../../../collect/facts.ts";
import type { SyntaxNode } from "../../../collect/syntax.ts";
import { collectTarget } from "./assignments.ts";
import type { Context } from "./context.ts";
import { collectExpression, collectLoopSource, elementOf } from "./expressions.ts";
import { assume } from "./narrowing.ts";

export function collectContainer(context: Context, node: SyntaxNode): ExprId {
  const { builder } = context;
  const items = node.children;
  // What a call spreads are its arguments.
  const isSpread = /^(list|dictionary)_splat$/.test(node.parent?.type ?? "");
  if (
    items.length > 0 && !isSpread && !isMutableSlot(node, items) && !mayBeTyped(node) &&
    isData(node)
  ) {
    return builder.constant("data");
  }
  const entries = items.map((item) => collectEntry(context, item));
  return builder.add({ kind: "container", type: TYPES.get(node.type)!, entries, ordered: true });
}

/** The first iterable is evaluated outside the comprehension's scope, and all else inside. */
export function collectComprehension(context: Context, node: SyntaxNode): ExprId {
  const { builder } = context;
  const body = node.child("body");
  const clauses = node.children.filter((child) => child !== body);
  if (!body || clauses.length === 0) return builder.opaque();
  const outermost = collectLoopSource(context, clauses[0]);
  const entry = builder.flow.optional(() =>
    builder.inScope("comprehension", () => {
      for (const clause of clauses) {
        if (clause.type === "for_in_clause") {
          const source = clause === clauses[0] ? outermost : collectLoopSource(context, clause);
          collectTarget(context, clause.child("left"), elementOf(context, source, clause, NONE));
        } else {
          collectExpression(context, clause);
          assume(context, clause.firstChild, true);
        }
      }
      return collectEntry(context, body);
    })
  );
  const type = node.source.text.startsWith("**", body.start - 2) ? "dict" : TYPES.get(node.type)!;
  return builder.add({ kind: "container", type, entries: [entry], ordered: false });
}

/** A list of any number of `value`. */
export function listOf({ builder }: Context, value: ExprId): ExprId {
  const entries = [{ key: NONE, value, spread: false }];
  return builder.add({ kind: "container", type: "list", entries, ordered: false });
}

/** Whether an item is starred. The grammar may read `*a.b()` as `(*a).b()`. */
export function isSpread(item: SyntaxNode): boolean {
  const { text } = item.source;
  // A star that the grammar rejects is blanked, which leaves it just before the item.
  return text[item.start] === "*" || text[item.start - 1] === "*";
}

const TYPES = new Map<string, ContainerExpr["type"]>([
  ["list", "list"],
  ["tuple", "tuple"],
  ["set", "set"],
  ["dictionary", "dict"],
  ["expression_list", "tuple"],
  ["pattern_list", "tuple"],
  ["list_comprehension", "list"],
  ["set_comprehension", "set"],
  ["dictionary_comprehension", "dict"],
  ["generator_expression", "generator"],
]);

/** A table with more strings than this is text, and not a list of names. */
const MAX_NAMES = 5000;

/** An assigned `[None]` or `{"a": None}` up to this size may be filled with objects later. */
const MAX_SLOTS = 16;

/** What could name an attribute, a module, an entry point or a file. */
const NAME = /^(?=.*[A-Za-z_])[\w./:@-]{2,200}$/;

function collectEntry(context: Context, item: SyntaxNode): Entry {
  if (item.type !== "pair") {
    return { key: NONE, value: collectExpression(context, item), spread: isSpread(item) };
  }
  const key = collectExpression(context, item.child("key"));
  return { key, value: collectExpression(context, item.child("value")), spread: false };
}

/** A longer literal is a table, whatever type it is given. */
const MAX_TYPED_LENGTH = 2000;

/** Whether it has keys that may be a `TypedDict`'s, and stands where a type may be expected. */
function mayBeTyped(node: SyntaxNode): boolean {
  const first = node.type === "list" ? node.firstChild : node;
  const hasKeys = first?.type === "dictionary" && first.firstChild?.first?.type === "string";
  if (!hasKeys || node.end - node.start > MAX_TYPED_LENGTH) return false;
  const place = node.parent!;
  return place.type === "assignment"
    ? place.child("type") !== undefined
    : /^(argument_list|keyword_argument|return_statement|pair|list)$/.test(place.type);
}

function isMutableSlot(node: SyntaxNode, items: readonly SyntaxNode[]): boolean {
  return node.parent?.type === "assignment" && items.length <= MAX_SLOTS &&
    TYPES.get(node.type) !== "tuple";
}

/** Whether it holds only literals, and no string among its values that could be a name. */
function isData(container: SyntaxNode): boolean {
  let names = 0;
  const pending = [container];
  for (let parent; (parent = pending.pop());) {
    for (let node = parent.first; node; node = node.next) {
      if (!node.named || SCALARS.has(node.type)) continue;
      if (LITERAL_HOLDERS.has(node.type)) pending.push(node);
      else if (node.type !== "string" || node.find("interpolation")) return false;
      else if (node.field !== "key" && couldBeName(node, parent)) names++;
    }
  }
  return names === 0 || names > MAX_NAMES;
}

const SCALARS = new Set(["integer", "float", "true", "false", "none", "ellipsis"]);

const LITERAL_HOLDERS = new Set([
  "list",
  "tuple",
  "set",
  "dictionary",
  "pair",
  "unary_operator",
  "parenthesized_expression",
  "concatenated_string",
]);

/** A single letter counts only where a name is expected: `__all__ = ("f",)`, `parametrize(["x"])`. */
function couldBeName(literal: SyntaxNode, parent: SyntaxNode): boolean {
  const text = literal.find("string_content")?.text ?? "";
  // A path may name a route.
  return NAME.test(text) || /^\/\S*$/.test(text) ||
    (/^[A-Za-z_]$/.test(text) && !LITERAL_HOLDERS.has(parent.parent!.type));
}
