/**
 * Says what could make an answer wrong: code that was not indexed or did not parse and that holds a
 * name which the answer is about, and the ways in which outside code can reach its symbol.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CallSite } from "../graph/model.ts";
import { occurrencesOf } from "../graph/text/occurrences.ts";
import { unreadCodeOf } from "../graph/text/unread_code.ts";
import { byLanguage, unreadFiles } from "../graph/uses/outside_holds.ts";
import type { Uses } from "../graph/uses/uses.ts";
import { languageOf } from "../languages/languages.ts";
import type { Index } from "../store/index.ts";
import type { Caveats } from "./answers.ts";
import { unlessEmpty } from "./page.ts";
import { distinctBy } from "./sites.ts";

/** What an answer rests on. */
export interface Basis {
  /** The names whose mention in unseen code could add to it. */
  readonly names: Iterable<string>;
  /** A file in the answer's language: code in the other one cannot call into it. */
  readonly peer: string;
  /** The unresolved calls that it lists. */
  readonly doubts: readonly CallSite[];
  /** Whether its main list is empty, so that it must say whether it is complete. */
  readonly isEmpty: boolean;
  /** The uses that it is a view of: one symbol's, or a module's and then those of its symbols. */
  readonly uses?: readonly Uses[];
  /** Whether anything else that it shows rules out `complete`. */
  readonly isOpen?: boolean;
}

export function caveatsOf(graph: Graph, basis: Basis): Caveats {
  const { names, peer, doubts, isEmpty, uses = [], isOpen } = basis;
  const warnings = [
    ...new Set([
      ...uses.flatMap(({ cuts }) => cuts).slice(0, MAX_WARNINGS),
      ...uses.length > 0 ? unwrittenUses(graph, uses[0], isEmpty) : [],
      ...unseenMentions(graph.index, names, peer),
      ...languageOf(peer) ? graph.program.modules(peer).warningsAbove?.(peer) ?? [] : [],
      // Other config that could not be read shows as imports that could not be followed.
      ...doubts.some(({ doubt }) => doubt === "unresolved_import")
        ? graph.warnings().slice(0, MAX_WARNINGS)
        : [],
    ]),
  ];
  const isComplete = () =>
    !isOpen && doubts.length === 0 && warnings.length === 0 && uses.every((it) => it.isComplete);
  return { ...isEmpty && { complete: isComplete() }, ...unlessEmpty("warnings", warnings) };
}

/** A line for each unseen file that mentions one of the names, or of which even that is unknown. */
export function unseenMentions(index: Index, names: Iterable<string>, peer?: string): string[] {
  const wanted = new Set(names);
  if (wanted.size === 0) return [];
  const problems = new Map(
    unseenFiles(index)
      .filter(({ language }) => !peer || !language || language === languageOf(peer)?.name)
      .map(({ path, problem }) => [path, problem]),
  );
  const warnings: string[] = [];
  for (const name of wanted) {
    if (problems.size === 0 || warnings.length > MAX_WARNINGS) break;
    for (const { path } of occurrencesOf(index, name, (path) => problems.has(path))) {
      if (problems.has(path)) warnings.push(`${problems.get(path)}, and mentions ${name}`);
      problems.delete(path);
    }
  }
  return [
    ...unreadFiles(index).map(({ reason }) => reason),
    ...warnings.slice(0, MAX_WARNINGS),
    ...warnings.length > MAX_WARNINGS ? [MORE] : [],
  ];
}

/** Why a symbol may be in use though no line of the repository calls it. */
function unwrittenUses(graph: Graph, uses: Uses, isEmpty: boolean): string[] {
  const definition = graph.definitionOf(uses.symbol);
  if (!isEmpty) {
    // Where special methods are modelled, the syntax that runs them is among the calls.
    const hold = !definition.file.language.hasSpecialMethods && byLanguage(definition);
    return hold ? [hold.reason] : [];
  }
  const dangling = distinctBy(uses.danglingNames, ({ path, line }) => `${line} ${path}`);
  const more = dangling.length - MAX_WARNINGS;
  return [
    // Entry points have a list of their own.
    ...uses.outsideHolds.filter(({ kind }) => kind !== "entry_point").map(({ reason }) => reason),
    ...dangling.slice(0, MAX_WARNINGS).map(({ path, line, name }) =>
      `${path}:${line} uses "${name}", which ${
        uses.symbol.parent!.id
      } lacks, and which may be this symbol's old name`
    ),
    ...more > 0
      ? [`So do ${more} more lines: \`ripple edits analyze\` lists what a rename broke`]
      : [],
  ];
}

const MAX_WARNINGS = 5;
const MORE = "So do other files: `ripple index` lists all that are skipped or did not parse";

function unseenFiles(index: Index) {
  const { blindSpots, report } = index;
  const skipped = blindSpots.map((spot) => ({ ...spot, language: languageOf(spot.path)?.name }));
  return [
    ...distinctBy(report.parse_errors, ({ file }) => file).map(({ file, line }) => ({
      path: file,
      language: languageOf(file)?.name,
      problem: `${file} did not parse at line ${line}`,
    })),
    ...[...skipped, ...unreadCodeOf(index)].map(({ path, language, reason }) => ({
      path,
      language,
      problem: `${path} is not indexed (${reason})`,
    })),
  ];
}
