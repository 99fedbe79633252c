/**
 * Lists the places that worked before a change and do not after it. A place is a *break* only where
 * the graphs prove it; where they merely suggest it, it is *doubtful*. Only plain types are compared.
 * @module
 */

import { byText } from "../base/order.ts";
import type { Change } from "../change/model.ts";
import { isHistory } from "../frameworks/frameworks.ts";
import type { Graph } from "../graph/graph.ts";
import { codeAt } from "../graph/source_line.ts";
import { THOROUGH } from "../resolve/effort.ts";
import { misfitCalls } from "./calls.ts";
import { Comparison } from "./comparison.ts";
import type { Diagnostic } from "./diagnostic.ts";
import { forwardedCalls } from "./forwarded_calls.ts";
import { incompleteTables } from "./incomplete_tables.ts";
import { lostBases } from "./lost_bases.ts";
import { mistypedValues, outgrownValues } from "./mistyped_values.ts";
import { misfitTypeArguments } from "./type_arguments.ts";
import { lostLiterals } from "./lost_literals.ts";
import { staleKeywords } from "./keywords.ts";
import { lostLocals } from "./locals.ts";
import { lostFixtures } from "./lost_fixtures.ts";
import { lostLibraries } from "./lost_libraries.ts";
import { lostMembers } from "./lost_members.ts";
import { lostNames } from "./lost_names.ts";
import { lostDefaults, lostPaths } from "./lost_paths.ts";
import { lostRoutes } from "./lost_routes.ts";
import { lostHeldNames } from "./held_names.ts";
import { lostDocuments, staleMentions } from "./mentions.ts";
import type { Break, Breaks } from "./model.ts";
import { brokenOverrides } from "./overrides.ts";
import { missingMembers } from "./required_members.ts";
import { inaccessibleMembers } from "./access.ts";
import { misusedResults } from "./results.ts";
import { staleSpreads } from "./spread_members.ts";
import { staleKeys } from "./stale_keys.ts";
import { dueSteps, lostLabels, staleLinks } from "./stale_links.ts";
import { uncheckedOf } from "./unchecked.ts";
import { unclosedTags } from "./unclosed_tags.ts";
import { staleNamesakes } from "./namesakes.ts";

/** What `change`, the difference between the snapshots of the two graphs, broke. Always thorough. */
export function findBreaks(before: Graph, after: Graph, change: Change): Breaks {
  const comparison = new Comparison(
    before.withEffort(THOROUGH),
    after.withEffort(THOROUGH),
    change,
  );
  const unchecked = uncheckedOf(comparison);
  return {
    ...asBreaks(comparison, diagnose(comparison)),
    ...unchecked.length > 0 && { unchecked },
  };
}

/** One diagnostic for each name that is wrong, in source order. */
export function diagnose(comparison: Comparison): Diagnostic[] {
  const diagnostics = new Map<string, Diagnostic>();
  const inCode = RULES.flatMap((rule) => [...rule(comparison)]);
  for (
    const found of [...inCode, ...staleMentions(comparison, inCode), ...lostHeldNames(comparison)]
  ) {
    const diagnostic = withDoubts(comparison, found);
    const { within, at, message } = diagnostic;
    // A class can lack several methods, all at its name, and a file several names, all at its start.
    const isShared = within.kind === "class" || (within.kind === "module" && at === within.fact.at);
    const key = `${within.path} ${at} ${(isShared || diagnostic.kind === "migration") && message}`;
    if (!diagnostics.has(key) || worth(diagnostics.get(key)!) < worth(diagnostic)) {
      diagnostics.set(key, diagnostic);
    }
  }
  return [...diagnostics.values()].sort((a, b) =>
    byText(a.within.path, b.within.path) || a.at - b.at
  );
}

/** Diagnostics as they are reported: a line is named once for each thing that is wrong with it. */
export function asBreaks(comparison: Comparison, diagnostics: readonly Diagnostic[]): Breaks {
  const report = (certain: boolean) => {
    const all = diagnostics.filter((diagnostic) => diagnostic.certain === certain).map((f) =>
      asBreak(comparison, f)
    );
    return [...new Map(all.map((one) => [`${one.file} ${one.line} ${one.message}`, one])).values()];
  };
  return { breaks: report(true), doubtful: report(false) };
}

export function asBreak(
  { after }: Comparison,
  { within, line, at, cause, kind, message, certain, likely }: Diagnostic,
): Break {
  const symbol = typeof cause === "string" ? cause : cause.id;
  const code = codeAt(after.graph, { path: within.path, at });
  const place = { file: within.path, line, symbol, kind, message, code, within: within.id };
  return likely && !certain ? { ...place, likely } : place;
}

const RULES = [
  syntaxErrors,
  lostNames,
  lostMembers,
  lostFixtures,
  lostLocals,
  lostPaths,
  lostDefaults,
  staleLinks,
  lostLabels,
  lostLibraries,
  unclosedTags,
  dueSteps,
  lostRoutes,
  lostDocuments,
  staleNamesakes,
  inaccessibleMembers,
  missingMembers,
  staleSpreads,
  staleKeywords,
  incompleteTables,
  misfitCalls,
  lostBases,
  mistypedValues,
  outgrownValues,
  misfitTypeArguments,
  forwardedCalls,
  staleKeys,
  lostLiterals,
  misusedResults,
  brokenOverrides,
];

function withDoubts(comparison: Comparison, diagnostic: Diagnostic): Diagnostic {
  const { within, cause, kind } = diagnostic;
  // Symbols only seem to vanish from a file that stopped parsing.
  if (
    [within, cause].some((one) => typeof one !== "string" && comparison.isNewlyBroken(one.path))
  ) {
    return {
      ...diagnostic,
      certain: false,
      likely: kind === "syntax",
      repair: undefined,
      guess: undefined,
    };
  }
  if (isHistory(within.path)) return { ...diagnostic, repair: undefined, guess: undefined };
  // A stub that no compiler reads never fails. Its imports also mean other stubs, where the graph
  // sees the code.
  const file = comparison.after.file(within.path);
  return file?.language.stubFile.test(file.path) && !file.isTyped
    ? { ...diagnostic, certain: false, likely: false }
    : diagnostic;
}

/** Of two diagnostics for one name, the one that says more is kept. */
function worth({ certain, repair, likely = false }: Diagnostic): number {
  return 4 * Number(certain) + 2 * Number(repair !== undefined) + Number(likely);
}

/** Never certain: the grammars reject some valid code. */
function* syntaxErrors(comparison: Comparison): Iterable<Diagnostic> {
  for (const { path } of comparison.change.files) {
    if (!comparison.isNewlyBroken(path)) continue;
    const module = comparison.after.symbol(path, "")!;
    const [{ line }] = comparison.after.file(path)!.facts.errors;
    const message = "the file no longer parses here";
    const at = comparison.after.lines(path).slice(0, line - 1).join("\n").length + Number(line > 1);
    yield { within: module, line, at, cause: module, kind: "syntax", message, certain: false };
  }
}
