/**
 * What an oracle and a tool each say about a package, in words that fit any language.
 * @module
 */

/** A line of a file, whose path is relative to the package's root. */
export interface Line {
  readonly file: string;
  readonly line: number;
}

/** A definition, as `file:line` of its name. Tools spell ids differently, but agree on this. */
export type Place = string;

/** The place of whatever stands on a line. */
export function placeOf({ file, line }: Line): Place {
  return `${file}:${line}`;
}

/** What the oracle knows. It is plain JSON, so that it can be cached. */
export interface Truth {
  readonly sites: readonly TrueSite[];
  readonly edges: readonly TrueEdge[];
  /** Places that are one definition with another, as an overload is with its implementation. */
  readonly aliases: Readonly<Record<Place, Place>>;
  readonly testFiles: readonly string[];
}

/** A spot that can call something, whether or not the oracle saw it do so. */
export interface TrueSite extends Line {
  readonly name: string | null;
  /** True for a written call; false for an attribute read, an operator and the like. */
  readonly written: boolean;
  /** False where it never ran, is typed `any`, or only met a test double. */
  readonly judged: boolean;
}

/** A call that really is made. Its line is that of the called name. */
export interface TrueEdge extends Line {
  /** The name of its site. */
  readonly name: string | null;
  readonly callee: Place;
  /** Whether a written call names or holds the callee. Only these count towards recall. */
  readonly explicit: boolean;
  /** Other callees that it proves right: the methods it overrides, the function it wraps. */
  readonly confirms: readonly Place[];
  /** The kind of call, by which misses are grouped: `method on a parameter`. */
  readonly shape: string;
}

/** What a tool says. */
export interface Answer {
  readonly edges: readonly ClaimedEdge[];
  readonly unresolved: readonly UnresolvedSite[];
  /** For a slow tool, the only lines it was asked about, and so the only ones it is scored on. */
  readonly sample?: readonly Place[];
}

/** A call that a tool reports. */
export interface ClaimedEdge extends Line {
  readonly callee: Place;
  /** The names that a call to it would be written with: its own, or its class's. */
  readonly names: readonly string[];
  readonly certainty: "exact" | "possible";
  /** The tool's rule, by which false edges are grouped. */
  readonly via: string;
}

/** A call that a tool admits it could not follow, or not all the way. */
export interface UnresolvedSite extends Line {
  readonly name: string | null;
  readonly reason: string;
}

/** A package to measure on. Nothing is fetched or computed before it is asked for. */
export interface Subject {
  readonly name: string;
  readonly version: string;
  root(): Promise<string>;
  truth(): Promise<Truth>;
  /** Peers that only this language has, by name. */
  readonly peers?: Readonly<Record<string, () => Promise<Answer>>>;
}
