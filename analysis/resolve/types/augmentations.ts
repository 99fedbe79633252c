/**
 * Members that a repository declares on outside types: `declare global { interface Window { … } }`,
 * `declare module "fastify" { interface FastifyRequest { … } }`. Also those of the global object,
 * and of a library that a `declare module` block describes.
 * @module
 */

import { AMBIENT_BLOCKS } from "../../collect/facts.ts";
import { isGlobalObject, isHostGlobal } from "../../languages/typescript/host.ts";
import { Key } from "../../store/keys.ts";
import type { Program } from "../program.ts";
import { classMember } from "../rules/class_members.ts";
import { globalValues } from "../rules/globals.ts";
import { variableValues } from "../rules/variables.ts";
import type { Solver } from "../solver/solver.ts";
import type { ExternalValue, Values } from "../solver/values.ts";
import type { Definition, SourceFile } from "../source_file.ts";

/** The member `name` of the outside type with this dotted name; undefined where none is declared. */
export function augmentedMember(
  s: Solver,
  peer: SourceFile,
  type: string,
  name: string,
): Values | undefined {
  const { program } = s;
  if (!peer.language.hasAmbientNames || !type || program.pathsWith(Key.member(name)).size === 0) {
    return undefined;
  }
  const exported = program.declarations.ambient.moduleMembers(type, name);
  if (exported.length > 0) return exported.flatMap((it) => variableValues(s, s.root(it.file), it));
  const declared = declaredMember(s, type === "window" ? "Window" : type, name);
  const global = isGlobalObject(type) ? globalValues(s, peer, name) : undefined;
  if (!declared) {
    // A wrapper's `root.track = …` may be on the global object too.
    const mayBeStored = isGlobalObject(type) && !isHostGlobal(name) &&
      program.pathsWith(Key.store(name)).size > 0;
    return global ?? (mayBeStored ? [s.make.unknown("unknown_receiver")] : undefined);
  }
  // The declaration is what the source names, and the global is what stands behind it.
  const behind = global?.filter(({ kind }) => kind === "function") ?? [];
  return [...declared, ...behind.map((value) => s.make.inRole(value, "implementation"))];
}

/** The repository's interfaces that add to the outside type of which a value is. */
export function outsideAugmentations(
  program: Program,
  { name, grade }: ExternalValue,
): Definition[] {
  const type = name === "window" ? "Window" : grade === "instance" ? name : "";
  const blocks = program.pathsWith(Key.member(AMBIENT_BLOCKS));
  const typeName = type.slice(type.lastIndexOf(".") + 1);
  return (type && blocks.size > 0 ? [...program.pathsWith(Key.symbol(typeName))] : [])
    .filter((path) => blocks.has(path))
    .flatMap((path) => program.file(path).interfacesNamed(typeName))
    .filter((found) => augments(found, type));
}

function declaredMember(s: Solver, type: string, name: string): Values | undefined {
  const { program } = s;
  const typeName = type.slice(type.lastIndexOf(".") + 1);
  const declarations = [...program.pathsWith(Key.symbol(typeName))]
    .filter((path) => program.pathsWith(Key.member(name)).has(path))
    .flatMap((path) => program.file(path).interfacesNamed(typeName))
    .filter((definition) => definition.instanceMembers.has(name) && augments(definition, type));
  if (declarations.length === 0) return undefined;
  return declarations.flatMap((definition) =>
    classMember(s, s.make.instance({ definition, open: true }), name)
  );
}

function augments(definition: Definition, type: string): boolean {
  let outermost = definition;
  while (outermost.parent?.parent) outermost = outermost.parent;
  const { kind, name } = outermost.fact;
  if (kind === "namespace" && (name === "global" || type.startsWith(`${name}.`))) return true;
  // The top level of a declaration file is global, unless the file is a module.
  return !type.includes(".") && outermost === definition &&
    definition.file.path.endsWith(".d.ts") &&
    definition.file.exprs.every((expr) => expr.kind !== "import");
}
