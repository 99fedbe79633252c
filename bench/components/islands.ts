/**
 * The uses in Svelte and Astro files, by the parsers of their compilers.
 * @module
 */

import ts from "typescript";
import { fileAt, nodesIn, type Use } from "./uses.ts";

interface Node {
  type?: string;
  name?: string;
  value?: string;
  start: number;
  position: { start: { line: number } };
  attributes?: Node[];
  children?: Node[];
  [other: string]: unknown;
}

/** What a component's script says, and what its template uses. */
interface Outline {
  readonly script: string;
  readonly tags: readonly { name: string; at: number; props: readonly Word[] }[];
  /** Those that the template reads, and binds nowhere. */
  readonly names: readonly Word[];
}

interface Word {
  readonly name: string;
  readonly at: number;
}

/** `svelte/compiler`, or `@astrojs/compiler/sync`. */
export interface Compiler {
  parse(text: string, options: object): Record<string, Node>;
}

export function islandUses(
  load: (name: string) => Compiler,
  texts: ReadonlyMap<string, string>,
): Use[] {
  const components = new Map([...texts].flatMap(([path, text]) => {
    const outline = path.endsWith(".svelte")
      ? svelteOutline(load("svelte/compiler"), text)
      : path.endsWith(".astro") && astroOutline(load("@astrojs/compiler/sync"), text);
    return outline ? [[path, { ...outline, ...declaredIn(outline.script) }] as const] : [];
  }));
  return [...components].flatMap(([path, { tags, names, imports, variables }]): Use[] => {
    const family = path.endsWith(".svelte") ? "Svelte" : "Astro";
    const use = (kind: string, at: number, target: Use["target"]) => (
      { kind: `${family} ${kind}`, path, at, target }
    );
    return [
      ...names.filter(({ name }) => variables.has(name))
        .map(({ name, at }) => use("name in a template", at, { path, name })),
      ...tags.flatMap(({ name, at, props }) => {
        const file = imports.has(name) ? fileAt(texts, imports.get(name)!, path) : undefined;
        const child = components.get(file ?? "");
        return !child ? [] : [
          use("tag", at, { path: file! }),
          ...props.filter(({ name }) => child.props.has(name))
            .map(({ name, at }) => use("prop", at, { path: file!, name })),
        ];
      }),
    ];
  });
}

function svelteOutline(compiler: Compiler, text: string): Outline {
  const { fragment, instance, module } = compiler.parse(text, { modern: true });
  const nodes = nodesIn<Node>(fragment);
  const under = (...keys: string[]) => nodes.flatMap((it) => keys.flatMap((key) => it[key] ?? []));
  const snippets = nodes.filter(({ type }) => type === "SnippetBlock").map((it) => it.expression);
  const awaited = nodes.filter(({ type }) => type === "AwaitBlock").map((
    it,
  ) => [it.value, it.error]);
  const bound = new Set([
    ...nodesIn<Node>([under("context", "params", "parameters", "id"), snippets, awaited]).map((
      { name },
    ) => name),
    ...under("index"),
  ]);
  const labels = new Set(
    nodes.flatMap((it) => it.computed === false && !it.shorthand ? it.property ?? it.key : []),
  );
  return {
    script: [module, instance].filter(Boolean).map(({ content }) => {
      const { start, end } = content as { start: number; end: number };
      return text.slice(start, end);
    }).join("\n"),
    tags: nodes.filter(({ type }) => type === "Component").map(({ name, start, attributes }) => ({
      name: name!,
      at: start + 1,
      props: attributes!.filter(({ type }) => type === "Attribute" || type === "BindDirective")
        .map(({ name, start, type }) => (
          {
            name: name!,
            at: text.indexOf(name!, start + (type === "Attribute" ? 0 : "bind:".length)),
          }
        )),
    })),
    names: nodes.filter((it) => it.type === "Identifier" && !labels.has(it) && !bound.has(it.name))
      .map(({ name, start }) => ({ name: name!, at: start })),
  };
}

/** Its parser gives true lines but not true columns, and leaves code as text. */
function astroOutline(compiler: Compiler, text: string): Outline {
  const nodes = nodesIn<Node>(compiler.parse(text, { position: true }).ast);
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  /** Where a text stands on a node's line, if it does just once. */
  const placesOf = ({ position }: Node, pattern: string) => {
    const { line } = position.start;
    const found = [
      ...text.slice(starts[line - 1], starts[line]).matchAll(new RegExp(pattern, "g")),
    ];
    return found.length === 1 ? [starts[line - 1] + found[0].index] : [];
  };
  const attributes = nodes.filter(({ type, kind }) =>
    type === "attribute" && kind === "expression"
  );
  const code = attributes.map(({ value }) => value).join() +
    nodes.flatMap((it) => it.type === "expression" ? it.children!.map(({ value }) => value) : [])
      .join();
  const parameters = [...code.matchAll(/(?:\([^()]*\)|\w+)\s*=>|\b(?:const|let)\s[^=]*/g)].join();
  return {
    script: nodes.find(({ type }) => type === "frontmatter")?.value ?? "",
    tags: nodes.filter(({ type }) => type === "component").flatMap((tag) =>
      placesOf(tag, `(?<=<)${RegExp.escape(tag.name!)}\\b`).map((at) => ({
        name: tag.name!,
        at,
        props: tag.attributes!.filter(({ kind }) => kind !== "spread").flatMap((it) =>
          placesOf(it, `(?<=\\s)${RegExp.escape(it.name!)}(?==)`).map((at) => ({
            name: it.name!,
            at,
          }))
        ),
      }))
    ),
    names: attributes.flatMap((it) => {
      const name = /^\w+/.exec(it.value!)?.[0];
      if (!name || new RegExp(`\\b${name}\\b`).test(parameters)) return [];
      return placesOf(it, `(?<=\\s${RegExp.escape(it.name!)}=\\{)${name}\\b`).map((at) => ({
        name,
        at,
      }));
    }),
  };
}

/** A prop counts where the script itself declares it: by `export let`, in `Props`, or in an untyped pattern. */
function declaredIn(script: string) {
  const file = ts.createSourceFile("a.ts", script, ts.ScriptTarget.Latest, true);
  const imports = new Map<string, string>();
  const [variables, props] = [new Set<string>(), new Set<string>()];
  const addMembers = (type: ts.Node | undefined) =>
    type?.forEachChild((it) => void (ts.isPropertySignature(it) && props.add(it.name.getText())));
  for (const node of file.statements) {
    if (ts.isImportDeclaration(node) && node.importClause?.name) {
      imports.set(node.importClause.name.text, node.moduleSpecifier.getText().slice(1, -1));
    }
    if (ts.isFunctionDeclaration(node)) variables.add(node.name!.text);
    if (ts.isInterfaceDeclaration(node) && node.name.text === "Props") addMembers(node);
    if (ts.isTypeAliasDeclaration(node) && node.name.text === "Props") addMembers(node.type);
    if (!ts.isVariableStatement(node)) continue;
    for (const { name, type, initializer } of node.declarationList.declarations) {
      const isProps = initializer?.getText() === "$props()";
      if (isProps) addMembers(type);
      if (ts.isIdentifier(name) && node.getText().startsWith("export let")) props.add(name.text);
      for (const part of ts.isIdentifier(name) ? [] : name.elements) {
        if (!ts.isBindingElement(part)) continue;
        variables.add(part.name.getText());
        if (isProps && !type && !part.dotDotDotToken) {
          props.add((part.propertyName ?? part.name).getText());
        }
      }
      variables.add(name.getText());
    }
  }
  return { imports, variables, props };
}
