/**
 * Ranks the files that an agent should read before an edit, from the graph, within a token budget.
 * @module
 */

import type { CodeSymbol, Graph } from "@ripple/analysis/internal";
import { isTestFile } from "@ripple/analysis/query";
import { some } from "../decision/wording.ts";
import { importersOf, isIndexed } from "./risk.ts";

export interface Reading {
  readonly file: string;
  readonly reason: string;
  readonly role: "target" | "test" | "caller" | "callee" | "importer" | "import";
  readonly score: number;
  readonly estimatedTokens: number;
}

export interface ReadingList {
  /** The targets, and the best of the rest that fit the budget. */
  readonly readFirst: readonly Reading[];
  readonly readIfNeeded: readonly Reading[];
}

/** What a plan is about. */
export interface Subject {
  readonly task: string;
  readonly files: readonly string[];
  readonly symbols: readonly CodeSymbol[];
  /** The tests that reach them, nearest first. */
  readonly tests: readonly string[];
}

export function readingList(graph: Graph, subject: Subject, budget: number): ReadingList {
  const words = subject.task.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  const ranked = [...Map.groupBy(clues(graph, subject), ({ file }) => file)]
    .map(([file, found]): Reading => {
      const [{ role, verb }] = found.sort((a, b) => WEIGHTS[b.role] - WEIGHTS[a.role]);
      const names = [
        ...new Set(found.filter((clue) => clue.role === role).map(({ name }) => name)),
      ];
      const isNamed = words.some((word) => file.toLowerCase().includes(word));
      return {
        file,
        reason: `${verb} ${some(names, 2)}`.trim(),
        role,
        score: WEIGHTS[role] + Math.min(found.length, 10) + (isNamed ? 15 : 0),
        estimatedTokens: Math.ceil((graph.index.snapshot.list().size?.(file) ?? 0) / BYTES_A_TOKEN),
      };
    })
    .sort((a, b) => b.score - a.score || (a.file < b.file ? -1 : 1));
  const readFirst: Reading[] = [];
  let left = budget;
  for (const reading of ranked) {
    const fits = reading.estimatedTokens <= left && readFirst.length < MAX_FIRST;
    if (reading.role !== "target" && !fits) continue;
    readFirst.push(reading);
    left -= reading.estimatedTokens;
  }
  return { readFirst, readIfNeeded: ranked.filter((reading) => !readFirst.includes(reading)) };
}

const WEIGHTS = { target: 1000, test: 80, caller: 70, callee: 50, importer: 20, import: 10 };
const BYTES_A_TOKEN = 4;
const MAX_FIRST = 8;
/** Tests further off only pass through the change, and teach nothing about it. */
const NEAREST_TEST_FILES = 2;

interface Clue extends Pick<Reading, "file" | "role"> {
  readonly verb: string;
  readonly name: string;
}

function* clues(graph: Graph, { files, symbols, tests }: Subject): Iterable<Clue> {
  for (const file of files) {
    yield { file, role: "target", verb: "to be edited", name: "" };
    for (const importer of importersOf(graph, file)) {
      yield { file: importer, role: "importer", verb: "imports", name: file };
    }
    for (const imported of isIndexed(graph, file) ? graph.importsOf(file) : []) {
      yield { file: imported, role: "import", verb: "imported by", name: file };
    }
  }
  const testFiles = [...new Set(tests.map((id) => id.split("::")[0]))].slice(0, NEAREST_TEST_FILES);
  for (const file of testFiles) yield { file, role: "test", verb: "tests the target", name: "" };
  for (const symbol of symbols) {
    const { name } = symbol;
    for (const { site: { path } } of graph.edgesTo(symbol)) {
      if (!isTestFile(graph, path)) yield { file: path, role: "caller", verb: "calls", name };
    }
    for (const { callee } of graph.sitesOf(symbol).flatMap(({ edges }) => edges)) {
      yield { file: callee.path, role: "callee", verb: "defines", name: callee.name };
    }
  }
}
