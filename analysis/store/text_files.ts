/**
 * Chooses the files in which names are looked for as words. `docs/graph.md` lists what is left out.
 * @module
 */

import { languageOf } from "../languages/languages.ts";
import { exclusionsOf } from "../snapshot/exclusions.ts";
import { MAX_SOURCE_BYTES, Skip } from "../snapshot/limits.ts";
import type { Sources } from "./sources.ts";

/** All source but dependencies, parsed or not, and the other files that people write. */
export function searchedPaths(sources: Sources): readonly string[] {
  if (!SEARCHED.has(sources)) SEARCHED.set(sources, choose(sources));
  return SEARCHED.get(sources)!;
}

const SEARCHED = new WeakMap<Sources, readonly string[]>();

function choose({ listed, rules }: Sources): string[] {
  const exclusionOf = exclusionsOf(listed, rules);
  return listed.filter((path) => {
    const reason = exclusionOf(path)?.reason;
    if (reason === Skip.dependencies || reason === Skip.environment) return false;
    return languageOf(path) !== undefined || !LEFT_OUT.some((pattern) => pattern.test(path));
  });
}

/** Whether a file's text shows that a tool wrote it, so that nobody would edit a name in it. */
export function isGenerated(path: string, text: string): boolean {
  if (isBulk(path, text.length)) return true;
  return text.slice(0, 1000).split("\n", 5).some((line) => GENERATED_MARK.test(line));
}

/** Whether a file that is no source is longer than any that people write. It need not be read. */
export function isBulk(path: string, size: number): boolean {
  return size > MAX_SOURCE_BYTES && !languageOf(path);
}

const GENERATED_MARK =
  /^\s*(?:#|\/\/|\/?\*|<!--|--|;).*@generated\b|^\W+(?:(?:this |the )?(?:file|code) (?:is |was |has been )?)?(?:auto-?|automatically )?generated (?:by|from|with|file|code|automatically)\b/i;

const LEFT_OUT = [
  // Lockfiles.
  /(?:\.lockb?|[.-]lock\.(?:json|ya?ml)|(?:^|\/)(?:npm-shrinkwrap\.json|go\.sum|pylock\.[\w.]*toml))$/,
  // Changelogs.
  /(?:^|\/)(?:change_?log|changes|history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?$/i,
  /(?:^|\/)(?:\.changeset|changelog\.d|newsfragments)\//,
  // What tools write: source maps, minified styles, translation catalogs, ripple's own records.
  /\.(?:map|min\.css|po|pot|mo|xlf|xliff|tsbuildinfo)$|^\.ripple\//,
  /(?:^|\/)(?:locales?|i18n|intl|l10n|lang|translations)\/.*\.(?:json|ya?ml|arb|ftl|properties)$/,
  // The schemas that a migration tool keeps of each step.
  /(?:^|\/)meta\/\w+_snapshot\.json$/,
  // Pictures, fonts, media and archives.
  /\.(?:svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot|pdf|mp[34]|webm|zip|gz|wasm)$/i,
];
