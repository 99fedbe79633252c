/**
 * What importing a file brings with it, and what holding a module gives.
 * @module
 */

import type { ImportExpr } from "../../collect/facts.ts";
import { foldersAbove, inFolder } from "../../base/paths.ts";
import type { Program } from "../../resolve/program.ts";
import type { SourceFile } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { undecorated } from "./targets.ts";
import type { Node } from "./web.ts";

/** Links a file's import to the imports that it makes, and the module as a value to its names. */
export function linkModule(builder: WebBuilder, file: SourceFile): void {
  const { nodes, nodes: { program, web } } = builder;
  const imported = nodes.imported(file.path);
  web.link(imported, nodes.code(file.module), DEFERRED);
  for (const next of [...builder.outlines.get(file.path)!.imports, ...packageOf(program, file)]) {
    web.link(imported, nodes.imported(next), DEFERRED);
  }
  const reference = (path: string) => nodes.moduleReference(path);
  linkNames(builder, file, reference, (name) => nodes.member(name));
  // A template that is handed the module reads it by words, as in `{{ options.BANNER }}`.
  if (file.language.hasDottedModules) linkNames(builder, file, reference, (it) => nodes.word(it));
  linkNames(builder, file, (path) => nodes.module(path), () => undefined);
}

function linkNames(
  { nodes }: WebBuilder,
  file: SourceFile,
  nodeOf: (path: string) => Node,
  conditionFor: (name: string) => Node | undefined,
): void {
  const { program, web } = nodes;
  const module = nodeOf(file.path);
  const hold = (path: string, when?: Node) => web.link(module, nodeOf(path), { when });
  web.link(module, nodes.imported(file.path), DEFERRED);
  for (const id of file.facts.stars) {
    const target = program.resolveModule(file, (file.exprs[id] as ImportExpr).module);
    if (target.kind === "file") hold(target.path);
  }
  for (const [name, variable] of file.module.members) {
    const when = conditionFor(name);
    const options = { when, deferred: true };
    web.link(module, nodes.variable(variable), options);
    const declared = variable.fact.values.flatMap((id) => program.declarations.namedBy(file, id));
    for (const found of declared.flatMap(undecorated)) {
      if (found.kind === "variable") web.link(module, nodes.variable(found.variable), options);
      if (found.kind === "definition") web.link(module, nodes.value(found.definition), options);
      // A Python module's names include all that it imports for its own use.
      const isInner = found.kind === "module" && (when || file.language.hasExports);
      if (isInner && found.module.kind === "file") hold(found.module.path, when);
    }
  }
}

const DEFERRED = { deferred: true };

/** Python runs a package's `__init__.py` before any module in it. */
function packageOf({ index }: Program, { path, language }: SourceFile): string[] {
  if (!language.hasDottedModules) return [];
  return foldersAbove(path).map((folder) => inFolder(folder, "__init__.py"))
    .filter((init) => init !== path && index.has(init)).slice(0, 1);
}
