/**
 * Decides which unit after a change is which unit before it: by name, else by content. A tie is
 * never broken by guessing; the units then count as removed and added.
 * @module
 */

import { memo } from "../resolve/maps.ts";
import type { Outline, Part } from "./outline.ts";
import { type Bag, bagOf, mutualBest, similarity } from "./similarity.ts";

export interface OutlinePair {
  readonly before: Outline | undefined;
  readonly after: Outline | undefined;
}

/** Maps each part that has a counterpart to it, in both directions. */
export function matchParts(files: readonly OutlinePair[]): ReadonlyMap<Part, Part> {
  const matcher = new Matcher();
  for (const file of files) matcher.byName(file);
  const before = files.flatMap((file) => file.before?.parts ?? []);
  const after = files.flatMap((file) => file.after?.parts ?? []);
  matcher.moves(before, after);
  for (const part of before) matcher.renamesIn(part);
  return matcher.partners;
}

/** The share of its words that a unit must keep under a new name, and in a new place. */
const RENAMED_SHARE = 0.7;
const MOVED_SHARE = 0.5;

class Matcher {
  readonly partners = new Map<Part, Part>();
  readonly #bags = new Map<Part, Bag>();

  byName({ before, after }: OutlinePair): void {
    const byKey = new Map(after?.parts.map((part) => [part.key, part]));
    for (const part of before?.parts ?? []) {
      const other = byKey.get(part.key);
      if (other) this.partners.set(part, other).set(other, part);
    }
  }

  /** Top-level symbols that kept their name and went to another file. */
  moves(before: readonly Part[], after: readonly Part[]): void {
    const topLevel = (parts: readonly Part[]) =>
      Map.groupBy(
        this.#free(parts).filter((part) => !part.parent!.parent),
        (part) => part.bareName,
      );
    const arrivals = topLevel(after);
    for (const [name, gone] of topLevel(before)) {
      this.#joinBest(gone, arrivals.get(name) ?? [], MOVED_SHARE);
    }
  }

  /** Symbols that stayed in the same scope under another name. */
  renamesIn(scope: Part): void {
    const gone = this.#free(scope.children);
    if (gone.length === 0) return;
    this.#joinBest(gone, this.#free(this.partners.get(scope)?.children ?? []), RENAMED_SHARE);
  }

  #joinBest(gone: readonly Part[], come: readonly Part[], threshold: number): void {
    const score = (a: Part, b: Part) => {
      if (a.unit.kind !== b.unit.kind) return 0;
      const share = similarity(this.#words(a), this.#words(b));
      // A constant with a new name and a new value has nothing left to be known by.
      const needed = a.unit.kind === "variable" && a.bareName !== b.bareName ? 1 : threshold;
      if (share < needed) return 0;
      return share + similarity(bagOf(marksOf(a)), bagOf(marksOf(b))) / 100 +
        Number(a.unit.line === b.unit.line) / 1000;
    };
    for (const [a, b] of mutualBest(gone, come, score)) this.#join(a, b);
  }

  #join(before: Part, after: Part): void {
    this.partners.set(before, after).set(after, before);
    const inside = Map.groupBy(this.#free(after.children), (part) => part.bareName);
    for (const child of this.#free(before.children)) {
      const other = inside.get(child.bareName)?.shift();
      if (other) this.#join(child, other);
    }
  }

  /** A function's own name is left out, so that a recursive one stays alike under another. */
  #words(part: Part): Bag {
    return memo(this.#bags, part, () => bagOf(wordsOf(part).filter((w) => w !== part.bareName)));
  }

  #free(parts: readonly Part[]): Part[] {
    return parts.filter((part) =>
      part.parent && part.unit.kind !== "import" && !this.partners.has(part)
    );
  }
}

function wordsOf(part: Part): string[] {
  const own = Object.values(part.tokens).flat()
    .filter(({ role }) => role === "word" || role === "docstring").map(({ text }) => text);
  return own.concat(part.children.flatMap((child) => [child.bareName, ...wordsOf(child)]));
}

function marksOf(part: Part): string[] {
  return part.tokens.body.filter(({ role }) => role === "mark").map(({ text }) => text);
}
