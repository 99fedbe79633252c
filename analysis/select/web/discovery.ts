/**
 * Code that loads whatever lies in a folder, as plugin systems and `import.meta.glob` do. It is
 * taken to load each folder that its file names, its own, and each that the test names.
 * @module
 */

import { folderOf, foldersAbove, nameOf } from "../../base/paths.ts";
import type { SourceFile } from "../../resolve/source_file.ts";
import { DIALECTS } from "../dialects.ts";
import type { WebBuilder } from "./builder.ts";
import { quotedIn, symbolAround, wordsIn } from "./text.ts";

/** Links each place that loads a computed module to what it may find, and the file to its folders. */
export function linkDiscovery(builder: WebBuilder, file: SourceFile): void {
  const { nodes, nodes: { web, discovers }, graph } = builder;
  const { path } = file;
  const foldersCalled = (word: string) => web.named(`the folders called ${word}`);
  for (const word of builder.isLoadedByRunner(path) ? [] : folderWordsOf(path)) {
    builder.packages.linkByName(foldersCalled(word), nodes.module(path), path, DEFERRED);
    web.link(nodes.word(word), foldersCalled(word), { when: discovers });
  }
  const text = graph.index.text(path) ?? "";
  const loads = [...text.matchAll(DIALECTS[file.language.name].computedLoad)];
  if (loads.length === 0) return;
  const loader = web.node(`what ${path} loads`);
  for (const { index } of loads) {
    const symbol = symbolAround(file, index);
    if (builder.linkerOf(file).layout.isInMainBlock(index)) continue;
    web.link(symbol === file.module ? nodes.imported(path) : nodes.code(symbol), loader, DEFERRED);
  }
  web.link(loader, nodes.loadsComputed);
  if (!LISTING.test(text)) return;
  web.link(loader, discovers);
  const own = OWN_FOLDER.test(text) ? [nameOf(folderOf(path))] : [];
  for (
    const word of wordsIn([...quotedIn(text), ...graph.index.importsOf(path), ...own].join(" "))
  ) {
    if (builder.isDefined(word)) web.link(loader, foldersCalled(word));
  }
}

/** The words by which code could name the folders that hold a file. */
export function folderWordsOf(path: string): string[] {
  return foldersAbove(path).flatMap((folder) => [...wordsIn(nameOf(folder))].at(-1) ?? []);
}

const DEFERRED = { deferred: true };

const LISTING =
  /\b(iter_modules|walk_packages|listdir|scandir|iterdir|r?glob(Sync)?|globby|walk(Sync)?|read[dD]ir(Sync)?|require\.context)\s*[(<]/;
const OWN_FOLDER =
  /__path__|__file__|__package__|__dirname|import\.meta\.(url|dirname)|["']\.\/?[*"']/;
