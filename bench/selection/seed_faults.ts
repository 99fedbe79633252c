/**
 * Lists every fault that can be seeded in a TypeScript file.
 * @module
 */

import ts from "typescript";
import type { Fault } from "./model.ts";

/** The faults that fit this file. */
export function faultsIn(file: string, text: string): Fault[] {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const faults: Fault[] = [];
  const visit = (node: ts.Node) => {
    const symbol = ts.getNameOfDeclaration(node as ts.Declaration)?.getText() ?? "constructor";
    faults.push(...editsOf(node).map((edit) => ({ ...edit, file, symbol })));
    if (!ts.isFunctionLike(node)) ts.forEachChild(node, visit);
  };
  ts.forEachChild(source, visit);
  return faults;
}

type Edit = Omit<Fault, "file" | "symbol">;

function editsOf(node: ts.Node): Edit[] {
  if (ts.isVariableDeclaration(node)) return valueEdits("constant", node.initializer);
  if (ts.isPropertyDeclaration(node)) return valueEdits("attribute", node.initializer);
  const isFunction = ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) ||
    ts.isConstructorDeclaration(node) || ts.isGetAccessor(node);
  if (!isFunction || !node.body) return [];

  const edits = [insert("body", node.body.getStart() + 1, `throw new Error("fault");`)];
  const condition = find(node.body, ts.isIfStatement)?.expression;
  if (condition) edits.push(replace("body", condition, `!(${condition.getText()})`));
  const first = node.parameters.find((parameter) => parameter.name.getText() !== "this");
  if (first) edits.push(insert("signature", first.getStart(), "fault: unknown, "));
  if (ts.isClassLike(node.parent) || ts.isSourceFile(node.parent)) {
    edits.push(replace("deletion", node, ""));
  }
  return edits;
}

function valueEdits(kind: Edit["kind"], value: ts.Node | undefined): Edit[] {
  const literal = value && !ts.isFunctionLike(value) &&
    find(value, (node): node is ts.Node => altered(node) !== undefined);
  return literal ? [replace(kind, literal, altered(literal)!)] : [];
}

function altered(node: ts.Node): string | undefined {
  if (ts.isLiteralTypeNode(node.parent)) return undefined;
  if (ts.isNumericLiteral(node)) return String(Number(node.text) + 1);
  if (ts.isStringLiteralLike(node)) return JSON.stringify(`x${node.text}`);
  if (ts.isRegularExpressionLiteral(node)) return `/x${node.text.slice(1)}`;
  if (node.kind === ts.SyntaxKind.TrueKeyword) return "false";
  return node.kind === ts.SyntaxKind.FalseKeyword ? "true" : undefined;
}

function find<T extends ts.Node>(node: ts.Node, is: (node: ts.Node) => node is T): T | undefined {
  return is(node) ? node : ts.forEachChild(node, (child) => find(child, is));
}

function insert(kind: Edit["kind"], at: number, text: string): Edit {
  return { kind, start: at, end: at, text };
}

function replace(kind: Edit["kind"], node: ts.Node, text: string): Edit {
  return { kind, start: node.getStart(), end: node.getEnd(), text };
}
