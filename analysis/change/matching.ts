/**
 * Decides which unit after a change is which unit before it: by name, else by content. A tie is
 * never broken by guessing; the units then count as removed and added.
 * @module
 */

import { isDunder } from "../collect/naming.ts";
import { Likeness } from "./likeness.ts";
import type { Outline, Part } from "./outline.ts";
import { mutualBest } from "./similarity.ts";

export interface OutlinePair {
  readonly before: Outline | undefined;
  readonly after: Outline | undefined;
}

/** Maps each part that has a counterpart to it, in both directions. See `Known.renames`. */
export function matchParts(
  files: readonly OutlinePair[],
  renames: readonly string[] = [],
): ReadonlyMap<Part, Part> {
  const matcher = new Matcher(renames);
  for (const file of files) matcher.byName(file);
  const before = files.flatMap((file) => file.before?.parts ?? []);
  const after = files.flatMap((file) => file.after?.parts ?? []);
  matcher.moves(before, after);
  for (const part of before) matcher.renamesIn(part);
  matcher.renamedMoves(before, after);
  for (const file of files) matcher.movedMembers(file);
  return matcher.partners;
}

/** The share of its words that a unit must keep in a new place. */
const MOVED_SHARE = 0.5;
/** Nothing moves between the languages, or between code and its stubs. */
const SORT_OF_FILE = /\.(pyi?|d\.[cm]?ts)$/;

/** Where a unit stands: between which matched siblings, and as which of the unmatched ones there. */
interface Slot {
  readonly previous: Part | undefined;
  readonly next: Part | undefined;
  readonly rank: number;
}

class Matcher {
  readonly partners = new Map<Part, Part>();
  readonly #likeness = new Likeness();
  #substitutions: ReadonlySet<string> | undefined;

  constructor(private readonly renames: readonly string[]) {}

  byName({ before, after }: OutlinePair): void {
    if (!before || !after) return;
    const [had, has] = [before, after].map(({ parts }) =>
      Map.groupBy(parts, ({ key }) => key.replace(/#\d+$/, ""))
    );
    for (const [name, olds] of had) {
      const [gone, come] = [olds, has.get(name) ?? []].map((parts) =>
        parts.filter((part) => !this.partners.has(part))
      );
      // When a getter goes, its setter inherits its key, and is still not the getter.
      if (gone.length !== come.length && olds[0].unit.kind !== "import") {
        this.#joinBest(gone, come, (a, b) => 1 + this.#likeness.share(a, b));
      }
      for (const part of gone.filter((part) => !this.partners.has(part))) {
        const other = come.find((other) => other.key === part.key && !this.partners.has(other));
        // A field that is renamed in the constructor may still be assigned in another method.
        const isElsewhere = part.isInline && other?.isInline &&
          part.parent!.key !== other.parent!.key;
        if (other && !isElsewhere) this.partners.set(part, other).set(other, part);
      }
    }
  }

  /** Fields that kept their name, and are now first assigned in another method. */
  movedMembers({ before, after }: OutlinePair): void {
    const come = new Map(this.#free(after?.parts ?? []).map((part) => [part.key, part]));
    for (const part of this.#free(before?.parts ?? [])) {
      const other = come.get(part.key);
      if (other?.isInline && part.isInline) this.#join(part, other);
    }
  }

  /** Top-level symbols that kept their name and went to another file. */
  moves(before: readonly Part[], after: readonly Part[]): void {
    this.#joinAcrossFiles(before, after, (part) => part.bareName);
  }

  /** Top-level symbols that went to another file under another name, and changed in nothing else. */
  renamedMoves(before: readonly Part[], after: readonly Part[]): void {
    this.#joinAcrossFiles(before, after, (part) => this.#likeness.fingerprint(part));
  }

  /** Symbols that stayed in the same scope under another name. */
  renamesIn(scope: Part): void {
    const partner = this.partners.get(scope);
    const [gone, come] = [this.#free(scope.children), this.#free(partner?.children ?? [])];
    if (gone.length === 0 || come.length === 0) return;
    const slots = new Map([...this.#slotsIn(scope), ...this.#slotsIn(partner!)]);
    const isSame = (a: Part | undefined, b: Part | undefined) => (a && this.partners.get(a)) === b;
    const substitutions = this.#substitutions ??= this.#findSubstitutions();
    this.#joinBest(gone, come, (a, b) => {
      const [old, now] = [slots.get(a)!, slots.get(b)!];
      const isInPlace = isSame(old.previous, now.previous) || isSame(old.next, now.next);
      const isWitnessed = substitutions.has(`${a.bareName} ${b.bareName}`);
      const score = this.#likeness.asRenamed(a, b, { isInPlace, isWitnessed });
      return score && score + Number(isInPlace && old.rank === now.rank) / 1000;
    });
  }

  #joinAcrossFiles(
    before: readonly Part[],
    after: readonly Part[],
    keyOf: (part: Part) => string | undefined,
  ): void {
    const [gone, come] = [before, after].map((parts) =>
      this.#free(parts).filter((part) => !part.parent!.parent)
    );
    if (gone.length === 0 || come.length === 0) return;
    const keyIn = (part: Part) => {
      const key = isDunder(part.bareName) ? undefined : keyOf(part);
      return key && `${SORT_OF_FILE.exec(part.unit.path)?.[0] ?? ""} ${key}`;
    };
    const arrivals = Map.groupBy(come, keyIn);
    for (const [key, parts] of Map.groupBy(gone, keyIn)) {
      if (key === undefined) continue;
      this.#joinBest(parts, arrivals.get(key) ?? [], (a, b) => {
        const share = this.#likeness.share(a, b);
        return share < MOVED_SHARE ? 0 : share;
      });
    }
  }

  #joinBest(gone: readonly Part[], come: readonly Part[], score: (a: Part, b: Part) => number) {
    const pairs = mutualBest(gone, come, (a, b) => a.unit.kind === b.unit.kind ? score(a, b) : 0);
    for (const [a, b] of pairs) this.#join(a, b);
  }

  #join(before: Part, after: Part): void {
    this.partners.set(before, after).set(after, before);
    const inside = Map.groupBy(this.#free(after.children), (part) => part.bareName);
    for (const child of this.#free(before.children)) {
      const other = inside.get(child.bareName)?.shift();
      if (other) this.#join(child, other);
    }
  }

  *#slotsIn(scope: Part): Iterable<[Part, Slot]> {
    const stays = (part: Part) => this.partners.get(part)?.parent === this.partners.get(scope);
    let previous: Part | undefined;
    let gap: Part[] = [];
    for (
      const next of [...scope.children.filter(({ unit }) => unit.kind !== "import"), undefined]
    ) {
      if (next && !stays(next)) {
        if (!this.partners.has(next)) gap.push(next);
        continue;
      }
      for (const [rank, part] of gap.entries()) yield [part, { previous, next, rank }];
      [previous, gap] = [next, []];
    }
  }

  /** "old new", for each word that was replaced in a body of which no other part changed. */
  #findSubstitutions(): Set<string> {
    const found = new Set(this.renames);
    for (const [{ tokens: { body: had } }, { tokens: { body: has } }] of this.partners) {
      if (had.length !== has.length || had.some(({ role }, i) => role !== has[i].role)) continue;
      had.forEach(({ text }, i) => text !== has[i].text && found.add(`${text} ${has[i].text}`));
    }
    return found;
  }

  #free(parts: readonly Part[]): Part[] {
    return parts.filter((part) =>
      part.parent && part.unit.kind !== "import" && !this.partners.has(part)
    );
  }
}
