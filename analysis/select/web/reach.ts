/**
 * Works out which roots of the web reach some goals. It looks only at the part that leads to them.
 * @module
 */

import {
  FLAGS,
  FROM,
  type Joined,
  type Link,
  LINK_SIZE,
  LinkFlag,
  type Node,
  TO,
  type Web,
  WHEN,
} from "./web.ts";
import { Spreading } from "./spreading.ts";

/** The links not to follow, for what runs while modules load; and the same, with what only may. */
export const ON_LOADING = LinkFlag.deferred | LinkFlag.isRareOnLoading;
export const PERHAPS_ON_LOADING = LinkFlag.deferred;

/** The nodes of a slice, sources first, and the positions of the links into them. */
interface Ordered {
  readonly order: readonly number[];
  readonly positions: Int32Array;
}

/** The part of the web that bears on some goals. */
export class Slice {
  readonly #distances: Int32Array;
  #order?: Ordered;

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
          const through = distance + lengthOf(web.joined, at);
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
    const sure = this.#surelyReaching();
    // Only where there is one goal does a sure root say which it reaches.
    const isSettled = (root: Node) => sure[root.id] === 1 && this.goals.length === 1;
    found.roots = new Set(all.filter(isSettled));
    if (found.roots.size > 0) found.goals.add(this.goals[0]);
    const open = all.filter((root) => !isSettled(root));
    if (open.length === 0) return found;
    const { places, size, rules } = this.#rules();
    const placeOf = ({ id }: Node) => places[id];
    const spreading = new Spreading(rules, size, this.goals.map(placeOf));
    const reached = spreading.from(open.map(placeOf));
    for (const root of open) if (reached.roots.has(placeOf(root))) found.roots.add(root);
    for (const goal of this.goals) if (reached.goals.has(placeOf(goal))) found.goals.add(goal);
    return found;
  }

  /** 1 for each node that reaches a goal by links without conditions. */
  #surelyReaching(): Uint8Array {
    const { starts, links } = this.web.joined;
    const sure = new Uint8Array(this.web.size);
    const queue = this.goals.map(({ id }) => id);
    for (const id of queue) sure[id] = 1;
    for (let next = 0; next < queue.length; next++) {
      for (let at = starts[queue[next]]; at < starts[queue[next] + 1]; at += LINK_SIZE) {
        const from = links[at + FROM];
        if (sure[from] || links[at + WHEN] !== from || links[at + FLAGS] & this.skipped) continue;
        sure[from] = 1;
        queue.push(from);
      }
    }
    return sure;
  }

  /** A shortest chain of links from one root to a goal; undefined where there is none. */
  chain(root: Node): Link[] | undefined {
    const { links } = this.web.joined;
    const { positions } = this.#ordered;
    // For each node, the links that wait for it, as a linked list: `2 * n` and `2 * n + 1` are link n.
    const firsts = new Int32Array(this.web.size).fill(ABSENT);
    const nexts = new Int32Array(2 * positions.length);
    for (let entry = nexts.length - 1; entry >= 0; entry--) {
      const id = links[positions[entry >> 1] + (entry & 1 ? WHEN : FROM)];
      nexts[entry] = firsts[id];
      firsts[id] = entry;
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
      for (let entry = firsts[id]; entry !== ABSENT; entry = nexts[entry]) {
        const at = positions[entry >> 1];
        const isOpen = arrivals.has(links[at + FROM]) && arrivals.has(links[at + WHEN]);
        if (isOpen && !arrivals.has(links[at + TO])) arrivals.set(links[at + TO], at);
      }
    }
    return undefined;
  }

  /** Numbers the nodes, and gives each link as three such numbers: from, when and to. */
  #rules(): { places: Int32Array; size: number; rules: Int32Array } {
    const { order, positions } = this.#ordered;
    const places = new Int32Array(this.web.size);
    order.forEach((id, place) => places[id] = place);
    const { links } = this.web.joined;
    const rules = new Int32Array(positions.length * 3);
    for (let rule = 0; rule < positions.length; rule++) {
      const at = positions[rule];
      rules[rule * 3] = places[links[at + FROM]];
      rules[rule * 3 + 1] = places[links[at + WHEN]];
      rules[rule * 3 + 2] = places[links[at + TO]];
    }
    return { places, size: order.length, rules };
  }

  get #ordered(): Ordered {
    if (this.#order) return this.#order;
    const order = this.#sourcesFirst();
    return this.#order = { order, positions: this.#linksOf(order) };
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
  #linksOf(ids: readonly number[]): Int32Array {
    const { starts, links } = this.web.joined;
    const found = new Int32Array(links.length / LINK_SIZE);
    let count = 0;
    for (const id of ids) {
      for (let at = starts[id]; at < starts[id + 1]; at += LINK_SIZE) {
        if (!(links[at + FLAGS] & this.skipped)) found[count++] = at;
      }
    }
    return found.subarray(0, count);
  }
}

/** A name that is written out is a surer way than one which only may lead there. */
function lengthOf({ links, tolls }: Joined, at: number): number {
  const from = links[at + FROM];
  const when = links[at + WHEN];
  return 1 + tolls[from] + (when === from ? 0 : 2 + tolls[when]) +
    (links[at + FLAGS] & LinkFlag.deferred ? 3 : 0);
}

const ABSENT = -1;
