/**
 * Finds the words that a framework tied to a symbol or to a label before a change, and ties to
 * nothing after it: a field in a lookup, a setting, a template's filter, a URL's name.
 * @module
 */

import { NONE } from "../collect/facts.ts";
import { type Label, names } from "../frameworks/framework.ts";
import type { CodeSymbol, Mention, Reference } from "../graph/model.ts";
import { surroundingsOf } from "../graph/source_line.ts";
import { isTestFile } from "../graph/tests/tests.ts";
import { isTemplate } from "../languages/languages.ts";
import { isEverydayMember } from "../languages/everyday_members.ts";
import { type Comparison, placedExpr, type Side, type SymbolChange } from "./comparison.ts";
import { type Diagnostic, fateOf, labelOf } from "./diagnostic.ts";
import { harmOf, mayRun } from "./mentions.ts";

export function* staleLinks(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after, symbols } = comparison;
  /** A field can give its class a name: `book_set` is a `Book`'s, by way of its foreign key. */
  const holders = new Set<CodeSymbol>();
  for (const change of [...symbols, ...movedFiles(comparison)]) {
    const old = change.before;
    if (!old) continue;
    const harm = harmOf(comparison, change);
    if (harm?.kind === "arguments" && harm.breaksEveryUse) {
      yield* unwrittenCalls(comparison, old, harm.message);
    }
    const words = before.meanings.linkWords(old);
    if (!words.some(Boolean)) continue;
    if (old.kind === "variable" && old.parent?.kind === "class") holders.add(old.parent);
    const now = change.after ? after.meanings.linkWords(change.after) : [];
    if (harm || words.some((word) => word && !now.includes(word))) {
      yield* lostLinks(comparison, change);
    }
  }
  for (const holder of holders) {
    const now = comparison.successor(holder);
    if (now?.name !== holder.name || !before.meanings.linkWords(holder).some(Boolean)) continue;
    yield* lostLinks(comparison, { before: holder, after: now, status: "changed", aspects: [] });
  }
}

function* lostLinks(comparison: Comparison, change: SymbolChange): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const old = change.before!;
  const had = before.meanings.linkWords(old);
  const has = change.after ? after.meanings.linkWords(change.after) : [];
  const harm = harmOf(comparison, change);
  for (const reference of before.graph.usesOf(old).references) {
    const { link } = reference;
    if (!link || link.isByLabel) continue;
    for (const place of carried(comparison, reference, link.word)) {
      const linked = after.meanings.linkedAt(after.graph.program.file(place.path), place.at);
      const lost = lostLink(comparison, change, reference, place, had, has);
      if (linked.length === 0) yield lost;
      else if (harm?.kind === "arguments") {
        const { kind, message, breaksEveryUse: likely } = harm;
        if (link.kind !== "template" && !likely) continue;
        yield { ...locationOf(after, place), cause: old, kind, message, certain: false, likely };
      } else if (harm && link.kind !== "template" && !linked.includes(change.after!)) {
        // A serializer's own field stays, and no longer has the model's of its name behind it.
        const others = before.meanings.linkedAt(link.file, link.at);
        const isLeft = linked.every((it) => others.includes(comparison.predecessor(it)!));
        if (isLeft) yield { ...lost, certain: false, likely: true, repair: undefined };
      }
    }
  }
}

/** A template runs the method that it reads, and a library the function that a string names. */
function* unwrittenCalls(
  comparison: Comparison,
  old: CodeSymbol,
  message: string,
): Iterable<Diagnostic> {
  const { after } = comparison;
  const now = comparison.successor(old);
  for (const { link, kind, path, at } of now ? after.graph.usesOf(now).references : []) {
    const isRun = kind === "read"
      ? isTemplate(path)
      : kind === "string" && !isTestFile(after.graph, path);
    if (link || !isRun) continue;
    const place = locationOf(after, { path, at });
    yield {
      ...place,
      cause: old,
      kind: "arguments",
      message,
      certain: false,
      likely: kind === "read",
    };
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
    // A template that the view no longer renders is not its concern.
    const isInUse = !label.isName || has.some(({ table }) => table === label.table);
    if (label.isUsedIn && isInUse && !defined.some((it) => names(label, it))) {
      yield* bareUses(comparison, label, fate);
    }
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

/** The words that may be uses of a lost label, where its uses cannot be told from other words. */
function* bareUses(
  { before, after }: Comparison,
  label: Label,
  fate: string,
): Iterable<Diagnostic> {
  // An attribute of a name that other objects have too says nothing.
  const isCommon = after.symbolsNamed(label.word).length > 0 ||
    isEverydayMember(label.file.language, label.word);
  if (!label.isName && !label.lead && isCommon) return;
  for (const found of after.graph.occurrencesOf(label.word)) {
    if (!label.isUsedIn!(found.path) || !mayRun(after.graph, found)) continue;
    if (label.lead?.test(surroundingsOf(after.text(found.path), found.at).lead) === false) continue;
    const file = after.file(found.path);
    const place = file?.mentionsOf(label.word).map((id) => placedExpr(file, id))
      .find((it) => it?.expr.at === found.at);
    const isUnsupplied = place?.expr.kind === "name" && place.expr.variable === NONE &&
      after.meanings.values(place.file, place.id).every(({ kind }) => kind === "unknown");
    if (label.isName ? !isUnsupplied : place?.expr.kind === "name") continue;
    yield {
      ...locationOf(after, found),
      cause: before.holderAt(label.file.path, label.at) as CodeSymbol,
      kind: "removed",
      message: `the ${label.table} "${label.name}" ${fate}, and this may mean it`,
      certain: false,
      likely: label.isName,
    };
  }
}

/** A change that needs a step outside the code, as a model's field needs a migration. */
export function* dueSteps(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after, change } = comparison;
  const added = change.files.filter(({ status }) => status === "added").map(({ path }) => path);
  for (const { before: old, after: now, status } of comparison.symbols) {
    const symbol = (now ?? old)!;
    const folder = (now ? after : before).meanings.migrationsOf(symbol);
    // Where its model was renamed, that is said once, and not for each field.
    const isCarried = status === "renamed" && old!.name === now!.name;
    const subject = isCarried ? old!.parent! : old ?? symbol;
    const holder = isCarried ? now!.parent : now ?? comparison.successor(symbol.parent ?? symbol);
    if (!folder || !holder || added.some((path) => path.startsWith(folder))) continue;
    yield {
      within: holder,
      line: holder.line,
      at: holder.fact.at,
      cause: subject,
      kind: "migration",
      message: `${labelOf(subject)} was ${status}, so a new migration is due in ${folder}`,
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
