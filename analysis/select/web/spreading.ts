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
  #waiting?: WaitingRules;

  /** It is quickest where a rule's sources have lower numbers than its target. */
  constructor(
    private readonly rules: Int32Array,
    private readonly size: number,
    private readonly goals: readonly number[],
  ) {}

  /** The roots that reach a goal, and the goals that a root reaches. */
  from(roots: readonly number[]): { roots: Set<number>; goals: Set<number> } {
    const goals = new Set<number>();
    const isMany = roots.length > 32 * 4 * COARSE_WIDTH;
    const [narrowed, likely] = isMany ? this.#narrowedFor(roots) : [this, roots];
    const runs = isMany ? narrowed.#runsOf(likely) : [];
    const sure = narrowed.#reaching(runs, ({ shared }) => shared, goals).flatMap(({ roots }) =>
      roots
    );
    // While a goal is not reached, any root may be the one that reaches it.
    const found = new Set(this.goals.every((goal) => goals.has(goal)) ? sure : []);
    const open = likely.filter((root) => !found.has(root));
    for (const root of narrowed.#reaching(open, (one) => [one], goals)) found.add(root);
    return { roots: found, goals };
  }

  /** The items whose nodes, taken together, reach a goal. Each such goal is added to `goals`. */
  #reaching<Item>(
    items: readonly Item[],
    nodesOf: (item: Item) => readonly number[],
    goals: Set<number>,
  ): Item[] {
    const atOnce = 32 * Math.max(1, Math.min(MAX_WIDTH, Math.floor(MAX_WORDS / this.size)));
    const found: Item[] = [];
    for (let start = 0; start < items.length; start += atOnce) {
      const some = items.slice(start, start + atOnce);
      const sets = this.#setsOf(some.map(nodesOf));
      const hits = sets.unionOf(this.goals);
      for (const goal of this.goals) if (sets.meets(goal, hits)) goals.add(goal);
      found.push(...some.filter((_, bit) => hasBit(hits, bit)));
    }
    return found;
  }

  /**
   * Neighbouring roots that lead straight to the same nodes, as the tests of one file do. Where those
   * nodes alone reach a goal, so does each of the roots.
   */
  #runsOf(roots: readonly number[]): { roots: number[]; shared: number[] }[] {
    const { starts, others, targets } = this.#waitingRules;
    const runs: { roots: number[]; shared: number[] }[] = [];
    for (const root of roots) {
      const own = [...targets.subarray(starts[root], starts[root + 1])]
        .filter((_, at) => others[starts[root] + at] === root);
      const last = runs.at(-1);
      const shared = last?.shared.filter((node) => own.includes(node)) ?? [];
      // All tests of a language share one node.
      if (shared.length < 2) runs.push({ roots: [root], shared: own });
      else Object.assign(last!, { shared }).roots.push(root);
    }
    return runs;
  }

  get #waitingRules(): WaitingRules {
    return this.#waiting ??= waitingRules(this.rules, this.size);
  }

  /**
   * Roots that share a bit reach all that each would, and perhaps more. So a group that reaches no
   * goal is dropped, and so is each rule that none of the other groups uses.
   */
  #narrowedFor(roots: readonly number[]): [Spreading, number[]] {
    const bitOf = (at: number) => Math.floor(at * 32 * COARSE_WIDTH / roots.length);
    const sets = this.#setsOf([...Map.groupBy(roots, (_, at) => bitOf(at)).values()]);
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

  /** Each list of nodes gets a bit. A node's rules are applied whenever its set has grown. */
  #setsOf(lists: readonly (readonly number[])[]): Sets {
    const { starts, others, targets } = this.#waitingRules;
    const sets = new Sets(this.size, Math.ceil(lists.length / 32));
    const hasGrown = new Uint8Array(this.size);
    lists.forEach((nodes, bit) => {
      for (const id of nodes) {
        sets.add(id, bit);
        hasGrown[id] = 1;
      }
    });
    for (let id = hasGrown.indexOf(1); id >= 0;) {
      hasGrown[id] = 0;
      for (let at = starts[id]; at < starts[id + 1]; at++) {
        if (sets.join(id, others[at], targets[at])) hasGrown[targets[at]] = 1;
      }
      const next = hasGrown.indexOf(1, id + 1);
      id = next >= 0 ? next : hasGrown.indexOf(1);
    }
    return sets;
  }
}

/** The rules that node `id` is a source of lie from `starts[id]` to the next start. */
interface WaitingRules {
  readonly starts: Int32Array;
  /** Each rule's other source, or the node itself. */
  readonly others: Int32Array;
  readonly targets: Int32Array;
}

function waitingRules(rules: Int32Array, size: number): WaitingRules {
  const starts = new Int32Array(size + 2);
  for (let at = 0; at < rules.length; at += 3) {
    starts[rules[at] + 2]++;
    if (rules[at + 1] !== rules[at]) starts[rules[at + 1] + 2]++;
  }
  for (let id = 2; id < starts.length; id++) starts[id] += starts[id - 1];
  const [others, targets] = [new Int32Array(starts[size + 1]), new Int32Array(starts[size + 1])];
  const add = (source: number, other: number, target: number) => {
    others[starts[source + 1]] = other;
    targets[starts[source + 1]++] = target;
  };
  for (let at = 0; at < rules.length; at += 3) {
    add(rules[at], rules[at + 1], rules[at + 2]);
    if (rules[at + 1] !== rules[at]) add(rules[at + 1], rules[at], rules[at + 2]);
  }
  return { starts, others, targets };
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
