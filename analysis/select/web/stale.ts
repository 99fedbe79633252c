/**
 * Tells which parts of a stored web an edit has made wrong. A part rests on its own file, on the
 * files and functions that it read, and on the meaning of each name that its file spells. Where an edit can
 * reach further than that, the whole web is built again.
 * @module
 */

import { checksumOf } from "../../base/checksum.ts";
import { memo } from "../../base/maps.ts";
import { languageOf } from "../../languages/languages.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { isTopLevel } from "./layout.ts";
import { pathIn } from "./nodes.ts";
import type { Outline, StoredWeb } from "./parts.ts";

/**
 * The paths whose parts must be written again; undefined for all. `outlines` has the new outline of
 * each changed source, and the old one of every other.
 */
export function staleParts(
  builder: WebBuilder,
  stored: StoredWeb,
  outlines: ReadonlyMap<string, Outline>,
  changed: readonly string[],
): Set<string> | undefined {
  const { index, program } = builder.graph;
  const edits = changed.filter((path) => outlines.has(path))
    .map((path) => ({ path, old: stored.outlines.get(path)!, now: outlines.get(path)! }));
  const stale = new Set(changed);
  const names = new Set<string>();
  const isImported = (all: ReadonlyMap<string, Outline>, path: string) =>
    all.values().some(({ imports }) => imports.includes(path));
  for (const { path, old, now } of edits) {
    if (old.frame !== now.frame) return undefined;
    const renamed = differing(old.meanings.map(String), now.meanings.map(String))
      .map((entry) => entry.slice(0, entry.lastIndexOf(",")));
    // A test that is added to a base class is also one of each subclass.
    if (renamed.length > 0 && builder.isTestSide(path) && builder.classes.hasHeirsOutside(path)) {
      return undefined;
    }
    for (const name of renamed) names.add(name);
    for (const other of differing(old.imports, now.imports)) {
      if (isImported(stored.outlines, other) !== isImported(outlines, other)) stale.add(other);
    }
  }
  const limit = FEW_PARTS + outlines.size / 3;
  // The set grows while it is walked.
  for (const name of names) {
    // A default export is imported under any name.
    const paths = NAMELESS.test(name)
      ? [...outlines].flatMap(([path, { imports }]) =>
        imports.some((to) => stale.has(to)) ? path : []
      )
      : index.filesSpelling(name);
    for (const path of paths.filter((one) => stored.parts.has(one))) stale.add(path);
    if (stale.size > limit) return undefined;
    for (const path of paths.filter((one) => outlines.has(one))) {
      const aliases = namesRestingOn(builder, program.file(path), name);
      if (!aliases) return undefined;
      for (const alias of aliases) names.add(alias);
    }
  }
  for (const list of ["defined", "mentioned", "assigned"] as const) {
    for (const name of edits.flatMap(({ old, now }) => differing(old[list], now[list]))) {
      const has = (all: ReadonlyMap<string, Outline>) =>
        all.values().some((outline) => outline[list].includes(name));
      if (has(stored.outlines) === has(outlines)) continue;
      names.add(name);
      for (const path of index.filesSpelling(name)) if (stored.parts.has(path)) stale.add(path);
    }
  }
  const all = [...names];
  // What a file's code means can change with a name that it spells.
  const altered = new Set(stale);
  const verdicts = new Map<number, boolean>();
  const isAltered = ([id, checksum]: readonly [number, number]) =>
    memo(verdicts, id, () => {
      const node = builder.nodes.web.at(id);
      if (!altered.has(pathIn(node.key))) return false;
      const code = node.definition && codeOf(builder, node.definition);
      return !code || checksumOf(code) !== checksum || all.some((name) => code.includes(name));
    });
  for (const [path, { reads, functionsRead, prefixes }] of stored.parts) {
    const isStale = reads.some((one) => altered.has(one)) || functionsRead.some(isAltered) ||
      prefixes.some((start) => all.some((name) => name.startsWith(start)));
    if (isStale) stale.add(path);
  }
  for (const [path, { imports }] of outlines) {
    // A framework that imports names unasked may now find other files for them.
    const isSame = !stale.has(path) || !languageOf(path) ||
      differing(imports, program.importsOf(path)).length === 0;
    if (!isSame) return undefined;
  }
  return stale;
}

/** The text of a definition. */
export function codeOf({ graph }: WebBuilder, { path, fact }: Definition): string {
  return graph.index.text(path)?.slice(fact.start, fact.end) ?? "";
}

/** So many parts are soon written, however small the repository. */
const FEW_PARTS = 10;
const NAMELESS = /^(default|export=)$/;

/** The file's names whose meaning may follow this one's. Undefined where a class's bases may. */
function namesRestingOn(builder: WebBuilder, file: SourceFile, name: string): string[] | undefined {
  const found: string[] = [];
  for (const id of file.mentionsOf(name)) {
    const expr = file.exprs[id];
    if (expr.kind === "string" || !("at" in expr)) continue;
    const isInHead = file.definitions.some(({ kind, fact }) =>
      kind === "class" && fact.start <= expr.at && expr.at < fact.bodyStart
    );
    if (isInHead) return undefined;
    const holders = builder.linkerOf(file).layout.variablesHolding(id);
    found.push(...holders.filter(({ owner }) => isTopLevel(owner)).map(({ fact }) => fact.name));
  }
  return found;
}

function differing(before: readonly string[], after: readonly string[]): string[] {
  return [...new Set(before).symmetricDifference(new Set(after))];
}
