/**
 * A place where a framework's own tools say what a word means.
 * @module
 */

import { posix } from "node:path";

export interface Use {
  readonly kind: string;
  readonly path: string;
  /** The word's offset. */
  readonly at: number;
  /**
   * The file that declares it, and the symbol's name where it is known. Undefined where it means
   * nothing in the repository, so that any answer is wrong.
   */
  readonly target: { readonly path: string; readonly name?: string } | undefined;
}

/** Every object in a compiler's tree, once. */
export function nodesIn<Node>(root: unknown): Node[] {
  const found = new Set([root]);
  for (const node of found) {
    for (const part of Object.values(node as object)) {
      if (typeof part === "object" && part !== null) found.add(part);
    }
  }
  return [...found] as Node[];
}

/** The file that an import names, under the aliases that projects have by custom. */
export function fileAt(
  texts: ReadonlyMap<string, string>,
  written: string,
  from: string,
): string | undefined {
  const stem = written.startsWith(".") && from
    ? posix.join(posix.dirname(from), written)
    : written.replace(/^((\.\.?|~~?|@)\/)+|^\$(?=lib\/)/, "");
  return ["", "app/", "src/"].flatMap((root) =>
    ["", ".ts", ".tsx", "/index.ts"].map((end) => root + stem + end)
  ).find((path) => texts.has(path));
}
