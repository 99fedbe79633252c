/**
 * The reference's tables of fields, codes and limits, each taken from the code that defines it.
 * @module
 */

import { EFFORTS } from "../analysis/resolve/effort.ts";
import { REASONS } from "../analysis/resolve/reasons.ts";
import * as sizes from "../analysis/snapshot/limits.ts";
import { PRECEDENCE } from "../gate/authorize/decision/decide.ts";
import * as times from "../gate/edits/limits.ts";
import { constantsOf, type Described, membersOf } from "./declarations.ts";

/** A heading, the heads of its columns, and its rows. A row's first cell is code. */
export type Table = readonly [title: string, heads: string[], rows: string[][]];

const ANSWERS = "analysis/query/answers.ts";
const BREAKS = "analysis/breaks/model.ts";
const EVENTS = "gate/edits/events.ts";
const POLICY = "gate/authorize/policy/policy.ts";

/** The tables, by section. */
export function referenceTables(): Record<string, Table[]> {
  const findings = new Map(membersOf("gate/authorize/decision/findings.ts", "FindingKind"));
  const effort = new Map(membersOf("analysis/resolve/effort.ts", "Effort"));
  return {
    "Answers": [
      fields("`callers`", ANSWERS, "CallersAnswer", "Mentions"),
      fields("`impact`", ANSWERS, "ImpactAnswer"),
      fields("`impact`, compact", "analysis/query/compact_impact.ts", "CompactImpact"),
      fields("What a graph's answer says of itself", ANSWERS, "Caveats", "Paged"),
      fields("`edits analyze`", "gate/edits/analyze.ts", "AnalyzeAnswer"),
      [
        "A break",
        ["field", "meaning"],
        // That field is the gate's own, and in no answer.
        membersOf(BREAKS, "Break").filter(([field]) => field !== "within"),
      ],
      fields("An entry of `unchecked`", BREAKS, "Unchecked"),
      fields("`check`", "gate/check/answer.ts", "CheckAnswer"),
    ],
    "Codes": [
      codes("Why a call is unresolved", Object.entries(REASONS)),
      codes("The `via` of a possible edge", membersOf("analysis/resolve/solver/values.ts", "Role")),
      codes("The `proof` of a namesake", membersOf("analysis/graph/model.ts", "Proof")),
      codes("The `kind` of a break", membersOf(BREAKS, "BreakKind")),
      codes(
        "Why a path is skipped",
        membersOf("analysis/snapshot/limits.ts", "Skip")
          .map(([key, comment]) => [sizes.Skip[key as keyof typeof sizes.Skip], comment]),
      ),
    ],
    "The gate": [
      [
        "The decision: the first row with a finding decides",
        ["decision", "finding"],
        PRECEDENCE.map((
          [kind, decision, , only],
        ) => [decision, `${findings.get(kind)}${only ? ` Only ${only}.` : ""}`]),
      ],
      fields("`.ripple/policy.json`", POLICY, "Policy"),
      fields("An entry of `riskRules`", POLICY, "RiskRule"),
      fields("`allow`", POLICY, "Allow"),
    ],
    "Events": [
      fields("`ripple.fired`", EVENTS, "Firing"),
      fields("The `ripple.action` that ends an analysis", EVENTS, "Ending"),
      fields("An advisory `ripple.action`", EVENTS, "Advisory"),
    ],
    "Limits": [
      limits("Files", "analysis/snapshot/limits.ts", sizes),
      limits("The edit analysis", "gate/edits/limits.ts", times),
      [
        "Effort",
        ["budget", ...EFFORTS.map(({ name }) => name), "meaning"],
        [...effort].map(([field, comment]) => [
          field,
          ...EFFORTS.map((each) => shown(each[field as keyof typeof each])),
          comment,
        ]),
      ],
    ],
  };
}

function fields(title: string, path: string, ...types: string[]): Table {
  return [title, ["field", "meaning"], types.flatMap((type) => membersOf(path, type))];
}

function codes(title: string, rows: Described[]): Table {
  return [title, ["code", "meaning"], rows];
}

function limits(title: string, path: string, values: Record<string, unknown>): Table {
  const rows = constantsOf(path).filter(([name]) => /^[A-Z_]+$/.test(name))
    .map(([name, comment]) => [name, shown(values[name]), comment]);
  return [title, ["limit", "value", "meaning"], rows];
}

function shown(value: unknown): string {
  if (typeof value === "number") return value.toLocaleString("en");
  if (Array.isArray(value)) return value.map(shown).join(", then ") || "none";
  return Object.entries(value as object).map(([name, it]) => `${name} ${shown(it)}`).join(", ");
}
