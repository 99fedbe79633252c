/**
 * Finds the keys of a dict that still name a parameter which is gone, where the dict's whole content
 * cannot be read or a library makes the call: `send(**options)` after `options["to"] = a`, and
 * `partial(task.apply_async, kwargs=options)`. Each is only a doubt.
 * @module
 */

import { type ExprId, NONE } from "../collect/facts.ts";
import { callGiven, holderKeyedBy, keysAt, stringAt } from "../frameworks/syntax.ts";
import { isConstructor } from "../languages/languages.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { callAt } from "../resolve/written_calls.ts";
import type { Comparison } from "./comparison.ts";
import { type Diagnostic, labelOf } from "./diagnostic.ts";
import { isRest } from "./misfits.ts";

export function* staleKeys(comparison: Comparison): Iterable<Diagnostic> {
  const side = comparison.after;
  for (const { before, after, aspects } of comparison.symbols) {
    if (!before || !after || !aspects.includes("signature")) continue;
    const { file, isFunction, fact: { parameters } } = side.definitionOf(after);
    if (!isFunction || !file.language.hasKeywordArguments) continue;
    if (parameters.some(({ kind }) => kind === "keyword_rest")) continue;
    const lost = before.fact.parameters
      .filter((old) => !isRest(old) && parameters.every(({ name }) => name !== old.name));
    if (lost.length === 0) continue;
    const named = isConstructor(after) ? after.parent! : after;
    for (const { file, id } of side.placesNaming(named)) {
      for (const dict of keywordDictsFor(file, id)) {
        for (const { name } of lost) {
          for (const at of keysSpelling(file, dict, name)) {
            yield {
              within: side.holderAt(file.path, at),
              line: side.lineAt(file.path, at),
              at,
              cause: before,
              kind: "arguments",
              message: `${labelOf(named)} no longer takes "${name}", and may get this key`,
              certain: false,
              likely: true,
            };
          }
        }
      }
    }
  }
}

/** What is spread into a call of the function at `id`, or given as `kwargs` beside it or its member. */
function keywordDictsFor(file: SourceFile, id: ExprId): ExprId[] {
  const member = file.consumersOf(id)
    .find(({ kind, by }) => kind === "part" && file.exprs[by].kind === "member")?.by;
  const own = callAt(file, file.callOf(id));
  const call = callAt(file, file.callOf(member ?? id)) ?? callGiven(file, member ?? id)?.call;
  return (call?.expr.arguments ?? [])
    .filter(({ kind, name }) =>
      kind === "keyword_spread" ? own || member !== undefined : !own && name === "kwargs"
    )
    .map(({ value }) => value);
}

/** The offsets at which a dict gets this key: in its literal, or by a subscript of its variable. */
function keysSpelling(file: SourceFile, dict: ExprId, key: string): number[] {
  const variableOf = (id: ExprId) => {
    const expr = file.exprs[id];
    return expr?.kind === "name" ? expr.variable : NONE;
  };
  const uses = variableOf(dict) === NONE
    ? []
    : file.mentionsOf(key).filter((id) => variableOf(holderKeyedBy(file, id)) === variableOf(dict));
  // A key that is popped never arrives.
  if (uses.some((id) => callGiven(file, id)?.call.name === "pop")) return [];
  const written = [dict, ...file.assignmentsOf(dict)].flatMap((id) => keysAt(file, id));
  const stored = uses.flatMap((id) => !callGiven(file, id) && stringAt(file, id) || []);
  return [...written, ...stored].filter(({ word }) => word === key).map(({ at }) => at);
}
