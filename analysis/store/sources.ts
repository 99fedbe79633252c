/**
 * Chooses which of a snapshot's files are parsed. Reads none of them.
 * @module
 */

import { languageOf } from "../collect/collect.ts";
import { RippleError } from "../error.ts";
import { exclusionsOf } from "../snapshot/exclusions.ts";
import { MAX_SOURCE_FILES, Skip } from "../snapshot/limits.ts";
import type { Skipped } from "../snapshot/snapshot.ts";

export interface Sources {
  /** The source files to index, sorted. */
  readonly paths: readonly string[];
  /** The listed folders that are excluded, each with the source files in it. */
  readonly excluded: ReadonlyMap<Skipped, readonly string[]>;
}

export function sourcesAmong(listed: readonly string[]): Sources {
  const exclusionOf = exclusionsOf(listed);
  const groups = Map.groupBy(listed.filter(languageOf), exclusionOf);
  const paths = groups.get(undefined) ?? [];
  groups.delete(undefined);
  if (paths.length > MAX_SOURCE_FILES) {
    throw new RippleError(
      "too_large",
      `Cannot index ${paths.length} source files: the limit is ${MAX_SOURCE_FILES}; name one ` +
        `project with --repo, or add generated code to .gitignore`,
    );
  }
  return { paths, excluded: groups as Map<Skipped, string[]> };
}

/**
 * The source that was listed, as a tracked file is, in a folder that is excluded only for its name.
 * It may well be the repository's own.
 */
export function doubtfulExclusions({ excluded }: Sources): [Skipped, readonly string[]][] {
  return [...excluded].filter(([{ reason }]) => reason !== Skip.dependencies);
}
