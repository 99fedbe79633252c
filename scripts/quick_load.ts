/**
 * Rewrites a bundle so that a command loads only what it uses. Each `node:` module is compiled anew
 * in each thread, and all of these together took longer than a warm question does.
 * @module
 */

import { builtinModules, isBuiltin } from "node:module";

/** The same code, by file name. Throws where a rewrite no longer finds its place. */
export function quickToLoad(bundle: ReadonlyMap<string, string>): Map<string, string> {
  const result = new Map(bundle);
  for (const { of, pattern, replacement } of REWRITES) {
    const names = [...result.keys()].filter((name) => result.get(name)!.search(pattern) >= 0);
    if (names.length === 0) throw new Error(`Cannot rewrite ${of}: the bundle no longer has it`);
    for (const name of names) result.set(name, result.get(name)!.replace(pattern, replacement));
  }
  return result;
}

const BUILTINS = builtinModules.flatMap((name) => [name, `node:${name}`]).filter(isBuiltin);

/** Code for an object that stands for a module, which is loaded when one of its members is used. */
function lazily(name: string): string {
  const loaded = `globalThis.process.getBuiltinModule(${name})`;
  return `new Proxy({},{get:(_,key)=>${loaded}[key],set:(_,key,to)=>Reflect.set(${loaded},key,to)})`;
}

const REWRITES = [
  {
    // Deno reads all that a literal `import()` could reach, before each thread starts.
    of: "the import of a chunk",
    pattern: /\bimport\(("\.\/[\w-]+\.js")\)/g,
    replacement: "import(import.meta.resolve($1))",
  },
  {
    // Every chunk imports this helper, and nothing is left to require but Node's own modules.
    of: "the bundler's require",
    pattern:
      /import\{createRequire as (\w+)\} from "node:module";var ([\w$]+)=\1\(import\.meta\.url\)/g,
    replacement: `var $2=(name)=>/^node:(process|buffer)$/.test(name)?${lazily("name")}:` +
      "process.getBuiltinModule(name)",
  },
  {
    // commander imports these for subcommands that are programs of their own.
    of: "a default import of Node's modules",
    pattern: /\bimport ([\w$]+) from"(node:(?:child_process|fs|process))"/g,
    replacement: `var $1=${lazily('"$2"')}`,
  },
  {
    // The list of Node's modules is all that is wanted of this one.
    of: "the import of isBuiltin",
    pattern: /\bimport\{isBuiltin as ([\w$]+)\}from"node:module"/g,
    replacement: `var $1=Set.prototype.has.bind(new Set(${JSON.stringify(BUILTINS)}))`,
  },
  {
    // The first look at the global `process` loads it.
    of: "a library's test for Windows",
    pattern: /typeof process<"u"&&process\.platform==="win32"/g,
    replacement: 'Deno.build.os==="windows"',
  },
  {
    // It is handed its bytes, and needs none of the modules that it loads to find them.
    of: "tree-sitter's test for Node",
    pattern: /(ENVIRONMENT_IS_NODE=)typeof process=="object"[^,;]+/g,
    replacement: "$1false",
  },
];
