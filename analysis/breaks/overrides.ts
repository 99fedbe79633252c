/**
 * Finds the methods that no longer fit the method they override, and the classes that lack one that
 * they must have.
 * @module
 */

import { Flag, type Parameter } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { Language } from "../languages/language.ts";
import { isConstructor } from "../languages/languages.ts";
import type { Definition } from "../resolve/source_file.ts";
import { declaredMembersAt } from "./attribution.ts";
import { type Comparison, isClassOrInterface, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, fateOf, labelOf, locationOfName } from "./diagnostic.ts";

import { isPositional } from "./misfits.ts";
import { oversteps, plainTypeAt, resultTypeOf } from "./plain_types.ts";
import { checksArity, decoratorNames, keepsParameters, renamedParameters } from "./signatures.ts";

export function* brokenOverrides(comparison: Comparison): Iterable<Diagnostic> {
  const { graph } = comparison.after;
  const classes = new Set<CodeSymbol>();
  for (const { before, after, aspects } of comparison.symbols) {
    const member = (after ?? before)!;
    if (before && after && before.name !== after.name) {
      yield* leftItsType(comparison, before, after);
    }
    if (!isClassOrInterface(member.parent) || isConstructor(member)) continue;
    if (before?.name !== after?.name) {
      if (before) yield* orphans(comparison, before, after);
      const cls = after ? after.parent : comparison.successor(member.parent!);
      if (cls) { for (const other of [cls, ...graph.subclassesOf(cls)]) classes.add(other); }
    } else if (after?.kind === "method" && aspects.includes("signature")) {
      for (const override of graph.overridesOf(after)) {
        yield* misfits(comparison, after, override, before!);
      }
      for (const base of graph.overriddenBy(after)) {
        yield* misfits(comparison, base, after, before!);
      }
    }
  }
  for (const cls of classes) yield* unimplemented(comparison, cls);
}

/** The overrides that a renamed or removed method leaves behind. */
function* orphans(
  comparison: Comparison,
  base: CodeSymbol,
  target: CodeSymbol | undefined,
): Iterable<Diagnostic> {
  const { before, after } = comparison;
  if (
    target &&
    before.graph.overriddenBy(base).some((other) => comparison.successor(other)?.name === base.name)
  ) {
    const message = `${fateOf(base, target)}, and no longer overrides its base`;
    yield {
      ...locationOfName(target),
      cause: base,
      kind: "override",
      message,
      certain: saysOverride(after, target),
    };
    return;
  }
  const overrides = before.graph.overridesOf(base);
  const family = new Set(overrides.map((other) => comparison.successor(other)));
  for (const old of overrides) {
    const override = comparison.successor(old);
    if (override?.name !== base.name) continue;
    const bases = after.graph.overriddenBy(override);
    const isAlone = bases.every((other) => family.has(other));
    if (!target && !(bases.length === 0 && saysOverride(after, override))) continue;
    // A class that has the new name as well has been seen to.
    if (target && after.symbol(override.path, `${override.parent!.qualifiedName}.${target.name}`)) {
      continue;
    }
    yield {
      ...locationOfName(override),
      cause: base,
      kind: "override",
      message: `${fateOf(base, target)}, so ${labelOf(override)} no longer overrides it`,
      certain: isAlone,
      repair: target && isAlone
        ? { kind: "rename", from: base.name, to: target.name, target: override, role: "definition" }
        : undefined,
    };
  }
}

/** A key of an object literal had the name that the literal's declared type gives it. */
function* leftItsType(
  comparison: Comparison,
  old: CodeSymbol,
  now: CodeSymbol,
): Iterable<Diagnostic> {
  const { before } = comparison;
  const file = before.file(old.path)!;
  const key = file.mentionsOf(old.name).map((id) => placedExpr(file, id)!)
    .find(({ expr }) => expr.kind === "string" && expr.at === old.fact.at);
  if (!key || !file.isTyped) return;
  const kept = declaredMembersAt(before, key).filter((member) => member !== old)
    .map((member) => comparison.successor(member)).find((member) => member?.name === old.name);
  if (!kept) return;
  const message = `${fateOf(old, now)}, but ${labelOf(kept.parent!)} still calls it ${old.name}`;
  yield { ...locationOfName(now), cause: old, kind: "override", message, certain: true };
}

function* misfits(
  comparison: Comparison,
  base: CodeSymbol,
  override: CodeSymbol,
  cause: CodeSymbol,
): Iterable<Diagnostic> {
  const [oldBase, oldOverride] = [comparison.predecessor(base), comparison.predecessor(override)];
  if (!oldBase || !oldOverride || base.kind !== "method" || override.kind !== "method") return;
  const file = comparison.after.file(override.path)!;
  const { language } = file;
  const diagnostic = { ...locationOfName(override), cause, kind: "override" } as const;
  const conflict = conflictOf(base, override, language);
  const old = conflictOf(oldBase, oldOverride, language);
  if (conflict && (conflict.kind !== old?.kind || conflict.parameter !== old.parameter)) {
    const message = `${labelOf(override)} ${describeConflict(conflict)}, unlike ${labelOf(base)}`;
    yield { ...diagnostic, message, certain: conflict.certain && checksArity(file) };
  }
  const mismatch = !conflict && mismatchOf(comparison.after, base, override);
  if (mismatch && !mismatchOf(comparison.before, oldBase, oldOverride)) {
    const message = `${labelOf(override)} ${mismatch} than ${labelOf(base)}`;
    yield { ...diagnostic, message, certain: checksArity(file), likely: true };
  }
  if (!language.hasKeywordArguments) return;
  for (const [from, to] of renamedParameters(comparison, oldBase, base)) {
    const parameter = override.fact.parameters.slice(1).find(({ name }) => name === from);
    if (!parameter || (parameter.kind !== "either" && parameter.kind !== "keyword")) continue;
    yield {
      ...diagnostic,
      at: parameter.at,
      message: `${labelOf(override)} takes "${from}", which ${labelOf(base)} renamed to "${to}"`,
      certain: false,
      repair: { kind: "rename", from, to, target: override, role: "parameter" },
    };
  }
}

/** Which of an override's annotations plainly do not match its base's. */
function mismatchOf(side: Side, base: CodeSymbol, override: CodeSymbol): string | undefined {
  const { program } = side.graph;
  const [theirs, ours] = [base, override].map((method) => side.definitionOf(method));
  const { language } = ours.file;
  const isExcused = EXCUSE.test(
    side.lines(ours.path).slice(override.line - 2, side.lineAt(ours.path, ours.fact.bodyStart))
      .join(),
  );
  const isAsWritten = (method: Definition) =>
    method.fact.overloads.length === 0 && decoratorNames(method).every(keepsParameters);
  if (isExcused || !isAsWritten(theirs) || !isAsWritten(ours)) return undefined;
  if (oversteps(program, resultTypeOf(program, ours), resultTypeOf(program, theirs))) {
    return "returns another type";
  }
  const typeOf = ({ file }: Definition, { annotation }: Parameter) =>
    plainTypeAt(program, file, annotation);
  const other = ours.fact.parameters.find((own, position) => {
    const given = isPositional(own)
      ? theirs.fact.parameters[position]
      : theirs.fact.parameters.find(({ name }) => name === own.name);
    if (!given || given.kind !== own.kind) return false;
    const [offered, taken] = [typeOf(theirs, given), typeOf(ours, own)];
    // TypeScript lets a method take less than its base does.
    return oversteps(program, offered, taken) &&
      (!language.hasInterfaces || oversteps(program, taken, offered));
  });
  return other && `takes another type${other.name && ` for "${other.name}"`}`;
}

const EXCUSE = /#\s*(type|ty|pyright):\s*ignore|@ts-(ignore|expect-error)/;

/** How an override refuses a call that its base accepts. */
interface Conflict {
  readonly kind: "needs" | "refuses" | "async" | "not_async";
  readonly parameter?: string;
  readonly certain: boolean;
}

function describeConflict({ kind, parameter }: Conflict): string {
  switch (kind) {
    case "needs":
      return `needs "${parameter}"`;
    case "refuses":
      return `does not take "${parameter}"`;
    case "async":
      return "is async";
    case "not_async":
      return "is not async";
  }
}

function conflictOf(
  base: CodeSymbol,
  override: CodeSymbol,
  language: Language,
): Conflict | undefined {
  if (base.fact.overloads.length > 0 || override.fact.overloads.length > 0) return undefined;
  const [ours, theirs] = [override, base].map(({ fact: { parameters } }) => {
    const slots = parameters.filter(isPositional);
    const takes = (kind: string) => parameters.some((parameter) => parameter.kind === kind);
    return {
      least: slots.filter(({ optional }) => !optional).length,
      most: takes("rest") ? Infinity : slots.length,
      accepts: (name: string) => takes("keyword_rest") || parameters.some((p) => p.name === name),
      keywords: parameters.filter(({ kind }) => kind === "keyword"),
    };
  });
  const extra = override.fact.parameters[theirs.least]?.name;
  if (ours.least > theirs.least) {
    return { kind: "needs", parameter: extra, certain: ours.least > theirs.most };
  }
  if (!language.hasPromises && (base.fact.flags ^ override.fact.flags) & Flag.async) {
    return { kind: override.fact.flags & Flag.async ? "async" : "not_async", certain: true };
  }
  if (!language.checksArity) return undefined;
  const refused = (ours.most < theirs.most ? base.fact.parameters[ours.most] : undefined) ??
    theirs.keywords.find(({ name }) => !ours.accepts(name));
  if (refused) {
    return {
      kind: "refuses",
      parameter: refused.name,
      certain: !refused.optional && refused.kind !== "rest",
    };
  }
  const needed = ours.keywords.find(({ name, optional }) => !optional && !theirs.accepts(name));
  return needed && { kind: "needs", parameter: needed.name, certain: true };
}

function* unimplemented(comparison: Comparison, cls: CodeSymbol): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const old = comparison.predecessor(cls);
  if (!old || cls.kind !== "class") return;
  const lacking = lackingMethods(after, cls);
  if (lacking.length === 0 || lackingMethods(before, old).length > 0) return;
  const { enforcesTypes } = after.file(cls.path)!.language;
  if (enforcesTypes && /\b(abstract|declare)\s/.test(headOf(after, cls))) return;
  for (const method of lacking) {
    const origin = comparison.predecessor(method);
    // The override that it was renamed from is reported, and mended, on its own.
    if (origin && origin.name !== method.name) continue;
    const message = `${labelOf(cls)} does not implement ${labelOf(method)}`;
    // With no compiler, an incomplete class fails only when it is called.
    const certain = enforcesTypes ||
      isConstructed(after, cls);
    yield { ...locationOfName(cls), cause: origin ?? method, kind: "override", message, certain };
  }
}

/** The abstract methods of a class's ancestors that nothing in it implements. */
function lackingMethods(side: Side, symbol: CodeSymbol): CodeSymbol[] {
  const { hierarchy } = side.graph.program;
  const cls = side.definitionOf(symbol);
  const isOpen = hierarchy.orderOf(cls).some((base) =>
    typeof base === "string" && !/(^|\.)(object|ABC|Generic|Protocol)$/.test(base)
  );
  if (isOpen) return [];
  const memberOf = (owner: Definition, name: string) =>
    owner.instanceMembers.get(name) ?? owner.members.get(name);
  return hierarchy.ancestorsOf(cls).flatMap((ancestor) =>
    ancestor.file.definitions.filter((method) =>
      method.parent === ancestor && isAbstract(side, method)
    )
  ).filter(({ fact: { name }, parent }) => {
    const provider = hierarchy.classesOf(cls).find((owner) => memberOf(owner, name));
    return provider === undefined || provider === parent;
  }).map((method) => side.symbolOf(method));
}

function isAbstract(side: Side, method: Definition): boolean {
  const { file, fact } = method;
  if (!file.language.hasInterfaces) return decoratorNames(method).includes("abstractmethod");
  const isDeclaredOnly = fact.kind === "variable" ||
    (fact.kind === "method" && method.is(Flag.signature) && !method.is(Flag.overload));
  if (!isDeclaredOnly) return false;
  const text = side.text(file.path);
  const isRequired = /^[\w$]+$/.test(fact.name) && !method.is(Flag.optional);
  return isRequired &&
    (method.parent!.fact.kind === "interface" ||
      /\babstract\s/.test(text.slice(fact.start, fact.at)));
}

function isConstructed(side: Side, cls: CodeSymbol): boolean {
  return side.placesNaming(cls).some(({ file, id }) => file.callOf(id) !== undefined);
}

function saysOverride(side: Side, method: CodeSymbol): boolean {
  return /\boverride\s/.test(headOf(side, method));
}

/** What stands before a definition's name. */
function headOf(side: Side, { path, fact }: CodeSymbol): string {
  return side.text(path).slice(fact.start, fact.at);
}
