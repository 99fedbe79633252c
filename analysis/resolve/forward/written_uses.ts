/**
 * What a file does with a value, as far as syntax shows. The forward search asks this before it has
 * the solver work a value out.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { ExprId } from "../../collect/facts.ts";
import type { SourceFile } from "../source_file.ts";

/** A value that is dropped, compared or only asked for its `__name__` is not worth computing. */
export function isWorthFollowing(file: SourceFile, id: ExprId): boolean {
  return undefined !== file.findConsumer(id, (kind, by) => {
    const parent = kind === "part" ? file.exprs[by] : undefined;
    if (parent?.kind === "member") return !/^__(name|qualname|module|doc)__$/.test(parent.name);
    return parent?.kind !== "operator" || !/^__(eq|ne|contains)__$/.test(parent.method);
  });
}

/** Whether more is done with `x.constructor`, or a local that holds it, than to read its name. */
export function isUsedAsClass(file: SourceFile, start: ExprId): boolean {
  const places = new Set([start]);
  // The set grows while it is walked.
  for (const id of places) {
    for (const { kind, by } of file.consumersOf(id)) {
      const user = kind === "part" ? file.exprs[by] : undefined;
      const isHarmless = kind === "variable"
        ? file.facts.variables[by].space === "local"
        : user?.kind === "member" && /^(name|prototype|__name__)$/.test(user.name);
      if (kind === "read") places.add(by);
      else if (!isHarmless) return true;
    }
  }
  return false;
}

/** The `save` of `typeof save`, unless only its result or parameters are taken. */
export function isTypeOfValue(file: SourceFile, id: ExprId): boolean {
  const parentsOf = (part: ExprId) =>
    file.consumersOf(part).filter(({ kind }) => kind === "part").map(({ by }) => by);
  return parentsOf(id).some((by) =>
    file.exprs[by].kind === "typeof" &&
    !parentsOf(by).some((outer) =>
      /^(ReturnType|Parameters)$/.test(lastName(file.exprs, outer) ?? "")
    )
  );
}
