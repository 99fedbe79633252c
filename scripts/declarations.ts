/**
 * Reads what the source's own comments say of a type's members, so that the reference cannot
 * disagree with the code.
 * @module
 */

import { join } from "node:path";
import ts from "typescript";
import { ROOT } from "./project.ts";

/** A member, or a constant, with its comment. */
export type Described = [name: string, comment: string];

/** The commented fields of an interface or a constant, or the commented strings of a union. */
export function membersOf(path: string, name: string): Described[] {
  const file = parsed(path);
  const found: Described[] = [];
  const visit = (node: ts.Node, owner: string): void => {
    if (ts.isUnionTypeNode(node)) {
      // A member's comment stands before the bar that leads it.
      let from = node.pos;
      for (const member of node.types) {
        const isString = ts.isLiteralTypeNode(member) && ts.isStringLiteral(member.literal);
        const comment = commentIn(file.text.slice(from, member.getStart(file)));
        if (isString && comment) found.push([owner + member.getText(file).slice(1, -1), comment]);
        from = member.end;
      }
    }
    const isField = ts.isPropertySignature(node) || ts.isPropertyAssignment(node);
    const field = isField ? owner + node.name.getText(file) : "";
    const comment = isField && commentIn(file.text.slice(node.pos, node.getStart(file)));
    if (comment) found.push([field, comment]);
    node.forEachChild((child) => visit(child, isField ? `${field}: ` : owner));
  };
  file.statements.flatMap(declaredBy).filter((it) => it.name.getText(file) === name)
    .forEach((it) => visit(it, ""));
  if (found.length > 0) return found;
  throw new Error(`Cannot describe "${name}": ${path} has no such type with commented members`);
}

/** The comments of a module's exported constants. */
export function constantsOf(path: string): Described[] {
  const file = parsed(path);
  return file.statements.filter(ts.isVariableStatement).map((statement) => [
    statement.declarationList.declarations[0].name.getText(file),
    commentIn(file.text.slice(statement.pos, statement.getStart(file))),
  ]);
}

function declaredBy(statement: ts.Statement): readonly (ts.Node & { name: ts.Node })[] {
  if (ts.isVariableStatement(statement)) return statement.declarationList.declarations;
  const isType = ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement);
  return isType ? [statement] : [];
}

function parsed(path: string): ts.SourceFile {
  return ts.createSourceFile(path, Deno.readTextFileSync(join(ROOT, path)), ts.ScriptTarget.Latest);
}

/** The last doc comment in the text, on one line. */
function commentIn(text: string): string {
  const last = [...text.matchAll(/\/\*\*([^]*?)\*\//g)].at(-1)?.[1] ?? "";
  return last.replace(/\s*\n\s*\*?\s*/g, " ").trim();
}
