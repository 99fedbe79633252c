/**
 * What a JavaScript loop takes from an instance of one of the repository's types.
 * @module
 */

import { resultOf } from "../rules/calls.ts";
import { definersOf, methodsOf } from "../rules/class_members.ts";
import { iterate } from "../rules/containers.ts";
import { type Frame, impliedCall } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import { type InstanceValue, isContainer, type Values } from "../solver/values.ts";
import { inheritedContainers } from "./generics.ts";

/** By its iterator method, or by the built-in container that it extends. */
export function iteratedItems(s: Solver, frame: Frame, value: InstanceValue): Values {
  const { definition } = value;
  const names = ITERATOR_METHODS.filter((name) => definersOf(s, definition, name).length > 0);
  const iterators = names
    .flatMap((name) => methodsOf(s, value, name))
    .flatMap((method) => resultOf(s, method, impliedCall(frame.root)));
  const isDescribed = names.length > 0 ||
    s.program.hierarchy.extendsExternal(definition, /^(Readonly|Async)?(Array|Set|Map|Iterable)$/);
  return [
    ...[...iterators, ...names.length > 0 ? [] : inheritedContainers(s, value)].flatMap((source) =>
      isContainer(source) ? iterate(s, frame, source) : s.make.unknown()
    ),
    ...isDescribed ? [] : [s.make.unknown()],
  ];
}

const ITERATOR_METHODS = ["[Symbol.iterator]", "[Symbol.asyncIterator]"];
