/**
 * Keeps value sets small. A call that can mean two overloads gives two `Box<T>`s that differ only in
 * where their `T` comes from, and a chain of such calls would double them at each link. So each call
 * gives one instance of a class and one container of a shape, whose parts are the union of them all.
 * @module
 */

import type { Query, QueryOwner, Rule } from "../solver/query.ts";
import type { Solver } from "../solver/solver.ts";
import { allOf, type Value, type Values } from "../solver/values.ts";

/** What `rule` gives, with like values merged. `key` tells the places within `owner` apart. */
export function merged(s: Solver, owner: QueryOwner, key: string, rule: Rule): Values {
  const values = rule(s);
  if (!values.some(partsOf)) return values;
  const all = owner.query(`${key} unmerged`, rule);
  return values.map((value) => {
    const group = groupOf(value);
    const parts = partsOf(value)?.map((_, index) =>
      owner.query(
        `${key} ${group} ${index}`,
        (s) =>
          allOf(s.read(all), (other) =>
            groupOf(other) === group ? s.read(partsOf(other)![index]) : []),
      )
    );
    if (!parts) return value;
    if (value.kind === "collection") return s.make.collection(value.shape, ...parts);
    return value.kind === "instance" ? s.make.instance({ ...value, typeArguments: parts }) : value;
  });
}

function partsOf(value: Value): readonly Query[] | undefined {
  const parts = value.kind === "collection"
    ? value.parts
    : value.kind === "instance" && value.typeArguments;
  return parts && parts.length > 0 ? parts : undefined;
}

function groupOf(value: Value): string {
  const count = partsOf(value)?.length;
  if (!count) return "";
  return `${
    value.kind === "instance" ? value.definition.uid : value.kind === "collection" && value.shape
  }/${count}`;
}
