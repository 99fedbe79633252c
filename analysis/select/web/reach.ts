/**
 * Works out which roots of the web reach some goals. It looks only at the part that leads to them,
 * and follows thousands of roots at once, as the bits of a set.
 * @module
 */

import {
  FLAGS,
  FROM,
  type Link,
  LINK_SIZE,
  LinkFlag,
  type Node,
  TO,
  type Web,
  WHEN,
} from "./web.ts";

/** The links not to follow, for what runs while modules load; and the same, with what only may. */
export const ON_LOADING = LinkFlag.deferred | LinkFlag.isRareOnLoading;
export const PERHAPS_ON_LOADING = LinkFlag.deferred;

/** The part of the web that bears on some goals. */
export class Slice {
  readonly #distances: Int32Array;

  /** It leaves out the links that have one of the `skipped` flags. */
  constructor(
    private readonly web: Web,
    private readonly goals: readonly Node[],
    private readonly skipped = 0,
  ) {
    const { starts, links } = web.joined;
    const distances = this.#distances = new Int32Array(web.size).fill(ABSENT);
    // Dijkstra's search, with a list of nodes for each distance.
    const lists: number[][] = [goals.map(({ id }) => id)];
    for (const { id } of goals) distances[id] = 0;
    for (let distance = 0; distance < lists.length; distance++) {
      for (const id of lists[distance] ?? []) {
        if (distances[id] !== distance) continue;
        for (let at = starts[id]; at < starts[id + 1]; at += LINK_SIZE) {
          if (links[at + FLAGS] & skipped) continue;
          const from = links[at + FROM];
          const through = distance + lengthOf(web, at);
          if (distances[from] !== ABSENT && distances[from] <= through) continue;
          distances[from] = through;
          (lists[through] ??= []).push(from);
        }
      }
    }
  }

  /** How far a node is from the nearest goal, whether or not the conditions on the way hold. */
  distanceOf(node: Node): number {
    return this.#distances[node.id] ?? ABSENT;
  }

  /** The roots that reach a goal, and the goals that a root reaches. */
  reach(candidates: Iterable<Node>): { roots: Set<Node>; goals: Set<Node> } {
    const all = [...candidates].filter((root) => this.distanceOf(root) !== ABSENT);
    const found = { roots: new Set<Node>(), goals: new Set<Node>() };
    if (all.length === 0) return found;
    const { places, size, rules } = this.#rules();
    for (let start = 0; start < all.length; start += ROOTS_AT_ONCE) {
      const roots = all.slice(start, start + ROOTS_AT_ONCE);
      const words = Math.ceil(roots.length / 32);
      const bits = new Int32Array(size * words);
      roots.forEach((root, bit) => bits[places[root.id] * words + (bit >> 5)] |= 1 << bit);
      spread(rules, bits, words, roots.map((root) => places[root.id]));
      const union = new Int32Array(words);
      for (const goal of this.goals) {
        const at = places[goal.id] * words;
        for (let word = 0; word < words; word++) {
          if (bits[at + word] !== 0) found.goals.add(goal);
          union[word] |= bits[at + word];
        }
      }
      roots.forEach((root, bit) => union[bit >> 5] & (1 << bit) && found.roots.add(root));
    }
    return found;
  }

  /** A shortest chain of links from one root to a goal; undefined where there is none. */
  chain(root: Node): Link[] | undefined {
    const { links } = this.web.joined;
    const dependents: number[][] = new Array(this.web.size);
    for (const at of this.#linksOf(this.#sourcesFirst())) {
      (dependents[links[at + FROM]] ??= []).push(at);
      if (links[at + WHEN] !== links[at + FROM]) (dependents[links[at + WHEN]] ??= []).push(at);
    }
    // For each node that was reached, the position of the link that led to it.
    const arrivals = new Map([[root.id, ABSENT]]);
    for (const [id, last] of arrivals) {
      if (this.#distances[id] === 0) {
        const chain: Link[] = [];
        for (let at = last; at !== ABSENT; at = arrivals.get(links[at + FROM])!) {
          chain.push(this.web.linkAt(at));
        }
        return chain.reverse();
      }
      for (const at of dependents[id] ?? []) {
        const isOpen = arrivals.has(links[at + FROM]) && arrivals.has(links[at + WHEN]);
        if (isOpen && !arrivals.has(links[at + TO])) arrivals.set(links[at + TO], at);
      }
    }
    return undefined;
  }

  /** Numbers the nodes, and gives each link as three such numbers: from, when and to. */
  #rules(): { places: Int32Array; size: number; rules: Int32Array } {
    const order = this.#sourcesFirst();
    const places = new Int32Array(this.web.size);
    order.forEach((id, place) => places[id] = place);
    const { links } = this.web.joined;
    const positions = this.#linksOf(order);
    const rules = new Int32Array(positions.length * 3);
    for (let rule = 0; rule < positions.length; rule++) {
      const at = positions[rule];
      rules[rule * 3] = places[links[at + FROM]];
      rules[rule * 3 + 1] = places[links[at + WHEN]];
      rules[rule * 3 + 2] = places[links[at + TO]];
    }
    return { places, size: order.length, rules };
  }

  /** Every node that a goal depends on. But for cycles, each comes after its own sources. */
  #sourcesFirst(): number[] {
    const { starts, links } = this.web.joined;
    const order: number[] = [];
    const visits = new Uint8Array(this.web.size);
    const stack = this.goals.map(({ id }) => id);
    while (stack.length > 0) {
      const id = stack[stack.length - 1];
      if (visits[id] > 0) {
        stack.pop();
        if (visits[id] === 1) order.push(id);
        visits[id] = 2;
        continue;
      }
      visits[id] = 1;
      for (let at = starts[id]; at < starts[id + 1]; at += LINK_SIZE) {
        if (links[at + FLAGS] & this.skipped) continue;
        if (visits[links[at + FROM]] === 0) stack.push(links[at + FROM]);
        if (visits[links[at + WHEN]] === 0) stack.push(links[at + WHEN]);
      }
    }
    return order;
  }

  /** The positions of the links into these nodes. */
  #linksOf(ids: readonly number[]): number[] {
    const { starts, links } = this.web.joined;
    const found: number[] = [];
    for (const id of ids) {
      for (let at = starts[id]; at < starts[id + 1]; at += LINK_SIZE) {
        if (!(links[at + FLAGS] & this.skipped)) found.push(at);
      }
    }
    return found;
  }
}

/** Applies the rules until no set grows. A rule is passed over while its sources stand still. */
function spread(
  rules: Int32Array,
  bits: Int32Array,
  words: number,
  roots: readonly number[],
): void {
  // Time counts the rules that were looked at, so each rule's last turn was one round ago.
  const round = rules.length / 3;
  const grewAt = new Float64Array(bits.length / words).fill(-Infinity);
  for (const root of roots) grewAt[root] = 0;
  for (let now = 0, lastGrowth = 0, rule = 0; now <= lastGrowth + round && round > 0; now++) {
    const from = rules[rule];
    const when = rules[rule + 1];
    const to = rules[rule + 2];
    if ((rule += 3) === rules.length) rule = 0;
    if (grewAt[from] < now - round && grewAt[when] < now - round) continue;
    if (join(bits, words, from * words, when * words, to * words)) grewAt[to] = lastGrowth = now;
  }
}

/** Adds to one set what two others have in common, and says whether it grew. */
function join(bits: Int32Array, words: number, from: number, when: number, to: number): boolean {
  let gained = 0;
  for (let word = 0; word < words; word++) {
    const arriving = bits[from + word] & bits[when + word] & ~bits[to + word];
    if (arriving === 0) continue;
    gained |= arriving;
    bits[to + word] |= arriving;
  }
  return gained !== 0;
}

/** A name that is written out is a surer way than one which only may lead there. */
function lengthOf(web: Web, at: number): number {
  const { links } = web.joined;
  const from = links[at + FROM];
  const when = links[at + WHEN];
  return 1 + web.tollOf(from) + (when === from ? 0 : 2 + web.tollOf(when)) +
    (links[at + FLAGS] & LinkFlag.deferred ? 3 : 0);
}

const ABSENT = -1;

/** Holds the sets to 512 bytes a node, however many tests there are. */
const ROOTS_AT_ONCE = 4096;
