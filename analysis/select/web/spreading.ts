/**
 * Follows thousands of roots through conditional rules at once, as the bits of a set. Nodes are
 * numbers from 0, and a rule is three of them: whoever has `from` and `when` gets `to`.
 * @module
 */

/** The sets of all nodes take at most so many 32-bit words, which is 64 MB. */
const MAX_WORDS = 16_000_000;

/** Wider sets make each step slower by more than they save in rounds. */
const MAX_WIDTH = 128;

/** In a first, coarse round, neighbouring roots share the bits of so many words. */
const COARSE_WIDTH = 4;

export class Spreading {
  /** `rules` are best in an order in which sources come first. */
  constructor(
    private readonly rules: Int32Array,
    private readonly size: number,
    private readonly goals: readonly number[],
  ) {}

  /** The roots that reach a goal, and the goals that a root reaches. */
  from(roots: readonly number[]): { roots: Set<number>; goals: Set<number> } {
    const found = { roots: new Set<number>(), goals: new Set<number>() };
    const [narrowed, likely] = roots.length > 32 * 4 * COARSE_WIDTH
      ? this.#narrowedFor(roots)
      : [this, roots];
    const atOnce = 32 * Math.max(1, Math.min(MAX_WIDTH, Math.floor(MAX_WORDS / narrowed.size)));
    for (let start = 0; start < likely.length; start += atOnce) {
      narrowed.#follow(likely.slice(start, start + atOnce), found);
    }
    return found;
  }

  #follow(roots: readonly number[], found: { roots: Set<number>; goals: Set<number> }): void {
    const sets = this.#setsOf(roots, (at) => at, Math.ceil(roots.length / 32));
    const hits = sets.unionOf(this.goals);
    for (const goal of this.goals) if (sets.meets(goal, hits)) found.goals.add(goal);
    roots.forEach((root, bit) => hasBit(hits, bit) && found.roots.add(root));
  }

  /**
   * Roots that share a bit reach all that each would, and perhaps more. So a group that reaches no
   * goal is dropped, and so is each rule that none of the other groups uses.
   */
  #narrowedFor(roots: readonly number[]): [Spreading, number[]] {
    const bitOf = (at: number) => Math.floor(at * 32 * COARSE_WIDTH / roots.length);
    const sets = this.#setsOf(roots, bitOf, COARSE_WIDTH);
    const hits = sets.unionOf(this.goals);
    const isUsed = Uint8Array.from({ length: this.size }, (_, id) => Number(sets.meets(id, hits)));
    const { rules } = this;
    const kept = new Int32Array(rules.length);
    let length = 0;
    for (let at = 0; at < rules.length; at += 3) {
      if (!isUsed[rules[at]] || !isUsed[rules[at + 1]]) continue;
      for (let field = 0; field < 3; field++) kept[length++] = rules[at + field];
    }
    return [
      new Spreading(kept.subarray(0, length), this.size, this.goals),
      roots.filter((_, at) => hasBit(hits, bitOf(at))),
    ];
  }

  /** Applies the rules until no set grows. A rule is passed over while its sources stand still. */
  #setsOf(roots: readonly number[], bitOf: (at: number) => number, width: number): Sets {
    const { rules } = this;
    const sets = new Sets(this.size, width);
    // Time counts the rules that were looked at, so each rule's last turn was one round ago.
    const round = rules.length / 3;
    const grewAt = new Float64Array(this.size).fill(-Infinity);
    roots.forEach((root, at) => {
      sets.add(root, bitOf(at));
      grewAt[root] = 0;
    });
    for (let now = 0, lastGrowth = 0, rule = 0; now <= lastGrowth + round && round > 0; now++) {
      const from = rules[rule];
      const when = rules[rule + 1];
      const to = rules[rule + 2];
      if ((rule += 3) === rules.length) rule = 0;
      if (grewAt[from] < now - round && grewAt[when] < now - round) continue;
      if (sets.join(from, when, to)) grewAt[to] = lastGrowth = now;
    }
    return sets;
  }
}

/** A set of bits for each node. Most hold the roots of one file, so each knows its words in use. */
class Sets {
  readonly #bits: Int32Array;
  readonly #firsts: Uint8Array;
  readonly #ends: Uint8Array;

  constructor(size: number, private readonly width: number) {
    this.#bits = new Int32Array(size * width);
    this.#firsts = new Uint8Array(size).fill(width);
    this.#ends = new Uint8Array(size);
  }

  add(id: number, bit: number): void {
    this.#bits[id * this.width + (bit >> 5)] |= 1 << bit;
    this.#widen(id, bit >> 5, (bit >> 5) + 1);
  }

  /** Adds to one set what two others have in common, and says whether it grew. */
  join(from: number, when: number, to: number): boolean {
    const first = Math.max(this.#firsts[from], this.#firsts[when]);
    const end = Math.min(this.#ends[from], this.#ends[when]);
    const { width } = this;
    const bits = this.#bits;
    const a = from * width, b = when * width, c = to * width;
    let gained = 0;
    for (let word = first; word < end; word++) {
      const arriving = bits[a + word] & bits[b + word] & ~bits[c + word];
      if (arriving === 0) continue;
      gained |= arriving;
      bits[c + word] |= arriving;
    }
    if (gained !== 0) this.#widen(to, first, end);
    return gained !== 0;
  }

  unionOf(ids: readonly number[]): Int32Array {
    const union = new Int32Array(this.width);
    for (const id of ids) {
      for (let word = 0; word < this.width; word++) {
        union[word] |= this.#bits[id * this.width + word];
      }
    }
    return union;
  }

  /** Whether a node's set has any of these bits. */
  meets(id: number, bits: Int32Array): boolean {
    for (let word = this.#firsts[id]; word < this.#ends[id]; word++) {
      if (this.#bits[id * this.width + word] & bits[word]) return true;
    }
    return false;
  }

  #widen(id: number, first: number, end: number): void {
    if (first < this.#firsts[id]) this.#firsts[id] = first;
    if (end > this.#ends[id]) this.#ends[id] = end;
  }
}

function hasBit(bits: Int32Array, bit: number): boolean {
  return (bits[bit >> 5] & (1 << bit)) !== 0;
}
