/**
 * Ranks the files that an agent should read before an edit, from the graph, within a token budget.
 * @module
 */

import type { CodeSymbol, Graph } from "@ripple/analysis/internal";
import { isTestFile } from "@ripple/analysis/internal/query";
import { some } from "@ripple/analysis/internal/text";
import { fileOf } from "../../check/projects/targets.ts";
import { type Calls, importersOf, isIndexed } from "./risk.ts";

export interface Reading {
  readonly file: string;
  readonly reason: string;
  readonly role: "target" | "test" | "caller" | "callee" | "importer" | "import";
  /** Every way in which it bears on the plan. */
  readonly signals: readonly Reading["role"][];
  readonly score: number;
  readonly estimatedTokens: number;
}

export interface ReadingList {
  /** The targets, and the best of the rest that fit the budget. */
  readonly readFirst: readonly Reading[];
  readonly readIfNeeded: readonly Reading[];
}

/** What a plan is about. */
export interface PlanSubject {
  readonly task: string;
  readonly files: readonly string[];
  /** The symbols that may change, with their callers. */
  readonly calls: Calls;
  /** The same, with the uses that are not calls. */
  readonly uses: Calls;
  /** The unread files that hold each one's name. */
  readonly mentions: ReadonlyMap<CodeSymbol, readonly string[]>;
  /** The tests that reach them, nearest first. */
  readonly tests: readonly string[];
}

export function readingList(graph: Graph, subject: PlanSubject, budget: number): ReadingList {
  const words = subject.task.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  const ranked = [...Map.groupBy(reasonsToRead(graph, subject), ({ file }) => file).values()]
    .map((found) => readingOf(graph, found, words))
    .sort((a, b) => b.score - a.score || (a.file < b.file ? -1 : 1));
  const readFirst: Reading[] = [];
  let left = budget;
  for (const reading of ranked) {
    const fits = reading.estimatedTokens <= left && readFirst.length < MAX_FIRST &&
      reading.score >= WEIGHTS.callee;
    if (reading.role !== "target" && !fits) continue;
    readFirst.push(reading);
    left -= reading.estimatedTokens;
  }
  return { readFirst, readIfNeeded: ranked.filter((reading) => !readFirst.includes(reading)) };
}

const WEIGHTS = { target: 1000, test: 80, caller: 70, callee: 50, importer: 20, import: 10 };
const BYTES_A_TOKEN = 4;
const TOKENS_A_LINE = 10;
const MAX_FIRST = 8;
const MAX_RANGES = 4;
/** Tests further off only pass through the change, and teach nothing about it. */
const NEAREST_TEST_FILES = 2;

interface ReadingReason extends Pick<Reading, "file" | "role"> {
  readonly verb: string;
  readonly name: string;
  /** The part of the file that matters. Absent where all of it may. */
  readonly part?: CodeSymbol;
}

/** A file is listed for its strongest reason, and costs only the lines that its reasons point at. */
function readingOf(graph: Graph, found: ReadingReason[], words: readonly string[]): Reading {
  const [{ file, role, verb, part }] = found.sort((a, b) => WEIGHTS[b.role] - WEIGHTS[a.role]);
  const names = new Set(found.filter((reason) => reason.role === role).map(({ name }) => name));
  const parts = part ? [...new Set(found.flatMap((reason) => reason.part ?? []))] : [];
  const ranges = parts.filter(({ parent }) => !parent || !parts.includes(parent))
    .slice(0, MAX_RANGES).map(({ line, fact }) => [line, fact.endLine]).sort(([a], [b]) => a - b);
  const lines = ranges.length > 0 ? ` (lines ${ranges.map((r) => r.join("-")).join(", ")})` : "";
  const isNamed = words.some((word) => file.toLowerCase().includes(word));
  return {
    file,
    reason: `${verb} ${some([...names], 2)}`.trim() + lines,
    role,
    signals: [...new Set(found.map((reason) => reason.role))],
    score: WEIGHTS[role] + Math.min(found.length, 10) + (isNamed ? 15 : 0),
    estimatedTokens: ranges.length > 0
      ? ranges.reduce((sum, [first, last]) => sum + (last - first + 1) * TOKENS_A_LINE, 0)
      : Math.ceil((graph.index.snapshot.list().size?.(file) ?? 0) / BYTES_A_TOKEN),
  };
}

function* reasonsToRead(
  graph: Graph,
  { files, calls, uses, mentions, tests }: PlanSubject,
): Iterable<ReadingReason> {
  const symbols = [...calls.keys()];
  const partOf = (symbol: CodeSymbol) => symbol.kind === "module" ? undefined : symbol;
  for (const file of files) {
    const own = symbols.filter(({ path }) => path === file);
    const parts = own.length > 0 && own.every(partOf) ? own : [undefined];
    for (const part of parts) yield { file, role: "target", verb: "to be edited", name: "", part };
    for (const importer of importersOf(graph, file)) {
      yield { file: importer, role: "importer", verb: "imports", name: file };
    }
    for (const imported of isIndexed(graph, file) ? graph.importsOf(file) : []) {
      yield { file: imported, role: "import", verb: "imported by", name: file };
    }
  }
  const callingTests: ReadingReason[] = [];
  for (const symbol of symbols) {
    const { name } = symbol;
    const ownCalls = new Set(calls.get(symbol));
    for (const file of mentions.get(symbol) ?? []) {
      yield { file, role: "importer", verb: "mentions", name };
    }
    for (const use of uses.get(symbol)!) {
      const { path: file, within } = use;
      const reason = { file, name, part: partOf(within) };
      if (isTestFile(graph, file)) callingTests.push({ ...reason, role: "test", verb: "tests" });
      else yield { ...reason, role: "caller", verb: ownCalls.has(use) ? "calls" : "uses" };
    }
    for (const { callee, certainty } of graph.sitesOf(symbol).flatMap(({ edges }) => edges)) {
      const reason = { file: callee.path, name: callee.name, part: partOf(callee) };
      if (certainty === "exact") yield { ...reason, role: "callee", verb: "defines" };
    }
  }
  const nearest = (paths: string[]) => [...new Set(paths)].slice(0, NEAREST_TEST_FILES);
  const testFiles = tests.map(fileOf);
  const calling = nearest(
    testFiles.filter((path) => callingTests.some(({ file }) => file === path)),
  );
  yield* callingTests.filter(({ file }) => calling.includes(file));
  for (const file of calling.length > 0 ? [] : nearest(testFiles)) {
    yield { file, role: "test", verb: "tests the target", name: "" };
  }
}
