/**
 * Finds what no longer agrees with the parameters of a route's path: its handler, and the places
 * that make its URL from its name; and the requests that no longer give what a handler asks for.
 * @module
 */

import { type CallExpr, NONE, type Parameter } from "../collect/facts.ts";
import { parametersOf, shapeOf } from "../frameworks/routing/paths.ts";
import { callGiven, keysAt } from "../frameworks/syntax.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { Route } from "../graph/routes/model.ts";
import { occurrencesOf } from "../graph/text/occurrences.ts";
import type { Definition } from "../resolve/source_file.ts";
import { argumentOf } from "../resolve/written_calls.ts";
import type { Comparison, Side } from "./comparison.ts";
import { type Diagnostic, labelOf, locationOfName } from "./diagnostic.ts";
import { isRequired } from "./misfits.ts";
import { plainTypeAt } from "./plain_types.ts";
import { parametersToPass } from "./signatures.ts";

/** One handler, with the parameters that any of its paths has. */
interface Handled {
  readonly symbol: CodeSymbol;
  readonly definition: Definition;
  readonly routes: readonly Route[];
  readonly parameters: ReadonlySet<string>;
}

export function* misfitParameters(comparison: Comparison): Iterable<Diagnostic> {
  const has = new Map(handlersOf(comparison.after).map((it) => [placeOf(it) ?? it.symbol, it]));
  for (const was of handlersOf(comparison.before)) {
    const now = has.get(placeOf(was) ?? comparison.successor(was.symbol)!);
    // A prefix that is no longer known may have any parameter.
    if (!now || isPartial(was) !== isPartial(now)) continue;
    const misfits = [...inSignature(was, now)];
    yield* misfits.length > 0 ? misfits : inRequests(comparison, was, now);
    if (was.parameters.symmetricDifference(now.parameters).size === 0) continue;
    yield* inBody(comparison, was, now);
    yield* inUrlsByName(comparison, was, now);
  }
}

function handlersOf(side: Side): Handled[] {
  return [...Map.groupBy(side.graph.routes.all, ({ handler }) => handler)]
    .flatMap(([definition, routes]) => {
      if (!definition) return [];
      const parameters = new Set(routes.flatMap(({ pattern }) => parametersOf(pattern)));
      return { symbol: side.symbolOf(definition), definition, routes, parameters };
    });
}

function isPartial({ routes }: Handled): boolean {
  return routes.some(({ isPartial }) => isPartial);
}

/** A handler without a name is known by its file and its route, less the parameters' names. */
function placeOf({ definition, routes: [{ method, pattern }] }: Handled): string | undefined {
  return definition.symbol === definition
    ? undefined
    : `${definition.path} ${method} ${shapeOf(pattern)}`;
}

/** Python's frameworks give a path's parameters to the handler's own of the same names. */
function* inSignature(was: Handled, now: Handled): Iterable<Diagnostic> {
  const { file, isFunction, fact } = now.definition;
  if (!file.language.hasKeywordArguments || !isFunction) return;
  // FastAPI gives them to the route's dependencies too.
  const shared = ({ routes }: Handled) =>
    routes.flatMap(({ middleware }) => middleware.flatMap(({ fact }) => fact.parameters));
  const takes = (side: Handled, name: string) =>
    side.definition.fact.parameters.some((it) => it.name === name || it.kind === "keyword_rest") ||
    shared(side).some((it) => it.name === name);
  const required = [...fact.parameters, ...shared(now)].filter(isRequired).map(({ name }) => name);
  const lacking = ({ routes }: Handled, name: string) =>
    routes.find(({ pattern }) => !parametersOf(pattern).includes(name));
  const starved = required.find((name) =>
    was.parameters.has(name) &&
    (!now.parameters.has(name) || (!lacking(was, name) && lacking(now, name)))
  );
  const fitted = [...was.parameters].every((name) => takes(was, name));
  const refused = [...now.parameters].find((name) => fitted && !takes(now, name));
  if (!starved && !refused) return;
  // FastAPI lets a handler ignore a parameter, but then has nothing for one that takes its place.
  const isReplaced = !!refused && was.parameters.has(refused) &&
    required.some((name) => !now.parameters.has(name) && !takes(was, name));
  // A decorator besides the route's own may add or take arguments.
  const isBare = fact.decorators.length <= Number(now.routes[0].file === file);
  yield {
    ...locationOfName(now.symbol),
    cause: was.symbol,
    kind: "arguments",
    message: starved
      ? `${labelOf(now.symbol)} needs "${starved}", which ${
        lacking(now, starved)!.label
      } no longer gives`
      : `${labelOf(now.symbol)} does not take "${refused}", which ${now.routes[0].label} gives`,
    // One path of several may give the value as an option.
    certain: isBare && (starved ? !now.parameters.has(starved) : isReplaced) && !isPartial(now),
    likely: true,
  };
}

/** FastAPI takes a handler's other parameters from the request, by their names. */
function* inRequests(comparison: Comparison, was: Handled, now: Handled): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const { file, isFunction } = now.definition;
  if (!file.language.hasKeywordArguments || !isFunction) return;
  const asked = (side: Side, { symbol, parameters }: Handled) =>
    parametersToPass(side, symbol).filter((it) =>
      it.annotation !== NONE && !parameters.has(it.name)
    );
  const [had, has] = [asked(before, was), asked(after, now)];
  const isNew = ({ name }: Parameter) => !was.symbol.fact.parameters.some((it) => it.name === name);
  const added = has.filter(isRequired).length > had.filter(isRequired).length
    ? has.filter(isRequired).find((it) =>
      isNew(it) || had.some((old) => old.name === it.name && old.optional)
    )
    : undefined;
  // The name of a parameter that takes a model is not sent.
  const lost = had.filter(({ name, annotation }) =>
    !now.symbol.fact.parameters.some((it) => it.name === name) &&
    plainTypeAt(before.graph.program, was.definition.file, annotation)[0]?.kind !== "class"
  );
  if (!added && lost.length === 0) return;
  for (const route of now.routes) {
    for (const { file, id } of after.graph.routes.requestsTo(route)) {
      const { line, at, owner } = file.exprs[id] as CallExpr;
      const { start, end } = file.definitions[owner].fact;
      const code = after.text(file.path).slice(start, end);
      const sends = ({ name }: Parameter) =>
        new RegExp(`[?&]${name}=|["']${name}["']|[{,(]\\s*${name}\\s*[:,}=]`).test(code);
      const stale = lost.find(sends);
      if (!stale && (!added || sends(added))) continue;
      yield {
        within: after.graph.symbolAt(file.path, owner),
        ...{ line, at, cause: was.symbol, kind: "arguments", certain: false, likely: true },
        message: stale
          ? `${route.label} no longer takes "${stale.name}"`
          : `${route.label} now needs "${added!.name}"`,
      };
    }
  }
}

/** `request.params.id` and `self.kwargs["id"]`, in the handler, its class, or a page's file. */
function* inBody({ after }: Comparison, was: Handled, now: Handled): Iterable<Diagnostic> {
  const { parent, file } = now.definition;
  const isPage = was.symbol.path !== now.symbol.path;
  const { path, fact: { start, end } } = isPage
    ? file.module
    : parent?.isClassLike
    ? parent
    : now.definition;
  for (const name of was.parameters.difference(now.parameters)) {
    for (const { line, at } of occurrencesOf(after.graph.index, name, (it) => it === path)) {
      if (at < start || at >= end || !READS_PARAMETERS.test(after.code(path, line))) continue;
      yield {
        ...{ within: after.holderAt(path, at), line, at, cause: was.symbol, kind: "removed" },
        message: `${now.routes[0].label} no longer has the parameter "${name}"`,
        certain: false,
        likely: true,
      };
    }
  }
}

const READS_PARAMETERS = /params?\b|\bkwargs[.[]|view_args|router\.query/i;

/** `reverse("book", kwargs={"slug": …})`, `url_for("book", slug=…)` and `{% url "book" slug %}`. */
function* inUrlsByName(comparison: Comparison, was: Handled, now: Handled): Iterable<Diagnostic> {
  const { after } = comparison;
  const lost = was.parameters.difference(now.parameters);
  const gained = now.parameters.difference(was.parameters);
  // A further route under the same handler leaves the old ones as they were.
  const isKept = (name: string) =>
    was.routes.some((old) =>
      old.name?.endsWith(name) && now.routes.some(({ pattern }) => pattern === old.pattern)
    );
  for (const { link, path, line, at } of after.graph.usesOf(now.symbol).references) {
    const call = link?.isByLabel && !isKept(link.word) && callGiven(link.file, link.id)?.call;
    if (!call) continue;
    const table = argumentOf(call, "kwargs");
    const names = new Set([
      ...call.expr.arguments.map(({ name }) => name),
      ...(table === NONE ? [] : keysAt(call.file, table)).map(({ word }) => word),
    ]);
    const isStale = !lost.isDisjointFrom(names);
    const isMiscounted = lost.size !== gained.size && gained.isDisjointFrom(names) &&
      !comparison.isNewLine(path, line);
    if (!isStale && !isMiscounted) continue;
    yield {
      ...{ within: after.holderAt(path, at), line, at, cause: was.symbol, kind: "arguments" },
      message: `the URL "${link.word}" has other parameters now: ${now.routes[0].label}`,
      certain: isStale && !gained.isSubsetOf(names),
      likely: true,
    };
  }
}
