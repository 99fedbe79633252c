/**
 * A symbol's uses as answers list them: each line once, and the most telling first.
 * @module
 */

import type { Graph } from "../graph/graph.ts";
import type { CallSite, Reference } from "../graph/model.ts";
import { byPlace } from "../graph/order.ts";
import { codeAt } from "../graph/source_line.ts";
import { isPlumbing, type Uses } from "../graph/uses/uses.ts";
import type { CallersAnswer, UsesArguments } from "./answers.ts";
import { type Page, unlessEmpty } from "./page.ts";
import { byCertainty, distinctBy, distinctDoubts, lineKey, type Link, linkOf } from "./sites.ts";

/** Exact ones first. */
export function listedCalls({ calls }: Uses): Link[] {
  return distinctBy(calls.map(linkOf).sort(byCertainty), ({ from }) => lineKey(from));
}

/** A common name has hundreds, so those in files that know its class come first, and are cut last. */
export function listedDoubts(graph: Graph, uses: Uses): CallSite[] {
  const { symbol, calls } = uses;
  if (uses.doubts.length === 0) return [];
  // What a variable holds may be unknown, and yet it is sure that the call reads it.
  const reads = new Set(symbol.kind === "variable" ? uses.references.map(exprKey) : []);
  const doubts = uses.doubts.filter((site) => !reads.has(calleeKey(site)));
  const near = new Set([
    symbol.path,
    ...calls.map(({ site }) => site.path),
    ...symbol.parent?.kind === "class" ? graph.program.pathsWith(symbol.parent.name) : [],
  ]);
  return distinctDoubts(doubts).sort((a, b) => Number(near.has(b.path)) - Number(near.has(a.path)));
}

/** One for each line and kind. Imports come last, as they say the least. */
export function listedReferences(uses: Uses): Reference[] {
  // The call of a variable is a read of it too.
  const called = new Set(
    uses.symbol.kind === "variable" ? uses.calls.map(({ site }) => calleeKey(site)) : [],
  );
  const references = uses.references.filter((reference) => !called.has(exprKey(reference)));
  return distinctBy(
    references.toSorted((a, b) => Number(isPlumbing(a)) - Number(isPlumbing(b)) || byPlace(a, b)),
    (reference) => `${reference.kind} ${lineKey(reference)}`,
  );
}

function exprKey({ path, exprId }: Pick<Reference, "path" | "exprId">): string {
  return `${exprId} ${path}`;
}

function calleeKey({ path, expr, exprId }: CallSite): string {
  return exprKey({ path, exprId: expr.kind === "call" ? expr.callee : exprId });
}

/** The lines that hold the name and are no known use. */
export function listedLedger(
  graph: Graph,
  uses: Uses,
  page: Pick<Page<"mentions" | "namesakes">, "take">,
  args: UsesArguments,
): Pick<CallersAnswer, "mentions" | "namesakes"> {
  const namesakes = args.namesakes ? page.take("namesakes", uses.namesakes) : [];
  return {
    mentions: page.take("mentions", uses.mentions).map((found) => (
      { file: found.path, line: found.line, code: codeAt(graph, found) }
    )),
    ...unlessEmpty(
      "namesakes",
      namesakes.map((found) => (
        { file: found.path, line: found.line, proof: found.proof, code: codeAt(graph, found) }
      )),
    ),
  };
}
