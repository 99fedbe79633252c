/**
 * Asks the TypeScript checker which declarations a called name means.
 *
 * The callee is the declaration that "go to definition" reaches through imports and re-exports. An
 * overloaded function is its implementation, and `const g = f` without an annotation is `f`. Any
 * other constant or property of callable type is itself the callee. For a parameter or a local
 * variable the checker cannot tell what runs, and the answer is undefined.
 * @module
 */

import ts from "typescript";

/** Empty for code that has no declaration, and undefined where the checker does not know. */
export type Callees = readonly ts.Declaration[] | undefined;

/** Aliases can form a cycle in JavaScript, and real chains are far shorter than this. */
const MAX_ALIASES = 20;

export class CalleeFinder {
  constructor(private readonly checker: ts.TypeChecker) {}

  /** The declarations that an expression names. */
  named(expression: ts.Node, depth = 0): Callees {
    const node = unwrap(expression);
    if (ts.isElementAccessExpression(node)) return this.#indexed(node);
    const name = nameIn(node);
    return name && this.#ofSymbol(this.checker.getSymbolAtLocation(name), depth);
  }

  /** For `new C` and `super()`: the constructor that runs if the package has it, else the class. */
  constructed(callee: ts.Expression, isOwn: (node: ts.Node) => boolean): Callees {
    const type = this.checker.getTypeAtLocation(callee);
    const named = callee.kind === ts.SyntaxKind.SuperKeyword
      ? this.#ofSymbol(type.getSymbol(), 0)
      : this.named(callee);
    return named?.map((declaration) => {
      const value = ts.isClassLike(declaration) ? declaration : initializerOf(declaration);
      if (!value || !ts.isClassLike(value)) return declaration;
      const [signature] = type.getConstructSignatures();
      const inherited = signature?.declaration;
      const owner = inherited && ts.isConstructorDeclaration(inherited) && isOwn(inherited)
        ? inherited.parent
        : value;
      return implementation(owner.members.filter(ts.isConstructorDeclaration)) ?? declaration;
    });
  }

  /** What a callee that is a constant or a property provably holds, which then runs too. */
  heldBy(declaration: ts.Declaration, depth = 0): ts.Declaration[] {
    const value = initializerOf(declaration);
    if (!value || depth > MAX_ALIASES) return [];
    const signatures = this.checker.getTypeAtLocation(value).getCallSignatures();
    return [
      ...(this.named(value) ?? []).flatMap((held) => [held, ...this.heldBy(held, depth + 1)]),
      ...signatures.flatMap(({ declaration }) =>
        declaration && "body" in declaration ? [declaration] : []
      ),
    ];
  }

  /** `a["b"]` and `a[Symbol.iterator]` name a member as surely as `a.b` does. */
  #indexed(node: ts.ElementAccessExpression): Callees {
    const key = this.checker.getTypeAtLocation(node.argumentExpression);
    const name = key.isStringLiteral()
      ? ts.escapeLeadingUnderscores(key.value)
      : (key as Partial<ts.UniqueESSymbolType>).escapedName;
    if (name === undefined) return undefined;
    const members = this.#typeOf(node.expression).getApparentProperties();
    return this.#ofSymbol(members.find((member) => member.escapedName === name), 0);
  }

  #ofSymbol(symbol: ts.Symbol | undefined, depth: number): Callees {
    if (!symbol || depth > MAX_ALIASES) return undefined;
    const target = symbol.flags & ts.SymbolFlags.Alias
      ? this.checker.getAliasedSymbol(symbol)
      : symbol;
    // A member of a union has a declaration in each of its types, and overloads have several in one.
    const groups = Map.groupBy(target.declarations?.filter(isValue) ?? [], containerOf);
    const callees = [...groups.values()]
      .map((group) => this.#ofDeclaration(implementation(group)!, depth + 1));
    if (callees.length === 0 || callees.includes(undefined)) return undefined;
    return callees.flatMap((each) => each!);
  }

  #ofDeclaration(declaration: ts.Declaration, depth: number): Callees {
    if (ts.isShorthandPropertyAssignment(declaration)) {
      return this.#ofSymbol(this.checker.getShorthandAssignmentValueSymbol(declaration), depth);
    }
    if (ts.isBindingElement(declaration)) return this.#destructured(declaration, depth);
    if (ts.isParameter(declaration)) {
      return ts.isParameterPropertyDeclaration(declaration, declaration.parent)
        ? [declaration]
        : undefined;
    }
    if (ts.isIndexSignatureDeclaration(declaration)) return undefined;
    const value = initializerOf(declaration);
    if (value && isAlias(declaration, value)) return this.named(value, depth);
    const isFunction = value && (ts.isFunctionLike(value) || ts.isClassLike(value));
    return isLocalVariable(declaration) && !(isFunction && isConstant(declaration))
      ? undefined
      : [declaration];
  }

  /** `const { f } = a` is `const f = a.f`. */
  #destructured(element: ts.BindingElement, depth: number): Callees {
    const name = element.propertyName ?? element.name;
    const isPlain = ts.isObjectBindingPattern(element.parent) && ts.isIdentifier(name);
    if (!isPlain || ts.isParameter(ts.walkUpBindingElementsAndPatterns(element))) return undefined;
    return this.#ofSymbol(this.#typeOf(element.parent).getProperty(name.text), depth);
  }

  #typeOf(node: ts.Node): ts.Type {
    return this.checker.getApparentType(this.checker.getTypeAtLocation(node).getNonNullableType());
  }
}

/** The identifier by which an expression is called: `f`, or the `f` of `a.f`. */
export function nameIn(expression: ts.Node): ts.MemberName | undefined {
  const node = unwrap(expression);
  if (ts.isPropertyAccessExpression(node)) return node.name;
  return ts.isIdentifier(node) ? node : undefined;
}

/** Without the syntax that leaves a value as it is. */
export function unwrap(node: ts.Node): ts.Node {
  const isWrapper = ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) ||
    ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node) ||
    ts.isExpressionWithTypeArguments(node);
  return isWrapper ? unwrap(node.expression) : node;
}

/** Of one name's declarations, the one with code, or else the first. */
export function implementation<T extends ts.Declaration>(group: readonly T[]): T | undefined {
  return group.find((declaration) => "body" in declaration && declaration.body) ?? group[0];
}

export function isValue(declaration: ts.Declaration): boolean {
  return !ts.isInterfaceDeclaration(declaration) && !ts.isTypeAliasDeclaration(declaration) &&
    !ts.isModuleDeclaration(declaration) && !ts.isSourceFile(declaration) &&
    !ts.isIdentifier(declaration);
}

/** JavaScript declares a member by assigning it, anywhere in its class or file. */
function containerOf(declaration: ts.Declaration): ts.Node {
  if (!assignmentOf(declaration)) return declaration.parent;
  return ts.findAncestor(declaration, ts.isClassLike) ?? declaration.getSourceFile();
}

function assignmentOf(declaration: ts.Node): ts.BinaryExpression | undefined {
  const node = ts.isPropertyAccessExpression(declaration) ? declaration.parent : declaration;
  return ts.isBinaryExpression(node) ? node : undefined;
}

function initializerOf(declaration: ts.Declaration): ts.Node | undefined {
  const value = ts.isExportAssignment(declaration)
    ? declaration.expression
    : assignmentOf(declaration)?.right ?? (declaration as ts.VariableDeclaration).initializer;
  return value && unwrap(value);
}

function isAlias(declaration: ts.Declaration, value: ts.Node): boolean {
  if (!nameIn(value) || (declaration as ts.VariableDeclaration).type) return false;
  return ts.isVariableDeclaration(declaration)
    ? isConstant(declaration)
    : !ts.isPropertyDeclaration(declaration);
}

function isConstant(declaration: ts.Declaration): boolean {
  return (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) !== 0;
}

function isLocalVariable(declaration: ts.Declaration): boolean {
  if (!ts.isVariableDeclaration(declaration)) return false;
  const scope = declaration.parent.parent.parent;
  return !ts.isVariableStatement(declaration.parent.parent) ||
    !(ts.isSourceFile(scope) || ts.isModuleBlock(scope));
}
