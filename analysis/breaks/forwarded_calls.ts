/**
 * Finds the arguments that reach a changed function by way of another: those given beside it, as in
 * `to_thread(crunch, rows)`, and those that a function hands on in its `*args` and `**kwargs`.
 * @module
 */

import { lastName } from "../collect/children.ts";
import type { Argument, CallExpr, ExprId } from "../collect/facts.ts";
import type { CodeSymbol, Edge } from "../graph/model.ts";
import { isConstructor } from "../languages/languages.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { type Comparison, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, labelOf, locationOf } from "./diagnostic.ts";
import { describeMisfit, isProved, isRest, misfitOf } from "./misfits.ts";
import {
  decoratorNames,
  keepsParameters,
  renamedParameters,
  signaturesOf,
  takesCallsAsBefore,
} from "./signatures.ts";

export function* forwardedCalls(comparison: Comparison): Iterable<Diagnostic> {
  const side = comparison.after;
  for (const { before, after, aspects } of comparison.symbols) {
    if (!before || !after || !aspects.includes("signature")) continue;
    const definition = side.definitionOf(after);
    if (!definition.isFunction || !definition.file.language.hasKeywordArguments) continue;
    if (takesCallsAsBefore(before, after)) continue;
    const isPlain = decoratorNames(definition).every(keepsParameters);
    for (const call of [...givenBeside(side, after), ...handedOnTo(side, after)]) {
      yield* judged(comparison, before, after, { ...call, isSure: call.isSure && isPlain });
    }
  }
}

/** Whether a library calls the function that an expression gives, with all its arguments in sight. */
export function isRunInSight(side: Side, file: SourceFile, id: ExprId): boolean {
  return [...runnersOf(side, file, id)].some(({ runner }) => !runner.isPartial);
}

/** A call, with the arguments that come of it for the changed function. */
interface Forwarded {
  readonly file: SourceFile;
  readonly id: ExprId;
  readonly given: readonly Argument[];
  /** How many leading parameters are filled before them. */
  readonly bound: number;
  /** Whether more arguments may join them on the way. */
  readonly isPartial: boolean;
  readonly isSure: boolean;
}

function* judged(
  comparison: Comparison,
  old: CodeSymbol,
  now: CodeSymbol,
  { file, id, given, bound, isPartial, isSure }: Forwarded,
): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const signatures = signaturesOf(after, now, bound);
  const oldSignatures = signaturesOf(before, old, bound);
  const misfit = misfitOf(signatures, given, oldSignatures[0]);
  if (!misfit || !isProved(misfit)) return;
  if (isPartial && (misfit.kind === "missing" || misfit.kind === "inserted")) return;
  const oldMisfit = misfitOf(oldSignatures, given);
  if (oldMisfit && describeMisfit(oldMisfit) === describeMisfit(misfit)) return;
  const place = placedExpr(file, id)!;
  const name = labelOf(isConstructor(now) ? now.parent! : now);
  const diagnostic: Diagnostic = {
    ...locationOf(after, place),
    cause: old,
    kind: "arguments",
    message: `${name} gets these arguments, and ${describeMisfit(misfit)}`,
    certain: isSure,
    likely: true,
  };
  const renames = renamedParameters(comparison, old, now);
  const stale = given.filter(({ kind, name }) => kind === "keyword" && renames.has(name));
  if (stale.length === 0) return yield diagnostic;
  const own = new Set((place.expr as CallExpr).arguments);
  for (const { name: from, at } of stale.filter((argument) => own.has(argument))) {
    const to = renames.get(from)!;
    yield {
      ...diagnostic,
      at,
      line: after.lineAt(file.path, at),
      message: `the parameter "${from}" of ${name} was renamed to "${to}"`,
      repair: isSure
        ? { kind: "rename", from, to, target: now, role: "keyword", place }
        : undefined,
    };
  }
}

/** A library function that calls its argument at `position` with the arguments that follow. */
interface Runner {
  readonly name: RegExp;
  readonly position: number;
  /** False where it keeps the keywords for itself. */
  readonly passesKeywords: boolean;
  readonly isPartial?: boolean;
}

const RUNNERS: readonly Runner[] = [
  { name: /^functools\.partial$/, position: 0, passesKeywords: true, isPartial: true },
  { name: /^(asyncio\.to_thread|atexit\.register)$/, position: 0, passesKeywords: true },
  { name: /^concurrent\.futures\..*\.submit$/, position: 0, passesKeywords: true },
  { name: /\.(run_in_threadpool|BackgroundTasks\.add_task)$/, position: 0, passesKeywords: true },
  { name: /^(anyio|trio)\.to_thread\.run_sync$/, position: 0, passesKeywords: false },
  { name: /\.run_in_executor$/, position: 1, passesKeywords: false },
];

function* givenBeside(side: Side, callee: CodeSymbol): Iterable<Forwarded> {
  const named = isConstructor(callee) ? callee.parent! : callee;
  for (const { file, id } of side.placesNaming(named)) {
    for (const { runner, call, by } of runnersOf(side, file, id)) {
      const values = side.meanings.values(file, id);
      const hasReceiver = values.some((value) => value.kind === "function" && value.receiver);
      yield {
        file,
        id: by,
        given: call.arguments.slice(runner.position + 1)
          .filter(({ kind }) => runner.passesKeywords || kind !== "keyword"),
        bound: Number(hasReceiver || named !== callee),
        isPartial: runner.isPartial ?? false,
        isSure: side.meanings.referents(file, id).length === 1,
      };
    }
  }
}

function* runnersOf(
  side: Side,
  file: SourceFile,
  id: ExprId,
): Iterable<{ runner: Runner; call: CallExpr; by: ExprId }> {
  for (const { kind, by } of file.consumersOf(id)) {
    const call = file.exprs[by];
    if (kind !== "part" || call.kind !== "call" || call.callee === id) continue;
    const name = outsideNameOf(side, file, call.callee);
    const runner = RUNNERS.find((runner) => runner.name.test(name));
    if (runner && call.arguments[runner.position]?.value === id) yield { runner, call, by };
  }
}

/** For a method of a library's object, the name of its class leads. */
function outsideNameOf({ graph, meanings }: Side, file: SourceFile, id: ExprId): string {
  const callee = file.exprs[id];
  const own = graph.program.externalNameOf(file, id);
  if (own !== undefined || callee.kind !== "member") return own ?? "";
  const receivers = meanings.values(file, callee.object);
  if (receivers.some(({ kind }) => kind === "instance")) return "";
  // `with ThreadPoolExecutor() as pool` gives whatever the library's `__enter__` does.
  const [entered] = file.assignmentsOf(callee.object).map((id) => file.exprs[id]);
  const made = entered?.kind === "operator"
    ? file.exprs[entered.left]
    : entered ?? file.exprs[callee.object];
  const cls = made?.kind === "call" ? graph.program.externalNameOf(file, made.callee) : undefined;
  const declared = receivers.find((value) => value.kind === "external")?.name;
  return `${cls ?? declared ?? ""}.${lastName(file.exprs, id)}`;
}

/** A chain of subclasses that each pass their keywords up is followed this far. */
const MOST_FORWARDERS = 4;

function* handedOnTo(side: Side, callee: CodeSymbol): Iterable<Forwarded> {
  for (const edge of side.edgesTo(callee)) {
    const { expr } = edge.site;
    if (expr.kind === "call") {
      yield* throughKeywords(side, edge, expr.arguments, edge.bound, true, 0);
    }
  }
}

/** Any other read of a rest parameter may take an argument out, or put one in. */
function isReadOnce(file: SourceFile, parameter: ExprId): boolean {
  return file.consumersOf(parameter).filter(({ kind }) => kind === "read").length === 1;
}

/** Where `edge`'s call spreads its function's `**kwargs`, the calls of that function. */
function* throughKeywords(
  side: Side,
  { site: { path, within, expr }, certainty, passesArguments }: Edge,
  given: readonly Argument[],
  bound: number,
  wasSure: boolean,
  depth: number,
): Iterable<Forwarded> {
  const rest = within.fact.parameters.find(({ kind }) => kind === "keyword_rest");
  const home = side.file(path);
  if (!rest || !home || !passesArguments || expr.kind !== "call" || depth === MOST_FORWARDERS) {
    return;
  }
  const spread = expr.arguments.find(({ kind, value }) =>
    kind === "keyword_spread" && home.assignmentsOf(value).includes(rest.expr)
  );
  if (!spread) return;
  const isUntouched = isReadOnce(home, rest.expr);
  const isSure = wasSure && isUntouched && certainty === "exact" &&
    decoratorNames(side.definitionOf(within)).every(keepsParameters);
  const star = within.fact.parameters.findIndex(({ kind }) => kind === "rest");
  const args = within.fact.parameters[star]?.expr;
  const starred = star >= 0 && isReadOnce(home, args) &&
    expr.arguments.find(({ kind, value }) =>
      kind === "spread" && home.assignmentsOf(value).includes(args)
    );
  const taken = new Set(within.fact.parameters.filter((p) => !isRest(p)).map(({ name }) => name));
  for (const outer of side.edgesTo(within)) {
    const { site } = outer;
    const file = side.file(site.path);
    if (!file || site.expr.kind !== "call" || !outer.passesArguments) continue;
    const passed = site.expr.arguments.filter(({ kind, name }) =>
      kind === "keyword_spread" || (kind === "keyword" && !taken.has(name))
    );
    const positional = site.expr.arguments.filter(({ kind }) => !kind.startsWith("keyword"));
    const isCounted = positional.every(({ kind }) => kind === "positional");
    const own = given.filter((argument) => argument !== spread).flatMap((argument) =>
      argument === starred && isCounted
        ? positional.slice(Math.max(0, star - outer.bound))
        : argument
    );
    const all = [...own, ...passed];
    const isExact = isSure && outer.certainty === "exact";
    if (isUntouched || passed.length > 0) {
      yield { file, id: site.exprId, given: all, bound, isPartial: !isUntouched, isSure: isExact };
    }
    yield* throughKeywords(side, outer, all, bound, isExact, depth + 1);
  }
}
