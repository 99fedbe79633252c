/**
 * The first ledger. Each occurrence of a symbol's name is one of its uses, provably a namesake, or
 * left over as a mention. Nothing is dropped in between.
 * @module
 */

import { posix } from "node:path";
import { byText } from "../../base/order.ts";
import { isTemplate, languageOf } from "../../languages/languages.ts";
import type { Graph } from "../graph.ts";
import type { CodeSymbol, Mention, Namesake, Occurrence, TextKind } from "../model.ts";
import { surroundingsOf } from "../source_line.ts";
import { occurrencesOf } from "../text/occurrences.ts";
import { Namesakes } from "./namesakes.ts";
import { exportedNamesOf, wordOf } from "./spellings.ts";
import type { Uses } from "./uses.ts";

/** What the lines that hold a name come to, beside the uses. Each line is in one list, once. */
export interface Ledger {
  /** The likeliest use first. */
  readonly mentions: readonly Mention[];
  /** By file and line. */
  readonly namesakes: readonly Namesake[];
}

export function ledgerOf(graph: Graph, uses: Uses): Ledger {
  const { symbol, named } = uses;
  const accounted = new Set(
    [symbol, ...uses.calls.map(({ site }) => site), ...uses.references, ...uses.doubts].map(lineOf),
  );
  const open = [...graph.occurrencesOf(wordOf(named)), ...underOtherNames(graph, uses)]
    .filter((found) => !accounted.has(lineOf(found)) && !isForeignBundle(found.path, symbol));
  const judge = new Namesakes(graph, uses);
  const mentions: Mention[] = [];
  const namesakes: Namesake[] = [];
  for (const line of Map.groupBy(open, lineOf).values()) {
    const judged = line.map((found) => judge.of(found));
    const [left] = judged.filter((found) => !("proof" in found)).sort(byKind);
    if (left) mentions.push({ ...left, isQualified: isQualified(graph, named, left) });
    else namesakes.push(judged[0] as Namesake);
  }
  return { mentions: ranked(graph, named, mentions), namesakes };
}

/**
 * Code that is not parsed may take a symbol by another name: the one that a module exports it as,
 * or its file's, where it is the default export.
 */
function underOtherNames(graph: Graph, { named, references }: Uses): Occurrence[] {
  if (named.parent?.kind !== "module") return [];
  const { program, index } = graph;
  const definition = graph.definitionOf(named);
  const isUnparsed = (path: string) => !index.isIndexed(path) || isTemplate(path);
  const search = (name: string) =>
    occurrencesOf(index, name, isUnparsed).filter(({ kind }) =>
      kind !== "comment" && kind !== "prose"
    );
  const exporters = [...new Set([named.path, ...references.map(({ path }) => path)])];
  const aliases = [...program.declarations.aliasesOf(definition)].filter((name) =>
    name !== named.name && exporters.some((path) => program.file(path).module.members.has(name))
  );
  const isDefault = named.name !== "default" &&
    exportedNamesOf(program, definition).includes("default");
  return [
    ...aliases.flatMap(search).filter(({ kind }) => kind === "code"),
    ...(isDefault ? search(wordOf(named.parent)) : []).filter(({ path, at }) =>
      surroundingsOf(index.text(path)!, at).lead.endsWith("/")
    ),
  ];
}

/** A minified library spells thousands of names, and none of them for the other language. */
function isForeignBundle(path: string, symbol: CodeSymbol): boolean {
  return /\.min\.[cm]?js$/.test(path) && languageOf(path) !== languageOf(symbol.path);
}

function lineOf({ path, line }: { readonly path: string; readonly line: number }): string {
  return `${line} ${path}`;
}

/** Whether its owner's name leads up to it, as in `shop.cli:main`, or its file's ending follows. */
function isQualified(graph: Graph, symbol: CodeSymbol, found: Occurrence): boolean {
  const { path, at, end, kind } = found;
  const text = graph.index.text(path)!;
  const before = surroundingsOf(text, at).lead;
  if (symbol.parent && symbol.name !== "default") {
    return /([\w-]+)(?:\.[cm]?[jt]sx?|\.py)?(?:\.|::?|#)$/.exec(before)?.[1] ===
      wordOf(symbol.parent);
  }
  if (LOADS_BY_STEM.test(before)) return symbol.path.includes("templatetags/");
  const written = /[\w./-]*$/.exec(before)![0] + text.slice(at, end) +
    (/^\/(?:index|__init__)\b/.exec(text.slice(end, end + 10))?.[0] ?? "");
  const steps = written.split(/[./]/).filter(Boolean);
  const hasEnding = text.startsWith(posix.extname(symbol.path), end);
  const own = `/${symbol.path.replace(/\.\w+$/, "/")}`;
  // `/user` alone is a URL far more often than a path, and `.env` in config is another file.
  const isPath = hasEnding ||
    written.replace(kind === "config" ? /^[./]/ : /^\//, "") !== steps.at(-1);
  return isPath && own.includes(`/${steps.join("/")}/`);
}

/** A Django template names a library of tags by its file's stem alone. */
const LOADS_BY_STEM = /\{%\s*load\s[\w\s]*$/;

const KINDS: readonly TextKind[] = ["code", "template", "string", "config", "comment", "prose"];

function byKind(a: Occurrence, b: Occurrence): number {
  return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind);
}

/**
 * Text that can run comes before comments and prose. Within each, a qualified name comes first,
 * then the files that know the symbol's owner, then the sort of text, then the nearer folder.
 */
function ranked(graph: Graph, symbol: CodeSymbol, mentions: readonly Mention[]): Mention[] {
  if (mentions.length < 2) return [...mentions];
  const owner = symbol.parent && wordOf(symbol.parent);
  const folders = symbol.path.split("/");
  const knowing = new Set(owner ? graph.program.pathsWith(owner) : []).add(symbol.path);
  const language = languageOf(symbol.path);
  const rankOf = ({ path, kind, isQualified }: Mention) => [
    Number(kind === "comment" || kind === "prose"),
    Number(!isQualified),
    Number((languageOf(path) ?? language) !== language),
    Number(kind !== "template" && !knowing.has(path)),
    KINDS.indexOf(kind),
    -path.split("/").findIndex((step, at) => step !== folders[at] || at === folders.length - 1),
  ];
  return mentions.map((mention) => ({ mention, rank: rankOf(mention) }))
    .sort((a, b) =>
      a.rank.map((value, at) => value - b.rank[at]).find(Boolean) ??
        (byText(a.mention.path, b.mention.path) || a.mention.at - b.mention.at)
    )
    .map(({ mention }) => mention);
}
