/**
 * Finds a file's top-level import statements, and the part of each that binds a name.
 * @module
 */

import type { SyntaxNode } from "../collect/syntax.ts";

export interface ImportStatement {
  readonly node: SyntaxNode;
  /** Empty where it binds no name that can be told: `import "x"`, `import *`, `__future__`. */
  readonly bindings: readonly Binding[];
}

export interface Binding {
  readonly node: SyntaxNode;
  /** The local name. Python's `import a.b` gives `a.b`, and binds `a`. */
  readonly name: string;
}

/** The imports that run at the top level, those under an `if` or a `try` included. */
export function importStatements(root: SyntaxNode): ImportStatement[] {
  return root.children.flatMap((node): ImportStatement[] => {
    if (CONDITIONAL.test(node.type)) return importStatements(node);
    const bindings = bindingsOf(node);
    return bindings ? [{ node, bindings }] : [];
  });
}

const CONDITIONAL = /^(block|(if|try)_statement|(elif|else|except|finally)_clause)$/;

function bindingsOf(statement: SyntaxNode): Binding[] | undefined {
  switch (statement.type) {
    case "future_import_statement":
      return [];
    case "import_from_statement":
    case "import_statement": {
      const clause = statement.find("import_clause")?.children ?? [];
      return [
        ...statement.childrenIn("name"),
        ...statement.children.filter((node) => node.type === "import_require_clause"),
        ...clause.flatMap((node) => node.type === "named_imports" ? node.children : [node]),
      ].map(binding);
    }
    case "lexical_declaration":
    case "variable_declaration":
      return requiredNames(statement)?.map(binding);
    default:
      return undefined;
  }
}

/** The names of `const x = require("m")` and `const { a, b: c } = require("m")`. */
function requiredNames(declaration: SyntaxNode): SyntaxNode[] | undefined {
  const [declarator, other] = declaration.children;
  const value = declarator?.child("value")?.text ?? "";
  const pattern = declarator?.child("name");
  if (other || !pattern || !/^require\(\s*["'][^"']*["'],?\s*\)(\.[\w$]+)*$/.test(value)) return;
  if (pattern.type === "identifier") return [pattern];
  const isPlain = (node: SyntaxNode) =>
    node.type === "shorthand_property_identifier_pattern" ||
    node.child("value")?.type === "identifier";
  const isObject = pattern.type === "object_pattern";
  return isObject && pattern.children.every(isPlain) ? pattern.children : undefined;
}

function binding(node: SyntaxNode): Binding {
  const local = node.child("alias") ?? node.child("value") ?? node.child("name") ??
    (node.type === "dotted_name" ? undefined : node.firstChild) ?? node;
  return { node, name: local.text.replace(/\s/g, "") };
}
