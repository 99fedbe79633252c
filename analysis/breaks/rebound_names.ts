/**
 * Finds the imports and re-exports that keep their name and now lead to another definition. The
 * code that uses the name is unchanged, and so no other rule looks at it.
 * @module
 */

import type { CodeSymbol } from "../graph/model.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import type { Comparison, Side } from "./comparison.ts";
import { labelOf } from "./diagnostic.ts";

export interface ReboundName {
  readonly path: string;
  readonly name: string;
  readonly reason: string;
  /** The other files that take the name from this one. */
  readonly importers: readonly string[];
  /** The symbols of its own file that are declared with it. */
  readonly carriers: readonly CodeSymbol[];
}

export function* reboundNames(comparison: Comparison): Iterable<ReboundName> {
  const { before, after } = comparison;
  for (const { path, oldPath, formatOnly } of comparison.change.files) {
    const [old, file] = [before.file(oldPath), after.file(path)];
    if (!old || !file || formatOnly) continue;
    const had = importsOf(before, old);
    for (const [name, target] of importsOf(after, file)) {
      const former = had.get(name);
      // Where the old one is gone, the import follows a move, a rename or a rewrite.
      const stays = former && comparison.successor(former);
      if (!stays || stays === target) continue;
      const importers = after.graph.importersOf(path)
        .filter((user) => file.module.members.has(name) && takes(after, user, name, target));
      const carriers = file.mentionsOf(name).flatMap((id) => {
        const use = file.exprs[id];
        if (use.kind !== "name" || use.usage !== "type") return [];
        const holder = after.holderAt(path, use.at);
        const isDeclared = holder.kind !== "file" && holder.kind !== "module" &&
          (use.at < holder.fact.bodyStart || holder.kind === "type");
        return isDeclared ? holder : [];
      });
      const reason = `${name} now stands for ${labelOf(target)} of ${target.path}`;
      if (importers.length + carriers.length > 0) yield { path, name, reason, importers, carriers };
    }
  }
}

/** What each name at the top of a file imports, where that is one symbol of the repository. */
function importsOf(side: Side, file: SourceFile): Map<string, CodeSymbol> {
  return new Map(file.facts.variables.flatMap(({ owner, name, values }) => {
    const isImport = owner === 0 && values.length === 1 && file.exprs[values[0]].kind === "import";
    const found = isImport ? side.meanings.referents(file, values[0]) : [];
    return found.length === 1 && found[0].kind !== "module" ? [[name, found[0]] as const] : [];
  }));
}

function takes(side: Side, path: string, name: string, target: CodeSymbol): boolean {
  const file = side.file(path);
  return !!file?.mentionsOf(name).some((id) => side.meanings.referents(file, id).includes(target));
}
