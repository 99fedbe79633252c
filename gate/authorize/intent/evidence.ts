/**
 * *Evidence* is what is known of a change's tests and other checks. `executed` evidence is a run
 * that ripple watched; `reported` evidence is an agent's word. Both hold only for the content that
 * they were recorded on.
 * @module
 */

import { z } from "zod";

export const EVIDENCE_STATUSES = ["passed", "failed", "skipped", "unknown"] as const;

export interface Evidence {
  readonly command: string;
  readonly status: typeof EVIDENCE_STATUSES[number];
  readonly recordedAt: string;
  readonly source: "reported" | "executed";
  readonly note?: string;
  readonly changedFiles?: readonly string[];
  readonly changeMode?: string;
  /** The content that it holds for. */
  readonly changeFingerprint?: string;
  /** The same, but for layout and comments. */
  readonly syntaxFingerprint?: string;
  readonly exitCode?: number | null;
  readonly durationMs?: number;
  /** The end of all that it printed, on either stream. */
  readonly stdoutTail?: string;
  /** The words of `command` that are files or folders. */
  readonly namedPaths?: readonly string[];
  /** The test runners whose own reports ripple read. Absent for any other command. */
  readonly runners?: readonly string[];
  /** True where the program, script or file could not be found, so that nothing was tried. */
  readonly neverStarted?: boolean;
  readonly failedTests?: readonly string[];
  /** The tests that had failed before, and passed in this run or are no longer there. */
  readonly clearedTests?: readonly string[];
  /** The plan's verification targets that it ran. Only earlier releases wrote this. */
  readonly coveredTargets?: readonly string[];
  /** Whether every test that the change can fail passed in it. */
  readonly coversChange?: boolean;
  /** The tests that did not, so that several runs can add up. Left out where they are too many. */
  readonly missingTests?: readonly string[];
  /** Those of them that it was asked to run, and that were skipped or never reported. */
  readonly notRun?: readonly string[];
  /** Whether no test reaches the change, so that no test's pass says anything of it. */
  readonly reachesNoTest?: boolean;
  /** Whether its pass counts wherever a reported one would, even if it covers no test. */
  readonly isVouchedFor?: boolean;
  /** Some of the changed symbols that no test reaches. */
  readonly unreached?: readonly string[];
}

/** The other fields are read only from signed intents, which ripple itself wrote. */
export const EVIDENCE_SCHEMA: z.ZodType<Evidence> = z.looseObject({
  command: z.string(),
  status: z.enum(EVIDENCE_STATUSES),
  recordedAt: z.string(),
  source: z.enum(["reported", "executed"]).default("reported"),
});
