/**
 * The uses in Vue files by Vue's compiler, and the auto-imports by the declarations that Nuxt or
 * unplugin generates.
 * @module
 */

import { readFileSync } from "node:fs";
import ts from "typescript";
import { fileAt, nodesIn, type Use } from "./uses.ts";

interface Node {
  type?: number;
  tag?: string;
  tagType?: number;
  name?: string;
  content?: unknown;
  arg?: Node;
  props?: Node[];
  loc: { start: { offset: number }; source: string };
}

type Script = { loc: { start: { offset: number } }; content: string } | null;
type Descriptor = { template: { ast: unknown } | null; script: Script; scriptSetup: Script };
type Bindings = Record<string, string>;

/** `vue/compiler-sfc`. */
export interface VueCompiler {
  parse(text: string, options: object): { descriptor: Descriptor };
  compileScript(descriptor: Descriptor, options: object): {
    content?: string;
    bindings?: Bindings;
    imports?: Record<string, { source: string }>;
  };
  compileTemplate(options: object): { ast: unknown };
}

/** `registries` are generated `components.d.ts` and `imports.d.ts` files. */
export function vueUses(
  compiler: VueCompiler,
  texts: ReadonlyMap<string, string>,
  registries: readonly string[],
): Use[] {
  const registry = registries.map((path) => readFileSync(path, "utf8")).join("\n");
  const tags = new Map(
    [/(\w+)'?: .*?typeof import\(["'](.*?\.vue)["']\)/g, /^import (\w+) from ["'](.*?\.vue)["']/gm]
      .flatMap((entry) => [...registry.matchAll(entry)])
      // Nuxt registers each under a second name too, which a project's own list may leave out.
      .flatMap(([, name, path]) =>
        [name, `Lazy${name}`].map((tag) => [tag, fileAt(texts, path, "")] as const)
      ),
  );
  const imports = new Map(
    [...registry.matchAll(/^export (?:type )?\{ (.*) \} from '(\..*)'/gm)].flatMap((
      [, names, path],
    ) =>
      names.split(", ").map((name) => [name.split(" ").at(-1)!, fileAt(texts, path, "")] as const)
    ),
  );
  const components = new Map([...texts].flatMap(([path, text]) => {
    const compiled = path.endsWith(".vue") && compile(compiler, path, text);
    return compiled ? [[path, compiled] as const] : [];
  }));

  const uses: Use[] = [];
  for (const [path, { descriptor, script, text }] of components) {
    if (!descriptor.template) continue;
    const add = (kind: string, at: number, file: string | undefined, name?: string) =>
      uses.push({ kind, path, at, target: file ? { path: file, name } : undefined });
    for (const tag of nodesIn<Node>(descriptor.template.ast).filter((it) => it.tagType === 1)) {
      const name = camel(`-${tag.tag}`);
      // The compiler lists imports only for `<script setup>`.
      const source = (script.imports?.[name] ?? script.imports?.[tag.tag!])?.source ??
        new RegExp(`import ${RegExp.escape(name)} from ["'](.*?)["']`, "i").exec(text)?.[1];
      const file = source ? fileAt(texts, source, path) : tags.get(name);
      if (name === "Component") continue;
      add("tag", tag.loc.start.offset + 1, file);
      const declared = components.get(file ?? "")?.script;
      for (const prop of declared ? tag.props! : []) {
        const event = prop.name === "on" && prop.arg && camel(String(prop.arg.content));
        if (event) {
          const isDeclared = eventsOf(declared!).includes(event);
          add("event", prop.arg!.loc.start.offset, isDeclared ? file : undefined, event);
        }
        const key = prop.type === 6 ? prop : prop.name === "bind" ? prop.arg : undefined;
        const word = key && camel(String(key.content ?? key.name));
        if (word) {
          add("prop", key.loc.start.offset, hasProp(declared!, word) ? file : undefined, word);
        }
      }
    }
    const { ast } = compiler.compileTemplate({
      id: "a",
      filename: path,
      source: text,
      ast: descriptor.template.ast,
      compilerOptions: { bindingMetadata: script.bindings, expressionPlugins: ["typescript"] },
    });
    for (const { type, content, loc } of nodesIn<Node>(ast)) {
      const [, holder, name] = type === 4 && /^(\$\w+|_ctx)\.(\w+)$/.exec(String(content)) || [];
      if (!name || !text.startsWith(name, loc.start.offset) || loc.source !== name) continue;
      if (holder !== "_ctx") add("name in a template", loc.start.offset, path, name);
      else if (imports.get(name)) add("auto-import", loc.start.offset, imports.get(name));
    }
  }
  const scripts = new Map(
    [...texts].filter(([path]) => /^(?!server\/|modules\/).*\.ts$/.test(path)),
  );
  for (const [path, { descriptor, text }] of components) {
    scripts.set(path, scriptsOf(descriptor, text));
  }
  return [...uses, ...imports.size > 0 ? freeNames(scripts, imports) : []];
}

/** A variable of the same name hides a prop among the bindings, but not in the compiled options. */
function hasProp(script: ReturnType<VueCompiler["compileScript"]>, name: string): boolean {
  const option = new RegExp(`^ +"?${RegExp.escape(name)}"?: \\{ type: `, "m");
  return script.bindings?.[name] === "props" || option.test(script.content ?? "");
}

function eventsOf({ content = "" }: ReturnType<VueCompiler["compileScript"]>): string[] {
  const lists = /\bemits: (?:\/\*.*?\*\/\s*_mergeModels\()?(\[[^\]]*\](?:, \[[^\]]*\])?)/.exec(
    content,
  );
  return [...lists?.[1].matchAll(/["'](.*?)["']/g) ?? []].map(([, name]) => camel(name));
}

function camel(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** Undefined where the compiler cannot find the type of its props. */
function compile(compiler: VueCompiler, path: string, text: string) {
  // It lists the bindings of an options object only where no call is around it.
  const bare = text.replace(
    /(?<=export default )defineComponent(?=\()/,
    (it) => " ".repeat(it.length),
  );
  const { descriptor } = compiler.parse(bare, { filename: path });
  try {
    const hasScript = descriptor.script ?? descriptor.scriptSetup;
    return {
      descriptor,
      text,
      script: hasScript ? compiler.compileScript(descriptor, { id: "a" }) : {},
    };
  } catch {
    console.error(`left out, since Vue cannot compile it alone: ${path}`);
    return undefined;
  }
}

/** The text with all but its scripts blanked. */
function scriptsOf({ script, scriptSetup }: Descriptor, text: string): string {
  return [script, scriptSetup].reduce((all, part) => {
    if (!part) return all;
    const { offset } = part.loc.start;
    return all.slice(0, offset) + part.content + all.slice(offset + part.content.length);
  }, " ".repeat(text.length));
}

/** The names that TypeScript finds no declaration of, and that the registry supplies. */
function freeNames(
  scripts: ReadonlyMap<string, string>,
  imports: ReadonlyMap<string, string | undefined>,
): Use[] {
  const options = {
    noLib: true,
    noResolve: true,
    types: [],
    moduleDetection: ts.ModuleDetectionKind.Force,
  };
  const program = ts.createProgram([...scripts.keys()].map((path) => `/${path}.ts`), options, {
    ...ts.createCompilerHost(options),
    getSourceFile: (name, version) =>
      ts.createSourceFile(name, scripts.get(name.slice(1, -3)) ?? "", version, true),
  });
  const checker = program.getTypeChecker();
  const uses: Use[] = [];
  for (const file of program.getSourceFiles()) {
    const visit = (node: ts.Node): void => {
      ts.forEachChild(node, visit);
      const target = ts.isIdentifier(node) && imports.get(node.text);
      const { name, propertyName, right } = (node.parent ?? {}) as {
        name?: ts.Node;
        propertyName?: ts.Node;
        right?: ts.Node;
      };
      const isLabel = name === node || propertyName === node ||
        (right === node && ts.isQualifiedName(node.parent));
      if (!target || isLabel || checker.resolveName(node.text, node, ts.SymbolFlags.All, false)) {
        return;
      }
      const path = file.fileName.slice(1, -3);
      uses.push({ kind: "auto-import", path, at: node.getStart(), target: { path: target } });
    };
    visit(file);
  }
  return uses;
}
