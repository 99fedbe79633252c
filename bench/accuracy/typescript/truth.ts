/**
 * Lists every call in a folder with what the TypeScript compiler resolves it to. Shares no code
 * with ripple.
 * @module
 */

import { relative } from "node:path";
import ts from "typescript";
import {
  type Line,
  type Place,
  placeOf,
  type TrueEdge,
  type TrueSite,
  type Truth,
} from "../model.ts";
import { CalleeFinder, type Callees, implementation, isValue, nameIn, unwrap } from "./callees.ts";

const OPTIONS: ts.CompilerOptions = {
  allowJs: true,
  allowImportingTsExtensions: true,
  esModuleInterop: true,
  experimentalDecorators: true,
  jsx: ts.JsxEmit.Preserve,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  noEmit: true,
  strict: true,
  target: ts.ScriptTarget.ESNext,
  types: [],
};

const ENDINGS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
const TEST_FILE = /(^|\/)(tests?|__tests__)\/|\.(test|spec|stories)\.\w+$/;

/** The truth about all source under `root`. */
export function compilerTruth(root: string, options: ts.CompilerOptions = {}): Truth {
  const paths = ts.sys.readDirectory(root, ENDINGS, ["**/node_modules"]);
  const program = ts.createProgram(paths, { ...OPTIONS, ...options });
  const files = new Map(paths.map((path) => [
    program.getSourceFile(path)!,
    relative(root, path).replaceAll("\\", "/"),
  ]));
  return new Oracle(program.getTypeChecker(), files).truth();
}

class Oracle {
  readonly #sites: TrueSite[] = [];
  readonly #edges: TrueEdge[] = [];
  readonly #aliases: Record<Place, Place> = {};
  readonly #accessorNames = new Set<string>();
  readonly #finder: CalleeFinder;

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly files: ReadonlyMap<ts.SourceFile, string>,
  ) {
    this.#finder = new CalleeFinder(checker);
  }

  truth(): Truth {
    for (const file of this.files.keys()) walk(file, (node) => this.#noteDeclaration(node));
    for (const file of this.files.keys()) walk(file, (node) => this.#noteUse(node));
    const testFiles = [...this.files.values()].filter((path) => TEST_FILE.test(path));
    return { sites: this.#sites, edges: this.#edges, aliases: this.#aliases, testFiles };
  }

  /** The signatures of an overloaded function are one definition with its implementation. */
  #noteDeclaration(node: ts.Node): void {
    if (ts.isAccessor(node)) this.#accessorNames.add(node.name.getText());
    else if (ts.isFunctionLike(node) && node.name && !("body" in node && node.body)) {
      const overloads = this.checker.getSymbolAtLocation(node.name)?.declarations
        ?.filter((other) => other.parent === node.parent && isValue(other));
      const main = implementation(overloads ?? []);
      if (main && main !== node) this.#aliases[this.#place(node)] = this.#place(main);
    }
  }

  #noteUse(node: ts.Node): void {
    if (ts.isPropertyAccessExpression(node) || ts.isBindingElement(node)) this.#noteAccess(node);
    const callee = calleeOf(node);
    if (!callee) return;
    const name = nameIn(callee);
    const isSuper = callee.kind === ts.SyntaxKind.SuperKeyword;
    const site = {
      ...this.#line(name ?? callee, name ? name.getStart() : callee.end),
      name: name?.text ?? (isSuper ? "super" : null),
    };
    const callees = this.#calleesOf(node, callee);
    this.#sites.push({ ...site, written: true, judged: callees !== undefined });
    for (const declaration of callees?.filter(this.#isOwn) ?? []) {
      this.#edges.push({
        ...site,
        callee: this.#place(declaration),
        explicit: true,
        confirms: this.#finder.heldBy(declaration).filter(this.#isOwn).map(this.#place),
        shape: shapeOf(node, callee, declaration),
      });
    }
  }

  #calleesOf(node: ts.Node, callee: ts.Expression): Callees {
    const inner = unwrap(callee);
    if (ts.isPropertyAccessExpression(inner) && ["call", "apply"].includes(inner.name.text)) {
      const receiver = this.checker.getTypeAtLocation(inner.expression).getNonNullableType();
      if (receiver.getCallSignatures().length > 0) return this.#finder.named(inner.expression);
    }
    const mayConstruct = ts.isNewExpression(node) || ts.isJsxOpeningLikeElement(node) ||
      callee.kind === ts.SyntaxKind.SuperKeyword;
    return mayConstruct
      ? this.#finder.constructed(callee, this.#isOwn)
      : this.#finder.named(callee);
  }

  /** Reading, destructuring or writing a property calls its accessor. */
  #noteAccess(node: ts.PropertyAccessExpression | ts.BindingElement): void {
    const key = ts.isBindingElement(node) && node.propertyName || node.name;
    const name = key.getText();
    if (!this.#accessorNames.has(name)) return;
    const site = { ...this.#line(node, key.getStart()), name };
    const property = ts.isBindingElement(node)
      ? this.checker.getTypeAtLocation(node.parent).getProperty(name)
      : this.checker.getSymbolAtLocation(key);
    const declarations = property?.declarations;
    this.#sites.push({ ...site, written: false, judged: declarations !== undefined });
    for (const accessor of declarations?.filter(ts.isAccessor).filter(this.#isOwn) ?? []) {
      if (!runs(accessor, node)) continue;
      const callee = this.#place(accessor);
      this.#edges.push({ ...site, callee, explicit: false, confirms: [], shape: "accessor" });
    }
  }

  readonly #isOwn = (node: ts.Node): boolean => this.files.has(node.getSourceFile());

  readonly #place = (declaration: ts.Declaration): Place => {
    const name = ts.getNameOfDeclaration(declaration) ??
      declaration.getChildren().find((child) => child.kind === ts.SyntaxKind.ConstructorKeyword);
    return placeOf(this.#line(declaration, (name ?? declaration).getStart()));
  };

  #line(node: ts.Node, offset: number): Line {
    const file = node.getSourceFile();
    return {
      file: this.files.get(file)!,
      line: file.getLineAndCharacterOfPosition(offset).line + 1,
    };
  }
}

function walk(node: ts.Node, visit: (node: ts.Node) => void): void {
  visit(node);
  node.forEachChild((child) => walk(child, visit));
}

/** What a node calls, if it is a written call. `import()` and `<div>` call nothing. */
function calleeOf(node: ts.Node): ts.Expression | undefined {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    return node.expression.kind === ts.SyntaxKind.ImportKeyword ? undefined : node.expression;
  }
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  if (ts.isDecorator(node)) {
    return ts.isCallExpression(node.expression) ? undefined : node.expression;
  }
  if (!ts.isJsxOpeningLikeElement(node) || ts.isJsxNamespacedName(node.tagName)) return undefined;
  return ts.isIdentifier(node.tagName) && /^[a-z]/.test(node.tagName.text)
    ? undefined
    : node.tagName;
}

function runs(accessor: ts.AccessorDeclaration, access: ts.Node): boolean {
  const { parent } = access;
  const operator = ts.isBinaryExpression(parent) && parent.left === access
    ? parent.operatorToken.kind
    : ts.SyntaxKind.Unknown;
  if (ts.isGetAccessor(accessor)) return operator !== ts.SyntaxKind.EqualsToken;
  const isStep = (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) &&
    [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(parent.operator);
  return isStep ||
    (operator >= ts.SyntaxKind.FirstAssignment && operator <= ts.SyntaxKind.LastAssignment);
}

/** Such as `MethodSignature on CallExpression`: the callee's syntax, and the receiver's. */
function shapeOf(call: ts.Node, callee: ts.Expression, declaration: ts.Declaration): string {
  const inner = unwrap(callee);
  const form = ts.isPropertyAccessExpression(inner)
    ? `on ${ts.SyntaxKind[unwrap(inner.expression).kind]}`
    : `by ${ts.SyntaxKind[(ts.isIdentifier(inner) ? call : inner).kind]}`;
  return `${ts.SyntaxKind[declaration.kind]} ${form}`;
}
