/**
 * What a model is told of the server. Some hosts show only the first 250 characters, so those say
 * when to call which tool, and the details follow.
 * @module
 */

import type { Group } from "../runtime/operations/table.ts";

const OPENING: Readonly<Record<Group, string>> = {
  graph: "Before changing a function, class or field, call `impact` for its callers and tests.",
  edits: "After editing, `analyze_ripple_impact` lists what broke.",
  gate: "With a .ripple/policy.json, end with `ripple_gate`.",
};

const DETAILS: Readonly<Partial<Record<Group, string>>> = {
  graph:
    "`impact` gives each use with its source line (depth=1 for a rename or a new signature). It " +
    "has already searched all text files for the name, so no grep is needed: read `mentions` and " +
    "`possible_missed_callers`, the lines that it could not rule out. After editing, call " +
    "`check` with affected=true. `possible` edges can happen at run time. For another language, " +
    "name the file (store.go::Save): the user's language server answers, if there is one.",
  gate: "Where that policy exists, save a plan with `ripple_plan_context` before editing.",
};

/** The instructions for the tools of these groups. */
export function instructionsFor(groups: readonly Group[]): string {
  return [
    "ripple knows this repo's Python, TS and JS call graph.",
    ...groups.map((group) => OPENING[group]),
    ...groups.flatMap((group) => DETAILS[group] ?? []),
    "When working in a linked git worktree, pass its path as `worktree`.",
  ].join(" ");
}
