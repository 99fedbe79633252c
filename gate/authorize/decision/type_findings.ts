/**
 * Keeps the gate closed on a changed type until the project's own checker has passed it. Pure.
 * @module
 */

import { some } from "@ripple/analysis/internal/text";
import { digest } from "../../workspace/state/vault.ts";
import type { Finding } from "./findings.ts";
import type { Observation } from "./observe.ts";

/** One finding for all such changes, since one run settles them. Without a checker there is none. */
export function typeFindings(observation: Observation, head: string | undefined): Finding[] {
  const { unchecked = [], mistyped = [], base, fingerprints } = observation;
  const waiting = unchecked.filter(({ checkers }) => checkers);
  if (waiting.length === 0 && mistyped.length === 0) return [];
  const checkers = some([...new Set(waiting.flatMap(({ checkers }) => checkers!))]);
  const reasons = some(waiting.map(({ reason }) => reason), 2);
  const command = `ripple check --affected${base && base !== head ? ` --base ${base}` : ""}`;
  return [{
    kind: "missing_evidence",
    why: mistyped.length > 0
      ? `The type checker found new errors in ${some(mistyped)}, and has not passed since.`
      : `${reasons}, and ${checkers} has not passed this content.`,
    fix: `Run \`${command}\`, and mend the type errors that it lists.`,
    command,
    waiver: digest(["types", fingerprints]),
  }];
}
