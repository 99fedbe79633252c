/**
 * Finds the calls whose arguments no longer fit. It picks the calls that a change can have harmed,
 * asks `misfits.ts` what is wrong with each, and weighs how sure that is.
 * @module
 */

import { type CallExpr, type Expr, Flag } from "../collect/facts.ts";
import { callGiven } from "../frameworks/syntax.ts";
import { edgeTo } from "../graph/edges.ts";
import type { CallSite, CodeSymbol, Edge } from "../graph/model.ts";
import { extendsGlobals } from "../graph/uses/whole_objects.ts";
import { isConstructor } from "../languages/languages.ts";
import { lastName } from "../collect/children.ts";
import {
  type Comparison,
  type PlacedExpr,
  placedExpr,
  type Side,
  type SymbolChange,
} from "./comparison.ts";
import { type Diagnostic, labelOf, locationOf } from "./diagnostic.ts";
import { isRunInSight } from "./forwarded_calls.ts";
import {
  describeMisfit,
  isNoWorse,
  isProved,
  isRequired,
  type Misfit,
  misfitOf,
  shiftOf,
} from "./misfits.ts";
import { spelledOut } from "./spread_arguments.ts";
import { suggests } from "./receivers.ts";
import {
  checksArity,
  decoratorNames,
  keepsParameters,
  parametersToPass,
  renamedParameters,
  signaturesOf,
  takesCallsAsBefore,
} from "./signatures.ts";

export function* misfitCalls(comparison: Comparison): Iterable<Diagnostic> {
  const { after } = comparison;
  const edges: Edge[] = [];
  /** The constructors that are gone, by the calls that ran them. */
  const lost = new Map<Expr, CodeSymbol>();
  for (const change of comparison.symbols) {
    const isLost = change.before && !change.after && isConstructor(change.before);
    for (const callee of alteredCallees(comparison, change)) {
      for (const edge of after.edgesTo(callee)) {
        edges.push(edge);
        if (isLost && ranBefore(comparison, edge, change.before!)) {
          lost.set(edge.site.expr, change.before!);
        }
      }
      for (const edge of supposedEdges(after, callee)) edges.push(edge);
    }
    for (const site of editedCalls(comparison, change)) {
      for (const edge of site.edges) if (edge.certainty === "exact") edges.push({ site, ...edge });
    }
    yield* callbacksNeedingMore(comparison, change);
  }
  // A call may be edited along with its callee, and so be listed twice.
  const checked = new Set<string>();
  for (const edge of edges) {
    const { expr, path, exprId } = edge.site;
    const key = [path, exprId, edge.callee.id, edge.via, edge.bound].join("\0");
    if (expr.kind !== "call" || !edge.passesArguments || checked.has(key)) continue;
    checked.add(key);
    if (!hasPlainArguments(after, path, expr)) continue;
    const callee = lost.get(expr) ?? formerCallee(comparison, edge.callee);
    if (callee) {
      const given = edge.arguments ??
        spelledOut(after.graph.program, after.file(path)!, expr.arguments);
      yield* new CallCheck(comparison, edge, { ...expr, arguments: given }, callee).diagnostics();
    }
  }
}

/** One call of one callee, set against what both were before the change. */
class CallCheck {
  readonly #place: PlacedExpr;
  /** The same call before the change. Undefined for new code. */
  readonly #former: PlacedExpr | undefined;
  readonly #renames: ReadonlyMap<string, string>;

  constructor(
    private readonly comparison: Comparison,
    private readonly edge: Edge,
    private readonly call: CallExpr,
    private readonly oldCallee: CodeSymbol,
  ) {
    this.#place = placedExpr(comparison.after.file(edge.site.path)!, edge.site.exprId)!;
    this.#former = comparison.counterpart(this.#place);
    this.#renames = renamedParameters(comparison, oldCallee, edge.callee);
  }

  /** One for each keyword that still has a renamed parameter's name; otherwise one for the call. */
  diagnostics(): Diagnostic[] {
    const { comparison: { after }, edge: { site, callee, via }, call } = this;
    const misfit = this.#newMisfit();
    if (!misfit || expectsFailure(after.lines(site.path), site.line)) return [];
    const { file } = this.#place;
    const isSure = this.#surelyReachesCallee();
    // Another implementation of a JavaScript method may take the arguments that this one leaves.
    if (misfit.kind === "surplus" && !isSure && !file.language.checksArity) return [];
    const name = labelOf(isConstructor(callee) ? callee.parent! : callee);
    const isWrong = isProved(misfit) && this.#seesThroughDecorators();
    const diagnostic: Diagnostic = {
      within: site.within,
      line: site.line,
      at: site.at,
      cause: this.oldCallee,
      kind: "arguments",
      message: `${name} ${describeMisfit(misfit)}`,
      certain: isWrong && isSure && checksArity(file),
      likely: isWrong && (via !== "name" || suggests(after, file, call.callee, callee)),
    };
    const stale = call.arguments.filter((a) => a.kind === "keyword" && this.#renames.has(a.name));
    if (stale.length === 0) return [diagnostic];
    const hasOneCallee = isSure &&
      site.edges.every((other) => other.callee === callee || STAND_INS.has(other.via));
    const written = (site.expr as CallExpr).arguments;
    return stale.map((argument) => {
      const { name: from, at } = argument;
      const to = this.#renames.get(from)!;
      const isSpread = !this.edge.arguments && !written.includes(argument);
      return {
        ...diagnostic,
        at,
        line: after.lineAt(site.path, at),
        message: `the parameter "${from}" of ${name} was renamed to "${to}"`,
        repair: !hasOneCallee
          ? undefined
          : isSpread
          ? { kind: "replace", from, to }
          : { kind: "rename", from, to, target: callee, role: "keyword", place: this.#place },
      };
    });
  }

  /** What is wrong with the call now, and was not before. */
  #newMisfit(): Misfit | undefined {
    const { comparison, oldCallee, call, edge: { callee, bound } } = this;
    const signatures = signaturesOf(comparison.after, callee, bound);
    if (signatures.length === 0) return undefined;
    const becameMethod = oldCallee.kind === "function" && callee.kind === "method";
    const oldSignatures = signaturesOf(comparison.before, oldCallee, becameMethod ? 0 : bound);
    const misfit = misfitOf(signatures, call.arguments, oldSignatures[0]);
    const former = this.#former;
    const oldMisfit = former?.expr.kind === "call" &&
      misfitOf(
        oldSignatures,
        this.#formerArguments(former) ??
          spelledOut(comparison.before.graph.program, former.file, former.expr.arguments),
      );
    if (oldMisfit && isNoWorse(oldMisfit, misfit)) return undefined;
    if (misfit) return misfit;
    // A call that fits and was edited along with its callee is taken to be meant as it stands.
    const isUnedited = former && comparison.isSameCall(former, this.#place);
    if (!isUnedited || oldSignatures.length !== 1) return undefined;
    const change = {
      before: oldSignatures[0],
      after: signatures[0],
      renames: this.#renames,
      hasSameBody: comparison.changeOf(callee)?.aspects.includes("body") === false,
    };
    return shiftOf(change, call.arguments);
  }

  /** What the call gave its callee before, where a framework repacks the arguments. */
  #formerArguments({ file, id }: PlacedExpr): Edge["arguments"] {
    return this.edge.arguments && this.comparison.before.meanings.site(file, id)?.edges
      .find(({ callee }) => callee === this.oldCallee)?.arguments;
  }

  #surelyReachesCallee(): boolean {
    const { certainty, site: { edges, doubt, external } } = this.edge;
    return certainty === "exact" || (edges.length === 1 && !doubt && !external);
  }

  /** A decorator may alter the parameters, unless it is known not to or this call got past it before. */
  #seesThroughDecorators(): boolean {
    const { before, after } = this.comparison;
    const decorators = decoratorNames(after.definitionOf(this.edge.callee));
    return decorators.every(keepsParameters) ||
      (this.#former?.expr.kind === "call" &&
        decorators.join() === decoratorNames(before.definitionOf(this.oldCallee)).join());
  }
}

/** The rules of edges to what runs in the named callee's place, and takes the same keywords. */
const STAND_INS = new Set(["override", "wrapper"]);

/** Tags and tagged templates pass arguments that the source does not list. */
function hasPlainArguments(side: Side, path: string, { form }: CallExpr): boolean {
  switch (form) {
    case "call":
    case "new":
      return true;
    case "decorator":
      return side.file(path)!.language.decoratorsRebind;
    case "jsx":
    case "tagged":
      return false;
  }
}

function ranBefore(comparison: Comparison, { site }: Edge, callee: CodeSymbol): boolean {
  const old = comparison.counterpart(placedExpr(comparison.after.file(site.path)!, site.exprId)!);
  const was = old && comparison.before.meanings.site(old.file, old.id);
  return !!was && edgeTo(was, callee)?.certainty === "exact";
}

/** What took a callee's calls before the change. For a new constructor, that is its class. */
function formerCallee(comparison: Comparison, callee: CodeSymbol): CodeSymbol | undefined {
  return comparison.predecessor(callee) ??
    (isConstructor(callee) ? comparison.predecessor(callee.parent!) : undefined);
}

/** The symbols whose calls must be looked at again: a class's too, for its constructor or fields. */
function alteredCallees(
  comparison: Comparison,
  { before, after, aspects, status }: SymbolChange,
): readonly CodeSymbol[] {
  const hasNewHead = aspects.includes("signature") || aspects.includes("decorators");
  if (before && after && (hasNewHead || before.kind !== after.kind) && after.kind !== "variable") {
    const isHarmless = !aspects.includes("decorators") && takesCallsAsBefore(before, after);
    return isHarmless ? [] : [after];
  }
  const member = (after ?? before)!;
  const onlyFollowsItsClass = before?.name === after?.name && aspects.length === 0;
  if (member.parent?.kind !== "class" || onlyFollowsItsClass) return [];
  const cls = after ? member.parent : comparison.successor(member.parent);
  if (!cls || !comparison.predecessor(cls)) return [];
  if (isConstructor(member)) return status === "changed" ? [] : [cls];
  // The fields of a dataclass or a named tuple are its constructor's parameters.
  const mayBeRecord = comparison.after.file(cls.path)!.language.generatesMembers &&
    (cls.fact.decorators.length > 0 || cls.fact.bases.length > 0);
  return member.kind === "variable" && mayBeRecord
    ? [cls, ...comparison.after.graph.subclassesOf(cls)]
    : [];
}

/** The edges that there would be if the calls that could not be ruled out were the callee's. */
function supposedEdges(side: Side, callee: CodeSymbol): Edge[] {
  if (callee.kind !== "method" || isConstructor(callee)) return [];
  const bound = Number(
    side.file(callee.path)!.language.bindsReceiver && !(callee.fact.flags & Flag.static),
  );
  const isOnAny = extendsGlobals(side.definitionOf(callee));
  return side.graph.usesOf(callee).sitesNaming
    .filter(({ doubt, name, edges }) => (doubt || isOnAny) && name === callee.name && !edges[0])
    .map((site) => ({
      site,
      callee,
      certainty: "possible",
      via: "name",
      passesArguments: true,
      bound,
    }));
}

/** The calls in a symbol's own code whose arguments are not what they were. */
function editedCalls(comparison: Comparison, { before, after, aspects }: SymbolChange): CallSite[] {
  if (!before || !after || !aspects.includes("body")) return [];
  const definition = comparison.after.definitionOf(after);
  const { file } = definition;
  const shapeOf = (call: Expr | undefined) =>
    call?.kind === "call" && call.arguments.map(({ kind, name }) => kind + name).join();
  return comparison.after.callsIn(definition).flatMap(({ id, expr }) => {
    const isSame = shapeOf(comparison.counterpart({ file, id, expr })?.expr) === shapeOf(expr);
    return isSame ? [] : comparison.after.meanings.site(file, id) ?? [];
  });
}

/** A function needs another argument, and whoever gets it as a value may call it as it was. */
function* callbacksNeedingMore(
  comparison: Comparison,
  { before, after, aspects }: SymbolChange,
): Iterable<Diagnostic> {
  if (!before || !after || !aspects.includes("signature") || before.kind === "variable") return;
  const [had, has] = [before, after].map(({ fact }) => fact.parameters.filter(isRequired));
  const added = has.filter(({ name }) => !had.some((old) => old.name === name));
  if (added.length === 0 || has.length <= had.length) return;
  const unsupplied = parametersToPass(comparison.after, after).filter((it) => added.includes(it));
  const named = isConstructor(after) ? after.parent! : after;
  for (const place of comparison.after.placesNaming(named)) {
    const [needed] = isPassedToBeInjected(place) ? unsupplied : added;
    const isPassed = named === after ? isPassedAsValue(place) : isPassedToBeMade(place, after);
    if (!needed || !isPassed || !comparison.isUnedited(place)) continue;
    if (isRunInSight(comparison.after, place.file, place.id)) continue;
    const location = locationOf(comparison.after, place);
    const message = `${
      labelOf(named)
    } needs "${needed.name}", which whatever gets it here may not pass`;
    yield { ...location, cause: before, kind: "arguments", message, certain: false };
  }
}

/** FastAPI fills the parameters of a dependency or a handler, and not those of a background task. */
function isPassedToBeInjected({ file, id }: PlacedExpr): boolean {
  return /^(?:Depends|Security|add_api_route)$/.test(callGiven(file, id)?.call.name ?? "");
}

/** Most classes are passed to be tested for or injected. `add_middleware(Cache, age=5)` makes one. */
function isPassedToBeMade({ file, id }: PlacedExpr, { fact }: CodeSymbol): boolean {
  const call = callGiven(file, id)?.call;
  if (!file.language.hasKeywordArguments || call?.expr.arguments[0].value !== id) return false;
  const keywords = call.expr.arguments.filter(({ kind }) => kind === "keyword");
  return /middleware$/i.test(call.name) ||
    (keywords.length > 0 &&
      keywords.every(({ name }) => fact.parameters.some((it) => it.name === name)));
}

const INDIRECT_CALLS = new Set(["call", "apply", "bind"]);

function isPassedAsValue({ file, id, expr }: PlacedExpr): boolean {
  if (file.callOf(id) !== undefined || expr.kind === "string") return false;
  return file.consumersOf(id).some(({ kind, by }) =>
    kind === "part" && (file.exprs[by].kind === "call" || file.exprs[by].kind === "container" ||
      INDIRECT_CALLS.has(lastName(file.exprs, by) ?? ""))
  );
}

/** A test may call wrongly on purpose, and says so within two lines above the call. */
export function expectsFailure(lines: readonly string[], line: number): boolean {
  return lines.slice(Math.max(0, line - 3), line).some((text) =>
    /@ts-(expect-error|ignore)|[rR]aises\w*\(\s*\(?(TypeError|(\w+\.)?ValidationError)/.test(text)
  );
}
