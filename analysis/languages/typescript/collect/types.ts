/**
 * Types. They become the same expressions as values do, with names of usage `type`.
 * @module
 */

import type { Span } from "../../../collect/builder.ts";
import { type ConstantExpr, type DefinitionId, type ExprId, NONE } from "../../../collect/facts.ts";
import type { Meaning } from "../../../collect/scopes.ts";
import type { SyntaxNode } from "../../../collect/syntax.ts";
import { promisedBy } from "./commonjs.ts";
import type { Context } from "./context.ts";
import { collectExpression } from "./expressions.ts";
import { collectFunction } from "./functions.ts";
import { collectMembers, collectMethod } from "./members.ts";
import { flatten, stringValue } from "./nodes.ts";

export function collectType(cx: Context, node: SyntaxNode | undefined): ExprId {
  if (!node || !cx.descend(node)) return cx.opaque();
  const type = dispatch(cx, node);
  cx.ascend();
  return type;
}

/** The type of a variable or field, from its annotation or its JSDoc; NONE where it has neither. */
export function collectAnnotation(cx: Context, node: SyntaxNode, whole: Span): ExprId {
  const type = node.child("type");
  // The string of `kind: "moved"` is kept, since it tells the options of a union apart.
  const isTag = node.type === "property_signature" && type?.firstChild?.type === "literal_type";
  if (isTag) return collectKeys(cx, type.firstChild);
  return type ? collectType(cx, type) : cx.docs?.tag(whole, "type") ?? NONE;
}

/** A dotted name in a type, whose first part has the given meaning. It may start with `import()`. */
export function collectTypeName(cx: Context, node: SyntaxNode, meaning: Meaning): ExprId {
  const usage = meaning === "both" ? "read" : "type";
  const members: SyntaxNode[] = [];
  for (; DOTTED.has(node.type) && node.children.length > 1; node = node.firstChild!) {
    members.push(node.children.at(-1)!);
  }
  // A repaired `import("m")` is an identifier to the grammar.
  const module = promisedBy(node) ?? /^import\(\s*["']([^"']*)/.exec(node.text)?.[1];
  let result: ExprId;
  if (module !== undefined) {
    const name = members.pop();
    result = cx.import(module, name?.text ?? "", (name ?? node).start);
  } else if (node.type === "identifier" || node.type === "type_identifier") {
    result = cx.name(node.text, node.start, usage, { meaning, deferred: true });
  } else result = collectExpression(cx, node);
  return members.reduceRight(
    (object, name) => cx.access(object, name.text, name.start, usage),
    result,
  );
}

/** The types in `<…>`. */
export function collectTypeArguments(cx: Context, list: SyntaxNode | undefined): readonly ExprId[] {
  return list ? list.children.map((type) => collectType(cx, type)) : NO_TYPES;
}

/** `object<…>`, or just `object` where there is no list. */
export function withTypeArguments(
  cx: Context,
  object: ExprId,
  list: SyntaxNode | undefined,
): ExprId {
  return list ? generic(cx, object, collectTypeArguments(cx, list), list.start) : object;
}

/** Declares the node's type parameters in the current scope, as those of the current owner. */
export function collectTypeParameters(cx: Context, node: SyntaxNode): void {
  const { typeParameters } = cx.definitions[cx.owner];
  for (const parameter of node.child("type_parameters")?.children ?? []) {
    const id = declareTypeParameter(cx, parameter.child("name"), parameter.child("constraint"));
    if (id !== NONE) typeParameters.push(id);
    if (!parameter.child("value")) continue;
    const fallback = collectType(cx, parameter.child("value"));
    if (id !== NONE) cx.definitions[id].returns.push(fallback);
  }
}

export function declareTypeParameter(
  cx: Context,
  name: (Span & { readonly text: string }) | undefined,
  bound: SyntaxNode | undefined,
): DefinitionId {
  if (!name) return NONE;
  const id = cx.define("type_parameter", name.text, name.start, name);
  cx.bind(cx.declare(name.text, "type"), cx.definitionExpr(id), "add");
  if (bound) cx.definitions[id].declared = collectType(cx, bound);
  return id;
}

/** `element[]`. */
export function arrayOf(cx: Context, element: ExprId, at: number): ExprId {
  return generic(cx, cx.arrayType(at), [element], at);
}

const NO_TYPES: readonly ExprId[] = [];

const DOTTED = new Set(["nested_type_identifier", "nested_identifier", "member_expression"]);

/** By keyword, or by the node type of a literal. What is missing, such as `any`, is opaque. */
const PRIMITIVES = new Map<string, ConstantExpr["type"]>([
  ["string", "string"],
  ["number", "number"],
  ["unary_expression", "number"],
  ["boolean", "boolean"],
  ["true", "boolean"],
  ["false", "boolean"],
  ["void", "none"],
  ["never", "none"],
  ["null", "none"],
  ["undefined", "none"],
  ["bigint", "other"],
  ["symbol", "other"],
  ["unique symbol", "other"],
]);

function dispatch(cx: Context, node: SyntaxNode): ExprId {
  switch (node.type) {
    case "type_identifier": {
      const name = node.text;
      return PRIMITIVES.has(name) ? primitive(cx, name) : cx.name(name, node.start, "type");
    }
    case "predefined_type":
    case "literal_type":
      return primitive(cx, node.first?.type ?? node.text);
    case "generic_type":
      return collectGeneric(cx, node);
    case "nested_type_identifier":
    case "member_expression":
    case "call_expression":
      return collectTypeName(cx, node, "type");
    case "union_type":
      return cx.either(flatten(node).map((option) => collectType(cx, option)));
    case "intersection_type":
      return cx.add({ kind: "both", options: flatten(node).map((part) => collectType(cx, part)) });
    case "array_type":
      return arrayOf(cx, collectType(cx, node.firstChild), node.start);
    case "tuple_type":
      return collectTuple(cx, node);
    case "function_type":
      return collectFunctionType(cx, node);
    case "constructor_type":
      return anonymousInterface(cx, node, () => collectMethod(cx, node, []));
    case "object_type":
      return collectObjectType(cx, node);
    case "conditional_type":
      return collectConditional(cx, node);
    case "infer_type":
      return collectInferred(cx, node);
    case "lookup_type":
      return collectLookup(cx, node);
    case "type_query":
      return collectQuery(cx, node.firstChild);
    case "this_type":
      return cx.self("self");
    case "index_type_query":
    case "template_literal_type":
      return mentioning(cx, node.children, cx.constant("string"));
    case "type_predicate":
      return collectPredicate(cx, node);
    case "asserts":
      return node.find("type_predicate")
        ? collectType(cx, node.find("type_predicate"))
        : cx.constant("none");
    case "identifier":
    case "ERROR":
      return cx.opaque();
    default:
      // Annotations, parentheses, `readonly` and the like only wrap a type.
      return collectType(cx, node.firstChild);
  }
}

function primitive(cx: Context, name: string): ExprId {
  const type = PRIMITIVES.get(name);
  return type ? cx.constant(type) : cx.opaque();
}

function generic(cx: Context, object: ExprId, keys: readonly ExprId[], at: number): ExprId {
  const line = cx.source.lineAt(at);
  return cx.add({ kind: "index", object, keys, usage: "type", line, at, owner: cx.owner });
}

/** Collects types only for the names in them. */
function mentioning(cx: Context, nodes: readonly SyntaxNode[], result: ExprId): ExprId {
  for (const node of nodes) collectType(cx, node);
  return result;
}

/** `x is T`. Only a guard on the first parameter is followed. */
function collectPredicate(cx: Context, node: SyntaxNode): ExprId {
  const type = collectType(cx, node.child("type"));
  const isOnFirst = node.child("name")?.text === cx.definitions[cx.owner].parameters[0]?.name;
  return isOnFirst
    ? cx.add({ kind: "typed", how: "narrow", type, value: NONE })
    : cx.constant("boolean");
}

function collectTuple(cx: Context, node: SyntaxNode): ExprId {
  const entries = node.children.map((element) => {
    const isNamed = element.type === "required_parameter" || element.type === "optional_parameter";
    const spread = element.type === "rest_type" || element.first?.type === "rest_pattern";
    return { key: NONE, value: collectType(cx, isNamed ? element.child("type") : element), spread };
  });
  return cx.add({ kind: "container", type: "tuple", entries, ordered: true });
}

function collectFunctionType(cx: Context, node: SyntaxNode): ExprId {
  const id = cx.define("function", "", node.start, node);
  collectFunction(cx, node, id, undefined);
  return cx.definitionExpr(id);
}

function anonymousInterface(cx: Context, node: SyntaxNode, collect: () => void): ExprId {
  const id = cx.define("interface", "", node.start, node);
  cx.definitions[id].bodyStart = node.start;
  cx.within(id, collect);
  return cx.definitionExpr(id);
}

/** `{ [K in keyof T]: T[K] }`, with any modifiers, shows the members of `T`. */
const IDENTITY_MAPPING =
  /^\{\s*(?:[+-]?readonly )?\[(\w+) in keyof (\w+)\][+-]?\??: \2\[\1\];?\s*\}$/;

function collectObjectType(cx: Context, node: SyntaxNode): ExprId {
  const clause = node.firstChild?.find("mapped_type_clause");
  if (clause && IDENTITY_MAPPING.test(node.text)) {
    return collectType(cx, clause.child("type")?.firstChild);
  }
  return anonymousInterface(cx, node, () => collectMembers(cx, node));
}

function collectConditional(cx: Context, first: SyntaxNode): ExprId {
  const options: ExprId[] = [];
  let node: SyntaxNode | undefined = first;
  for (; node?.type === "conditional_type"; node = node.child("alternative")) {
    const current = node;
    collectType(cx, current.child("left"));
    cx.inScope("block", () => {
      collectType(cx, current.child("right"));
      options.push(collectType(cx, current.child("consequence")));
    });
  }
  return cx.either([...options, collectType(cx, node)]);
}

function collectInferred(cx: Context, node: SyntaxNode): ExprId {
  const [name, bound] = node.children;
  // It may stand inside a function type, and still belongs to the conditional type around that.
  const inner = cx.scope;
  cx.scope = inner.nearest("block");
  const id = declareTypeParameter(cx, name, bound);
  cx.scope = inner;
  return id === NONE ? cx.opaque() : cx.definitionExpr(id);
}

function collectLookup(cx: Context, node: SyntaxNode): ExprId {
  const [objectType, keyType] = node.children;
  const object = collectType(cx, objectType);
  return cx.add({ kind: "lookup", object, key: collectKeys(cx, keyType) });
}

function collectGeneric(cx: Context, node: SyntaxNode): ExprId {
  const object = collectType(cx, node.first);
  const list = node.child("type_arguments");
  if (!list || !/^(Pick|Omit|Exclude)$/.test(node.first!.text)) {
    return withTypeArguments(cx, object, list);
  }
  const keys = list.children.map((type, index) => (index ? collectKeys : collectType)(cx, type));
  return generic(cx, object, keys, list.start);
}

/** A type that names members, whose literals are so kept as strings: `"name" | "height"`. */
function collectKeys(cx: Context, node: SyntaxNode | undefined): ExprId {
  if (node?.type === "union_type") {
    return cx.either(flatten(node).map((option) => collectKeys(cx, option)));
  }
  const literal = node?.type === "literal_type" ? node.first : undefined;
  const name = stringValue(literal);
  return name === undefined ? collectType(cx, node) : cx.string(name, literal!.start + 1);
}

function collectQuery(cx: Context, operand: SyntaxNode | undefined): ExprId {
  if (operand?.type === "instantiation_expression") {
    collectTypeArguments(cx, operand.child("type_arguments"));
    operand = operand.firstChild;
  }
  if (!operand) return cx.opaque();
  return cx.add({ kind: "typeof", value: collectTypeName(cx, operand, "value") });
}
