/**
 * Works out the edits that finish a change. It mends what it can, looks at the result as a change
 * of its own, and repeats: so a renamed override's callers follow, and what is left is known.
 * @module
 */

import { Comparison } from "../breaks/comparison.ts";
import { asBreak, diagnose } from "../breaks/find_breaks.ts";
import { type Diagnostic, isRepairable, type Repairable } from "../breaks/diagnostic.ts";
import type { Break } from "../breaks/model.ts";
import { compareFiles, type Known, versionOf } from "../change/compare.ts";
import type { FilePair } from "../change/model.ts";
import { parseTree } from "../change/source.ts";
import { NONE } from "../collect/facts.ts";
import type { SyntaxNode } from "../collect/syntax.ts";
import { RippleError } from "../base/error.ts";
import type { Graph } from "../graph/graph.ts";
import { languageOf } from "../languages/languages.ts";
import { append } from "../base/maps.ts";
import { decode } from "../snapshot/decode.ts";
import { encode } from "../snapshot/encode.ts";
import { overlay } from "../snapshot/memory.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { moveEdits } from "./moves.ts";
import { collisionOf, renameEdits } from "./renames.ts";
import { applyEdits, EditSet, replacing, type TextEdit } from "./text_edit.ts";

/** A place to follow up. */
export interface Suggestion extends Omit<Break, "kind" | "within" | "likely"> {
  /** `fix` is in the diff; `decide` is broken and needs a choice; `check` may be broken. */
  readonly action: "fix" | "decide" | "check";
  /** A `check` that asking for `possible` would mend. */
  readonly possible?: true;
}

export interface Mending {
  /** The new content of each file to edit. */
  readonly files: ReadonlyMap<string, Uint8Array>;
  /** Decisions first, as they are what the diff leaves to do; then the doubts, then the fixes. */
  readonly suggestions: readonly Suggestion[];
  /** The renames that are not carried through, by the old symbol's id. */
  readonly refused: readonly { readonly symbol: string; readonly reason: string }[];
  /** The ids of the renamed symbols whose old name is left where it may still mean them. */
  readonly unfinished: readonly string[];
}

export interface MendOptions {
  graphOf(snapshot: Snapshot): Promise<Graph>;
  /** The ids of old symbols whose breaks are not asked about. */
  readonly ignored?: ReadonlySet<string>;
  /** Also rename the members of unknown objects that have the old name. */
  readonly possible?: boolean;
  /** Renames to leave undone, by the old symbol's id, with the reason. */
  readonly refused?: ReadonlyMap<string, string>;
}

/** Each round follows one link: a method, its overrides, their parameters, their callers. */
const MAX_ROUNDS = 12;

export async function mend(
  first: Comparison,
  diagnostics: readonly Diagnostic[],
  options: MendOptions,
): Promise<Mending> {
  const refused = new Map(options.refused);
  const files = new Map<string, Uint8Array>();
  const fixes: Suggestion[] = [];
  const parses: Known["parses"] = new Map();
  const isAsked = (diagnostic: Diagnostic) => !options.ignored?.has(causeId(diagnostic));
  let [comparison, open] = [first, diagnostics.filter(isAsked)];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const plan = await planRound(comparison, options.possible ? open.map(guessed) : open, refused);
    // A rename is finished everywhere or nowhere.
    if (plan.refusals.size > 0) {
      return mend(first, diagnostics, {
        ...options,
        refused: new Map([...refused, ...plan.refusals]),
      });
    }
    if (plan.files.size === 0) break;
    for (const [path, bytes] of plan.files) files.set(path, bytes);
    fixes.push(...plan.mended.map((diagnostic) => suggestion(comparison, diagnostic, "fix")));
    comparison = await withFiles(first, files, options, parses);
    open = diagnose(comparison).filter(isAsked);
  }
  const left = (certain: boolean) =>
    open.filter((diagnostic) => diagnostic.certain === certain)
      .sort((a, b) =>
        Number(!!b.likely) - Number(!!a.likely) || Number(!!a.isRemote) - Number(!!b.isRemote)
      )
      .map((diagnostic) => suggestion(comparison, diagnostic, certain ? "decide" : "check"));
  const all = [...left(true), ...left(false), ...fixes];
  return {
    files,
    suggestions: [
      ...new Map(all.map((s) => [`${s.action} ${s.file} ${s.line} ${s.message}`, s])).values(),
    ],
    refused: [...refused].map(([symbol, reason]) => ({ symbol, reason })),
    unfinished: [
      ...new Set(open.filter(({ kind, isRemote }) => kind === "renamed" && !isRemote).map(causeId)),
    ],
  };
}

function guessed(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, repair: diagnostic.repair ?? diagnostic.guess };
}

export function causeId({ cause }: Diagnostic): string {
  return typeof cause === "string" ? cause : cause.id;
}

interface Round {
  readonly files: Map<string, Uint8Array>;
  readonly mended: Diagnostic[];
  readonly refusals: Map<string, string>;
}

async function planRound(
  comparison: Comparison,
  diagnostics: readonly Diagnostic[],
  refused: ReadonlyMap<string, string>,
): Promise<Round> {
  const round: Round = { files: new Map(), mended: [], refusals: new Map() };
  const byFile = new Map<string, Repairable[]>();
  for (const diagnostic of diagnostics) {
    if (isRepairable(diagnostic) && !refused.has(causeId(diagnostic))) {
      append(byFile, diagnostic.within.path, diagnostic);
    }
  }
  for (const [path, repairable] of byFile) {
    const original = decode(path, comparison.after.graph.index.snapshot.read(path)!)!;
    const edits = !languageOf(path)
      ? editsInTemplate(repairable, round)
      : editsIn(comparison, repairable, (await parseTree(path, original.text)).root, round);
    const text = applyEdits(original.text, edits);
    try {
      if (text !== original.text) round.files.set(path, encode(original, text));
    } catch (error) {
      if (!(error instanceof RippleError)) throw error;
      for (const diagnostic of repairable) round.refusals.set(causeId(diagnostic), error.message);
    }
  }
  return round;
}

/** In a template or a feature file, only the word itself changes. */
function editsInTemplate(diagnostics: readonly Repairable[], round: Round): TextEdit[] {
  return diagnostics.flatMap((diagnostic) => {
    const { repair, at } = diagnostic;
    if (repair.kind === "move") return [];
    round.mended.push(diagnostic);
    return replacing({ start: at, end: at + repair.from.length }, repair.to);
  });
}

/** An edit that overlaps another waits for the next round. */
function editsIn(
  comparison: Comparison,
  diagnostics: readonly Repairable[],
  root: SyntaxNode,
  round: Round,
): TextEdit[] {
  const renamed = new Set(
    diagnostics.flatMap(({ repair }) =>
      repair.kind === "rename" && repair.place?.expr.kind === "name"
        ? repair.place.expr.variable
        : []
    ).filter((variable) => variable !== NONE),
  );
  const accepted = new EditSet();
  for (const diagnostic of diagnostics) {
    const { repair } = diagnostic;
    const collision = repair.kind === "rename" &&
      collisionOf(comparison, diagnostic, repair, root, renamed);
    if (collision) round.refusals.set(causeId(diagnostic), collision);
    const edits = repair.kind === "rename"
      ? renameEdits(comparison, diagnostic, repair, root, renamed)
      : repair.kind === "replace"
      ? [replacing({ start: diagnostic.at, end: diagnostic.at + repair.from.length }, repair.to)]
      : moveEdits(comparison.after, diagnostic, repair, root);
    if (!edits || edits.some((edit) => accepted.conflictsWith(edit))) continue;
    for (const edit of edits) accepted.add(edit);
    round.mended.push(diagnostic);
  }
  return accepted.edits;
}

/** The same change, with these files edited as well. */
async function withFiles(
  { before, after, change }: Comparison,
  files: ReadonlyMap<string, Uint8Array>,
  { graphOf }: MendOptions,
  parses: Known["parses"],
): Promise<Comparison> {
  const [old, now] = [before.graph.index, overlay(after.graph.index.snapshot, files)];
  const pairs = new Map<string, FilePair>();
  for (const { path, oldPath, before, after } of change.files) {
    pairs.set(oldPath, { path: oldPath, before, after: undefined });
    pairs.set(path, { path, before: path === oldPath ? before : undefined, after });
  }
  for (const [path, bytes] of files) {
    const was = pairs.has(path) ? pairs.get(path)!.before : versionOf(old.snapshot.read(path));
    pairs.set(path, {
      path,
      before: was,
      after: { ...versionOf(bytes), mode: was?.mode ?? "file" },
    });
  }
  const graph = await graphOf(now);
  const known = { before: old, after: graph.index, parses };
  const mended = await compareFiles([...pairs.values()], known);
  return new Comparison(before.graph, graph.withEffort(after.graph.effort), mended);
}

function suggestion(
  comparison: Comparison,
  diagnostic: Diagnostic,
  action: Suggestion["action"],
): Suggestion {
  const { file, line, symbol, message, code } = asBreak(comparison, diagnostic);
  const isOffered = action === "check" && diagnostic.guess !== undefined;
  return { action, file, line, symbol, message, code, ...isOffered && { possible: true } };
}
