/**
 * The web: what a test may come to run, as nodes and conditional links.
 *
 * The call graph says which code *can* call a function. That joins unrelated tests at every shared
 * dispatcher, and still misses calls that no solver resolves. The web asks instead what a test can
 * *get hold of*: code runs only if something that the test reached has named it, and a method only
 * if the test reached both its class and its name. This is rapid type analysis (Bacon and Sweeney,
 * 1996), done for each test apart. It may add tests, and misses them only where code is found by
 * ways that `dynamic.ts` does not know.
 *
 * Nodes have keys and links are numbers, so that a web can be stored, and can outlive an edit.
 * @module
 */

import { once } from "../../base/maps.ts";
import type { Definition } from "../../resolve/source_file.ts";

/** Something that a test reaches or does not: a symbol, a name, an imported module. */
export class Node {
  constructor(private readonly web: Web, readonly id: number) {}

  get key(): string {
    return this.web.keys[this.id];
  }

  /** What it is, where no definition says so. Without either, a chain does not show it. */
  get label(): string | undefined {
    return this.key.slice(1).split("\0", 1)[0] || undefined;
  }

  get definition(): Definition | undefined {
    return this.web.definitionOf(this.key);
  }

  /** The links to it, of those that the web has been given to `join`. */
  get incoming(): Link[] {
    return this.web.linksInto(this.id);
  }
}

/** Whoever reaches `from`, and `when` too if it is given, reaches `to`. */
export interface Link extends LinkOptions {
  readonly from: Node;
  readonly to: Node;
}

export interface LinkOptions {
  readonly when?: Node;
  /** It is not followed while a module loads: a handler is registered then, and runs later. */
  readonly deferred?: boolean;
  /** Loading seldom follows it. One test that imports the file is then selected, and not all. */
  readonly isRareOnLoading?: boolean;
  /** It only asks what a table has, as `key in table` does, and takes nothing out. */
  readonly shallow?: boolean;
}

/** The options of a link, as bits. */
export const LinkFlag = { deferred: 1, isRareOnLoading: 2, shallow: 4 } as const;

/** A link is four numbers. One with no condition has its source as its `WHEN`. */
export const [FROM, WHEN, FLAGS, TO, LINK_SIZE] = [0, 1, 2, 3, 4];

/** The links, sorted by their target. Those into node `id` lie from `starts[id]` to the next start. */
export interface Joined {
  readonly starts: Int32Array;
  readonly links: Int32Array;
  /** By node. */
  readonly tolls: Uint8Array;
}

export class Web {
  /** `Nodes` supplies it. */
  definitionOf: (key: string) => Definition | undefined = () => undefined;
  joined: Joined = { starts: new Int32Array(1), links: new Int32Array(), tolls: new Uint8Array() };
  readonly #ids: Map<string, number>;
  readonly #nodes: (Node | undefined)[];
  #written: number[] = [];

  /**
   * `keys` has each node's key: `PRIVATE` or a digit, then its label, and after a NUL whatever else
   * tells it from others. The digit is its toll in tens: what a way through it adds to a distance.
   * The list only grows, so the webs of one repository's states share it.
   */
  constructor(readonly keys: string[] = []) {
    this.#nodes = new Array(keys.length);
    this.#ids = idsOf(keys);
  }

  /** Every node's id is below this. */
  get size(): number {
    return this.keys.length;
  }

  at(id: number): Node {
    return this.#nodes[id] ??= new Node(this, id);
  }

  /** A new node, which only the part that is being written can name. */
  node(label = ""): Node {
    return this.at(this.keys.push(PRIVATE + label) - 1);
  }

  /** The one node with this label and key. The vaguer it is, the higher its toll, from 0 to 9. */
  named(label: string, key = "", toll = 0): Node {
    const whole = `${toll}${label}\0${key}`;
    let id = this.#ids.get(whole);
    if (id === undefined) this.#ids.set(whole, id = this.keys.push(whole) - 1);
    return this.at(id);
  }

  link(from: Node, to: Node, options: LinkOptions = PLAIN): void {
    const flags = (options.deferred ? LinkFlag.deferred : 0) |
      (options.isRareOnLoading ? LinkFlag.isRareOnLoading : 0) |
      (options.shallow ? LinkFlag.shallow : 0);
    if (from !== to) this.#written.push(from.id, (options.when ?? from).id, flags, to.id);
  }

  /** The links that were written since the last call, less repeats. */
  takeLinks(): Int32Array {
    const all = this.#written;
    this.#written = [];
    const lastInto = new Map<number, number>();
    const kept = new Int32Array(all.length);
    let size = 0;
    for (let at = 0; at < all.length; at += LINK_SIZE) {
      const last = lastInto.get(all[at + TO]);
      const isRepeat = last !== undefined && all[last + FROM] === all[at + FROM] &&
        all[last + WHEN] === all[at + WHEN] && all[last + FLAGS] === all[at + FLAGS];
      if (isRepeat) continue;
      lastInto.set(all[at + TO], at);
      for (let field = 0; field < LINK_SIZE; field++) kept[size++] = all[at + field];
    }
    return kept.slice(0, size);
  }

  /** Makes these the web's links. Those into one node keep their order. */
  join(parts: readonly Int32Array[]): void {
    const starts = new Int32Array(this.size + 2);
    for (const part of parts) {
      for (let at = TO; at < part.length; at += LINK_SIZE) starts[part[at] + 2] += LINK_SIZE;
    }
    for (let id = 2; id < starts.length; id++) starts[id] += starts[id - 1];
    const links = new Int32Array(starts.at(-1)!);
    for (const part of parts) {
      for (let at = 0; at < part.length; at += LINK_SIZE) {
        const place = (starts[part[at + TO] + 1] += LINK_SIZE) - LINK_SIZE;
        for (let field = 0; field < LINK_SIZE; field++) links[place + field] = part[at + field];
      }
    }
    const tolls = new Uint8Array(this.size);
    // `PRIVATE` comes before the digits.
    this.keys.forEach((key, id) => tolls[id] = Math.max(0, key.charCodeAt(0) - ZERO) * 10);
    this.joined = { starts, links, tolls };
  }

  linksInto(id: number): Link[] {
    const { starts } = this.joined;
    const found: Link[] = [];
    for (let at = starts[id]; at < starts[id + 1]; at += LINK_SIZE) found.push(this.linkAt(at));
    return found;
  }

  /** The link at a position of `joined.links`. */
  linkAt(at: number): Link {
    const [from, when, flags, to] = this.joined.links.subarray(at, at + LINK_SIZE);
    return {
      from: this.at(from),
      to: this.at(to),
      when: when === from ? undefined : this.at(when),
      deferred: Boolean(flags & LinkFlag.deferred),
      isRareOnLoading: Boolean(flags & LinkFlag.isRareOnLoading),
      shallow: Boolean(flags & LinkFlag.shallow),
    };
  }
}

const idsOf = once((keys: string[]) => {
  const ids = new Map<string, number>();
  keys.forEach((key, id) => key[0] !== PRIVATE && ids.set(key, id));
  return ids;
});

const PLAIN: LinkOptions = {};
const PRIVATE = "-";
const ZERO = "0".charCodeAt(0);
