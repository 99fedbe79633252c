/**
 * One file's place in the graph: what it holds, what it imports and what imports it.
 * @module
 */

import { findFile } from "@ripple/analysis/query";
import type { GateContext } from "../context.ts";
import { repositoryPath } from "../paths.ts";
import { fileRisk, symbolsOf } from "../plan/risk.ts";
import { Lists } from "./lists.ts";

interface FileRequest {
  readonly filePath: string;
  readonly detail?: string;
}

export async function focus(request: FileRequest, context: GateContext) {
  const { graph, path, lists, head } = await look(request, context);
  return {
    ...head,
    imports: lists.cut("imports", graph.importsOf(path), MAX_FILES),
    importedBy: lists.cut("importedBy", graph.importersOf(path), MAX_FILES)
      .map((file) => ({ file, modificationRisk: fileRisk(graph, file) })),
    symbols: lists.cut("symbols", symbolsOf(graph, path), MAX_SYMBOLS).map((symbol) => ({
      name: symbol.qualifiedName,
      kind: symbol.kind,
      line: symbol.line,
      callerCount: new Set(graph.edgesTo(symbol).map(({ site }) => site.within)).size,
    })),
    ...lists.omitted(),
  };
}

export async function blastRadius(request: FileRequest, context: GateContext) {
  const { graph, path, lists, head } = await look(request, context);
  const importers = graph.importersOf(path).map((file) => ({
    file,
    modificationRisk: fileRisk(graph, file),
    importerCount: graph.importersOf(file).length,
  })).sort((a, b) => b.importerCount - a.importerCount);
  const reached = new Set([path]);
  for (const file of reached) for (const next of graph.importersOf(file)) reached.add(next);
  return {
    ...head,
    affectedCount: importers.length,
    transitiveCount: reached.size - 1,
    directImporters: lists.cut("directImporters", importers, MAX_FILES),
    ...lists.omitted(),
  };
}

const MAX_FILES = 40;
const MAX_SYMBOLS = 80;

async function look({ filePath, detail }: FileRequest, { repository, root }: GateContext) {
  const graph = await repository.graph();
  const path = findFile(graph.index, repositoryPath(root, filePath));
  const head = { projectPath: path, modificationRisk: fileRisk(graph, path) };
  return { graph, path, lists: new Lists(detail), head };
}
