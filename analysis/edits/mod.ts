/**
 * What an edit affects, what it broke, and the edits that finish it. Unstable: it is exported for
 * ripple's other packages, apart from the rest so that their start-up does not pay for it.
 * @module
 */

export { affordableCalls, Comparison, hasLocals } from "../breaks/comparison.ts";
export { asBreaks, diagnose, findBreaks } from "../breaks/find_breaks.ts";
export type { Diagnostic } from "../breaks/diagnostic.ts";
export type { Break, BreakKind, Breaks, Unchecked } from "../breaks/model.ts";
export { mayRun } from "../breaks/mentions.ts";
export { uncheckedOf } from "../breaks/unchecked.ts";
export { type AffectedFile, affectedFiles, type SymbolUse, symbolUses } from "./affected_files.ts";
export type { Graph } from "../graph/graph.ts";
export type { CodeSymbol } from "../graph/model.ts";
export { codeOwners, OWNER_FILES, type Owners } from "./codeowners.ts";
export { causeId, mend, type Mending, type Suggestion } from "./mend.ts";
export { type Rewrite, unifiedDiff } from "./patch.ts";
export { applyEdits, type TextEdit } from "./text_edit.ts";
export { renamings } from "./rename_map.ts";
export { isCompilerConfig } from "../breaks/compiler_options.ts";
