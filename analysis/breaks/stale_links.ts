/**
 * Finds the words that a framework tied to a symbol or to a label before a change, and ties to
 * nothing after it: a field in a lookup, a setting, a template's filter, a URL's name.
 * @module
 */

import { type Label, names } from "../frameworks/framework.ts";
import type { CodeSymbol, Mention, Reference } from "../graph/model.ts";
import type { Comparison, Side, SymbolChange } from "./comparison.ts";
import { type Diagnostic, fateOf, labelOf } from "./diagnostic.ts";
import { harmOf } from "./mentions.ts";

export function* staleLinks(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after } = comparison;
  for (const change of [...comparison.symbols, ...movedFiles(comparison)]) {
    const old = change.before;
    if (!old) continue;
    const words = before.meanings.linkWords(old);
    if (!words.some(Boolean)) continue;
    const now = change.after ? after.meanings.linkWords(change.after) : [];
    const harm = harmOf(comparison, change);
    if (!harm && words.every((word) => !word || now.includes(word))) continue;
    for (const link of before.graph.usesOf(old).references) {
      if (!link.link || link.link.isByLabel) continue;
      for (const place of carried(comparison, link, link.link.word)) {
        const isLinked =
          after.meanings.linkedAt(after.graph.program.file(place.path), place.at).length > 0;
        if (!isLinked) yield lostLink(comparison, change, link, place, words, now);
        else if (harm?.kind === "arguments" && link.kind === "template") {
          const { kind, message, breaksEveryUse: likely } = harm;
          yield { ...locationOf(after, place), cause: old, kind, message, certain: false, likely };
        }
      }
    }
  }
}

/** The uses of the labels that the changed files defined, and that nothing defines now. */
export function* lostLabels(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after, change } = comparison;
  const definedIn = (side: Side, paths: readonly string[]) =>
    paths.flatMap((path) => side.file(path) ? side.meanings.labelsIn(side.file(path)!) : [])
      .filter(({ role }) => role === "definition");
  const had = definedIn(before, change.files.map(({ oldPath }) => oldPath));
  if (had.length === 0) return;
  const has = definedIn(after, change.files.map(({ path }) => path));
  const isAmong = (labels: readonly Label[]) => (label: Label) =>
    labels.some(({ table, name }) => table === label.table && name === label.name);
  const [lost, added] = [
    had.filter((it) => !isAmong(has)(it)),
    has.filter((it) => !isAmong(had)(it)),
  ];
  for (const label of lost) {
    const paths = after.graph.index.filesSpelling(label.word);
    const defined = definedIn(after, paths);
    const to = added.find((other) => lineWithout(after, other) === lineWithout(before, label));
    const fate = to ? `was renamed to "${to.name}"` : "was removed";
    for (
      const use of paths.flatMap((path) => after.meanings.labelsIn(after.graph.program.file(path)))
    ) {
      if (use.role !== "use" || !names(use, label) || defined.some((it) => names(use, it))) {
        continue;
      }
      const { file: { path } } = use;
      // A pattern's word is only a part of what its uses write.
      const offset = use.word.indexOf(label.word);
      const [at, word] = offset < 0 ? [use.at, use.word] : [use.at + offset, label.word];
      yield {
        ...locationOf(after, { path, at }),
        // A feature file has no facts, and can be mended all the same.
        ...!after.file(path) && { within: after.graph.symbolAt(path, 0) },
        cause: before.holderAt(label.file.path, label.at) as CodeSymbol,
        kind: to ? "renamed" : "removed",
        message: `the ${label.table} "${label.name}" ${fate}`,
        certain: true,
        repair: to && to.word !== word && offset >= 0
          ? { kind: "replace", from: word, to: to.word }
          : undefined,
      };
    }
  }
}

/** A change that needs a step outside the code, as a model's field needs a migration. */
export function* dueSteps(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after, change } = comparison;
  const added = change.files.filter(({ status }) => status === "added").map(({ path }) => path);
  for (const { before: old, after: now, status } of comparison.symbols) {
    const symbol = (now ?? old)!;
    const folder = (now ? after : before).meanings.migrationsOf(symbol);
    const holder = now ?? comparison.successor(symbol.parent ?? symbol);
    if (!folder || !holder || added.some((path) => path.startsWith(folder))) continue;
    yield {
      within: holder,
      line: holder.line,
      at: holder.fact.at,
      cause: old ?? symbol,
      kind: "migration",
      message: `${labelOf(old ?? symbol)} was ${status}, so a new migration is due in ${folder}`,
      certain: false,
      likely: status !== "changed",
    };
  }
}

/** A file is a symbol too, but the change has no unit for one that only moved or is no source. */
function movedFiles({ before, after, change }: Comparison): SymbolChange[] {
  return change.files.filter(({ status }) => status === "renamed" || status === "removed").map((
    { path, oldPath, status },
  ) => ({
    before: before.graph.symbolAt(oldPath, 0),
    after: status === "renamed" ? after.graph.symbolAt(path, 0) : undefined,
    status,
    aspects: [],
  }));
}

function lostLink(
  comparison: Comparison,
  change: SymbolChange,
  { link }: Reference,
  place: Pick<Mention, "path" | "at">,
  had: readonly string[],
  has: readonly string[],
): Diagnostic {
  const old = change.before!;
  const { word, hasFallback, declares } = link!;
  const to = has[had.indexOf(word)];
  const isRenamed = !!to && to !== word;
  const isKept = change.after?.name === old.name && change.after.path === old.path;
  // Until `globals.update(city=city)` follows a rename, nothing tells what templates will call it.
  const isUndecided = link!.kind === "template" && !isKept && !!change.after?.parent &&
    has.length === 0;
  const message = isKept
    ? `${labelOf(old)} no longer goes by "${word}"${isRenamed ? `, but by "${to}"` : ""}`
    : fateOf(old, change.after);
  return {
    ...locationOf(comparison.after, place),
    cause: old,
    kind: change.after ? "renamed" : "removed",
    message,
    certain: !isUndecided && (!hasFallback || isRenamed),
    likely: !isUndecided && !hasFallback,
    repair: isRenamed && !declares ? { kind: "replace", from: word, to } : undefined,
  };
}

/** Where a word of the old graph stands now, also on a line that was edited elsewhere. */
function carried(
  comparison: Comparison,
  { path, line, at }: Reference,
  word: string,
): Pick<Mention, "path" | "at">[] {
  const end = at + word.length;
  const same = comparison.carried({ path, line, at, end, kind: "code", isQualified: false });
  if (same.length > 0 || !comparison.after.graph.index.has(path)) return same;
  const { before, after } = comparison;
  const text = before.text(path);
  const isNew = ({ line }: Pick<Mention, "line">) => comparison.isNewLine(path, line);
  const holder = before.holderAt(path, at);
  const [lead, rest] = [text[at - 1], text.slice(end, end + 1)];
  return [...after.text(path).matchAll(new RegExp(RegExp.escape(lead + word + rest), "g"))]
    .map(({ index }) => ({ path, at: index + 1, line: after.lineAt(path, index + 1) }))
    .filter((place) =>
      isNew(place) && after.holderAt(path, place.at).id === holder.id &&
      skeletonOf(after.code(path, place.line)) === skeletonOf(before.code(path, line))
    );
}

/** A line without its words, so that renaming some of them leaves it the same. */
function skeletonOf(code: string): string {
  return code.replace(/[\w-]+/g, "w");
}

function lineWithout(side: Side, { file: { path }, at, word }: Label): string {
  const code = side.code(path, side.lineAt(path, at));
  const column = at - side.codeStart(path, side.lineAt(path, at));
  return `${code.slice(0, column)}\0${code.slice(column + word.length)}`;
}

function locationOf(
  side: Side,
  { path, at }: Pick<Mention, "path" | "at">,
): Pick<Diagnostic, "within" | "line" | "at"> {
  return { within: side.holderAt(path, at), line: side.lineAt(path, at), at };
}
