/**
 * The uses in Angular's templates by its compiler, and those of tRPC's procedures and zustand's stores, with TypeScript's
 * checker to say where each member is declared.
 * @module
 */

import { basename, dirname, join, relative } from "node:path";
import ts from "typescript";
import { nodesIn, type Use } from "./uses.ts";

interface Node {
  name?: string;
  receiver?: object;
  nameSpan?: { start: number };
  keySpan?: { start: { offset: number }; details?: string };
  startSourceSpan?: { start: { offset: number } };
  attributes?: Node[];
  templateAttrs?: Node[];
  inputs?: Node[];
  outputs?: Node[];
}

/** `@angular/compiler`. */
export interface AngularCompiler {
  parseTemplate(text: string, path: string, options: object): { nodes: unknown[] };
  R3TargetBinder: new (matcher: null) => {
    bind(target: object): { getExpressionTarget(node: Node): unknown };
  };
  ImplicitReceiver: new () => object;
  CssSelector: { new (): CssSelector; parse(text: string): CssSelector[] };
  SelectorMatcher: new () => {
    addSelectables(selectors: CssSelector[], target: Use["target"]): void;
    match(element: CssSelector, found: (by: CssSelector, target: Use["target"]) => void): void;
  };
}

interface CssSelector {
  attrs: string[];
  setElement(name: string): void;
  addAttribute(name: string, value: string): void;
}

export function programOf(root: string, tsconfig: string): ts.Program {
  const path = join(root, tsconfig);
  const { config } = ts.readConfigFile(path, ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, dirname(path));
  return ts.createProgram(fileNames, options);
}

function ownNodes(program: ts.Program): ts.Node[] {
  const nodes: ts.Node[] = program.getSourceFiles()
    .filter(({ fileName }) => !fileName.includes("node_modules"));
  for (const node of nodes) ts.forEachChild(node, (child) => void nodes.push(child));
  return nodes;
}

function targetOf(root: string, symbol: ts.Symbol | undefined): Use["target"] {
  const file = symbol?.declarations?.[0]?.getSourceFile().fileName;
  return file && !file.includes("node_modules")
    ? { path: relative(root, file), name: symbol.name }
    : undefined;
}

export function angularUses(compiler: AngularCompiler, program: ts.Program, root: string): Use[] {
  const checker = program.getTypeChecker();
  const components = ownNodes(program).filter(ts.isClassDeclaration).map((node) => {
    const text = ts.getDecorators(node)?.[0]?.getText() ?? "";
    const option = (key: string) => new RegExp(`${key}: ['"](.*?)['"]`).exec(text)?.[1];
    return {
      node,
      type: checker.getTypeAtLocation(node),
      selector: option("selector"),
      url: option("templateUrl"),
    };
  });
  const uses: Use[] = [];
  // A template that several classes share has no one meaning.
  const byFile = Map.groupBy(
    components.filter(({ url }) => url),
    ({ node, url }) => join(dirname(node.getSourceFile().fileName), url!),
  );
  for (const [file, [{ type }, other]] of byFile) {
    if (other) continue;
    const add = (kind: string, at: number, symbol: ts.Symbol | undefined) =>
      uses.push({ kind, path: relative(root, file), at, target: targetOf(root, symbol) });
    const template =
      compiler.parseTemplate(ts.sys.readFile(file)!, file, { preserveWhitespaces: true }).nodes;
    const bound = new compiler.R3TargetBinder(null).bind({ template });
    for (const node of nodesIn<Node>(template)) {
      if (node.receiver instanceof compiler.ImplicitReceiver && node.name !== "$event") {
        const member = bound.getExpressionTarget(node) ? undefined : type.getProperty(node.name!);
        add("name in a template", node.nameSpan!.start, member);
      }
      if (!node.inputs || !node.name?.includes("-")) continue;
      const child = components.find(({ selector }) => selector === node.name)?.type;
      add("tag", node.startSourceSpan!.start.offset + 1, child?.symbol);
      for (const { name, keySpan } of child ? [...node.inputs, ...node.outputs!] : []) {
        // `[(value)]` is an input, and an output that is not written.
        if (name === keySpan!.details) {
          add("input or output", keySpan!.start.offset, child!.getProperty(name!));
        }
      }
    }
  }
  return uses;
}

/** Each read of a member that has a procedure's name. */
export function procedureUses(program: ts.Program, root: string): Use[] {
  const checker = program.getTypeChecker();
  const nodes = ownNodes(program);
  const procedures = new Set<ts.Declaration>(
    nodes.filter(ts.isPropertyAssignment).filter(({ initializer }) =>
      ts.isCallExpression(initializer) && ts.isPropertyAccessExpression(initializer.expression) &&
      /^(query|mutation|subscription)$/.test(initializer.expression.name.text)
    ),
  );
  const names = new Set([...procedures].map((node) => ts.getNameOfDeclaration(node)!.getText()));
  const listed = new Set(program.getRootFileNames());
  return nodes.filter(ts.isPropertyAccessExpression)
    .filter(({ name }) => names.has(name.text) && listed.has(name.getSourceFile().fileName))
    .flatMap(({ name }) => {
      const symbol = checker.getSymbolAtLocation(name);
      const declaration = symbol?.declarations?.[0];
      if (!declaration) return [];
      const target = procedures.has(declaration) ? targetOf(root, symbol) : undefined;
      return {
        kind: "procedure",
        path: relative(root, name.getSourceFile().fileName),
        at: name.getStart(),
        target,
      };
    });
}

/** Each read of a member that a type in a zustand store's file declares, outside that file. */
export function storeUses(program: ts.Program, root: string): Use[] {
  const checker = program.getTypeChecker();
  const nodes = ownNodes(program);
  const members = new Set<ts.Declaration>(
    nodes.filter(ts.isPropertySignature).filter((node) =>
      /from "zustand"/.test(node.getSourceFile().text)
    ),
  );
  const names = new Set([...members].map((node) => ts.getNameOfDeclaration(node)!.getText()));
  const stores = [
    ...new Set([...members].map((it) => basename(it.getSourceFile().fileName, ".ts"))),
  ];
  return nodes.flatMap((node) => {
    const isPart = ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent);
    const name = isPart
      ? node.propertyName ?? node.name
      : ts.isPropertyAccessExpression(node) && node.name;
    if (!name || !names.has(name.getText())) return [];
    const { text, fileName } = node.getSourceFile();
    if (!stores.some((store) => text.includes(`/${store}"`))) return [];
    const symbol = isPart
      ? checker.getTypeAtLocation(node.parent).getProperty(name.getText())
      : checker.getSymbolAtLocation(name);
    return !symbol?.declarations?.some((it) => members.has(it)) ? [] : {
      kind: "member of a store",
      path: relative(root, fileName),
      at: name.getStart(),
      target: targetOf(root, symbol),
    };
  });
}

/** Each attribute of an Angular template that a directive's selector is made of. */
export function directiveUses(compiler: AngularCompiler, program: ts.Program, root: string): Use[] {
  const matcher = new compiler.SelectorMatcher();
  const templates = new Set<string>();
  for (const node of ownNodes(program).filter(ts.isClassDeclaration)) {
    const text = ts.getDecorators(node)?.[0]?.getText() ?? "";
    const [selector, url] = ["selector", "templateUrl"].map((key) =>
      new RegExp(`${key}: '(.*?)'`).exec(text)?.[1]
    );
    const { fileName } = node.getSourceFile();
    if (url) templates.add(join(dirname(fileName), url));
    const target = { path: relative(root, fileName), name: node.name!.text };
    if (selector) matcher.addSelectables(compiler.CssSelector.parse(selector), target);
  }
  const uses: Use[] = [];
  for (const file of templates) {
    const { nodes } = compiler.parseTemplate(ts.sys.readFile(file)!, file, {
      preserveWhitespaces: true,
    });
    for (const node of nodesIn<Node>(nodes).filter(({ inputs }) => inputs)) {
      const written = node.templateAttrs?.length
        ? node.templateAttrs
        : [...node.attributes!, ...node.inputs!];
      const element = new compiler.CssSelector();
      element.setElement(node.name ?? "ng-template");
      for (const { name } of written) element.addAttribute(name!, "");
      matcher.match(element, ({ attrs }, target) => {
        for (const { keySpan } of written.filter(({ name }) => attrs.includes(name!))) {
          uses.push({
            kind: "directive",
            path: relative(root, file),
            at: keySpan!.start.offset,
            target,
          });
        }
      });
    }
  }
  return uses;
}
