/**
 * The edit analyses, as operations call them. Unstable: it is exported for ripple's other packages.
 * @module
 */

export { type AnalyzeAnswer, analyzeEdits } from "./analyze.ts";
export { fileImpact, type ImpactAnswer } from "./impact.ts";
export { editStatus, type Status, statusLines } from "./status.ts";
