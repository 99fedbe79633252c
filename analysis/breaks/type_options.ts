/**
 * Compares two written types, each as the options of a union.
 * @module
 */

import type { TypeOptions } from "../change/contract.ts";

const TOP_TYPES = new Set(["any", "unknown", "Any", "object"]);

/** Whether a parameter still takes all that it did. One without a type takes anything. */
export function accepts(now: TypeOptions, was: TypeOptions): boolean {
  return now.size === 0 || !now.isDisjointFrom(TOP_TYPES) || (was.size > 0 &&
    [...was].every((option) => now.has(option) || widerThan(option).some((it) => now.has(it))));
}

/** The standard types that hold all of a type's values. */
function widerThan(option: string): string[] {
  if (option.startsWith('"')) return ["string", "str"];
  if (option === "int") return ["float"];
  if (option.endsWith(" [ ]") || option.endsWith("[]")) return [`readonly ${option}`];
  const [, name, contents] = /^(?:\w+ \. )*(\w+)(\[.*\])$/.exec(option) ?? [];
  return (SUPERTYPES.get(name) ?? []).flatMap((wider) =>
    ["", "abc . ", "cabc . ", "collections . abc . "].map((module) => module + wider + contents)
  );
}

const SUPERTYPES: ReadonlyMap<string, readonly string[]> = new Map([
  ["list", ["Sequence", "Collection", "Iterable"]],
  ["set", ["Collection", "Iterable"]],
  ["Sequence", ["Collection", "Iterable"]],
  ["Iterator", ["Iterable"]],
  ["dict", ["MutableMapping", "Mapping"]],
  ["MutableMapping", ["Mapping"]],
]);

export function isSame(a: TypeOptions, b: TypeOptions): boolean {
  return a.size === b.size && a.isSubsetOf(b);
}
