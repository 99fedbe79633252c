/**
 * Carries a symbol's *mentions* over a change: the lines that hold its name and that the graph ties
 * to nothing, such as those of templates, settings and strings. Once the name is gone or takes other
 * arguments, each is a place to check. None is ever a proved break, and none is edited.
 * @module
 */

import { posix } from "node:path";
import { Flag, NONE } from "../collect/facts.ts";
import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol, Mention, Occurrence } from "../graph/model.ts";
import { surroundingsOf } from "../graph/source_line.ts";
import { isMember } from "../graph/uses/namesakes.ts";
import { wordOf } from "../graph/uses/spellings.ts";
import { isConstructor, languageOf } from "../languages/languages.ts";
import { isDunder } from "../collect/naming.ts";
import {
  type Comparison,
  hasLocals,
  placedExpr,
  type Side,
  type SymbolChange,
} from "./comparison.ts";
import { type Diagnostic, fateOf, labelOf } from "./diagnostic.ts";
import { isRequired } from "./misfits.ts";
import { isNamedAfter, isOnlyOfItsName } from "./receivers.ts";
import { wordPattern } from "./replaced_names.ts";
import { QUICK } from "../resolve/effort.ts";
import { memberResolution } from "../resolve/resolution.ts";

/** The mentions that a change may have broken, but for the lines that `found` has already. */
export function* staleMentions(
  comparison: Comparison,
  found: readonly Diagnostic[],
): Iterable<Diagnostic> {
  const { after } = comparison;
  const isSource = (path: string) => after.file(path)?.isTemplate === false;
  const reported = Map.groupBy(found, ({ cause }) => cause);
  for (const change of comparison.symbols) {
    const harm = harmOf(comparison, change);
    if (!harm || comparison.followsItsBase(change.before!)) continue;
    const cause = change.before!;
    const lines = new Set(reported.get(cause)?.map(({ within, line }) => `${within.path} ${line}`));
    // Keys come and go in most edits, and their uses in code are found by the other rules.
    const isDroppedKey = !change.after && (cause.fact.flags & Flag.inline) !== 0;
    const isField = cause.parent?.kind === "class" && !comparison.before.graph.program.hierarchy
      .extendsExternal(comparison.before.definitionOf(cause.parent), /TypedDict$/);
    // What is defined within a function, and is removed, leaves no user outside its file.
    const isLocal = !change.after && cause.parent?.kind === "class" && !!cause.parent.parent &&
      hasLocals(cause.parent.parent);
    // The member of an enum is named only through that enum.
    const owner = cause.parent?.kind === "enum" ? cause.parent.name : undefined;
    const isOpen = ({ path, line }: Occurrence) =>
      !lines.has(`${path} ${line}`) && !(isDroppedKey && isSource(path)) &&
      !(harm.kind === "arguments" && isSource(path)) && (!isLocal || path === cause.path) &&
      (owner === undefined || wordPattern(owner).test(after.text(path))) &&
      (harm.keywords?.some((name) => wordPattern(name).test(after.text(path))) ?? true);
    for (const mention of survivors(comparison, cause, isOpen)) {
      const { path, line, at } = mention;
      if (isLeftToChecker(comparison, cause, mention)) continue;
      if (isField && isKeyOfLoneDict(after, mention)) continue;
      if (harm.kind === "arguments" && IMPORT_LINE.test(after.code(path, line))) continue;
      const likely = harm.breaksEveryUse && readsAsUse(comparison, cause, mention);
      const isWord = !likely && (mention.kind === "string" || mention.kind === "config");
      // A lone letter in a string is an option or a drive far more often than a name.
      if (isWord && cause.name.length === 1 && !DOCTEST_PROMPT.test(after.code(path, line))) {
        continue;
      }
      yield {
        within: after.holderAt(path, at),
        line,
        at,
        cause,
        kind: harm.kind,
        message: harm.message,
        certain: false,
        likely,
        isRemote: isWord,
      };
    }
  }
}

/** The mentions of a renamed member that are sound in themselves, and so are no places to check. */
export function mentionsLeftToChecker(comparison: Comparison, change: SymbolChange): Mention[] {
  const { before, after } = change;
  if (!before || !after || !isTypedMember(comparison.before, before)) return [];
  if (harmOf(comparison, change)?.kind !== "renamed") return [];
  return survivors(comparison, before, (found) => isLeftToChecker(comparison, before, found));
}

/**
 * In TypeScript, a read of another type's member, or a string in an unused variable, stays right
 * whatever became of this member. What can fail is a place where the two meet.
 */
function isLeftToChecker(comparison: Comparison, member: CodeSymbol, found: Occurrence): boolean {
  const { before, after } = comparison;
  const file = after.file(found.path);
  if (!file?.isTyped || !isTypedMember(before, member)) return false;
  const id = file.mentionsOf(member.name).find((id) => placedExpr(file, id)?.expr.at === found.at);
  if (id === undefined) return false;
  const { kind } = file.exprs[id];
  if (kind === "member") return after.meanings.referents(file, id).length > 0;
  // An export counts as a read, so the text says whether anything uses the variable.
  return kind === "string" && file.consumersOf(id).some(({ kind, by }) => {
    const variable = kind === "variable" ? file.variable(by).fact : undefined;
    return variable?.annotation === NONE && after.graph.occurrencesOf(variable.name).length === 1;
  });
}

function isTypedMember(side: Side, symbol: CodeSymbol): boolean {
  const definition = side.definitionOf(symbol);
  return symbol.kind === "variable" && definition.file.isTyped && isMember(definition);
}

/** The lines that still name a template, an image or another file that is no source, and is gone. */
export function* lostDocuments(comparison: Comparison): Iterable<Diagnostic> {
  const { after } = comparison;
  const lost = comparison.change.files.filter(({ status, oldPath }) =>
    (status === "removed" || status === "renamed") && !languageOf(oldPath) &&
    posix.extname(oldPath) !== ""
  );
  const paths = lost.length > 0 ? after.graph.index.snapshot.list().paths : [];
  for (const { oldPath, path: newPath, status } of lost) {
    const isRenamed = status === "renamed";
    const fate = isRenamed ? `${oldPath} moved to ${newPath}` : `${oldPath} was removed`;
    for (const mention of after.graph.occurrencesOf(posix.basename(oldPath))) {
      const { path, line, at, end } = mention;
      const text = after.text(path);
      const folders = /[\w./@~$-]*$/.exec(surroundingsOf(text, mention.at).lead)![0];
      const written = folders + text.slice(at, end);
      // A template is found under any of several roots, and an alias such as `@/` stands for one.
      // So may a loader's prefix: `admin/board.html` for `themes/admin/templates/board.html`.
      const leadsTo = (file: string) =>
        written.startsWith(".")
          ? posix.join(posix.dirname(path), written) === file
          : [file, file.replace(/(?<=\/)templates\//, "")]
            .some((it) => `/${it}`.endsWith(`/${written.replace(/^([@~$]\w*)?\//, "")}`));
      if (!mayRun(after.graph, mention) || !leadsTo(oldPath) || paths.some(leadsTo)) continue;
      // `lost_paths.ts` proves these.
      const isImport = !!after.file(path) && written.startsWith(".") &&
        after.graph.index.importsOf(path).some((it) => it.split("?")[0] === written);
      if (isImport || /import\.meta\.url/.test(surroundingsOf(text, end).rest)) continue;
      yield {
        within: after.holderAt(path, at),
        line,
        at,
        cause: oldPath,
        kind: isRenamed ? "renamed" : "removed",
        message: `${fate}, and this may mean it`,
        certain: false,
        likely: mention.kind !== "config",
      };
    }
  }
}

/** Whether a program may act on a mention: it is no comment, no prose and no word of a sentence. */
export function mayRun({ index }: Graph, mention: Occurrence): boolean {
  const { lead, rest } = surroundingsOf(index.text(mention.path) ?? "", mention.at);
  if (DOCTEST_PROMPT.test(lead)) return true;
  // As `ids` is in `write-heading-ids`.
  const isInLongerWord = /\w-$/.test(lead) || /^-\w/.test(rest.slice(mention.end - mention.at));
  switch (mention.kind) {
    case "code":
    case "template":
      return true;
    case "config":
      return !isInLongerWord;
    case "string":
      return !isInLongerWord && !TITLE_OR_PLACEHOLDER.test(lead) && !/\p{L} $/u.test(lead) &&
        !/^[\w$]+ \p{L}/u.test(rest);
    case "comment":
    case "prose":
      return false;
  }
}

/** The keyword of a plain `dict(…)` that its function gives to no call, variable or container. */
function isKeyOfLoneDict(side: Side, { path, at, end }: Mention): boolean {
  const file = side.file(path);
  return !!file && file.callsWithKeyword(side.text(path).slice(at, end)).some((id) => {
    const call = file.exprs[id];
    return call.kind === "call" && call.arguments.some((given) => given.at === at) &&
      side.graph.program.externalNameOf(file, call.callee) === "dict" &&
      file.consumersOf(id).every(({ kind }) => kind === "result");
  });
}

/** What leads up to the title of a test, or to the `:id` in the path of a route. */
const TITLE_OR_PLACEHOLDER = /\b(describe|it|test)\(\s*["'`]$|(\/\{?|\(["'`]):$/;
const IMPORT_LINE = /^(import|from)\s/;
const DOCTEST_PROMPT = /^\s*(>>>|\.\.\.) /;

/** What a change does to whatever still uses a symbol as it was. */
interface Harm extends Pick<Diagnostic, "kind" | "message"> {
  readonly breaksEveryUse: boolean;
  /** Where present, only a call that spells one of these can be harmed. */
  readonly keywords?: readonly string[];
}

/** Undefined where a use that worked by name and position still does. */
export function harmOf(comparison: Comparison, { before, after }: SymbolChange): Harm | undefined {
  if (!before || !isUsableByName(before) || comparison.leavesItsBase(before)) return undefined;
  if (isGone(comparison, before, after)) {
    const isHidden = after?.path === before.path && after.name === before.name;
    const fate = isHidden ? `${labelOf(before)} is no longer exported` : fateOf(before, after);
    const kind = after && !isHidden ? "renamed" : "removed";
    return { kind, message: `${fate}, and this may mean it`, breaksEveryUse: true };
  }
  if (!after || before.kind === "variable") return undefined;
  const [had, has] = [before.fact.parameters, after.fact.parameters];
  const needsMore = has.filter(isRequired).length > had.filter(isRequired).length;
  const moved = had.filter(({ name, kind }, position) =>
    kind === "keyword" || kind === "keyword_rest"
      ? has.every((other) => other.name !== name)
      : has[position]?.name !== name
  );
  if (!needsMore && moved.length === 0) return undefined;
  // An optional parameter far down the list is given by its name.
  const isByName = !needsMore &&
    moved.every((one) =>
      one.kind === "keyword" ||
      (one.kind === "either" && one.optional && had.indexOf(one) > MOST_UNNAMED)
    );
  const keywords = isByName ? moved.map(({ name }) => name) : undefined;
  const message = `${labelOf(after)} changed its parameters, and this may call it`;
  return { kind: "arguments", message, breaksEveryUse: needsMore, keywords };
}

const MOST_UNNAMED = 3;

/** Tests, special methods and what a function defines for itself are never named from outside. */
function isUsableByName(symbol: CodeSymbol): boolean {
  if (symbol.kind === "test" || symbol.kind === "suite") return false;
  return !symbol.parent || isConstructor(symbol) ||
    (symbol.fact.flags & Flag.inline) !== 0 ||
    (!hasLocals(symbol.parent) && !isDunder(symbol.name));
}

/**
 * Whether the old name no longer finds anything where it did. What only went along with its file or
 * class is left to that file or class.
 */
function isGone(comparison: Comparison, old: CodeSymbol, now: CodeSymbol | undefined): boolean {
  const { before, after } = comparison;
  const { parent, name } = old;
  if (!parent) return now?.path !== old.path;
  const holder = comparison.successor(parent);
  if (!holder || isConstructor(old)) return false;
  if (parent.kind === "module") {
    const isOffered = ({ graph }: Side, path: string) =>
      memberResolution(graph.program, { kind: "file", path }, name) === "bound";
    return !isOffered(after, holder.path) && (now?.name !== name || isOffered(before, old.path));
  }
  const bases = after.definitionOf(holder).isClassLike ? after.graph.basesOf(holder) : [];
  // An interface may have become an alias of another type that has the member.
  return now?.name !== name && after.meanings.indirectMembers(holder, name).length === 0 &&
    !bases.some(({ path, qualifiedName }) => after.symbol(path, `${qualifiedName}.${name}`));
}

/** The old symbol's mentions where they stand now, and the new lines of unread text that name it. */
function survivors(
  comparison: Comparison,
  symbol: CodeSymbol,
  isOpen: (mention: Occurrence) => boolean,
): Mention[] {
  const { before, after } = comparison;
  const isWanted = (mention: Occurrence) => isOpen(mention) && mayRun(after.graph, mention);
  // No flow of arguments leads to a name at the top of a file, so none is followed for one.
  const isTopLevel = symbol.parent?.kind === "module";
  const uses = (isTopLevel ? before.graph.withEffort(QUICK) : before.graph).usesOf(symbol);
  const occurrences = after.graph.occurrencesOf(wordOf(uses.named)).filter(isWanted);
  // Most renames are carried through, and then nothing has to be resolved.
  if (occurrences.length === 0) return [];
  // A file's stem is an everyday word, and means the file only as part of a path.
  const carried = uses.mentions.filter(({ isQualified }) => symbol.parent || isQualified).flatMap((
    mention,
  ) => comparison.carried(mention));
  const written = occurrences.filter(({ path, line }) =>
    symbol.parent && after.file(path)?.isTemplate !== false && comparison.isNewLine(path, line)
  ).map((occurrence) => ({ ...occurrence, isQualified: false }));
  const all = [...carried.filter(isWanted), ...written];
  return [...new Map(all.map((mention) => [`${mention.path} ${mention.line}`, mention])).values()];
}

/**
 * Whether a mention is written as a use of this symbol would be, so that it is more likely broken
 * than not. In code that the graph has read, the other rules judge that.
 */
function readsAsUse(comparison: Comparison, cause: CodeSymbol, mention: Mention): boolean {
  const { before, after } = comparison;
  const { path, kind, isQualified } = mention;
  const symbol = before.graph.usesOf(cause).named;
  const { parent } = symbol;
  const text = after.text(path);
  const { lead } = surroundingsOf(text, mention.at);
  switch (kind) {
    case "config":
    case "string":
      // Code that is built as text, as in `f"{context}.derived()"`.
      if (symbol.kind === "method" && lead.endsWith("}.") && text[mention.end] === "(") {
        return isOnlyOfItsName(before, symbol);
      }
      // `shop.cli:main` and `src/cli.main` are paths, but `cli.main` may be any key.
      return isQualified && (parent ? /(:|[./][\w-]+\.)$/.test(lead) : !after.file(path));
    case "code":
    case "template": {
      const isForeign = languageOf(path) && languageOf(path) !== languageOf(symbol.path);
      if (parent?.kind === "module" && !isForeign && isReadByFramework(before, symbol, lead)) {
        return true;
      }
      if (after.file(path)?.isTemplate === false || isForeign) return false;
      if (!parent) return true;
      if (definesName(text, symbol.name)) return false;
      if (parent.kind === "module") {
        return kind === "code" && wordPattern(wordOf(parent)).test(text);
      }
      const receiver = /([\w$]*)[)\]?!]*\.$/.exec(lead)?.[1];
      return receiver !== undefined &&
        (isNamedAfter(receiver, parent) || isOnlyOfItsName(before, symbol));
    }
    case "comment":
    case "prose":
      return false;
  }
}

/** `{{ day|age }}` and `{% card %}` name a registered function, and `settings.DEBUG` a setting. */
function isReadByFramework({ graph }: Side, symbol: CodeSymbol, lead: string): boolean {
  if (/\{[{%][^}]*\|\s*$|\{%-?\s*$/.test(lead)) return symbol.fact.decorators.length > 0;
  return /\bsettings\.$/.test(lead) && symbol.kind === "variable" &&
    graph.usesOf(symbol).outsideHolds.some(({ kind }) => kind === "loaded_file");
}

/** A built or copied file brings its own definition along. */
function definesName(text: string, name: string): boolean {
  const word = wordPattern(name).source;
  return new RegExp(String.raw`\b(?:def|class|function|const|let|var)\s+${word}`, "u").test(text);
}
