/**
 * The `[options.suggested_edits]` mode, and what `required` asks of a change.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import type { Break } from "@ripple/analysis/internal/edits";
import { type Change, type FileChange, languageOf } from "@ripple/analysis/internal";
import { ReferenceCache } from "./reference_cache.ts";

/** `advisory` offers suggestions. `required` also holds the gate until the follow-ups are done. */
export type Mode = "advisory" | "required";

/** The mode that the first of these parsed config files to name one names. */
export function suggestedEditsMode(...configs: readonly Readonly<Record<string, unknown>>[]): Mode {
  for (const config of configs) {
    const section = (config.options as { suggested_edits?: { mode?: unknown } })?.suggested_edits;
    const mode = typeof section === "object" ? section.mode : section;
    if (mode === undefined) continue;
    if (typeof section === "object" && (mode === "advisory" || mode === "required")) return mode;
    throw new RippleError(
      "invalid_config",
      `Cannot read the setting "options.suggested_edits.mode": expected "advisory" or "required", not ${
        JSON.stringify(mode)
      }`,
    );
  }
  return "advisory";
}

/** For the gate: why a change's follow-ups are not done, one sentence each. Empty where they are. */
export async function unmetFollowUps(
  { mode, change, breaks }: { mode: Mode; change: Change; breaks: readonly Break[] },
  { root, folders }: { root: string; folders: { state: string } },
): Promise<string[]> {
  if (mode === "advisory") return [];
  const reasons = breaks.map(({ file, line, message }) => `${file}:${line}: ${message}`);
  const cache = await ReferenceCache.of(folders.state, root);
  for (const file of change.files) {
    const gap = needsLanguageServer(file) ? await cache.gapIn(file) : unparsed(file);
    if (gap) reasons.push(`${file.path}: ${gap}`);
  }
  return reasons;
}

/** Whether other code may depend on what this file was, in a language that the graph lacks. */
export function needsLanguageServer(
  { path, before }: Pick<FileChange, "path" | "before">,
): boolean {
  return before !== undefined && OTHER_CODE.test(path);
}

/** Why the graph cannot tell what a change to a source file broke, if it cannot. */
export function unparsed({ path, doubt }: FileChange): string | undefined {
  if (!doubt || !languageOf(path)) return undefined;
  return doubt === "unreadable" ? "it cannot be read as source" : "part of it does not parse";
}

const OTHER_CODE =
  /\.(go|rs|java|kt|scala|cs|swift|c|h|cc|cpp|hpp|rb|php|dart|ex|exs|lua|zig|hs|ml)$/;
