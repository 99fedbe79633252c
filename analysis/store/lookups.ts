/**
 * Remembers what some work looked up in the sources, so that its result can outlive an edit to any
 * other. A look-up that found nothing counts too. The shelf vouches for files that are not source.
 * @module
 */

import { memo } from "../base/maps.ts";
import type { FileFacts } from "../collect/facts.ts";
import type { ProjectFiles } from "../languages/module_resolver.ts";
import type { Index } from "./index.ts";
import { packageKeyOf } from "./keys.ts";
import { fingerprintOf } from "./shelf.ts";

/** One look-up and a fingerprint of what it gave, as JSON. */
export type Lookup = readonly [kind: keyof typeof RESULTS, subject: string, result: string];

const RESULTS = {
  content: (index: Index, path: string) => index.shelf?.contentOf(path) ?? "",
  imports: (index: Index, path: string) => fingerprintOf(index.importsOf(path).join("\0")),
  key: (index: Index, key: string) => fingerprintOf(index.filesWith(key).join("\0")),
};

export class Lookups implements ProjectFiles {
  readonly snapshot: ProjectFiles["snapshot"];
  readonly files: readonly string[];
  readonly #made = new Map<Lookup[0], Set<string>>();

  constructor(private readonly index: Index) {
    this.snapshot = index.snapshot;
    this.files = index.files;
  }

  get made(): Lookup[] {
    return [...this.#made].flatMap(([kind, subjects]) =>
      [...subjects].map((subject): Lookup => [kind, subject, RESULTS[kind](this.index, subject)])
    );
  }

  /** Whether these look-ups of an earlier state give the same now. If so, they count as made here. */
  repeats(lookups: readonly Lookup[]): boolean {
    const holds = ([kind, subject, result]: Lookup) =>
      RESULTS[kind](this.index, subject) === result;
    if (!lookups.every(holds)) return false;
    for (const [kind, subject] of lookups) this.#note(kind, subject);
    return true;
  }

  has(path: string): boolean {
    return this.index.has(path);
  }

  filesWith(key: string): readonly string[] {
    return this.index.filesWith(this.#note("key", key));
  }

  filesImporting(name: string): readonly string[] {
    const key = packageKeyOf(name);
    return key ? this.filesWith(key) : this.files;
  }

  importsOf(path: string): readonly string[] {
    return this.index.importsOf(this.#note("imports", path));
  }

  facts(path: string): FileFacts {
    return this.index.facts(this.#note("content", path));
  }

  text(path: string): string | undefined {
    return this.index.text(this.index.isIndexed(path) ? this.#note("content", path) : path);
  }

  #note(kind: Lookup[0], subject: string): string {
    memo(this.#made, kind, () => new Set()).add(subject);
    return subject;
  }
}
