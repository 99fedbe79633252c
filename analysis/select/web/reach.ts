/**
 * Works out which roots of the web reach some goals. It looks only at the part that leads to them,
 * and follows thousands of roots at once, as the bits of a set.
 * @module
 */

import { append } from "../../resolve/maps.ts";
import type { Link, Node } from "./web.ts";

/** The part of the web that bears on some goals. */
export class Slice {
  /** How many links lie between a node and the nearest goal, whatever their conditions. */
  readonly distances = new Map<Node, number>();
  readonly #places = new Map<Node, number>();
  /** The links that a node starts or conditions. */
  readonly #dependents = new Map<Node, Link[]>();

  /** With `whileLoading`, deferred links are left out. */
  constructor(private readonly goals: readonly Node[], whileLoading = false) {
    const follows = (link: Link) => !(whileLoading && link.deferred);
    for (const goal of goals) this.distances.set(goal, 0);
    for (const [node, distance] of this.distances) {
      for (const { from } of node.incoming.filter(follows)) {
        if (!this.distances.has(from)) this.distances.set(from, distance + 1);
      }
    }
    const include = (node: Node) =>
      this.#places.has(node) || this.#places.set(node, this.#places.size);
    goals.forEach(include);
    for (const node of this.#places.keys()) {
      for (const link of node.incoming.filter(follows)) {
        for (const source of link.when ? [link.from, link.when] : [link.from]) {
          include(source);
          append(this.#dependents, source, link);
        }
      }
    }
  }

  /** The roots that reach a goal, and the goals that a root reaches. */
  reach(candidates: Iterable<Node>): { roots: Set<Node>; goals: Set<Node> } {
    const all = [...candidates].filter((root) => this.distances.has(root));
    const found = { roots: new Set<Node>(), goals: new Set<Node>() };
    for (let start = 0; start < all.length; start += ROOTS_AT_ONCE) {
      const roots = all.slice(start, start + ROOTS_AT_ONCE);
      const words = Math.ceil(roots.length / 32);
      const bits = this.#spread(roots, words);
      const union = new Int32Array(words);
      for (const goal of this.goals) {
        const at = this.#places.get(goal)! * words;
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
    const arrivals = new Map<Node, Link | undefined>([[root, undefined]]);
    const goals = new Set(this.goals);
    for (const node of arrivals.keys()) {
      if (goals.has(node)) {
        const chain: Link[] = [];
        for (let link = arrivals.get(node); link; link = arrivals.get(link.from)) chain.push(link);
        return chain.reverse();
      }
      for (const link of this.#dependents.get(node) ?? []) {
        const isOpen = arrivals.has(link.from) && (!link.when || arrivals.has(link.when));
        if (isOpen && !arrivals.has(link.to)) arrivals.set(link.to, link);
      }
    }
    return undefined;
  }

  /** For each node, the set of roots that reach it: `words` numbers at its place. */
  #spread(roots: readonly Node[], words: number): Int32Array {
    const places = this.#places;
    const bits = new Int32Array(places.size * words);
    roots.forEach((root, bit) => bits[places.get(root)! * words + (bit >> 5)] |= 1 << bit);
    const pending = new Set(roots);
    for (const node of pending) {
      pending.delete(node);
      for (const link of this.#dependents.get(node) ?? []) {
        const from = places.get(link.from)! * words;
        const when = link.when ? places.get(link.when)! * words : from;
        const to = places.get(link.to)! * words;
        let gained = 0;
        for (let word = 0; word < words; word++) {
          const arriving = bits[from + word] & bits[when + word];
          gained |= arriving & ~bits[to + word];
          bits[to + word] |= arriving;
        }
        if (gained !== 0) pending.add(link.to);
      }
    }
    return bits;
  }
}

/** Holds the sets to 512 bytes a node, however many tests there are. */
const ROOTS_AT_ONCE = 4096;
