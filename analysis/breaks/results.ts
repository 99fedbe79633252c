/**
 * Finds the places that take a function's result in a way that no longer suits it: it became async
 * or stopped being so, it became a property or stopped being one, or it is a tuple of another length.
 * @module
 */

import { contractOf } from "../change/contract.ts";
import type { UnitTokens } from "../change/model.ts";
import { type Expr, type ExprId, Flag, type IndexExpr } from "../collect/facts.ts";
import type { CodeSymbol, Edge } from "../graph/model.ts";
import { lastName } from "../collect/children.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { type Comparison, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, labelOf } from "./diagnostic.ts";
import { checksArity, decoratorNames, keepsParameters } from "./signatures.ts";

export function* misusedResults(comparison: Comparison): Iterable<Diagnostic> {
  for (const { before, after } of comparison.symbols) {
    if (!before || !after) continue;
    const flipped = before.fact.flags ^ after.fact.flags;
    yield* unpackings(comparison, before, after);
    if (flipped & Flag.async) yield* asyncUses(comparison, before, after);
    if (flipped & Flag.getter && after.kind === "method") {
      yield* propertyUses(comparison, before, after);
    }
  }
}

function* asyncUses(
  comparison: Comparison,
  before: CodeSymbol,
  after: CodeSymbol,
): Iterable<Diagnostic> {
  const isAsync = (after.fact.flags & Flag.async) !== 0;
  const { hasPromises } = comparison.after.file(after.path)!.language;
  const oldText = comparison.before.text(before.path).slice(before.fact.start, before.fact.end);
  // JavaScript may await anything, and a function that returned a promise was async all along.
  if (hasPromises && (!isAsync || /\bPromise\b|\.then\(/.test(oldText))) return;
  for (const edge of comparison.after.edgesTo(after)) {
    const { site } = edge;
    if (site.expr.kind !== "call" || site.expr.form === "decorator" || !edge.passesArguments) {
      continue;
    }
    const file = comparison.after.file(site.path)!;
    const uses = new Set(resultUses(file, site.exprId, 0));
    if (uses.has("awaited") === isAsync || (!isAsync && !uses.has("awaited"))) continue;
    const place = placedExpr(file, site.exprId)!;
    // A promise that nobody waits for still runs; a coroutine does not.
    const isFloating = hasPromises && uses.size === 0 && startsStatement(comparison, edge);
    yield {
      within: site.within,
      line: site.line,
      at: site.at,
      cause: before,
      kind: "async",
      message: `${labelOf(after)} is ${
        isAsync ? "now async, and this does not await it" : "no longer async, and this awaits it"
      }`,
      certain: edge.certainty === "exact" && comparison.isUnedited(place) && !isFloating &&
        !(isAsync && uses.has("handed on")) &&
        (isAsync || !mayReturnAwaitable(comparison.after.file(after.path)!, after)),
    };
  }
}

type ResultUse = "awaited" | "handed on" | "used";

/** Functions and methods that wait for what they are given, or are called on. */
const WAITS =
  /^(then|catch|finally|all|allSettled|race|any|resolve|run|run_until_complete|gather|wait|wait_for|create_task|ensure_future|shield|run_coroutine_threadsafe)$/;
/** The expressions that give the value on as it is. */
const PASSES_ON: ReadonlySet<Expr["kind"]> = new Set(["name", "either", "typed", "container"]);
const MAX_STEPS = 4;

function* resultUses(file: SourceFile, id: ExprId, steps: number): Iterable<ResultUse> {
  for (const { kind, by } of file.consumersOf(id)) {
    if (kind === "variable") continue;
    if (kind === "result") {
      const { flags, name } = file.definitions[by].fact;
      if (flags & Flag.async) yield file.language.hasPromises ? "awaited" : "used";
      else yield name && file.definitions[by].fact.kind !== "test" ? "used" : "handed on";
      continue;
    }
    const user = kind === "part" || kind === "read" ? file.exprs[by] : undefined;
    if (user?.kind === "await" || (user?.kind === "element" && user.async)) yield "awaited";
    else if (user?.kind === "operator" && user.method === "__aenter__") yield "awaited";
    else if (user?.kind === "member") yield WAITS.test(user.name) ? "awaited" : "used";
    else if (user?.kind === "call") {
      yield WAITS.test(lastName(file.exprs, user.callee) ?? "") ? "awaited" : "used";
    } else if (!user || !PASSES_ON.has(user.kind)) yield "used";
    else if (steps < MAX_STEPS) yield* resultUses(file, by, steps + 1);
    else yield "handed on";
  }
}

function startsStatement({ after }: Comparison, { site }: Edge): boolean {
  const text = after.text(site.path);
  const lead = text.slice(text.lastIndexOf("\n", site.at) + 1, site.at);
  return /(^|[;{])\s*(void\s+)?[\w$.?]*$/.test(lead);
}

/** A plain function that returns another's result may be handing on a coroutine. */
function mayReturnAwaitable(file: SourceFile, { fact }: CodeSymbol): boolean {
  return fact.returns.some((id) => file.exprs[id].kind === "call");
}

function* propertyUses(
  comparison: Comparison,
  before: CodeSymbol,
  after: CodeSymbol,
): Iterable<Diagnostic> {
  const isProperty = (after.fact.flags & Flag.getter) !== 0;
  for (const place of comparison.after.placesNaming(after)) {
    const isCalled = place.file.callOf(place.id) !== undefined;
    if (place.expr.kind !== "member" || isCalled !== isProperty) continue;
    if (!comparison.isUnedited(place)) continue;
    const { line, at } = place.expr;
    const now = isProperty ? "property, and this calls it" : "method, and this does not call it";
    const message = `${labelOf(after)} is now a ${now}`;
    yield {
      within: comparison.after.owner(place),
      line,
      at,
      cause: before,
      kind: "arguments",
      message,
      certain: true,
    };
  }
}

/** `a, b = pair()`, where `pair` returned two values and now returns another number. */
function* unpackings(
  comparison: Comparison,
  before: CodeSymbol,
  after: CodeSymbol,
): Iterable<Diagnostic> {
  const { tokens, aspects } = comparison.changeOf(after)!;
  const isRewritten = aspects.includes("body") && after.fact.returns.length > 0;
  const [written, declared] = [
    isRewritten ? [tokens?.before, tokens?.after].map(tupleLength) : [],
    [declaredLength(comparison.before, before), declaredLength(comparison.after, after)],
  ];
  const [had, has] = declared.map((length, side) => written[side] ?? length);
  if (had === undefined || has === undefined || had === has) return;
  const isPlain = decoratorNames(comparison.after.definitionOf(after)).every(keepsParameters);
  for (const { site, certainty, passesArguments } of comparison.after.edgesTo(after)) {
    const file = comparison.after.file(site.path);
    if (!file || !passesArguments) continue;
    const positions = unpackedPositions(file, site.exprId);
    const count = Math.max(0, ...positions.map((position) => position + 1));
    // A JavaScript pattern may leave values over, and so may one with a starred name.
    const isWhole = file.language.checksArity && new Set(positions).size === count;
    if (count === 0 || count > had || !(count > has || (isWhole && count === had))) continue;
    const { within, line, at } = site;
    const message = `${labelOf(after)} now returns ${has} values, and this unpacks ${count}`;
    const certain = isPlain && certainty === "exact" && checksArity(file);
    yield { within, line, at, cause: before, kind: "arguments", message, certain, likely: true };
  }
}

/** The length of the tuples that a function writes out, where it returns nothing else. */
function tupleLength(tokens: UnitTokens | undefined): number | undefined {
  const [shape = "", ...others] = tokens ? contractOf(tokens).shapes : [];
  const length = /^tuple of (\d+)$/.exec(shape)?.[1];
  return length && others.length === 0 ? Number(length) : undefined;
}

/** The length of the tuple that a function is declared to return, or to promise. */
function declaredLength(side: Side, { path, fact }: CodeSymbol): number | undefined {
  const { exprs } = side.file(path)!;
  const nameOf = (type: Expr | undefined) => type?.kind === "index" && lastName(exprs, type.object);
  let type: Expr | undefined = fact.overloads.length === 0 ? exprs[fact.declared] : undefined;
  if (type?.kind === "index" && nameOf(type) === "Promise") type = exprs[type.keys[0]];
  if (type?.kind === "container") {
    return type.entries.some(({ spread }) => spread) ? undefined : type.entries.length;
  }
  const isTuple = /^[tT]uple$/.test(nameOf(type) || "") &&
    !/\.\.\.\s*\]|[[,]\s*(\*|Unpack\b)/.test(
      side.text(path).slice((type as IndexExpr).at, fact.bodyStart),
    );
  return isTuple ? (type as IndexExpr).keys.length : undefined;
}

/** NONE stands for a starred name. */
function unpackedPositions(file: SourceFile, id: ExprId): number[] {
  return file.consumersOf(id).flatMap(({ kind, by }) => {
    const user = kind === "part" ? file.exprs[by] : undefined;
    if (user?.kind === "await") return unpackedPositions(file, by);
    return user?.kind === "element" ? user.position : [];
  });
}
