/**
 * Cuts an answer's lists to the page that was asked for, and keeps count of what that leaves out.
 * @module
 */

import { RippleError } from "../base/error.ts";
import type { PageArguments, Paged } from "./answers.ts";

export const DEFAULT_LIMIT = 100;

/** `Name` is the names of the answer's lists. */
export class Page<Name extends string> {
  readonly #limit: number;
  readonly #offset: number;
  readonly #prefix: string;
  readonly #omitted: Record<string, number> = {};
  #outside = 0;
  #hasMore = false;

  constructor({ limit = DEFAULT_LIMIT, offset = 0, path = "" }: PageArguments) {
    this.#limit = wholeNumber("limit", limit, 0);
    this.#offset = wholeNumber("offset", offset, 0);
    this.#prefix = relativePath(path);
  }

  /** The entries of one list that are on the page. */
  take<Entry extends { readonly path: string }>(name: Name, entries: readonly Entry[]): Entry[] {
    const inside = entries.filter(({ path }) => path.startsWith(this.#prefix));
    const end = this.#offset + this.#limit;
    const taken = inside.slice(this.#offset, end);
    this.#outside += entries.length - inside.length;
    this.#hasMore ||= inside.length > end;
    if (taken.length < inside.length) {
      this.#omitted[`omitted_${name}`] = inside.length - taken.length;
    }
    return taken;
  }

  /** What was left out of the lists taken so far. Nothing, where they are whole. */
  counts(): Paged & { readonly [List in Name as `omitted_${List}`]?: number } {
    const paged: Paged = {
      ...Object.keys(this.#omitted).length > 0 && { truncated: true, ...this.#omitted },
      ...this.#hasMore && this.#limit > 0 && { next_offset: this.#offset + this.#limit },
      ...this.#outside > 0 && { outside_path: this.#outside },
    };
    return paged as ReturnType<Page<Name>["counts"]>;
  }
}

/** Cuts a page's list further. `omitted` is how many entries the page itself left out. */
export function shortened<Entry>(
  entries: readonly Entry[],
  length: number,
  omitted = 0,
): { readonly shown: readonly Entry[]; readonly omitted: number; readonly isCut: boolean } {
  const shown = entries.slice(0, length);
  const cut = entries.length - shown.length;
  return { shown, omitted: omitted + cut, isCut: cut > 0 };
}

/** Checks a numeric argument. */
export function wholeNumber(name: string, value: number, least: number): number {
  if (Number.isInteger(value) && value >= least) return value;
  throw new RippleError(
    "usage",
    `Cannot use ${name} "${value}": expected a whole number, ${least} or more`,
  );
}

/** A path as people type it, in the form that the index has. */
export function relativePath(typed: string): string {
  return typed.replaceAll("\\", "/").replace(/^(\.(\/|$))+/, "");
}

/** A field to spread into an answer, or none where its list is empty. */
export function unlessEmpty<Name extends string, Entry>(
  name: Name,
  entries: readonly Entry[],
): { readonly [Field in Name]?: readonly Entry[] } {
  return entries.length > 0 ? { [name]: entries } as Record<Name, readonly Entry[]> : {};
}
