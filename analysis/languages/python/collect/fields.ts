/**
 * Whether an annotated field of a class may be left out, or changed.
 * @module
 */

import { Flag } from "../../../collect/facts.ts";
import type { SyntaxNode } from "../../../collect/syntax.ts";
import { type Context, lastName, originalName } from "./context.ts";

/** Flags the field that an annotated assignment has just defined, if it has. */
export function flagField(context: Context, node: SyntaxNode): void {
  const { definitions, scope } = context.builder;
  const field = definitions.at(-1)!;
  if (scope.kind !== "class" || field.kind !== "variable" || field.at !== node.start) return;
  let cls = node.parent;
  while (cls && cls.type !== "class_definition") cls = cls.parent;
  const type = node.child("type")?.firstChild;
  field.flags |= fieldFlags(context, type, isPartial(cls?.child("superclasses")));
  const value = node.child("right");
  if (mayBeLeftOut(type?.text ?? "", value)) field.flags |= Flag.optional;
}

/** What the qualifiers around a type say: `ReadOnly[NotRequired[int]]`. */
export function fieldFlags(
  context: Context,
  type: SyntaxNode | undefined,
  isInPartial: boolean,
): number {
  const qualifiers = new Set<string>();
  while (type) {
    const isApplied = type.type === "subscript" || type.type === "generic_type";
    qualifiers.add(originalName(context, isApplied ? type.firstChild : type));
    type = type.child("subscript") ?? type.find("type_parameter")?.firstChild?.firstChild;
  }
  const isOptional = isInPartial ? !qualifiers.has("Required") : qualifiers.has("NotRequired");
  const isReadonly = qualifiers.has("Final") || qualifiers.has("ReadOnly");
  return (isOptional ? Flag.optional : 0) | (isReadonly ? Flag.readonly : 0);
}

/** Whether a list of arguments says `total=False`. */
export function isPartial(list: SyntaxNode | undefined): boolean {
  return (list?.children ?? []).some((argument) =>
    argument.child("name")?.text === "total" && argument.child("value")?.type === "false"
  );
}

/** pydantic also takes a default from the annotation, and a column that may be null needs none. */
function mayBeLeftOut(type: string, value: SyntaxNode | undefined): boolean {
  if (DEFAULT_IN_TYPE.test(type) || NULLABLE_COLUMN.test(type)) return true;
  const isColumn = value?.type === "call" && lastName(value.first!) === "mapped_column";
  return isColumn ? FILLED_COLUMN.test(value.text) : !!value && givesDefault(value);
}

const DEFAULT_IN_TYPE = /\bField\([^]*\bdefault(_factory)?\s*=/;
const NULLABLE_COLUMN = /\bMapped\[[^]*\b(Optional|None)\b/;
/** A foreign key is filled by way of its relationship. */
const FILLED_COLUMN =
  /default\w*\s*=|\b(primary_key|nullable)\s*=\s*True|\binit\s*=\s*False|ForeignKey|Computed|Identity/;

const FIELD_MAKERS = new Set(["field", "Field", "ib", "attrib"]);

/** `field(repr=False)` and `Field(..., gt=0)` describe a field, and give it no value. */
function givesDefault(value: SyntaxNode): boolean {
  if (value.type !== "call" || !FIELD_MAKERS.has(lastName(value.first!))) return true;
  return (value.child("arguments")?.children ?? []).some((argument) =>
    argument.type === "keyword_argument"
      ? /^(default|default_factory|factory)\s*=|^init\s*=\s*False/.test(argument.text)
      : argument.type !== "ellipsis"
  );
}
