/**
 * Which definitions a name, a member or a string refers to, whether or not it calls them.
 * @module
 */

import { ListAnswers } from "../../base/long_lists.ts";
import { isNamed } from "../../collect/children.ts";
import type { CallExpr, ExprId, MemberExpr, StringExpr } from "../../collect/facts.ts";
import { NONE } from "../../collect/facts.ts";
import { Key, namesIn } from "../../store/keys.ts";
import { evaluate } from "../rules/evaluate.ts";
import { rawSuperMember } from "../rules/members.ts";
import { variableValues } from "../rules/variables.ts";
import type { Solver } from "../solver/solver.ts";
import type { Definition, SourceFile } from "../source_file.ts";
import { schemaValues } from "../types/schemas.ts";
import { fittedMembers, namedByKeyword, namedByString } from "./member_keys.ts";
import {
  functionsNamed,
  isSymbolName,
  keySymbols,
  memberSymbols,
  symbolsAmong,
} from "./member_symbols.ts";

export interface Referent {
  readonly definition: Definition;
  /** The offset of its name, which within a string need not be the string's own. */
  readonly at: number;
}

export function referentsOf(s: Solver, file: SourceFile, id: ExprId): Referent[] {
  const expr = file.exprs[id];
  if (expr.kind === "string") return expr.partial ? [] : spelled(s, file, id, expr);
  if (!isNamed(expr)) return [];
  return definitionsNamed(s, file, id).map((definition) => ({ definition, at: expr.at }));
}

/** The same without their places. The uses of a member with many overrides share one list. */
export function definitionsNamed(s: Solver, file: SourceFile, id: ExprId): readonly Definition[] {
  const expr = file.exprs[id];
  if (expr.kind === "string") return referentsOf(s, file, id).map(({ definition }) => definition);
  if (!isNamed(expr)) return [];
  const isLocal = expr.kind === "name" && file.facts.variables[expr.variable]?.space === "local";
  const own = expr.kind === "name" && expr.variable !== NONE
    ? file.variable(expr.variable).definition
    : undefined;
  const declared = own ? [own] : symbolsAmong(s, s.program.declarations.namedBy(file, id));
  // A local variable that was assigned a function is a use of the variable, not of the function.
  const named = isLocal && !isImported(file, id)
    ? declared.filter(({ fact }) => fact.name === expr.name)
    : declared;
  if (expr.kind !== "member") {
    return union([named.length === 0 ? keysImported(s, file, id) : named]);
  }
  return union(
    named.length === 0 ? throughValues(s, file, expr) : [named, keysRead(s, file, expr)],
  );
}

const DISTINCT = new ListAnswers<readonly Definition[]>();

function union(lists: readonly (readonly Definition[])[]): readonly Definition[] {
  const filled = lists.filter(({ length }) => length > 0);
  const all = filled.length === 1 ? filled[0] : filled.flat();
  return DISTINCT.about(all, undefined, () => [...new Set(all)]);
}

/** The fields that the keywords of a call name, each at its keyword. */
export function keywordReferents(
  s: Solver,
  file: SourceFile,
  id: ExprId,
  only?: string,
): Referent[] {
  return (file.exprs[id] as CallExpr).arguments.flatMap(({ kind, name, at }) =>
    kind === "keyword" && name === (only ?? name) && isSymbolName(s, name)
      ? [...new Set(namedByKeyword(s, file, id, name))].map((definition) => ({ definition, at }))
      : []
  );
}

function isImported(file: SourceFile, id: ExprId): boolean {
  const expr = file.exprs[id];
  return expr.kind === "name" && file.facts.variables[expr.variable].values.some((value) => {
    const source = file.exprs[value];
    return source.kind === "import" ||
      (source.kind === "member" && file.exprs[source.object].kind === "import");
  });
}

function throughValues(
  s: Solver,
  file: SourceFile,
  { object: id, name }: MemberExpr,
): (readonly Definition[])[] {
  if (!isSymbolName(s, name)) return [];
  const object = file.exprs[id];
  if (object.kind === "super") {
    return [functionsNamed(rawSuperMember(s, s.root(file), object, name), name)];
  }
  const isShape = object.kind === "member" && object.name === "shape";
  const owners = [...evaluate(s, s.root(file), id), ...isShape ? schemaValues(s, file, id) : []];
  return owners.flatMap((owner) => [
    memberSymbols(s, file, owner, name),
    file.language.itemsAreMembers ? fittedMembers(s, owner, name) : [],
  ]);
}

/** After `const table = { save }`, `table.save` names the key as well as the function. */
function keysRead(s: Solver, file: SourceFile, { object, name }: MemberExpr): Definition[] {
  if (s.program.pathsWith(Key.inline(name)).size === 0) return [];
  return evaluate(s, s.root(file), object).flatMap((owner) => keySymbols(s, owner, name));
}

/** `const { port } = require("./config")` and each use of `port` name a key of `module.exports`. */
function keysImported(s: Solver, file: SourceFile, id: ExprId): Definition[] {
  const { exports } = s.program;
  return [id, ...file.assignmentsOf(id)].flatMap((source) => {
    const expr = file.exprs[source];
    if (expr.kind !== "import" || s.program.pathsWith(Key.inline(expr.name)).size === 0) return [];
    const found = exports.moduleOf(file, expr.module);
    const whole = found.kind === "module" ? exports.whole(found.module) : undefined;
    return (whole ? variableValues(s, s.root(whole.file), whole) : [])
      .flatMap((owner) => keySymbols(s, owner, expr.name));
  });
}

function spelled(s: Solver, file: SourceFile, id: ExprId, expr: StringExpr): Referent[] {
  const { text, at } = expr;
  const names = namesIn(text);
  if (names.length > 1 && file.language.hasDottedModules) {
    let offset = 0;
    return s.program.declarations.alongPath(file, names).flatMap((step, index) => {
      const start = text.indexOf(names[index], offset);
      offset = start + names[index].length;
      return symbolsAmong(s, step).map((definition) => ({ definition, at: at + start }));
    });
  }
  const found = file.facts.publicNames?.includes(id)
    ? memberSymbols(s, file, s.make.module({ kind: "file", path: file.path }), text)
    : namedByString(s, file, id, expr);
  return [...new Set(found)].map((definition) => ({ definition, at }));
}
