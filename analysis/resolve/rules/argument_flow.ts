/**
 * Arguments flowing into a parameter from all of a function's callers.
 *
 * It reads only the level below, whose answers are final, so it may simplify and cap them. It misses
 * callers that only the top level finds; the unknown value beside it says so.
 * @module
 */

import { NONE } from "../../collect/facts.ts";
import { Tracer } from "../forward/tracer.ts";
import type { Call, CallArgument } from "../solver/frame.ts";
import type { Query } from "../solver/query.ts";
import type { Solver } from "../solver/solver.ts";
import { isContainer, type Shape, type Value, type Values } from "../solver/values.ts";
import type { Definition } from "../source_file.ts";
import { contents } from "./containers.ts";
import { argumentsFor, argumentValues } from "./parameters.ts";

export function passedByCallers(s: Solver, definition: Definition, index: number): Values {
  const root = s.root(definition.file);
  const passed = root.query(`passed ${definition.id} ${index}`, (s) => {
    const below = s.below();
    if (!below) return [];
    const found = gather(below, definition, index);
    const objects = found.filter(({ kind }) => kind === "instance" || kind === "literal");
    const values = found.length <= MAX_DETAILED
      ? found
      : simplify(s, found, passed, objects.length);
    const isTooMany = values.filter(({ kind }) => kind === "instance").length > MAX_CLASSES;
    return isTooMany ? [s.make.unknown("work_limit"), ...below.read(passed)] : values;
  });
  return s.read(passed);
}

/** Up to this many values keep their type arguments, closures and contents apart. */
const MAX_DETAILED = 12;

/** A parameter that takes objects of more classes than this says nothing about its methods. */
const MAX_CLASSES = 48;

/** Object literals cannot be merged, so a parameter keeps them only where they are few. */
const MAX_OBJECTS = 40;

/** How many functions' parameters one value is followed through, when each just hands it on. */
const MAX_HANDOVERS = 24;

function gather(s: Solver, definition: Definition, index: number): Value[] {
  const found = new Set<Value>();
  const seen = new Set<string>();
  let round = [{ definition, index }];
  // Whole rounds are taken or left, so that the limit does not depend on the order of callers.
  while (round.length > 0 && seen.size < MAX_HANDOVERS) {
    const next: typeof round = [];
    for (const { definition, index } of round) {
      const { kind } = definition.fact.parameters[index];
      for (const { call, bound } of s.service(Tracer).invocationsOf(definition)) {
        for (const argument of argumentsFor(definition, index, call, bound)) {
          for (const value of argumentValues(s, argument, kind.endsWith("rest"))) found.add(value);
          for (const source of parametersBehind(call, argument)) {
            const key = `${source.definition.uid} ${source.index}`;
            if (!seen.has(key) && seen.add(key)) next.push(source);
          }
        }
      }
    }
    round = next;
  }
  return [...found].filter(({ kind }) => kind !== "unknown" && kind !== "label");
}

/** The caller's own parameters that an argument just hands on. */
function parametersBehind({ frame: { file } }: Call, { id, kind }: CallArgument) {
  if (id === undefined || kind.endsWith("spread")) return [];
  return file.assignmentsOf(id).flatMap((value) => {
    const source = file.exprs[value];
    if (source.kind !== "parameter") return [];
    const definition = file.definitions[source.definition];
    const { annotation, kind } = definition.fact.parameters[source.index];
    const isTyped = annotation !== NONE && file.exprs[annotation].kind === "name";
    return isTyped || kind.endsWith("rest") ? [] : { definition, index: source.index };
  });
}

/** Forgets all but the class of each object, and merges the containers of one shape into one. */
function simplify(s: Solver, values: Values, owner: Query, objectCount: number): Value[] {
  const simple = new Set<Value>();
  const shapes = new Map<Shape, Value[]>();
  for (const value of values) {
    if (!isContainer(value)) simple.add(bare(s, value));
    else if (value.shape === "record" && objectCount <= MAX_OBJECTS) simple.add(value);
    else if (value.shape !== "record") {
      const shape = value.shape === "tuple" ? "sequence" : value.shape;
      shapes.get(shape)?.push(value) ?? shapes.set(shape, [value]);
    }
  }
  for (const [shape, containers] of shapes) {
    const held = owner.query(`${shape} at ${s.level}`, (reader) => {
      const below = reader.below();
      if (!below) return [];
      const items = new Set(containers.flatMap((container) => contents(below, container)));
      const kept = new Set(
        [...items].map((item) => isContainer(item) ? s.make.result : bare(s, item)),
      );
      const isTooMany = [...kept].filter(({ kind }) => kind === "instance").length > MAX_CLASSES;
      return [s.make.unknown(isTooMany ? "work_limit" : "parameter"), ...isTooMany ? [] : kept];
    });
    simple.add(
      shape === "mapping"
        ? s.make.collection(shape, s.make.results, held)
        : s.make.collection(shape, held),
    );
  }
  return [...simple];
}

function bare(s: Solver, value: Value): Value {
  switch (value.kind) {
    case "instance":
      return s.make.instance({ definition: value.definition, open: value.open, role: value.role });
    case "function": {
      const receiver = value.receiver && !isContainer(value.receiver)
        ? bare(s, value.receiver)
        : undefined;
      return s.make.function({ definition: value.definition, role: value.role, receiver });
    }
    case "external":
    case "method":
      return s.make.result;
    default:
      return value;
  }
}
