/**
 * Small questions about the facts that the linkers of several frameworks ask. None follows a value.
 * @module
 */

import { type ExprId, NONE } from "../collect/facts.ts";
import type { Program } from "../resolve/program.ts";
import { type Definition, definitionsOf, type SourceFile } from "../resolve/source_file.ts";
import { type Call, callAt } from "../resolve/written_calls.ts";
import type { Span } from "./framework.ts";

/** The call of which an expression, or the list that holds it, is an argument. */
export function callGiven(
  file: SourceFile,
  id: ExprId,
): { readonly call: Call; readonly keyword: string; readonly position: number } | undefined {
  const by = file.consumersOf(id).find(({ kind }) => kind === "part")?.by ?? NONE;
  if (file.exprs[by]?.kind === "container") return callGiven(file, by);
  const call = callAt(file, by);
  const position = call?.expr.arguments.findIndex(({ value }) => value === id) ?? NONE;
  const keyword = call?.expr.arguments[position]?.name;
  return keyword === undefined
    ? undefined
    : { call: call!, keyword, position: keyword ? NONE : position };
}

/** The call that is given a dict of which an expression is a key. */
export function callKeyedBy(file: SourceFile, id: ExprId): ReturnType<typeof callGiven> {
  const by = file.consumersOf(id).find(({ kind }) => kind === "part")?.by ?? NONE;
  const dict = file.exprs[by];
  const isKey = dict?.kind === "container" && dict.entries.some(({ key }) => key === id);
  return isKey ? callGiven(file, by) : undefined;
}

/** The `data` of `data[id]`, `data.get(id)` or `data.pop(id)`; else NONE. */
export function holderKeyedBy(file: SourceFile, id: ExprId): ExprId {
  const by = file.consumersOf(id).find(({ kind }) => kind === "part")?.by ?? NONE;
  const user = file.exprs[by];
  if (user?.kind === "index") return user.object;
  const call = callAt(file, by);
  const isKey = call && /^(?:get|pop)$/.test(call.name) && call.expr.arguments[0]?.value === id;
  return isKey ? call.receiver : NONE;
}

/** The outside name of what a call calls, or the empty string. */
export function libraryNameOf(program: Program, { file, expr }: Call): string {
  return program.externalNameOf(file, expr.callee) ?? "";
}

/** A definition's decorators, each as the call that makes it, or else as the one that applies it. */
export function decoratorsOf({ file, fact }: Definition): Call[] {
  return fact.decorators.map((id) => {
    const applied = callAt(file, id)!;
    return callAt(file, applied.expr.callee) ?? applied;
  });
}

/** The whole string that is written at an expression. */
export function stringAt(file: SourceFile, id: ExprId | undefined): Span | undefined {
  const expr = file.exprs[id ?? NONE];
  return expr?.kind === "string" && !expr.partial
    ? { file, id: id!, at: expr.at, word: expr.text }
    : undefined;
}

/** The whole strings that an expression may be, through choices and its file's variables. */
export function stringsAt(file: SourceFile, id: ExprId, depth = 0): Span[] {
  const expr = file.exprs[id];
  if (!expr || depth > MAX_STEPS) return [];
  if (expr.kind === "string") return expr.partial ? [] : [stringAt(file, id)!];
  const sources = expr.kind === "either" ? expr.options : file.assignmentsOf(id);
  return sources.flatMap((source) => stringsAt(file, source, depth + 1));
}

/** The items of a written list or tuple, or else the expression itself. */
export function itemsAt(file: SourceFile, id: ExprId): ExprId[] {
  const expr = file.exprs[id];
  return expr?.kind === "container" ? expr.entries.map(({ value }) => value) : expr ? [id] : [];
}

/** The parts of a word between separators: `shelf` and `room` in `shelf__room`. */
export function partsOf(span: Span, separator: string): Span[] {
  let at = span.at;
  return span.word.split(separator).map((word) => {
    const part = { ...span, at, word };
    at += word.length + separator.length;
    return part;
  });
}

/** The symbol that a class or its bases have under a name. */
export function memberNamed(
  program: Program,
  cls: Definition,
  name: string,
): Definition | undefined {
  for (const { members, instanceMembers, file } of program.hierarchy.classesOf(cls)) {
    // Only Python declares an instance's fields on its class.
    const variable = members.get(name) ??
      (file.language.generatesMembers ? undefined : instanceMembers.get(name));
    if (variable) return variable.symbol ?? definitionsOf(variable)[0];
  }
  return undefined;
}

/** What a class or its bases assign to a name. */
export function settingOf(
  program: Program,
  cls: Definition,
  name: string,
): { readonly file: SourceFile; readonly id: ExprId } | undefined {
  const variable = program.hierarchy.classesOf(cls).find(({ members }) => members.has(name))
    ?.members.get(name);
  const id = variable?.fact.values.at(-1);
  return id === undefined ? undefined : { file: variable!.file, id };
}

/** The call whose result a variable is declared as. */
export function initializerOf(definition: Definition): Call | undefined {
  const { file, kind, name, parent } = definition;
  if (kind !== "variable") return undefined;
  // A field that a method also assigns has two variables, and the class's own declares it.
  const declared = parent?.kind === "class" ? parent.members.get(name) : undefined;
  const variable = declared?.symbol === definition ? declared : file.variableOf(definition);
  return callAt(file, variable?.fact.values.at(-1));
}

/** The class whose code holds a definition. */
export function classAround(definition: Definition | undefined): Definition | undefined {
  while (definition && definition.kind !== "class") definition = definition.parent;
  return definition;
}

/** The keywords and whole strings of a file that hold `word`, or all of them. */
export function wordsIn(file: SourceFile, word = ""): (Span & { readonly isKeyword: boolean })[] {
  const found = [];
  for (const [id, expr] of file.exprs.entries()) {
    if (expr.kind === "string" && !expr.partial && expr.text.includes(word)) {
      found.push({ file, id, at: expr.at, word: expr.text, isKeyword: false });
    }
    for (const { kind, name, at } of expr.kind === "call" ? expr.arguments : []) {
      if (kind === "keyword" && name.includes(word)) {
        found.push({ file, id, at, word: name, isKeyword: true });
      }
    }
  }
  return found;
}

/** The members that a file reads or writes under a name that `isWanted` passes. */
export function membersIn(
  file: SourceFile,
  isWanted: (name: string) => boolean,
): (Span & { readonly object: ExprId; readonly kind: "read" | "write" })[] {
  return file.exprs.flatMap((expr, id) => {
    if (expr.kind !== "member" || !isWanted(expr.name)) return [];
    const kind = expr.usage === "write" ? "write" : "read";
    return { file, id, at: expr.at, word: expr.name, object: expr.object, kind };
  });
}

/** Enough for a name bound to a choice of names; it also ends a cycle. */
const MAX_STEPS = 4;

/** The keys of an object that is written at `id`, or that a function written there returns. */
export function keysAt(file: SourceFile, id: ExprId): Span[] {
  const expr = file.exprs[id];
  const objects = expr?.kind === "definition"
    ? file.definitions[expr.definition].fact.returns
    : [id];
  return objects.map((it) => file.exprs[it])
    .flatMap((object) => object?.kind === "container" ? object.entries : [])
    .flatMap(({ key }) => stringAt(file, key) ?? []);
}
