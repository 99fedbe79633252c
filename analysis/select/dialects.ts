/**
 * What test selection must know of each language, beyond what `Language` says.
 * @module
 */

import type { LanguageName } from "../collect/facts.ts";
import { languageOf } from "../languages/languages.ts";

export interface SelectionDialect {
  /** Matches each load of a module whose first argument is more than one plain string. */
  readonly computedLoad: RegExp;
  /** Such a load calls a function with a known name, and is not syntax as `import(…)` is. */
  readonly loadsThroughFunctions: boolean;
  /** Whether ripple knows its test clients well enough to read redirects, and to rule requests out. */
  readonly knowsClients: boolean;
}

export const DIALECTS: Readonly<Record<LanguageName, SelectionDialect>> = {
  python: {
    computedLoad:
      /\b(?:import_module|__import__|spec_from_file_location|load_module|exec_module|run_path)\((?!\s*(["'])[\w.]*\1\s*[,)])/g,
    loadsThroughFunctions: true,
    knowsClients: true,
  },
  typescript: {
    computedLoad:
      /(?<![\w.])(?:import|require)\((?!\s*(?:\/\*.*?\*\/\s*)?(["'`])[^"'`$]*\1\s*[,)])|\bimport\.meta\.glob|\brequire\.context\b/g,
    loadsThroughFunctions: false,
    knowsClients: false,
  },
};

/** Undefined for a file that is not source. */
export function dialectOf(path: string): SelectionDialect | undefined {
  const language = languageOf(path);
  return language && DIALECTS[language.name];
}
