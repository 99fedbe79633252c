/**
 * The caps and times of the edit analysis. They are constants; `config show-ripple` prints them.
 * @module
 */

/** What one answer holds at most. No cap applies to breaks, or to the diff that mends them. */
export const CAPS = { symbols_per_file: 200, affected_files: 100, rename_map_entries: 50 } as const;

/** The name of a cap. */
export type Cap = keyof typeof CAPS;

/** How long each trigger may take, in milliseconds. A tool's time starts once the index is built. */
export const TIMEOUTS_MS = {
  pre_edit: 1000,
  post_edit: 2000,
  tool: 55_000,
  analyze_ripple_impact: 55_000,
} as const;

/** What set an analysis off. */
export type Trigger = keyof typeof TIMEOUTS_MS;

/** A host gives up on a tool after a minute, but a person at the command line can wait. */
export function timeoutOf(trigger: Trigger, { caller }: { caller?: string }): number {
  return caller === "cli" ? COMMAND_TIMEOUT_MS : TIMEOUTS_MS[trigger];
}

/** How long a command's analysis may take. */
export const COMMAND_TIMEOUT_MS = 10 * 60_000;

/** How long a language server's references stand for the state before an edit. */
export const REFERENCE_TTL_MS = 5 * 60_000;
