/**
 * Routers that are mounted in a loop over a table, as in `for router, prefix in TABLE` or
 * `table.forEach((it) => app.use(it.path, it.router))`.
 * @module
 */

import { childrenOf } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Constants } from "../../resolve/constants.ts";
import type { SourceFile } from "../../resolve/source_file.ts";
import type { Spot } from "../../resolve/spots.ts";
import { callGiven } from "../syntax.ts";

/** A call once for each turn of the loop whose item it uses, so that a row's parts stay together. */
export function turnsOf(constants: Constants, call: Spot): Spot[] {
  const { file, bindings: outer } = call;
  const loop = loopBehind(file, call.id, 0);
  const table = loop && { ...call, id: loop.source };
  if (!table || !constants.of(table).some(({ kind }) => kind === "container")) return [call];
  return constants.items(table).map((item) => (
    { ...call, bindings: { definition: file.module, outer, turn: { file, id: loop.item, item } } }
  ));
}

/** A call, its argument, a name, and a member or a position of the item. */
const MAX_DEPTH = 6;

function loopBehind(
  file: SourceFile,
  id: ExprId,
  depth: number,
): { readonly item: ExprId; readonly source: ExprId } | undefined {
  const expr = file.exprs[id];
  if (!expr || depth > MAX_DEPTH) return undefined;
  if (expr.kind === "element" && expr.position === NONE) return { item: id, source: expr.source };
  if (expr.kind === "parameter") {
    const [callback = NONE] = file.expressionsOf(file.definitions[expr.definition]);
    const call = expr.index === 0 ? callGiven(file, callback)?.call : undefined;
    return call?.name === "forEach" ? { item: id, source: call.receiver } : undefined;
  }
  const parts = [
    ...childrenOf(expr),
    ...file.assignmentsOf(id),
    ...(file.partsOf(id) ?? []).map(({ value }) => value),
  ];
  return parts.values().map((part) => loopBehind(file, part, depth + 1)).find(Boolean);
}
