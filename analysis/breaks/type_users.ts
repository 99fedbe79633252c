/**
 * Finds the files that a changed type reaches, whether they name its symbol or not.
 * @module
 */

import { memo } from "../base/maps.ts";
import { type Argument, type ExprId, Flag, NONE, type Parameter } from "../collect/facts.ts";
import type { CallSite, CodeSymbol, Occurrence, Reference } from "../graph/model.ts";
import { isMember } from "../graph/uses/namesakes.ts";
import { isPlumbing } from "../graph/uses/uses.ts";
import { isDunder } from "../collect/naming.ts";
import { isConstructor } from "../languages/languages.ts";
import { QUICK } from "../resolve/effort.ts";
import { affordableCalls, isClassOrInterface, type Side } from "./comparison.ts";
import { carriersOf } from "./type_carriers.ts";
import { mayRun } from "./mentions.ts";
import { isPositional } from "./misfits.ts";
import type { Reach } from "./type_changes.ts";
import { holderOf, hostsOf } from "./type_members.ts";

/**
 * A type reaches files that never name it: `load(): Doc` hands a `Doc` to whoever calls `load`. So
 * the users of what is declared with it count too, this many declarations away.
 */
const MOST_STEPS = 2;

/** With `reach`, only the files that can feel that part of it. */
export function filesUsing(side: Side, changed: CodeSymbol, reach: Reach = "all"): Set<string> {
  const { graph } = side;
  if (reach === "overrides") return new Set(graph.overridesOf(changed).map(({ path }) => path));
  const files = new Set<string>();
  const seen = new Map<CodeSymbol, Set<string>>();
  const pending: [CodeSymbol, Reach, number][] = [[changed, reach, 0]];
  // Syntax uses a special method wherever an instance goes.
  const isUnnamed = isClassOrInterface(changed.parent) && !isConstructor(changed) &&
    isDunder(changed.name);
  if (reach === "owner" || isUnnamed) pending.push([changed.parent!, "all", 0]);
  const isInline = (changed.fact.flags & Flag.inline) !== 0;
  if (isInline && holderOf(changed).kind !== "class") pending.push([holderOf(changed), "all", 0]);
  for (const type of typesMergedWith(side, changed, files)) pending.push([type, reach, 0]);
  // The list grows while it is walked.
  for (const [symbol, part, steps] of pending) {
    const parts = memo(seen, symbol, () => new Set<string>());
    if (parts.has('"all"') || parts.has(JSON.stringify(part))) continue;
    parts.add(JSON.stringify(part));
    const references = graph.usesOf(symbol).references.filter((one) => feels(side, one, part));
    for (const { path } of references) files.add(path);
    const sites = part === "values"
      ? []
      : [...callsFeeling(side, symbol, part, symbol === changed)];
    for (const { path } of sites) files.add(path);
    if (steps === MOST_STEPS) continue;
    for (const [carrier, carried] of carriersOf(side, symbol, part, [...references, ...sites])) {
      // An alias adds no distance: it is the same type under another name.
      pending.push([carrier, carried, steps + Number(carrier.kind !== "type")]);
    }
  }
  if (reach === "values") return files;
  for (const { path } of [...graph.overridesOf(changed), ...graph.overriddenBy(changed)]) {
    files.add(path);
  }
  for (const path of unreadUsers(side, changed)) files.add(path);
  for (const path of untracedReaders(side, changed, files)) files.add(path);
  return files;
}

function feels(side: Side, reference: Reference, reach: Reach): boolean {
  if (isPlumbing(reference)) return false;
  if (reach === "values") return isKeptAsValue(side, reference);
  if (reach === "readers") return !isOnlyWritten(side, reference);
  if (reach !== "declarations" || reference.kind === "base") return true;
  const file = side.file(reference.path);
  return !!file?.consumersOf(reference.exprId).some(({ kind, by }) => {
    const user = file.exprs[by];
    return kind === "part" && user.kind === "index" && user.object === reference.exprId;
  });
}

/** What is given to a call as an argument is doubted there, by `calls.ts`. */
function isKeptAsValue(side: Side, { kind, path, exprId }: Reference): boolean {
  const file = side.file(path);
  return !!file?.isTyped && (kind === "read" || kind === "annotation") &&
    file.consumersOf(exprId).some(({ kind, by }) =>
      kind === "variable"
        ? file.facts.variables[by].annotation !== NONE
        : kind === "part" && /^(typeof|typed)$/.test(file.exprs[by].kind)
    );
}

/** A key, an assignment, or one member of an enum that is handed on and not compared. */
function isOnlyWritten(side: Side, { kind, path, exprId, target }: Reference): boolean {
  if (kind === "key" || kind === "keyword" || kind === "write") return true;
  const file = side.file(path);
  if (!file || (target.kind !== "enum" && target.kind !== "class")) return false;
  const users = (id: ExprId) => file.consumersOf(id).filter(({ kind }) => kind === "part");
  return users(exprId).some(({ by }) => {
    const member = file.exprs[by];
    if (member.kind !== "member" || file.callOf(by) !== undefined) return false;
    return member.usage === "type" || users(by).some((user) => {
      const holder = file.exprs[user.by];
      return holder.kind === "call" ||
        (holder.kind === "container" && holder.type === "object" &&
          holder.entries.some(({ value }) => value === by));
    });
  });
}

/**
 * No argument is followed for this, which is the dear part of a search: a call that rests on a
 * parameter is among the doubts at any effort.
 */
function* callsFeeling(
  side: Side,
  symbol: CodeSymbol,
  reach: Reach,
  withDoubts: boolean,
): Iterable<CallSite> {
  const graph = side.graph.withEffort(QUICK);
  const { parameters } = symbol.fact;
  const isFelt = ({ expr }: CallSite, bound: number, given?: readonly Argument[]) => {
    if (typeof reach === "string" || expr.kind !== "call") return true;
    return (given ?? expr.arguments).some((argument, position) =>
      reach.parameters.some((at) => fills(argument, position + bound, parameters, at))
    );
  };
  for (const edge of affordableCalls(graph, symbol)) {
    if (!edge.passesArguments || isFelt(edge.site, edge.bound, edge.arguments)) {
      yield edge.site;
    }
  }
  if (!withDoubts || graph.isSlowToTrace(symbol)) return;
  const bound = Number(
    symbol.kind === "method" && side.file(symbol.path)!.language.bindsReceiver &&
      !(symbol.fact.flags & Flag.static),
  );
  yield* graph.usesOf(symbol).doubts.filter((site) => isFelt(site, bound));
}

/** Whether an argument may go to the parameter at an index. */
function fills(
  { kind, name }: Argument,
  position: number,
  parameters: readonly Parameter[],
  index: number,
): boolean {
  const parameter = parameters[index];
  switch (kind) {
    case "positional":
      return parameter.kind === "rest"
        ? position >= index
        : isPositional(parameter) && position === index;
    case "keyword":
      return parameter.kind === "keyword_rest"
        ? parameters.every((other) => other.name !== name)
        : parameter.name === name;
    case "spread":
    case "keyword_spread":
      return true;
  }
}

/**
 * The types to which an interface in a `declare module` or `declare global` block adds its members.
 * Where that is a library's, the files that spell its name are added to `files`.
 */
function typesMergedWith(side: Side, symbol: CodeSymbol, files: Set<string>): CodeSymbol[] {
  if (symbol.kind !== "interface" || symbol.parent?.kind !== "namespace") return [];
  const { graph } = side;
  const part = side.definitionOf(symbol);
  const own = hostsOf(side, symbol);
  if (own.length === 0 && graph.program.declarations.ambient.holds(part)) {
    for (const { path } of graph.program.filesWith(symbol.name, part.file)) files.add(path);
  }
  return own;
}

/**
 * The typed files that read a field's name on an object whose type only a checker knows, as it does
 * that of `useQuery(…).data`. A type gets there through imports.
 */
function untracedReaders(side: Side, field: CodeSymbol, known: ReadonlySet<string>): string[] {
  const { graph, graph: { program } } = side;
  const definition = side.definitionOf(field);
  if (field.kind !== "variable" || !definition.file.isTyped || !isMember(definition)) return [];
  const isOpen = (path: string) =>
    !known.has(path) && !!side.file(path)?.isTyped && program.dependsOn(path, field.path);
  if (![...program.pathsWith(field.name)].some(isOpen)) return [];
  const isRead = ({ path, at }: Occurrence) =>
    side.file(path)!.mentionsOf(field.name).some((id) => {
      const expr = side.file(path)!.exprs[id];
      return expr.kind === "member" && expr.at === at;
    });
  return graph.withEffort(QUICK).usesOf(field).mentions
    .filter((found) => found.kind === "code" && isOpen(found.path) && isRead(found))
    .map(({ path }) => path);
}

/** The files that are not indexed, and whose code has the symbol's name. */
function unreadUsers({ graph }: Side, symbol: CodeSymbol): string[] {
  const uses = graph.usesOf(symbol);
  const isUnreadCode = (found: Occurrence) =>
    !graph.index.isIndexed(found.path) && (found.kind === "code" || found.kind === "template") &&
    mayRun(graph, found);
  return graph.occurrencesOf(uses.named.name).some(isUnreadCode)
    ? uses.mentions.filter(isUnreadCode).map(({ path }) => path)
    : [];
}
