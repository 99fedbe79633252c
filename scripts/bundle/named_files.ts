/**
 * The Workers and data files that ripple's source names, of which esbuild knows nothing. They are
 * found by the literals in `new URL("./x", import.meta.url)` and `import.meta.resolve("x.wasm")`,
 * and ship beside the chunks.
 * @module
 */

import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import "@vscode/tree-sitter-wasm/package.json" with { type: "json" };
import type { Plugin } from "esbuild";
import "tree-sitter-wasms/package.json" with { type: "json" };
import { shippedFiles } from "../project.ts";

/** The absolute paths of the modules that start as Workers, and of the data files. */
export function namedFiles(): { workers: string[]; assets: string[] } {
  const named = new Set<string>();
  for (const path of shippedFiles()) {
    const source = readFileSync(path, "utf8");
    for (const [, name] of source.matchAll(OWN_FILE)) named.add(resolve(dirname(path), name));
    for (const [, name] of source.matchAll(PACKAGE_FILE)) {
      named.add(fileURLToPath(import.meta.resolve(name)));
    }
  }
  for (const [name, paths] of Map.groupBy(named, (path) => basename(path))) {
    if (paths.length > 1) throw new Error(`Cannot ship "${name}": ${paths.join(" and ")} share it`);
  }
  const { workers = [], assets = [] } = Object.groupBy(
    named,
    (path) => path.endsWith(".ts") ? "workers" : "assets",
  );
  return { workers, assets };
}

/** Points each of those literals at the file's copy beside the chunks, and adds a module's `ending`. */
export function filesBesideChunks(ending: (path: string) => string): Plugin {
  return {
    name: "files-beside-chunks",
    setup(build) {
      const beside = (path: string) =>
        `new URL("./${basename(path).replace(/\.ts$/, ".js")}", import.meta.url)`;
      build.onLoad({ filter: /\.ts$/, namespace: "file" }, ({ path }) => ({
        loader: "ts",
        contents: readFileSync(path, "utf8")
          .replace(OWN_FILE, (_, name) => beside(name))
          .replace(PACKAGE_FILE, (_, name) => `${beside(name)}.href`) + ending(path),
      }));
    },
  };
}

const OWN_FILE = /new URL\(\s*"(\.\.?\/[^"]+)",\s*import\.meta\.url,?\s*\)/g;
const PACKAGE_FILE = /import\.meta\.resolve\(\s*"([^"]+\.wasm)",?\s*\)/g;
