/**
 * Tells whether a key of a zod or valibot object has to be given.
 * @module
 */

import { type ExprId, Flag, NONE } from "../collect/facts.ts";
import type { Program } from "../resolve/program.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { schemaFunction } from "../resolve/types/schemas.ts";

/** False also where it is no schema's key, or its schema cannot be followed. */
export function isRequiredKey(program: Program, key: Definition): boolean {
  const { file } = key;
  if (!key.is(Flag.inline)) return false;
  const written = file.facts.keys.find(({ definition }) => definition === key.id)?.key ?? NONE;
  const value = written === NONE ? undefined : file.consumersOf(written).flatMap(({ kind, by }) => {
    const literal = file.exprs[by];
    return kind === "part" && literal.kind === "container" ? literal.entries : [];
  }).find((entry) => entry.key === written)?.value;
  return value !== undefined && needsValue(program, file, value, 0);
}

/** The schemas that take no `undefined`. */
const DEMANDING = new Set(
  ("string number boolean bigint date literal enum enum_ nativeEnum picklist email url uuid int " +
    "datetime array tuple record map set object strictObject looseObject discriminatedUnion " +
    "variant instanceof instance").split(" "),
);

/** The functions whose first argument decides. */
const WRAPPING = /^(pipe|nullable|readonly|partial|required|pick|omit)$/;

/** The methods after which a value may be left out, or of which that is not known. */
const LENIENT = /^(optional|nullish|default|prefault|catch|or|transform|pipe|exactOptional)$/;

/** Names for names end long before this; cyclic ones never do. */
const MAX_NAMES = 5;

/** Whether a schema rejects an absent value. */
function needsValue(program: Program, file: SourceFile, id: ExprId, names: number): boolean {
  const expr = file.exprs[id];
  if (!expr) return false;
  if (expr.kind !== "call") {
    const found = names < MAX_NAMES
      ? program.declarationsOf(file, id).filter(({ kind }) => kind !== "definition")
      : [];
    return found.length === 1 && found.every((one) => {
      if (one.kind !== "variable") return false;
      const { file, fact } = one.variable;
      const values = fact.values.filter((value) => file.exprs[value].kind !== "definition");
      return values.length === 1 && needsValue(program, file, values[0], names + 1);
    });
  }
  const maker = schemaFunction(program.externalNameOf(file, expr.callee));
  if (maker !== undefined) {
    return DEMANDING.has(maker) || (WRAPPING.test(maker) &&
      needsValue(program, file, expr.arguments[0]?.value ?? NONE, names));
  }
  const method = file.exprs[expr.callee];
  return method.kind === "member" && !LENIENT.test(method.name) &&
    needsValue(program, file, method.object, names);
}
