/**
 * Pairs what went with what came, by how much content they share.
 * @module
 */

/** How often each word or line occurs. */
export type Bag = ReadonlyMap<string, number>;

export function bagOf(items: Iterable<string>): Bag {
  const bag = new Map<string, number>();
  for (const item of items) bag.set(item, (bag.get(item) ?? 0) + 1);
  return bag;
}

/** From 0, for nothing in common, to 1 (the Dice coefficient). Two empty bags are alike. */
export function similarity(a: Bag, b: Bag): number {
  let [shared, total] = [0, 0];
  for (const [item, count] of a) {
    shared += Math.min(count, b.get(item) ?? 0);
    total += count;
  }
  for (const count of b.values()) total += count;
  return total === 0 ? 1 : 2 * shared / total;
}

/** Beyond this many candidates, things are reported as removed and added, which is also true. */
const MAX_PAIRS = 100_000;

/** The pairs in which each scores above zero, and higher with the other than with any third. */
export function mutualBest<T>(
  gone: readonly T[],
  come: readonly T[],
  score: (gone: T, come: T) => number,
): [T, T][] {
  if (gone.length * come.length > MAX_PAIRS) return [];
  const scores = gone.map((a) => come.map((b) => score(a, b)));
  return scores.flatMap((row, i): [T, T][] => {
    const best = row.reduce((a, b) => Math.max(a, b), 0);
    const j = row.indexOf(best);
    if (best === 0 || row.lastIndexOf(best) !== j) return [];
    return scores.every((other, k) => k === i || other[j] < best) ? [[gone[i], come[j]]] : [];
  });
}
