/**
 * Turns V8's coverage into the form of Python's traces. Compilers move code about, so a function is
 * matched by its name and not by its place. It counts as run unless V8 shows that it was not.
 * @module
 */

import { foldersAbove, inFolder, leavesRepository } from "../../base/paths.ts";
import type { Graph } from "../../graph/graph.ts";
import type { CodeSymbol } from "../../graph/model.ts";
import { BUILD, keyOf, type ScriptTrace } from "./model.ts";

/** The keys of what a test file may have run. */
export function keysRunBy(
  graph: Graph,
  scripts: ScriptTrace["scripts"],
  indexed: Set<string>,
): string[] {
  return Object.entries(scripts).flatMap(([path, idle]) => {
    if (leavesRepository(path)) return [];
    if (!indexed.has(path)) {
      const isPackage = (folder: string) => graph.index.has(inFolder(folder, "package.json"));
      return keyOf(foldersAbove(path).find(isPackage) ?? "", BUILD);
    }
    const functions = graph.symbolsIn(path).filter((one) => graph.definitionOf(one).isFunction);
    const byName = Map.groupBy(functions, ({ name }) => name);
    const text = graph.index.text(path) ?? "";
    // In `const save = debounce(() => …)` the function has no name that V8 could know.
    const named = new Set(
      functions.filter(({ fact }) => !WRAPPED.test(text.slice(fact.at, fact.bodyStart))),
    );
    const isIdle = (symbol: CodeSymbol | undefined): boolean =>
      symbol !== undefined && (
        (Object.hasOwn(idle, symbol.name) && named.has(symbol) &&
          idle[symbol.name] >= byName.get(symbol.name)!.length) ||
        // V8 lists nothing inside a function that never started.
        isIdle(symbol.parent)
      );
    return functions.filter((one) => !isIdle(one)).map((one) => keyOf(path, one.qualifiedName));
  });
}

const WRAPPED = /^[^(]*[=:]\s*(?!async\b|function\b)[\w$.]+\s*[(<]/;
