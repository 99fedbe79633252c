/**
 * Finds, by shape alone, the Python calls that replace a member at run time: `setattr`, pytest's
 * `monkeypatch.setattr`, and `patch` and `patch.object` of `unittest.mock`. So do the calls that
 * make their keywords the members of an outside object, such as argparse's `set_defaults`.
 * @module
 */

import { lastName } from "./children.ts";
import type { CallExpr, Expr, ExprId } from "./facts.ts";

export interface Patch {
  /** Whose member it replaces: an expression, the parts of a dotted path, or any outside object. */
  readonly owner: ExprId | readonly string[] | "outside";
  readonly name: string;
  /** What a call of the member runs from then on. */
  readonly value: ExprId;
}

/** None for any other expression, and for a patch whose mock runs no code of the repository. */
export function patchesAt(exprs: readonly Expr[], call: Expr): readonly Patch[] {
  if (call.kind !== "call") return NO_PATCHES;
  if (KEYWORD_HOLDERS.has(lastName(exprs, call.callee))) {
    return call.arguments.filter(({ kind, value }) => kind === "keyword" && mayRun(exprs[value]))
      .map(({ name, value }) => ({ owner: "outside", name, value }));
  }
  if (!isPatcher(exprs, call.callee)) return NO_PATCHES;
  const ordered = call.arguments.filter(({ kind }) => kind === "positional").map(({ value }) =>
    value
  );
  const path = textOf(exprs[ordered[0]])?.split(".");
  const name = path ? path.pop() : textOf(exprs[ordered[1]]);
  const given = keyword(call, REPLACEMENTS) ?? ordered.at(path ? 1 : 2);
  if (!name || given === undefined || path?.length === 0) return NO_PATCHES;
  // `Mock(side_effect=fake)` runs `fake`.
  const mock = exprs[given];
  const value = (mock.kind === "call" ? keyword(mock, REPLACEMENTS) : undefined) ?? given;
  return [{ owner: path ?? ordered[0], name, value }];
}

const NO_PATCHES: readonly Patch[] = [];

const KEYWORD_HOLDERS: ReadonlySet<string | undefined> = new Set([
  "set_defaults",
  "Namespace",
  "SimpleNamespace",
]);

function mayRun({ kind }: Expr): boolean {
  return kind !== "string" && kind !== "constant";
}

const REPLACEMENTS = ["new", "value", "side_effect", "wraps"];

function isPatcher(exprs: readonly Expr[], id: ExprId): boolean {
  const callee = exprs[id];
  const name = lastName(exprs, id);
  return name === "object"
    ? callee.kind === "member" && lastName(exprs, callee.object) === "patch"
    : name === "setattr" || name === "patch";
}

function keyword(call: CallExpr, names: readonly string[]): ExprId | undefined {
  return call.arguments.find(({ name }) => names.includes(name))?.value;
}

function textOf(expr: Expr | undefined): string | undefined {
  return expr?.kind === "string" && !expr.partial ? expr.text : undefined;
}
