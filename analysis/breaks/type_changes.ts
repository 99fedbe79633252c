/**
 * Tells which changes alter a type. Whether their uses still fit is a type checker's question, so
 * this only says what changed, and whose users it concerns. An edit to a body that keeps the shape
 * of its results, a new optional member and a widened parameter alter none.
 * @module
 */

import { type Contract, contractOf } from "../change/contract.ts";
import { lastName } from "../collect/children.ts";
import { Flag } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { type Comparison, hasLocals, type Side, type SymbolChange } from "./comparison.ts";
import { labelOf } from "./diagnostic.ts";
import { givesAnotherResult, lostWrappedMethod } from "./inferred_types.ts";
import { memberChange } from "./member_changes.ts";
import { isRequired } from "./misfits.ts";
import { decoratorNames, keepsParameters } from "./signatures.ts";
import { declaresType, holderOf, isParameterMember, isTypeSource } from "./type_members.ts";
import { accepts, isSame } from "./type_options.ts";

export interface TypeChange {
  /** The symbol of the new graph whose type differs. */
  readonly symbol: CodeSymbol;
  /** What differs, in one sentence. */
  readonly reason: string;
  readonly reach?: Reach;
}

/**
 * The uses that can feel a change of type.
 * - `declarations`: a class's subclasses, its calls, and where it is given type arguments.
 * - `readers`: all but the places that only write a value, which a type that grew still takes.
 * - `owner`: all that use the type of which it is a member.
 * - `overrides`: the methods that replace it, which must take all that it takes.
 * - `values`: the places that keep a function under a declared type, or take its `typeof`.
 * - an object: the calls that fill one of these parameters, by index.
 */
export type Reach =
  | "all"
  | "declarations"
  | "readers"
  | "owner"
  | "overrides"
  | "values"
  | { readonly parameters: readonly number[] };

/** The rest of a sentence that starts with the symbol's name, and whom it concerns if not all. */
type Difference = string | readonly [string, Reach];

/** At most one for each symbol. */
export function typeChangesOf(comparison: Comparison): readonly TypeChange[] {
  if (!known.has(comparison)) known.set(comparison, findTypeChanges(comparison));
  return known.get(comparison)!;
}

const known = new WeakMap<Comparison, readonly TypeChange[]>();

function findTypeChanges(comparison: Comparison): TypeChange[] {
  const renames = new Map(
    comparison.symbols.flatMap(({ before, after }) =>
      before && after && before.name !== after.name ? [[before.name, after.name] as const] : []
    ),
  );
  const found = new Map<CodeSymbol, TypeChange>();
  for (const change of comparison.symbols) {
    const one = change.before && change.after
      ? alteration(comparison, change, (word) => renames.get(word) ?? word) ??
        renamedKey(comparison, change)
      : memberChange(comparison, change);
    if (!one) continue;
    const first = found.get(one.symbol);
    found.set(
      one.symbol,
      first ? { ...first, reach: first.reach === one.reach ? one.reach : "all" } : one,
    );
  }
  return [...found.values()];
}

function alteration(
  comparison: Comparison,
  { before, after, aspects, tokens }: SymbolChange,
  rename: (word: string) => string,
): TypeChange | undefined {
  if (aspects.length === 0 || !tokens?.before || !tokens.after) return undefined;
  const was = { symbol: before!, ...sideOf(comparison.before, contractOf(tokens.before, rename)) };
  const now = { symbol: after!, ...sideOf(comparison.after, contractOf(tokens.after)) };
  const difference = differenceOf(was, now) ?? inferredDifference(comparison, was, now);
  const [what, reach] = typeof difference === "string" ? [difference] : difference ?? [];
  return what ? { symbol: after!, reason: `${labelOf(after!)} ${what}`, reach } : undefined;
}

/** `keyof typeof Role` is the names of an enum's members, which their values may have spelled too. */
function renamedKey({ after: side }: Comparison, { before, after }: SymbolChange) {
  const { parent } = after!;
  return before!.name !== after!.name && parent?.kind === "enum" && isTypeSource(side, parent)
    ? { symbol: parent, reason: `${labelOf(parent)} has other keys`, reach: undefined }
    : undefined;
}

/** A symbol on one side of the change. */
interface State {
  readonly symbol: CodeSymbol;
  readonly side: Side;
  readonly contract: Contract;
}

function sideOf(side: Side, contract: Contract): Omit<State, "symbol"> {
  return { side, contract };
}

function inferredDifference(comparison: Comparison, was: State, now: State): string | undefined {
  const { kind } = now.symbol;
  const isInferred = was.contract.declared.size + now.contract.declared.size === 0 &&
    (kind === "function" || kind === "method" || kind === "variable");
  if (!isInferred) return undefined;
  const verb = kind === "variable" ? "holds" : "returns";
  if (givesAnotherResult(comparison, was.symbol, now.symbol)) {
    return `${verb} a result of another type`;
  }
  const lost = lostWrappedMethod(comparison, was.symbol, now.symbol);
  return lost && `${verb} a result that may lack "${lost}"`;
}

function differenceOf(was: State, now: State): Difference | undefined {
  const { kind } = now.symbol;
  const isCallable = ({ symbol }: State) => symbol.kind === "function" || symbol.kind === "method";
  if (was.symbol.kind !== kind && !(isCallable(was) && isCallable(now))) {
    return `is no longer ${/^[aeiou]/.test(was.symbol.kind) ? "an" : "a"} ${was.symbol.kind}`;
  }
  if (was.contract.generics !== now.contract.generics) return "has other type parameters";
  switch (kind) {
    case "function":
    case "method":
      return decoratorDifference(was, now) ?? functionDifference(was, now);
    case "class":
    case "interface":
      return decoratorDifference(was, now) ?? baseDifference(was, now) ??
        signatureDifference(was, now);
    case "type":
      return aliasDifference(was.contract, now.contract);
    case "variable":
      return variableDifference(was, now);
    default:
      return undefined;
  }
}

function functionDifference(was: State, now: State): Difference | undefined {
  const [had, has] = [was.contract, now.contract];
  if (had.signatures.length !== has.signatures.length) return "has other overloads";
  const narrowed = narrowedParameters(had, has);
  const result = resultDifference(was, now);
  if (narrowed.length === 0 && !result) {
    // TypeScript lets a method take less than its base does.
    const [widened] = now.side.file(now.symbol.path)!.language.hasInterfaces
      ? []
      : narrowedParameters(has, had);
    if (widened && now.symbol.kind === "method") {
      return [`takes more for "${widened}"`, "overrides"];
    }
    // Its calls are judged one by one.
    const isAlike = outlineOf(was.symbol) === outlineOf(now.symbol);
    return isAlike ? undefined : ["has another signature", "values"];
  }
  const name = narrowed.at(0);
  const what = name === undefined
    ? result!
    : `takes another type${/^\w/.test(name) ? ` for "${name}"` : ""}`;
  const parameters = narrowed.map((name) =>
    now.symbol.fact.parameters.findIndex((parameter) => name && parameter.name === name)
  );
  const isKnown = has.signatures.length === 1 && !parameters.includes(-1);
  return isKnown && !result ? [what, { parameters }] : what;
}

/** The names of the parameters that no longer take all that they did. */
function narrowedParameters(had: Contract, has: Contract): string[] {
  return has.signatures.flatMap((parameters, overload) => {
    const old = had.signatures[overload];
    return parameters.flatMap(({ name, type }, position) => {
      const inItsPlace = old.length === parameters.length || !name ? old[position] : undefined;
      const former = old.find((one) => name && one.name === name) ?? inItsPlace;
      return former && !accepts(type, former.type) ? name : [];
    });
  });
}

/** What a function's type shows of it, apart from the types that it names. */
function outlineOf({ fact: { parameters, flags } }: CodeSymbol): string {
  return `${parameters.filter(isRequired).length} ${flags & Flag.async}`;
}

function resultDifference(was: State, now: State): string | undefined {
  const [had, has] = [was.contract, now.contract];
  // Whoever took a result of the old type can take any part of it. An override may not give less.
  const isNarrowed = has.declared.size > 0 && has.declared.isSubsetOf(had.declared) &&
    now.side.graph.overridesOf(now.symbol).length === 0;
  if (!isSame(had.declared, has.declared) && !isNarrowed) return "has another return type";
  if ((was.symbol.fact.flags ^ now.symbol.fact.flags) & Flag.generator) {
    return now.symbol.fact.flags & Flag.generator
      ? "is now a generator"
      : "is no longer a generator";
  }
  if (has.declared.size > 0) return undefined;
  if (hasNewShape(had, has)) return "returns another shape";
  if (!now.side.file(now.symbol.path)!.isTyped) return undefined;
  const held = namesReturnedBy(now);
  const former = had.resultParts(held);
  const isRetyped = [...has.resultParts(held)].some(([key, { type, isInput }]) => {
    const old = former.get(key)?.type;
    return old && !(isInput ? accepts(type, old) : isSame(type, old));
  });
  return isRetyped ? "returns a value that is declared otherwise" : undefined;
}

/** The `save` of `return { save }` and of `return { onClick: save }`. */
function namesReturnedBy({ side, symbol }: State): string[] {
  const { file: { exprs }, fact } = side.definitionOf(symbol);
  return fact.returns.flatMap((id) => {
    const result = exprs[id];
    return (result.kind === "container" ? result.entries : []).map(({ value }) => exprs[value]);
  }).flatMap((value) => value?.kind === "name" ? value.name : []);
}

/** An interface's call and index signatures are no symbols, and so are all that its own body holds. */
function signatureDifference(was: State, now: State): string | undefined {
  return now.symbol.kind === "interface" && !isSame(was.contract.body, now.contract.body)
    ? "has another call or index signature"
    : undefined;
}

/** A class that keeps each base is still all that it was, to whoever only holds an instance. */
function baseDifference(was: State, now: State): Difference | undefined {
  if (now.contract.isAbstract && !was.contract.isAbstract) return "is now abstract";
  if (was.contract.bases === now.contract.bases) return undefined;
  const [had, has] = [was, now].map(({ side, symbol }) => {
    const { file, fact } = side.definitionOf(symbol);
    return new Set([...fact.bases, ...fact.conforms].map((id) => {
      const base = file.exprs[id];
      const name = lastName(file.exprs, base.kind === "index" ? base.object : id);
      // A base's type arguments give its members their types, but these two only declare some.
      const isPlain = base.kind !== "index" || name === "Generic" || name === "Protocol";
      return isPlain && name || Symbol();
    }));
  });
  const isKept = now.symbol.kind === "class" && had.isSubsetOf(has);
  return ["has other bases", isKept ? "declarations" : "all"];
}

function decoratorDifference(was: State, now: State): string | undefined {
  const [had, has] = [was, now].map(({ side, symbol }) =>
    decoratorNames(side.definitionOf(symbol)).filter((name) =>
      !keepsParameters(name) || name.endsWith("contextmanager")
    ).join()
  );
  return had === has ? undefined : "has other decorators";
}

function aliasDifference({ body: had }: Contract, { body: has }: Contract): Difference | undefined {
  if (isSame(had, has)) return undefined;
  return ["stands for another type", accepts(has, had) ? "readers" : "all"];
}

function variableDifference(was: State, now: State): Difference | undefined {
  const [had, has] = [was.contract, now.contract];
  const { symbol, side } = now;
  const isInput = isParameterMember(side, symbol);
  const flipped = was.symbol.fact.flags ^ symbol.fact.flags;
  const { enforcesTypes } = side.file(symbol.path)!.language;
  if (flipped & Flag.optional) {
    if (!(symbol.fact.flags & Flag.optional)) return ["is now required", "owner"];
    // A field that gains a default is still there for whoever reads it.
    if (!isInput && enforcesTypes) {
      return ["is now optional", accepts(has.declared, had.declared) ? "readers" : "all"];
    }
  }
  if (flipped & symbol.fact.flags & Flag.readonly) return "is now read-only";
  const fits = isInput ? accepts(has.declared, had.declared) : isSame(had.declared, has.declared);
  const isWider = has.declared.size > 0 && accepts(has.declared, had.declared);
  if (!fits) return ["has another type", isWider ? "readers" : "all"];
  // A component's event is a member too, which may be written as `(event: "pick", at: number)`.
  if (payloadOf(had) !== payloadOf(has)) return "has another type";
  const isAlias = [...has.declared].some((type) => /\bTypeAlias$/.test(type)) ||
    (!enforcesTypes && has.declared.size === 0 && WRITTEN_AS_TYPE.test(has.inferredFrom));
  if (isAlias) return aliasDifference(had, has);
  const holder = holderOf(symbol);
  if (has.declared.size > 0 || (symbol.fact.flags & Flag.inline && declaresType(side, holder))) {
    return undefined;
  }
  if (hasNewShape(had, has)) return "holds a value of another shape";
  const isInferred = side.file(symbol.path)!.isTyped && !hasLocals(holder);
  return isInferred && had.inferredFrom !== has.inferredFrom && isBuilt(has)
    ? "is inferred from a value that changed"
    : undefined;
}

/** A Python value that can only be a type: `Literal["a"]`, `list[int]`, `Cat | Dog`. */
const WRITTEN_AS_TYPE = /^(\w+ \. )?([A-Z][a-z]\w*|list|dict|tuple|set|type) [[|]/;

/** Whether a value's type is more than its shape says: it comes from a call, `<T>` or `as const`. */
function isBuilt({ shapes, inferredFrom }: Contract): boolean {
  return shapes.has("") || /^new .* < | as const$/.test(inferredFrom);
}

function payloadOf({ signatures }: Contract): string {
  return signatures.flat().map(({ type }) => [...type].join("|")).join();
}

/** A value that is not plain may have had any shape, but hardly that of nothing. */
function hasNewShape(had: Contract, has: Contract): boolean {
  const come = [...has.shapes.difference(had.shapes)];
  if (had.shapes.size === 0) return false;
  if (has.shapes.size === 0) return !had.shapes.has("nothing");
  return come.some((shape) => shape === "nothing" || (shape !== "" && !had.shapes.has("")));
}
