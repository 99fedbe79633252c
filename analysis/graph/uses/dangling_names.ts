/**
 * The places that ask a symbol's module or class for a name that it lacks. Where a symbol has just
 * been renamed, these are its callers, and no search for the new name can find them.
 * @module
 */

import { isNamed } from "../../collect/children.ts";
import { type ExprId, type ImportExpr, NONE } from "../../collect/facts.ts";
import { UNKNOWN_BASE } from "../../resolve/hierarchy.ts";
import type { Program } from "../../resolve/program.ts";
import { resolutionOf } from "../../resolve/resolution.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { Key } from "../../store/keys.ts";
import type { Graph } from "../graph.ts";
import type { CodeSymbol, DanglingName } from "../model.ts";

export function danglingNamesOf(graph: Graph, { parent }: CodeSymbol): DanglingName[] {
  const owner = parent && graph.definitionOf(parent);
  if (!owner || (owner.kind !== "module" && !owner.isClassLike)) return [];
  const { program } = graph;
  // A base that cannot be read may have any member.
  if (owner.parent && program.hierarchy.orderOf(owner).includes(UNKNOWN_BASE)) return [];
  // The set grows while it is walked: a barrel hands the names on to its own importers.
  const sources = new Set([owner.path]);
  for (const path of sources) {
    for (const other of starImportersOf(program, path)) sources.add(other);
  }
  const paths = new Set([
    ...[...sources].flatMap((path) => [path, ...program.importersOf(path)]),
    ...owner.parent ? program.filesWith(owner.name, owner.file).map(({ path }) => path) : [],
  ]);
  const lacksMember = owner.parent && memberTest(graph, owner);
  return [...paths].sort().flatMap((path) => {
    const file = program.file(path);
    return file.exprs.flatMap((expr, id) => {
      if (!isNamed(expr) || !expr.name || ("usage" in expr && expr.usage === "write")) return [];
      const dangles = lacksMember ? lacksMember(file, id) : lacksExport(graph, sources, file, id);
      return dangles ? { path, line: expr.line, name: expr.name } : [];
    });
  });
}

/** The files that take all of a module's names: `export * from`, `from … import *`. */
export function starImportersOf(program: Program, path: string): string[] {
  return program.importersOf(path).filter((importer) => {
    if (!program.pathsWith(Key.star).has(importer)) return false;
    const file = program.file(importer);
    return file.facts.stars.some((id) => {
      const target = program.resolveModule(file, (file.exprs[id] as ImportExpr).module);
      return target.kind === "file" && target.path === path;
    });
  });
}

/** `modules` are the files that offer the symbol. */
function lacksExport(
  graph: Graph,
  modules: ReadonlySet<string>,
  file: SourceFile,
  id: ExprId,
): boolean {
  const { program } = graph;
  const expr = file.exprs[id];
  if (!isNamed(expr) || expr.name.startsWith("__")) return false;
  if (expr.kind === "name") {
    return modules.has(file.path) && expr.variable === NONE && file.callOf(id) !== undefined &&
      graph.meanings.siteNaming(file, id)?.doubt === "undefined_name";
  }
  const owners = expr.kind === "import"
    ? [program.exports.moduleOf(file, expr.module)]
    : program.declarationsOf(file, expr.object);
  return owners.some((owner) =>
    owner.kind === "module" && owner.module.kind === "file" && modules.has(owner.module.path)
  ) && resolutionOf(program, file, id) === "missing";
}

/** Tells whether a place asks an instance of the class, or the class, for a member that it lacks. */
function memberTest(
  { program: { hierarchy }, meanings }: Graph,
  cls: Definition,
): (file: SourceFile, id: ExprId) => boolean {
  const defined = new Set(
    [...hierarchy.classesOf(cls), ...hierarchy.subclassesOf(cls)]
      .flatMap(({ members, instanceMembers }) => [...members.keys(), ...instanceMembers.keys()]),
  );
  return (file, id) => {
    const expr = file.exprs[id];
    if (expr.kind !== "member" || expr.name.startsWith("__") || defined.has(expr.name)) {
      return false;
    }
    const isAsked = meanings.isUnknown(file, id) &&
      meanings.values(file, expr.object).some((value) =>
        (value.kind === "instance" || value.kind === "class") &&
        hierarchy.classesOf(value.definition).includes(cls)
      );
    return isAsked && meanings.referents(file, id).length === 0 &&
      meanings.values(file, id).every(({ kind }) => kind === "unknown");
  };
}
