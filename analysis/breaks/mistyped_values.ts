/**
 * Finds the values that plainly have the wrong type since a parameter, a result or a field was
 * declared anew: a string that is given for what is now a number, or a member that is read off a
 * result which no longer has it. Where no compiler enforces the types, only the latter fails. What
 * is not plain is left to `unchecked`.
 * @module
 */

import { type ExprId, Flag, type MemberExpr, NONE } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { isConstructor } from "../languages/languages.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { declaredMembersAt } from "./attribution.ts";
import { expectsFailure } from "./calls.ts";
import {
  type Comparison,
  isClassOrInterface,
  type PlacedExpr,
  placedExpr,
  type Side,
} from "./comparison.ts";
import { type Diagnostic, fateOf, locationOf } from "./diagnostic.ts";
import { isPositional } from "./misfits.ts";
import {
  awaitedType,
  excludes,
  fieldTypeOf,
  lacksMember,
  literalTypeAt,
  losesMember,
  type PlainType,
  plainTypeAt,
  requiresMember,
  resultTypeOf,
  UNKNOWN,
} from "./plain_types.ts";
import { containerOf } from "./receivers.ts";
import { checksArity, decoratorNames, keepsParameters } from "./signatures.ts";
import { typeChangesOf } from "./type_changes.ts";

export function* mistypedValues(comparison: Comparison): Iterable<Diagnostic> {
  const { after } = comparison;
  for (const { symbol, reason, reach } of typeChangesOf(comparison)) {
    const old = comparison.predecessor(symbol);
    if (!old || reach === "overrides" || symbol.fact.overloads.length > 0) continue;
    const { isFunction, file: { isTyped } } = after.definitionOf(symbol);
    if (!isFunction && symbol.kind !== "variable") continue;
    const misfits = isTyped ? [...(isFunction ? inCalls : inField)(comparison, old, symbol)] : [];
    const found = [
      ...misfits.filter(({ file }) => file.isTyped).map((place) =>
        [place, "this does not fit"] as const
      ),
      ...lostReads(comparison, old, symbol),
    ];
    for (const [place, fault] of found) {
      const { file, expr } = place;
      if (!checksArity(file) || expectsFailure(after.lines(file.path), expr.line)) continue;
      const message = `${reason}, which ${fault}`;
      yield { ...locationOf(after, place), cause: old, kind: "arguments", message, certain: true };
    }
  }
}

/** The values of a type that lost a member, where they go to another type that still requires it. */
export function* outgrownValues(comparison: Comparison): Iterable<Diagnostic> {
  const { after } = comparison;
  const { program } = after.graph;
  for (const { before: old, after: now } of comparison.symbols) {
    if (!old || old.name === now?.name || !isClassOrInterface(old.parent)) continue;
    const owner = comparison.successor(old.parent!);
    if (!owner || !after.file(owner.path)!.isTyped || after.symbolsNamed(old.name).length === 0) {
      continue;
    }
    const type = after.definitionOf(owner);
    if (!lacksMember(program, type, old.name)) continue;
    for (const file of new Set(after.placesNaming(owner).map(({ file }) => file))) {
      for (const id of file.isTyped ? file.exprs.keys() : []) {
        const [given, ...others] = givenAt(after, file, id);
        if (given?.kind !== "class" || given.definition !== type || others.length > 0) continue;
        const place = placedExpr(file, id)!;
        if (!requiresMember(wantedAt(after, file, id), old.name)) continue;
        if (expectsFailure(after.lines(file.path), place.expr.line)) continue;
        const message = `${fateOf(old, now)}, and this goes where "${old.name}" is still required`;
        const kind = now ? "renamed" : "removed";
        yield { ...locationOf(after, place), cause: old, kind, message, certain: true };
      }
    }
  }
}

/** The members that are read off a function's result or a field's value, whose new type lacks them. */
function* lostReads(
  { before, after }: Comparison,
  old: CodeSymbol,
  now: CodeSymbol,
): Iterable<readonly [PlacedExpr, string]> {
  const [was, is] = [before.definitionOf(old), after.definitionOf(now)];
  const isCalled = is.isFunction && !is.is(Flag.getter);
  const typeOf = ({ graph: { program } }: Side, one: Definition) =>
    (one.isFunction ? resultTypeOf : fieldTypeOf)(program, one);
  const [had, has] = [typeOf(before, was), typeOf(after, is)];
  const isPlain = is.is(Flag.getter) || decoratorNames(is).every(keepsParameters);
  if (had === UNKNOWN || has === UNKNOWN || !isPlain) return;
  // Where a coroutine is not awaited, its annotation is not yet its type.
  const isCoroutine = is.is(Flag.async) && !is.file.language.hasPromises;
  for (const { file, id } of after.placesNaming(now)) {
    const source = isCalled ? file.callOf(id) : id;
    if (source === undefined || after.meanings.referents(file, id).length !== 1) continue;
    for (const [read, isAwaited] of readsOff(file, source)) {
      const { name } = read.expr as MemberExpr;
      const [from, to] = [had, has].map((type) => isAwaited ? awaitedType(type) : type);
      if (isCoroutine && !isAwaited) continue;
      if (losesMember([before.graph.program, from], [after.graph.program, to], file, name)) {
        yield [read, `has no "${name}"`];
      }
    }
  }
}

/** The members that are read off an expression, at once or through a variable that has no type. */
function* readsOff(
  file: SourceFile,
  id: ExprId,
  isAwaited = false,
): Iterable<[PlacedExpr, isAwaited: boolean]> {
  for (const { kind, by } of file.consumersOf(id)) {
    const user = kind === "part" || kind === "read" ? file.exprs[by] : undefined;
    if (user?.kind === "member" && user.usage === "read") yield [placedExpr(file, by)!, isAwaited];
    else if (user?.kind === "await") yield* readsOff(file, by, true);
    else if (user?.kind === "name" && file.assignmentsOf(by).length === 1) {
      const isInferred = file.facts.variables[user.variable].annotation === NONE;
      if (isInferred) yield* readsOff(file, by, isAwaited);
    }
  }
}

function* inCalls(comparison: Comparison, old: CodeSymbol, now: CodeSymbol): Iterable<PlacedExpr> {
  const { before, after } = comparison;
  const [was, is] = [before.definitionOf(old), after.definitionOf(now)];
  for (const { path, exprId, expr } of after.graph.usesOf(now).sitesNaming) {
    const file = after.file(path)!;
    if (expr.kind !== "call" || calleeAt(after, file, exprId) !== is) continue;
    const isWrong = (side: Side, callee: Definition) =>
      excludes(after.graph.program, ...resultFlow(side, callee, after, file, exprId)) ||
      expr.arguments.some(({ value }, position) =>
        expr.arguments.slice(0, position + 1).every(({ kind }) => kind === "positional") &&
        excludes(after.graph.program, givenAt(after, file, value), takenBy(side, callee, position))
      );
    if (isWrong(after, is) && !isWrong(before, was)) yield placedExpr(file, exprId)!;
  }
}

function* inField(comparison: Comparison, old: CodeSymbol, now: CodeSymbol): Iterable<PlacedExpr> {
  const { before, after } = comparison;
  const { program } = after.graph;
  const [had, has] = [
    fieldTypeOf(before.graph.program, before.definitionOf(old)),
    fieldTypeOf(program, after.definitionOf(now)),
  ];
  const isLocked = (now.fact.flags & ~old.fact.flags & Flag.readonly) !== 0;
  for (const place of has === UNKNOWN && !isLocked ? [] : after.placesNaming(now)) {
    const { file, id, expr } = place;
    if (declaredMembersAt(after, place).length !== 1) continue;
    const literal = containerOf(place);
    const written = literal === undefined
      ? file.facts.stores.find(({ target }) => target === id)?.value
      : valueUnder(after, file, literal, id);
    const isRead = expr.kind === "member" && expr.usage === "read";
    const isWrong = (type: PlainType) =>
      written !== undefined
        ? excludes(program, givenAt(after, file, written), type)
        : isRead && excludes(program, type, wantedAt(after, file, id));
    const isRefused = isLocked && expr.kind === "member" && expr.usage === "write" &&
      !isConstructor(file.definitions[expr.owner]);
    if (isRefused || (isWrong(has) && !isWrong(had))) yield place;
  }
}

/** Undefined where the literal is cast, or may be of another type that does not have the key. */
function valueUnder(side: Side, file: SourceFile, id: ExprId, key: ExprId): ExprId | undefined {
  const literal = file.exprs[id];
  const isCast = file.consumersOf(id).some(({ kind, by }) => {
    const user = file.exprs[by];
    return kind === "part" && user.kind === "typed" && user.how === "cast";
  });
  if (literal.kind !== "container" || isCast) return undefined;
  const [owner, ...others] = side.meanings.expectedOwners(file, id);
  const isPlain = owner?.kind === "instance" && !owner.omitted && others.length === 0;
  return isPlain ? literal.entries.find((entry) => entry.key === key)?.value : undefined;
}

/** The type of a call's result, and the type that is wanted where it goes. */
function resultFlow(
  { graph }: Side,
  callee: Definition,
  side: Side,
  file: SourceFile,
  call: ExprId,
): [PlainType, PlainType] {
  const result = resultTypeOf(graph.program, callee);
  const wait = file.consumersOf(call)
    .find(({ kind, by }) => kind === "part" && file.exprs[by].kind === "await");
  const returner = file.consumersOf(call).find(({ kind }) => kind === "result");
  const isAwaited = wait || (returner && file.definitions[returner.by].is(Flag.async));
  return [isAwaited ? awaitedType(result) : result, wantedAt(side, file, wait?.by ?? call)];
}

/** The one function that a written call runs, or is declared to run. */
function calleeAt(side: Side, file: SourceFile, id: ExprId): Definition | undefined {
  const call = file.exprs[id];
  if (call.kind !== "call" || (call.form !== "call" && call.form !== "new")) return undefined;
  const [edge, ...others] = side.meanings.site(file, id)?.edges
    .filter(({ via }) => via !== "override" && via !== "implementation") ?? [];
  if (!edge || others.length > 0 || !edge.passesArguments || edge.arguments) return undefined;
  const callee = side.definitionOf(edge.callee);
  const isDeclared = edge.certainty === "exact" || callee.is(Flag.signature);
  return isDeclared && edge.bound === 0 && callee.isFunction && callee.fact.overloads.length === 0
    ? callee
    : undefined;
}

function takenBy({ graph }: Side, { file, fact }: Definition, position: number): PlainType {
  const parameter = fact.parameters[position];
  return parameter && isPositional(parameter)
    ? plainTypeAt(graph.program, file, parameter.annotation)
    : UNKNOWN;
}

/** The type of a literal, of `new C()`, or of a name that is declared with one. */
function givenAt({ graph: { program } }: Side, file: SourceFile, id: ExprId): PlainType {
  const expr = file.exprs[id];
  if (expr.kind === "call" && expr.form === "new") return plainTypeAt(program, file, expr.callee);
  if (expr.kind !== "name" || expr.variable === NONE) return literalTypeAt(file, id);
  if (expr.usage !== "read") return UNKNOWN;
  const [source, ...others] = file.assignmentsOf(id).map((id) => file.exprs[id]);
  if (source?.kind === "typed" || others.length > 0) return UNKNOWN;
  const annotation = source?.kind === "parameter"
    ? file.definitions[source.definition].fact.parameters[source.index].annotation
    : file.facts.variables[expr.variable].annotation;
  return plainTypeAt(program, file, annotation);
}

/** The type that is declared for the variable, result or parameter that an expression goes to. */
function wantedAt(side: Side, file: SourceFile, id: ExprId): PlainType {
  const { program } = side.graph;
  for (const { kind, by } of file.consumersOf(id)) {
    if (kind === "variable") return plainTypeAt(program, file, file.facts.variables[by].annotation);
    if (kind === "result") {
      const { fact } = file.definitions[by];
      const type = fact.flags & Flag.generator
        ? UNKNOWN
        : plainTypeAt(program, file, fact.declared);
      return fact.flags & Flag.async ? awaitedType(type) : type;
    }
    const call = kind === "part" ? file.exprs[by] : undefined;
    if (call?.kind !== "call" || call.arguments.some(({ kind }) => kind !== "positional")) continue;
    const callee = calleeAt(side, file, by);
    if (callee) return takenBy(side, callee, call.arguments.findIndex(({ value }) => value === id));
  }
  return UNKNOWN;
}
