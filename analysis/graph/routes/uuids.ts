/**
 * The parts of a URL that are known to be a UUID, though not which. That tells `checks/<uuid:code>`
 * from a `checks/<key>` beside it.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import { NONE } from "../../collect/facts.ts";
import { initializerOf } from "../../frameworks/syntax.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { Spot } from "../../resolve/spots.ts";
import type { Graph } from "../graph.ts";

/** A test for whether a member is a field that is declared as a UUID. */
export function uuidFinder(graph: Graph): (member: Spot) => boolean {
  const { program } = graph;
  const fields = new Set(
    TYPES.flatMap((name) => [...program.pathsWith(name)])
      .flatMap((path) => program.file(path).definitions.filter(isUuid)),
  );
  const names = new Set([...fields].map(({ name }) => name));
  return ({ file, id }) => {
    const isPossible = names.has(lastName(file.exprs, id) ?? "");
    const meant = isPossible ? graph.meanings.referents(file, id) : [];
    return meant.length > 0 && meant.every((symbol) => fields.has(graph.definitionOf(symbol)));
  };
}

const TYPES = ["UUIDField", "UUID"];

function isUuid(field: Definition): boolean {
  const { file, kind } = field;
  const annotation = kind === "variable" ? file.variableOf(field)?.fact.annotation ?? NONE : NONE;
  const type = annotation === NONE ? initializerOf(field)?.name : lastName(file.exprs, annotation);
  return TYPES.includes(type ?? "");
}
