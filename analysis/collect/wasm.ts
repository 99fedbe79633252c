/**
 * Where the parser's WASM files come from. Nothing else in the package knows.
 * @module
 */

// Puts the grammars' packages in the module graph, without which they cannot be resolved.
import "@vscode/tree-sitter-wasm/package.json" with { type: "json" };
import "tree-sitter-wasms/package.json" with { type: "json" };

export type Grammar = "python" | "typescript" | "tsx";

/** The bytes of tree-sitter's runtime, or of a grammar. */
export function readWasm(name: Grammar | "runtime"): Promise<Uint8Array> {
  return Deno.readFile(new URL(LOCATIONS[name]()));
}

/** Where all of them are. */
export function wasmLocations(): URL[] {
  return Object.values(LOCATIONS).map((locate) => new URL(locate()));
}

/** Each is spelled out, since the build finds the files to ship by these literals. */
const LOCATIONS = {
  runtime: () => import.meta.resolve("web-tree-sitter/tree-sitter.wasm"),
  python: () => import.meta.resolve("tree-sitter-wasms/out/tree-sitter-python.wasm"),
  // The lexers that `tree-sitter-wasms` has for these are one function of 160 KB, which the engine
  // spends half a second and 120 MB on optimizing.
  typescript: () =>
    import.meta.resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm"),
  tsx: () => import.meta.resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm"),
};
