/**
 * Lists the places that worked before a change and do not after it. A place is a *break* only where
 * the graphs prove it; where they merely suggest it, it is *doubtful*. Types are not checked.
 * @module
 */

import type { Change } from "../change/model.ts";
import type { Graph } from "../graph/graph.ts";
import { byText } from "../graph/order.ts";
import { codeAt } from "../query/sites.ts";
import { misfitCalls } from "./calls.ts";
import { Comparison } from "./comparison.ts";
import type { Finding } from "./finding.ts";
import { strayKeywords } from "./keywords.ts";
import { lostLocals } from "./locals.ts";
import { lostFixtures } from "./lost_fixtures.ts";
import { lostMembers } from "./lost_members.ts";
import { lostNames } from "./lost_names.ts";
import { lostPaths } from "./lost_paths.ts";
import type { Break, Breaks } from "./model.ts";
import { brokenOverrides } from "./overrides.ts";
import { changedShapes } from "./properties.ts";
import { outOfReach } from "./reach.ts";
import { misusedResults } from "./results.ts";
import { leftTwins } from "./twins.ts";

/** What `change`, the difference between the snapshots of the two graphs, broke. */
export function findBreaks(before: Graph, after: Graph, change: Change): Breaks {
  const comparison = new Comparison(before, after, change);
  return asBreaks(comparison, findingsOf(comparison));
}

/** One finding for each name that is wrong, in source order. */
export function findingsOf(comparison: Comparison): Finding[] {
  const findings = new Map<string, Finding>();
  for (const found of RULES.flatMap((rule) => [...rule(comparison)])) {
    const finding = tempered(comparison, found);
    const { within, at, message } = finding;
    // A class can lack several methods, all at its name.
    const key = `${within.path} ${at} ${within.kind === "class" && message}`;
    if (!findings.has(key) || worth(findings.get(key)!) < worth(finding)) {
      findings.set(key, finding);
    }
  }
  return [...findings.values()].sort((a, b) => byText(a.within.path, b.within.path) || a.at - b.at);
}

/** Findings as they are reported: a line is named once for each thing that is wrong with it. */
export function asBreaks(comparison: Comparison, findings: readonly Finding[]): Breaks {
  const report = (certain: boolean) => {
    const all = findings.filter((finding) => finding.certain === certain).map((f) =>
      asBreak(comparison, f)
    );
    return [...new Map(all.map((one) => [`${one.file} ${one.line} ${one.message}`, one])).values()];
  };
  return { breaks: report(true), doubtful: report(false) };
}

export function asBreak(
  { after }: Comparison,
  { within, line, at, cause, kind, message }: Finding,
): Break {
  const symbol = typeof cause === "string" ? cause : cause.id;
  const code = codeAt(after.graph, { path: within.path, at });
  return { file: within.path, line, symbol, kind, message, code, within: within.id };
}

const RULES = [
  syntaxErrors,
  lostNames,
  lostMembers,
  lostFixtures,
  lostLocals,
  lostPaths,
  leftTwins,
  outOfReach,
  changedShapes,
  strayKeywords,
  misfitCalls,
  misusedResults,
  brokenOverrides,
];

function tempered(comparison: Comparison, finding: Finding): Finding {
  const { within, cause, kind } = finding;
  // Symbols only seem to vanish from a file that stopped parsing.
  if (
    [within, cause].some((one) => typeof one !== "string" && comparison.isNewlyBroken(one.path))
  ) {
    return {
      ...finding,
      certain: false,
      likely: kind === "syntax",
      repair: undefined,
      guess: undefined,
    };
  }
  // A stub never runs, and its imports mean other stubs, where the graph sees the code.
  return within.path.endsWith(".pyi") ? { ...finding, certain: false } : finding;
}

function worth({ certain, repair }: Finding): number {
  return 2 * Number(certain) + Number(repair !== undefined);
}

/** Never certain: the grammars reject some valid code. */
function* syntaxErrors(comparison: Comparison): Iterable<Finding> {
  for (const { path } of comparison.change.files) {
    if (!comparison.isNewlyBroken(path)) continue;
    const module = comparison.after.symbol(path, "")!;
    const [{ line }] = comparison.after.file(path)!.facts.errors;
    const message = "the file no longer parses here";
    const at = comparison.after.lines(path).slice(0, line - 1).join("\n").length + Number(line > 1);
    yield { within: module, line, at, cause: module, kind: "syntax", message, certain: false };
  }
}
