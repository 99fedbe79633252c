/**
 * What Black and Ruff may change in Python without changing its meaning, and the layout that does
 * carry meaning but that the grammar lets pass.
 * @module
 */

import type { SyntaxNode } from "../collect/syntax.ts";
import { type Dialect, plainNumber, type TokenWriter, unquoted } from "./tokens.ts";

export const PYTHON: Dialect = {
  comment: /#.*/g,
  directive: /^#!\s*\//,

  rewrite(node, writer) {
    switch (node.type) {
      case "parenthesized_expression":
        return writer.unwrap(node);
      case "decorated_definition":
        return writer.children(node);
      case "block":
        return writer.nest(node, "block");
      case "tuple":
      case "tuple_pattern":
      case "expression_list":
      case "pattern_list":
        return node.find(",") || !node.firstChild
          ? writer.nest(node, "tuple")
          : writer.unwrap(node);
      case "argument_list":
        return node.field === "superclasses" && !node.firstChild && writer.children(node);
      case "expression_statement":
        if (isDocstring(node)) return writer.put(node, docstring(node.first!), "docstring");
        if (!node.find(",")) return false;
        return writer.nest(node, node.type, () => writer.nest(node, "tuple"));
      case "string":
        return writeStrings(node, [node], writer);
      case "concatenated_string":
        return node.children.every((part) => part.type === "string") &&
          writeStrings(node, node.children, writer);
      case "type":
        return writer.nest(node, "type", () => writeFlat(node, writer));
      case "integer":
      case "float":
        return writer.put(node, plainNumber(node.text));
      default:
        return false;
    }
  },

  isRedundant({ type, parent }) {
    // `a[b,]` has a tuple for its key, and `case a,:` is a sequence pattern.
    if (type === ",") {
      return !["subscript", "case_clause"].includes(parent!.type) || hasMany(parent!);
    }
    return type === "(" || type === ")" || type === ";";
  },
};

/**
 * The lines that Python would refuse and the grammar does not: a stray indent, or a line break in
 * the middle of a statement.
 */
export function misplacedLines(root: SyntaxNode): number[] {
  const { text } = root.source;
  const lines: number[] = [];
  const indents = [""];
  let brackets = 0;
  let previousEnd = 0;
  const visit = (node: SyntaxNode, blocks: number): void => {
    if (node.first && node.type !== "string") {
      const inner = node.type === "block" ? blocks + 1 : blocks;
      for (let child: SyntaxNode | undefined = node.first; child; child = child.next) {
        visit(child, inner);
      }
      return;
    }
    if (node.start === node.end) return;
    const gap = brackets > 0 ? "" : text.slice(previousEnd, node.start).replace(/#.*|\\\n/g, "");
    if (gap.includes("\n") || previousEnd === 0) {
      const indent = gap.slice(gap.lastIndexOf("\n") + 1).replaceAll("\f", "");
      if (!enter(indents, indent, blocks) || !startsStatement(node)) lines.push(node.line);
    }
    if (!node.named) {
      brackets += Number("([{".includes(node.type)) - Number(")]}".includes(node.type));
    }
    previousEnd = node.end;
  };
  visit(root, 0);
  return lines;
}

/** Moves to a line that lies in so many blocks, and tells whether its indent agrees. */
function enter(indents: string[], indent: string, blocks: number): boolean {
  if (blocks < indents.length) {
    indents.length = blocks + 1;
    return indents[blocks] === indent;
  }
  const isDeeper = indent.length > indents.at(-1)!.length;
  while (indents.length <= blocks) indents.push(indent);
  return isDeeper;
}

function startsStatement(leaf: SyntaxNode): boolean {
  for (let node = leaf; node.parent && node.start === leaf.start; node = node.parent) {
    if (["module", "block", "decorated_definition"].includes(node.parent.type)) return true;
    if (/^(elif|else|except|except_group|finally|case)_clause$/.test(node.type)) return true;
  }
  return false;
}

/** The grammar nests an annotation differently once it is in brackets, so only its text counts. */
function writeFlat(node: SyntaxNode, writer: TokenWriter): void {
  if (!node.first || node.type === "string") return writer.node(node);
  writer.children(node, (child) => {
    const isWrapping = node.type === "parenthesized_expression" && node.parent!.type === "type";
    if (child.named) writeFlat(child, writer);
    else if (!isWrapping && (child.type !== "," || child.next?.named)) {
      writer.put(child, child.text, "mark");
    }
  });
}

function hasMany(node: SyntaxNode): boolean {
  return node.children.filter((child) =>
    child.field === "subscript" || child.type === "case_pattern"
  )
    .length > 1;
}

function isDocstring(statement: SyntaxNode): boolean {
  const { parent, first } = statement;
  if (parent?.first !== statement || first?.type !== "string" || first.next) return false;
  if (first.find("interpolation")) return false;
  return parent.type === "module" ||
    /^(function|class)_definition$/.test(parent.parent?.type ?? "");
}

/** Formatters indent a docstring anew and trim it, but keep its lines' relative indents. */
function docstring(string: SyntaxNode): string {
  const content = literal(string, string.first!.end, closingAt(string));
  const [first, ...rest] = content.replaceAll("\t", "    ").split("\n").map((l) => l.trimEnd());
  const margin = Math.min(...rest.filter(Boolean).map((line) => line.search(/\S/)));
  return [first, ...rest.map((line) => line.slice(margin))].join("\n").trim();
}

/** Adjacent literals are written as the one that they make. */
function writeStrings(node: SyntaxNode, strings: SyntaxNode[], writer: TokenWriter): true {
  const kind = prefixOf(strings[0]).replace(/[ruf]/g, "");
  let pending = "";
  const flush = () => writer.put(node, `${kind}"${pending}`);
  return writer.nest(node, "string", () => {
    for (const string of strings) {
      let at = string.first?.end ?? string.start;
      for (const hole of string.children.filter((child) => child.type === "interpolation")) {
        pending += literal(string, at, hole.start);
        flush();
        pending = "";
        // `{x = }` prints its own text, and a format's spaces are its padding.
        if (hole.find("=") || hole.find("format_specifier")) writer.put(hole, hole.text);
        else writer.node(hole);
        at = hole.end;
      }
      pending += literal(string, at, closingAt(string));
    }
    flush();
  });
}

function literal(string: SyntaxNode, start: number, end: number): string {
  const prefix = prefixOf(string);
  let content = string.source.text.slice(start, end);
  if (/[ft]/.test(prefix)) content = content.replace(/([{}])\1/g, "$1");
  return unquoted(prefix.includes("r") ? content.replaceAll("\\", "\\\\") : content);
}

function prefixOf(string: SyntaxNode): string {
  return (string.first?.text ?? "").replace(/["']+$/, "").toLowerCase();
}

/** The grammar's closing token can hold the last backslashes of a raw string, so count quotes. */
function closingAt(string: SyntaxNode): number {
  return string.end - ((string.first?.text.length ?? 0) - prefixOf(string).length);
}
