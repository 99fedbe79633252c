/**
 * Calls as they are written: where a name is called, and with which arguments. No value is followed.
 * @module
 */

import { lastName } from "../collect/children.ts";
import { type Argument, type CallExpr, type ExprId, NONE } from "../collect/facts.ts";
import type { Program } from "./program.ts";
import type { SourceFile } from "./source_file.ts";

export interface Call {
  readonly file: SourceFile;
  readonly id: ExprId;
  readonly expr: CallExpr;
  /** The last name of what it calls. */
  readonly name: string;
  /** What stands before that name's dot, or NONE. */
  readonly receiver: ExprId;
}

export function callAt(file: SourceFile, id: ExprId | undefined): Call | undefined {
  const expr = file.exprs[id ?? NONE];
  if (expr?.kind !== "call") return undefined;
  const callee = file.exprs[expr.callee];
  const name = lastName(file.exprs, expr.callee) ?? "";
  return { file, id: id!, expr, name, receiver: callee.kind === "member" ? callee.object : NONE };
}

/** The calls of a function or method of this name. */
export function callsNamed(file: SourceFile, name: string): Call[] {
  return file.mentionsOf(name).flatMap((id) => callAt(file, file.callOf(id)) ?? []);
}

/** The same, in every file. */
export function allCallsNamed(program: Program, name: string): Call[] {
  return [...program.pathsWith(name)].flatMap((path) => callsNamed(program.file(path), name));
}

/** The argument under one of some keywords, or else at a position. */
export function findArgument(
  call: CallExpr | undefined,
  keywords: string | readonly string[],
  position = NONE,
): Argument | undefined {
  const placed = call?.arguments[position];
  const isNamed = ({ name }: Argument) =>
    name !== "" && (typeof keywords === "string" ? name === keywords : keywords.includes(name));
  return call?.arguments.find(isNamed) ?? (placed?.kind === "positional" ? placed : undefined);
}

/** That argument's value; NONE where it is not given. */
export function argumentOf({ expr }: Call, keyword: string, position = NONE): ExprId {
  return findArgument(expr, keyword, position)?.value ?? NONE;
}

/**
 * The truth of the `name = True` or `name = False` at an offset; undefined for any other value.
 * Facts do not tell one boolean from the other, so this reads the text.
 */
export function truthAt(program: Program, file: SourceFile, at: number): boolean | undefined {
  const assignment = /\w+\s*(?::[^=\n]*)?=\s*(?:(True|1)|False|0|None)\b(?!\s*(?:if|or|and)\b)/y;
  assignment.lastIndex = at;
  const match = assignment.exec(program.index.text(file.path) ?? "");
  return match ? match[1] !== undefined : undefined;
}

/** Whether a call writes `keyword=True`, or `keyword=False`. */
export function isKeyword(
  program: Program,
  { file, id }: Pick<Call, "file" | "id">,
  keyword: string,
  truth: boolean,
): boolean {
  const found = findArgument(file.exprs[id] as CallExpr, keyword);
  return found !== undefined && truthAt(program, file, found.at) === truth;
}
