/**
 * Brings the call hierarchy of Eclipse's Java server into the form that other servers give.
 * @module
 */

import type { CallHierarchyItem, Position, Range } from "./protocol.ts";
import { bareNameOf, plainNameOf } from "./symbols.ts";

/** Takes what a server calls itself. */
export function isEclipse(product: string | undefined): boolean {
  return product?.startsWith("JDT Language Server") ?? false;
}

/** It gives a caller once for each call, and selects that call. This selects the caller's name. */
export function atItsName(item: CallHierarchyItem, lines: readonly string[]): CallHierarchyItem {
  const name = new RegExp(`(?<![\\w$@.])${RegExp.escape(nameOf(item))}(?![\\w$])`);
  // The range begins with the documentation, which may spell the name too.
  const line = lines.findIndex((text, index) =>
    index >= item.range.start.line && index <= item.range.end.line &&
    !COMMENT.test(text) && name.test(text)
  );
  const at = line < 0 ? item.range.start : { line, character: lines[line].search(name) };
  return { ...item, selectionRange: { start: at, end: at } };
}

/** The range of an outgoing call is all of `a.b(x).c(y)`. This starts it at the callee's name. */
export function fromCalledName(
  { start, end }: Range,
  callee: CallHierarchyItem,
  lines: readonly string[],
): Range {
  const called = nameOf(callee);
  let [found, depth]: [Position, number] = [start, 0];
  for (let line = start.line; line <= end.line; line++) {
    const text = (lines[line] ?? "").slice(0, line === end.line ? end.character : undefined);
    for (const { 0: token, index: character } of text.matchAll(TOKEN)) {
      if (line === start.line && character < start.character) continue;
      if (token === called && depth === 0) found = { line, character };
      depth += Number(token === "(") - Number(token === ")");
    }
  }
  return { start: found, end };
}

/** Whether it is a lambda or a method of an anonymous class, whose owner is named like `Cart$1`. */
export function isAnonymous({ detail = "" }: CallHierarchyItem): boolean {
  return /\$\d+$/.test(detail);
}

const COMMENT = /^\s*(?:\*|\/[*/])/;
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\/.*|[\p{ID_Continue}$]+|[()]/gu;

function nameOf({ name }: CallHierarchyItem): string {
  return bareNameOf(plainNameOf(name)) ?? name;
}
