/**
 * A *misfit* is the reason why a call's arguments do not suit a signature. This module compares
 * arguments with parameters, and knows nothing of the graph.
 * @module
 */

import type { Argument, Parameter } from "../collect/facts.ts";

export type Signature = readonly Slot[];
type Slot = Pick<Parameter, "name" | "kind" | "optional">;

export type Misfit =
  /** A parameter gets a positional argument and a keyword too. */
  | { readonly kind: "duplicate"; readonly name: string }
  /** A keyword names a parameter that is positional only. */
  | { readonly kind: "positional_only"; readonly name: string }
  | { readonly kind: "unknown_keyword"; readonly name: string }
  | { readonly kind: "surplus"; readonly accepted: number; readonly passed: number }
  /** Required parameters get nothing, unless a spread argument supplies them. */
  | { readonly kind: "missing"; readonly slots: readonly Numbered[]; readonly maySpread: boolean }
  /** New required parameters stand before old ones, and take the arguments meant for those. */
  | { readonly kind: "inserted"; readonly slots: readonly Numbered[] }
  /** The call is accepted, but one of its arguments now goes to another parameter. */
  | {
    readonly kind: "shifted";
    readonly position: number;
    readonly from: string;
    readonly to: string;
    /** False where the parameters may only have exchanged names. */
    readonly isMoved: boolean;
  }
  /** The call is accepted, but `**kwargs` now takes a keyword that had a parameter. */
  | { readonly kind: "absorbed"; readonly name: string }
  /** A parameter is gone, and a spread argument may still pass it. */
  | { readonly kind: "dropped"; readonly name: string };

/** A parameter with its position, from 1. A destructuring pattern has an empty name. */
interface Numbered {
  readonly name: string;
  readonly position: number;
}

/** Why a call fits none of the signatures, if it fits none. `former` is what it was written for. */
export function misfitOf(
  signatures: readonly Signature[],
  given: readonly Argument[],
  former?: Signature,
): Misfit | undefined {
  const misfits = signatures.flatMap((signature) => misfitOfOne(signature, given, former) ?? []);
  if (misfits.length < signatures.length) return undefined;
  return misfits.find((misfit) => !isProved(misfit)) ?? misfits[0];
}

/** What the arguments of a call that still fits now mean otherwise. */
export function shiftOf(
  { before, after, renames, hasSameBody }: SignatureChange,
  given: readonly Argument[],
): Misfit | undefined {
  const [had, has] = [before, after].map((signature) => new Set(signature.map(({ name }) => name)));
  for (let position = 0; position < countOf(given, "positional"); position++) {
    const [from, to] = [before, after].map((signature) => receiverOf(signature, position));
    if (!from || !to || from === to || renames.has(from)) continue;
    if (!has.has(from) && !had.has(to)) continue;
    // Two old names that changed places prove nothing if the body changed along with them.
    const isMoved = has.has(from) && (!had.has(to) || hasSameBody);
    return { kind: "shifted", position: position + 1, from, to, isMoved };
  }
  const gone = had.difference(has);
  const keyword = given.find(({ kind, name }) => kind === "keyword" && gone.has(name));
  if (keyword) return { kind: "absorbed", name: keyword.name };
  const dropped = before.find((slot) =>
    gone.has(slot.name) && !isRest(slot) &&
    (countOf(given, "keyword_spread") > 0 ||
      (countOf(given, "spread") > 0 && !renames.has(slot.name)))
  );
  return dropped && { kind: "dropped", name: dropped.name };
}

export interface SignatureChange {
  readonly before: Signature;
  readonly after: Signature;
  /** The parameters that were renamed, as old name to new. */
  readonly renames: ReadonlyMap<string, string>;
  readonly hasSameBody: boolean;
}

/** Whether the call is wrong whatever its arguments hold when it runs. */
export function isProved(misfit: Misfit): boolean {
  switch (misfit.kind) {
    case "duplicate":
    case "positional_only":
    case "unknown_keyword":
    case "surplus":
    case "inserted":
      return true;
    case "missing":
      return !misfit.maySpread;
    case "shifted":
      return misfit.isMoved;
    case "absorbed":
    case "dropped":
      return false;
  }
}

/** Whether a change left a call no worse: it failed already, or leans on the same spread as before. */
export function isNoWorse(before: Misfit, after: Misfit | undefined): boolean {
  if (isProved(before)) return true;
  if (before.kind !== "missing" || after?.kind !== "missing" || !after.maySpread) return false;
  return after.slots.every(({ name, position }) =>
    before.slots.some((slot) => name ? slot.name === name : slot.position === position)
  );
}

/** The rest of a sentence that starts with the callee's name. */
export function describeMisfit(misfit: Misfit): string {
  switch (misfit.kind) {
    case "duplicate":
      return `gets "${misfit.name}" twice`;
    case "positional_only":
      return `takes "${misfit.name}" only by position`;
    case "unknown_keyword":
      return `has no parameter "${misfit.name}"`;
    case "surplus": {
      const noun = misfit.accepted === 1 ? "argument" : "arguments";
      return `takes ${misfit.accepted} positional ${noun}, not ${misfit.passed}`;
    }
    case "missing":
      return needs(
        misfit.slots,
        ({ name, position }) => name ? `"${name}"` : `argument ${position}`,
      );
    case "inserted":
      return needs(misfit.slots, ({ name, position }) => `"${name}" as argument ${position}`);
    case "shifted":
      return `now takes argument ${misfit.position} as "${misfit.to}", not "${misfit.from}"`;
    case "absorbed":
      return `no longer has a parameter "${misfit.name}" of its own`;
    case "dropped":
      return `no longer takes "${misfit.name}", which a spread may pass`;
  }
}

export function isPositional({ kind }: Pick<Slot, "kind">): boolean {
  return kind === "positional" || kind === "either";
}

export function isRest({ kind }: Pick<Slot, "kind">): boolean {
  return kind === "rest" || kind === "keyword_rest";
}

export function isRequired(slot: Slot): boolean {
  return !slot.optional && !isRest(slot);
}

function misfitOfOne(
  signature: Signature,
  given: readonly Argument[],
  former?: Signature,
): Misfit | undefined {
  const takes = (kind: Slot["kind"]) => signature.some((slot) => slot.kind === kind);
  const positional = signature.filter(isPositional);
  const passed = countOf(given, "positional");
  const filled = new Set(positional.slice(0, passed));
  for (const { name } of given.filter(({ kind }) => kind === "keyword")) {
    const slot = signature.find((slot) => slot.name === name && !isRest(slot));
    if (slot && slot.kind !== "positional") {
      if (filled.has(slot)) return { kind: "duplicate", name };
      filled.add(slot);
    } else if (!takes("keyword_rest")) {
      return { kind: slot ? "positional_only" : "unknown_keyword", name };
    }
  }
  if (passed > positional.length && !takes("rest")) {
    return { kind: "surplus", accepted: positional.length, passed };
  }
  const lacking = signature.filter((slot) => isRequired(slot) && !filled.has(slot));
  if (lacking.length === 0) return undefined;
  const maySpread = lacking.every(({ kind }) =>
    (kind !== "keyword" && countOf(given, "spread") > 0) ||
    (kind !== "positional" && countOf(given, "keyword_spread") > 0)
  );
  const numbered = (slot: Slot) => ({ name: slot.name, position: signature.indexOf(slot) + 1 });
  // When `f(a)` becomes `f(new, a)`, a call leaves `a` empty, but `new` is what it has to add.
  const added = positional.filter((slot) =>
    former && !slot.optional && !former.some(({ name }) => name === slot.name)
  );
  return !maySpread && added.length === lacking.length && added.some((slot) => filled.has(slot))
    ? { kind: "inserted", slots: added.map(numbered) }
    : { kind: "missing", slots: lacking.map(numbered), maySpread };
}

function needs(slots: readonly Numbered[], label: (slot: Numbered) => string): string {
  return `needs ${slots.map(label).join(" and ")}`;
}

function countOf(given: readonly Argument[], kind: Argument["kind"]): number {
  return given.filter((argument) => argument.kind === kind).length;
}

/** The name of the parameter that takes the argument at a position. */
function receiverOf(signature: Signature, position: number): string | undefined {
  const slot = signature.filter(isPositional)[position];
  return (slot ?? signature.find(({ kind }) => kind === "rest"))?.name;
}
