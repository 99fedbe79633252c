/**
 * pytest's tests, in the graph's terms.
 * @module
 */

import type { Graph } from "../graph.ts";
import type { CodeSymbol } from "../model.ts";
import type { Test, TestFinder } from "./finder.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { folderOf, isWithin, nameOf } from "../../base/paths.ts";
import { scenariosUsing } from "../../resolve/pytest/scenarios.ts";
import { collectorOf, type Item } from "../../resolve/pytest/collector.ts";

/** Finds tests as `pytest --collect-only` would; a parametrized test is one test. */
export function pytestTests(graph: Graph): TestFinder {
  const { program } = graph;
  const collector = collectorOf(program);
  const symbolOf = ({ file, id }: Definition) => graph.symbolAt(file.path, id);
  const asTest = ({ id, file, classes, definition }: Item): Test => ({
    id,
    path: file.path,
    symbol: symbolOf(definition),
    ...classes.length > 0 && { suite: symbolOf(classes.at(-1)!) },
  });
  const testsFor = (find: (definition: Definition) => readonly Item[]) => (symbol: CodeSymbol) => {
    if (!symbol.path.endsWith(".py")) return [];
    const { definitions } = program.file(symbol.path);
    // A route is a symbol with no definition of its own.
    const definition = definitions.find(({ fact }) => fact === symbol.fact);
    return definition ? find(definition).map(asTest) : [];
  };
  return {
    isTestFile: (path) => collector.files.has(path),
    testsIn: (path) => collector.itemsIn(path).map(asTest),
    filesLoading: (path) => filesLoading(program, program.file(path)),
    testsOf: testsFor((definition) => collector.itemsOf(definition)),
    testsAround: testsFor((
      definition,
    ) => [...itemsAround(program, definition), ...scenariosUsing(program, definition)]),
  };
}

/** What pytest or `unittest` reads off a module or a class by name, and no edge shows. */
const READ_BY_RUNNER = {
  module: /^(?:pytest_\w+|pytestmark|collect_ignore(?:_glob)?|__test__|setup|teardown)$/,
  class: /^(?:pytest_generate_tests|pytestmark|__test__|setup|teardown)$/,
  unittest: /^(?:__init__|__call__|run|doCleanups|_pre_setup|_post_teardown|_call\w+)$/,
};

function itemsAround(program: Program, definition: Definition): Item[] {
  const { parent, fact: { kind, name } } = definition;
  if (!parent) return itemsLoading(program, definition);
  if (kind === "class") return itemsOfClass(program, definition);
  if (!parent.parent) return READ_BY_RUNNER.module.test(name) ? itemsLoading(program, parent) : [];
  if (!parent.isClassLike) return [];
  if (READ_BY_RUNNER.class.test(name)) return itemsOfClass(program, parent);
  // A framework's `TestCase` reads its settings, such as Django's `fixtures`, off the class.
  if (kind !== "variable" && !READ_BY_RUNNER.unittest.test(name)) return [];
  const collector = collectorOf(program);
  if (kind === "variable" && !(parent.members.has(name) && collector.isUnittest(parent))) return [];
  return itemsOfClass(program, parent).filter(({ classes }) =>
    collector.isUnittest(classes.at(-1)!)
  );
}

/** The tests for which pytest itself imports a module. */
function itemsLoading(program: Program, { file }: Definition): Item[] {
  return filesLoading(program, file).flatMap((path) => collectorOf(program).itemsIn(path));
}

function filesLoading(program: Program, file: SourceFile): string[] {
  const collector = collectorOf(program);
  const folders = collector.plugins.foldersOf(file);
  if (nameOf(file.path) === "__init__.py") folders.push(folderOf(file.path));
  return (folders.length > 0 ? program.index.files : [file.path])
    .filter((path) => path === file.path || folders.some((folder) => isWithin(folder, path)))
    .filter((path) => collector.files.has(path));
}

function itemsOfClass(program: Program, cls: Definition): Item[] {
  const collector = collectorOf(program);
  const family = new Set([cls, ...program.hierarchy.subclassesOf(cls)]);
  const paths = new Set([...family].flatMap((member) => collector.pathsShowing(member)));
  return [...paths].sort().flatMap((path) => collector.itemsIn(path))
    .filter(({ classes }) => classes.some((it) => family.has(it)));
}
