/**
 * What an observer writes, and what the benchmark makes of each entry.
 * @module
 */

export interface Seen {
  readonly uses: readonly SeenUse[];
  readonly routes: readonly SeenRoute[];
  readonly requests: readonly SeenRequest[];
}

export type Place = [path: string, first: number, last: number];

/** Without a path it is in whichever module defines it, as a setting is. */
export type Home = [path: string, qualifiedName: string];

export type SeenUse = [kind: string, ...Place, word: string, ...Home];

/** An empty method is any. The path has `{…}` for each parameter. A handler's name may be unknown. */
export type SeenRoute = [method: string, path: string, handler: Home, dependencies: Home[]];

/** `calls` are those of the project that were under way, from the innermost. */
export type SeenRequest = [calls: Place[], method: string, path: string, handler: Home];

export interface Judged {
  readonly kind: string;
  /** `extra` is something that ripple has and the framework does not. */
  readonly verdict: "right" | "wrong" | "missed" | "extra";
  readonly detail: string;
}
