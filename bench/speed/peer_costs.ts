/**
 * Times what ripple is compared with: codegraph, and the parser alone.
 * @module
 */

import { join } from "node:path";
import process from "node:process";
import { Language, Parser } from "web-tree-sitter";
import "@vscode/tree-sitter-wasm/package.json" with { type: "json" };
import "tree-sitter-wasms/package.json" with { type: "json" };
import { CODEGRAPH_ENV, codegraphProgram } from "../codegraph.ts";
import { type Costs, folderBytes, inSequence, measure, medianRun, type Times } from "./cost.ts";
import type { WorkingCopy } from "./subjects.ts";

export async function codegraphCosts(copy: WorkingCopy, runs: number): Promise<Costs> {
  const program = await codegraphProgram();
  const { target, file } = copy.subject;
  const codegraph = (...args: string[]) =>
    measure([program, ...args], { cwd: copy.root, env: CODEGRAPH_ENV });
  const ask = () => codegraph("callers", target, "--file", file, "--limit", "5000", "--json");
  const wholeGraph = await codegraph("init", "--yes", ".");
  const first = await ask();
  const indexBytes = folderBytes(join(copy.root, ".codegraph"));
  const warm = await medianRun(runs, ask);
  const edit = await medianRun(runs, async () => {
    copy.edit();
    return inSequence(await codegraph("sync", "."), await ask());
  });
  return {
    cold: inSequence(wholeGraph, first),
    wholeGraph,
    edit,
    warm,
    repeated: warm,
    indexBytes,
    callers: JSON.parse(first.stdout).callers.length,
  };
}

/** What one thread takes to parse the sources and do nothing with their trees. */
export async function parsingAlone(copy: WorkingCopy): Promise<Times> {
  await Parser.init();
  const times = { wall: 0, cpu: 0 };
  for (const [grammar, files] of Map.groupBy(copy.sources, grammarOf)) {
    const wasm = import.meta.resolve(grammar);
    const parser = new Parser().setLanguage(await Language.load(Deno.readFileSync(new URL(wasm))));
    const texts = files.map((file) => Deno.readTextFileSync(file));
    const [started, used] = [performance.now(), process.cpuUsage()];
    for (const text of texts) parser.parse(text)!.delete();
    const { user, system } = process.cpuUsage(used);
    times.wall += (performance.now() - started) / 1000;
    times.cpu += (user + system) / 1e6;
    parser.delete();
  }
  return times;
}

/** The same grammars that ripple uses. */
function grammarOf(file: string): string {
  if (file.endsWith(".py")) return "tree-sitter-wasms/out/tree-sitter-python.wasm";
  const name = file.endsWith("ts") ? "typescript" : "tsx";
  return `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;
}
