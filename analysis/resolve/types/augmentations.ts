/**
 * Members that a repository declares on outside types: `declare global { interface Window { … } }`,
 * `declare module "fastify" { interface FastifyRequest { … } }`.
 * @module
 */

import { Key } from "../keys.ts";
import { classMember } from "../rules/class_members.ts";
import type { Solver } from "../solver/solver.ts";
import type { Values } from "../solver/values.ts";
import type { Definition, SourceFile } from "../source_file.ts";

/** The member `name` of the outside type with this dotted name; undefined where none is declared. */
export function augmentedMember(
  s: Solver,
  peer: SourceFile,
  type: string,
  name: string,
): Values | undefined {
  const { program } = s;
  const typeName = type === "window" ? "Window" : type.slice(type.lastIndexOf(".") + 1);
  if (peer.isPython || !typeName) return undefined;
  const declarations = [...program.pathsWith(Key.symbol(typeName))]
    .filter((path) => program.pathsWith(Key.member(name)).has(path))
    .flatMap((path) => program.file(path).definitions)
    .filter((definition) =>
      definition.fact.kind === "interface" && definition.fact.name === typeName &&
      definition.instanceMembers.has(name) && augments(definition, type)
    );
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
