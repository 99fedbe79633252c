/**
 * What ripple's other packages need of this one. Unstable: it may change in any release.
 * @module
 */

export { decode } from "./snapshot/decode.ts";
export { encode } from "./snapshot/encode.ts";
export type { Index, IndexReport } from "./store/index.ts";
export { compare, compareFiles, versionOf } from "./change/compare.ts";
export type * from "./change/model.ts";
export { append, memo } from "./base/maps.ts";
export { workTree } from "./snapshot/work_tree.ts";
export { languageOf } from "./languages/languages.ts";
export { UnittestRunners } from "./languages/python/unittest/runner.ts";
export { runnerFor, type VitestProject, vitestProjectOf } from "./graph/tests/javascript/runner.ts";
export { type RunnerName, RUNNERS } from "./graph/tests/javascript/conventions.ts";
export type { Graph } from "./graph/graph.ts";
export type { CallSite, CodePlace, CodeSymbol, OutsideHold } from "./graph/model.ts";
export { type Expectation, testChangesIn, type Weakening } from "./change/test_strength.ts";
export { type Effort, EFFORTS, QUICK, STANDARD, THOROUGH } from "./resolve/effort.ts";
export { isDocument, isLostDocument } from "./change/documents.ts";
export { actsOnLoad } from "./change/load_effects.ts";
export { Recent } from "./store/recent.ts";
export { leadsImports } from "./languages/module_resolver.ts";
