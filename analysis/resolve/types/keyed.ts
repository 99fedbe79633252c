/**
 * Types that are picked by a key: `Events["saved"]`, `Events[K]`, `{ [K in keyof T]: … }`.
 *
 * Strings are no values of the solver. But a type variable that a key binds holds a plain value that
 * is named after the string, behind a quote so that it matches no outside name.
 * @module
 */

import type { ExprId } from "../../collect/facts.ts";
import { partsOf } from "../rules/literals.ts";
import { memberOf } from "../rules/members.ts";
import { stringsOf } from "../rules/strings.ts";
import type { Frame } from "../solver/frame.ts";
import type { Solver } from "../solver/solver.ts";
import { type InstanceValue, isContainer, type Value, type Values } from "../solver/values.ts";
import type { Definition } from "../source_file.ts";
import { typeOf } from "./annotations.ts";

/** The type whose one value is this string. */
export function keyType(s: Solver, text: string): Value {
  return s.make.external(`"${text}`, "plain");
}

/** The values of the type `object[key]`. */
export function lookUpType(s: Solver, frame: Frame, object: Value, key: ExprId): Values {
  const names = stringsOf(frame.file, key)?.map(({ text }) => text) ??
    typeOf(s, frame, key).map(textOf);
  return names.flatMap((name) => {
    if (name !== undefined && !(isContainer(object) && object.kind === "collection")) {
      return memberOf(s, frame, object, name).filter(({ kind }) => kind !== "label");
    }
    return isContainer(object)
      ? partsOf(object).slice(object.shape === "tuple" ? 0 : -1).flatMap((part) => s.read(part))
      : [s.make.unknown()];
  });
}

/** An instance of a mapped type as its member `name` sees it, with the key bound to that name. */
export function keyedBy(
  s: Solver,
  owner: InstanceValue,
  mapped: Definition,
  name: string,
): InstanceValue {
  if (mapped !== owner.definition || mapped.fact.name || mapped.fact.typeParameters.length === 0) {
    return owner;
  }
  const key = s.root(mapped.file).query(`key ${name}`, (s) => [keyType(s, name)]);
  return s.make.instance({ ...owner, typeArguments: [key] });
}

function textOf(value: Value): string | undefined {
  return value.kind === "external" && value.name.startsWith('"') ? value.name.slice(1) : undefined;
}
