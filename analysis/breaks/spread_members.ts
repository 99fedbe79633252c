/**
 * Finds the literals that get a renamed member only by a spread of another type's object. That type
 * keeps the old name, so `{ ...form }` is no longer what is expected.
 * @module
 */

import { Flag } from "../collect/facts.ts";
import { literalOf } from "../resolve/rules/strings.ts";
import { type Comparison, placedExpr } from "./comparison.ts";
import { type Diagnostic, fateOf, locationOf } from "./diagnostic.ts";
import { filesUsing } from "./type_users.ts";

export function* staleSpreads(comparison: Comparison): Iterable<Diagnostic> {
  const { after } = comparison;
  for (const { before: old, after: now } of comparison.symbols) {
    if (!old || !now || old.name === now.name || now.kind !== "variable") continue;
    const { file: home, parent: type } = after.definitionOf(now);
    if (!home.isTyped || !type?.isClassLike) continue;
    const hasOthers = after.symbolsNamed(old.name).length > 0;
    for (const path of hasOthers ? filesUsing(after, after.symbolOf(type.symbol)) : []) {
      const file = after.file(path);
      for (const [id, literal] of file?.exprs.entries() ?? []) {
        if (literal.kind !== "container" || literal.type !== "object") continue;
        if (literal.entries.some(({ key }) => literalOf(file!, key) === now.name)) continue;
        const spreads = literal.entries.filter(({ spread }) => spread).map(({ value }) => value);
        const giving = (name: string) =>
          spreads.find((value) =>
            after.meanings.values(file!, value).some((it) =>
              it.kind === "instance" &&
              after.graph.program.hierarchy.classesOf(it.definition)
                .some(({ instanceMembers }) => instanceMembers.has(name))
            )
          );
        const source = giving(old.name);
        const place = source !== undefined && placedExpr(file!, source);
        if (!place || giving(now.name) !== undefined) continue;
        const isExpected = after.meanings.expectedOwners(file!, id).some((owner) =>
          owner.kind === "instance" &&
          after.graph.program.hierarchy.classesOf(owner.definition).includes(type)
        );
        if (!isExpected) continue;
        yield {
          ...locationOf(after, place),
          cause: old,
          kind: "renamed",
          message: `${fateOf(old, now)}, and this spread still gives the old name`,
          certain: false,
          likely: !(now.fact.flags & Flag.optional),
        };
      }
    }
  }
}
