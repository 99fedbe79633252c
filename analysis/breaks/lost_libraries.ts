/**
 * Finds the tags and filters that a template still uses, though it no longer loads their library.
 * Django refuses such a template whole, whatever its parent or its includer loads.
 * @module
 */

import {
  djangoLibraryOf,
  helpersUsedIn,
  isDjangoLibrary,
  loadedBy,
} from "../frameworks/templates/libraries.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import type { Comparison } from "./comparison.ts";
import type { Diagnostic } from "./diagnostic.ts";

export function* lostLibraries(comparison: Comparison): Iterable<Diagnostic> {
  for (const { path, oldPath } of comparison.change.files) {
    const [old, now] = [comparison.before.file(oldPath), comparison.after.file(path)];
    if (old?.isTemplate && now) yield* lostIn(comparison, old, now);
  }
}

function* lostIn(
  { before, after }: Comparison,
  old: SourceFile,
  now: SourceFile,
): Iterable<Diagnostic> {
  const kept = loadedBy(now);
  const dropped = loadedBy(old).filter(({ word }) => kept.every((it) => it.word !== word));
  if (dropped.length === 0) return;
  const { path } = now;
  const isLinked = (at: number) => after.meanings.linkedAt(now, at).length > 0;
  // An installed library may have a tag of the same name, and so may the engine's `builtins`.
  const certain = kept.every(({ word, at }) => isDjangoLibrary(word) || isLinked(at)) &&
    !hasBuiltins();
  for (const { word, at } of helpersUsedIn(now, after.text(path))) {
    const library = isLinked(at) ? undefined : dropped.find((one) => gives(one, word));
    if (!library) continue;
    yield {
      within: after.holderAt(path, at),
      line: after.lineAt(path, at),
      at,
      cause: before.graph.symbolAt(old.path, 0),
      kind: "removed",
      message: `"${word}" comes from ${library.word}, which the template no longer loads`,
      certain,
      likely: !hasBuiltins(),
    };
  }

  function gives({ word: library, at }: typeof dropped[number], name: string): boolean {
    return djangoLibraryOf(name) === library ||
      before.meanings.linkedAt(old, at).flatMap(({ path }) => before.graph.symbolsIn(path))
        .some((one) => one.kind === "function" && before.meanings.linkWords(one).includes(name));
  }

  function hasBuiltins(): boolean {
    const { program } = after.graph;
    return !program.pathsWith("builtins").isDisjointFrom(program.pathsWith("OPTIONS"));
  }
}
