/**
 * What ORMs and the JavaScript runners load by themselves, with no code to show it.
 * @module
 */

import { posix } from "node:path";
import type { Graph } from "../../graph/graph.ts";
import { LANGUAGES } from "../../languages/languages.ts";
import type { Definition } from "../../resolve/source_file.ts";
import { sourceAt } from "../../graph/tests/javascript/files.ts";
import type { WebBuilder } from "./builder.ts";
import { linkRelations } from "./django.ts";
import { isNoTable } from "./models.ts";
import { quotedIn } from "./text.ts";

/** Whether any file imports one of these packages. */
export function usesPackage({ index }: Graph, name: RegExp): boolean {
  return index.files.some((path) => index.importsOf(path).some((one) => name.test(one)));
}

export const ORMS = /^(\w*sqlalchemy|sqlmodel|django|peewee|tortoise)\b/;

/** An ORM keeps every model that was imported: it makes their tables, and finds them by name. */
export function linkModels(builder: WebBuilder, classes: readonly Definition[]): void {
  if (!builder.usesOrm) return;
  const { nodes } = builder;
  const models = classes.filter((cls) =>
    cls.file.language === LANGUAGES.python && builder.classes.isDeclarative(cls)
  );
  for (const model of models) {
    const options = { when: nodes.imported(model.file.path), deferred: true };
    const { name } = model.fact;
    nodes.web.link(nodes.word(name), nodes.value(model), options);
    if (!isNoTable(builder, model)) {
      nodes.web.link(nodes.member("create_all"), nodes.value(model), options);
    }
    linkRelations(builder, model);
  }
}

/** A transformer, an environment or a stub that only the runner's config names. */
export function linkRunnerPlugins(builder: WebBuilder): void {
  const { nodes, graph: { index } } = builder;
  for (const config of index.snapshot.list().paths.filter((path) => RUNNER_CONFIG.test(path))) {
    const values = [...(index.text(config) ?? "").matchAll(PLUGIN_SETTING)];
    for (const quoted of values.flatMap(([, value]) => quotedIn(value))) {
      const written = quoted.slice(1, -1).replace("<rootDir>", ".");
      const path = sourceAt(index.snapshot, posix.join(posix.dirname(config), written));
      const isPlugin = path && index.isIndexed(path) && !builder.isImported(path);
      if (isPlugin) nodes.web.link(nodes.everyTest(LANGUAGES.typescript), nodes.module(path));
    }
  }
}

/** A test that starts a process may start what a package lists under `bin`, or its source. */
export function linkPackageBins({ nodes, unresolvedImports, graph: { index } }: WebBuilder): void {
  for (
    const path of index.snapshot.list().paths.filter((one) => /(^|\/)package\.json$/.test(one))
  ) {
    const listed = /"bin"\s*:\s*(\{[^}]*\}|"[^"]*")/.exec(index.text(path) ?? "")?.[1] ?? "";
    const programs = quotedIn(listed).filter((quoted) => quoted.includes("/"))
      .flatMap((quoted) => unresolvedImports.filesLike(quoted.slice(1, -1), LANGUAGES.typescript))
      .filter((file) => file.startsWith(path.slice(0, -"package.json".length)));
    for (const file of programs) nodes.web.link(nodes.spawns, nodes.script(file));
  }
}

const RUNNER_CONFIG = /(^|\/)(package\.json|(jest|vitest)\.config\.\w+)$/;
const PLUGIN_SETTING = new RegExp(
  "\\b(?:transform|(?:testE|e)nvironment|resolver|snapshotSerializers|(?:testR|r)unner|" +
    String.raw`moduleNameMapper|alias)["']?\s*:\s*(\{[^}]*\}|\[[^\]]*\]|[^,\n]*)`,
  "g",
);
