/**
 * A web as plain data. Each file has a *part*: the links that its rules wrote. After an edit only
 * the parts that `stale.ts` names are written again, and then the part of the rules that look at
 * the whole repository.
 * @module
 */

import type { Shelved } from "../../store/shelf.ts";

export interface StoredWeb {
  /** See `Web`. */
  readonly keys: string[];
  /** How many nodes it had when every part was new. Edits leave nodes behind that nothing links. */
  readonly firstSize: number;
  /** Whatever bears on every part, as one text. */
  readonly settings: string;
  /** By source file. */
  readonly outlines: ReadonlyMap<string, Outline>;
  /** By path, in the order in which they are joined. The last ones are the whole repository's. */
  readonly parts: ReadonlyMap<string, Part>;
}

/** What the parts of other files may know of a source file without listing it in their `reads`. */
export interface Outline {
  readonly content: string;
  /** The names of its symbols, and the words for the file and its folders. */
  readonly defined: readonly string[];
  /** The members that it reads, and those that it gives a value. */
  readonly mentioned: readonly string[];
  readonly assigned: readonly string[];
  readonly imports: readonly string[];
  /** The key of each class that has bases in the repository, and then theirs. */
  readonly heirs: readonly (readonly string[])[];
  /** For each name that it declares, a checksum that changes when the name's meaning may. */
  readonly meanings: readonly (readonly [name: string, checksum: number])[];
  /** A checksum of what can bear on files that spell none of its names. */
  readonly frame: number;
}

export interface Part extends Notes {
  readonly links: Int32Array;
}

/** What a part tells the rules that come last, and what it rests on. A number is a node's id. */
export interface Notes {
  readonly roots: [id: string, path: string, node: number][];
  /** The other source files whose code was read for it. */
  readonly reads: string[];
  /** The functions of which nothing else was read than their own code, with its checksum. */
  readonly functionsRead: [node: number, checksum: number][];
  /** The starts of its computed strings, which may be any name that starts so. */
  readonly prefixes: string[];
  /** The unparsed files that it names. */
  readonly unparsed: string[];
  /** The modules that a dotted path in it leads into. */
  readonly modules: string[];
  /** The holders into which it registers something. */
  readonly holders: number[];
  /** A function that fills a holder on loading, and that holder. */
  readonly fillers: [registrar: number, holder: number][];
  /** Whether a library may load the file by its name, should nothing else load it. */
  mayBeFound?: boolean;
  /** A checksum of where its requests lead. */
  requests?: number;
}

export function emptyNotes(): Notes {
  return {
    roots: [],
    reads: [],
    functionsRead: [],
    prefixes: [],
    unparsed: [],
    modules: [],
    holders: [],
    fillers: [],
  };
}

/** In the cache, it is a line of JSON and then the links of all parts. */
export const STORED_WEB: Shelved<StoredWeb> = {
  name: "selection web",
  pack({ outlines, parts, ...rest }) {
    const head = new TextEncoder().encode(JSON.stringify({
      ...rest,
      outlines: [...outlines],
      parts: [...parts].map(([path, { links, ...notes }]) => [path, notes, links.length]),
    }));
    const size = parts.values().reduce((sum, { links }) => sum + links.byteLength, 0);
    const bytes = new Uint8Array(head.length + 1 + size);
    bytes.set(head);
    let at = head.length + 1;
    for (const { links } of parts.values()) {
      bytes.set(new Uint8Array(links.buffer, links.byteOffset, links.byteLength), at);
      at += links.byteLength;
    }
    return bytes;
  },
  unpack(bytes) {
    const end = bytes.indexOf(0);
    const head = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    const all = new Int32Array(new Uint8Array(bytes.subarray(end + 1)).buffer);
    const parts = new Map<string, Part>();
    let at = 0;
    for (const [path, notes, length] of head.parts) {
      parts.set(path, { ...notes, links: all.subarray(at, at += length) });
    }
    return { ...head, outlines: new Map(head.outlines), parts };
  },
};
