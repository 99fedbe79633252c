/**
 * Where the parser's WASM files come from. Nothing else in the package knows.
 * @module
 */

// Puts the grammars' package in the module graph, without which it cannot be resolved.
import "tree-sitter-wasms/package.json" with { type: "json" };

export type Grammar = "python" | "typescript" | "tsx" | "javascript";

/** The bytes of tree-sitter's runtime, or of a grammar. */
export function readWasm(name: Grammar | "runtime"): Promise<Uint8Array> {
  const specifier = name === "runtime"
    ? "web-tree-sitter/tree-sitter.wasm"
    : `tree-sitter-wasms/out/tree-sitter-${name}.wasm`;
  return Deno.readFile(new URL(import.meta.resolve(specifier)));
}
