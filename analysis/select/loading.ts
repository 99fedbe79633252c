/**
 * A changed variable, import or decorator selects the code that uses it. But it also runs while its
 * file loads, and if it raises there, every importer fails. Where that risk is open, they are all
 * selected. Where it is remote, one is, which is enough to fail the check.
 * @module
 */

import type { Change } from "../change/model.ts";
import type { Goal } from "./goals.ts";
import { type LoadRisk, loadRiskOf, mayRefuseValues } from "./load_risk.ts";
import { reaching } from "./static.ts";
import type { WebBuilder } from "./web/builder.ts";
import { isInstanceField, isTopLevel } from "./web/layout.ts";
import { PERHAPS_ON_LOADING, Slice } from "./web/reach.ts";
import type { TestRoot } from "./web/roots.ts";
import type { Node } from "./web/web.ts";

/** The files that may no longer load, by how likely that is. */
export type FilesAtRisk = Readonly<Record<LoadRisk, readonly string[]>>;

/** A file is at risk if its own top level changed, or may meet a goal. */
export function filesAtRisk(
  builder: WebBuilder,
  change: Change,
  goals: readonly Goal[],
): FilesAtRisk {
  const { nodes, graph: { index } } = builder;
  const units = change.files.flatMap(({ units }) => units);
  const byRisk = Map.groupBy(units, (unit) => loadRiskOf(builder, unit));
  const paths = (risk: LoadRisk, isMet: (top: Node, path: string) => boolean) => [
    ...new Set([
      ...byRisk.get(risk)?.map(({ after }) => after!.path) ?? [],
      ...index.files.filter((path) => isMet(nodes.loading(path), path)),
    ]),
  ];
  const changed = goals.map(({ node }) => node).filter(({ definition }) => definition?.parent);
  const tops = index.files.map((path) => nodes.loading(path));
  const { roots } = new Slice(nodes.web, changed, PERHAPS_ON_LOADING).reach(tops);
  const values = units.flatMap(({ after, aspects }) =>
    after?.kind === "variable" && aspects.includes("body") && builder.indexed.has(after.path)
      ? [nodes.code(builder.graph.program.file(after.path).definitions[after.definition])]
      : []
  );
  const users = usersOfValues(values);
  const definitions = new Set([...users].flatMap(({ definition }) => definition ?? []));
  const mayRefuse = (path: string) =>
    mayRefuseValues(builder.linkerOf(builder.graph.program.file(path)), definitions);
  const open = paths("open", (top, path) => users.has(top) && mayRefuse(path));
  const remote = paths("remote", (top) => roots.has(top) || users.has(top));
  // It cannot load here whatever it says, so each import of it is guarded.
  const isForeign = (path: string) =>
    Deno.build.os !== "windows" && NEEDS_WINDOWS.test(index.text(path) ?? "");
  return {
    open: open.filter((path) => !isForeign(path)),
    remote: [...new Set([...remote, ...open.filter(isForeign)])],
  };
}

const NEEDS_WINDOWS = /^(import|from) (msvcrt|winreg|_winapi|winsound|win32\w+)\b/m;

/** The tests to run beside the chosen ones, for the files that may no longer load. */
export function testsLoading(
  builder: WebBuilder,
  { open, remote }: FilesAtRisk,
  suite: readonly TestRoot[],
  chosen: ReadonlySet<string>,
): TestRoot[] {
  const importing = reaching(builder, open.map((path) => builder.nodes.imported(path))).tests;
  const all = suite.filter((root) => importing.has(root));
  const soFar = chosen.union(new Set(all.map(({ id }) => id)));
  return [...all, ...nearestLoading(builder, remote, suite, soFar)];
}

/**
 * What names these values, directly or through other top-level values. A file's top level is among
 * them where it computes with one, as `re.compile(PATTERN)` does.
 */
function usersOfValues(values: Iterable<Node>): Set<Node> {
  const users = new Set(values);
  for (const { definition, incoming } of users) {
    const isValue = definition?.fact.kind === "variable" && isTopLevel(definition.parent!) &&
      !isInstanceField(definition);
    for (const { from, when, deferred } of isValue ? incoming : []) {
      if (!when && !deferred) users.add(from);
    }
  }
  return users;
}

/** For the files that none of the chosen tests imports, the nearest tests that do. */
function nearestLoading(
  builder: WebBuilder,
  paths: readonly string[],
  suite: readonly TestRoot[],
  chosen: ReadonlySet<string>,
): TestRoot[] {
  const found: TestRoot[] = [];
  let wanted = paths.map((path) => builder.nodes.imported(path));
  const candidates = new Set(suite);
  let latest = suite.filter(({ id }) => chosen.has(id));
  for (; wanted.length > 0; latest = found.slice(-1)) {
    const loaded = new Slice(builder.nodes.web, wanted).reach(latest.map(({ node }) => node)).goals;
    wanted = wanted.filter((node) => !loaded.has(node));
    const [nearest] = [...reaching(builder, wanted).tests].filter(([root]) => candidates.has(root))
      .sort(([, a], [, b]) => a - b);
    if (!nearest) break;
    found.push(nearest[0]);
  }
  return found;
}
